"""Brings every joint's arms, gap and Jacobians up to date, since the bodies have moved."""

from ...base.decorators import inline, kernel, wide
from ...base.elementary import heading, headings
from ...base.lanes import LANES, Lanes
from ...base.vectors import ZERO, perpendicular
from ...state.joints import (
    DISTANCE,
    MOTORISED,
    PRISMATIC,
    PULLEY,
    TARGET,
    WHEEL,
    WINDS,
    Group,
    JointConstraint,
)
from ...state.world import World
from .axis import REFLECTED, advance_settings, axis_of, rate_of
from .ends import place_ends, shared_arms
from .kinds.distance import aim_distance, start_winding
from .kinds.gear import aim_gear
from .kinds.motor import aim_motor
from .kinds.prismatic import aim_prismatic
from .kinds.pulley import aim_pulley
from .kinds.revolute import aim_revolute
from .kinds.target import aim_target
from .kinds.wheel import aim_wheel
from .mesh.point import aim_points

STEADY = (1.0 + REFLECTED) / (2.0 * REFLECTED)
"""A new swerve counts this many times, so that a steady swing loses nothing to `REFLECTED`.

A pulley keeps that loss, since a swing on a strand that shortens would gain energy without it."""


@wide
def turn_ends(world: World) -> None:
    members, bodies, last = world.joints.members, world.rigid.bodies, world.joints.end_count - 1
    for p in range(0, last + 1, LANES):
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        found = headings(Lanes(bodies[p].turn, bodies[q].turn, bodies[r].turn, bodies[s].turn))
        members[p].turn, members[q].turn = found[0], found[1]
        members[r].turn, members[s].turn = found[2], found[3]


@wide
def _aim_axes(world: World, joint: JointConstraint, advancing: bool) -> None:
    share = 1.0 if joint.kind == PULLEY else STEADY
    for number in range(joint.axes if advancing else 0):
        axis = axis_of(world, joint, number)
        axis.swerve = -REFLECTED * axis.swerve - share * rate_of(axis, world.rigid.bodies)
        advance_settings(axis, world.rigid.h)
    if joint.has_point:
        aim_revolute(world, joint)
    elif joint.kind == DISTANCE:
        aim_distance(world, joint)
    elif joint.kind == PRISMATIC:
        aim_prismatic(world, joint)
    elif joint.kind == WHEEL:
        aim_wheel(world, joint)
    elif joint.kind == TARGET:
        aim_target(world, joint)
    elif joint.kind == PULLEY:
        aim_pulley(world, joint)
    elif joint.kind == MOTORISED:
        aim_motor(world, joint)
    else:
        aim_gear(world, joint)
    for number in range(joint.axes if advancing else 0):
        axis_of(world, joint, number).swerve += share * axis_of(world, joint, number).rate


@inline
def _aim_joint(world: World, joint: JointConstraint, advancing: bool) -> None:
    """The velocities are as they were solved, so any change in a rate is a swerve."""
    arm_a, arm_b = shared_arms(world, joint)
    place_ends(world, joint)
    if advancing:
        a, b = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b]
        new_a, new_b = shared_arms(world, joint)
        turned = (new_b - arm_b) * b.spin - (new_a - arm_a) * a.spin
        joint.swerve = perpendicular(turned) * STEADY - joint.swerve * REFLECTED
    if joint.axes:
        _aim_axes(world, joint, advancing)


@kernel
def aim_group(world: World, group: Group, advancing: bool) -> None:
    """Its members must have their turns."""
    number = group.first_joint
    while number >= 0:
        _aim_joint(world, world.joints.constraints[number], advancing)
        number = world.joints.constraints[number].next


@kernel
def aim_group_ahead(world: World, group: Group, seconds: float) -> None:
    """At the poses that its bodies will have after that time."""
    for sign in (1.0, -1.0):
        number = group.first_body
        while number >= 0:
            body, member = world.rigid.bodies[number], world.joints.members[number]
            body.shift, body.turn = (
                body.shift + body.velocity * (sign * seconds),
                body.turn + body.spin * (sign * seconds),
            )
            member.turn, number = heading(body.turn), member.next
        if sign > 0.0:
            aim_group(world, group, False)


@kernel
def forget_swerves(world: World, group: Group) -> None:
    number = group.first_joint
    while number >= 0:
        joint = world.joints.constraints[number]
        joint.swerve, number = ZERO, joint.next
        for place in range(joint.axes):
            axis_of(world, joint, place).swerve = 0.0


@kernel
def aim_joints(world: World, advancing: bool) -> None:
    """Before the first substep, and when `advancing`, after each has moved the bodies."""
    joints = world.joints
    turn_ends(world)
    aim_points(joints, world.rigid.bodies)
    for number in joints.aimed:
        _aim_joint(world, joints.constraints[number], advancing)
    for number in joints.solved:
        aim_group(world, joints.groups[number], advancing)
    for number in range(joints.end_count if len(joints.solved) else 0):
        joints.members[number].spin = world.rigid.bodies[number].spin
    for number in range(0 if advancing else len(joints.axes)):
        if joints.axes[number].roles & WINDS:
            start_winding(joints.axes[number])
