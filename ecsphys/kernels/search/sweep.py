"""Casts the probe along a path, through the grids and the tile maps."""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_CELLS_UNDER, MAX_STRIPS
from ..base.memory import Vec, lower, upper
from ..base.tolerances import CEILING, ROUNDING
from ..base.vectors import ZERO, both, boxes_meet, dot, is_zero, length, rotate, slab, swapped, unit
from ..broad.crowding import is_left_out
from ..broad.heaps import without_own_heap
from ..broad.lookup import find_along, forget_found
from ..geometry.cast import Cast, cast, cast_circles
from ..geometry.pieces import witness
from ..geometry.placement import clear_others, place_row, seek_within
from ..geometry.separation import INEXACT
from ..geometry.tiles import cell_origin, may_be_solid, place_cell, span_of_cells
from ..state.bodies import DYNAMIC, PROJECTILE, SENSOR
from ..state.fault import TOO_MANY_TILES, report_fault
from ..state.parts import end_of_part
from ..state.probe import PlacedPiece, Probe, own_part_of
from ..state.rows import entity_of, flags_of, move_of, row_of
from ..state.search import SweepHit
from ..state.shapes import CIRCLE, NO_TILE, OUTSIDE_WRAP, TILES
from ..state.world import World
from .filter import (
    IN_CROWD,
    PUSHES,
    SIDES,
    STANDS,
    STRICT,
    TWO_WAY,
    Filter,
    admits,
    faces_up,
    floor_roles,
    grid_layers_for,
    is_passing_through,
    pieces_meet,
    place_of,
    turn_of,
    with_rewind,
)
from .neighbourhood import forget_neighbourhood
from .piercing import choose_pierced, hit_before, hold_over, is_target
from .tips import is_tip_to_tip, settle_tie

REGULAR_WINDOW, LOOSE_WINDOW = 1.2, 3.5
"""The first stretch of its path that a sweep searches, in cells."""


OVERTAKEN = 0.25
"""The share of a slow move by which a body must have begun behind a character's front."""

CAST_PADDING = 8.0
"""Epsilons, beyond `Probe.flat`, that a sweep adds to the bounds that it searches."""


@inline
def _has_overtaken(world: World, index: int, found: Cast, start: Vec, delta: Vec) -> bool:
    """A character meets bodies where they end the step, but not those that came from behind.

    That is behind where it began the step, since its floor may have carried it to `start`.
    """
    away, shape = -dot(move_of(world, index), found.normal), row_of(world, world.probe.row).shape
    gap = -found.depth if found.inside else -dot(delta, found.normal) * found.fraction
    gap -= dot(start, found.normal)
    return min(away, away - gap) > shape.margin + OVERTAKEN * shape.slow_move


@inline
def _improves(
    world: World, filter: Filter, hit: SweepHit, found: Cast, start: Vec, delta: Vec
) -> bool:
    """Take a cast as its row's hit, if it counts and comes first."""
    probe, role, floors = world.probe, flags_of(world, hit.row), floor_roles(filter)
    # Of the pieces that the probe begins in, the deepest has the least chance of a buried face.
    is_deeper = found.inside and hit.order == 0.0 and found.depth > hit.depth + probe.flat
    if found.order >= hit.order and not is_deeper:
        return False
    blocks = role & (filter.blocking | floors) != 0 or (
        role & SENSOR != 0 and is_target(world, hit.row)
    )
    if role & floors and dot(found.normal, probe.up) < probe.floor_cosine:
        return False
    if filter.options & SIDES and not CEILING < dot(found.normal, probe.up) < probe.floor_cosine:
        return False
    if (
        filter.options & (STANDS | PUSHES)
        and role & DYNAMIC
        and _has_overtaken(world, hit.row, found, start, delta)
    ):
        return False
    if found.inside:
        closing = -dot(found.normal, delta)
        if probe.is_ray and closing < 0.0 and found.depth <= ROUNDING * probe.tolerance:
            return False
        if blocks and not filter.options & STRICT and closing <= probe.tolerance:
            is_shot = probe.row >= 0 and flags_of(world, probe.row) & PROJECTILE != 0
            if not (is_shot and role & filter.blocking & DYNAMIC):
                return False
            blocks = False
    hit.order, hit.fraction, hit.blocks = found.order, found.fraction, blocks
    hit.normal, hit.arc_radius, hit.ledge = found.normal, found.arc_radius, 0.0
    hit.depth = max(found.depth, probe.tolerance) if found.inside else 0.0
    hit.column, hit.tile_row, hit.is_tied = NO_TILE, NO_TILE, False
    return True


@inline
def _ledge(probe: Probe, piece: PlacedPiece, point: Vec) -> float:
    flattest = 0.0
    for index in range(piece.first, piece.first + piece.count):
        vertex = probe.vertices[index]
        if abs(dot(point - vertex.point, vertex.normal)) <= probe.flat:
            flattest = max(flattest, dot(vertex.normal, probe.up))
    return flattest


@kernel
def _sweep_placed(world: World, filter: Filter, hit: SweepHit, start: Vec, delta: Vec) -> None:
    """Cast against the probe's others, which are one shape or one tile."""
    probe, limit, strict = world.probe, world.sweep.limit, filter.options & STRICT != 0
    one_way = probe.others[0].one_way and not filter.options & TWO_WAY
    if one_way and is_passing_through(world, filter, hit.row, 0, start):
        return
    end = start + delta * min(limit, hit.order)
    low, high = lower(start, end) - both(probe.margin), upper(start, end) + both(probe.margin)
    for b in probe.others:
        for a in probe.own:
            if not boxes_meet(a.low + low, a.high + high, b.low, b.high):
                continue
            if not pieces_meet(world, filter, a, b):
                continue
            found = cast(probe, a, b, start, delta, limit, strict)
            if one_way and not (
                faces_up(world, hit.part, found.normal) and dot(found.normal, delta) < 0.0
            ):
                continue
            if _improves(world, filter, hit, found, start, delta):
                hit.column, hit.tile_row, hit.own_part = b.column, b.tile_row, own_part_of(probe, a)
                hit.point = shift = start + delta * found.fraction
                if not probe.is_ray:
                    hit.point = witness(probe, a, b, shift, found.normal, found.arc_radius)
                    hit.is_tied = not found.inside and is_tip_to_tip(
                        probe, a, b, shift, found.normal
                    )
                hit.lever = hit.point - shift
                if found.inside and b.hidden and (strict or not hit.blocks):
                    hit.arc_radius = INEXACT
                if probe.floor_cosine > 0.0:
                    hit.ledge = _ledge(probe, b, hit.point)


@kernel
def _sweep_tiles(world: World, filter: Filter, hit: SweepHit, start: Vec, delta: Vec) -> None:
    """Walk the strips of cells across the path's longer axis, until one starts after a hit."""
    probe, tilemap, at = world.probe, row_of(world, hit.row).shape, place_of(world, filter, hit.row)
    size, steep = tilemap.tile_size, abs(delta.y) > abs(delta.x)
    path, pad = swapped(delta, steep), both(probe.flat + CAST_PADDING * probe.tolerance)
    low = swapped(probe.low + start - at - cell_origin(world, tilemap) - pad, steep)
    high = swapped(probe.high + start - at - cell_origin(world, tilemap) + pad, steep)
    seek_within(
        probe,
        probe.low + start - pad + lower(delta, ZERO),
        probe.high + start + pad + upper(delta, ZERO),
    )
    strips, across = (tilemap.rows, tilemap.columns) if steep else (tilemap.columns, tilemap.rows)
    first, last = span_of_cells(
        tilemap, low.x + min(path.x, 0.0), high.x + max(path.x, 0.0), strips
    )
    count, visited = last - first + 1, 0
    if tilemap.outside == OUTSIDE_WRAP:
        count = min(
            count, math.ceil((high.x - low.x) / size) + strips + (MAX_STRIPS if path.y else 2)
        )
    for number in range(count):
        strip = first + number if path.x >= 0.0 else last - number
        enter, leave = slab(0.0, path.x, strip * size - high.x, (strip + 1) * size - low.x)
        if enter > min(world.sweep.limit, hit.order):
            return
        from_y, to_y = path.y * max(enter, 0.0), path.y * min(leave, 1.0)
        near, far = span_of_cells(
            tilemap, low.y + min(from_y, to_y), high.y + max(from_y, to_y), across
        )
        visited += max(far - near + 1, 0)
        if visited > MAX_CELLS_UNDER:
            report_fault(world.fault, TOO_MANY_TILES, entity_of(world, hit.row))
            return
        for cell in range(near, far + 1):
            upwards = near + far - cell if probe.y_down else cell  # the first wins a tie
            column, row = (cell, strip) if steep else (strip, upwards)
            if may_be_solid(world, tilemap, column, row):
                clear_others(probe)
                place_cell(world, hit.row, column, row, at)
                if len(probe.others):
                    _sweep_placed(world, filter, hit, start, delta)


@inline
def _sweep_part(
    world: World, filter: Filter, index: int, piece: int, start: Vec, delta: Vec, span: float
) -> None:
    probe, result, shape = world.probe, world.sweep, row_of(world, index).shape
    hit = result.hits.push()
    hit.row, hit.order = index, FAR
    hit.part = shape.pieces[piece].part if shape.has_parts else index
    moved = move_of(world, index) * span
    relative, at = delta - moved, place_of(world, filter, index)
    own = probe.own[0]
    if shape.kind == CIRCLE and not shape.one_way and len(probe.own) == 1 and own.count == 1:
        centre = at
        if not is_zero(shape.centre):
            centre += rotate(shape.centre, turn_of(world, filter, index))
        offset = probe.vertices[own.first].point + start - centre
        found = cast_circles(probe, own, offset, relative, shape.half.x, result.limit)
        if _improves(world, filter, hit, found, start, relative):
            hit.point, hit.own_part = centre + hit.normal * shape.half.x, own_part_of(probe, own)
            hit.lever = hit.point - start - relative * found.fraction
    elif shape.kind == TILES:
        _sweep_tiles(world, filter, hit, start, relative)
    else:
        clear_others(probe)
        place_row(world, index, piece, at, turn_of(world, filter, index), start, relative, 0.0)
        if len(probe.others):
            _sweep_placed(world, filter, hit, start, relative)
    if hit.order == FAR:
        result.hits.resize(len(result.hits) - 1)
    else:
        hit.point += moved * hit.fraction
        if hit.blocks and is_target(world, index):
            hold_over(world, hit)
        if hit.blocks:
            result.limit = min(result.limit, hit.order + result.slack)


@kernel
def sweep(world: World, filter: Filter, start: Vec, delta: Vec, span: float) -> int:
    """Cast from the shift `start` by `delta`, while others make the share `span` of their moves.

    It fills `sweep.hits`, one for each entity, and gives the index of the one that stops the probe,
    or -1. Hits whose order is above `sweep.limit` were never reached. The path is searched in
    windows that double, so the work ends soon after the first stop.
    """
    probe, result, candidates = world.probe, world.sweep, world.sweep.candidates
    result.hits.clear()
    candidates.clear()
    forget_neighbourhood(world)
    layers, finest = grid_layers_for(filter), FAR
    layers = without_own_heap(world, layers, probe.group) if probe.row >= 0 else layers
    for level in world.grid.live:
        finest = min(finest, level.size) if layers >> level.grid_layer & 1 else finest
    centre = probe.origin + start + (probe.low + probe.high) * 0.5
    half = (probe.high - probe.low) * 0.5 + both(probe.flat + CAST_PADDING * probe.tolerance)
    first = finest * (LOOSE_WINDOW if world.settings.loose else REGULAR_WINDOW)
    per_pixel = 1.0 / max(length(delta), probe.flat)
    result.limit, result.slack = 1.0, probe.flat * per_pixel
    done, window = 0.0, (first + half.x + half.y) * per_pixel
    while done < 1.0 and done <= result.limit:
        share, tried = min(window, 1.0 - done), len(candidates)
        near, far = centre + delta * done, centre + delta * (done + share)
        low, high = lower(near, far) - half, upper(near, far) + half
        for level in world.grid.live:
            if layers >> level.grid_layer & 1 and boxes_meet(low, high, level.low, level.high):
                find_along(world, level, near, far - near, half, candidates)
        for number in range(tried, len(candidates)):
            if filter.options & IN_CROWD and is_left_out(world, probe.row, candidates[number]):
                continue
            index, piece = candidates[number], 0
            shape, more = row_of(world, index).shape, admits(world, filter, index)
            while more:
                _sweep_part(world, filter, index, piece, start, delta, span)
                piece = end_of_part(shape, piece)
                more = piece < len(shape.pieces)
        done, window = done + window, 2.0 * window
    forget_found(world, candidates)
    if len(world.piercing.met):
        choose_pierced(world)
    stop = -1
    for number in range(len(result.hits)):
        hit = result.hits[number]
        if hit.is_tied and hit.order <= result.limit:
            then = with_rewind(filter, filter.rewind - span * hit.fraction)
            way = delta - move_of(world, hit.row) * span
            settle_tie(world, then, hit, start + delta * hit.fraction, way)
        if hit.blocks and (stop < 0 or hit_before(world, hit, result.hits[stop])):
            stop = number
        # From inside a solid, the nearest face may be a buried one.
        if hit.depth > 0.0 and (probe.row < 0 or hit.arc_radius == INEXACT):
            hit.normal = unit(-delta)
    return stop


@inline
def free_fraction(world: World, stop: int) -> float:
    """How much of its path the last sweep got along, given what it returned."""
    return world.sweep.hits[stop].fraction if stop >= 0 else 1.0
