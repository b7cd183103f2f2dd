"""The coordinates of a joint: how each changes with the bodies' speeds."""

from typing import NamedTuple

from ...base.decorators import inline
from ...base.lanes import Lanes
from ...base.memory import Vec
from ...base.vectors import cross, dot
from ...state.joints import JointConstraint
from ...state.world import World
from ..exact.blocks import dot3
from .ends import angle_now, inverses_of


class Jacobian(NamedTuple):
    """The rate of `value` is along_a · (va, ωa) + along_b · (vb, ωb)."""

    along_a: Lanes
    along_b: Lanes
    couple: float  # the torque about b's anchor that a unit of force along it makes
    value: float


@inline
def acting_at(arm: Vec, direction: Vec) -> Lanes:
    return Lanes(direction.x, direction.y, cross(arm, direction), 0.0)


@inline
def turning(world: World, joint: JointConstraint) -> Jacobian:
    along_a, along_b = Lanes(0.0, 0.0, -joint.record.ratio, 0.0), Lanes(0.0, 0.0, 1.0, 0.0)
    return Jacobian(along_a, along_b, 1.0, angle_now(world, joint))


@inline
def sliding(joint: JointConstraint, direction: Vec) -> Jacobian:
    """How far b's anchor is from a's, along a direction that turns with a."""
    along_a = -acting_at(joint.arm_a + joint.gap, direction)
    return Jacobian(along_a, acting_at(joint.arm_b, direction), 0.0, dot(joint.gap, direction))


@inline
def parting(joint: JointConstraint, direction: Vec) -> Jacobian:
    """The same along a direction that doesn't turn."""
    along_a, along_b = -acting_at(joint.arm_a, direction), acting_at(joint.arm_b, direction)
    return Jacobian(along_a, along_b, 0.0, dot(joint.gap, direction))


@inline
def coupling(world: World, joint: JointConstraint, one: Jacobian, two: Jacobian) -> float:
    """The speed along one that a unit impulse along the other gives."""
    a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
    through_a = dot3(one.along_a * inverses_of(a), two.along_a)
    return through_a + dot3(one.along_b * inverses_of(b), two.along_b)


@inline
def is_refined(joint: JointConstraint) -> bool:
    return joint.in_mesh or joint.record.has_spring


@inline
def apart_from(world: World, joint: JointConstraint, own: Jacobian, held: Jacobian) -> Jacobian:
    """Take out of one coordinate all that would disturb another, which is held at 0.

    A spring then feels the mass that really moves, and a pass over a mesh solves the two at once.
    """
    weight = coupling(world, joint, held, held) if is_refined(joint) else 0.0
    if weight <= 0.0:
        return own
    share = coupling(world, joint, own, held) / weight
    return Jacobian(
        own.along_a - held.along_a * share,
        own.along_b - held.along_b * share,
        own.couple - held.couple * share,
        own.value - held.value * share * joint.in_mesh,
    )


@inline
def turning_about(world: World, joint: JointConstraint) -> Jacobian:
    """The same for the angle, with the joint's point held."""
    if not is_refined(joint):
        return turning(world, joint)
    x = parting(joint, Vec(1.0, 0.0))
    y = apart_from(world, joint, parting(joint, Vec(0.0, 1.0)), x)
    return apart_from(world, joint, apart_from(world, joint, turning(world, joint), x), y)
