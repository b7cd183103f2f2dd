"""A character's step: carried by its floor, then walking or falling by its own rules."""

import math

from .flight import fly, report_passed, report_strike
from .pieces import reach
from .records import DYNAMIC, MOVES, ROLES, Stance, Walker
from .rows import gravity_of, move_of
from .runtime import Vec, inline, kernel
from .sweep import sweep
from .tolerances import CEILING, DROP, FAR, FLAT, MAX_LEGS, MIN_STEP, PROBE
from .vectors import ZERO, dot, heading, is_zero, length, perpendicular, rotate, unit
from .world import Plan, Scene, Strike, World

_RETRIES = 4  # halvings of a stride that ends on ground too steep to stand on


@inline
def _right(scene: Scene) -> Vec:
    return -perpendicular(scene.up)


@inline
def _gradient(scene: Scene, normal: Vec) -> float:
    """How much a surface rises for each pixel to the right."""
    return -dot(normal, _right(scene)) / dot(normal, scene.up)


@inline
def _clearance(strike: Strike, delta: Vec) -> float:
    """How far a concave arc curves into a straight move that starts along it."""
    return min(dot(delta, delta) / (2.0 * strike.bend), length(delta)) if strike.bend > 0.0 else 0.0


@kernel
def _is_floor(world: World, walker: Walker, strike: Strike, at: Vec) -> bool:
    """A surface within the slope, or the edge of one that a round character is stepping onto."""
    scene = world.scene
    upness = dot(strike.normal, scene.up)
    if upness >= scene.floor_cosine:
        return True
    low_enough = dot(strike.point - at, scene.up) - scene.feet <= walker.step_height + FLAT
    return upness > 0.0 and strike.ledge >= scene.floor_cosine and low_enough


@inline
def _stand_on(world: World, stance: Stance, strike: Strike) -> None:
    scene = world.scene
    walkable = dot(strike.normal, scene.up) >= scene.floor_cosine
    stance.on_floor, stance.floor_normal = True, strike.normal if walkable else scene.up
    stance.floor_row, stance.floor_entity = strike.row, world.details[strike.row].entity


@kernel
def _advance(world: World, plan: Plan, delta: Vec) -> int:
    """Move as far along `delta` as is free, through any sensors. Gives the stop, or -1."""
    scene = world.scene
    stop = sweep(world, plan.position, delta, 0.0)
    report_passed(world, plan.velocity, world.dt, world.dt)
    plan.position += delta * (scene.strikes[stop].when if stop >= 0 else 1.0)
    return stop


@kernel
def _step_up(world: World, walker: Walker, plan: Plan, stride: float) -> float:
    """Try to go up, on and down again. Gives the share of the stride made, 0 if there's no step."""
    scene, height = world.scene, max(walker.step_height, MIN_STEP)
    stop = sweep(world, plan.position, scene.up * height, 0.0)
    lift = scene.up * (height * scene.strikes[stop].when if stop >= 0 else height)
    stop = sweep(world, plan.position + lift, _right(scene) * stride, 0.0)
    made = scene.strikes[stop].when if stop >= 0 else 1.0
    if abs(stride) * made < PROBE:
        return 0.0
    above = plan.position + lift + _right(scene) * (stride * made)
    stop = sweep(world, above, -lift, 0.0)
    landed = above - lift
    if stop >= 0:
        strike = scene.strikes[stop]
        landed = above - lift * strike.when
        rise = dot(strike.point - plan.position, scene.up) - scene.feet
        if rise > height + FLAT or not _is_floor(world, walker, strike, landed):
            return 0.0
    plan.position = landed
    return made


@inline
def _hit_wall(world: World, plan: Plan, normal: Vec) -> None:
    right = _right(world.scene)
    plan.stance.on_wall = True
    if dot(plan.velocity, right) * dot(normal, right) < 0.0:
        plan.velocity -= right * dot(plan.velocity, right)


@kernel
def _stride(world: World, walker: Walker, plan: Plan, stride: float) -> float:
    """Walk sideways over the ground. Gives the steepest gradient that it climbed."""
    scene = world.scene
    # Following the floor upwards would throw it off a crest, so it climbs only what it runs into.
    climb = min(_gradient(scene, plan.stance.floor_normal) * stride, 0.0)
    steepest = 0.0
    for _ in range(MAX_LEGS):
        if abs(stride) <= scene.tolerance:
            break
        stop = _advance(world, plan, _right(scene) * stride + scene.up * climb)
        if stop < 0:
            break
        strike = scene.strikes[stop]
        stride *= 1.0 - strike.when
        normal, upness = strike.normal, dot(strike.normal, scene.up)
        if upness >= scene.floor_cosine:
            climb = _gradient(scene, normal) * stride
            climb += _clearance(strike, Vec(stride, climb)) / upness
            steepest = max(steepest, climb / abs(stride)) if stride else steepest
            continue
        scene.obstacle = strike
        made = _step_up(world, walker, plan, stride)
        if made == 0.0:
            report_strike(
                world, scene.obstacle, plan.velocity, world.dt * (1.0 - scene.obstacle.when)
            )
            _hit_wall(world, plan, normal)
            break
        stride, climb = stride * (1.0 - made), 0.0
    return steepest


@kernel
def _find_floor(world: World, walker: Walker, plan: Plan, depth: float) -> tuple[int, Vec, Vec]:
    """Look for a floor at most `depth` below, sliding round a ledge that is in the way.

    Gives the floor's strike or -1, where the character lands, and the first normal in the way.
    """
    scene, at, delta, steep = world.scene, plan.position, world.scene.up * -depth, ZERO
    for _ in range(_RETRIES):
        stop = sweep(world, at, delta, 0.0)
        if stop < 0:
            break
        strike = scene.strikes[stop]
        at, rest = at + delta * strike.when, dot(delta, scene.up) * (1.0 - strike.when)
        if _is_floor(world, walker, strike, at):
            return stop, at, steep
        steep, sideways = (
            strike.normal if is_zero(steep) else steep,
            dot(strike.normal, _right(scene)),
        )
        if strike.ledge < scene.floor_cosine:
            break
        delta = (scene.up - _right(scene) * (dot(strike.normal, scene.up) / sideways)) * rest
    return -1, at, steep


@kernel
def _walk(world: World, walker: Walker, plan: Plan, stride: float, fall: float) -> None:
    """Walk, then snap down to the floor if one is near enough."""
    scene, start, whole = world.scene, plan.position, stride
    steepest = min(math.tan(walker.max_slope), 100.0)
    for retry in range(_RETRIES + 1):
        climbed = _stride(world, walker, plan, stride)
        run = abs(stride) if walker.snap > 0.0 else 0.0
        depth = max(fall, PROBE) + walker.snap + abs(stride) * climbed
        stop, landed, steep = _find_floor(world, walker, plan, depth + run * steepest)
        if stop >= 0:
            strike = scene.strikes[stop]
            sloping = min(abs(_gradient(scene, strike.normal)), steepest)
            if dot(plan.position - landed, scene.up) <= depth + run * sloping:
                plan.position = landed
                _stand_on(world, plan.stance, strike)
                falling = scene.up * dot(plan.velocity, scene.up) + plan.floor_velocity
                report_strike(world, strike, falling, world.dt)
            return
        if whole * dot(steep, _right(scene)) >= 0.0 or dot(landed - start, scene.up) <= 0.0:
            return
        _hit_wall(world, plan, steep)
        plan.position, stride = start, 0.5 * stride if retry < _RETRIES - 1 else 0.0


@kernel
def _travel(world: World, walker: Walker, plan: Plan, stride: float, rise: float) -> float:
    """Move through the air. Gives what is left of the stride if it lands."""
    scene, stance = world.scene, plan.stance
    left, wall = 1.0, 0.0
    for _ in range(MAX_LEGS):
        delta = _right(scene) * stride + scene.up * rise
        stop = _advance(world, plan, delta)
        if stop < 0:
            break
        strike = scene.strikes[stop]
        rest = 1.0 - strike.when
        stride, rise, left = stride * rest, rise * rest, left * rest
        upness, sideways = dot(strike.normal, scene.up), dot(strike.normal, _right(scene))
        report_strike(world, strike, plan.velocity, world.dt * left)
        rising = dot(plan.velocity, scene.up) > 0.0
        wedged = wall * sideways < 0.0 and length(delta) * strike.when < PROBE
        bow = _clearance(strike, delta * rest)
        if not rising and (wedged or _is_floor(world, walker, strike, plan.position)):
            _stand_on(world, stance, strike)
            return 0.0 if wedged else stride
        if upness >= scene.floor_cosine:
            rise = _gradient(scene, strike.normal) * stride + bow / upness
        elif upness <= CEILING or wedged:
            stance.on_ceiling = True
            plan.velocity -= scene.up * max(dot(plan.velocity, scene.up), 0.0)
            if wedged:
                break
            rise = min(_gradient(scene, strike.normal) * stride + bow / upness, 0.0)
        else:
            # The wall decides the sideways motion, so it can never lift the character.
            _hit_wall(world, plan, strike.normal)
            wall = sideways
            rise *= min(1.0, 2.0 * abs(sideways))
            stride = (bow - rise * upness) / sideways
    return 0.0


@inline
def _carry(world: World, stance: Stance, index: int) -> Vec:
    """How far its floor takes a character in this step."""
    floor = stance.floor_row
    if not stance.on_floor or not world.moved or not 0 <= floor < len(world.rows):
        return ZERO
    row = world.rows[floor]
    if (
        world.details[floor].entity != stance.floor_entity
        or not row.flags & ROLES
        or not row.flags & MOVES
    ):
        return ZERO
    if row.flags & DYNAMIC:
        return move_of(world, floor)
    arm = world.rows[index].start + world.scene.up * world.scene.feet - row.start
    return move_of(world, floor) + rotate(arm, heading(world.details[floor].spin * world.dt)) - arm


@inline
def up_of(world: World, index: int) -> Vec:
    """Against gravity, even for a character that has switched its own off. Zero with none."""
    if is_zero(world.gravity):
        return ZERO
    return unit(world.gravity) * (1.0 if world.details[index].gravity_scale < 0.0 else -1.0)


@inline
def floor_cosine(walker: Walker) -> float:
    return math.cos(walker.max_slope) - 1e-9


@kernel
def plan_character(world: World, walker: Walker, plan: Plan) -> None:
    """Fill in a character's plan, whose position is a shift in the scene."""
    scene, stance, index = world.scene, plan.stance, plan.row
    dt, up = world.dt if world.moved else 0.0, up_of(world, index)
    scene.up, scene.floor_cosine, scene.feet = up, floor_cosine(walker), FAR
    for piece in scene.own:
        scene.feet = min(scene.feet, -reach(scene, piece, -up) - piece.radius)
    was = walker.stance
    stance.on_floor = stance.on_wall = stance.on_ceiling = stance.dropping = False
    stance.floor_normal, stance.floor_row, stance.floor_entity = was.floor_normal, -1, -1
    if dt > 0.0:
        plan.floor_velocity = _carry(world, was, index) / dt
        if len(world.driven) > 0 or not is_zero(plan.floor_velocity):
            carried = fly(world, plan.position, plan.floor_velocity, dt, False)
            plan.position = carried.at
            stance.crushed |= carried.crushed
    scene.left = 0.0
    if is_zero(up):
        slid = fly(world, plan.position, plan.velocity, dt, False)
        plan.position, plan.velocity, stance.on_wall = slid.at, slid.velocity, slid.stopped
        stance.floor_normal, stance.air_time = ZERO, was.air_time + world.dt
        return
    scene.floors, scene.dropping = DYNAMIC, was.dropping
    stride, rise = dot(plan.velocity, _right(scene)) * dt, dot(plan.velocity, up) * dt
    pull = dot(gravity_of(world, index), up) * math.exp(-world.details[index].drag * dt)
    jumping = dot(plan.velocity, up) - pull * dt > 1e-9
    if was.on_floor and was.dropping:
        rise = min(rise, -DROP) + min(_gradient(scene, was.floor_normal) * stride, 0.0)
    elif was.on_floor and not jumping and dot(was.floor_normal, up) >= scene.floor_cosine:
        _walk(world, walker, plan, stride, -rise)
        stride = 0.0
    if not stance.on_floor:
        stride = _travel(world, walker, plan, stride, rise)
        if stride != 0.0:
            stance.on_floor = False
            _walk(world, walker, plan, stride, 0.0)
    if stance.on_floor:
        plan.velocity -= up * dot(plan.velocity, up)
    else:
        plan.velocity += up * max(dot(plan.floor_velocity, up), 0.0)
        stance.floor_normal, plan.floor_velocity = ZERO, ZERO
    stance.air_time = 0.0 if stance.on_floor else was.air_time + world.dt
