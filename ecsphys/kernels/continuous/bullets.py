"""Sweeps bullets against dynamic bodies. Each plan stops at the first that is hit hard."""

from ..base.decorators import inline, kernel
from ..base.sorting import add_key, sort_keys
from ..base.tolerances import SAME_POINT
from ..base.vectors import ZERO, dot, is_zero, length
from ..broad.fitting import is_fast
from ..contacts.materials import resting_speed
from ..geometry.placement import probe_body
from ..search.filter import Filter, with_roles
from ..search.neighbourhood import passes_near_anything
from ..search.sweep import sweep
from ..state.bodies import BULLET, DYNAMIC, SENSOR, TERRAIN, VOID
from ..state.plans import Flight
from ..state.rows import entity_of, flags_of, gravity_of, move_of, pivot_of, row_of, start_of
from ..state.search import SweepHit
from ..state.world import World
from .hits import report_hit, report_impact
from .plans import plan_body
from .slide import TO_IMPACT, move_and_slide
from .starting import add_plan, plan_filter


@inline
def _closing_speed(world: World, flight: Flight, hit: SweepHit) -> float:
    relative = flight.path / flight.share - move_of(world, hit.row)
    return -dot(relative, hit.normal) / world.step.dt


@inline
def _is_hard(world: World, flight: Flight, hit: SweepHit) -> bool:
    """The pair tests can't miss any other, such as a body that the bullet rests on."""
    index = world.probe.row
    relative = move_of(world, index) - move_of(world, hit.row)
    fast = is_fast(world, index, relative) or is_fast(world, hit.row, relative)
    resting = resting_speed(gravity_of(world, index), world.step.dt)
    return fast and _closing_speed(world, flight, hit) > resting


@kernel
def _first_hit(world: World, filter: Filter, flight: Flight) -> int:
    """Sweep the probe along its flight. Gives the first hard hit on a dynamic body, or -1."""
    hits, first = world.sweep.hits, -1
    sweep(world, with_roles(filter, DYNAMIC | SENSOR, 0), ZERO, flight.path, flight.share)
    for number in range(len(hits)):
        hit = hits[number]
        if flags_of(world, hit.row) & (DYNAMIC | VOID) == DYNAMIC and _is_hard(world, flight, hit):
            best = hits[max(first, 0)]
            order = (hit.order, entity_of(world, hit.row))
            if first < 0 or order < (best.order, entity_of(world, best.row)):
                first = number
    return first


@inline
def _start_flight(world: World, index: int) -> Filter:
    probe_body(world, index, start_of(world, index).position)
    return plan_filter(world, index, TERRAIN, TERRAIN, 0, -1)


@kernel
def _scout(world: World, index: int) -> bool:
    """Fill in a bullet's flight, and say whether a dynamic body ends it."""
    flight, move, dt = world.plans.flights[index], move_of(world, index), world.step.dt
    filter = _start_flight(world, index)
    flight.path, flight.share = move, 1.0
    if not is_zero(move) and passes_near_anything(world, world.grid.proxies[index], ZERO):
        flight.path = move_and_slide(world, filter, ZERO, move / dt, dt, TO_IMPACT).at
        flight.share = min(max(length(flight.path) / length(move), SAME_POINT), 1.0)
    first = _first_hit(world, filter, flight)
    flight.ends = flight.share * (world.sweep.hits[first].fraction if first >= 0 else 1.0)
    return first >= 0


@kernel
def _plan_impact(world: World, index: int) -> None:
    flight, row, dt = world.plans.flights[index], row_of(world, index), world.step.dt
    hit = world.sweep.hits[_first_hit(world, _start_flight(world, index), flight)]
    plan = add_plan(world, index)
    plan.position = start_of(world, index).position + flight.path * hit.fraction
    plan.rewinds = True
    for passed in world.sweep.hits:
        if flags_of(world, passed.row) & SENSOR and passed.order <= hit.order:
            report_hit(world, passed, row.velocity, dt * (1.0 - flight.share * passed.fraction))
    # Another bullet won't be there if it has been turned aside sooner.
    is_bullet = flags_of(world, hit.row) & BULLET != 0
    other_ends = world.plans.flights[hit.row].ends if is_bullet else 1.0
    if flight.ends <= other_ends + SAME_POINT:
        pivot = pivot_of(world, index) + (plan.position - row.position)
        report_impact(world, plan, hit, _closing_speed(world, flight, hit), flight.ends, pivot)


@kernel
def plan_bullets(world: World) -> bool:
    """The other bodies are at their planned places. False if it makes no plan."""
    plans, planned = world.plans, len(world.plans.items)
    plans.flights.resize(len(world.bodies.rows))
    plans.bullets.items.clear()
    for index in world.grid.bullets:
        flies = world.step.moved and world.step.responding and not flags_of(world, index) & VOID
        plans.flights[index].hits_body = flies and _scout(world, index)
        add_key(plans.bullets, entity_of(world, index), index)
    # Two may report one impact, and the first report stands.
    sort_keys(plans.bullets)
    for item in plans.bullets.items:
        if plans.flights[item.index].hits_body:
            _plan_impact(world, item.index)
        else:
            plan_body(world, item.index)
    return len(plans.items) > planned
