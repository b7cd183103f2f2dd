"""Holds two anchors together, with r each one's arm and r⊥ that turned a quarter.

gap    C = (xb + rb) - (xa + ra)
speed  u = (vb + ωb rb⊥) - (va + ωa ra⊥)
mass   M = ((1/ma + 1/mb) 1 + ra⊥ ra⊥ᵀ / Ia + rb⊥ rb⊥ᵀ / Ib)⁻¹
"""

from typing import NamedTuple

from ...base.decorators import inline, wide
from ...base.lanes import (
    LANES,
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
from ...base.memory import Table, Vec
from ...base.vectors import ZERO
from ...state.joints import Joints, PointBatch, PointConstraint
from ...state.rigid import FourBodies, RigidBody
from ..body_lanes import push_bodies, read_bodies
from ..contact import Softness


class AimedPoint(NamedTuple):
    """One point as it stands in this substep."""

    arm_a: Vec
    arm_b: Vec
    gap: Vec
    mass: Vec
    coupled_mass: float


@inline
def add_point(joints: Joints, points: Table[PointConstraint], h: float) -> None:
    """Give the newest constraint its point."""
    joint = joints.constraints[len(joints.constraints) - 1]
    joint.point = len(points)
    point = points.push()
    point.constraint = len(joints.constraints) - 1
    point.impulse, point.total = joint.record.point_force * h, ZERO


@inline
def aimed_point(joints: Joints, point: PointConstraint) -> AimedPoint:
    batch, lane = joints.batches[point.place // LANES], point.place & LANES - 1
    return AimedPoint(
        batch.arm_a[lane],
        batch.arm_b[lane],
        batch.gap[lane],
        batch.mass[lane],
        batch.coupled_mass[lane],
    )


@inline
def times_mass(point: AimedPoint, speed: Vec) -> Vec:
    return (
        Vec(point.mass.x, point.coupled_mass) * speed.x
        + Vec(point.coupled_mass, point.mass.y) * speed.y
    )


@inline
def _turns(turns: Table[Vec], ends: FourBodies) -> VecLanes:
    return four(turns[ends.first], turns[ends.second], turns[ends.third], turns[ends.fourth])


@wide
def aim_points(joints: Joints, bodies: Table[RigidBody]) -> None:
    for batch in joints.batches:
        a, b = read_bodies(bodies, batch.a), read_bodies(bodies, batch.b)
        arm_a = batch.arm_a = rotated(batch.first_arm_a, _turns(joints.turns, batch.a))
        arm_b = batch.arm_b = rotated(batch.first_arm_b, _turns(joints.turns, batch.b))
        batch.gap = batch.between + (b.shift - a.shift) + (arm_b - arm_a)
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
    for number in range(joints.point_batches):
        _push(joints.batches[number], bodies, joints.batches[number].impulse)


@wide
def solve_points(joints: Joints, bodies: Table[RigidBody], soft: Softness) -> None:
    """Δλ = -mass_scale M (u + rate C) - impulse_scale λ"""
    for number in range(joints.point_batches):
        batch = joints.batches[number]
        gap, reach = batch.gap, batch.reach
        gap = VecLanes(greatest(-reach, least(reach, gap.x)), greatest(-reach, least(reach, gap.y)))
        speed = _speeds(batch, bodies) + gap * soft.rate
        change = _times_masses(batch, speed) * -soft.mass_scale - batch.impulse * soft.impulse_scale
        batch.impulse += change
        _push(batch, bodies, change)


@wide
def relax_points(joints: Joints, bodies: Table[RigidBody], last: bool) -> None:
    for number in range(joints.point_batches):
        batch = joints.batches[number]
        change = -_times_masses(batch, _speeds(batch, bodies))
        batch.impulse += change
        _push(batch, bodies, change)
        if last:
            batch.total += batch.impulse
