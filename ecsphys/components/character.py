"""`Character`, the component that makes a body walk and jump."""

import math
from typing import Any

from .. import checks
from ..kernels.base.limits import MAX_COORDINATE, MAX_ID, MAX_SPEED
from ..kernels.base.memory import Vec
from ..kernels.state.character import CharacterRecord, CharacterState
from ..vector import Point, Vec2, hypot
from .base import Recorded, plain, recorded, write_stored

_STANCE: dict[str, float] = {
    **dict.fromkeys(("on_floor", "on_wall", "on_ceiling", "crushed", "dropping", "on_face"), 1),
    **dict.fromkeys(("on_tile", "clinging", "pushing", "yields", "teleported"), 1),
    **dict.fromkeys(("floor_entity", "push_entity", "left_entity"), MAX_ID),
    **dict.fromkeys(("floor_normal", "wall_normal"), 1.001),
    **dict.fromkeys(("floor_column", "floor_tile_row", "floor_point", "air_time"), checks.LARGEST),
    **dict.fromkeys(
        ("floor_velocity", "paid_velocity", "carried", "knock", "unknocked"), checks.LARGEST**2
    ),
    **dict.fromkeys(("push_ahead", "recoil"), checks.LARGEST**2),
    "jump_speed": MAX_SPEED,
}
"""The fields of `CharacterState` that are stored, with the largest magnitude of each."""


def _slope(name: str, value: Any) -> float:
    angle = checks.at_least_zero(name, value)
    if angle >= math.pi / 2:
        raise ValueError(f"{name} must be under π/2 radians, not {angle:g}; use math.radians")
    return angle


def _height(name: str, value: Any) -> float:
    return checks.at_least_zero(name, value, MAX_COORDINATE)


def _optional(name: str, limit: float, doc: str) -> Any:
    def read(self: "Character") -> float | None:
        return getattr(self._record, name) if getattr(self._record, f"has_{name}") else None

    def write(self: "Character", value: float | None) -> None:
        _set_optional(self._record, name, value, limit)

    return property(read, write, doc=doc)


def _set_optional(record: CharacterRecord, name: str, value: Any, limit: float) -> None:
    number = 0.0 if value is None else checks.at_least_zero(f"Character.{name}", value, limit)
    setattr(record, name, number)
    setattr(record, f"has_{name}", value is not None)


def _set_up(record: CharacterRecord, value: Any) -> None:
    if value is None:
        record.up = record.given_up = Vec()
        return
    x, y = checks.pair("Character.up", value, checks.LARGEST)
    if not (largest := max(abs(x), abs(y))):
        raise ValueError("Character.up must be a direction, not (0, 0); use None for gravity's")
    size = hypot(x / largest, y / largest)
    record.up, record.given_up = Vec(x / largest / size, y / largest / size), Vec(x, y)


def _vector(vector: Vec) -> Vec2 | None:
    return Vec2(vector.x + 0.0, vector.y + 0.0) if vector.x or vector.y else None


def _reported(name: str, doc: str) -> Any:
    return property(lambda self: getattr(self._record.state, name), doc=doc)


class Character(Recorded):
    """Makes a dynamic body walk on floors, climb steps and ride moving platforms.

    The entity also needs a `Body` and a box, circle or capsule. Set `body.vx` to walk, and call
    `jump` to jump. Up is the opposite of gravity's direction. With no gravity the character has no
    floor and slides along walls, which suits top-down games.
    """

    __slots__ = ()
    _names = (
        "max_slope",
        "step_height",
        "snap",
        "corner_correction",
        "push_force",
        "cling_speed",
        "up",
    )
    _record_type = CharacterRecord

    max_slope: float = recorded(
        "Character.max_slope",
        _slope,
        "The steepest slope that counts as a floor, in radians, under π/2. Anything steeper is a "
        "wall. The default is 50°.",
    )
    step_height: float = recorded(
        "Character.step_height",
        _height,
        "The highest ledge that the character can walk on to, in pixels. The default is 0.",
    )
    snap: float = recorded(
        "Character.snap",
        _height,
        "The deepest drop over which the character stays on the ground, in pixels. The default is "
        "8.",
    )
    corner_correction: float = recorded(
        "Character.corner_correction",
        _height,
        "How many pixels a rising character may slip sideways to pass a ceiling's corner. The "
        "default is 0.",
    )
    push_force: float | None = _optional(
        "push_force",
        checks.LARGEST,
        "The force with which the character pushes bodies. With None, the default, it is the "
        "character's mass times its walking speed times 60.",
    )
    cling_speed: float | None = _optional(
        "cling_speed",
        MAX_SPEED,
        "The speed, in pixels a second, above which the character follows any smooth curve, "
        "however steep. With None, the default, it never clings.",
    )

    on_floor: bool = _reported("on_floor", "Whether the character stands on a floor.")
    on_wall: bool = _reported(
        "on_wall", "Whether the character ran into a wall or a steep slope in the latest step."
    )
    on_ceiling: bool = _reported(
        "on_ceiling", "Whether the character ran into a ceiling in the latest step."
    )
    crushed: bool = _reported(
        "crushed",
        "Whether a kinematic body is pressing the character into a solid, or has pressed another "
        "body into the character.",
    )
    air_time: float = _reported(
        "air_time", "The seconds since the character last stood on a floor."
    )

    def __init__(
        self,
        *,
        max_slope: float = math.radians(50),
        step_height: float = 0.0,
        snap: float = 8.0,
        corner_correction: float = 0.0,
        push_force: float | None = None,
        cling_speed: float | None = None,
        up: Point | None = None,
    ) -> None:
        record = CharacterRecord(
            max_slope=_slope("Character.max_slope", max_slope),
            step_height=_height("Character.step_height", step_height),
            snap=_height("Character.snap", snap),
            corner_correction=_height("Character.corner_correction", corner_correction),
            state=CharacterState(floor_entity=-1, floor_row=-1),
        )
        _set_optional(record, "push_force", push_force, checks.LARGEST)
        _set_optional(record, "cling_speed", cling_speed, MAX_SPEED)
        _set_up(record, up)
        self._set_record(record)

    @property
    def up(self) -> Vec2 | None:
        """The character's own up direction, or None for the opposite of the world's gravity.

        The vector may have any length. Gravity pulls the character the opposite way.
        """
        return _vector(self._record.given_up)

    @up.setter
    def up(self, value: Point | None) -> None:
        _set_up(self._record, value)

    @property
    def floor_normal(self) -> Vec2 | None:
        """The unit normal of the floor that the character stands on, or None in the air."""
        normal = self._record.state.floor_normal
        return Vec2(normal.x + 0.0, normal.y + 0.0) if self.on_floor else None

    @property
    def floor_entity(self) -> int | None:
        """The id of the entity that the character stands on, or None in the air.

        That entity may have been deleted since the step.
        """
        return int(self._record.state.floor_entity) if self.on_floor else None

    @property
    def floor_tile(self) -> tuple[int, int] | None:
        """The (column, row) under the character, or None if it isn't standing on a `TileMap`."""
        state = self._record.state
        return (
            (state.floor_column, state.floor_tile_row) if self.on_floor and state.on_tile else None
        )

    @property
    def floor_velocity(self) -> Vec2:
        """The velocity of the surface under the character, in pixels a second.

        It includes a conveyor's speed. In the air, it is the sideways part of that velocity if the
        character left with `jump`, and otherwise zero.
        """
        return _vector(self._record.state.floor_velocity) or Vec2(0.0, 0.0)

    @property
    def wall_normal(self) -> Vec2 | None:
        """The normal of a wall or body that the character touches at its side, or None.

        The character need not be pushing against it.
        """
        return _vector(self._record.state.wall_normal)

    def jump(self, speed: float) -> None:
        """Jump in the next step, at `speed` pixels a second relative to the floor.

        It also works in the air, so your game decides when a jump is allowed.
        """
        self._record.state.jump_speed = checks.positive("a jump's speed", speed, limit=MAX_SPEED)

    def drop_through(self) -> None:
        """Drop through a one-way floor in the next step. On any other floor it does nothing."""
        self._record.state.dropping = self.on_floor

    def _state(self) -> dict[str, Any]:
        stance = {name: plain(getattr(self._record.state, name)) for name in _STANCE}
        return super()._state() | {"up": self.up and tuple(self.up), "stance": stance}

    def _restore(self, state: dict[str, Any]) -> None:
        stance = CharacterState(floor_row=-1)
        write_stored(stance, "Character", state.pop("stance"), _STANCE)
        if hasattr(self, "_record") and self._record.state.floor_entity == stance.floor_entity:
            stance.floor_row = self._record.state.floor_row
        super()._restore(state)
        self._record.state = stance
