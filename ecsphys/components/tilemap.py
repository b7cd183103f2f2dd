"""`TileMap`."""

import ctypes
import itertools
import math
import weakref
from collections.abc import Mapping
from typing import Any, Protocol, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_COORDINATE, MAX_MAP_CELLS
from ..kernels.base.memory import Vec
from ..kernels.geometry.tile_shapes import EDGE_STATES
from ..kernels.state.shapes import TILES
from .base import Recorded
from .lock import LOCK
from .options import SURFACE, Surface, SurfaceOptions, checked_options
from .orientation import is_y_down
from .picture import LEGEND, as_tile, read_picture
from .tile import Edge, Sides, Tile

_OUTSIDES = ("empty", "solid", "wrap")  # in the kernels' order
_revisions = itertools.count()  # no two maps ever have the same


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


class Holder(Protocol):
    """A world that has, or has had, the address of a map's record."""

    def reload(self, tilemap: "TileMap") -> None:
        """Keep the map's present record alive, and take its next one in."""

    def note_edit(self, tilemap: "TileMap", column: int, row: int) -> None:
        """Wake what sleeps beside a cell."""


class _ReadOnly:
    """The base of a view of some cells, through which NumPy can't unlock or resize them."""

    def __init__(self, cells: NDArray[np.uint8]) -> None:
        self._cells = cells

    @property
    def __array_interface__(self) -> dict[str, Any]:
        interface = self._cells.__array_interface__
        return interface | {"data": (interface["data"][0], True)}


class TileMap(Surface, Recorded):
    """A grid of `Tile`s as one entity, with its bottom left corner at the `Transform`.

    With `Config(y_down=True)` it looks the same on the screen, and that is its top left corner.

    `tiles[row][column]` has row 0 at the bottom. Beyond its edges the map is "empty" or "solid",
    or it repeats ("wrap"). It can't be turned, and can move only with a kinematic `Body`.
    """

    __slots__ = ("_holders", "_options", "_revision", "_tiles")
    _holders: "weakref.WeakSet[Holder]"
    _revision: int
    _tiles: NDArray[np.uint8]
    _names = ("tile_size", "outside")

    LEGEND = LEGEND
    """What `from_text` makes of each character, unless its `legend` says otherwise."""

    def __init__(
        self,
        tiles: ArrayLike,
        tile_size: float,
        *,
        outside: str = "empty",
        **options: Unpack[SurfaceOptions],
    ) -> None:
        # Made apart, so that a fault leaves a map that is in use as it was.
        made = TileMap.__new__(TileMap)
        made._options = checked_options(options, SURFACE)
        cells, size = _checked_tiles(tiles), checks.size("tile_size", tile_size)
        rows, columns = cells.shape
        checks.number("the map's size in pixels", max(rows, columns) * size, 2 * MAX_COORDINATE)
        record = made._new_record(TILES)
        record.outside = _OUTSIDES.index(checks.choice("outside", outside, _OUTSIDES))
        record.rows, record.columns = rows, columns
        record.tile_size, record.slow_move = size, math.inf
        record.centre = record.half = Vec(columns * size / 2, rows * size / 2)
        record.tiles.point_at(cells.reshape(-1))
        vars(record)["cells"] = cells  # whoever keeps the record keeps what it points at
        with LOCK:
            if not hasattr(self, "_holders"):
                self._holders = weakref.WeakSet()
            for holder in self._holders:
                holder.reload(self)
            self._revision = next(_revisions)
            address, kept = ctypes.addressof(record), made._options
            self._record, self._address, self._tiles, self._options = record, address, cells, kept

    def _require_resettable(self) -> None:
        """Unlike a shape, a map may be made again: its worlds follow."""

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
        """Read a picture, top line first. `legend` adds to and overrides `TileMap.LEGEND`."""
        return cls(read_picture(text, legend), tile_size, outside=outside, **options)

    @property
    def tiles(self) -> NDArray[np.uint8]:
        """A read-only view of the cells, as `[row, column]`."""
        return np.asarray(_ReadOnly(self._tiles))

    @property
    def columns(self) -> int:
        """Cells across."""
        return int(self._record.columns)

    @property
    def rows(self) -> int:
        """Cells up."""
        return int(self._record.rows)

    @property
    def tile_size(self) -> float:
        """The side of a cell, in pixels."""
        return float(self._record.tile_size)

    @property
    def outside(self) -> str:
        """What lies beyond the edges: "empty", "solid" or "wrap"."""
        return _OUTSIDES[int(self._record.outside)]

    @property
    def revision(self) -> int:
        """A number that changes with each edit, so a renderer knows when to rebuild."""
        return self._revision

    def __getitem__(self, cell: tuple[int, int]) -> Tile:
        """The tile at `[column, row]`."""
        column, row = self._checked_cell(cell)
        return Tile(self._tiles[row, column])

    def __setitem__(self, cell: tuple[int, int], tile: int) -> None:
        """Change a tile. Its borders, the next step and queries all follow at once."""
        column, row = self._checked_cell(cell)
        tile = as_tile(f"the tile for cell {column, row}", tile)
        if tile != self._tiles[row, column]:
            for holder in self._holders:
                holder.note_edit(self, column, row)
        self._tiles[row, column] = tile
        self._revision = next(_revisions)

    def __contains__(self, cell: tuple[int, int]) -> bool:
        """Whether `(column, row)` may be read and written. On a wrapped map, any may."""
        column, row = cell
        return self.outside == "wrap" or (0 <= column < self.columns and 0 <= row < self.rows)

    __iter__ = None

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The (column, row) of a point relative to the map's corner. It may be outside the map."""
        column = math.floor(checks.number("x", x) / self.tile_size)
        row = math.floor(checks.number("y", y) / self.tile_size)
        row = self.rows - 1 - row if is_y_down() else row
        return (column % self.columns, row % self.rows) if self.outside == "wrap" else (column, row)

    def block(self, columns: range, rows: range) -> NDArray[np.uint8]:
        """A copy of some cells, as `[row, column]`. Past an edge they follow `outside`."""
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
        """The four tiles next to a cell. Past an edge they follow `outside`."""
        column, row = self._checked_cell((column, row))
        below, beside, above = self.block(range(column - 1, column + 2), range(row - 1, row + 2))
        return Sides(Tile(beside[0]), Tile(beside[2]), Tile(below[1]), Tile(above[1]))

    def edges(self, column: int, row: int) -> Sides[Edge]:
        """The states of a cell's four borders."""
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

    def _load(self, tiles: NDArray[np.uint8]) -> None:
        """Set every cell, in place: the kernels hold the array's address."""
        if not np.array_equal(self._tiles, tiles):
            self._revision = next(_revisions)
            self._tiles[:] = tiles
