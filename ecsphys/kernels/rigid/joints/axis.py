"""One coordinate x of a joint, with speed u and mass m: locked, sprung, driven or limited."""

import math

from ...base.decorators import inline, kernel
from ...base.memory import Table, Vec
from ...base.tolerances import JOINT_REACH, JOINT_TWIST
from ...base.vectors import ZERO, length
from ...state.joints import (
    ANGULAR,
    DRIVEN,
    LIMITED,
    LOCKED,
    PAIRED,
    SPRUNG,
    STOP,
    WINDS,
    AxisConstraint,
    JointConstraint,
)
from ...state.rigid import RigidBody
from ...state.world import World
from ..exact.blocks import dot3
from .ends import inverses_of, motion_of
from .jacobian import Jacobian, coupling

REFLECTED = 0.97
"""The share of a swerve that the next substep reverses.

A body that is held on a curve leaves it along the tangent. To take that outward speed away would
drain its energy. To reverse it keeps the energy, and brings the body back to the curve.
"""


@inline
def roles_set(joint: JointConstraint) -> int:
    """Those that its settings ask for."""
    record = joint.record
    return record.has_spring * SPRUNG | record.has_motor * DRIVEN | record.limited * LIMITED


@kernel
def add_axis(world: World, joint: JointConstraint, roles: int) -> AxisConstraint:
    """Only a joint's first two axes may be locked or paired, and no two share another role."""
    axis, record, h, number = world.joints.axes.push(), joint.record, world.rigid.h, joint.axes
    axis.a, axis.b, axis.record, axis.roles = joint.ends.a, joint.ends.b, record, roles
    axis.reach = JOINT_TWIST if roles & ANGULAR else JOINT_REACH * joint.ends.scale
    axis.rest, axis.reel = record.rest if roles & SPRUNG else 0.0, 0.0
    axis.least, axis.most = record.lower, record.upper
    axis.speed, axis.cap = record.motor_speed, record.motor_cap * h
    lock = record.second_lock if number > (roles & STOP != 0) else record.first_lock
    paired = record.point_force.y if number else record.point_force.x
    axis.lock = lock * h if roles & LOCKED else 0.0
    axis.spring = (paired if roles & PAIRED else record.spring_force) * h if roles & SPRUNG else 0.0
    axis.motor = (paired if roles & PAIRED else record.motor_force) * h if roles & DRIVEN else 0.0
    axis.lower = record.lower_force * h if roles & LIMITED else 0.0
    axis.upper = (lock if roles & STOP else record.upper_force) * h if roles & LIMITED else 0.0
    axis.swerve = (record.axis_swerves.y if number else record.axis_swerves.x) * h * (number < 2)
    axis.total, axis.total_couple = ZERO, 0.0
    joint.axes += 1
    return axis


@inline
def axis_of(world: World, joint: JointConstraint, number: int) -> AxisConstraint:
    return world.joints.axes[joint.first_axis + number]


@inline
def rate_of(axis: AxisConstraint, bodies: Table[RigidBody]) -> float:
    through_a = dot3(axis.along_a, motion_of(bodies[axis.a]))
    return through_a + dot3(axis.along_b, motion_of(bodies[axis.b]))


@inline
def aim_axis(world: World, joint: JointConstraint, number: int, along: Jacobian) -> None:
    axis, weight = axis_of(world, joint, number), coupling(world, joint, along, along)
    axis.along_a, axis.along_b, axis.couple, axis.value = along
    axis.effective_mass = 1.0 / weight if weight > 0.0 else 0.0
    axis.rate = rate_of(axis, world.rigid.bodies)
    if weight == 0.0:
        axis.lock = axis.spring = axis.motor = axis.lower = axis.upper = 0.0


@inline
def impulse_of(axis: AxisConstraint) -> float:
    return axis.lock + axis.spring + axis.motor + axis.lower - axis.upper


@inline
def force_of(axis: AxisConstraint, impulse: float) -> Vec:
    """On b."""
    return Vec(axis.along_b[0], axis.along_b[1]) * impulse


@inline
def count_impulse(axis: AxisConstraint, impulse: float) -> None:
    axis.total += force_of(axis, impulse)
    axis.total_couple += axis.couple * impulse


@inline
def push_axis(axis: AxisConstraint, bodies: Table[RigidBody], impulse: float) -> None:
    a, b = bodies[axis.a], bodies[axis.b]
    to_a, to_b = axis.along_a * inverses_of(a) * impulse, axis.along_b * inverses_of(b) * impulse
    a.velocity, a.spin = a.velocity + Vec(to_a[0], to_a[1]), a.spin + to_a[2]
    b.velocity, b.spin = b.velocity + Vec(to_b[0], to_b[1]), b.spin + to_b[2]


@inline
def spring_rates(axis: AxisConstraint, h: float) -> tuple[float, float]:
    """A spring's impulse is -m (stiffness x + drag u), with u the speed that results.

    A stiff one needs the implicit term h ω² in its drag to be stable. A soft one has little of it,
    or it would die away with no damping.
    """
    turn = math.tau * axis.record.hertz * h
    return turn * turn / h, 2.0 * axis.record.damping * turn + turn * turn * min(turn, 1.0)


@inline
def spring_cap(axis: AxisConstraint, h: float) -> float:
    return axis.cap if axis.roles & PAIRED else axis.record.spring_cap * h


@inline
def share_cap(one: AxisConstraint, two: AxisConstraint, wanted: Vec, most: float) -> None:
    """Bound each of a pair, so that the two together are within a circle and can be as wanted."""
    size = length(wanted)
    spare, share = max(most - size, 0.0) * math.sqrt(0.5), most / size if size > most else 1.0
    one.cap, two.cap = abs(wanted.x) * share + spare, abs(wanted.y) * share + spare


@inline
def motor_speed(axis: AxisConstraint, h: float) -> float:
    """It slows as it comes to a limit, or a strong one would force its way through."""
    speed, now = axis.speed, axis.goal if axis.roles & WINDS else axis.value
    if axis.roles & LIMITED:
        speed = min(speed, max((axis.most - now) / h, 0.0))
        speed = max(speed, min((axis.least - now) / h, 0.0))
    return speed


@inline
def motor_bounds(axis: AxisConstraint, h: float) -> tuple[float, float, float]:
    """The rate that a motor aims for, and the least and the greatest of its impulse."""
    if axis.roles & WINDS:
        return motor_speed(axis, h) + max(axis.goal - axis.value, 0.0) / h, -axis.cap, 0.0
    return motor_speed(axis, h), -axis.cap, axis.cap


@inline
def advance_settings(axis: AxisConstraint, h: float) -> None:
    """By a substep, in which a rope has been reeled or wound."""
    if axis.roles & WINDS:
        axis.goal = max(axis.goal, min(axis.value, axis.most)) + motor_speed(axis, h) * h
    axis.rest += axis.reel * h * (axis.roles & LOCKED != 0)
    axis.most += axis.reel * h
