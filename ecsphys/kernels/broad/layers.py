"""Fills grid layers: picks a cell size, and puts each row on the finest level that it fits.

Whatever changes between two rebuilds, such as a static shape that is added or a body that spawns
between two queries, goes on the smallest of a few tiers that has room for it and the tiers below.
So a change costs a little work on average, however large the world is.
"""

from ..base.constants import EIGHTH_OCTAVE
from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Int32, Table, lower, upper
from ..base.tuning import MAX_SPAN
from ..base.vectors import both
from ..state.grid import DYNAMIC_LAYER, LEVELS, NO_LAYER, TIERS, GridLevel, Proxy
from ..state.world import World
from .level import build_level, crowding
from .proxies import high_of, low_of, proxy_of

LEVEL_GROWTH = 4.0
"""How many times as wide the cells of a level are as those of the level below."""

FIRST_TIER_ROWS, TIER_GROWTH = 32, 32
"""How many rows the first tier holds, and how many times as many each next one does."""

REGULAR_CELL, LOOSE_CELL = 4.5, 1.05
"""The automatic cell size, in typical shapes."""

CELL_SAMPLES = 32
"""How many shapes the automatic cell size is fitted to."""

REGULAR_CROWDING, LOOSE_CROWDING = (0.45, 0.9), (0.12, 0.6)
"""Below this range of `crowding` the automatic cells are doubled, and above it halved."""

ADAPTING_ROWS, MAX_DOUBLINGS = 256, 4
"""The fewest rows for which the cells adapt to crowding, and how often they may double."""


LOOSE_FIT = 0.999
"""The share of a loose cell that a shape may fill, so that rounding never hides a neighbour."""


_SURE_FIT = MAX_SPAN**0.5 - 2.0
"""A square of this many cells a side fits a regular level."""


@inline
def _extent(proxy: Proxy) -> float:
    return max(proxy.right - proxy.left, proxy.top - proxy.bottom)


@inline
def _round_up(size: float) -> float:
    """To an eighth of an octave, which keeps the cells still while shapes turn."""
    rounded = 1.0
    while rounded > size:
        rounded *= 0.5
    while 2.0 * rounded <= size < FAR:
        rounded *= 2.0
    for _ in range(8):
        rounded *= EIGHTH_OCTAVE if rounded < size else 1.0
    return rounded


@inline
def _cell_size(world: World, grid_layer: int, rows: Table[Int32]) -> float:
    """The finest cell: the config's, or one fitted to the small end of a sample of the shapes."""
    if world.settings.cell_size > 0.0:
        return world.settings.cell_size
    step = len(rows) // CELL_SAMPLES + 1
    inverse_sum = samples = 0.0
    for index in range(0, len(rows), step):
        inverse_sum += 1.0 / _extent(proxy_of(world, rows[index]))
        samples += 1.0
    typical = 0.0
    for index in range(0, len(rows), step):
        extent = _extent(proxy_of(world, rows[index]))
        if extent <= 2.0 * samples / inverse_sum:
            typical = max(typical, extent)
    typical *= LOOSE_CELL if world.settings.loose else REGULAR_CELL
    return _round_up(typical) * (1 << world.grid.doublings if grid_layer == DYNAMIC_LAYER else 1)


@inline
def adapt_cells(world: World) -> None:
    """Double nearly empty cells, which brings more shapes onto one level, and halve full ones."""
    grid = world.grid
    level = grid.levels[DYNAMIC_LAYER * LEVELS]
    if len(level.rows) < ADAPTING_ROWS:
        grid.doublings = 0
        return
    least, most = LOOSE_CROWDING if world.settings.loose else REGULAR_CROWDING
    found = crowding(level)
    grid.doublings = min(max(grid.doublings + (found < least) - (found > most), 0), MAX_DOUBLINGS)


@inline
def _fits(world: World, proxy: Proxy, size: float) -> bool:
    width, height = proxy.right - proxy.left, proxy.top - proxy.bottom
    if world.settings.loose:
        return max(width, height) <= size * LOOSE_FIT
    return (width + 2.0 * size) * (height + 2.0 * size) <= MAX_SPAN * size * size


@kernel
def empty_layer(world: World, grid_layer: int) -> None:
    live, kept = world.grid.live, 0
    for level in live:
        if level.grid_layer == grid_layer:
            level.rows.clear()
        else:
            live[kept] = level
            kept += 1
    live.resize(kept)


@inline
def _size_level(level: GridLevel, grid_layer: int, size: float) -> None:
    level.grid_layer, level.size, level.scale = grid_layer, size, 1.0 / size


@kernel
def _insert_large(world: World, index: int, finest: float) -> None:
    proxy, number, size = proxy_of(world, index), 1, finest * LEVEL_GROWTH
    while number < LEVELS - 1 and not _fits(world, proxy, size):
        number, size = number + 1, size * LEVEL_GROWTH
    proxy.level = number
    level = world.grid.levels[proxy.grid_layer * LEVELS + number]
    if len(level.rows) == 0:
        _size_level(level, proxy.grid_layer, size)
        level.low, level.high = both(FAR), both(-FAR)
        world.grid.live.append(level)
    level.rows.append(index)
    level.low, level.high = lower(level.low, low_of(proxy)), upper(level.high, high_of(proxy))


@inline
def _sure_fit(world: World, level: GridLevel) -> float:
    return level.size * (LOOSE_FIT if world.settings.loose else _SURE_FIT)


@inline
def _insert_rows(world: World, finest: GridLevel, rows: Table[Int32]) -> None:
    low, high, most, kept = both(FAR), both(-FAR), _sure_fit(world, finest), 0
    finest.rows.resize(len(rows))
    for index in rows:
        proxy = proxy_of(world, index)
        proxy.grid_layer, proxy.level = finest.grid_layer, 0
        if _extent(proxy) <= most or _fits(world, proxy, finest.size):
            finest.rows[kept], kept = index, kept + 1
            low, high = lower(low, low_of(proxy)), upper(high, high_of(proxy))
        else:
            _insert_large(world, index, finest.size)
    finest.rows.resize(kept)
    finest.low, finest.high = low, high


@wide
def fill_layer(world: World, grid_layer: int, rows: Table[Int32], largest: float) -> None:
    """Put these rows in an empty grid layer. They may be its own finest level's `rows`.

    If they are, and that level covers them and their proxies name it, pass their longest side as
    `largest`. Else pass `FAR`.
    """
    if len(rows) == 0:
        return
    grid, first_live = world.grid, len(world.grid.live)
    finest = grid.levels[grid_layer * LEVELS]
    _size_level(finest, grid_layer, _cell_size(world, grid_layer, rows))
    if largest > _sure_fit(world, finest):
        _insert_rows(world, finest, rows)
    if len(finest.rows):
        grid.live.append(finest)
    for number in range(first_live, len(grid.live)):
        build_level(world, grid.live[number])


@kernel
def insert_batch(world: World, first_tier: int) -> None:
    """Insert the rows in `grid.batch`, whose bounds are new, on a family of tiers."""
    grid, batch = world.grid, world.grid.batch
    if len(batch) == 0:
        return
    for index in batch:
        proxy_of(world, index).grid_layer = NO_LAYER
    tier, room = first_tier, FIRST_TIER_ROWS
    while True:
        for level in grid.live:
            if level.grid_layer == tier:
                for index in level.rows:
                    if proxy_of(world, index).grid_layer == tier:
                        batch.append(index)
        if len(batch) <= room or tier == first_tier + TIERS - 1:
            break
        empty_layer(world, tier)
        tier, room = tier + 1, room * TIER_GROWTH
    empty_layer(world, tier)
    fill_layer(world, tier, batch, FAR)
