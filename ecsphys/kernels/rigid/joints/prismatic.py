"""A slider: the angle and the way across the axis are locked, and the way along it is free."""

from ...base.decorators import inline
from ...base.tolerances import JOINT_TWIST
from ...base.vectors import perpendicular
from ...state.joints import LOCKED, JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis, roles_set
from .ends import axis_now
from .jacobian import apart_from, sliding, turning


@inline
def prepare_prismatic(world: World, joint: JointConstraint, h: float) -> None:
    add_axis(world, joint, LOCKED, 0.0, JOINT_TWIST, h)
    add_axis(world, joint, LOCKED, 0.0, joint.ends.reach, h)
    add_axis(world, joint, roles_set(joint), 0.0, joint.ends.reach, h)


@inline
def aim_prismatic(world: World, joint: JointConstraint) -> None:
    axis, angle = axis_now(world, joint), turning(world, joint)
    across = apart_from(world, joint, sliding(world, joint, perpendicular(axis)), angle)
    along = apart_from(world, joint, sliding(world, joint, axis), angle)
    aim_axis(world, joint, 0, angle)
    aim_axis(world, joint, 1, across)
    aim_axis(world, joint, 2, apart_from(world, joint, along, across))
