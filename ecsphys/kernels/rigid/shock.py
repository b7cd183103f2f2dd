"""Spreads a swept impact through the bouncy bodies that touch what it hits, as in a pool break.

Bounces taken one pair at a time would send it all down whichever side of the rack came first. So
each touch is a Hertz spring, in a time of its own that is too short for anything to move. With V
the speed of the impact, m a point's effective mass, and c its compression:

    dc/dt = closing / V      force = m V c^1.5, and e² times that as it springs back
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import MAX_SHOCK_POINTS, MAX_SHOCK_TICKS
from ..base.memory import Vec
from ..base.tolerances import MARGIN
from ..state.rigid import BouncyManifold, Manifold, ManifoldPoint, Rigid
from .batches import add_to_total
from .contact import push, separation_of, speed_of

SHOCK_TICK = 0.1
"""The time step of an impact's springs, in which one collision takes about 3."""


@inline
def _point_of(each: Manifold, second: bool) -> ManifoldPoint:
    return each.second if second else each.first


@inline
def _add_springs(rigid: Rigid, bouncy: BouncyManifold, reach: float) -> None:
    each = rigid.manifolds[bouncy.manifold]
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    for second in range(each.count):
        if separation_of(each, _point_of(each, second == 1), a, b) <= reach:
            spring, bouncy.shocked = rigid.springs.push(), True
            spring.bouncy, spring.second, spring.compression = bouncy, second == 1, 0.0


@inline
def _shares_a_body(rigid: Rigid, one: Manifold, two: Manifold) -> bool:
    for body in (one.a, one.b):
        if rigid.bodies[body].inverse_mass > 0.0 and (body == two.a) | (body == two.b):
            return True
    return False


@kernel
def _find_springs(rigid: Rigid, hit: BouncyManifold, reach: float) -> bool:
    """False if the hit is all that there is, or if there is too much."""
    springs, done = rigid.springs, 0
    springs.clear()
    for bouncy in rigid.bouncy:
        bouncy.shocked = False
    _add_springs(rigid, hit, reach)
    while done < len(springs) <= MAX_SHOCK_POINTS:
        known = rigid.manifolds[springs[done].bouncy.manifold]
        for bouncy in rigid.bouncy:
            if not bouncy.shocked and _shares_a_body(
                rigid, known, rigid.manifolds[bouncy.manifold]
            ):
                _add_springs(rigid, bouncy, MARGIN)
        done += 1
    return 1 < len(springs) <= MAX_SHOCK_POINTS


@inline
def _tick(rigid: Rigid, speed: float) -> bool:
    """False once no spring is compressed."""
    pressing = False
    for spring in rigid.springs:
        each = rigid.manifolds[spring.bouncy.manifold]
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        spring.closing = -speed_of(each, _point_of(each, spring.second), a, b)
        spring.compression = max(spring.compression + spring.closing / speed * SHOCK_TICK, 0.0)
    for spring in rigid.springs:
        each, depth = rigid.manifolds[spring.bouncy.manifold], spring.compression
        a, b, point = rigid.bodies[each.a], rigid.bodies[each.b], _point_of(each, spring.second)
        kept = (
            1.0 if spring.closing > 0.0 else min(spring.bouncy.bounce * spring.bouncy.bounce, 1.0)
        )
        impulse = point.effective_mass * speed * depth * math.sqrt(depth) * kept * SHOCK_TICK
        push(a, b, each.normal * impulse, impulse * point.arm_a, impulse * point.arm_b)
        add_to_total(rigid, spring.bouncy.manifold, Vec(impulse, 0.0))
        pressing |= depth > 0.0
    return pressing


@kernel
def spread_shock(rigid: Rigid, hit: BouncyManifold, h: float) -> bool:
    """Take a hit that falls in this substep. False if it is left to a plain bounce."""
    each, hit.sudden = rigid.manifolds[hit.manifold], False
    speed = -speed_of(each, each.first, rigid.bodies[each.a], rigid.bodies[each.b])
    if hit.bounce > 1.0 or not _find_springs(rigid, hit, speed * h):
        return False
    for _ in range(MAX_SHOCK_TICKS):
        if not _tick(rigid, speed):
            break
    return True
