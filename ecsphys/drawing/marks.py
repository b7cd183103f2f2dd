"""Marks are the only thing that is drawn, so that a whole world can be one draw call.

A mark is a flat quad, or a capsule from its first point to its second. A circle is a capsule with
no length, and a line is the outline of one with no radius. Points are complex numbers, which makes
turning them a multiplication.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import Piece, Vec2
from ..rounding import rounded_outline

MARK = np.dtype(
    [
        ("points", np.complex128, 4),
        ("radius", np.float64),  # in the world's pixels, or QUAD
        ("stroke", np.float32),  # an outline's width on the screen, or 0 to fill
        ("color", np.uint32),
    ]
)
QUAD = -1.0
LINE_WIDTH = 1.5
SEGMENT_WIDTH = 2.0

Marks = NDArray[np.void]
Points = NDArray[np.complex128]


def as_points(pairs: NDArray[np.float64]) -> Points:
    """An array of shape (n, 2) as n complex numbers."""
    return np.ascontiguousarray(pairs).view(np.complex128).reshape(-1)


def joined(parts: Iterable[Marks]) -> Marks:
    # NumPy copies records a field at a time, but bytes in one go.
    return np.concatenate([part.view(np.uint8) for part in (np.empty(0, MARK), *parts)]).view(MARK)


def moved(marks: Marks, shift: complex) -> Marks:
    copy = joined([marks])
    copy["points"] += shift
    return copy


def corners_of(marks: Marks) -> Points:
    """Four points for each mark. A capsule has each of its ends twice."""
    points: Points = marks["points"]
    return np.where((marks["radius"] < 0)[:, None], points, points[:, [0, 1, 1, 0]])


def within(marks: Marks, low: complex, high: complex) -> Marks:
    """Those whose bounds meet a box."""
    corners, pad = corners_of(marks).T.copy(), np.abs(marks["radius"]) + marks["stroke"]
    x, y = corners.real, corners.imag
    shown = (x.min(axis=0) - pad <= high.real) & (x.max(axis=0) + pad >= low.real)
    shown &= (y.min(axis=0) - pad <= high.imag) & (y.max(axis=0) + pad >= low.imag)
    return marks.compress(shown)


def wound_alike(marks: Marks) -> Points:
    """Their corners, with every quad's going the same way round, so that one path can fill many."""
    a, b, c, d = (corners := corners_of(marks)).T
    is_reversed = (((c - a).conjugate() * (d - b)).imag < 0) & (marks["radius"] < 0)
    return np.where(is_reversed[:, None], corners[:, [0, 3, 2, 1]], corners)


def capsules(
    starts: Points, ends: Points, color: ArrayLike, *, radius: ArrayLike = 0.0, stroke: float = 0.0
) -> Marks:
    marks = np.zeros(len(starts), MARK)
    marks["points"][:, 0], marks["points"][:, 1] = starts, ends
    marks["radius"], marks["stroke"], marks["color"] = radius, stroke, color
    return marks


def boxes(lows: Points, highs: Points) -> Marks:
    """Upright quads, from their bottom left and top right corners."""
    marks = np.zeros(len(lows), MARK)
    corners = lows, highs.real + 1j * lows.imag, highs, lows.real + 1j * highs.imag
    marks["points"], marks["radius"] = np.stack(corners, axis=1), QUAD
    return marks


def _capsule(a: Vec2, b: Vec2, radius: float, stroke: float) -> tuple[Any, ...]:
    return (complex(*a), complex(*b), 0, 0), radius, stroke, 0


def _with_corners(piece: Piece) -> Piece:
    """A mark is a quad or a capsule, so a rounded polygon is drawn with many corners."""
    is_rounded = len(piece.points) > 2 and piece.radius > 0
    return Piece(tuple(rounded_outline(*piece)), 0.0) if is_rounded else piece


def filled(pieces: Iterable[Piece]) -> Marks:
    """Marks that fill pieces. A polygon is a fan of quads from its first point."""
    marks = []
    for points, radius in map(_with_corners, pieces):
        if len(points) > 2:
            first, *rest = (complex(*point) for point in (*points, points[-1]))
            fan = range(0, len(points) - 2, 2)
            marks += [((first, *rest[start : start + 3]), QUAD, 0.0, 0) for start in fan]
        elif points:
            marks.append(_capsule(points[0], points[-1], radius, 0 if radius else SEGMENT_WIDTH))
    return np.array(marks, MARK)


def spoked(pieces: Sequence[Piece]) -> Marks:
    """A spoke along a circle's own x axis, and nothing for any other shape."""
    if len(pieces) > 1 or len(pieces[0].points) > 1:
        return np.empty(0, MARK)
    (centre,), radius = pieces[0]
    return np.array([_capsule(centre, centre + Vec2(0.75 * radius, 0), radius / 8, 0)], MARK)


def outlined(pieces: Iterable[Piece]) -> Marks:
    """Marks that trace pieces."""
    marks = []
    for points, radius in map(_with_corners, pieces):
        if len(points) > 2:
            edges = dict.fromkeys(zip(points, points[1:] + points[:1], strict=True))
            # An edge that is walked both ways, such as the cut to a hole, is no surface.
            marks += [_capsule(a, b, 0.0, LINE_WIDTH) for a, b in edges if (b, a) not in edges]
        elif points:
            marks.append(_capsule(points[0], points[-1], radius, LINE_WIDTH))
    return np.array(marks, MARK)


class Stencils:
    """Numbered sets of marks, each about its own origin, to copy to many places at once."""

    def __init__(self, stencils: Sequence[Marks] = ()) -> None:
        self._marks = np.empty(0, MARK)
        self._counts = self._starts = np.empty(0, np.intp)
        self.extend(stencils)

    def __len__(self) -> int:
        return len(self._counts)

    def extend(self, stencils: Sequence[Marks]) -> None:
        self._marks = joined([self._marks, *stencils])
        self._counts = np.append(self._counts, np.array([len(each) for each in stencils], np.intp))
        self._starts = np.cumsum(self._counts) - self._counts

    def stamp(
        self, numbers: NDArray[Any], places: Points, turns: ArrayLike, colors: ArrayLike
    ) -> Marks:
        """Copy each numbered stencil: its points times its turn, and then moved to its place."""
        counts = self._counts[numbers]
        owners = np.repeat(np.arange(len(counts)), counts)
        shifts = self._starts[numbers] - (np.cumsum(counts) - counts)
        marks: Marks = self._marks.take(np.arange(len(owners)) + shifts[owners])
        marks["points"] *= np.broadcast_to(turns, len(counts))[owners, None]
        marks["points"] += places[owners, None]
        marks["color"] = np.broadcast_to(colors, len(counts))[owners]
        return marks
