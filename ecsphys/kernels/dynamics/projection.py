"""The projection solver: sequential impulses, warm-started from last step.

Bodies have moved before their contacts are known, so it works in three rounds.

1. Find the velocities that would have kept this step's motion from making any overlap, and shift
   each body by the difference. Friction takes part, so nothing creeps down a slope.
2. Go on from those impulses to the velocities that the bodies leave with: at rest against each
   other, or bouncing.
3. Push apart what still overlaps, such as bodies that spawned in each other. This adds no speed.
"""

from ..base.decorators import inline, kernel
from ..base.limits import CALM_PASSES, FAR, MASS_RATIO_BUDGET, POSITION_PASSES
from ..base.memory import Table
from ..base.tolerances import CAST_DEPTH, CROWD_MEMORY, CROWD_RELIEF, EPSILON, HIGH_MASS_RATIO
from ..base.vectors import dot, perpendicular
from ..contacts.records import store_impulses
from ..state.solver import ContactConstraint, Solver, SolverBody
from ..state.world import World


@kernel
def _warm_start(constraints: Table[ContactConstraint], bodies: Table[SolverBody]) -> None:
    for each in constraints:
        a, b = bodies[each.a], bodies[each.b]
        if each.contact < 0:
            # It has no last step. It comes after the others, so it starts from what they ask of it.
            short = each.target_speed - dot(a.velocity, each.normal)
            each.normal_impulse = max(each.effective_mass * short, 0.0)
        push = each.normal * each.normal_impulse + perpendicular(each.normal) * each.tangent_impulse
        a.velocity += push * a.inverse_mass
        b.velocity -= push * b.inverse_mass


@kernel
def _relax_velocities(
    constraints: Table[ContactConstraint], bodies: Table[SolverBody], passes: int
) -> None:
    """Projected Gauss-Seidel, with m the effective mass and ω the over-relaxation.

    λn = max(λn + ω m (target_speed - (va - vb) · n), 0)
    λt = clamp(λt + m (target_tangent_speed - (va - vb) · t), ±μ λn)
    """
    for left in range(passes, 0, -1):
        for each in constraints:
            a, b = bodies[each.a], bodies[each.b]
            relative, mass = a.velocity - b.velocity, each.effective_mass
            eager = mass * each.over_relaxation if left > CALM_PASSES else mass
            impulse = each.normal_impulse + eager * (each.target_speed - dot(relative, each.normal))
            impulse = impulse if impulse > 0.0 else 0.0
            push = each.normal * (impulse - each.normal_impulse)
            each.normal_impulse = impulse
            if each.friction > 0.0:
                tangent, most = perpendicular(each.normal), each.friction * impulse
                slip = each.target_tangent_speed - dot(relative, tangent)
                impulse = each.tangent_impulse + mass * slip
                impulse = impulse if impulse < most else most
                impulse = impulse if impulse > -most else -most
                push += tangent * (impulse - each.tangent_impulse)
                each.tangent_impulse = impulse
            a.velocity += push * a.inverse_mass
            b.velocity -= push * b.inverse_mass


@kernel
def _relax_positions(
    constraints: Table[ContactConstraint], bodies: Table[SolverBody], passes: int
) -> None:
    """The same for shifts x, against the overlap d: λp = max(λp + m (d - (xa - xb) · n), 0)."""
    for _ in range(passes):
        for each in constraints:
            a, b = bodies[each.a], bodies[each.b]
            left = each.overlap - dot(a.shift - b.shift, each.normal)
            impulse = each.position_impulse + each.effective_mass * left
            impulse = impulse if impulse > 0.0 else 0.0
            push = each.normal * (impulse - each.position_impulse)
            each.position_impulse = impulse
            a.shift += push * a.inverse_mass
            b.shift -= push * b.inverse_mass


@kernel
def _find_high_ratios(solver: Solver) -> int:
    """List the constraints of bodies far lighter than a neighbour, and give their extra passes.

    Between a heavy body and a wall, a light one passes on only its share of the mass in each pass.
    """
    bodies, starts, worst = solver.bodies, solver.starts, 0.0
    solver.high_ratio.clear()
    for each in solver.constraints:
        a, b = bodies[each.a].inverse_mass, bodies[each.b].inverse_mass
        if each.b != 0 and max(a, b) > HIGH_MASS_RATIO * min(a, b):
            starts[each.a if a > b else each.b].light = True
            worst = max(worst, max(a, b) / min(a, b))
    for number in range(len(solver.constraints) if worst else 0):
        if starts[solver.constraints[number].a].light or starts[solver.constraints[number].b].light:
            solver.high_ratio.append(number)
    return int(min(2.0 * worst, MASS_RATIO_BUDGET / max(len(solver.high_ratio), 1)))


@inline
def _copy_high_ratios(solver: Solver) -> None:
    solver.high_ratio_copies.clear()
    for number in solver.high_ratio:
        solver.high_ratio_copies.append(solver.constraints[number])


@inline
def _put_high_ratios_back(solver: Solver) -> None:
    for number in range(len(solver.high_ratio)):
        solver.constraints[solver.high_ratio[number]] = solver.high_ratio_copies[number]


@kernel
def _solve_velocities(solver: Solver, passes: int, extra_passes: int) -> None:
    _relax_velocities(solver.isolated, solver.bodies, 1)
    _copy_high_ratios(solver)
    _relax_velocities(solver.high_ratio_copies, solver.bodies, extra_passes)
    _put_high_ratios_back(solver)
    _relax_velocities(solver.constraints, solver.bodies, passes)


@inline
def _solve_positions(solver: Solver, extra_passes: int) -> None:
    _relax_positions(solver.isolated, solver.bodies, 1)
    _copy_high_ratios(solver)
    _relax_positions(solver.high_ratio_copies, solver.bodies, extra_passes)
    _put_high_ratios_back(solver)
    _relax_positions(solver.constraints, solver.bodies, POSITION_PASSES)


@inline
def _shift_bodies(world: World) -> None:
    """Shift by the first round's change of velocity, and at least as far as the terrain asks."""
    for number in range(1, len(world.solver.bodies)):
        body, start = world.solver.bodies[number], world.solver.starts[number]
        if world.step.moved:
            body.shift = (body.velocity - start.velocity) * world.step.dt
        free = start.depenetration
        short = dot(free - body.shift, free)
        if short > 0.0:
            body.shift += free * (short / dot(free, free))


@inline
def _aim_at_rest(constraints: Table[ContactConstraint], dt: float) -> None:
    for each in constraints:
        pushed = each.normal_impulse * dt > each.effective_mass * CAST_DEPTH * EPSILON
        # Bodies that haven't met yet keep their speed, so next step reports the true impact.
        each.target_speed = each.restitution_speed if each.touching or pushed else -FAR
        each.target_tangent_speed = each.tangent_speed


@inline
def _ease_crowds(constraints: Table[ContactConstraint], bodies: Table[SolverBody]) -> None:
    """A body pressed from three sides may have no free place, so it sheds overlap gradually."""
    for each in constraints:
        a, b = bodies[each.a], bodies[each.b]
        crowded = max(a.constraints, b.constraints) > 2
        each.position_impulse *= CROWD_MEMORY if crowded else 0.0
        if crowded and each.b != 0:
            left = each.overlap - dot(a.shift - b.shift, each.normal)
            each.overlap -= (1.0 - CROWD_RELIEF) * max(left, 0.0)
    for each in constraints:
        a, b = bodies[each.a], bodies[each.b]
        a.shift += each.normal * (each.position_impulse * a.inverse_mass)
        b.shift -= each.normal * (each.position_impulse * b.inverse_mass)


@kernel
def _store_impulses(world: World, constraints: Table[ContactConstraint]) -> None:
    for each in constraints:
        if each.contact >= 0:
            normal, tangent = (
                (0.0, 0.0) if each.bounces else (each.normal_impulse, each.tangent_impulse)
            )
            contact = world.contacts.current[each.contact]
            store_impulses(contact, normal, tangent, each.position_impulse)


@kernel
def solve(world: World) -> None:
    """Give each solver body its shift and final velocity, and each contact its impulses."""
    solver, passes = world.solver, world.settings.iterations
    extra_passes = _find_high_ratios(solver)
    _warm_start(solver.isolated, solver.bodies)
    _warm_start(solver.constraints, solver.bodies)
    _solve_velocities(solver, passes, extra_passes)
    _shift_bodies(world)
    _aim_at_rest(solver.isolated, world.step.dt)
    _aim_at_rest(solver.constraints, world.step.dt)
    _solve_velocities(solver, passes, extra_passes)
    _ease_crowds(solver.constraints, solver.bodies)
    _solve_positions(solver, extra_passes)
    _store_impulses(world, solver.isolated)
    _store_impulses(world, solver.constraints)
