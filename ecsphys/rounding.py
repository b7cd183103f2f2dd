"""Turns an outline that a radius has grown into a plain polygon."""

import math
from collections.abc import Sequence

from . import native
from .vector import Vec2

CIRCLE_SIDES = 32


def rounded_outline(points: Sequence[Vec2], radius: float) -> list[Vec2]:
    """The corners of that polygon, which lie on the true outline. `points` go counter-clockwise."""
    if len(points) == 1:
        return _arc(points[0], Vec2(radius, 0.0), math.tau)[:-1]
    ahead = [*points[1:], points[0]]
    normals = [(a - b).perpendicular().normalized() for a, b in zip(points, ahead, strict=True)]
    corners = []
    for number, (point, after) in enumerate(zip(points, normals, strict=True)):
        before = normals[number - 1]
        sine, cosine = before.perpendicular().dot(after), before.dot(after)
        if sine >= 0 or cosine < -0.999:
            corners += _arc(point, before * radius, abs(native.atan2(sine, cosine)))
        else:
            corners.append(point + (before + after) * (radius / (1 + cosine)))
    return corners


def _arc(centre: Vec2, arm: Vec2, angle: float) -> list[Vec2]:
    sides = max(math.ceil(CIRCLE_SIDES * angle / math.tau - 1e-9), 1)
    return [centre + arm.rotated(angle * side / sides) for side in range(sides + 1)]
