"""`Vec2`, the vector in every result. Its arithmetic gives the same bits on every platform."""

import math
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from . import native

Point: TypeAlias = Sequence[float] | NDArray[Any]
"""Two numbers: a `Vec2`, a tuple, a list or an array."""

_LEAST_SQUARE = sys.float_info.min / sys.float_info.epsilon  # below it, a square has lost digits


def hypot(x: float, y: float) -> float:
    """The length of (x, y). Unlike `math.hypot`, it rounds the same on every version of Python."""
    x, y = float(x), float(y)
    square = x * x + y * y
    if _LEAST_SQUARE < square < math.inf:
        return math.sqrt(square)
    scale = max(abs(x), abs(y))
    if not 0 < scale < math.inf:
        return abs(x) + abs(y)
    return scale * hypot(x / scale, y / scale) if square == square else square


def distance(a: Point, b: Point) -> float:
    return hypot(b[0] - a[0], b[1] - a[1])


class Vec2(NamedTuple):
    """A 2D vector. It is a tuple, but `+`, `-`, `*` and `/` do arithmetic."""

    x: float
    """The vector's component along the x axis."""
    y: float
    """The vector's component along the y axis."""

    def __add__(self, other: Point) -> "Vec2":  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __radd__(self, other: Point) -> "Vec2":
        return self + other

    def __sub__(self, other: Point) -> "Vec2":
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: Point) -> "Vec2":
        return -self + other

    def __mul__(self, factor: float) -> "Vec2":  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> "Vec2":  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> "Vec2":
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> "Vec2":
        return Vec2(0.0 - self.x, 0.0 - self.y)

    def __abs__(self) -> float:
        return self.length

    @property
    def length(self) -> float:
        """The vector's length, which `abs(vector)` also gives."""
        return hypot(self.x, self.y)

    @property
    def angle(self) -> float:
        """The vector's direction, in radians counter-clockwise from the x axis, from -π to π."""
        return native.atan2(self.y, self.x)

    def normalized(self) -> "Vec2":
        """Return a vector of length 1 in this vector's direction. A zero vector stays zero."""
        length = self.length
        return self / length if length else self

    def dot(self, other: Point) -> float:
        """Return the dot product of this vector and `other`."""
        x, y = other
        return float(self.x * x + self.y * y)

    def perpendicular(self) -> "Vec2":
        """Return this vector turned a quarter turn counter-clockwise, which is `(-y, x)`."""
        return Vec2(0.0 - self.y, self.x)

    def project(self, onto: Point) -> "Vec2":
        """Return the part of this vector that lies along `onto`, or zero if `onto` is zero."""
        axis = Vec2(*onto).normalized()
        return axis * self.dot(axis)

    def rotated(self, angle: float) -> "Vec2":
        """Return this vector turned counter-clockwise by `angle` radians."""
        cos, sin = native.cos_sin(angle)
        return Vec2(self.x * cos - self.y * sin, self.x * sin + self.y * cos)
