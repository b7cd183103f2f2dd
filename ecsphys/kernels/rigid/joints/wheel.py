"""A wheel: locked across its axis, sprung and limited along it, and driven in its angle."""

from ...base.decorators import inline
from ...base.tolerances import JOINT_TWIST
from ...base.vectors import perpendicular
from ...state.joints import DRIVEN, LIMITED, LOCKED, SPRUNG, JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis, roles_set
from .ends import axis_now
from .jacobian import apart_from, sliding, turning


@inline
def prepare_wheel(world: World, joint: JointConstraint, h: float) -> None:
    add_axis(world, joint, LOCKED, 0.0, joint.ends.reach, h)
    add_axis(world, joint, roles_set(joint) & (SPRUNG | LIMITED), 0.0, joint.ends.reach, h)
    add_axis(world, joint, roles_set(joint) & DRIVEN, 0.0, JOINT_TWIST, h)


@inline
def aim_wheel(world: World, joint: JointConstraint) -> None:
    axis = axis_now(world, joint)
    across = sliding(world, joint, perpendicular(axis))
    aim_axis(world, joint, 0, across)
    aim_axis(world, joint, 1, apart_from(world, joint, sliding(world, joint, axis), across))
    aim_axis(world, joint, 2, turning(world, joint))
