"""Sees that the solver gives no island more energy than it can have come by.

Gauss-Seidel loses energy at every step, but it starts from last step's impulses. Those of an old
impact or of a pinch can be far too large, and a few passes don't take them back. And Newton's
law of restitution can itself add energy where several contacts meet.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.tolerances import CRUSH_SINE
from ..base.vectors import dot, length
from ..state.bodies import KINEMATIC
from ..state.rows import belt_speed, flags_of, gravity_of, row_of, surface_velocity
from ..state.solver import ContactConstraint, Island, Solver
from ..state.world import World
from .islands import island_of

ENERGY_SLACK = 1.001
"""The solver may raise an island's root-mean-square speed by this factor."""


@inline
def _measure(solver: Solver) -> None:
    """With v the starting velocities and Δ their change: Σ m v², Σ m v · Δ and Σ m Δ²."""
    for island in solver.islands:
        island.before = island.work = island.change = island.drive = 0.0
    for number in solver.joined:
        body, start = solver.bodies[number], solver.starts[number].velocity
        island, change = island_of(solver, number), body.velocity - start
        mass = 1.0 / body.inverse_mass
        island.before += mass * dot(start, start)
        island.work += mass * dot(start, change)
        island.change += mass * dot(change, change)


@inline
def _gains(island: Island) -> bool:
    """|v + Δ| may exceed |v| by what moving surfaces add, in the norm that masses weigh."""
    most = math.sqrt(island.before) * ENERGY_SLACK + island.drive
    return island.before + 2.0 * island.work + island.change > most * most


@inline
def _allow_for(world: World, each: ContactConstraint) -> None:
    """Moving surfaces and pushes add energy. So do gravity during a bounce, and a bounce over 1."""
    island, contact = island_of(world.solver, each.a), world.contacts.current[each.contact]
    speed = world.solver.starts[each.a].pushed + world.solver.starts[each.b].pushed
    for index in (contact.row, contact.other_row):
        speed += abs(belt_speed(world, index))
        if flags_of(world, index) & KINEMATIC:
            # A wedge of them squirts a body out at up to 1 / CRUSH_SINE of their speed.
            speed += length(surface_velocity(world, index, contact.point)) / CRUSH_SINE
        if each.bounces:
            speed += length(gravity_of(world, index)) * world.step.dt
            if row_of(world, index).shape.bounce > 1.0:
                speed = FAR
    island.drive = max(island.drive, speed * math.sqrt(island.mass))


@kernel
def limit_energy(world: World) -> bool:
    """Scale back the impulses of each island that gains, and cancel its bounces. False for none."""
    solver, gains = world.solver, False
    _measure(solver)
    for island in solver.islands:
        gains |= _gains(island)
    if not gains:
        return False
    for each in solver.constraints:
        if each.contact >= 0:
            _allow_for(world, each)
    for island in solver.islands:
        island.share = 1.0
        if _gains(island):
            least = max(-island.work, island.drive * math.sqrt(island.change)) / island.change
            island.share = min(least, 1.0)
    for each in solver.constraints:
        share = island_of(solver, each.a).share
        each.normal_impulse *= share
        each.tangent_impulse *= share
        if share < 1.0 and each.bounces:
            each.target_speed = min(each.target_speed, 0.0)
    for number in solver.joined:
        body, start = solver.bodies[number], solver.starts[number].velocity
        if island_of(solver, number).share < 1.0:
            body.velocity = start + (body.velocity - start) * island_of(solver, number).share
    return True
