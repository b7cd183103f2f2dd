"""Finds the wall that a character touches, whether or not it pushes on it."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import CEILING, REST_GAP, SAME_SHARE, SMOOTH_COSINE
from ..base.vectors import UP, ZERO, dot, is_zero, length, perpendicular
from ..search.filter import Filter, with_roles
from ..search.neighbourhood import gather
from ..search.sweep import sweep
from ..state.bodies import SOLIDS
from ..state.plans import Plan
from ..state.rows import row_of
from ..state.search import SweepHit
from ..state.world import World
from .walking import is_floor


@inline
def _is_wall(world: World, filter: Filter, plan: Plan, hit: SweepHit) -> bool:
    if is_zero(world.probe.up):
        return True
    if plan.state.clinging and dot(hit.normal, plan.state.floor_normal) >= SMOOTH_COSINE:
        return False
    if dot(hit.normal, world.probe.up) <= CEILING:
        return False
    return not is_floor(world, filter, hit, plan.position)


@kernel
def touched_wall(world: World, filter: Filter, plan: Plan) -> Vec:
    """Its normal, or zero. Of several it is the one most in the way, or else that towards +x."""
    solids, up = with_roles(filter, SOLIDS, SOLIDS), world.probe.up
    reach, top_down = REST_GAP * row_of(world, plan.row).shape.scale, is_zero(up)
    if top_down and gather(world, solids, plan.position, reach, 0):
        return ZERO
    side = perpendicular(UP if top_down else plan.state.floor_normal if plan.state.clinging else up)
    side = -side if side.x < 0.0 else side
    wall, least = ZERO, FAR
    for number in range(4 if top_down else 2):
        way = (side if number < 2 else UP) * (-reach if number & 1 else reach)
        stop = sweep(world, solids, plan.position, way, 0.0)
        if stop >= 0 and _is_wall(world, filter, plan, world.sweep.hits[stop]):
            normal = world.sweep.hits[stop].normal
            if dot(plan.given_velocity, normal) < least - SAME_SHARE * length(plan.given_velocity):
                wall, least = normal, dot(plan.given_velocity, normal)
    return wall
