"""Reading a tile map: its cells, their borders, and their pieces."""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.vectors import ZERO, both
from ..state.bodies import STATIC
from ..state.probe import PlacedPiece, Probe
from ..state.rows import row_of
from ..state.shapes import (
    CONCAVE_ARC,
    CONVEX,
    OUTSIDE_EMPTY,
    OUTSIDE_SOLID,
    OUTSIDE_WRAP,
    TILES,
    ShapeRecord,
)
from ..state.tile_shapes import EMPTY, FULL, ONE_WAY, SHAPES
from ..state.world import World
from .chunks import chunk_origin, place_chunk

_KINDS = len(SHAPES)

LONGEST_RUN = 256.0
"""The most one-way tiles to each side of one that count as the same floor."""

GLANCE = 6.0
"""The most cells, each way, that a quick test for open space looks across."""


@inline
def flipped_row(world: World, tilemap: ShapeRecord, row: int) -> int:
    """Kernels count rows along y, and maps from the bottom of the screen. It goes either way."""
    return tilemap.rows - 1 - row if world.probe.y_down else row


@inline
def tile_at(world: World, tilemap: ShapeRecord, column: int, row: int) -> int:
    if not (0 <= column < tilemap.columns and 0 <= row < tilemap.rows):
        if tilemap.outside != OUTSIDE_WRAP:
            return FULL if tilemap.outside == OUTSIDE_SOLID else EMPTY
        column, row = column % tilemap.columns, row % tilemap.rows
    return tilemap.tiles[flipped_row(world, tilemap, row) * tilemap.columns + column]


@inline
def named_cell(world: World, tilemap: ShapeRecord, column: int, row: int) -> tuple[int, int]:
    """A cell as hits name it: on a wrapped map, the one that it repeats."""
    if tilemap.outside == OUTSIDE_WRAP:
        column, row = column % tilemap.columns, row % tilemap.rows
    return column, flipped_row(world, tilemap, row)


@inline
def span_of_cells(tilemap: ShapeRecord, low: float, high: float, cells: int) -> tuple[int, int]:
    """The first and last cell along one axis that could be solid between two coordinates."""
    first, last = math.floor(low / tilemap.tile_size), math.floor(high / tilemap.tile_size)
    if tilemap.outside == OUTSIDE_EMPTY:
        return max(first, 0), min(last, cells - 1)
    return first, last


@inline
def neighbour(side: int) -> tuple[int, int]:
    """The step to the cell beyond a side: 0 left, 1 right, 2 bottom, 3 top."""
    outward = 2 * (side & 1) - 1
    return (outward, 0) if side < 2 else (0, outward)


@kernel
def border(world: World, tilemap: ShapeRecord, column: int, row: int, side: int) -> int:
    """The state of one of a cell's borders."""
    across, along = neighbour(side)
    pair = tile_at(world, tilemap, column, row) * _KINDS + tile_at(
        world, tilemap, column + across, row + along
    )
    return world.tile_set.edge_states[pair * 4 + side]


@inline
def _add_piece(probe: Probe, index: int, column: int, row: int, first: int) -> PlacedPiece:
    """Make a piece of the vertices from `first` on."""
    piece = probe.others.push()
    piece.first, piece.count, piece.radius = first, len(probe.vertices) - first, 0.0
    piece.row, piece.number, piece.column, piece.tile_row = index, 0, column, row
    piece.kind, piece.hidden, piece.one_way, piece.part = CONVEX, 0, False, -1
    low, high = both(FAR), both(-FAR)
    for number in range(first, len(probe.vertices)):
        point = probe.vertices[number].point
        low, high = lower(low, point), upper(high, point)
    piece.low, piece.high = low, high
    return piece


@inline
def _place_tile(world: World, index: int, column: int, row: int, at: Vec) -> None:
    probe, tile_set, tilemap = world.probe, world.tile_set, row_of(world, index).shape
    tile, size, cell = tile_at(world, tilemap, column, row), tilemap.tile_size, Vec(column, row)
    shape, first = tile_set.shapes[tile], len(probe.vertices)
    for number in range(shape.first, shape.first + shape.count):
        vertex = probe.vertices.push()
        vertex.point = at + (cell + tile_set.vertices[number].point) * size
        vertex.normal = tile_set.vertices[number].normal
    buried = 0
    for side in range(4):
        across, along = neighbour(side)
        beyond = tile_set.shapes[tile_at(world, tilemap, column + across, row + along)]
        buried |= (beyond.covers >> (side ^ 1) & 1) << side
    piece = _add_piece(probe, index, column, row, first)
    for edge in range(shape.count):
        piece.hidden |= (shape.sides >> 4 * edge & buried != 0) << edge
    piece.kind, piece.one_way, piece.arc = shape.kind, tile == ONE_WAY, size
    piece.centre, piece.quadrant = at + (cell + shape.centre) * size, shape.quadrant
    if shape.kind == CONCAVE_ARC:
        hidden = piece.hidden
        for edge in range(0, 3, 2):
            start = len(probe.vertices)
            probe.vertices.resize(start + 2)
            probe.vertices[start] = probe.vertices[first + edge]
            probe.vertices[start + 1].point = probe.vertices[first + (edge + 1) % 3].point
            probe.vertices[start + 1].normal = -probe.vertices[start].normal
            straight = _add_piece(probe, index, column, row, start)
            straight.number, straight.hidden = 1 + edge, hidden >> edge & 1


@inline
def cell_origin(world: World, shape: ShapeRecord) -> Vec:
    """Where a map's cells begin, from its corner."""
    return chunk_origin(world.probe, shape) if shape.pixel_size else ZERO


@inline
def may_be_solid(world: World, shape: ShapeRecord, column: int, row: int) -> bool:
    return shape.pixel_size > 0.0 or tile_at(world, shape, column, row) != EMPTY


@kernel
def place_cell(world: World, index: int, column: int, row: int, at: Vec) -> None:
    """Add the pieces of a solid tile, or of a chunk, to the probe's others. `at` is the corner."""
    shape = row_of(world, index).shape
    if shape.pixel_size:
        place_chunk(world.probe, shape, index, column, flipped_row(world, shape, row), at)
    else:
        _place_tile(world, index, column, row, at)


@kernel
def run_beyond(world: World, piece: PlacedPiece, way: int) -> float:
    """How far the one-way floor goes on to one side of a tile, as far as the probe could reach."""
    tilemap, cells = row_of(world, piece.row).shape, 0
    reach = min((world.probe.high.x - world.probe.low.x) / tilemap.tile_size, LONGEST_RUN)
    while cells < reach:
        if tile_at(world, tilemap, piece.column + way * (cells + 1), piece.tile_row) != ONE_WAY:
            break
        cells += 1
    return cells * tilemap.tile_size


@inline
def stretch_tile(probe: Probe, piece: PlacedPiece, left: float, right: float) -> None:
    """Put the two ends of a one-way tile's segment at those x."""
    one, other = probe.vertices[piece.first], probe.vertices[piece.first + 1]
    first, second = (left, right) if one.point.x < other.point.x else (right, left)
    one.point, other.point = Vec(first, one.point.y), Vec(second, other.point.y)


@inline
def is_open_space(world: World, index: int, low: Vec, high: Vec) -> bool:
    """Whether a row is a static tile map that has only a few cells in some bounds, all empty."""
    row = row_of(world, index)
    if row.shape.kind != TILES or row.shape.pixel_size > 0.0 or not row.flags & STATIC:
        return False
    near, far = (
        (low - row.position) / row.shape.tile_size,
        (high - row.position) / row.shape.tile_size,
    )
    if not max(far.x - near.x, far.y - near.y) < GLANCE:
        return False
    for y in range(math.floor(near.y), math.floor(far.y) + 1):
        for x in range(math.floor(near.x), math.floor(far.x) + 1):
            if tile_at(world, row.shape, x, y) != EMPTY:
                return False
    return True
