"""One level of a grid, regular or loose: how its cells are numbered, and how it is built.

Cell (column, row) goes in bucket `(row × stride + column) & mask`. So the world needs no bounds,
and the cells of a row are one run of entries. Cells far apart may share a bucket; their entries
fail the test of bounds. The first buckets are repeated after the last, so that no run wraps.
"""

import math

from ..base.columns import EIGHT, eight_from, eight_of, write_columns
from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, bits_of, floored, four, greatest, wholes_of
from ..base.limits import FAR
from ..base.memory import Vec, floors, prefetch, read_bounds, upper
from ..base.tuning import CACHED_ENTRIES, LOOK_AHEAD, MAX_SPAN, RUN_ROWS, SPARSE_STRIDE
from ..base.vectors import both
from ..state.grid import STATIC_TIER, Grid, GridLevel, Proxy
from ..state.world import World
from .proxies import high_of, low_of, proxy_of

# GridEntry.tag: whether the cell is in the shape's first column and first row, and the low bits of
# the cell's place (row × stride + column) and of its row. A shape that covers several cells is
# reported only from the first that the searcher also covers.
FIRST_COLUMN, FIRST_ROW = 1, 2
FIRST_CELL = FIRST_COLUMN | FIRST_ROW
TAG_BITS = (1 << 13) - 1
PLACE_SHIFT, ROW_SHIFT = 2, 16
PLACE_BITS, ROW_BITS = TAG_BITS << PLACE_SHIFT, TAG_BITS << ROW_SHIFT

# A key is a tag with the cell's bucket above it. Each field has a spare bit above, so a neighbour's
# key is a sum, which needs masking only when it is read.
_BUCKET_SHIFT = 32

_LANE_PLACES = 2.0**50
"""Lanes work a cell's place out in floats, which is exact up to here."""

SPARE_ENTRIES = 2 * EIGHT
"""A search may read this many entries past the end of the last run. They meet nothing."""


@inline
def _middle_cell(level: GridLevel, proxy: Proxy) -> tuple[int, int]:
    return floors((low_of(proxy) + high_of(proxy)) * 0.5 * level.scale)


@inline
def _cells_under(level: GridLevel, proxy: Proxy) -> tuple[int, int, int, int]:
    left, bottom = floors(low_of(proxy) * level.scale)
    right, top = floors(high_of(proxy) * level.scale)
    return left, right, bottom, top


@inline
def cells_of(world: World, level: GridLevel, proxy: Proxy) -> tuple[int, int, int, int]:
    """The first and last column, then row, that a proxy is inserted in."""
    if world.settings.loose:
        column, row = _middle_cell(level, proxy)
        return column, column, row, row
    return _cells_under(level, proxy)


@inline
def _proxy(world: World, number: int, static: bool) -> Proxy:
    """Movers have no slices. Callers pass a constant, so that their loops don't ask."""
    return proxy_of(world, number) if static else world.grid.proxies[number]


@inline
def bucket_of(level: GridLevel, column: int, row: int) -> int:
    return (row * level.stride + column) & level.mask


@inline
def tag_of(level: GridLevel, column: int, row: int) -> int:
    return (row * level.stride + column & TAG_BITS) << PLACE_SHIFT | (row & TAG_BITS) << ROW_SHIFT


@inline
def _key_of(level: GridLevel, column: int, row: int) -> int:
    return bucket_of(level, column, row) << _BUCKET_SHIFT | tag_of(level, column, row)


@inline
def entry_bounds(level: GridLevel, index: int) -> tuple[Vec, Vec]:
    return Vec(level.lefts[index], level.bottoms[index]), Vec(
        level.rights[index], level.tops[index]
    )


@inline
def meeting_bits(level: GridLevel, first: int, stop: int, low: Vec, high: Vec) -> int:
    """Which of up to eight entries may meet some bounds. Rounding those can only add to them."""
    return (
        (eight_of(low.x) <= eight_from(level.rights, first))
        & (eight_of(low.y) <= eight_from(level.tops, first))
        & (eight_from(level.lefts, first) <= eight_of(high.x))
        & (eight_from(level.bottoms, first) <= eight_of(high.y))
        & (1 << min(stop - first, EIGHT)) - 1
    )


@inline
def _lay_out(world: World, level: GridLevel) -> None:
    """Choose the number of buckets, and a stride that folds the occupied cells evenly onto them."""
    span = (level.high - level.low) * level.scale
    columns, rows, buckets = span.x + 3.0, span.y + 3.0, 16
    # No two cells of one shape may share a bucket. None do if every cell has its own.
    least = 0.0 if world.settings.loose else min(4.0 * MAX_SPAN, columns * max(rows, 4.0))
    while buckets < max(least, min(2.0 * len(level.rows), columns * rows)):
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
def _make_room(grid: Grid, count: int) -> None:
    grid.keys.resize(count)
    grid.keyed_rows.resize(count)


@inline
def _list(grid: Grid, count: int, key: int, row: int) -> int:
    """Write an entry down, and give the new count."""
    grid.keys[count], grid.keyed_rows[count] = key, row
    return count + 1


@kernel
def _list_large(world: World, level: GridLevel, row: int, count: int) -> int:
    left, right, bottom, top = cells_of(world, level, proxy_of(world, row))
    _make_room(world.grid, count + (right - left + 1) * (top - bottom + 1))
    for y in range(bottom, top + 1):
        for x in range(left, right + 1):
            first = (x == left) * FIRST_COLUMN | (y == bottom) * FIRST_ROW
            count = _list(world.grid, count, _key_of(level, x, y) | first, row)
    return count


@inline
def _list_four_keys(grid: Grid, count: int, keys: tuple[int, int, int, int], row: int) -> None:
    grid.keys[count], grid.keys[count + 1], grid.keys[count + 2], grid.keys[count + 3] = keys
    rows = grid.keyed_rows
    rows[count] = rows[count + 1] = rows[count + 2] = rows[count + 3] = row


@inline
def _list_small(
    world: World, level: GridLevel, first: int, count: int, static: bool
) -> tuple[int, int]:
    """List rows by fours, while each covers at most 2×2 cells. It gives their end, and the count.

    No processor can predict how many cells each does cover. So four keys are written for it, and
    the next row overwrites those that aren't used.
    """
    grid, rows, stop = world.grid, level.rows, min(first + RUN_ROWS, len(level.rows))
    across, up = _key_of(level, 1, 0) - FIRST_COLUMN, _key_of(level, 0, 1) - FIRST_ROW
    _make_room(grid, count + 4 * (stop - first))
    while first + LANES <= stop:
        a, b, c, d = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        p, q = _proxy(world, a, static), _proxy(world, b, static)
        r, s = _proxy(world, c, static), _proxy(world, d, static)
        low = four(low_of(p), low_of(q), low_of(r), low_of(s)) * level.scale
        high = four(high_of(p), high_of(q), high_of(r), high_of(s)) * level.scale
        left, bottom = floored(low.x), floored(low.y)
        width, height = floored(high.x) - left, floored(high.y) - bottom
        if bits_of(greatest(width, height) > 1.0):
            break
        place = wholes_of(bottom * float(level.stride) + left)
        tag = (place & TAG_BITS) << PLACE_SHIFT | (wholes_of(bottom) & TAG_BITS) << ROW_SHIFT
        key = (place & level.mask) << _BUCKET_SHIFT | tag | FIRST_CELL
        second = key + up + (wholes_of(-width) & across - up)
        used = wholes_of((width + 1.0) * (height + 1.0))
        _list_four_keys(grid, count, (key[0], second[0], key[0] + up, key[0] + up + across), a)
        count += used[0]
        _list_four_keys(grid, count, (key[1], second[1], key[1] + up, key[1] + up + across), b)
        count += used[1]
        _list_four_keys(grid, count, (key[2], second[2], key[2] + up, key[2] + up + across), c)
        count += used[2]
        _list_four_keys(grid, count, (key[3], second[3], key[3] + up, key[3] + up + across), d)
        count, first = count + used[3], first + LANES
    return first, count


@inline
def _list_regular(world: World, level: GridLevel, static: bool) -> int:
    furthest = upper(-level.low, level.high) * level.scale + both(1.0)
    is_near = furthest.y * level.stride + furthest.x < _LANE_PLACES
    number = count = 0
    while number < len(level.rows):
        first = number
        if is_near:
            number, count = _list_small(world, level, number, count, static)
        if number == first:
            count, number = _list_large(world, level, level.rows[number], count), number + 1
    return count


@inline
def _list_loose(world: World, level: GridLevel, static: bool) -> int:
    _make_room(world.grid, len(level.rows))
    count = 0
    for row in level.rows:
        column, cell_row = _middle_cell(level, _proxy(world, row, static))
        count = _list(world.grid, count, _key_of(level, column, cell_row) | FIRST_CELL, row)
    return count


@inline
def _sort_entries(grid: Grid, level: GridLevel) -> None:
    """A counting sort of the listed entries, by bucket."""
    keys, starts, mask, count = grid.keys, level.starts, level.mask, 0
    for number in range(level.count):
        starts[keys[number] >> _BUCKET_SHIFT & mask] += 1
    for bucket in range(mask + 1):
        count += starts[bucket]
        starts[bucket] = count
    level.entries.resize(count)
    for number in range(count):
        if count > CACHED_ENTRIES:
            later = keys[min(number + 2 * LOOK_AHEAD, count - 1)] >> _BUCKET_SHIFT & mask
            prefetch(level.entries[max(starts[later] - 1, 0)])
        bucket = keys[number] >> _BUCKET_SHIFT & mask
        starts[bucket] -= 1
        entry = level.entries[starts[bucket]]
        entry.tag = keys[number] & (ROW_BITS | PLACE_BITS | FIRST_CELL)
        entry.row = grid.keyed_rows[number]


@inline
def _repeat_first_buckets(level: GridLevel) -> None:
    starts, count = level.starts, level.count
    for bucket in range(level.stride + 4):
        starts[level.mask + 1 + bucket] = count + starts[bucket]
    level.entries.resize(starts[len(starts) - 1])
    for index in range(count, len(level.entries)):
        level.entries[index] = level.entries[index - count]


@inline
def _fill_columns(world: World, level: GridLevel, static: bool) -> None:
    count, entries = len(level.entries), level.entries
    entries.resize(count + SPARE_ENTRIES)
    for column in (level.lefts, level.bottoms, level.rights, level.tops):
        column.resize(count + SPARE_ENTRIES)
    for index in range(count, count + SPARE_ENTRIES):
        entries[index].tag, entries[index].row = 0, entries[0].row
    for index in range(0, count, 4):
        if count > CACHED_ENTRIES:
            later = min(index + 4 * LOOK_AHEAD, count)
            for number in (later, later + 1, later + 2, later + 3):
                prefetch(_proxy(world, entries[number].row, static))
        p, q = (
            _proxy(world, entries[index].row, static),
            _proxy(world, entries[index + 1].row, static),
        )
        r, s = (
            _proxy(world, entries[index + 2].row, static),
            _proxy(world, entries[index + 3].row, static),
        )
        bounds = read_bounds(p), read_bounds(q), read_bounds(r), read_bounds(s)
        write_columns(level.lefts, level.bottoms, level.rights, level.tops, index, bounds)
    for index in range(count, count + SPARE_ENTRIES):
        level.lefts[index] = level.bottoms[index] = FAR
        level.rights[index] = level.tops[index] = -FAR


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
    if world.settings.loose:
        level.count = _list_loose(world, level, static)
    else:
        level.count = _list_regular(world, level, static)
    _sort_entries(world.grid, level)
    _repeat_first_buckets(level)
    _fill_columns(world, level, static)


@wide
def _build_movers(world: World, level: GridLevel) -> None:
    _build(world, level, False)


@kernel
def build_level(world: World, level: GridLevel) -> None:
    """Sort the level's rows into its buckets."""
    if level.grid_layer >= STATIC_TIER:
        _build(world, level, True)
    else:
        _build_movers(world, level)
