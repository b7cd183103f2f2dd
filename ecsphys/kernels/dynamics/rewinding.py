"""Holds a group of joints, by taking it back to the end of one of its substeps."""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import ZERO
from ..contacts.materials import velocity_once_moved
from ..rigid.bodies import is_rigid
from ..rigid.islands import island_of
from ..rigid.joints.trails import footprint_of
from ..state.bodies import ROTATES
from ..state.contacts import HELD
from ..state.parts import still_exists
from ..state.rows import (
    detail_of,
    pivot_of,
    row_of,
)
from ..state.solver import Stray
from ..state.world import World
from .strays import move_stray, place_stray, stray_of
from .undo import set_spin


@inline
def group_of(world: World, index: int) -> int:
    """The group of joints that has solved a row, or -1."""
    return world.rigid.tracks[world.rigid.slots[index]].group if is_rigid(world, index) else -1


@inline
def _first_of_group(world: World, index: int) -> Stray:
    body = world.joints.groups[group_of(world, index)].first_body
    return stray_of(world, world.rigid.bodies[body].row)


@inline
def note_held_groups(world: World) -> None:
    """Mark those that were held in the last step. Another of their pairs may hold them in this."""
    for old in world.contacts.previous:
        if old.flags & HELD and still_exists(world, old) and group_of(world, old.row) >= 0:
            _first_of_group(world, old.row).was_held = True


@inline
def hold_again(world: World, a: int, b: int, may_cross: bool) -> float:
    """Give the share of its motion that a pair's island keeps whatever else is asked.

    One that is held again keeps one substep, or it would be back at its start for ever. If the pair
    `may_cross` even then, the island is marked as stuck, and keeps none of its motion.
    """
    group = group_of(world, a)
    whole = group >= 0 and group == group_of(world, b) and world.joints.groups[group].is_whole
    if not (whole and _first_of_group(world, a).was_held):
        return 0.0
    substeps = stray_of(world, a).substeps
    if substeps > 1 or not may_cross:
        return 1.5 / max(substeps, 1)
    _first_of_group(world, a).is_stuck = True
    return 0.0


@inline
def _first_mean_velocity(world: World, index: int) -> Vec:
    """That of its group when the step began, or zero if a joint ties that to the world."""
    rigid, momentum = world.rigid, ZERO
    island = island_of(rigid, rigid.slots[index])
    body = -1 if island.anchored else island.first_body
    while body >= 0:
        momentum += footprint_of(world, body, 0).velocity / rigid.bodies[body].inverse_mass
        body = rigid.tracks[body].next
    return momentum / island.mass


@kernel
def rewind(world: World, index: int, stray: Stray) -> None:
    """Take a body of a group back by whole substeps. A whole island has its old speeds again.

    One that is stuck has those of the end of its first substep, so that the next step differs.
    """
    body, row, detail = world.rigid.slots[index], row_of(world, index), detail_of(world, index)
    now = footprint_of(world, body, stray.substeps)
    stray.substeps = math.floor(stray.substeps * stray.share)
    while footprint_of(world, body, stray.substeps).is_open:
        stray.substeps -= 1
    then, velocity, spin = footprint_of(world, body, stray.substeps), row.velocity, detail.spin
    back, turn = then.shift - now.shift, then.turn - now.turn
    is_stuck = _first_of_group(world, index).is_stuck
    if is_stuck and island_of(world.rigid, body).elastic:
        # Nothing would ever slow it, so it is sent back the way that it came.
        if not stray.is_turned:
            velocity += _first_mean_velocity(world, index) * 2.0 - then.velocity - now.velocity
            spin, stray.is_turned = spin - then.spin - now.spin, True
    elif is_stuck:
        velocity = velocity_once_moved(world, index, velocity, back)
    elif world.joints.groups[group_of(world, index)].is_whole:
        velocity, spin = velocity + (then.velocity - now.velocity), spin + (then.spin - now.spin)
    centroid = world.rigid.bodies[body].centroid
    if stray.shove:  # it has left its trail, so terrain may be in the way
        shoved = pivot_of(world, index) - (centroid + now.shift)
        move_stray(world, index, back - shoved * (1.0 - stray.share), turn)
    else:
        place_stray(world, index, centroid + then.shift, detail.angle + turn)
    row.velocity = velocity
    if row.flags & ROTATES:
        set_spin(world, index, spin)
