"""`TileMap`, a grid of tiles that collides as one entity."""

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
from ..kernels.base.tolerances import MARGIN
from ..kernels.geometry.tile_shapes import EDGE_STATES
from ..kernels.state.shapes import TILES
from ..vector import Vec2
from .base import Recorded
from .lock import LOCK
from .options import SURFACE, Surface, SurfaceOptions, checked_options
from .orientation import is_y_down
from .picture import LEGEND, as_tile, read_picture
from .shape import scale_of
from .tile import Edge, Sides, Tile

_OUTSIDES = ("empty", "solid", "wrap")  # in the kernels' order
_revisions = itertools.count()  # shared by all maps, so that no two have the same revision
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


class Holder(Protocol):
    """What a map needs from a world that holds the address of its record, or once held it."""

    def reload(self, tilemap: "TileMap") -> None:
        """Keep the map's current record alive until the next sync picks up its new one."""

    def note_edit(self, tilemap: "TileMap", column: int, row: int) -> None:
        """Wake the bodies that sleep next to a cell that is about to change."""


class _ReadOnly:
    """Wraps a map's cells so that a NumPy view of them can't be made writable or resized."""

    def __init__(self, cells: NDArray[np.uint8]) -> None:
        self._cells = cells

    @property
    def __array_interface__(self) -> dict[str, Any]:
        interface = self._cells.__array_interface__
        return interface | {"data": (interface["data"][0], True)}


class TileMap(Surface, Recorded):
    """A grid of `Tile`s that collides as one entity, with square cells of `tile_size` pixels.

    `tiles[row][column]` is copied, and its row 0 is the bottom. The `Transform` is the map's bottom
    left corner. With `Config(y_down=True)` the map looks the same on the screen, and the
    `Transform` is its top left corner.

    Beyond its edges the map is "empty" or "solid", or it repeats ("wrap"), as `outside` says. A map
    can't be turned, and any `Body` that it has must be kinematic.
    """

    __slots__ = ("_holders", "_options", "_revision", "_tiles")
    _holders: "weakref.WeakSet[Holder]"
    _revision: int
    _tiles: NDArray[np.uint8]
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
        # Build on a scratch object, so that a bad argument leaves a map that is in use unchanged.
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
        record.scale = scale_of(Vec2(columns * size, rows * size))
        record.margin = MARGIN * record.scale
        record.tiles.point_at(cells.reshape(-1))
        vars(record)["cells"] = cells  # keeps the cells alive for as long as the record
        with LOCK:
            if not hasattr(self, "_holders"):
                self._holders = weakref.WeakSet()
            for holder in self._holders:
                holder.reload(self)
            self._revision = next(_revisions)
            address, kept = ctypes.addressof(record), made._options
            self._record, self._address, self._tiles, self._options = record, address, cells, kept

    def _require_resettable(self) -> None:
        """Never raise: unlike a shape, a map can be reinitialised, and its worlds reload it."""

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
        return np.asarray(_ReadOnly(self._tiles))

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

    @property
    def revision(self) -> int:
        """A number that changes with each edit of the map, so a renderer knows when to rebuild."""
        return self._revision

    def __getitem__(self, cell: tuple[int, int]) -> Tile:
        """The tile at `[column, row]`."""
        column, row = self._checked_cell(cell)
        return Tile(self._tiles[row, column])

    def __setitem__(self, cell: tuple[int, int], tile: int) -> None:
        """Set the tile at `[column, row]`. Queries see the change at once."""
        column, row = self._checked_cell(cell)
        tile = as_tile(f"the tile for cell {column, row}", tile)
        if tile != self._tiles[row, column]:
            for holder in self._holders:
                holder.note_edit(self, column, row)
        self._tiles[row, column] = tile
        self._revision = next(_revisions)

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
        return self._revision, cells, self._record, self._tiles, self._options

    def _put_back(self, captured: Any) -> None:
        if captured is not None and captured[0] != self._revision:
            revision, cells, record, tiles, options = captured
            for holder in self._holders:
                holder.reload(self)
            tiles[:] = cells  # in place, since the record holds the array's address
            address = ctypes.addressof(record)
            self._record, self._address, self._tiles, self._options = (
                record,
                address,
                tiles,
                options,
            )
            self._revision = revision
