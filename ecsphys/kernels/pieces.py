"""Placed convex pieces: how far they reach, what they hold, and where two of them touch."""

from .records import NO_TILE, Form
from .runtime import Table, Vec, inline, kernel, lower, upper
from .tolerances import FAR, FLAT
from .vectors import both, dot, length, perpendicular, rotate
from .world import BOWL, CONVEX, DOME, Piece, Scene

CHORD = 1
"""The edge of a dome's or bowl's triangle that its arc replaces."""


@kernel
def place_part(
    scene: Scene, pieces: Table[Piece], form: Form, number: int, at: Vec, turn: Vec
) -> Piece:
    """Add one part of a shape to `pieces`, turned and then moved to `at`."""
    part, piece = form.parts[number], pieces.push()
    piece.first, piece.count, piece.radius = len(scene.vertices), part.count, part.radius
    piece.kind, piece.hidden, piece.one_way = CONVEX, 0, form.one_way
    piece.part, piece.column, piece.tile_row = number, NO_TILE, NO_TILE
    scene.vertices.resize(piece.first + part.count)
    low, high = both(FAR), both(-FAR)
    for index in range(part.count):
        local, placed = form.vertices[part.first + index], scene.vertices[piece.first + index]
        point = rotate(local.point, turn) + at
        placed.point, placed.normal = point, rotate(local.normal, turn)
        low, high = lower(low, point), upper(high, point)
    piece.low, piece.high = low - both(part.radius), high + both(part.radius)
    return piece


@inline
def in_quadrant(piece: Piece, direction: Vec, slack: float) -> bool:
    """Whether a direction from the centre of a piece's arc points at that arc."""
    return (direction.x * piece.quadrant.x >= -slack) & (direction.y * piece.quadrant.y >= -slack)


@inline
def reach(scene: Scene, piece: Piece, axis: Vec) -> float:
    """The far end of a piece's projection on a unit axis, without its radius."""
    if piece.kind == DOME and in_quadrant(piece, axis, 0.0):
        return dot(piece.centre, axis) + piece.arc
    farthest = -FAR
    for index in range(piece.first, piece.first + piece.count):
        along = dot(scene.vertices[index].point, axis)
        farthest = along if along > farthest else farthest
    return farthest


@kernel
def leading_span(scene: Scene, piece: Piece, axis: Vec, tangent: Vec) -> tuple[float, float]:
    """The span along `tangent` of the vertex or face that leads a piece along `axis`."""
    if piece.kind == DOME and in_quadrant(piece, axis, 0.0):
        return dot(piece.centre, tangent), dot(piece.centre, tangent)
    front = reach(scene, piece, axis) - FLAT - scene.tolerance
    least, most = FAR, -FAR
    for index in range(piece.first, piece.first + piece.count):
        point = scene.vertices[index].point
        if dot(point, axis) >= front:
            least, most = min(least, dot(point, tangent)), max(most, dot(point, tangent))
    return least, most


@kernel
def witness(scene: Scene, a: Piece, b: Piece, shift: Vec, normal: Vec, bend: float) -> Vec:
    """The point of b's surface that a, shifted, meets along a normal.

    Where two faces meet, it is the middle of what they share.
    """
    if bend > 0.0:
        return b.centre - normal * b.arc
    tangent = perpendicular(normal)
    least_a, most_a = leading_span(scene, a, -normal, tangent)
    least_b, most_b = leading_span(scene, b, normal, tangent)
    offset = dot(shift, tangent)
    middle = 0.5 * (max(least_a + offset, least_b) + min(most_a + offset, most_b))
    across = min(max(middle, least_b), most_b)
    return tangent * across + normal * (reach(scene, b, normal) + b.radius)


@kernel
def holds(scene: Scene, piece: Piece, point: Vec, slack: float) -> bool:
    """Whether a point is in a piece or within `slack` of its surface."""
    if piece.count <= 2:
        start = scene.vertices[piece.first].point
        edge = scene.vertices[piece.first + piece.count - 1].point - start
        share = dot(point - start, edge) / dot(edge, edge) if piece.count == 2 else 0.0
        return length(point - start - edge * min(max(share, 0.0), 1.0)) <= piece.radius + slack
    for edge_number in range(piece.count):
        vertex = scene.vertices[piece.first + edge_number]
        beyond = dot(point - vertex.point, vertex.normal) > slack
        if beyond and not (piece.kind == DOME and edge_number == CHORD):
            return False
    if piece.kind == DOME:
        return length(point - piece.centre) <= piece.arc + slack
    return piece.kind != BOWL or length(point - piece.centre) >= piece.arc - slack
