"""Copies manifolds into batches of four, and their impulses back."""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, Lanes, VecLanes, bits_of, four, spread, where
from ..base.memory import Vec, prefetch
from ..base.tuning import LOOK_AHEAD
from ..state.rigid import Manifold, ManifoldPoint, PointLanes, Rigid
from .body_lanes import name_bodies
from .colouring import fill_batches


@inline
def _manifold_at(rigid: Rigid, place: int) -> Manifold:
    number = rigid.colouring.order[place]
    return rigid.manifolds[number] if number >= 0 else rigid.idle


@inline
def _manifolds_of(rigid: Rigid, number: int) -> tuple[Manifold, Manifold, Manifold, Manifold]:
    p, q = _manifold_at(rigid, LANES * number), _manifold_at(rigid, LANES * number + 1)
    return p, q, _manifold_at(rigid, LANES * number + 2), _manifold_at(rigid, LANES * number + 3)


@inline
def _copy_points(
    lanes: PointLanes, p: ManifoldPoint, q: ManifoldPoint, r: ManifoldPoint, s: ManifoldPoint
) -> None:
    lanes.arm_a = Lanes(p.arm_a, q.arm_a, r.arm_a, s.arm_a)
    lanes.arm_b = Lanes(p.arm_b, q.arm_b, r.arm_b, s.arm_b)
    lanes.separation = Lanes(p.separation, q.separation, r.separation, s.separation)
    lanes.effective_mass = Lanes(
        p.effective_mass, q.effective_mass, r.effective_mass, s.effective_mass
    )


@inline
def _copy_geometry(rigid: Rigid, number: int) -> None:
    batch = rigid.batches[number]
    p, q, r, s = _manifolds_of(rigid, number)
    batch.normal = four(p.normal, q.normal, r.normal, s.normal)
    _copy_points(batch.first, p.first, q.first, r.first, s.first)
    batch.tangent_arm_a = Lanes(p.tangent_arm_a, q.tangent_arm_a, r.tangent_arm_a, s.tangent_arm_a)
    batch.tangent_arm_b = Lanes(p.tangent_arm_b, q.tangent_arm_b, r.tangent_arm_b, s.tangent_arm_b)
    batch.tangent_mass = Lanes(p.tangent_mass, q.tangent_mass, r.tangent_mass, s.tangent_mass)


@kernel
def update_batch(rigid: Rigid, manifold: int) -> None:
    """A manifold's normal, arms or first point have changed."""
    _copy_geometry(rigid, rigid.colouring.places[manifold] // LANES)


@inline
def _fill_batch(rigid: Rigid, number: int) -> None:
    batch, special, zero = rigid.batches[number], rigid.specials[number], spread(0.0)
    p, q, r, s = _manifolds_of(rigid, number)
    _copy_geometry(rigid, number)
    name_bodies(batch.a, p.a, q.a, r.a, s.a)
    name_bodies(batch.b, p.b, q.b, r.b, s.b)
    batch.friction = Lanes(p.friction, q.friction, r.friction, s.friction)
    batch.first.impulse = Lanes(p.first.impulse, q.first.impulse, r.first.impulse, s.first.impulse)
    batch.tangent_impulse = Lanes(
        p.tangent_impulse, q.tangent_impulse, r.tangent_impulse, s.tangent_impulse
    )
    batch.total = VecLanes(zero, zero)
    paired, second = Lanes(p.count, q.count, r.count, s.count) == 2.0, batch.second
    batch.has_second = bits_of(paired) != 0
    second.impulse = Lanes(p.second.impulse, q.second.impulse, r.second.impulse, s.second.impulse)
    if batch.has_second:
        _copy_points(second, p.second, q.second, r.second, s.second)
        second.effective_mass = where(paired, second.effective_mass, zero)
    speed = Lanes(p.tangent_speed, q.tangent_speed, r.tangent_speed, s.tangent_speed)
    limit = Lanes(p.rolling_limit, q.rolling_limit, r.rolling_limit, s.rolling_limit)
    batch.is_special = bits_of((abs(speed) > 0.0) | (limit > 0.0)) != 0
    if batch.is_special:
        special.tangent_speed, special.rolling_limit = speed, limit
        special.rolling_impulse = Lanes(
            p.rolling_impulse, q.rolling_impulse, r.rolling_impulse, s.rolling_impulse
        )


@wide
def batch_manifolds(rigid: Rigid) -> None:
    """They have been coloured as they were made."""
    count = fill_batches(rigid.colouring)
    rigid.batches.resize(count)
    rigid.specials.resize(count)
    for number in range(count):
        later = min(number + LOOK_AHEAD // LANES, count - 1)
        prefetch(rigid.batches[later])
        for each in _manifolds_of(rigid, later):
            prefetch(each)
        _fill_batch(rigid, number)


@inline
def read_impulses(rigid: Rigid, number: int) -> None:
    """Give a manifold what the substeps have left in its lane."""
    each, place = rigid.manifolds[number], rigid.colouring.places[number]
    batch, lane = rigid.batches[place // LANES], place & LANES - 1
    each.first.impulse, each.second.impulse = batch.first.impulse[lane], batch.second.impulse[lane]
    each.tangent_impulse = batch.tangent_impulse[lane]
    each.total = batch.total[lane]
    if batch.is_special:
        each.rolling_impulse = rigid.specials[place // LANES].rolling_impulse[lane]


@kernel
def add_to_total(rigid: Rigid, manifold: int, impulse: Vec) -> None:
    """Count an impulse along the normal and the tangent that the substeps didn't give."""
    place = rigid.colouring.places[manifold]
    batch, own = rigid.batches[place // LANES], Lanes(0.0, 1.0, 2.0, 3.0) == place & LANES - 1
    batch.total = where(own, batch.total + four(impulse, impulse, impulse, impulse), batch.total)


@inline
def scale_impulses(rigid: Rigid, number: int, shares: Lanes) -> None:
    batch, special = rigid.batches[number], rigid.specials[number]
    batch.first.impulse *= shares
    batch.second.impulse *= shares
    batch.tangent_impulse *= shares
    special.rolling_impulse *= shares
