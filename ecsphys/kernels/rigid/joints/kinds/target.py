"""A drag: two springs with one cap, along the arm and across it, where the masses don't couple."""

from ....base.decorators import inline, kernel
from ....base.memory import Vec
from ....base.vectors import length, perpendicular, unit
from ....state.joints import PAIRED, SPRUNG, AxisConstraint, JointConstraint
from ....state.world import World
from ..axis import add_axis, aim_axis, axis_of, share_cap, spring_rates
from ..jacobian import parting

HARDEST_PULL, HARDEST_PULL_IN_WEIGHTS = 200_000.0, 100.0
"""Unless the game sets a cap, a drag gives the greater of these two accelerations at the most.

The first is for a body of typical size, and the second is a multiple of gravity.
"""


@inline
def prepare_target(world: World, joint: JointConstraint) -> None:
    for _ in range(2):
        add_axis(world, joint, SPRUNG | PAIRED).rest = 0.0


@inline
def _wanted(axis: AxisConstraint, h: float) -> float:
    stiffness, drag = spring_rates(axis, h)
    pull = axis.effective_mass * (stiffness * axis.value + drag * axis.rate)
    return (axis.spring * drag - pull) / (1.0 + drag)


@inline
def _cap(world: World, joint: JointConstraint) -> float:
    inverse_mass = world.rigid.bodies[joint.ends.b].inverse_mass
    if joint.record.target_cap >= 0.0 or inverse_mass == 0.0:
        return max(joint.record.target_cap, 0.0)
    falling = length(world.settings.gravity)
    return max(HARDEST_PULL * joint.ends.scale, HARDEST_PULL_IN_WEIGHTS * falling) / inverse_mass


@kernel
def aim_target(world: World, joint: JointConstraint) -> None:
    way, record, h = unit(joint.arm_b), joint.record, world.rigid.h
    aim_axis(world, joint, 0, parting(joint, way))
    aim_axis(world, joint, 1, parting(joint, perpendicular(way)))
    one, two = axis_of(world, joint, 0), axis_of(world, joint, 1)
    most = min(record.spring_cap, _cap(world, joint)) * h
    share_cap(one, two, Vec(_wanted(one, h), _wanted(two, h)), most)
