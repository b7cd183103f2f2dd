"""Rectangles of cells: the form that every grid layer takes, finite or not."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import shown
from ..runs import runs
from .errors import LevelError
from .fields import to_number

Codes = NDArray[np.uint32]

# Chunks are joined if the patch has at most `_MOST_PADDING` times their cells, or if it has at
# most `_SMALL_PATCH` cells.
_MOST_PADDING = 4
_SMALL_PATCH = 64 * 64


class Patch(NamedTuple):
    """A rectangle of cells whose top left is at (`column`, `row`) in its layer.

    The values are in `codes[row][column]`, with row 0 at the top.
    """

    column: int
    row: int
    codes: Codes

    @property
    def end_column(self) -> int:
        return self.column + int(self.codes.shape[1])

    @property
    def end_row(self) -> int:
        return self.row + int(self.codes.shape[0])


def codes_from_list(values: object) -> Codes:
    """A JSON list of cell values as an array."""
    if not isinstance(values, list):
        raise LevelError(f"the cells must be a list of numbers, not {shown(values)}")
    try:
        return np.asarray(array("I", values), dtype=np.uint32)
    except (TypeError, OverflowError):
        # Either corrupt, or from a script that writes 1 as 1.0 or "1".
        return np.fromiter(map(_code, values), np.uint32, len(values))


def _code(value: object) -> int:
    number = to_number(value, "a cell", 2**32 - 1)
    if number < 0 or not number.is_integer():
        raise LevelError(f"a cell holds {shown(value)}, which is not a tile")
    return int(number)


def shaped(codes: Codes, columns: int, rows: int) -> Codes:
    if codes.size != columns * rows:
        raise LevelError(
            f"there are {codes.size} cells where {columns} by {rows} need {columns * rows}: "
            "the data is cut short or corrupt; save the file again"
        )
    return codes.reshape(rows, columns)


def joined(chunks: list[Patch]) -> Iterator[Patch]:
    """Join chunks that are near each other, without filling the space between distant ones."""
    if len(chunks) <= 1:
        yield from chunks
        return
    left, top = min(c.column for c in chunks), min(c.row for c in chunks)
    columns = max(c.end_column for c in chunks) - left
    rows = max(c.end_row for c in chunks) - top
    if columns * rows <= max(_SMALL_PATCH, _MOST_PADDING * sum(c.codes.size for c in chunks)):
        codes = np.zeros((rows, columns), np.uint32)
        for c in chunks:
            codes[c.row - top : c.end_row - top, c.column - left : c.end_column - left] = c.codes
        yield Patch(left, top, codes)
        return
    # Split at the middle of the longer axis. That tends to cut in a gap, and the recursion goes no
    # deeper than a coordinate has bits.
    places = max([c.column for c in chunks], [c.row for c in chunks], key=lambda p: max(p) - min(p))
    middle = (min(places) + max(places)) / 2
    if middle == places[0] == max(places):
        yield from chunks
        return
    yield from joined([c for c, place in zip(chunks, places, strict=True) if place <= middle])
    yield from joined([c for c, place in zip(chunks, places, strict=True) if place > middle])


def rectangles(filled: NDArray[np.bool_], *, stack: bool) -> NDArray[np.intp]:
    """Cover the filled cells with rectangles, each as (column, row, columns, rows).

    Each is a run of cells in a row. With `stack`, equal runs in neighbouring rows are merged.
    """
    row, start, stop = runs(filled)
    length = stop - start
    order = np.lexsort((row, length, start))
    row, start, length = row[order], start[order], length[order]
    begins = np.ones(len(row), np.bool_)
    if stack:
        begins[1:] = (np.diff(row) != 1) | (np.diff(start) != 0) | (np.diff(length) != 0)
    first = np.flatnonzero(begins)
    return np.stack([start[first], row[first], length[first], np.diff(first, append=len(row))], 1)
