"""How a joint's two ends stand in a substep."""

from ...base.decorators import inline
from ...base.lanes import Lanes
from ...base.memory import Vec
from ...base.vectors import rotate
from ...state.joints import JointConstraint
from ...state.rigid import RigidBody
from ...state.world import World


@inline
def place_ends(world: World, joint: JointConstraint) -> None:
    """Work out the arm from each pivot to its anchor, and the gap between the anchors."""
    bodies, members, ends = world.rigid.bodies, world.joints.members, joint.ends
    arm_a, arm_b = (
        rotate(ends.arm_a, members[ends.a].turn),
        rotate(ends.arm_b, members[ends.b].turn),
    )
    moved = bodies[ends.b].shift - bodies[ends.a].shift
    joint.arm_a, joint.arm_b, joint.gap = arm_a, arm_b, ends.between + moved + (arm_b - arm_a)


@inline
def shared_arms(world: World, joint: JointConstraint) -> tuple[Vec, Vec]:
    """To the middle of a point's gap. With any others, a loop of joints would resist turning."""
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    half = joint.gap * (0.5 * (min(a.inverse_inertia, b.inverse_inertia) > 0.0))
    return joint.arm_a + half, joint.arm_b - half


@inline
def angle_now(world: World, joint: JointConstraint) -> float:
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    return joint.angle + b.turn - joint.record.ratio * a.turn


@inline
def axis_now(world: World, joint: JointConstraint) -> Vec:
    return rotate(joint.axis, world.joints.members[joint.ends.a].turn)


@inline
def motion_of(body: RigidBody) -> Lanes:
    return Lanes(body.velocity.x, body.velocity.y, body.spin, 0.0)


@inline
def inverses_of(body: RigidBody) -> Lanes:
    return Lanes(body.inverse_mass, body.inverse_mass, body.inverse_inertia, 0.0)
