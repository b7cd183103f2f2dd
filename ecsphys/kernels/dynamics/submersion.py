"""Measures the part of the probe that lies in the gathered pieces, by clipping its outline."""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import atan2, heading
from ..base.memory import Table, Vec
from ..base.vectors import ZERO, cross, dot, length, perpendicular, rotate, unit
from ..geometry.pieces import nearest_on_outline, support
from ..state.media import Media, Submerged, WetVertex
from ..state.probe import PlacedPiece, Probe
from ..state.shapes import CONCAVE_ARC, CONVEX
from ..state.world import World

SIDES = 32
"""Of the polygon that stands for a circle."""

_TURN = Vec(0.9807852804032304, 0.19509032201612825)
_SWELL = 1.0032221
"""A side's turn, and the radius at which that polygon has the area of a unit circle."""

FAN = 16
"""A round fluid is this many tangents to each side of the one that is nearest to a body."""


@inline
def _add_vertex(outline: Table[WetVertex], point: Vec, is_cut: bool) -> None:
    vertex = outline.push()
    vertex.point, vertex.is_cut = point, is_cut


@inline
def _outline_of(probe: Probe, piece: PlacedPiece, at: Vec, up: Vec, media: Media) -> None:
    """A circle's polygon stands upright, so that it has no side to lean to."""
    media.outline.clear()
    for number in range(piece.count):
        vertex = probe.vertices[piece.first + number]
        if piece.radius == 0.0:
            _add_vertex(media.outline, vertex.point + at, False)
            continue
        arm, sides, turn = up, SIDES - 1, _TURN
        if piece.count > 1:
            arm = probe.vertices[piece.first + (number + piece.count - 1) % piece.count].normal
            angle = abs(atan2(cross(arm, vertex.normal), dot(arm, vertex.normal)))
            sides = max(math.ceil(angle * SIDES / math.tau - 1e-9), 1)
            turn = heading(angle / sides)
        for side in range(sides + 1):
            swell = _SWELL if piece.count == 1 or 0 < side < sides else 1.0
            _add_vertex(media.outline, vertex.point + at + arm * (piece.radius * swell), False)
            arm = rotate(arm, turn)


@kernel
def _clip(media: Media, normal: Vec, offset: float) -> None:
    """Keep the part of the outline that is behind a line."""
    outline, clipped, beyond = media.outline, media.clipped, False
    for vertex in outline:
        beyond |= dot(vertex.point, normal) > offset
    if not beyond:
        return
    clipped.clear()
    last = outline[len(outline) - 1]
    before = dot(last.point, normal) - offset
    for vertex in outline:
        height = dot(vertex.point, normal) - offset
        if (before > 0.0) != (height > 0.0):
            point = last.point + (vertex.point - last.point) * (before / (before - height))
            _add_vertex(clipped, point, height > 0.0 or last.is_cut)
        if height <= 0.0:
            _add_vertex(clipped, vertex.point, vertex.is_cut)
        last, before = vertex, height
    outline.swap(clipped)


@kernel
def _clip_round(
    probe: Probe, media: Media, own: PlacedPiece, piece: PlacedPiece, at: Vec, pivot: Vec
) -> None:
    """By tangents to a piece's curve. A concave arc's are those of the disc that it leaves out."""
    middle, size = (own.low + own.high) * 0.5 + at + pivot, length(own.high - own.low)
    core, radius = piece.centre, piece.arc
    if piece.kind == CONVEX:
        core, radius = nearest_on_outline(probe, piece, middle), piece.radius
    stride = min(math.tau / (2 * FAN + 1), size / (FAN * radius))
    normal, turn = rotate(unit(middle - core), heading(-FAN * stride)), heading(stride)
    for _ in range(2 * FAN + 1):
        reach = support(probe, piece, normal) + piece.radius
        reach = dot(core, normal) + radius if piece.kind == CONCAVE_ARC else reach
        _clip(media, normal, reach - dot(pivot, normal))
        normal = rotate(normal, turn)


@inline
def _add_waterline(total: Submerged, start: float, end: float, sign: float) -> None:
    total.width += sign * (start - end)
    total.arm += sign * (start * start - end * end) * 0.5
    total.spread += sign * (start * start * start - end * end * end) * (1.0 / 3.0)


@kernel
def _add_up(media: Media, up: Vec, sign: float) -> None:
    """The cuts of two flush pieces of fluid cancel, and so leave only the true waterline."""
    total, outline, right = media.submerged, media.outline, -perpendicular(up)
    for number in range(len(outline) if len(outline) > 2 else 0):
        first = outline[number - 1 if number else len(outline) - 1]
        a, b = first.point, outline[number].point
        twice = cross(a, b) * sign
        total.area += twice * 0.5
        total.moment += (a + b) * (twice * (1.0 / 6.0))
        total.polar += (dot(a, a) + dot(a, b) + dot(b, b)) * (twice * (1.0 / 12.0))
        if first.is_cut:
            _add_waterline(total, dot(a, right), dot(b, right), sign)


@inline
def _add_disc(
    probe: Probe,
    total: Submerged,
    own: PlacedPiece,
    piece: PlacedPiece,
    pivot: Vec,
    shift: Vec,
    up: Vec,
) -> bool:
    """The short way for a circle in a polygon. False if more than one side cuts it."""
    centre, radius = probe.vertices[own.first].point - pivot, own.radius
    normal, height = up, radius
    for number in range(piece.first, piece.first + piece.count):
        side = probe.vertices[number]
        room = dot(side.point - pivot - shift - centre, side.normal)
        if max(room, height) < radius:
            return False
        normal, height = (side.normal, max(room, -radius)) if room < height else (normal, height)
    half = math.sqrt((radius - height) * (radius + height))
    sector = radius * radius * atan2(half, -height)
    area, moment = sector + height * half, normal * (-2.0 / 3.0 * half * half * half)
    total.area, total.moment = total.area + area, total.moment + moment + centre * area
    total.polar += (
        sector * radius * radius + height * half * (height * height + half * half / 3.0)
    ) / 2.0
    total.polar += dot(centre, moment * 2.0 + centre * area)
    middle, across = cross(centre + normal * height, up), half * dot(normal, up)
    _add_waterline(total, middle + across, middle - across, 1.0)
    return True


@kernel
def measure_submerged(world: World, pivot: Vec, up: Vec) -> None:
    """Fill `media.submerged` from the piece pairs. `pivot` is a point of the unshifted probe."""
    probe, media, shift = world.probe, world.media, world.neighbourhood.shift
    total = media.submerged
    total.area = total.polar = total.width = total.arm = total.spread = 0.0
    total.moment = ZERO
    for pair in world.neighbourhood.pairs:
        own, piece = probe.own[pair.own], probe.others[pair.other]
        hollow = piece.kind == CONCAVE_ARC
        if pair.corner > 0 or not (hollow or pair.depth > 0.0):
            continue
        if piece.count <= 2 and piece.radius == 0.0:
            continue
        is_disc = own.count == 1 and piece.radius == 0.0 and piece.kind == CONVEX
        if is_disc and _add_disc(probe, total, own, piece, pivot, shift, up):
            continue
        _outline_of(probe, own, -pivot, up, media)
        for number in range(piece.first, piece.first + piece.count * (piece.count > 1)):
            normal = probe.vertices[number].normal
            reach = support(probe, piece, normal) + piece.radius
            _clip(media, normal, reach - dot(pivot + shift, normal))
        if hollow:
            _add_up(media, up, 1.0)
        if piece.radius > 0.0 or piece.kind != CONVEX:
            _clip_round(probe, media, own, piece, -pivot, pivot + shift)
        _add_up(media, up, -1.0 if hollow else 1.0)
