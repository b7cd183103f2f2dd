"""The short cut for a body among plain tiles: a solid border is a straight push."""

import math

from .pieces import leading_span, reach
from .records import REPORTED, SOLID, Form
from .report import report
from .runtime import Vec, inline, kernel
from .scene import place_of
from .tile_shapes import EDGE_EMPTY, EDGE_SOLID, EMPTY, FULL
from .tiles import border, neighbour, tile_at
from .tolerances import FAR, MARGIN
from .touch import resting_flags
from .vectors import ZERO, both, dot, perpendicular
from .world import Scene, World

_MOST_CELLS = 256


@inline
def _leading_point(scene: Scene, axis: Vec) -> Vec:
    """The middle of the vertex or face that leads the body along an axis."""
    front, across, tangent = -FAR, 0.0, perpendicular(axis)
    for piece in scene.own:
        if reach(scene, piece, axis) + piece.radius > front:
            least, most = leading_span(scene, piece, axis, tangent)
            front, across = reach(scene, piece, axis) + piece.radius, 0.5 * (least + most)
    return axis * front + tangent * across


@kernel
def _room_ends(world: World, form: Form, column: int, row: int, side: int, last: int) -> int:
    """Walk from a cell across empty borders towards a side, and give the last column or row."""
    across, along = neighbour(side)
    while (column if across else row) != last:
        if border(world, form, column, row, side) != EDGE_EMPTY:
            break
        column, row = column + across, row + along
    return column if across else row


@kernel
def _push_from(world: World, index: int, side: int, cell: int, depth: float) -> None:
    """Record the straight push from the solid border on one side of a column or row."""
    if depth < -MARGIN:
        return
    scene, size = world.scene, world.rows[index].form.tile_size
    across, along = neighbour(side)
    normal = Vec(-across, -along)
    point = _leading_point(scene, -normal) + normal * (0.5 * depth)
    inside = (point - place_of(world, index)) / size
    column = cell + across if across else math.floor(inside.x)
    row = cell + along if along else math.floor(inside.y)
    flags = REPORTED if depth > scene.tolerance else resting_flags(scene, normal, -depth)
    report(world, index, column, row, normal, point, depth, flags | SOLID)


@kernel
def push_straight(world: World, index: int, margin: float) -> tuple[bool, Vec]:
    """Try to settle a body against a map with no shape test. Gives success and the way out.

    That works if the cells around the body are an empty room with only solid borders: at most one
    wall, and one floor or ceiling, each running on `margin` past the body. A push that needs a
    wider look than that is given back as a failure.
    """
    scene, form, at = world.scene, world.rows[index].form, place_of(world, index)
    size, low, high = form.tile_size, scene.low - at, scene.high - at
    near, far = (low - both(margin)) / size, (high + both(margin)) / size
    left, right = math.floor(near.x), math.floor(far.x)
    bottom, top = math.floor(near.y), math.floor(far.y)
    if (right - left + 1.0) * (top - bottom + 1.0) > _MOST_CELLS:
        return False, ZERO
    solids = 0
    for y in range(bottom, top + 1):
        for x in range(left, right + 1):
            tile = tile_at(form, x, y)
            if tile > FULL:
                return False, ZERO
            solids += tile != EMPTY
    if solids == 0:
        return True, ZERO
    column, row = math.floor(0.5 * (near.x + far.x)), math.floor(0.5 * (near.y + far.y))
    x0, x1 = (
        _room_ends(world, form, column, row, 0, left),
        _room_ends(world, form, column, row, 1, right),
    )
    y0, y1 = (
        _room_ends(world, form, column, row, 2, bottom),
        _room_ends(world, form, column, row, 3, top),
    )
    room = (x1 - x0 + 1) * (y1 - y0 + 1)
    narrow = (x0 > left and x1 < right) or (y0 > bottom and y1 < top)
    if narrow or solids + room != (right - left + 1) * (top - bottom + 1):
        return False, ZERO
    for y in range(y0, y1 + 1):
        for x in range(x0, x1 + 1):
            if tile_at(form, x, y) != EMPTY:
                return False, ZERO
    side_x, side_y = (0 if x0 > left else 1), (2 if y0 > bottom else 3)
    depth_x = depth_y = -FAR
    if border(world, form, x1 if side_x else x0, row, side_x) == EDGE_SOLID:
        depth_x = high.x - (x1 + 1) * size if side_x else x0 * size - low.x
    if border(world, form, column, y1 if side_y == 3 else y0, side_y) == EDGE_SOLID:
        depth_y = high.y - (y1 + 1) * size if side_y == 3 else y0 * size - low.y
    escape = Vec(
        depth_x * (1 - 2 * side_x) if depth_x > scene.tolerance else 0.0,
        depth_y * (5 - 2 * side_y) if depth_y > scene.tolerance else 0.0,
    )
    if dot(escape, escape) > (margin - MARGIN) ** 2:
        return False, escape
    _push_from(world, index, side_x, x1 if side_x else x0, depth_x)
    _push_from(world, index, side_y, y1 if side_y == 3 else y0, depth_y)
    return True, escape
