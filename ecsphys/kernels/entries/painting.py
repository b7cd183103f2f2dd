"""Paints marks into an image, a row at a time. A pixel is inside a shape if its centre is."""

import math

from ..base.decorators import entry, inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.vectors import dot, is_zero, length, perpendicular, unit
from ..state.canvas import Canvas, Mark

EVEN_BYTES = 0x00FF00FF


@inline
def _first_at(edge: float, count: int) -> int:
    """The first pixel whose centre is at or past an edge."""
    return math.ceil(min(max(edge - 0.5, 0.0), 1.0 * count))


@inline
def _blend(canvas: Canvas, place: int, color: int, alpha: int) -> None:
    """`alpha` is out of 256. Two channels share each multiplication."""
    under, top = canvas.pixels[place] & 0xFFFFFFFF, 0xFF
    if canvas.has_alpha and under >> 24 < 0xFF:
        top = (alpha * 0xFF + (256 - alpha) * (under >> 24) + 128) >> 8
        alpha = min(alpha * 0xFF // max(top, 1), 256)
    even = (color & EVEN_BYTES) * alpha + (under & EVEN_BYTES) * (256 - alpha) + 0x00800080
    green = (color & 0xFF00) * alpha + (under & 0xFF00) * (256 - alpha) + 0x8000
    canvas.pixels[place] = even >> 8 & EVEN_BYTES | green >> 8 & 0xFF00 | top << 24


@inline
def _alpha_of(color: int) -> int:
    return (color >> 24 & 0xFF) + (color >> 31 & 1)


@kernel
def _fill(canvas: Canvas, row: int, start: int, stop: int, color: int) -> None:
    first, alpha, pixels = row * canvas.pitch, _alpha_of(color), canvas.pixels
    if alpha == 256:
        for place in range(first + start, first + stop):
            pixels[place] = color
    else:
        for place in range(first + start, first + stop):
            _blend(canvas, place, color, alpha)


@inline
def _slope(top: Vec, bottom: Vec) -> float:
    return (bottom.x - top.x) / (bottom.y - top.y) if bottom.y > top.y else 0.0


@kernel
def _fill_triangle(canvas: Canvas, a: Vec, b: Vec, c: Vec, color: int) -> None:
    """Each edge is walked from its top, so two triangles that share it leave no gap."""
    a, b = (a, b) if a.y <= b.y else (b, a)
    b, c = (b, c) if b.y <= c.y else (c, b)
    a, b = (a, b) if a.y <= b.y else (b, a)
    whole, first, second = _slope(a, c), _slope(a, b), _slope(b, c)
    for row in range(_first_at(a.y, canvas.height), _first_at(c.y, canvas.height)):
        y = row + 0.5
        one = a.x + (y - a.y) * whole
        two = a.x + (y - a.y) * first if y < b.y else b.x + (y - b.y) * second
        left, right = _first_at(min(one, two), canvas.width), _first_at(max(one, two), canvas.width)
        _fill(canvas, row, left, right, color)


@inline
def _paint_quad(canvas: Canvas, mark: Mark) -> None:
    """An upright one keeps at least one pixel each way, so that a thin floor doesn't vanish."""
    a, b, c, d = mark.a, mark.b, mark.c, mark.d
    low, high = lower(lower(a, b), lower(c, d)), upper(upper(a, b), upper(c, d))
    is_box = (a.y == b.y and b.x == c.x and c.y == d.y and d.x == a.x) or (
        a.x == b.x and b.y == c.y and c.x == d.x and d.y == a.y
    )
    if not is_box:
        _fill_triangle(canvas, a, b, c, mark.color)
        _fill_triangle(canvas, a, c, d, mark.color)
        return
    left, right = _first_at(low.x, canvas.width), _first_at(max(high.x, low.x + 1.0), canvas.width)
    for row in range(
        _first_at(low.y, canvas.height), _first_at(max(high.y, low.y + 1.0), canvas.height)
    ):
        _fill(canvas, row, left, right, mark.color)


@inline
def _span(mark: Mark, side: Vec, radius: float, y: float) -> Vec:
    """Where a row enters and leaves a capsule. `side` is a unit vector across that, or zero."""
    left, right = FAR, -FAR
    for end in (mark.a, mark.b):
        room = (radius - (y - end.y)) * (radius + (y - end.y))
        if room > 0.0 and radius > 0.0:
            left, right = min(left, end.x - math.sqrt(room)), max(right, end.x + math.sqrt(room))
        if is_zero(side):
            return Vec(left, right)
    along = mark.b - mark.a
    for edge in (mark.a + side * radius, mark.a - side * radius):
        if radius > 0.0 and (y - edge.y) * (y - edge.y - along.y) < 0.0:
            x = edge.x + along.x * ((y - edge.y) / along.y)
            left, right = min(left, x), max(right, x)
    return Vec(left, right)


@kernel
def _smooth(canvas: Canvas, mark: Mark, row: int, start: int, stop: int) -> None:
    along, alpha = mark.b - mark.a, _alpha_of(mark.color)
    towards = along if is_zero(along) else along / dot(along, along)
    for column in range(start, stop):
        offset = Vec(column + 0.5, row + 0.5) - mark.a
        outside = length(offset - along * min(max(dot(offset, towards), 0.0), 1.0)) - mark.radius
        cover = 0.5 * mark.stroke + 0.5 - abs(outside) if mark.stroke > 0.0 else 0.5 - outside
        share = int(min(max(cover, 0.0), 1.0) * alpha + 0.5)
        _blend(canvas, row * canvas.pitch + column, mark.color, share)


@inline
def _paint_capsule(canvas: Canvas, mark: Mark) -> None:
    """Only the pixels near its outline are measured."""
    along, edge = mark.b - mark.a, 0.5 * mark.stroke + 0.5
    side, outer = along if is_zero(along) else perpendicular(unit(along)), mark.radius + edge
    top, bottom = min(mark.a.y, mark.b.y) - outer, max(mark.a.y, mark.b.y) + outer
    for row in range(_first_at(top, canvas.height), _first_at(bottom, canvas.height)):
        whole = _span(mark, side, outer, row + 0.5)
        inner = _span(mark, side, mark.radius - edge, row + 0.5)
        start, stop = _first_at(whole.x, canvas.width), _first_at(whole.y, canvas.width)
        left = min(_first_at(inner.x, canvas.width), stop)
        right = max(_first_at(inner.y, canvas.width), left)
        _smooth(canvas, mark, row, start, left)
        if mark.stroke == 0.0:
            _fill(canvas, row, left, right, mark.color)
        _smooth(canvas, mark, row, right, stop)


@entry
def paint_marks(canvas: Canvas) -> None:
    for mark in canvas.marks:
        total = mark.a + mark.b + mark.c + mark.d
        if not abs(total.x) + abs(total.y) + abs(mark.radius) + abs(mark.stroke) < 1e100:
            continue
        if mark.radius < 0.0:
            _paint_quad(canvas, mark)
        else:
            _paint_capsule(canvas, mark)
