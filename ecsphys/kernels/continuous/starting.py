"""Begins a body's plan."""

from ..base.decorators import inline, kernel
from ..base.vectors import ZERO
from ..broad.crowding import is_crowded
from ..search.filter import IN_CROWD, Filter
from ..state.plans import Plan
from ..state.rows import detail_of, row_of
from ..state.world import World


@inline
def plan_filter(
    world: World, index: int, roles: int, blocking: int, options: int, skipped: int
) -> Filter:
    """Others start where their step began. With no response to follow, nothing stops a body."""
    blocking = blocking if world.step.responding else 0
    options |= IN_CROWD if is_crowded(world, index) else 0
    return Filter(roles, blocking, row_of(world, index).shape.mask, options, -1, skipped, 1.0, 0.0)


@kernel
def add_plan(world: World, index: int) -> Plan:
    """One in which nothing has happened yet."""
    row, plans = row_of(world, index), world.plans
    plans.numbers.resize(len(world.bodies.rows))
    plans.numbers[index] = len(plans.items)
    plan = plans.items.push()
    plan.row, plan.stepped_on, plan.sunk = index, -1, 0.0
    plan.angle = plan.given_angle = detail_of(world, index).angle
    plan.spent = plan.walks = plan.rewinds = plan.state.crushed = False
    plan.position = plan.floor_velocity = plan.pressed = ZERO
    plan.velocity = plan.given_velocity = row.velocity
    plan.given_position = row.position
    return plan


@inline
def drop_plan(world: World) -> None:
    """Nothing came of the latest."""
    world.plans.items.resize(len(world.plans.items) - 1)
