"""Finds where a contact touches: up to two points, each with a separation of its own.

Only normals that the narrow phase has accepted get points, so no buried face can make one.
"""

from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Table, Vec
from ..base.tolerances import FLAT, MANIFOLD_MARGIN, MARGIN, REST_GAP
from ..base.vectors import ZERO, dot, is_zero, perpendicular, rotate
from ..geometry.cast import cast
from ..geometry.clipping import ClipPoint, clip
from ..geometry.pieces import faces_inward
from ..geometry.placement import place_pair, probe_body
from ..search.filter import TWO_WAY, pair_filter
from ..search.neighbourhood import gather
from ..state.contacts import ContactRecord
from ..state.rigid import Foot, ManifoldSeed
from ..state.rows import detail_of, row_of
from ..state.shapes import CIRCLE, CONCAVE_ARC
from ..state.world import World


class Points(NamedTuple):
    """Relative to a's position, which is taken to be moved by `shift`."""

    normal: Vec
    shift: Vec
    first: ClipPoint
    second: ClipPoint  # its separation is FAR if there is one point


@inline
def _one_point(normal: Vec, shift: Vec, at: Vec, separation: float) -> Points:
    point = ClipPoint(dot(at, perpendicular(normal)), dot(at, normal), separation)
    return Points(normal, shift, point, ClipPoint(0.0, 0.0, FAR))


@inline
def _reported_point(
    world: World, a: int, contact: ContactRecord, normal: Vec, shift: Vec
) -> Points:
    """The contact's own point. That of a circle must be straight out from its centre."""
    row, separation = row_of(world, a), dot(normal, shift) - contact.overlap
    at = contact.point - row.position + normal * (0.5 * contact.overlap + separation)
    if row.shape.kind == CIRCLE:
        at = rotate(row.shape.centre, detail_of(world, a).turn) + shift - normal * row.shape.half.x
    return _one_point(normal, shift, at, separation)


@inline
def _near_points(normal: Vec, shift: Vec, a: ClipPoint, b: ClipPoint, margin: float) -> Points:
    nothing = ClipPoint(0.0, 0.0, FAR)
    if b.separation > a.separation + margin or b.across - a.across <= FLAT:
        return Points(normal, shift, a, nothing)
    if a.separation > b.separation + margin:
        return Points(normal, shift, b, nothing)
    return Points(normal, shift, a, b)


@inline
def _clipped_points(
    world: World,
    a: int,
    contact: ContactRecord,
    normal: Vec,
    shift: Vec,
    clipped: tuple[ClipPoint, ClipPoint],
    margin: float,
) -> Points:
    if clipped[0].separation == FAR:
        return _reported_point(world, a, contact, normal, shift)
    return _near_points(normal, shift, clipped[0], clipped[1], margin)


@inline
def _clip_point(foot: Foot) -> ClipPoint:
    return ClipPoint(foot.across, foot.height, foot.separation)


@kernel
def _between_pieces(
    world: World, a: int, b: int, contact: ContactRecord, normal: Vec, moved: Vec, margin: float
) -> Points:
    """Two bodies that met on the way are taken as they stood then, for the normal of the impact."""
    probe, shift = world.probe, ZERO
    own, other = place_pair(world, a, b)
    if dot(moved, moved) > MARGIN * MARGIN and contact.overlap > 0.0:
        found = cast(probe, own, other, -moved, moved, 1.0, False)
        if found.order <= 1.0 and not found.inside:
            normal, shift = found.normal, moved * (found.fraction - 1.0)
    clipped = clip(probe, own, other, shift, normal)
    return _clipped_points(world, a, contact, normal, shift, clipped, margin)


@inline
def _stance(feet: Table[Foot], deepest: ClipPoint, slack: float) -> tuple[ClipPoint, ClipPoint]:
    """The ends of the line that a body stands on: the flattest from its deepest foot to another."""
    slope, left, right = FAR, deepest, deepest
    for foot in feet:
        run = foot.across - deepest.across
        if abs(run) > slack and foot.separation - deepest.separation < abs(slope * run):
            slope = (foot.separation - deepest.separation) / run
    for number in range(len(feet) if slope < FAR else 0):
        foot = feet[number]
        if foot.separation <= deepest.separation + slope * (foot.across - deepest.across) + slack:
            point = _clip_point(foot)
            left = point if point.across < left.across else left
            right = point if point.across > right.across else right
    return left, right


@kernel
def _on_union(
    world: World, a: int, b: int, contact: ContactRecord, normal: Vec, free: Vec, margin: float
) -> Points:
    """Clip against every piece whose surface lies near the contact's plane."""
    probe = world.probe
    probe_body(world, a, row_of(world, a).position)
    least = dot(normal, free) - contact.overlap
    gather(world, pair_filter(b, TWO_WAY), free, max(least, 0.0) + margin, MAX_PIECES_MET)
    feet, deepest = world.rigid.feet, ClipPoint(0.0, 0.0, FAR)
    feet.clear()
    for pair in world.neighbourhood.pairs:
        other = probe.others[pair.other]
        if other.kind == CONCAVE_ARC or faces_inward(probe, other, normal):
            continue
        for point in clip(probe, probe.own[pair.own], other, free, normal):
            if least - FLAT - probe.tolerance <= point.separation <= least + margin:
                foot = feet.push()
                foot.across, foot.height, foot.separation = point
                deepest = point if point.separation < deepest.separation else deepest
    if deepest.separation > least + MARGIN:
        return _reported_point(world, a, contact, normal, free)
    left, right = _stance(feet, deepest, REST_GAP * row_of(world, a).shape.scale)
    return _near_points(normal, free, left, right, margin)


@inline
def find_points(
    world: World,
    seed: ManifoldSeed,
    contact: ContactRecord,
    free: Vec,
    moved: Vec,
    reach: float,
) -> Points:
    """`free` frees a from b if that is terrain, and `moved` is its move relative to a dynamic b.

    A second point counts if the two could close its gap: by `reach`, or by a margin.
    """
    a, b, normal = seed.a, seed.b, seed.normal
    first, second = row_of(world, a).shape, row_of(world, b).shape
    margin, still = MANIFOLD_MARGIN * first.scale + reach, dot(moved, moved) <= MARGIN * MARGIN
    if contact.arc_radius > 0.0 or (first.kind == CIRCLE and still):
        return _reported_point(world, a, contact, normal, free)
    if seed.clipped and is_zero(free) and (still or contact.overlap <= 0.0):
        clipped = _clip_point(seed.first), _clip_point(seed.second)
        found = _clipped_points(world, a, contact, normal, ZERO, clipped, margin)
    elif len(first.pieces) == 1 and len(second.pieces) == 1 and is_zero(free):
        found = _between_pieces(world, a, b, contact, normal, moved, margin)
    else:
        found = _on_union(world, a, b, contact, normal, free, margin)
    if world.probe.y_down and found.second.separation < FAR:
        # The order of the points tells in the result, and a mirror has swapped them.
        return Points(found.normal, found.shift, found.second, found.first)
    return found
