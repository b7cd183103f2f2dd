"""Copies manifolds into batches of four, and their impulses back."""

from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, Lanes, bits_of, four, spread, where
from ..base.memory import prefetch
from ..base.tolerances import SAME_ANGLE
from ..base.tuning import LOOK_AHEAD
from ..state.rigid import Manifold, ManifoldBatch, ManifoldPoint, PointLanes, Rigid
from .body_lanes import name_bodies
from .colouring import colour_rigid, fill_batches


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
def _fill_second_points(
    batch: ManifoldBatch, p: Manifold, q: Manifold, r: Manifold, s: Manifold
) -> None:
    paired, second, zero = (
        Lanes(p.count, q.count, r.count, s.count) == 2.0,
        batch.second,
        spread(0.0),
    )
    batch.has_second = bits_of(paired) != 0
    second.impulse = Lanes(p.second.impulse, q.second.impulse, r.second.impulse, s.second.impulse)
    if batch.has_second:
        _copy_points(second, p.second, q.second, r.second, s.second)
        second.effective_mass = where(paired, second.effective_mass, zero)
        batch.coupling = coupling = Lanes(p.coupling, q.coupling, r.coupling, s.coupling)
        apart = 1.0 - (coupling * batch.first.effective_mass) * (coupling * second.effective_mass)
        batch.coupled = where(apart > SAME_ANGLE, 1.0 / apart, zero)


@inline
def _fill_batch(rigid: Rigid, number: int) -> None:
    batch, special = rigid.batches[number], rigid.specials[number]
    p, q, r, s = _manifolds_of(rigid, number)
    batch.normal, batch.is_open = four(p.normal, q.normal, r.normal, s.normal), False
    name_bodies(batch.a, p.a, q.a, r.a, s.a)
    name_bodies(batch.b, p.b, q.b, r.b, s.b)
    _copy_points(batch.first, p.first, q.first, r.first, s.first)
    batch.first.impulse = Lanes(p.first.impulse, q.first.impulse, r.first.impulse, s.first.impulse)
    batch.tangent_arm_a = Lanes(p.tangent_arm_a, q.tangent_arm_a, r.tangent_arm_a, s.tangent_arm_a)
    batch.tangent_arm_b = Lanes(p.tangent_arm_b, q.tangent_arm_b, r.tangent_arm_b, s.tangent_arm_b)
    batch.tangent_mass = Lanes(p.tangent_mass, q.tangent_mass, r.tangent_mass, s.tangent_mass)
    batch.friction = Lanes(p.friction, q.friction, r.friction, s.friction)
    batch.flat = Lanes(p.flat, q.flat, r.flat, s.flat)
    batch.tangent_impulse = Lanes(
        p.tangent_impulse, q.tangent_impulse, r.tangent_impulse, s.tangent_impulse
    )
    batch.total = four(p.total, q.total, r.total, s.total)
    _fill_second_points(batch, p, q, r, s)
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
    count, rigid.batched = fill_batches(rigid.colouring), True
    rigid.batches.resize(count)
    rigid.specials.resize(count)
    rigid.opened.clear()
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
    if place < 0:
        return
    batch, lane = rigid.batches[place // LANES], place & LANES - 1
    each.first.impulse, each.second.impulse = batch.first.impulse[lane], batch.second.impulse[lane]
    each.tangent_impulse = batch.tangent_impulse[lane]
    each.total = batch.total[lane]
    if batch.is_special:
        each.rolling_impulse = rigid.specials[place // LANES].rolling_impulse[lane]


@kernel
def _open_batch(rigid: Rigid, number: int) -> None:
    rigid.batches[number].is_open = True
    rigid.opened.append(number)
    for place in range(LANES * number, LANES * (number + 1)):
        if rigid.colouring.order[place] >= 0:
            read_impulses(rigid, rigid.colouring.order[place])


@inline
def open_manifold(rigid: Rigid, number: int) -> None:
    """Call this before changing a manifold, and `close_batches` before the next pass."""
    place = rigid.colouring.places[number]
    if rigid.batched and place >= 0 and not rigid.batches[place // LANES].is_open:
        _open_batch(rigid, place // LANES)


@wide
def close_batches(rigid: Rigid) -> None:
    for number in rigid.opened:
        _fill_batch(rigid, number)
    rigid.opened.clear()


@inline
def _free_lane(rigid: Rigid, each: Manifold) -> int:
    """A place in the last batch, if it has one and shares no body that can be pushed. Else -1."""
    order, free = rigid.colouring.order, -1
    for place in range(max(len(order) - LANES, 0), len(order)):
        other = _manifold_at(rigid, place)
        shared = (each.a == other.a) | (each.a == other.b)
        if shared or (
            rigid.bodies[each.b].inverse_mass > 0.0 and (each.b == other.a) | (each.b == other.b)
        ):
            return -1
        free = place if order[place] < 0 else free
    return free


@inline
def colour_manifold(rigid: Rigid, each: Manifold) -> None:
    """The latest. One that a group of joints owns has no lane."""
    if each.owned:
        rigid.colouring.places.append(-1)
    else:
        colour_rigid(rigid.colouring, rigid, each.a, each.b)


@kernel
def place_manifold(rigid: Rigid, number: int) -> None:
    """Have the latest manifold solved after all the others. Its batch is left open."""
    each, colouring = rigid.manifolds[number], rigid.colouring
    if each.owned or not rigid.batched:
        colour_manifold(rigid, each)
        return
    place = _free_lane(rigid, each)
    if place < 0:
        place = len(colouring.order)
        for _ in range(LANES):
            colouring.order.append(-1)
        rigid.batches.push().is_open = False
        rigid.specials.push()
    if not rigid.batches[place // LANES].is_open:
        _open_batch(rigid, place // LANES)
    colouring.order[place] = number
    colouring.places.append(place)
