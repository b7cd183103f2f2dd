"""From an image to the outline of a shape."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..vector import Vec2
from . import region
from .outline import even_odd_pieces

_Corner = tuple[int, int]
_Ring = NDArray[np.int64]


def outline_of(solid: NDArray[np.bool_], tolerance: float) -> list[_Corner]:
    """One outline that visits every ring, along cuts that cancel since they are walked both ways.

    `solid` is indexed [x, y].
    """
    first, *others = (_simplified(ring, tolerance, solid.shape).tolist() for ring in _rings(solid))
    return [*first, *(each for ring in others for each in (first[0], *ring, ring[0]))]


def untwisted(points: list[tuple[float, float]]) -> list[list[Vec2]]:
    """The convex pieces of an outline that crosses itself."""
    return even_odd_pieces(_split([Vec2(float(x), float(y)) for x, y in points]))


def _split(ring: list[Vec2]) -> list[Vec2]:
    """Add a corner wherever the ring crosses itself.

    Each new x is snapped to an upright edge, or rounded, because the even-odd fill goes wrong on
    corners whose x differs only by a rounding error.
    """
    corners = [
        Vec2(next((a.x for a, b in edges if a.x == b.x), round(place.x, 12)), place.y)
        for *edges, place in region.crossings(ring)
    ]
    return region.split(ring, corners)


def _rings(solid: NDArray[np.bool_]) -> Iterator[_Ring]:
    """Each border between set and clear pixels, as the corners of pixels along it."""
    padded = np.pad(solid, 1)
    leaving: dict[_Corner, list[_Corner]] = {}
    for beside, (across, down), way in (
        (padded[1:-1, :-2], (0, 0), (1, 0)),
        (padded[2:, 1:-1], (1, 0), (0, 1)),
        (padded[1:-1, 2:], (1, 1), (-1, 0)),
        (padded[:-2, 1:-1], (0, 1), (0, -1)),
    ):
        for x, y in np.argwhere(solid & ~beside).tolist():
            leaving.setdefault((x + across, y + down), []).append(way)
    for start in sorted(leaving):
        while leaving[start]:
            ring, way = [start], (0, 0)
            while len(ring) == 1 or ring[-1] != start:
                x, y = ring[-1]
                # Where two pixels meet at a corner, cross over, so that a thin slant is one ring.
                ways, outwards = leaving[x, y], (way[1], -way[0])
                way = outwards if outwards in ways else ways[0]
                ways.remove(way)
                ring.append((x + way[0], y + way[1]))
            corners = np.array(ring[:-1])
            steps = np.diff(ring, axis=0)
            yield corners[(steps != np.roll(steps, 1, axis=0)).any(axis=1)]


def _simplified(ring: _Ring, tolerance: float, size: tuple[int, ...]) -> _Ring:
    """Drop corners by Douglas and Peucker's method, but none on the image's border.

    So the shapes of two images that lie side by side have no crack between them. If that loses over
    a quarter of the area, as for a thin ring, halve the tolerance and retry.
    """
    closed = np.vstack([ring, ring[:1]])
    edge = (ring == 0) | (ring == size)
    flush = (edge & np.roll(edge, -1, axis=0)).any(axis=1)
    kept = sorted({0, *np.flatnonzero(flush | np.roll(flush, 1)).tolist()})
    spans = list(itertools.pairwise([*kept, len(ring)]))
    while spans:
        start, stop = spans.pop()
        if stop - start > 1:
            apart, chord = closed[start + 1 : stop] - closed[start], closed[stop] - closed[start]
            along = np.clip((apart * chord).sum(axis=1) / max((chord * chord).sum(), 1), 0, 1)
            squares = np.square(apart - along[:, None] * chord).sum(axis=1)
            if squares.max() > tolerance * tolerance:
                kept.append(middle := start + 1 + int(squares.argmax()))
                spans += [(start, middle), (middle, stop)]
    simple = ring[sorted(kept)]
    return (
        simple if 4 * _area(simple) >= 3 * _area(ring) else _simplified(ring, tolerance / 2, size)
    )


def _area(ring: _Ring) -> int:
    """Return twice the area of a ring, which is a whole number."""
    following = np.roll(ring, -1, axis=0)
    return abs(int((ring[:, 0] * following[:, 1] - ring[:, 1] * following[:, 0]).sum()))
