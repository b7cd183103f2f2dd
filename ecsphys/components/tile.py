"""`Tile`, `Edge` and `Sides`, which describe the cells of a tile map and their borders."""

import enum
import math
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, native
from ..kernels.base.limits import MAX_VERTICES
from ..kernels.state.shapes import CONVEX
from ..kernels.state.tile_shapes import (
    CORNERS,
    EDGE_EMPTY,
    EDGE_INTERESTING,
    EDGE_SOLID,
    EDGE_STATES,
    SHAPES,
)
from ..vector import Vec2

T = TypeVar("T")


class Tile(enum.IntEnum):
    """What fills one cell of a `TileMap`.

    A suffix such as `_BL`, for bottom left, names the solid corner. The numbers are stable, since
    saved maps rely on them.
    """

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
        """Return the tile's solid region in a unit cell, as counter-clockwise points for drawing.

        An arc is cut into `segments` straight lines, though collisions use the exact arc. Triangles
        fanned from the first point fill the region. `EMPTY` has no points, and `ONE_WAY` has two.
        """
        segments = checks.count("segments", segments, MAX_VERTICES)
        corners, kind = CORNERS[self]
        points = [Vec2(float(x), float(y)) for x, y in corners]
        if kind != CONVEX:
            centre = Vec2(SHAPES[self].centre.x, SHAPES[self].centre.y)
            start, end = points[1] - centre, points[2] - centre
            turns = (native.cos_sin(step * math.pi / 2 / segments) for step in range(1, segments))
            points[2:2] = [centre + start * cos + end * sin for cos, sin in turns]
        return tuple(points)


class Edge(enum.IntEnum):
    """The state of the border between two cells of a `TileMap`."""

    EMPTY = EDGE_EMPTY
    """Nothing can hit the border, because both cells are empty or both cover all of it."""
    SOLID = EDGE_SOLID
    """One cell covers all of the border and the other is empty, so it pushes straight back."""
    INTERESTING = EDGE_INTERESTING
    """The border is neither empty nor solid, so a collision is tested against the tile's shape."""

    @staticmethod
    def between(tiles: ArrayLike, neighbours: ArrayLike, side: str) -> NDArray[np.uint8]:
        """Return the `Edge` value of the border between each tile and its neighbour, as an array.

        `side` is where the neighbours lie: "left", "right", "bottom" or "top".
        """
        number = Sides._fields.index(checks.choice("side", side, Sides._fields))
        return np.asarray(EDGE_STATES[np.asarray(tiles), np.asarray(neighbours), number])


class Sides(NamedTuple, Generic[T]):
    """One value for each of the four sides of a tile map's cell."""

    left: T
    """The value for the cell's left side."""
    right: T
    """The value for the cell's right side."""
    bottom: T
    """The value for the cell's bottom side."""
    top: T
    """The value for the cell's top side."""
