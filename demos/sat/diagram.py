"""Draws the steps of the separating axis test."""

import math

import arcade
from pyglet.graphics import Batch

from ecsphys import Piece, Vec2

from ..scene import BAR, HEIGHT, WIDTH
from ..view import BLUE, FONT, GREEN, GREY, ORANGE, RED, STONE, VIOLET, WHITE, Color
from .axes import Analysis, Axis, normals
from .scene import CENTRE

SHAPE_COLORS = (BLUE, ORANGE)
_RING = {0: 222, 1: 246, None: 196}
"""How far from the centre each owner's axes are drawn. They differ so that none hides another."""
_RAY = 900


def verdict_color(axis: Axis, best: Axis) -> Color:
    return GREEN if axis.overlap <= 0 else RED if axis == best else GREY


def draw_regions(analysis: Analysis) -> None:
    """Outline the Voronoi regions, and fill those that hold a round shape's centre."""
    for region in analysis.regions:
        start, direction, end, last_direction = region
        if any(region.holds(centre) for centre in analysis.centres):
            turn = (last_direction.angle - direction.angle) % math.tau
            far = [start + direction.rotated(turn * n / 4) * _RAY for n in range(4)]
            far.append(end + last_direction * _RAY)
            for a, b in zip(far, [*far[1:], end], strict=True):
                arcade.draw_triangle_filled(*start, *a, *b, (*VIOLET, 34))
        arcade.draw_line(*start, *start + direction * _RAY, (*VIOLET, 70))


def draw_centres(analysis: Analysis) -> None:
    """Join each centre that lies in a vertex's region to that vertex."""
    for centre in analysis.centres:
        arcade.draw_circle_filled(*centre, 3.5, VIOLET)
        for region in analysis.regions:
            if region.is_vertex and region.holds(centre):
                arcade.draw_line(*centre, *region.start, VIOLET, 2)
                arcade.draw_circle_filled(*region.start, 4.5, VIOLET)


def draw_axis(axis: Axis, analysis: Analysis) -> None:
    """Draw an axis beside the shapes, with the shadow that each casts on it."""
    along, across = axis.direction, axis.direction.perpendicular()
    decides = axis == analysis.best
    origin = across * (CENTRE.dot(across) + _RING[axis.owner])
    ends = [CENTRE.dot(along), *axis.spans[0], *axis.spans[1]]
    line = origin + along * (min(ends) - 40), origin + along * (max(ends) + 40)
    arcade.draw_lines(line, verdict_color(axis, analysis.best) if decides else STONE, 1.5)
    for piece, span, color, side in zip(
        analysis.pieces, axis.spans, SHAPE_COLORS, (-5, 5), strict=True
    ):
        low, high = (origin + along * end + across * side for end in span)
        arcade.draw_line(*low, *high, (*color, 255 if decides else 120), 5)
        if decides:
            guides = low, _extreme(piece, -along), high, _extreme(piece, along)
            arcade.draw_lines(guides, (*color, 110))
    if decides:
        inner = sorted((*axis.spans[0], *axis.spans[1]))[1:3]
        arcade.draw_lines([origin + along * end for end in inner], verdict_color(axis, axis), 6)


def _extreme(piece: Piece, direction: Vec2) -> Vec2:
    return max(piece.points, key=direction.dot) + direction * piece.radius


def draw_outline(piece: Piece, color: Color, shift: Vec2) -> None:
    """Outline a shape, as it would be after a move."""
    outward, points = normals(piece) or [Vec2(1, 0)], []
    for n, point in enumerate(piece.points):
        turn = (outward[n].angle - outward[n - 1].angle) % math.tau or math.tau
        arc = [outward[n - 1].rotated(turn * step / 48) for step in range(49)]
        points += [point + shift + each * piece.radius for each in arc[: 49 if piece.radius else 1]]
    arcade.draw_line_strip([*points, points[0]], color)


def draw_arrow(start: Vec2, vector: Vec2, color: Color) -> None:
    tip, head = start + vector, vector.normalized() * min(12, vector.length)
    wing = head.perpendicular() * 0.5
    arcade.draw_line(*start, *tip - head, color, 3)
    arcade.draw_triangle_filled(*tip, *tip - head + wing, *tip - head - wing, color)


class Table:
    """A panel with a row for each axis: where it comes from, both projections, and the verdict."""

    LEFT, RIGHT, TOP, PITCH, ROWS = 920, WIDTH - 20, HEIGHT - BAR - 72, 50, 10

    def __init__(self) -> None:
        self._batch = Batch()
        self._heading = self._label(self.LEFT, self.TOP + 38, 13)
        heights = [self.TOP - row * self.PITCH for row in range(self.ROWS)]
        self._names = [self._label(self.LEFT, y, 10) for y in heights]
        self._verdicts = [self._label(self.RIGHT, y, 10, "right") for y in heights]

    def _label(self, x: float, y: float, size: int, anchor: str = "left") -> arcade.Text:
        return arcade.Text(
            "", x, y, WHITE, size, font_name=FONT, anchor_x=anchor, batch=self._batch
        )

    def draw(self, analysis: Analysis, kinds: list[str]) -> None:
        arcade.draw_lrbt_rectangle_filled(self.LEFT - 20, WIDTH, 0, HEIGHT, (24, 28, 42))
        best = analysis.best
        self._heading.text = "No axis separates them" if best.overlap > 0 else "One gap is enough"
        for row, (name, verdict) in enumerate(zip(self._names, self._verdicts, strict=True)):
            if row >= len(analysis.axes):
                name.text = verdict.text = ""
                continue
            axis = analysis.axes[row]
            name.text = "centre to vertex" if axis.owner is None else f"{kinds[axis.owner]} face"
            amount = f"{'overlap' if axis.overlap > 0 else 'gap'} {abs(axis.overlap):.1f}"
            verdict.text = f"least {amount}" if axis == best and axis.overlap > 0 else amount
            _recolour(name, VIOLET if axis.owner is None else SHAPE_COLORS[axis.owner])
            _recolour(verdict, verdict_color(axis, best))
            self._draw_spans(axis, name.y - 12)
        self._batch.draw()

    def _draw_spans(self, axis: Axis, y: float) -> None:
        arcade.draw_line(self.LEFT, y - 4, self.RIGHT, y - 4, STONE)
        middle = (self.LEFT + self.RIGHT) / 2
        for span, color, drop in zip(axis.spans, SHAPE_COLORS, (0, 8), strict=True):
            low, high = (middle + 0.55 * (end - CENTRE.dot(axis.direction)) for end in span)
            arcade.draw_line(low, y - drop, high, y - drop, color, 5)


def _recolour(label: arcade.Text, color: Color) -> None:
    """Setting a label's colour is slow, even to the one that it has."""
    if label.color[:3] != color:
        label.color = color
