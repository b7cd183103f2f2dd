"""Fills grid layers: picks a cell size, and puts each row on the finest level that it fits.

Whatever changes between two rebuilds, such as a static shape that is added or a body that spawns
between two queries, goes on the smallest of a few tiers that has room for it and the tiers below.
So a change costs a little work on average, however large the world is.
"""

from ..base.constants import EIGHTH_OCTAVE
from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import (
    Int32,
    Table,
    Vec,
    bounds_fit,
    greatest_bounds,
    least_bounds,
    lower,
    read_bounds,
    round_bounds,
    upper,
    write_bounds,
)
from ..base.tolerances import LOOSE_FIT
from ..base.tuning import (
    ADAPTING_ROWS,
    CELL_SAMPLES,
    FIRST_TIER_ROWS,
    LEVEL_GROWTH,
    LOOSE_CELL,
    LOOSE_CROWDING,
    MAX_DOUBLINGS,
    MAX_SPAN,
    REGULAR_CELL,
    REGULAR_CROWDING,
    TIER_GROWTH,
)
from ..base.vectors import both
from ..state.grid import DYNAMIC_LAYER, LEVELS, NO_LAYER, TIERS, GridLevel, Proxy
from ..state.world import World
from .level import build_level, crowding
from .proxies import high_of, low_of, proxy_of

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
def _reset_level(level: GridLevel, grid_layer: int, size: float) -> None:
    level.grid_layer, level.size, level.scale = grid_layer, size, 1.0 / size
    level.low, level.high = both(FAR), both(-FAR)


@inline
def _cover(level: GridLevel, proxy: Proxy) -> None:
    level.low, level.high = lower(level.low, low_of(proxy)), upper(level.high, high_of(proxy))


@kernel
def _insert_large(world: World, index: int, finest: float) -> None:
    proxy, number, size = proxy_of(world, index), 1, finest * LEVEL_GROWTH
    while number < LEVELS - 1 and not _fits(world, proxy, size):
        number, size = number + 1, size * LEVEL_GROWTH
    proxy.level = number
    level = world.grid.levels[proxy.grid_layer * LEVELS + number]
    if len(level.rows) == 0:
        _reset_level(level, proxy.grid_layer, size)
        world.grid.live.append(level)
    level.rows.append(index)
    _cover(level, proxy)


@inline
def _insert_small(world: World, level: GridLevel, rows: Table[Int32], first: int, kept: int) -> int:
    """Put rows that plainly fit on a level, by fours, from `kept` on. It gives the run's end."""
    grid, grid_layer = world.grid, level.grid_layer
    low = high = round_bounds(level.low, level.high)
    most = level.size * (LOOSE_FIT if world.settings.loose else _SURE_FIT)
    number, taken = first, level.rows
    while number + 4 <= len(rows):
        a, b, c, d = rows[number], rows[number + 1], rows[number + 2], rows[number + 3]
        if a | b | c | d < 0:
            break
        p, q, r, s = grid.proxies[a], grid.proxies[b], grid.proxies[c], grid.proxies[d]
        bounds = read_bounds(p), read_bounds(q), read_bounds(r), read_bounds(s)
        if not bounds_fit(bounds, most):
            break
        low = least_bounds(least_bounds(low, bounds[0]), least_bounds(bounds[1], bounds[2]))
        high = greatest_bounds(
            greatest_bounds(high, bounds[0]), greatest_bounds(bounds[1], bounds[2])
        )
        low, high = least_bounds(low, bounds[3]), greatest_bounds(high, bounds[3])
        p.grid_layer = q.grid_layer = r.grid_layer = s.grid_layer = grid_layer
        p.level = q.level = r.level = s.level = 0
        taken[kept], taken[kept + 1], taken[kept + 2], taken[kept + 3] = a, b, c, d
        number, kept = number + 4, kept + 4
    write_bounds(grid.spare, Vec(low.x, high.y))
    level.low, level.high = low_of(grid.spare), high_of(grid.spare)
    return number


@wide
def fill_layer(world: World, grid_layer: int, rows: Table[Int32]) -> None:
    """Put these rows in an empty grid layer. They may be its own finest level's `rows`."""
    if len(rows) == 0:
        return
    grid, first_live, number, kept = world.grid, len(world.grid.live), 0, 0
    finest = grid.levels[grid_layer * LEVELS]
    _reset_level(finest, grid_layer, _cell_size(world, grid_layer, rows))
    finest.rows.resize(len(rows))
    while True:
        stop = _insert_small(world, finest, rows, number, kept)
        kept, number = kept + stop - number, stop + 1
        if stop == len(rows):
            break
        proxy = proxy_of(world, rows[stop])
        proxy.grid_layer, proxy.level = grid_layer, 0
        if _fits(world, proxy, finest.size):
            finest.rows[kept], kept = rows[stop], kept + 1
            _cover(finest, proxy)
        else:
            _insert_large(world, rows[stop], finest.size)
    finest.rows.resize(kept)
    if kept:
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
    fill_layer(world, tier, batch)
