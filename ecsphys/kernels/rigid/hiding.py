"""Tells whether other pieces hide a point of a piece's surface.

A seam is hidden by one test. A surface point has a normal only if every piece that holds the point
lies behind that normal. That is true of pieces of any thickness, bare segments included.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, Vec, lower, upper
from ..base.vectors import ZERO, both, boxes_meet, dot, length, perpendicular
from ..geometry.clipping import ClipPoint
from ..geometry.pieces import (
    holds,
    support,
)
from ..geometry.placement import drop_line, place_line
from ..geometry.separation import separation
from ..state.bodies import DYNAMIC
from ..state.parts import parts_meet
from ..state.probe import PlacedPiece, Probe, own_part_of, part_of
from ..state.rows import flags_of
from ..state.search import PiecePair
from ..state.shapes import CONCAVE_ARC
from ..state.world import World

LYING = 1e-4
"""The greatest slope of a face that lies flat on another body, which may turn under it."""

BY_BODY, BY_TERRAIN = 1, 2

INWARD = 0.25
"""The share of the way to a piece's middle at which a point is clear of soft contacts."""


@inline
def _is_cusp(probe: Probe, piece: PlacedPiece, point: Vec) -> bool:
    """At either end a concave arc lies along a straight side, which is a piece of its own."""
    if piece.kind != CONCAVE_ARC:
        return False
    out = abs(point - piece.centre)
    return min(out.x, out.y) <= probe.margin


@inline
def _can_cover(world: World, piece: PlacedPiece, opposite: int) -> bool:
    """A part that passes through the opposite one hides nothing from it."""
    return piece.part < 0 or parts_meet(world, piece.part, opposite)


@kernel
def is_buried(
    world: World, pieces: Table[PlacedPiece], own: int, opposite: int, point: Vec, normal: Vec
) -> bool:
    probe = world.probe
    slack = probe.flat
    low, high, height = point - both(slack), point + both(slack), dot(point, normal) + slack
    for number in range(len(pieces)):
        piece = pieces[number]
        if number != own and boxes_meet(low, high, piece.low, piece.high):
            beyond = support(probe, piece, normal) + piece.radius > height
            beyond = beyond and _can_cover(world, piece, opposite)
            if beyond and holds(probe, piece, point, slack) and not _is_cusp(probe, piece, point):
                return True
    return False


@inline
def point_at(normal: Vec, across: float, height: float) -> Vec:
    return perpendicular(normal) * across + normal * height


@kernel
def _is_screened(
    world: World, pieces: Table[PlacedPiece], own: int, opposite: int, start: Vec, end: Vec
) -> bool:
    """Whether another piece is in the way, as a thin floor is over the side of a thick one."""
    probe, low, high, screened = world.probe, lower(start, end), upper(start, end), False
    for number in range(len(pieces)):
        piece = pieces[number]
        if (
            number != own
            and piece.kind != CONCAVE_ARC
            and boxes_meet(low, high, piece.low, piece.high)
            and _can_cover(world, piece, opposite)
        ):
            line = place_line(probe, start, end)
            screened |= separation(probe, line, piece, 0, ZERO, 0.0).depth > probe.tolerance
            drop_line(probe)
    return screened


@inline
def _is_covered(
    world: World,
    pieces: Table[PlacedPiece],
    own: int,
    opposite: int,
    point: Vec,
    normal: Vec,
    towards: Vec,
) -> bool:
    """Whether a piece's surface point is out of the reach of what lies at `towards`."""
    if len(pieces) == 1:
        return False
    if is_buried(world, pieces, own, opposite, point, normal):
        return True
    start = point + normal * (2.0 * world.probe.flat)
    return _is_screened(world, pieces, own, opposite, start, towards)


@inline
def _inside(probe: Probe, piece: PlacedPiece, point: Vec, depth: float) -> Vec:
    """A point a little way into a piece, from one of its surface."""
    middle = ZERO
    for index in range(piece.first, piece.first + piece.count):
        middle += probe.vertices[index].point
    inward = middle / piece.count - point
    return point + inward * min(INWARD, depth / max(length(inward), probe.flat))


@inline
def _inset_point(normal: Vec, end: Vec, far: Vec, inset: float, level: float) -> Vec:
    """The ends of a face are places across the normal, and heights along it."""
    run, rise = far.x - end.x, far.y - end.y
    if inset == 0.0 or abs(rise) > level:
        return point_at(normal, end.x, end.y)
    return point_at(normal, end.x + inset, end.y + rise * (inset / run))


@kernel
def hider_of(
    world: World,
    pair: PiecePair,
    at: Vec,
    normal: Vec,
    end: ClipPoint,
    far: ClipPoint,
    inset: float,
) -> int:
    """Or 0. A face that lies flat is tried in from its end, where a wall may stand on it."""
    probe = world.probe
    a, b = probe.own[pair.own], probe.others[pair.other]
    level = LYING * abs(far.across - end.across) if flags_of(world, b.row) & DYNAMIC else probe.flat
    near, beyond = Vec(end.across, end.height), Vec(far.across, far.height)
    own = _inset_point(normal, near, beyond, inset, level) - at
    near, beyond = near - Vec(0.0, end.separation), beyond - Vec(0.0, far.separation)
    other = _inset_point(normal, near, beyond, inset, level)
    if _is_covered(
        world,
        probe.others,
        pair.other,
        own_part_of(probe, a),
        other,
        normal,
        _inside(probe, a, own, FAR) + at,
    ):
        return BY_BODY if flags_of(world, b.row) & DYNAMIC else BY_TERRAIN
    inside = _inside(probe, b, other, 4.0 * probe.margin) - at
    return BY_BODY * _is_covered(world, probe.own, pair.own, part_of(b), own, -normal, inside)
