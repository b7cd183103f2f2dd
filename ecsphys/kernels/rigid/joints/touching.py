"""States the manifolds and the pushes that a group of joints owns, as conditions."""

from ...base.decorators import inline, kernel
from ...base.limits import FAR
from ...base.memory import Vec
from ...base.tolerances import CRUSH_SINE
from ...base.vectors import cross, dot, length, perpendicular
from ...state.exact import Condition
from ...state.joints import Group
from ...state.rigid import Manifold, Rigid
from ...state.rows import row_of
from ...state.world import World
from ..contact import load_of, point_of, push, separation_of, set_load
from ..exact.system import FRICTION, PUSH, ROLLING
from ..finishing import (
    add_friction_condition,
    add_point_condition,
    add_rolling_condition,
    momentum_of,
)
from ..pushes import add_push_conditions, give_push, set_push_impulse

MEMORY = 0.9
"""The share of its last impulse that a condition gives with no error at all.

That makes it ten times as stiff under a steady load. With all of it, two that contradict each other
would strain harder for ever.
"""

TERRAIN_STIFFNESS = 10.0
"""Of a contact with terrain beside a joint, which must never pull a body into it."""


@inline
def guess(each: Condition, impulse: float) -> None:
    each.impulse, each.centre = impulse, MEMORY * impulse


@inline
def is_within(world: World, each: Manifold) -> bool:
    """Whether a manifold is between two bodies of one mechanism."""
    tracks, members = world.rigid.tracks, world.joints.members
    joined = tracks[each.a].joined and tracks[each.b].joined
    return joined and members[each.a].mechanism == members[each.b].mechanism


@inline
def _offset(rigid: Rigid, each: Manifold) -> Vec:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    return (a.centroid - b.centroid) + (a.shift - b.shift)


@kernel
def share_points(rigid: Rigid, each: Manifold) -> None:
    """Have both bodies pushed at one point, so that no motion of the two as one is resisted."""
    offset, turn = _offset(rigid, each), rigid.bodies[each.b].turn
    for point in (each.first, each.second):
        arm = point.arm_a + cross(offset, each.normal)
        point.separation, point.arm_b = point.separation + turn * (arm - point.arm_b), arm
    # Friction acts midway between the two surfaces. At either, it would favour that one's side.
    gap = each.tangent_arm_a + dot(offset, each.normal) - each.tangent_arm_b
    each.tangent_arm_a -= 0.5 * gap
    each.tangent_arm_b = each.tangent_arm_a + dot(offset, each.normal)


@kernel
def false_closing(world: World, each: Manifold) -> float:
    """How fast two parts of a rigid frame may seem to close, only because the frame turns.

    Only the normal between two discs can turn while neither of them does.
    """
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    offset = _offset(world.rigid, each)
    margin = world.rigid.islands[a.island].margin
    deep = (
        min(separation_of(each, each.first, a, b), separation_of(each, each.second, a, b)) < -margin
    )
    relative = a.velocity - b.velocity
    turning = abs(cross(offset, relative)) / max(dot(offset, offset), margin * margin)
    if not (row_of(world, a.row).shape.is_disc and row_of(world, b.row).shape.is_disc):
        turning = min(turning, max(abs(a.spin), abs(b.spin)))
    return turning * abs(cross(each.normal, relative)) * (world.step.dt if deep else world.rigid.h)


@inline
def _most_of(rigid: Rigid, each: Manifold, arm: float) -> float:
    """A press that leaves the bodies no room must give way."""
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    surface = length(b.velocity) + abs(b.spin * arm)
    if b.inverse_mass > 0.0 or surface == 0.0:
        return FAR
    return rigid.system.mass * (surface / CRUSH_SINE + 2.0 * length(a.kick))


@inline
def _add_manifold(world: World, number: int, relaxing: bool, momentum: float) -> None:
    rigid, conditions, each = (
        world.rigid,
        world.rigid.system.conditions,
        world.rigid.manifolds[number],
    )
    a, b, first, allowed = rigid.bodies[each.a], rigid.bodies[each.b], len(conditions), 0.0
    if is_within(world, each):
        share_points(rigid, each)
        allowed = false_closing(world, each)
    for which in range(each.count):
        point = point_of(each, which)
        gap = separation_of(each, point, a, b)
        # Relaxing starts no hit, since that may be due to bounce.
        if not relaxing or point.impulse > 0.0 or (gap <= -each.flat and each.bounce == 0.0):
            condition = add_point_condition(
                rigid, number, which, -max(gap, 0.0) / rigid.h - allowed
            )
            condition.stiffness *= 1.0 if b.inverse_mass else TERRAIN_STIFFNESS
            condition.high = _most_of(rigid, each, point.arm_b) + 4.0 * momentum
            guess(condition, point.impulse)
    last = len(conditions) - 1
    if last >= first and each.friction > 0.0:
        guess(add_friction_condition(rigid, number, first), each.tangent_impulse)
    if last >= first and each.rolling_limit > 0.0:
        guess(add_rolling_condition(rigid, number, first, last), each.rolling_impulse)
    each.first.impulse = each.second.impulse = each.tangent_impulse = each.rolling_impulse = 0.0


@kernel
def add_touches(world: World, number: int, relaxing: bool) -> None:
    """Those of one group, whose nodes are in the system."""
    rigid, place = world.rigid, world.joints.groups[number].first_manifold
    momentum = momentum_of(rigid) if place >= 0 and len(world.grid.driven) else 0.0
    while place >= 0:
        if rigid.manifolds[place].count:
            _add_manifold(world, place, relaxing, momentum)
        place = rigid.manifolds[place].next_owned
    for place in range(len(rigid.pushes)):
        each = rigid.pushes[place]
        if each.owned and rigid.tracks[each.a].group == number:
            first = add_push_conditions(rigid, place)
            guess(rigid.system.conditions[first], each.impulse)
            guess(rigid.system.conditions[first + 1], each.levelling)


@inline
def set_touch_impulse(rigid: Rigid, condition: Condition) -> None:
    if condition.part >= PUSH:
        set_push_impulse(rigid, condition)
    elif condition.part == ROLLING:
        rigid.manifolds[condition.source].rolling_impulse = condition.impulse
    elif condition.part == FRICTION:
        rigid.manifolds[condition.source].tangent_impulse = condition.impulse
    else:
        set_load(rigid.manifolds[condition.source], condition.part, condition.impulse)


@inline
def count_touches(rigid: Rigid, group: Group, sign: float) -> None:
    number = group.first_manifold
    while number >= 0:
        each, number = rigid.manifolds[number], rigid.manifolds[number].next_owned
        each.total += Vec(load_of(each), each.tangent_impulse) * sign


@kernel
def give_touches(world: World, number: int, sign: float) -> None:
    """Apply a group's latest impulses again, or take them back."""
    rigid, place = world.rigid, world.joints.groups[number].first_manifold
    while place >= 0:
        each, place = rigid.manifolds[place], rigid.manifolds[place].next_owned
        if each.count:
            one, two, friction = each.first, each.second, each.tangent_impulse
            impulse = each.normal * load_of(each) + perpendicular(each.normal) * friction
            on_a = one.impulse * one.arm_a + two.impulse * two.arm_a + friction * each.tangent_arm_a
            on_b = one.impulse * one.arm_b + two.impulse * two.arm_b + friction * each.tangent_arm_b
            on_a, on_b = (on_a + each.rolling_impulse) * sign, (on_b + each.rolling_impulse) * sign
            push(rigid.bodies[each.a], rigid.bodies[each.b], impulse * sign, on_a, on_b)
    for motor in rigid.pushes:
        if motor.owned and rigid.tracks[motor.a].group == number:
            give_push(rigid, motor, motor.impulse * sign, motor.levelling * sign)
