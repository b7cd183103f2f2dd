"""A hinge: a point, and an angle that is free but for its spring, motor and limits."""

from ...base.decorators import inline
from ...base.tolerances import JOINT_TWIST
from ...state.joints import JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis, roles_set
from .jacobian import turning_about
from .point import add_point


@inline
def prepare_revolute(world: World, joint: JointConstraint, h: float) -> None:
    add_point(world.joints, world.joints.points, h)
    if roles_set(joint):
        add_axis(world, joint, roles_set(joint), 0.0, JOINT_TWIST, h)


@inline
def aim_revolute(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, turning_about(world, joint))
