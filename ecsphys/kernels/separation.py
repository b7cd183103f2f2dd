"""The separating-axis tests: how deep two pieces overlap, and along which normal."""

import math
from typing import NamedTuple

from .pieces import CHORD, in_quadrant, reach
from .runtime import Vec, inline, kernel
from .tolerances import FAR
from .vectors import UP, dot, length, unit
from .world import BOWL, DOME, Piece, Scene

INEXACT = -1.0
"""The `bend` of a result that is the depth in a bowl's triangle, not in the bowl itself."""


class Gap(NamedTuple):
    depth: float  # negative when apart
    normal: Vec  # from b towards a
    bend: float


@inline
def _face_axes(scene: Scene, a: Piece, b: Piece, shift: Vec, cutoff: float) -> tuple[float, Vec]:
    """The widest gap between the cores along the normals of b's faces, and that normal."""
    widest, normal = -FAR, UP
    if b.count > 1:
        for edge in range(b.count):
            if b.kind == DOME and edge == CHORD:
                continue
            vertex = scene.vertices[b.first + edge]
            gap = dot(shift - vertex.point, vertex.normal) - reach(scene, a, -vertex.normal)
            if gap > widest:
                widest, normal = gap, vertex.normal
                if gap > cutoff:
                    break
    return widest, normal


@inline
def _gap_along(scene: Scene, a: Piece, b: Piece, shift: Vec, axis: Vec) -> float:
    return dot(shift, axis) - reach(scene, a, -axis) - reach(scene, b, axis)


@inline
def _vertex_axis(scene: Scene, a: Piece, b: Piece, shift: Vec) -> Vec:
    """The axis through the nearest two vertices.

    If a round shape's centre lies in the Voronoi region of a vertex, this is the axis to it.
    """
    nearest, offset = FAR, UP
    for own in range(a.first, a.first + a.count):
        point = scene.vertices[own].point + shift
        for other in range(b.first, b.first + b.count):
            between = point - scene.vertices[other].point
            if dot(between, between) < nearest:
                nearest, offset = dot(between, between), between
    return unit(offset)


@kernel
def _convex_gap(scene: Scene, a: Piece, b: Piece, shift: Vec, cutoff: float) -> tuple[float, Vec]:
    radii = a.radius + b.radius
    widest, normal = _face_axes(scene, a, b, shift, cutoff + radii)
    if widest <= cutoff + radii:
        gap, axis = _face_axes(scene, b, a, -shift, cutoff + radii)
        if gap > widest:
            widest, normal = gap, -axis
    if widest > cutoff + radii:
        return radii - widest, normal
    if b.kind == DOME:
        for index in range(a.first, a.first + a.count):
            outward = scene.vertices[index].point + shift - b.centre
            # A vertex beside the arc is tried along the normal at the arc's nearer end.
            axis = unit(
                Vec(
                    outward.x * (outward.x * b.quadrant.x > 0.0),
                    outward.y * (outward.y * b.quadrant.y > 0.0),
                )
            )
            gap = _gap_along(scene, a, b, shift, axis)
            if gap > widest:
                widest, normal = gap, axis
    # Faces decide between overlapping cores, and between sharp polygons.
    cores_apart = widest > -scene.tolerance or widest == -FAR
    if cores_apart and (radii > 0.0 or max(a.count, b.count) <= 2):
        axis = _vertex_axis(scene, a, b, shift)
        gap = _gap_along(scene, a, b, shift, axis)
        if gap > widest + 1e-4 * scene.tolerance:
            widest, normal = gap, axis
    return radii - widest, normal


@kernel
def separation(scene: Scene, a: Piece, b: Piece, corner: int, shift: Vec, cutoff: float) -> Gap:
    """The least overlap of a, shifted, with b. A gap wider than `cutoff` may be understated.

    A concave tile is three pieces: its two straight sides, and a bowl. Something overlaps the bowl
    if it overlaps the tile's triangle and has a vertex that lies beyond the arc, seen from the
    arc's centre. `corner` is the vertex to try.
    """
    if b.kind != BOWL:
        depth, normal = _convex_gap(scene, a, b, shift, cutoff)
        return Gap(depth, normal, 0.0)
    outward = scene.vertices[a.first + corner].point + shift - b.centre
    if not in_quadrant(b, outward, 0.0):
        return Gap(-FAR, UP, INEXACT)
    beyond = length(outward) + a.radius - b.arc
    if beyond >= -cutoff:
        depth, normal = _convex_gap(scene, a, b, shift, cutoff)
        if depth < beyond or a.radius >= b.arc:
            return Gap(min(depth, beyond), normal, INEXACT)
    return Gap(beyond, -unit(outward), b.arc - a.radius)


@inline
def circle_gap(between: Vec, radii: float) -> tuple[float, Vec]:
    distance = length(between)
    return radii - distance, between * (1.0 / distance) if distance > 0.0 else UP


@inline
def upright_box_gap(between: Vec, halves: Vec) -> tuple[float, Vec]:
    """Two upright boxes have just two axes, and their half-extents are their projections."""
    across, along = halves.x - abs(between.x), halves.y - abs(between.y)
    if across < along:
        return across, Vec(math.copysign(1.0, between.x), 0.0)
    return along, Vec(0.0, math.copysign(1.0, between.y))
