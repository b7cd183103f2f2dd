"""Lists the pairs that holding tries, and keeps them from round to round.

A stray's pairs are those whose proxies meet its own, so they last until it outgrows that. Each
keeps the gap that it began the step with, which clears most of them with no sweep.
"""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Int32, Table, prefetch, prefetch_later
from ..base.vectors import both, dot, is_zero, length, unit
from ..broad.crowding import cover_of
from ..broad.heaps import without_own_heap
from ..broad.lookup import find_in_bounds
from ..broad.pairs import insert_outgrown
from ..broad.proxies import high_of, low_of
from ..broad.static_pairs import add_pair, layers_meet
from ..search.meeting import outer_radius, overlap_at_start
from ..state.bodies import DYNAMIC, VOID
from ..state.grid import DYNAMIC_LAYERS
from ..state.rows import entity_of, flags_of, pivot_of, row_of, start_of
from ..state.solver import Neighbours
from ..state.world import World
from .strays import stray_of

HEAPED_COVER = 5
"""A body whose middle is in this many others is in a heap, which could hardly spread if held."""

ROOM = 1.0
"""The slow moves by which the proxy of a body that has been shoved out of it is widened."""


@inline
def may_be_held(world: World, a: int, b: int) -> bool:
    """One that lies in no other body, as a wall or a bullet does, is no part of a heap."""
    first, second = row_of(world, a), row_of(world, b)
    solid = first.flags & second.flags & DYNAMIC != 0 and not (first.flags | second.flags) & VOID
    own, other = cover_of(world, a), cover_of(world, b)
    is_heaped = min(own, other) > 0 and max(own, other) >= HEAPED_COVER
    return solid and not is_heaped and layers_meet(first, second)


@inline
def add_neighbours(world: World, a: int, b: int) -> Neighbours:
    """On no list. Grids find a pair either way round, and rounding must not depend on which.

    Until its depth is needed, its room is the gap between two discs that hold the bodies.
    """
    pair = world.solver.neighbours.push()
    pair.a, pair.b = (a, b) if entity_of(world, a) < entity_of(world, b) else (b, a)
    apart = pivot_of(world, pair.a) - stray_of(world, pair.a).move
    apart -= pivot_of(world, pair.b) - stray_of(world, pair.b).move
    pair.depth, pair.axis = FAR, unit(apart)
    pair.room = length(apart) - outer_radius(world, a) - outer_radius(world, b)
    return pair


@inline
def next_of(pair: Neighbours, index: int) -> int:
    """The place of the next in a row's list, or -1."""
    return pair.next_of_a if pair.a == index else pair.next_of_b


@inline
def _forget_all(world: World) -> None:
    world.solver.neighbours.clear()
    for index in world.solver.strayed:
        stray = world.solver.strays[index]
        stray.first_pair, stray.met_by, stray.has_searched = -1, -1, False


@kernel
def _find_near(world: World, index: int) -> None:
    proxy = world.grid.proxies[index]
    slack = both(2.0 * world.grid.calm)  # a body that hasn't strayed may be so far out of its proxy
    layers = without_own_heap(world, DYNAMIC_LAYERS, row_of(world, index).shape.group)
    find_in_bounds(world, layers, low_of(proxy) - slack, high_of(proxy) + slack, world.solver.found)


@kernel
def pair_strays(world: World) -> None:
    """Fill `solver.near`, with no lists. It has a pair of two strays both ways round."""
    solver = world.solver
    solver.near.clear()
    for index in solver.strayed:
        if flags_of(world, index) & DYNAMIC:
            _find_near(world, index)
            for other in solver.found:
                prefetch(row_of(world, other))
                prefetch(start_of(world, other))
                add_pair(solver.near, index, other)


@kernel
def _search(world: World, index: int) -> None:
    solver = world.solver
    if len(solver.neighbours) > world.settings.max_pairs:
        _forget_all(world)
    number = solver.strays[index].first_pair
    while number >= 0:
        pair = solver.neighbours[number]
        solver.strays[pair.a + pair.b - index].met_by, number = index, next_of(pair, index)
    _find_near(world, index)
    for other in solver.found:
        is_new = other != index and stray_of(world, other).met_by != index
        if is_new and may_be_held(world, index, other):
            pair = add_neighbours(world, index, other)
            first, second = solver.strays[pair.a], solver.strays[pair.b]
            pair.next_of_a, pair.next_of_b = first.first_pair, second.first_pair
            first.first_pair = second.first_pair = len(solver.neighbours) - 1
    solver.strays[index].has_searched = True


@inline
def first_neighbours(world: World, index: int) -> int:
    """The place of the first of a stray's pairs, or -1."""
    if not world.solver.strays[index].has_searched:
        _search(world, index)
    return world.solver.strays[index].first_pair


@kernel
def cover_motions(world: World, rows: Table[Int32], room: float) -> None:
    """See that some strays' proxies hold the motion that they have now."""
    world.solver.found.clear()
    insert_outgrown(world, rows, room, world.solver.found)
    for index in world.solver.found:
        world.solver.strays[index].has_searched = False


@inline
def depth_at_start(world: World, pair: Neighbours) -> float:
    """It is negative for a gap, of which it may give only a part."""
    if pair.depth == FAR:
        pair.depth, pair.axis = overlap_at_start(world, pair.a, pair.b)
        pair.room = -pair.depth
    return pair.depth


@inline
def has_no_room(world: World, pair: Neighbours) -> bool:
    """False if the two can't close by their room at any time in the step."""
    a, b = world.solver.strays[pair.a], world.solver.strays[pair.b]
    move = a.move - b.move
    closing = length(move) if is_zero(pair.axis) else max(-dot(move, pair.axis), 0.0)
    return closing + a.swung + b.swung > pair.room


@wide
def list_cramped(world: World) -> None:
    """Fill `solver.found` with the pairs that have no room, of all that this round has moved.

    When many have moved, reading every pair in order is quicker than following their lists.
    """
    solver, found, count = world.solver, world.solver.found, 0
    found.resize(len(solver.neighbours))
    for number in range(len(found)):
        pair, found[count] = solver.neighbours[number], number
        prefetch_later(pair)
        latest = max(solver.strays[pair.a].round, solver.strays[pair.b].round)
        count += (latest == solver.round) & has_no_room(world, pair)
    found.resize(count)
