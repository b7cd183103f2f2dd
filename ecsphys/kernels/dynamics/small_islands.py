"""Hands the projection solver's small islands to the exact solver, where passes fall short."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.sorting import add_key, sort_keys
from ..base.vectors import ZERO, dot, length, perpendicular
from ..contacts.materials import gentle_speed
from ..rigid.exact.newton import solve_system
from ..rigid.exact.system import (
    aim_condition,
    grip_latest,
    move_start,
    push_condition,
    push_node,
    start_system,
)
from ..state.exact import System
from ..state.rows import is_driven, margin_between, row_of
from ..state.solver import ContactConstraint, Island, Solver
from ..state.world import World
from .conjugate import TRUSTED, is_uneven, run_of_island
from .contact_constraint import rows_of
from .islands import SMALL_ISLAND, island_of
from .passes import relax_velocity

ROUNDS = 12

MORE_CHECKS, PASSES_A_CHECK = 8, 6

CONVERGED = 1e-7
"""The share of its greatest change of speed by which the passes may leave an island short."""

MISPLACED = 1e-4
"""The share of a margin by which they may leave a body out of its place."""
NOTCH = 100.0
"""An error in a bounce off terrain counts this many times, since in a notch it aims the body."""

PRECISION, MET = 1e-9, 1e-4
"""As shares of the errors to be mended: what is sought, and what may be left."""

LEAST_ERROR = 1e-2
"""A load counts as an error of this share, or a good guess would ask too much of rounding."""

NO_ERROR = 1e-100
"""What rounding leaves shrinks in each step, and its square would underflow."""


@inline
def _note_error(solver: Solver, each: ContactConstraint) -> None:
    island, a, b = island_of(solver, each.a), solver.bodies[each.a], solver.bodies[each.b]
    if island.bodies <= SMALL_ISLAND:
        short, given = (
            each.target_speed - dot(a.velocity - b.velocity, each.normal),
            each.normal_impulse / each.effective_mass,
        )
        error = short * (each.normal_impulse < each.most) if short > 0.0 else min(-short, given)
        if each.friction > 0.0:
            most, tangent = each.friction * each.normal_impulse, perpendicular(each.normal)
            slip = each.target_tangent_speed - dot(a.velocity - b.velocity, tangent)
            wanted = min(max(each.tangent_impulse + each.effective_mass * slip, -most), most)
            error = max(error, abs(wanted - each.tangent_impulse) / each.effective_mass)
        island.error = max(island.error, error * (NOTCH if each.bounces and each.b == 0 else 1.0))
        island.speed = max(island.speed, given)


@inline
def _gentlest(world: World, number: int) -> float:
    index = world.solver.bodies[number].row
    return gentle_speed(world, index) + row_of(world, index).shape.margin / world.step.dt


@inline
def _note_hit(world: World, each: ContactConstraint) -> None:
    solver, island = world.solver, island_of(world.solver, each.a)
    if island.bodies <= SMALL_ISLAND:
        relative = solver.starts[each.a].velocity - solver.starts[each.b].velocity
        least = min(_gentlest(world, each.a), _gentlest(world, each.b or each.a))
        island.struck |= each.normal_impulse > 0.0 and -dot(relative, each.normal) > least
        speeds = length(solver.starts[each.a].velocity), length(solver.starts[each.b].velocity)
        island.lively |= max(speeds[0], speeds[1]) > 2.0 * least
        island.grounded |= each.b == 0
        is_new = each.over_relaxation == 1.0 and each.friction > 0.0
        island.settles |= is_new and each.normal_impulse > each.rounding
        island.spare += 1


@inline
def _starts_afresh(island: Island) -> bool:
    """Friction lets a hit end in many ways, and a loop share a new load in many.

    The passes find a lopsided one.
    """
    has_loop = island.spare >= island.grounded
    return (island.struck and island.grounded) or (island.settles and (has_loop or island.struck))


@inline
def _is_unsolved(island: Island) -> bool:
    return _starts_afresh(island) or is_uneven(island) or island.error > CONVERGED * island.speed


@inline
def _note_misplacement(world: World, each: ContactConstraint) -> None:
    solver, island = world.solver, island_of(world.solver, each.a)
    if island.bodies <= SMALL_ISLAND:
        left = each.overlap - dot(
            solver.bodies[each.a].shift - solver.bodies[each.b].shift, each.normal
        )
        error = max(left, min(-left, each.position_impulse / each.effective_mass))
        a, b = rows_of(world, each)
        island.error = FAR if error > MISPLACED * margin_between(a, b) else island.error


@inline
def _has_small(solver: Solver) -> bool:
    small = False
    for number in range(1, len(solver.islands)):
        small |= solver.islands[number].bodies <= SMALL_ISLAND
    return small


@kernel
def _list_constraints(solver: Solver) -> None:
    """Those of each island that needs more than its passes, island by island."""
    solver.unsolved.items.clear()
    unsolved = False
    for number in range(1, len(solver.islands)):
        unsolved |= _is_unsolved(solver.islands[number])
    if unsolved:
        for number in range(len(solver.constraints)):
            body = solver.constraints[number].a
            if _is_unsolved(island_of(solver, body)):
                add_key(solver.unsolved, solver.island_numbers[body], number)
        sort_keys(solver.unsolved)
        solver.responses.resize(len(solver.bodies))


@kernel
def list_unsolved(world: World) -> None:
    """After the passes over velocities."""
    solver = world.solver
    for island in solver.islands:
        island.error = island.speed = 0.0
        island.struck = island.lively = island.grounded = island.settles = False
        island.spare, island.last_pass = -island.bodies, 0
    if _has_small(solver):
        for each in solver.constraints:
            _note_error(solver, each)
            _note_hit(world, each)
    _list_constraints(solver)


@kernel
def list_misplaced(world: World) -> None:
    """After the passes over positions. Those that were unsolved stay listed."""
    solver = world.solver
    if _has_small(solver):
        for each in solver.constraints:
            _note_misplacement(world, each)
        _list_constraints(solver)


@inline
def _add_node(solver: Solver, system: System, number: int, positions: bool) -> None:
    body = solver.bodies[number]
    if number and solver.nodes[number] == 0:
        start = body.shift if positions else solver.starts[number].velocity
        solver.nodes[number] = push_node(system, number, 1.0 / body.inverse_mass, 0.0, start, 0.0)


@inline
def _last_load(world: World, each: ContactConstraint, afresh: bool) -> Vec:
    """The normal and tangent impulses to start from. The passes' own would favour a side."""
    if afresh or each.bounces or each.contact < 0:
        return ZERO
    contact = world.contacts.current[each.contact]
    return Vec(contact.normal_impulse, contact.tangent_impulse * (each.friction > 0.0))


@inline
def _give(solver: Solver, system: System, each: ContactConstraint, load: Vec) -> None:
    push = each.normal * load.x + perpendicular(each.normal) * load.y
    for number, sign in ((each.a, 1.0), (each.b, -1.0)):
        change = push * (sign * solver.bodies[number].inverse_mass)
        move_start(system, solver.nodes[number], change)


@inline
def _add_conditions(
    solver: Solver, system: System, each: ContactConstraint, positions: bool, load: Vec
) -> float:
    """It gives the size of their errors."""
    a, b = solver.nodes[each.a], solver.nodes[each.b]
    target = each.overlap if positions else each.target_speed
    given = each.position_impulse if positions else load.x
    between = system.nodes[a].start - system.nodes[b].start
    relative = Vec(between[0], between[1])
    condition = push_condition(system, a, b, each.normal, 0.0, 0.0)
    if target == -FAR:
        aim_condition(condition, 0.0, given, 0.0)
        error = given / each.effective_mass
    else:
        aim_condition(condition, target, given, FAR if positions else each.most)
        error = abs(max(target - dot(relative, each.normal), -given / each.effective_mass))
    if each.friction > 0.0 and not positions:
        first, tangent = len(system.conditions) - 1, perpendicular(each.normal)
        condition = push_condition(system, a, b, tangent, 0.0, 0.0)
        aim_condition(condition, each.target_tangent_speed, load.y, FAR)
        grip_latest(system, each.friction, first, first)
        error += abs(each.target_tangent_speed - dot(relative, tangent))
    return error + LEAST_ERROR * given / each.effective_mass


@inline
def _furthest(system: System) -> float:
    furthest = 0.0
    for number in range(1, len(system.nodes)):
        change = system.nodes[number].value - system.nodes[number].start
        furthest = max(furthest, length(Vec(change[0], change[1])))
    return furthest


@inline
def _take_answer(
    solver: Solver, system: System, first: int, stop: int, share: float, positions: bool
) -> None:
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        body, value = solver.bodies[node.body], node.start + (node.value - node.start) * share
        if positions:
            body.shift = Vec(value[0], value[1])
        else:
            body.velocity = Vec(value[0], value[1])
    place = 0
    for number in range(first, stop):
        each, normal = (
            solver.constraints[solver.unsolved.items[number].index],
            system.conditions[place],
        )
        place += 1
        if positions:
            # Where contacts nearly contradict each other, these are too large to start from.
            each.position_impulse = 0.0
            continue
        each.normal_impulse = normal.given + (normal.impulse - normal.given) * share
        if each.friction > 0.0:
            friction, place = system.conditions[place], place + 1
            each.tangent_impulse = friction.given + (friction.impulse - friction.given) * share


@inline
def has_moving_terrain(world: World, each: ContactConstraint) -> bool:
    """Whether terrain that moves is in a constraint. It may leave the bodies no room."""
    if each.contact < 0:
        return each.most == FAR and 0.0 < abs(each.restitution_speed) < FAR
    contact = world.contacts.current[each.contact]
    return is_driven(world, contact.row) or is_driven(world, contact.other_row)


@inline
def _solve_island(world: World, first: int, stop: int, positions: bool, afresh: bool) -> bool:
    """False if its contacts contradict each other, as under a press."""
    solver, system, errors = world.solver, world.rigid.system, 0.0
    start_system(system)
    for number in range(first, stop):
        each = solver.constraints[solver.unsolved.items[number].index]
        solver.nodes[each.a] = solver.nodes[each.b] = 0
        if each.b == 0 and has_moving_terrain(world, each):
            return False
    for number in range(first, stop):
        each = solver.constraints[solver.unsolved.items[number].index]
        _add_node(solver, system, each.a, positions)
        _add_node(solver, system, each.b, positions)
        _give(solver, system, each, _last_load(world, each, afresh))
    for number in range(first, stop):
        each = solver.constraints[solver.unsolved.items[number].index]
        errors += _add_conditions(solver, system, each, positions, _last_load(world, each, afresh))
    if errors < NO_ERROR:
        return True
    if not solve_system(system, PRECISION * errors, ROUNDS) or system.error > MET * errors:
        return False
    # Contacts that nearly line up can be met only by flinging a body out sideways.
    reach = TRUSTED * errors * len(system.nodes)
    _take_answer(solver, system, first, stop, reach / max(_furthest(system), reach), positions)
    return True


@inline
def _pass_again(solver: Solver, island: Island, first: int, stop: int) -> bool:
    """More passes cost far less than the exact solver. False if they fall short too."""
    listed = solver.unsolved.items
    for _ in range(MORE_CHECKS):
        for _ in range(PASSES_A_CHECK):
            for number in range(first, stop):
                relax_velocity(solver.constraints[listed[number].index], solver.bodies, False)
        island.error = 0.0
        for number in range(first, stop):
            _note_error(solver, solver.constraints[listed[number].index])
        if not _is_unsolved(island):
            return True
    return False


@kernel
def solve_small_islands(world: World, positions: bool, limited: bool) -> None:
    """Of the listed islands, or only those whose energy has been `limited`.

    Each that it solves is marked, so that conjugate gradients skip it.
    """
    solver, first = world.solver, 0
    solver.nodes.resize(len(solver.bodies) if len(solver.unsolved.items) else 0)
    while first < len(solver.unsolved.items):
        stop = run_of_island(solver, first)
        island = island_of(solver, solver.constraints[solver.unsolved.items[first].index].a)
        if limited and island.share == 1.0:
            first = stop
            continue
        wanted = island.bodies <= SMALL_ISLAND and _is_unsolved(island)
        afresh = _starts_afresh(island) or island.lively or positions
        if wanted and not (positions or _starts_afresh(island) or is_uneven(island)):
            wanted = not _pass_again(solver, island, first, stop)
        island.solved = wanted and _solve_island(world, first, stop, positions, afresh)
        first = stop
