"""Conjugate gradients, for the islands whose masses are too unlike for Gauss-Seidel.

Between a heavy body and a wall, a light one passes on only its share of the mass in each pass, so a
ratio of 1,000 would take thousands. Conjugate gradients solve a chain of n contacts in n steps,
whatever the masses. They work on the impulses that are strictly within their bounds. One that
reaches a bound is left there, and the search starts again.
"""

from ..base.decorators import inline, kernel
from ..base.limits import CONJUGATE_BUDGET, FAR, FEWEST_CONJUGATE_STEPS
from ..base.memory import Vec
from ..base.tolerances import CRUSH_SINE, HIGH_MASS_RATIO
from ..base.vectors import ZERO, dot, length, perpendicular
from ..state.solver import ContactConstraint, Island, Solver, Unknown
from .islands import SMALL_ISLAND

HEAP, HEAP_RATIO = 128, 128.0
"""An island of more bodies is judged by its mean mass, unless its masses differ by this much."""

CONVERGED = 1e-24
"""Conjugate gradients stop when the squared error has fallen to this share."""

ROUNDING = 1e-10
"""Errors under this share of the speed that an impulse gives are left. Chasing them would shift
load between redundant contacts, and take the grip from some."""

TRUSTED = 4.0
"""Conjugate gradients may move a body by this many times all the errors that they mend."""

REDUNDANT = 1e-8
"""Impulses that move their bodies by under this share of what each would alone cancel out."""


@inline
def is_uneven(island: Island) -> bool:
    """A heap's own depth is as hard on the passes as a body of a few times its mean mass is."""
    if island.bodies > HEAP and island.lightest < HEAP_RATIO * island.heaviest:
        return island.bodies > HIGH_MASS_RATIO * island.heaviest * island.mass
    return island.lightest > HIGH_MASS_RATIO * island.heaviest


@inline
def is_uneven_heap(island: Island) -> bool:
    return island.bodies > SMALL_ISLAND and is_uneven(island)


@inline
def _add_unknown(
    solver: Solver, each: ContactConstraint, axis: Vec, residual: float, below: float, above: float
) -> None:
    """`below` and `above` are how far the impulse may change, down and up."""
    unknown = solver.unknowns.push()
    unknown.a, unknown.b, unknown.axis, unknown.mass = each.a, each.b, axis, each.effective_mass
    unknown.residual, unknown.below, unknown.above = residual, below, above
    unknown.change = unknown.direction = 0.0
    unknown.free = (below > 0.0 or residual > 0.0) and (above > 0.0 or residual < 0.0)


@inline
def _pose(solver: Solver, each: ContactConstraint, positions: bool) -> None:
    a, b, normal = solver.bodies[each.a], solver.bodies[each.b], each.normal
    if positions:
        left = each.overlap - dot(a.shift - b.shift, normal)
        _add_unknown(solver, each, normal, left, each.position_impulse, FAR)
        return
    relative, tangent = a.velocity - b.velocity, perpendicular(normal)
    short, impulse = each.target_speed - dot(relative, normal), each.normal_impulse
    _add_unknown(solver, each, normal, short, impulse, each.most - impulse)
    most, slip = (
        each.friction * each.normal_impulse,
        each.target_tangent_speed - dot(relative, tangent),
    )
    _add_unknown(
        solver, each, tangent, slip, most + each.tangent_impulse, most - each.tangent_impulse
    )


@inline
def _response(solver: Solver, unknown: Unknown) -> float:
    return dot(solver.responses[unknown.a] - solver.responses[unknown.b], unknown.axis)


@kernel
def _respond(solver: Solver) -> None:
    """The velocities that the direction's impulses would give the bodies: M⁻¹ Jᵀ p."""
    responses, bodies = solver.responses, solver.bodies
    for unknown in solver.unknowns:
        responses[unknown.a] = responses[unknown.b] = ZERO
    for unknown in solver.unknowns:
        push = unknown.axis * unknown.direction
        responses[unknown.a] += push * bodies[unknown.a].inverse_mass
        responses[unknown.b] -= push * bodies[unknown.b].inverse_mass


@kernel
def _descend(solver: Solver, steps: int) -> None:
    """Minimise ½ λᵀ J M⁻¹ Jᵀ λ - λ · residual. No step raises it, so none adds energy."""
    unknowns, before, first = solver.unknowns, FAR, 0.0
    for _ in range(steps):
        error = 0.0
        for unknown in unknowns:
            error += unknown.mass * unknown.residual * unknown.residual if unknown.free else 0.0
        first = max(first, error)
        if error <= CONVERGED * first:
            return
        for unknown in unknowns:
            wanted = unknown.mass * unknown.residual + unknown.direction * (error / before)
            unknown.direction = wanted if unknown.free else 0.0
        _respond(solver)
        curvature, scale, room, blocking = 0.0, 0.0, FAR, 0
        for number in range(len(unknowns)):
            unknown = unknowns[number]
            direction = unknown.direction
            curvature += direction * _response(solver, unknown)
            scale += direction * direction / unknown.mass
            left = (
                unknown.above - unknown.change
                if direction > 0.0
                else unknown.below + unknown.change
            )
            if left < room * abs(direction):
                room, blocking = max(left, 0.0) / abs(direction), number
        if curvature <= REDUNDANT * scale and room * curvature >= error:
            return  # the contacts contradict each other, as under a press
        stride = min(room, error / curvature) if curvature > 0.0 else room
        if not stride < FAR:
            return
        for unknown in unknowns:
            unknown.change += stride * unknown.direction
            unknown.residual -= stride * _response(solver, unknown)
        before = error
        if stride == room:
            unknowns[blocking].free, before = False, FAR


@kernel
def _trusted_share(solver: Solver, reach: float, mass: float) -> float:
    """Contacts that nearly line up can be met only by flinging a body out sideways. Don't.

    Those that contradict each other move nothing, but their stress would fling a body later.
    """
    for unknown in solver.unknowns:
        unknown.direction = unknown.change
    _respond(solver)
    most = 0.0
    for unknown in solver.unknowns:
        most = max(most, length(solver.responses[unknown.a]), length(solver.responses[unknown.b]))
        most = max(most, abs(unknown.change) * CRUSH_SINE / mass)
    return reach / most if most > reach else 1.0


@inline
def _apply(
    solver: Solver, each: ContactConstraint, place: int, share: float, positions: bool
) -> None:
    a, b, change = (
        solver.bodies[each.a],
        solver.bodies[each.b],
        solver.unknowns[place].change * share,
    )
    if positions:
        each.position_impulse += change
        a.shift += each.normal * (change * a.inverse_mass)
        b.shift -= each.normal * (change * b.inverse_mass)
        return
    sideways = solver.unknowns[place + 1].change * share
    each.normal_impulse += change
    each.tangent_impulse += sideways
    push = each.normal * change + perpendicular(each.normal) * sideways
    a.velocity += push * a.inverse_mass
    b.velocity -= push * b.inverse_mass


@inline
def run_of_island(solver: Solver, first: int) -> int:
    """Where the listed constraints of one island end."""
    listed, stop = solver.unsolved.items, first
    while stop < len(listed) and listed[stop].key == listed[first].key:
        stop += 1
    return stop


@kernel
def solve_high_ratios(solver: Solver, positions: bool) -> None:
    """Improve the listed islands' impulses: those that move bodies, or those that set speeds."""
    listed, first = solver.unsolved.items, 0
    while first < len(listed):
        stop = run_of_island(solver, first)
        if solver.islands[listed[first].key].solved or not is_uneven(
            solver.islands[listed[first].key]
        ):
            first = stop
            continue
        solver.unknowns.clear()
        for number in range(first, stop):
            _pose(solver, solver.constraints[listed[number].index], positions)
        count, errors, given = len(solver.unknowns), 0.0, 0.0
        for unknown in solver.unknowns:
            errors += abs(unknown.residual) if unknown.free else 0.0
            given = max(given, unknown.below / unknown.mass)
        if errors <= ROUNDING * given:
            first = stop
            continue
        _descend(solver, FEWEST_CONJUGATE_STEPS + min(2 * count, CONJUGATE_BUDGET // count))
        share = _trusted_share(solver, TRUSTED * errors, solver.islands[listed[first].key].mass)
        for number in range(first, stop):
            place = (number - first) * (1 if positions else 2)
            _apply(solver, solver.constraints[listed[number].index], place, share, positions)
        first = stop
