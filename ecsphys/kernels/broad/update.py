"""Keeps the grid in step with the rows. What has moved is inserted afresh in each step."""

from typing import NamedTuple

from ..base.decorators import inline, kernel, wide
from ..base.memory import Vec, prefetch_later, read_bounds, same_bits, write_bounds
from ..base.tuning import SCALAR_ROWS, SHORT_MOVE
from ..base.vectors import dot
from ..state.bodies import (
    ASLEEP,
    BULLET,
    DYNAMIC,
    JOINTED,
    KINEMATIC,
    MOVES,
    PROJECTILE,
    RIGID,
    ROLES,
    ROTATES,
    SENSOR,
    WALKS,
)
from ..state.grid import (
    DRIVEN_LAYER,
    DYNAMIC_LAYER,
    EDITED,
    GRID_LAYERS,
    LEVELS,
    MOVED,
    MOVER_TIER,
    NO_LAYER,
    SLANTED,
    SLEEP_TIER,
    SLICED,
    STATIC_TIER,
    STILL_LAYER,
    SWEEPING,
    TIERS,
    UNMOVED,
)
from ..state.rows import flags_of, move_of, row_of, spun_by, start_of, swings_far
from ..state.world import World
from .discs import fit_discs
from .layers import adapt_cells, empty_layer, fill_layer, insert_batch
from .proxies import bounds_of, cover_turn, update_bounds
from .slices import batch_slices, remove_slices
from .static_pairs import note_static_change
from .still import empty_still_layer, tend_still_layer


@inline
def is_fast(world: World, index: int, move: Vec) -> bool:
    slow_move = row_of(world, index).shape.slow_move
    return dot(move, move) > slow_move * slow_move


@kernel
def _fit_driven(world: World, index: int) -> None:
    update_bounds(world, index, world.step.moved)
    if spun_by(world, index) != 0.0:
        world.grid.spinning = True
        cover_turn(world, index)
    world.grid.driven.append(index)


class Tally(NamedTuple):
    """Of the dynamic bodies that have been fitted so far."""

    listed: int  # to be inserted
    still: int  # that stay on the still layer
    unmoved: int  # that could, with those that do


@inline
def _fit_dynamic(world: World, index: int, swept: bool, may_last: bool, tally: Tally) -> Tally:
    proxy, bounds = world.grid.proxies[index], bounds_of(world, index, swept)
    world.grid.levels[DYNAMIC_LAYER * LEVELS].rows[tally.listed] = index
    if may_last and same_bits(bounds, read_bounds(proxy)):
        proxy.marks |= UNMOVED
        stays = proxy.grid_layer == STILL_LAYER
        return Tally(tally.listed + 1 - stays, tally.still + stays, tally.unmoved + 1)
    write_bounds(proxy, bounds)
    proxy.grid_layer = NO_LAYER
    return Tally(tally.listed + 1, tally.still, tally.unmoved)


@inline
def _fit_any(world: World, index: int, tally: Tally) -> Tally:
    grid, flags, move = world.grid, flags_of(world, index), move_of(world, index)
    fast, short = is_fast(world, index, move), dot(move, move) <= SHORT_MOVE * SHORT_MOVE
    grid.proxies[index].marks &= ~(SWEEPING | UNMOVED)
    if flags & DYNAMIC:
        # A joint may start or stop keeping two bodies apart, so their pair mustn't last.
        tally = _fit_dynamic(world, index, grid.swept | (fast & short), not flags & JOINTED, tally)
        fast &= not short
        if flags & RIGID:
            grid.rigid = True
            fast |= flags & ROTATES != 0 and world.step.moved and swings_far(world, index)
            if flags & BULLET:
                grid.bullets.append(index)
    elif flags & (KINEMATIC | SENSOR):
        _fit_driven(world, index)
    else:
        if flags & PROJECTILE:
            grid.projectiles.append(index)
        return tally
    if fast | (flags & WALKS != 0):
        grid.proxies[index].marks |= SWEEPING
        grid.sweepers.append(index)
    return tally


@inline
def _fit_plain(world: World, first: int, stop: int, tally: Tally) -> tuple[int, Tally]:
    """`_fit_any` for a run of plain bodies, with no call in the loop. It gives the run's end."""
    movers, moved, swept = world.bodies.movers, world.step.moved, world.grid.swept
    for number in range(first, stop):
        index = movers[number]
        row = row_of(world, index)
        prefetch_later(row)
        move = row.position - start_of(world, index).position
        fast = is_fast(world, index, move) & moved
        if row.flags & (DYNAMIC | RIGID | WALKS) != DYNAMIC:
            return number, tally
        if fast and dot(move, move) > SHORT_MOVE * SHORT_MOVE:
            return number, tally
        world.grid.proxies[index].marks &= ~(SWEEPING | UNMOVED)
        tally = _fit_dynamic(world, index, swept | fast, True, tally)
    return stop, tally


@wide
def _fit_movers(world: World) -> Tally:
    """Fit their proxies, and list them by what they need."""
    grid, movers, number, tally = world.grid, world.bodies.movers, 0, Tally(0, 0, 0)
    dynamic = grid.levels[DYNAMIC_LAYER * LEVELS].rows
    dynamic.resize(len(movers))
    for listed in (grid.driven, grid.projectiles, grid.sweepers, grid.bullets):
        listed.clear()
    grid.rigid = grid.spinning = False
    while number < len(movers):
        stop = len(movers)
        if flags_of(world, movers[number]) & (DYNAMIC | RIGID) == DYNAMIC:
            fitted = fit_discs(world, number, tally.listed)
            tally = Tally(tally.listed + fitted - number, tally.still, tally.unmoved)
            stop = min(fitted + SCALAR_ROWS, len(movers))
            number, tally = _fit_plain(world, fitted, stop, tally)
        if number < stop:
            number, tally = number + 1, _fit_any(world, movers[number], tally)
    dynamic.resize(tally.listed)
    return tally


@kernel
def rebuild_movers(world: World) -> None:
    """Insert every mover but the projectiles and the still, and list those that need a sweep.

    The bounds of what others are swept against cover its whole move: kinematic bodies and sensors
    always, and dynamic bodies while there are projectiles or bullets.
    """
    grid = world.grid
    empty_layer(world, DYNAMIC_LAYER)
    empty_layer(world, DRIVEN_LAYER)
    for tier in range(MOVER_TIER, MOVER_TIER + TIERS):
        empty_layer(world, tier)
    # Whether there are any is known only afterwards. It is nearly always as it was last time.
    grid.swept = world.step.moved and len(grid.projectiles) + len(grid.bullets) > 0
    tally = _fit_movers(world)
    if grid.swept != (world.step.moved and len(grid.projectiles) + len(grid.bullets) > 0):
        grid.swept = not grid.swept
        tally = _fit_movers(world)
    dynamic = grid.levels[DYNAMIC_LAYER * LEVELS].rows
    tend_still_layer(world, dynamic, tally.still, tally.unmoved - tally.still)
    fill_layer(world, DYNAMIC_LAYER, dynamic)
    adapt_cells(world)
    fill_layer(world, DRIVEN_LAYER, grid.driven)
    grid.stale, world.pairs.current = 0, False


@inline
def mark_stale(world: World, how: int) -> None:
    world.grid.stale |= how
    world.pairs.current = False


@inline
def refresh_grid(world: World, harmful: int) -> None:
    """Rebuild the movers' layers if they are stale in a way that the caller can't bear."""
    if world.grid.stale & harmful:
        rebuild_movers(world)


@inline
def _is_static(flags: int) -> bool:
    return flags & ROLES != 0 and flags & MOVES == 0


@inline
def remove_proxy(world: World, index: int, old_flags: int) -> None:
    """Take a row that has changed out of the grid."""
    proxy = world.grid.proxies[index]
    proxy.grid_layer = NO_LAYER
    proxy.marks &= ~SWEEPING
    if proxy.marks & (SLICED | SLANTED):
        remove_slices(world, index)
    if _is_static(old_flags) or _is_static(flags_of(world, index)):
        note_static_change(world, index)


@kernel
def insert_sleepers(world: World, first: int) -> None:
    """Insert those from a place in their list on. From 0, the entries of the woken go too."""
    grid, sleepers = world.grid, world.bodies.sleepers
    if first == 0:
        for tier in range(SLEEP_TIER, SLEEP_TIER + TIERS):
            empty_layer(world, tier)
        grid.woken = 0
    grid.batch.clear()
    for number in range(first, len(sleepers)):
        index = sleepers[number]
        if flags_of(world, index) & DYNAMIC:
            grid.proxies[index].marks &= ~SWEEPING
            update_bounds(world, index, False)
            grid.batch.append(index)
    insert_batch(world, SLEEP_TIER)
    mark_stale(world, MOVED | EDITED)


@inline
def remove_sleeper(world: World, index: int) -> None:
    world.grid.proxies[index].grid_layer = NO_LAYER
    world.grid.woken += 1
    mark_stale(world, MOVED | EDITED)


@kernel
def insert_changes(world: World, regrid: bool) -> None:
    """Put the changed rows back in. With `regrid` they are all the rows, and the cells are new."""
    grid = world.grid
    if regrid:
        empty_still_layer(world)
        for grid_layer in range(GRID_LAYERS):
            empty_layer(world, grid_layer)
        insert_sleepers(world, 0)
    mark_stale(world, EDITED | MOVED if regrid else EDITED)
    for first_tier, moves in ((STATIC_TIER, 0), (MOVER_TIER, MOVES)):
        grid.batch.clear()
        for change in world.inputs.changes:
            flags = flags_of(world, change >> 1)
            wanted = not grid.stale & MOVED or not moves
            if wanted and flags & (MOVES | ASLEEP) == moves and flags & ROLES & ~PROJECTILE:
                update_bounds(world, change >> 1, False)
                if moves or not batch_slices(world, change >> 1):
                    grid.batch.append(change >> 1)
        insert_batch(world, first_tier)
