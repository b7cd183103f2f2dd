"""Bounces, in the substep in which they happen and one pair at a time.

Each is then a collision of just two bodies, which can't gain energy, and a hit passes along a row
of balls as it does in Newton's cradle.
"""

from ..base.decorators import inline, kernel
from ..base.limits import MAX_BOUNCE_PASSES
from ..base.memory import Vec
from ..base.vectors import perpendicular
from ..contacts.materials import restitution_speed
from ..state.rigid import BouncyManifold, Manifold, ManifoldPoint, Rigid, RigidBody
from .batches import add_to_total
from .contact import push, separation_of, slip_of, speed_of
from .shock import spread_shock


@inline
def _wanted_change(
    bouncy: BouncyManifold,
    each: Manifold,
    point: ManifoldPoint,
    a: RigidBody,
    b: RigidBody,
    h: float,
    dt: float,
) -> float:
    """By how much a point's speed apart must grow, or 0 if it doesn't hit in this substep."""
    closing, pull = -speed_of(each, point, a, b), bouncy.pull
    if closing <= bouncy.resting_speed or separation_of(each, point, a, b) > closing * h:
        return 0.0
    # Substeps carry a falling body half a step of gravity less far than a whole step does.
    parting = restitution_speed(bouncy.bounce, closing, pull, 0.5 * pull * dt * dt, dt)
    return closing + max(parting + 0.5 * pull * dt, 0.0)


@inline
def _impulses(
    each: Manifold, a: RigidBody, b: RigidBody, one: float, two: float
) -> tuple[float, float]:
    """Those that make both changes at once, as in a flat landing, or else the greater alone."""
    first, second = each.first, each.second
    own_one, own_two = 1.0 / first.effective_mass, 1.0 / second.effective_mass
    shared = a.inverse_mass + b.inverse_mass + a.inverse_inertia * first.arm_a * second.arm_a
    shared += b.inverse_inertia * first.arm_b * second.arm_b
    determinant = own_one * own_two - shared * shared
    for_one, for_two = own_two * one - shared * two, own_one * two - shared * one
    if min(one, two, determinant) > 0.0 and min(for_one, for_two) > 0.0:
        return for_one / determinant, for_two / determinant
    return (one / own_one, 0.0) if one >= two else (0.0, two / own_two)


@kernel
def bounce_manifolds(rigid: Rigid, h: float, dt: float) -> None:
    for _ in range(MAX_BOUNCE_PASSES):
        bounced = False
        for bouncy in rigid.bouncy:
            each = rigid.manifolds[bouncy.manifold]
            a, b, first, second = (
                rigid.bodies[each.a],
                rigid.bodies[each.b],
                each.first,
                each.second,
            )
            one = _wanted_change(bouncy, each, first, a, b, h, dt)
            two = _wanted_change(bouncy, each, second, a, b, h, dt) if each.count == 2 else 0.0
            if one == 0.0 and two == 0.0:
                continue
            bounced = True
            if bouncy.sudden and spread_shock(rigid, bouncy, h):
                continue
            one, two = _impulses(each, a, b, one, two)
            torque_a, torque_b = (
                one * first.arm_a + two * second.arm_a,
                one * first.arm_b + two * second.arm_b,
            )
            push(a, b, each.normal * (one + two), torque_a, torque_b)
            # Friction acts on a hit only if it can turn one of the two.
            most = each.friction * (one + two) if a.inverse_inertia + b.inverse_inertia else 0.0
            grip = max(-most, min(most, -each.tangent_mass * slip_of(each, a, b)))
            push(
                a,
                b,
                perpendicular(each.normal) * grip,
                grip * each.tangent_arm_a,
                grip * each.tangent_arm_b,
            )
            add_to_total(rigid, bouncy.manifold, Vec(one + two, grip))
        if not bounced:
            return
