"""The broad phase: every pair of rows that may touch, once."""

from ..base.bounds import bounds_meet, corners_of, read_bounds, round_bounds, write_bounds
from ..base.decorators import inline, kernel
from ..base.memory import Int32, Table, upper
from ..base.tuning import MAX_SLICES
from ..base.vectors import both, boxes_meet
from ..state.bodies import DYNAMIC, FOLLOWS
from ..state.fault import TOO_MANY_PAIRS, clear_fault
from ..state.grid import (
    ALL_LAYERS,
    EDITED,
    HALTED,
    MOVED,
    MOVER_TIER,
    NEAR_TERRAIN,
    NO_LAYER,
    REDIRECTED,
    STATIC_TIER,
    STILL_LAYER,
    GridLevel,
)
from ..state.parts import root_of
from ..state.rows import flags_of, row_of
from ..state.world import World
from .crowding import count_covers, forget_covers, thin_pairs, thins_crowds
from .filtering import filter_pairs, keeps_still_pairs, overflowed
from .heaps import is_heap_layer, without_own_heap
from .layers import insert_batch
from .lookup import cells_under, find_in_bounds, find_in_level
from .proxies import high_of, low_of, marks_of, motion_corners, owner_of, proxy_of, refit_dynamic
from .static_pairs import add_pair, update_static_pairs
from .update import mark_stale, refit_followers, refresh_grid
from .within import pair_within

SEARCH_COST = 8.0
"""The cost of one search of a level, in entries read."""


@kernel
def _pair_slice(world: World, number: int, mover: int) -> None:
    """A mover may meet several slices of a shape. Only the first makes the pair."""
    grid, bounds = world.grid, read_bounds(world.grid.proxies[mover])
    for earlier in range(~number - 1, ~number // MAX_SLICES * MAX_SLICES - 1, -1):
        before = grid.slices[earlier]
        if before.grid_layer != NO_LAYER and bounds_meet(read_bounds(before), bounds):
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
            if overflowed(world):
                return


@inline
def _pair_levels(world: World, level: GridLevel, other: GridLevel) -> None:
    if boxes_meet(level.low, level.high, other.low, other.high):
        fewer = len(level.rows) <= len(other.rows)
        _pair_across(world, level if fewer else other, other if fewer else level)


@kernel
def _list_still_pairs(world: World) -> None:
    pairs, live = world.pairs, world.grid.live
    for number in range(len(live)):
        if live[number].grid_layer == STILL_LAYER:
            pair_within(world, live[number])
            for earlier in range(number):
                if live[earlier].grid_layer == STILL_LAYER:
                    _pair_levels(world, live[number], live[earlier])
    filter_pairs(world)
    pairs.still.swap(pairs.candidates)
    pairs.still_listed = not world.fault.kind


@inline
def _pair_still(world: World) -> None:
    """Start the candidates with the still layer's pairs, which last until one of the two leaves."""
    pairs, proxies = world.pairs, world.grid.proxies
    if not pairs.still_listed:
        _list_still_pairs(world)
    pairs.candidates.clear()
    for pair in pairs.still:
        if proxies[pair.a].grid_layer == proxies[pair.b].grid_layer == STILL_LAYER:
            pairs.candidates.append(pair)
    pairs.filtered = pairs.count = len(pairs.candidates)


@kernel
def _list_pairs(world: World) -> None:
    refresh_grid(world, MOVED | EDITED)
    pairs, live = world.pairs, world.grid.live
    for index in pairs.near_terrain:
        world.grid.proxies[index].marks &= ~NEAR_TERRAIN
    pairs.near_terrain.clear()
    pairs.candidates.clear()
    pairs.filtered, pairs.count, pairs.with_terrain, pairs.near_sensors = 0, 0, 0, False
    if len(pairs.changed):
        update_static_pairs(world)
    lasting = keeps_still_pairs(world)
    if lasting:
        _pair_still(world)
    for pair in pairs.static:
        pairs.candidates.append(pair)
    for number in range(len(live)):
        level = live[number]
        known = is_heap_layer(level.grid_layer) or (lasting and level.grid_layer == STILL_LAYER)
        if level.grid_layer < STATIC_TIER and not known:
            pair_within(world, level)
        for earlier in range(number):
            other = live[earlier]
            within = known and level.grid_layer == other.grid_layer
            if min(level.grid_layer, other.grid_layer) < STATIC_TIER and not within:
                _pair_levels(world, level, other)
    filter_pairs(world)


@kernel
def find_pairs(world: World) -> None:
    """Fill `pairs.candidates` and `pairs.near_terrain`.

    Pairs that are too many to keep are listed twice more: to count the covers, and to be thinned.
    """
    pairs = world.pairs
    forget_covers(world)
    pairs.relisted = False
    _list_pairs(world)
    if world.fault.kind == TOO_MANY_PAIRS:
        clear_fault(world.fault)
        pairs.relisted = pairs.counting = True
        _list_pairs(world)
        pairs.counting = False
        if not world.fault.kind:
            _list_pairs(world)
    else:
        count_covers(world)
        if thins_crowds(world):
            thin_pairs(world, 0)
    pairs.current = not world.fault.kind


@kernel
def _pair_afresh(world: World, index: int) -> None:
    proxy, pairs = world.grid.proxies[index], world.pairs
    if proxy.marks & REDIRECTED and not overflowed(world):
        layers = without_own_heap(world, ALL_LAYERS, row_of(world, index).shape.group)
        find_in_bounds(world, layers, low_of(proxy), high_of(proxy), pairs.found)
        for other in pairs.found:
            if other > index or not marks_of(world, other) & REDIRECTED:
                add_pair(pairs.candidates, index, other)


@kernel
def pair_redirected(world: World) -> None:
    """Pair again the bodies that sweeps have taken elsewhere, and their sensors."""
    grid, pairs = world.grid, world.pairs
    grid.batch.clear()
    bits = 0  # their rows modulo 64, which clear most pairs with no look at a proxy
    for plan in world.plans.items:
        if flags_of(world, plan.row) & DYNAMIC:
            grid.proxies[plan.row].marks |= REDIRECTED
            refit_dynamic(world, plan.row)
            grid.batch.append(plan.row)
            bits |= 1 << (plan.row & 63)
    if len(grid.batch) == 0:
        return
    insert_batch(world, MOVER_TIER)
    followed = False
    for index in world.families.carried:
        if flags_of(world, index) & FOLLOWS and marks_of(world, root_of(world, index)) & REDIRECTED:
            grid.proxies[index].marks |= REDIRECTED
            bits, followed = bits | 1 << (index & 63), True
    if followed:
        refit_followers(world)
    kept = 0
    for pair in pairs.candidates:
        a, b = pair.a, pair.b
        pairs.candidates[kept].a, pairs.candidates[kept].b = a, b
        may_be = (bits >> (a & 63) | bits >> (b & 63)) & 1 != 0
        kept += not may_be or (marks_of(world, a) | marks_of(world, b)) & REDIRECTED == 0
    pairs.candidates.resize(kept)
    counted, pairs.count, pairs.filtered, pairs.with_terrain = pairs.count, kept, kept, 0
    for plan in world.plans.items:
        _pair_afresh(world, plan.row)
    for index in world.families.carried:
        _pair_afresh(world, index)
    filter_pairs(world)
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
    for index in world.families.carried:
        world.grid.proxies[index].marks &= ~REDIRECTED
    for index in world.plans.halted:
        world.grid.proxies[index].marks &= ~HALTED


@inline
def mark_halted(world: World, index: int) -> None:
    world.grid.proxies[index].marks |= HALTED


@kernel
def withdraw_met(world: World) -> None:
    """Drop the candidates whose hit a sweep has found. Their end poses could only mislead."""
    candidates, kept = world.pairs.candidates, 0
    for meeting in world.plans.meetings:
        candidates[meeting.candidate].a = -1
    for pair in candidates:
        candidates[kept].a, candidates[kept].b = pair.a, pair.b
        kept += pair.a >= 0
    candidates.resize(kept)
    world.pairs.filtered = kept


@kernel
def insert_outgrown(world: World, rows: Table[Int32], room: float, grown: Table[Int32]) -> None:
    """Insert again, and add to `grown`, those of some rows whose motion has left their proxies.

    The new ones have `room` slow moves to spare.
    """
    grid = world.grid
    grid.batch.clear()
    for index in rows:
        (low, high), proxy = motion_corners(world, index, 0.0), grid.proxies[index]
        near, far = corners_of(round_bounds(low, high))
        beyond = upper(low_of(proxy) - near, far - high_of(proxy))
        if max(beyond.x, beyond.y) > 0.0 and flags_of(world, index) & DYNAMIC:
            spare = both(room * row_of(world, index).shape.slow_move)
            write_bounds(proxy, round_bounds(low - spare, high + spare))
            grid.batch.append(index)
            grown.append(index)
    insert_batch(world, MOVER_TIER)


@kernel
def pair_motions(world: World) -> None:
    """Find the candidates again, for the motion that the bodies really had. The counts stay."""
    counted = world.pairs.count
    mark_stale(world, MOVED)
    world.pairs.relisted |= thins_crowds(world)
    _list_pairs(world)
    world.pairs.count, world.pairs.current = counted, False
