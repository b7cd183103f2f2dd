"""States joints as conditions of the exact solver, and takes their impulses back."""

from ...base.decorators import inline, kernel
from ...base.lanes import Lanes, spread, where
from ...base.limits import FAR
from ...base.memory import Vec
from ...base.vectors import ZERO, length, perpendicular
from ...state.exact import Condition
from ...state.joints import ANGULAR, DISTANCE, PULLEY, AxisConstraint, JointConstraint
from ...state.rigid import Rigid
from ...state.world import World
from ..exact.blocks import dot3
from ..exact.system import LOCK, LOWER, MOTOR, POINT_X, POINT_Y, SPRING, SWAY, UPPER, push_row
from .axis import count_impulse
from .ends import inverses_of, motion_of
from .jacobian import acting_at
from .kinds.pulley import strands_of


@inline
def add_row(rigid: Rigid, a: int, b: int, along_a: Lanes, along_b: Lanes) -> Condition:
    """One that can push and pull. Its target is for a rate of 0, whatever an end is driven at."""
    own, other, none = rigid.bodies[a], rigid.bodies[b], spread(0.0)
    free_a = where(inverses_of(own) > 0.0, along_a, none)
    free_b = where(inverses_of(other) > 0.0, along_b, none)
    each = push_row(rigid.system, rigid.tracks[a].node, rigid.tracks[b].node, free_a, free_b)
    each.low, each.target = -FAR, 0.0
    if min(own.inverse_mass, other.inverse_mass) == 0.0:
        each.target -= dot3(along_a - free_a, motion_of(own)) + dot3(
            along_b - free_b, motion_of(other)
        )
    return each


@inline
def add_point_row(world: World, number: int, arms: tuple[Vec, Vec], part: int) -> Condition:
    way, ends = (
        Vec(1.0, 0.0) if part == POINT_X else Vec(0.0, 1.0),
        world.joints.constraints[number].ends,
    )
    each = add_row(world.rigid, ends.a, ends.b, -acting_at(arms[0], way), acting_at(arms[1], way))
    each.source, each.part = number, part
    return each


@inline
def add_axis_row(world: World, joint: JointConstraint, number: int, part: int) -> Condition:
    """That of an upper limit is turned round, so both limits only push."""
    axis, sign = world.joints.axes[number], -1.0 if part == UPPER else 1.0
    each = add_row(world.rigid, axis.a, axis.b, axis.along_a * sign, axis.along_b * sign)
    each.source, each.part = number, part
    each.stiffness *= joint.size if axis.roles & ANGULAR else 1.0
    each.low = 0.0 if (part == LOWER) | (part == UPPER) else -FAR
    return each


@inline
def _add_sway(
    rigid: Rigid, a: int, b: int, arms: tuple[Vec, Vec], strand: Vec, pull: float, spare: float
) -> None:
    size, give = length(strand), rigid.bodies[a].inverse_mass + rigid.bodies[b].inverse_mass
    if size > 0.0 and pull * give > spare * size:
        way = perpendicular(strand) / size
        each = add_row(rigid, a, b, -acting_at(arms[0], way), acting_at(arms[1], way))
        each.stiffness, each.part = min(pull / size - spare / give, each.stiffness), SWAY


@kernel
def add_sways(world: World, joint: JointConstraint, pull: float, spare: float) -> None:
    """A strand of length L with a force F along it is a spring across it, of stiffness F / L.

    `pull` is h² F. Its ends resist that motion, as far as `spare` times their own mass doesn't.
    """
    rigid, a, b = world.rigid, joint.ends.a, joint.ends.b
    if joint.kind == DISTANCE:
        _add_sway(rigid, a, b, (joint.arm_a, joint.arm_b), joint.gap, pull, spare)
    elif joint.kind == PULLEY:
        first, second = strands_of(world, joint)
        _add_sway(rigid, 0, a, (ZERO, joint.arm_a), first, pull / joint.record.ratio, spare)
        _add_sway(rigid, 0, b, (ZERO, joint.arm_b), second, pull, spare)


@inline
def is_at_limit(axis: AxisConstraint, room: float, share: float) -> bool:
    return room <= share * axis.reach


@inline
def set_impulse(world: World, each: Condition) -> None:
    """Of a condition that is a joint's."""
    if (each.part == POINT_X) | (each.part == POINT_Y):
        joint = world.joints.constraints[each.source]
        before = joint.impulse
        joint.impulse = (
            Vec(each.impulse, before.y) if each.part == POINT_X else Vec(before.x, each.impulse)
        )
    elif each.part == LOCK:
        world.joints.axes[each.source].lock = each.impulse
    elif each.part == MOTOR:
        world.joints.axes[each.source].motor = each.impulse
    elif each.part == SPRING:
        world.joints.axes[each.source].spring = each.impulse
    elif each.part == LOWER:
        world.joints.axes[each.source].lower = each.impulse
    elif each.part == UPPER:
        world.joints.axes[each.source].upper = each.impulse


@inline
def count_joint_impulse(world: World, each: Condition, impulse: float) -> None:
    """Towards its joint's reaction."""
    if (each.part == POINT_X) | (each.part == POINT_Y):
        part = Vec(impulse, 0.0) if each.part == POINT_X else Vec(0.0, impulse)
        world.joints.constraints[each.source].total += part
    elif each.part != SWAY:
        count_impulse(world.joints.axes[each.source], -impulse if each.part == UPPER else impulse)
