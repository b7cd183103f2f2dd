"""Three motors, which drive b's pivot and its angle relative to a."""

import math

from ....base.decorators import inline, kernel
from ....base.memory import Vec
from ....base.vectors import length, perpendicular
from ....state.joints import ANGULAR, DRIVEN, PAIRED, AxisConstraint, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, axis_of, share_cap
from ..ends import axis_now
from ..jacobian import parting, sliding, turning

USED_UP = 0.999


@inline
def prepare_motor(world: World, joint: JointConstraint) -> None:
    add_axis(world, joint, DRIVEN | PAIRED).speed = joint.record.target.x
    add_axis(world, joint, DRIVEN | PAIRED).speed = joint.record.target.y
    add_axis(world, joint, DRIVEN | ANGULAR)


@inline
def _wanted(axis: AxisConstraint) -> float:
    return axis.motor + axis.effective_mass * (axis.speed - axis.rate)


@kernel
def aim_motor(world: World, joint: JointConstraint) -> None:
    """If b is fixed, the force acts at a's pivot."""
    for number in range(2):
        way = perpendicular(axis_now(world, joint)) if number else axis_now(world, joint)
        aim_axis(world, joint, number, sliding(joint, way) if joint.ends.b else parting(joint, way))
    aim_axis(world, joint, 2, turning(world, joint))
    one, two = axis_of(world, joint, 0), axis_of(world, joint, 1)
    share_cap(one, two, Vec(_wanted(one), _wanted(two)), joint.record.target_cap * world.rigid.h)


@inline
def widen_cap(world: World, joint: JointConstraint) -> bool:
    """After a solve, give one motor what the other has left unused. False if neither can gain."""
    one, two = axis_of(world, joint, 0), axis_of(world, joint, 1)
    most, spent = joint.record.target_cap * world.rigid.h, abs(two.motor) >= two.cap
    if spent:
        one, two = two, one
    if abs(one.motor) < one.cap or length(Vec(one.motor, two.motor)) >= USED_UP * most:
        return False
    one.cap, two.cap = math.sqrt(most * most - two.motor * two.motor), abs(two.motor)
    return True
