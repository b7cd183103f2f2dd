"""Keeps a body that slides off another from tripping on terrain that is flush with that one.

Contacts are found where a step's gravity takes it, and the body under it falls as far. Terrain
doesn't, so a flush ledge would seem to be a kerb.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import HOVERING, LIP
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular, unit
from ..contacts.materials import gentle_speed
from ..contacts.terrain import collide_lifted
from ..search.filter import Filter, body_filter
from ..search.neighbourhood import FIRST_OVERLAP, gather
from ..search.sweep import free_fraction, sweep
from ..state.bodies import DYNAMIC, TERRAIN, WALKS
from ..state.rows import flags_of, gravity_of, row_of
from ..state.world import World

HEAD_ON = 0.01
"""A surface is in a body's way if its normal has this much of the way back."""


@inline
def _kick_of(world: World, index: int) -> Vec:
    """What gravity has added to the velocity of a body that was held up. For any other it is 0."""
    kick = gravity_of(world, index) * world.step.dt
    hovers = abs(dot(row_of(world, index).velocity - kick, kick)) < HOVERING * dot(kick, kick)
    is_loose = flags_of(world, index) & (DYNAMIC | WALKS) == DYNAMIC and world.step.moved
    return kick if hovers and is_loose else ZERO


@inline
def _lift_of(world: World, index: int, kick: Vec) -> Vec:
    """Out of what a soft floor has let it sink."""
    return unit(kick) * (-LIP * row_of(world, index).shape.margin)


@kernel
def level_path(world: World, filter: Filter, at: Vec, velocity: Vec) -> tuple[Vec, Vec]:
    """How to lift the probe's start, and what to take from its velocity, so that it clears a ledge.

    Both are 0 unless its fall alone leads to its first hit, and that is a hard one.
    """
    index, dt = world.probe.row, world.step.dt
    kick = _kick_of(world, index)
    stop = -1 if is_zero(kick) else sweep(world, filter, at, velocity * dt, 1.0)
    if stop < 0 or -dot(velocity, world.sweep.hits[stop].normal) <= gentle_speed(world, index):
        return ZERO, ZERO
    hit, lift = world.sweep.hits[stop], _lift_of(world, index, kick)
    fraction, normal, row = hit.fraction, hit.normal, hit.row
    stop = sweep(world, filter, at + lift, (velocity - kick) * dt, 1.0)
    is_same = stop >= 0 and world.sweep.hits[stop].row == row
    is_same = is_same and dot(world.sweep.hits[stop].normal, normal) > 0.0
    is_later = free_fraction(world, stop) > fraction
    return (lift, kick) if is_later and not is_same else (ZERO, ZERO)


@kernel
def _collide_if_clear(world: World, index: int, first: int, kick: Vec) -> bool:
    back = _lift_of(world, index, kick) - kick * world.step.dt
    is_clear = gather(world, body_filter(world, index, TERRAIN, 0, 0), back, 0.0, FIRST_OVERLAP)
    if is_clear:
        collide_lifted(world, index, back, first)
    return is_clear


@inline
def pass_ledge(world: World, index: int, first: int) -> bool:
    """Replace the probe's contacts, from `first` on, if only its fall has made it meet a side."""
    fresh, kick, meets = world.contacts.fresh, _kick_of(world, index), False
    if is_zero(kick):
        return False
    given, across = row_of(world, index).velocity - kick, perpendicular(unit(kick))
    sideways = across * dot(given, across)
    slides = dot(sideways, sideways) > HOVERING * HOVERING * dot(kick, kick)
    for number in range(first, len(fresh) if slides else 0):
        contact = fresh[number]
        normal = contact.normal if contact.row == index else -contact.normal
        closing = min(-dot(sideways, normal), -dot(given, normal))
        meets |= contact.overlap > 0.0 and closing > HEAD_ON * length(sideways)
    return meets and _collide_if_clear(world, index, first, kick)
