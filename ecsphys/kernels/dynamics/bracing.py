"""Braces the projection solver's light bodies, as `rigid/bracing.py` does the rigid solver's."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..rigid.bracing import approach_of, braced_mass, braced_share, old_depth
from ..state.rows import gravity_of, margin_between
from ..state.solver import ContactConstraint
from ..state.world import World
from .conjugate import is_uneven_heap
from .contact_constraint import rows_of, set_mass
from .islands import island_of


@inline
def _before_gravity(world: World, number: int) -> Vec:
    body = world.solver.bodies[number]
    return body.velocity - gravity_of(world, body.row) * world.step.dt


@inline
def _note_constraint(world: World, each: ContactConstraint) -> None:
    solver = world.solver
    a, b = solver.bodies[each.a].row, solver.bodies[each.b].row
    depth = old_depth(world, a, b, each.normal, each.overlap)
    if depth > 0.0:
        for own, other, towards in ((each.a, each.b, -each.normal), (each.b, each.a, each.normal)):
            index, start = solver.bodies[own].row, solver.starts[own]
            mass = braced_mass(world, index, a + b - index, depth, each.normal_impulse)
            if mass > start.braced:
                velocity, start.braced = _before_gravity(world, own), mass
                start.approach = approach_of(velocity, _before_gravity(world, other), towards)


@inline
def _brace(world: World, number: int) -> None:
    """It has moved already, so the change of its velocity shifts it too."""
    body, start = world.solver.bodies[number], world.solver.starts[number]
    share = braced_share(start.braced, island_of(world.solver, number).heaviest, body.inverse_mass)
    change = (start.approach + gravity_of(world, body.row) * world.step.dt) * (share - 1.0)
    body.shift = change * world.step.dt
    body.velocity = start.velocity = body.velocity + change
    body.inverse_mass *= share


@kernel
def brace_bodies(world: World) -> None:
    """Once the islands are known. Only those that bear a load on terrain are braced."""
    solver, wanted = world.solver, False
    for number in range(1, len(solver.islands)):
        wanted |= is_uneven_heap(solver.islands[number])
    if not (wanted and world.step.moved):
        return
    for number in solver.joined:
        solver.starts[number].braced, island_of(solver, number).grounded = 0.0, False
    for each in solver.constraints:
        island = island_of(solver, each.a)
        island.grounded |= each.b == 0 and each.normal_impulse > 0.0
        if each.b != 0 and each.contact >= 0 and is_uneven_heap(island):
            _note_constraint(world, each)
    for number in solver.joined:
        gains = solver.starts[number].braced * solver.bodies[number].inverse_mass > 1.0
        if gains and island_of(solver, number).grounded:
            _brace(world, number)
    for each in solver.constraints:
        a, b = solver.bodies[each.a], solver.bodies[each.b]
        if is_uneven_heap(island_of(solver, each.a)):
            first, second = rows_of(world, each)
            set_mass(each, a.inverse_mass + b.inverse_mass, margin_between(first, second))
