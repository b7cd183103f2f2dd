"""A shape's area, centroid and moment of inertia, for an even density."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .. import native
from ..vector import Vec2, distance


class MassProperties(NamedTuple):
    area: float
    centroid: Vec2
    moment: float  # the inertia of a unit mass about the centroid


def _triangle(a: Vec2, b: Vec2, c: Vec2) -> MassProperties:
    sides = b - a, c - b, a - c
    area = sides[0].perpendicular().dot(sides[1]) / 2
    return MassProperties(area, (a + b + c) / 3, math.fsum(side.dot(side) for side in sides) / 36)


def _strip(a: Vec2, b: Vec2, normal: Vec2, radius: float) -> MassProperties:
    """The rectangle that a radius adds outside an edge."""
    length = distance(a, b)
    moment = (length * length + radius * radius) / 12
    return MassProperties(length * radius, (a + b) / 2 + normal * (radius / 2), moment)


def _sector(corner: Vec2, start: Vec2, end: Vec2, radius: float) -> MassProperties:
    """The circular sector that a radius adds at a corner, between the normals of its two edges."""
    angle = abs(native.atan2(start.perpendicular().dot(end), start.dot(end)))
    arm = (start - end).perpendicular() * (2 * radius / (3 * angle)) if angle else Vec2(0.0, 0.0)
    square = radius * radius
    return MassProperties(angle * square / 2, corner + arm, square / 2 - arm.dot(arm))


def _parts(points: Sequence[Vec2], radius: float) -> Iterator[MassProperties]:
    if len(points) == 1:
        yield MassProperties(math.pi * radius * radius, points[0], radius * radius / 2)
        return
    for b, c in itertools.pairwise(points[1:]):
        yield _triangle(points[0], b, c)
    if radius:
        edges = list(zip(points, [*points[1:], points[0]], strict=True))
        normals = [(a - b).perpendicular().normalized() for a, b in edges]
        for number, (a, b) in enumerate(edges):
            yield _strip(a, b, normals[number], radius)
            before, after = normals[number - 1], normals[number]
            if (
                len(points) == 2
                or before.perpendicular().dot(after) >= 0
                or before.dot(after) < -0.999
            ):
                yield _sector(a, before, after, radius)
            else:
                # At a reflex corner the two strips overlap in a kite, whose area is negative.
                mitre = a + (before + after) * (radius / (1 + before.dot(after)))
                yield _triangle(a, a + before * radius, mitre)
                yield _triangle(a, mitre, a + after * radius)


def mass_properties(pieces: Iterable[tuple[Sequence[Vec2], float]]) -> MassProperties:
    """Combine the mass properties of convex pieces, each counted in full even where they overlap.

    Segments with no radius count only if no piece has an area.
    """
    pieces = list(pieces)
    parts = [part for points, radius in pieces for part in _parts(points, radius)]
    area = math.fsum(part.area for part in parts)
    if area == 0.0:
        # Thin rods, weighted by their lengths.
        rods = [(points[0], points[-1], distance(points[0], points[-1])) for points, _ in pieces]
        parts = [MassProperties(size or 1.0, (a + b) / 2, size * size / 12) for a, b, size in rods]
    if len(parts) == 1:
        return parts[0]._replace(area=area)
    weight = math.fsum(part.area for part in parts)
    x, y = (math.fsum(part.area * part.centroid[axis] for part in parts) for axis in (0, 1))
    centroid = Vec2(x / weight, y / weight)
    arms = [part.centroid - centroid for part in parts]
    inertia = math.fsum(
        part.area * (part.moment + arm.dot(arm)) for part, arm in zip(parts, arms, strict=True)
    )
    return MassProperties(area, centroid, inertia / weight)
