"""Solves one manifold in one substep of length h."""

from typing import NamedTuple

from ..base.decorators import inline
from ..base.memory import Table, Vec
from ..base.vectors import dot, perpendicular
from ..state.rigid import Manifold, ManifoldPoint, RigidBody


class Softness(NamedTuple):
    """An overlap is a damped spring. With ω its frequency and ζ its damping ratio:

    a = 2ζ + hω,  b = hωa,  rate = ω / a,  mass_scale = b / (1 + b),  impulse_scale = 1 / (1 + b)
    """

    rate: float
    mass_scale: float
    impulse_scale: float
    fastest: float  # the speed that pushes an overlap out, at most


@inline
def softness(frequency: float, damping: float, h: float, fastest: float) -> Softness:
    a = 2.0 * damping + h * frequency
    b = h * frequency * a
    return Softness(frequency / a, b / (1.0 + b), 1.0 / (1.0 + b), fastest)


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


@inline
def warm_start(each: Manifold, bodies: Table[RigidBody]) -> None:
    first, second, friction = each.first, each.second, each.tangent_impulse
    impulse = each.normal * (first.impulse + second.impulse) + perpendicular(each.normal) * friction
    torque_a = first.impulse * first.arm_a + second.impulse * second.arm_a
    torque_b = first.impulse * first.arm_b + second.impulse * second.arm_b
    torque_a += friction * each.tangent_arm_a + each.rolling_impulse
    torque_b += friction * each.tangent_arm_b + each.rolling_impulse
    push(bodies[each.a], bodies[each.b], impulse, torque_a, torque_b)


@inline
def _change(point: ManifoldPoint, gap: float, speed: float, soft: Softness, per_h: float) -> float:
    """A gap s may close, at s / h. λ = max(λ - m mass_scale (u + bias) - impulse_scale λ, 0)."""
    apart = gap > 0.0
    bias = gap * per_h if apart else max(gap * soft.rate, -soft.fastest)
    mass = point.effective_mass * (1.0 if apart else soft.mass_scale)
    kept = point.impulse * (1.0 if apart else 1.0 - soft.impulse_scale)
    impulse = max(0.0, kept - mass * (speed + bias))
    change, point.impulse = impulse - point.impulse, impulse
    return change


@inline
def solve_manifold(
    each: Manifold, bodies: Table[RigidBody], soft: Softness, per_h: float, friction: bool
) -> None:
    """The points in turn, then friction, |λt| ≤ μ Σ λ, and rolling, |λr| ≤ μr r Σ λ."""
    a, b, first, second, normal = (
        bodies[each.a],
        bodies[each.b],
        each.first,
        each.second,
        each.normal,
    )
    relative, spin_a, spin_b = a.velocity - b.velocity, a.spin, b.spin
    along, inverse_mass = dot(relative, normal), a.inverse_mass + b.inverse_mass
    speed = along + spin_a * first.arm_a - spin_b * first.arm_b
    pushed = _change(first, separation_of(each, first, a, b), speed, soft, per_h)
    spin_a += pushed * (first.arm_a * a.inverse_inertia)
    spin_b -= pushed * (first.arm_b * b.inverse_inertia)
    if each.count == 2:
        speed = along + pushed * inverse_mass + spin_a * second.arm_a - spin_b * second.arm_b
        change = _change(second, separation_of(each, second, a, b), speed, soft, per_h)
        spin_a += change * (second.arm_a * a.inverse_inertia)
        spin_b -= change * (second.arm_b * b.inverse_inertia)
        pushed += change
    impulse = normal * pushed
    if friction:
        tangent, load = perpendicular(normal), first.impulse + second.impulse
        if each.rolling_limit > 0.0:
            most = each.rolling_limit * load
            wanted = each.rolling_impulse - (spin_a - spin_b) / (
                a.inverse_inertia + b.inverse_inertia
            )
            wanted = max(-most, min(most, wanted))
            change, each.rolling_impulse = wanted - each.rolling_impulse, wanted
            spin_a, spin_b = (
                spin_a + change * a.inverse_inertia,
                spin_b - change * b.inverse_inertia,
            )
        slip = dot(relative, tangent) + spin_a * each.tangent_arm_a - spin_b * each.tangent_arm_b
        slip -= each.tangent_speed
        most = each.friction * load
        wanted = max(-most, min(most, each.tangent_impulse - each.tangent_mass * slip))
        change, each.tangent_impulse = wanted - each.tangent_impulse, wanted
        spin_a += change * (each.tangent_arm_a * a.inverse_inertia)
        spin_b -= change * (each.tangent_arm_b * b.inverse_inertia)
        impulse += tangent * change
    a.velocity, a.spin = a.velocity + impulse * a.inverse_mass, spin_a
    b.velocity, b.spin = b.velocity - impulse * b.inverse_mass, spin_b
