"""A character's step: carried by its floor, then walking or falling by its own rules."""

from ..base.decorators import inline, kernel
from ..base.elementary import exp, heading
from ..base.memory import Vec, upper
from ..base.tolerances import MIN_REDIRECTION, SAME_ANGLE, SLOW_SHARE, TINY
from ..base.vectors import ZERO, dot, is_zero, length, rotate, unit
from ..contacts.materials import belt_velocity, gentle_speed
from ..geometry.placement import stand_probe
from ..search.depenetration import is_free
from ..search.filter import (
    DROPPING,
    PUSHES,
    STANDS,
    Filter,
    body_filter,
    with_options,
    with_rewind,
    with_roles,
    with_skipped,
)
from ..search.neighbourhood import gather_near
from ..search.sweep import free_fraction, sweep
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    JOINTED,
    KINEMATIC,
    MOVES,
    PART,
    ROLES,
    ROTATES,
    TERRAIN,
    WALKS,
)
from ..state.character import CharacterRecord, CharacterState
from ..state.parts import body_row, root_of
from ..state.plans import Plan
from ..state.rows import (
    along_surface,
    detail_of,
    entity_of,
    flags_of,
    gravity_of,
    move_of,
    plan_number,
    row_of,
    start_of,
    surface_velocity,
    traits_of,
)
from ..state.world import World
from .clinging import cling, unrolled
from .pushing import finish_push, plan_push, plan_resistance
from .slide import REPORTS, move_and_slide
from .walking import can_step_on_body, find_footing, gradient, move_in_air, right_of, walk
from .walls import touched_wall

DROP = 2.0
"""How far `drop_through` sinks a character into its floor. It must exceed ONE_WAY_SLOP."""

DEBRIS = 4.0
"""A small body is debris to a character of over this many times its mass."""

LEAST_LANDING = 0.2
"""The share of a step that is left after a landing on a body. Substeps would miss a later hit."""


@inline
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
    state = character.state
    is_step = state.on_floor and not (state.on_face or state.clinging) and upness > MIN_REDIRECTION
    is_step = (
        is_step
        and flags_of(world, other) & DYNAMIC != 0
        and body_row(world, state.floor_row) == other
    )
    if (upness >= floor_cosine(character) or is_step) and not is_zero(up):
        return up
    if character.state.clinging:
        return normal
    return unit(normal - up * upness) if character.state.on_floor and upness > 0.0 else normal


@kernel
def character_normal(world: World, a: int, b: int, normal: Vec) -> Vec:
    """The normal that a solver uses between two rows, of which one or both are characters."""
    own = _own_normal(world, a, b, normal) if flags_of(world, a) & WALKS else normal
    if flags_of(world, b) & WALKS:
        theirs = -_own_normal(world, b, a, -normal)
        return theirs if dot(own, normal) >= dot(theirs, normal) else own
    return own


@inline
def _last_floor(world: World, index: int) -> int:
    """The part that a character stood on, or -1."""
    state = traits_of(world, index).character.state
    floor = state.floor_row
    if not state.on_floor or not world.step.moved or not 0 <= floor < len(world.bodies.rows):
        return -1
    is_solid = flags_of(world, floor) & (ROLES | PART) != 0
    return floor if is_solid and entity_of(world, floor) == state.floor_entity else -1


@inline
def moving_floor(world: World, index: int) -> int:
    """That part's body, if it moves."""
    floor = body_row(world, _last_floor(world, index))
    return floor if floor >= 0 and flags_of(world, floor) & MOVES else -1


@inline
def is_debris(world: World, index: int, floor: int) -> bool:
    """Whether a loose floor is too light and small to take a character along."""
    own, other = row_of(world, index), row_of(world, floor)
    is_light = (
        other.flags & (DYNAMIC | JOINTED | WALKS) == DYNAMIC and other.mass * DEBRIS < own.mass
    )
    return is_light and length(other.shape.half) < length(own.shape.half)


@inline
def turning_floor(world: World, index: int) -> int:
    """That row, if it has turned in this step."""
    floor = moving_floor(world, index)
    turns = floor >= 0 and flags_of(world, floor) & (KINEMATIC | ROTATES) != 0
    turns = turns and not is_debris(world, index, floor)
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
    angle = detail_of(world, floor).spin * dt
    arm = probe.origin + spot - start_of(world, floor).position
    if flags_of(world, floor) & ROTATES:
        arm -= rotate(row_of(world, floor).shape.centroid, detail_of(world, floor).turn)
    carry = move_of(world, floor) + rotate(arm, heading(angle)) - arm
    reach = length(upper(probe.high, -probe.low)) / max(upness * upness, MIN_REDIRECTION)
    lift = up * (2.0 * reach * min(abs(angle), 1.0))
    plan.floor_velocity, others = (
        carry / dt,
        with_skipped(filter, entity_of(world, root_of(world, floor))),
    )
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
def _dragged(world: World, index: int, last: Vec, wanted: Vec) -> Vec:
    """Debris changes the velocity at which a character is carried no faster than gravity would."""
    most = length(gravity_of(world, index)) * world.step.dt
    return last + (wanted - last) * min(most / max(length(wanted - last), TINY), 1.0)


@inline
def _ride(world: World, filter: Filter, plan: Plan, was: CharacterState) -> float:
    """Go with the floor, and be pushed by kinematic bodies. It gives the pinch."""
    floor, dt = moving_floor(world, plan.row), world.step.dt
    if turning_floor(world, plan.row) >= 0:
        return _ride_turn(world, filter, plan, was, floor)
    if floor >= 0:
        plan.floor_velocity = move_of(world, floor) / dt
        if is_debris(world, plan.row, floor):
            plan.floor_velocity = _dragged(world, plan.row, was.carried, plan.floor_velocity)
    if len(world.grid.driven) == 0 and is_zero(plan.floor_velocity):
        return 0.0
    carried = move_and_slide(world, filter, plan.position, plan.floor_velocity, dt, REPORTS)
    if carried.stopped:
        rammed = (carried.at - plan.position) / dt - plan.floor_velocity
        plan.rammed = rammed - world.probe.up * dot(rammed, world.probe.up)
    plan.position = carried.at
    return carried.pinch


@inline
def _belt(world: World, index: int) -> Vec:
    """The velocity of the conveyor that a character stood on."""
    floor = _last_floor(world, index)
    normal = traits_of(world, index).character.state.floor_normal
    return belt_velocity(world, index, floor, normal) if floor >= 0 else ZERO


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
def _stands(world: World, index: int) -> bool:
    """Whether a row is a character whose plan has kept it on a floor."""
    number = plan_number(world, index)
    return (
        number >= 0 and world.plans.items[number].walks and world.plans.items[number].state.on_floor
    )


@inline
def _keep_floor_motion(world: World, plan: Plan, belt: Vec) -> None:
    """After a jump's first step. A floor that may fall has had this step's gravity, unopposed."""
    floor, up = moving_floor(world, plan.row), world.probe.up
    motion = plan.floor_velocity
    if floor >= 0 and not flags_of(world, floor) & ASLEEP and not _stands(world, floor):
        motion -= gravity_of(world, floor) * world.step.dt
    plan.velocity += up * dot(motion, up)
    sideways = dot(motion + belt, right_of(world.probe))
    if not plan.state.on_wall and abs(sideways) > world.probe.tolerance:
        plan.state.floor_velocity = right_of(world.probe) * sideways


@inline
def _sink(world: World, plan: Plan, drop: float) -> float:
    """Go on down into a dynamic floor. It gives the share of that which terrain allows."""
    terrain, down = body_filter(world, plan.row, TERRAIN, TERRAIN, 0), world.probe.up * -drop
    share = free_fraction(world, sweep(world, terrain, plan.position, down, 0.0))
    plan.position += down * share
    return share


@inline
def _weigh_on_floor(world: World, plan: Plan, fall: float, left: float) -> None:
    """One that lands on a body makes what is `left` of its `fall`, and the solvers stop it.

    Any other has fallen with its floor. Where that falls less, as a raft does, it falls on into it.
    """
    floor, up, dt = body_row(world, plan.state.floor_row), world.probe.up, world.step.dt
    if floor < 0 or flags_of(world, floor) & (DYNAMIC | WALKS | ASLEEP) != DYNAMIC:
        return
    sag = dot(gravity_of(world, floor) - gravity_of(world, plan.row), up) * dt
    if fall > gentle_speed(world, plan.row):
        _sink(world, plan, max(left, LEAST_LANDING * fall * dt))
        plan.floor_velocity -= up * fall
        return
    if floor == turning_floor(world, plan.row) and fall == 0.0:
        # It rests on a corner. At the speed of any other point, it would pump a seesaw.
        under = surface_velocity(
            world, floor, world.probe.origin + plan.position + plan.state.floor_point
        )
        plan.floor_velocity += up * dot(under - plan.floor_velocity, up)
    if sag > 0.0:
        plan.floor_velocity -= up * (sag * _sink(world, plan, sag * dt))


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
def _is_on_edge(world: World, index: int) -> bool:
    character, floor = traits_of(world, index).character, moving_floor(world, index)
    is_body = floor >= 0 and flags_of(world, floor) & DYNAMIC != 0
    return is_body and character.step_height > 0.0 and not character.state.on_face


@inline
def _walk_or_fall(world: World, own: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    probe, state, up, right = world.probe, plan.state, world.probe.up, right_of(world.probe)
    filter = with_options(own, STANDS | DROPPING if was.dropping else STANDS)
    pull = dot(gravity_of(world, plan.row), up) * exp(-detail_of(world, plan.row).drag * dt)
    launched, belt = was.jump_speed > 0.0 and dt > 0.0, _belt(world, plan.row)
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
    may_step = walkable and not (jumping or clings or was.dropping) and speed * dt != 0.0
    may_step &= traits_of(world, plan.row).character.step_height > 0.0
    steps = may_step and can_step_on_body(world, solid, plan, speed * dt)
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
        steps |= _is_on_edge(world, plan.row) and not state.pushing
        walk(world, solid if steps else filter, plan, stride, -rise)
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
        _weigh_on_floor(world, plan, fall, left)
        if not is_zero(belt):
            plan.floor_velocity += right * dot(belt, right)
        if state.clinging:
            plan.floor_velocity += (
                unrolled(world, plan.velocity, state.floor_normal) - plan.velocity
            )
    else:
        if launched and was.on_floor:
            _keep_floor_motion(world, plan, belt)
        else:
            plan.velocity += up * max(dot(plan.floor_velocity, up), 0.0)
        state.floor_normal, plan.floor_velocity = ZERO, state.floor_velocity


@inline
def _slide_flat(world: World, filter: Filter, plan: Plan, was: CharacterState, dt: float) -> None:
    """With no up there are only walls."""
    held = plan.held = plan_push(world, filter, plan, was, plan.velocity)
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
    state.knock = state.unknocked = plan.rammed = plan.held = ZERO
    state.on_face = state.on_tile = state.clinging = state.pushing = state.teleported = False
    state.floor_column = state.floor_tile_row = state.push_entity = 0
    state.jump_speed, state.paid_velocity = 0.0 if dt > 0.0 else was.jump_speed, was.paid_velocity
    state.left_entity = was.floor_entity if was.on_floor else was.left_entity
    plan.push_row, state.push_ahead = -1, 0.0


@kernel
def plan_character(world: World, filter: Filter, plan: Plan) -> None:
    """Fill in a character's plan, whose position is a shift of the probe."""
    character, state = traits_of(world, plan.row).character, plan.state
    dt, was = world.step.dt if world.step.moved else 0.0, character.state
    stand_probe(world.probe, up_of(world, plan.row), floor_cosine(character))
    _clear_stance(plan, was, dt)
    own = with_rewind(filter, 0.0)
    pinch = _ride(world, own if state.crushed else filter, plan, was) if dt > 0.0 else 0.0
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
