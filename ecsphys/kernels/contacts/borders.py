"""The short cut for a body among plain tiles: a solid border is a straight push."""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_ROOM_CELLS
from ..base.memory import Vec
from ..base.vectors import ZERO, both, dot, perpendicular
from ..geometry.pieces import leading_span, support
from ..geometry.tiles import border, neighbour, tile_at
from ..state.contacts import REPORTED, SOLID
from ..state.probe import Probe
from ..state.rows import row_of
from ..state.shapes import ShapeRecord
from ..state.tile_shapes import EDGE_EMPTY, EDGE_SOLID, EMPTY, FULL
from ..state.world import World
from .records import add_cell_contact, set_depth
from .unions import resting_flags


@inline
def _leading_point(probe: Probe, axis: Vec) -> Vec:
    """The middle of the vertex or face that leads the probe along an axis."""
    front, across, tangent = -FAR, 0.0, perpendicular(axis)
    for piece in probe.own:
        if support(probe, piece, axis) + piece.radius > front:
            least, most = leading_span(probe, piece, axis, tangent)
            front, across = support(probe, piece, axis) + piece.radius, 0.5 * (least + most)
    return axis * front + tangent * across


@kernel
def _room_ends(
    world: World, tilemap: ShapeRecord, column: int, row: int, side: int, last: int
) -> int:
    """Walk from a cell across empty borders towards a side, and give the last column or row."""
    across, along = neighbour(side)
    while (column if across else row) != last:
        if border(world, tilemap, column, row, side) != EDGE_EMPTY:
            break
        column, row = column + across, row + along
    return column if across else row


@kernel
def _push_from(world: World, index: int, side: int, cell: int, depth: float, pressed: Vec) -> None:
    """Record the straight push from the solid border on one side of a column or row."""
    if depth < -world.probe.margin:
        return
    probe, tilemap = world.probe, row_of(world, index)
    across, along = neighbour(side)
    normal = Vec(-across, -along)
    point = _leading_point(probe, -normal) + normal * (0.5 * depth)
    inside = (point - (tilemap.position - probe.origin)) / tilemap.shape.tile_size
    column = cell + across if across else math.floor(inside.x)
    row = cell + along if along else math.floor(inside.y)
    flags = REPORTED if depth > probe.tolerance else resting_flags(probe, normal, -depth, pressed)
    contact = add_cell_contact(world, probe.row, index, column, row, normal, probe.origin + point)
    set_depth(contact, depth, flags | SOLID)


@kernel
def push_straight(world: World, index: int, margin: float, pressed: Vec) -> tuple[bool, Vec]:
    """Try to settle the probe against a map with no shape test. Gives success and the way out.

    That works if the cells around it are an empty room with only solid borders: at most one wall,
    and one floor or ceiling, each running on `margin` past it. A push that needs a wider look than
    that is given back as a failure.
    """
    probe, tilemap = world.probe, row_of(world, index).shape
    at = row_of(world, index).position - probe.origin
    size, low, high = tilemap.tile_size, probe.low - at, probe.high - at
    near, far = (low - both(margin)) / size, (high + both(margin)) / size
    left, right = math.floor(near.x), math.floor(far.x)
    bottom, top = math.floor(near.y), math.floor(far.y)
    if (right - left + 1.0) * (top - bottom + 1.0) > MAX_ROOM_CELLS:
        return False, ZERO
    solids = 0
    for y in range(bottom, top + 1):
        for x in range(left, right + 1):
            tile = tile_at(world, tilemap, x, y)
            if tile > FULL:
                return False, ZERO
            solids += tile != EMPTY
    if solids == 0:
        return True, ZERO
    column, row = math.floor(0.5 * (near.x + far.x)), math.floor(0.5 * (near.y + far.y))
    x0 = _room_ends(world, tilemap, column, row, 0, left)
    x1 = _room_ends(world, tilemap, column, row, 1, right)
    y0 = _room_ends(world, tilemap, column, row, 2, bottom)
    y1 = _room_ends(world, tilemap, column, row, 3, top)
    room = (x1 - x0 + 1) * (y1 - y0 + 1)
    narrow = (x0 > left and x1 < right) or (y0 > bottom and y1 < top)
    if narrow or solids + room != (right - left + 1) * (top - bottom + 1):
        return False, ZERO
    for y in range(y0, y1 + 1):
        for x in range(x0, x1 + 1):
            if tile_at(world, tilemap, x, y) != EMPTY:
                return False, ZERO
    side_x, side_y = (0 if x0 > left else 1), (2 if y0 > bottom else 3)
    depth_x = depth_y = -FAR
    if border(world, tilemap, x1 if side_x else x0, row, side_x) == EDGE_SOLID:
        depth_x = high.x - (x1 + 1) * size if side_x else x0 * size - low.x
    if border(world, tilemap, column, y1 if side_y == 3 else y0, side_y) == EDGE_SOLID:
        depth_y = high.y - (y1 + 1) * size if side_y == 3 else y0 * size - low.y
    shift = Vec(
        depth_x * (1 - 2 * side_x) if depth_x > probe.tolerance else 0.0,
        depth_y * (5 - 2 * side_y) if depth_y > probe.tolerance else 0.0,
    )
    if dot(shift, shift) > (margin - probe.margin) * (margin - probe.margin):
        return False, shift
    _push_from(world, index, side_x, x1 if side_x else x0, depth_x, pressed)
    _push_from(world, index, side_y, y1 if side_y == 3 else y0, depth_y, pressed)
    return True, shift
