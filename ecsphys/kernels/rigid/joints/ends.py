"""How a joint's two ends stand in a substep."""

from ...base.decorators import inline
from ...base.memory import Vec
from ...base.vectors import rotate
from ...state.joints import JointConstraint, JointEnds
from ...state.world import World


@inline
def place_ends(world: World, ends: JointEnds) -> tuple[Vec, Vec, Vec]:
    """The arm from each pivot to its anchor, and the gap from a's anchor to b's."""
    bodies, turns = world.rigid.bodies, world.joints.turns
    arm_a, arm_b = rotate(ends.arm_a, turns[ends.a]), rotate(ends.arm_b, turns[ends.b])
    moved = bodies[ends.b].shift - bodies[ends.a].shift
    return arm_a, arm_b, ends.between + moved + (arm_b - arm_a)


@inline
def angle_now(world: World, joint: JointConstraint) -> float:
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    return joint.angle + b.turn - joint.record.ratio * a.turn


@inline
def axis_now(world: World, joint: JointConstraint) -> Vec:
    return rotate(joint.axis, world.joints.turns[joint.ends.a])
