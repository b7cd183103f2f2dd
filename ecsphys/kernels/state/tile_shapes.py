"""The geometry of the tiles, as plain data for both `Tile` and the kernels."""

import ctypes
import functools
import math

import numpy as np
from numpy.typing import NDArray

from ..base.memory import Vec
from .shapes import CONCAVE_ARC, CONVEX, CONVEX_ARC, TileShape, Vertex

Points = tuple[tuple[float, float], ...]

EMPTY, FULL, ONE_WAY = range(3)
LEFT, RIGHT, BOTTOM, TOP = 1, 2, 4, 8
EDGE_EMPTY, EDGE_SOLID, EDGE_INTERESTING = range(3)

_TRIANGLE: Points = ((0, 0), (1, 0), (0, 1))
_PLAIN: tuple[Points, ...] = (
    (),
    ((0, 0), (1, 0), (1, 1), (0, 1)),
    ((1, 1), (0, 1)),
    ((0, 0), (1, 0), (1, 0.5), (0, 0.5)),
    ((0.5, 0), (1, 0), (1, 1), (0.5, 1)),
    ((0, 0.5), (1, 0.5), (1, 1), (0, 1)),
    ((0, 0), (0.5, 0), (0.5, 1), (0, 1)),
)
_BOTTOM_LEFT: tuple[tuple[Points, int], ...] = (
    (_TRIANGLE, CONVEX),
    (((0, 0), (1, 0), (0, 0.5)), CONVEX),
    (((0, 0), (1, 0), (1, 0.5), (0, 1)), CONVEX),
    (((0, 0), (0.5, 0), (0, 1)), CONVEX),
    (((0, 0), (1, 0), (0.5, 1), (0, 1)), CONVEX),
    (_TRIANGLE, CONVEX_ARC),
    (_TRIANGLE, CONCAVE_ARC),
)


def _mirrored(points: Points, flip_x: int, flip_y: int) -> Points:
    """Mirror an outline, keeping it counter-clockwise and its solid corner first."""
    corner, *rest = [(abs(flip_x - x), abs(flip_y - y)) for x, y in points]
    return (corner, *(rest if flip_x == flip_y else reversed(rest)))


CORNERS: tuple[tuple[Points, int], ...] = (
    *((points, CONVEX) for points in _PLAIN),
    *(
        (_mirrored(points, flip_x, flip_y), kind)
        for points, kind in _BOTTOM_LEFT
        for flip_y in (0, 1)
        for flip_x in (0, 1)
    ),
)
"""The vertices and the kind of piece of each tile, by its number."""


def _side(start: tuple[float, float], end: tuple[float, float]) -> int:
    if start[0] == end[0]:
        return {0.0: LEFT, 1.0: RIGHT}.get(start[0], 0)
    return {0.0: BOTTOM, 1.0: TOP}.get(start[1], 0) if start[1] == end[1] else 0


def _build(y_down: bool) -> tuple[ctypes.Array[TileShape], ctypes.Array[Vertex]]:
    shapes, count = (TileShape * len(CORNERS))(), 0
    numbers: list[float] = []
    for shape, (upright, kind) in zip(shapes, CORNERS, strict=True):
        points = _mirrored(upright, 0, 1) if y_down and upright else upright
        shape.first, shape.count, shape.kind, count = count, len(points), kind, count + len(points)
        sides = covers = 0
        for edge, start in enumerate(points):
            end = points[(edge + 1) % len(points)]
            x, y = end[1] - start[1], start[0] - end[0]
            size, side = math.sqrt(x * x + y * y), _side(start, end) if len(points) > 2 else 0
            numbers += (*start, x / size, y / size)
            sides, covers = sides | side << 4 * edge, covers | (side if size == 1 else 0)
        shape.sides, shape.covers = sides, covers
        if kind != CONVEX:
            x, y = points[0] if kind == CONVEX_ARC else (1 - points[0][0], 1 - points[0][1])
            shape.centre, shape.quadrant = Vec(x, y), Vec(1 - 2 * x, 1 - 2 * y)
    return shapes, (Vertex * count).from_buffer(np.array(numbers).data)


def _edge_states(shapes: ctypes.Array[TileShape]) -> NDArray[np.uint8]:
    states = np.full((len(shapes), len(shapes), 4), EDGE_INTERESTING, np.uint8)
    empty = np.arange(len(shapes)) == EMPTY
    covers = np.array([shape.covers for shape in shapes])
    for index, (side, facing) in enumerate(
        ((LEFT, RIGHT), (RIGHT, LEFT), (BOTTOM, TOP), (TOP, BOTTOM))
    ):
        mine, theirs = (covers & side > 0)[:, None], covers & facing > 0
        states[(mine & empty) | (empty[:, None] & theirs), index] = EDGE_SOLID
        states[(mine & theirs) | (empty[:, None] & empty), index] = EDGE_EMPTY
    return states


@functools.cache
def tile_set(
    y_down: bool,
) -> tuple[ctypes.Array[TileShape], ctypes.Array[Vertex], NDArray[np.uint8]]:
    """For the kernels, to which the "top" of a cell is always its side of greater y."""
    shapes, vertices = _build(y_down)
    return shapes, vertices, _edge_states(shapes)


SHAPES, VERTICES, EDGE_STATES = tile_set(False)
"""`[tile, neighbour, side]`, with the sides in the order left, right, bottom, top.

A border's state follows from its two tiles, so maps don't store it and it can't go stale.
"""
