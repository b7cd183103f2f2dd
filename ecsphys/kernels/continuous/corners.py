"""Finds a rising character's way round the corner of a ceiling."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import MIN_STEP, OVERHANG
from ..base.vectors import ZERO, dot, perpendicular
from ..search.filter import Filter
from ..search.sweep import free_fraction, sweep
from ..state.rows import row_of, traits_of
from ..state.world import World


@inline
def corner_height(world: World) -> float:
    """How far the probe must rise to have its widest part beside what its top has met."""
    return world.probe.own[0].radius + MIN_STEP * row_of(world, world.probe.row).shape.scale


@kernel
def _clearing_distance(world: World, filter: Filter, at: Vec, side: Vec) -> float:
    """Go aside, up, and back against the corner's wall. FAR if there is no such way."""
    most = traits_of(world, world.probe.row).character.corner_correction + world.probe.flat
    most *= free_fraction(world, sweep(world, filter, at, side * most, 0.0))
    lift = world.probe.up * corner_height(world)
    if sweep(world, filter, at + side * most, lift, 0.0) >= 0:
        return FAR
    stop = sweep(world, filter, at + side * most + lift, side * -most, 0.0)
    if stop < 0 or dot(world.sweep.hits[stop].normal, world.probe.up) < OVERHANG:
        return FAR
    return most * (1.0 - world.sweep.hits[stop].fraction)


@kernel
def way_round_corner(world: World, filter: Filter, at: Vec) -> Vec:
    """The shortest move sideways that lets it go on up, or zero. A tie goes towards +x."""
    side = perpendicular(world.probe.up)
    side = -side if side.x < 0.0 else side
    one = _clearing_distance(world, filter, at, side)
    other = _clearing_distance(world, filter, at, -side)
    if min(one, other) == FAR:
        return ZERO
    return side * (one if one <= other + world.probe.flat else -other)
