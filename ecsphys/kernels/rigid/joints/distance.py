"""A rod, a spring or a rope: one axis, along the line between the anchors."""

from ...base.decorators import inline
from ...base.vectors import unit
from ...state.joints import LOCKED, JointConstraint
from ...state.world import World
from .axis import add_axis, aim_axis, roles_set
from .ends import place_ends
from .jacobian import sliding


@inline
def prepare_distance(world: World, joint: JointConstraint, h: float) -> None:
    add_axis(world, joint, roles_set(joint) or LOCKED, joint.record.length, joint.ends.reach, h)


@inline
def aim_distance(world: World, joint: JointConstraint) -> None:
    gap = place_ends(world, joint.ends)[2]
    aim_axis(world, joint, 0, sliding(world, joint, unit(gap)))
