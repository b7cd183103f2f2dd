"""`Character`."""

import math
from typing import Any

from .. import checks
from ..kernels.base.limits import MAX_COORDINATE
from ..kernels.state.character import CharacterRecord, CharacterState
from ..vector import Vec2
from .base import Recorded, recorded

_STORED = ("on_floor", "on_wall", "on_ceiling", "crushed", "dropping", "air_time", "floor_entity")


def _slope(name: str, value: Any) -> float:
    angle = checks.at_least_zero(name, value)
    if angle >= math.pi / 2:
        raise ValueError(f"{name} must be under π/2 radians, not {angle:g}; use math.radians")
    return angle


def _height(name: str, value: Any) -> float:
    return checks.at_least_zero(name, value, MAX_COORDINATE)


def _reported(name: str, doc: str) -> Any:
    return property(lambda self: getattr(self._record.state, name), doc=doc)


class Character(Recorded):
    """With a `Body`, whose `vx` and `vy` the game sets: walks, and is carried by its floor.

    Up is against gravity. With no gravity it slides along walls, for top-down games.
    """

    __slots__ = ()
    _names = ("max_slope", "step_height", "snap")

    max_slope: float = recorded("Character.max_slope", _slope, "The steepest floor, in radians.")
    step_height: float = recorded("Character.step_height", _height, "The highest step, in pixels.")
    snap: float = recorded(
        "Character.snap", _height, "The deepest drop that it stays grounded over."
    )

    on_floor: bool = _reported("on_floor", "Whether it stands on a floor.")
    on_wall: bool = _reported(
        "on_wall", "Whether it ran into a wall or a steep slope in this step."
    )
    on_ceiling: bool = _reported("on_ceiling", "Whether it hit a ceiling in this step.")
    crushed: bool = _reported("crushed", "Whether a kinematic body is pressing it into a solid.")
    air_time: float = _reported("air_time", "Seconds since it last stood on a floor.")

    def __init__(
        self, *, max_slope: float = math.radians(50), step_height: float = 0.0, snap: float = 8.0
    ) -> None:
        record = CharacterRecord(
            max_slope=_slope("Character.max_slope", max_slope),
            step_height=_height("Character.step_height", step_height),
            snap=_height("Character.snap", snap),
            state=CharacterState(floor_entity=-1, floor_row=-1),
        )
        self._set_record(record)

    @property
    def floor_normal(self) -> Vec2 | None:
        """Its floor's normal, or None in the air."""
        normal = self._record.state.floor_normal
        return Vec2(normal.x + 0.0, normal.y + 0.0) if self.on_floor else None

    @property
    def floor_entity(self) -> int | None:
        """What it stands on, or None in the air. That entity may have been deleted since."""
        return int(self._record.state.floor_entity) if self.on_floor else None

    def drop_through(self) -> None:
        """Leave a one-way floor in the next step. On any other floor it does nothing."""
        self._record.state.dropping = self.on_floor

    def _state(self) -> dict[str, Any]:
        record = self._record.state
        state = {name: getattr(record, name) for name in _STORED}
        state["floor_normal"] = (record.floor_normal.x, record.floor_normal.y)
        return super()._state() | {"stance": state}

    def _restore(self, state: dict[str, Any]) -> None:
        stance = CharacterState(**state.pop("stance") | {"floor_row": -1})
        if hasattr(self, "_record") and self._record.state.floor_entity == stance.floor_entity:
            stance.floor_row = self._record.state.floor_row
        super()._restore(state)
        self._record.state = stance
