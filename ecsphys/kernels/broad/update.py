"""Keeps the grid in step with the rows. All movers are inserted afresh in each step."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, prefetch
from ..base.tuning import LOOK_AHEAD, SHORT_MOVE
from ..base.vectors import dot
from ..state.bodies import (
    ASLEEP,
    BULLET,
    DYNAMIC,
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
    SWEEPING,
    TIERS,
)
from ..state.rows import flags_of, move_of, row_of, spun_by, swings_far
from ..state.world import World
from .layers import adapt_cells, empty_layer, fill_layer, insert_batch
from .proxies import cover_turn, update_bounds
from .slices import batch_slices, remove_slices
from .static_pairs import note_static_change


@inline
def is_fast(world: World, index: int, move: Vec) -> bool:
    slow_move = row_of(world, index).shape.slow_move
    return dot(move, move) > slow_move * slow_move


@kernel
def rebuild_movers(world: World) -> None:
    """Insert every mover but the projectiles, and list those that need a sweep.

    The bounds of what others are swept against cover its whole move: kinematic bodies and sensors
    always, and dynamic bodies while there are projectiles or bullets.
    """
    grid, movers = world.grid, world.bodies.movers
    empty_layer(world, DYNAMIC_LAYER)
    empty_layer(world, DRIVEN_LAYER)
    dynamic = grid.levels[DYNAMIC_LAYER * LEVELS].rows
    dynamic.clear()
    grid.driven.clear()
    grid.projectiles.clear()
    grid.sweepers.clear()
    grid.bullets.clear()
    rigid = spinning = False
    for number in range(len(movers)):
        prefetch(row_of(world, movers[min(number + LOOK_AHEAD, len(movers) - 1)]).shape)
        index = movers[number]
        flags, move, proxy = flags_of(world, index), move_of(world, index), grid.proxies[index]
        proxy.marks &= ~SWEEPING
        fast, short = is_fast(world, index, move), dot(move, move) <= SHORT_MOVE * SHORT_MOVE
        if flags & DYNAMIC:
            update_bounds(world, index, fast & short)
            fast &= not short
            if flags & RIGID:
                rigid = True
                fast |= flags & ROTATES != 0 and world.step.moved and swings_far(world, index)
                if flags & BULLET:
                    grid.bullets.append(index)
            dynamic.append(index)
        elif flags & (KINEMATIC | SENSOR):
            update_bounds(world, index, world.step.moved)
            if spun_by(world, index) != 0.0:
                spinning = True
                cover_turn(world, index)
            grid.driven.append(index)
        else:
            if flags & PROJECTILE:
                grid.projectiles.append(index)
            continue
        if fast | (flags & WALKS != 0):
            proxy.marks |= SWEEPING
            grid.sweepers.append(index)
    grid.swept = len(grid.projectiles) + len(grid.bullets) > 0 and world.step.moved
    if grid.swept:
        for index in dynamic:
            update_bounds(world, index, True)
    for tier in range(MOVER_TIER, MOVER_TIER + TIERS):
        empty_layer(world, tier)
    fill_layer(world, DYNAMIC_LAYER, dynamic)
    adapt_cells(world)
    fill_layer(world, DRIVEN_LAYER, grid.driven)
    grid.rigid, grid.spinning = rigid, spinning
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
