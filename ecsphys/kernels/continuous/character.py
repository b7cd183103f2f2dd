"""A character's step: carried by its floor, then walking or falling by its own rules."""

from ..base.decorators import inline, kernel
from ..base.elementary import exp, heading
from ..base.memory import Vec
from ..base.tolerances import MIN_REDIRECTION, SAME_ANGLE, SLOW_SHARE
from ..base.vectors import ZERO, dot, is_zero, unit
from ..geometry.placement import stand_probe
from ..search.filter import (
    DROPPING,
    PUSHES,
    STANDS,
    Filter,
    with_options,
    with_rewind,
    with_roles,
)
from ..search.sweep import sweep
from ..state.bodies import (
    DYNAMIC,
    WALKS,
)
from ..state.character import CharacterRecord, CharacterState
from ..state.parts import body_row
from ..state.plans import Plan
from ..state.rows import (
    along_surface,
    detail_of,
    flags_of,
    gravity_of,
    row_of,
    traits_of,
)
from ..state.world import World
from .clinging import cling, unrolled
from .floors import belt_under, body_edge_under, keep_floor_motion, ride, weigh_on_floor
from .pushing import finish_push, plan_push, plan_resistance
from .slide import REPORTS, move_and_slide
from .walking import can_step_on_body, find_footing, gradient, move_in_air, right_of, walk
from .walls import touched_wall

SHEER = 0.3
"""A surface with less of its normal upward lifts no character. A squeeze would shoot it out."""

DROP = 2.0
"""How far `drop_through` sinks a character into its floor. It must exceed ONE_WAY_SLOP."""


@kernel
def up_of(world: World, index: int) -> Vec:
    """Against gravity, even for a character that has switched its own off. Zero with none."""
    own = traits_of(world, index).character.up
    gravity = world.settings.gravity if is_zero(own) else -own
    if is_zero(gravity):
        return ZERO
    return unit(gravity) * (1.0 if detail_of(world, index).gravity_scale < 0.0 else -1.0)


@inline
def floor_cosine(character: CharacterRecord) -> float:
    return heading(character.max_slope).x - SAME_ANGLE


@kernel
def _own_normal(world: World, index: int, other: int, normal: Vec) -> Vec:
    """A floor only holds a character up. While it has one, a steep surface only holds it back."""
    character, up = traits_of(world, index).character, up_of(world, index)
    upness = dot(normal, up)
    is_step = upness > MIN_REDIRECTION and body_edge_under(world, index) == other
    if (upness >= floor_cosine(character) or is_step) and not is_zero(up):
        return up
    if character.state.clinging:
        return normal
    is_wall = upness > 0.0 and (character.state.on_floor or upness < SHEER)
    return unit(normal - up * upness) if is_wall else normal


@kernel
def character_normal(world: World, a: int, b: int, normal: Vec) -> Vec:
    """The normal that a solver uses between two rows, of which one or both are characters."""
    own = _own_normal(world, a, b, normal) if flags_of(world, a) & WALKS else normal
    if flags_of(world, b) & WALKS:
        theirs = -_own_normal(world, b, a, -normal)
        return theirs if dot(own, normal) >= dot(theirs, normal) else own
    return own


@inline
def _launch(world: World, plan: Plan, was: CharacterState, kick: float) -> None:
    """Start a jump, as if the game had set the velocity before this step's `kick` of gravity."""
    probe, up, dt = world.probe, world.probe.up, world.step.dt
    speed = was.jump_speed * exp(-detail_of(world, plan.row).drag * dt)
    plan.velocity -= up * dot(plan.velocity, up)
    if was.clinging:
        plan.velocity = unrolled(world, plan.velocity + up * speed, was.floor_normal)
    elif was.on_floor and dot(was.floor_normal, up) >= probe.floor_cosine:
        climb = gradient(probe, was.floor_normal) * dot(plan.velocity, right_of(probe))
        plan.velocity += up * (speed + max(climb, 0.0))
    else:
        plan.velocity += up * speed
    plan.velocity += up * kick


@inline
def _clings(world: World, plan: Plan, was: CharacterState) -> bool:
    character = traits_of(world, plan.row).character
    fast = abs(dot(plan.velocity, right_of(world.probe))) > character.cling_speed
    return character.has_cling_speed and fast and was.on_floor and not was.dropping


@inline
def _held_back(
    world: World, filter: Filter, plan: Plan, was: CharacterState, along: Vec, speed: float
) -> float:
    """By a body. One that loses ground on a conveyor still pushes the way that it walks."""
    right, place, carry = right_of(world.probe), plan.position, plan.floor_velocity
    own = dot(plan.velocity, right)
    drift = speed - own if own != 0.0 and own * speed <= 0.0 else 0.0
    plan.position += along * (drift * world.step.dt)
    plan.floor_velocity += along * drift
    plan.held = plan_push(world, filter, plan, was, along * (speed - drift))
    plan.position, plan.floor_velocity = place, carry
    return dot(plan.held, right)


@inline
def _walk_or_fall(world: World, own: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    probe, state, up, right = world.probe, plan.state, world.probe.up, right_of(world.probe)
    filter = with_options(own, STANDS | DROPPING if was.dropping else STANDS)
    pull = dot(gravity_of(world, plan.row), up) * exp(-detail_of(world, plan.row).drag * dt)
    launched, belt = was.jump_speed > 0.0 and dt > 0.0, belt_under(world, plan.row)
    jumping = launched or dot(plan.velocity, up) - min(pull, 0.0) * dt > world.probe.tolerance
    walkable = was.on_floor and dot(was.floor_normal, up) >= probe.floor_cosine
    clings, seconds = _clings(world, plan, was) and not jumping, dt
    if launched:
        _launch(world, plan, was, pull * dt)
        plan.velocity += up * dot(belt, up)
    elif was.clinging and not clings and not walkable:
        kick = up * (pull * dt)
        plan.velocity = unrolled(world, plan.velocity - kick, was.floor_normal) + kick
    drifts = not was.on_floor and not is_zero(was.floor_velocity)
    if drifts and detail_of(world, plan.row).gravity_scale != 0.0:
        state.floor_velocity = right * dot(was.floor_velocity, right)
    # A conveyor, or what a jump has kept of a floor's motion, lengthens the stride.
    speed = dot(plan.velocity, right) - (0.0 - dot(belt + state.floor_velocity, right))
    slope = gradient(probe, was.floor_normal) if walkable and not jumping else 0.0
    solid = with_options(with_roles(own, own.roles | DYNAMIC, own.blocking | DYNAMIC), PUSHES)
    climbs = traits_of(world, plan.row).character.step_height > 0.0
    may_step = walkable and not (jumping or clings or was.dropping) and speed * dt != 0.0
    steps = climbs and may_step and can_step_on_body(world, solid, plan, speed * dt)
    if (walkable or not clings) and not steps:
        speed -= _held_back(world, own, plan, was, right + up * slope, speed)
    if clings and not state.pushing:
        along = dot(plan.velocity, right) + dot(belt, along_surface(was.floor_normal))
        seconds = cling(world, filter, plan, was, along or probe.tolerance)
        speed = dot(plan.velocity, right)
    stride, rise = speed * seconds, dot(plan.velocity, up) * seconds
    if was.on_floor and was.dropping:
        rise = min(rise, -DROP * row_of(world, plan.row).shape.scale)
        if walkable or not was.clinging:
            rise += min(gradient(probe, was.floor_normal) * stride, 0.0)
    elif walkable and not jumping and (state.pushing or not clings):
        # Only a floor stops its walk, but for the edge of a body that it steps on to or stands on.
        steps |= climbs and body_edge_under(world, plan.row) >= 0 and not state.pushing
        walk(world, solid if steps else filter, plan, stride, -rise)
        plan.stepped_on = body_row(world, state.floor_row) if steps else -1
        stride = 0.0
    fall = left = 0.0
    if not state.on_floor:
        lowest = dot(plan.position, up) + rise
        stride = move_in_air(world, filter, plan, stride, rise)
        if state.on_floor and dt > 0.0:
            fall, left = -dot(plan.velocity, up), dot(plan.position, up) - lowest
        if stride != 0.0:
            state.on_floor = False
            walk(world, filter, plan, stride, 0.0)
    if not state.on_floor and not launched and not was.dropping and dt > 0.0:
        find_footing(world, filter, plan)
    if state.on_floor:
        plan.velocity -= up * dot(plan.velocity, up)
        weigh_on_floor(world, plan, fall, left)
        if not is_zero(belt):
            plan.floor_velocity += right * dot(belt, right)
        if state.clinging:
            plan.floor_velocity += (
                unrolled(world, plan.velocity, state.floor_normal) - plan.velocity
            )
    else:
        if launched and was.on_floor:
            keep_floor_motion(world, plan, belt)
        else:
            plan.velocity += up * max(dot(plan.floor_velocity, up), 0.0)
        state.floor_normal, plan.floor_velocity = ZERO, state.floor_velocity


@inline
def _slide_flat(world: World, filter: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    """With no up there are only walls."""
    going, touch = plan.velocity, unit(plan.velocity) * world.probe.margin
    stop = -1 if is_zero(going) else sweep(world, filter, plan.position, touch, 0.0)
    if stop >= 0:
        # It pushes what is along the wall that it leans on, and not what is beyond it.
        going -= world.sweep.hits[stop].normal * dot(going, world.sweep.hits[stop].normal)
    held = plan.held = plan_push(world, filter, plan, was, going)
    slid = move_and_slide(world, filter, plan.position, plan.velocity - held, dt, REPORTS)
    plan.position, plan.state.on_wall, plan.state.floor_normal = slid.at, slid.stopped, ZERO
    plan.velocity = slid.velocity + held if plan.state.pushing else slid.velocity


@inline
def _clear_stance(plan: Plan, was: CharacterState, dt: float) -> None:
    """A jump waits for a step that takes some time."""
    state = plan.state
    state.on_floor = state.on_wall = state.on_ceiling = state.dropping = False
    state.floor_normal, state.floor_row, state.floor_entity = was.floor_normal, -1, -1
    state.floor_point = state.floor_velocity = plan.push_way = plan.lag = ZERO
    state.knock = state.unknocked = plan.rammed = plan.held = plan.following = ZERO
    state.on_face = state.on_tile = state.clinging = state.pushing = state.teleported = False
    state.floor_column = state.floor_tile_row = state.push_entity = 0
    state.jump_speed, state.paid_velocity = 0.0 if dt > 0.0 else was.jump_speed, was.paid_velocity
    state.left_entity = was.floor_entity if was.on_floor else was.left_entity
    plan.push_row, state.push_ahead, state.recoil = -1, 0.0, 0.0


@kernel
def plan_character(world: World, filter: Filter, plan: Plan) -> None:
    """Fill in a character's plan, whose position is a shift of the probe."""
    character, state = traits_of(world, plan.row).character, plan.state
    dt, was = world.step.dt if world.step.moved else 0.0, character.state
    stand_probe(world.probe, up_of(world, plan.row), floor_cosine(character))
    _clear_stance(plan, was, dt)
    own = with_rewind(filter, 0.0)
    pinch = ride(world, own if state.crushed else filter, plan, was) if dt > 0.0 else 0.0
    state.carried = plan.floor_velocity
    # The response tells from where it ends up, but a fast press may have gone right through it.
    state.crushed = pinch * SLOW_SHARE > 2.0 * row_of(world, plan.row).shape.slow_move
    if is_zero(world.probe.up):
        _slide_flat(world, own, plan, was, dt)
    else:
        _walk_or_fall(world, own, plan, was, dt)
    finish_push(world, plan)
    plan_resistance(world, plan, was)
    state.wall_normal = touched_wall(world, own, plan)
    state.air_time = 0.0 if state.on_floor else was.air_time + world.step.dt
