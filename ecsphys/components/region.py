"""The region inside an outline that touches or crosses itself, as triangles.

The outline is first split wherever it meets itself, so that edges share nothing but their ends.
Then any edge that is walked in both directions, such as the cut that leads to a hole, cancels out.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..vector import Vec2, hypot

STRAIGHT = 1e-10
"""A bend whose sine is no more than this counts as straight."""

TOUCHING = 1e-6
"""A point within this distance of another part of its outline counts as touching it."""


Edge = tuple[Vec2, Vec2]
Triangle = tuple[Vec2, Vec2, Vec2]


def turn(a: Vec2, b: Vec2, c: Vec2) -> float:
    """The sine of the bend at b: positive to the left, and 0 if it is straight."""
    ux, uy, vx, vy = b.x - a.x, b.y - a.y, c.x - b.x, c.y - b.y
    sine = (ux * vy - uy * vx) / (hypot(ux, uy) * hypot(vx, vy) or 1.0)
    return sine if abs(sine) > STRAIGHT else 0.0


def edges_of(ring: Sequence[Vec2]) -> list[Edge]:
    return list(pairwise([*ring, *ring[:1]]))


def _dot(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    """The dot product of each pair of rows.

    It is written out because a matrix or complex product rounds differently on different
    processors.
    """
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def crossings(ring: Sequence[Vec2]) -> Iterator[tuple[Edge, Edge, Vec2]]:
    """Yield each pair of edges that cross and don't merely touch, with the crossing point."""
    edges, starts = edges_of(ring), np.array(ring)
    ends = np.roll(starts, -1, axis=0)
    lefts = np.array([(b - a).normalized().perpendicular() for a, b in edges])
    for i in range(1, len(ring)):
        # How far the ends of each earlier edge are to the left of this one, and the reverse.
        a, b = (_dot(points[:i] - starts[i], lefts[i]) for points in (starts, ends))
        c, d = (_dot(points[i] - starts[:i], lefts[:i]) for points in (starts, ends))
        clear = np.abs([a, b, c, d]).min(axis=0) > TOUCHING
        for j in np.flatnonzero(clear & (a * b < 0) & (c * d < 0)).tolist():
            start, end = edges[j]
            yield edges[j], edges[i], start + (end - start) * float(a[j] / (a[j] - b[j]))


def split(ring: Sequence[Vec2], more: Iterable[Vec2] = ()) -> list[Vec2]:
    """Add a corner wherever an edge passes through a point of the ring or a point in `more`."""
    points = [*ring, *more]
    places = np.array(points)
    for i in range(len(points)):
        apart = places[: i + 1] - places[i]
        first = int(np.argmax(_dot(apart, apart) <= TOUCHING * TOUCHING))
        points[i], places[i] = points[first], places[first]
    distinct = list(dict.fromkeys(points))
    places = np.array(distinct)
    result = []
    for a, b in edges_of(points[: len(ring)]):
        if a != b:
            way = (b - a).normalized()
            along, aside = (_dot(places - a, np.array(axis)) for axis in (way, way.perpendicular()))
            on = np.flatnonzero((abs(aside) <= TOUCHING) & (along > 0) & (along < (b - a).length))
            passed = (distinct[i] for i in on[np.argsort(along[on], kind="stable")].tolist())
            result += [a, *(point for point in passed if point != b)]
    return result


def net_edges(ring: Sequence[Vec2]) -> Counter[Edge]:
    """Count how many more times a split ring walks each edge forwards than backwards.

    Only the positive counts are kept.
    """
    edges = edges_of(ring)
    return Counter(edges) - Counter((b, a) for a, b in edges)


def _height(corner: Vec2, chained: tuple[Edge, list[Vec2]]) -> float:
    """Compare an edge with a corner: negative if it passes below, and 0 if it ends there."""
    (a, b), _ = chained
    return (b.y - a.y) * (corner.x - a.x) - (b.x - a.x) * (corner.y - a.y)


def _bend(a: Vec2, b: Vec2, c: Vec2) -> float:
    """Like `turn`, but a hairpin never counts as straight. A nearly vertical chain can make one."""
    u, v = b - a, c - b
    return u.x * v.y - u.y * v.x if u.dot(v) < 0 else turn(a, b, c)


def fill(edges: Iterable[Edge]) -> tuple[list[Triangle], list[Edge]]:
    """Triangulate the region that some edges enclose, by the even-odd rule.

    The edges must meet only at their ends. Return the triangles, and the same edges, each directed
    so that the solid is on its left.

    A line sweeps the corners from left to right. Of the edges that it cuts, the first is a floor,
    the second its ceiling, and so on. Each edge keeps a chain of the corners that face it across
    the solid, and a bend in a chain that points away from the edge is cut off as a triangle.
    """
    leaving: dict[Vec2, list[Vec2]] = {}
    for left, right in map(sorted, edges):
        leaving.setdefault(left, []).append(right)
        leaving.setdefault(right, [])
    triangles: list[Triangle] = []
    boundary: list[Edge] = []
    cut: list[tuple[Edge, list[Vec2]]] = []
    for corner in sorted(leaving):
        height = partial(_height, corner)
        low, high = bisect_left(cut, 0.0, key=height), bisect_right(cut, 0.0, key=height)
        for place in range(low - low % 2, min(high + high % 2, len(cut))):
            chain, side = cut[place][1], -1 if place % 2 else 1
            while len(chain) > 1 and side * _bend(corner, chain[-1], chain[-2]) > 0:
                bend = chain.pop()
                triangles.append(
                    (corner, bend, chain[-1]) if side > 0 else (chain[-1], bend, corner)
                )
            chain.append(corner)
        for place, ((a, b), _) in enumerate(cut[low:high], low):
            boundary.append((b, a) if place % 2 else (a, b))
        ends = sorted(leaving[corner], key=lambda end: (end - corner).angle)
        cut[low:high] = [((corner, end), [corner]) for end in ends]
    return triangles, boundary
