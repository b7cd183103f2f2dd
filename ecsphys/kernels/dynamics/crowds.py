"""Sets how much overlap the bodies in a crowd shed in a step, since they may have no free place."""

from ..base.decorators import inline
from ..base.limits import FAR
from ..base.vectors import ZERO, dot, length
from ..rigid.bracing import old_depth
from ..state.rows import plan_number
from ..state.solver import ContactConstraint, Island, Solver
from ..state.world import World
from .conjugate import is_uneven
from .islands import SMALL_ISLAND, island_of

RELIEF = 0.2
"""The share of its overlap that a body in a crowd sheds in a step. More makes a pile boil."""

MEMORY = 0.9
"""A crowd starts from this share of last step's pushes, so that deep piles spread out."""

MOST_SHUT_IN, MOST_IN_THE_OPEN = 0.6, 16.0
"""Those pushes are limited to this many slow moves.

More would buckle a pile between walls. And under a press, pushes that cancel may be of any size.
"""

SHUT_IN = 0.8
"""Terrain shuts an island in if the mean of its normals is shorter than this."""

JAMMED = 0.2
"""Such an island is jammed if its mean overlap is over this share of a slow move."""

JAM_RELIEF, NEIGHBOURS = 0.15, 6
"""The share that a jam sheds. A body with more neighbours than that shares it out among them."""


@inline
def _slow_move(world: World, each: ContactConstraint) -> float:
    a, b = world.solver.bodies[each.a], world.solver.bodies[each.b or each.a]
    return max(min(a.slow_move, b.slow_move), min(a.margin, b.margin))


@inline
def _depth(solver: Solver, each: ContactConstraint) -> float:
    """What the first round has left of an overlap."""
    moved = solver.bodies[each.a].shift - solver.bodies[each.b].shift
    return max(each.overlap - dot(moved, each.normal), 0.0)


@inline
def _old_depth(world: World, each: ContactConstraint, depth: float) -> float:
    """Less what plans have added in this step. The first round knows only the bodies' speeds."""
    a, b = world.solver.bodies[each.a].row, world.solver.bodies[each.b].row
    if len(world.plans.items) == 0 or max(plan_number(world, a), plan_number(world, b)) < 0:
        return depth
    return min(depth, max(old_depth(world, a, b, each.normal, each.overlap), 0.0))


@inline
def _spring(world: World, each: ContactConstraint, depth: float, contacts: int) -> None:
    """Passes would churn a jam for ever. Springs that stiffen with depth settle it evenly."""
    deep = depth / _slow_move(world, each)
    share = min(JAM_RELIEF * (1.0 + 2.0 * deep * deep), 0.5) * min(NEIGHBOURS / contacts, 1.0)
    each.position_impulse, each.overlap = each.effective_mass * depth * share, -FAR


@inline
def _is_shut_in(island: Island) -> bool:
    return length(island.opening) < SHUT_IN * island.walls


@inline
def _is_jammed(island: Island) -> bool:
    """Springs can't part a few unlike bodies, since a light one barely moves a heavy one."""
    few_unlike = island.bodies <= SMALL_ISLAND and is_uneven(island)
    return island.squeeze > 0.0 and _is_shut_in(island) and not few_unlike


@inline
def _measure(world: World) -> None:
    solver = world.solver
    for island in solver.islands:
        island.squeeze, island.walls, island.opening = 0.0, 0, ZERO
    for each in solver.constraints:
        island = island_of(solver, each.a)
        if each.b:
            island.squeeze += _depth(solver, each) - JAMMED * _slow_move(world, each)
        else:
            island.walls, island.opening = island.walls + 1, island.opening + each.normal


@inline
def ease_crowds(world: World) -> None:
    """Before the passes over positions. It gives them their warm start."""
    solver = world.solver
    _measure(world)
    for each in solver.constraints:
        island = island_of(solver, each.a)
        contacts = max(solver.bodies[each.a].constraints, solver.bodies[each.b].constraints)
        most = MOST_SHUT_IN if _is_shut_in(island) else MOST_IN_THE_OPEN
        most *= each.effective_mass * _slow_move(world, each)
        each.position_impulse = min(each.position_impulse * MEMORY, most) * (contacts > 2)
        if contacts > 2 and each.b != 0:
            depth = _depth(solver, each)
            each.overlap -= (1.0 - RELIEF) * _old_depth(world, each, depth)
            if _is_jammed(island):
                _spring(world, each, depth, contacts)
    for each in solver.constraints:
        a, b = solver.bodies[each.a], solver.bodies[each.b]
        a.shift += each.normal * (each.position_impulse * a.inverse_mass)
        b.shift -= each.normal * (each.position_impulse * b.inverse_mass)
        each.position_impulse *= each.overlap > -FAR
