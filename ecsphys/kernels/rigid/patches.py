"""Finds where the probe touches the pieces round it, or soon may: a normal and up to two points."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, same_bits
from ..base.tolerances import LIP, SAME_ANGLE, SOON
from ..base.vectors import ZERO, dot, length, perpendicular
from ..geometry.cast import cast
from ..geometry.clipping import ClipPoint, clip
from ..geometry.pieces import (
    CHORD,
    faces_inward,
    has_face,
    is_all_hidden,
    leading_span,
    support,
    witness,
)
from ..geometry.separation import separation
from ..state.bodies import DYNAMIC, JOINTED, KINEMATIC, STATIC
from ..state.probe import PlacedPiece, Probe, own_part_of, part_of
from ..state.rigid import Patch, PatchPoint
from ..state.rows import flags_of, row_of, slop_of, surface_velocity
from ..state.search import PiecePair
from ..state.shapes import CONCAVE_ARC, CONVEX
from ..state.world import World
from .hiding import BY_BODY, hider_of, is_buried, point_at
from .surfaces import join_surfaces

NEAR_MISS = 0.01
"""The share of a margin by which a body that will miss is taken to clear the surface."""

OPEN_WAY = 0.3
"""The least share of a way into a buried point that other patches must leave free."""

AS_NEAR = 0.25
"""A patch is as near as a buried point if it is no further off by this share of a margin."""


@inline
def _set_point(point: PatchPoint, end: ClipPoint, at: Vec, normal: Vec, spare: float) -> None:
    point.own = point_at(normal, end.across, end.height) - at
    point.other = point_at(normal, end.across, end.height - end.separation)
    point.separation, point.spare = end.separation - dot(at, normal) + spare, spare


@inline
def _rolls(world: World, own: PlacedPiece, other: PlacedPiece, normal: Vec) -> bool:
    """A mechanism's corners are left out, since its energy is watched."""
    row, flags = row_of(world, world.probe.row), flags_of(world, other.row)
    if other.radius > 0.0 or other.kind != CONVEX:
        return True
    if own.radius > 0.0:
        is_flat = flags & STATIC != 0 and has_face(world.probe, other, normal)
        return row.shape.swing > 0.0 or not is_flat
    return row.shape.swing > 0.0 and not (flags & DYNAMIC or row.flags & JOINTED)


@kernel
def _new_patch(world: World, pair: PiecePair, normal: Vec) -> Patch:
    patch, probe = world.rigid.patches.push(), world.probe
    piece = probe.others[pair.other]
    patch.first.own_part = patch.second.own_part = own_part_of(probe, probe.own[pair.own])
    patch.first.other_part = patch.second.other_part = part_of(piece)
    patch.first.column = patch.second.column = piece.column
    patch.first.tile_row = patch.second.tile_row = piece.tile_row
    patch.normal, patch.row = normal, piece.row
    patch.rolls = _rolls(world, probe.own[pair.own], piece, normal)
    patch.on_arc, patch.pinched, patch.second.separation = False, False, FAR
    patch.load = patch.arm = patch.tangent = patch.rolling = 0.0
    return patch


@kernel
def _is_lip(probe: Probe, piece: PlacedPiece, at: Vec, normal: Vec) -> bool:
    """Whether the probe would pass a piece that it faces, if it were moved aside by a hair.

    A crate that slides over a gap has sunk by that much, and must not trip on its far side. A
    probe that is no wider than the hair passes nothing, or it would slip down a seam.
    """
    side, hair, left, right = perpendicular(normal), LIP * probe.margin, -FAR, -FAR
    for own in probe.own:
        left = max(left, support(probe, own, -side) + own.radius - dot(at, side))
        right = max(right, support(probe, own, side) + own.radius + dot(at, side))
    overlap = min(left + support(probe, piece, side), right + support(probe, piece, -side))
    return overlap + piece.radius < hair and left + right > 2.0 * hair


@kernel
def _add_patch(
    world: World,
    pair: PiecePair,
    at: Vec,
    normal: Vec,
    least: float,
    reach: float,
    far_end: bool,
) -> bool:
    """Clip two pieces with the probe at the shift `at`. False if that normal is a buried one.

    The nearer point is taken to be at least `least` apart. With `far_end`, another point within
    `reach` of it is kept even if a body's own pieces bury the nearer one.
    """
    probe = world.probe
    a, b = probe.own[pair.own], probe.others[pair.other]
    if faces_inward(probe, b, normal):
        return False
    left, right = clip(probe, a, b, at, normal)
    if left.separation == FAR:
        return True
    width, slop = right.across - left.across, slop_of(row_of(world, probe.row).shape)
    if width < LIP * probe.margin and _is_lip(probe, b, at, normal):
        return False
    inset = 0.5 * slop if width > slop else 0.0
    hidden_left = hider_of(world, pair, at, normal, left, right, inset)
    hidden_right = hider_of(world, pair, at, normal, right, left, -inset)
    nearest = min(left.separation, right.separation)
    # Off b's furthest point along it, a normal isn't b's own, and would stop a slide along b.
    nearer = left if left.separation <= right.separation else right
    furthest = support(probe, b, normal) + b.radius
    short = furthest - (nearer.height - nearest)
    if short > NEAR_MISS * probe.margin:
        return False
    if short > probe.flat:
        corner = point_at(
            normal, leading_span(probe, b, normal, perpendicular(normal))[0], furthest
        )
        if is_buried(world, probe.others, pair.other, own_part_of(probe, a), corner, normal):
            return False
    has_left, has_right = not hidden_left, not hidden_right
    exposed = (has_left and left.separation <= nearest + probe.flat) or (
        has_right and right.separation <= nearest + probe.flat
    )
    # A sliver of a face that is buried at one end is a seam, unless that end is well clear.
    buried = min(left.separation if hidden_left else FAR, right.separation if hidden_right else FAR)
    if inset == 0.0 and (not exposed or buried <= nearest + width + probe.flat):
        return False
    is_near = has_left != has_right and abs(left.separation - right.separation) <= reach
    if not (exposed or (far_end and is_near and hidden_left | hidden_right == BY_BODY)):
        return False
    patch, spare = _new_patch(world, pair, normal), max(least - nearest, 0.0)
    if has_left and has_right and width > probe.flat:
        # The order of the points tells in the result, and a mirror would swap them.
        _set_point(patch.second if probe.y_down else patch.first, left, at, normal, spare)
        _set_point(patch.first if probe.y_down else patch.second, right, at, normal, spare)
    else:
        is_left = has_left and (not has_right or left.separation <= right.separation)
        _set_point(patch.first, left if is_left else right, at, normal, spare)
    return True


@kernel
def _try_faces(world: World, pair: PiecePair, at: Vec, reach: float, far_end: bool) -> bool:
    """Beside a seam the nearest feature is a buried corner, but a face next to it is real."""
    probe, slop = world.probe, slop_of(row_of(world, world.probe.row).shape)
    a, b = probe.own[pair.own], probe.others[pair.other]
    for piece, sign in ((b, 1.0), (a, -1.0)):
        for edge in range(piece.count if piece.count > 1 else 0):
            normal = probe.vertices[piece.first + edge].normal * sign
            gap = dot(at, normal) - support(probe, a, -normal) - support(probe, b, normal)
            is_face = piece.kind == CONVEX or edge != CHORD
            if is_face and gap - a.radius - b.radius >= -slop:
                count = len(world.rigid.patches)
                _add_patch(world, pair, at, normal, -FAR, reach, far_end)
                if len(world.rigid.patches) > count:
                    return True
    return False


@kernel
def _add_point(world: World, pair: PiecePair, own: Vec, shift: Vec) -> Patch:
    patch = _new_patch(world, pair, pair.normal)
    patch.first.own, patch.first.other = own, own + shift + pair.normal * pair.depth
    patch.first.separation, patch.first.spare = -pair.depth - dot(shift, pair.normal), 0.0
    return patch


@inline
def _add_pinched(world: World, pair: PiecePair, shift: Vec) -> None:
    """A kinematic face that is crushing the probe only keeps it from going deeper."""
    probe = world.probe
    a, b = probe.own[pair.own], probe.others[pair.other]
    left, right = clip(probe, a, b, shift, pair.normal)
    if left.separation < FAR and not faces_inward(probe, b, pair.normal):
        patch = _new_patch(world, pair, pair.normal)
        _set_point(patch.first, left, shift, pair.normal, 0.0)
        _set_point(patch.second, right, shift, pair.normal, 0.0)
        patch.first.separation = max(left.separation, 0.0)
        patch.second.separation = max(right.separation, 0.0)
        patch.pinched = True


@inline
def _add_convex(world: World, pair: PiecePair, shift: Vec, move: Vec, reach: float) -> bool:
    """A hit that is due takes the normal of its moment, and a near miss must not be stopped."""
    probe = world.probe
    at, normal, least = shift, pair.normal, -FAR
    if dot(move, normal) + probe.flat < pair.depth < 0.0:
        found = cast(probe, probe.own[pair.own], probe.others[pair.other], shift, move, 1.0, False)
        if found.order <= 1.0:
            # Its normal is that of this pose. At the touch, a graze of two curves has another.
            at, normal = shift + move * found.order, found.normal
        else:
            least = probe.margin * NEAR_MISS - dot(move, normal)
    if _add_patch(world, pair, at, normal, least, reach, False):
        return True
    # A cast that ends at a seam may have taken the probe below the surface.
    if _try_faces(world, pair, shift, reach, False) or (
        not same_bits(at, shift) and _try_faces(world, pair, at, reach, False)
    ):
        return True
    # A body's flat side may be of several pieces. The far one is nearest where it is buried.
    on_body = flags_of(world, probe.others[pair.other].row) & DYNAMIC != 0
    if len(probe.own) > 1 or on_body:
        is_real = _add_patch(world, pair, at, normal, least, reach, True)
        if not (is_real or on_body):
            _try_faces(world, pair, shift, reach, True)
    return False


@inline
def _is_within(patch: Patch, shift: Vec, gap: float) -> bool:
    return min(patch.first.separation, patch.second.separation) + dot(shift, patch.normal) <= gap


@kernel
def _add_if_blocking(world: World, pair: PiecePair, shift: Vec, travel: float) -> None:
    """A point in a corner of the terrain is buried, and yet it may be all that holds a body up.

    It counts if the probe would sink into it along a way that the other patches leave free.
    Those that are further off than it is, by more than the substep's `travel`, leave any way free.
    """
    probe, way, slop = world.probe, -pair.normal, slop_of(row_of(world, world.probe.row).shape)
    near = max(-pair.depth, 0.0) + AS_NEAR * probe.margin + travel
    for patch in world.rigid.patches:
        way -= patch.normal * (min(dot(way, patch.normal), 0.0) * _is_within(patch, shift, near))
    for patch in world.rigid.patches:
        if dot(way, patch.normal) < -SAME_ANGLE and _is_within(patch, shift, near):
            return
    if length(way) < OPEN_WAY:
        return
    a, b = probe.own[pair.own], probe.others[pair.other]
    moved = shift + way * ((3.0 * slop + max(-pair.depth - probe.margin, 0.0)) / dot(way, way))
    if separation(probe, a, b, 0, moved, 0.0).depth > max(pair.depth, 0.0) + slop:
        on_other = witness(probe, a, b, shift, pair.normal, 0.0)
        _add_point(world, pair, on_other - shift - pair.normal * pair.depth, shift)


@inline
def _drop_distant(patch: Patch, reach: float) -> None:
    """Only once surfaces are joined, or a point over a seam would be left as the end of one."""
    if reach < abs(patch.second.separation - patch.first.separation) < FAR:
        if patch.second.separation < patch.first.separation:
            patch.first = patch.second
        patch.second.separation = FAR


@kernel
def find_patches(
    world: World, shift: Vec, velocity: Vec, seconds: float, reach: float, crushed: bool
) -> None:
    """From the piece pairs, gathered at `shift`. The probe is about to move for `seconds`."""
    probe = world.probe
    pairs, buried = world.neighbourhood.pairs, world.rigid.found
    world.rigid.patches.clear()
    buried.clear()
    for number in range(len(pairs)):
        pair = pairs[number]
        a, b = probe.own[pair.own], probe.others[pair.other]
        driven = flags_of(world, b.row) & KINEMATIC != 0
        if b.kind == CONCAVE_ARC:
            if pair.arc_radius > 0.0 and pair.depth >= -reach:
                own = probe.vertices[a.first + pair.corner].point - pair.normal * a.radius
                _add_point(world, pair, own, shift).on_arc = True
        elif crushed and driven and pair.depth > 0.0:
            _add_pinched(world, pair, shift)
        elif pair.depth >= -reach and not is_all_hidden(b):
            surface = surface_velocity(world, b.row, probe.origin) if driven else ZERO
            move = (velocity - surface) * (SOON * seconds)
            added = _add_convex(world, pair, shift, move, reach)
            if not added and pair.depth >= min(dot(move, pair.normal), 0.0) - probe.margin:
                buried.append(number)
    for number in buried:
        _add_if_blocking(world, pairs[number], shift, length(velocity) * seconds)
    if len(world.rigid.patches) > 1:
        join_surfaces(world)
    for patch in world.rigid.patches:
        _drop_distant(patch, reach)
