"""Reading a tile map: its cells, their borders, and their pieces."""

import math

from .records import OUTSIDE_EMPTY, OUTSIDE_SOLID, OUTSIDE_WRAP, Form
from .runtime import Vec, inline, kernel, lower, upper
from .tile_shapes import EMPTY, FULL, ONE_WAY, SHAPES
from .tolerances import FAR
from .vectors import both
from .world import BOWL, CONVEX, Piece, Scene, World

_KINDS = len(SHAPES)


@inline
def tile_at(form: Form, column: int, row: int) -> int:
    if not (0 <= column < form.columns and 0 <= row < form.rows):
        if form.outside != OUTSIDE_WRAP:
            return FULL if form.outside == OUTSIDE_SOLID else EMPTY
        column, row = column % form.columns, row % form.rows
    return form.tiles[row * form.columns + column]


@inline
def named_cell(form: Form, column: int, row: int) -> tuple[int, int]:
    """A cell as hits name it: on a wrapped map, the one that it repeats."""
    if form.outside == OUTSIDE_WRAP:
        return column % form.columns, row % form.rows
    return column, row


@inline
def span_of_cells(form: Form, low: float, high: float, cells: int) -> tuple[int, int]:
    """The first and last cell along one axis that could be solid between two coordinates."""
    first, last = math.floor(low / form.tile_size), math.floor(high / form.tile_size)
    return (max(first, 0), min(last, cells - 1)) if form.outside == OUTSIDE_EMPTY else (first, last)


@inline
def neighbour(side: int) -> tuple[int, int]:
    """The step to the cell beyond a side: 0 left, 1 right, 2 bottom, 3 top."""
    outward = 2 * (side & 1) - 1
    return (outward, 0) if side < 2 else (0, outward)


@kernel
def border(world: World, form: Form, column: int, row: int, side: int) -> int:
    """The state of one of a cell's borders."""
    across, along = neighbour(side)
    pair = tile_at(form, column, row) * _KINDS + tile_at(form, column + across, row + along)
    return world.edge_states[pair * 4 + side]


@inline
def _add_piece(scene: Scene, first: int, count: int, column: int, row: int, part: int) -> Piece:
    piece = scene.others.push()
    piece.first, piece.count, piece.radius, piece.kind = first, count, 0.0, CONVEX
    piece.part, piece.column, piece.tile_row = part, column, row
    piece.hidden, piece.one_way = 0, False
    low, high = both(FAR), both(-FAR)
    for index in range(first, first + count):
        low, high = (
            lower(low, scene.vertices[index].point),
            upper(high, scene.vertices[index].point),
        )
    piece.low, piece.high = low, high
    return piece


@kernel
def place_tile(world: World, form: Form, column: int, row: int, at: Vec) -> None:
    """Add the pieces of a solid cell to the scene's others. `at` is the map's corner."""
    scene, tile = world.scene, tile_at(form, column, row)
    shape, first = world.tile_shapes[tile], len(scene.vertices)
    cell = Vec(column, row)
    for index in range(shape.first, shape.first + shape.count):
        vertex = scene.vertices.push()
        vertex.point = at + (cell + world.tile_vertices[index].point) * form.tile_size
        vertex.normal = world.tile_vertices[index].normal
    buried = 0
    for side in range(4):
        across, along = neighbour(side)
        beyond = world.tile_shapes[tile_at(form, column + across, row + along)]
        buried |= (beyond.covers >> (side ^ 1) & 1) << side
    piece = _add_piece(scene, first, shape.count, column, row, 0)
    for edge in range(shape.count):
        piece.hidden |= (shape.sides >> 4 * edge & buried != 0) << edge
    piece.kind, piece.one_way, piece.arc = shape.kind, tile == ONE_WAY, form.tile_size
    piece.centre, piece.quadrant = at + (cell + shape.centre) * form.tile_size, shape.quadrant
    if shape.kind == BOWL:
        hidden = piece.hidden
        for edge in range(0, 3, 2):
            start = len(scene.vertices)
            scene.vertices.resize(start + 2)
            scene.vertices[start] = scene.vertices[first + edge]
            scene.vertices[start + 1].point = scene.vertices[first + (edge + 1) % 3].point
            scene.vertices[start + 1].normal = -scene.vertices[start].normal
            _add_piece(scene, start, 2, column, row, 1 + edge).hidden = hidden >> edge & 1
