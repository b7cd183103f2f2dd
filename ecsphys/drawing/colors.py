"""`Tint` gives an entity a colour, and `OwnColors` tracks those colours for a renderer."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

import esper
import numpy as np
from numpy.typing import NDArray

from .. import Contact, Physics, Transform, checks

RGBA = tuple[int, int, int, int]
BACKGROUND = (17, 20, 31)
"""What the default colours are chosen to stand out on."""
_OWN_NONE = -1
_SPARE = 1024
"""How many colours of deleted entities may be kept, for a restore that brings them back."""


def _channel(name: str, value: Any) -> int:
    level = checks.whole(name, value)
    if not 0 <= level <= 255:
        raise ValueError(f"{name} must be from 0 to 255, not {level}")
    return level


@dataclasses.dataclass(frozen=True, slots=True)
class Tint:
    """A component that sets the colour in which `ShapeRenderer` draws an entity.

    Many entities may share one `Tint`. It is read when the entity is first drawn, and again
    when `Physics.epoch` changes, so it suits rollback. To change the colour at any other time,
    call `ShapeRenderer.set_color`.
    """

    r: int
    """The red channel, from 0 to 255."""
    g: int
    """The green channel, from 0 to 255."""
    b: int
    """The blue channel, from 0 to 255."""
    a: int = 255
    """The opacity, from 0 for invisible to 255 for opaque."""

    def __post_init__(self) -> None:
        for name in "rgba":
            object.__setattr__(self, name, _channel(f"Tint.{name}", getattr(self, name)))

    def __iter__(self) -> Iterator[int]:
        return iter((self.r, self.g, self.b, self.a))


# Pickles name the public path, so this file is free to move.
Tint.__module__ = "ecsphys.drawing"

ColorLike = Tint | Sequence[int]


def checked_color(name: str, value: Any) -> RGBA:
    """Check for a `Tint`, an arcade or pygame colour, or three or four channels."""
    try:
        r, g, b, *rest = value
        (a,) = rest or (255,)
    except (TypeError, ValueError):
        raise TypeError(
            f"{name} must be (r, g, b) or (r, g, b, a), not {checks.shown(value)}"
        ) from None
    r, g, b, a = (_channel(f"each channel of {name}", level) for level in (r, g, b, a))
    return r, g, b, a


def packed(color: RGBA | Tint) -> int:
    """A colour as the four bytes of a mark, so that NumPy moves it as one number."""
    r, g, b, a = color
    return r | g << 8 | b << 16 | a << 24


class OwnColors:
    """Tracks the colours from `Tint` and `set_color`. Python code runs only for new entities."""

    def __init__(self, physics: Physics) -> None:
        self._physics = physics
        self._chosen: dict[int, tuple[object, int]] = {}
        """For each entity given to `set`: a component that identifies it, and its colour."""
        self._room = _SPARE
        self._forget(None)

    def _forget(self, epoch: int | None) -> None:
        self._epoch = epoch
        self._entities = np.empty(0, np.int64)
        self._colors = np.empty(0, np.int64)
        self._pending: dict[int, int | None] = {}

    def _follow_epoch(self) -> None:
        # An id may now mean another entity, which must not inherit a colour.
        if (epoch := self._physics.epoch) != self._epoch:
            self._forget(epoch)
            with self._physics.visit():
                self._pending = {entity: color for entity, (_, color) in self._still_chosen()}

    def _still_chosen(self) -> list[tuple[int, tuple[object, int]]]:
        return [
            (entity, chosen)
            for entity, chosen in self._chosen.items()
            if any(mark is chosen[0] for mark in _marks_of(entity))
        ]

    def set(self, entity: int, color: RGBA | None) -> None:
        """Give an entity a colour, or with None go back to its `Tint`."""
        self._follow_epoch()
        with self._physics.visit():
            if not esper.entity_exists(entity):
                raise ValueError(
                    f"entity {entity} doesn't exist; check esper.entity_exists before set_color"
                )
            self._chosen.pop(entity, None)
            if len(self._chosen) > self._room:
                self._chosen = dict(self._still_chosen())
                self._room = 2 * len(self._chosen) + _SPARE
            if color is not None and (marks := _marks_of(entity)):
                self._chosen[entity] = marks[0], packed(color)
        self._pending[entity] = None if color is None else packed(color)

    def over(self, entities: NDArray[np.int64], defaults: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Return each entity's own colour, or else its default. The ids must be in rising order."""
        self._follow_epoch()
        with self._physics.visit():
            if not np.array_equal(entities, self._entities):
                self._follow(entities)
            self._apply_pending()
        return np.where(self._colors == _OWN_NONE, defaults, self._colors).astype(np.uint32)

    def _follow(self, entities: NDArray[np.int64]) -> None:
        places = np.searchsorted(self._entities, entities)
        colors = np.append(self._colors, _OWN_NONE)[places]
        new = np.append(self._entities, -1)[places] != entities
        colors[new] = [_tint_of(entity) for entity in entities[new].tolist()]
        self._entities, self._colors = entities, colors

    def _apply_pending(self) -> None:
        pending, self._pending = self._pending, {}
        places = np.searchsorted(self._entities, list(pending)).tolist()
        for (entity, color), place in zip(pending.items(), places, strict=True):
            if place < len(self._entities) and self._entities[place] == entity:
                self._colors[place] = _tint_of(entity) if color is None else color
            elif esper.entity_exists(entity):  # it has no shape yet
                self._pending[entity] = color


def _marks_of(entity: int) -> list[object]:
    """Return the components that identify an entity, as none shares them, longest-lived first."""
    found = (esper.try_component(entity, kind) for kind in (Contact, Transform))
    return [each for each in found if each is not None]


def _tint_of(entity: int) -> int:
    tint = esper.try_component(entity, Tint)
    return _OWN_NONE if tint is None else packed(tint)
