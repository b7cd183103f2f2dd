"""Gives each heap of one group's bodies a grid layer, which is never paired with itself.

Such bodies never meet, but listing their pairs only to drop them would take the square of the heap.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MIN_SIZE
from ..base.memory import Int32, Table, floors
from ..base.sorting import add_key, gallop_to, sort_keys
from ..state.grid import DYNAMIC_LAYER, HEAP_LAYER, HEAP_LAYERS, HEAPS, UNMOVED
from ..state.rows import row_of
from ..state.world import World
from .layers import fill_layer
from .proxies import marks_of

FEWEST_HEAPED, HEAPED = 64, 8
"""A group of that many is a heap if, on average, each shares its spot with this many."""


@inline
def _is_heap(world: World, first: int, stop: int) -> bool:
    """Spots are as wide as the first body, and are told apart by a hash."""
    grid, items, size, sharing = world.grid, world.grid.by_group.items, FEWEST_HEAPED, 0
    while size < 2 * (stop - first):
        size *= 2
    grid.tally.resize(size)
    for spot in range(size):
        grid.tally[spot] = 0
    proxy = grid.proxies[items[first].index]
    width = max(proxy.right - proxy.left, proxy.top - proxy.bottom, MIN_SIZE)
    for number in range(first, stop):
        column, row = floors(row_of(world, items[number].index).position / width)
        spot = column + row * 8191 & size - 1
        sharing, grid.tally[spot] = sharing + 2 * grid.tally[spot], grid.tally[spot] + 1
    return sharing > HEAPED * (stop - first)


@kernel
def set_heaps_apart(world: World, dynamic: Table[Int32]) -> int:
    """Take their bodies out of a list of fitted ones. It counts those that hadn't moved."""
    grid, items, first, unmoved = world.grid, world.grid.by_group.items, 0, 0
    items.clear()
    for index in dynamic:
        if row_of(world, index).shape.group:
            add_key(grid.by_group, row_of(world, index).shape.group, index)
    sort_keys(grid.by_group)
    while first < len(items) and len(grid.heaps) < HEAPS:
        stop = gallop_to(items, items[first].key + 1, first)
        if stop - first >= FEWEST_HEAPED and _is_heap(world, first, stop):
            grid.batch.clear()
            for number in range(first, stop):
                grid.batch.append(items[number].index)
                unmoved += marks_of(world, items[number].index) & UNMOVED != 0
            fill_layer(world, HEAP_LAYER + len(grid.heaps), grid.batch, FAR)
            grid.heaps.append(items[first].key)
        first = stop
    kept = 0
    for index in dynamic:
        dynamic[kept] = index
        kept += grid.proxies[index].grid_layer == DYNAMIC_LAYER
    dynamic.resize(kept)
    return unmoved


@inline
def is_heap_layer(grid_layer: int) -> bool:
    return HEAP_LAYERS >> grid_layer & 1 != 0


@inline
def without_own_heap(world: World, layers: int, group: int) -> int:
    for heap in range(len(world.grid.heaps)):
        layers &= ~((world.grid.heaps[heap] == group) << HEAP_LAYER + heap)
    return layers
