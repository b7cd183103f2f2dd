"""A drag: a point that is a spring, with a cap on its force."""

from ...base.decorators import inline
from ...base.memory import Table
from ...base.vectors import length
from ...state.joints import JointConstraint, JointRecord, PointConstraint
from ...state.rigid import RigidBody
from ...state.world import World
from .axis import spring_rates
from .point import add_point, point_speed, push_point, times_mass


@inline
def prepare_target(world: World, joint: JointConstraint, h: float) -> None:
    add_point(joint, world.joints.targets, h)
    world.joints.dragged.append(len(world.joints.constraints) - 1)


@inline
def solve_target(
    point: PointConstraint, record: JointRecord, bodies: Table[RigidBody], h: float
) -> None:
    a, b = bodies[point.ends.a], bodies[point.ends.b]
    stiffness, drag = spring_rates(record.hertz, record.damping, h)
    pull = times_mass(point, point.gap * stiffness + point_speed(point, a, b) * drag)
    wanted = point.impulse - (point.impulse + pull) / (1.0 + drag)
    most = min(record.spring_cap, record.target_cap) * h
    if length(wanted) > most:
        wanted *= most / length(wanted)
    push_point(point, a, b, wanted - point.impulse)
    point.impulse = wanted
