"""Plans the push of a character that has a `push_force`.

It walks no further than the body in its way, and passes on none of its own momentum. The body is
instead given the impulse that would bring it to the character's speed, up to force × dt.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import CEILING, REST_GAP, SAME_SPEED
from ..base.vectors import ZERO, cross, dot, is_zero, length, unit
from ..search.filter import Filter, with_roles, with_skipped
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC
from ..state.character import CharacterState
from ..state.plans import Plan
from ..state.rows import (
    centroid_of,
    entity_of,
    gravity_of,
    inverse_inertia_of,
    row_of,
    surface_velocity,
    traits_of,
)
from ..state.world import World
from .hits import report_hit


@inline
def _set_impulse(world: World, plan: Plan, was: CharacterState, way: Vec, wanted: float) -> None:
    """What friction and other bodies took from the last push, they will take from this one."""
    hit, dt = world.plans.pushed, world.step.dt
    point, entity = world.probe.origin + hit.point, entity_of(world, hit.row)
    arm = cross(point - centroid_of(world, hit.row), way)
    give = 1.0 / row_of(world, hit.row).mass + arm * arm * inverse_inertia_of(world, hit.row)
    speed = dot(surface_velocity(world, hit.row, point), way)
    lost = max(was.push_speed - speed, 0.0) if was.pushing and was.push_entity == entity else 0.0
    most = traits_of(world, plan.row).character.push_force * dt
    impulse = min(max((wanted - speed + lost) / give, 0.0), most)
    plan.push, plan.push_torque, plan.push_row = way * impulse, arm * impulse, hit.row
    plan.state.pushing, plan.state.push_entity = True, entity
    plan.state.push_speed = speed + impulse * give


@kernel
def plan_push(world: World, filter: Filter, plan: Plan, was: CharacterState, velocity: Vec) -> Vec:
    """Look along `velocity` for a body. It gives how much of that velocity the body holds back."""
    up, dt, shape = world.probe.up, world.step.dt, row_of(world, plan.row).shape
    if not traits_of(world, plan.row).character.has_push_force or is_zero(velocity * dt):
        return ZERO
    # A body that gathers speed gets a little ahead, so the character may catch up with it.
    stride = length(velocity) * dt
    spare = REST_GAP * shape.scale + (min(stride, shape.slow_move) if was.pushing else 0.0)
    bodies = with_roles(filter, DYNAMIC, DYNAMIC)
    bodies = with_skipped(bodies, was.floor_entity if was.on_floor else -1)
    reach = unit(velocity) * (stride + spare)
    stop = sweep(world, bodies, plan.position, reach, 0.0)
    if stop < 0:
        return ZERO
    hit = world.sweep.hits[stop]
    upness = dot(hit.normal, up)
    if not is_zero(up) and not CEILING < upness < world.probe.floor_cosine:
        return ZERO
    way = unit(up * upness - hit.normal)
    own, gap = dot(velocity, way), dot(reach, way) * hit.fraction
    known = was.pushing and was.push_entity == entity_of(world, hit.row)
    if own <= 0.0 or (not known and gap > own * dt + REST_GAP * shape.scale):
        return ZERO
    world.plans.pushed = hit
    floor = dot(plan.floor_velocity, way)
    _set_impulse(world, plan, was, way, own + floor)
    theirs = surface_velocity(world, hit.row, world.probe.origin + hit.point)
    ahead = dot(theirs - gravity_of(world, hit.row) * dt, way) - floor
    plan.lag = way * (own - min(max(ahead, 0.0), own))
    return way * (own - (gap / dt if known and ahead <= own + SAME_SPEED else min(gap / dt, own)))


@inline
def finish_push(world: World, plan: Plan) -> None:
    """Once the character has moved. If terrain has stopped it, it never got to the body."""
    state = plan.state
    if state.pushing and dot(plan.pressed, plan.push) < 0.0 and state.on_wall:
        state.pushing, state.push_entity, state.push_speed = False, 0, 0.0
        plan.push_row = -1
    elif state.pushing:
        report_hit(world, world.plans.pushed, plan.velocity, 0.0)
        plan.floor_velocity -= plan.lag
        state.on_wall = True
