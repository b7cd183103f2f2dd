"""Thins the broad phase's pairs out, as they come, to those that may make a contact."""

from ..base.bounds import bounds_meet
from ..base.decorators import inline, kernel, wide
from ..base.limits import LOOKED_AT_PAIRS
from ..base.memory import Vec, prefetch
from ..base.tolerances import GATHER_MARGINS
from ..base.tuning import UNFILTERED_PAIRS, WORD
from ..base.vectors import both, length, rotate
from ..geometry.placement import is_clear_of
from ..geometry.tiles import is_open_space
from ..state.bodies import ASLEEP, DYNAMIC, MOVES, ROTATES, SENSOR, TERRAIN
from ..state.fault import TOO_MANY_PAIRS, report_fault
from ..state.grid import NEAR_TERRAIN, SWEEPING
from ..state.rows import (
    are_kept_apart,
    detail_of,
    discs_meet,
    discs_pass,
    entity_of,
    flags_of,
    is_fast_pair,
    is_past_cache,
    move_of,
    row_of,
    spun_by,
    start_of,
    swing_radius,
)
from ..state.shapes import TILES
from ..state.world import World
from .crowding import count_covers, thin_pairs, thins_crowds
from .fitting import is_fast
from .proxies import bounds_at, bounds_of
from .static_pairs import keep_pairs, layers_meet

PAIRS_AHEAD = 60
"""How many candidate pairs ahead a loop fetches rows, which have left every cache by then."""


@inline
def fetch_ahead(world: World, number: int, moves: bool) -> None:
    """Start to fetch a later pair's rows. In a large world, most of the time is that wait."""
    candidates = world.pairs.candidates
    if is_past_cache(world):
        pair = candidates[min(number + PAIRS_AHEAD, len(candidates) - 1)]
        prefetch(row_of(world, pair.a))
        prefetch(row_of(world, pair.b))
        if moves:
            prefetch(start_of(world, pair.a))
            prefetch(start_of(world, pair.b))


@kernel
def _stays_clear(world: World, body: int, other: int) -> bool:
    """Whether a body is far from a shape all through the step, though it is within its bounds.

    Most are, in a room or a drum that is one compound, or on a tile map.
    """
    row, terrain = row_of(world, body), row_of(world, other)
    travel = length(move_of(world, body)) + 2.0 * length(move_of(world, other))
    if spun_by(world, other) != 0.0:
        travel += abs(spun_by(world, other)) * swing_radius(terrain.shape)
    if row.flags & ROTATES:
        travel += abs(detail_of(world, body).turned) * row.shape.swing
    size = length(row.shape.centre) + length(row.shape.half)
    reach = both(size + travel + GATHER_MARGINS * row.shape.margin)
    if terrain.shape.kind == TILES:
        return is_open_space(world, other, row.position - reach, row.position + reach)
    turn = detail_of(world, other).turn
    centre = rotate(row.position - terrain.position, Vec(turn.x, -turn.y))
    return is_clear_of(terrain.shape, centre, reach)


@kernel
def _note_obstacle(world: World, body: int, other: int) -> None:
    """Mark a dynamic body that has terrain near it, or something fast that it must be swept by."""
    proxy = world.grid.proxies[body]
    if flags_of(world, body) & ASLEEP:
        return
    world.pairs.near_sensors |= flags_of(world, other) & SENSOR != 0
    is_new = flags_of(world, other) & TERRAIN != 0 and not proxy.marks & NEAR_TERRAIN
    if is_new and not _stays_clear(world, body, other):
        proxy.marks |= NEAR_TERRAIN
        world.pairs.near_terrain.append(body)
    relative = move_of(world, body) - move_of(world, other)
    if not proxy.marks & SWEEPING and is_fast(world, body, relative):
        # Its proxy may be wider than this, by an amount that no result may depend on.
        own = bounds_of(world, body, is_fast(world, body, move_of(world, body)))
        if not flags_of(world, other) & MOVES or bounds_meet(own, bounds_at(world, other, False)):
            proxy.marks |= SWEEPING
            world.grid.sweepers.append(body)


@inline
def _passes(world: World, first: int, second: int, lasting: bool) -> bool:
    """Whether a pair goes on to the narrow phase. A `lasting` one is kept for later steps too.

    A dynamic body meets all its terrain at once, so those pairs become a mark on the body.
    """
    a, b = row_of(world, first), row_of(world, second)
    if not layers_meet(a, b) or are_kept_apart(world, first, second):
        return False
    world.pairs.count += 1
    if not (a.flags ^ b.flags) & DYNAMIC:
        # Two dynamic bodies are paired again if either is moved, so a pair that is apart can go.
        near = lasting | (a.flags & DYNAMIC == 0) | discs_meet(a, b)
        fast = world.grid.swift > 0 and is_fast_pair(world, first, second)
        if world.grid.mostly_swift:
            fast &= discs_pass(world, first, second, 0.0)
        return near | fast
    if a.flags & DYNAMIC:
        _note_obstacle(world, first, second)
    else:
        _note_obstacle(world, second, first)
    with_terrain = (a.flags | b.flags) & TERRAIN != 0
    world.pairs.with_terrain += with_terrain
    return not with_terrain


@inline
def keeps_still_pairs(world: World) -> bool:
    """Whether the still layer's pairs last from step to step. A crowd's would be too many."""
    return world.grid.still_rows > 0 and not world.pairs.relisted


@wide
def filter_pairs(world: World) -> None:
    """Thin the newest pairs out by layer, and further if they are very many."""
    pairs, candidates, most = world.pairs, world.pairs.candidates, world.settings.max_pairs
    kept = known = pairs.filtered
    lasting = keeps_still_pairs(world) and not pairs.still_listed  # the still layer's own
    for first in range(pairs.filtered, len(candidates), WORD):
        bits = 0
        for number in range(first, min(first + WORD, len(candidates))):
            fetch_ahead(world, number, world.grid.swift > 0)
            pair = candidates[number]
            bits |= _passes(world, pair.a, pair.b, lasting) << number - first
        kept = keep_pairs(candidates, kept, first, bits)
    if len(candidates) == 0:
        return
    last = candidates[max(kept - 1, 0)]
    culprit = last.a if flags_of(world, last.a) & MOVES else last.b
    candidates.resize(kept)
    if pairs.counting:
        count_covers(world)
        candidates.clear()
    elif not lasting and (thins_crowds(world) or kept > most // 2):
        thin_pairs(world, known)
    pairs.filtered = len(candidates)
    too_many = pairs.filtered + pairs.with_terrain > most or pairs.count > LOOKED_AT_PAIRS * most
    if too_many and not world.fault.kind:
        report_fault(world.fault, TOO_MANY_PAIRS, entity_of(world, culprit))


@inline
def overflowed(world: World) -> bool:
    if len(world.pairs.candidates) > world.pairs.filtered + UNFILTERED_PAIRS:
        filter_pairs(world)
    return world.fault.kind != 0
