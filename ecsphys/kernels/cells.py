"""Tells the game which cells the grid has filed things in."""

from .grid import cells_of
from .records import PROJECTILE, ROLES
from .runtime import Vec, entry, inline
from .shelves import file_movers
from .world import LEVELS, World


@inline
def _refresh(world: World) -> None:
    if not world.filed or world.changed_since_filed:
        file_movers(world)


@entry
def filed_cells(world: World, index: int) -> tuple[float, int, int, int, int]:
    """The size of a row's cells, then their first and last column and row. Size 0 if unfiled."""
    _refresh(world)
    filing = world.filings[index]
    if not world.rows[index].flags & ROLES & ~PROJECTILE:
        return 0.0, 0, -1, 0, -1
    level = world.levels[filing.shelf * LEVELS + filing.level]
    left, right, bottom, top = cells_of(world, level, filing)
    return level.size, left, right, bottom, top


@entry
def count_entries(world: World, listing: bool) -> int:
    """How many cells the shapes are filed in, all told. `listing` puts each in `world.cells`."""
    _refresh(world)
    world.cells.clear()
    count = 0
    for level in world.live:
        for index in level.rows:
            if world.filings[index].shelf != level.shelf:
                continue
            left, right, bottom, top = cells_of(world, level, world.filings[index])
            columns, rows = right - left + 1, top - bottom + 1
            count += columns * rows
            for number in range(columns * rows if listing else 0):
                cell = world.cells.push()
                cell.corner = Vec(left + number % columns, bottom + number // columns) * level.size
                cell.size = level.size
    return count
