"""Sweeps the pairs of dynamic bodies that move far past each other.

The hits are taken in the order of their time. A hard one ends the flights of both bodies, so
neither is told of anything further along a path that it never takes.
"""

from ..base.decorators import inline, kernel, wide
from ..base.elementary import heading
from ..base.limits import FAR, MAX_RETRIES
from ..base.sorting import add_key, sort_keys
from ..base.vectors import ZERO, dot, length
from ..broad.fitting import is_fast
from ..broad.pairs import mark_halted
from ..broad.proxies import marks_of
from ..contacts.materials import deflecting_speed, gentle_speed
from ..contacts.records import add_contact, describe_hit
from ..geometry.placement import probe_pivot
from ..search.filter import Filter, frozen_at, with_rewind
from ..search.meeting import first_touch, touch_again
from ..search.neighbourhood import deepest_pair, gather_near
from ..search.squeeze import depenetrate
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC, RIGID, SENSOR, TERRAIN, VOID, WALKS
from ..state.contacts import HELD, IMPACT, LEANING, NEAR, REPORTED, SOLID, SWEPT
from ..state.grid import HALTED, NEAR_TERRAIN, SWEEPING
from ..state.plans import Meeting, Plan
from ..state.rows import (
    detail_of,
    discs_pass,
    entity_of,
    flags_of,
    has_stepped_on,
    is_driven,
    is_fast_pair,
    is_ignored,
    margin_between,
    move_of,
    parted_by,
    pivot_of,
    row_of,
    slice_length,
    slop_of,
    swung_by,
    travel_between,
    turned_by,
)
from ..state.world import World
from .hits import report_passed
from .leaning import still_meet
from .slide import move_and_slide
from .starting import add_plan, plan_filter
from .swinging import is_swung

DRIVEN = -1.0

TICKS = float(1 << 30)
"""Meetings are sorted by their time, in this many parts of a step."""


@kernel
def _pose(world: World, index: int, fraction: float) -> None:
    left = 1.0 - fraction
    angle = detail_of(world, index).angle - turned_by(world, index) * left
    probe_pivot(world, index, pivot_of(world, index) - move_of(world, index) * left, heading(angle))


@inline
def _terrain_filter(world: World, index: int) -> Filter:
    return plan_filter(world, index, TERRAIN, TERRAIN, 0, -1)


@kernel
def _first_terrain_hit(world: World, index: int) -> float:
    """The share of the step before a body hits terrain hard.

    It is DRIVEN if terrain that moves may hit it, since only its own plan can follow that.
    """
    filter, move, walks = (
        _terrain_filter(world, index),
        move_of(world, index),
        flags_of(world, index) & WALKS,
    )
    hard = (gentle_speed(world, index) if walks else deflecting_speed(world, index)) * world.step.dt
    if is_swung(world, filter, index):
        return DRIVEN
    _pose(world, index, 0.0)
    at, left = depenetrate(world, filter)[0] if gather_near(world, filter, ZERO) else ZERO, 1.0
    for _ in range(MAX_RETRIES):
        stop = sweep(world, with_rewind(filter, left), at, move * left, left)
        if stop < 0:
            return 1.0
        hit = world.sweep.hits[stop]
        at, left = at + move * (left * hit.fraction), left * (1.0 - hit.fraction)
        closing = dot(move_of(world, hit.row) - move, hit.normal)
        if closing > hard:
            return DRIVEN if is_driven(world, hit.row) else 1.0 - left
        move += hit.normal * closing
    # One that rests in a corner uses up its tries, and is too slow to hit anything hard.
    return 1.0 - left if length(move) > hard else 1.0


@inline
def _fit_flights(world: World) -> None:
    while len(world.plans.flights) < len(world.bodies.rows):
        world.plans.flights.push().stopped = False


@inline
def _turns_into_terrain(world: World, index: int, ends: float) -> bool:
    """A character's sweep takes a body at its new angle, all along the path that it keeps to."""
    shape, depth = row_of(world, index).shape, 0.0
    if swung_by(world, index) > slice_length(shape):
        for left in (1.0, 1.0 - ends):
            pivot = pivot_of(world, index) - move_of(world, index) * left
            probe_pivot(world, index, pivot, detail_of(world, index).turn)
            gather_near(world, frozen_at(_terrain_filter(world, index), left), ZERO)
            depth = max(depth, deepest_pair(world)[0])
    return depth > slop_of(shape)


@kernel
def list_stopped(world: World) -> None:
    """Characters mustn't meet a body at an end pose that terrain will keep it from."""
    plans = world.plans
    _fit_flights(world)
    for index in world.grid.sweepers:
        near = marks_of(world, index) & NEAR_TERRAIN != 0 and world.step.responding
        flags = flags_of(world, index)
        # A character that walks at a thin wall reaches through it in every step, however slowly.
        fast = is_fast(world, index, move_of(world, index))
        if not (near and flags & DYNAMIC):
            continue
        flight = plans.flights[index]
        is_swept = fast or (flags & WALKS != 0 and len(plans.order.items) > 1)
        flight.ends = max(_first_terrain_hit(world, index), 0.0) if is_swept else 1.0
        flight.unturned = _turns_into_terrain(world, index, flight.ends)
        flight.ends *= not flight.unturned
        if flight.ends < 1.0:
            flight.stopped, flight.slow = True, not (fast or flight.unturned)
            plans.scouted.append(index)
    plans.stopped.swap(plans.scouted)


@inline
def forget_stopped(world: World) -> None:
    for index in world.plans.stopped:
        world.plans.flights[index].stopped = False
    world.plans.stopped.clear()


@kernel
def _has_swung_into_terrain(world: World, index: int, fraction: float) -> bool:
    _pose(world, index, fraction)
    gather_near(world, frozen_at(_terrain_filter(world, index), 1.0 - fraction), ZERO)
    return deepest_pair(world)[0] > 2.0 * slice_length(row_of(world, index).shape)


@inline
def _gets_there(world: World, index: int, fraction: float, tie: float) -> bool:
    flight = world.plans.flights[index]
    near = marks_of(world, index) & NEAR_TERRAIN != 0 and not flags_of(world, index) & WALKS
    if flight.ends == FAR:
        flight.ends = _first_terrain_hit(world, index) if near else 1.0
    if fraction > flight.ends + (tie if flight.hits_body else 0.0):
        return False
    swings = near and swung_by(world, index) > slice_length(row_of(world, index).shape)
    return not (swings and _has_swung_into_terrain(world, index, fraction))


@inline
def _halt(world: World, index: int, fraction: float) -> None:
    """A slow body ends its step so near that its contacts at the end pose will do."""
    flight = world.plans.flights[index]
    if flags_of(world, index) & WALKS or flight.ends == DRIVEN:
        return
    # Meetings within one tick come in the grid's order, so a later one may be the earlier.
    flight.ends = min(flight.ends, fraction)
    if flight.hits_body:
        return
    flight.hits_body = True
    swings = swung_by(world, index) > slice_length(row_of(world, index).shape)
    if swings or is_fast(world, index, move_of(world, index)):
        mark_halted(world, index)
        world.plans.halted.append(index)


@inline
def _add_meeting(world: World, a: int, b: int, candidate: int) -> None:
    touch, plans = first_touch(world, a, b), world.plans
    if touch.fraction > 1.0:
        return
    add_key(plans.order, int(touch.fraction * TICKS), len(plans.meetings))
    meeting, moved = plans.meetings.push(), move_of(world, a) - move_of(world, b)
    meeting.a, meeting.b, meeting.candidate, meeting.fraction = a, b, candidate, touch.fraction
    meeting.normal, meeting.point = touch.normal, touch.point
    meeting.part_a, meeting.part_b = touch.part_a, touch.part_b
    meeting.speed = max(touch.closing / world.step.dt, 0.0)
    meeting.start_overlap = touch.depth + dot(moved, touch.normal) * touch.fraction
    meeting.hard = meeting.speed > max(gentle_speed(world, a), gentle_speed(world, b))
    for index in (a, b):
        plans.flights[index].ends, plans.flights[index].hits_body = FAR, False


@inline
def _decide(world: World, meeting: Meeting) -> None:
    """Hits that are within a margin of each other happen at once, as on two pins side by side."""
    a, b, fraction = meeting.a, meeting.b, meeting.fraction
    margin = margin_between(row_of(world, a), row_of(world, b))
    tie = margin / travel_between(world, a, b)
    reached = _gets_there(world, a, fraction, tie) & _gets_there(world, b, fraction, tie)
    meeting.happens = reached or fraction <= tie
    if meeting.happens and meeting.hard:
        _halt(world, a, fraction)
        _halt(world, b, fraction)


@wide
def _list_fast(world: World) -> None:
    candidates, found, count = world.pairs.candidates, world.plans.found, 0
    found.resize(len(candidates))
    for number in range(len(candidates)):
        found[count] = number
        count += is_fast_pair(world, candidates[number].a, candidates[number].b)
    found.resize(count)


@kernel
def sweep_pairs(world: World) -> None:
    """Fill `plans.meetings` from the candidate pairs, and halt the bodies that hit hard."""
    plans, candidates, step = world.plans, world.pairs.candidates, world.step
    plans.meetings.clear()
    plans.order.items.clear()
    plans.halted.clear()
    if not (step.moved and step.responding and (world.grid.swift or len(plans.items))):
        return
    _fit_flights(world)
    _list_fast(world)
    for number in plans.found:
        a, b = candidates[number].a, candidates[number].b
        first, second = flags_of(world, a), flags_of(world, b)
        is_solid = first & second & DYNAMIC != 0 and not (first | second) & VOID
        if is_solid and discs_pass(world, a, b, 0.0) and not has_stepped_on(world, a, b):
            # Grids list a pair either way round. Rounding must not depend on which.
            a, b = (a, b) if entity_of(world, a) < entity_of(world, b) else (b, a)
            ignoring = len(world.inputs.ignored) > 0
            if not (ignoring and is_ignored(world, entity_of(world, a), entity_of(world, b))):
                _add_meeting(world, a, b, number)
    sort_keys(plans.order)
    for item in plans.order.items:
        _decide(world, plans.meetings[item.index])


@kernel
def report_meetings(world: World) -> None:
    """Once all bodies are at their planned places, since an overlap is that at the step's end."""
    for meeting in world.plans.meetings:
        if meeting.happens:
            a, b, normal = meeting.a, meeting.b, meeting.normal
            overlap = meeting.start_overlap - parted_by(world, a, b, normal)
            flags = REPORTED | SWEPT | SOLID | meeting.hard * IMPACT
            contact = add_contact(
                world, meeting.part_a, meeting.part_b, normal, meeting.point, overlap, flags
            )
            left = world.step.dt * (1.0 - meeting.fraction)
            describe_hit(
                contact, meeting.speed, max(overlap, meeting.speed * left), meeting.fraction
            )


@kernel
def report_held(world: World, again: bool) -> None:
    """Two bodies that were held apart get a contact, wherever their paths would take them now."""
    if not (world.contacts.held and world.step.moved and world.step.responding):
        return
    for old in world.contacts.previous if again else world.contacts.current:
        if old.flags & HELD and still_meet(world, old):
            a, b = row_of(world, old.row), row_of(world, old.other_row)
            touch = touch_again(world, old)
            if touch.fraction == 0.0:
                overlap = touch.depth - parted_by(world, old.row, old.other_row, touch.normal)
                flags = SOLID | (REPORTED | SWEPT if overlap > 0.0 else NEAR | LEANING)
                add_contact(
                    world, touch.part_a, touch.part_b, touch.normal, touch.point, overlap, flags
                )
            elif (a.flags | b.flags) & RIGID:
                # They may have been stopped short of the touch, and this solver can follow a gap.
                apart, flags = -margin_between(a, b), SOLID | NEAR | SWEPT
                add_contact(world, old.row, old.other_row, old.normal, old.point, apart, flags)


@inline
def passes_anything(world: World, index: int) -> bool:
    """Whether there may be terrain or a sensor on a halted body's way."""
    marks = marks_of(world, index)
    near = marks & SWEEPING != 0 and world.pairs.near_sensors
    return marks & HALTED != 0 and (near or marks & NEAR_TERRAIN != 0)


@kernel
def plan_halted(world: World, index: int) -> Plan:
    """A plan that puts a body where its flight ends. The sensors on the way are reported."""
    ends, plan, dt = world.plans.flights[index].ends, add_plan(world, index), world.step.dt
    move, sensors = move_of(world, index) * ends, plan_filter(world, index, SENSOR, 0, 0, -1)
    _pose(world, index, 0.0)
    sweep(world, sensors, ZERO, move, ends)
    report_passed(world, plan.velocity, dt, dt * ends)
    # It has no hard hit before then, but gravity may have led its path into the floor.
    filter = _terrain_filter(world, index)
    free = depenetrate(world, filter)[0] if gather_near(world, filter, ZERO) else ZERO
    slid = move_and_slide(world, filter, free, move, 1.0, 0).at
    _pose(world, index, ends)
    plan.position = world.probe.origin + (slid - move)
    plan.angle -= turned_by(world, index) * (1.0 - ends)
    return plan
