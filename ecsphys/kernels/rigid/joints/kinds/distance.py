"""A rod, a spring, a rope or a winch: one axis, along the line between the anchors."""

import math

from ....base.decorators import inline
from ....base.elementary import decay
from ....base.limits import FAR
from ....base.vectors import length, unit
from ....state.joints import (
    DRIVEN,
    LIMITED,
    LOCKED,
    PULLEY,
    WINDS,
    AxisConstraint,
    JointConstraint,
    JointRecord,
)
from ....state.world import World
from ..axis import add_axis, aim_axis, axis_of, roles_set
from ..jacobian import parting

REEL_MEMORY = 20.0
"""The speed at which a game was reeling is forgotten by a factor of e in 1 / this many seconds."""


@inline
def _length_set(record: JointRecord) -> float:
    """That of a rod or a rope, and 0 for a spring."""
    found = record.upper if record.limited else 0.0 if record.has_motor else record.length
    return 0.0 if record.has_spring or found == FAR else found


@inline
def _change_rate(record: JointRecord, dt: float) -> float:
    known = record.last_length > 0.0 and _length_set(record) > 0.0
    return (_length_set(record) - record.last_length) / dt if known else 0.0


@inline
def start_reeling(axis: AxisConstraint, dt: float) -> None:
    """A length that changes step after step moves its load at that speed.

    One that jumps only puts the load in its new place, or it would be flung.
    """
    rate = _change_rate(axis.record, dt)
    axis.reel = math.copysign(min(abs(rate), 2.0 * axis.record.reel_speed), rate)
    axis.rest -= axis.reel * dt * (axis.roles & LOCKED != 0)
    axis.most -= axis.reel * dt


@inline
def prepare_distance(world: World, joint: JointConstraint) -> None:
    record, roles = joint.record, roles_set(joint)
    winds = roles == DRIVEN | LIMITED and record.lower <= 0.0
    axis = add_axis(world, joint, (roles or LOCKED) | winds * WINDS)
    axis.rest += record.length
    start_reeling(axis, world.step.dt)


@inline
def aim_distance(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, parting(joint, unit(joint.gap)))


@inline
def start_winding(axis: AxisConstraint) -> None:
    """Once it is first aimed."""
    axis.goal = min(axis.value + axis.record.motor_lag, axis.most)


@inline
def store_length(world: World, joint: JointConstraint) -> None:
    """For a pulley too. A rod takes the length that its motor has driven it to."""
    record, axis, dt = joint.record, axis_of(world, joint, 0), world.step.dt
    record.reel_speed = max(
        abs(_change_rate(record, dt)), record.reel_speed * decay(REEL_MEMORY, dt)
    )
    record.last_length = _length_set(record)
    record.motor_lag = max(axis.goal - axis.value, 0.0) if axis.roles & WINDS else 0.0
    if record.has_motor and not record.has_spring and joint.kind != PULLEY:
        record.length = length(joint.gap)
