"""`Tile` and `Edge`."""

import enum
import math
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..kernels.geometry.tile_shapes import (
    CORNERS,
    EDGE_EMPTY,
    EDGE_INTERESTING,
    EDGE_SOLID,
    EDGE_STATES,
    SHAPES,
)
from ..kernels.state.shapes import CONVEX
from ..vector import Vec2

T = TypeVar("T")


class Tile(enum.IntEnum):
    """What fills a cell. A suffix names the solid corner. Saved maps rely on these numbers."""

    EMPTY = 0
    FULL = 1
    ONE_WAY = 2
    HALF_BOTTOM, HALF_RIGHT, HALF_TOP, HALF_LEFT = 3, 4, 5, 6
    SLOPE_BL, SLOPE_BR, SLOPE_TL, SLOPE_TR = 7, 8, 9, 10
    SHALLOW_THIN_BL, SHALLOW_THIN_BR, SHALLOW_THIN_TL, SHALLOW_THIN_TR = 11, 12, 13, 14
    SHALLOW_THICK_BL, SHALLOW_THICK_BR, SHALLOW_THICK_TL, SHALLOW_THICK_TR = 15, 16, 17, 18
    STEEP_THIN_BL, STEEP_THIN_BR, STEEP_THIN_TL, STEEP_THIN_TR = 19, 20, 21, 22
    STEEP_THICK_BL, STEEP_THICK_BR, STEEP_THICK_TL, STEEP_THICK_TR = 23, 24, 25, 26
    CONVEX_BL, CONVEX_BR, CONVEX_TL, CONVEX_TR = 27, 28, 29, 30
    CONCAVE_BL, CONCAVE_BR, CONCAVE_TL, CONCAVE_TR = 31, 32, 33, 34

    def outline(self, segments: int = 16) -> tuple[Vec2, ...]:
        """The solid region in a unit cell, counter-clockwise, with an arc as that many segments.

        It is for drawing; collisions use the exact arc. Triangles fanned from the first point fill
        it. `EMPTY` has no points, and `ONE_WAY` two.
        """
        corners, kind = CORNERS[self]
        points = [Vec2(float(x), float(y)) for x, y in corners]
        if kind != CONVEX:
            centre = Vec2(SHAPES[self].centre.x, SHAPES[self].centre.y)
            start, end = points[1] - centre, points[2] - centre
            turns = (native.cos_sin(step * math.pi / 2 / segments) for step in range(1, segments))
            points[2:2] = [centre + start * cos + end * sin for cos, sin in turns]
        return tuple(points)


class Edge(enum.IntEnum):
    """The state of the border between two cells."""

    EMPTY = EDGE_EMPTY
    """Both cells are empty, or both cover all of it: nothing can hit it."""
    SOLID = EDGE_SOLID
    """One covers all of it and the other is empty: crossing it is a straight push back."""
    INTERESTING = EDGE_INTERESTING
    """Anything else: it takes the tile's shape test."""

    @staticmethod
    def between(tiles: ArrayLike, neighbours: ArrayLike, side: str) -> NDArray[np.uint8]:
        """The state of the border between each tile and its neighbour on that side."""
        number = Sides._fields.index(checks.choice("side", side, Sides._fields))
        return np.asarray(EDGE_STATES[np.asarray(tiles), np.asarray(neighbours), number])


class Sides(NamedTuple, Generic[T]):
    """One value for each side of a cell."""

    left: T
    right: T
    bottom: T
    top: T
