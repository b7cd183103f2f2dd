"""Closes each group's gaps and parts its overlaps by moving its bodies, which gives them no speed.

It is the method of Levenberg and Marquardt. A body resists turning in proportion to the errors of
its joints, so those that can't all be met settle at the least sum of squares, and don't hunt.
"""

import math

from ...base.decorators import inline, kernel
from ...base.elementary import decay, heading
from ...base.lanes import Lanes
from ...base.limits import FAR
from ...base.memory import Vec, same_bits
from ...base.tolerances import JOINT_REACH, JOINT_TWIST
from ...base.vectors import length
from ...state.bodies import TERRAIN
from ...state.exact import Condition
from ...state.joints import ANGULAR, DRIVEN, LIMITED, LOCKED, AxisConstraint, Group, JointConstraint
from ...state.rows import row_of
from ...state.world import World
from ..contact import point_of, separation_of
from ..encounters import refresh_terrain_of
from ..exact.newton import solve_from_guess
from ..exact.system import (
    LOCK,
    LOWER,
    MOTOR,
    POINT_X,
    POINT_Y,
    STIFFNESS,
    UPPER,
    add_condition,
    add_node,
    start_system,
)
from ..guards import guard_body, mark_pose
from ..islands import island_of
from ..manifolds import RESTING_DEPTH
from ..parting import LONGEST_PARTING, PARTING_RATE
from .aiming import aim_group
from .axis import axis_of, motor_bounds
from .conditions import add_axis_row, add_point_row, add_sways
from .touching import TERRAIN_STIFFNESS, is_within, share_points
from .trails import footprint_of

CLOSING_RATE = 42.0
"""In a second, a joint closes no more than this many times its `reach`."""

NEGLIGIBLE, TOLERABLE = 1e-3, 0.1
"""In margins: an error that needs no first round, and one that needs no more."""

MAX_ROUNDS, PATIENCE, PROGRESS = 24, 4, 0.98
"""The rounds also end once this many in a row have left over this share of the least error."""

JOINT_STIFFNESS, PAIR_STIFFNESS, BRAKE_STIFFNESS = 0.1, 1e-5, 1e-4
"""Beside the exact solver's usual one: of a joint, of two bodies' overlap and of a motor's hold."""

SPREAD = 0.01
"""The share of a group's worst error by which all its bodies resist turning."""


@inline
def error_of(axis: AxisConstraint) -> float:
    if axis.effective_mass == 0.0 or not axis.roles & (LOCKED | LIMITED):
        return 0.0
    if axis.roles & LOCKED:
        return axis.value - axis.rest
    return axis.value - min(max(axis.value, axis.least), axis.most)


@inline
def _length_of(joint: JointConstraint, axis: AxisConstraint) -> float:
    """Of a unit of an axis's value."""
    return math.sqrt(joint.size) if axis.roles & ANGULAR else 1.0


@inline
def _joint_error(world: World, joint: JointConstraint) -> float:
    """As a length."""
    error = length(joint.gap) if joint.has_point else 0.0
    for number in range(joint.axes):
        axis = axis_of(world, joint, number)
        if error_of(axis) != 0.0:
            error = max(error, abs(error_of(axis)) * _length_of(joint, axis))
    return error


@kernel
def _worst_error(world: World, group: Group) -> float:
    number, worst = group.first_joint, 0.0
    while number >= 0:
        joint, number = world.joints.constraints[number], world.joints.constraints[number].next
        worst = max(worst, _joint_error(world, joint))
    return worst


@inline
def _worst_depth(world: World, group: Group) -> float:
    rigid, number, worst = world.rigid, group.first_manifold, 0.0
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.manifolds[number].next_owned
        for which in range(each.count):
            gap = separation_of(
                each, point_of(each, which), rigid.bodies[each.a], rigid.bodies[each.b]
            )
            worst = max(worst, -gap)
    return worst - RESTING_DEPTH * group.margin


@inline
def _aim(each: Condition, move: float, most: float) -> bool:
    """It gives whether the move is cut short."""
    each.target = min(move, most) if each.low == 0.0 else min(max(move, -most), most)
    each.stiffness *= JOINT_STIFFNESS
    each.impulse = each.stiffness * (move > 0.0)
    return each.target != move


@inline
def _add_axis(world: World, joint: JointConstraint, number: int, fresh: float) -> bool:
    axis, cut = world.joints.axes[number], False
    below, above = axis.value - axis.least, axis.most - axis.value
    most = axis.reach * CLOSING_RATE * world.rigid.h + fresh / _length_of(joint, axis)
    if axis.roles & LOCKED:
        cut |= _aim(add_axis_row(world, joint, number, LOCK), axis.rest - axis.value, most)
    if axis.roles & LIMITED and below < FAR:
        cut |= _aim(add_axis_row(world, joint, number, LOWER), -below, most)
    if axis.roles & LIMITED and above < FAR:
        cut |= _aim(add_axis_row(world, joint, number, UPPER), -above, most)
    if axis.roles & DRIVEN:
        _, low, high = motor_bounds(axis, world.rigid.h)
        if low < axis.motor < high:
            each = add_axis_row(world, joint, number, MOTOR)
            each.target, each.stiffness = 0.0, each.stiffness * BRAKE_STIFFNESS
    return cut


@inline
def _resist_turning(world: World, body: int, inertia: float) -> None:
    if world.rigid.bodies[body].inverse_inertia > 0.0:
        world.rigid.system.nodes[world.rigid.tracks[body].node].mass += Lanes(
            0.0, 0.0, inertia, 0.0
        )


@inline
def _add_joints(world: World, group: Group, worst: float, fresh: float) -> bool:
    """It gives whether some error is too great to be closed at once."""
    rigid, number, cut = world.rigid, group.first_joint, False
    stiffness = JOINT_STIFFNESS * STIFFNESS * rigid.system.mass
    while number >= 0:
        joint = world.joints.constraints[number]
        most = JOINT_REACH * joint.ends.scale * CLOSING_RATE * rigid.h + fresh
        pull = stiffness * min(_joint_error(world, joint) + SPREAD * worst, most)
        _resist_turning(world, joint.ends.a, pull * joint.levers.x)
        _resist_turning(world, joint.ends.b, pull * joint.levers.y)
        first = len(rigid.system.conditions)
        add_sways(world, joint, pull, 0.0)
        for place in range(first, len(rigid.system.conditions)):
            rigid.system.conditions[place].target = 0.0
        if joint.has_point:
            size, arms = length(joint.gap), (joint.arm_a, joint.arm_b)
            move, cut = joint.gap * -(most / size if size > most else 1.0), cut | (size > most)
            _aim(add_point_row(world, number, arms, POINT_X), move.x, FAR)
            _aim(add_point_row(world, number, arms, POINT_Y), move.y, FAR)
        for place in range(joint.first_axis, joint.first_axis + joint.axes):
            if world.joints.axes[place].effective_mass > 0.0:
                cut |= _add_axis(world, joint, place, fresh)
        number = joint.next
    return cut


@inline
def _add_touches(world: World, group: Group, share: float) -> float:
    """Each overlap is to lose that share of its depth. It gives the sum of those."""
    rigid, number, asked = world.rigid, group.first_manifold, 0.0
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.manifolds[number].next_owned
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        if each.count and is_within(world, each):
            share_points(rigid, each)
        for which in range(each.count):
            point = point_of(each, which)
            gap = separation_of(each, point, a, b)
            lift = share * max(-gap - 0.5 * RESTING_DEPTH * group.margin, 0.0)
            lift = min(
                lift, max(LONGEST_PARTING * row_of(world, a.row).shape.slow_move, group.margin)
            )
            condition = add_condition(rigid, each.a, each.b, each.normal, point.arm_a, point.arm_b)
            condition.target, asked = lift - max(gap, 0.0), asked + lift
            condition.stiffness *= PAIR_STIFFNESS if b.inverse_mass else TERRAIN_STIFFNESS
            condition.impulse = point.impulse + lift
    return asked


@inline
def _move_bodies(world: World, group: Group, most: float) -> None:
    """Moves are capped, since Jacobians and manifolds hold only so far, and may nearly line up."""
    rigid, nodes, excess = world.rigid, world.rigid.system.nodes, 1.0
    for place in range(1, len(nodes)):
        value = nodes[place].value
        excess = max(excess, length(Vec(value[0], value[1])) / most, abs(value[2]) / JOINT_TWIST)
    for place in range(1, len(nodes)):
        number, value = nodes[place].body, nodes[place].value * (1.0 / excess)
        body, move = rigid.bodies[number], Vec(value[0], value[1])
        mark_pose(world, number)
        body.shift, body.turn = body.shift + move, body.turn + value[2]
        if length(move) + abs(value[2]) * rigid.tracks[number].swing > group.margin:
            guard_body(world, number, TERRAIN)
        if rigid.tracks[number].joined:
            world.joints.members[number].turn = heading(body.turn)


@kernel
def _place_group(world: World, group: Group, worst: float, parting: float) -> None:
    """An error that this step has made is closed at once, and an older one by degrees."""
    rigid, least, best_round = world.rigid, worst, 0
    for round in range(MAX_ROUNDS):
        start_system(rigid.system)
        body = group.first_body
        while body >= 0:
            add_node(rigid, body, False)
            body = world.joints.members[body].next
        cut = _add_joints(world, group, worst, max(worst - group.error, 0.0))
        asked = _add_touches(world, group, parting * (round == 0))
        solve_from_guess(rigid.system, group.layout, NEGLIGIBLE * group.margin, 1)
        _move_bodies(world, group, asked + 4.0 * group.joints * worst + group.margin)
        aim_group(world, group, False)
        worst = _worst_error(world, group)
        group.error, group.is_open = (
            min(group.error, worst),
            worst > 2.0 * TOLERABLE * group.margin + group.error,
        )
        if worst < PROGRESS * least:
            least, best_round = worst, round
        if (
            (cut and round == 0)
            or round - best_round >= PATIENCE
            or worst <= TOLERABLE * group.margin
        ):
            return


@inline
def _freed_by(world: World, group: Group) -> float:
    """How far terrain has just moved its bodies, each alone."""
    rigid, moved = world.rigid, 0.0
    body = group.first_body
    while body >= 0:
        if island_of(rigid, body).freed:
            moved += length(rigid.bodies[body].shift - footprint_of(world, body, 0).shift)
        body = world.joints.members[body].next
    return moved


@kernel
def note_errors(world: World) -> None:
    """Before the first substep. What terrain has just opened is no old error."""
    for number in world.joints.solved:
        group = world.joints.groups[number]
        group.error = max(_worst_error(world, group) - _freed_by(world, group), 0.0)
        group.began_open = group.error > 2.0 * TOLERABLE * group.margin


@kernel
def place_groups(world: World, last: bool) -> None:
    """After each substep. Small errors, and overlaps, are left for the last."""
    parting = 1.0 - decay(PARTING_RATE, world.step.dt) if last else 0.0
    for number in world.joints.solved:
        group = world.joints.groups[number]
        group.is_open = False
        worst, allowed = _worst_error(world, group), NEGLIGIBLE if last else 2.0 * TOLERABLE
        if worst > allowed * group.margin or (last and _worst_depth(world, group) > 0.0):
            _place_group(world, group, worst, parting)


@kernel
def settle_groups(world: World) -> None:
    """After the last substep, or terrain would push a body out alone and open its joints."""
    for number in world.joints.solved:
        group = world.joints.groups[number]
        for _ in range(PATIENCE):
            body, moved = group.first_body, False
            while body >= 0:
                before = world.rigid.bodies[body].shift
                refresh_terrain_of(world, body)
                moved |= not same_bits(before, world.rigid.bodies[body].shift)
                body = world.joints.members[body].next
            if not moved:
                break
            aim_group(world, group, False)
            _place_group(world, group, _worst_error(world, group), 0.0)
