"""Turns a body's up to the surface that it stands on."""

from ..base.decorators import kernel
from ..base.elementary import atan2
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Vec, upper
from ..base.tolerances import SAME_ANGLE, SAME_SURFACE
from ..base.vectors import ZERO, cross, dot, is_zero, length, unit
from ..geometry.placement import place_point, probe_body
from ..geometry.separation import INEXACT, separation
from ..search.depenetration import find_way_out
from ..search.filter import TWO_WAY, body_filter, own_up
from ..search.neighbourhood import gather, gather_near
from ..search.sweep import free_fraction, sweep
from ..state.bodies import ALIGNS, DYNAMIC, TERRAIN, VOID
from ..state.contacts import IGNORED, REPORTED, SOLID
from ..state.rows import detail_of, flags_of, gravity_of, row_of
from ..state.world import World
from .undo import set_angle

STANDING = 0.3
"""An aligned body stands on a surface whose normal has this much of gravity's up in it."""

ALIGN_REACH = 0.25
"""An aligned body looks for its surface within this share of its own diagonal."""


@kernel
def _can_stand_on(world: World, index: int, normal: Vec) -> bool:
    """A floor, or a surface that continues the one that it is on, as in a loop."""
    gravity = gravity_of(world, index)
    if is_zero(gravity) or dot(normal, unit(gravity)) <= -STANDING:
        return True
    return dot(normal, own_up(world, index)) >= SAME_SURFACE


@kernel
def _surface_under(world: World, index: int, fallback: Vec) -> Vec:
    """The normal of the nearest standable terrain, as seen from the body's middle.

    A box on a hilltop touches it with its own face, so the contact's normal would never turn it.
    """
    probe, filter = world.probe, body_filter(world, index, TERRAIN, 0, TWO_WAY)
    probe_body(world, index, row_of(world, index).position)
    gather(world, filter, ZERO, ALIGN_REACH * length(probe.high - probe.low), MAX_PIECES_MET)
    middle, nearest, surface = place_point(probe, (probe.low + probe.high) * 0.5), -FAR, fallback
    for piece in probe.others:
        depth, normal, arc_radius = separation(probe, middle, piece, 0, ZERO, FAR)
        if nearest < depth < 0.0 and arc_radius != INEXACT and _can_stand_on(world, index, normal):
            nearest, surface = depth, normal
    return surface


@kernel
def _align(world: World, index: int, normal: Vec) -> None:
    """Turn the body, then settle it: out of whatever it now overlaps, or down to the surface."""
    probe, row, detail = world.probe, row_of(world, index), detail_of(world, index)
    up, filter = own_up(world, index), body_filter(world, index, TERRAIN, TERRAIN, 0)
    turned = atan2(cross(up, normal), dot(up, normal))
    if abs(turned) < SAME_ANGLE:
        return
    probe_body(world, index, row.position)
    arm = length(upper(probe.high, -probe.low))
    # One-way floors only hold a body that comes from above, so it turns while lifted.
    lift = normal * (arm * min(abs(turned), 1.0))
    lifted = row.position + lift * free_fraction(world, sweep(world, filter, ZERO, lift, 0.0))
    angle = detail.angle
    set_angle(world, index, angle + turned)
    probe_body(world, index, lifted)
    gather_near(world, filter, ZERO)
    limit = min(length(lift), row.shape.slow_move) + probe.tolerance
    found, free = find_way_out(world, filter, limit)
    if not found or length(free) > limit:
        set_angle(world, index, angle)
        return
    back = row.position - lifted
    stop = sweep(world, filter, free, back - lift, 0.0)
    row.position = (
        lifted + free + ((back - lift) * free_fraction(world, stop) if stop >= 0 else back)
    )


@kernel
def align_bodies(world: World) -> None:
    """Align each body that asks for it and has a contact to stand on."""
    aligned = world.solver.aligned
    aligned.clear()
    for contact in world.contacts.current:
        if contact.flags & (REPORTED | SOLID | IGNORED) != REPORTED | SOLID:
            continue
        for side in range(2):
            index, other = (
                (contact.other_row, contact.row) if side else (contact.row, contact.other_row)
            )
            row, normal = row_of(world, index), contact.normal * (1.0 - 2.0 * side)
            if row.flags & (ALIGNS | VOID) != ALIGNS or not _can_stand_on(world, index, normal):
                continue
            if not flags_of(world, other) & DYNAMIC:
                normal = _surface_under(world, index, normal)
            _align(world, index, normal)
            row.flags &= ~ALIGNS
            aligned.append(index)
    for index in aligned:
        row_of(world, index).flags |= ALIGNS
