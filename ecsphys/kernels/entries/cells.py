"""Tells the game which cells of the grid things are in."""

from ..base.decorators import entry
from ..base.memory import Vec
from ..broad.level import cells_of
from ..broad.update import refresh_grid
from ..state.bodies import PROJECTILE, ROLES
from ..state.grid import EDITED, LEVELS, MOVED
from ..state.rows import flags_of
from ..state.world import World


@entry
def cells_of_row(world: World, index: int) -> tuple[float, int, int, int, int]:
    """The size of a row's cells, then their first and last column and row. Size 0 for none."""
    refresh_grid(world, MOVED | EDITED)
    proxy = world.grid.proxies[index]
    if not flags_of(world, index) & ROLES & ~PROJECTILE:
        return 0.0, 0, -1, 0, -1
    level = world.grid.levels[proxy.grid_layer * LEVELS + proxy.level]
    left, right, bottom, top = cells_of(world, level, proxy)
    return level.size, left, right, bottom, top


@entry
def count_entries(world: World, listing: bool) -> int:
    """How many cells the shapes are in, all told. `listing` puts each in `output.cells`."""
    refresh_grid(world, MOVED | EDITED)
    world.output.cells.clear()
    count = 0
    for level in world.grid.live:
        for index in level.rows:
            proxy = world.grid.proxies[index]
            if proxy.grid_layer != level.grid_layer:
                continue
            left, right, bottom, top = cells_of(world, level, proxy)
            columns, rows = right - left + 1, top - bottom + 1
            count += columns * rows
            for number in range(columns * rows if listing else 0):
                cell = world.output.cells.push()
                cell.corner = Vec(left + number % columns, bottom + number // columns) * level.size
                cell.size = level.size
    return count
