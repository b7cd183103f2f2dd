"""Finds the heaps that are jammed, and the rigid solver's that churn and so are seldom held.

A body that is held falls behind those that move with it, so they are held in turn. In a heap that
is stirred or poured some pair is always due, and the whole heap would stand still in mid-air.
"""

from ..base.decorators import inline, kernel
from ..base.tolerances import CHURNING
from ..rigid.bodies import is_rigid
from ..state.rows import row_of
from ..state.world import World
from .strays import is_sunk

FEW_SUNK, SUNK_SHARE = 12, 0.1
"""An island is jammed if more of its bodies than that, and that share, are deep in others."""


@inline
def _island_number(world: World, index: int) -> int:
    """The rigid solver's come after the projection solver's. It is 0 for a body on none.

    The projection solver has let its bodies go by now, so only those that are sunk have theirs.
    """
    if is_rigid(world, index):
        return len(world.solver.islands) + world.rigid.bodies[world.rigid.slots[index]].island
    return world.solver.strays[index].island if is_sunk(world, index) else 0


@inline
def _bodies_on(world: World, number: int) -> int:
    plain = len(world.solver.islands)
    if number < plain:
        return world.solver.islands[number].bodies
    return world.rigid.islands[number - plain].bodies


@kernel
def find_churning(world: World) -> None:
    """Once the strays are listed."""
    solver, tallies = world.solver, world.solver.tallies
    tallies.resize(len(solver.islands) + len(world.rigid.islands))
    for tally in tallies:
        tally.far = tally.sunk = 0
    for number in solver.joined:
        solver.strays[solver.bodies[number].row].island = solver.island_numbers[number]
    solver.any_churns = False
    for index in solver.strayed:
        number, stray = _island_number(world, index), solver.strays[index]
        if number:
            is_far = stray.reach > row_of(world, index).shape.slow_move
            tallies[number].far += is_far and is_rigid(world, index)
            tallies[number].sunk += stray.is_sunk
            solver.any_churns |= tallies[number].far > CHURNING


@kernel
def churns(world: World, index: int) -> bool:
    solver = world.solver
    return solver.any_churns and solver.tallies[_island_number(world, index)].far > CHURNING


@kernel
def is_jammed(world: World, index: int) -> bool:
    """Whether a body's heap has spawned in itself, or can't fit. It then has no sides to keep."""
    number = _island_number(world, index)
    return world.solver.tallies[number].sunk > FEW_SUNK + SUNK_SHARE * _bodies_on(world, number)
