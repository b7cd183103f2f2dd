"""Lists a level's entries, ready to be sorted: each row's first cell, and then all the others."""

from ..base.bounds import FourBounds
from ..base.columns import (
    EIGHT,
    Ints,
    Sides,
    count_bits,
    floored_ints,
    floored_sums,
    ints_from,
    ints_of,
    lowest_bit,
    sides_of,
    write_eight,
)
from ..base.decorators import inline, kernel
from ..base.memory import Int32, Table, floors, upper
from ..base.tolerances import FLOAT32_ERROR
from ..base.tuning import WORD
from ..state.grid import GridLevel, Listing
from ..state.world import World
from .cells import (
    FIRST_CELL,
    FIRST_COLUMN,
    FIRST_ROW,
    PLACE_BITS,
    PLACE_SHIFT,
    ROW_BITS,
    ROW_SHIFT,
    bucket_of,
    cells_of,
    tag_of,
)
from .proxies import bounds_at, high_of, low_of, proxy_of
from .quantised import WIDEST, eight_quantised, quantised, step_bits

_NEAR_STEPS = 2.0**25
"""A level within this many steps of the origin is listed by eights, in `Float32`s."""


@inline
def _four_bounds(world: World, rows: Table[Int32], first: int, static: bool) -> FourBounds:
    p, q = bounds_at(world, rows[first], static), bounds_at(world, rows[first + 1], static)
    r, s = bounds_at(world, rows[first + 2], static), bounds_at(world, rows[first + 3], static)
    return p, q, r, s


@inline
def _make_room(listing: Listing, count: int) -> None:
    for column in (listing.buckets, listing.tags, listing.rows, listing.bounds):
        column.resize(count + EIGHT)


@inline
def _within_cell(low: int, high: int, cell: int) -> tuple[int, int]:
    """The part of a span of steps that is in a regular cell."""
    start = cell << step_bits(False)
    return max(low, start), min(high, start + WIDEST)


@kernel
def _list_row(world: World, level: GridLevel, number: int, count: int) -> int:
    """List any one row, and give the new count."""
    listing, loose = world.grid.listing, world.settings.loose
    proxy = proxy_of(world, level.rows[number])
    left, right, bottom, top = cells_of(world, level, proxy)
    scale = level.scale * (1 << step_bits(loose))
    low, high = floors(low_of(proxy) * scale), floors(high_of(proxy) * scale)
    _make_room(listing, count + (right - left + 1) * (top - bottom + 1))
    for y in range(bottom, top + 1):
        up = (low[1], high[1]) if loose else _within_cell(low[1], high[1], y)
        for x in range(left, right + 1):
            across = (low[0], high[0]) if loose else _within_cell(low[0], high[0], x)
            first = (x == left) * FIRST_COLUMN | (y == bottom) * FIRST_ROW
            place = number if first == FIRST_CELL else count
            listing.buckets[place] = bucket_of(level, x, y)
            listing.tags[place] = tag_of(level, x, y) | first
            listing.rows[place], count = level.rows[number], count + (first != FIRST_CELL)
            listing.bounds[place] = quantised(across[0], up[0], across[1], up[1])
    return count


@inline
def _steps_of(sides: Sides, scale: float, error: float) -> tuple[Ints, Ints, Ints, Ints]:
    """Rounded outwards. So a row may be listed in a cell that it just misses, to no harm."""
    left, bottom = floored_ints(sides[0] * scale + -error), floored_ints(sides[1] * scale + -error)
    right, top = floored_ints(sides[2] * scale + error), floored_ints(sides[3] * scale + error)
    return left, bottom, right, top


@inline
def _list_eight(
    world: World, level: GridLevel, first: int, error: float, loose: bool, static: bool
) -> tuple[int, int, int]:
    """List the first cells of eight rows. It gives bits for the wide, the tall and the large."""
    listing, rows, shift = world.grid.listing, level.rows, step_bits(loose)
    sides = sides_of(
        _four_bounds(world, rows, first, static), _four_bounds(world, rows, first + 4, static)
    )
    left, bottom, right, top = _steps_of(sides, level.scale * (1 << shift), error)
    column, row = left >> shift, bottom >> shift
    if loose:
        column = floored_sums(sides[0], sides[2], 0.5 * level.scale)
        row = floored_sums(sides[1], sides[3], 0.5 * level.scale)
    place, bounds = row * level.stride + column, eight_quantised(left, bottom, right, top)
    tag = place << PLACE_SHIFT & PLACE_BITS | row << ROW_SHIFT & ROW_BITS
    write_eight(listing.buckets, first, place & level.mask)
    write_eight(listing.tags, first, tag | FIRST_CELL)
    write_eight(listing.rows, first, ints_from(rows, first))
    write_eight(listing.bounds, first, bounds)
    return right >> shift > column, top >> shift > row, right - left | top - bottom > WIDEST


@inline
def _list_beside(
    listing: Listing, level: GridLevel, first: int, bits: int, across: int, up: int, count: int
) -> int:
    """List a neighbour of the first cell, for the rows from `first` on whose bits are set."""
    step = bucket_of(level, across, up)
    tag_step = tag_of(level, across, up) - across * FIRST_COLUMN - up * FIRST_ROW
    while bits:
        number, bits = first + lowest_bit(bits), bits & bits - 1
        listing.buckets[count] = listing.buckets[number] + step & level.mask
        listing.tags[count] = listing.tags[number] + tag_step & (ROW_BITS | PLACE_BITS | FIRST_CELL)
        listing.rows[count] = listing.rows[number]
        listing.bounds[count] = listing.bounds[number]
        count += 1
    return count


@inline
def _list_regular(world: World, level: GridLevel, total: int, error: float, static: bool) -> int:
    """No processor can predict which rows cover more cells, so a word of bits notes them.

    The last word goes first, since its spare lanes are written where the other cells will go.
    """
    listing, count = world.grid.listing, total
    for later in range(0, total, WORD):
        first = later - WORD if later else total - 1 & -WORD
        wide = tall = large = 0
        rows = min(total - first, WORD)
        for lane in range(0, rows, EIGHT):
            bits = _list_eight(world, level, first + lane, error, False, static)
            wide, tall = wide | bits[0] << lane, tall | bits[1] << lane
            large |= bits[2] << lane
        real = ~(-2 << rows - 1)
        wide, tall, large = wide & real & ~large, tall & real & ~large, large & real
        _make_room(listing, count + 2 * count_bits(wide) + count_bits(tall))
        count = _list_beside(listing, level, first, wide, 1, 0, count)
        count = _list_beside(listing, level, first, tall, 0, 1, count)
        count = _list_beside(listing, level, first, wide & tall, 1, 1, count)
        while large:
            count = _list_row(world, level, first + lowest_bit(large), count)
            large &= large - 1
    return count


@inline
def list_entries(world: World, level: GridLevel, static: bool) -> int:
    """Fill `grid.listing`, and give the count."""
    rows, corner = level.rows, upper(-level.low, level.high)
    furthest = max(corner.x, corner.y) * level.scale * (1 << step_bits(world.settings.loose))
    error = 2.0 * FLOAT32_ERROR * furthest
    count = total = len(rows)
    _make_room(world.grid.listing, total)
    rows.resize(total + EIGHT)
    write_eight(rows, total, ints_of(rows[0]))  # for the spare lanes
    if furthest > _NEAR_STEPS:
        for number in range(total):
            count = _list_row(world, level, number, count)
    elif world.settings.loose:
        for first in range(0, total, EIGHT):
            _list_eight(world, level, first, error, True, static)
    else:
        count = _list_regular(world, level, total, error, static)
    rows.resize(total)
    return count
