"""Draws the steps of the separating axis test."""

import math

from ecsphys import Piece, Vec2
from ecsphys.viewer import Pen

from ..scene import BAR, HEIGHT, WIDTH
from ..style import BLUE, GREEN, GREY, ORANGE, RED, STONE, VIOLET, WHITE, Color
from .axes import Analysis, Axis, normals
from .scene import CENTRE

SHAPE_COLORS = (BLUE, ORANGE)
_RING = {0: 222, 1: 246, None: 196}
"""How far from the centre each owner's axes are drawn. They differ so that none hides another."""
_RAY = 900


def verdict_color(axis: Axis, best: Axis) -> Color:
    return GREEN if axis.overlap <= 0 else RED if axis == best else GREY


def draw_regions(pen: Pen, analysis: Analysis) -> None:
    """Outline the Voronoi regions, and fill those that hold a round shape's centre."""
    for region in analysis.regions:
        start, direction, end, last_direction = region
        if any(region.holds(centre) for centre in analysis.centres):
            turn = (last_direction.angle - direction.angle) % math.tau
            far = [start + direction.rotated(turn * n / 4) * _RAY for n in range(4)]
            far.append(end + last_direction * _RAY)
            for a, b in zip(far, [*far[1:], end], strict=True):
                pen.polygon([start, a, b], (*VIOLET, 34))
        pen.line(start, start + direction * _RAY, (*VIOLET, 70))


def draw_centres(pen: Pen, analysis: Analysis) -> None:
    """Join each centre that lies in a vertex's region to that vertex."""
    for centre in analysis.centres:
        pen.disc(centre, 3.5, VIOLET)
        for region in analysis.regions:
            if region.is_vertex and region.holds(centre):
                pen.line(centre, region.start, VIOLET, 2)
                pen.disc(region.start, 4.5, VIOLET)


def draw_axis(pen: Pen, axis: Axis, analysis: Analysis) -> None:
    """Draw an axis beside the shapes, with the shadow that each casts on it."""
    along, across = axis.direction, axis.direction.perpendicular()
    decides = axis == analysis.best
    origin = across * (CENTRE.dot(across) + _RING[axis.owner])
    ends = [CENTRE.dot(along), *axis.spans[0], *axis.spans[1]]
    line = origin + along * (min(ends) - 40), origin + along * (max(ends) + 40)
    pen.lines(line, verdict_color(axis, analysis.best) if decides else STONE, 1.5)
    for piece, span, color, side in zip(
        analysis.pieces, axis.spans, SHAPE_COLORS, (-5, 5), strict=True
    ):
        low, high = (origin + along * end + across * side for end in span)
        pen.line(low, high, (*color, 255 if decides else 120), 5)
        if decides:
            guides = low, _extreme(piece, -along), high, _extreme(piece, along)
            pen.lines(guides, (*color, 110))
    if decides:
        inner = sorted((*axis.spans[0], *axis.spans[1]))[1:3]
        pen.lines([origin + along * end for end in inner], verdict_color(axis, axis), 6)


def _extreme(piece: Piece, direction: Vec2) -> Vec2:
    return max(piece.points, key=direction.dot) + direction * piece.radius


def draw_outline(pen: Pen, piece: Piece, color: Color, shift: Vec2) -> None:
    """Outline a shape, as it would be after a move."""
    outward, points = normals(piece) or [Vec2(1, 0)], []
    for n, point in enumerate(piece.points):
        turn = (outward[n].angle - outward[n - 1].angle) % math.tau or math.tau
        arc = [outward[n - 1].rotated(turn * step / 48) for step in range(49)]
        points += [point + shift + each * piece.radius for each in arc[: 49 if piece.radius else 1]]
    pen.path([*points, points[0]], color)


def draw_arrow(pen: Pen, start: Vec2, vector: Vec2, color: Color) -> None:
    tip, head = start + vector, vector.normalized() * min(12, vector.length)
    wing = head.perpendicular() * 0.5
    pen.line(start, tip - head, color, 3)
    pen.polygon([tip, tip - head + wing, tip - head - wing], color)


_LEFT, _RIGHT, _TOP, _PITCH = 920, WIDTH - 20, HEIGHT - BAR - 72, 50


def draw_table(pen: Pen, analysis: Analysis, kinds: list[str]) -> None:
    """A panel with a row for each axis: where it comes from, both projections, and the verdict."""
    pen.box((_LEFT - 20, 0), (WIDTH - _LEFT + 20, HEIGHT), (24, 28, 42))
    best = analysis.best
    heading = "No axis separates them" if best.overlap > 0 else "One gap is enough"
    pen.text(heading, (_LEFT, _TOP + 38), WHITE, 17)
    for row, axis in enumerate(analysis.axes):
        y, color = _TOP - row * _PITCH, VIOLET if axis.owner is None else SHAPE_COLORS[axis.owner]
        name = "centre to vertex" if axis.owner is None else f"{kinds[axis.owner]} face"
        amount = f"{'overlap' if axis.overlap > 0 else 'gap'} {abs(axis.overlap):.1f}"
        verdict = f"least {amount}" if axis == best and axis.overlap > 0 else amount
        pen.text(name, (_LEFT, y), color, 13)
        pen.text(verdict, (_RIGHT, y), verdict_color(axis, best), 13, align="right")
        _draw_spans(pen, axis, y - 12)


def _draw_spans(pen: Pen, axis: Axis, y: float) -> None:
    pen.box((_LEFT, y - 4), (_RIGHT - _LEFT, 1), STONE)
    for span, color, drop in zip(axis.spans, SHAPE_COLORS, (0, 8), strict=True):
        low, high = (0.55 * (end - CENTRE.dot(axis.direction)) for end in span)
        pen.box(((_LEFT + _RIGHT) / 2 + low, y - drop - 2), (high - low, 5), color)
