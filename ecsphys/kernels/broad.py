"""The broad phase: every pair of rows that may touch, once."""

from .grid import (
    FIRST_CELL,
    SPARE_ENTRIES,
    bucket_of,
    cell,
    cells_under,
    high_of,
    low_of,
    search,
    search_level,
)
from .records import (
    DYNAMIC,
    NEAR_TERRAIN,
    REDIRECTED,
    STATIC,
    SWEEPING,
    TERRAIN,
    TILES,
    Row,
)
from .rows import move_of
from .runtime import Table, bounds_meet, entry, inline, kernel, prefetch
from .shelves import file_movers, is_fast, measure, refile
from .tolerances import LOOK_AHEAD
from .vectors import boxes_meet
from .world import (
    ALL_SHELVES,
    MOVER_TIER,
    STATIC_TIER,
    STATIC_TIERS,
    TOO_MANY_PAIRS,
    Level,
    Pair,
    World,
)

_UNSIFTED = 4096  # pairs that may pile up before the layers thin them out
_SEARCH_COST = 8.0  # in entries read


@inline
def layers_meet(a: Row, b: Row) -> bool:
    return (a.form.layer & b.form.mask != 0) & (b.form.layer & a.form.mask != 0)


@inline
def add_pair(pairs: Table[Pair], a: int, b: int) -> None:
    pair = pairs.push()
    pair.a, pair.b = a, b


@inline
def fetch_ahead(world: World, number: int) -> None:
    """Start to fetch a later pair's rows. In a large world, most of the time is that wait."""
    pair = world.pairs[min(number + LOOK_AHEAD, len(world.pairs) - 1)]
    prefetch(world.rows[pair.a])
    prefetch(world.rows[pair.b])
    prefetch(world.details[pair.a])
    prefetch(world.details[pair.b])


@inline
def _note_obstacle(world: World, body: int, other: int) -> None:
    """Mark a dynamic body that has terrain near it, or something fast that it must be swept by."""
    row = world.rows[body]
    if world.rows[other].flags & TERRAIN and not row.flags & NEAR_TERRAIN:
        row.flags |= NEAR_TERRAIN
        world.grounded.append(body)
    if not row.flags & SWEEPING and is_fast(
        world, body, move_of(world, body) - move_of(world, other)
    ):
        row.flags |= SWEEPING
        world.sweepers.append(body)


@kernel
def _sift(world: World) -> None:
    """Thin the newest pairs out by layer.

    A dynamic body meets all its terrain at once, so those pairs become a mark on the body.
    """
    pairs = world.pairs
    kept = world.sifted
    for index in range(kept, len(pairs)):
        fetch_ahead(world, index)
        first, second = pairs[index].a, pairs[index].b
        a, b = world.rows[first], world.rows[second]
        if not layers_meet(a, b):
            continue
        world.pair_count += 1
        if (a.flags ^ b.flags) & DYNAMIC:
            if a.flags & DYNAMIC:
                _note_obstacle(world, first, second)
            else:
                _note_obstacle(world, second, first)
            if (a.flags | b.flags) & TERRAIN:
                continue
        pairs[kept].a, pairs[kept].b = first, second
        kept += 1
    pairs.resize(kept)
    world.sifted = kept
    if world.pair_count > world.max_pairs and not world.fault:
        world.fault = TOO_MANY_PAIRS
        world.faulty_entity = world.details[pairs[kept - 1].a if kept else world.grounded[0]].entity


@inline
def _overflowed(world: World) -> bool:
    if len(world.pairs) > world.sifted + _UNSIFTED:
        _sift(world)
    return world.fault != 0


@kernel
def _pair_loose(world: World, level: Level) -> None:
    """Pair each entry with half of its 3×3 block; the other half pairs with it.

    That half is two runs: the rest of its own cell with the next cell, and the three above.
    """
    pairs, entries, starts = world.pairs, level.entries, level.starts
    for index in range(level.count):
        own = entries[index]
        column = cell(level, (own.left + own.right) * 0.5)
        bucket = bucket_of(level, column, cell(level, (own.bottom + own.top) * 0.5))
        beside_stop, above = starts[bucket + 2], starts[bucket + level.stride - 1]
        stop = beside_stop + starts[bucket + level.stride + 2] - above
        count = len(pairs)
        pairs.resize(count + stop - index)
        # Most entries have few candidates. Always trying that many makes the loop predictable.
        for place in range(index + 1, max(stop, index + 1 + SPARE_ENTRIES)):
            other = entries[place + (place >= beside_stop) * (above - beside_stop)]
            pairs[count].a, pairs[count].b = own.row, other.row
            count += bounds_meet(own, other) & (place < stop)
        pairs.resize(count)
        if _overflowed(world):
            return


@kernel
def _pair_regular(world: World, level: Level) -> None:
    """Pair the entries of each cell. Only the first cell that two shapes share reports them."""
    pairs, entries = world.pairs, level.entries
    for bucket in range(level.mask + 1):
        stop = level.starts[bucket + 1]
        for index in range(level.starts[bucket], stop - 1):
            own = entries[index]
            count = len(pairs)
            pairs.resize(count + stop - index)
            for place in range(index + 1, stop):
                other = entries[place]
                pairs[count].a, pairs[count].b = own.row, other.row
                count += (
                    bounds_meet(own, other)
                    & ((own.tag ^ other.tag) <= FIRST_CELL)
                    & ((own.tag | other.tag) & FIRST_CELL == FIRST_CELL)
                )
            pairs.resize(count)
            if _overflowed(world):
                return


@kernel
def _pair_across(world: World, few: Level, many: Level) -> None:
    """Pair the rows of two levels, by searching one for each row of the other.

    It may be cheaper to search the smaller one, for just the rows of the larger that lie in its
    bounds. That is how a crowd ignores a hundred thousand static shapes elsewhere.
    """
    world.batch.clear()
    if cells_under(many, few.low, few.high) <= _SEARCH_COST * len(few.rows):
        world.found.clear()
        search_level(world, many, few.low, few.high)
        if len(world.found) < len(few.rows):
            for index in world.found:
                world.batch.append(index)
            few, many = many, few
            seekers = world.batch
        else:
            seekers = few.rows
    else:
        seekers = few.rows
    for index in seekers:
        filing = world.filings[index]
        if filing.shelf == few.shelf and boxes_meet(
            low_of(filing), high_of(filing), many.low, many.high
        ):
            world.found.clear()
            search_level(world, many, low_of(filing), high_of(filing))
            for other in world.found:
                add_pair(world.pairs, index, other)
            if _overflowed(world):
                return


@kernel
def _pair_static_sensors(world: World) -> None:
    """List the static shapes in each static sensor. The list holds until one of them changes."""
    world.idle_pairs.clear()
    for index in world.static_sensors:
        if world.rows[index].form.kind == TILES:
            continue
        search(world, STATIC_TIERS, low_of(world.filings[index]), high_of(world.filings[index]))
        for other in world.found:
            row = world.rows[other]
            if (
                row.flags & STATIC
                and row.form.kind != TILES
                and layers_meet(row, world.rows[index])
            ):
                add_pair(world.idle_pairs, index, other)
        if len(world.idle_pairs) > world.max_pairs:
            return
    world.statics_changed = False


@kernel
def find_pairs(world: World) -> None:
    """Fill `world.pairs` and `world.grounded`, filing the movers again if any has changed."""
    if not world.filed or world.changed_since_filed:
        file_movers(world)
    for index in world.grounded:
        world.rows[index].flags &= ~NEAR_TERRAIN
    world.grounded.clear()
    world.pairs.clear()
    world.sifted = world.pair_count = 0
    if world.statics_changed:
        _pair_static_sensors(world)
    for pair in world.idle_pairs:
        world.pairs.append(pair)
    for number in range(len(world.live)):
        level = world.live[number]
        if level.shelf < STATIC_TIER:
            if world.loose:
                _pair_loose(world, level)
            else:
                _pair_regular(world, level)
        for earlier in range(number):
            other = world.live[earlier]
            if min(level.shelf, other.shelf) >= STATIC_TIER:
                continue
            if boxes_meet(level.low, level.high, other.low, other.high):
                if len(level.rows) <= len(other.rows):
                    _pair_across(world, level, other)
                else:
                    _pair_across(world, other, level)
    _sift(world)
    world.paired = not world.fault


@kernel
def pair_redirected(world: World) -> None:
    """Pair again the bodies whose sweeps ended away from where they were filed."""
    world.batch.clear()
    for plan in world.plans:
        if world.rows[plan.row].flags & DYNAMIC:
            world.rows[plan.row].flags |= REDIRECTED
            measure(world, plan.row, len(world.projectiles) > 0 and world.moved)
            world.batch.append(plan.row)
    if len(world.batch) == 0:
        return
    refile(world, MOVER_TIER)
    kept = 0
    for pair in world.pairs:
        a, b = pair.a, pair.b
        world.pairs[kept].a, world.pairs[kept].b = a, b
        kept += (world.rows[a].flags | world.rows[b].flags) & REDIRECTED == 0
    world.pairs.resize(kept)
    world.sifted = kept
    counted, world.pair_count = world.pair_count, kept
    for plan in world.plans:
        if world.rows[plan.row].flags & REDIRECTED:
            filing = world.filings[plan.row]
            search(world, ALL_SHELVES, low_of(filing), high_of(filing))
            for other in world.found:
                if other > plan.row or not world.rows[other].flags & REDIRECTED:
                    add_pair(world.pairs, plan.row, other)
            if _overflowed(world):
                break
    _sift(world)
    world.pair_count = max(counted, world.pair_count)
    world.filed = False


@entry
def broad_phase(world: World) -> None:
    find_pairs(world)
