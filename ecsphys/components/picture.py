"""Reads a tile map from a picture in text."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_MAP_CELLS
from .tile import Tile

LEGEND: Mapping[str, Tile] = {
    ".": Tile.EMPTY,
    " ": Tile.EMPTY,
    "#": Tile.FULL,
    "-": Tile.ONE_WAY,
    "_": Tile.HALF_BOTTOM,
    "^": Tile.HALF_TOP,
    "[": Tile.HALF_LEFT,
    "]": Tile.HALF_RIGHT,
    "/": Tile.SLOPE_BR,
    "\\": Tile.SLOPE_BL,
    "F": Tile.SLOPE_TL,
    "7": Tile.SLOPE_TR,
    "a": Tile.SHALLOW_THIN_BR,
    "A": Tile.SHALLOW_THICK_BR,
    "B": Tile.SHALLOW_THICK_BL,
    "b": Tile.SHALLOW_THIN_BL,
    "(": Tile.CONVEX_BR,
    ")": Tile.CONVEX_BL,
    "{": Tile.CONVEX_TR,
    "}": Tile.CONVEX_TL,
    "L": Tile.CONCAVE_BL,
    "J": Tile.CONCAVE_BR,
    "P": Tile.CONCAVE_TL,
    "Q": Tile.CONCAVE_TR,
}


def as_tile(name: str, value: Any) -> Tile:
    number = checks.whole(name, value)
    if not 0 <= number < len(Tile):
        raise ValueError(
            f"{name} is {checks.shown(number)}, an unknown tile; use a Tile, 0 to {len(Tile) - 1}"
        )
    return Tile(number)


def _full_legend(legend: Mapping[str, int] | None) -> dict[str, Tile]:
    known = dict(LEGEND)
    if legend is not None and not isinstance(legend, Mapping):
        raise TypeError(f"legend must map characters to tiles, not {checks.shown(legend)}")
    for character, tile in (legend or {}).items():
        if not isinstance(character, str) or len(character) != 1:
            raise ValueError(f"each key of a legend must be one character, not {character!r}")
        known[character] = as_tile(f"legend[{character!r}]", tile)
    return known


def _shared_length(margins: list[str]) -> int:
    """Count the characters at the start that all the margins have in common."""
    for length, characters in enumerate(zip(*margins, strict=False)):
        if len(set(characters)) > 1:
            return length
    return min(map(len, margins))


def read_picture(text: str, legend: Mapping[str, int] | None) -> NDArray[np.uint8]:
    """Return a picture's tiles, bottom row first.

    Blank lines at the start and the end are dropped, as is the indent that all lines share.
    """
    known = _full_legend(legend)
    text = checks.instance("text", text, str).removeprefix("\ufeff").replace("\xa0", " ")
    blank = " \t" if known[" "] == Tile.EMPTY else "\t"
    lines = [
        line.rstrip(blank) for line in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    ]
    drawn = [number for number, line in enumerate(lines) if line.strip(" \t")]
    if not drawn:
        raise ValueError("the picture is blank; draw at least one cell, with '.' for an empty one")
    margins = [lines[n][: len(lines[n]) - len(lines[n].lstrip(" \t"))] for n in drawn]
    indent = _shared_length(margins)
    rows, columns = drawn[-1] - drawn[0] + 1, max(len(lines[n]) for n in drawn) - indent
    if rows * columns > MAX_MAP_CELLS:
        raise LimitError(
            f"the picture is {columns:,} by {rows:,}, over {MAX_MAP_CELLS:,} cells; split it"
        )
    tiles = np.zeros((rows, columns), np.uint8)
    table = {ord(character): int(tile) for character, tile in known.items()}
    for number in drawn:
        line = lines[number][indent:]
        if unknown := set(line) - known.keys():
            column = min(map(line.index, unknown))
            way_out = "indent every line alike" if line[column] == "\t" else "add it to `legend`"
            raise ValueError(
                f"unknown character {line[column]!r} at line {number + 1}, column "
                f"{indent + column + 1} of the picture; {way_out}, or use one of {''.join(known)!r}"
            )
        tiles[drawn[-1] - number, : len(line)] = np.frombuffer(
            line.translate(table).encode(), np.uint8
        )
    return tiles
