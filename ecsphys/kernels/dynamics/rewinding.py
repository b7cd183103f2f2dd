"""Holds a group of joints, by taking it back to the end of one of its substeps."""

import math

from ..base.decorators import inline, kernel
from ..contacts.materials import velocity_once_moved
from ..rigid.bodies import is_rigid
from ..rigid.joints.trails import footprint_of
from ..state.bodies import ROTATES
from ..state.rows import (
    detail_of,
    entity_of,
    pivot_of,
    row_of,
)
from ..state.solver import Stray
from ..state.world import World
from .strays import move_stray, place_stray, stray_of
from .stuck import was_held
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
def least_share(world: World, a: int, b: int, is_far: bool) -> float:
    """An island that is held again keeps one substep, or it would be back at its start for ever.

    If the pair `is_far` from where it began even then, it keeps only that substep's speeds.
    """
    group = group_of(world, a)
    whole = group >= 0 and group == group_of(world, b) and world.joints.groups[group].is_whole
    if not (whole and was_held(world, entity_of(world, a), entity_of(world, b))):
        return 0.0
    substeps = stray_of(world, a).substeps
    if substeps > 1 or not is_far:
        return 1.5 / max(substeps, 1)
    _first_of_group(world, a).keeps_speed = True
    return 0.0


@kernel
def rewind(world: World, index: int, stray: Stray) -> None:
    """Take a body of a group back by whole substeps. A whole island has its old speeds again."""
    body, row, detail = world.rigid.slots[index], row_of(world, index), detail_of(world, index)
    now = footprint_of(world, body, stray.substeps)
    stray.substeps = math.floor(stray.substeps * stray.share)
    while footprint_of(world, body, stray.substeps).is_open:
        stray.substeps -= 1
    then, velocity, spin = footprint_of(world, body, stray.substeps), row.velocity, detail.spin
    back, turn = then.shift - now.shift, then.turn - now.turn
    if _first_of_group(world, index).keeps_speed:
        velocity = velocity_once_moved(world, index, velocity, back)
    elif world.joints.groups[group_of(world, index)].is_whole:
        velocity, spin = velocity + (then.velocity - now.velocity), spin + (then.spin - now.spin)
    if stray.shove >= 0:  # it has left its trail, so terrain may be in the way
        move_stray(world, index, back, turn)
    else:
        place_stray(world, index, pivot_of(world, index) + back, detail.angle + turn)
    row.velocity = velocity
    if row.flags & ROTATES:
        set_spin(world, index, spin)
