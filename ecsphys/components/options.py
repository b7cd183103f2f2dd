"""The options that shapes and tile maps share."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict

from .. import checks
from ..checks import ALL
from ..kernels.base.limits import MAX_ID
from ..kernels.base.memory import Vec
from ..kernels.base.tolerances import MARGIN
from ..kernels.state.shapes import ShapeRecord
from ..vector import Point, Vec2


class SurfaceOptions(TypedDict, total=False):
    """The keyword options that both `Shape` and `TileMap` take."""

    layer: int
    """The collision layers that the shape or tile map is on, as bits. The default is 1."""
    mask: int
    """The layers that the shape or tile map collides with, as bits. The default is `ALL`."""
    group: int
    """Shapes with the same group never meet, unless it is 0, which is the default."""
    sensor: bool
    """Whether the shape or tile map reports contacts without pushing. The default is False."""
    friction: float
    """The coefficient of friction. The default is 0.5."""
    bounce: float
    """The share of the closing speed that a hit gives back. The default is 0."""
    rolling_friction: float
    """How strongly the surface slows a rolling body. The default is 0."""
    surface_speed: float
    """The speed of the surface as a conveyor, in pixels a second. The default is 0."""


class ShapeOptions(SurfaceOptions, total=False):
    """The keyword options that a `Shape` takes."""

    offset: Point
    """The shape's (x, y) from its `Transform`, in pixels. It turns with the entity."""
    angle: float
    """How far the shape is turned about its own origin, before the offset, in radians."""
    one_way: bool
    """Whether the shape blocks only what comes from its own upper side. The default is False."""


DEFAULTS: dict[str, Any] = {
    "offset": Vec2(0.0, 0.0),
    "angle": 0.0,
    "layer": 1,
    "mask": ALL,
    "group": 0,
    "sensor": False,
    "one_way": False,
    "friction": 0.5,
    "bounce": 0.0,
    "rolling_friction": 0.0,
    "surface_speed": 0.0,
}
SURFACE = tuple(SurfaceOptions.__annotations__)


def _group(name: str, value: Any) -> int:
    if abs(group := checks.whole(name, value)) >= MAX_ID:
        raise ValueError(f"{name} is {checks.shown(value)}; keep it within ±2**62")
    return group


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "offset": checks.point,
    "layer": checks.bits,
    "mask": checks.bits,
    "angle": checks.number,
    "group": _group,
    "sensor": checks.flag,
    "one_way": checks.flag,
    "friction": checks.at_least_zero,
    "bounce": lambda name, value: checks.at_least_zero(name, value, 100),
    "rolling_friction": checks.at_least_zero,
    "surface_speed": checks.speed,
}


def checked_options(given: Mapping[str, Any], known: Iterable[str] = DEFAULTS) -> dict[str, Any]:
    """Return every known option: those given, once checked, and the rest at their defaults."""
    options = {name: DEFAULTS[name] for name in known}
    for name, value in given.items():
        if name not in options:
            if name in ("mass", "inertia", "gravity_scale", "density"):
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
    """Gives `Shape` and `TileMap` their options as read-only attributes."""

    __slots__ = ()
    _options: dict[str, Any]

    layer: int = _option("layer", "The collision layers that this shape or map is on, as bits.")
    mask: int = _option(
        "mask",
        "The layers that this shape or map collides with, as bits. "
        "Two colliders meet only if each one's mask includes a layer of the other.",
    )
    group: int = _option(
        "group", "The group of this shape or map. Two with the same one never meet, unless it is 0."
    )
    sensor: bool = _option(
        "sensor", "Whether this shape or map reports contacts and deals damage without pushing."
    )
    friction: float = _option(
        "friction",
        "The coefficient of friction. Two colliders in contact use the geometric mean of theirs.",
    )
    bounce: float = _option(
        "bounce",
        "The share of the closing speed that a hit gives back, from 0 for none to 1 for all. "
        "Over 1 adds speed. Two colliders in contact use the larger of their values.",
    )
    rolling_friction: float = _option(
        "rolling_friction",
        "The coefficient of rolling friction. "
        "The torque against rolling is at most this × the normal force × the radius. "
        "Two colliders in contact use the larger of their values.",
    )
    surface_speed: float = _option(
        "surface_speed",
        "The speed of the surface as a conveyor, in pixels a second. "
        "A positive speed moves the top face to the right.",
    )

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
            group=self.group,
            turn=Vec(1.0, 0.0),
            friction=self.friction,
            bounce=self.bounce,
            rolling_friction=self.rolling_friction,
            surface_speed=self.surface_speed,
            scale=1.0,
            margin=MARGIN,
        )

    def _shown_options(self) -> list[str]:
        options = self._options.items()
        return [f"{name}={value!r}" for name, value in options if value != DEFAULTS[name]]
