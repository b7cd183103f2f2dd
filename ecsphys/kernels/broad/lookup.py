"""Finds the rows in some bounds, or along a path. Each fills a table that its caller owns."""

from ..base.columns import EIGHT, lowest_bit
from ..base.decorators import inline, kernel, wide
from ..base.lanes import LANES, Lanes, bits_of, greatest
from ..base.limits import FAR
from ..base.memory import Float32, Int32, Table, Vec, floors, lower, prefetch, upper
from ..base.vectors import ZERO, both, boxes_meet
from ..state.grid import GridLevel
from ..state.rows import detail_of, row_of
from ..state.world import World
from .cells import (
    FIRST_CELL,
    FIRST_COLUMN,
    FIRST_ROW,
    PLACE_BITS,
    ROW_BITS,
    TAG_BITS,
    bucket_of,
    is_flat,
    tag_of,
)
from .columns import fill_columns, meeting_bits, note_search, search_bits
from .proxies import high_of, low_of, owner_of, proxy_of

LEVEL_PATH = 1e-200
"""A path that rises less than this is level: dividing by its rise could overflow."""


@inline
def _is_found(world: World, level: GridLevel, number: int, low: Vec, high: Vec) -> bool:
    """An entry is out of date once its proxy has gone to another layer."""
    proxy = proxy_of(world, number)
    meets = boxes_meet(low_of(proxy), high_of(proxy), low, high)
    return meets & (proxy.grid_layer == level.grid_layer)


@inline
def cells_under(level: GridLevel, low: Vec, high: Vec) -> float:
    """About how many buckets or entries a search of these bounds reads."""
    span = (lower(high, level.high) - upper(low, level.low)) * level.scale
    return min((span.x + 2.0) * (span.y + 2.0), float(level.count))


@inline
def _scan(world: World, level: GridLevel, low: Vec, high: Vec, found: Table[Int32]) -> None:
    note_search(world, level, level.count)
    for first in range(0, level.count, EIGHT):
        bits = search_bits(world, level, first, level.count, low, high)
        while bits:
            index, bits = first + lowest_bit(bits), bits & bits - 1
            entry = level.entries[index]
            if entry.tag & FIRST_CELL == FIRST_CELL and _is_found(
                world, level, entry.row, low, high
            ):
                found.append(entry.row)


@inline
def _search_cells(world: World, level: GridLevel, low: Vec, high: Vec, found: Table[Int32]) -> bool:
    """False, with nothing done, if it would be quicker to scan."""
    inner_low = upper(low - both(level.slack), level.low)
    inner_high = lower(high + both(level.slack), level.high)
    (left, bottom), (right, top) = floors(inner_low * level.scale), floors(inner_high * level.scale)
    if right - left > min(level.stride, TAG_BITS) or 2 * (top - bottom + 1) > min(
        level.count, TAG_BITS
    ):
        return False
    for y in range(bottom, top + 1 if left <= right else bottom):
        bucket, tag = bucket_of(level, left, y), tag_of(level, left, y)
        stop = level.starts[bucket + right - left + 1]
        note_search(world, level, stop - level.starts[bucket])
        for first in range(level.starts[bucket], stop, EIGHT):
            bits, count = search_bits(world, level, first, stop, low, high), len(found)
            found.resize(count + EIGHT)
            while bits:
                index, bits = first + lowest_bit(bits), bits & bits - 1
                entry = level.entries[index]
                differs, found[count] = entry.tag ^ tag, entry.row
                count += (
                    _is_found(world, level, entry.row, low, high)
                    & (differs & ROW_BITS == 0)
                    & ((entry.tag & FIRST_ROW != 0) | (y == bottom))
                    & ((entry.tag & FIRST_COLUMN != 0) | (differs & PLACE_BITS == 0))
                )
            found.resize(count)
    return True


@wide
def _find_in_buckets(
    world: World, level: GridLevel, low: Vec, high: Vec, found: Table[Int32]
) -> None:
    if not _search_cells(world, level, low, high, found):
        _scan(world, level, low, high, found)


@kernel
def find_in_level(world: World, level: GridLevel, low: Vec, high: Vec, found: Table[Int32]) -> None:
    """Add to `found`, once each, the rows and slices whose bounds meet these."""
    if not is_flat(level):
        _find_in_buckets(world, level, low, high, found)
        return
    for first in range(0, level.count, EIGHT):
        bits = meeting_bits(level, first, level.count, low, high)
        while bits:
            number, bits = level.entries[first + lowest_bit(bits)].row, bits & bits - 1
            if _is_found(world, level, number, low, high):
                found.append(number)


@kernel
def merge_slices(world: World, found: Table[Int32]) -> None:
    """Replace the slices among `found` by their rows, once each."""
    count = 0
    for number in found:
        index = owner_of(world, number)
        if not world.grid.proxies[index].seen:
            world.grid.proxies[index].seen = True
            found[count] = index
            count += 1
    found.resize(count)
    forget_found(world, found)


@inline
def find_in_bounds(
    world: World, grid_layers: int, low: Vec, high: Vec, found: Table[Int32]
) -> None:
    """Make `found` the rows on some grid layers whose bounds meet these, in no order."""
    found.clear()
    for level in world.grid.live:
        if grid_layers >> level.grid_layer & 1 and boxes_meet(low, high, level.low, level.high):
            find_in_level(world, level, low, high, found)
    if len(world.grid.slices):
        merge_slices(world, found)


@inline
def may_find(world: World, grid_layers: int, low: Vec, high: Vec) -> bool:
    """False if `find_in_bounds` would find nothing, as far as can be told with no call."""
    for level in world.grid.live:
        if grid_layers >> level.grid_layer & 1:
            if not is_flat(level):
                return True
            for first in range(0, level.count, EIGHT):
                if meeting_bits(level, first, level.count, low, high):
                    return True
    return False


@inline
def clearing_at(world: World, grid_layers: int, point: Vec) -> tuple[Vec, Vec]:
    """A box round a point in which those layers have nothing. It is empty unless they hold little.

    Each proxy cuts the box off on the side where it is furthest from the point.
    """
    low, high = both(-FAR), both(FAR)
    for level in world.grid.live:
        if grid_layers >> level.grid_layer & 1:
            if not is_flat(level):
                return both(FAR), both(-FAR)
            for number in level.rows:
                near, far = low_of(proxy_of(world, number)), high_of(proxy_of(world, number))
                above, below = near - point, point - far
                widest = max(max(above.x, above.y), max(below.x, below.y))
                if widest == above.x:
                    high = lower(high, Vec(near.x, FAR))
                elif widest == above.y:
                    high = lower(high, Vec(FAR, near.y))
                else:
                    low = upper(low, Vec(far.x, -FAR) if widest == below.x else Vec(-FAR, far.y))
    return low, high


@inline
def _lanes(column: Table[Float32], first: int) -> Lanes:
    return Lanes(column[first], column[first + 1], column[first + 2], column[first + 3])


@inline
def _take(level: GridLevel, index: int, wanted: int, found: Table[Int32], count: int) -> int:
    found[count] = level.entries[index].row
    return count + wanted


@inline
def _take_crossed(
    level: GridLevel, runs: Table[Int32], start: Vec, delta: Vec, half: Vec, found: Table[Int32]
) -> None:
    """Find the entries whose bounds are not wholly to one side of the path, or beyond its ends."""
    middle, run = start + delta * 0.5, upper(delta, -delta)
    extent, count = run * 0.5 + half, len(found)
    found.resize(count + LANES * len(runs))
    for index in runs:
        left, right = _lanes(level.lefts, index) - middle.x, _lanes(level.rights, index) - middle.x
        bottom, top = _lanes(level.bottoms, index) - middle.y, _lanes(level.tops, index) - middle.y
        width, height = right - left + half.x * 2.0, top - bottom + half.y * 2.0
        aside = abs((left + right) * delta.y - (bottom + top) * delta.x)
        near = (greatest(left, -right) <= extent.x) & (greatest(bottom, -top) <= extent.y)
        bits = bits_of(near & (aside <= width * run.y + height * run.x))
        count = _take(level, index, bits & 1, found, count)
        count = _take(level, index + 1, bits >> 1 & 1, found, count)
        count = _take(level, index + 2, bits >> 2 & 1, found, count)
        count = _take(level, index + 3, bits >> 3, found, count)
    found.resize(count)


@inline
def _add_run(runs: Table[Int32], first: int, stop: int) -> None:
    """The last four may go past its end. What they find there is near the path, or is dropped."""
    for index in range(first, stop, LANES):
        runs.append(index)


@inline
def _list_runs(level: GridLevel, start: Vec, delta: Vec, half: Vec, runs: Table[Int32]) -> None:
    """The path crosses each row of cells in one run. List the first entry of every four in those.

    One that crosses more rows than the level has entries reads the entries instead.
    """
    reach, end = half + both(level.slack), start + delta
    low = upper(lower(start, end) - reach, level.low)
    high = lower(upper(start, end) + reach, level.high)
    bottom, top = floors(Vec(low.y, high.y) * level.scale)
    runs.clear()
    scanning = is_flat(level) or top - bottom > level.count
    per_height = 1.0 / (delta.y if abs(delta.y) > LEVEL_PATH else LEVEL_PATH)
    for y in range(bottom, bottom if scanning else top + 1):
        enter = (y * level.size - reach.y - start.y) * per_height
        leave = ((y + 1) * level.size + reach.y - start.y) * per_height
        shares = upper(ZERO, lower(Vec(enter, leave), both(1.0)))
        across = both(start.x) + shares * delta.x
        least, most = min(across.x, across.y) - reach.x, max(across.x, across.y) + reach.x
        left, right = floors(Vec(max(least, low.x), min(most, high.x)) * level.scale)
        scanning = right - left > level.stride
        if scanning:
            break
        bucket = bucket_of(level, left, y)
        _add_run(runs, level.starts[bucket], level.starts[bucket + max(right - left + 1, 0)])
    if scanning:
        runs.clear()
        _add_run(runs, 0, level.count)


@wide
def find_along(
    world: World, level: GridLevel, start: Vec, delta: Vec, half: Vec, found: Table[Int32]
) -> None:
    """Add to `found` the rows that a box of size 2 × `half` passes over, if it lacks them.

    Call `forget_found` once the whole path has been searched.
    """
    if not level.has_columns:
        fill_columns(world, level)
    count = len(found)
    _list_runs(level, start, delta, half, world.grid.runs)
    _take_crossed(level, world.grid.runs, start, delta, half, found)
    for number in range(count, len(found)):
        if proxy_of(world, found[number]).grid_layer != level.grid_layer:
            continue
        index = owner_of(world, found[number])
        prefetch(row_of(world, index))
        prefetch(detail_of(world, index))
        proxy = world.grid.proxies[index]
        if not proxy.seen:
            proxy.seen = True
            found[count] = index
            count += 1
    found.resize(count)


@inline
def forget_found(world: World, found: Table[Int32]) -> None:
    for index in found:
        world.grid.proxies[index].seen = False
