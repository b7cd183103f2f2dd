"""Builds one level of a grid, regular or loose, by sorting its entries into their buckets.

The first buckets are repeated after the last, so that no run of entries wraps. A level with few
rows is *flat*: it has one entry for each and no buckets, and every search scans it.
"""

from ..base.columns import EIGHT, count_bits, ints_of, same_tags, write_eight
from ..base.decorators import inline, kernel, wide
from ..base.memory import prefetch, prefetch_item
from ..base.octets import OCTETS
from ..base.sorting import count_four, take_four, take_place
from ..base.tuning import CACHED_ENTRIES, FLAT_ROWS, LOOK_AHEAD
from ..state.grid import STATIC_TIER, GridLevel, Listing
from ..state.world import World
from .cells import FIRST_CELL, PLACE_BITS, ROW_BITS, lay_out
from .columns import SPARE_ENTRIES, fill_columns
from .listing import list_entries

CROWDING_SAMPLES = 512
"""How many entries the crowding is measured on."""


@inline
def _find_ends(listing: Listing, level: GridLevel) -> None:
    """Make each of `starts` the end of its bucket."""
    starts, buckets, odd, total = level.starts, listing.buckets, level.count & 3, 0
    starts.resize(level.mask + level.stride + 5)
    for first in range(0, level.mask + 1, EIGHT):
        write_eight(starts, first, ints_of(0))
    for at in range(odd):
        starts[buckets[at]] += 1
    for at in range(odd, level.count, 4):
        count_four(starts, (buckets[at], buckets[at + 1], buckets[at + 2], buckets[at + 3]))
    for first in range(0, level.mask + 1, 4):
        total = starts[first] = total + starts[first]
        total = starts[first + 1] = total + starts[first + 1]
        total = starts[first + 2] = total + starts[first + 2]
        total = starts[first + 3] = total + starts[first + 3]


@inline
def _place_entries(listing: Listing, level: GridLevel, static: bool) -> None:
    """A counting sort: each of `listing.buckets` becomes a place. Buckets fill from their ends."""
    items, odd = listing.buckets, level.count & 3
    level.entries.resize(level.count)
    level.quantised.resize(0 if static else level.count)
    for at in range(odd):
        items[at] = take_place(level.starts, items[at])
    for at in range(odd, level.count, 4):
        if level.count > CACHED_ENTRIES and not static:
            # They will be written in no order, and are far quicker to fetch in order.
            prefetch(level.entries[at])
            prefetch_item(level.quantised, at)
        four = items[at], items[at + 1], items[at + 2], items[at + 3]
        items[at], items[at + 1], items[at + 2], items[at + 3] = take_four(level.starts, four)


@inline
def _move(listing: Listing, level: GridLevel, number: int, static: bool) -> None:
    place, tag, row = listing.buckets[number], listing.tags[number], listing.rows[number]
    bounds = listing.bounds[number]
    level.entries[place].tag, level.entries[place].row = tag, row
    if not static:
        level.quantised[place] = bounds


@inline
def _sort_entries(listing: Listing, level: GridLevel, static: bool) -> None:
    count, ahead = level.count, 2 * LOOK_AHEAD
    fetched = count - ahead if count > CACHED_ENTRIES else 0
    for number in range(fetched):
        later = listing.buckets[number + ahead]
        prefetch(level.entries[later])
        if not static:
            prefetch_item(level.quantised, later)
        _move(listing, level, number, static)
    for number in range(fetched, count):
        _move(listing, level, number, static)


@inline
def _repeat_first_buckets(level: GridLevel) -> None:
    starts, entries, count = level.starts, level.entries, level.count
    for bucket in range(level.stride + 4):
        starts[level.mask + 1 + bucket] = count + starts[bucket]
    stop = starts[len(starts) - 1]
    entries.resize(stop + SPARE_ENTRIES)
    for index in range(count, stop):
        entries[index] = entries[index - count]
    for index in range(stop, stop + SPARE_ENTRIES):
        entries[index].tag, entries[index].row = 0, entries[0].row


@inline
def _end_quantised(level: GridLevel, loose: bool) -> None:
    """Only the loose grid's pairs reach into the repeated buckets."""
    quantised, stop = level.quantised, len(level.entries) - SPARE_ENTRIES if loose else level.count
    quantised.resize(stop + OCTETS)  # what lies there is read, and masked out
    for index in range(level.count, stop):
        quantised[index] = quantised[index - level.count]


@inline
def _list_flat(level: GridLevel) -> None:
    level.count, level.slack = len(level.rows), 0.0
    level.entries.resize(level.count + SPARE_ENTRIES)
    for index in range(len(level.entries)):
        entry = level.entries[index]
        entry.tag, entry.row = FIRST_CELL, level.rows[index if index < level.count else 0]


@inline
def crowding(level: GridLevel) -> float:
    """The share of a sample of entries that are in the same cell as the next."""
    step, shared, samples = (level.count // CROWDING_SAMPLES + 1) * EIGHT, 0, 0
    for index in range(0, level.count - EIGHT, step):
        shared += count_bits(same_tags(level.entries, index, index + 1, ROW_BITS | PLACE_BITS))
        samples += EIGHT
    return shared / max(samples, 1)


@inline
def _build(world: World, level: GridLevel, static: bool) -> None:
    listing = world.grid.listing
    lay_out(world, level)
    level.count = list_entries(world, level, static)
    _find_ends(listing, level)
    _place_entries(listing, level, static)
    _sort_entries(listing, level, static)
    _repeat_first_buckets(level)


@wide
def _build_movers(world: World, level: GridLevel) -> None:
    _build(world, level, False)
    _end_quantised(level, world.settings.loose)


@kernel
def build_level(world: World, level: GridLevel) -> None:
    """Sort the level's rows into its buckets."""
    level.has_columns, level.searched = False, 0
    if len(level.rows) <= FLAT_ROWS:
        _list_flat(level)
        fill_columns(world, level)
    elif level.grid_layer >= STATIC_TIER:
        _build(world, level, True)
        fill_columns(world, level)
    else:
        _build_movers(world, level)
