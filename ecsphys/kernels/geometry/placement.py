"""Sets a shape up as the probe, and places other shapes' pieces round it."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, Vec, lower, upper
from ..base.sorting import add_key, sort_keys
from ..base.tolerances import EPSILON, EPSILON_PER_PIXEL, FLAT, MARGIN, PRESS_DEPTH, SAME_SHARE
from ..base.vectors import ZERO, both, boxes_meet, dot, is_zero, perpendicular, rotate, unit
from ..state.bodies import ROTATES
from ..state.parts import end_of_part
from ..state.probe import PlacedPiece, Probe
from ..state.rows import detail_of, margin_between, row_of
from ..state.shapes import CONVEX, NO_TILE, ShapeRecord
from ..state.world import World
from .pieces import support

QUICK_VERTICES = 64
"""The broad phase tries the faces of terrain with no more, before it marks a body as near."""


@inline
def is_better_probe(shape: ShapeRecord, other: ShapeRecord) -> bool:
    """Which of a pair is the probe tells a little in the result, so their ids mustn't decide it.

    A one-way shape can't be the probe. All of its pieces are placed, so it is the simpler.
    """
    if shape.one_way | other.one_way:
        return not shape.one_way
    if len(shape.tree) != len(other.tree):
        return len(shape.tree) < len(other.tree)
    if shape.swing + other.swing == 0.0:
        return shape.scale < (1.0 - SAME_SHARE) * other.scale
    return shape.swing < (1.0 - SAME_SHARE) * other.swing


@inline
def tolerance_at(point: Vec, margin: float) -> float:
    """One epsilon, for a shape or a pair that has that margin."""
    return max(margin * (EPSILON / MARGIN), (abs(point.x) + abs(point.y)) * EPSILON_PER_PIXEL)


@inline
def move_origin(probe: Probe, origin: Vec, margin: float) -> None:
    probe.origin, probe.margin, probe.tolerance = origin, margin, tolerance_at(origin, margin)
    probe.flat = margin * (FLAT / MARGIN) + probe.tolerance
    probe.press = margin * (PRESS_DEPTH / MARGIN)


@inline
def set_tolerance(probe: Probe, tolerance: float) -> None:
    probe.tolerance = tolerance


@kernel
def _place_piece(
    probe: Probe, pieces: Table[PlacedPiece], shape: ShapeRecord, number: int, at: Vec, turn: Vec
) -> PlacedPiece:
    """Add one piece of a shape to `pieces`, turned and then moved to `at`."""
    local, piece = shape.pieces[number], pieces.push()
    piece.first, piece.count, piece.radius = len(probe.vertices), local.count, local.radius
    piece.kind, piece.hidden, piece.one_way = CONVEX, 0, local.one_way
    piece.part = local.part
    piece.number, piece.column, piece.tile_row = number, NO_TILE, NO_TILE
    probe.vertices.resize(piece.first + local.count)
    low, high = both(FAR), both(-FAR)
    for index in range(local.count):
        vertex, placed = shape.vertices[local.first + index], probe.vertices[piece.first + index]
        point = rotate(vertex.point, turn) + at
        placed.point, placed.normal = point, rotate(vertex.normal, turn)
        low, high = lower(low, point), upper(high, point)
    piece.low, piece.high = low - both(local.radius), high + both(local.radius)
    return piece


@kernel
def probe_shape(probe: Probe, shape: ShapeRecord, origin: Vec, turn: Vec) -> None:
    """Make the probe a shape that belongs to no row."""
    move_origin(probe, origin, shape.margin)
    probe.row, probe.layer, probe.is_ray = -1, shape.layer, is_zero(shape.half)
    probe.group, probe.has_parts = shape.group, shape.has_parts
    probe.floor_cosine, probe.turn = 0.0, turn
    probe.own.clear()
    probe.vertices.clear()
    low, high = both(FAR), both(-FAR)
    for number in range(len(shape.pieces)):
        piece = _place_piece(probe, probe.own, shape, number, ZERO, turn)
        low, high = lower(low, piece.low), upper(high, piece.high)
    probe.low, probe.high, probe.own_vertices = low, high, len(probe.vertices)


@inline
def probe_row(world: World, index: int, origin: Vec, turn: Vec) -> None:
    probe_shape(world.probe, row_of(world, index).shape, origin, turn)
    world.probe.row = index


@inline
def probe_body(world: World, index: int, origin: Vec) -> None:
    """Make the probe a row's shape, standing at `origin`."""
    probe_row(world, index, origin, detail_of(world, index).turn)


@kernel
def probe_ray(world: World, index: int, origin: Vec) -> None:
    """Make the probe a point at `origin`, which meets what a row would."""
    probe, shape = world.probe, row_of(world, index).shape
    move_origin(probe, origin, shape.margin)
    probe.row, probe.layer, probe.is_ray, probe.floor_cosine = index, shape.layer, True, 0.0
    probe.low, probe.high, probe.own_vertices = ZERO, ZERO, 1
    probe.group, probe.has_parts = shape.group, False
    probe.own.resize(1)
    probe.vertices.resize(1)
    piece, vertex = probe.own[0], probe.vertices[0]
    piece.first, piece.count, piece.kind, piece.hidden, piece.radius = 0, 1, CONVEX, 0, 0.0
    piece.part = -1
    piece.low = piece.high = vertex.point = vertex.normal = ZERO


@inline
def probe_pivot(world: World, index: int, pivot: Vec, turn: Vec) -> None:
    """Make the probe a row's shape, with the point that it turns about at `pivot`."""
    row = row_of(world, index)
    arm = rotate(row.shape.centroid, turn) if row.flags & ROTATES else ZERO
    probe_row(world, index, pivot - arm, turn)


@inline
def stand_probe(probe: Probe, up: Vec, floor_cosine: float) -> None:
    """Make the probe a character, which tells floors from walls."""
    probe.up, probe.floor_cosine, probe.feet = up, floor_cosine, FAR
    for piece in probe.own:
        probe.feet = min(probe.feet, -support(probe, piece, -up) - piece.radius)


@inline
def _is_beside(shape: ShapeRecord, number: int, middle: Vec, half: Vec, run: Vec) -> bool:
    """Whether a face of a piece has all of a swept box outside it."""
    piece = shape.pieces[number]
    for index in range(piece.first, piece.first + piece.count):
        normal = shape.vertices[index].normal
        reach = dot(upper(normal, -normal), half) + abs(dot(normal, run)) + piece.radius
        if dot(middle - shape.vertices[index].point, normal) > reach:
            return True
    return False


@inline
def is_clear_of(shape: ShapeRecord, middle: Vec, half: Vec) -> bool:
    """Whether a box in a shape's own frame is beside all its pieces. False if that takes long."""
    if len(shape.vertices) > QUICK_VERTICES:
        return False
    for number in range(len(shape.pieces)):
        if not _is_beside(shape, number, middle, half, ZERO):
            return False
    return True


@kernel
def _choose_pieces(probe: Probe, shape: ShapeRecord, middle: Vec, half: Vec, run: Vec) -> None:
    """List in order the pieces near a box that goes from `middle - run` to `middle + run`."""
    probe.chosen.items.clear()
    extent, number = half + upper(run, -run), 0
    while number < len(shape.tree):
        node = shape.tree[number]
        if not boxes_meet(node.low, node.high, middle - extent, middle + extent):
            number = node.after
            continue
        if node.piece >= 0 and not _is_beside(shape, node.piece, middle, half, run):
            add_key(probe.chosen, node.piece, 0)
        number += 1
    sort_keys(probe.chosen)


@inline
def place_row(
    world: World, index: int, first: int, at: Vec, turn: Vec, start: Vec, delta: Vec, margin: float
) -> None:
    """Add to the probe's others the pieces that may be within `margin` of its path.

    They are of one part of a row, which begins with the piece `first`.
    """
    probe, shape = world.probe, row_of(world, index).shape
    if len(shape.pieces) == 1:
        _place_piece(probe, probe.others, shape, 0, at, turn).row = index
        return
    back, size = Vec(turn.x, -turn.y), upper(turn, -turn)
    middle = rotate((probe.low + probe.high + delta) * 0.5 + start - at, back)
    half = (probe.high - probe.low) * 0.5 + both(margin + probe.margin)
    half = Vec(dot(half, size), half.x * size.y + half.y * size.x)
    run = rotate(delta * 0.5, back)
    if len(shape.tree) == 0:
        for number in range(first, end_of_part(shape, first)):
            if not _is_beside(shape, number, middle, half, run):
                _place_piece(probe, probe.others, shape, number, at, turn).row = index
        return
    _choose_pieces(probe, shape, middle, half, run)
    for item in probe.chosen.items:
        _place_piece(probe, probe.others, shape, item.key, at, turn).row = index


@inline
def place_pair(world: World, a: int, b: int) -> tuple[PlacedPiece, PlacedPiece]:
    """Place two rows of one piece each, for a test that needs no search."""
    probe, first, second = world.probe, row_of(world, a), row_of(world, b)
    move_origin(probe, first.position, margin_between(first, second))
    probe.own.clear()
    probe.others.clear()
    probe.vertices.clear()
    at = second.position - first.position
    own = _place_piece(probe, probe.own, first.shape, 0, ZERO, detail_of(world, a).turn)
    return own, _place_piece(probe, probe.others, second.shape, 0, at, detail_of(world, b).turn)


@inline
def place_point(probe: Probe, at: Vec) -> PlacedPiece:
    """A point to test others with. Its tiny radius brings in the axis to the nearest vertex."""
    point = probe.point
    point.first, point.count, point.radius = len(probe.vertices), 1, probe.tolerance
    point.kind = CONVEX
    probe.vertices.push().point = at
    return point


@inline
def place_line(probe: Probe, start: Vec, end: Vec) -> PlacedPiece:
    """A segment to test others with. Call `drop_line` afterwards."""
    line, normal = probe.point, perpendicular(unit(start - end))
    line.first, line.count, line.radius, line.kind = len(probe.vertices), 2, 0.0, CONVEX
    for point, outward in ((start, normal), (end, -normal)):
        vertex = probe.vertices.push()
        vertex.point, vertex.normal = point, outward
    return line


@inline
def drop_line(probe: Probe) -> None:
    probe.vertices.resize(probe.point.first)


@inline
def seek_within(probe: Probe, low: Vec, high: Vec) -> None:
    probe.sought_low, probe.sought_high = low, high


@inline
def clear_others(probe: Probe) -> None:
    probe.others.clear()
    probe.vertices.resize(probe.own_vertices)


@inline
def drop_others(probe: Probe, first: int) -> None:
    """Forget the other pieces from `first` on."""
    probe.vertices.resize(probe.others[first].first)
    probe.others.resize(first)
