"""The joints' part in each stage of a substep."""

from ...base.decorators import kernel, wide
from ...base.elementary import headings
from ...base.lanes import LANES, Lanes
from ...base.memory import Table, Vec
from ...state.joints import DISTANCE, PRISMATIC, REVOLUTE, WELD, WHEEL
from ...state.rigid import RigidBody
from ...state.world import World
from ..contact import Softness
from .axis import advance_motor, impulse_of, push_axis, solve_axis
from .distance import aim_distance
from .gear import aim_gear
from .point import aim_points, relax_points, solve_points, warm_start_points
from .prismatic import aim_prismatic
from .revolute import aim_revolute
from .target import push_target, solve_target
from .weld import aim_weld
from .wheel import aim_wheel


@wide
def _turn_ends(turns: Table[Vec], bodies: Table[RigidBody]) -> None:
    last = len(turns) - 1
    for p in range(0, len(turns), LANES):
        q, r, s = min(p + 1, last), min(p + 2, last), min(p + 3, last)
        found = headings(Lanes(bodies[p].turn, bodies[q].turn, bodies[r].turn, bodies[s].turn))
        turns[p], turns[q], turns[r], turns[s] = found[0], found[1], found[2], found[3]


@kernel
def aim_joints(world: World) -> None:
    """Bring every arm, gap and mass up to date, since the bodies have moved."""
    joints = world.joints
    _turn_ends(joints.turns, world.rigid.bodies)
    aim_points(joints, world.rigid.bodies)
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
    warm_start_points(joints, bodies)
    for target in joints.targets:
        push_target(world, target, target.impulse)
    for axis in joints.axes:
        push_axis(axis, bodies, impulse_of(axis))


@kernel
def solve_joints(world: World, soft: Softness, h: float) -> None:
    """Points come last, since a gap at a hinge shows more than a slow motor does."""
    joints, bodies = world.joints, world.rigid.bodies
    for target in joints.targets:
        solve_target(world, target, h)
    for axis in joints.axes:
        solve_axis(axis, bodies, soft, h)
    solve_points(joints, bodies, soft)


@kernel
def relax_joints(world: World, h: float, last: bool) -> None:
    joints, bodies = world.joints, world.rigid.bodies
    for axis in joints.axes:
        solve_axis(axis, bodies, Softness(0.0, 1.0, 0.0), h)
        if last:
            axis.total += axis.direction * impulse_of(axis)
            axis.total_couple += axis.couple * impulse_of(axis)
    relax_points(joints, bodies, last)
    for number in range(len(joints.targets) if last else 0):
        joints.targets[number].total += joints.targets[number].impulse
