"""The motors by which characters push bodies in this solver.

A flat face pushes wherever along it lays the body flat on it, so that a crate stays level.
"""

from ..base.decorators import inline, kernel
from ..base.vectors import ZERO, dot
from ..state.exact import Condition
from ..state.plans import Plan
from ..state.rigid import Push, Rigid
from ..state.world import World
from .bodies import body_of
from .contact import push
from .exact.system import LEVELLING, PUSH, add_condition, grip_latest

LEVELLING_SECONDS = 1.0 / 20.0


@kernel
def add_push(world: World, plan: Plan, floor: int, speed: float, force: float) -> None:
    """`floor` is the row that takes the reaction, or -1."""
    rigid, arms = world.rigid, plan.push_arms
    a, b = body_of(world, plan.push_row), body_of(world, floor) if floor >= 0 else 0
    each, body = rigid.pushes.push(), rigid.bodies[a]
    each.a, each.b, each.way, each.speed = a, b, plan.push_way, speed
    each.arm = 0.5 * (arms.x + arms.y)
    each.spread = arms.y - each.arm if body.inverse_inertia else 0.0
    each.spin = plan.push_turn / max(world.step.dt, LEVELLING_SECONDS)
    give = body.inverse_mass + body.inverse_inertia * each.arm * each.arm
    each.mass = 1.0 / (give + rigid.bodies[b].inverse_mass)
    each.most, each.owned, each.impulse, each.levelling = force * rigid.h, False, 0.0, 0.0


@kernel
def give_push(rigid: Rigid, each: Push, impulse: float, levelling: float) -> None:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    push(a, b, each.way * impulse, each.arm * impulse + each.spread * levelling, 0.0)


@inline
def warm_start_pushes(rigid: Rigid) -> None:
    for each in rigid.pushes:
        if not each.owned:
            give_push(rigid, each, each.impulse, each.levelling)


@kernel
def add_push_conditions(rigid: Rigid, number: int) -> int:
    """That of its impulse, whose number it gives, and then that of its levelling."""
    each, system = rigid.pushes[number], rigid.system
    floor, first = rigid.bodies[each.b], len(system.conditions)
    motor = add_condition(rigid, each.a, each.b, each.way, each.arm, 0.0)
    motor.target = each.speed + (0.0 if floor.inverse_mass else dot(floor.velocity, each.way))
    motor.high, motor.source, motor.part = each.most, number, PUSH
    level = add_condition(rigid, each.a, 0, ZERO, each.spread, 0.0)
    level.target, level.source, level.part = each.spin * each.spread, number, LEVELLING
    grip_latest(system, 1.0 if each.spread else 0.0, first, first)
    return first


@inline
def set_push_impulse(rigid: Rigid, condition: Condition) -> None:
    if condition.part == PUSH:
        rigid.pushes[condition.source].impulse = condition.impulse
    else:
        rigid.pushes[condition.source].levelling = condition.impulse


@inline
def _wanted(rigid: Rigid, each: Push) -> float:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    speed = dot(a.velocity - b.velocity, each.way) + a.spin * each.arm
    return min(max(each.impulse + each.mass * (each.speed - speed), 0.0), each.most)


@inline
def push_error(rigid: Rigid, number: int) -> float:
    """The change of speed that one more pass would make."""
    each = rigid.pushes[number]
    return abs(_wanted(rigid, each) - each.impulse) / each.mass


@inline
def _level(rigid: Rigid, each: Push) -> None:
    body = rigid.bodies[each.a]
    wanted = each.levelling + (each.spin - body.spin) / (body.inverse_inertia * each.spread)
    wanted = min(max(wanted, -each.impulse), each.impulse)
    give_push(rigid, each, 0.0, wanted - each.levelling)
    each.levelling = wanted


@kernel
def solve_pushes(rigid: Rigid) -> None:
    for each in rigid.pushes:
        if not each.owned:
            impulse = _wanted(rigid, each)
            give_push(rigid, each, impulse - each.impulse, 0.0)
            each.impulse = impulse
            if each.spread > 0.0:
                _level(rigid, each)
