"""Sweeps the turn of kinematic bodies and sensors, such as flippers, drums and blades.

Each body in the way of one goes through its step in slices. In each it makes its own move, the
others turn on a little, and the shortest way out takes it along with them.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import MAX_RETRIES, MAX_SWING_SLICES
from ..base.memory import Vec, lower, upper
from ..base.vectors import ZERO, both, dot, is_zero, length, perpendicular
from ..broad.lookup import find_in_bounds
from ..contacts.materials import gentle_speed
from ..contacts.records import add_swept_contact
from ..geometry.pieces import witness
from ..geometry.placement import probe_body, probe_pivot
from ..search.filter import TWO_WAY, Filter, admits, frozen_at, pair_filter, with_rewind, with_roles
from ..search.neighbourhood import gather_near, is_within
from ..search.squeeze import depenetrate
from ..search.sweep import free_fraction, sweep
from ..state.bodies import KINEMATIC, ROTATES, SENSOR, TERRAIN
from ..state.contacts import IMPACT, PASSING, REPORTED, SOLID, STARTED_INSIDE, SWEPT
from ..state.grid import DRIVEN_LAYER
from ..state.plans import Plan
from ..state.probe import own_part_of, part_of
from ..state.rows import (
    detail_of,
    entity_of,
    flags_of,
    is_ignored,
    move_of,
    pivot_of,
    row_of,
    slice_length,
    spun_by,
    start_of,
    swing_radius,
)
from ..state.search import SweepHit
from ..state.shapes import TILES
from ..state.world import World
from .hits import report_hit, report_passed
from .starting import add_plan

SWING_SHARE = 0.25
"""Terrain that turns by under this share of a slow move, where a body is, needs no slices."""


@inline
def _size_of(world: World, index: int) -> float:
    """How far a row reaches from its position, at any angle."""
    shape = row_of(world, index).shape
    return length(shape.centre) + length(shape.half)


@kernel
def _swing_past(world: World, index: int, other: int) -> float:
    """How far another's surface travels near a body, or 0 if its turn can't carry it past."""
    row, move = row_of(world, index), move_of(world, index)
    apart = length(row.position - row_of(world, other).position) + _size_of(world, index)
    relative = length(move - move_of(world, other))
    radius = min(apart + relative, swing_radius(row_of(world, other).shape))
    swing, least = abs(spun_by(world, other)) * radius, 2.0 * slice_length(row.shape)
    if swing <= SWING_SHARE * least or swing + relative <= least:
        return 0.0
    own = abs(detail_of(world, index).turned) * row.shape.swing if row.flags & ROTATES else 0.0
    near = is_within(world, index, other, swing + relative + own + row.shape.margin)
    return swing + length(move_of(world, other)) + own if near else 0.0


@inline
def _slices_for(world: World, index: int, travel: float) -> int:
    return min(math.ceil(travel / slice_length(row_of(world, index).shape)), MAX_SWING_SLICES)


@kernel
def _count_slices(world: World, filter: Filter, index: int) -> int:
    """For the kinematic bodies that swing near a body. It is 0 if there are none."""
    row, found, travel = row_of(world, index), world.plans.found, 0.0
    start, size = start_of(world, index).position, both(_size_of(world, index) + row.shape.margin)
    low, high = lower(start, row.position) - size, upper(start, row.position) + size
    find_in_bounds(world, 1 << DRIVEN_LAYER, low, high, found)
    for other in found:
        swing = _swing_past(world, index, other) if flags_of(world, other) & KINEMATIC else 0.0
        if swing > travel and admits(world, filter, other):
            travel = swing
    return _slices_for(world, index, travel)


@kernel
def _closing_speed(world: World, hit: SweepHit, velocity: Vec, earlier: float) -> float:
    other = row_of(world, hit.row)
    arm = world.probe.origin + hit.point - (other.position - move_of(world, hit.row) * earlier)
    surface = move_of(world, hit.row) + perpendicular(arm) * spun_by(world, hit.row)
    return dot(surface / world.step.dt - velocity, hit.normal)


@kernel
def _find_touch(world: World) -> bool:
    """Make `plans.touch` the deepest overlap with a row that turns, among the piece pairs."""
    probe, touch = world.probe, world.plans.touch
    touch.depth, touch.row = probe.tolerance, -1
    for pair in world.neighbourhood.pairs:
        a, b = probe.own[pair.own], probe.others[pair.other]
        if pair.depth > touch.depth and spun_by(world, b.row) != 0.0:
            touch.row, touch.depth, touch.normal, touch.blocks = (
                b.row,
                pair.depth,
                pair.normal,
                True,
            )
            touch.point = touch.lever = witness(probe, a, b, ZERO, pair.normal, pair.arc_radius)
            touch.column, touch.tile_row = b.column, b.tile_row
            touch.own_part, touch.part = own_part_of(probe, a), part_of(b)
    return touch.row >= 0


@kernel
def _strikes(world: World, plan: Plan, hit: SweepHit, earlier: float) -> bool:
    """Report a hit if it is hard enough to end the body's own motion.

    A gentler one with a row that turns is left to the contact at the end of the step.
    """
    speed, dt = _closing_speed(world, hit, plan.velocity, earlier), world.step.dt
    if speed <= gentle_speed(world, plan.row):
        return False
    if spun_by(world, hit.row) == 0.0:
        report_hit(world, hit, plan.velocity, dt * earlier)
        return True
    hard = speed * dt > 2.0 * slice_length(row_of(world, plan.row).shape)
    if hard:
        add_swept_contact(
            world,
            hit,
            speed * earlier * dt,
            speed,
            1.0 - earlier,
            REPORTED | SWEPT | SOLID | IMPACT,
        )
    return hard


@kernel
def _advance(
    world: World, filter: Filter, plan: Plan, delta: Vec, share: float
) -> tuple[Vec, bool]:
    """Slide the probe through one slice. Gives how far it got, and whether it may go on."""
    at, dt = ZERO, world.step.dt
    for _ in range(MAX_RETRIES):
        stop = sweep(world, filter, at, delta, 0.0)
        report_passed(world, plan.velocity, dt * filter.earlier, dt * share)
        at += delta * free_fraction(world, stop)
        if stop < 0:
            break
        hit = world.sweep.hits[stop]
        if _strikes(world, plan, hit, filter.earlier):
            return at, False
        delta = (delta - hit.normal * dot(delta, hit.normal)) * (1.0 - hit.fraction)
    return at, True


@inline
def _pose(world: World, index: int, pivot: Vec, angle: float) -> None:
    probe_pivot(world, index, pivot, heading(angle))


@inline
def is_swung(world: World, filter: Filter, index: int) -> bool:
    return world.grid.spinning and _count_slices(world, filter, index) > 0


@kernel
def plan_swung(world: World, filter: Filter, index: int) -> bool:
    """Plan a body's step if terrain swings near it."""
    slices = _count_slices(world, filter, index)
    if slices == 0:
        return False
    plan, share, move = add_plan(world, index), 1.0 / slices, move_of(world, index)
    turn = detail_of(world, index).turned if flags_of(world, index) & ROTATES else 0.0
    pivot, moving, solid = pivot_of(world, index) - move, True, with_roles(filter, TERRAIN, TERRAIN)
    plan.angle, plan.rewinds = plan.angle - turn, True
    _pose(world, index, pivot, plan.angle)
    for left in range(slices - 1, -1, -1):
        if moving:
            now = frozen_at(filter, (left + 1) * share)
            made, moving = _advance(world, now, plan, move * share, share)
            pivot += made
            plan.angle = plan.given_angle - turn * (left * share) if moving else plan.angle
        _pose(world, index, pivot, plan.angle)
        then = frozen_at(solid, left * share)
        if gather_near(world, then, ZERO):
            if _find_touch(world):
                moving &= not _strikes(world, plan, world.plans.touch, left * share)
            # The last overlap is left for the contacts to find.
            free = depenetrate(world, then)[0] if left else ZERO
            if not is_zero(free):
                pivot += free
                _pose(world, index, pivot, plan.angle)
    plan.position = world.probe.origin
    return True


@kernel
def push_aside(world: World, filter: Filter, plan: Plan) -> Vec:
    """Where terrain that swings leaves a character, before the character's own move."""
    index, slices = plan.row, _count_slices(world, filter, plan.row)
    position, told = row_of(world, index).position - move_of(world, index), False
    for left in range(slices - 1, 0, -1):
        # `move_and_slide` will push it by the others' moves, from their starts.
        then = with_rewind(frozen_at(filter, left / slices), 1.0 - left / slices)
        probe_body(world, index, position)
        if gather_near(world, then, ZERO) and _find_touch(world):
            if not told:
                report_hit(world, world.plans.touch, plan.velocity, world.step.dt * left / slices)
            position, told = position + depenetrate(world, then)[0], True
    return position


@kernel
def _report_swung(world: World, index: int, sensor: int) -> None:
    move, swing = move_of(world, index), _swing_past(world, index, sensor)
    slices = _slices_for(world, index, swing + length(move)) if swing else 0
    for left in range(slices, 0, -1):
        probe_body(world, index, row_of(world, index).position - move * (left / slices))
        then = frozen_at(pair_filter(sensor, TWO_WAY), left / slices)
        if gather_near(world, then, ZERO) and _find_touch(world):
            touch, flags = world.plans.touch, REPORTED | SWEPT | PASSING
            speed = _closing_speed(world, touch, row_of(world, index).velocity, then.earlier)
            flags |= STARTED_INSIDE if left == slices else 0
            add_swept_contact(world, touch, touch.depth, max(speed, 0.0), 1.0 - then.earlier, flags)
            return


@kernel
def report_swung_sensors(world: World) -> None:
    """Give a hit to each candidate pair in which a sensor has turned through a solid."""
    for pair in world.pairs.candidates:
        for sensor, index in ((pair.a, pair.b), (pair.b, pair.a)):
            turns = flags_of(world, sensor) & SENSOR != 0 and spun_by(world, sensor) != 0.0
            solid = not flags_of(world, index) & SENSOR and row_of(world, index).shape.kind != TILES
            entity, other = entity_of(world, index), entity_of(world, sensor)
            if turns and solid and not is_ignored(world, entity, other):
                _report_swung(world, index, sensor)
