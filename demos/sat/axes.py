"""The separating axis test written out, so that each of its steps can be drawn.

A game needs none of this: `collide` gives the answer, which is the axis of least overlap here.
"""

from typing import NamedTuple

from ecsphys import Piece, Shape, Transform, Vec2

Span = tuple[float, float]

_PARALLEL = 1e-9
"""The sine of the angle up to which two axes are one."""


class Region(NamedTuple):
    """The points that are nearer to one face or vertex of an outline than to the rest of it.

    It lies between two rays. A face's are parallel, and a vertex's start at the same point.
    """

    start: Vec2
    start_direction: Vec2
    end: Vec2
    end_direction: Vec2

    @property
    def is_vertex(self) -> bool:
        return self.start == self.end

    def holds(self, point: Vec2) -> bool:
        return (
            (point - self.start).dot(self.start_direction.perpendicular()) >= 0
            and (point - self.end).dot(self.end_direction.perpendicular()) <= 0
            and (self.is_vertex or (point - self.start).dot(self.start_direction) >= 0)
        )


class Axis(NamedTuple):
    direction: Vec2
    owner: int | None
    """0 or 1 for the shape whose face it is the normal of, or None if it leads to a vertex."""
    spans: tuple[Span, Span]
    """The projections of the two shapes."""

    @property
    def overlap(self) -> float:
        """The shorter way out along this axis. If it is negative, the axis separates the shapes."""
        (low_a, high_a), (low_b, high_b) = self.spans
        return min(high_a - low_b, high_b - low_a)


class Analysis(NamedTuple):
    pieces: tuple[Piece, Piece]
    axes: list[Axis]
    regions: list[Region]
    """If one shape is round, the Voronoi regions of the other."""
    centres: tuple[Vec2, ...]
    """That round shape's centre, or the centres of its two caps."""

    @property
    def best(self) -> Axis:
        """The axis of least overlap, or of the widest gap."""
        return min(self.axes, key=lambda axis: axis.overlap)


def placed(shape: Shape, transform: Transform) -> Piece:
    """A convex shape, in the world."""
    ((points, radius),) = shape.pieces
    return Piece(tuple(transform.position + p.rotated(transform.angle) for p in points), radius)


def normals(piece: Piece) -> list[Vec2]:
    """The outward normal of the face that starts at each point. A circle has none."""
    faces = zip(piece.points, piece.points[1:] + piece.points[:1], strict=True)
    return [(a - b).perpendicular().normalized() for a, b in faces if a != b]


def project(piece: Piece, direction: Vec2) -> Span:
    along = [point.dot(direction) for point in piece.points]
    return min(along) - piece.radius, max(along) + piece.radius


def voronoi_regions(piece: Piece) -> list[Region]:
    points, outward, regions = piece.points, normals(piece), []
    for n, normal in enumerate(outward):
        regions.append(Region(points[n], outward[n - 1], points[n], normal))
        regions.append(Region(points[n], normal, points[(n + 1) % len(points)], normal))
    return regions


def analyse(a: Piece, b: Piece) -> Analysis:
    """Every axis that has to be tried for two convex shapes."""
    candidates: list[tuple[Vec2, int | None]] = [
        (normal, owner) for owner, piece in enumerate((a, b)) for normal in normals(piece)
    ]
    rounder, other = sorted((a, b), key=lambda piece: len(piece.points))
    centres, regions = (rounder.points, voronoi_regions(other)) if rounder.radius else ((), [])
    for centre in centres:
        vertices = [each.start for each in regions if each.is_vertex and each.holds(centre)]
        for vertex in vertices if regions else other.points:
            # Any axis will do for two circles with one centre.
            direction = (centre - vertex).normalized() if centre != vertex else Vec2(0, 1)
            candidates.append((direction, None))
    axes: list[Axis] = []
    for direction, owner in candidates:
        if all(abs(direction.dot(axis.direction.perpendicular())) > _PARALLEL for axis in axes):
            axes.append(Axis(direction, owner, (project(a, direction), project(b, direction))))
    return Analysis((a, b), axes, regions, centres)
