"""Turns `physics.shapes()` into marks. Python code runs only for shapes not seen before."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from .. import PixelMap, Shape, ShapeArrays, TileMap
from .marks import MARK, Marks, Stencils, as_points
from .view import View

_FACTS = np.dtype([("reach", float), ("sensor", bool), ("one_way", bool), ("is_map", bool)])
_SPARE = 1024
"""How many shapes that have gone out of use may be kept, beyond as many as are in use."""


class Catalog:
    """Keeps a stencil for each shape, so it is traced only once as other shapes come and go."""

    def __init__(self, trace: Callable[[Shape], Marks]) -> None:
        self._trace = trace
        self._revision = -1
        self._forget()

    def _forget(self) -> None:
        self._stencils, self._facts = Stencils(), np.empty(0, _FACTS)
        self._number_of: dict[int, int] = {}
        self._map_ids: set[int] = set()
        self._kept: list[
            Shape | TileMap | PixelMap
        ] = []  # so that no other object gets one of their ids

    def follow(self, shapes: ShapeArrays) -> NDArray[np.void]:
        """Take in a frame's shapes, and return each entity's `sensor`, `one_way` and `is_map`."""
        if shapes.revision != self._revision:
            forms = dict(zip(map(id, shapes.palette), shapes.palette, strict=True))
            # A map can take megabytes, so it isn't kept once it is out of use.
            if len(self._kept) > 2 * len(forms) + _SPARE or not self._map_ids <= forms.keys():
                self._forget()
            if new := [forms[key] for key in forms.keys() - self._number_of.keys()]:
                self._add(new)
            numbers = np.fromiter(map(self._number_of.__getitem__, forms), np.intp, len(forms))
            self._numbers = numbers[shapes.shape]
            self._entity_facts = self._facts.take(self._numbers)
            self._revision = shapes.revision
        self._shapes = shapes
        return self._entity_facts

    def _add(self, forms: list[Shape | TileMap | PixelMap]) -> None:
        stencils, facts = [], []
        for form in forms:
            self._number_of[id(form)] = len(self._kept)
            self._kept.append(form)
            if not isinstance(form, Shape):
                self._map_ids.add(id(form))
                stencils.append(np.empty(0, MARK))
                facts.append((0.0, form.sensor, False, True))
            else:
                stencils.append(self._trace(form))
                reach = max(p.length + radius for points, radius in form.pieces for p in points)
                facts.append((reach, form.sensor, form.one_way, False))
        self._stencils.extend(stencils)
        self._facts = np.append(self._facts, np.array(facts, _FACTS))

    def maps(self) -> Iterator[tuple[int, TileMap | PixelMap, complex]]:
        """The index, map and place of each entity that is a map."""
        shapes = self._shapes
        for index in np.flatnonzero(self._entity_facts["is_map"]).tolist():
            tilemap = shapes.palette[shapes.shape[index]]
            assert not isinstance(tilemap, Shape)
            yield index, tilemap, complex(*shapes.position[index])

    def marks(self, colors: NDArray[np.uint32], view: View) -> Marks:
        """The shapes in view that aren't transparent: static ones, and then bodies."""
        shapes, places = self._shapes, as_points(self._shapes.position)
        shown = view.sees(places, self._entity_facts["reach"]) & (colors >> 24 > 0)
        rows = np.append(
            np.flatnonzero(shown & ~shapes.moves), np.flatnonzero(shown & shapes.moves)
        )
        turns = np.exp(1j * shapes.angle[rows])
        return self._stencils.stamp(self._numbers[rows], places[rows], turns, colors[rows])
