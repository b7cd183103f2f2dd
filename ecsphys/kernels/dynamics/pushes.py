"""Gives the solvers the pushes that characters have planned.

A push is a motor between the body and the character's floor. It aims for the character's speed,
and its impulse is at most the character's force × dt.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.vectors import dot
from ..continuous.floors import is_light
from ..rigid.bodies import is_rigid
from ..rigid.pushes import add_push
from ..state.bodies import ASLEEP, DYNAMIC, RIGID, VOID
from ..state.contacts import DEEPEST, ECHO, IGNORED
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import flags_of, row_of, walker_plan
from ..state.world import World
from .solver_bodies import solver_body_of


@inline
def is_movable(world: World, index: int) -> bool:
    return index >= 0 and flags_of(world, index) & (DYNAMIC | VOID | ASLEEP) == DYNAMIC


@inline
def _needs_rigid(world: World, index: int) -> bool:
    return is_rigid(world, index) or (
        flags_of(world, index) & RIGID != 0 and len(world.rigid.bodies) > 0
    )


@inline
def _add_constraint(world: World, plan: Plan, floor: int, speed: float, force: float) -> None:
    solver = world.solver
    a, b = solver_body_of(world, plan.push_row), solver_body_of(world, floor) if floor >= 0 else 0
    each = solver.pushes.push()
    each.a, each.b, each.contact, each.normal = a, b, -1, plan.push_way
    each.effective_mass = 1.0 / (solver.bodies[a].inverse_mass + solver.bodies[b].inverse_mass)
    each.target_speed = each.restitution_speed = speed
    each.rounding = 0.0
    each.most, each.overlap, each.over_relaxation = force * world.step.dt, -FAR, 1.0
    each.normal_impulse = each.tangent_impulse = each.position_impulse = 0.0
    each.friction = each.target_tangent_speed = each.tangent_speed = 0.0
    each.touching, each.bounces = True, False
    solver.bodies[a].constraints += 1
    solver.bodies[b].constraints += b != 0
    solver.starts[a].pushed += abs(speed) + abs(plan.push_speed)


@inline
def _push(world: World, plan: Plan) -> None:
    """The floor takes the reaction if it is dynamic, and in the same solver. A light one would
    slip from under the character, and be driven back without end.

    Of two characters that push each other, the stronger pushes with the difference.
    """
    floor, rigid = body_row(world, plan.state.floor_row), _needs_rigid(world, plan.push_row)
    reacts = is_movable(world, floor) and _needs_rigid(world, floor) == rigid
    if not reacts or floor == plan.push_row or is_light(world, plan.row, floor):
        floor = -1
    carried = dot(row_of(world, floor).velocity, plan.push_way) if floor >= 0 else 0.0
    force, rival = plan.push_force, walker_plan(world, plan.push_row)
    if rival >= 0 and world.plans.items[rival].push_row == plan.row:
        force = max(force - world.plans.items[rival].push_force, 0.0)
    if rigid:
        add_push(world, plan, floor, plan.push_speed - carried, force)
    else:
        _add_constraint(world, plan, floor, plan.push_speed - carried, force)


@kernel
def list_pushes(world: World) -> None:
    """In the order of the contacts, which is the entities'."""
    world.solver.pushes.clear()
    pushing = False
    for plan in world.plans.items:
        pushing |= plan.walks and plan.push_row >= 0
    if not pushing:
        return
    for contact in world.contacts.current:
        if contact.flags & (DEEPEST | IGNORED | ECHO) != DEEPEST:
            continue
        for index, other in ((contact.row, contact.other_row), (contact.other_row, contact.row)):
            number = walker_plan(world, index)
            if (
                number >= 0
                and world.plans.items[number].push_row == other
                and is_movable(world, other)
            ):
                _push(world, world.plans.items[number])
