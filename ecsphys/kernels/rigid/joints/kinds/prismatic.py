"""A slider: the angle and the way across the axis are locked, and the way along it is free."""

from ....base.decorators import inline, kernel
from ....base.memory import Vec
from ....base.vectors import length, perpendicular
from ....state.joints import ANGULAR, LOCKED, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, roles_set
from ..ends import axis_now
from ..jacobian import apart_from, sliding, turning


@inline
def prepare_prismatic(world: World, joint: JointConstraint) -> None:
    add_axis(world, joint, ANGULAR | LOCKED)
    add_axis(world, joint, LOCKED)
    add_axis(world, joint, roles_set(joint))


@kernel
def aim_prismatic(world: World, joint: JointConstraint) -> None:
    axis, angle = axis_now(world, joint), turning(world, joint)
    across = apart_from(world, joint, sliding(joint, perpendicular(axis)), angle)
    along = apart_from(world, joint, sliding(joint, axis), angle)
    aim_axis(world, joint, 0, angle)
    aim_axis(world, joint, 1, across)
    aim_axis(world, joint, 2, apart_from(world, joint, along, across))
    joint.levers = Vec(length(joint.arm_a + joint.gap), joint.levers.y)
