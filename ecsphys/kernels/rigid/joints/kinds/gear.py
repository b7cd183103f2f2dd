"""Gears, in which θb - ratio θa is locked, and an angle alone that is sprung, driven or limited."""

from ....base.decorators import inline
from ....state.joints import ANGULAR, GEAR, LOCKED, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, roles_set
from ..jacobian import turning


@inline
def prepare_gear(world: World, joint: JointConstraint) -> None:
    add_axis(world, joint, ANGULAR | (LOCKED if joint.kind == GEAR else roles_set(joint)))


@inline
def aim_gear(world: World, joint: JointConstraint) -> None:
    aim_axis(world, joint, 0, turning(world, joint))
