"""`separation`, `witness` and `clip` for four pairs of convex pieces at once.

Each lane does the arithmetic of those functions in their order, so it gets their bits.
"""

from typing import NamedTuple

from ..base.decorators import inline
from ..base.lanes import (
    Lanes,
    VecLanes,
    bits_of,
    dots,
    greatest,
    least,
    perpendiculars,
    roots,
    spread,
    where,
)
from ..base.limits import FAR
from ..base.tolerances import VERTEX_AXIS_BIAS
from ..state.probe import PieceLanes


class ClipLanes(NamedTuple):
    """Four of `ClipPoint`."""

    across: Lanes
    height: Lanes
    separation: Lanes


@inline
def _up() -> VecLanes:
    return VecLanes(spread(0.0), spread(1.0))


@inline
def _supports(piece: PieceLanes, axis: VecLanes) -> Lanes:
    farthest = spread(-FAR)
    for vertex in piece.vertices:
        farthest = greatest(farthest, dots(vertex.point, axis))
    return farthest


@inline
def _face_axes(a: PieceLanes, b: PieceLanes) -> tuple[Lanes, VecLanes]:
    """The widest gap between the cores along the normals of b's faces, and that normal."""
    widest, normal, has_faces = spread(-FAR), _up(), b.count > 1.0
    for face in b.vertices:
        gap = -dots(face.point, face.normal) - _supports(a, -face.normal)
        wider = (gap > widest) & has_faces
        widest, normal = where(wider, gap, widest), where(wider, face.normal, normal)
    return widest, normal


@inline
def _vertex_axes(a: PieceLanes, b: PieceLanes) -> VecLanes:
    nearest, offset = spread(FAR), _up()
    for own in a.vertices:
        for other in b.vertices:
            between = own.point - other.point
            nearer = dots(between, between) < nearest
            nearest, offset = least(nearest, dots(between, between)), where(nearer, between, offset)
    size = roots(nearest)
    return where(size > 0.0, VecLanes(offset.x / size, offset.y / size), _up())


@inline
def separations(
    a: PieceLanes, b: PieceLanes, tolerance: Lanes, cutoff: Lanes
) -> tuple[Lanes, VecLanes]:
    """The depths, and the normals from b to a. A gap wider than `cutoff` may be understated."""
    widest, normal = _face_axes(a, b)
    gap, axis = _face_axes(b, a)
    widest, normal = greatest(widest, gap), where(gap > widest, -axis, normal)
    radii = a.radius + b.radius
    cores_apart = ((widest > -tolerance) | (widest == -FAR)) & (widest <= cutoff + radii)
    undecided = cores_apart & ((radii > 0.0) | (greatest(a.count, b.count) <= 2.0))
    if bits_of(undecided):
        axis = _vertex_axes(a, b)
        gap = -_supports(a, -axis) - _supports(b, axis)
        wider = undecided & (gap > widest + VERTEX_AXIS_BIAS * tolerance)
        widest, normal = where(wider, gap, widest), where(wider, axis, normal)
    return radii - widest, normal


@inline
def _leading_spans(
    piece: PieceLanes, axis: VecLanes, tangent: VecLanes, front: Lanes
) -> tuple[Lanes, Lanes]:
    low, high = spread(FAR), spread(-FAR)
    for vertex in piece.vertices:
        leads, across = dots(vertex.point, axis) >= front, dots(vertex.point, tangent)
        low, high = (
            where(leads, least(low, across), low),
            where(leads, greatest(high, across), high),
        )
    return low, high


@inline
def witnesses(a: PieceLanes, b: PieceLanes, normal: VecLanes, flat: Lanes) -> VecLanes:
    tangent, surface = perpendiculars(normal), _supports(b, normal)
    low_a, high_a = _leading_spans(a, -normal, tangent, _supports(a, -normal) - flat)
    low_b, high_b = _leading_spans(b, normal, tangent, surface - flat)
    middle = 0.5 * (greatest(low_a, low_b) + least(high_a, high_b))
    return tangent * least(greatest(middle, low_b), high_b) + normal * (surface + b.radius)


@inline
def _facing_edges(piece: PieceLanes, axis: VecLanes) -> tuple[VecLanes, VecLanes]:
    most, start, end, count = spread(-FAR), _up(), _up(), len(piece.vertices)
    first = piece.vertices[0].point
    for edge in range(count):
        vertex = piece.vertices[edge]
        after = where(piece.count > edge + 1, piece.vertices[min(edge + 1, count - 1)].point, first)
        better = dots(vertex.normal, axis) > most
        most = greatest(most, dots(vertex.normal, axis))
        start, end = where(better, vertex.point, start), where(better, after, end)
    return start + axis * piece.radius, end + axis * piece.radius


@inline
def _along(point: VecLanes, normal: VecLanes) -> VecLanes:
    return VecLanes(dots(point, perpendiculars(normal)), dots(point, normal))


@inline
def _heights_at(low: VecLanes, high: VecLanes, across: Lanes, end_on: Lanes, flat: Lanes) -> Lanes:
    share = least(greatest((across - low.x) / (high.x - low.x), spread(0.0)), spread(1.0))
    return where(high.x - low.x <= flat, end_on, low.y + (high.y - low.y) * share)


@inline
def clips(
    a: PieceLanes, b: PieceLanes, normal: VecLanes, flat: Lanes
) -> tuple[ClipLanes, ClipLanes]:
    """Where the edges share nothing, the separations are FAR."""
    (end_a, start_a), (start_b, end_b) = _facing_edges(a, -normal), _facing_edges(b, normal)
    low_a, high_a = _along(start_a, normal), _along(end_a, normal)
    low_b, high_b = _along(start_b, normal), _along(end_b, normal)
    left, right = greatest(low_a.x, low_b.x), least(high_a.x, high_b.x)
    lowest, highest = least(low_a.y, high_a.y), greatest(low_b.y, high_b.y)
    first, second = (
        _heights_at(low_a, high_a, left, lowest, flat),
        _heights_at(low_a, high_a, right, lowest, flat),
    )
    apart, far = left > right + flat, spread(FAR)
    return (
        ClipLanes(
            left, first, where(apart, far, first - _heights_at(low_b, high_b, left, highest, flat))
        ),
        ClipLanes(
            right,
            second,
            where(apart, far, second - _heights_at(low_b, high_b, right, highest, flat)),
        ),
    )
