"""Gears: θb - ratio θa is locked."""

from ...base.decorators import inline
from ...base.tolerances import JOINT_TWIST
from ...state.joints import LOCKED, JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis
from .jacobian import turning


@inline
def prepare_gear(world: World, joint: JointConstraint, h: float) -> None:
    add_axis(world, joint, LOCKED, 0.0, JOINT_TWIST, h)


@inline
def aim_gear(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, turning(world, joint))
