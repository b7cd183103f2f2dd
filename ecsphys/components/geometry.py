"""The outlines and the convex pieces that each kind of shape is made of."""

import itertools
from typing import Any, NamedTuple

from ..kernels.base.limits import MIN_SIZE
from ..kernels.base.tolerances import SAME_POINT
from ..vector import Vec2
from . import outline


class Piece(NamedTuple):
    """One part of a `Shape`, for drawing: some points, grown outwards by a radius."""

    points: tuple[Vec2, ...]
    """The piece's vertices in pixels, counter-clockwise and relative to the `Transform`.

    A circle has one point, and a capsule or a segment has two.
    """
    radius: float
    """How far the piece reaches beyond its points, in pixels."""


def placed(pieces: list[Piece], offset: Vec2, angle: float) -> tuple[Piece, ...]:
    if angle:
        pieces = [Piece(tuple(p.rotated(angle) for p in points), r) for points, r in pieces]
    return tuple(Piece(tuple(offset + p for p in points), radius) for points, radius in pieces)


def _rounded_box(x: float, y: float, radius: float) -> Piece:
    """From the half sizes of its core, which may be too thin to be a polygon."""
    if radius and min(x, y) < MIN_SIZE / 2:
        end = Vec2(x, 0.0) if x > y else Vec2(0.0, y)
        return Piece((-end, end) if max(x, y) > SAME_POINT else (Vec2(0.0, 0.0),), radius)
    return Piece((Vec2(-x, -y), Vec2(x, -y), Vec2(x, y), Vec2(-x, y)), radius)


def geometry(kind: str, sizes: tuple[Any, ...]) -> tuple[list[Piece], list[Piece]]:
    """A shape's outlines and its convex pieces, before its angle and its offset."""
    if kind == "compound":
        outlines = [each for part in sizes for each in part.outlines]
        return outlines, [each for part in sizes for each in part.pieces]
    if kind == "polygon":
        corners, radius = [Vec2(*point) for point in sizes[0]], sizes[1] if sizes[1:] else 0.0
        pieces = [Piece(tuple(points), radius) for points in outline.convex_pieces(corners)]
        return [Piece(tuple(corners), radius)], pieces
    if kind == "chain":
        corners = [Vec2(*point) for point in sizes[0] + sizes[0][: sizes[1]]]
        pieces = [Piece(ends, sizes[2]) for ends in itertools.pairwise(corners)]
        return pieces, pieces
    if kind == "box":
        radius = sizes[2] if sizes[2:] else 0.0
        piece = _rounded_box(sizes[0] / 2 - radius, sizes[1] / 2 - radius, radius)
    elif kind == "segment":
        piece = Piece((Vec2(*sizes[0]), Vec2(*sizes[1])), sizes[2])
    else:
        y = sizes[1] / 2 - sizes[0] if kind == "capsule" else 0.0
        ends = (Vec2(0.0, -y), Vec2(0.0, y)) if y > SAME_POINT else (Vec2(0.0, 0.0),)
        piece = Piece(ends, sizes[0])
    return [piece], [piece]


def convex_hull(points: list[Vec2]) -> list[Vec2]:
    """Its corners, counter-clockwise, by Andrew's monotone chain."""
    ordered, hull = sorted(set(points)), []
    for run in (ordered, ordered[::-1]):
        side: list[Vec2] = []
        for point in run:
            while side[1:] and (side[-1] - side[-2]).perpendicular().dot(point - side[-1]) <= 0:
                side.pop()
            side.append(point)
        hull += side[:-1]
    return hull
