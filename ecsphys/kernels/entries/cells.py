"""Tells the game which cells of the grid things are in."""

from ..base.decorators import entry, inline
from ..base.tuning import MAX_SLICES
from ..broad.cells import cells_of
from ..broad.proxies import marks_of, proxy_of
from ..broad.slices import block_of
from ..broad.update import refresh_grid
from ..state.bodies import PROJECTILE, ROLES
from ..state.grid import EDITED, LEVELS, MOVED, NO_LAYER, SLICED, GridLevel, Proxy
from ..state.rows import flags_of
from ..state.world import World


@inline
def _add_cells(world: World, level: GridLevel, proxy: Proxy, listing: bool) -> int:
    left, right, bottom, top = cells_of(world, level, proxy)
    columns, rows = right - left + 1, top - bottom + 1
    for number in range(columns * rows if listing else 0):
        cell = world.output.cells.push()
        cell.column, cell.row = left + number % columns, bottom + number // columns
        cell.size = level.size
    return columns * rows


@entry
def list_cells_of(world: World, index: int) -> None:
    """Put a row's cells in `output.cells`. Those of a sliced row may repeat."""
    refresh_grid(world, MOVED)
    world.output.cells.clear()
    numbers = range(index, index + 1)
    if marks_of(world, index) & SLICED:
        first = block_of(world, index) * MAX_SLICES
        numbers = range(-first - MAX_SLICES, -first)
    level = -1
    for number in numbers:
        proxy = proxy_of(world, number)
        if proxy.grid_layer != NO_LAYER and flags_of(world, index) & ROLES & ~PROJECTILE:
            level = proxy.grid_layer * LEVELS + proxy.level if level < 0 else level
            _add_cells(world, world.grid.levels[level], proxy, True)


@entry
def count_entries(world: World, listing: bool) -> int:
    """How many cells the shapes are in, all told. `listing` puts each in `output.cells`."""
    refresh_grid(world, MOVED | EDITED)
    world.output.cells.clear()
    count = 0
    for level in world.grid.live:
        for number in level.rows:
            if proxy_of(world, number).grid_layer == level.grid_layer:
                count += _add_cells(world, level, proxy_of(world, number), listing)
    return count
