"""Sweeps a body that turns as it moves.

A cast can't turn a shape, so the turn is cut into slices. Each is too short to take the shape's
middle into a wall, so that the shortest way out always leads back to the side that it came from.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import MAX_TURN_SLICES
from ..base.memory import Vec
from ..base.tolerances import FLAT, NO_TIME
from ..base.vectors import ZERO, dot, length
from ..geometry.placement import probe_pivot
from ..search.depenetration import find_way_out
from ..search.filter import Filter, with_rewind, with_roles
from ..search.neighbourhood import deepest_pair, gather_near
from ..search.squeeze import depenetrate
from ..search.sweep import free_fraction, sweep
from ..state.bodies import RIGID, TERRAIN
from ..state.plans import Plan
from ..state.rows import flags_of, move_of, row_of, slice_length, slop_of, swung_by
from ..state.shapes import ShapeRecord
from ..state.world import World
from .hits import report_hit, report_passed
from .slide import TO_IMPACT, move_and_slide

SKIDDING = 0.5
"""A body skids on if a hit can change its move by less than this share of it."""


@inline
def count_slices(shape: ShapeRecord, turn: float) -> int:
    return max(math.ceil(abs(turn) * shape.swing / slice_length(shape)), 1)


@inline
def pose_probe(world: World, index: int, centroid: Vec, angle: float) -> None:
    probe_pivot(world, index, centroid, heading(angle))


@kernel
def _carry(world: World, filter: Filter, plan: Plan, other: int, normal: Vec, left: float) -> None:
    """Through the share `left` of the step, a body goes with the terrain, or skids along it."""
    own, theirs = move_of(world, plan.row), move_of(world, other)
    deflection = max(dot(theirs - own, normal), 0.0) + swung_by(world, plan.row)
    skids = deflection < SKIDDING * length(own - theirs)
    if (skids or len(world.grid.driven)) and left > NO_TIME:
        at, solid = plan.position - world.probe.origin, with_roles(filter, TERRAIN, TERRAIN)
        move = own + normal * max(dot(theirs - own, normal), 0.0) if skids else theirs
        velocity, seconds = move / world.step.dt, world.step.dt * left
        carried = move_and_slide(world, with_rewind(solid, left), at, velocity, seconds, TO_IMPACT)
        plan.position = world.probe.origin + carried.at


@kernel
def plan_turn(world: World, filter: Filter, plan: Plan, centroid: Vec, turn: float) -> bool:
    """Take a body from the plan's angle to its first impact. False if it has none."""
    shape, dt, start = row_of(world, plan.row).shape, world.step.dt, plan.angle
    slices = count_slices(shape, turn)
    share, move, lift = 1.0 / slices, move_of(world, plan.row), ZERO
    for done in range(min(slices, MAX_TURN_SLICES)):
        now, left = with_rewind(filter, 1.0 - done * share), dt * (1.0 - done * share)
        pose_probe(world, plan.row, centroid, plan.angle)
        stop = sweep(world, now, lift, move * share, share)
        report_passed(world, plan.velocity, left, dt * share)
        plan.position = world.probe.origin + lift + move * (share * free_fraction(world, stop))
        if stop >= 0:
            hit = world.sweep.hits[stop]
            report_hit(world, hit, plan.velocity, left - dt * share * hit.fraction)
            _carry(world, filter, plan, hit.row, hit.normal, now.rewind - share * hit.fraction)
            return True
        centroid, plan.angle = centroid + move * share, start + turn * (share * (done + 1))
        pose_probe(world, plan.row, centroid, plan.angle)
        plan.position = world.probe.origin
        then, lift = with_roles(with_rewind(filter, now.rewind - share), filter.blocking, 0), ZERO
        if filter.blocking and gather_near(world, then, ZERO):
            depth, which = deepest_pair(world)
            if depth > slop_of(shape):
                pair = world.neighbourhood.pairs[which]
                other = world.probe.others[pair.other].row
                _carry(world, filter, plan, other, pair.normal, then.rewind)
                return True
            # A sweep from within a surface would hit the far side of the next seam.
            is_near, lift = find_way_out(world, then, 2.0 * slop_of(shape))
            lift = lift if is_near else ZERO
    return slices > MAX_TURN_SLICES and filter.blocking != 0


@kernel
def push_out(world: World, filter: Filter) -> Vec:
    """Soft contacts hold a body within a slop. Pushing it all the way out would fight them."""
    slop = slop_of(row_of(world, world.probe.row).shape)
    if not gather_near(world, filter, ZERO) or deepest_pair(world)[0] <= slop:
        return ZERO
    free = depenetrate(world, filter)[0]
    return free * (1.0 - slop / max(length(free), slop))


@inline
def _way_out(world: World, filter: Filter) -> Vec:
    """All the way, so that a slide from there meets no seam."""
    return depenetrate(world, filter)[0] if gather_near(world, filter, ZERO) else ZERO


@kernel
def turn_and_slide(
    world: World, filter: Filter, index: int, start: Vec, angle: float, path: Vec, turn: float
) -> tuple[Vec, float]:
    """The centroid and the angle that terrain lets a free body reach. Only a soft one may sink."""
    shape, at, first = row_of(world, index).shape, start, angle
    slices, blocked = count_slices(shape, turn), with_roles(filter, filter.roles, TERRAIN)
    walked = min(slices, MAX_TURN_SLICES)
    slop = slop_of(shape) if flags_of(world, index) & RIGID else FLAT * shape.scale
    for done in range(1, walked + 1):
        wanted = first + turn * (done / slices)
        probe_pivot(world, index, at, heading(wanted))
        free = _way_out(world, filter)
        # With no short way out it is wedged, and can't turn.
        if length(free) <= 2.0 * slice_length(shape) + slop_of(shape):
            angle = wanted
        else:
            probe_pivot(world, index, at, heading(angle))
            free, turn, first = ZERO, 0.0, angle
        way = start + path * (done / walked) - at
        slid = move_and_slide(world, blocked, free, way - free, 1.0, 0).at
        at += way if length(slid - way) <= slop and done == walked else slid
    return at, angle
