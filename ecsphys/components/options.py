"""The options that shapes and tile maps share."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from .. import checks
from ..checks import ALL
from ..kernels.state.shapes import ShapeRecord
from ..vector import Point, Vec2


class SurfaceOptions(TypedDict, total=False):
    layer: int
    mask: int
    sensor: bool
    friction: float
    bounce: float
    rolling_friction: float
    surface_speed: float


class ShapeOptions(SurfaceOptions, total=False):
    offset: Point
    one_way: bool


DEFAULTS: dict[str, Any] = {
    "offset": Vec2(0.0, 0.0),
    "layer": 1,
    "mask": ALL,
    "sensor": False,
    "one_way": False,
    "friction": 0.5,
    "bounce": 0.0,
    "rolling_friction": 0.0,
    "surface_speed": 0.0,
}
SURFACE = tuple(SurfaceOptions.__annotations__)

_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "offset": checks.point,
    "layer": checks.bits,
    "mask": checks.bits,
    "sensor": checks.flag,
    "one_way": checks.flag,
    "friction": checks.at_least_zero,
    "bounce": lambda name, value: checks.at_least_zero(name, value, 100),
    "rolling_friction": checks.at_least_zero,
    "surface_speed": checks.speed,
}


def checked_options(given: Mapping[str, Any], known: Iterable[str] = DEFAULTS) -> dict[str, Any]:
    """All the known options, with those given checked and the rest at their defaults."""
    options = {name: DEFAULTS[name] for name in known}
    for name, value in given.items():
        if name not in options:
            if name in ("mass", "inertia", "gravity_scale"):
                advice = "give it to the entity's Body"
                raise TypeError(checks.unknown("option", name, options, advice=advice))
            meant = "bounce" if name in ("restitution", "elasticity") else ""
            raise TypeError(checks.unknown("option", name, options, meant=meant))
        options[name] = _CHECKS[name](name, value)
    return options


def _option(name: str, doc: str) -> Any:
    def refuse(self: Any, value: Any) -> None:
        kind = type(self).__name__
        new = f"shape.replace({name}=...)" if kind == "Shape" else f"a new {kind}"
        raise AttributeError(f"a {kind}'s {name} can't change; give {new} to esper.add_component")

    return property(lambda self: self._options[name], refuse, doc=doc)


class Surface:
    """Read-only access to those options, and the record that the kernels read them from."""

    __slots__ = ()
    _options: dict[str, Any]

    layer: int = _option("layer", "The layers that it is on, as bits.")
    mask: int = _option("mask", "The layers that it meets. Both sides must agree.")
    sensor: bool = _option("sensor", "Reports contacts and deals damage, but pushes nothing.")
    friction: float = _option("friction", "A pair takes the geometric mean of its two.")
    bounce: float = _option("bounce", "The share of speed kept. A pair takes the larger.")
    rolling_friction: float = _option("rolling_friction", "Slows rolling. A pair takes the larger.")
    surface_speed: float = _option("surface_speed", "A conveyor: positive moves its top right.")

    def _require_resettable(self) -> None:
        if hasattr(self, "_record"):
            raise TypeError(
                f"a {type(self).__name__} can't change; give a new one to esper.add_component"
            )

    def _new_record(self, kind: int) -> ShapeRecord:
        return ShapeRecord(
            reach=math.inf,
            kind=kind,
            sensor=self.sensor,
            layer=checks.signed(self.layer),
            mask=checks.signed(self.mask),
            friction=self.friction,
            bounce=self.bounce,
            rolling_friction=self.rolling_friction,
            surface_speed=self.surface_speed,
            scale=1.0,
        )

    def _shown_options(self) -> list[str]:
        options = self._options.items()
        return [f"{name}={value!r}" for name, value in options if value != DEFAULTS[name]]
