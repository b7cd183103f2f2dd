"""Keeps the bounces among very unlike masses from flinging the light bodies.

A light body that bounces off one heavy neighbour would have to drive the next ahead of it, or be
squirted out between them. So in a heap the hits are solved with no bounce, and then each pair
bounces alone.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.tolerances import SAME_SHARE
from ..base.vectors import ZERO, dot
from ..contacts.materials import contact_material
from ..state.rows import surface_velocity
from ..state.solver import ContactConstraint, Solver
from ..state.world import World
from .conjugate import is_uneven, is_uneven_heap
from .islands import island_of

OPPOSED = -0.3
"""A body is pinched along a normal if its other normals add up to less than this along that."""


@kernel
def dull_speed(world: World, each: ContactConstraint) -> float:
    """The target that a bounce would have with no restitution: the speed of its terrain."""
    if each.b:
        return 0.0
    contact = world.contacts.current[each.contact]
    terrain = contact.row + contact.other_row - world.solver.bodies[each.a].row
    return dot(surface_velocity(world, terrain, contact.point), each.normal)


@inline
def _grip(world: World, each: ContactConstraint) -> None:
    """It doesn't bounce off terrain, since it could leave a notch only by slipping."""
    each.friction = contact_material(world, world.contacts.current[each.contact]).friction
    if each.b == 0 and each.friction > 0.0:
        each.restitution_speed = dull_speed(world, each)


@kernel
def grip_pinched(world: World) -> None:
    """Give friction back to each bounce on a light body that is pinched, or it is squirted out."""
    solver, sums, wanted = world.solver, world.solver.responses, False
    for number in range(1, len(solver.islands)):
        wanted |= is_uneven(solver.islands[number])
    if not wanted:
        return
    sums.resize(len(solver.bodies))
    for number in solver.joined:
        sums[number] = ZERO
    for each in solver.constraints:
        sums[each.a] += each.normal
        sums[each.b] -= each.normal
    for each in solver.constraints:
        if each.bounces and is_uneven(island_of(solver, each.a)):
            own, other = solver.bodies[each.a].inverse_mass, solver.bodies[each.b].inverse_mass
            first, second = dot(sums[each.a], each.normal), -dot(sums[each.b], each.normal)
            slack = SAME_SHARE * own  # a mass may be a sum, with its rounding
            first = first if own + slack >= other else FAR
            second = second if other + slack >= own else FAR
            if min(first, second) < 1.0 + OPPOSED:
                _grip(world, each)


@inline
def _is_deferred(solver: Solver, each: ContactConstraint) -> bool:
    return each.bounces and not each.elastic and is_uneven_heap(island_of(solver, each.a))


@kernel
def defer_bounces(world: World) -> bool:
    """Before the second round. False if there are none to defer."""
    solver, wanted, found = world.solver, False, False
    for number in range(1, len(solver.islands)):
        wanted |= is_uneven_heap(solver.islands[number])
    for number in range(len(solver.constraints) if wanted else 0):
        each = solver.constraints[number]
        if _is_deferred(solver, each):
            each.target_speed, found = dull_speed(world, each), True
    return found


@kernel
def bounce_in_turn(solver: Solver) -> None:
    """After it. Each pair parts as it would alone, and hits its neighbours in the next step."""
    for each in solver.constraints:
        if _is_deferred(solver, each):
            a, b = solver.bodies[each.a], solver.bodies[each.b]
            short = each.restitution_speed - dot(a.velocity - b.velocity, each.normal)
            impulse = each.effective_mass * min(
                max(short, 0.0), each.restitution_speed - each.target_speed
            )
            each.normal_impulse += impulse
            a.velocity += each.normal * (impulse * a.inverse_mass)
            b.velocity -= each.normal * (impulse * b.inverse_mass)
