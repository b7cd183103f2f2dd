"""Finds the heaps that churn, whose bodies shove each other and are seldom held.

A body that is held falls behind those that move with it, so they are held in turn. In a heap that
is stirred or poured some pair is always due, and the whole heap would stand still in mid-air.
"""

from ..base.decorators import inline, kernel
from ..base.tolerances import CHURNING
from ..rigid.bodies import is_rigid
from ..state.rows import row_of
from ..state.world import World


@inline
def _island_number(world: World, index: int) -> int:
    """The rigid solver's come after the projection solver's. It is 0 for a body on none."""
    if is_rigid(world, index):
        return len(world.solver.islands) + world.rigid.bodies[world.rigid.slots[index]].island
    slot = row_of(world, index).slot
    return world.solver.island_numbers[slot] if slot < len(world.solver.island_numbers) else 0


@kernel
def find_churning(world: World) -> None:
    """Once the strays are listed."""
    solver, counts = world.solver, world.solver.island_strays
    counts.resize(len(solver.islands) + len(world.rigid.islands))
    for number in range(len(counts)):
        counts[number] = 0
    solver.any_churns = False
    for index in solver.strayed:
        number = _island_number(world, index)
        if number and solver.strays[index].reach > row_of(world, index).shape.slow_move:
            counts[number] += 1
            solver.any_churns |= counts[number] > CHURNING


@kernel
def churns(world: World, index: int) -> bool:
    solver = world.solver
    return solver.any_churns and solver.island_strays[_island_number(world, index)] > CHURNING
