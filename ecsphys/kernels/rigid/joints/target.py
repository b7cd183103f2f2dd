"""A drag: a point that is a spring, with a cap on its force."""

from ...base.decorators import inline
from ...base.memory import Vec
from ...base.vectors import cross, length, perpendicular
from ...state.joints import PointConstraint
from ...state.world import World
from ..contact import push
from .axis import spring_rates
from .point import add_point, aimed_point, times_mass


@inline
def prepare_target(world: World, h: float) -> None:
    add_point(world.joints, world.joints.targets, h)


@inline
def push_target(world: World, target: PointConstraint, impulse: Vec) -> None:
    ends, point = (
        world.joints.constraints[target.constraint].ends,
        aimed_point(world.joints, target),
    )
    a, b = world.rigid.bodies[ends.a], world.rigid.bodies[ends.b]
    push(b, a, impulse, cross(point.arm_b, impulse), cross(point.arm_a, impulse))


@inline
def solve_target(world: World, target: PointConstraint, h: float) -> None:
    joint, point = world.joints.constraints[target.constraint], aimed_point(world.joints, target)
    a, b, record = world.rigid.bodies[joint.ends.a], world.rigid.bodies[joint.ends.b], joint.record
    stiffness, drag = spring_rates(record.hertz, record.damping, h)
    speed = b.velocity - a.velocity + perpendicular(point.arm_b * b.spin - point.arm_a * a.spin)
    pull = times_mass(point, point.gap * stiffness + speed * drag)
    wanted = target.impulse - (target.impulse + pull) / (1.0 + drag)
    most = min(record.spring_cap, record.target_cap) * h
    if length(wanted) > most:
        wanted *= most / length(wanted)
    push_target(world, target, wanted - target.impulse)
    target.impulse = wanted
