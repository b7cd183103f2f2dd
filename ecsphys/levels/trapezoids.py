"""Convex pieces for an outline that crosses or touches itself, or is very long."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..kernels.base.tolerances import SAME_POINT
from .errors import LevelError
from .figures import Point
from .limits import MAX_OUTLINE_POINTS

_Floats = NDArray[np.float64]


def trapezoids(outline: Sequence[Point]) -> Iterator[list[Point]]:
    """Cut what the outline encloses, by the even-odd rule that Tiled fills it with.

    Upright lines through every vertex and crossing make slabs in which no two edges meet. In a
    slab the solid lies between the first edge and the second, the third and the fourth, and so
    on. A trapezoid grows from slab to slab while the same two edges bound it.
    """
    ends = np.stack([np.array(outline), np.roll(outline, -1, axis=0)], axis=1)
    backwards = ends[:, 0, 0] > ends[:, 1, 0]
    ends[backwards] = ends[backwards, ::-1]
    ends = ends[ends[:, 1, 0] - ends[:, 0, 0] > SAME_POINT]
    start, stop = ends[:, 0], ends[:, 1]
    slope = (stop[:, 1] - start[:, 1]) / (stop[:, 0] - start[:, 0])

    def on_edge(edge: int, x: float) -> Point:
        return x, float(start[edge, 1] + slope[edge] * (x - start[edge, 0]))

    cuts = np.unique(np.concatenate([ends[:, :, 0].ravel(), _crossings(start, stop, slope)]))
    growing: dict[tuple[int, int], float] = {}
    # The slab past the last cut is empty, which finishes every trapezoid.
    for left, right in pairwise([*cuts.tolist(), np.inf]):
        if right - left <= SAME_POINT:
            continue
        middle = (left + right) / 2
        edges = np.flatnonzero((start[:, 0] < middle) & (middle < stop[:, 0]))
        heights = start[edges, 1] + slope[edges] * (middle - start[edges, 0])
        order = edges[np.argsort(heights, kind="stable")].tolist()
        pairs = zip(order[::2], order[1::2], strict=False)
        going_on = {pair: growing.pop(pair, left) for pair in pairs}
        for (low, high), since in growing.items():
            yield [
                on_edge(low, since),
                on_edge(low, left),
                on_edge(high, left),
                on_edge(high, since),
            ]
        growing = going_on


def _crossings(start: _Floats, stop: _Floats, slope: _Floats) -> list[float]:
    """The x of each crossing: where the gap between two edges changes sign."""
    found: list[float] = []
    for edge in range(1, len(start)):
        left = np.maximum(start[:edge, 0], start[edge, 0])
        right = np.minimum(stop[:edge, 0], stop[edge, 0])
        before, after = (
            (start[:edge, 1] + slope[:edge] * (x - start[:edge, 0]))
            - (start[edge, 1] + slope[edge] * (x - start[edge, 0]))
            for x in (left, right)
        )
        cross = (left < right) & (before * after < 0)
        share = before[cross] / (before[cross] - after[cross])
        found += (left[cross] + share * (right - left)[cross]).tolist()
        if len(found) > MAX_OUTLINE_POINTS:
            raise LevelError(
                f"the polygon crosses itself more than {MAX_OUTLINE_POINTS} times; redraw it"
            )
    return found
