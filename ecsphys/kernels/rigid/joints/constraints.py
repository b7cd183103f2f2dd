"""Makes a constraint of each joint that acts, and writes back what it bore."""

import math

from ...base.columns import lowest_bit
from ...base.decorators import inline, kernel, wide
from ...base.limits import FAR
from ...base.memory import Vec, prefetch, prefetch_later
from ...base.sorting import add_key, sort_keys
from ...base.tolerances import JOINT_REACH
from ...base.tuning import LOOK_AHEAD
from ...base.vectors import ZERO, dot, length, rotate
from ...state.bodies import ASLEEP, FALLS, MOVES, ROTATES, VOID
from ...state.inputs import LOST, JointLink
from ...state.joints import (
    DISTANCE,
    DRIVEN,
    GEAR,
    PRISMATIC,
    REVOLUTE,
    TARGET,
    WELD,
    WHEEL,
    JointConstraint,
    JointRecord,
)
from ...state.rows import flags_of, joint_acts, row_of
from ...state.world import World
from ..bodies import body_of, note_ratio
from ..colouring import colour_next, start_colouring
from .distance import prepare_distance
from .frames import angle_of, turn_of_end
from .gear import prepare_gear
from .prismatic import prepare_prismatic
from .revolute import prepare_revolute
from .target import prepare_target
from .weld import prepare_weld
from .wheel import prepare_wheel

JOINT_COLOURS = 12
"""Joints are solved in batches that share no body: this many, and one for the rest."""


@inline
def _flags(world: World, end: int) -> int:
    return flags_of(world, end) if end >= 0 else 0


@inline
def _scale(world: World, end: int) -> float:
    return row_of(world, end).shape.scale if _flags(world, end) & FALLS else 0.0


@inline
def _take_end(world: World, end: int, local: Vec) -> tuple[int, Vec, Vec]:
    """Its place among the rigid bodies, its pivot, and the arm from there to its anchor."""
    if end < 0:
        return 0, local, ZERO
    row, turn = row_of(world, end), turn_of_end(world, end)
    if not row.flags & MOVES:
        return 0, row.position + rotate(local, turn), ZERO
    body = body_of(world, end)
    arm = rotate(local - row.shape.centroid if row.flags & ROTATES else local, turn)
    return body, world.rigid.bodies[body].centroid, arm


@inline
def _add_strains(world: World, joint: JointConstraint) -> None:
    """For a link with two equal pulls, √(2 Σ (F r)²) is Σ F r."""
    strains, force, ends = world.joints.strains, joint.record.reaction, joint.ends
    while len(strains) < len(world.rigid.bodies):
        strains.append(0.0)
    strains[ends.a] += dot(force, force) * dot(ends.arm_a, ends.arm_a)
    strains[ends.b] += dot(force, force) * dot(ends.arm_b, ends.arm_b)


@inline
def _add_constraint(world: World, link: JointLink, h: float) -> None:
    joints, record = world.joints, link.record
    joint = joints.constraints.push()
    joint.record, joint.kind, joint.point = record, record.kind, -1
    joint.first_axis, joint.axes, ends = len(joints.axes), 0, joint.ends
    local_a = record.target if record.kind == TARGET else record.local_a
    ends.a, pivot_a, ends.arm_a = _take_end(world, link.row_a, local_a)
    ends.b, pivot_b, ends.arm_b = _take_end(world, link.row_b, record.local_b)
    ends.between = pivot_b - pivot_a
    ends.reach = JOINT_REACH * (max(_scale(world, link.row_a), _scale(world, link.row_b)) or 1.0)
    if record.kind == REVOLUTE:
        prepare_revolute(world, joint, h)
    elif record.kind == PRISMATIC:
        prepare_prismatic(world, joint, h)
    elif record.kind == DISTANCE:
        prepare_distance(world, joint, h)
    elif record.kind == WELD:
        prepare_weld(world, joint, h)
    elif record.kind == WHEEL:
        prepare_wheel(world, joint, h)
    elif record.kind == GEAR:
        prepare_gear(world, joint, h)
    else:
        prepare_target(world, h)
    prefetch_later(joint)
    if joint.point >= 0 and record.kind != TARGET:
        colour_next(joints.colouring, world.rigid, ends.a, ends.b)
    _add_strains(world, joint)
    if joint.axes:
        joint.angle = angle_of(world, link)
        joint.axis = rotate(record.local_axis, turn_of_end(world, link.row_a))
        joints.aimed.append(len(joints.constraints) - 1)
    note_ratio(world.rigid, world.rigid.bodies[ends.a], world.rigid.bodies[ends.b])


@inline
def _steady_ends(world: World, h: float) -> None:
    """A force F on an arm r swings a body like a pendulum, at ω² = F r / I.

    Past ω h = 1 that would grow without end, so such a body is given more inertia for the step.
    """
    bodies, strains = world.rigid.bodies, world.joints.strains
    for number in range(len(strains)):
        body, least = bodies[number], math.sqrt(2.0 * strains[number]) * h * h
        if body.inverse_inertia * least > 1.0:
            body.inverse_inertia = 1.0 / least


@inline
def _take_colour(world: World, link: JointLink) -> int:
    """The first that neither end has yet. The last is shared by all that find none."""
    taken, used = world.joints.colours, 0
    for end in (link.row_a, link.row_b):
        used |= taken[end] if _flags(world, end) & FALLS else 0
    colour = min(lowest_bit(~used), JOINT_COLOURS)
    for end in (link.row_a, link.row_b):
        if end >= 0:
            taken[end] |= 1 << colour
    return colour


@inline
def _sort_by_colour(world: World) -> None:
    """Joints of one colour share no body, so the processor can work on several at once."""
    joints, links = world.joints, world.inputs.joints
    joints.colours.resize(len(world.bodies.rows))
    for link in links:
        joints.colours[max(link.row_a, 0)] = joints.colours[max(link.row_b, 0)] = 0
    joints.order.items.clear()
    for number in range(len(links)):
        link = links[number]
        flags = _flags(world, link.row_a) | _flags(world, link.row_b)
        if flags & (FALLS | ASLEEP | VOID) == FALLS and joint_acts(link):
            add_key(joints.order, _take_colour(world, link), number)
    sort_keys(joints.order)


@wide
def prepare_joints(world: World, h: float) -> None:
    """Before any other body is taken into the solver."""
    joints = world.joints
    _sort_by_colour(world)
    order, links = joints.order.items, world.inputs.joints
    for number in range(len(order)):
        prefetch(links[order[min(number + LOOK_AHEAD, len(order) - 1)].index].record)
        _add_constraint(world, links[order[number].index], h)
    joints.turns.resize(len(world.rigid.bodies))
    _steady_ends(world, h)


@inline
def clear_joints(world: World) -> None:
    joints = world.joints
    joints.constraints.clear()
    joints.points.clear()
    joints.targets.clear()
    joints.axes.clear()
    joints.aimed.clear()
    joints.turns.clear()
    joints.strains.clear()
    start_colouring(joints.colouring)


@inline
def forget_breaks(world: World) -> None:
    world.joints.broken.clear()


@inline
def _unload(record: JointRecord) -> None:
    record.point_force = record.reaction = ZERO
    record.first_lock = record.second_lock = record.spring_force = record.motor_force = 0.0
    record.lower_force = record.upper_force = record.torque = record.motor_lag = 0.0


@inline
def _store_forces(world: World, joint: JointConstraint, per_h: float, per_dt: float) -> None:
    joints, record = world.joints, joint.record
    _unload(record)
    if joint.point >= 0:
        point = joints.targets[joint.point] if joint.kind == TARGET else joints.points[joint.point]
        record.point_force, record.reaction = point.impulse * per_h, point.total * per_dt
    for number in range(joint.axes):
        axis = joints.axes[joint.first_axis + number]
        record.first_lock += axis.lock * per_h * (number == 0)
        record.second_lock += axis.lock * per_h * (number == 1)
        record.spring_force += axis.spring * per_h
        record.motor_force += axis.motor * per_h
        record.motor_lag += axis.goal - axis.value if axis.roles & DRIVEN else 0.0
        record.lower_force += axis.lower * per_h
        record.upper_force += axis.upper * per_h
        record.reaction += axis.total * per_dt
        record.torque += axis.total_couple * per_dt


@inline
def _is_overloaded(record: JointRecord) -> bool:
    """Gears bear no force, so they break by their torque."""
    if min(record.break_force, record.break_torque) == FAR:
        return False
    load = abs(record.torque) if record.kind == GEAR else length(record.reaction)
    return load > record.break_force or abs(record.torque) > record.break_torque


@kernel
def finish_joints(world: World, h: float) -> None:
    """Once the step can't be taken back."""
    constraints = world.joints.constraints
    all_hold = len(constraints) == len(world.inputs.joints)
    for number in range(len(constraints)):
        later = constraints[min(number + LOOK_AHEAD, len(constraints) - 1)]
        prefetch_later(later)
        prefetch(later.record)
        _store_forces(world, constraints[number], 1.0 / h, 1.0 / world.step.dt)
        all_hold &= not _is_overloaded(constraints[number].record)
    if all_hold:
        return
    for link in world.inputs.joints:
        record, overloaded = link.record, _is_overloaded(link.record)
        moves = (_flags(world, link.row_a) | _flags(world, link.row_b)) & FALLS != 0
        if not (moves and joint_acts(link)):
            _unload(record)
        if not record.broken and (overloaded or min(link.row_a, link.row_b) == LOST):
            world.joints.broken.append(link.entity)
            record.broken = True
