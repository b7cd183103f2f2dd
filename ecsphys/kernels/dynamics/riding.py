"""Has a character follow what the solvers have done to its floor, and to the body that it pushes.

Its plan has taken those to go as far as they set out to. A push, a hit or friction changes that.
"""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular, unit
from ..continuous.character import up_of
from ..continuous.floors import is_light
from ..rigid.bodies import slot_of
from ..state.bodies import JOINTED, ROTATES
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import flags_of, gravity_of, row_of, traits_of, walker_plan
from ..state.world import World
from .pushes import is_movable

JOSTLED = 0.1
"""The share of a margin by which other bodies may move a pusher that is still free to follow."""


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


@inline
def _follow_of(world: World, plan: Plan) -> Vec:
    """A pusher walks on as far as the body has made way."""
    way, own, other = plan.push_way, row_of(world, plan.row), row_of(world, plan.push_row)
    shift = world.solver.bodies[own.slot].shift
    room = dot(other.position - own.position - shift, way) - plan.push_reach
    if other.flags & ROTATES:
        body, arms = world.rigid.bodies[slot_of(world.rigid, plan.push_row)], plan.push_arms
        room = dot(body.centroid + body.shift - own.position - shift, way) - plan.push_reach
        room += min(body.turn * arms.x, body.turn * arms.y)
    elif other.slot:
        room += dot(world.solver.bodies[other.slot].shift, way)
    # One that another body has put back or aside would walk into that.
    up = up_of(world, plan.row)
    aside = shift - up * dot(shift, up) - way * max(dot(shift, way), 0.0)
    is_free = length(aside) < JOSTLED * own.shape.margin
    return way * max(min(room, dot(plan.held, way) * world.step.dt), 0.0) if is_free else ZERO


@inline
def _is_loose_pusher(world: World, plan: Plan) -> bool:
    walks = walker_plan(world, plan.row) >= 0 and not flags_of(world, plan.row) & JOINTED
    return walks and is_movable(world, plan.push_row)


@inline
def _ride(world: World, plan: Plan, floor: int) -> None:
    up, (shift, under) = up_of(world, plan.row), _motion_under(world, plan, floor)
    rider = world.solver.bodies[row_of(world, plan.row).slot]
    state, shift = traits_of(world, plan.row).character.state, shift - up * dot(shift, up)
    state.carried += up * dot(rider.velocity - state.carried, up)
    if not (is_zero(shift) or is_light(world, plan.row, floor)):
        # What has pushed its floor may have pushed it as well.
        way = unit(shift)
        rider.shift += way * max(length(shift) - max(dot(rider.shift, way), 0.0), 0.0)
    _throw(world, plan, under, up)


@kernel
def carry_characters(world: World) -> None:
    """Before they are placed. The plans of a stack come from its foot upwards."""
    follows = world.solver.responses
    follows.resize(max(len(follows), len(world.plans.items)))
    for number in range(len(world.plans.items)):
        plan = world.plans.items[number]
        follows[number] = _follow_of(world, plan) if _is_loose_pusher(world, plan) else ZERO
    for number in range(len(world.plans.items)):
        plan = world.plans.items[number]
        if not is_zero(follows[number]):
            world.solver.bodies[row_of(world, plan.row).slot].shift += follows[number]
        rides = walker_plan(world, plan.row) >= 0 and plan.state.on_floor
        floor = body_row(world, plan.state.floor_row) if rides else -1
        if is_movable(world, floor) and not flags_of(world, plan.row) & JOINTED:
            _ride(world, plan, floor)
