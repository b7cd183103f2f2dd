"""Keeps the bounds of a level's entries in four columns, so that a search can test eight at once.

A level of movers lasts one step, and often only a few walls search it. So it gets its columns once
its searches have spent as long reading proxies as the columns take to fill.
"""

from ..base.bounds import FourBounds, bounds_meet, round_bounds
from ..base.columns import EIGHT, floats_from, floats_of, sides_of, write_eight
from ..base.decorators import inline, wide
from ..base.limits import FAR
from ..base.memory import Vec, prefetch
from ..base.tuning import CACHED_ENTRIES, LOOK_AHEAD
from ..state.grid import STATIC_TIER, GridLevel
from ..state.world import World
from .proxies import bounds_at, proxy_of

COLUMN_COST = 0.5
"""The cost of putting an entry's bounds in the columns, in entries searched without them."""


SPARE_ENTRIES = 2 * EIGHT
"""A search may read this many entries past the end of the last run. They meet nothing."""


@inline
def _four_bounds(world: World, level: GridLevel, first: int, static: bool) -> FourBounds:
    a, b = level.entries[first].row, level.entries[first + 1].row
    c, d = level.entries[first + 2].row, level.entries[first + 3].row
    p, q = bounds_at(world, a, static), bounds_at(world, b, static)
    return p, q, bounds_at(world, c, static), bounds_at(world, d, static)


@inline
def _fill(world: World, level: GridLevel, count: int, static: bool) -> None:
    for index in range(0, count, EIGHT):
        if count > CACHED_ENTRIES:
            later = min(index + 4 * LOOK_AHEAD, count)
            for number in range(later, later + EIGHT):
                prefetch(proxy_of(world, level.entries[number].row))
        lefts, bottoms, rights, tops = sides_of(
            _four_bounds(world, level, index, static), _four_bounds(world, level, index + 4, static)
        )
        write_eight(level.lefts, index, lefts)
        write_eight(level.bottoms, index, bottoms)
        write_eight(level.rights, index, rights)
        write_eight(level.tops, index, tops)


@wide
def fill_columns(world: World, level: GridLevel) -> None:
    count, level.has_columns = len(level.entries) - SPARE_ENTRIES, True
    for column in (level.lefts, level.bottoms, level.rights, level.tops):
        column.resize(count + SPARE_ENTRIES)
    if level.grid_layer >= STATIC_TIER:
        _fill(world, level, count, True)
    else:
        _fill(world, level, count, False)
    for index in (count, count + EIGHT):
        write_eight(level.lefts, index, floats_of(FAR))
        write_eight(level.bottoms, index, floats_of(FAR))
        write_eight(level.rights, index, floats_of(-FAR))
        write_eight(level.tops, index, floats_of(-FAR))


@inline
def note_search(world: World, level: GridLevel, entries: int) -> None:
    """Before that many are read."""
    if not level.has_columns:
        level.searched += entries
        if level.searched > COLUMN_COST * level.count:
            fill_columns(world, level)


@inline
def meeting_bits(level: GridLevel, first: int, stop: int, low: Vec, high: Vec) -> int:
    """Which of up to eight entries may meet some bounds. Rounding those can only add to them."""
    return (
        (floats_of(low.x) <= floats_from(level.rights, first))
        & (floats_of(low.y) <= floats_from(level.tops, first))
        & (floats_from(level.lefts, first) <= floats_of(high.x))
        & (floats_from(level.bottoms, first) <= floats_of(high.y))
        & (1 << min(stop - first, EIGHT)) - 1
    )


@inline
def search_bits(world: World, level: GridLevel, first: int, stop: int, low: Vec, high: Vec) -> int:
    """The same, of a level that may have no columns."""
    if level.has_columns:
        return meeting_bits(level, first, stop, low, high)
    sought, bits = round_bounds(low, high), 0
    for index in range(min(stop, first + EIGHT) - 1, first - 1, -1):
        bits += bits + bounds_meet(bounds_at(world, level.entries[index].row, False), sought)
    return bits
