"""Works out where fast bodies, characters and projectiles end their step.

Detection only plans, so a game may still ignore a hit.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.sorting import add_key, sort_keys
from ..base.vectors import ZERO, is_zero, length
from ..broad.proxies import marks_of
from ..contacts.unions import collide_gathered
from ..geometry.placement import probe_body
from ..search.filter import STRICT, TWO_WAY, Filter, with_rewind, with_roles, with_skipped
from ..search.neighbourhood import gather_near, passes_near_anything, swings_near_anything
from ..search.piercing import start_piercing, stop_piercing
from ..state.bodies import ASLEEP, DYNAMIC, RIGID, ROTATES, SENSOR, SOLIDS, TERRAIN, VOID, WALKS
from ..state.grid import HALTED, NEAR_TERRAIN, SWEEPING
from ..state.parts import root_entity, root_of
from ..state.plans import Plan
from ..state.rows import (
    centroid_of,
    check_limits,
    detail_of,
    entity_of,
    flags_of,
    move_of,
    plan_number,
    row_of,
    swings_far,
    traits_of,
)
from ..state.world import World
from .character import plan_character
from .floors import moving_floor, turning_floor
from .ledges import level_path
from .meetings import forget_stopped, list_stopped
from .slide import MATERIALS, REPORTS, TO_IMPACT, move_and_slide
from .starting import add_plan, drop_plan, plan_filter
from .swinging import plan_swung, push_aside
from .turning import plan_turn, pose_probe

LONG_MOVE = 64.0
"""The bounds of a longer move cover much that it misses, so it is swept without a look at them."""


@inline
def _turns_far(world: World, index: int) -> bool:
    rigid = flags_of(world, index) & (DYNAMIC | ROTATES) == DYNAMIC | ROTATES
    return rigid and world.step.moved and swings_far(world, index)


@kernel
def _start_plan(world: World, filter: Filter, index: int) -> Plan:
    """Set a body up at the start of its step. If terrain can stop it, it must start free."""
    row, plan = row_of(world, index), add_plan(world, index)
    if _turns_far(world, index):
        plan.angle -= detail_of(world, index).turned
        pose_probe(world, index, centroid_of(world, index) - move_of(world, index), plan.angle)
    else:
        probe_body(world, index, row.position - move_of(world, index))
    plan.rewinds = row.flags & RIGID != 0 and row.flags & (DYNAMIC | WALKS) == DYNAMIC
    if filter.blocking and not filter.options & STRICT:
        terrain = with_roles(filter, TERRAIN, filter.blocking)
        floor = turning_floor(world, index) if row.flags & WALKS else -1
        if floor >= 0:
            terrain = with_skipped(terrain, entity_of(world, root_of(world, floor)))
        if row.flags & WALKS and world.grid.spinning:
            probe_body(world, index, push_aside(world, terrain, plan))
        complete = gather_near(world, terrain, ZERO)
        plan.position, plan.state.crushed = collide_gathered(world, terrain, complete, False, ZERO)
    return plan


@inline
def _path_velocity(world: World, index: int) -> Vec:
    """The body's velocity, unless the game has changed that since it moved."""
    velocity, moved, dt = row_of(world, index).velocity, move_of(world, index), world.step.dt
    if length(velocity * dt - moved) <= world.probe.flat:
        return velocity
    return moved / dt if dt > 0.0 else ZERO


@kernel
def _plan_slide(world: World, filter: Filter, plan: Plan) -> None:
    """Sweep a body, and keep its plan only if anything came of that."""
    velocity = _path_velocity(world, plan.row)
    free = with_rewind(filter, 0.0) if plan.state.crushed else filter
    effects = REPORTS | (TO_IMPACT if plan.rewinds else MATERIALS)
    lift, kick = level_path(world, free, plan.position, velocity)
    velocity -= kick
    slide = move_and_slide(world, free, plan.position + lift, velocity, world.step.dt, effects)
    if not slide.stopped and is_zero(plan.position):
        drop_plan(world)
        return
    plan.position = world.probe.origin + slide.at
    if not plan.rewinds:
        plan.velocity += slide.velocity - velocity
    check_limits(world, plan.row, plan.position, plan.velocity)
    plan.spent = slide.stopped and filter.options & STRICT != 0


@inline
def _needs_sweep(world: World, index: int) -> bool:
    """Most fast bodies are in the open, and one search of their move's bounds shows that."""
    back = -move_of(world, index)
    if _turns_far(world, index):
        return swings_near_anything(world, index, back)
    return length(back) > LONG_MOVE or passes_near_anything(world, world.grid.proxies[index], back)


@kernel
def plan_body(world: World, index: int) -> None:
    """Kinematic bodies and sensors only pass through things."""
    flags = flags_of(world, index)
    blocking, options = TERRAIN if flags & DYNAMIC else 0, TWO_WAY if flags & SENSOR else 0
    filter = plan_filter(world, index, TERRAIN | SENSOR, blocking, options, -1)
    may_be_swung = world.grid.spinning and filter.blocking != 0 and not flags & WALKS
    if flags & VOID or (may_be_swung and plan_swung(world, filter, index)):
        return
    if not marks_of(world, index) & SWEEPING or not (flags & WALKS or _needs_sweep(world, index)):
        return
    plan = _start_plan(world, filter, index)
    if flags & WALKS and filter.blocking:
        plan_character(world, filter, plan)
        plan.position, plan.walks = world.probe.origin + plan.position, True
        check_limits(world, index, plan.position, plan.velocity)
    elif _turns_far(world, index):
        start = centroid_of(world, index) - move_of(world, index) + plan.position
        freed = not is_zero(plan.position)
        if not (plan_turn(world, filter, plan, start, detail_of(world, index).turned) or freed):
            drop_plan(world)
    else:
        _plan_slide(world, filter, plan)


@kernel
def list_characters(world: World) -> None:
    """They come first, since the path on which they meet other bodies is not their velocity's."""
    world.plans.items.clear()
    world.plans.impulses.clear()
    # Two of them may both report their hit, so their order must not depend on their rows.
    order = world.plans.order
    order.items.clear()
    for index in world.grid.sweepers:
        if flags_of(world, index) & WALKS:
            add_key(order, entity_of(world, index), index)
    if len(order.items):
        sort_keys(order)
        list_stopped(world)


@inline
def _awaits_floor(world: World, index: int, planned: int) -> bool:
    """Whether a character stands on another that has none of the first so many plans."""
    floor = moving_floor(world, index)
    walks = floor >= 0 and flags_of(world, floor) & (WALKS | ASLEEP | VOID) == WALKS
    return walks and not 0 <= plan_number(world, floor) < planned


@kernel
def plan_characters(world: World, is_last: bool) -> bool:
    """One that stands on another waits until that is at its planned place. True if any wait."""
    items, planned, left = world.plans.order.items, len(world.plans.items), 0
    for number in range(len(items)):
        index = items[number].index
        if not is_last and _awaits_floor(world, index, planned):
            items[left].index, left = index, left + 1
        else:
            plan_body(world, index)
    items.resize(left)
    if left == 0:
        forget_stopped(world)
    return left > 0


@kernel
def plan_bodies(world: World) -> None:
    """Sweep fast bodies, and those that terrain may swing into, unless a body has halted them."""
    no_sensors = not world.pairs.near_sensors and not world.grid.spinning
    for index in world.grid.sweepers:
        # Its proxy covers its move, so with no terrain or sensor for a partner it meets nothing.
        marks, flags = marks_of(world, index), flags_of(world, index)
        alone = (marks & NEAR_TERRAIN == 0) & (flags & (DYNAMIC | RIGID) == DYNAMIC) & no_sensors
        if not (alone | (flags & WALKS != 0) | (marks & HALTED != 0)):
            plan_body(world, index)
    for number in range(len(world.pairs.near_terrain) if world.grid.spinning else 0):
        index = world.pairs.near_terrain[number]
        if not marks_of(world, index) & (SWEEPING | HALTED):
            plan_body(world, index)


@kernel
def plan_projectiles(world: World) -> None:
    """Sweep each projectile against all else. They read the grids and are never in them."""
    for index in world.grid.projectiles:
        row, projectile = row_of(world, index), traits_of(world, index).projectile
        if row.flags & VOID:
            continue
        blocking = SOLIDS if projectile.delete_on_hit or not row.shape.sensor else 0
        options = STRICT if projectile.delete_on_hit else 0
        owner = root_entity(world, projectile.owner)
        filter = plan_filter(world, index, SOLIDS | SENSOR, blocking, options, owner)
        left = projectile.pierce - traits_of(world, index).pierced
        start_piercing(world, left, projectile.sensor_mask if blocking else 0)
        _plan_slide(world, filter, _start_plan(world, filter, index))
        stop_piercing(world)
