"""Turns a body's up to the surface that it stands on."""

import math

from .escape import find_escape
from .records import ALIGNS, DYNAMIC, IGNORED, REPORTED, SOLID, TERRAIN, VOID
from .rows import gravity_of
from .runtime import Vec, inline, kernel, upper
from .scene import gather, set_body
from .separation import INEXACT, separation
from .sweep import sweep
from .tolerances import FAR, GATHER_MARGIN, SAME_SURFACE, STANDING
from .vectors import ZERO, cross, dot, heading, is_zero, length, perpendicular, unit
from .world import World


@inline
def _can_stand_on(world: World, index: int, normal: Vec) -> bool:
    """A floor, or a surface that continues the one that it is on, as in a loop."""
    gravity = gravity_of(world, index)
    if is_zero(gravity) or dot(normal, unit(gravity)) <= -STANDING:
        return True
    return dot(normal, perpendicular(world.details[index].turn)) >= SAME_SURFACE


@kernel
def _surface_under(world: World, index: int, fallback: Vec) -> Vec:
    """The normal of the nearest standable terrain, as seen from the body's middle.

    A box on a hilltop touches it with its own face, so the contact's normal would never turn it.
    """
    scene = world.scene
    set_body(world, index, world.rows[index].position)
    scene.wanted, scene.two_way = TERRAIN, True
    gather(world, ZERO, 0.25 * length(scene.high - scene.low))
    middle = scene.own[0]
    middle.first, middle.count, middle.radius = len(scene.vertices), 1, 0.0
    scene.vertices.push().point = (scene.low + scene.high) * 0.5
    nearest, normal = -FAR, fallback
    for piece in scene.others:
        # A tiny radius brings in the axis to the nearest vertex.
        middle.radius = scene.tolerance
        gap = separation(scene, middle, piece, 0, ZERO, FAR)
        if (
            nearest < gap.depth < 0.0
            and gap.bend != INEXACT
            and _can_stand_on(world, index, gap.normal)
        ):
            nearest, normal = gap.depth, gap.normal
    return normal


@kernel
def _align(world: World, index: int, normal: Vec) -> None:
    """Turn the body, then settle it: out of whatever it now overlaps, or down to the surface."""
    scene, row, detail = world.scene, world.rows[index], world.details[index]
    up = perpendicular(detail.turn)
    turned = math.atan2(cross(up, normal), dot(up, normal))
    if abs(turned) < 1e-9:
        return
    set_body(world, index, row.position)
    arm = length(upper(scene.high, -scene.low))
    # One-way floors only hold a body that comes from above, so it turns while lifted.
    scene.wanted = scene.blocking = TERRAIN
    lift = normal * (arm * min(abs(turned), 1.0))
    stop = sweep(world, ZERO, lift, 0.0)
    lifted = row.position + lift * (scene.strikes[stop].when if stop >= 0 else 1.0)
    angle = detail.angle
    detail.angle, detail.turn = angle + turned, heading(angle + turned)
    set_body(world, index, lifted)
    scene.wanted = scene.blocking = TERRAIN
    gather(world, ZERO, GATHER_MARGIN)
    found, escape = find_escape(world, min(length(lift), row.form.slow_move) + scene.tolerance)
    if not found:
        detail.angle, detail.turn = angle, heading(angle)
        return
    back = row.position - lifted
    stop = sweep(world, escape, back - lift, 0.0)
    row.position = (
        lifted + escape + ((back - lift) * scene.strikes[stop].when if stop >= 0 else back)
    )


@kernel
def align_bodies(world: World) -> None:
    """Align each body that asks for it and has a contact to stand on."""
    world.aligning.clear()
    for contact in world.contacts:
        if contact.flags & (REPORTED | SOLID | IGNORED) != REPORTED | SOLID:
            continue
        for side in range(2):
            index, other = (
                (contact.other_row, contact.row) if side else (contact.row, contact.other_row)
            )
            row, normal = world.rows[index], contact.normal * (1.0 - 2.0 * side)
            if row.flags & (ALIGNS | VOID) != ALIGNS or not _can_stand_on(world, index, normal):
                continue
            if not world.rows[other].flags & DYNAMIC:
                normal = _surface_under(world, index, normal)
            _align(world, index, normal)
            row.flags &= ~ALIGNS
            world.aligning.append(index)
    for index in world.aligning:
        world.rows[index].flags |= ALIGNS
