"""The separating-axis tests: how deep two pieces overlap, and along which normal."""

import math
from typing import NamedTuple

from ..base.columns import lowest_bit
from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, Lanes, bits_of, dots, four, least, spread
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import VERTEX_AXIS_BIAS
from ..base.vectors import UP, dot, length, perpendicular, unit
from ..state.probe import PlacedPiece, Probe
from ..state.shapes import CONCAVE_ARC, CONVEX, CONVEX_ARC
from .pieces import CHORD, in_quadrant, support

INEXACT = -1.0
"""The `arc_radius` of a result that is the depth in a concave arc's triangle, not in the arc."""


class Separation(NamedTuple):
    depth: float  # negative when apart
    normal: Vec  # from b towards a
    arc_radius: float  # of a's path along a concave arc, or 0


@inline
def _gaps_to_faces(probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec) -> Lanes:
    """One for each of up to four faces of b. Spare lanes repeat the last."""
    vertices, last = probe.vertices, b.first + b.count - 1
    p, q, r, s = (
        vertices[b.first],
        vertices[b.first + 1],
        vertices[min(b.first + 2, last)],
        vertices[last],
    )
    normals, nearest = four(p.normal, q.normal, r.normal, s.normal), spread(FAR)
    for index in range(a.first, a.first + a.count):
        point = vertices[index].point
        nearest = least(nearest, normals.x * point.x + normals.y * point.y)
    return (
        dots(four(shift - p.point, shift - q.point, shift - r.point, shift - s.point), normals)
        + nearest
    )


@inline
def _face_axes(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, cutoff: float
) -> tuple[float, Vec, int]:
    """The widest gap between the cores along the normals of b's faces, its normal and edge."""
    widest, normal, face = -FAR, UP, 0
    if a.kind != CONVEX_ARC and b.kind != CONVEX_ARC and 1 < b.count <= LANES:
        gaps = _gaps_to_faces(probe, a, b, shift)
        widest = max(max(gaps[0], gaps[1]), max(gaps[2], gaps[3]))
        face = lowest_bit(bits_of(gaps == widest) | 1 << b.count - 1)
        return widest, probe.vertices[b.first + face].normal, face
    if b.count > 1:
        for edge in range(b.count):
            if b.kind == CONVEX_ARC and edge == CHORD:
                continue
            vertex = probe.vertices[b.first + edge]
            gap = dot(shift - vertex.point, vertex.normal) - support(probe, a, -vertex.normal)
            if gap > widest:
                widest, normal, face = gap, vertex.normal, edge
                if gap > cutoff:
                    break
    return widest, normal, face


@inline
def _is_over_face(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, face: int, gap: float
) -> bool:
    """Whether a circle's centre is well inside a face's Voronoi region, so that it wins."""
    start, end = probe.vertices[b.first + face], b.first + (face + 1 if face + 1 < b.count else 0)
    centre, along = probe.vertices[a.first].point + shift, perpendicular(start.normal)
    inside = min(dot(centre - start.point, along), dot(probe.vertices[end].point - centre, along))
    return b.count > 1 and inside > abs(gap)


@inline
def _gap_along(probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, axis: Vec) -> float:
    return dot(shift, axis) - support(probe, a, -axis) - support(probe, b, axis)


@inline
def _vertex_axis(probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec) -> Vec:
    """The axis through the nearest two vertices.

    If a round shape's centre lies in the Voronoi region of a vertex, this is the axis to it.
    """
    nearest, offset = FAR, UP
    for own in range(a.first, a.first + a.count):
        point = probe.vertices[own].point + shift
        for other in range(b.first, b.first + b.count):
            between = point - probe.vertices[other].point
            if dot(between, between) < nearest:
                nearest, offset = dot(between, between), between
    return unit(offset)


@wide
def _separate_convex(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, cutoff: float
) -> tuple[float, Vec]:
    radii = a.radius + b.radius
    widest, normal, face = _face_axes(probe, a, b, shift, cutoff + radii)
    if widest <= cutoff + radii:
        gap, axis, _ = _face_axes(probe, b, a, -shift, cutoff + radii)
        if gap > widest:
            widest, normal = gap, -axis
    if widest > cutoff + radii:
        return radii - widest, normal
    if a.count == 1 and b.kind == CONVEX and _is_over_face(probe, a, b, shift, face, widest):
        return radii - widest, normal
    if b.kind == CONVEX_ARC:
        for index in range(a.first, a.first + a.count):
            outward = probe.vertices[index].point + shift - b.centre
            # A vertex beside the arc is tried along the normal at the arc's nearer end.
            axis = unit(
                Vec(
                    outward.x * (outward.x * b.quadrant.x > 0.0),
                    outward.y * (outward.y * b.quadrant.y > 0.0),
                )
            )
            gap = _gap_along(probe, a, b, shift, axis)
            if gap > widest:
                widest, normal = gap, axis
    # Faces decide between overlapping cores, and between sharp polygons.
    cores_apart = widest > -probe.tolerance or widest == -FAR
    if cores_apart and (radii > 0.0 or max(a.count, b.count) <= 2):
        axis = _vertex_axis(probe, a, b, shift)
        gap = _gap_along(probe, a, b, shift, axis)
        if gap > widest + VERTEX_AXIS_BIAS * probe.tolerance:
            widest, normal = gap, axis
    return radii - widest, normal


@kernel
def separation(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, corner: int, shift: Vec, cutoff: float
) -> Separation:
    """The least overlap of a, shifted, with b. A gap wider than `cutoff` may be understated.

    A concave tile is three pieces: its two straight sides, and the arc. Something overlaps that one
    if it overlaps the tile's triangle and has a vertex that lies beyond the arc, seen from the
    arc's centre. `corner` is the vertex to try.
    """
    if b.kind != CONCAVE_ARC:
        depth, normal = _separate_convex(probe, a, b, shift, cutoff)
        return Separation(depth, normal, 0.0)
    outward = probe.vertices[a.first + corner].point + shift - b.centre
    if not in_quadrant(b, outward):
        return Separation(-FAR, UP, INEXACT)
    beyond = length(outward) + a.radius - b.arc
    if beyond >= -cutoff:
        depth, normal = _separate_convex(probe, a, b, shift, cutoff)
        if depth < beyond or a.radius >= b.arc:
            return Separation(min(depth, beyond), normal, INEXACT)
    return Separation(beyond, -unit(outward), b.arc - a.radius)


@inline
def separate_circles(between: Vec, radii: float) -> tuple[float, Vec]:
    distance = length(between)
    return radii - distance, between * (1.0 / distance) if distance > 0.0 else UP


@inline
def separate_upright_boxes(between: Vec, halves: Vec) -> tuple[float, Vec]:
    """Two upright boxes have just two axes, and their half-extents are their projections."""
    across, along = halves.x - abs(between.x), halves.y - abs(between.y)
    if across < along:
        return across, Vec(math.copysign(1.0, between.x), 0.0)
    return along, Vec(0.0, math.copysign(1.0, between.y))
