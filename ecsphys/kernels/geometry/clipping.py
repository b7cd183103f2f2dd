"""The points at which two pieces touch along a normal, by clipping their facing edges."""

from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import dot, perpendicular
from ..state.probe import PlacedPiece, Probe
from ..state.shapes import CONVEX_ARC
from .pieces import CHORD, in_quadrant


class ClipPoint(NamedTuple):
    across: float  # along the tangent
    height: float  # of a's surface, along the normal
    separation: float  # FAR for no point


@inline
def _facing_edge(probe: Probe, piece: PlacedPiece, axis: Vec) -> tuple[Vec, Vec]:
    """The ends of the edge that faces most along an axis. A round piece gives one point twice."""
    if piece.kind == CONVEX_ARC and in_quadrant(piece, axis):
        return piece.centre + axis * piece.arc, piece.centre + axis * piece.arc
    best, most = 0, -FAR
    for edge in range(piece.count):
        facing = dot(probe.vertices[piece.first + edge].normal, axis)
        if facing > most and not (piece.kind == CONVEX_ARC and edge == CHORD):
            best, most = edge, facing
    after = best + 1 if best + 1 < piece.count else 0
    start, end = probe.vertices[piece.first + best].point, probe.vertices[piece.first + after].point
    return start + axis * piece.radius, end + axis * piece.radius


@inline
def _height_at(low: Vec, high: Vec, across: float, end_on: float, flat: float) -> float:
    """Of an edge whose ends are given as (across, height)."""
    if high.x - low.x <= flat:
        return end_on
    return low.y + (high.y - low.y) * min(max((across - low.x) / (high.x - low.x), 0.0), 1.0)


@kernel
def clip(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, normal: Vec
) -> tuple[ClipPoint, ClipPoint]:
    """The two ends, by the tangent, of what the edges share. They may be one point."""
    tangent = perpendicular(normal)
    # Counter-clockwise, an edge that faces along the normal runs along the tangent.
    (end_a, start_a), (start_b, end_b) = (
        _facing_edge(probe, a, -normal),
        _facing_edge(probe, b, normal),
    )
    low_a = Vec(dot(start_a + shift, tangent), dot(start_a + shift, normal))
    high_a = Vec(dot(end_a + shift, tangent), dot(end_a + shift, normal))
    low_b = Vec(dot(start_b, tangent), dot(start_b, normal))
    high_b = Vec(dot(end_b, tangent), dot(end_b, normal))
    left, right = max(low_a.x, low_b.x), min(high_a.x, high_b.x)
    # A curve that is only just past a face's end is still given that face's normal.
    if left > right + probe.flat + probe.press * (a.radius + b.radius > 0.0):
        return ClipPoint(0.0, 0.0, FAR), ClipPoint(0.0, 0.0, FAR)
    lowest, highest = min(low_a.y, high_a.y), max(low_b.y, high_b.y)
    first, second = (
        _height_at(low_a, high_a, left, lowest, probe.flat),
        _height_at(low_a, high_a, right, lowest, probe.flat),
    )
    return (
        ClipPoint(left, first, first - _height_at(low_b, high_b, left, highest, probe.flat)),
        ClipPoint(right, second, second - _height_at(low_b, high_b, right, highest, probe.flat)),
    )
