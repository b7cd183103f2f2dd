"""Makes a body's flight the same whether or not the rigid solver has had it.

Between two steps, the velocity of a body in free flight is that of half a step earlier, while that
of a body which is held up is the true one. In substeps it is half a substep old. So it is changed
on the way in and out, which also keeps the energy of a bounce.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import dot, length
from ..state.rigid import Manifold, Rigid, RigidBody
from .contact import separation_of, speed_of
from .islands import island_of

STILL = 0.01
"""A speed under this share of a step's gravity is none."""

UPRIGHT = 0.1
"""A surface is a wall if under this share of its normal is upward."""


@inline
def _bears(body: RigidBody, normal: Vec) -> bool:
    """Whether a surface could hold a body up. One that slides past a wall is still in flight."""
    return -dot(body.kick, normal) > UPRIGHT * length(body.kick)


@inline
def _hovers(body: RigidBody) -> bool:
    """Whether it rises or falls no faster than a step's gravity would make it."""
    return abs(dot(body.velocity, body.kick)) <= (1.0 + STILL) * dot(body.kick, body.kick)


@inline
def _is_lying(rigid: Rigid, each: Manifold) -> bool:
    a, b, nearest = rigid.bodies[each.a], rigid.bodies[each.b], each.first
    if separation_of(each, each.second, a, b) < separation_of(each, nearest, a, b):
        nearest = each.second
    touches = separation_of(each, nearest, a, b) <= 0.1 * island_of(rigid, each.a).margin
    return touches and abs(speed_of(each, nearest, a, b)) <= STILL * length(a.kick)


@inline
def _note_placed(rigid: Rigid) -> None:
    """A body that the game has put down on terrain, or on such a body, is held up at once."""
    for each in rigid.manifolds:
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        if b.inverse_mass == 0.0 and _bears(a, each.normal) and _is_lying(rigid, each):
            a.borne = island_of(rigid, each.a).borne = True
    for body in rigid.bodies:
        rigid.islands[body.island].borne |= body.borne
    for body in rigid.bodies:
        # One in a heap may go unloaded for a moment. It hasn't taken off.
        body.borne |= rigid.islands[body.island].borne and _hovers(body)
    for each in rigid.manifolds:
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        if b.inverse_mass and not (a.borne and b.borne) and island_of(rigid, each.a).borne:
            lying = _is_lying(rigid, each)
            a.borne |= lying and _bears(a, each.normal)
            b.borne |= lying and _bears(b, -each.normal)
    for island in rigid.islands:
        island.borne = False


@inline
def _age(rigid: Rigid, body: RigidBody, sign: float) -> None:
    share = sign * (0.5 - 0.5 / rigid.substeps)
    body.velocity += body.kick * share
    body.spin += body.spin_kick * share


@kernel
def enter_flights(rigid: Rigid) -> None:
    """Once the manifolds are made."""
    flying = False
    for body in rigid.bodies:
        flying |= body.inverse_mass > 0.0 and not body.borne
    if flying:
        _note_placed(rigid)
        for body in rigid.bodies:
            if not body.borne:
                _age(rigid, body, 1.0)


@kernel
def leave_flights(rigid: Rigid) -> None:
    """A body that has only been let go falls as one that never touched anything would."""
    for number in range(1, len(rigid.bodies)):
        body, track = rigid.bodies[number], rigid.tracks[number]
        if track.planned or (track.loaded and island_of(rigid, number).borne):
            continue
        if not ((body.borne or island_of(rigid, number).borne) and _hovers(body)):
            _age(rigid, body, -1.0)
