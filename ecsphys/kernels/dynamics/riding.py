"""Has a character follow what the solvers have done to its dynamic floor.

Its plan has carried it as far as the floor set out to go. A push, a hit or friction changes that.
"""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular, unit
from ..continuous.character import up_of
from ..rigid.bodies import slot_of
from ..state.bodies import JOINTED, ROTATES
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import flags_of, gravity_of, row_of, traits_of
from ..state.world import World
from .pushes import is_movable
from .solver_bodies import walker_plan


@inline
def _motion_under(world: World, plan: Plan, floor: int) -> tuple[Vec, Vec]:
    """The shift that the solvers have given a character's spot of its floor, and its velocity."""
    if not flags_of(world, floor) & ROTATES:
        row = row_of(world, floor)
        if row.slot == 0:
            return ZERO, row.velocity
        return world.solver.bodies[row.slot].shift, world.solver.bodies[row.slot].velocity
    body = world.rigid.bodies[slot_of(world.rigid, floor)]
    across = perpendicular(plan.position + plan.state.floor_point - body.centroid)
    return body.shift + across * body.turn, body.velocity + across * body.spin


@inline
def _throw(world: World, plan: Plan, under: Vec, up: Vec) -> None:
    """A floor that stops rising throws its rider, if that would fly further than it can snap."""
    row, character = row_of(world, plan.row), traits_of(world, plan.row).character
    rise, gravity = (
        dot(world.solver.bodies[row.slot].velocity, up),
        length(gravity_of(world, plan.row)),
    )
    least = math.sqrt(2.0 * gravity * max(character.snap, row.shape.margin))
    parts = rise - dot(under, up) > gravity * world.step.dt
    if parts and rise > least > 0.0 and not plan.state.clinging:
        carried = up * dot(plan.floor_velocity, up)
        world.solver.starts[row.slot].velocity -= carried
        state = character.state
        state.on_floor, state.floor_velocity = False, plan.floor_velocity - carried


@kernel
def carry_riders(world: World) -> None:
    """Before they are placed. The plans of a stack come from its foot upwards."""
    for plan in world.plans.items:
        rides = walker_plan(world, plan.row) >= 0 and plan.state.on_floor
        floor = body_row(world, plan.state.floor_row) if rides else -1
        if is_movable(world, floor) and not flags_of(world, plan.row) & JOINTED:
            up, (shift, under) = up_of(world, plan.row), _motion_under(world, plan, floor)
            shift -= up * dot(shift, up)
            if not is_zero(shift):
                # What has pushed its floor may have pushed it as well.
                rider, way = world.solver.bodies[row_of(world, plan.row).slot], unit(shift)
                rider.shift += way * max(length(shift) - max(dot(rider.shift, way), 0.0), 0.0)
            _throw(world, plan, under, up)
