"""Gathers the pieces that the probe may meet, and pairs them with its own."""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR, MAX_CELLS_UNDER, MAX_PIECE_PAIRS, MAX_PIECES_MET
from ..base.memory import Int32, Table, Vec, lower, upper
from ..base.sorting import add_key, sort_keys
from ..base.tolerances import FLOAT32_ERROR, GATHER_MARGINS
from ..base.vectors import ZERO, both, boxes_meet, dot, length
from ..broad.lookup import clearing_at, find_in_bounds, may_find
from ..broad.proxies import high_of, low_of, marks_of, proxy_now
from ..geometry.placement import clear_others, drop_others, place_row, probe_body, seek_within
from ..geometry.separation import separation
from ..geometry.tiles import cell_origin, is_open_space, may_be_solid, place_cell, span_of_cells
from ..state.bodies import KINEMATIC, ROTATES
from ..state.grid import DRIVEN_LAYER, NEAR_TERRAIN, STATIC_TIERS, Proxy
from ..state.parts import end_of_part, surface_of
from ..state.probe import PlacedPiece, part_of
from ..state.rows import (
    centroid_of,
    entity_of,
    flags_of,
    move_of,
    row_of,
    spun_by,
    surface_velocity,
    swing_radius,
)
from ..state.shapes import CONCAVE_ARC, TILES
from ..state.world import World
from .filter import (
    DROPPING,
    LOOK_BACK,
    TWO_WAY,
    Filter,
    admits,
    faces_up,
    grid_layers_for,
    is_passing_through,
    pair_filter,
    pieces_meet,
    place_of,
    turn_of,
)

_TERRAIN_LAYERS = STATIC_TIERS | 1 << DRIVEN_LAYER

FIRST_OVERLAP = -1
"""The budget of a gathering that stops as soon as the probe overlaps anything."""


@kernel
def has_terrain(world: World, low: Vec, high: Vec) -> bool:
    """Whether some bounds meet the proxy of terrain or a sensor. Empty tiles don't count."""
    if not may_find(world, _TERRAIN_LAYERS, low, high):
        return False
    find_in_bounds(world, _TERRAIN_LAYERS, low, high, world.neighbourhood.found)
    for index in world.neighbourhood.found:
        if not is_open_space(world, index, low, high):
            return True
    return False


@kernel
def drift_near(world: World, centre: Vec, reach: float, found: Table[Int32]) -> float:
    """The furthest that the surface of any kinematic body near a point goes in the step."""
    drift = 0.0
    find_in_bounds(world, 1 << DRIVEN_LAYER, centre - both(reach), centre + both(reach), found)
    for other in found:
        if flags_of(world, other) & KINEMATIC:
            row = row_of(world, other)
            radius = min(length(centre - row.position) + reach, swing_radius(row.shape))
            drift = max(drift, length(move_of(world, other)) + abs(spun_by(world, other)) * radius)
    return drift


@inline
def passes_near_anything(world: World, proxy: Proxy, shift: Vec) -> bool:
    """Whether a proxy, drawn out along a shift, meets any but a dynamic body's."""
    return has_terrain(
        world, low_of(proxy) + lower(shift, ZERO), high_of(proxy) + upper(shift, ZERO)
    )


@kernel
def swings_near_anything(world: World, index: int, shift: Vec) -> bool:
    """The same for a body that rotates, at any angle."""
    shape, centroid = row_of(world, index).shape, centroid_of(world, index)
    reach = both(length(shape.centroid - shape.centre) + length(shape.half) + shape.margin)
    return has_terrain(
        world, centroid - reach + lower(shift, ZERO), centroid + reach + upper(shift, ZERO)
    )


@wide
def _bounds_pass_terrain(world: World, index: int, shift: Vec) -> bool:
    return passes_near_anything(world, proxy_now(world, index), shift)


@inline
def _reach_of(world: World, index: int, shift: Vec) -> Vec:
    """Half of a box that holds a shifted body's proxy at any angle, and is quicker to find."""
    row = row_of(world, index)
    rounding = (abs(row.position) + both(row.shape.reach)) * (4.0 * FLOAT32_ERROR)
    return abs(shift) + both(row.shape.reach + row.shape.margin) + rounding


@kernel
def terrain_clearing(world: World, point: Vec) -> tuple[Vec, Vec]:
    return clearing_at(world, _TERRAIN_LAYERS, point)


@inline
def stays_in_clearing(world: World, index: int, shift: Vec, clearing: tuple[Vec, Vec]) -> bool:
    at, half = row_of(world, index).position, _reach_of(world, index, shift)
    room = lower(at - clearing[0], clearing[1] - at)
    return (half.x < room.x) & (half.y < room.y)


@inline
def may_meet_terrain(world: World, index: int, shift: Vec) -> bool:
    """A quick test, by bounds, of whether shifting a dynamic body could bring it to terrain."""
    if marks_of(world, index) & NEAR_TERRAIN:
        return True
    if length(shift) < row_of(world, index).shape.margin:
        return False
    at, half = row_of(world, index).position, _reach_of(world, index, shift)
    if not may_find(world, _TERRAIN_LAYERS, at - half, at + half):
        return False
    return _bounds_pass_terrain(world, index, shift)


@inline
def _holds_up(world: World, a: PlacedPiece, b: PlacedPiece, before: Vec, relative: Vec) -> bool:
    """Whether a one-way piece acts on the probe, which was at the shift `before`."""
    probe = world.probe
    normal = separation(probe, a, b, 0, ZERO, FAR).normal
    leaving = dot(relative, normal) * world.step.dt > world.probe.flat
    # A rotating body's corner may come down while its middle rises.
    leaving &= not flags_of(world, probe.row) & ROTATES
    if not leaving and faces_up(world, part_of(b), normal):
        return True
    if len(surface_of(world, part_of(b)).pieces) < 2:
        return False
    # The nearest face of a sliver may be one inside the shape, and a neighbour may push the probe
    # back in. So a piece also acts if the probe has come from above it.
    depth, normal, _ = separation(probe, a, b, 0, before, FAR)
    return depth <= world.probe.flat and faces_up(world, part_of(b), normal)


@kernel
def _pair_pieces(world: World, filter: Filter, index: int, first: int, budget: int) -> bool:
    """Add the pairs with one row's pieces, placed from `first` on. False if gathering must stop."""
    probe, near = world.probe, world.neighbourhood
    shift, pad = near.shift, both(near.margin)
    one_way = probe.others[first].one_way and not filter.options & TWO_WAY
    count, stop, relative, before = len(near.pairs), len(probe.others), ZERO, ZERO
    if one_way and filter.options & DROPPING:
        stop = first  # a query may ask for this, and has no row to judge by
    elif one_way:
        moved = move_of(world, probe.row) - move_of(world, index)
        relative = row_of(world, probe.row).velocity - surface_velocity(world, index, probe.origin)
        before = -moved if filter.options & LOOK_BACK else ZERO
        stop = first if is_passing_through(world, filter, index, first, before) else stop
    for other in range(first, stop):
        b = probe.others[other]
        for own in range(len(probe.own)):
            a = probe.own[own]
            if not boxes_meet(a.low + shift - pad, a.high + shift + pad, b.low, b.high):
                continue
            if not pieces_meet(world, filter, a, b):
                continue
            if one_way and not _holds_up(world, a, b, before, relative):
                continue
            for corner in range(a.count if b.kind == CONCAVE_ARC else 1):
                found = separation(probe, a, b, corner, shift, near.margin)
                if found.depth >= -near.margin or b.kind == CONCAVE_ARC:
                    pair = near.pairs.push()
                    pair.own, pair.other, pair.corner = own, other, corner
                    pair.depth, pair.normal, pair.arc_radius = found
                    if budget == FIRST_OVERLAP and found.depth > probe.tolerance:
                        return False
    if len(near.pairs) == count:
        drop_others(probe, first)
    return len(near.pairs) <= (MAX_PIECES_MET if budget == FIRST_OVERLAP else budget)


@kernel
def gather_part(world: World, filter: Filter, index: int, piece: int, budget: int) -> bool:
    """Add the pairs with the part of a row that begins with a piece. False if it stopped early."""
    probe, near, shape = world.probe, world.neighbourhood, row_of(world, index).shape
    first, at = len(probe.others), place_of(world, filter, index)
    if shape.kind != TILES:
        margin = near.margin
        if shape.one_way and probe.row >= 0:
            # Whether it is passing through is judged from where it stands, or stood.
            margin += length(near.shift) + length(move_of(world, probe.row) - move_of(world, index))
        place_row(world, index, piece, at, turn_of(world, filter, index), near.shift, ZERO, margin)
        return len(probe.others) == first or _pair_pieces(world, filter, index, first, budget)
    low, high = (
        probe.low + near.shift - both(near.margin),
        probe.high + near.shift + both(near.margin),
    )
    seek_within(probe, low, high)
    low, high = low - at - cell_origin(world, shape), high - at - cell_origin(world, shape)
    left, right = span_of_cells(shape, low.x, high.x, shape.columns)
    bottom, top = span_of_cells(shape, low.y, high.y, shape.rows)
    if left > right:
        return True
    if (right - left + 1.0) * (top - bottom + 1.0) > MAX_CELLS_UNDER:
        return False
    for number in range(top - bottom + 1):
        row = top - number if probe.y_down else bottom + number  # the first wins a tie
        for column in range(left, right + 1):
            if may_be_solid(world, shape, column, row):
                first = len(probe.others)
                place_cell(world, index, column, row, at)
                if len(probe.others) > first and not _pair_pieces(
                    world, filter, index, first, budget
                ):
                    return False
    return True


@inline
def _gather_row(world: World, filter: Filter, index: int, budget: int) -> bool:
    shape, piece = row_of(world, index).shape, 0
    while gather_part(world, filter, index, piece, budget):
        piece = end_of_part(shape, piece)
        if piece >= len(shape.pieces):
            return True
    return False


@kernel
def list_nearby(world: World, filter: Filter, shift: Vec, margin: float) -> None:
    """List, by entity, the rows near the shifted probe that it meets."""
    probe, near = world.probe, world.neighbourhood
    near.rows.items.clear()
    if filter.only >= 0:
        add_key(near.rows, 0, filter.only)
        return
    at, pad = probe.origin + shift, both(margin)
    low, high = at + probe.low - pad, at + probe.high + pad
    find_in_bounds(world, grid_layers_for(filter), low, high, near.found)
    for index in near.found:
        if admits(world, filter, index):
            add_key(near.rows, entity_of(world, index), index)
    if len(near.rows.items) > 1:
        sort_keys(near.rows)


@inline
def start_gathering(world: World, shift: Vec, margin: float) -> None:
    world.neighbourhood.shift, world.neighbourhood.margin = shift, margin
    world.neighbourhood.pairs.clear()
    clear_others(world.probe)


@inline
def forget_neighbourhood(world: World) -> None:
    """The piece pairs are incomplete, or their pieces are about to be overwritten."""
    world.neighbourhood.margin = -FAR


@kernel
def gather_listed(world: World, filter: Filter, shift: Vec, margin: float, budget: int) -> bool:
    """Make the piece pairs those with the listed rows. False if it stopped early."""
    start_gathering(world, shift, margin)
    for item in world.neighbourhood.rows.items:
        if not _gather_row(world, filter, item.index, budget):
            forget_neighbourhood(world)
            return False
    return True


@kernel
def gather(world: World, filter: Filter, shift: Vec, margin: float, budget: int) -> bool:
    """Make the piece pairs all that lie within `margin` of the shifted probe."""
    list_nearby(world, filter, shift, margin)
    return gather_listed(world, filter, shift, margin, budget)


@inline
def gather_near(world: World, filter: Filter, shift: Vec) -> bool:
    return gather(world, filter, shift, GATHER_MARGINS * world.probe.margin, MAX_PIECES_MET)


@kernel
def is_within(world: World, index: int, other: int, margin: float) -> bool:
    """Whether a row may be within a margin of another. It makes the first the probe."""
    probe_body(world, index, row_of(world, index).position)
    if not gather(world, pair_filter(other, TWO_WAY), ZERO, margin, MAX_PIECE_PAIRS):
        return True
    return deepest_pair(world)[0] >= -margin


@inline
def cover(world: World, filter: Filter, shift: Vec) -> None:
    """See that the piece pairs include all that the shifted probe touches or nearly touches."""
    if length(shift - world.neighbourhood.shift) + world.probe.margin > world.neighbourhood.margin:
        gather_near(world, filter, shift)


@inline
def deepest_pair(world: World) -> tuple[float, int]:
    """The greatest depth among the piece pairs, and which has it."""
    pairs, deepest, which = world.neighbourhood.pairs, -FAR, -1
    for number in range(len(pairs)):
        if pairs[number].depth > deepest:
            deepest, which = pairs[number].depth, number
    return deepest, which
