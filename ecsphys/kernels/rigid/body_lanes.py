"""Reads four bodies into lanes, and writes their velocities back."""

from typing import NamedTuple

from ..base.decorators import inline
from ..base.lanes import Lanes, VecLanes, four
from ..base.memory import Table, Vec
from ..state.rigid import FourBodies, RigidBody


class BodyLanes(NamedTuple):
    """As in `RigidBody`. What a caller doesn't use is never read."""

    velocity: VecLanes
    shift: VecLanes
    spin: Lanes
    turn: Lanes
    inverse_mass: Lanes
    inverse_inertia: Lanes


@inline
def name_bodies(which: FourBodies, first: int, second: int, third: int, fourth: int) -> None:
    which.first, which.second, which.third, which.fourth = first, second, third, fourth


@inline
def _turning(body: RigidBody) -> Vec:
    return Vec(body.spin, body.turn)


@inline
def _inverses(body: RigidBody) -> Vec:
    return Vec(body.inverse_mass, body.inverse_inertia)


@inline
def read_bodies(bodies: Table[RigidBody], which: FourBodies) -> BodyLanes:
    p, q, r, s = (
        bodies[which.first],
        bodies[which.second],
        bodies[which.third],
        bodies[which.fourth],
    )
    # Neighbouring fields are read as pairs, which takes half of the shuffles.
    turning = four(_turning(p), _turning(q), _turning(r), _turning(s))
    inverses = four(_inverses(p), _inverses(q), _inverses(r), _inverses(s))
    return BodyLanes(
        four(p.velocity, q.velocity, r.velocity, s.velocity),
        four(p.shift, q.shift, r.shift, s.shift),
        turning.x,
        turning.y,
        inverses.x,
        inverses.y,
    )


@inline
def write_bodies(
    bodies: Table[RigidBody], which: FourBodies, velocity: VecLanes, spin: Lanes
) -> None:
    p, q, r, s = (
        bodies[which.first],
        bodies[which.second],
        bodies[which.third],
        bodies[which.fourth],
    )
    p.velocity, q.velocity, r.velocity, s.velocity = (
        velocity[0],
        velocity[1],
        velocity[2],
        velocity[3],
    )
    p.spin, q.spin, r.spin, s.spin = spin[0], spin[1], spin[2], spin[3]


@inline
def push_bodies(
    bodies: Table[RigidBody],
    a: FourBodies,
    b: FourBodies,
    impulse: VecLanes,
    torque_a: Lanes,
    torque_b: Lanes,
) -> None:
    """Give an impulse to a, and its opposite to b."""
    own, other = read_bodies(bodies, a), read_bodies(bodies, b)
    velocity, spin = (
        own.velocity + impulse * own.inverse_mass,
        own.spin + torque_a * own.inverse_inertia,
    )
    write_bodies(bodies, a, velocity, spin)
    velocity = other.velocity - impulse * other.inverse_mass
    write_bodies(bodies, b, velocity, other.spin - torque_b * other.inverse_inertia)
