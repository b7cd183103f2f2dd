"""Which grid each row is filed in.

Movers are all filed afresh in each step. Whatever changes outside that, such as a static shape
that is added or a body that spawns between two queries, goes on the smallest of a few tiers that
has room for it and the tiers below. So a change costs a little work on average, however large the
world is.
"""

import math

from .grid import MAX_SPAN, build_level, crowding, high_of, low_of
from .records import (
    CIRCLE,
    DYNAMIC,
    KINEMATIC,
    PROJECTILE,
    SENSOR,
    SWEEPING,
    TILES,
    WALKS,
    Filing,
)
from .runtime import Int32, Table, Vec, entry, inline, kernel, lower, prefetch, upper
from .tolerances import FAR, FLOAT32_ERROR, LOOK_AHEAD, MARGIN, MAX_COORDINATE, SHORT_MOVE
from .vectors import ZERO, both, dot, is_zero, rotate
from .world import (
    DRIVEN_SHELF,
    DYNAMIC_SHELF,
    LEVELS,
    MOVER_TIER,
    NO_SHELF,
    TIERS,
    World,
)

_GROWTH = 4.0  # from one level's cells to the next's
_FIRST_TIER_ROWS, _TIER_GROWTH = 32, 32
_SAMPLES = 32
_REGULAR_CELL = 3.0  # in typical shapes; measured on the benchmark's scenes
_LOOSE_CELL = 1.05
_REGULAR_CROWDING, _LOOSE_CROWDING = (0.45, 0.9), (0.04, 0.35)
_ADAPTING_ROWS, _MOST_DOUBLINGS = 256, 4


@kernel
def _turned_bounds(world: World, index: int) -> tuple[Vec, Vec]:
    form, turn = world.rows[index].form, world.details[index].turn
    if form.kind == TILES and form.outside:
        return both(-4.0 * MAX_COORDINATE), both(4.0 * MAX_COORDINATE)
    if turn.x == 1.0 and turn.y == 0.0:
        return form.centre - form.half, form.centre + form.half
    low, high = both(FAR), both(-FAR)
    for part in form.parts:
        for number in range(part.first, part.first + part.count):
            point = rotate(form.vertices[number].point, turn)
            low = lower(low, point - both(part.radius))
            high = upper(high, point + both(part.radius))
    return low, high


@inline
def measure(world: World, index: int, swept: bool) -> None:
    """Work out the bounds that a row is filed under, over its whole move if `swept`."""
    row, filing = world.rows[index], world.filings[index]
    if row.form.kind == CIRCLE and is_zero(row.form.centre):
        low, high = -row.form.half, row.form.half
    else:
        low, high = _turned_bounds(world, index)
    back = (row.start - row.position) * (1.0 * swept)
    low, high = row.position + low + lower(back, ZERO), row.position + high + upper(back, ZERO)
    pad = upper(-low, high) * FLOAT32_ERROR + both(0.5 * MARGIN)
    low, high = low - pad, high + pad
    filing.left, filing.bottom, filing.right, filing.top = low.x, low.y, high.x, high.y


@inline
def _extent(filing: Filing) -> float:
    return max(filing.right - filing.left, filing.top - filing.bottom)


@inline
def _cell_size(world: World, shelf: int, rows: Table[Int32]) -> float:
    """The finest cell: the config's, or one fitted to the small end of a sample of the shapes."""
    if world.cell_size > 0.0:
        return world.cell_size
    step = len(rows) // _SAMPLES + 1
    inverse_sum = samples = 0.0
    for index in range(0, len(rows), step):
        inverse_sum += 1.0 / _extent(world.filings[rows[index]])
        samples += 1.0
    typical = 0.0
    for index in range(0, len(rows), step):
        extent = _extent(world.filings[rows[index]])
        if extent <= 2.0 * samples / inverse_sum:
            typical = max(typical, extent)
    typical *= _LOOSE_CELL if world.loose else _REGULAR_CELL
    # Rounding up to an eighth of an octave keeps the cells still while shapes turn.
    octaves = math.ceil(8.0 * math.log2(typical)) / 8.0
    return math.pow(2.0, octaves + (world.doublings if shelf == DYNAMIC_SHELF else 0))


@inline
def _adapt_cells(world: World) -> None:
    """Double nearly empty cells, which brings more shapes onto one level, and halve full ones."""
    level = world.levels[DYNAMIC_SHELF * LEVELS]
    if len(level.rows) < _ADAPTING_ROWS:
        world.doublings = 0
        return
    least, most = _LOOSE_CROWDING if world.loose else _REGULAR_CROWDING
    found = crowding(level)
    world.doublings = min(
        max(world.doublings + (found < least) - (found > most), 0), _MOST_DOUBLINGS
    )


@inline
def _fits(world: World, filing: Filing, size: float) -> bool:
    width, height = filing.right - filing.left, filing.top - filing.bottom
    if world.loose:
        # The allowance keeps rounding from putting two shapes that meet two cells apart.
        return max(width, height) <= size * 0.999
    return (width + 2.0 * size) * (height + 2.0 * size) <= MAX_SPAN * size * size


@kernel
def empty_shelf(world: World, shelf: int) -> None:
    kept = 0
    for level in world.live:
        if level.shelf == shelf:
            level.rows.clear()
        else:
            world.live[kept] = level
            kept += 1
    world.live.resize(kept)


@kernel
def fill_shelf(world: World, shelf: int, rows: Table[Int32]) -> None:
    """Make these rows all that a shelf holds, each on the finest level that it fits."""
    empty_shelf(world, shelf)
    if len(rows) == 0:
        return
    finest = _cell_size(world, shelf, rows)
    first_live = len(world.live)
    for index in rows:
        filing = world.filings[index]
        number, size = 0, finest
        while number < LEVELS - 1 and not _fits(world, filing, size):
            number, size = number + 1, size * _GROWTH
        filing.shelf, filing.level = shelf, number
        level = world.levels[shelf * LEVELS + number]
        if len(level.rows) == 0:
            level.shelf, level.size, level.scale = shelf, size, 1.0 / size
            level.low, level.high = both(math.inf), both(-math.inf)
            world.live.append(level)
        level.rows.append(index)
        level.low, level.high = lower(level.low, low_of(filing)), upper(level.high, high_of(filing))
    for number in range(first_live, len(world.live)):
        build_level(world, world.live[number])


@kernel
def refile(world: World, first_tier: int) -> None:
    """File the rows in `world.batch`, whose bounds are new, on a family of tiers."""
    batch = world.batch
    if len(batch) == 0:
        return
    for index in batch:
        world.filings[index].shelf = NO_SHELF
    shelf, room = first_tier, _FIRST_TIER_ROWS
    while True:
        for level in world.live:
            if level.shelf == shelf:
                for index in level.rows:
                    if world.filings[index].shelf == shelf:
                        batch.append(index)
        if len(batch) <= room or shelf == first_tier + TIERS - 1:
            break
        empty_shelf(world, shelf)
        shelf, room = shelf + 1, room * _TIER_GROWTH
    fill_shelf(world, shelf, batch)


@inline
def is_fast(world: World, index: int, move: Vec) -> bool:
    return dot(move, move) > world.rows[index].form.slow_move ** 2


@kernel
def file_movers(world: World) -> None:
    """File every mover but the projectiles, and list those that need a sweep.

    What others are swept against is filed over its whole move: kinematic bodies and sensors
    always, and dynamic bodies while there are projectiles.
    """
    world.batch.clear()
    world.driven.clear()
    world.projectiles.clear()
    world.sweepers.clear()
    movers = world.movers
    for number in range(len(movers)):
        prefetch(world.rows[movers[min(number + LOOK_AHEAD, len(movers) - 1)]].form)
        index = movers[number]
        row = world.rows[index]
        row.flags &= ~SWEEPING
        move = row.position - row.start if world.moved else ZERO
        fast, short = is_fast(world, index, move), dot(move, move) <= SHORT_MOVE * SHORT_MOVE
        if row.flags & DYNAMIC:
            measure(world, index, fast & short)
            fast &= not short
            world.batch.append(index)
        elif row.flags & (KINEMATIC | SENSOR):
            measure(world, index, world.moved)
            world.driven.append(index)
        else:
            if row.flags & PROJECTILE:
                world.projectiles.append(index)
            continue
        if fast | (row.flags & WALKS != 0):
            row.flags |= SWEEPING
            world.sweepers.append(index)
    if len(world.projectiles) and world.moved:
        for index in world.batch:
            measure(world, index, True)
    for shelf in range(MOVER_TIER, MOVER_TIER + TIERS):
        empty_shelf(world, shelf)
    fill_shelf(world, DYNAMIC_SHELF, world.batch)
    _adapt_cells(world)
    fill_shelf(world, DRIVEN_SHELF, world.driven)
    world.filed = True
    world.changed_since_filed = world.paired = False


@entry
def update_grid(world: World) -> None:
    file_movers(world)
