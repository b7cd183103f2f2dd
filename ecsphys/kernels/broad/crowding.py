"""Finds the bodies that lie many deep, as in a burst from one point, and thins their pairs out.

A body's *cover* is how many others of its role hold its middle. Two bodies whose covers are both
high keep their pair only by a lot that is drawn from their ids. Two shapes that share a point are
a candidate pair on any grid, so covers depend on nothing but the bodies.
"""

from ..base.decorators import inline, kernel, wide
from ..base.limits import AFFORDABLE_COVER, CROWDED_COVER, KEPT_COVER
from ..base.memory import Vec
from ..base.tolerances import TINY
from ..base.vectors import ZERO, boxes_meet, dot, rotate, unrotate
from ..state.bodies import DYNAMIC, MOVES, SENSOR, Row
from ..state.rows import detail_of, entity_of, is_fast_pair, move_of, row_of
from ..state.shapes import TILES, LocalPiece, ShapeRecord
from ..state.world import World

LEAST_SIZE = 0.5
"""A body covers no other unless it has this share of its size, so a large one keeps its pairs."""

LOTS = 1 << 31
_MIXERS = 0x2C1B3C6D, 0x297A2D39


@inline
def _may_crowd(row: Row) -> bool:
    moves = row.flags & MOVES != 0 and row.flags & (DYNAMIC | SENSOR) != 0
    return moves and row.shape.kind != TILES


@inline
def cover_of(world: World, index: int) -> int:
    """A row that has gone to another entity since the count has none."""
    covers = world.pairs.covers
    counted = index < len(covers) and covers[index].entity == entity_of(world, index)
    return covers[index].count if counted else 0


@inline
def thins_crowds(world: World) -> bool:
    return world.pairs.crowding > AFFORDABLE_COVER


@inline
def is_crowded(world: World, index: int) -> bool:
    return thins_crowds(world) and cover_of(world, index) > CROWDED_COVER


@inline
def _mix(number: int) -> int:
    for mixer in _MIXERS:
        number &= LOTS - 1
        number = (number ^ number >> 15) * mixer
    return number & LOTS - 1


@kernel
def is_left_out(world: World, a: int, b: int) -> bool:
    """A pair has the same lot in every step, so it keeps its contact while its crowd thins."""
    cover = min(cover_of(world, a), cover_of(world, b))
    if cover <= CROWDED_COVER or not thins_crowds(world):
        return False
    own, other = entity_of(world, a), entity_of(world, b)
    return _mix(_mix(min(own, other)) ^ max(own, other)) * cover >= KEPT_COVER * LOTS


@inline
def _piece_holds(shape: ShapeRecord, piece: LocalPiece, point: Vec) -> bool:
    inside, before = piece.count > 2, shape.vertices[piece.first + piece.count - 1]
    for number in range(piece.first, piece.first + piece.count):
        vertex, offset = shape.vertices[number], point - before.point
        inside &= dot(offset, before.normal) <= 0.0
        if piece.radius > 0.0:
            edge = vertex.point - before.point
            offset -= edge * min(max(dot(offset, edge) / max(dot(edge, edge), TINY), 0.0), 1.0)
            if dot(offset, offset) <= piece.radius * piece.radius:
                return True
        before = vertex
    return inside


@inline
def _holds(shape: ShapeRecord, point: Vec) -> bool:
    """Whether a point in a shape's own frame is in it."""
    number = 0
    while number < max(len(shape.tree), len(shape.pieces)):
        piece, number = number, number + 1
        if len(shape.tree):
            node = shape.tree[piece]
            near = boxes_meet(node.low, node.high, point, point)
            piece, number = (node.piece, number) if near else (-1, node.after)
        if piece >= 0 and _piece_holds(shape, shape.pieces[piece], point):
            return True
    return False


@inline
def _middle(shape: ShapeRecord) -> Vec:
    """That of its first piece, since a concave shape's centroid may be outside it."""
    total, count = ZERO, shape.pieces[0].count
    for number in range(count):
        total += shape.vertices[number].point
    return total / float(count)


@kernel
def _count_cover(world: World, index: int, other: int, between: Vec) -> None:
    """Add to a row's cover if another, from which it is `between` away, holds its middle."""
    pairs, own, theirs = world.pairs, row_of(world, index).shape, row_of(world, other).shape
    if theirs.half.x + theirs.half.y < LEAST_SIZE * (own.half.x + own.half.y):
        return
    if not own.is_disc:
        between += rotate(_middle(own), detail_of(world, index).turn)
    if theirs.is_disc:
        held = dot(between, between) <= theirs.half.x * theirs.half.x
    else:
        held = _holds(theirs, unrotate(between, detail_of(world, other).turn))
    if held:
        while len(pairs.covers) <= index:
            pairs.covers.push().count = 0
        cover = pairs.covers[index]
        cover.entity, cover.count = entity_of(world, index), cover.count + 1
        if cover.count > CROWDED_COVER:
            pairs.crowding += cover.count if cover.count == CROWDED_COVER + 1 else 1
        if cover.count == 1:
            pairs.covered.append(index)


@wide
def count_covers(world: World) -> None:
    """Count the candidates in. A fast pair is taken as it began the step, and others as it ends."""
    swift = world.grid.swift > 0
    for pair in world.pairs.candidates:
        a, b = row_of(world, pair.a), row_of(world, pair.b)
        between, reach = a.position - b.position, max(a.shape.reach, b.shape.reach)
        if swift | (a.flags & SENSOR != 0):
            moved = move_of(world, pair.a) - move_of(world, pair.b)
            between -= moved * (1.0 * is_fast_pair(world, pair.a, pair.b))
        alike = a.flags & b.flags & (DYNAMIC | SENSOR) != 0
        if dot(between, between) < reach * reach and alike and _may_crowd(a) and _may_crowd(b):
            _count_cover(world, pair.a, pair.b, between)
            _count_cover(world, pair.b, pair.a, -between)


@inline
def forget_covers(world: World) -> None:
    pairs = world.pairs
    for index in pairs.covered:
        pairs.covers[index].count = 0
    pairs.covered.clear()
    pairs.crowding = 0


@inline
def _orbit(shape: ShapeRecord) -> float:
    """How far from the straight path of its origin a shape may have a contact, however it turns."""
    corner, centroid = abs(shape.centre) + shape.half, abs(shape.centroid)
    reach = min(shape.reach, 1.5 * (corner.x + corner.y + shape.margin))
    return reach + 2.0 * (centroid.x + centroid.y)


@inline
def _stay_apart(world: World, a: int, b: int) -> bool:
    first, second, move = row_of(world, a), row_of(world, b), move_of(world, a) - move_of(world, b)
    if not (_may_crowd(first) and _may_crowd(second)):
        return False
    between, reach = first.position - second.position, _orbit(first.shape) + _orbit(second.shape)
    between -= move * min(max(dot(between, move) / max(dot(move, move), TINY), 0.0), 1.0)
    return dot(between, between) > reach * reach


@kernel
def thin_pairs(world: World, first: int) -> None:
    """Drop the candidates from `first` on that a crowd leaves out, or whose bodies never come near.

    The second changes no result. The bounds of long moves that fan out meet in great numbers.
    """
    candidates, kept = world.pairs.candidates, first
    for number in range(first, len(candidates)):
        a, b = candidates[number].a, candidates[number].b
        candidates[kept].a, candidates[kept].b = a, b
        kept += not (is_left_out(world, a, b) or _stay_apart(world, a, b))
    candidates.resize(kept)
    world.pairs.filtered = kept
