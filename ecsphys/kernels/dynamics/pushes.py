"""Gives bodies the pushes that characters have planned, as forces within the solvers."""

from ..base.decorators import inline, kernel
from ..base.vectors import length
from ..rigid.bodies import add_kick, is_rigid
from ..state.bodies import ASLEEP, DYNAMIC, RIGID, VOID, WALKS
from ..state.contacts import DEEPEST, IGNORED
from ..state.plans import Plan
from ..state.rows import flags_of, plan_number, row_of
from ..state.world import World
from .solver_bodies import solver_body_of


@inline
def _push(world: World, plan: Plan) -> None:
    index = plan.push_row
    change = plan.push / row_of(world, index).mass
    if is_rigid(world, index) or (flags_of(world, index) & RIGID and len(world.rigid.bodies)):
        add_kick(world, index, change, plan.push_torque)
    else:
        slot = solver_body_of(world, index)
        world.solver.bodies[slot].velocity += change
        world.solver.starts[slot].pushed += length(change)


@kernel
def apply_pushes(world: World) -> None:
    """After the constraints are aimed, and in the order of the contacts, which is the entities'."""
    pushing = False
    for plan in world.plans.items:
        pushing |= plan.walks and plan.push_row >= 0
    for number in range(len(world.contacts.current) if pushing else 0):
        contact = world.contacts.current[number]
        if contact.flags & (DEEPEST | IGNORED) != DEEPEST:
            continue
        for index, other in ((contact.row, contact.other_row), (contact.other_row, contact.row)):
            walks = flags_of(world, index) & (WALKS | VOID) == WALKS
            movable = flags_of(world, other) & (DYNAMIC | VOID | ASLEEP) == DYNAMIC
            if walks and movable and plan_number(world, index) >= 0:
                plan = world.plans.items[plan_number(world, index)]
                if plan.walks and plan.push_row == other:
                    _push(world, plan)
