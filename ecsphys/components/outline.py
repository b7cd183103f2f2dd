"""Tidies and checks a polygon's outline, and cuts it into convex pieces."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from ..kernels.base.limits import MIN_SIZE
from ..kernels.base.tolerances import SAME_POINT
from ..vector import Vec2, distance
from . import region
from .region import turn

_FLAT = "the outline is flat, with no area; use Shape.segment for a line"


class CrossingError(ValueError):
    """An outline passes through itself, so it doesn't say which side is solid."""


def _crossing(where: str) -> CrossingError:
    return CrossingError(
        f"the outline crosses itself{where}; list the points in order around the shape, "
        "and the other way around a hole, or use Shape.compound"
    )


def _without_straights(points: list[Vec2]) -> list[Vec2]:
    """Drop repeated points, and points that lie in the middle of a straight edge."""
    distinct = [
        b
        for a, b in zip([points[-1], *points], points, strict=False)
        if distance(a, b) > SAME_POINT
    ]
    around = zip(
        [*distinct[-1:], *distinct], distinct, [*distinct[1:], *distinct[:1]], strict=False
    )
    return [b for a, b, c in around if turn(a, b, c) or (b - a).dot(c - b) < 0]


def _is_simple(points: list[Vec2]) -> bool:
    """Whether the outline is simple, which means that only neighbouring edges meet."""
    start, count = np.array(points) - points[0], len(points)
    end = np.roll(start, -1, axis=0)
    low, high = np.minimum(start, end), np.maximum(start, end)
    # Pair each edge with those that begin within its own span of x.
    order = np.argsort(low[:, 0], kind="stable")
    later = np.searchsorted(low[order, 0], high[order, 0], "right") - np.arange(1, count + 1)
    first = np.repeat(np.arange(count), later)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
    a, b = order[first], order[second]
    near = (low[a, 1] <= high[b, 1]) & (low[b, 1] <= high[a, 1]) & ((a - b + 1) % count > 2)
    a, b = a[near], b[near]

    def straddles(one: NDArray[np.intp], two: NDArray[np.intp]) -> NDArray[np.bool_]:
        edge, arms = end[one] - start[one], np.array([start[two], end[two]]) - start[one]
        sides = np.sign(edge[:, 0] * arms[..., 1] - edge[:, 1] * arms[..., 0])
        return np.asarray(sides[0] * sides[1] <= 0)

    return not (straddles(a, b) & straddles(b, a)).any()


def signed_area(corners: Sequence[Vec2]) -> float:
    """The signed area of an outline, which is positive if its corners run counter-clockwise."""
    spokes = [corner - corners[0] for corner in corners]
    return math.fsum(a.perpendicular().dot(b) for a, b in region.edges_of(spokes)) / 2


def _touching(corners: list[Vec2]) -> list[Vec2]:
    """Add a corner wherever an outline touches itself, and raise if it crosses itself."""
    for one, two, _ in region.crossings(corners):
        first, second = (f"{tuple(a)} to {tuple(b)}" for a, b in (one, two))
        raise _crossing(f": the edge {first} meets the edge {second}")
    corners = region.split(corners)
    walked = region.net_edges(corners if signed_area(corners) >= 0 else corners[::-1])
    # Walked counter-clockwise without a crossing, each edge has the solid on its left, once.
    boundary = set(region.fill(walked)[1])
    if wrong := [edge for edge, times in walked.items() if times > 1 or edge not in boundary]:
        visits = Counter(corners)
        near = max(sorted({point for edge in wrong for point in edge}), key=visits.__getitem__)
        raise _crossing(f" near {tuple(near)}")
    return corners


def tidy(points: list[Vec2]) -> list[Vec2]:
    """Check an outline, and return its corners counter-clockwise, starting from the least (x, y).

    A corner is repeated wherever the outline touches itself.
    """
    if len(points) < 3:
        raise ValueError(f"a polygon needs at least 3 points, not {len(points)}")
    corners = _without_straights(points)
    triples = zip(corners, corners[1:] + corners[:1], corners[2:] + corners[:2], strict=True)
    if len(corners) < 3 or not any(turn(*triple) for triple in triples):
        raise ValueError(_FLAT)
    if len(corners) > 3 and not _is_simple(corners):
        corners = _touching(corners)
    area = signed_area(corners)
    if abs(area) < MIN_SIZE * MIN_SIZE / 2:
        raise ValueError(_FLAT)
    if area < 0:
        corners.reverse()
    least = min(corners)
    return min(corners[i:] + corners[:i] for i, corner in enumerate(corners) if corner == least)


def _ears(points: list[Vec2]) -> list[list[int]] | None:
    """Triangulate by ear clipping, taking the shortest cut first to avoid slivers.

    Return None if the ears run out, which can happen when the outline is within rounding error of
    touching itself.
    """
    count = len(points)
    before = {index: (index - 1) % count for index in range(count)}
    after = {index: (index + 1) % count for index in range(count)}

    def bend(index: int) -> float:
        return turn(points[before[index]], points[index], points[after[index]])

    reflex = sorted((*points[index], index) for index in range(count) if bend(index) <= 0)

    def is_ear(index: int) -> bool:
        ends = before[index], after[index]
        a, b, c = points[ends[0]], points[index], points[ends[1]]
        (left, _, right), (bottom, _, top) = sorted((a.x, b.x, c.x)), sorted((a.y, b.y, c.y))
        span = bisect_left(reflex, (left,)), bisect_right(reflex, (right, math.inf))
        across, up = a - c
        hair = 2 * region.STRAIGHT * (right - left + top - bottom) * (right - left + top - bottom)
        for x, y, other in reflex[span[0] : span[1]]:
            near = bottom <= y <= top and across * (y - c.y) - up * (x - c.x) >= -hair
            p = points[other]
            if near and other not in ends and min(turn(a, b, p), turn(b, c, p), turn(c, a, p)) >= 0:
                return False
        return True

    def offer(index: int) -> None:
        if bend(index) > 0:
            ends = before[index], after[index]
            heappush(cuts, (distance(points[ends[0]], points[ends[1]]), index, *ends))

    cuts: list[tuple[float, int, int, int]] = []
    triangles: list[list[int]] = []
    clipped_by_last_try = -1
    while len(before) >= 3:
        if not cuts:
            if len(triangles) == clipped_by_last_try:
                return None if any(map(bend, before)) else triangles
            clipped_by_last_try = len(triangles)
            for index in before:
                offer(index)
            continue
        _, ear, a, c = heappop(cuts)
        if (before.get(ear), after.get(ear)) == (a, c) and is_ear(ear):
            triangles.append([a, ear, c])
            after[a], before[c] = c, a
            del before[ear], after[ear]
            for index in (a, c):
                place = bisect_left(reflex, corner := (*points[index], index))
                if reflex[place : place + 1] == [corner] and bend(index) > 0:
                    del reflex[place]
                offer(index)
    return triangles


def convex_pieces(points: list[Vec2]) -> list[list[Vec2]]:
    """Cut a tidy outline into convex pieces."""
    if len(set(points)) == len(points):
        if all(turn(points[i - 2], points[i - 1], points[i]) > 0 for i in range(len(points))):
            return [points]
        if (triangles := _ears(points)) is not None:
            return _merged(points, triangles)
        points = region.split(points)
    return _pieces_within(region.net_edges(points))


def even_odd_pieces(points: list[Vec2]) -> list[list[Vec2]]:
    """Convex pieces for an outline that crosses itself: filled by the even-odd rule."""
    ring = region.split(points, [place for _, _, place in region.crossings(points)])
    edges = [edge for edge, times in region.net_edges(ring).items() if times % 2]
    return [piece for piece in _pieces_within(edges) if signed_area(piece) >= MIN_SIZE * MIN_SIZE]


def _pieces_within(edges: Iterable[region.Edge]) -> list[list[Vec2]]:
    triangles, _ = region.fill(edges)
    points = sorted({point for triangle in triangles for point in triangle})
    numbers = {point: number for number, point in enumerate(points)}
    return _merged(points, [[numbers[point] for point in triangle] for triangle in triangles])


def _merged(points: list[Vec2], triangles: list[list[int]]) -> list[list[Vec2]]:
    """Merge triangles into convex pieces, by undoing each cut that convexity doesn't need."""
    pieces = dict(enumerate(triangles))
    owner = {(ring[i - 1], ring[i]): number for number, ring in pieces.items() for i in range(3)}
    cuts = [(a, b) for a, b in owner if a < b and (b, a) in owner]
    for a, b in sorted(cuts, key=lambda cut: -distance(points[cut[0]], points[cut[1]])):
        kept, joined = owner[a, b], owner[b, a]
        one, two = pieces[kept], pieces[joined]
        one = one[one.index(b) :] + one[: one.index(b)]
        two = two[two.index(a) :] + two[: two.index(a)]
        at_a = turn(points[one[-2]], points[a], points[two[1]])
        at_b = turn(points[two[-2]], points[b], points[one[1]])
        if at_a >= 0 and at_b >= 0:
            ring = pieces[kept] = one + two[1:-1]
            del pieces[joined]
            owner.update({(ring[i - 1], ring[i]): kept for i in range(len(ring))})
    return [_without_straights([points[index] for index in ring]) for ring in pieces.values()]


def as_box(points: Sequence[tuple[float, float]]) -> tuple[Vec2, Vec2] | None:
    """The centre and size of an outline if it is an upright box, or else None.

    A box has a quicker collision test than a polygon.
    """
    sides = [(a, b) for a, b in zip(points, [*points[1:], *points[:1]], strict=False) if a != b]
    if not len(sides) == len(set(points)) == 4:
        return None
    if not all(a[0] == b[0] or a[1] == b[1] for a, b in sides):
        return None
    low, high = Vec2(*min(points)), Vec2(*max(points))
    return ((low + high) / 2, high - low) if low.x < high.x and low.y < high.y else None
