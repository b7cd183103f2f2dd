"""One coordinate x of a joint, with speed u and mass m: locked, sprung, driven or limited."""

import math

from ...base.decorators import inline, kernel
from ...base.memory import Table
from ...base.vectors import ZERO, dot
from ...state.joints import DRIVEN, LIMITED, LOCKED, SPRUNG, AxisConstraint, JointConstraint
from ...state.rigid import RigidBody
from ...state.world import World
from ..contact import Softness, push
from .jacobian import Jacobian, coupling


@inline
def roles_set(joint: JointConstraint) -> int:
    """Those that its settings ask for."""
    record = joint.record
    return record.has_spring * SPRUNG | record.has_motor * DRIVEN | record.limited * LIMITED


@kernel
def add_axis(
    world: World, joint: JointConstraint, roles: int, rest: float, reach: float, h: float
) -> None:
    """Only a joint's first two axes may be locked, and no two may share another role."""
    axis, record = world.joints.axes.push(), joint.record
    axis.a, axis.b, axis.record, axis.roles = joint.ends.a, joint.ends.b, record, roles
    axis.rest, axis.reach = rest + record.rest if roles & SPRUNG else rest, reach
    lock = record.second_lock if joint.axes else record.first_lock
    axis.lock = lock * h if roles & LOCKED else 0.0
    axis.spring = record.spring_force * h if roles & SPRUNG else 0.0
    axis.motor = record.motor_force * h if roles & DRIVEN else 0.0
    axis.lower = record.lower_force * h if roles & LIMITED else 0.0
    axis.upper = record.upper_force * h if roles & LIMITED else 0.0
    axis.total, axis.total_couple, axis.has_goal = ZERO, 0.0, False
    joint.axes += 1


@inline
def aim_axis(world: World, joint: JointConstraint, number: int, along: Jacobian) -> None:
    axis, weight = (
        world.joints.axes[joint.first_axis + number],
        coupling(world, joint, along, along),
    )
    axis.direction, axis.arm_a, axis.arm_b, axis.couple, axis.value = along
    axis.effective_mass = 1.0 / weight if weight > 0.0 else 0.0
    if not axis.has_goal:
        axis.goal, axis.has_goal = along.value + axis.record.motor_lag, True
    if weight == 0.0:
        axis.lock = axis.spring = axis.motor = axis.lower = axis.upper = 0.0


@inline
def impulse_of(axis: AxisConstraint) -> float:
    return axis.lock + axis.spring + axis.motor + axis.lower - axis.upper


@inline
def push_axis(axis: AxisConstraint, bodies: Table[RigidBody], impulse: float) -> None:
    a, b = bodies[axis.a], bodies[axis.b]
    push(b, a, axis.direction * impulse, axis.arm_b * impulse, axis.arm_a * impulse)


@inline
def spring_rates(hertz: float, damping: float, h: float) -> tuple[float, float]:
    """A spring's impulse is -m (stiffness x + drag u), with u the speed that results.

    A stiff one needs the implicit term h ω² in its drag to be stable. A soft one has little of it,
    or it would die away with no damping.
    """
    turn = math.tau * hertz * h
    return turn * turn / h, 2.0 * damping * turn + turn * turn * min(turn, 1.0)


@inline
def _spring(axis: AxisConstraint, speed: float, h: float) -> float:
    record = axis.record
    stiffness, drag = spring_rates(record.hertz, record.damping, h)
    pull = axis.effective_mass * (stiffness * (axis.value - axis.rest) + drag * speed)
    wanted = axis.spring - (axis.spring + pull) / (1.0 + drag)
    return max(-record.spring_cap * h, min(record.spring_cap * h, wanted))


@inline
def _motor_speed(axis: AxisConstraint, h: float) -> float:
    """It slows as it comes to a limit, or a strong one would force its way through."""
    record, aim = axis.record, axis.record.motor_speed
    if axis.roles & LIMITED:
        aim = min(aim, max((record.upper - axis.goal) / h, 0.0))
        aim = max(aim, min((record.lower - axis.goal) / h, 0.0))
    return aim


@inline
def _motor(axis: AxisConstraint, speed: float, soft: Softness, h: float) -> float:
    """It also makes up what it has lost, or each push by another joint would slip it for good."""
    lag, most = max(-axis.reach, min(axis.reach, axis.goal - axis.value)), axis.record.motor_cap * h
    aim = _motor_speed(axis, h) + 0.5 * soft.rate * lag
    return max(-most, min(most, axis.motor + axis.effective_mass * (aim - speed)))


@inline
def advance_motor(axis: AxisConstraint, h: float) -> None:
    """Once the bodies have moved. One that is at its cap has slipped, and owes nothing."""
    if axis.roles & DRIVEN:
        slipped = abs(axis.motor) >= axis.record.motor_cap * h or axis.effective_mass == 0.0
        goal = axis.value if slipped else axis.goal + _motor_speed(axis, h) * h
        if axis.roles & LIMITED:
            goal = max(axis.record.lower, min(axis.record.upper, goal))
        axis.goal = max(axis.value - axis.reach, min(axis.value + axis.reach, goal))


@inline
def _held(
    axis: AxisConstraint, impulse: float, error: float, speed: float, soft: Softness
) -> float:
    bias = max(-axis.reach, min(axis.reach, error)) * soft.rate
    kept = impulse * (1.0 - soft.impulse_scale)
    return kept - axis.effective_mass * soft.mass_scale * (speed + bias)


@inline
def _stop(
    axis: AxisConstraint, impulse: float, room: float, speed: float, soft: Softness, h: float
) -> float:
    """A limit is a contact: the room that is left may close, at room / h."""
    if room > 0.0:
        return max(impulse - axis.effective_mass * (speed + room / h), 0.0)
    return max(_held(axis, impulse, room, speed, soft), 0.0)


@inline
def solve_axis(axis: AxisConstraint, bodies: Table[RigidBody], soft: Softness, h: float) -> None:
    """With no rate, the bodies have moved, and a spring has had its say."""
    a, b, before, mass = bodies[axis.a], bodies[axis.b], impulse_of(axis), axis.effective_mass
    if mass == 0.0:
        return
    speed = dot(axis.direction, b.velocity - a.velocity) + axis.arm_b * b.spin - axis.arm_a * a.spin
    if axis.roles & LOCKED:
        axis.lock = _held(axis, axis.lock, axis.value - axis.rest, speed, soft)
    if axis.roles & SPRUNG and soft.rate > 0.0:
        axis.spring = _spring(axis, speed, h)
    if axis.roles & DRIVEN:
        axis.motor = _motor(axis, speed + (impulse_of(axis) - before) / mass, soft, h)
    if axis.roles & LIMITED:
        now = speed + (impulse_of(axis) - before) / mass
        axis.lower = _stop(axis, axis.lower, axis.value - axis.record.lower, now, soft, h)
        now = speed + (impulse_of(axis) - before) / mass
        axis.upper = _stop(axis, axis.upper, axis.record.upper - axis.value, -now, soft, h)
    push_axis(axis, bodies, impulse_of(axis) - before)
