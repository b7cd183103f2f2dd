"""Placed convex pieces: how far they reach, what they hold, and where two of them touch."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import SAME_NORMAL
from ..base.vectors import ZERO, dot, length, perpendicular
from ..state.probe import PlacedPiece, Probe
from ..state.shapes import CONCAVE_ARC, CONVEX_ARC

CHORD = 1
"""The edge of a piece's triangle that its arc replaces."""


@inline
def in_quadrant(piece: PlacedPiece, direction: Vec) -> bool:
    """Whether a direction from the centre of a piece's arc points at that arc."""
    return (direction.x * piece.quadrant.x >= 0.0) & (direction.y * piece.quadrant.y >= 0.0)


@inline
def is_hidden(piece: PlacedPiece, edge: int) -> bool:
    """Whether an edge lies on an empty border. Only a tile's can, so the shift is a short one."""
    return piece.hidden != 0 and piece.hidden >> edge & 1 != 0


@inline
def is_all_hidden(piece: PlacedPiece) -> bool:
    return piece.hidden != 0 and piece.hidden == (1 << piece.count) - 1


@inline
def faces_inward(probe: Probe, piece: PlacedPiece, normal: Vec) -> bool:
    """Whether a normal is that of a hidden edge."""
    for edge in range(piece.count if piece.hidden else 0):
        facing = dot(probe.vertices[piece.first + edge].normal, normal) > SAME_NORMAL
        if facing and is_hidden(piece, edge):
            return True
    return is_all_hidden(piece)


@kernel
def has_face(probe: Probe, piece: PlacedPiece, normal: Vec) -> bool:
    found = False
    for number in range(piece.first, piece.first + piece.count * (piece.count > 1)):
        found |= dot(probe.vertices[number].normal, normal) > SAME_NORMAL
    return found


@inline
def support(probe: Probe, piece: PlacedPiece, axis: Vec) -> float:
    """The far end of a piece's projection on a unit axis, without its radius."""
    if piece.kind == CONVEX_ARC and in_quadrant(piece, axis):
        return dot(piece.centre, axis) + piece.arc
    farthest = -FAR
    for index in range(piece.first, piece.first + piece.count):
        along = dot(probe.vertices[index].point, axis)
        farthest = along if along > farthest else farthest
    return farthest


@kernel
def leading_span(probe: Probe, piece: PlacedPiece, axis: Vec, tangent: Vec) -> tuple[float, float]:
    """The span along `tangent` of the vertex or face that leads a piece along `axis`."""
    if piece.kind == CONVEX_ARC and in_quadrant(piece, axis):
        return dot(piece.centre, tangent), dot(piece.centre, tangent)
    front = support(probe, piece, axis) - probe.flat
    least, most = FAR, -FAR
    for index in range(piece.first, piece.first + piece.count):
        point = probe.vertices[index].point
        if dot(point, axis) >= front:
            least, most = min(least, dot(point, tangent)), max(most, dot(point, tangent))
    return least, most


@kernel
def witness(
    probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, normal: Vec, arc_radius: float
) -> Vec:
    """The point of b's surface that a, shifted, meets along a normal.

    Where two faces meet, it is the middle of what they share.
    """
    if arc_radius > 0.0:
        return b.centre - normal * b.arc
    tangent = perpendicular(normal)
    least_a, most_a = leading_span(probe, a, -normal, tangent)
    least_b, most_b = leading_span(probe, b, normal, tangent)
    offset = dot(shift, tangent)
    middle = 0.5 * (max(least_a + offset, least_b) + min(most_a + offset, most_b))
    across = min(max(middle, least_b), most_b)
    return tangent * across + normal * (support(probe, b, normal) + b.radius)


@kernel
def nearest_on_outline(probe: Probe, piece: PlacedPiece, point: Vec) -> Vec:
    """On the edges of a piece's core, which is the piece without its radius."""
    nearest, least = point, FAR
    for number in range(piece.count if piece.count > 2 else 1):
        start = probe.vertices[piece.first + number].point
        edge = probe.vertices[piece.first + (number + 1) % piece.count].point - start
        share = dot(point - start, edge) / dot(edge, edge) if piece.count > 1 else 0.0
        foot = start + edge * min(max(share, 0.0), 1.0)
        if dot(point - foot, point - foot) < least:
            nearest, least = foot, dot(point - foot, point - foot)
    return nearest


@kernel
def holds(probe: Probe, piece: PlacedPiece, point: Vec, slack: float) -> bool:
    """Whether a point is in a piece or within `slack` of its surface."""
    if piece.count <= 2 or piece.radius > 0.0:
        if length(point - nearest_on_outline(probe, piece, point)) <= piece.radius + slack:
            return True
        if piece.count <= 2:
            return False
    for edge_number in range(piece.count):
        vertex = probe.vertices[piece.first + edge_number]
        beyond = dot(point - vertex.point, vertex.normal) > slack
        if beyond and not (piece.kind == CONVEX_ARC and edge_number == CHORD):
            return False
    if piece.kind == CONVEX_ARC:
        return length(point - piece.centre) <= piece.arc + slack
    return piece.kind != CONCAVE_ARC or length(point - piece.centre) >= piece.arc - slack


@kernel
def nearest_cores(probe: Probe, a: PlacedPiece, b: PlacedPiece) -> tuple[Vec, Vec]:
    """The nearest points of two cores that don't overlap. One of the two is a vertex."""
    on_a, on_b, least = ZERO, ZERO, FAR
    for side in range(2):
        piece, other = (b, a) if side else (a, b)
        for number in range(piece.first, piece.first + piece.count):
            vertex = probe.vertices[number].point
            foot = nearest_on_outline(probe, other, vertex)
            if length(vertex - foot) < least:
                least = length(vertex - foot)
                on_a, on_b = (foot, vertex) if side else (vertex, foot)
    return on_a, on_b
