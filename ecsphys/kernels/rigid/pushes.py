"""The motors by which characters push bodies in this solver."""

from ..base.decorators import inline, kernel
from ..base.vectors import dot
from ..state.plans import Plan
from ..state.rigid import Push, Rigid
from ..state.world import World
from .bodies import body_of


@kernel
def add_push(world: World, plan: Plan, floor: int, speed: float, force: float) -> None:
    """`floor` is the row that takes the reaction, or -1."""
    rigid = world.rigid
    a, b = body_of(world, plan.push_row), body_of(world, floor) if floor >= 0 else 0
    each, body = rigid.pushes.push(), rigid.bodies[a]
    each.a, each.b, each.way, each.arm, each.speed = a, b, plan.push_way, plan.push_arm, speed
    give = body.inverse_mass + body.inverse_inertia * each.arm * each.arm
    each.mass, each.impulse = 1.0 / (give + rigid.bodies[b].inverse_mass), 0.0
    each.most, each.owned = force * rigid.h, False


@inline
def _give(rigid: Rigid, each: Push, impulse: float) -> None:
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    a.velocity += each.way * (impulse * a.inverse_mass)
    a.spin += each.arm * impulse * a.inverse_inertia
    b.velocity -= each.way * (impulse * b.inverse_mass)


@inline
def warm_start_pushes(rigid: Rigid) -> None:
    for each in rigid.pushes:
        if not each.owned:
            _give(rigid, each, each.impulse)


@inline
def solve_pushes(rigid: Rigid) -> None:
    for each in rigid.pushes:
        if each.owned:
            continue
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        speed = dot(a.velocity - b.velocity, each.way) + a.spin * each.arm
        impulse = min(max(each.impulse + each.mass * (each.speed - speed), 0.0), each.most)
        _give(rigid, each, impulse - each.impulse)
        each.impulse = impulse
