"""Takes bodies into the solver, and writes its answers back with terrain having the last word."""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Vec, lower, prefetch, prefetch_later, upper
from ..base.tolerances import EPSILON, MARGIN, ROUNDING_SPEED
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import ZERO, both, dot, is_zero, length
from ..broad.proxies import fitted_corners
from ..contacts.materials import belt_velocity, velocity_once_moved
from ..continuous.character import up_of
from ..continuous.slide import move_and_slide
from ..geometry.placement import probe_body
from ..search.filter import body_filter
from ..search.neighbourhood import (
    has_terrain,
    may_meet_terrain,
    stays_in_clearing,
    terrain_clearing,
)
from ..state.bodies import DYNAMIC, JOINTED, ROTATES, TERRAIN, VOID, WALKS
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import (
    along_surface,
    check_limits,
    flags_of,
    is_past_cache,
    is_solid,
    row_of,
    surface_velocity,
    traits_of,
    walker_plan,
)
from ..state.solver import SolverBody, SolverStart
from ..state.world import World

CLEARING_BODIES = 24
"""It pays to find a box that is clear of terrain for more than this many bodies."""


@inline
def solver_body_of(world: World, index: int) -> int:
    """A dynamic body's place in the solver. It is given one when it first needs it."""
    row, solver = row_of(world, index), world.solver
    if row.slot == 0:
        start, body = solver.starts.push(), solver.bodies.push()
        prefetch_later(start)
        prefetch_later(body)
        row.slot, start.position = len(solver.bodies) - 1, row.position
        body.velocity = start.velocity = row.velocity
        body.shift = start.depenetration = start.safe = ZERO
        body.inverse_mass, body.row, body.constraints = 1.0 / row.mass, index, 0
        body.margin, body.slow_move = row.shape.margin, row.shape.slow_move
        start.crushed = start.looked_back = start.listed = False
        start.pushed = 0.0
    return row.slot


@kernel
def start_solver(world: World) -> None:
    """Empty the solver but for body 0, which stands for all terrain."""
    solver = world.solver
    solver.bodies.resize(1)
    solver.starts.resize(1)
    ground = solver.bodies[0]
    ground.velocity = ground.shift = solver.starts[0].velocity = ZERO
    ground.inverse_mass, ground.constraints, solver.starts[0].pushed = 0.0, 0, 0.0
    solver.starts[0].listed = True


@inline
def solver_clearing(world: World) -> tuple[Vec, Vec]:
    """A box among the solver's bodies that is clear of terrain. It may be empty."""
    if len(world.solver.bodies) > CLEARING_BODIES:
        return terrain_clearing(world, world.solver.starts[1].position)
    return both(FAR), both(-FAR)


@kernel
def take_depenetrations(world: World) -> None:
    for depenetration in world.contacts.depenetrations:
        if flags_of(world, depenetration.row) & (DYNAMIC | ROTATES | VOID) == DYNAMIC:
            number = solver_body_of(world, depenetration.row)
            start = world.solver.starts[number]
            start.depenetration, start.crushed = depenetration.shift, depenetration.crushed
            start.safe = depenetration.safe


@kernel
def _slide(world: World, index: int, start: SolverStart, shift: Vec) -> Vec:
    """Go from the nearest free place towards the solver's, as far as the terrain allows."""
    probe_body(world, index, row_of(world, index).position)
    filter = body_filter(world, index, TERRAIN, TERRAIN, 0)
    slid = move_and_slide(world, filter, start.safe, shift - start.safe, 1.0, 0)
    return slid.at if slid.stopped else shift


@inline
def _regained(plan: Plan, change: Vec) -> Vec:
    """A character keeps the speed that a push holds back, so it can't be given that again."""
    held = dot(plan.lag, plan.push_way) if plan.push_row >= 0 else 0.0
    return plan.push_way * min(max(dot(change, plan.push_way), 0.0), held)


@kernel
def _place_character(world: World, body: SolverBody, start: SolverStart) -> None:
    """Its velocity is relative to its floor, which only a joint can lift it from."""
    state, up = traits_of(world, body.row).character.state, up_of(world, body.row)
    change, row = body.velocity - start.velocity, row_of(world, body.row)
    lifted = dot(row.position - start.position, up) > row.shape.margin
    if row.flags & JOINTED and lifted:
        state.on_floor = state.clinging = False
        state.floor_velocity = ZERO
    if state.clinging:
        change = along_surface(up) * dot(change, along_surface(state.floor_normal))
    number, paid = walker_plan(world, body.row), change - up * dot(change, up)
    if number >= 0:
        plan = world.plans.items[number]
        paid, change = paid * plan.resistance, change - _regained(plan, change)
    state.paid_velocity += paid
    rise, state.unknocked = up * dot(change, up), row.velocity
    is_knocked = length(change - rise) > ROUNDING_SPEED * row.shape.scale
    state.knock = change - rise if is_knocked else ZERO
    row.velocity += state.knock if state.on_floor else state.knock + rise
    if start.crushed or not is_zero(start.depenetration):
        state.crushed = start.crushed


@inline
def _read_floors(world: World) -> None:
    """Tell characters how fast their floors move, now that those have their final velocities."""
    for plan in world.plans.items:
        if plan.walks and flags_of(world, plan.row) & (WALKS | VOID) == WALKS:
            state = traits_of(world, plan.row).character.state
            if state.on_floor and state.floor_row >= 0:
                point = row_of(world, plan.row).position + state.floor_point
                belt = belt_velocity(world, plan.row, state.floor_row, state.floor_normal)
                floor = body_row(world, state.floor_row)
                state.floor_velocity = surface_velocity(world, floor, point) + belt


@inline
def _may_be_stopped(
    world: World, index: int, start: SolverStart, shift: Vec, clearing: tuple[Vec, Vec]
) -> bool:
    if stays_in_clearing(world, index, abs(shift) + abs(start.safe), clearing):
        return False
    if not is_solid(world, index):
        return False
    if is_zero(start.safe):
        return may_meet_terrain(world, index, shift)
    low, high = fitted_corners(world, index, False)
    return has_terrain(world, low + lower(shift, start.safe), high + upper(shift, start.safe))


@inline
def _is_only_lifted(world: World, body: SolverBody, start: SolverStart) -> bool:
    """Whether its move has cut a corner of the terrain, which lifts it and gives no impulse."""
    out, move, change = (
        start.depenetration,
        start.velocity * world.step.dt,
        body.velocity - start.velocity,
    )
    least = row_of(world, body.row).shape.margin * (ROUNDING_SPEED / MARGIN)
    return 0.0 < dot(out, out) < dot(move, move) and dot(change, change) < least * least


@wide
def place_bodies(world: World) -> int:
    """Write the solver's answers back. It gives the flags that any of these bodies has."""
    solver, flags, clearing = world.solver, 0, solver_clearing(world)
    has_clearing = clearing[0].x < clearing[1].x
    for number in range(1, len(solver.bodies)):
        if is_past_cache(world):
            later = solver.bodies[min(number + 2 * LOOK_AHEAD, len(solver.bodies) - 1)].row
            prefetch(row_of(world, later))
            if not has_clearing:
                prefetch(world.grid.proxies[later])
        body, start = solver.bodies[number], solver.starts[number]
        row, shift = row_of(world, body.row), body.shift
        off, least = shift - start.safe, row.shape.margin * (EPSILON / MARGIN)
        if dot(off, off) <= least * least:
            shift = start.safe
        elif _may_be_stopped(world, body.row, start, shift, clearing):
            shift = _slide(world, body.row, start, shift)
        start.position, given = row.position, row.velocity
        row.position += shift
        row.slot, flags = 0, flags | row.flags
        if row.flags & WALKS:
            _place_character(world, body, start)
        else:
            row.velocity = body.velocity
            unpaid = shift if _is_only_lifted(world, body, start) else shift - body.shift
            if not is_zero(unpaid):
                row.velocity = velocity_once_moved(world, body.row, body.velocity, unpaid)
        start.velocity, world.undo.placed = given, number
        check_limits(world, body.row, row.position, row.velocity)
    if flags & WALKS:
        _read_floors(world)
    return flags
