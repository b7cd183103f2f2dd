"""A wheel: locked across its axis, sprung and limited along it, and driven in its angle."""

from ....base.decorators import inline, kernel
from ....base.memory import Vec
from ....base.vectors import length, perpendicular
from ....state.joints import ANGULAR, DRIVEN, LIMITED, LOCKED, SPRUNG, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, roles_set
from ..ends import axis_now
from ..jacobian import apart_from, sliding, turning


@inline
def prepare_wheel(world: World, joint: JointConstraint) -> None:
    add_axis(world, joint, LOCKED)
    add_axis(world, joint, roles_set(joint) & (SPRUNG | LIMITED))
    add_axis(world, joint, ANGULAR | roles_set(joint) & DRIVEN)


@kernel
def aim_wheel(world: World, joint: JointConstraint) -> None:
    axis = axis_now(world, joint)
    across = sliding(joint, perpendicular(axis))
    aim_axis(world, joint, 0, across)
    aim_axis(world, joint, 1, apart_from(world, joint, sliding(joint, axis), across))
    aim_axis(world, joint, 2, turning(world, joint))
    joint.levers = Vec(length(joint.arm_a + joint.gap), joint.levers.y)
