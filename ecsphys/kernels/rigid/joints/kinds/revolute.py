"""A hinge or a weld: a point, and an angle. A weld's is locked, unless it has a spring."""

from ....base.decorators import inline
from ....state.joints import ANGULAR, LOCKED, WELD, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, roles_set
from ..jacobian import turning_about


@inline
def prepare_revolute(world: World, joint: JointConstraint) -> None:
    roles, joint.has_point = roles_set(joint) or LOCKED * (joint.kind == WELD), True
    joint.impulse = joint.record.point_force * world.rigid.h
    joint.swerve = joint.record.point_swerve * world.rigid.h
    if roles:
        add_axis(world, joint, ANGULAR | roles)


@inline
def aim_revolute(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, turning_about(world, joint))
