"""Fits the proxies of the movers, and lists them by what they need."""

from typing import NamedTuple

from ..base.bounds import corners_of, read_bounds, round_bounds, same_bounds, write_bounds
from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Vec, lower, prefetch_later, upper
from ..base.tolerances import FLOAT32_ERROR
from ..base.vectors import ZERO, both, dot
from ..state.bodies import (
    DYNAMIC,
    JOINTED,
    KINEMATIC,
    PROJECTILE,
    RIGID,
    ROTATES,
    SENSOR,
    WALKS,
)
from ..state.grid import DYNAMIC_LAYER, LEVELS, STILL_LAYER, SWEEPING, UNMOVED, Proxy
from ..state.rows import flags_of, move_of, row_of, spun_by, start_of, swings_far
from ..state.world import World
from .proxies import cover_turn, disc_corners, dynamic_corners, travel_of, update_bounds

SLOW_PATH_ROWS = 32
"""How many rows go the long way once a short path has turned its first away."""

SHORT_MOVE = 6.0
"""A fast body whose move is this short is swept against terrain only if its bounds meet some."""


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
    low: Vec  # of the listed
    high: Vec
    largest: Vec  # their greatest width and height


@inline
def _covering(tally: Tally, more: int, low: Vec, high: Vec, size: Vec) -> Tally:
    """With more listed."""
    low, high, size = lower(tally.low, low), upper(tally.high, high), upper(tally.largest, size)
    return Tally(tally.listed + more, tally.still, tally.unmoved, low, high, size)


@inline
def _take(proxy: Proxy, low: Vec, high: Vec) -> bool:
    """False, with nothing done, if its bounds are as they were."""
    bounds = round_bounds(low, high)
    if same_bounds(bounds, read_bounds(proxy)):
        return False
    write_bounds(proxy, bounds)
    proxy.grid_layer, proxy.level = DYNAMIC_LAYER, 0
    proxy.marks &= ~(SWEEPING | UNMOVED)
    return True


@inline
def _fit_dynamic(world: World, index: int, calm: bool, may_last: bool, tally: Tally) -> Tally:
    proxy, (low, high) = world.grid.proxies[index], dynamic_corners(world, index, calm)
    world.grid.levels[DYNAMIC_LAYER * LEVELS].rows[tally.listed] = index
    if not _take(proxy, low, high):
        proxy.marks = proxy.marks & ~(SWEEPING | UNMOVED) | may_last * UNMOVED
        stays = may_last and proxy.grid_layer == STILL_LAYER
        still, unmoved = tally.still + stays, tally.unmoved + may_last
        tally = Tally(tally.listed, still, unmoved, tally.low, tally.high, tally.largest)
        if stays:
            return tally
        proxy.grid_layer, proxy.level = DYNAMIC_LAYER, 0
    return _covering(tally, 1, low, high, high - low)


@inline
def _fit_any(world: World, index: int, tally: Tally) -> Tally:
    grid, flags, move = world.grid, flags_of(world, index), move_of(world, index)
    fast, short = is_fast(world, index, move), dot(move, move) <= SHORT_MOVE * SHORT_MOVE
    grid.proxies[index].marks &= ~(SWEEPING | UNMOVED)
    if flags & DYNAMIC:
        travel = travel_of(world, index)
        grid.swift += travel > grid.thinnest
        # A joint may start or stop keeping two bodies apart, so their pair mustn't last.
        tally = _fit_dynamic(world, index, travel <= grid.calm, not flags & JOINTED, tally)
        fast &= not short
        if flags & RIGID:
            grid.rigid = True
            fast |= flags & ROTATES != 0 and world.step.moved and swings_far(world, index)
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
    """`_fit_any` for a run of plain bodies. It gives the run's end."""
    movers, moved, grid = world.bodies.movers, world.step.moved, world.grid
    calm, thinnest = grid.calm * grid.calm, grid.thinnest * grid.thinnest
    for number in range(first, stop):
        index = movers[number]
        row, start = row_of(world, index), start_of(world, index)
        prefetch_later(row)
        prefetch_later(start)
        move = row.position - start.position
        square = dot(move, move) if moved else 0.0
        if row.flags & (DYNAMIC | RIGID | WALKS) != DYNAMIC:
            return number, tally
        tally = _fit_dynamic(world, index, square <= calm, True, tally)
        if square > thinnest:
            grid.swift += 1
            if square > SHORT_MOVE * SHORT_MOVE and is_fast(world, index, move):
                grid.proxies[index].marks |= SWEEPING
                grid.sweepers.append(index)
    return stop, tally


@inline
def _fit_slow_discs(world: World, first: int, tally: Tally) -> tuple[int, Tally]:
    """The same for round bodies that move a little. It covers their centres, which come sooner."""
    movers, stop = world.bodies.movers, first
    rows, listed = world.grid.levels[DYNAMIC_LAYER * LEVELS].rows, tally.listed - first
    least, most, half, calm = both(FAR), both(-FAR), ZERO, world.grid.calm * world.grid.calm
    for number in range(first, len(movers)):
        index = rows[listed + number] = movers[number]
        row, start = row_of(world, index), start_of(world, index)
        prefetch_later(row)
        prefetch_later(start)
        move, flags = row.position - start.position, row.flags & (DYNAMIC | RIGID | WALKS)
        if (flags != DYNAMIC) | (dot(move, move) > calm) | (not row.shape.is_round):
            break
        low, high = disc_corners(row)
        if not _take(world.grid.proxies[index], low, high):
            break
        least, most = lower(least, row.position), upper(most, row.position)
        half, stop = upper(half, row.shape.padded_half), number + 1
    half += upper(upper(-least, most), ZERO) * FLOAT32_ERROR  # as `disc_corners` pads
    return stop, _covering(tally, stop - first, least - half, most + half, half * 2.0)


@wide
def fit_movers(world: World) -> tuple[int, int, float]:
    """List the dynamic bodies on the finest level, and have it cover them.

    It gives a tally's `still` and `unmoved`, and the longest side of a listed proxy.
    """
    grid, movers, number = world.grid, world.bodies.movers, 0
    finest, tally = grid.levels[DYNAMIC_LAYER * LEVELS], Tally(0, 0, 0, both(FAR), both(-FAR), ZERO)
    finest.rows.resize(len(movers))
    for listed in (grid.driven, grid.projectiles, grid.sweepers):
        listed.clear()
    grid.rigid, grid.spinning, grid.swift = False, False, 0
    while number < len(movers):
        stop = len(movers)
        if flags_of(world, movers[number]) & (DYNAMIC | RIGID) == DYNAMIC:
            if grid.calm > 0.0:
                first, (number, tally) = number, _fit_slow_discs(world, number, tally)
                stop = min(number + (1 if number - first > 1 else SLOW_PATH_ROWS), stop)
            number, tally = _fit_plain(world, number, stop, tally)
        if number < stop:
            number, tally = number + 1, _fit_any(world, movers[number], tally)
    finest.rows.resize(tally.listed)
    finest.low, finest.high = corners_of(round_bounds(tally.low, tally.high))
    largest = tally.largest + upper(-tally.low, tally.high) * (2.0 * FLOAT32_ERROR)
    return tally.still, tally.unmoved, max(largest.x, largest.y)
