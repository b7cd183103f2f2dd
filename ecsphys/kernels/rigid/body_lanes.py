"""Reads four bodies into lanes, and writes their velocities back."""

from typing import NamedTuple

from ..base.decorators import inline
from ..base.lanes import Lanes, VecLanes, four
from ..base.memory import Table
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
def read_bodies(bodies: Table[RigidBody], which: FourBodies) -> BodyLanes:
    p, q, r, s = (
        bodies[which.first],
        bodies[which.second],
        bodies[which.third],
        bodies[which.fourth],
    )
    return BodyLanes(
        four(p.velocity, q.velocity, r.velocity, s.velocity),
        four(p.shift, q.shift, r.shift, s.shift),
        Lanes(p.spin, q.spin, r.spin, s.spin),
        Lanes(p.turn, q.turn, r.turn, s.turn),
        Lanes(p.inverse_mass, q.inverse_mass, r.inverse_mass, s.inverse_mass),
        Lanes(p.inverse_inertia, q.inverse_inertia, r.inverse_inertia, s.inverse_inertia),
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
