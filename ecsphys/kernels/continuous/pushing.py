"""Plans a character's push.

It walks no further than the body in its way, and passes on none of its own momentum. The solvers
instead drive that body towards the character's speed, with no more than the character's force.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import MIN_STEP, REST_GAP
from ..base.vectors import ZERO, cross, dot, is_zero, length, perpendicular, unit
from ..geometry.clipping import clip
from ..geometry.placement import clear_others, place_row
from ..search.filter import PUSHES, SIDES, Filter, place_of, with_options, with_roles
from ..search.sweep import free_fraction, sweep
from ..state.bodies import DYNAMIC, JOINTED, ROTATES, TERRAIN, WALKS
from ..state.character import CharacterState
from ..state.parts import body_row, end_of_part, root_entity
from ..state.plans import Plan
from ..state.rows import (
    centroid_of,
    detail_of,
    entity_of,
    flags_of,
    gravity_of,
    move_of,
    pivot_of,
    row_of,
    swung_by,
    traits_of,
    turned_by,
)
from ..state.world import World
from .floors import is_light
from .hits import report_hit

PUSH_SECONDS = 1.0 / 60.0
"""With no `push_force`, a character has the force that would bring it up to speed in this time."""
ABREAST = 1.01
"""A body with no more than this many times the character's speed isn't getting away from it."""

FOLLOWED_STRIDES = 3.0
"""How far a character looks beyond its reach, for a body that is faster than it is."""

KEPT_KNOCK = 0.1
"""The game has undone a knock unless it has left over this share of it."""
MOST_RESISTANCE = 16.0


@kernel
def _arm_of(world: World, way: Vec, point: Vec) -> float:
    """The torque of a push along the normal, for each unit of force along its level way."""
    hit = world.plans.pushed
    arm = point - (centroid_of(world, hit.row) - world.probe.origin)
    return cross(arm, hit.normal) / dot(hit.normal, way)


@kernel
def _plan_face(world: World, filter: Filter, plan: Plan, at: Vec) -> None:
    """Find the two ends of the face by which it touches, and the turn that would make that flat."""
    probe, hit, way = world.probe, world.plans.pushed, plan.push_way
    normal = hit.normal
    least = most = Vec(_arm_of(world, way, hit.point), -hit.depth)  # an arm and its gap
    near = 4.0 * probe.margin + swung_by(world, hit.row)  # it may have begun the step flat
    clear_others(probe)
    turn, shape, piece = detail_of(world, hit.row).turn, row_of(world, hit.row).shape, 0
    while piece < len(shape.pieces):
        where = place_of(world, filter, hit.row)
        place_row(world, hit.row, piece, where, turn, at, ZERO, near)
        piece = end_of_part(shape, piece)
    for other in probe.others:
        for own in probe.own:
            for end in clip(probe, own, other, at, normal):
                if end.separation < FAR and abs(end.separation + hit.depth) <= near:
                    point = perpendicular(normal) * end.across + normal * end.height
                    spot = Vec(_arm_of(world, way, point), end.separation)
                    least, most = (
                        spot if spot.x < least.x else least,
                        spot if spot.x > most.x else most,
                    )
    plan.push_arms, width = Vec(least.x, most.x), max(most.x - least.x, 4.0 * probe.margin)
    plan.push_turn = (least.y - most.y) / width + turned_by(world, hit.row)


@inline
def _force(world: World, index: int, speed: float) -> float:
    character = traits_of(world, index).character
    if character.has_push_force:
        return character.push_force
    return row_of(world, index).mass * speed / PUSH_SECONDS


@inline
def _digs_in(world: World, index: int, was: CharacterState) -> bool:
    """Whether a pusher that is driven back resists as one that stands does, as well as pushing.

    With only their forces, two equal pushers would let a crate coast between them.
    """
    has_footing = was.on_floor or is_zero(world.probe.up)
    return has_footing and not (traits_of(world, index).character.has_push_force or was.yields)


@inline
def _find_body(
    world: World, bodies: Filter, plan: Plan, start: Vec, reach: Vec, stride: Vec
) -> bool:
    """Put the first that is within reach in `plans.pushed`.

    One that is running ahead may yet be stopped in the way, so the character follows it.
    """
    sight = reach + stride * FOLLOWED_STRIDES
    stop = sweep(world, bodies, start, sight, 0.0)
    if stop < 0:
        return False
    hit = world.plans.pushed
    world.plans.pushed = world.sweep.hits[stop]
    hit.fraction *= length(sight) / length(reach)
    lead = dot(move_of(world, hit.row), unit(stride))
    if lead > 0.0:  # with the mean of the two moves, its train reaches as far as the longer
        plan.following = unit(stride) * max(length(stride), 0.5 * (length(stride) + lead))
    return hit.fraction <= 1.0


@kernel
def plan_push(world: World, filter: Filter, plan: Plan, was: CharacterState, velocity: Vec) -> Vec:
    """Look along `velocity` for a body. It gives how much of that velocity the body holds back."""
    up, dt, shape = world.probe.up, world.step.dt, row_of(world, plan.row).shape
    if is_zero(velocity * dt):
        return ZERO
    # A body that gathers speed gets a little ahead, so the character may catch up with it.
    stride = length(velocity) * dt
    spare = REST_GAP * shape.scale + (min(stride, shape.slow_move) if was.pushing else 0.0)
    bodies = with_options(
        with_roles(filter, DYNAMIC, DYNAMIC), PUSHES if is_zero(up) else PUSHES | SIDES
    )
    # Bodies in a row never lie quite flush, so it looks from just above its floor.
    start = plan.position + up * (MIN_STEP * shape.scale if was.on_floor else 0.0)
    reach, hit = unit(velocity) * (stride + spare), world.plans.pushed
    if not _find_body(world, bodies, plan, start, reach, velocity * dt):
        return ZERO
    entity, way = entity_of(world, hit.row), unit(up * dot(hit.normal, up) - hit.normal)
    own, gap = dot(velocity, way), dot(reach, way) * hit.fraction
    known = was.pushing and was.push_entity == entity
    if own <= 0.0 or (not known and gap > own * dt + REST_GAP * shape.scale):
        return ZERO
    # What it touches may have come through a wall, which will stop that body.
    swung = min(swung_by(world, hit.row), row_of(world, hit.row).shape.swing)
    back = way * (REST_GAP * shape.scale + swung) - move_of(world, hit.row)
    walls = with_options(with_roles(filter, TERRAIN, TERRAIN), bodies.options)
    if sweep(world, walls, start, reach * hit.fraction + back, 0.0) >= 0 and not known:
        return ZERO
    plan.state.pushing, plan.state.push_entity, plan.push_way = True, entity, way
    theirs = row_of(world, hit.row).velocity - gravity_of(world, hit.row) * dt
    ahead = dot(theirs - plan.floor_velocity, way)
    if flags_of(world, hit.row) & ROTATES:
        ahead += detail_of(world, hit.row).spin * _arm_of(world, way, hit.point)
    ahead = ahead if abs(ahead) * dt > world.probe.flat else 0.0  # its sign decides who gives way
    # It can't push what it stands on, or has just jumped from.
    if entity != root_entity(world, was.floor_entity if was.on_floor else was.left_entity):
        approach = 0.0 if known else max(gap - dot(move_of(world, hit.row), way), 0.0)
        after = max(1.0 - approach / (own * dt), 0.0)  # the share of the step in which it pushes
        plan.push_row, plan.push_force = hit.row, _force(world, plan.row, own) * after
        plan.push_speed = own - (own - ahead) * (1.0 - after) + dot(plan.floor_velocity, way)
        pivot = pivot_of(world, hit.row) - row_of(world, hit.row).position
        between = place_of(world, filter, hit.row) + pivot - plan.position
        plan.push_reach = dot(between, way) - gap + hit.depth
        _plan_face(world, filter, plan, start + reach * hit.fraction)
    plan.lag, plan.state.push_ahead = way * (own - min(max(ahead, 0.0), own)), ahead
    if flags_of(world, hit.row) & WALKS and ahead < 0.0:
        # It is stopped by this one too, so the two share the room between them.
        room = max(gap - hit.depth - ahead * dt, 0.0) * own / (own - ahead)
        return way * (own - min(room / dt, own))
    if (
        known
        and ahead < 0.0
        and gap == 0.0
        and plan.push_row >= 0
        and not _digs_in(world, plan.row, was)
    ):
        # It may be driven back. Starting it from rest in each step would then brake the body.
        slowed = ahead + max(ahead - was.push_ahead, 0.0)
        retreat = min(max(-slowed * dt, 0.0), hit.depth)
        retreat *= free_fraction(world, sweep(world, walls, start, way * -retreat, 0.0))
        plan.lag = way * (own + retreat / dt)
        return plan.lag
    return way * (own - (gap / dt if known and ahead <= own * ABREAST else min(gap / dt, own)))


@inline
def finish_push(world: World, plan: Plan) -> None:
    """Once the character has moved. If terrain has stopped it, it never got to the body."""
    state = plan.state
    if state.pushing and dot(plan.pressed, plan.push_way) < 0.0 and state.on_wall:
        state.pushing, state.push_entity, plan.push_row = False, 0, -1
    elif state.pushing:
        report_hit(world, world.plans.pushed, plan.velocity, 0.0)
        state.on_wall = True
        if plan.push_row >= 0:
            plan.floor_velocity -= plan.lag
        else:
            plan.velocity -= plan.lag


@inline
def plan_resistance(world: World, plan: Plan, was: CharacterState) -> None:
    """A game that sets a character's velocity in each step makes it resist with m Δv / dt.

    So does another character that stops it in each step. With a mass of m dt / PUSH_SECONDS, that
    force is the same at any rate.
    """
    given, square, dt = plan.given_velocity, dot(was.knock, was.knock), world.step.dt
    kept = dot(given - was.unknocked, was.knock)
    # A game that only accelerates a character will soon take back as much as each knock gives.
    yields = was.yields or KEPT_KNOCK * square < kept < square
    is_kept = abs(kept - square) < KEPT_KNOCK * square
    plan.state.yields = is_kept or (yields and dot(given, was.knock) != 0.0)
    is_undone = square > 0.0 and not plan.state.yields
    is_driven_back = plan.state.push_ahead < 0.0 and _digs_in(world, plan.row, was)
    is_stopped = plan.push_row >= 0 and (
        is_driven_back or flags_of(world, plan.push_row) & WALKS != 0
    )
    plan.undone, plan.resistance = ZERO, 1.0
    floor = body_row(world, plan.state.floor_row)
    has_footing = plan.state.on_floor and not is_light(world, plan.row, floor)
    has_footing |= is_zero(world.probe.up)
    if (is_undone or is_stopped) and has_footing and not flags_of(world, plan.row) & JOINTED:
        retreats = plan.state.pushing and dot(was.knock, plan.push_way) < 0.0 and not is_stopped
        plan.undone = ZERO if retreats else was.knock
        plan.resistance = min(max(dt / PUSH_SECONDS, 1.0 / MOST_RESISTANCE), MOST_RESISTANCE)
