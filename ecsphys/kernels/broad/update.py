"""Keeps the grid in step with the rows. What has moved is inserted afresh in each step."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_COORDINATE
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    FOLLOWS,
    MOVES,
    PROJECTILE,
    ROLES,
)
from ..state.grid import (
    DRIVEN_LAYER,
    DYNAMIC_LAYER,
    EDITED,
    GRID_LAYERS,
    HEAP_LAYER,
    LEVELS,
    MOVED,
    MOVER_TIER,
    NO_LAYER,
    REDIRECTED,
    SLANTED,
    SLEEP_TIER,
    SLICED,
    STATIC_TIER,
    SWEEPING,
    TIERS,
)
from ..state.rows import flags_of, row_of
from ..state.world import World
from .fitting import fit_movers
from .heaps import set_heaps_apart
from .layers import adapt_cells, empty_layer, fill_layer, insert_batch
from .proxies import cover_turn, marks_of, update_bounds
from .slices import batch_slices, remove_slices
from .static_pairs import note_static_change
from .still import empty_still_layer, tend_still_layer

SWIFT_SHARE = 0.15
"""With more swift bodies than this, it is quicker to cover every body's move than to pad theirs."""


@kernel
def rebuild_movers(world: World) -> None:
    """Insert every mover but the projectiles and the still, and list those that need a sweep.

    The bounds of kinematic bodies and sensors cover their whole moves. So do those of dynamic
    bodies that move further than `grid.calm`, which is 0 while projectiles are swept against them.
    No result depends on that distance, since two bodies that move less than it are no fast pair.
    """
    grid = world.grid
    empty_layer(world, DYNAMIC_LAYER)
    empty_layer(world, DRIVEN_LAYER)
    for heap in range(len(grid.heaps)):
        empty_layer(world, HEAP_LAYER + heap)
    grid.heaps.clear()
    for tier in range(MOVER_TIER, MOVER_TIER + TIERS):
        empty_layer(world, tier)
    # Whether there are any is known only afterwards. It is nearly always as it was last time.
    all_swept = world.step.moved and (len(grid.projectiles) > 0 or grid.mostly_swift)
    grid.calm = 0.0 if all_swept else grid.thinnest
    still, unmoved, largest = fit_movers(world)
    if world.step.moved and len(grid.projectiles) > 0 and grid.calm > 0.0:
        grid.calm = 0.0
        still, unmoved, largest = fit_movers(world)
    if world.step.moved:
        grid.mostly_swift = grid.swift > SWIFT_SHARE * len(world.bodies.movers)
    dynamic = grid.levels[DYNAMIC_LAYER * LEVELS].rows
    unmoved -= set_heaps_apart(world, dynamic) if grid.grouped else 0
    changed = tend_still_layer(world, dynamic, still, unmoved - still) or len(grid.heaps) > 0
    fill_layer(world, DYNAMIC_LAYER, dynamic, FAR if changed else largest)
    adapt_cells(world)
    fill_layer(world, DRIVEN_LAYER, grid.driven, FAR)
    grid.stale, world.pairs.current = 0, False


@kernel
def refit_followers(world: World) -> None:
    """Insert the driven rows again, once those that are children of planned bodies have moved."""
    grid = world.grid
    empty_layer(world, DRIVEN_LAYER)
    for index in grid.driven:
        if marks_of(world, index) & REDIRECTED:
            update_bounds(world, index, world.step.moved)
            cover_turn(world, index)
    fill_layer(world, DRIVEN_LAYER, grid.driven, FAR)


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
    proxy.marks &= ~(REDIRECTED * (old_flags & FOLLOWS != 0))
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


@kernel
def insert_woken(world: World, first: int) -> None:
    """Those from a place in the list of movers on. Between steps, a query needs no new grid."""
    grid, movers = world.grid, world.bodies.movers
    mark_stale(world, MOVED | EDITED if world.step.moved else EDITED)
    grid.woken += len(movers) - first
    grid.batch.clear()
    for number in range(first, len(movers)):
        index = movers[number]
        grid.proxies[index].grid_layer = NO_LAYER
        if not grid.stale & MOVED and flags_of(world, index) & DYNAMIC:
            update_bounds(world, index, False)
            grid.batch.append(index)
    insert_batch(world, MOVER_TIER)


@inline
def _measure(world: World, index: int) -> None:
    row = row_of(world, index)
    if row.flags & DYNAMIC:
        world.grid.thinnest = min(world.grid.thinnest, row.shape.slow_move)
        world.grid.grouped |= row.shape.group != 0


@inline
def _update_thinnest(world: World) -> None:
    """A thin body that has gone costs only time, so it is forgotten once in many changes."""
    grid, bodies = world.grid, world.bodies
    grid.unmeasured += len(world.bodies.changes)
    if grid.unmeasured >= len(bodies.movers) + len(bodies.sleepers):
        grid.thinnest, grid.unmeasured, grid.grouped = MAX_COORDINATE, 0, False
        for table in (bodies.movers, bodies.sleepers):
            for index in table:
                _measure(world, index)
    for change in world.bodies.changes:
        _measure(world, change >> 1)


@kernel
def insert_changes(world: World, regrid: bool) -> None:
    """Put the changed rows back in. With `regrid` they are all the rows, and the cells are new."""
    grid = world.grid
    _update_thinnest(world)
    if regrid:
        empty_still_layer(world)
        for grid_layer in range(GRID_LAYERS):
            empty_layer(world, grid_layer)
        insert_sleepers(world, 0)
    mark_stale(world, EDITED | MOVED if regrid else EDITED)
    for first_tier, moves in ((STATIC_TIER, 0), (MOVER_TIER, MOVES)):
        grid.batch.clear()
        for change in world.bodies.changes:
            flags = flags_of(world, change >> 1)
            wanted = not grid.stale & MOVED or not moves
            if wanted and flags & (MOVES | ASLEEP) == moves and flags & ROLES & ~PROJECTILE:
                update_bounds(world, change >> 1, False)
                if moves or not batch_slices(world, change >> 1):
                    grid.batch.append(change >> 1)
        insert_batch(world, first_tier)
