"""The broad phase: every pair of rows that may touch, once."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, bounds_meet, floors, prefetch
from ..base.tuning import LOOK_AHEAD, MAX_SLICES, SEARCH_COST, UNFILTERED_PAIRS
from ..base.vectors import boxes_meet
from ..state.bodies import ASLEEP, DYNAMIC, TERRAIN
from ..state.fault import TOO_MANY_PAIRS, report_fault
from ..state.grid import (
    ALL_LAYERS,
    EDITED,
    MOVED,
    MOVER_TIER,
    NEAR_TERRAIN,
    NO_LAYER,
    REDIRECTED,
    STATIC_TIER,
    SWEEPING,
    GridLevel,
)
from ..state.rows import are_kept_apart, detail_of, entity_of, flags_of, move_of, row_of
from ..state.world import World
from .layers import insert_batch
from .level import FIRST_CELL, SPARE_ENTRIES, bucket_of
from .lookup import cells_under, find_in_bounds, find_in_level
from .proxies import high_of, low_of, marks_of, owner_of, proxy_of, update_bounds
from .static_pairs import add_pair, layers_meet, update_static_pairs
from .update import is_fast, mark_stale, refresh_grid


@inline
def fetch_ahead(world: World, number: int) -> None:
    """Start to fetch a later pair's rows. In a large world, most of the time is that wait."""
    candidates = world.pairs.candidates
    pair = candidates[min(number + LOOK_AHEAD, len(candidates) - 1)]
    prefetch(row_of(world, pair.a))
    prefetch(row_of(world, pair.b))
    prefetch(detail_of(world, pair.a))
    prefetch(detail_of(world, pair.b))


@inline
def _note_obstacle(world: World, body: int, other: int) -> None:
    """Mark a dynamic body that has terrain near it, or something fast that it must be swept by."""
    proxy = world.grid.proxies[body]
    if flags_of(world, body) & ASLEEP:
        return
    if flags_of(world, other) & TERRAIN and not proxy.marks & NEAR_TERRAIN:
        proxy.marks |= NEAR_TERRAIN
        world.pairs.near_terrain.append(body)
    relative = move_of(world, body) - move_of(world, other)
    if not proxy.marks & SWEEPING and is_fast(world, body, relative):
        proxy.marks |= SWEEPING
        world.grid.sweepers.append(body)


@kernel
def _filter_pairs(world: World) -> None:
    """Thin the newest pairs out by layer.

    A dynamic body meets all its terrain at once, so those pairs become a mark on the body.
    """
    pairs, candidates = world.pairs, world.pairs.candidates
    kept = pairs.filtered
    for index in range(kept, len(candidates)):
        fetch_ahead(world, index)
        first, second = candidates[index].a, candidates[index].b
        a, b = row_of(world, first), row_of(world, second)
        if not layers_meet(a, b) or are_kept_apart(world, first, second):
            continue
        pairs.count += 1
        if (a.flags ^ b.flags) & DYNAMIC:
            if a.flags & DYNAMIC:
                _note_obstacle(world, first, second)
            else:
                _note_obstacle(world, second, first)
            if (a.flags | b.flags) & TERRAIN:
                continue
        candidates[kept].a, candidates[kept].b = first, second
        kept += 1
    candidates.resize(kept)
    pairs.filtered = kept
    if pairs.count > world.settings.max_pairs and not world.fault.kind:
        crowded = candidates[kept - 1].a if kept else pairs.near_terrain[0]
        report_fault(world.fault, TOO_MANY_PAIRS, entity_of(world, crowded))


@inline
def _overflowed(world: World) -> bool:
    if len(world.pairs.candidates) > world.pairs.filtered + UNFILTERED_PAIRS:
        _filter_pairs(world)
    return world.fault.kind != 0


@kernel
def _pair_loose(world: World, level: GridLevel) -> None:
    """Pair each entry with half of its 3×3 block; the other half pairs with it.

    That half is two runs: the rest of its own cell with the next cell, and the three above.
    """
    pairs, entries, starts = world.pairs.candidates, level.entries, level.starts
    for index in range(level.count):
        own = entries[index]
        middle = (Vec(own.left, own.bottom) + Vec(own.right, own.top)) * 0.5
        column, row = floors(middle * level.scale)
        bucket = bucket_of(level, column, row)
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
def _pair_regular(world: World, level: GridLevel) -> None:
    """Pair the entries of each cell. Only the first cell that two shapes share reports them."""
    pairs, entries = world.pairs.candidates, level.entries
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
def _pair_slice(world: World, number: int, mover: int) -> None:
    """A mover may meet several slices of a shape. Only the first makes the pair."""
    grid = world.grid
    for earlier in range(~number - 1, ~number // MAX_SLICES * MAX_SLICES - 1, -1):
        before = grid.slices[earlier]
        if before.grid_layer != NO_LAYER and bounds_meet(before, grid.proxies[mover]):
            return
    add_pair(world.pairs.candidates, owner_of(world, number), mover)


@kernel
def _pair_across(world: World, few: GridLevel, many: GridLevel) -> None:
    """Pair the rows of two levels, by searching one for each row of the other.

    It may be cheaper to search the smaller one, for just the rows of the larger that lie in its
    bounds. That is how a crowd ignores a hundred thousand static shapes elsewhere.
    """
    pairs, seekers = world.pairs, few.rows
    if cells_under(many, few.low, few.high) <= SEARCH_COST * len(few.rows):
        pairs.seekers.clear()
        find_in_level(world, many, few.low, few.high, pairs.seekers)
        if len(pairs.seekers) < len(few.rows):
            few, many, seekers = many, few, pairs.seekers
    for index in seekers:
        proxy = proxy_of(world, index)
        low, high = low_of(proxy), high_of(proxy)
        if proxy.grid_layer == few.grid_layer and boxes_meet(low, high, many.low, many.high):
            pairs.found.clear()
            find_in_level(world, many, low, high, pairs.found)
            for other in pairs.found:
                if min(index, other) >= 0:
                    add_pair(pairs.candidates, index, other)
                else:
                    _pair_slice(world, min(index, other), max(index, other))
            if _overflowed(world):
                return


@kernel
def find_pairs(world: World) -> None:
    """Fill `pairs.candidates` and `pairs.near_terrain`."""
    refresh_grid(world, MOVED | EDITED)
    pairs, live = world.pairs, world.grid.live
    for index in pairs.near_terrain:
        world.grid.proxies[index].marks &= ~NEAR_TERRAIN
    pairs.near_terrain.clear()
    pairs.candidates.clear()
    pairs.filtered = pairs.count = 0
    if len(pairs.changed):
        update_static_pairs(world)
    for pair in pairs.static:
        pairs.candidates.append(pair)
    for number in range(len(live)):
        level = live[number]
        if level.grid_layer < STATIC_TIER:
            if world.settings.loose:
                _pair_loose(world, level)
            else:
                _pair_regular(world, level)
        for earlier in range(number):
            other = live[earlier]
            if min(level.grid_layer, other.grid_layer) >= STATIC_TIER:
                continue
            if boxes_meet(level.low, level.high, other.low, other.high):
                if len(level.rows) <= len(other.rows):
                    _pair_across(world, level, other)
                else:
                    _pair_across(world, other, level)
    _filter_pairs(world)
    pairs.current = not world.fault.kind


@kernel
def pair_redirected(world: World) -> None:
    """Pair again the bodies whose sweeps ended away from where they were inserted."""
    grid, pairs = world.grid, world.pairs
    grid.batch.clear()
    for plan in world.plans.items:
        if flags_of(world, plan.row) & DYNAMIC:
            grid.proxies[plan.row].marks |= REDIRECTED
            update_bounds(world, plan.row, grid.swept)
            grid.batch.append(plan.row)
    if len(grid.batch) == 0:
        return
    insert_batch(world, MOVER_TIER)
    kept = 0
    for pair in pairs.candidates:
        a, b = pair.a, pair.b
        pairs.candidates[kept].a, pairs.candidates[kept].b = a, b
        kept += (marks_of(world, a) | marks_of(world, b)) & REDIRECTED == 0
    pairs.candidates.resize(kept)
    counted, pairs.count, pairs.filtered = pairs.count, kept, kept
    for plan in world.plans.items:
        proxy = grid.proxies[plan.row]
        if proxy.marks & REDIRECTED:
            find_in_bounds(world, ALL_LAYERS, low_of(proxy), high_of(proxy), pairs.found)
            for other in pairs.found:
                if other > plan.row or not marks_of(world, other) & REDIRECTED:
                    add_pair(pairs.candidates, plan.row, other)
            if _overflowed(world):
                break
    _filter_pairs(world)
    pairs.count = max(counted, pairs.count)
    mark_stale(world, MOVED)


@inline
def finish_pairs(world: World) -> None:
    """The narrow phase has used the pairs up."""
    world.pairs.current = False


@inline
def forget_redirected(world: World) -> None:
    """Before the plans are made anew."""
    for plan in world.plans.items:
        world.grid.proxies[plan.row].marks &= ~REDIRECTED
