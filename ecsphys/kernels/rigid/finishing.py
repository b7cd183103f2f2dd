"""Has the exact solver finish a small island's substep, whenever the passes have fallen short.

That happens in a hit or a landing, where they favour the contacts that come first, in a wedge, and
under a heavy load, of which a light body passes on only its share in each pass. Any other island
is left to them. Their contacts are soft and these are rigid, so a change would rattle it.
"""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import CRUSH_SINE, SAME_NORMAL
from ..base.vectors import ZERO, dot, is_zero, length, perpendicular
from ..state.exact import Condition, System
from ..state.rigid import Manifold, Rigid, RigidIsland
from ..state.rows import gravity_between
from ..state.world import World
from .batches import close_batches, open_manifold, read_impulses
from .contact import load_of, point_of, separation_of, set_load, slip_of, speed_of
from .exact.blocks import dot3
from .exact.newton import solve_system
from .exact.system import (
    FRICTION,
    PUSH,
    ROLLING,
    STIFFNESS,
    add_condition,
    add_node,
    grip_latest,
    start_system,
)
from .pushes import add_push_conditions, push_error, set_push_impulse

PUSHING_ERROR, RELAXED_ERROR, PRECISION = 20.0, 1.0, 1e-4
"""In margins a second: what the passes of each half of a substep may leave, and what is sought."""

ROUNDS = 12

WEDGED = 3.0
"""An island is wedged if one surface bears this many times its whole weight."""

LET_GO = 4.0
"""Relaxing that multiplies an island's energy by this has undone a jam."""


@kernel
def add_island_nodes(world: World, island: RigidIsland, moving: bool) -> None:
    rigid, number = world.rigid, island.first_body
    start_system(rigid.system)
    while number >= 0:
        add_node(rigid, number, moving)
        number = rigid.tracks[number].next


@inline
def _carried(rigid: Rigid, each: Manifold, way: Vec, arm: float) -> float:
    """The speed of b along a way, if the solver can't change it."""
    b = rigid.bodies[each.b]
    return 0.0 if b.inverse_mass else dot(b.velocity, way) + b.spin * arm


@inline
def add_point_condition(rigid: Rigid, number: int, which: int, speed: float) -> Condition:
    """A manifold's point is to part at `speed` or more."""
    each = rigid.manifolds[number]
    point = point_of(each, which)
    condition = add_condition(rigid, each.a, each.b, each.normal, point.arm_a, point.arm_b)
    condition.target = speed + _carried(rigid, each, each.normal, point.arm_b)
    condition.source, condition.part = number, which
    return condition


@inline
def add_friction_condition(rigid: Rigid, number: int, first: int) -> Condition:
    """The manifold's points have the conditions from `first` on."""
    each, last = rigid.manifolds[number], len(rigid.system.conditions) - 1
    tangent, arm_b = perpendicular(each.normal), each.tangent_arm_b
    condition = add_condition(rigid, each.a, each.b, tangent, each.tangent_arm_a, arm_b)
    condition.target = each.tangent_speed + _carried(rigid, each, tangent, arm_b)
    condition.source, condition.part = number, FRICTION
    grip_latest(rigid.system, each.friction, first, last)
    return condition


@kernel
def add_rolling_condition(rigid: Rigid, number: int, first: int, last: int) -> Condition:
    each = rigid.manifolds[number]
    condition = add_condition(rigid, each.a, each.b, ZERO, 1.0, 1.0)
    condition.target, condition.stiffness = (
        _carried(rigid, each, ZERO, 1.0),
        STIFFNESS * rigid.system.inertia,
    )
    condition.source, condition.part = number, ROLLING
    grip_latest(rigid.system, each.rolling_limit, first, last)
    return condition


@inline
def surface_work(rigid: Rigid, condition: Condition) -> float:
    """What moving terrain or a belt does, through the impulse of a manifold's condition."""
    each = rigid.manifolds[condition.source]
    if condition.part >= FRICTION:
        return condition.impulse * condition.target
    return condition.impulse * _carried(
        rigid, each, each.normal, point_of(each, condition.part).arm_b
    )


@inline
def _is_left_out(each: Manifold, which: int, gap: float, relaxing: bool) -> bool:
    """Relaxing starts no hit. The next substep solves that at its true time."""
    if not relaxing or point_of(each, which).impulse > 0.0:
        return False
    return each.bounce > 0.0 or gap > -each.flat


@inline
def _error(rigid: Rigid, each: Manifold, relaxing: bool) -> float:
    """The greatest change of speed that one more pass over a manifold would make."""
    a, b, error = rigid.bodies[each.a], rigid.bodies[each.b], 0.0
    for which in range(each.count):
        point = point_of(each, which)
        gap = separation_of(each, point, a, b)
        short = -max(gap, 0.0) / rigid.h - speed_of(each, point, a, b)
        change = max(short, min(-short, point.impulse / point.effective_mass))
        if gap > each.flat and not relaxing:
            change *= PUSHING_ERROR / RELAXED_ERROR  # it is only arriving, so no spring excuses it
        if change > error and not _is_left_out(each, which, gap, relaxing):
            error = change
    if each.count:
        most, wanted = each.friction * load_of(each), each.tangent_impulse
        wanted = min(max(wanted - each.tangent_mass * slip_of(each, a, b), -most), most)
        error = max(error, abs(wanted - each.tangent_impulse) / each.tangent_mass)
    return error


@inline
def _twice_kinetic(system: System) -> tuple[float, float]:
    """Of its start, and of its answer."""
    before = after = 0.0
    for number in range(1, len(system.nodes)):
        node = system.nodes[number]
        before += dot3(node.mass * node.start, node.start)
        after += dot3(node.mass * node.value, node.value)
    return before, after


@inline
def momentum_of(rigid: Rigid) -> float:
    """More than any part of the system's bodies has."""
    return math.sqrt(_twice_kinetic(rigid.system)[0] * rigid.system.mass)


@inline
def _add_conditions(rigid: Rigid, number: int, relaxing: bool, momentum: float) -> None:
    each, conditions = rigid.manifolds[number], rigid.system.conditions
    a, b, first = rigid.bodies[each.a], rigid.bodies[each.b], len(conditions)
    for which in range(each.count):
        point = point_of(each, which)
        gap = separation_of(each, point, a, b)
        if not _is_left_out(each, which, gap, relaxing):
            condition = add_point_condition(rigid, number, which, -max(gap, 0.0) / rigid.h)
            condition.given = point.impulse
            surface = length(b.velocity) + abs(b.spin * point.arm_b)
            if b.inverse_mass == 0.0 and surface > 0.0:
                # A press that leaves the bodies no room must give way.
                most = rigid.system.mass * surface / CRUSH_SINE + 4.0 * momentum
                condition.high = most + 2.0 * rigid.system.mass * length(a.kick)
    last = len(conditions) - 1
    if last >= first and each.friction > 0.0:
        add_friction_condition(rigid, number, first).given = each.tangent_impulse
    if last >= first and each.rolling_limit > 0.0:
        add_rolling_condition(rigid, number, first, last).given = each.rolling_impulse


@inline
def _take_answer(rigid: Rigid, relaxing: bool) -> None:
    for number in range(1, len(rigid.system.nodes)):
        node = rigid.system.nodes[number]
        body = rigid.bodies[node.body]
        body.velocity = Vec(node.value[0], node.value[1])
        body.spin = node.value[2] if body.inverse_inertia else body.spin
    for condition in rigid.system.conditions:
        if condition.part >= PUSH:
            set_push_impulse(rigid, condition)
            continue
        open_manifold(rigid, condition.source)
        each, change = rigid.manifolds[condition.source], condition.impulse - condition.given
        if condition.part == ROLLING:
            each.rolling_impulse = condition.impulse
        elif condition.part == FRICTION:
            each.tangent_impulse = condition.impulse
            each.total += Vec(0.0, change * relaxing)
        else:
            set_load(each, condition.part, condition.impulse)
            each.total += Vec(change * relaxing, 0.0)


@inline
def _has_two_surfaces(rigid: Rigid, island: RigidIsland) -> bool:
    """A seam may give one surface two manifolds."""
    number, normal = island.first_manifold, ZERO
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.manifolds[number].next
        if each.count:
            if not is_zero(normal) and (
                island.bodies > 1 or dot(each.normal, normal) < SAME_NORMAL
            ):
                return True
            normal = each.normal
    return False


@inline
def _lets_go(rigid: Rigid, island: RigidIsland) -> bool:
    """Whether the answer gives back the speed of bodies that friction has jammed in place."""
    before, after = _twice_kinetic(rigid.system)
    return after > LET_GO * before + rigid.system.mass * island.margin * island.margin


@kernel
def _finish(world: World, island: RigidIsland, relaxing: bool) -> None:
    rigid, number, error = world.rigid, island.first_manifold, 0.0
    while number >= 0:
        read_impulses(rigid, number)
        number = rigid.manifolds[number].next
    number = island.first_manifold
    while number >= 0:
        error = max(error, _error(rigid, rigid.manifolds[number], relaxing))
        number = rigid.manifolds[number].next
    number = island.first_push
    while number >= 0:
        error, number = max(error, push_error(rigid, number)), rigid.pushes[number].next
    allowed = RELAXED_ERROR if relaxing else PUSHING_ERROR
    # Passes can't take back the warm start of an exact hit, and the two would then see-saw.
    is_strict = island.uneven or island.wedged or (island.mended and not relaxing)
    is_strict = is_strict or ((island.lands or island.lively) and _has_two_surfaces(rigid, island))
    allowed = PRECISION if is_strict else allowed
    island.mended = error > allowed * island.margin
    if error <= allowed * island.margin:
        return
    add_island_nodes(world, island, True)
    number, momentum = island.first_manifold, momentum_of(rigid)
    while number >= 0:
        _add_conditions(rigid, number, relaxing, momentum)
        number = rigid.manifolds[number].next
    number = island.first_push
    while number >= 0:
        each, first = rigid.pushes[number], add_push_conditions(rigid, number)
        rigid.system.conditions[first].given = each.impulse
        rigid.system.conditions[first + 1].given, number = each.levelling, each.next
    # From no impulses, a wedge's friction may not build up in time. Relaxing would then add speed.
    is_shared = len(rigid.system.conditions) > 3 * island.bodies
    rigid.system.afresh = (island.lively or island.lands) and (is_shared or not relaxing)
    solved = solve_system(rigid.system, PRECISION * island.margin, ROUNDS)
    if solved and relaxing and rigid.system.afresh and _lets_go(rigid, island):
        rigid.system.afresh = False
        solved = solve_system(rigid.system, PRECISION * island.margin, ROUNDS)
    if solved:
        _take_answer(rigid, relaxing)


@inline
def _knocks(world: World, island: RigidIsland, each: Manifold) -> bool:
    """Whether a surface that bears nothing will be met in this step, however slowly."""
    a, b, knocks = world.rigid.bodies[each.a], world.rigid.bodies[each.b], False
    for which in range(each.count if load_of(each) == 0.0 else 0):
        point = point_of(each, which)
        closing, gap = -speed_of(each, point, a, b), separation_of(each, point, a, b)
        knocks |= closing > RELAXED_ERROR * island.margin and gap < closing * world.step.dt
    return knocks


@kernel
def note_strains(world: World) -> None:
    """Once the manifolds have last step's loads. Passes would let a body creep along a wedge."""
    rigid = world.rigid
    for place in rigid.watched:
        island = rigid.islands[place]
        if island.small:
            index, number = rigid.bodies[island.first_body].row, island.first_manifold
            weight = island.mass * gravity_between(world, index, index) * rigid.h
            while number >= 0:
                each = rigid.manifolds[number]
                island.wedged |= load_of(each) > WEDGED * weight
                island.lands, number = island.lands or _knocks(world, island, each), each.next


@kernel
def finish_islands(world: World, relaxing: bool) -> None:
    """After the passes of either half of a substep."""
    rigid = world.rigid
    for number in rigid.watched:
        island = rigid.islands[number]
        is_hard = island.lively | island.lands | island.uneven | island.wedged
        if island.small and is_hard and not island.pinched:
            _finish(world, island, relaxing)
    close_batches(rigid)
