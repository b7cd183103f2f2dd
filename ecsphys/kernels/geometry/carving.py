"""Carves a shape out of a pixel map, or fills it in. A draft comes first, and is then committed.

Filling is carving the empty space, so a draft holds how much is left of what is being taken away.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec, lower, upper
from ..base.vectors import both, dot, length, rotate, unrotate
from ..state.pixels import FULL_COVERAGE, HALF_COVERAGE, PixelRecord, Span
from ..state.shapes import LocalPiece, ShapeRecord
from .chunks import area_near, forget_changed

NEARLY_FULL = FULL_COVERAGE - 3
"""The rounded shares of a pixel that several pieces cover may add up to only this."""

ROUND_UP = 0.500001
"""An outline often passes right through a pixel's centre, and rounding mustn't decide that tie."""


@inline
def _distance(shape: ShapeRecord, piece: LocalPiece, point: Vec) -> float:
    """From a piece's core, and negative inside it. With no radius, its corners stay sharp."""
    if piece.count == 1:
        return length(point - shape.vertices[piece.first].point)
    beyond, least = -FAR, FAR
    for number in range(piece.first, piece.first + piece.count):
        vertex = shape.vertices[number]
        beyond = max(beyond, dot(point - vertex.point, vertex.normal))
    if piece.count > 2 and (beyond <= 0.0 or piece.radius == 0.0):
        return beyond
    for number in range(piece.count):
        start = shape.vertices[piece.first + number].point
        edge = shape.vertices[piece.first + (number + 1) % piece.count].point - start
        share = min(max(dot(point - start, edge) / dot(edge, edge), 0.0), 1.0)
        least = min(least, length(point - start - edge * share))
    return least


@inline
def _share(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@kernel
def _span_of(
    ground: ShapeRecord, shape: ShapeRecord, first: int, stop: int, at: Vec, turn: Vec, flip: bool
) -> tuple[int, int, int, int]:
    """The first and last column and row of the pixels under some pieces, and those next to them."""
    image, low, high = ground.pixels, both(FAR), both(-FAR)
    for number in range(first, stop):
        piece = shape.pieces[number]
        for index in range(piece.first, piece.first + piece.count):
            point, reach = at + rotate(shape.vertices[index].point, turn), both(piece.radius)
            low, high = lower(low, point - reach), upper(high, point + reach)
    low, high = low / ground.pixel_size, high / ground.pixel_size
    bottom, top = (image.height - high.y, image.height - low.y) if flip else (low.y, high.y)
    return (
        max(math.floor(low.x) - 2, 0),
        max(math.floor(bottom) - 2, 0),
        min(math.floor(high.x) + 2, image.width - 1),
        min(math.floor(top) + 2, image.height - 1),
    )


@inline
def _place_of(span: Span, x: int, y: int) -> int:
    return (y - span.bottom) * (span.right - span.left + 1) + x - span.left


@inline
def _cover(
    ground: ShapeRecord, shape: ShapeRecord, number: int, at: Vec, turn: Vec, flip: bool
) -> None:
    """Add a piece's share of each pixel to `coverage`. The shares of two flush pieces make one."""
    image, piece, size = ground.pixels, shape.pieces[number], ground.pixel_size
    left, bottom, right, top = _span_of(ground, shape, number, number + 1, at, turn, flip)
    radius, scale = piece.radius / size, 1.0 / size
    for y in range(bottom, top + 1):
        height, row = image.height - y - 0.5 if flip else y + 0.5, _place_of(image.drafted, 0, y)
        for x in range(left, right + 1):
            point = unrotate(Vec(x + 0.5, height) * size - at, turn)
            distance = _distance(shape, piece, point) * scale
            share = _share(0.5 - distance + radius)
            share -= _share(0.5 - distance - radius) if piece.count <= 2 else 0.0
            total = image.coverage[row + x] + int(share * FULL_COVERAGE + ROUND_UP)
            image.coverage[row + x] = FULL_COVERAGE if total >= NEARLY_FULL else total


@inline
def _drop_slivers(image: PixelRecord) -> bool:
    """Level each pixel on the shape's outline that stands between two empty ones. False if none."""
    span, draft, dropped = image.drafted, image.draft, False
    width = span.right - span.left + 1
    for y in range(1, span.top - span.bottom):
        for place in range(y * width + 1, (y + 1) * width - 1):
            if 0 < image.coverage[place] < FULL_COVERAGE:
                for stride in (1, width):
                    beside = max(draft[place - stride], draft[place + stride])
                    if beside < min(draft[place], HALF_COVERAGE):
                        draft[place], dropped = beside, True
    return dropped


@kernel
def draft_edit(
    ground: ShapeRecord, shape: ShapeRecord, at: Vec, turn: Vec, flip: bool, filling: bool
) -> None:
    """Work out the new pixels, and which of them are `changed`. With `flip`, y points down."""
    image, span, changed = ground.pixels, ground.pixels.drafted, ground.pixels.changed
    span.left, span.bottom, span.right, span.top = _span_of(
        ground, shape, 0, len(shape.pieces), at, turn, flip
    )
    changed.left, changed.bottom, changed.right, changed.top = image.width, image.height, -1, -1
    if span.right < span.left or span.top < span.bottom:
        return
    count, invert = _place_of(span, span.right, span.top) + 1, FULL_COVERAGE * filling
    image.coverage.resize(count)
    image.draft.resize(count)
    for place in range(count):
        image.coverage[place] = 0
    for number in range(len(shape.pieces)):
        _cover(ground, shape, number, at, turn, flip)
    for y in range(span.bottom, span.top + 1):
        row, source = _place_of(span, 0, y), y * image.width
        for x in range(span.left, span.right + 1):
            left = FULL_COVERAGE - image.coverage[row + x]
            image.draft[row + x] = min(image.pixels[source + x] ^ invert, left)
    while _drop_slivers(image):
        pass
    for y in range(span.bottom, span.top + 1):
        row, source, first, last = _place_of(span, 0, y), y * image.width, image.width, -1
        for x in range(span.left, span.right + 1):
            image.draft[row + x] ^= invert
            if image.draft[row + x] != image.pixels[source + x]:
                first, last = min(first, x), x
        if last >= 0:
            changed.left, changed.right = min(changed.left, first), max(changed.right, last)
            changed.bottom, changed.top = min(changed.bottom, y), y


@kernel
def commit_edit(image: PixelRecord) -> float:
    """It gives the area that the map has gained."""
    changed = image.changed
    before = area_near(image, changed)
    forget_changed(image)
    for y in range(changed.bottom, changed.top + 1):
        row, target = _place_of(image.drafted, 0, y), y * image.width
        for x in range(changed.left, changed.right + 1):
            image.pixels[target + x] = image.draft[row + x]
    return area_near(image, changed) - before
