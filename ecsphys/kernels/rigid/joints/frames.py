"""Fixes each joint to its ends, and says where it is now."""

from ...base.decorators import inline, kernel
from ...base.memory import Vec
from ...base.vectors import ZERO, dot, is_zero, length, rotate, unit
from ...state.inputs import LOST, JointLink
from ...state.joints import (
    ANGLE,
    DISTANCE,
    GEAR,
    MOTORISED,
    PRISMATIC,
    PULLEY,
    REVOLUTE,
    TARGET,
    WHEEL,
    JointRecord,
)
from ...state.parts import frame_of
from ...state.rows import detail_of, has_lost_an_end, surface_velocity
from ...state.world import World

_UNTURNED = Vec(1.0, 0.0)


@kernel
def _position(world: World, end: int) -> Vec:
    return frame_of(world, end)[0] if end >= 0 else ZERO


@inline
def turn_of_end(world: World, end: int) -> Vec:
    return frame_of(world, end)[1] if end >= 0 else _UNTURNED


@kernel
def _to_local(world: World, end: int, direction: Vec) -> Vec:
    turn = turn_of_end(world, end)
    return rotate(direction, Vec(turn.x, -turn.y))


@kernel
def _to_world(world: World, end: int, point: Vec) -> Vec:
    return _position(world, end) + rotate(point, turn_of_end(world, end))


@inline
def angle_of(world: World, link: JointLink) -> float:
    """That of b relative to a, from their rest."""
    a = frame_of(world, link.end_a)[2] if link.end_a >= 0 else 0.0
    b = frame_of(world, link.end_b)[2] if link.end_b >= 0 else 0.0
    return b - link.record.ratio * a - link.record.rest_angle


@inline
def has_anchors(record: JointRecord) -> bool:
    return (record.kind != GEAR) & (record.kind != ANGLE) & (record.kind != MOTORISED)


@kernel
def fix_anchors(world: World, link: JointLink) -> None:
    """To the ends as they stand."""
    record, a, b = link.record, link.end_a, link.end_b
    record.local_a = _to_local(world, a, record.anchor_a - _position(world, a))
    record.local_b = _to_local(world, b, record.anchor_b - _position(world, b))


@kernel
def _fix(world: World, link: JointLink) -> None:
    record, a, b, axis = link.record, link.end_a, link.end_b, link.record.axis
    if has_anchors(record):
        fix_anchors(world, link)
    if record.kind == REVOLUTE:
        # A hinge has no axis, but its angle is drawn from the way that b lies.
        axis = _position(world, b) - record.anchor_b
    record.local_axis = _to_local(world, a, _UNTURNED if is_zero(axis) else unit(axis))
    record.rest_angle += angle_of(world, link) if record.kind != PULLEY else 0.0
    record.framed = True


@kernel
def fix_new_joints(world: World) -> None:
    for link in world.inputs.joints:
        if not link.record.framed and min(link.row_a, link.row_b) != LOST:
            _fix(world, link)


@inline
def take_stir(link: JointLink) -> bool:
    """Whether a joint has been changed, or has lost an end, since the last call."""
    stirred, link.record.stirred = link.record.stirred, False
    return (stirred or has_lost_an_end(link)) and not link.record.broken


@kernel
def locate_joint(world: World, link: JointLink) -> tuple[Vec, Vec, Vec, float]:
    """Its anchors and its axis in the world, and its angle, translation or length."""
    record, a, b = link.record, link.end_a, link.end_b
    fixed = record.framed and min(a, b) != LOST
    first, second, axis = record.anchor_a, record.anchor_b, record.axis
    if fixed or not has_anchors(record):
        first, second = _to_world(world, a, record.local_a), _to_world(world, b, record.local_b)
        axis = rotate(record.local_axis, turn_of_end(world, a))
    if not has_anchors(record):
        first, second = first if a >= 0 else second, second if b >= 0 else first
    if record.kind == PULLEY:
        rope = length(first - record.ground_a) + record.ratio * length(second - record.ground_b)
        return first, second, unit(second - record.ground_b), rope
    if (record.kind == DISTANCE) | (record.kind == TARGET):
        first = record.target if record.kind == TARGET else first
        return first, second, unit(second - first), length(second - first)
    if (record.kind == PRISMATIC) | (record.kind == WHEEL):
        return first, second, unit(axis), dot(second - first, unit(axis))
    return first, second, unit(axis), angle_of(world, link) if fixed else 0.0


@inline
def _spin_of(world: World, row: int) -> float:
    return detail_of(world, row).spin if row >= 0 else 0.0


@kernel
def _velocity_at(world: World, row: int, point: Vec) -> Vec:
    return surface_velocity(world, row, point) if row >= 0 else ZERO


@inline
def speed_of_joint(world: World, link: JointLink, first: Vec, second: Vec, axis: Vec) -> float:
    """The rate of the value that `locate_joint` gives, from the rest of what it gives."""
    record, a, b = link.record, link.row_a, link.row_b
    along = dot(_velocity_at(world, b, second), axis)
    if record.kind == PULLEY:
        pulled = dot(_velocity_at(world, a, first), unit(first - record.ground_a))
        return pulled + record.ratio * along
    if (record.kind == DISTANCE) | (record.kind == TARGET):
        return along - dot(_velocity_at(world, a, first), axis)
    if (record.kind == PRISMATIC) | (record.kind == WHEEL):
        return along - dot(_velocity_at(world, a, second), axis)
    return _spin_of(world, b) - record.ratio * _spin_of(world, a)


@inline
def set_motor_speed(record: JointRecord, speed: float) -> None:
    record.stirred |= speed != record.motor_speed
    record.motor_speed = speed
