"""The still layer: while most dynamic bodies stay where they are, only the others are inserted.

A body leaves it by being put on another layer, which outdates its entries. It comes back only when
the layer is filled anew.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Int32, Table
from ..state.grid import LEVELS, NO_LAYER, STILL_LAYER, UNMOVED
from ..state.world import World
from .layers import empty_layer, fill_layer

MIN_STILL_ROWS, STILL_SHARES, UNSETTLED_SHARE = 64, (0.7, 0.8), 0.04
"""Bodies get a still layer once the greater share haven't moved, and lose it below the lesser. It
is filled anew when the last share could join it."""


@kernel
def empty_still_layer(world: World) -> None:
    """It leaves in `grid.batch` the bodies that were on it."""
    grid = world.grid
    grid.batch.clear()
    for level in grid.live:
        for number in range(len(level.rows) if level.grid_layer == STILL_LAYER else 0):
            proxy = grid.proxies[level.rows[number]]
            if proxy.grid_layer == STILL_LAYER:
                proxy.grid_layer = NO_LAYER
                grid.batch.append(level.rows[number])
    empty_layer(world, STILL_LAYER)
    grid.still_rows, world.pairs.still_listed = 0, False


@kernel
def _fill_still_layer(world: World, dynamic: Table[Int32]) -> None:
    grid, kept = world.grid, 0
    rows = grid.levels[STILL_LAYER * LEVELS].rows
    for index in dynamic:
        if grid.proxies[index].marks & UNMOVED:
            rows.append(index)
        else:
            dynamic[kept] = index
            kept += 1
    dynamic.resize(kept)
    grid.still_rows = len(rows)
    fill_layer(world, STILL_LAYER, rows, FAR)


@inline
def tend_still_layer(world: World, dynamic: Table[Int32], still: int, unmoved: int) -> bool:
    """Fill or empty it, if that will pay, and say so. `dynamic` lists the bodies not on it."""
    grid, total = world.grid, still + len(dynamic)
    least, enough = STILL_SHARES
    fill = (
        still + unmoved >= max(enough * total, MIN_STILL_ROWS) and unmoved > UNSETTLED_SHARE * total
    )
    empty = grid.still_rows > 0 and (fill or still < least * max(total, grid.still_rows))
    if empty:
        empty_still_layer(world)
        for index in grid.batch:
            dynamic.append(index)
    if fill:
        _fill_still_layer(world, dynamic)
    return fill or empty
