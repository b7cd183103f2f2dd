"""One level of a grid, regular or loose: how it is built and searched.

Cell (column, row) goes in bucket `(row × stride + column) & mask`. So the world needs no bounds,
and the cells of a row are one run of entries. Cells far apart may share a bucket; their entries
fail the test of bounds. The first buckets are repeated after the last, so that no run wraps.
"""

import math

from .records import Filing
from .runtime import Vec, copy_bounds, inline, kernel, lower, prefetch, upper
from .tolerances import LOOK_AHEAD
from .vectors import ZERO, both, boxes_meet, cross
from .world import Entry, Level, World

# Entry.tag: the low bits of the cell's column and row, and whether each is the shape's first.
# A shape that covers several cells is reported only from the first that the searcher also covers.
FIRST_COLUMN, FIRST_ROW = 1, 2
FIRST_CELL = FIRST_COLUMN | FIRST_ROW
_BITS = (1 << 14) - 1
_COLUMN_BITS, _ROW_BITS = _BITS << 2, _BITS << 16

_CACHED_ENTRIES = 40_000  # about what a core's own cache holds

SPARE_ENTRIES = 3
"""A search may read this many entries past the end of a run, if it ignores them."""

MAX_SPAN = 64
"""The most cells that the regular grid files one shape in. A larger one goes up a level."""


@inline
def cell(level: Level, coordinate: float) -> int:
    return math.floor(coordinate * level.scale)


@inline
def low_of(filing: Filing) -> Vec:
    return Vec(filing.left, filing.bottom)


@inline
def high_of(filing: Filing) -> Vec:
    return Vec(filing.right, filing.top)


@inline
def cells_of(world: World, level: Level, filing: Filing) -> tuple[int, int, int, int]:
    """The first and last column, then row, that some bounds are filed in."""
    if world.loose:
        column = cell(level, (filing.left + filing.right) * 0.5)
        row = cell(level, (filing.bottom + filing.top) * 0.5)
        return column, column, row, row
    return (
        cell(level, filing.left),
        cell(level, filing.right),
        cell(level, filing.bottom),
        cell(level, filing.top),
    )


@inline
def bucket_of(level: Level, column: int, row: int) -> int:
    return (row * level.stride + column) & level.mask


@inline
def _tag(column: int, row: int) -> int:
    return (column & _BITS) << 2 | (row & _BITS) << 16


@inline
def _lay_out(world: World, level: Level) -> None:
    """Choose the number of buckets, and a stride that folds the occupied cells evenly onto them."""
    buckets = 16 if world.loose else 4 * MAX_SPAN
    span = (level.high - level.low) * level.scale
    columns, rows = span.x + 3.0, span.y + 3.0
    while buckets < min(2.0 * len(level.rows), columns * rows):
        buckets *= 2
    if columns * rows <= 8.0 * buckets:
        level.stride = min(int(columns), buckets // 4 + 1)
    else:
        level.stride = int(1.3 * math.sqrt(buckets)) | 1
    level.mask = buckets - 1
    level.slack = 0.5 * level.size if world.loose else 0.0
    level.starts.resize(buckets + level.stride + 4)
    for bucket in range(len(level.starts)):
        level.starts[bucket] = 0


@inline
def _enter(
    level: Level, filing: Filing, row: int, column: int, cell_row: int, first: int, used: bool
) -> None:
    """File a row in one cell. An unused entry goes to a spare place, to save a branch."""
    bucket = bucket_of(level, column, cell_row)
    level.starts[bucket] -= used
    entry = level.entries[level.starts[bucket] if used else level.count]
    copy_bounds(entry, filing)
    entry.row, entry.tag = row, _tag(column, cell_row) | first


@kernel
def _count_cells(world: World, level: Level) -> None:
    starts = level.starts
    for row in level.rows:
        left, right, bottom, top = cells_of(world, level, world.filings[row])
        if world.loose:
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
def _fetch_cells(world: World, level: Level, row: int) -> None:
    """Start to fetch the places that a row's entries will go in."""
    left, right, bottom, top = cells_of(world, level, world.filings[row])
    for column, cell_row in ((left, bottom), (right, bottom), (left, top), (right, top)):
        prefetch(level.entries[max(level.starts[bucket_of(level, column, cell_row)] - 1, 0)])


@kernel
def _enter_cells(world: World, level: Level) -> None:
    for number in range(len(level.rows)):
        if level.count > _CACHED_ENTRIES:
            _fetch_cells(world, level, level.rows[min(number + LOOK_AHEAD, len(level.rows) - 1)])
        row = level.rows[number]
        filing = world.filings[row]
        left, right, bottom, top = cells_of(world, level, filing)
        if world.loose:
            _enter(level, filing, row, left, bottom, FIRST_CELL, True)
        elif (right - left) | (top - bottom) <= 1:
            wide, tall = right > left, top > bottom
            _enter(level, filing, row, left, bottom, FIRST_CELL, True)
            _enter(level, filing, row, right, bottom, FIRST_ROW, wide)
            _enter(level, filing, row, left, top, FIRST_COLUMN, tall)
            _enter(level, filing, row, right, top, 0, wide & tall)
        else:
            for y in range(bottom, top + 1):
                for x in range(left, right + 1):
                    first = (x == left) * FIRST_COLUMN | (y == bottom) * FIRST_ROW
                    _enter(level, filing, row, x, y, first, True)


@inline
def crowding(level: Level) -> float:
    """The share of a sample of entries that are in the same cell as the next."""
    step, shared, samples = level.count // 512 + 1, 0, 0
    for index in range(0, level.count - 1, step):
        shared += (level.entries[index].tag ^ level.entries[index + 1].tag) <= FIRST_CELL
        samples += 1
    return shared / max(samples, 1)


@kernel
def build_level(world: World, level: Level) -> None:
    """Counting-sort the level's rows into its buckets."""
    _lay_out(world, level)
    _count_cells(world, level)
    starts, count = level.starts, 0
    for bucket in range(level.mask + 1):
        count += starts[bucket]
        starts[bucket] = count
    level.count = count
    level.entries.resize(count + 1)
    _enter_cells(world, level)
    for bucket in range(level.stride + 4):
        starts[level.mask + 1 + bucket] = count + starts[bucket]
    level.entries.resize(starts[len(starts) - 1] + SPARE_ENTRIES)
    for index in range(count, len(level.entries)):
        level.entries[index] = level.entries[index - count]


@inline
def entry_meets(entry: Entry, low: Vec, high: Vec) -> bool:
    return boxes_meet(Vec(entry.left, entry.bottom), Vec(entry.right, entry.top), low, high)


@inline
def cells_under(level: Level, low: Vec, high: Vec) -> float:
    """About how many buckets or entries a search of these bounds reads."""
    span = (lower(high, level.high) - upper(low, level.low)) * level.scale
    return min((span.x + 2.0) * (span.y + 2.0), float(level.count))


@kernel
def search_level(world: World, level: Level, low: Vec, high: Vec) -> None:
    """Add to `world.found`, once each, the rows whose bounds meet these."""
    found = world.found
    inner_low = upper(low - both(level.slack), level.low)
    inner_high = lower(high + both(level.slack), level.high)
    left, right = cell(level, inner_low.x), cell(level, inner_high.x)
    bottom, top = cell(level, inner_low.y), cell(level, inner_high.y)
    first = count = len(found)
    if right - left > level.stride or 2 * (top - bottom + 1) > min(level.count, _BITS):
        for index in range(level.count):
            entry = level.entries[index]
            if entry_meets(entry, low, high) and entry.tag & FIRST_CELL == FIRST_CELL:
                found.append(entry.row)
    elif left <= right:
        for y in range(bottom, top + 1):
            bucket, tag = bucket_of(level, left, y), _tag(left, y)
            start, stop = level.starts[bucket], level.starts[bucket + right - left + 1]
            found.resize(count + stop - start)
            for index in range(start, stop):
                entry = level.entries[index]
                differs = entry.tag ^ tag
                found[count] = entry.row
                count += (
                    entry_meets(entry, low, high)
                    & (differs & _ROW_BITS == 0)
                    & ((entry.tag & FIRST_ROW != 0) | (y == bottom))
                    & ((entry.tag & FIRST_COLUMN != 0) | (differs & _COLUMN_BITS == 0))
                )
        found.resize(count)
    count = first
    for index in range(first, len(found)):
        found[count] = found[index]
        count += world.filings[found[index]].shelf == level.shelf
    found.resize(count)


@inline
def search(world: World, shelves: int, low: Vec, high: Vec) -> None:
    """Put in `world.found` the rows on some shelves whose bounds meet these, in no order."""
    world.found.clear()
    for level in world.live:
        if shelves >> level.shelf & 1 and boxes_meet(low, high, level.low, level.high):
            search_level(world, level, low, high)


@inline
def _take_crossed(
    world: World, level: Level, first: int, stop: int, start: Vec, delta: Vec, half: Vec
) -> None:
    """Find the entries whose bounds are not wholly to one side of the path, or beyond its ends."""
    middle, run = start + delta * 0.5, upper(delta, -delta)
    extent, count = run * 0.5 + half, len(world.found)
    world.found.resize(count + stop - first)
    for index in range(first, stop):
        entry = level.entries[index]
        low = Vec(entry.left, entry.bottom) - middle
        high = Vec(entry.right, entry.top) - middle
        size = high - low + half * 2.0
        beside = abs(cross(low + high, delta)) > size.x * run.y + size.y * run.x
        world.found[count] = entry.row
        count += boxes_meet(low, high, -extent, extent) & (not beside)
    world.found.resize(count)


@inline
def _walk_cells(world: World, level: Level, start: Vec, delta: Vec, half: Vec) -> None:
    """The path crosses each row of cells in one run of columns.

    One that crosses more rows than the level has entries reads the entries instead.
    """
    reach, end = half + both(level.slack), start + delta
    low = upper(lower(start, end) - reach, level.low)
    high = lower(upper(start, end) + reach, level.high)
    bottom, top = cell(level, low.y), cell(level, high.y)
    scanning = level.count <= 8 or top - bottom > level.count
    per_height = 1.0 / delta.y if abs(delta.y) > 1e-200 else 1e200
    for y in range(bottom, bottom if scanning else top + 1):
        enter = (y * level.size - reach.y - start.y) * per_height
        leave = ((y + 1) * level.size + reach.y - start.y) * per_height
        shares = upper(ZERO, lower(Vec(enter, leave), both(1.0)))
        across = both(start.x) + shares * delta.x
        left = cell(level, max(min(across.x, across.y) - reach.x, low.x))
        right = cell(level, min(max(across.x, across.y) + reach.x, high.x))
        scanning = right - left > level.stride
        if scanning:
            break
        bucket = bucket_of(level, left, y)
        stop = level.starts[bucket + max(right - left + 1, 0)]
        _take_crossed(world, level, level.starts[bucket], stop, start, delta, half)
    if scanning:
        _take_crossed(world, level, 0, level.count, start, delta, half)


@kernel
def search_along(world: World, level: Level, start: Vec, delta: Vec, half: Vec) -> None:
    """Add to the scene's candidates the unseen rows that a box of size 2 × `half` passes over."""
    world.found.clear()
    _walk_cells(world, level, start, delta, half)
    for row in world.found:
        prefetch(world.rows[row])
        prefetch(world.details[row])
        filing = world.filings[row]
        if filing.shelf == level.shelf and not filing.seen:
            filing.seen = True
            world.scene.candidates.append(row)
