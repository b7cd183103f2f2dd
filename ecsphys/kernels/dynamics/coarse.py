"""Corrects a large island's whole load at once, which passes over its contacts can't.

A pass carries a change only a few bodies further, so a deep pile would breathe in and out like a
spring. That slowest motion has the shape of the impulses λ that the pile already has. So they are
all scaled by one share, the one that does most good: s = Σ λ × error / Σ m Δ², with Δ what they do.
"""

from ..base.decorators import inline, wide
from ..base.limits import FAR
from ..base.vectors import dot, perpendicular
from ..state.solver import ContactConstraint, Island, Solver
from .islands import SMALL_ISLAND, island_of

MOST_SHARE = 0.5
"""By which the impulses may be scaled up or down."""


@inline
def _note_error(solver: Solver, each: ContactConstraint) -> None:
    island = island_of(solver, each.a)
    relative = solver.bodies[each.a].velocity - solver.bodies[each.b].velocity
    if each.normal_impulse > 0.0 and each.target_speed > -FAR:
        island.work += each.normal_impulse * (each.target_speed - dot(relative, each.normal))
        slip = each.target_tangent_speed - dot(relative, perpendicular(each.normal))
        island.work += each.tangent_impulse * slip
    if each.bounces or each.most < FAR:
        island.change = FAR


@inline
def _share_of(island: Island) -> float:
    if island.bodies <= SMALL_ISLAND or island.change == 0.0:
        return 0.0
    return min(max(island.work / island.change, -MOST_SHARE), MOST_SHARE)


@wide
def scale_loads(solver: Solver) -> None:
    large = False
    for number in range(1, len(solver.islands)):
        island = solver.islands[number]
        island.work, island.change, large = 0.0, 0.0, large | (island.bodies > SMALL_ISLAND)
    if not large:
        return
    for each in solver.constraints:
        _note_error(solver, each)
    for number in solver.joined:
        body = solver.bodies[number]
        change = body.velocity - solver.starts[number].velocity
        island_of(solver, number).change += dot(change, change) / body.inverse_mass
    for number in range(1, len(solver.islands)):
        solver.islands[number].share = _share_of(solver.islands[number])
    for each in solver.constraints:
        share = island_of(solver, each.a).share
        each.normal_impulse += each.normal_impulse * share
        each.tangent_impulse += each.tangent_impulse * share
    for number in solver.joined:
        body, share = solver.bodies[number], island_of(solver, number).share
        body.velocity += (body.velocity - solver.starts[number].velocity) * share
