"""How one manifold's bodies stand and move, and how soft a constraint is."""

import math
from typing import NamedTuple

from ..base.decorators import inline
from ..base.memory import Vec
from ..base.tolerances import FLAT, ROUNDING_SPEED
from ..base.vectors import dot, perpendicular
from ..state.rigid import Manifold, ManifoldPoint, RigidBody

CONTACT_CYCLES, CONTACT_DAMPING = 0.25, 10.0
"""An overlap is a spring with this many cycles in a substep, and this damping ratio."""

STILL = ROUNDING_SPEED / FLAT
"""Times a manifold's `flat`, it is the speed that rounding may make."""


class Softness(NamedTuple):
    """An overlap is a damped spring. With ω its frequency and ζ its damping ratio:

    a = 2ζ + hω,  b = hωa,  rate = ω / a,  mass_scale = b / (1 + b),  impulse_scale = 1 / (1 + b)
    """

    rate: float
    mass_scale: float
    impulse_scale: float


@inline
def softness(frequency: float, damping: float, h: float) -> Softness:
    a = 2.0 * damping + h * frequency
    b = h * frequency * a
    return Softness(frequency / a, b / (1.0 + b), 1.0 / (1.0 + b))


@inline
def contact_softness(h: float) -> Softness:
    return softness(math.tau * CONTACT_CYCLES / h, CONTACT_DAMPING, h)


@inline
def point_of(each: Manifold, number: int) -> ManifoldPoint:
    return each.second if number else each.first


@inline
def load_of(each: Manifold) -> float:
    return each.first.impulse + each.second.impulse


@inline
def set_load(each: Manifold, number: int, impulse: float) -> None:
    point = point_of(each, number)
    point.impulse = impulse if impulse > point.effective_mass * (each.flat * STILL) else 0.0


@inline
def separation_of(each: Manifold, point: ManifoldPoint, a: RigidBody, b: RigidBody) -> float:
    turned = a.turn * point.arm_a - b.turn * point.arm_b
    return point.separation + dot(a.shift - b.shift, each.normal) + turned


@inline
def speed_of(each: Manifold, point: ManifoldPoint, a: RigidBody, b: RigidBody) -> float:
    return dot(a.velocity - b.velocity, each.normal) + a.spin * point.arm_a - b.spin * point.arm_b


@inline
def slip_of(each: Manifold, a: RigidBody, b: RigidBody) -> float:
    turning = a.spin * each.tangent_arm_a - b.spin * each.tangent_arm_b
    return dot(a.velocity - b.velocity, perpendicular(each.normal)) + turning - each.tangent_speed


@inline
def push(a: RigidBody, b: RigidBody, impulse: Vec, torque_a: float, torque_b: float) -> None:
    a.velocity += impulse * a.inverse_mass
    a.spin += torque_a * a.inverse_inertia
    b.velocity -= impulse * b.inverse_mass
    b.spin -= torque_b * b.inverse_inertia
