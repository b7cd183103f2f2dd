"""A character's step: carried by its floor, then walking or falling by its own rules."""

from ..base.decorators import inline, kernel
from ..base.elementary import exp, heading
from ..base.memory import Vec
from ..base.tolerances import DROP, SAME_ANGLE, SAME_SPEED
from ..base.vectors import ZERO, dot, is_zero, rotate, unit
from ..geometry.placement import stand_probe
from ..search.filter import DROPPING, STANDS, Filter, after_crush, with_options, with_rewind
from ..state.bodies import DYNAMIC, MOVES, ROLES
from ..state.plans import Plan
from ..state.rows import detail_of, entity_of, gravity_of, move_of, row_of, traits_of
from ..state.traits import CharacterRecord, CharacterState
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


@inline
def _carry(world: World, state: CharacterState, index: int) -> Vec:
    """How far its floor takes a character in this step."""
    floor = state.floor_row
    if not state.on_floor or not world.step.moved or not 0 <= floor < len(world.bodies.rows):
        return ZERO
    row = row_of(world, floor)
    gone = entity_of(world, floor) != state.floor_entity or not row.flags & ROLES
    if gone or not row.flags & MOVES:
        return ZERO
    if row.flags & DYNAMIC:
        return move_of(world, floor)
    arm = row_of(world, index).start + world.probe.up * world.probe.feet - row.start
    turn = heading(detail_of(world, floor).spin * world.step.dt)
    return move_of(world, floor) + rotate(arm, turn) - arm


@inline
def _walk_or_fall(world: World, filter: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    probe, state, up = world.probe, plan.state, world.probe.up
    stride, rise = dot(plan.velocity, right_of(probe)) * dt, dot(plan.velocity, up) * dt
    pull = dot(gravity_of(world, plan.row), up) * exp(-detail_of(world, plan.row).drag * dt)
    jumping = dot(plan.velocity, up) - pull * dt > SAME_SPEED
    if was.on_floor and was.dropping:
        rise = min(rise, -DROP) + min(gradient(probe, was.floor_normal) * stride, 0.0)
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
    if dt > 0.0:
        plan.floor_velocity = _carry(world, was, plan.row) / dt
        if len(world.grid.driven) > 0 or not is_zero(plan.floor_velocity):
            carried = move_and_slide(world, filter, plan.position, plan.floor_velocity, dt, REPORTS)
            plan.position = carried.at
            state.crushed |= carried.crushed
    own = with_rewind(after_crush(filter, state.crushed), 0.0)
    if is_zero(world.probe.up):
        slid = move_and_slide(world, own, plan.position, plan.velocity, dt, REPORTS)
        plan.position, plan.velocity, state.on_wall = slid.at, slid.velocity, slid.stopped
        state.floor_normal = ZERO
    else:
        options = STANDS | DROPPING if was.dropping else STANDS
        _walk_or_fall(world, with_options(own, options), plan, was, dt)
    state.air_time = 0.0 if state.on_floor else was.air_time + world.step.dt
