"""Marks for the part of a pixel map that is in view."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .. import PixelMap
from .marks import LINE_WIDTH, MARK, QUAD, Marks, Points, capsules
from .view import View

_STRIDE = 128
"""The part that is traced ends on multiples of this many pixels, so small moves can reuse it."""


def fill_quads(quads: Points) -> Marks:
    marks = np.zeros(len(quads), MARK)
    marks["points"], marks["radius"] = quads, QUAD
    return marks


def _uncancelled(starts: Points, ends: Points) -> tuple[Points, Points]:
    """What is left of some upright edges, where two pieces have each side of the rest."""
    points, signs = np.append(starts, ends), np.repeat([1, -1], len(starts))
    order = np.argsort(points)
    points, open_ = points[order], np.cumsum(signs[order])[:-1] != 0
    open_ &= np.diff(points.imag) > 1e-9 * np.abs(points[1:])
    return points[:-1][open_], points[1:][open_]


def outline_quads(quads: Points, color: int) -> Marks:
    """The surface of the ground that they make together."""
    starts, ends = quads.reshape(-1), np.roll(quads, -1, axis=1).reshape(-1)
    upright, level = starts.real == ends.real, starts.imag == ends.imag
    sloped, level = ~(upright | level), level & ~upright
    walls = _uncancelled(starts[upright], ends[upright])
    floors = _uncancelled(starts[level] * 1j, ends[level] * 1j)
    both = [
        np.concatenate([each[sloped], wall, floor * -1j])
        for each, wall, floor in zip((starts, ends), walls, floors, strict=True)
    ]
    return capsules(both[0], both[1], color, stroke=LINE_WIDTH)


class PixelMarks:
    """Keeps each map's marks until it is edited or another part of it comes into view."""

    def __init__(self, trace: Callable[[PixelMap, Points], Marks], *, y_down: bool) -> None:
        self._trace, self._y_down = trace, y_down
        self._last: dict[tuple[float, ...], Marks] = {}
        self._current: dict[tuple[float, ...], Marks] = {}

    def next_frame(self) -> None:
        self._last, self._current = self._current, {}

    def marks(self, ground: PixelMap, place: complex, view: View) -> Marks:
        """Return a fresh copy of the marks for a map's part in view, in the world's coordinates."""
        stride = _STRIDE * ground.pixel_size
        low, high = ((view.centre + side * view.half - place) / stride for side in (-1, 1))
        x0, y0 = (math.floor(max(side, 0)) * stride for side in (low.real, low.imag))
        most = max(ground.columns, ground.rows) / _STRIDE
        x1, y1 = (math.ceil(min(side, most)) * stride for side in (high.real, high.imag))
        marks = self._last.get(key := (ground.revision, x0, y0, x1, y1))
        if marks is None:
            quads: NDArray[np.float64] = ground.quads((x0, y0, x1, y1), y_down=self._y_down)
            marks = self._trace(ground, quads[..., 0] + 1j * quads[..., 1])
        self._current[key] = marks
        placed = marks.copy()
        placed["points"] += place
        return placed
