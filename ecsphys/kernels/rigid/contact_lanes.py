"""Solves the manifolds in one substep of length h, four at a time."""

from ..base.decorators import inline, wide
from ..base.lanes import Lanes, VecLanes, dots, greatest, least, perpendiculars, spread, where
from ..state.rigid import ManifoldBatch, PointLanes, Rigid, SpecialLanes
from .body_lanes import BodyLanes, push_bodies, read_bodies, write_bodies
from .contact import Softness


@inline
def _load(batch: ManifoldBatch) -> Lanes:
    return batch.first.impulse + batch.second.impulse if batch.has_second else batch.first.impulse


@wide
def warm_start_manifolds(rigid: Rigid) -> None:
    for number in range(len(rigid.batches)):
        batch = rigid.batches[number]
        first, second, friction = batch.first, batch.second, batch.tangent_impulse
        impulse = batch.normal * _load(batch) + perpendiculars(batch.normal) * friction
        torque_a, torque_b = first.impulse * first.arm_a, first.impulse * first.arm_b
        if batch.has_second:
            torque_a += second.impulse * second.arm_a
            torque_b += second.impulse * second.arm_b
        rolling = rigid.specials[number].rolling_impulse if batch.is_special else spread(0.0)
        torque_a += friction * batch.tangent_arm_a + rolling
        torque_b += friction * batch.tangent_arm_b + rolling
        push_bodies(rigid.bodies, batch.a, batch.b, impulse, torque_a, torque_b)


@inline
def _solve_point(
    point: PointLanes,
    a: BodyLanes,
    b: BodyLanes,
    moved: Lanes,
    speed: Lanes,
    soft: Softness,
    per_h: float,
) -> Lanes:
    """A gap s may close, at s / h. λ = max(λ - m mass_scale (u + bias) - impulse_scale λ, 0)."""
    gap = point.separation + moved + (a.turn * point.arm_a - b.turn * point.arm_b)
    apart, mass, before = gap > 0.0, point.effective_mass, point.impulse
    bias = where(apart, gap * per_h, greatest(gap * soft.rate, spread(-soft.fastest)))
    mass = where(apart, mass, mass * soft.mass_scale)
    kept = where(apart, before, before * (1.0 - soft.impulse_scale))
    point.impulse = greatest(spread(0.0), kept - mass * (speed + bias))
    return point.impulse - before


@inline
def _within(wanted: Lanes, most: Lanes) -> Lanes:
    return greatest(-most, least(most, wanted))


@inline
def _resist_rolling(
    special: SpecialLanes, spin: Lanes, inverse_inertia: Lanes, load: Lanes
) -> Lanes:
    before, limit = special.rolling_impulse, special.rolling_limit
    wanted = _within(before - spin / inverse_inertia, limit * load)
    special.rolling_impulse = where(limit > 0.0, wanted, before)
    return special.rolling_impulse - before


@inline
def _solve_batch(rigid: Rigid, number: int, soft: Softness, per_h: float, friction: bool) -> None:
    """The points in turn, then rolling, |λr| ≤ μr r Σ λ, and friction, |λt| ≤ μ Σ λ."""
    batch, special = rigid.batches[number], rigid.specials[number]
    a, b = read_bodies(rigid.bodies, batch.a), read_bodies(rigid.bodies, batch.b)
    first, second, normal, relative = (
        batch.first,
        batch.second,
        batch.normal,
        a.velocity - b.velocity,
    )
    along, moved = dots(relative, normal), dots(a.shift - b.shift, normal)
    speed = along + a.spin * first.arm_a - b.spin * first.arm_b
    pushed = _solve_point(first, a, b, moved, speed, soft, per_h)
    spin_a = a.spin + pushed * (first.arm_a * a.inverse_inertia)
    spin_b = b.spin - pushed * (first.arm_b * b.inverse_inertia)
    if batch.has_second:
        along += pushed * (a.inverse_mass + b.inverse_mass)
        speed = along + spin_a * second.arm_a - spin_b * second.arm_b
        change = _solve_point(second, a, b, moved, speed, soft, per_h)
        spin_a += change * (second.arm_a * a.inverse_inertia)
        spin_b -= change * (second.arm_b * b.inverse_inertia)
        pushed += change
    impulse = normal * pushed
    if friction:
        tangent, load, belt = perpendiculars(normal), _load(batch), spread(0.0)
        if batch.is_special:
            change = _resist_rolling(
                special, spin_a - spin_b, a.inverse_inertia + b.inverse_inertia, load
            )
            spin_a, spin_b = (
                spin_a + change * a.inverse_inertia,
                spin_b - change * b.inverse_inertia,
            )
            belt = special.tangent_speed
        slip = dots(relative, tangent) + spin_a * batch.tangent_arm_a - spin_b * batch.tangent_arm_b
        wanted = _within(
            batch.tangent_impulse - batch.tangent_mass * (slip - belt), batch.friction * load
        )
        change, batch.tangent_impulse = wanted - batch.tangent_impulse, wanted
        spin_a += change * (batch.tangent_arm_a * a.inverse_inertia)
        spin_b -= change * (batch.tangent_arm_b * b.inverse_inertia)
        impulse += tangent * change
    write_bodies(rigid.bodies, batch.a, a.velocity + impulse * a.inverse_mass, spin_a)
    write_bodies(rigid.bodies, batch.b, b.velocity - impulse * b.inverse_mass, spin_b)


@wide
def solve_manifolds(rigid: Rigid, soft: Softness, per_h: float) -> None:
    for number in range(len(rigid.batches)):
        _solve_batch(rigid, number, soft, per_h, False)


@wide
def relax_manifolds(rigid: Rigid, per_h: float, last: bool) -> None:
    for number in range(len(rigid.batches)):
        _solve_batch(rigid, number, Softness(0.0, 1.0, 0.0, 0.0), per_h, True)
        if last:
            batch = rigid.batches[number]
            batch.total += VecLanes(_load(batch), batch.tangent_impulse)
