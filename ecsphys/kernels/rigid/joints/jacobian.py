"""The coordinates of a joint: how each changes with the bodies' speeds."""

from typing import NamedTuple

from ...base.decorators import inline
from ...base.memory import Vec
from ...base.vectors import ZERO, cross, dot, perpendicular
from ...state.joints import JointConstraint
from ...state.world import World
from .ends import angle_now, place_ends
from .point import aimed_point, times_mass


class Jacobian(NamedTuple):
    """The rate of `value` is direction · (vb - va) + arm_b ωb - arm_a ωa."""

    direction: Vec
    arm_a: float
    arm_b: float
    couple: float  # the torque about b's anchor that a unit of force along it makes
    value: float


@inline
def turning(world: World, joint: JointConstraint) -> Jacobian:
    return Jacobian(ZERO, joint.record.ratio, 1.0, 1.0, angle_now(world, joint))


@inline
def sliding(world: World, joint: JointConstraint, direction: Vec) -> Jacobian:
    """How far b's anchor is from a's, along a direction that turns with a."""
    arm_a, arm_b, gap = place_ends(world, joint.ends)
    lever_a, lever_b = cross(arm_a + gap, direction), cross(arm_b, direction)
    return Jacobian(direction, lever_a, lever_b, 0.0, dot(gap, direction))


@inline
def coupling(world: World, joint: JointConstraint, one: Jacobian, two: Jacobian) -> float:
    """The speed along one that a unit impulse along the other gives."""
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    linear = (a.inverse_mass + b.inverse_mass) * dot(one.direction, two.direction)
    return (
        linear
        + a.inverse_inertia * one.arm_a * two.arm_a
        + b.inverse_inertia * one.arm_b * two.arm_b
    )


@inline
def apart_from(world: World, joint: JointConstraint, own: Jacobian, held: Jacobian) -> Jacobian:
    """Take out of one coordinate all that would disturb another, which is held at 0.

    The two are then solved exactly in one pass, and a spring feels the mass that really moves.
    """
    weight = coupling(world, joint, held, held)
    share = coupling(world, joint, own, held) / weight if weight > 0.0 else 0.0
    return Jacobian(
        own.direction - held.direction * share,
        own.arm_a - held.arm_a * share,
        own.arm_b - held.arm_b * share,
        own.couple - held.couple * share,
        own.value - held.value * share,
    )


@inline
def turning_about(world: World, joint: JointConstraint) -> Jacobian:
    """The same for the angle, with the joint's point held."""
    point = aimed_point(world.joints, world.joints.points[joint.point])
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    disturbed = perpendicular(point.arm_a * a.inverse_inertia + point.arm_b * b.inverse_inertia)
    direction = -times_mass(point, disturbed)
    arm_a, arm_b = 1.0 + cross(point.arm_a, direction), 1.0 + cross(point.arm_b, direction)
    value = angle_now(world, joint) + dot(direction, point.gap)
    return Jacobian(direction, arm_a, arm_b, 1.0, value)
