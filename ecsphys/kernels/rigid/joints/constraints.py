"""Makes a constraint of each joint that acts."""

from ...base.decorators import inline, wide
from ...base.memory import Vec, prefetch, prefetch_later
from ...base.tuning import LOOK_AHEAD
from ...base.vectors import ZERO, dot, length, rotate
from ...state.bodies import ASLEEP, FALLS, MOVES, ROTATES, VOID
from ...state.inputs import JointLink
from ...state.joints import (
    DISTANCE,
    MOTORISED,
    PRISMATIC,
    PULLEY,
    REVOLUTE,
    TARGET,
    WELD,
    WHEEL,
    JointConstraint,
)
from ...state.parts import is_child
from ...state.rows import detail_of, flags_of, joint_acts, row_of
from ...state.world import World
from ..bodies import body_of
from .frames import angle_of, has_anchors, turn_of_end
from .kinds.distance import prepare_distance
from .kinds.gear import prepare_gear
from .kinds.motor import prepare_motor
from .kinds.prismatic import prepare_prismatic
from .kinds.pulley import prepare_pulley
from .kinds.revolute import prepare_revolute
from .kinds.target import prepare_target
from .kinds.wheel import prepare_wheel


@inline
def flags_of_ends(world: World, link: JointLink) -> int:
    a = flags_of(world, link.row_a) if link.row_a >= 0 else 0
    return a | (flags_of(world, link.row_b) if link.row_b >= 0 else 0)


@inline
def _scale(world: World, end: int) -> float:
    return row_of(world, end).shape.scale if end >= 0 and flags_of(world, end) & FALLS else 0.0


@inline
def _take_end(world: World, end: int, local: Vec, anchored: bool) -> tuple[int, Vec, Vec]:
    """Its place among the rigid bodies, its pivot, and the arm from there to its anchor."""
    if end < 0:
        return 0, local, ZERO
    if is_child(world, end):
        kin = world.families.kin[end]
        end, local = kin.root, kin.offset + rotate(local, kin.turn)
    row, turn = row_of(world, end), detail_of(world, end).turn
    if not row.flags & MOVES:
        return 0, row.position + rotate(local, turn), ZERO
    body = body_of(world, end)
    arm = rotate(local - row.shape.centroid if row.flags & ROTATES else local, turn)
    return body, world.rigid.bodies[body].centroid, arm if anchored else ZERO


@inline
def _size_at(world: World, number: int, arm: Vec) -> float:
    body = world.rigid.bodies[number]
    return body.inverse_mass / body.inverse_inertia + dot(arm, arm) if body.inverse_inertia else 0.0


@inline
def _prepare_kind(world: World, joint: JointConstraint, pivot_a: Vec) -> None:
    if (joint.kind == REVOLUTE) | (joint.kind == WELD):
        prepare_revolute(world, joint)
    elif joint.kind == DISTANCE:
        prepare_distance(world, joint)
    elif joint.kind == PRISMATIC:
        prepare_prismatic(world, joint)
    elif joint.kind == WHEEL:
        prepare_wheel(world, joint)
    elif joint.kind == TARGET:
        prepare_target(world, joint)
    elif joint.kind == PULLEY:
        prepare_pulley(world, joint, pivot_a)
    elif joint.kind == MOTORISED:
        prepare_motor(world, joint)
    else:
        prepare_gear(world, joint)


@inline
def _add_constraint(world: World, link: JointLink) -> None:
    joints, record, anchored = world.joints, link.record, has_anchors(link.record)
    joint = joints.constraints.push()
    prefetch_later(joint)
    joint.record, joint.kind, joint.has_point, joint.in_mesh = record, record.kind, False, False
    joint.first_axis, joint.axes, joint.next, ends = len(joints.axes), 0, -1, joint.ends
    local_a = record.target if record.kind == TARGET else record.local_a
    ends.a, pivot_a, ends.arm_a = _take_end(world, link.end_a, local_a, anchored)
    ends.b, pivot_b, ends.arm_b = _take_end(world, link.end_b, record.local_b, anchored)
    ends.between = pivot_b - pivot_a
    ends.scale = max(_scale(world, link.row_a), _scale(world, link.row_b)) or 1.0
    joint.impulse = joint.total = joint.swerve = ZERO
    joint.load = length(record.reaction) * world.rigid.h
    joint.levers = Vec(length(ends.arm_a), length(ends.arm_b))
    _prepare_kind(world, joint, pivot_a)
    if joint.axes and record.kind != PULLEY:
        joint.angle = angle_of(world, link)
        joint.axis = rotate(record.local_axis, turn_of_end(world, link.end_a))
        joint.size = max(_size_at(world, ends.a, ends.arm_a), _size_at(world, ends.b, ends.arm_b))


@wide
def prepare_joints(world: World) -> None:
    """Before any other body is taken into the solver, so the ends are the first bodies."""
    links = world.inputs.joints
    for number in range(len(links)):
        prefetch(links[min(number + LOOK_AHEAD, len(links) - 1)].record)
        link = links[number]
        if flags_of_ends(world, link) & (FALLS | ASLEEP | VOID) == FALLS and joint_acts(link):
            _add_constraint(world, link)
    world.joints.end_count = len(world.rigid.bodies) if len(world.joints.constraints) else 0


@inline
def clear_joints(world: World) -> None:
    world.joints.constraints.clear()
    world.joints.axes.clear()
    world.joints.end_count = 0
