"""Holds two anchors together, with r each one's arm and r⊥ that turned a quarter.

gap    C = (xb + rb) - (xa + ra)
speed  u = (vb + ωb rb⊥) - (va + ωa ra⊥)
mass   M = ((1/ma + 1/mb) 1 + ra⊥ ra⊥ᵀ / Ia + rb⊥ rb⊥ᵀ / Ib)⁻¹
"""

from ...base.decorators import inline
from ...base.memory import Table, Vec, lower, upper
from ...base.vectors import ZERO, both, cross, perpendicular
from ...state.joints import JointConstraint, PointConstraint
from ...state.rigid import RigidBody
from ...state.world import World
from ..contact import Softness, push
from .ends import place_ends


@inline
def add_point(joint: JointConstraint, points: Table[PointConstraint], h: float) -> None:
    joint.point = len(points)
    point = points.push()
    point.ends, point.impulse, point.total = joint.ends, joint.record.point_force * h, ZERO


@inline
def aim_point(world: World, point: PointConstraint) -> None:
    a, b = world.rigid.bodies[point.ends.a], world.rigid.bodies[point.ends.b]
    arm_a, arm_b, gap = place_ends(world, point.ends)
    point.arm_a, point.arm_b, point.gap = arm_a, arm_b, gap
    linear, turn_a, turn_b = a.inverse_mass + b.inverse_mass, a.inverse_inertia, b.inverse_inertia
    xx = turn_a * arm_a.x * arm_a.x + turn_b * arm_b.x * arm_b.x
    yy = turn_a * arm_a.y * arm_a.y + turn_b * arm_b.y * arm_b.y
    xy = turn_a * arm_a.x * arm_a.y + turn_b * arm_b.x * arm_b.y
    # The determinant, as a sum in which nothing cancels however small an inertia is.
    crossed = cross(arm_a, arm_b)
    scale = 1.0 / (linear * (linear + xx + yy) + turn_a * turn_b * crossed * crossed)
    point.mass_x, point.mass_y = Vec(linear + xx, xy) * scale, Vec(xy, linear + yy) * scale


@inline
def times_mass(point: PointConstraint, speed: Vec) -> Vec:
    return point.mass_x * speed.x + point.mass_y * speed.y


@inline
def point_speed(point: PointConstraint, a: RigidBody, b: RigidBody) -> Vec:
    return b.velocity - a.velocity + perpendicular(point.arm_b * b.spin - point.arm_a * a.spin)


@inline
def push_point(point: PointConstraint, a: RigidBody, b: RigidBody, impulse: Vec) -> None:
    push(b, a, impulse, cross(point.arm_b, impulse), cross(point.arm_a, impulse))


@inline
def solve_point(point: PointConstraint, bodies: Table[RigidBody], soft: Softness) -> None:
    """Δλ = -mass_scale M (u + rate C) - impulse_scale λ"""
    a, b, reach = bodies[point.ends.a], bodies[point.ends.b], both(point.ends.reach)
    speed = point_speed(point, a, b) + upper(lower(point.gap, reach), -reach) * soft.rate
    change = times_mass(point, speed) * -soft.mass_scale - point.impulse * soft.impulse_scale
    point.impulse += change
    push_point(point, a, b, change)


@inline
def relax_point(point: PointConstraint, bodies: Table[RigidBody]) -> None:
    a, b = bodies[point.ends.a], bodies[point.ends.b]
    change = -times_mass(point, point_speed(point, a, b))
    point.impulse += change
    push_point(point, a, b, change)
