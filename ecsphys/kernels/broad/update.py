"""Keeps the grid in step with the rows. What has moved is inserted afresh in each step."""

from ..base.decorators import inline, kernel, wide
from ..base.memory import Vec, read_bounds, same_bits, write_bounds
from ..base.tuning import SHORT_MOVE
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
from ..state.rows import flags_of, move_of, row_of, spun_by, swings_far
from ..state.world import World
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


@inline
def _list_sweeper(world: World, index: int) -> None:
    world.grid.proxies[index].marks |= SWEEPING
    world.grid.sweepers.append(index)


@inline
def _sort_out_special(world: World, index: int) -> bool:
    """Note a dynamic body that is a character or the rigid solver's. True if it needs a sweep."""
    grid, flags = world.grid, flags_of(world, index)
    grid.rigid |= flags & RIGID != 0
    if flags & BULLET:
        grid.bullets.append(index)
    return flags & WALKS != 0 or (
        flags & ROTATES != 0 and world.step.moved and swings_far(world, index)
    )


@wide
def _fit_movers(world: World) -> tuple[int, int]:
    """Fit the movers' proxies, and list them by what is to be done with them.

    It gives how many dynamic bodies stay on the still layer, and how many others haven't moved.
    """
    grid, movers, swept = world.grid, world.bodies.movers, world.grid.swept
    dynamic, count, still, unmoved = grid.levels[DYNAMIC_LAYER * LEVELS].rows, 0, 0, 0
    dynamic.resize(len(movers))
    for listed in (grid.driven, grid.projectiles, grid.sweepers, grid.bullets):
        listed.clear()
    grid.rigid = grid.spinning = False
    for index in movers:
        flags, move, proxy = flags_of(world, index), move_of(world, index), grid.proxies[index]
        marks, fast = proxy.marks & ~(SWEEPING | UNMOVED), is_fast(world, index, move)
        if flags & DYNAMIC:
            covered = swept
            if fast and dot(move, move) <= SHORT_MOVE * SHORT_MOVE:
                fast, covered = False, True
            if flags & (RIGID | WALKS):
                fast |= _sort_out_special(world, index)
            bounds = bounds_of(world, index, covered)
            # A joint may start or stop keeping two bodies apart, so their pair mustn't last.
            if same_bits(bounds, read_bounds(proxy)) and not flags & JOINTED:
                proxy.marks = marks | UNMOVED
                stays = proxy.grid_layer == STILL_LAYER
                dynamic[count] = index
                count, still, unmoved = count + 1 - stays, still + stays, unmoved + 1 - stays
            else:
                write_bounds(proxy, bounds)
                proxy.marks, proxy.grid_layer = marks, NO_LAYER
                dynamic[count], count = index, count + 1
        else:
            proxy.marks = marks
            if flags & (KINEMATIC | SENSOR):
                _fit_driven(world, index)
            else:
                fast = False
                if flags & PROJECTILE:
                    grid.projectiles.append(index)
        if fast:
            _list_sweeper(world, index)
    dynamic.resize(count)
    return still, unmoved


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
    still, unmoved = _fit_movers(world)
    if grid.swept != (world.step.moved and len(grid.projectiles) + len(grid.bullets) > 0):
        grid.swept = not grid.swept
        still, unmoved = _fit_movers(world)
    dynamic = grid.levels[DYNAMIC_LAYER * LEVELS].rows
    tend_still_layer(world, dynamic, still, unmoved)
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
