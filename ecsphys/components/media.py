"""`Fluid` and `ForceField`, which make a sensor act on the bodies in it."""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, Protocol

from .. import checks
from ..kernels.base.limits import MAX_SPEED
from ..kernels.base.memory import Vec
from ..kernels.state.media import FieldRecord, FluidRecord
from ..vector import Point, Vec2
from .base import Recorded, plain
from .lock import LOCK


class Holder(Protocol):
    """A world that has taken a medium in."""

    def note_write(self, medium: "Medium") -> None: ...


class Medium(Recorded):
    """A component whose changes wake the bodies that sleep in it."""

    __slots__ = ("_holders",)
    _holders: "weakref.WeakSet[Holder]"

    def _set_record(self, record: ctypes.Structure) -> None:
        with LOCK:
            if not hasattr(self, "_holders"):
                self._holders = weakref.WeakSet()
            elif hasattr(self, "_record") and bytes(record) != bytes(self._record):
                for holder in self._holders:
                    holder.note_write(self)
            super()._set_record(record)

    def _state(self) -> dict[str, Any]:
        return {name: plain(getattr(self._record, name)) for name in self._names}


def _setting(label: str, check: Callable[[str, Any], Any], doc: str) -> Any:
    name = label.partition(".")[2]

    def read(self: Medium) -> Any:
        value = getattr(self._record, name)
        return Vec2(value.x, value.y) if isinstance(value, Vec) else value

    def write(self: Medium, value: Any) -> None:
        with LOCK:
            record = self._record_type.from_buffer_copy(self._record)
            setattr(record, name, check(label, value))
            self._set_record(record)

    return property(read, write, doc=doc)


def _velocity(name: str, value: Any) -> Vec:
    return Vec(*checks.pair(name, value, MAX_SPEED))


def _vector(name: str, value: Any) -> Vec:
    return Vec(*checks.pair(name, value, checks.LARGEST))


class Fluid(Medium):
    """Makes a sensor a fluid, which buoys up and slows the bodies in it by their submerged area.

    A body floats if its mass is less than `density` times its area.
    """

    __slots__ = ()
    _names = ("density", "drag", "flow")
    _record_type = FluidRecord

    density: float = _setting(
        "Fluid.density", checks.at_least_zero, "The mass of each square pixel of the fluid."
    )
    drag: float = _setting(
        "Fluid.drag",
        checks.at_least_zero,
        "How thick the fluid is. It is the rate, in a second, at which a body of the fluid's own "
        "density loses its speed. The default is 1.",
    )
    flow: Vec2 = _setting(
        "Fluid.flow", _velocity, "The velocity of the current, in pixels a second."
    )

    def __init__(self, density: float, *, drag: float = 1.0, flow: Point = (0.0, 0.0)) -> None:
        density = checks.at_least_zero("Fluid.density", density)
        drag = checks.at_least_zero("Fluid.drag", drag)
        self._set_record(FluidRecord(density, drag, _velocity("Fluid.flow", flow)))


class ForceField(Medium):
    """Makes a sensor accelerate every body that overlaps it, whatever that body's mass."""

    __slots__ = ()
    _names = ("acceleration", "pull")
    _record_type = FieldRecord

    acceleration: Vec2 = _setting(
        "ForceField.acceleration",
        _vector,
        "The acceleration, as of a wind, in pixels a second squared along the world's axes.",
    )
    pull: float = _setting(
        "ForceField.pull",
        checks.number,
        "The acceleration towards the field's `Transform`, at any distance. Below 0 it repels.",
    )

    def __init__(self, acceleration: Point = (0.0, 0.0), *, pull: float = 0.0) -> None:
        vector = _vector("ForceField.acceleration", acceleration)
        self._set_record(FieldRecord(vector, checks.number("ForceField.pull", pull)))
