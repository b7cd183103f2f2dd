"""Turns an outline that a radius has grown into a plain polygon."""

import math
from collections.abc import Sequence

from . import native
from .vector import Vec2

CIRCLE_SIDES = 32


def rounded_outline(
    points: Sequence[Vec2], radius: float, *, same_area: bool = False
) -> list[Vec2]:
    """The corners of that polygon. `points` go counter-clockwise.

    They lie on the true outline, or with `same_area` just outside it.
    """
    arc = _arc_of_same_area if same_area else _arc
    if len(points) == 1:
        side = math.tau / CIRCLE_SIDES
        swell = math.sqrt(side / native.cos_sin(side)[1]) if same_area else 1.0
        return _arc(points[0], Vec2(radius * swell, 0.0), math.tau)[:-1]
    ahead = [*points[1:], points[0]]
    normals = [(a - b).perpendicular().normalized() for a, b in zip(points, ahead, strict=True)]
    corners = []
    for number, (point, after) in enumerate(zip(points, normals, strict=True)):
        before = normals[number - 1]
        sine, cosine = before.perpendicular().dot(after), before.dot(after)
        if sine >= 0 or cosine < -0.999:
            corners += arc(point, before * radius, abs(native.atan2(sine, cosine)))
        else:
            corners.append(point + (before + after) * (radius / (1 + cosine)))
    return corners


def _arc(centre: Vec2, arm: Vec2, angle: float) -> list[Vec2]:
    sides = max(math.ceil(CIRCLE_SIDES * angle / math.tau - 1e-9), 1)
    return [centre + arm.rotated(angle * side / sides) for side in range(sides + 1)]


def _arc_of_same_area(centre: Vec2, arm: Vec2, angle: float) -> list[Vec2]:
    """Its ends stay, and a corner stands over the middle of each side that `_arc` has."""
    sides = max(math.ceil(CIRCLE_SIDES * angle / math.tau - 1e-9), 1)
    if (side := angle / sides) < 1e-6:
        return _arc(centre, arm, angle)
    # Twice the area is  2 s sin(side / 2) + (sides - 1) s² sin(side),  which must be the angle.
    square, linear = (sides - 1) * native.cos_sin(side)[1], native.cos_sin(side / 2)[1]
    swell = angle / (linear + math.sqrt(linear * linear + square * angle))
    middles = (arm.rotated(side * (number + 0.5)) * swell for number in range(sides))
    return [centre + each for each in (arm, *middles, arm.rotated(angle))]
