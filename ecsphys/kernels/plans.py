"""Works out where fast bodies, characters and projectiles end their step.

Detection only plans, so a game may still ignore a hit. While the other contacts are found, each
plan is exchanged with its body's state, and afterwards exchanged back.
"""

from .character import plan_character
from .flight import fly
from .records import (
    DYNAMIC,
    SENSOR,
    SOLIDS,
    TERRAIN,
    VOID,
    WALKS,
)
from .rows import move_of, traits_of
from .runtime import Vec, inline, kernel
from .scene import gather, passes_near_anything, set_body
from .tolerances import FLAT, GATHER_MARGIN
from .touch import touch_gathered
from .vectors import ZERO, is_zero, length
from .world import Plan, World

_LONG_MOVE = 64.0  # the bounds of a longer one would cover much that it misses


@inline
def exchange(world: World, plan: Plan) -> None:
    row = world.rows[plan.row]
    row.position, plan.position = plan.position, row.position
    row.velocity, plan.velocity = plan.velocity, row.velocity


@kernel
def _start_plan(world: World, index: int, wanted: int, blocking: int) -> Plan:
    """Set a body up at the start of its step, with a plan that leaves it there."""
    scene, row = world.scene, world.rows[index]
    set_body(world, index, row.position - move_of(world, index))
    scene.wanted, scene.blocking = wanted, blocking if world.responding else 0
    scene.left, scene.two_way = 1.0, row.flags & SENSOR != 0
    plan = world.plans.push()
    plan.row = index
    plan.spent = plan.walks = plan.stance.crushed = False
    plan.position = plan.floor_velocity = plan.pressed = ZERO
    plan.velocity = plan.given_velocity = row.velocity
    return plan


@kernel
def _leave_terrain(world: World, plan: Plan) -> None:
    """A sweep must start free."""
    scene = world.scene
    wanted, scene.wanted = scene.wanted, TERRAIN
    complete = gather(world, ZERO, GATHER_MARGIN)
    plan.position, plan.stance.crushed = touch_gathered(world, complete, 0)
    scene.wanted |= wanted & ~TERRAIN


@inline
def _path_velocity(world: World, index: int) -> Vec:
    """The body's velocity, unless the game has changed that since it moved."""
    velocity, moved = world.rows[index].velocity, move_of(world, index)
    if length(velocity * world.dt - moved) <= FLAT + world.scene.tolerance:
        return velocity
    return moved / world.dt if world.dt > 0.0 else ZERO


@kernel
def _fly_plan(world: World, plan: Plan) -> None:
    """Sweep a body, and keep its plan only if anything came of that."""
    scene, velocity = world.scene, _path_velocity(world, plan.row)
    flight = fly(world, plan.position, velocity, world.dt, True)
    if not flight.stopped and is_zero(plan.position):
        world.plans.resize(len(world.plans) - 1)
        return
    plan.position, plan.pressed = scene.origin + flight.at, scene.pressed
    plan.velocity += flight.velocity - velocity
    plan.spent = flight.stopped and scene.strict


@inline
def _needs_sweep(world: World, index: int) -> bool:
    """Most fast bodies are in the open, and one search of their move's bounds shows that."""
    back = -move_of(world, index)
    return length(back) > _LONG_MOVE or passes_near_anything(world, index, back)


@kernel
def plan_bodies(world: World) -> None:
    """Sweep the fast bodies and the characters. Kinematic ones and sensors only pass through."""
    scene = world.scene
    for index in world.sweepers:
        flags = world.rows[index].flags
        if flags & VOID or not (flags & WALKS or _needs_sweep(world, index)):
            continue
        plan = _start_plan(world, index, TERRAIN | SENSOR, TERRAIN if flags & DYNAMIC else 0)
        if scene.blocking:
            _leave_terrain(world, plan)
        if flags & WALKS and scene.blocking:
            plan_character(world, traits_of(world, index).walker, plan)
            plan.position, plan.pressed = scene.origin + plan.position, scene.pressed
            plan.walks = True
        else:
            _fly_plan(world, plan)


@kernel
def plan_projectiles(world: World) -> None:
    """Sweep each projectile against all else. They read the grids and are never filed."""
    scene = world.scene
    for index in world.projectiles:
        row, missile = world.rows[index], traits_of(world, index).missile
        if row.flags & VOID:
            continue
        stops = missile.delete_on_hit or not row.form.sensor
        plan = _start_plan(world, index, SOLIDS | SENSOR, SOLIDS if stops else 0)
        scene.skipped, scene.strict = missile.owner, missile.delete_on_hit
        if scene.blocking and not scene.strict:
            _leave_terrain(world, plan)
        _fly_plan(world, plan)
