"""Casts the scene's body along a path, through the grids and the tile maps."""

import math

from .cast import Cast, cast, cast_circles
from .grid import search_along
from .pieces import place_part, witness
from .records import CIRCLE, DYNAMIC, NO_TILE, OUTSIDE_WRAP, TILES
from .rows import move_of
from .runtime import Vec, inline, kernel, lower, upper
from .scene import admits, clear_others, faces_up, is_passing_through, place_of, shelves_for
from .separation import INEXACT
from .tile_shapes import EMPTY
from .tiles import place_tile, span_of_cells, tile_at
from .tolerances import FAR, FLAT, MARGIN, MAX_CELLS_UNDER, MAX_STRIPS
from .vectors import both, boxes_meet, dot, is_zero, length, rotate, slab, unit
from .world import TOO_MANY_TILES, Piece, Scene, Strike, World

_REGULAR_WINDOW, _LOOSE_WINDOW = 1.2, 3.5  # the first, in cells


@inline
def _improves(world: World, index: int, found: Cast, delta: Vec) -> bool:
    """Take a cast as its row's strike, the last in the list, if it counts and comes first."""
    scene, roles = world.scene, world.rows[index].flags
    strike = scene.strikes[len(scene.strikes) - 1]
    if found.order >= strike.order:
        return False
    blocks = roles & (scene.blocking | scene.floors) != 0
    if roles & scene.floors and dot(found.normal, scene.up) < scene.floor_cosine:
        return False
    if found.inside:
        closing = -dot(found.normal, delta)
        if scene.ray and closing < 0.0 and found.depth <= 2.0 * scene.tolerance:
            return False
        if blocks and not scene.strict and closing <= scene.tolerance:
            if not roles & scene.blocking & DYNAMIC:
                return False
            blocks = False
    strike.order, strike.when, strike.blocks = found.order, found.when, blocks
    strike.normal, strike.bend, strike.ledge = found.normal, found.bend, 0.0
    strike.depth = max(found.depth, scene.tolerance) if found.inside else 0.0
    strike.column = strike.tile_row = NO_TILE
    return True


@inline
def _ledge(scene: Scene, piece: Piece, point: Vec) -> float:
    flattest = 0.0
    for index in range(piece.first, piece.first + piece.count):
        vertex = scene.vertices[index]
        if abs(dot(point - vertex.point, vertex.normal)) <= FLAT + scene.tolerance:
            flattest = max(flattest, dot(vertex.normal, scene.up))
    return flattest


@kernel
def _strike_placed(world: World, index: int, start: Vec, delta: Vec) -> None:
    """Cast against the scene's others, which are one shape or one tile."""
    scene = world.scene
    one_way = scene.others[0].one_way and not scene.two_way
    if one_way and is_passing_through(world, index, 0, start):
        return
    end = start + delta * min(scene.limit, scene.strikes[len(scene.strikes) - 1].order)
    low, high = lower(start, end) - both(MARGIN), upper(start, end) + both(MARGIN)
    for b in scene.others:
        for a in scene.own:
            if not boxes_meet(a.low + low, a.high + high, b.low, b.high):
                continue
            found = cast(scene, a, b, start, delta)
            if one_way and not (
                faces_up(world, index, found.normal) and dot(found.normal, delta) < 0.0
            ):
                continue
            if _improves(world, index, found, delta):
                strike, shift = scene.strikes[len(scene.strikes) - 1], start + delta * found.when
                strike.column, strike.tile_row = b.column, b.tile_row
                strike.point = (
                    shift if scene.ray else witness(scene, a, b, shift, found.normal, found.bend)
                )
                if found.inside and b.hidden and (scene.strict or not strike.blocks):
                    strike.bend = INEXACT
                if scene.floor_cosine > 0.0:
                    strike.ledge = _ledge(scene, b, strike.point)


@inline
def _swapped(vector: Vec, swap: bool) -> Vec:
    return Vec(vector.y, vector.x) if swap else vector


@kernel
def _strike_tiles(world: World, index: int, start: Vec, delta: Vec) -> None:
    """Walk the strips of cells across the path's longer axis, until one starts after a strike."""
    scene, form, at = world.scene, world.rows[index].form, place_of(world, index)
    strike, size = scene.strikes[len(scene.strikes) - 1], form.tile_size
    steep, pad = abs(delta.y) > abs(delta.x), both(FLAT + 8.0 * scene.tolerance)
    path = _swapped(delta, steep)
    low = _swapped(scene.low + start - at - pad, steep)
    high = _swapped(scene.high + start - at + pad, steep)
    strips, across = (form.rows, form.columns) if steep else (form.columns, form.rows)
    first, last = span_of_cells(form, low.x + min(path.x, 0.0), high.x + max(path.x, 0.0), strips)
    count, visited = last - first + 1, 0
    if form.outside == OUTSIDE_WRAP:
        count = min(
            count, math.ceil((high.x - low.x) / size) + strips + (MAX_STRIPS if path.y else 2)
        )
    for number in range(count):
        strip = first + number if path.x >= 0.0 else last - number
        enter, leave = slab(0.0, path.x, strip * size - high.x, (strip + 1) * size - low.x)
        if enter > min(scene.limit, strike.order):
            return
        from_y, to_y = path.y * max(enter, 0.0), path.y * min(leave, 1.0)
        near, far = span_of_cells(
            form, low.y + min(from_y, to_y), high.y + max(from_y, to_y), across
        )
        visited += max(far - near + 1, 0)
        if visited > MAX_CELLS_UNDER:
            world.fault, world.faulty_entity = TOO_MANY_TILES, world.details[index].entity
            return
        for cell in range(near, far + 1):
            column, row = (cell, strip) if steep else (strip, cell)
            if tile_at(form, column, row) != EMPTY:
                clear_others(scene)
                place_tile(world, form, column, row, at)
                _strike_placed(world, index, start, delta)


@inline
def _strike_row(world: World, index: int, start: Vec, delta: Vec, span: float) -> None:
    scene, form = world.scene, world.rows[index].form
    strike = scene.strikes.push()
    strike.row, strike.order = index, FAR
    moved = move_of(world, index) * span
    relative, at = delta - moved, place_of(world, index)
    own = scene.own[0]
    if form.kind == CIRCLE and not form.one_way and len(scene.own) == 1 and own.count == 1:
        centre = at if is_zero(form.centre) else at + rotate(form.centre, world.details[index].turn)
        offset = scene.vertices[own.first].point + start - centre
        if _improves(
            world, index, cast_circles(scene, own, offset, relative, form.half.x), relative
        ):
            strike.point = centre + strike.normal * form.half.x
    elif form.kind == TILES:
        _strike_tiles(world, index, start, relative)
    else:
        clear_others(scene)
        for number in range(len(form.parts)):
            place_part(scene, scene.others, form, number, at, world.details[index].turn)
        _strike_placed(world, index, start, relative)
    if strike.order == FAR:
        scene.strikes.resize(len(scene.strikes) - 1)
    else:
        strike.point += moved * strike.when
        if strike.blocks:
            scene.limit = min(scene.limit, strike.order + scene.slack)


@inline
def _comes_before(world: World, a: Strike, b: Strike) -> bool:
    tied = a.order == b.order and world.details[a.row].entity < world.details[b.row].entity
    return a.order < b.order or tied


@kernel
def sweep(world: World, start: Vec, delta: Vec, span: float) -> int:
    """Cast from the shift `start` by `delta`, while others make the share `span` of their moves.

    It fills the scene's strikes, one for each entity, and gives the index of the one that stops
    the body, or -1. Strikes whose order is above the scene's limit were never reached. The path is
    searched in windows that double, so the work ends soon after the first stop.
    """
    scene = world.scene
    scene.strikes.clear()
    scene.candidates.clear()
    scene.limit, scene.margin = 1.0, -FAR
    shelves, finest = shelves_for(scene), FAR
    for level in world.live:
        finest = min(finest, level.size) if shelves >> level.shelf & 1 else finest
    centre = scene.origin + start + (scene.low + scene.high) * 0.5
    half = (scene.high - scene.low) * 0.5 + both(FLAT + 8.0 * scene.tolerance)
    first = finest * (_LOOSE_WINDOW if world.loose else _REGULAR_WINDOW)
    per_pixel = 1.0 / max(length(delta), FLAT)
    done, window, scene.slack = 0.0, (first + half.x + half.y) * per_pixel, FLAT * per_pixel
    while done < 1.0 and done <= scene.limit:
        share, tried = min(window, 1.0 - done), len(scene.candidates)
        near, far = centre + delta * done, centre + delta * (done + share)
        low, high = lower(near, far) - half, upper(near, far) + half
        for level in world.live:
            if shelves >> level.shelf & 1 and boxes_meet(low, high, level.low, level.high):
                search_along(world, level, near, far - near, half)
        for number in range(tried, len(scene.candidates)):
            if admits(world, scene.candidates[number]):
                _strike_row(world, scene.candidates[number], start, delta, span)
        done, window = done + window, 2.0 * window
    for index in scene.candidates:
        world.filings[index].seen = False
    stop = -1
    for number in range(len(scene.strikes)):
        strike = scene.strikes[number]
        if strike.blocks and (stop < 0 or _comes_before(world, strike, scene.strikes[stop])):
            stop = number
        # From inside a solid, the nearest face may be a buried one.
        if strike.depth > 0.0 and (scene.row < 0 or strike.bend == INEXACT):
            strike.normal = unit(-delta)
    return stop
