"""Fits the proxies of plain circles four at a time. They get the bits that `bounds_of` gives."""

from ..base.decorators import inline
from ..base.lanes import LANES, Lanes, VecLanes, bits_of, dots, four, greatest, least, spread, where
from ..base.memory import Vec, prefetch_later, read_bounds, round_bounds, same_bits, write_bounds
from ..base.tolerances import FLOAT32_ERROR, MARGIN
from ..base.tuning import SHORT_MOVE
from ..state.bodies import DYNAMIC, RIGID, WALKS, Row
from ..state.grid import DYNAMIC_LAYER, LEVELS, NO_LAYER, SWEEPING, UNMOVED
from ..state.rows import is_past_cache, row_of
from ..state.world import World


@inline
def _are_plain_discs(p: Row, q: Row, r: Row, s: Row) -> bool:
    if (p.flags | q.flags | r.flags | s.flags) & (RIGID | WALKS):
        return False
    if not p.flags & q.flags & r.flags & s.flags & DYNAMIC:
        return False
    return p.shape.is_disc & q.shape.is_disc & r.shape.is_disc & s.shape.is_disc


@inline
def _reach(centre: Lanes, radius: Lanes, back: Lanes) -> tuple[Lanes, Lanes]:
    """Along one axis."""
    low = centre - radius + least(back, spread(0.0))
    high = centre + radius + greatest(back, spread(0.0))
    pad = greatest(-low, high) * FLOAT32_ERROR + 0.5 * MARGIN
    return low - pad, high + pad


@inline
def _take(world: World, index: int, listed: int, low: Vec, high: Vec) -> bool:
    """False, with nothing done, if its bounds are as they were."""
    proxy, bounds = world.grid.proxies[index], round_bounds(low, high)
    if same_bits(bounds, read_bounds(proxy)):
        return False
    write_bounds(proxy, bounds)
    proxy.grid_layer, proxy.marks = NO_LAYER, proxy.marks & ~(SWEEPING | UNMOVED)
    world.grid.levels[DYNAMIC_LAYER * LEVELS].rows[listed] = index
    return True


@inline
def fit_discs(world: World, first: int, listed: int) -> int:
    """Fit and list a run of movers that need no sweep and aren't still. It gives the run's end."""
    movers, swept, listed = world.bodies.movers, world.grid.swept, listed - first
    for number in range(first, len(movers) - LANES + 1 if world.step.moved else first, LANES):
        a, b, c, d = movers[number], movers[number + 1], movers[number + 2], movers[number + 3]
        p, q, r, s = row_of(world, a), row_of(world, b), row_of(world, c), row_of(world, d)
        if is_past_cache(world):
            prefetch_later(p)
            prefetch_later(q)
            prefetch_later(r)
            prefetch_later(s)
        if not _are_plain_discs(p, q, r, s):
            return number
        centre = four(p.position, q.position, r.position, s.position)
        starts = world.bodies.starts
        back = (
            four(starts[a].position, starts[b].position, starts[c].position, starts[d].position)
            - centre
        )
        slow = Lanes(p.shape.slow_move, q.shape.slow_move, r.shape.slow_move, s.shape.slow_move)
        fast = dots(back, back) > slow * slow
        if bits_of(fast & (dots(back, back) > SHORT_MOVE * SHORT_MOVE)):
            return number
        back = back if swept else where(fast, back, VecLanes(spread(0.0), spread(0.0)))
        radius = Lanes(p.shape.half.x, q.shape.half.x, r.shape.half.x, s.shape.half.x)
        left, right = _reach(centre.x, radius, back.x)
        bottom, top = _reach(centre.y, radius, back.y)
        low, high = VecLanes(left, bottom), VecLanes(right, top)
        if not _take(world, a, listed + number, low[0], high[0]):
            return number
        if not _take(world, b, listed + number + 1, low[1], high[1]):
            return number + 1
        if not _take(world, c, listed + number + 2, low[2], high[2]):
            return number + 2
        if not _take(world, d, listed + number + 3, low[3], high[3]):
            return number + 3
        first = number + LANES
    return first
