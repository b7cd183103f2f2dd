"""The contacts of the probe with a union of pieces, with no normal taken from a buried face.

The game is told of each piece's own least overlap, unless its point is buried. The solver is given
the surfaces that the body rests on once the shortest move has freed it. These nearly always
coincide, and the merge makes one contact of the two.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import GATHER_MARGINS, PRESSED, ROUNDING, SAME_NORMAL
from ..base.vectors import UP, ZERO, both, boxes_meet, dot, is_zero, length, perpendicular, unit
from ..geometry.pieces import faces_inward, has_face, holds, support, witness
from ..geometry.separation import INEXACT, Separation, separation
from ..search.depenetration import is_free, overlaps_at
from ..search.filter import Filter, without_kinematic
from ..search.neighbourhood import cover, gather_near
from ..search.squeeze import depenetrate
from ..state.bodies import KINEMATIC
from ..state.contacts import NEAR, PINCHED, REPORTED, SOLID, PieceOverlap
from ..state.fault import TOO_MANY_TILES, report_fault
from ..state.probe import PlacedPiece, Probe, own_part_of, part_of
from ..state.rows import entity_of, flags_of
from ..state.search import PiecePair
from ..state.shapes import CONCAVE_ARC
from ..state.world import World
from .records import add_cell_contact, add_probe_contact, set_depth

SWEPT_GAP = 16.0
"""A sweep that stopped fewer epsilons than this from a surface has left the body touching it."""

SNUG_SINE = 0.01
"""A surface lies along a way out if it is at an angle to it with a smaller sine."""

NOTCH_SINE = 0.1
"""Two surfaces at an angle with a smaller sine are too nearly one to hold a body between them."""


@kernel
def _is_buried(world: World, pair: PiecePair, point: Vec) -> bool:
    """Whether another pair of pieces has the point too, and still overlaps after this push."""
    probe = world.probe
    b = probe.others[pair.other]
    # A concave tile's tips are so thin that a body resting on its back may poke through to the arc.
    if b.kind == CONCAVE_ARC or faces_inward(probe, b, pair.normal):
        return True
    push, slack = pair.normal * pair.depth, probe.flat
    for rival in world.neighbourhood.pairs:
        theirs = probe.others[rival.other]
        if (rival.own == pair.own and rival.other == pair.other) or not boxes_meet(
            point - both(slack), point + both(slack), theirs.low, theirs.high
        ):
            continue
        shared = holds(probe, theirs, point, slack)
        shared = shared and holds(probe, probe.own[rival.own], point - push, slack)
        if shared and overlaps_at(probe, rival, push):
            return True
    return False


@kernel
def _note_overlaps(world: World) -> None:
    """Note every overlapped piece, and whether its own contact is in the open."""
    probe, overlaps = world.probe, world.contacts.overlaps
    overlaps.clear()
    for pair in world.neighbourhood.pairs:
        if pair.depth <= probe.tolerance:
            continue
        a, b, normal, depth = probe.own[pair.own], probe.others[pair.other], pair.normal, pair.depth
        point = witness(probe, a, b, ZERO, normal, pair.arc_radius)
        overlap = overlaps.push()
        overlap.own_part, overlap.part, overlap.number = own_part_of(probe, a), part_of(b), b.number
        overlap.column, overlap.tile_row = b.column, b.tile_row
        overlap.done, overlap.depth = False, depth
        overlap.point, overlap.normal = point - normal * (0.5 * depth), normal
        overlap.exposed = not _is_buried(world, pair, point)


@kernel
def _tell(world: World, overlap: PieceOverlap, normal: Vec, depth: float, flags: int) -> None:
    own, part, at = overlap.own_part, overlap.part, world.probe.origin + overlap.point
    contact = add_cell_contact(world, own, part, overlap.column, overlap.tile_row, normal, at)
    set_depth(contact, depth, flags)


@inline
def _is_sunk_to(world: World, overlap: PieceOverlap, shift: Vec) -> bool:
    """Whether the probe has a contact only by sinking through the surface that `shift` frees it of.

    A box that is in a thin floor may be in the side of a thick one, and has hit no wall.
    """
    probe, way, lowest = world.probe, unit(shift), FAR
    if is_zero(shift) or dot(overlap.normal, way) > SAME_NORMAL:
        return False
    for own in probe.own:
        lowest = min(lowest, dot(shift, way) - support(probe, own, -way) - own.radius)
    return dot(overlap.point + overlap.normal * (0.5 * overlap.depth), way) <= lowest + probe.flat


@inline
def _report_exposed(world: World, shift: Vec) -> None:
    for each in world.contacts.overlaps:
        each.exposed = each.reported = each.exposed and not _is_sunk_to(world, each, shift)
        if each.exposed:
            _tell(world, each, each.normal, each.depth, REPORTED)


@inline
def _is_exposed(world: World, corner: Vec, normal: Vec, other_normal: Vec) -> bool:
    """Whether the probe can slide off a corner along one of the two faces that meet there."""
    along = perpendicular(normal)
    return is_free(
        world, corner + along * math.copysign(world.probe.press, -dot(along, other_normal))
    )


@inline
def _closes_notch(world: World, pair: PiecePair, shift: Vec, rest: Separation) -> bool:
    """Whether the probe comes to a piece by sliding along the surface that has freed it."""
    probe, along = world.probe, perpendicular(unit(shift))
    sine = dot(along, rest.normal)
    if (
        is_zero(shift)
        or abs(sine) < NOTCH_SINE
        or not is_free(world, shift + along * (rest.depth / sine))
    ):
        return False
    a, b, beyond = probe.own[pair.own], probe.others[pair.other], 2.0 * rest.depth - probe.press
    sunk = separation(probe, a, b, pair.corner, shift + along * (beyond / sine), 0.0)
    return sunk.depth > ROUNDING * probe.tolerance


@kernel
def _resting_separation(world: World, pair: PiecePair, shift: Vec, reach: float) -> Separation:
    """From the freed probe to a piece, or none if that piece is not really in its way.

    A neighbour behind a seam is as close as the surface itself. What tells them apart is that the
    body can come to touch a real surface while staying free, and then sinks in when pressed on.
    """
    probe = world.probe
    a, b = probe.own[pair.own], probe.others[pair.other]
    nothing = Separation(-FAR, UP, 0.0)
    rest = separation(probe, a, b, pair.corner, shift, reach)
    if not -reach <= rest.depth <= probe.flat or rest.arc_radius == INEXACT:
        return nothing
    if rest.depth + max(dot(rest.normal, shift), 0.0) < -probe.margin:
        return nothing
    travel = probe.press - rest.depth
    pressed = separation(probe, a, b, pair.corner, shift - rest.normal * travel, 0.0)
    if pressed.depth <= ROUNDING * probe.tolerance:
        return nothing
    if rest.depth < -probe.tolerance and not is_free(world, shift + rest.normal * rest.depth):
        return rest if _closes_notch(world, pair, shift, rest) else nothing
    # Corner to corner, several normals tie. The one that resists the press is the surface's.
    cosine = dot(rest.normal, pressed.normal)
    tied = pressed.depth - probe.press * cosine <= ROUNDING * probe.tolerance
    if tied and pressed.arc_radius != INEXACT and cosine < SAME_NORMAL:
        # Unless that face runs on into another solid, as at the foot of a slope. Both may.
        corner = shift + rest.normal * rest.depth
        if _is_exposed(world, corner, pressed.normal, rest.normal):
            return Separation(pressed.depth - travel * cosine, pressed.normal, pressed.arc_radius)
        return rest if _is_exposed(world, corner, rest.normal, pressed.normal) else nothing
    return rest


@inline
def _is_news(world: World, own: PlacedPiece, piece: PlacedPiece) -> bool:
    """Whether the probe overlaps a piece whose own contact was buried. It then counts as told."""
    news = False
    for overlap in world.contacts.overlaps:
        same = overlap.number == piece.number and overlap.column == piece.column
        same &= overlap.own_part == own_part_of(world.probe, own)
        if same and overlap.part == part_of(piece) and overlap.tile_row == piece.tile_row:
            if overlap.exposed:
                return False
            news = overlap.reported = True
    return news


@inline
def resting_flags(probe: Probe, normal: Vec, gap: float, pressed: Vec) -> int:
    """A surface with no overlap is a contact too, if the body's sweep has pressed it there."""
    touching = gap <= SWEPT_GAP * probe.tolerance
    return REPORTED if touching and dot(normal, pressed) > PRESSED else NEAR


@kernel
def _report_rest(
    world: World, shift: Vec, solid: bool, pressed: Vec, reach: float
) -> tuple[Vec, float]:
    """Record the surfaces that the freed probe rests on. Gives the one that it was deepest in."""
    probe = world.probe
    main_normal, main_depth = unit(shift), 0.0
    for pair in world.neighbourhood.pairs:
        depth, normal, arc_radius = _resting_separation(world, pair, shift, reach)
        if depth == -FAR:
            continue
        a, b = probe.own[pair.own], probe.others[pair.other]
        overlap = dot(normal, shift) + depth
        flags = SOLID if solid else 0
        if overlap <= probe.tolerance:
            flags |= resting_flags(probe, normal, -overlap, pressed) if solid else 0
        elif depth >= -probe.flat:
            flags |= REPORTED if _is_news(world, a, b) else 0
            if overlap > main_depth:
                main_normal, main_depth = normal, overlap
        if flags:
            point = witness(probe, a, b, shift, normal, arc_radius) - normal * (0.5 * overlap)
            contact = add_probe_contact(world, a, b, normal, point, overlap, flags)
            contact.arc_radius = arc_radius
            if overlap > probe.margin and a.radius + b.radius > 0.0 and arc_radius == 0.0:
                is_flat = has_face(probe, a, -normal) or has_face(probe, b, normal)
                world.contacts.on_curve |= not is_flat
    return main_normal, main_depth


@inline
def _report_nearest(world: World, first: int, normal: Vec, depth: float) -> None:
    """Of the overlaps of the same two parts as the first has, unless one is told. Then all are."""
    overlaps, told = world.contacts.overlaps, False
    nearest = overlaps[first]
    for number in range(first, len(overlaps)):
        each = overlaps[number]
        if each.part != nearest.part:
            break
        if each.own_part == nearest.own_part:
            told, each.done = told | each.reported, True
            nearest = each if length(each.point) < length(nearest.point) else nearest
    if not told:
        _tell(world, nearest, normal, depth, REPORTED)


@inline
def _report_buried(world: World, shift: Vec, normal: Vec, depth: float) -> None:
    """Give a hit to each two overlapping parts that have none yet, along the main way out."""
    probe, overlaps, told = world.probe, world.contacts.overlaps, False
    for overlap in overlaps:
        told |= overlap.reported
    if not told or depth == 0.0:
        normal, depth = unit(shift), length(shift)
    depth = depth if depth > 0.0 else probe.high.y - probe.low.y
    for first in range(len(overlaps)):
        if not overlaps[first].done:
            _report_nearest(world, first, normal, depth)


@kernel
def _stop_in_slot(world: World, shift: Vec) -> None:
    """For a probe whose surfaces all lie along its way out, as the sides of a slot that it fits do.

    What stops it there is a point that those sides bury, such as the top of a slope.
    """
    if len(world.contacts.overlaps) and length(shift) > world.probe.flat:
        first = world.contacts.overlaps[0]
        for each in world.contacts.overlaps:
            first = each if each.depth > first.depth else first
        _tell(world, first, unit(shift), length(shift), SOLID)


@kernel
def _hold_in_pinch(world: World, filter: Filter, shift: Vec) -> None:
    """Give the solver the kinematic faces that a crushed body is in, so that it sinks no deeper."""
    probe = world.probe
    gather_near(world, filter, shift)
    for pair in world.neighbourhood.pairs:
        a, b, normal = probe.own[pair.own], probe.others[pair.other], pair.normal
        if pair.depth > 0.0 and flags_of(world, b.row) & KINEMATIC and pair.arc_radius != INEXACT:
            point = witness(probe, a, b, shift, normal, pair.arc_radius)
            if not faces_inward(probe, b, normal):
                add_probe_contact(world, a, b, normal, point, 0.0, SOLID | PINCHED)


@kernel
def collide_gathered(
    world: World, filter: Filter, complete: bool, solid: bool, pressed: Vec
) -> tuple[Vec, bool]:
    """Record the contacts with what is gathered, and return `depenetrate`'s answer.

    `solid` is whether the solver is to act on them.
    """
    if not complete:
        report_fault(world.fault, TOO_MANY_TILES, entity_of(world, world.probe.row))
    if not complete or len(world.neighbourhood.pairs) == 0:
        return ZERO, False
    _note_overlaps(world)
    shift, crushed = depenetrate(world, filter)
    _report_exposed(world, shift if (solid or filter.blocking != 0) and not crushed else ZERO)
    if solid or len(world.contacts.overlaps) > 0:
        if crushed and solid:
            _hold_in_pinch(world, filter, shift)
        if crushed:
            gather_near(world, without_kinematic(filter), shift)
        else:
            cover(world, filter, shift)
        # Of two bodies either may give way, so a surface that the probe has left may be met again.
        reach = world.probe.margin * (GATHER_MARGINS if solid and filter.only >= 0 else 1.0)
        normal, depth = _report_rest(world, shift, solid, pressed, reach)
        _report_buried(world, shift, normal, depth)
        if solid and filter.only < 0 and not crushed and depth < SNUG_SINE * length(shift):
            _stop_in_slot(world, shift)
    return shift, crushed
