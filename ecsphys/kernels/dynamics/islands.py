"""Joins the solver's bodies into islands: sets that touch each other. Terrain joins nothing."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.sets import join
from ..state.solver import Island, Solver


@inline
def island_of(solver: Solver, body: int) -> Island:
    return solver.islands[solver.island_numbers[body]]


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
    solver.joined.clear()
    solver.islands.resize(1)
    for number in range(1, len(numbers)):
        body = solver.bodies[number]
        if body.constraints == 0:
            numbers[number] = 0
            continue
        if numbers[number] == number:
            numbers[number] = len(solver.islands)
            island = solver.islands.push()
            island.lightest, island.heaviest, island.mass = 0.0, FAR, 0.0
        else:
            numbers[number] = numbers[numbers[number]]  # its parent has its island's by now
        island = island_of(solver, number)
        island.mass += 1.0 / body.inverse_mass
        island.lightest = max(island.lightest, body.inverse_mass)
        island.heaviest = min(island.heaviest, body.inverse_mass)
        solver.joined.append(number)
