"""Draws marks on a surface. NumPy works out the pixels, so each mark costs one pygame call."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from ..drawing.marks import Marks, Points
from . import discs, polygons

_SMALL = 48
"""The largest radius, in screen pixels, that is drawn the quick way.

Up to this size, a disc is copied from a cached image and a capsule has only a few corners.
"""
_MARGIN = 512
"""How many pixels a polygon may reach past the surface before it is clipped.

pygame walks every row of a polygon, even the rows that can't be seen.
"""

_Job = tuple[Callable[..., object], tuple[Any, ...]]
"""A drawing function, and the arguments that it takes after the surface."""
_Rows = NDArray[np.intp]


def paint(surface: pygame.Surface, marks: Marks, points: Points, zoom: float) -> None:
    """Draw marks in order. `points` holds the marks' points, in the surface's pixels."""
    if len(marks) == 0:
        return
    batch = _Batch(marks, points, zoom, complex(*surface.size))
    jobs = batch.jobs()
    # pygame.draw doesn't blend, so each run in one translucent colour goes through a layer.
    colors = marks["color"].astype(np.int64)
    layers = np.where((colors >> 24 < 255) & ~batch.is_disc, colors, -1)
    starts = np.flatnonzero(np.diff(layers, prepend=-2)).tolist()
    for start, stop in itertools.pairwise([*starts, len(marks)]):
        if layers[start] < 0:
            for draw, arguments in jobs[start:stop]:
                draw(surface, *arguments)
        else:
            _blend(surface, jobs[start:stop])


_layers: list[pygame.Surface] = []
"""Transparent surfaces that aren't in use. A new one costs more than a frame's drawing."""


def _blend(surface: pygame.Surface, jobs: list[_Job]) -> None:
    layer = _layers.pop() if _layers else pygame.Surface(surface.size, pygame.SRCALPHA)
    if layer.width < surface.width or layer.height < surface.height:
        size = max(layer.width, surface.width), max(layer.height, surface.height)
        layer = pygame.Surface(size, pygame.SRCALPHA)
    drawn = [
        box for draw, rest in jobs if isinstance(box := draw(layer, *rest), pygame.Rect) and box
    ]
    if drawn:
        area = drawn[0].unionall(drawn).inflate(2, 2).clip(layer.get_rect())
        surface.blit(layer, area, area)
        layer.fill(0, area)
    _layers.append(layer)


def _nothing(surface: pygame.Surface) -> None:
    """Draw nothing. This is the job for a mark that is out of sight."""


def _polygon_within(surface: pygame.Surface, color: Any, corners: Any, box: Any) -> pygame.Rect:
    """Fill a polygon, clipped to `box`.

    pygame fills a polygon's right and bottom edges too, so an unclipped slope would stick out a
    pixel past the next tile.
    """
    before = surface.get_clip()
    surface.set_clip(before.clip(box))
    try:
        return pygame.draw.polygon(surface, color, corners)
    finally:
        surface.set_clip(before)


class _Batch:
    """One frame's marks, sorted by the call that draws them."""

    def __init__(self, marks: Marks, points: Points, zoom: float, size: complex) -> None:
        self._size = size
        self._is_quad = marks["radius"] < 0
        self._radius = np.maximum(marks["radius"], 0) * zoom
        self._stroke, self._colors = marks["stroke"], marks["color"]
        self._points = np.where(self._is_quad[:, None], points, points[:, [0, 1, 1, 0]])
        apart = self._points - size / 2
        reach = np.maximum(np.abs(apart.real) - size.real / 2, np.abs(apart.imag) - size.imag / 2)
        self._is_plain = (reach.max(axis=1) < _MARGIN) & (self._radius <= _SMALL)
        self.is_disc = self._is_plain & ~self._is_quad & (points[:, 0] == points[:, 1])

    def jobs(self) -> list[_Job]:
        whole = np.round(self._points)
        sides = np.roll(whole, -1, axis=1) - whole
        level, plumb = sides.imag == 0, sides.real == 0
        kinds = {
            self._discs: self.is_disc,
            self._boxes: self._is_quad & (level ^ plumb).all(axis=1),
            self._outsized: ~self._is_plain,
            self._trimmed: self._is_quad & (level ^ plumb).any(axis=1),
            self._quads: self._is_quad,
            self._lines: self._radius == 0,
            self._rings: self._stroke > 0,
            self._capsules: self._stroke == 0,
        }
        jobs: list[_Job] = [(_nothing, ())] * len(sides)
        left = np.ones(len(sides), bool)
        for make, chosen in kinds.items():
            if len(rows := np.flatnonzero(left & chosen)):
                left[rows] = False
                for row, job in zip(rows.tolist(), make(rows), strict=True):
                    jobs[row] = job
        return jobs

    def _calls(
        self, draw: Callable[..., object], rows: _Rows, *more: Iterable[Any]
    ) -> Iterator[_Job]:
        colors = self._colors[rows].astype("<u4").view(np.uint8).reshape(-1, 4).T.tolist()
        return zip(itertools.repeat(draw), zip(zip(*colors, strict=True), *more, strict=False))

    def _discs(self, rows: _Rows) -> Iterator[_Job]:
        radius = np.rint(self._radius[rows] * discs.STEPS).astype(np.int64)
        stroke = np.rint(self._stroke[rows] * discs.STEPS).astype(np.int64)
        keys, kinds = np.unique(
            radius << 48 | stroke << 32 | self._colors[rows], return_inverse=True
        )
        images = [
            discs.disc(key >> 48, key >> 32 & 0xFFFF, key & 0xFFFFFFFF) for key in keys.tolist()
        ]
        halves = np.array([image.width // 2 for image in images])[kinds]
        corners = self._points[rows, 0] + (0.5 - halves) * (1 + 1j)
        places = zip(*np.floor([corners.real, corners.imag]).astype(int).tolist(), strict=True)
        arguments = zip(map(images.__getitem__, kinds.tolist()), places, strict=True)
        return zip(itertools.repeat(pygame.Surface.blit), arguments)

    def _boxes(self, rows: _Rows) -> Iterator[_Job]:
        boxes = polygons.bounds(self._points[rows], self._size).tolist()
        return self._calls(pygame.draw.rect, rows, boxes)

    def _trimmed(self, rows: _Rows) -> Iterator[_Job]:
        corners = self._points[rows]
        boxes = polygons.bounds(corners, self._size).tolist()
        return self._calls(_polygon_within, rows, polygons.pixels(corners).tolist(), boxes)

    def _fills(self, rows: _Rows, corners: Points) -> Iterator[_Job]:
        return self._calls(pygame.draw.polygon, rows, polygons.pixels(corners).tolist())

    def _strokes(self, rows: _Rows, corners: Points) -> Iterator[_Job]:
        pixels = polygons.pixels(corners).tolist()
        widths = np.maximum(self._stroke[rows], 1).astype(int).tolist()
        closed = itertools.repeat(corners.shape[1] > 2)
        return self._calls(pygame.draw.lines, rows, closed, pixels, widths)

    def _quads(self, rows: _Rows) -> Iterator[_Job]:
        return self._fills(rows, self._points[rows])

    def _lines(self, rows: _Rows) -> Iterator[_Job]:
        return self._strokes(rows, self._points[rows, :2])

    def _rounded(self, rows: _Rows) -> Points:
        return polygons.small_capsules(
            self._points[rows, 0], self._points[rows, 1], self._radius[rows]
        )

    def _rings(self, rows: _Rows) -> Iterator[_Job]:
        return self._strokes(rows, self._rounded(rows))

    def _capsules(self, rows: _Rows) -> Iterator[_Job]:
        return self._fills(rows, self._rounded(rows))

    def _outsized(self, rows: _Rows) -> Iterator[_Job]:
        margin = 8 + 8j  # wider than a stroke, so that no cut edge shows
        for row in rows.tolist():
            corners, radius = self._points[row], self._radius[row]
            if radius:
                corners = polygons.large_capsule(corners[0], corners[1], radius, self._size)
            corners = polygons.clipped(corners, -margin, self._size + margin)
            if len(corners) < 3:
                yield _nothing, ()
            else:
                make = self._strokes if self._stroke[row] else self._fills
                yield from make(np.array([row]), corners[None])
