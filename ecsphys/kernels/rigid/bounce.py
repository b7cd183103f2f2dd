"""Bounces, and hard hits that don't bounce, at their true time within a substep.

The points that hit at one time part together, by Newton's law, against whatever they rest on.
Bouncy points that aren't closing are left out, and hit in a later round. So a hit passes along a
row of balls as it does in Newton's cradle, favours no side, and keeps its energy if it is elastic.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, prefetch
from ..base.tolerances import DULL
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import ZERO, dot, is_zero, length, unit
from ..contacts.materials import SIDEWAYS, resting_speed
from ..state.rigid import Manifold, Rigid, RigidBody, RigidIsland
from ..state.rows import gravity_between
from ..state.world import World
from .batches import close_batches, open_manifold
from .contact import STILL, load_of, point_of, separation_of, speed_of
from .exact.newton import solve_system
from .exact.system import FRICTION, POINT_X, ROLLING, add_node, move_start, start_system
from .finishing import (
    add_friction_condition,
    add_island_nodes,
    add_point_condition,
    add_rolling_condition,
    surface_work,
)
from .islands import is_loaded
from .joints.aiming import aim_group_ahead, forget_swerves
from .joints.conditions import count_joint_impulse
from .joints.hits import add_group_joints, add_group_nodes
from .joints.touching import false_closing, is_within, share_points
from .lively import enliven

MAX_HITS, MAX_PASSES = 256, 4
"""In one substep: the rounds of a small island, and the passes over a large one's pairs."""

HIT_BUDGET = 1 << 15
"""Of an island's rounds times its bodies, which may be many if they are jointed."""

AT_ONCE, AT_ONCE_ON_TERRAIN = 0.25, 0.005
"""Points hit together if they are within this share of a margin, or of a substep's closing.

The second is so small that a body which isn't level rocks from one point to the next."""

LIFTED = 0.025
"""A point that bears a load has been lifted off by a hit if its gap is this share of a margin."""

PRECISION, ROUNDS = 1e-10, 8
"""Of a bounce's speed, as a share of it."""

LEAST_BOUNCE = 1e-8
"""With none at all, rounding would decide whether the two then press on each other."""
SWING_PRECISION = 1e-4
"""In margins a second."""


@inline
def _gain(rigid: Rigid, body: RigidBody, time: float) -> Vec:
    """What a body in flight has gained by that time into the substep, beyond its velocity."""
    return body.kick * ((0.5 + time / rigid.h) / rigid.substeps)


@inline
def _fall(rigid: Rigid, body: RigidBody, time: float) -> Vec:
    return ZERO if body.borne else _gain(rigid, body, time)


@inline
def _closing(rigid: Rigid, each: Manifold, which: int, time: float) -> float:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    falling = dot(_fall(rigid, a, time) - _fall(rigid, b, time), each.normal)
    return -speed_of(each, point_of(each, which), a, b) - falling


@kernel
def _least_speed(world: World, island: RigidIsland, each: Manifold) -> float:
    """Bodies that fall together can't be resting on each other, so any hit of theirs bounces."""
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    least = each.flat * STILL + (false_closing(world, each) if is_within(world, each) else 0.0)
    least = max(least, island.margin / world.step.dt if each.bounce == 0.0 else 0.0)
    if not (island.grounded or island.anchored or (island.jointed and not island.elastic)):
        return max(
            least,
            resting_speed(length(a.kick - b.kick) / world.step.dt, world.step.dt, each.bounce),
        )
    gravity = gravity_between(world, a.row, b.row if b.inverse_mass else a.row)
    if each.bounce >= 1.0 and not (island.jointed or is_zero(a.kick)):
        gravity *= max(abs(dot(unit(a.kick), each.normal)), SIDEWAYS)  # it can't rest on a wall
    return max(least, resting_speed(gravity, world.step.dt, each.bounce))


@inline
def _may_hit(rigid: Rigid, island: RigidIsland, each: Manifold, which: int) -> bool:
    """With no bounce, it is left to the passes if it bears a load, or a press may be at work.

    One that an earlier hit has lifted still has its load, and may come down again.
    """
    if each.bounce > 0.0:
        return True
    point = point_of(each, which)
    driven = island.drive > 0.0 or (each.b != 0 and rigid.bodies[each.b].inverse_mass == 0.0)
    driven |= rigid.tracks[each.a].planned | rigid.tracks[each.b].planned | island.pinched
    gap = separation_of(each, point, rigid.bodies[each.a], rigid.bodies[each.b])
    is_free = point.impulse == 0.0 or gap > LIFTED * island.margin
    return island.lively and not driven and is_free


@kernel
def _hit_time(world: World, island: RigidIsland, each: Manifold) -> float:
    """When in this substep a manifold first hits hard, or FAR."""
    rigid, time = world.rigid, FAR
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    if each.owned and each.count and is_within(world, each):
        share_points(rigid, each)
    for which in range(each.count):
        if not _may_hit(rigid, island, each, which):
            continue
        closing = _closing(rigid, each, which, 0.5 * rigid.h)
        gap = separation_of(each, point_of(each, which), a, b)
        # One that only just arrives hasn't been reported yet, and the game may give it a bounce.
        if closing > each.flat * STILL and gap <= closing * rigid.h - each.flat * (
            each.bounce == 0.0
        ):
            when = max(gap, 0.0) / closing
            if _closing(rigid, each, which, when) > _least_speed(world, island, each):
                time = min(time, when)
    return time


@inline
def _add_conditions(
    world: World, island: RigidIsland, number: int, time: float
) -> tuple[float, bool]:
    """It gives the fastest closing speed, and whether the bounce is over 1."""
    rigid, each, fastest = world.rigid, world.rigid.manifolds[number], 0.0
    a, b, first = rigid.bodies[each.a], rigid.bodies[each.b], len(rigid.system.conditions)
    open_manifold(rigid, number)
    at_once = AT_ONCE if b.inverse_mass else AT_ONCE_ON_TERRAIN
    for which in range(each.count):
        closing = _closing(rigid, each, which, time)
        gap = separation_of(each, point_of(each, which), a, b)
        gap -= _closing(rigid, each, which, 0.5 * rigid.h) * time
        if gap > at_once * max(island.margin, closing * rigid.h):
            continue
        if _may_hit(rigid, island, each, which) and closing > _least_speed(world, island, each):
            add_point_condition(rigid, number, which, max(each.bounce, LEAST_BOUNCE) * closing)
            fastest = max(fastest, closing)
        elif each.bounce == 0.0 or load_of(each) > 0.0:
            add_point_condition(
                rigid, number, which, min(each.bounce, 1.0) * closing - max(gap, 0.0) / rigid.h
            )
    if len(rigid.system.conditions) == first:
        return 0.0, False
    # Friction acts on a bounce only if it can turn one of the two.
    last, stops = len(rigid.system.conditions) - 1, each.bounce == 0.0
    if each.friction > 0.0 and (stops or a.inverse_inertia + b.inverse_inertia > 0.0):
        add_friction_condition(rigid, number, first)
    if each.rolling_limit > 0.0 and stops:
        add_rolling_condition(rigid, number, first, last)
    return fastest, each.bounce > 1.0


@inline
def _affordable(rigid: Rigid) -> float:
    """The share of the change that adds only the work of moving surfaces. Friction can ask more."""
    work = change = 0.0
    for condition in rigid.system.conditions:
        work -= surface_work(rigid, condition) if condition.part <= ROLLING else 0.0
    for number in range(1, len(rigid.system.nodes)):
        node = rigid.system.nodes[number]
        step = node.value - node.start
        along, square = node.mass * node.start * step, node.mass * step * step
        work += along[0] + along[1] + along[2]
        change += square[0] + square[1] + square[2]
    return max(-2.0 * work / change, 0.0) if work + 0.5 * change > 0.0 else 1.0


@kernel
def _take_answer(world: World, share: float, time: float) -> None:
    """The substep moves each body at its new velocity throughout, so it starts further back."""
    rigid = world.rigid
    for number in range(1, len(rigid.system.nodes)):
        node = rigid.system.nodes[number]
        body, change = rigid.bodies[node.body], (node.value - node.start) * share
        if not body.lively and length(Vec(change[0], change[1])) > body.calm:
            enliven(world, node.body)  # it may be stopped again before the substep moves it
        body.velocity += Vec(change[0], change[1])
        body.shift -= Vec(change[0], change[1]) * time
        body.spin, body.turn = body.spin + change[2], body.turn - change[2] * time
    for condition in rigid.system.conditions:
        impulse = condition.impulse * share
        if condition.part >= POINT_X:
            count_joint_impulse(world, condition, impulse)
        elif condition.part != ROLLING:
            part = Vec(0.0, impulse) if condition.part == FRICTION else Vec(impulse, 0.0)
            rigid.manifolds[condition.source].total += part


@kernel
def _add_nodes(world: World, island: RigidIsland, only: int) -> tuple[int, int]:
    """Those of an island, or of one manifold's bodies. It gives their groups of joints, or -1."""
    rigid = world.rigid
    if only < 0:
        add_island_nodes(world, island, True)
        return rigid.tracks[island.first_body].group, -1
    a, b = rigid.manifolds[only].a, rigid.manifolds[only].b
    first, second = rigid.tracks[a].group, rigid.tracks[b].group
    start_system(rigid.system)
    for body in (a, b):
        if rigid.tracks[body].group < 0 and rigid.bodies[body].inverse_mass > 0.0:
            add_node(rigid, body, True)
    groups = first, -1 if second == first else second
    for group in groups:
        if group >= 0:
            add_group_nodes(world, group)
    return groups


@kernel
def _age_swing(world: World, island: RigidIsland, time: float, sign: float) -> None:
    """Give a group that swings freely what a body in flight has gained, or take that back."""
    rigid, number = world.rigid, island.first_body
    if island.anchored and island.whole and not is_loaded(rigid, island):
        while number >= 0:
            body, track = rigid.bodies[number], rigid.tracks[number]
            if body.borne and track.joined:
                body.velocity += _gain(rigid, body, time) * sign
            number = track.next


@inline
def _swing_until(world: World, island: RigidIsland, only: int, time: float) -> None:
    """Give jointed bodies the velocities of the time of a hit. Their joints turn them meanwhile."""
    _age_swing(world, island, time, 1.0)
    for group in _add_nodes(world, island, only):
        if group >= 0:
            aim_group_ahead(world, world.joints.groups[group], time)
            add_group_joints(world, group, False)
    system = world.rigid.system
    if len(system.conditions) and solve_system(system, SWING_PRECISION * island.margin, 1):
        _take_answer(world, 1.0, time)


@kernel
def _bounce(world: World, island: RigidIsland, only: int, time: float) -> bool:
    """Solve the hits of one time: all of an island's, or only one manifold's."""
    if island.jointed:
        _swing_until(world, island, only, time)
    rigid, system, groups = world.rigid, world.rigid.system, _add_nodes(world, island, only)
    for place in range(1, len(system.nodes)):
        fall = _fall(rigid, rigid.bodies[system.nodes[place].body], time)
        move_start(system, place, fall)
    number, fastest, gains = island.first_manifold if only < 0 else only, 0.0, False
    while number >= 0:
        closing, adds = _add_conditions(world, island, number, time)
        fastest, gains = max(fastest, closing), gains | adds
        number = rigid.manifolds[number].next if only < 0 else -1
    for group in groups:
        if group >= 0 and fastest > 0.0:
            add_group_joints(world, group, True)
    solved = fastest > 0.0 and solve_system(system, PRECISION * fastest, ROUNDS)
    if solved:
        _take_answer(world, 1.0 if gains else _affordable(rigid), time)
    _age_swing(world, island, time, -1.0)
    for group in groups:
        if group >= 0:
            # For the rest of the substep, its joints stay aimed where these velocities fit them.
            aim_group_ahead(world, world.joints.groups[group], time)
            forget_swerves(world, world.joints.groups[group])
    return solved


@inline
def _bounce_together(world: World, island: RigidIsland) -> None:
    time = 0.0
    for _ in range(min(MAX_HITS, MAX_PASSES + HIT_BUDGET // island.bodies)):
        first, number = FAR, island.first_manifold
        while number >= 0:
            first = min(first, _hit_time(world, island, world.rigid.manifolds[number]))
            number = world.rigid.manifolds[number].next
        time = max(time, first)
        if first == FAR or not _bounce(world, island, -1, time):
            return


@inline
def _bounce_in_turn(world: World, island: RigidIsland) -> None:
    """Each is then a collision of just two bodies, which can't gain energy."""
    for _ in range(MAX_PASSES):
        bounced, number = False, island.first_manifold
        while number >= 0:
            each = world.rigid.manifolds[number]
            prefetch(world.rigid.manifolds[max(number - LOOK_AHEAD, 0)])
            time = _hit_time(world, island, each) if each.bounce > 0.0 else FAR
            bounced |= time < FAR and _bounce(world, island, number, time) and each.bounce >= DULL
            number = each.next
        if not bounced:
            return


@kernel
def bounce_islands(world: World) -> None:
    """At the start of a substep, before its gravity."""
    rigid = world.rigid
    for number in rigid.watched:
        island = rigid.islands[number]
        if (island.bouncy or island.lively) and (island.small or island.whole):
            _bounce_together(world, island)
        elif island.bouncy:
            _bounce_in_turn(world, island)
    close_batches(rigid)
