"""A rope over two fixed points: one strand and `ratio` times the other have a greatest sum.

Two more limits stop each load just short of its point, where its strand would have no direction.
"""

from ....base.decorators import inline, kernel
from ....base.lanes import spread
from ....base.limits import FAR
from ....base.memory import Vec
from ....base.vectors import length, unit
from ....state.joints import LIMITED, STOP, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis
from ..jacobian import Jacobian, acting_at
from .distance import start_reeling

SHORTEST_STRAND = 2.0


@inline
def prepare_pulley(world: World, joint: JointConstraint, pivot_a: Vec) -> None:
    record, shortest = joint.record, SHORTEST_STRAND * joint.ends.scale
    joint.axis = pivot_a - record.ground_a
    for number in range(3):
        axis = add_axis(world, joint, LIMITED | STOP * (number > 0))
        short = 0.0 if number == 0 else shortest * (record.ratio if number == 1 else 1.0)
        axis.least, axis.most = -FAR, max(record.length - short, 0.5 * record.length)
        start_reeling(axis, world.step.dt)


@inline
def strands_of(world: World, joint: JointConstraint) -> tuple[Vec, Vec]:
    """From each fixed point to its anchor."""
    first = joint.axis + world.rigid.bodies[joint.ends.a].shift + joint.arm_a
    return first, first + joint.gap + (joint.record.ground_a - joint.record.ground_b)


@kernel
def aim_pulley(world: World, joint: JointConstraint) -> None:
    (first, second), ratio, none = strands_of(world, joint), joint.record.ratio, spread(0.0)
    along_a, along_b = acting_at(joint.arm_a, unit(first)), acting_at(joint.arm_b, unit(second))
    one, two = length(first), ratio * length(second)
    aim_axis(world, joint, 0, Jacobian(along_a, along_b * ratio, 0.0, one + two))
    aim_axis(world, joint, 1, Jacobian(along_a, none, 0.0, one))
    aim_axis(world, joint, 2, Jacobian(none, along_b * ratio, 0.0, two))
