"""A character's step: carried by its floor, then walking or falling by its own rules."""

from ..base.decorators import inline, kernel
from ..base.elementary import exp, heading
from ..base.memory import Vec, upper
from ..base.tolerances import DROP, MIN_REDIRECTION, SAME_ANGLE, SAME_SPEED, SLOW_SHARE
from ..base.vectors import ZERO, dot, is_zero, length, rotate, unit
from ..geometry.placement import stand_probe
from ..search.depenetration import is_free
from ..search.filter import (
    DROPPING,
    STANDS,
    Filter,
    with_options,
    with_rewind,
    with_roles,
    with_skipped,
)
from ..search.neighbourhood import gather_near
from ..search.sweep import free_fraction, sweep
from ..state.bodies import KINEMATIC, MOVES, ROLES, ROTATES, TERRAIN, WALKS
from ..state.character import CharacterRecord, CharacterState
from ..state.plans import Plan
from ..state.rows import detail_of, entity_of, flags_of, gravity_of, move_of, row_of, traits_of
from ..state.world import World
from .slide import REPORTS, move_and_slide
from .walking import gradient, move_in_air, right_of, walk


@inline
def up_of(world: World, index: int) -> Vec:
    """Against gravity, even for a character that has switched its own off. Zero with none."""
    gravity = world.settings.gravity
    if is_zero(gravity):
        return ZERO
    return unit(gravity) * (1.0 if detail_of(world, index).gravity_scale < 0.0 else -1.0)


@inline
def floor_cosine(character: CharacterRecord) -> float:
    return heading(character.max_slope).x - SAME_ANGLE


@kernel
def _own_normal(world: World, index: int, normal: Vec) -> Vec:
    """A floor only holds a character up. While it has one, a steep surface only holds it back."""
    character, up = traits_of(world, index).character, up_of(world, index)
    upness = dot(normal, up)
    if upness >= floor_cosine(character) and not is_zero(up):
        return up
    return unit(normal - up * upness) if character.state.on_floor and upness > 0.0 else normal


@kernel
def character_normal(world: World, a: int, b: int, normal: Vec) -> Vec:
    """The normal that a solver uses between two rows, of which one or both are characters."""
    own = _own_normal(world, a, normal) if flags_of(world, a) & WALKS else normal
    if flags_of(world, b) & WALKS:
        theirs = -_own_normal(world, b, -normal)
        return theirs if dot(own, normal) >= dot(theirs, normal) else own
    return own


@inline
def _moving_floor(world: World, index: int) -> int:
    """The row of the body that a character stood on, or -1."""
    state = traits_of(world, index).character.state
    floor = state.floor_row
    if not state.on_floor or not world.step.moved or not 0 <= floor < len(world.bodies.rows):
        return -1
    flags = flags_of(world, floor)
    there = entity_of(world, floor) == state.floor_entity and flags & ROLES != 0
    return floor if there and flags & MOVES else -1


@inline
def turning_floor(world: World, index: int) -> int:
    """That row, if it has turned in this step."""
    floor = _moving_floor(world, index)
    turns = floor >= 0 and flags_of(world, floor) & (KINEMATIC | ROTATES) != 0
    return floor if turns and detail_of(world, floor).spin != 0.0 else -1


@kernel
def _ride_turn(world: World, filter: Filter, plan: Plan, was: CharacterState, floor: int) -> float:
    """Stay over one spot of a turning floor. It gives the pinch, as a `Slide` does.

    On a face, that spot is the one below the character, whichever corner it rests on. The floor has
    turned already, so the character is lifted clear, carried, and set down again.
    """
    probe, up, dt = world.probe, world.probe.up, world.step.dt
    spot, upness = was.floor_point, dot(was.floor_normal, up)
    if was.on_face and upness > 0.0:
        spot = up * (dot(spot, was.floor_normal) / upness)
    angle, arm = detail_of(world, floor).spin * dt, probe.origin + spot - row_of(world, floor).start
    if flags_of(world, floor) & ROTATES:
        arm -= rotate(row_of(world, floor).shape.centroid, detail_of(world, floor).turn)
    carry = move_of(world, floor) + rotate(arm, heading(angle)) - arm
    reach = length(upper(probe.high, -probe.low)) / max(upness * upness, MIN_REDIRECTION)
    lift = up * (2.0 * reach * min(abs(angle), 1.0))
    plan.floor_velocity, others = carry / dt, with_skipped(filter, entity_of(world, floor))
    carried = move_and_slide(world, others, plan.position, (carry + lift) / dt, dt, REPORTS)
    plan.position, landed = carried.at, with_rewind(filter, 0.0)
    # Another part of the floor, such as the wall of a drum, may have turned into it.
    landed = with_options(landed, STANDS)
    gather_near(world, with_roles(with_rewind(filter, 0.0), TERRAIN, 0), plan.position)
    if is_free(world, plan.position):
        stop = sweep(world, landed, plan.position, lift * -2.0, 0.0)
        plan.position -= lift * (2.0 * free_fraction(world, stop) if stop >= 0 else 1.0)
    return carried.pinch


@inline
def _ride(world: World, filter: Filter, plan: Plan, was: CharacterState) -> float:
    """Go with the floor, and be pushed by kinematic bodies. It gives the pinch."""
    floor, dt = _moving_floor(world, plan.row), world.step.dt
    if turning_floor(world, plan.row) >= 0:
        return _ride_turn(world, filter, plan, was, floor)
    if floor >= 0:
        plan.floor_velocity = move_of(world, floor) / dt
    if len(world.grid.driven) == 0 and is_zero(plan.floor_velocity):
        return 0.0
    carried = move_and_slide(world, filter, plan.position, plan.floor_velocity, dt, REPORTS)
    plan.position = carried.at
    return carried.pinch


@inline
def _walk_or_fall(world: World, filter: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    probe, state, up = world.probe, plan.state, world.probe.up
    stride, rise = dot(plan.velocity, right_of(probe)) * dt, dot(plan.velocity, up) * dt
    pull = dot(gravity_of(world, plan.row), up) * exp(-detail_of(world, plan.row).drag * dt)
    jumping = dot(plan.velocity, up) - pull * dt > SAME_SPEED
    if was.on_floor and was.dropping:
        rise = min(rise, -DROP * row_of(world, plan.row).shape.scale) + min(
            gradient(probe, was.floor_normal) * stride, 0.0
        )
    elif was.on_floor and not jumping and dot(was.floor_normal, up) >= probe.floor_cosine:
        walk(world, filter, plan, stride, -rise)
        stride = 0.0
    if not state.on_floor:
        stride = move_in_air(world, filter, plan, stride, rise)
        if stride != 0.0:
            state.on_floor = False
            walk(world, filter, plan, stride, 0.0)
    if state.on_floor:
        plan.velocity -= up * dot(plan.velocity, up)
    else:
        plan.velocity += up * max(dot(plan.floor_velocity, up), 0.0)
        state.floor_normal, plan.floor_velocity = ZERO, ZERO


@kernel
def plan_character(world: World, filter: Filter, plan: Plan) -> None:
    """Fill in a character's plan, whose position is a shift of the probe."""
    character, state = traits_of(world, plan.row).character, plan.state
    dt, was = world.step.dt if world.step.moved else 0.0, character.state
    stand_probe(world.probe, up_of(world, plan.row), floor_cosine(character))
    state.on_floor = state.on_wall = state.on_ceiling = state.dropping = False
    state.floor_normal, state.floor_row, state.floor_entity = was.floor_normal, -1, -1
    state.floor_point, state.on_face = ZERO, False
    own = with_rewind(filter, 0.0)
    pinch = _ride(world, own if state.crushed else filter, plan, was) if dt > 0.0 else 0.0
    # The response tells from where it ends up, but a fast press may have gone right through it.
    state.crushed = pinch * SLOW_SHARE > 2.0 * row_of(world, plan.row).shape.slow_move
    if is_zero(world.probe.up):
        slid = move_and_slide(world, own, plan.position, plan.velocity, dt, REPORTS)
        plan.position, plan.velocity, state.on_wall = slid.at, slid.velocity, slid.stopped
        state.floor_normal = ZERO
    else:
        options = STANDS | DROPPING if was.dropping else STANDS
        _walk_or_fall(world, with_options(own, options), plan, was, dt)
    state.air_time = 0.0 if state.on_floor else was.air_time + world.step.dt
