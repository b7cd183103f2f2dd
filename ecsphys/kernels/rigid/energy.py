"""Sees that no island gains more energy than it can have come by.

Where a heavy body jams light ones, the warm start can feed on itself, and grow severalfold in each
substep. An island that passes its budget is slowed to it, and starts again from no impulses.
"""

import math

from ..base.decorators import inline, kernel
from ..base.lanes import Lanes, spread, where
from ..base.limits import FAR
from ..base.sets import find_root, join
from ..base.tolerances import CRUSH_SINE, PUSH_OUT_SPEED
from ..base.vectors import dot, length
from ..state.rigid import Budget, Manifold, Rigid, RigidBody
from ..state.world import World
from .batches import scale_impulses


@inline
def _budget_of(rigid: Rigid, body: int) -> Budget:
    return rigid.budgets[find_root(rigid.parents, body)]


@inline
def _twice_energy(body: RigidBody, share: float) -> float:
    """Once it has had that share of the step's gravity and forces."""
    velocity, spin = body.velocity + body.kick * share, body.spin + body.spin_kick * share
    turning = spin * spin / body.inverse_inertia if body.inverse_inertia > 0.0 else 0.0
    return dot(velocity, velocity) / body.inverse_mass + turning


@inline
def _surface_speed(each: Manifold, other: RigidBody) -> float:
    return length(other.velocity) + abs(other.spin) * (
        abs(each.first.arm_b) + abs(each.tangent_arm_b)
    )


@kernel
def set_budgets(world: World) -> None:
    """In the norm that masses weigh, speeds may grow by what moving surfaces and overlaps add."""
    rigid, bodies = world.rigid, world.rigid.bodies
    rigid.parents.resize(len(bodies))
    rigid.budgets.resize(len(bodies))
    for number in range(len(bodies)):
        budget, rigid.parents[number] = rigid.budgets[number], number
        budget.mass = budget.energy = 0.0
        budget.drive = PUSH_OUT_SPEED
    for each in rigid.manifolds:
        if bodies[each.b].inverse_mass > 0.0:
            join(rigid.parents, each.a, each.b)
    for each in rigid.manifolds:
        if bodies[each.b].inverse_mass == 0.0:
            budget = _budget_of(rigid, each.a)
            budget.drive = max(budget.drive, _surface_speed(each, bodies[each.b]) / CRUSH_SINE)
        if each.tangent_speed != 0.0:
            budget = _budget_of(rigid, each.a)
            budget.drive = max(budget.drive, abs(each.tangent_speed) / CRUSH_SINE)
    for bouncy in rigid.bouncy:
        if bouncy.bounce > 1.0:
            _budget_of(rigid, rigid.manifolds[bouncy.manifold].a).drive = FAR
    for number in range(len(bodies)):
        body, budget = bodies[number], _budget_of(rigid, number)
        if number < len(world.joints.turns):
            budget.drive = FAR  # a joint's end, which a motor or a spring may drive
        if body.inverse_mass > 0.0:
            budget.mass += 1.0 / body.inverse_mass
            budget.energy += max(_twice_energy(body, 0.0), _twice_energy(body, 1.0))
    for budget in rigid.budgets:
        budget.most = math.sqrt(2.0 * budget.energy) + budget.drive * math.sqrt(budget.mass or 1.0)


@inline
def _affordable(rigid: Rigid, body: int) -> float:
    """The share of its speed that a body's island can have."""
    budget = _budget_of(rigid, body)
    over = budget.energy > budget.most * budget.most
    return budget.most / math.sqrt(budget.energy) if over else 1.0


@kernel
def keep_to_budgets(rigid: Rigid) -> None:
    over = False
    for budget in rigid.budgets:
        budget.energy = 0.0
    for number in range(len(rigid.bodies)):
        if rigid.bodies[number].inverse_mass > 0.0:
            _budget_of(rigid, number).energy += _twice_energy(rigid.bodies[number], 0.0)
            over |= _affordable(rigid, number) < 1.0
    if not over:
        return
    for number in range(len(rigid.bodies)):
        body = rigid.bodies[number]
        body.velocity *= _affordable(rigid, number)
        body.spin *= _affordable(rigid, number)
    for number in range(len(rigid.batches)):
        a = rigid.batches[number].a
        shares = Lanes(
            _affordable(rigid, a.first),
            _affordable(rigid, a.second),
            _affordable(rigid, a.third),
            _affordable(rigid, a.fourth),
        )
        scale_impulses(rigid, number, where(shares < 1.0, spread(0.0), shares))
