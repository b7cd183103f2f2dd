"""How a piece of a level collides: the caller's options, overridden by the file's properties."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from .. import checks
from ..components import Shape
from ..components.options import SURFACE
from .errors import component_checks
from .fields import to_flag, to_number

_PLAIN = Shape.circle(1)

# `layer` and `mask` are left out: maps use those words for drawing.
_PROPERTIES: dict[str, tuple[str, Callable[[object, str], object]]] = {
    "sensor": ("sensor", to_flag),
    "oneway": ("one_way", to_flag),
    "friction": ("friction", to_number),
    "bounce": ("bounce", to_number),
    "rollingfriction": ("rolling_friction", to_number),
    "surfacespeed": ("surface_speed", to_number),
    "separate": ("separate", to_flag),
    "collide": ("collide", to_flag),
}


@dataclass(frozen=True, slots=True)
class Options:
    """`Shape`'s options and the loaders' own two. Pieces with equal options can be merged."""

    layer: int = _PLAIN.layer
    mask: int = _PLAIN.mask
    group: int = _PLAIN.group
    sensor: bool = _PLAIN.sensor
    one_way: bool = _PLAIN.one_way
    friction: float = _PLAIN.friction
    bounce: float = _PLAIN.bounce
    rolling_friction: float = _PLAIN.rolling_friction
    surface_speed: float = _PLAIN.surface_speed
    separate: bool = False
    collide: bool = True

    def for_tile_map(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SURFACE}

    def for_shape(self) -> dict[str, Any]:
        return {**self.for_tile_map(), "one_way": self.one_way}

    def with_keywords(self, keywords: Mapping[str, Any]) -> Self:
        """A copy with a caller's options, checked even if nothing comes to use them."""
        if not keywords:
            return self
        changed = replace(self, **keywords)
        with component_checks():
            _PLAIN.replace(**changed.for_shape())
            checks.flag("separate", changed.separate)
            checks.flag("collide", changed.collide)
        return changed

    def with_properties(self, properties: Mapping[str, Any]) -> Self:
        """A copy with those properties that are named like options, as in `oneWay` or `One way`."""
        keywords = {}
        for name, value in properties.items():
            known = _PROPERTIES.get(re.sub(r"[\s_-]", "", name).lower())
            if known and value not in (None, ""):
                option, convert = known
                keywords[option] = convert(value, f"the property {name!r}")
        return self.with_keywords(keywords)


OPTION_NAMES = tuple(field.name for field in fields(Options))
