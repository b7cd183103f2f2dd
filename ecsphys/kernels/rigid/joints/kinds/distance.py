"""A rod, a spring, a rope or a winch: one axis, along the line between the anchors."""

import math

from ....base.decorators import inline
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

LONGEST_PAUSE = 0.1
"""Changes of a length that are within this many seconds of each other are reeling."""

SHORTEST = 0.5
"""A motor stops at this length, since at 0 it would have no direction."""


@inline
def _length_set(record: JointRecord) -> float:
    """That of a rod or a rope, and 0 for a spring."""
    found = record.upper if record.limited else 0.0 if record.has_motor else record.length
    return 0.0 if record.has_spring or found == FAR else found


@inline
def _change_of(record: JointRecord) -> float:
    known = record.last_length > 0.0 and _length_set(record) > 0.0
    return _length_set(record) - record.last_length if known else 0.0


@inline
def start_reeling(axis: AxisConstraint, dt: float) -> None:
    """A length that changes again and again moves its load at the mean speed of that.

    One that jumps only puts the load in its new place, or it would be flung.
    """
    record, change = axis.record, _change_of(axis.record)
    if change * record.last_change > 0.0 and record.unchanged <= LONGEST_PAUSE:
        size = min(abs(change), 2.0 * abs(record.last_change))
        axis.reel = math.copysign(size, change) / (record.unchanged + dt)
    axis.rest -= axis.reel * dt * (axis.roles & LOCKED != 0)
    axis.most -= axis.reel * dt


@inline
def prepare_distance(world: World, joint: JointConstraint) -> None:
    record, roles = joint.record, roles_set(joint)
    winds = roles == DRIVEN | LIMITED and record.lower <= 0.0
    axis = add_axis(world, joint, (roles or LOCKED) | winds * WINDS | record.has_motor * LIMITED)
    if record.has_motor:
        axis.least = max(axis.least, min(SHORTEST * joint.ends.scale, axis.most))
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
    change = _change_of(record)
    record.last_change = change or record.last_change
    record.unchanged = 0.0 if change else record.unchanged + dt
    record.last_length = _length_set(record)
    record.motor_lag = max(axis.goal - axis.value, 0.0) if axis.roles & WINDS else 0.0
    if record.has_motor and not record.has_spring and joint.kind != PULLEY:
        record.length = length(joint.gap)
