"""Thins the broad phase's pairs out, as they come, to those that may make a contact."""

from ..base.decorators import inline, kernel
from ..base.memory import prefetch
from ..base.tuning import LOOK_AHEAD, UNFILTERED_PAIRS
from ..state.bodies import ASLEEP, DYNAMIC, TERRAIN
from ..state.fault import TOO_MANY_PAIRS, report_fault
from ..state.grid import NEAR_TERRAIN, SWEEPING
from ..state.rows import are_kept_apart, entity_of, flags_of, move_of, row_of
from ..state.world import World
from .static_pairs import layers_meet
from .update import is_fast


@inline
def fetch_ahead(world: World, number: int) -> None:
    """Start to fetch a later pair's rows. In a large world, most of the time is that wait."""
    candidates = world.pairs.candidates
    pair = candidates[min(number + LOOK_AHEAD, len(candidates) - 1)]
    prefetch(row_of(world, pair.a))
    prefetch(row_of(world, pair.b))


@inline
def _note_obstacle(world: World, body: int, other: int) -> None:
    """Mark a dynamic body that has terrain near it, or something fast that it must be swept by."""
    proxy = world.grid.proxies[body]
    if flags_of(world, body) & ASLEEP:
        return
    if flags_of(world, other) & TERRAIN and not proxy.marks & NEAR_TERRAIN:
        proxy.marks |= NEAR_TERRAIN
        world.pairs.near_terrain.append(body)
    relative = move_of(world, body) - move_of(world, other)
    if not proxy.marks & SWEEPING and is_fast(world, body, relative):
        proxy.marks |= SWEEPING
        world.grid.sweepers.append(body)


@kernel
def filter_pairs(world: World) -> None:
    """Thin the newest pairs out by layer.

    A dynamic body meets all its terrain at once, so those pairs become a mark on the body.
    """
    pairs, candidates = world.pairs, world.pairs.candidates
    kept = pairs.filtered
    for index in range(kept, len(candidates)):
        fetch_ahead(world, index)
        first, second = candidates[index].a, candidates[index].b
        a, b = row_of(world, first), row_of(world, second)
        if not layers_meet(a, b) or are_kept_apart(world, first, second):
            continue
        pairs.count += 1
        if (a.flags ^ b.flags) & DYNAMIC:
            if a.flags & DYNAMIC:
                _note_obstacle(world, first, second)
            else:
                _note_obstacle(world, second, first)
            if (a.flags | b.flags) & TERRAIN:
                continue
        candidates[kept].a, candidates[kept].b = first, second
        kept += 1
    candidates.resize(kept)
    pairs.filtered = kept
    if pairs.count > world.settings.max_pairs and not world.fault.kind:
        crowded = candidates[kept - 1].a if kept else pairs.near_terrain[0]
        report_fault(world.fault, TOO_MANY_PAIRS, entity_of(world, crowded))


@inline
def overflowed(world: World) -> bool:
    if len(world.pairs.candidates) > world.pairs.filtered + UNFILTERED_PAIRS:
        filter_pairs(world)
    return world.fault.kind != 0
