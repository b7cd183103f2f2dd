"""Measures the part of the probe that lies in the gathered pieces, by clipping its outline.

Pieces of fluid may overlap. So what one of them clips off is kept, as dry fragments, and the next
clips those.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import atan2, heading
from ..base.limits import FAR
from ..base.memory import Table, Vec, lower, upper
from ..base.vectors import ZERO, both, boxes_meet, cross, dot, length, perpendicular, rotate, unit
from ..geometry.pieces import nearest_on_outline, support
from ..state.media import Fragment, Media, Submerged, WetVertex
from ..state.probe import PlacedPiece, Probe
from ..state.search import PiecePair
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
def _add_behind(
    outline: Table[WetVertex], normal: Vec, offset: float, to: Table[WetVertex]
) -> None:
    last = outline[len(outline) - 1]
    before = dot(last.point, normal) - offset
    for vertex in outline:
        height = dot(vertex.point, normal) - offset
        if (before > 0.0) != (height > 0.0):
            point = last.point + (vertex.point - last.point) * (before / (before - height))
            _add_vertex(to, point, height > 0.0 or last.is_cut)
        if height <= 0.0:
            _add_vertex(to, vertex.point, vertex.is_cut)
        last, before = vertex, height


@kernel
def _keep_dry(media: Media, normal: Vec, offset: float) -> None:
    """Make a fragment of the part of the outline that is behind a line."""
    fragment = media.dry.push()
    fragment.first = len(media.dry_vertices)
    _add_behind(media.outline, normal, offset, media.dry_vertices)
    fragment.count = len(media.dry_vertices) - fragment.first
    fragment.low, fragment.high = both(FAR), both(-FAR)
    for number in range(fragment.first, len(media.dry_vertices)):
        point = media.dry_vertices[number].point
        fragment.low, fragment.high = lower(fragment.low, point), upper(fragment.high, point)


@kernel
def _clip(media: Media, normal: Vec, offset: float, keeps_dry: bool) -> None:
    """Leave the part of the outline that is behind a line."""
    beyond = False
    for vertex in media.outline:
        beyond |= dot(vertex.point, normal) > offset
    if beyond:
        if keeps_dry:
            _keep_dry(media, -normal, -offset)
        media.clipped.clear()
        _add_behind(media.outline, normal, offset, media.clipped)
        media.outline.swap(media.clipped)


@kernel
def _clip_round(
    probe: Probe, media: Media, own: PlacedPiece, piece: PlacedPiece, at: Vec, pivot: Vec
) -> None:
    """By tangents to a piece's curve. A concave arc's are those of the disc that it leaves out."""
    middle, size = (own.low + own.high) * 0.5 + at + pivot, length(own.high - own.low)
    core, radius = piece.centre, piece.arc
    if piece.kind == CONVEX:
        core, radius = nearest_on_outline(probe, piece, middle), piece.radius
    keeps_dry = media.keeps_dry and piece.kind != CONCAVE_ARC
    stride = min(math.tau / (2 * FAN + 1), size / (FAN * radius))
    normal, turn = rotate(unit(middle - core), heading(-FAN * stride)), heading(stride)
    for _ in range(2 * FAN + 1):
        reach = support(probe, piece, normal) + piece.radius
        reach = dot(core, normal) + radius if piece.kind == CONCAVE_ARC else reach
        _clip(media, normal, reach - dot(pivot, normal), keeps_dry)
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
def _submerge_outline(world: World, pair: PiecePair, pivot: Vec, up: Vec) -> bool:
    """Add the part of the outline that is in a piece. True if fragments now stand for the rest."""
    probe, media, at = world.probe, world.media, pivot + world.neighbourhood.shift
    piece, fragments, vertices = probe.others[pair.other], len(media.dry), len(media.dry_vertices)
    # Its bounds go first, or each tangent would cut a long wedge that many other pieces meet.
    normal = Vec(1.0, 0.0)
    for _ in range(4 if media.keeps_dry and piece.radius > 0.0 else 0):
        _clip(media, normal, support(probe, piece, normal) + piece.radius - dot(at, normal), True)
        normal = perpendicular(normal)
    for number in range(piece.first, piece.first + piece.count * (piece.count > 1)):
        normal = probe.vertices[number].normal
        reach = support(probe, piece, normal) + piece.radius
        _clip(media, normal, reach - dot(at, normal), media.keeps_dry)
    hollow, is_met = piece.kind == CONCAVE_ARC, len(media.outline) > 2
    if hollow:
        _add_up(media, up, 1.0)
    if piece.radius > 0.0 or piece.kind != CONVEX:
        _clip_round(probe, media, probe.own[pair.own], piece, -pivot, at)
    _add_up(media, up, -1.0 if hollow else 1.0)
    if not (media.keeps_dry and (is_met if hollow else len(media.outline) > 2)):
        media.dry.resize(fragments)
        media.dry_vertices.resize(vertices)
        return False
    if hollow and len(media.outline) > 2:
        _keep_dry(media, ZERO, 0.0)
    for number in range(fragments, len(media.dry)):
        media.dry[number].own = pair.own
    return True


@inline
def _take_fragment(media: Media, fragment: Fragment) -> None:
    media.outline.clear()
    for number in range(fragment.first, fragment.first + fragment.count):
        media.outline.append(media.dry_vertices[number])


@inline
def _submerge_piece(world: World, pair: PiecePair, pivot: Vec, up: Vec) -> None:
    probe, media, is_whole = world.probe, world.media, True
    own, piece, shift = probe.own[pair.own], probe.others[pair.other], world.neighbourhood.shift
    low, high = piece.low - pivot - shift, piece.high - pivot - shift
    for number in range(len(media.dry)):
        fragment = media.dry[number]
        is_whole &= fragment.own != pair.own
        is_left = fragment.own == pair.own and fragment.count > 2
        if is_left and boxes_meet(low, high, fragment.low, fragment.high):
            _take_fragment(media, fragment)
            if _submerge_outline(world, pair, pivot, up):
                media.dry[number].count = 0
    is_disc = own.count == 1 and piece.radius == 0.0 and piece.kind == CONVEX
    is_disc &= not media.keeps_dry
    if is_whole and not (
        is_disc and _add_disc(probe, media.submerged, own, piece, pivot, shift, up)
    ):
        _outline_of(probe, own, -pivot, up, media)
        if _submerge_outline(world, pair, pivot, up):
            whole = media.dry.push()
            whole.own, whole.first, whole.count = pair.own, 0, 0


@inline
def make_dry(media: Media) -> None:
    """Before a body's first fluid."""
    media.dry.clear()
    media.dry_vertices.clear()


@kernel
def measure_submerged(world: World, pivot: Vec, up: Vec, is_flush: bool, is_last: bool) -> None:
    """Fill `media.submerged` from the piece pairs, less what earlier fluids have taken.

    `pivot` is a point of the unshifted probe. The pieces of a fluid that `is_flush` never overlap.
    """
    media, pairs = world.media, world.neighbourhood.pairs
    total = media.submerged
    total.area = total.polar = total.width = total.arm = total.spread = 0.0
    total.moment = ZERO
    for pair in pairs:
        piece = world.probe.others[pair.other]
        is_met = pair.corner == 0 and (piece.kind == CONCAVE_ARC or pair.depth > 0.0)
        if is_met and (piece.count > 2 or piece.radius > 0.0):
            is_apart = is_flush or pair.other == pairs[len(pairs) - 1].other
            media.keeps_dry = not (is_last and is_apart)
            _submerge_piece(world, pair, pivot, up)
