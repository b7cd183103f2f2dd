"""Holds two anchors together, four joints at a time. r is an arm, and r⊥ that turned a quarter.

gap    C = (xb + rb) - (xa + ra)
speed  u = (vb + ωb rb⊥) - (va + ωa ra⊥)
mass   M = ((1/ma + 1/mb) 1 + ra⊥ ra⊥ᵀ / Ia + rb⊥ rb⊥ᵀ / Ib)⁻¹
"""

from ....base.decorators import inline, wide
from ....base.lanes import (
    VecLanes,
    crosses,
    four,
    greatest,
    least,
    perpendiculars,
    rotated,
    spread,
    where,
)
from ....base.memory import Table
from ....state.joints import Joints, Member, PointBatch
from ....state.rigid import FourBodies, RigidBody
from ...body_lanes import push_bodies, read_bodies
from ...contact import Softness


@inline
def _turns(members: Table[Member], ends: FourBodies) -> VecLanes:
    p, q = members[ends.first].turn, members[ends.second].turn
    return four(p, q, members[ends.third].turn, members[ends.fourth].turn)


@wide
def aim_points(joints: Joints, bodies: Table[RigidBody]) -> None:
    for batch in joints.batches:
        a, b = read_bodies(bodies, batch.a), read_bodies(bodies, batch.b)
        arm_a = batch.arm_a = rotated(batch.first_arm_a, _turns(joints.members, batch.a))
        arm_b = batch.arm_b = rotated(batch.first_arm_b, _turns(joints.members, batch.b))
        gap, reach = batch.between + (b.shift - a.shift) + (arm_b - arm_a), batch.reach
        batch.gap = VecLanes(
            greatest(-reach, least(reach, gap.x)), greatest(-reach, least(reach, gap.y))
        )
        linear, turn_a, turn_b = (
            a.inverse_mass + b.inverse_mass,
            a.inverse_inertia,
            b.inverse_inertia,
        )
        xx = turn_a * arm_a.x * arm_a.x + turn_b * arm_b.x * arm_b.x
        yy = turn_a * arm_a.y * arm_a.y + turn_b * arm_b.y * arm_b.y
        xy = turn_a * arm_a.x * arm_a.y + turn_b * arm_b.x * arm_b.y
        # The determinant, as a sum in which nothing cancels however small an inertia is.
        crossed = crosses(arm_a, arm_b)
        scale = 1.0 / (linear * (linear + xx + yy) + turn_a * turn_b * crossed * crossed)
        scale = where(linear > 0.0, scale, spread(0.0))  # an idle lane has no mass
        batch.mass, batch.coupled_mass = VecLanes(linear + xx, linear + yy) * scale, xy * scale


@inline
def _speeds(batch: PointBatch, bodies: Table[RigidBody]) -> VecLanes:
    a, b = read_bodies(bodies, batch.a), read_bodies(bodies, batch.b)
    return b.velocity - a.velocity + perpendiculars(batch.arm_b * b.spin - batch.arm_a * a.spin)


@inline
def _times_masses(batch: PointBatch, speed: VecLanes) -> VecLanes:
    mass, coupled = batch.mass, batch.coupled_mass
    return VecLanes(mass.x, coupled) * speed.x + VecLanes(coupled, mass.y) * speed.y


@inline
def _push(batch: PointBatch, bodies: Table[RigidBody], impulse: VecLanes) -> None:
    torque_a, torque_b = crosses(batch.arm_a, impulse), crosses(batch.arm_b, impulse)
    push_bodies(bodies, batch.b, batch.a, impulse, torque_b, torque_a)


@wide
def warm_start_points(joints: Joints, bodies: Table[RigidBody]) -> None:
    for batch in joints.batches:
        _push(batch, bodies, batch.impulse)


@inline
def _there_and_back(joints: Joints, number: int) -> PointBatch:
    return joints.batches[min(number, 2 * len(joints.batches) - 1 - number)]


@wide
def solve_points(joints: Joints, bodies: Table[RigidBody], soft: Softness) -> None:
    """Δλ = -mass_scale M (u + rate C) - impulse_scale λ"""
    for number in range(2 * len(joints.batches)):
        batch = _there_and_back(joints, number)
        speed = _speeds(batch, bodies) + batch.gap * soft.rate
        change = _times_masses(batch, speed) * -soft.mass_scale - batch.impulse * soft.impulse_scale
        batch.impulse += change
        _push(batch, bodies, change)


@wide
def relax_points(joints: Joints, bodies: Table[RigidBody]) -> None:
    for number in range(2 * len(joints.batches)):
        batch = _there_and_back(joints, number)
        change = -_times_masses(batch, _speeds(batch, bodies))
        batch.impulse += change
        _push(batch, bodies, change)


@wide
def count_points(joints: Joints) -> None:
    for batch in joints.batches:
        batch.total += batch.impulse
