"""Gives a bounce the joints of the bodies that hit, so that it meets their whole mechanism."""

from ...base.decorators import inline, kernel
from ...state.exact import Condition
from ...state.joints import DRIVEN, LIMITED, LOCKED, WINDS, JointConstraint
from ...state.world import World
from ..exact.newton import left_side
from ..exact.system import LOCK, LOWER, MOTOR, POINT_X, POINT_Y, UPPER, add_node
from .axis import motor_bounds
from .conditions import add_axis_row, add_point_row, is_at_limit
from .ends import shared_arms

AT_LIMIT = 0.005
"""A limit takes part in a hit if its room is under this share of `reach`."""


@kernel
def add_group_nodes(world: World, number: int) -> None:
    body = world.joints.groups[number].first_body
    while body >= 0:
        add_node(world.rigid, body, True)
        body = world.joints.members[body].next


@inline
def _aim(world: World, each: Condition, speed: float, keeping: bool) -> None:
    """A limit that is being left may be come back to."""
    nodes = world.rigid.system.nodes
    now = left_side(each, nodes[each.a].start, nodes[each.b].start)
    each.target += speed
    if keeping:
        each.target = min(now, each.target) if each.low == 0.0 else now


@inline
def _add_axis(world: World, joint: JointConstraint, number: int, keeping: bool) -> None:
    """A hit takes no time, so springs have no part in it, and motors only within their caps."""
    axis = world.joints.axes[number]
    if axis.roles & LOCKED:
        _aim(world, add_axis_row(world, joint, number, LOCK), axis.reel, keeping)
    slack = axis.roles & WINDS != 0 and not is_at_limit(axis, axis.goal - axis.value, AT_LIMIT)
    if axis.roles & DRIVEN and axis.cap > 0.0 and not slack:
        each = add_axis_row(world, joint, number, MOTOR)
        _aim(world, each, 0.0, True)
        _, each.low, each.high = motor_bounds(axis, world.rigid.h)
    if axis.roles & LIMITED and is_at_limit(axis, axis.value - axis.least, AT_LIMIT):
        _aim(world, add_axis_row(world, joint, number, LOWER), 0.0, keeping)
    if axis.roles & LIMITED and is_at_limit(axis, axis.most - axis.value, AT_LIMIT):
        _aim(world, add_axis_row(world, joint, number, UPPER), -axis.reel, keeping)


@kernel
def add_group_joints(world: World, number: int, keeping: bool) -> None:
    """Each is `keeping` the rate that it has, or else is to have the rate that it should."""
    each = world.joints.groups[number].first_joint
    while each >= 0:
        joint = world.joints.constraints[each]
        for part in range(POINT_X, POINT_Y + 1 if joint.has_point else 0):
            _aim(world, add_point_row(world, each, shared_arms(world, joint), part), 0.0, keeping)
        for place in range(joint.first_axis, joint.first_axis + joint.axes):
            if world.joints.axes[place].effective_mass > 0.0:
                _add_axis(world, joint, place, keeping)
        each = joint.next
