"""Tests between two shapes, which need no world."""

import functools

from .. import native
from ..components.motion import Transform
from ..components.shape import Shape, checked_placing
from ..results import Gap, Overlap
from ..vector import Vec2
from .tables import Tables


@functools.cache
def _bench() -> Tables:
    """A private, empty world in which the tests are run."""
    return Tables()


def collide(
    shape_a: Shape, transform_a: Transform, shape_b: Shape, transform_b: Transform
) -> Overlap | None:
    """Return the `Overlap` that frees the first shape from the second, or None if there is none.

    Shapes that only touch don't overlap. It needs no world, and ignores layers, sensors and one-way
    sides.
    """
    placed = *checked_placing(shape_a, transform_a), *checked_placing(shape_b, transform_b)
    depth, nx, ny, x, y = native.collide_shapes(_bench().address, *placed)
    if depth == 0:
        return None
    normal = Vec2(nx + 0.0, ny + 0.0)
    return Overlap(normal, depth, normal * depth, Vec2(x, y))


def distance(shape_a: Shape, transform_a: Transform, shape_b: Shape, transform_b: Transform) -> Gap:
    """Return the `Gap` between two shapes: their signed distance, and its two ends.

    It needs no world, and ignores layers, sensors and one-way sides.
    """
    placed = *checked_placing(shape_a, transform_a), *checked_placing(shape_b, transform_b)
    depth, nx, ny, x, y = native.collide_shapes(_bench().address, *placed)
    if depth:
        gap, x, y = -depth, x + nx * depth / 2, y + ny * depth / 2
    else:
        gap, nx, ny, x, y = native.measure_gap(_bench().address, *placed)
    normal = Vec2(nx + 0.0, ny + 0.0)
    return Gap(gap, Vec2(x, y) + normal * gap, Vec2(x, y), normal)
