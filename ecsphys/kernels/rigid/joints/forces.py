"""Writes back what each joint bore, and breaks those that are overloaded."""

import math

from ...base.decorators import inline, kernel
from ...base.limits import FAR
from ...base.memory import Vec, prefetch, prefetch_later
from ...base.tolerances import JOINT_REACH
from ...base.tuning import LOOK_AHEAD
from ...base.vectors import ZERO, length
from ...state.bodies import FALLS
from ...state.joints import (
    ANGLE,
    DISTANCE,
    GEAR,
    PAIRED,
    PULLEY,
    STOP,
    AxisConstraint,
    JointConstraint,
    JointRecord,
)
from ...state.rows import has_lost_an_end, joint_acts
from ...state.world import World
from .axis import axis_of, force_of
from .constraints import flags_of_ends
from .kinds.distance import store_length
from .placing import error_of

STRAIN_RATE, SLACK_SHARE = (math.tau * 120.0) * (math.tau * 120.0), 0.01
"""An error that can't be closed has the force of a spring with this ω², past a share of `reach`."""


@inline
def forget_breaks(world: World) -> None:
    world.joints.broken.clear()


@inline
def _unload(record: JointRecord) -> None:
    record.point_force = record.reaction = record.point_swerve = record.axis_swerves = ZERO
    record.first_lock = record.second_lock = record.spring_force = record.motor_force = 0.0
    record.lower_force = record.upper_force = record.torque = 0.0


@inline
def _store_axis(record: JointRecord, axis: AxisConstraint, number: int, per_h: float) -> None:
    lane = Vec(per_h * (number == 0), per_h * (number == 1))
    record.axis_swerves += lane * axis.swerve
    if axis.roles & PAIRED:
        record.point_force += lane * (axis.spring + axis.motor)
    elif axis.roles & STOP:
        record.first_lock += axis.upper * per_h * (number == 1)
        record.second_lock += axis.upper * per_h * (number == 2)
    else:
        record.first_lock += axis.lock * lane.x
        record.second_lock += axis.lock * lane.y
        record.spring_force += axis.spring * per_h
        record.motor_force += axis.motor * per_h
        record.lower_force += axis.lower * per_h
        record.upper_force += axis.upper * per_h


@inline
def _add_strain(world: World, joint: JointConstraint) -> None:
    """Errors are closed by position, with no force. So one that remains is given one here."""
    record, bodies, size = joint.record, world.rigid.bodies, length(joint.gap)
    slack = SLACK_SHARE * JOINT_REACH * joint.ends.scale
    if joint.has_point and size > slack:
        give = bodies[joint.ends.a].inverse_mass + bodies[joint.ends.b].inverse_mass
        record.reaction -= joint.gap * (STRAIN_RATE * (1.0 - slack / size) / give)
    for number in range(joint.axes):
        axis = axis_of(world, joint, number)
        error, slack = error_of(axis), SLACK_SHARE * axis.reach
        force = STRAIN_RATE * axis.effective_mass * (min(max(error, -slack), slack) - error)
        record.reaction += force_of(axis, force)
        record.torque += axis.couple * force


@inline
def _store_forces(world: World, joint: JointConstraint, per_h: float, per_dt: float) -> None:
    record = joint.record
    _unload(record)
    if joint.has_point:
        record.point_force, record.reaction = joint.impulse * per_h, joint.total * per_dt
        record.point_swerve = ZERO if joint.in_mesh else joint.swerve * per_h
    for number in range(joint.axes):
        axis = axis_of(world, joint, number)
        _store_axis(record, axis, number, per_h)
        record.reaction += axis.total * per_dt
        record.torque += axis.total_couple * per_dt
    if not joint.in_mesh:
        _add_strain(world, joint)
    if (joint.kind == DISTANCE) | (joint.kind == PULLEY):
        store_length(world, joint)


@inline
def _is_overloaded(record: JointRecord) -> bool:
    """A joint that holds only an angle bears no force, so it breaks by its torque."""
    if min(record.break_force, record.break_torque) == FAR:
        return False
    turns_only = (record.kind == GEAR) | (record.kind == ANGLE)
    load = abs(record.torque) if turns_only else length(record.reaction)
    return load > record.break_force or abs(record.torque) > record.break_torque


@kernel
def finish_joints(world: World) -> None:
    """Once the step can't be taken back."""
    constraints = world.joints.constraints
    all_hold = len(constraints) == len(world.inputs.joints)
    for number in range(len(constraints)):
        later = constraints[min(number + LOOK_AHEAD, len(constraints) - 1)]
        prefetch_later(later)
        prefetch(later.record)
        _store_forces(world, constraints[number], 1.0 / world.rigid.h, 1.0 / world.step.dt)
        all_hold &= not _is_overloaded(constraints[number].record)
    if all_hold:
        return
    for link in world.inputs.joints:
        record, overloaded = link.record, _is_overloaded(link.record)
        if not (flags_of_ends(world, link) & FALLS and joint_acts(link)):
            _unload(record)
        if not record.broken and (overloaded or has_lost_an_end(link)):
            world.joints.broken.append(link.entity)
            record.broken = True
