"""Marks for the part of a tile map that is in view."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import Edge, Piece, Tile, TileMap
from ..runs import runs
from .marks import MARK, Marks, Stencils, boxes, capsules, filled, joined, outlined
from .view import View

_CHUNK = 8
"""A patch's edges are on multiples of this many cells, so small camera moves can reuse it."""
_MOST_CELLS = 1 << 18

_PIECES = [[] if tile is Tile.FULL else [Piece(tile.outline(), 0.0)] for tile in Tile]
_FILLS = Stencils([filled(pieces) for pieces in _PIECES])
_OUTLINES = Stencils([outlined(pieces) for pieces in _PIECES])


class Patch(NamedTuple):
    """A block of a map's cells. It may reach outside the map."""

    columns: range
    rows: range

    @property
    def stride(self) -> int:
        """How many cells along each axis one drawn cell stands for. It is over 1 in a wide view."""
        return self.columns.step


def _patch_in(tilemap: TileMap, centre: complex, half: complex) -> Patch:
    """The cells in a view, whose centre is measured right and up from the map's bottom left."""
    low, high = ((centre + side * half) / tilemap.tile_size for side in (-1, 1))
    # One more cell all round gives each border in view both of its tiles.
    spans = [(low.real - 1, high.real + 1), (low.imag - 1, high.imag + 1)]
    if tilemap.outside == "empty":
        sizes = tilemap.columns, tilemap.rows
        spans = [(max(a, -1), min(b, n + 1)) for (a, b), n in zip(spans, sizes, strict=True)]
    if any(a >= b for a, b in spans):
        return Patch(range(0), range(0))
    cells = math.prod(b - a for a, b in spans)
    stride = 1 << max(0, math.ceil(math.log2(cells / _MOST_CELLS) / 2))
    chunk = _CHUNK * stride
    return Patch(
        *(
            range(math.floor(a / chunk) * chunk, math.ceil(b / chunk) * chunk, stride)
            for a, b in spans
        )
    )


def _shaped(stencils: Stencils, tiles: NDArray[np.uint8], color: int) -> Marks:
    rows, columns = np.nonzero(tiles > Tile.FULL)
    return stencils.stamp(tiles[rows, columns], columns + 1j * rows, 1, color)


def fill_tiles(tiles: NDArray[np.uint8]) -> Marks:
    """The solid regions, measured in cells."""
    rows, starts, stops = runs(tiles == Tile.FULL)
    return joined([boxes(starts + 1j * rows, stops + 1j * (rows + 1)), _shaped(_FILLS, tiles, 0)])


def outline_tiles(tiles: NDArray[np.uint8], color: int) -> Marks:
    """The outline of each tile that is neither empty nor full, measured in cells."""
    return _shaped(_OUTLINES, tiles, color)


def trace_borders(
    tiles: NDArray[np.uint8], state: Edge, color: int, stroke: float, *, only_full: bool = False
) -> Marks:
    """The borders in one state that have a tile, or a full tile, on a side. Measured in cells."""
    wanted = tiles == Tile.FULL if only_full else tiles != Tile.EMPTY
    tops = (Edge.between(tiles[:-1], tiles[1:], "top") == state) & (wanted[:-1] | wanted[1:])
    rights = Edge.between(tiles[:, :-1], tiles[:, 1:], "right") == state
    rights &= wanted[:, :-1] | wanted[:, 1:]
    parts = []
    for borders, along, across in ((tops, 1 + 0j, 1j), (rights.T, 1j, 1 + 0j)):
        lines, starts, stops = runs(borders)
        base = (lines + 1) * across
        parts.append(capsules(base + starts * along, base + stops * along, color, stroke=stroke))
    return joined(parts)


class TileMarks:
    """Keeps each map's marks until it is edited or another part of it comes into view."""

    def __init__(self, trace: Callable[[NDArray[np.uint8]], Marks], *, y_down: bool) -> None:
        self._trace, self._y_down = trace, y_down
        self._last: dict[tuple[int, Patch], Marks] = {}
        self._current: dict[tuple[int, Patch], Marks] = {}

    def next_frame(self, *, keep: bool = True) -> None:
        self._last, self._current = self._current if keep else {}, {}

    def marks(self, tilemap: TileMap, place: complex, view: View) -> Marks:
        """Return a fresh copy of the marks for a map's part in view, in the world's coordinates."""
        # Row 0 is at the bottom of the screen, whichever way y points.
        corner = place + 1j * tilemap.rows * tilemap.tile_size if self._y_down else place
        centre = view.centre - corner
        patch = _patch_in(tilemap, centre.conjugate() if self._y_down else centre, view.half)
        if not patch.columns:
            return np.empty(0, MARK)
        key = tilemap.revision, patch
        marks = self._last.get(key)
        if marks is None:
            marks = self._trace(tilemap.block(patch.columns, patch.rows))
            marks["points"] *= patch.stride
            marks["points"] += complex(patch.columns.start, patch.rows.start)
            marks["points"] *= tilemap.tile_size
            if self._y_down:
                marks["points"] = marks["points"].conjugate()
        self._current[key] = marks
        placed = marks.copy()
        placed["points"] += corner
        return placed
