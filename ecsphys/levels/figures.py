"""Geometry as an editor draws it: in the file's pixels, with y down."""

import math
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from .. import native
from ..vector import distance, hypot
from .limits import ELLIPSE_SIDES, snap_distance

Point = tuple[float, float]

ROUNDNESS = 1e-9
"""The stretch or skew, as a share of its size, up to which a circle stays a circle."""

CLOSING_PIXELS = 1.0
"""A polyline whose ends are nearer than this was meant to be closed."""


class Affine(NamedTuple):
    """The map (x, y) → (xx·x + xy·y + dx, yx·x + yy·y + dy)."""

    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    def __call__(self, point: Point) -> Point:
        x, y = point
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def keeps_circles(self) -> bool:
        """Whether it takes the axes to perpendicular vectors of one length."""
        across, down = hypot(self.xx, self.yx), hypot(self.xy, self.yy)
        skew = self.xx * self.xy + self.yx * self.yy
        return (
            math.isclose(across, down, rel_tol=ROUNDNESS) and abs(skew) <= ROUNDNESS * across * down
        )


def placement(origin: Point, degrees: float) -> Affine:
    """Turn clockwise about (0, 0), then move that to `origin`."""
    cos, sin = native.cos_sin(math.radians(degrees))
    if degrees % 90 == 0:
        # Exact, so that a rectangle stays an upright box.
        cos, sin = round(cos), round(sin)
    return Affine(cos, -sin, sin, cos, *origin)


class Kind(Enum):
    POLYGON = auto()
    CHAIN = auto()
    ROUND = auto()
    """Everything within `radius` of one point, or of the segment between two."""


class Figure(NamedTuple):
    kind: Kind
    points: tuple[Point, ...]
    radius: float = 0.0

    def moved(self, affine: Affine) -> "Figure":
        if self.kind is Kind.ROUND and not affine.keeps_circles():
            return self._as_polygon().moved(affine)
        radius = self.radius * hypot(affine.xx, affine.yx)
        return Figure(self.kind, tuple(affine(point) for point in self.points), radius)

    def snapped(self, size: Point) -> "Figure":
        """With the vertices that are nearly on the edge of a tile of `size` moved on to it."""
        if self.kind is Kind.ROUND:
            return self
        points = tuple((_snap(x, size[0]), _snap(y, size[1])) for x, y in self.points)
        return self._replace(points=points)

    def _as_polygon(self) -> "Figure":
        (ax, ay), (bx, by) = self.points[0], self.points[-1]
        start = native.atan2(by - ay, bx - ax) - math.pi / 2
        half = ELLIPSE_SIDES // 2
        steps = half + 1 if len(self.points) == 2 else half
        points = []
        for x, y, first in ((bx, by, start), (ax, ay, start + math.pi)):
            for step in range(steps):
                cos, sin = native.cos_sin(first + math.pi * step / half)
                points.append((x + self.radius * cos, y + self.radius * sin))
        return Figure(Kind.POLYGON, tuple(points))


def _snap(value: float, side: float) -> float:
    edge = 0.0 if value < side / 2 else side
    return edge if abs(value - edge) < snap_distance(side) else value


def rectangle(width: float, height: float) -> Figure:
    """Return a rectangle with a corner at (0, 0). With no width or no height it is a line."""
    if width == 0 or height == 0:
        return Figure(Kind.CHAIN, ((0.0, 0.0), (width, height)))
    return Figure(Kind.POLYGON, ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height)))


def ellipse(width: float, height: float) -> Figure:
    """The ellipse that fills `rectangle(width, height)`."""
    if width == 0 or height == 0:
        return rectangle(width, height)
    return Figure(Kind.ROUND, ((0.5, 0.5),), 0.5).moved(Affine(xx=width, yy=height))


def capsule(width: float, height: float) -> Figure:
    """The capsule that fills `rectangle(width, height)`, round at its short sides."""
    radius = min(abs(width), abs(height)) / 2
    if radius == 0 or abs(width) == abs(height):
        return ellipse(width, height)
    x, y = math.copysign(radius, width), math.copysign(radius, height)
    return Figure(Kind.ROUND, ((x, y), (width - x, height - y)), radius)


def polyline(points: tuple[Point, ...]) -> Figure:
    """A chain of segments, or a solid if it ends where it began."""
    if len(points) > 3 and distance(points[0], points[-1]) < CLOSING_PIXELS:
        return Figure(Kind.POLYGON, points[:-1])
    return Figure(Kind.CHAIN, points)


def extent(points: Iterable[Point]) -> tuple[Point, Point]:
    """The centre and the size of the upright box round some points."""
    xs, ys = zip(*points, strict=True)
    centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    return centre, (max(xs) - min(xs), max(ys) - min(ys))
