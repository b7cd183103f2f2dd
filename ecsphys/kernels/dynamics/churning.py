"""Finds the heaps that churn, whose bodies shove each other and are seldom held.

A body that is held falls behind those that move with it, so they are held in turn. In a heap that
is stirred or poured some pair is always due, and the whole heap would stand still in mid-air.
"""

from ..base.decorators import inline, kernel
from ..base.tolerances import CHURNING
from ..rigid.bodies import is_rigid
from ..state.rows import row_of
from ..state.world import World

FEW_SUNK, SUNK_SHARE = 12, 0.1
"""An island is jammed if more of its bodies than that, and that share, are deep in others."""


@inline
def _island_number(world: World, index: int) -> int:
    """The rigid solver's come after the projection solver's. It is 0 for a body on none."""
    if is_rigid(world, index):
        return len(world.solver.islands) + world.rigid.bodies[world.rigid.slots[index]].island
    slot = row_of(world, index).slot
    return world.solver.island_numbers[slot] if slot < len(world.solver.island_numbers) else 0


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
    solver.any_churns = False
    for index in solver.strayed:
        number, stray = _island_number(world, index), solver.strays[index]
        if number:
            tallies[number].far += stray.reach > row_of(world, index).shape.slow_move
            tallies[number].sunk += stray.is_sunk
            solver.any_churns |= tallies[number].far > CHURNING


@kernel
def churns(world: World, index: int) -> bool:
    solver = world.solver
    return solver.any_churns and solver.tallies[_island_number(world, index)].far > CHURNING


@kernel
def is_jammed(world: World, index: int) -> bool:
    """Whether its heap has spawned in itself, or can't fit. Its pairs have no sides to keep."""
    number = _island_number(world, index)
    sunk = world.solver.tallies[number].sunk
    return sunk > FEW_SUNK and sunk > FEW_SUNK + SUNK_SHARE * _bodies_on(world, number)
