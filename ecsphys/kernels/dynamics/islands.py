"""Joins the solver's bodies into islands: sets that touch each other. Terrain joins nothing."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.sets import join
from ..state.solver import Island, Solver

SMALL_ISLAND = 16
"""An island of no more bodies than this can be solved exactly."""


@inline
def island_of(solver: Solver, body: int) -> Island:
    return solver.islands[solver.island_numbers[body]]


@inline
def _list_body(solver: Solver, number: int) -> None:
    """In the order of the constraints, so that sums over an island don't depend on the grid."""
    if not solver.starts[number].listed:
        body, island, solver.starts[number].listed = (
            solver.bodies[number],
            island_of(solver, number),
            True,
        )
        island.mass, island.bodies = island.mass + 1.0 / body.inverse_mass, island.bodies + 1
        island.lightest = max(island.lightest, body.inverse_mass)
        island.heaviest = min(island.heaviest, body.inverse_mass)
        solver.joined.append(number)


@kernel
def find_islands(solver: Solver) -> None:
    """Number the islands of the constraints that aren't isolated. All other bodies get 0."""
    numbers = solver.island_numbers
    numbers.resize(len(solver.bodies))
    for number in range(len(numbers)):
        numbers[number] = number
    for each in solver.constraints:
        if each.b != 0 and numbers[each.a] != numbers[each.b]:
            join(numbers, each.a, each.b)
    solver.islands.resize(1)
    solver.islands[0].bodies = 0
    for number in range(1, len(numbers)):
        if solver.bodies[number].constraints == 0:
            numbers[number] = 0
        elif numbers[number] == number:
            numbers[number] = len(solver.islands)
            island = solver.islands.push()
            island.lightest, island.heaviest, island.mass, island.bodies = 0.0, FAR, 0.0, 0
            island.rebound = FAR
        else:
            numbers[number] = numbers[numbers[number]]  # its parent has its island's by now
    solver.joined.clear()
    for each in solver.constraints:
        _list_body(solver, each.a)
        _list_body(solver, each.b)
