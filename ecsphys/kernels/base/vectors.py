"""Vector arithmetic for kernels."""

import math

from .decorators import inline
from .memory import Vec, upper

ZERO = Vec(0.0, 0.0)
UP = Vec(0.0, 1.0)


@inline
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y


@inline
def cross(a: Vec, b: Vec) -> float:
    return a.x * b.y - a.y * b.x


@inline
def perpendicular(a: Vec) -> Vec:
    """A quarter turn counter-clockwise."""
    return Vec(-a.y, a.x)


@inline
def length(a: Vec) -> float:
    return math.sqrt(a.x * a.x + a.y * a.y)


@inline
def unit(a: Vec) -> Vec:
    """The direction of `a`, or up if it has none."""
    size = length(a)
    return a / size if size > 0.0 else UP


@inline
def rotate(a: Vec, turn: Vec) -> Vec:
    """Turn `a` by the angle whose cosine and sine are `turn`."""
    return turn * a.x + perpendicular(turn) * a.y


@inline
def unrotate(a: Vec, turn: Vec) -> Vec:
    """Turn `a` back by the angle whose cosine and sine are `turn`."""
    return rotate(a, Vec(turn.x, -turn.y))


@inline
def both(value: float) -> Vec:
    return Vec(value, value)


@inline
def swapped(a: Vec, swap: bool) -> Vec:
    return Vec(a.y, a.x) if swap else a


@inline
def is_zero(a: Vec) -> bool:
    return (a.x == 0.0) & (a.y == 0.0)


@inline
def boxes_meet(low_a: Vec, high_a: Vec, low_b: Vec, high_b: Vec) -> bool:
    gap = upper(low_a - high_b, low_b - high_a)
    return (gap.x <= 0.0) & (gap.y <= 0.0)


@inline
def slab(start: float, delta: float, low: float, high: float) -> tuple[float, float]:
    """When `start + t × delta` enters and leaves [low, high]. It never does if enter > leave."""
    if delta == 0.0:
        return (-math.inf, math.inf) if low <= start <= high else (math.inf, -math.inf)
    first, second = (low - start) / delta, (high - start) / delta
    return min(first, second), max(first, second)
