"""The joints' part in each stage of a substep."""

from ...base.decorators import kernel
from ...base.elementary import heading
from ...state.joints import DISTANCE, PRISMATIC, REVOLUTE, WELD, WHEEL
from ...state.world import World
from ..contact import Softness
from .axis import advance_motor, impulse_of, push_axis, solve_axis
from .distance import aim_distance
from .gear import aim_gear
from .point import aim_point, push_point, relax_point, solve_point
from .prismatic import aim_prismatic
from .revolute import aim_revolute
from .target import solve_target
from .weld import aim_weld
from .wheel import aim_wheel


@kernel
def aim_joints(world: World) -> None:
    """Bring every arm, gap and mass up to date, since the bodies have moved."""
    joints = world.joints
    for number in range(len(joints.turns)):
        joints.turns[number] = heading(world.rigid.bodies[number].turn)
    for points in (joints.points, joints.targets):
        for point in points:
            aim_point(world, point)
    for number in joints.aimed:
        joint = joints.constraints[number]
        if joint.kind == REVOLUTE:
            aim_revolute(world, joint)
        elif joint.kind == PRISMATIC:
            aim_prismatic(world, joint)
        elif joint.kind == DISTANCE:
            aim_distance(world, joint)
        elif joint.kind == WELD:
            aim_weld(world, joint)
        elif joint.kind == WHEEL:
            aim_wheel(world, joint)
        else:
            aim_gear(world, joint)


@kernel
def advance_joints(world: World, h: float) -> None:
    aim_joints(world)
    for axis in world.joints.axes:
        advance_motor(axis, h)


@kernel
def warm_start_joints(world: World) -> None:
    joints, bodies = world.joints, world.rigid.bodies
    for points in (joints.points, joints.targets):
        for point in points:
            push_point(point, bodies[point.ends.a], bodies[point.ends.b], point.impulse)
    for axis in joints.axes:
        push_axis(axis, bodies, impulse_of(axis))


@kernel
def solve_joints(world: World, soft: Softness, h: float) -> None:
    """Points come last, since a gap at a hinge shows more than a slow motor does."""
    joints, bodies = world.joints, world.rigid.bodies
    for number in range(len(joints.targets)):
        record = joints.constraints[joints.dragged[number]].record
        solve_target(joints.targets[number], record, bodies, h)
    for axis in joints.axes:
        solve_axis(axis, bodies, soft, h)
    for point in joints.points:
        solve_point(point, bodies, soft)


@kernel
def relax_joints(world: World, h: float, last: bool) -> None:
    joints, bodies = world.joints, world.rigid.bodies
    for axis in joints.axes:
        solve_axis(axis, bodies, Softness(0.0, 1.0, 0.0, 0.0), h)
        if last:
            axis.total += axis.direction * impulse_of(axis)
            axis.total_couple += axis.couple * impulse_of(axis)
    for point in joints.points:
        relax_point(point, bodies)
        if last:
            point.total += point.impulse
    for number in range(len(joints.targets) if last else 0):
        joints.targets[number].total += joints.targets[number].impulse
