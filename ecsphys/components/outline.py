"""Tidies and checks a polygon's outline, and cuts it into convex pieces."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..kernels.base.limits import MIN_SIZE
from ..kernels.base.tolerances import SAME_POINT, STRAIGHT
from ..vector import Vec2


def _turn(a: Vec2, b: Vec2, c: Vec2) -> float:
    """The sine of the bend at b: positive to the left, and 0 if it is straight."""
    ux, uy, vx, vy = b.x - a.x, b.y - a.y, c.x - b.x, c.y - b.y
    sine = (ux * vy - uy * vx) / (math.hypot(ux, uy) * math.hypot(vx, vy) or 1.0)
    return sine if abs(sine) > STRAIGHT else 0.0


def _without_straights(points: list[Vec2]) -> list[Vec2]:
    """Drop repeated points, and those in mid-edge."""
    distinct = [
        b
        for a, b in zip([points[-1], *points], points, strict=False)
        if math.dist(a, b) > SAME_POINT
    ]
    around = zip(
        [*distinct[-1:], *distinct], distinct, [*distinct[1:], *distinct[:1]], strict=False
    )
    return [b for a, b, c in around if _turn(a, b, c) or (b - a).dot(c - b) < 0]


def _check_simple(points: list[Vec2]) -> None:
    """Refuse an outline in which two edges that aren't neighbours meet."""
    start = np.array(points) - points[0]
    end = np.roll(start, -1, axis=0)
    edge = (end - start)[:, None]

    def sides(of: NDArray[np.float64]) -> NDArray[np.float64]:
        offset = of[None] - start[:, None]
        return np.asarray(np.sign(edge[..., 0] * offset[..., 1] - edge[..., 1] * offset[..., 0]))

    straddles = sides(start) * sides(end) <= 0
    reaches = (np.minimum(start, end)[:, None] <= np.maximum(start, end)[None]).all(axis=2)
    meets = np.triu(straddles & straddles.T & reaches & reaches.T, 2)
    meets[0, -1] = False
    if meets.any():
        first, second = (
            f"{tuple(points[i])} to {tuple(points[(i + 1) % len(points)])}"
            for i in np.argwhere(meets)[0]
        )
        raise ValueError(
            f"the outline crosses itself: the edge {first} meets the edge {second}; "
            "list the points in order around the shape, or use Shape.compound"
        )


def tidy(points: list[Vec2]) -> list[Vec2]:
    """The corners of a simple outline, counter-clockwise from the least."""
    if len(points) < 3:
        raise ValueError(f"a polygon needs at least 3 points, not {len(points)}")
    corners = _without_straights(points)
    triples = list(zip(corners, corners[1:] + corners[:1], corners[2:] + corners[:2], strict=True))
    flat = "the outline is flat, with no area; use Shape.segment for a line"
    if len(corners) < 3 or not any(_turn(*triple) for triple in triples):
        raise ValueError(flat)
    if len(corners) > 3:
        _check_simple(corners)
    area = sum((a - corners[0]).perpendicular().dot(b - corners[0]) for a, b, _ in triples) / 2
    if abs(area) < MIN_SIZE**2 / 2:
        raise ValueError(flat)
    if area < 0:
        corners.reverse()
    first = corners.index(min(corners))
    return corners[first:] + corners[:first]


def _triangles(points: list[Vec2]) -> list[list[int]]:
    """Clip ears, the one with the shortest cut first, which avoids slivers."""
    count = len(points)
    before = {index: (index - 1) % count for index in range(count)}
    after = {index: (index + 1) % count for index in range(count)}

    def bend(index: int) -> float:
        return _turn(points[before[index]], points[index], points[after[index]])

    reflex = {index for index in range(count) if bend(index) <= 0}

    def cut_length(index: int) -> float:
        a, b, c = points[before[index]], points[index], points[after[index]]
        if bend(index) <= 0:
            return math.inf
        left, right = min(a.x, b.x, c.x), max(a.x, b.x, c.x)
        for other in reflex - {before[index], after[index]}:
            p = points[other]
            if left <= p.x <= right and min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) >= 0:
                return math.inf
        return math.dist(a, c)

    cuts = {index: cut_length(index) for index in range(count)}
    triangles = []
    while len(cuts) >= 3:
        ear = min(cuts, key=cuts.__getitem__)
        if cuts[ear] == math.inf:
            cuts = {index: cut_length(index) for index in cuts}
            ear = min(cuts, key=cuts.__getitem__)
        if cuts[ear] == math.inf:
            if any(bend(index) for index in cuts):
                raise ValueError(
                    f"the outline all but crosses itself near {tuple(points[ear])}; "
                    "move its edges apart"
                )
            break
        a, c = before[ear], after[ear]
        triangles.append([a, ear, c])
        after[a], before[c] = c, a
        del cuts[ear]
        reflex -= {index for index in (a, c) if bend(index) > 0}
        cuts[a], cuts[c] = cut_length(a), cut_length(c)
    return triangles


def convex_pieces(points: list[Vec2]) -> list[list[Vec2]]:
    """Cut a tidy outline into triangles, then undo each cut that convexity doesn't need."""
    if all(_turn(points[i - 2], points[i - 1], points[i]) > 0 for i in range(len(points))):
        return [points]
    pieces = dict(enumerate(_triangles(points)))
    owner = {(ring[i - 1], ring[i]): number for number, ring in pieces.items() for i in range(3)}
    cuts = [(a, b) for a, b in owner if a < b and (b, a) in owner]
    for a, b in sorted(cuts, key=lambda cut: -math.dist(points[cut[0]], points[cut[1]])):
        kept, joined = owner[a, b], owner[b, a]
        one, two = pieces[kept], pieces[joined]
        one = one[one.index(b) :] + one[: one.index(b)]
        two = two[two.index(a) :] + two[: two.index(a)]
        at_a = _turn(points[one[-2]], points[a], points[two[1]])
        at_b = _turn(points[two[-2]], points[b], points[one[1]])
        if at_a >= 0 and at_b >= 0:
            ring = pieces[kept] = one + two[1:-1]
            del pieces[joined]
            owner.update({(ring[i - 1], ring[i]): kept for i in range(len(ring))})
    return [_without_straights([points[index] for index in ring]) for ring in pieces.values()]


def as_box(points: Sequence[tuple[float, float]]) -> tuple[Vec2, Vec2] | None:
    """The centre and size of an outline that is an upright box, which has a quicker test."""
    sides = [(a, b) for a, b in zip(points, [*points[1:], *points[:1]], strict=False) if a != b]
    if not len(sides) == len(set(points)) == 4:
        return None
    if not all(a[0] == b[0] or a[1] == b[1] for a, b in sides):
        return None
    low, high = Vec2(*min(points)), Vec2(*max(points))
    return ((low + high) / 2, high - low) if low.x < high.x and low.y < high.y else None
