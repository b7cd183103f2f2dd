"""`TileMap`, a grid of tiles that collides as one entity."""

import hashlib
import math
import weakref
from collections.abc import Mapping
from typing import Any, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_MAP_CELLS
from ..kernels.state.tile_shapes import EDGE_STATES
from ..vector import Vec2
from .lock import LOCK
from .maps import Map, read_only
from .options import SurfaceOptions
from .orientation import is_y_down
from .picture import LEGEND, as_tile, read_picture
from .tile import Edge, Sides, Tile

_OUTSIDES = ("empty", "solid", "wrap")  # in the kernels' order
_Block = tuple[slice, slice | int] | tuple[int, slice]
_copies: "weakref.WeakValueDictionary[int, NDArray[np.uint8]]" = weakref.WeakValueDictionary()
"""The cells that snapshots hold, by revision. They share one copy while a map isn't edited."""


def _checked_tiles(tiles: Any) -> NDArray[np.uint8]:
    try:
        array = np.asarray(tiles)
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 0 for row in tiles]
        odd = next((number for number, size in enumerate(lengths) if size != lengths[0]), 0)
        raise ValueError(
            f"tiles is ragged: row {odd} has {lengths[odd]} cells and row 0 has {lengths[0]}; "
            "pad the rows with Tile.EMPTY to one length"
        ) from None
    if array.dtype.kind == "U":
        raise TypeError("tiles must be rows of Tile; for a picture, use TileMap.from_text")
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"tiles must be one or more rows of cells, not of shape {array.shape}")
    if array.size > MAX_MAP_CELLS:
        raise LimitError(f"the map has {array.size:,} cells, over {MAX_MAP_CELLS:,}; split it")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"tiles must hold Tile values, not {checks.shown(tiles)}")
    if array.dtype.kind == "f" or array.min() < 0 or array.max() >= len(Tile):
        for row, column in np.argwhere(~np.isin(array, np.arange(len(Tile))))[:1]:
            raise ValueError(
                f"tiles[{row}][{column}] is {array[row, column]}, an unknown tile; "
                f"use a Tile, 0 to {len(Tile) - 1}"
            )
    return np.array(array, np.uint8, order="C")


def _is_block(cell: Any) -> bool:
    return isinstance(cell, tuple) and len(cell) == 2 and slice in map(type, cell)


class TileMap(Map):
    """A grid of `Tile`s that collides as one entity, with square cells of `tile_size` pixels.

    `tiles[row][column]` is copied, and its row 0 is the bottom. The `Transform` is the map's bottom
    left corner. With `Config(y_down=True)` the map looks the same on the screen, and the
    `Transform` is its top left corner.

    Beyond its edges the map is "empty" or "solid", or it repeats ("wrap"), as `outside` says. A map
    can't be turned, and any `Body` that it has must be kinematic.
    """

    __slots__ = ()
    _names = ("tile_size", "outside")

    LEGEND = LEGEND
    """The default mapping from character to `Tile` that `from_text` uses."""

    def __init__(
        self,
        tiles: ArrayLike,
        tile_size: float,
        *,
        outside: str = "empty",
        **options: Unpack[SurfaceOptions],
    ) -> None:
        cells, size = _checked_tiles(tiles), checks.size("tile_size", tile_size)
        record, kept = self._make_record(Vec2(*cells.shape[::-1]) * size, options)
        record.outside = _OUTSIDES.index(checks.choice("outside", outside, _OUTSIDES))
        record.rows, record.columns = cells.shape
        record.tile_size = size
        record.tiles.point_at(cells.reshape(-1))
        vars(record)["cells"] = cells  # keeps the cells alive for as long as the record
        with LOCK:
            self._adopt(record, kept, None)

    @property
    def _tiles(self) -> NDArray[np.uint8]:
        cells: NDArray[np.uint8] = self._record.cells
        return cells

    @classmethod
    def from_text(
        cls,
        text: str,
        tile_size: float,
        legend: Mapping[str, int] | None = None,
        *,
        outside: str = "empty",
        **options: Unpack[SurfaceOptions],
    ) -> Self:
        """Make a map from a picture drawn in text, with one character for each cell.

        The first line is the top row. `legend` maps characters to tiles, adding to and overriding
        `TileMap.LEGEND`.
        """
        return cls(read_picture(text, legend), tile_size, outside=outside, **options)

    @property
    def tiles(self) -> NDArray[np.uint8]:
        """A read-only array of the map's cells, indexed `[row, column]`. Row 0 is the bottom."""
        return read_only(self._tiles)

    @property
    def columns(self) -> int:
        """The map's width, in cells."""
        return int(self._record.columns)

    @property
    def rows(self) -> int:
        """The map's height, in cells."""
        return int(self._record.rows)

    @property
    def tile_size(self) -> float:
        """The side of a cell, in pixels."""
        return float(self._record.tile_size)

    @property
    def outside(self) -> str:
        """What lies beyond the map's edges: "empty", "solid" or "wrap"."""
        return _OUTSIDES[int(self._record.outside)]

    @overload
    def __getitem__(self, cell: tuple[int, int]) -> Tile: ...
    @overload
    def __getitem__(self, cell: _Block) -> NDArray[np.uint8]: ...
    def __getitem__(self, cell: Any) -> Any:
        """The tile at `[column, row]`. With a slice, a copy of that `block`."""
        if _is_block(cell):
            return self.block(*self._checked_block(cell))
        column, row = self._checked_cell(cell)
        return Tile(self._tiles[row, column])

    def __setitem__(self, cell: tuple[int | slice, int | slice], tile: ArrayLike) -> None:
        """Set the tile at `[column, row]`. Queries see the change at once.

        A block, such as `[2:5, 0:2]`, takes one tile, or an array that is indexed `[row, column]`.
        """
        if _is_block(cell):
            self._set_block(*self._checked_block(cell), tile)
            return
        column, row = self._checked_cell(cell)
        value = as_tile(f"the tile for cell {column, row}", tile)
        if value != self._tiles[row, column]:
            self._note_edit((column, row, column, row))
        self._tiles[row, column] = value
        self._revise()

    def _checked_block(self, block: Any) -> tuple[range, range]:
        spans = []
        for name, given, size in zip(
            ("columns", "rows"), block, (self.columns, self.rows), strict=True
        ):
            if not isinstance(given, slice):
                given = slice(given, checks.whole(name, given) + 1)
            start = (
                0 if given.start is None else checks.whole(f"the first of the {name}", given.start)
            )
            stop = (
                size if given.stop is None else checks.whole(f"the end of the {name}", given.stop)
            )
            fits = stop - start <= size if self.outside == "wrap" else start >= 0 and stop <= size
            if given.step not in (None, 1) or not fits:
                raise IndexError(
                    f"{checks.shown(given)} is no run of this map's {size} {name}; "
                    f"give start:stop, from 0 to {size}"
                )
            spans.append(range(start, stop))
        return spans[0], spans[1]

    def _set_block(self, columns: range, rows: range, tiles: Any) -> None:
        size = len(rows), len(columns)
        if not hasattr(tiles, "__len__"):
            new = np.full(size, as_tile("the block's tile", tiles), np.uint8)
        elif min(size) == 1 and len(tiles) and not hasattr(tiles[0], "__len__"):
            new = _checked_tiles([tiles]).reshape((1, -1) if size[0] == 1 else (-1, 1))
        else:
            new = _checked_tiles(tiles)
        if new.shape != size:
            raise ValueError(
                f"the block has {size[0]} rows and {size[1]} columns, but the tiles have the shape "
                f"{new.shape}; index them [row, column]"
            )
        cells = np.ix_(np.array(rows, int) % self.rows, np.array(columns, int) % self.columns)
        if (differs := self._tiles[cells] != new).any():
            up, across = (np.flatnonzero(differs.any(axis=axis)).tolist() for axis in (1, 0))
            self._note_edit((columns[across[0]], rows[up[0]], columns[across[-1]], rows[up[-1]]))
            self._tiles[cells] = new
            self._revise()

    def __contains__(self, cell: tuple[int, int]) -> bool:
        """Whether `(column, row)` can be read and written. On a wrapped map, every cell can."""
        column, row = cell
        return self.outside == "wrap" or (0 <= column < self.columns and 0 <= row < self.rows)

    __iter__ = None

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Return the (column, row) under a point, given in pixels from the map's `Transform`.

        The cell may be outside the map, unless the map wraps.
        """
        column = math.floor(checks.number("x", x) / self.tile_size)
        row = math.floor(checks.number("y", y) / self.tile_size)
        row = self.rows - 1 - row if is_y_down() else row
        return (column % self.columns, row % self.rows) if self.outside == "wrap" else (column, row)

    def block(self, columns: range, rows: range) -> NDArray[np.uint8]:
        """Return a copy of the cells in two ranges, indexed `[row, column]`.

        Cells past the map's edge are filled in according to `outside`.
        """
        across, up = (
            np.arange(span.start, span.stop, span.step)
            for span in (
                checks.instance("columns", columns, range),
                checks.instance("rows", rows, range),
            )
        )
        tiles = self._tiles[np.ix_(up % self.rows, across % self.columns)]
        if self.outside != "wrap":
            beyond = Tile.FULL if self.outside == "solid" else Tile.EMPTY
            tiles[(up < 0) | (up >= self.rows)] = beyond
            tiles[:, (across < 0) | (across >= self.columns)] = beyond
        return tiles

    def neighbours(self, column: int, row: int) -> Sides[Tile]:
        """Return the four tiles next to a cell. Past the map's edge, they follow `outside`."""
        column, row = self._checked_cell((column, row))
        below, beside, above = self.block(range(column - 1, column + 2), range(row - 1, row + 2))
        return Sides(Tile(beside[0]), Tile(beside[2]), Tile(below[1]), Tile(above[1]))

    def edges(self, column: int, row: int) -> Sides[Edge]:
        """Return the `Edge` state of each of a cell's four borders."""
        states = EDGE_STATES[self[column, row]]
        return Sides(
            *(Edge(states[tile, side]) for side, tile in enumerate(self.neighbours(column, row)))
        )

    def _checked_cell(self, cell: Any) -> tuple[int, int]:
        if not isinstance(cell, tuple | list | np.ndarray) or len(cell) != 2:
            raise TypeError(f"a cell is [column, row], not {checks.shown(cell)}")
        column, row = checks.whole("column", cell[0]), checks.whole("row", cell[1])
        if (column, row) not in self:
            raise IndexError(
                f"cell {column, row} is outside this map of {self.columns} columns and {self.rows} "
                "rows; check `(column, row) in tilemap` first"
            )
        return column % self.columns, row % self.rows

    def __repr__(self) -> str:
        parts = [
            f"<{self.columns} by {self.rows} tiles>",
            f"{self.tile_size!r}",
            f"outside={self.outside!r}",
        ]
        return f"TileMap({', '.join(parts + self._shown_options())})"

    def _state(self) -> dict[str, Any]:
        return (
            super()._state()
            | self._options
            | {"columns": self.columns, "tiles": self._tiles.tobytes()}
        )

    def _arguments(self) -> dict[str, Any]:
        return super()._arguments() | self._options | {"tiles": self._tiles}

    def _restore(self, state: dict[str, Any]) -> None:
        tiles = np.frombuffer(state.pop("tiles"), np.uint8).reshape(-1, state.pop("columns"))
        super()._restore(state | {"tiles": tiles})

    def _capture(self) -> Any:
        if not hasattr(self, "_record"):
            return None
        if (cells := _copies.get(self._revision)) is None:
            cells = _copies[self._revision] = self._tiles.copy()
        return self._revision, cells, self._record, self._options

    def _put_back(self, captured: Any) -> None:
        if captured is not None and captured[0] != self._revision:
            revision, cells, record, options = captured
            self._revise()
            record.cells[:] = cells  # in place, since the record holds the array's address
            self._adopt(record, options, revision)

    def _value_of(self, captured: Any) -> Any:
        _, cells, record, options = captured
        digest = hashlib.blake2b(cells.tobytes(), digest_size=8).digest()
        return digest, cells.shape, record.tile_size, record.outside, options
