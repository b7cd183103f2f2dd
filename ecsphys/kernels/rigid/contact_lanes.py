"""Solves the manifolds in one substep of length h, four at a time."""

from ..base.decorators import inline, wide
from ..base.lanes import Lanes, VecLanes, dots, greatest, least, perpendiculars, spread, where
from ..state.rigid import ManifoldBatch, PointLanes, Rigid, SpecialLanes
from .body_lanes import BodyLanes, push_bodies, read_bodies, write_bodies
from .contact import STILL, Softness

NO_LIMIT = 1e30
"""A speed at which any gap may close. It is finite, so that differences of it aren't NaN."""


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
def _alone(
    point: PointLanes,
    a: BodyLanes,
    b: BodyLanes,
    moved: Lanes,
    along: Lanes,
    soft: Softness,
    per_h: float,
    flat: Lanes,
    relaxing: bool,
) -> Lanes:
    """λ - m (u + bias): the impulse that a rigid point would want.

    A gap s may close, at s / h. Relaxing leaves alone a point that has only just arrived, or has
    yet to, since that hit may be due to bounce.
    """
    gap = point.separation + moved + (a.turn * point.arm_a - b.turn * point.arm_b)
    speed = along + a.spin * point.arm_a - b.spin * point.arm_b
    bias = gap * where(gap > 0.0, spread(per_h), spread(soft.rate))
    if relaxing:
        bias = where((point.impulse == 0.0) & (gap > -flat), spread(NO_LIMIT), bias)
    return point.impulse - point.effective_mass * (speed + bias)


@inline
def _together(batch: ManifoldBatch, one: Lanes, two: Lanes) -> tuple[Lanes, Lanes]:
    """Solve two points as one complementarity problem, from what each would want alone.

    Solved in turn, the first would spin a box that lands flat, and friction would act on that spin.
    """
    first, second, zero = batch.first, batch.second, spread(0.0)
    on_one, on_two = batch.coupling * first.effective_mass, batch.coupling * second.effective_mass
    one, two = one + on_one * second.impulse, two + on_two * first.impulse
    both_one, both_two = (one - on_one * two) * batch.coupled, (two - on_two * one) * batch.coupled
    one = greatest(one, zero)
    both, only_one = (both_one > 0.0) & (both_two > 0.0), two <= on_two * one
    return (
        where(both, both_one, where(only_one, one, zero)),
        where(both, both_two, where(only_one, zero, greatest(two, zero))),
    )


@inline
def _beyond_rounding(impulse: Lanes, point: PointLanes, flat: Lanes) -> Lanes:
    """Or 0, as `set_load` has it."""
    return where(impulse > point.effective_mass * (flat * STILL), impulse, spread(0.0))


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
def _solve_batch(rigid: Rigid, number: int, soft: Softness, per_h: float, relaxing: bool) -> None:
    """The points, then rolling, |λr| ≤ μr r Σ λ, and friction, |λt| ≤ μ Σ λ.

    A point is as soft across a gap as in an overlap. Bodies often arrive exactly, and rounding
    would otherwise choose between two answers.
    """
    batch, special = rigid.batches[number], rigid.specials[number]
    a, b = read_bodies(rigid.bodies, batch.a), read_bodies(rigid.bodies, batch.b)
    first, second, normal, relative = (
        batch.first,
        batch.second,
        batch.normal,
        a.velocity - b.velocity,
    )
    along, moved = dots(relative, normal), dots(a.shift - b.shift, normal)
    one = _alone(first, a, b, moved, along, soft, per_h, batch.flat, relaxing)
    spin_a, spin_b, pushed = a.spin, b.spin, spread(0.0)
    if batch.has_second:
        two = _alone(second, a, b, moved, along, soft, per_h, batch.flat, relaxing)
        one, two = _together(batch, one, two)
        two = _beyond_rounding(two * soft.mass_scale, second, batch.flat)
        pushed, second.impulse = two - second.impulse, two
        spin_a += pushed * (second.arm_a * a.inverse_inertia)
        spin_b -= pushed * (second.arm_b * b.inverse_inertia)
    one = _beyond_rounding(one * soft.mass_scale, first, batch.flat)
    change, first.impulse = one - first.impulse, one
    spin_a += change * (first.arm_a * a.inverse_inertia)
    spin_b -= change * (first.arm_b * b.inverse_inertia)
    pushed += change
    impulse = normal * pushed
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
        _solve_batch(rigid, number, Softness(0.0, 1.0, 0.0), per_h, True)
        if last:
            batch = rigid.batches[number]
            batch.total += VecLanes(_load(batch), batch.tangent_impulse)
