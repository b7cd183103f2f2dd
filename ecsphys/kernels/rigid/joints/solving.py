"""Solves each group's velocities exactly: its joints, with the contacts that it owns.

No condition here corrects an error of position, so none can add energy, and joints that contradict
each other give no speed. `placing.py` closes the errors afterwards.
"""

from ...base.decorators import inline, kernel, wide
from ...base.lanes import Lanes, spread
from ...base.memory import Vec
from ...base.vectors import cross, dot, length
from ...state.exact import System
from ...state.joints import (
    DISTANCE,
    DRIVEN,
    LIMITED,
    LOCKED,
    MOTORISED,
    SPRUNG,
    Group,
    JointConstraint,
    Member,
)
from ...state.world import World
from ..contact import load_of, push, separation_of
from ..exact.blocks import dot3
from ..exact.newton import solve_from_guess
from ..exact.system import (
    LOCK,
    LOWER,
    MOTOR,
    POINT_X,
    POINT_Y,
    SECOND_POINT,
    SPRING,
    UPPER,
    add_node,
    start_system,
)
from .aiming import forget_swerves
from .axis import (
    REFLECTED,
    axis_of,
    count_impulse,
    force_of,
    impulse_of,
    motor_bounds,
    push_axis,
    spring_cap,
    spring_rates,
)
from .conditions import add_axis_row, add_point_row, add_sways, is_at_limit, set_impulse
from .ends import shared_arms
from .hits import AT_LIMIT
from .kinds.motor import widen_cap
from .touching import add_touches, count_touches, give_touches, guess, set_touch_impulse

PRECISION, ROUNDS = 0.02, 3
"""In margins a second."""

STALL = 0.01
"""A motor drives no harder than a lock would that missed by this share of the motor's speed.

So one with no cap stalls, and forces nothing through.
"""

GAIN = 0.002
"""The share of its energy by which a group may gain in a substep, as it does after relaxing."""

STRIKING = 0.25
"""A contact that closes this share of a margin in a substep is a hit."""

NEAR_LIMIT = 0.25
"""A limit is left out if it has this share of `reach` to spare, beyond what its speed needs."""

STEADYING, KEPT_SPIN, MAX_TRIES = 0.75, 0.9, 4
"""An impulse λ on an arm r swings a body like a pendulum, at (ω h)² = h λ r / I.

Past ω h = 2 that would grow without end. So a body has an inertia of at least the first share of
h λ r. What is added keeps the second share of the body's spin, or less in a jolt. A substep is
solved again if its own impulses need much more inertia than the last one's did.
"""


@inline
def _strain_ends(world: World, joint: JointConstraint) -> None:
    members, pull = world.joints.members, joint.load * world.rigid.h
    members[joint.ends.a].strain += pull * joint.levers.x
    members[joint.ends.b].strain += pull * joint.levers.y


@inline
def _note_loaded(world: World, group: Group) -> None:
    number = group.first_manifold
    while number >= 0:
        each, number = world.rigid.manifolds[number], world.rigid.manifolds[number].next_owned
        for end in (each.a, each.b):
            if load_of(each) > 0.0 and world.rigid.tracks[end].joined:
                world.joints.members[end].loose = 1.0


@inline
def _strain_of(member: Member) -> float:
    return member.strain * member.loose if member.joints else 0.0


@inline
def _add_nodes(world: World, group: Group) -> None:
    rigid, body = world.rigid, group.first_body
    start_system(rigid.system)
    while body >= 0:
        member = world.joints.members[body]
        add_node(rigid, body, True)
        node, least = rigid.system.nodes[rigid.tracks[body].node], STEADYING * _strain_of(member)
        inertia, start = node.mass[2], node.start
        if least * rigid.bodies[body].inverse_inertia > 1.0:
            usual = max(min(STEADYING * member.usual_strain, least) - inertia, 0.0)
            spin = (inertia * start[2] + KEPT_SPIN * usual * member.spin) / least
            node.mass = Lanes(node.mass[0], node.mass[0], least, node.mass[0])
            node.start = Lanes(start[0], start[1], spin, 0.0)
        member.strain, body = 0.0, member.next


@inline
def _add_limits(world: World, joint: JointConstraint, number: int, drift: float) -> None:
    """The room that is left may close, as a contact's gap may."""
    axis, h = world.joints.axes[number], world.rigid.h
    ahead, below, above = 2.0 * abs(axis.rate) * h, axis.value - axis.least, axis.most - axis.value
    if is_at_limit(axis, below - ahead, NEAR_LIMIT):
        each = add_axis_row(world, joint, number, LOWER)
        each.target += drift - max(below, 0.0) / h
        guess(each, axis.lower)
    if is_at_limit(axis, above - ahead + axis.reel * h, NEAR_LIMIT):
        each = add_axis_row(world, joint, number, UPPER)
        each.target -= drift + axis.reel + max(above, 0.0) / h
        guess(each, axis.upper)
    axis.lower = axis.upper = 0.0


@inline
def _add_spring(world: World, joint: JointConstraint, number: int) -> None:
    axis, h = world.joints.axes[number], world.rigid.h
    stiffness, drag = spring_rates(axis, h)
    if drag > 0.0:
        each = add_axis_row(world, joint, number, SPRING)
        each.stiffness, each.impulse = axis.effective_mass * drag, axis.spring
        each.centre = -axis.effective_mass * stiffness * (axis.value - axis.rest)
        each.low, each.high = -spring_cap(axis, h), spring_cap(axis, h)
    axis.spring = 0.0


@inline
def _add_axis(world: World, joint: JointConstraint, number: int, relaxing: bool) -> None:
    """When relaxing, the bodies have moved, and a spring has had its say."""
    axis = world.joints.axes[number]
    drift = 0.0 if relaxing else -REFLECTED * axis.swerve
    if axis.roles & LOCKED:
        each = add_axis_row(world, joint, number, LOCK)
        each.target += drift + axis.reel
        guess(each, axis.lock)
    if axis.roles & SPRUNG and not relaxing:
        _add_spring(world, joint, number)
    if axis.roles & DRIVEN:
        each = add_axis_row(world, joint, number, MOTOR)
        speed, each.low, each.high = motor_bounds(axis, world.rigid.h)
        each.target += drift + speed
        most = STALL * each.stiffness * (abs(speed) + axis.reach)
        each.low = max(each.low, -most) if speed < 0.0 else each.low
        each.high = min(each.high, most) if speed > 0.0 else each.high
        guess(each, axis.motor)
    if axis.roles & LIMITED:
        _add_limits(world, joint, number, drift)


@inline
def _add_joints(world: World, group: Group, relaxing: bool) -> None:
    rigid, number = world.rigid, group.first_joint
    while number >= 0:
        joint = world.joints.constraints[number]
        if joint.has_point:
            drift, arms = (
                joint.swerve * (0.0 if relaxing else -REFLECTED),
                shared_arms(world, joint),
            )
            each = add_point_row(world, number, arms, POINT_X)
            each.target += drift.x
            guess(each, joint.impulse.x)
            each = add_point_row(world, number, arms, POINT_Y)
            each.target += drift.y
            guess(each, joint.impulse.y)
        else:
            add_sways(world, joint, joint.load * rigid.h, 0.5)
        for place in range(joint.first_axis, joint.first_axis + joint.axes):
            if world.joints.axes[place].effective_mass > 0.0:
                _add_axis(world, joint, place, relaxing)
        number = joint.next


@inline
def _needs_steadying(world: World, joint: JointConstraint, before: float) -> bool:
    """Whether a strand's new load would have it sway out of control."""
    bodies, pull = world.rigid.bodies, (joint.load - 3.0 * before) * world.rigid.h
    give = bodies[joint.ends.a].inverse_mass + bodies[joint.ends.b].inverse_mass
    return joint.kind == DISTANCE and pull * give > 2.0 * length(joint.gap)


@inline
def _count_joint(world: World, joint: JointConstraint, sign: float, springs: bool) -> None:
    joint.total += joint.impulse * sign
    for place in range(joint.axes):
        axis = axis_of(world, joint, place)
        count_impulse(axis, (impulse_of(axis) - (0.0 if springs else axis.spring)) * sign)


@kernel
def _uncount_joints(world: World, group: Group, springs: bool) -> None:
    number = group.first_joint
    while number >= 0:
        _count_joint(world, world.joints.constraints[number], -1.0, springs)
        number = world.joints.constraints[number].next


@inline
def _take_impulses(world: World, group: Group, springs: bool) -> tuple[bool, float]:
    """It gives whether the joints can keep them, and the work that they do against the swerves."""
    rigid, number, steady, work = world.rigid, group.first_joint, True, 0.0
    for each in rigid.system.conditions:
        if each.part >= POINT_X:
            set_impulse(world, each)
        else:
            set_touch_impulse(rigid, each)
    while number >= 0:
        joint, number = world.joints.constraints[number], world.joints.constraints[number].next
        impulse, before = joint.impulse, joint.load
        work -= dot(impulse, joint.swerve)
        for place in range(joint.axes):
            axis = axis_of(world, joint, place)
            impulse += force_of(axis, impulse_of(axis))
            work -= (impulse_of(axis) - axis.spring) * axis.swerve
        joint.load = length(impulse)
        _strain_ends(world, joint)
        _count_joint(world, joint, 1.0, springs)
        if not joint.has_point:
            steady &= not _needs_steadying(world, joint, before)
            steady &= joint.kind != MOTORISED or not widen_cap(world, joint)
    _note_loaded(world, group)
    return steady, work


@wide
def _give_impulses(world: World, number: int, sign: float) -> None:
    """Apply a group's latest impulses again, or take them back."""
    bodies, each = world.rigid.bodies, world.joints.groups[number].first_joint
    while each >= 0:
        joint, each = world.joints.constraints[each], world.joints.constraints[each].next
        impulse, a, b = joint.impulse * sign, bodies[joint.ends.a], bodies[joint.ends.b]
        arm_a, arm_b = shared_arms(world, joint)
        push(b, a, impulse, cross(arm_b, impulse), cross(arm_a, impulse))
        for place in range(joint.axes):
            axis = axis_of(world, joint, place)
            push_axis(axis, bodies, impulse_of(axis) * sign)
    give_touches(world, number, sign)


@inline
def _keep_impulses(system: System) -> None:
    """Relaxing adds to the impulses that have been given, so it can only take energy away."""
    for each in system.conditions:
        each.given = each.centre = each.impulse
        pushes = each.part <= SECOND_POINT or each.part == LOWER or each.part == UPPER
        each.low = each.given if pushes else min(each.low, each.given)
        each.high = max(each.high, each.given)


@inline
def _judge_bodies(world: World, work: float) -> tuple[bool, bool]:
    """Whether they had inertia enough, and whether reversing the swerves has added energy.

    It may in a hit, or at a furious spin.
    """
    nodes, steady, change, energy = world.rigid.system.nodes, True, spread(0.0), spread(0.0)
    for place in range(1, len(nodes)):
        node = nodes[place]
        step, turns = node.value - node.start, world.rigid.bodies[node.body].inverse_inertia > 0.0
        change, energy = (
            change + node.mass * step * step,
            energy + node.mass * node.start * node.start,
        )
        steady &= (not turns) | (_strain_of(world.joints.members[node.body]) <= 4.0 * node.mass[2])
    return steady, 2.0 * REFLECTED * work > dot3(change + energy * GAIN, spread(1.0))


@wide
def _solve_group(world: World, number: int, relaxing: bool) -> None:
    rigid, group = world.rigid, world.joints.groups[number]
    if relaxing:
        count_touches(rigid, group, -1.0)
    elif not group.is_whole:
        _give_impulses(world, number, -1.0)
    for tried in range(1 if relaxing else MAX_TRIES):
        if relaxing or tried:
            _uncount_joints(world, group, not relaxing)
        _add_nodes(world, group)
        _add_joints(world, group, relaxing)
        add_touches(world, number, relaxing)
        if relaxing:
            _keep_impulses(rigid.system)
        solve_from_guess(rigid.system, group.layout, PRECISION * group.margin, ROUNDS)
        kept, work = _take_impulses(world, group, not relaxing)
        steady, gained = _judge_bodies(world, work)
        if gained and not relaxing:
            forget_swerves(world, group)
        elif kept and steady:
            break
    count_touches(rigid, group, 1.0)
    for place in range(1, len(rigid.system.nodes)):
        node = rigid.system.nodes[place]
        body = rigid.bodies[node.body]
        body.velocity = Vec(node.value[0], node.value[1])
        body.spin = node.value[2] if body.inverse_inertia else body.spin


@kernel
def start_groups(world: World) -> None:
    for number in world.joints.solved:
        each = world.joints.groups[number].first_joint
        while each >= 0:
            _strain_ends(world, world.joints.constraints[each])
            each = world.joints.constraints[each].next
        _note_loaded(world, world.joints.groups[number])


@kernel
def warm_start_groups(world: World) -> None:
    """Passes over a group's other contacts must find it as its joints will leave it."""
    for number in world.joints.solved:
        if not world.joints.groups[number].is_whole:
            _give_impulses(world, number, 1.0)


@inline
def _has_struck(world: World, group: Group) -> bool:
    """Whether a contact or a limit has slowed a body so that it just arrives."""
    for limit in world.rigid.system.conditions:
        if (limit.part == LOWER) | (limit.part == UPPER) and limit.impulse > 0.0:
            axis = world.joints.axes[limit.source]
            room = axis.value - axis.least if limit.part == LOWER else axis.most - axis.value
            if not is_at_limit(axis, room, AT_LIMIT):
                return True
    rigid, number = world.rigid, group.first_manifold
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.manifolds[number].next_owned
        for point in (each.first, each.second):
            a, b = rigid.bodies[each.a], rigid.bodies[each.b]
            if point.impulse > 0.0 and separation_of(each, point, a, b) > STRIKING * group.margin:
                return True
    return False


@kernel
def solve_groups(world: World) -> None:
    for number in world.joints.solved:
        _solve_group(world, number, False)
        world.joints.groups[number].struck = _has_struck(world, world.joints.groups[number])


@kernel
def relax_groups(world: World, last: bool) -> None:
    """Once the bodies have moved: to finish a hit, and for the velocities that a game sees."""
    for number in world.joints.solved:
        if last or world.joints.groups[number].struck:
            _solve_group(world, number, True)
        if world.joints.groups[number].struck:
            forget_swerves(world, world.joints.groups[number])
