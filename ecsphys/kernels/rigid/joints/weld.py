"""Glue: a point, and an angle that is locked or sprung."""

from ...base.decorators import inline
from ...base.tolerances import JOINT_TWIST
from ...state.joints import LOCKED, JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis, roles_set
from .jacobian import turning_about
from .point import add_point


@inline
def prepare_weld(world: World, joint: JointConstraint, h: float) -> None:
    add_point(world.joints, world.joints.points, h)
    add_axis(world, joint, roles_set(joint) or LOCKED, 0.0, JOINT_TWIST, h)


@inline
def aim_weld(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, turning_about(world, joint))
