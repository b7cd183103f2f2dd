"""Works out all that the kernels know of a shape's geometry."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels.base.memory import Vec, same_bits
from ..kernels.base.tolerances import (
    FLAT,
    FLOAT32_ERROR,
    MARGIN,
    SAME_POINT,
    SLOW_SHARE,
    THINNEST_ASPECT,
    TYPICAL_SIZE,
)
from ..kernels.state.shapes import CIRCLE, LocalPiece, PieceNode, ShapeRecord
from ..vector import Vec2, distance, hypot
from .geometry import Piece
from .mass import MassProperties
from .piece_tree import piece_tree

TREE_PIECES = 8
"""A shape with more pieces than this gets a tree of their bounding boxes."""

ROUND = 1.25
"""A shape is round if it lies in a disc that is no more than this many times as thick."""

_LOCAL_PIECE, _PIECE_NODE = np.dtype(LocalPiece), np.dtype(PieceNode)


def describe(
    record: ShapeRecord, pieces: tuple[Piece, ...], mass: MassProperties
) -> list[NDArray[Any]]:
    """Fill a record that has its kind and its `one_way`. Its owner must keep the arrays alive."""
    parts: list[tuple[int, int, float, int, bool]] = []
    vertices: list[tuple[float, ...]] = []
    thinnest, bounds = math.inf, []
    for points, radius in pieces:
        parts.append((len(vertices), len(points), radius, -1, record.one_way))
        normals = [
            (a - b).perpendicular().normalized()
            for a, b in zip(points, points[1:] + points[:1], strict=True)
        ]
        vertices += [(*point, *normal) for point, normal in zip(points, normals, strict=True)]
        thinnest = min(thinnest, _width(points, normals) + 2 * radius)
        xs, ys = zip(*points, strict=True)
        bounds.append((min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius))
    left, bottom, right, top = zip(*bounds, strict=True)
    low, high = Vec2(min(left), min(bottom)), Vec2(max(right), max(top))
    record.centre, record.half = Vec(*(low + high) / 2), Vec(*(high - low) / 2)
    if record.kind == CIRCLE:
        record.centre, record.half = Vec(*points[0]), Vec(radius, radius)
        record.is_disc = same_bits(record.centre, Vec(0.0, 0.0))
    record.centroid, record.moment, record.area = Vec(*mass.centroid), mass.moment, mass.area
    corners = (point for piece in pieces for point in piece.points)
    record.swing = max(distance(point, mass.centroid) for point in corners)
    record.scale = scale_of(high - low)
    record.margin = MARGIN * record.scale
    if len(parts) == 1 and not record.one_way:
        record.reach = _reach(pieces[0], normals, record.margin)
    record.slow_move = SLOW_SHARE * thinnest / 2
    outer = max(hypot(*point) + radius for points, radius in pieces for point in points)
    if record.is_disc or 2.0 * outer <= ROUND * thinnest:
        record.is_round, padded = True, outer * (1.0 + FLOAT32_ERROR) + record.margin
        record.padded_half = Vec(padded, padded)
    arrays: list[NDArray[Any]] = [np.array(parts, _LOCAL_PIECE), np.array(vertices)]
    record.pieces.point_at(arrays[0])
    record.vertices.point_at(arrays[1])
    if len(parts) > TREE_PIECES:
        arrays.append(np.array(piece_tree(bounds), _PIECE_NODE))
        record.tree.point_at(arrays[2])
    return arrays


def _width(points: tuple[Vec2, ...], normals: list[Vec2]) -> float:
    """The least distance between two parallel lines that hold a convex polygon."""
    if len(points) < 3:
        return 0.0
    # A matrix product would round differently with each platform's BLAS.
    (x, y), (across, up) = np.array(points).T[:, :, None], np.array(normals).T
    return float(np.ptp(x * across + y * up, axis=0).min())


def scale_of(size: Vec2) -> float:
    """From the geometric mean of the sides, with a floor for thin shapes. A point's is 1."""
    short, long = sorted(size)
    return math.sqrt(long * max(short, long / THINNEST_ASPECT)) / TYPICAL_SIZE or 1.0


def _reach(piece: Piece, normals: list[Vec2], margin: float) -> float:
    """The radius of a disc about the origin that holds a piece and its half of the margin.

    Two sharp polygons count as near when no face separates them by the margin. That reaches further
    at a corner, so the margin is scaled by the mitre of the sharpest corner.
    """
    mitre = 1.0
    if piece.radius == 0.0 and len(piece.points) > 1:
        sharpest = min(
            hypot(*(a + b)) for a, b in zip(normals, normals[1:] + normals[:1], strict=True)
        )
        mitre = 2.0 / sharpest if sharpest > SAME_POINT else math.inf
    radius = max(hypot(*point) for point in piece.points) + piece.radius
    return radius + (0.5 * margin + (radius + margin) * FLAT) * mitre
