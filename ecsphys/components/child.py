"""`ChildOf`, which fixes one entity to another."""

import weakref
from typing import Any, Protocol

from .. import checks
from ..kernels.base.limits import MAX_ID
from ..kernels.base.memory import Vec
from ..kernels.state.families import ChildRecord
from ..vector import Point, Vec2
from .base import Recorded
from .lock import LOCK


class Home(Protocol):
    """The world that has taken a `ChildOf` in."""

    def note_write(self, entity: int, link: "ChildOf") -> None: ...


def _mass(name: str, value: Any) -> float:
    return checks.positive(name, value) if checks.at_least_zero(name, value) else 0.0


class ChildOf(Recorded):
    """Fixes an entity to its `parent`, at an `offset` and an `angle` in the parent's frame.

    ecsphys writes the child's `Transform`, and adds one if it has none. The child's `Shape` is part
    of the parent's body, with its own material, layers, `Health` and `Damage`. A child has no
    `Body`, may have children of its own, and is deleted with its parent.
    """

    __slots__ = ("_home",)
    _names = ("parent", "offset", "angle", "mass", "damage_scale")
    _record_type = ChildRecord
    _home: tuple["weakref.ref[Home]", int]

    def __init__(
        self,
        parent: int,
        offset: Point = (0.0, 0.0),
        angle: float = 0.0,
        *,
        mass: float = 0.0,
        damage_scale: float = 1.0,
    ) -> None:
        record = ChildRecord(
            checks.count("ChildOf.parent", parent, MAX_ID),
            Vec(*checks.pair("ChildOf.offset", offset)),
            checks.number("ChildOf.angle", angle),
            _mass("ChildOf.mass", mass),
            checks.at_least_zero("ChildOf.damage_scale", damage_scale),
        )
        with LOCK:
            if hasattr(self, "_home") and record.parent != self._record.parent:
                raise self._fixed_error()
            self._note_write()
            self._set_record(record)

    def _fixed_error(self) -> AttributeError:
        return AttributeError(
            "a ChildOf's parent can't change; give a new ChildOf to esper.add_component"
        )

    def _note_write(self) -> None:
        if hasattr(self, "_home") and (home := self._home[0]()) is not None:
            home.note_write(self._home[1], self)

    def _write(self, name: str, value: Any) -> None:
        with LOCK:
            setattr(new := ChildRecord.from_buffer_copy(self._record), name, value)
            if bytes(new) != bytes(self._record):
                self._note_write()
                self._set_record(new)

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"offset": tuple(self._own("offset"))}

    @property
    def parent(self) -> int:
        """The id of the entity that this one is fixed to. To change it, add a new `ChildOf`."""
        return int(self._record.parent)

    @parent.setter
    def parent(self, value: int) -> None:
        raise self._fixed_error()

    @property
    def offset(self) -> Vec2:
        """The child's position in its parent's frame, in pixels. It can be assigned."""
        return Vec2(self._record.offset.x, self._record.offset.y)

    @offset.setter
    def offset(self, value: Point) -> None:
        self._write("offset", Vec(*checks.pair("ChildOf.offset", value)))

    @property
    def angle(self) -> float:
        """The child's angle from its parent's, in radians. It can be assigned."""
        return float(self._record.angle)

    @angle.setter
    def angle(self, value: float) -> None:
        self._write("angle", checks.number("ChildOf.angle", value))

    @property
    def mass(self) -> float:
        """The mass that the child adds to its body, spread over its own shape. The default is 0."""
        return float(self._record.mass)

    @mass.setter
    def mass(self, value: float) -> None:
        self._write("mass", _mass("ChildOf.mass", value))

    @property
    def damage_scale(self) -> float:
        """What the damage that this part takes is multiplied by. The default is 1."""
        return float(self._record.damage_scale)

    @damage_scale.setter
    def damage_scale(self, value: float) -> None:
        self._write("damage_scale", checks.at_least_zero("ChildOf.damage_scale", value))
