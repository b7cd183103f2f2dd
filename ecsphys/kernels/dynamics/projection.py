"""The projection solver: sequential impulses, warm-started from last step.

Bodies have moved before their contacts are known, so it works in three rounds.

1. Find the velocities that would have kept this step's motion from making any overlap, and shift
   each body by the difference. Friction takes part, so nothing creeps down a slope.
2. Go on from those impulses to the velocities that the bodies leave with: at rest against each
   other, or bouncing.
3. Push apart what still overlaps, such as bodies that spawned in each other. This adds no speed.
"""

from ..base.decorators import inline, kernel, wide
from ..base.limits import CONJUGATE_ROUNDS, FAR, POSITION_PASSES
from ..base.memory import prefetch_later
from ..base.vectors import dot
from ..contacts.late import report_late
from ..contacts.records import flag_contact, store_impulses
from ..rigid.flight import is_brushing
from ..state.contacts import ADRIFT, CHASED, LEANING, REPORTED
from ..state.rows import gravity_of, margin_between, slow_move_between
from ..state.solver import ContactConstraint, Solver
from ..state.world import World
from .bounces import bounce_in_turn, defer_bounces, grip_pinched
from .bracing import brace_bodies
from .coarse import scale_loads
from .conjugate import solve_high_ratios
from .contact_constraint import rows_of
from .crowds import ease_crowds
from .energy import balance_bounces, limit_energy
from .islands import SMALL_ISLAND, find_islands, island_of
from .pass_lanes import colour_constraints, relax_velocities
from .passes import (
    keep_off_terrain,
    relax_position,
    relax_positions,
    relax_velocity,
    warm_start,
)
from .small_islands import list_misplaced, list_unsolved, solve_small_islands

SOLVED_RUN = 24
"""How many isolated constraints go through a round together. The next are fetched meanwhile."""

SETTLING_PASSES = 12
"""A light body between heavy ones passes on vast impulses. If one side's friction lets go in the
last pass, the other's flings it. So up to this many more passes follow a jolt."""

SLIGHT_JOLT = 0.01
"""The share of a margin that is a jolt in a small island. In a large one it takes a slow move."""

CHASING_RATIO = 1.5
"""A body with over this many times another's mass keeps much of its speed when the two bounce."""


@inline
def _jolt_of(world: World, each: ContactConstraint, is_small: bool) -> float:
    """The least change of a step's move that is one."""
    a, b = rows_of(world, each)
    return SLIGHT_JOLT * margin_between(a, b) if is_small else slow_move_between(a, b)


@kernel
def _pass_over_unsolved(world: World, number: int) -> bool:
    """A settling pass, whose `number` is above 0, takes only the islands that the last has jolted.

    It gives whether it has jolted any.
    """
    solver, is_jolted = world.solver, False
    for item in solver.unsolved.items:
        each = solver.constraints[item.index]
        island = island_of(solver, each.a)
        if island.last_pass < number:
            continue
        if not island.solved:
            a, b = solver.bodies[each.a], solver.bodies[each.b]
            before = a.velocity - b.velocity
            relax_velocity(each, solver.bodies, False)
            jolt = (a.velocity - b.velocity - before) * world.step.dt
            most = _jolt_of(world, each, island.bodies <= SMALL_ISLAND)
            if dot(jolt, jolt) > most * most:
                island.last_pass, is_jolted = max(number + 1, 0), True
        elif each.b == 0:
            keep_off_terrain(each, solver.bodies)
    return is_jolted


@kernel
def _solve_velocities(world: World) -> None:
    solver, passes = world.solver, world.settings.iterations
    if len(solver.constraints) == 0:
        return
    relax_velocities(solver, passes)
    scale_loads(solver)
    list_unsolved(world)
    solve_small_islands(world, False, False)
    is_jolted = False
    for number in range(1 - CONJUGATE_ROUNDS if len(solver.unsolved.items) else 1, 1):
        solve_high_ratios(solver, False)
        is_jolted = _pass_over_unsolved(world, number)
    for number in range(1, SETTLING_PASSES + 1):
        is_jolted = is_jolted and _pass_over_unsolved(world, number)
    if limit_energy(world):
        for _ in range(passes):
            for each in solver.constraints:
                if island_of(solver, each.a).share < 1.0:
                    relax_velocity(each, solver.bodies, False)
        list_unsolved(world)
        solve_small_islands(world, False, True)


@inline
def _solve_positions(world: World) -> None:
    solver = world.solver
    relax_positions(solver.constraints, solver.bodies, POSITION_PASSES)
    list_misplaced(world)
    solve_small_islands(world, True, False)
    for _ in range(CONJUGATE_ROUNDS if len(solver.unsolved.items) else 0):
        solve_high_ratios(solver, True)
        for item in solver.unsolved.items:
            relax_position(solver.constraints[item.index], solver.bodies)


@inline
def _shift_bodies(world: World) -> None:
    """Shift by the first round's change of velocity, and at least as far as the terrain asks."""
    for number in range(1, len(world.solver.bodies)):
        body, start = world.solver.bodies[number], world.solver.starts[number]
        prefetch_later(start)
        if world.step.moved:
            body.shift += (body.velocity - start.velocity) * world.step.dt
        free = start.depenetration
        short = dot(free - body.shift, free)
        if short > 0.0:
            body.shift += free * (short / dot(free, free))


@inline
def _aim_at_rest(each: ContactConstraint) -> None:
    pushed = each.normal_impulse > each.rounding
    # Bodies that haven't met yet keep their speed, so next step reports the true impact.
    each.target_speed = each.restitution_speed if each.touching or pushed else -FAR
    each.target_tangent_speed = each.tangent_speed


@inline
def _is_chased(world: World, each: ContactConstraint, isolated: bool) -> bool:
    """Like masses leave each other for good, if they are elastic or touch nothing else."""
    own, other = world.solver.bodies[each.a].inverse_mass, world.solver.bodies[each.b].inverse_mass
    if max(own, other) > CHASING_RATIO * min(own, other):
        return True
    return not isolated and not each.elastic


@kernel
def _is_brushing(world: World, each: ContactConstraint) -> bool:
    """Whether a body flies past what it presses on, so that its velocity is half a step old."""
    body = world.solver.bodies[each.a]
    return is_brushing(body.velocity, gravity_of(world, body.row) * world.step.dt)


@inline
def _store_impulses(world: World, each: ContactConstraint, isolated: bool) -> None:
    bears = each.normal_impulse > each.rounding and not each.bounces
    if each.contact >= 0:
        normal, tangent = (each.normal_impulse, each.tangent_impulse) if bears else (0.0, 0.0)
        contact = world.contacts.current[each.contact]
        prefetch_later(contact)
        store_impulses(contact, normal, tangent, each.position_impulse)
        on_ground = each.b == 0 and each.restitution_speed == 0.0
        if (each.elastic or on_ground) and normal > 0.0 and _is_brushing(world, each):
            flag_contact(contact, ADRIFT)
        if normal == 0.0 and each.touching and _is_chased(world, each, isolated):
            flag_contact(contact, CHASED)
        if contact.flags & (LEANING | REPORTED) == LEANING and normal > 0.0:
            report_late(world.contacts, contact)
    elif each.contact < -1 and bears:
        flag_contact(world.contacts.fresh[-2 - each.contact], REPORTED)


@inline
def _begin_isolated(solver: Solver) -> None:
    """Round 1 for the isolated constraints, a run at a time so that each is fetched once."""
    isolated, bodies = solver.isolated, solver.bodies
    for start in range(0, len(isolated), SOLVED_RUN):
        stop = min(start + SOLVED_RUN, len(isolated))
        for number in range(start, stop):
            warm_start(isolated[number], bodies)
        for number in range(start, stop):
            prefetch_later(isolated[number])
            relax_velocity(isolated[number], bodies, False)


@inline
def _finish_isolated(world: World) -> None:
    """Rounds 2 and 3, in the same way."""
    isolated, bodies = world.solver.isolated, world.solver.bodies
    for start in range(0, len(isolated), SOLVED_RUN):
        stop = min(start + SOLVED_RUN, len(isolated))
        for number in range(start, stop):
            _aim_at_rest(isolated[number])
            relax_velocity(isolated[number], bodies, False)
        for number in range(start, stop):
            prefetch_later(isolated[number])
            relax_position(isolated[number], bodies)
            _store_impulses(world, isolated[number], True)


@wide
def solve(world: World) -> None:
    """Give each solver body its shift and final velocity, and each contact its impulses."""
    solver = world.solver
    find_islands(solver)
    colour_constraints(solver)
    brace_bodies(world)
    grip_pinched(world)
    solver.unsolved.items.clear()
    for each in solver.constraints:
        warm_start(each, solver.bodies)
    _solve_velocities(world)
    _begin_isolated(solver)
    _shift_bodies(world)
    _finish_isolated(world)
    for each in solver.constraints:
        _aim_at_rest(each)
    has_deferred = defer_bounces(world)
    _solve_velocities(world)
    if has_deferred:
        bounce_in_turn(solver)
    ease_crowds(world)
    _solve_positions(world)
    balance_bounces(world)
    for each in solver.constraints:
        _store_impulses(world, each, False)
