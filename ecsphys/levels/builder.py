"""Builds a level's components, so that entities are made only once nothing can fail."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..components import Shape, TileMap, Transform
from ..vector import Vec2
from .errors import LevelError
from .figures import Point
from .frame import Frame
from .level import Draft
from .level_object import LevelObject
from .limits import MAX_CELLS, MAX_ENTITIES, MAX_OBJECT_POINTS, MAX_TILE_MAP_CELLS
from .names import LayerPath
from .shapes import Part, shapes_of


class Allowance:
    """A limit on a whole load. Call `spend` before allocating, so that a refusal comes early."""

    def __init__(self, limit: int, what: str) -> None:
        self._left = limit
        self._refusal = f"the level is over the limit of {limit:,} {what}"

    def check(self, amount: int) -> None:
        if amount > self._left:
            raise LevelError(f"{self._refusal}; load fewer layers or split the level")

    def spend(self, amount: int) -> None:
        self.check(amount)
        self._left -= amount


class Builder:
    """Fills a `Draft` within the limits. Equal parts share their `Shape`s."""

    def __init__(self, path: Path, name: str, frame: Frame, properties: Mapping[str, Any]) -> None:
        self.frame = frame
        self.cells = Allowance(MAX_CELLS, "cells")
        self.tile_map_cells = Allowance(MAX_TILE_MAP_CELLS, "cells in tile maps")
        self.entities = Allowance(MAX_ENTITIES, "entities")
        self.objects = Allowance(MAX_ENTITIES, "objects")
        self.points = Allowance(MAX_OBJECT_POINTS, "points in objects")
        bounds = (*frame.offset, *frame.offset)
        self.draft = Draft(path, name, frame.scaled(frame.size), bounds, properties)
        self.cover((0, 0), frame.size)
        self._shapes: dict[Part, list[Shape]] = {}

    def cover(self, top_left: Point, bottom_right: Point) -> None:
        """Grow the level's bounds to hold a rectangle of the file."""
        a, b = self.frame.to_world(top_left), self.frame.to_world(bottom_right)
        left, low, right, high = self.draft.bounds
        self.draft.bounds = min(left, a.x), min(low, a.y, b.y), max(right, b.x), max(high, a.y, b.y)

    def shapes(self, parts: Iterable[Part]) -> list[Shape]:
        shapes = []
        for part in parts:
            if part not in self._shapes:
                self._shapes[part] = shapes_of(part, self.frame)
            shapes += self._shapes[part]
        return shapes

    def add(
        self, layer: LayerPath, colliders: Sequence[Shape | TileMap], at: Vec2, angle: float = 0.0
    ) -> None:
        self.entities.spend(len(colliders))
        for collider in colliders:
            self.draft.colliders.append((layer, Transform(at.x, at.y, angle), collider))

    def add_object(self, layer: LayerPath, item: LevelObject, shapes: Sequence[Shape]) -> None:
        """Add an object, with shapes that are relative to its centre."""
        self.objects.spend(1)
        first = len(self.draft.colliders)
        self.add(layer, shapes, item.center, item.angle)
        self.draft.objects.append((layer, item, slice(first, len(self.draft.colliders))))
