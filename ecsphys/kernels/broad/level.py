"""One level of a grid, regular or loose: how its cells are numbered, and how it is built.

Cell (column, row) goes in bucket `(row × stride + column) & mask`. So the world needs no bounds,
and the cells of a row are one run of entries. Cells far apart may share a bucket; their entries
fail the test of bounds. The first buckets are repeated after the last, so that no run wraps.
"""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec, floors, prefetch, read_bounds, write_bounds
from ..base.tuning import CACHED_ENTRIES, LOOK_AHEAD, MAX_SPAN, SPARSE_STRIDE
from ..state.grid import STATIC_TIER, GridLevel, Proxy
from ..state.world import World
from .proxies import high_of, low_of, proxy_of

# GridEntry.tag: the low bits of the cell's column and row, and whether each is the shape's first.
# A shape that covers several cells is reported only from the first that the searcher also covers.
FIRST_COLUMN, FIRST_ROW = 1, 2
FIRST_CELL = FIRST_COLUMN | FIRST_ROW
TAG_BITS = (1 << 14) - 1
COLUMN_BITS, ROW_BITS = TAG_BITS << 2, TAG_BITS << 16

SPARE_ENTRIES = 3
"""A search may read this many entries past the end of a run, if it ignores them."""


@inline
def cell(level: GridLevel, coordinate: float) -> int:
    return math.floor(coordinate * level.scale)


@inline
def cells_of(world: World, level: GridLevel, proxy: Proxy) -> tuple[int, int, int, int]:
    """The first and last column, then row, that a proxy is inserted in."""
    if world.settings.loose:
        column, row = floors((low_of(proxy) + high_of(proxy)) * 0.5 * level.scale)
        return column, column, row, row
    (left, bottom), (right, top) = (
        floors(low_of(proxy) * level.scale),
        floors(high_of(proxy) * level.scale),
    )
    return left, right, bottom, top


@inline
def _proxy(world: World, number: int, static: bool) -> Proxy:
    """Movers have no slices. Callers pass a constant, so that their loops don't ask."""
    return proxy_of(world, number) if static else world.grid.proxies[number]


@inline
def bucket_of(level: GridLevel, column: int, row: int) -> int:
    return (row * level.stride + column) & level.mask


@inline
def tag_of(column: int, row: int) -> int:
    return (column & TAG_BITS) << 2 | (row & TAG_BITS) << 16


@inline
def _lay_out(world: World, level: GridLevel) -> None:
    """Choose the number of buckets, and a stride that folds the occupied cells evenly onto them."""
    buckets = 16 if world.settings.loose else 4 * MAX_SPAN
    span = (level.high - level.low) * level.scale
    columns, rows = span.x + 3.0, span.y + 3.0
    while buckets < min(2.0 * len(level.rows), columns * rows):
        buckets *= 2
    if columns * rows <= 8.0 * buckets:
        level.stride = min(int(columns), buckets // 4 + 1)
    else:
        level.stride = int(SPARSE_STRIDE * math.sqrt(buckets)) | 1
    level.mask = buckets - 1
    level.slack = 0.5 * level.size if world.settings.loose else 0.0
    level.starts.resize(buckets + level.stride + 4)
    for bucket in range(len(level.starts)):
        level.starts[bucket] = 0


@inline
def _enter(
    level: GridLevel, bounds: Vec, row: int, column: int, cell_row: int, first: int, used: bool
) -> None:
    """Insert a row in one cell. An unused entry goes to a spare place, to save a branch."""
    bucket = bucket_of(level, column, cell_row)
    level.starts[bucket] -= used
    entry = level.entries[level.starts[bucket] if used else level.count]
    write_bounds(entry, bounds)
    entry.row, entry.tag = row, tag_of(column, cell_row) | first


@inline
def _count_cells(world: World, level: GridLevel, static: bool) -> None:
    starts = level.starts
    for row in level.rows:
        left, right, bottom, top = cells_of(world, level, _proxy(world, row, static))
        if world.settings.loose:
            starts[bucket_of(level, left, bottom)] += 1
        elif (right - left) | (top - bottom) <= 1:
            # Most shapes cover at most 2×2 cells, in a pattern that no processor can predict.
            wide, tall = right - left, top - bottom
            starts[bucket_of(level, left, bottom)] += 1
            starts[bucket_of(level, left + 1, bottom)] += wide
            starts[bucket_of(level, left, bottom + 1)] += tall
            starts[bucket_of(level, left + 1, bottom + 1)] += wide & tall
        else:
            for y in range(bottom, top + 1):
                for x in range(left, right + 1):
                    starts[bucket_of(level, x, y)] += 1


@inline
def _fetch_cells(world: World, level: GridLevel, row: int) -> None:
    """Start to fetch the places that a row's entries will go in."""
    left, right, bottom, top = cells_of(world, level, proxy_of(world, row))
    for column, cell_row in ((left, bottom), (right, bottom), (left, top), (right, top)):
        prefetch(level.entries[max(level.starts[bucket_of(level, column, cell_row)] - 1, 0)])


@inline
def _enter_cells(world: World, level: GridLevel, static: bool) -> None:
    for number in range(len(level.rows)):
        if level.count > CACHED_ENTRIES:
            _fetch_cells(world, level, level.rows[min(number + LOOK_AHEAD, len(level.rows) - 1)])
        row = level.rows[number]
        proxy = _proxy(world, row, static)
        bounds = read_bounds(proxy)
        left, right, bottom, top = cells_of(world, level, proxy)
        if world.settings.loose:
            _enter(level, bounds, row, left, bottom, FIRST_CELL, True)
        elif (right - left) | (top - bottom) <= 1:
            wide, tall = right > left, top > bottom
            _enter(level, bounds, row, left, bottom, FIRST_CELL, True)
            _enter(level, bounds, row, right, bottom, FIRST_ROW, wide)
            _enter(level, bounds, row, left, top, FIRST_COLUMN, tall)
            _enter(level, bounds, row, right, top, 0, wide & tall)
        else:
            for y in range(bottom, top + 1):
                for x in range(left, right + 1):
                    first = (x == left) * FIRST_COLUMN | (y == bottom) * FIRST_ROW
                    _enter(level, bounds, row, x, y, first, True)


@inline
def crowding(level: GridLevel) -> float:
    """The share of a sample of entries that are in the same cell as the next."""
    step, shared, samples = level.count // 512 + 1, 0, 0
    for index in range(0, level.count - 1, step):
        shared += (level.entries[index].tag ^ level.entries[index + 1].tag) <= FIRST_CELL
        samples += 1
    return shared / max(samples, 1)


@inline
def _build(world: World, level: GridLevel, static: bool) -> None:
    _lay_out(world, level)
    _count_cells(world, level, static)
    starts, count = level.starts, 0
    for bucket in range(level.mask + 1):
        count += starts[bucket]
        starts[bucket] = count
    level.count = count
    level.entries.resize(count + 1)
    _enter_cells(world, level, static)
    for bucket in range(level.stride + 4):
        starts[level.mask + 1 + bucket] = count + starts[bucket]
    level.entries.resize(starts[len(starts) - 1] + SPARE_ENTRIES)
    for index in range(count, len(level.entries)):
        level.entries[index] = level.entries[index - count]


@kernel
def build_level(world: World, level: GridLevel) -> None:
    """Counting-sort the level's rows into its buckets."""
    if level.grid_layer >= STATIC_TIER:
        _build(world, level, True)
    else:
        _build(world, level, False)
