"""The `World` struct, and the arrays that it points at: one row for each known entity."""

import ctypes
import functools
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import native
from ..components.view import FIELDS, IN_ROW, TELEPORTING, path_of
from ..kernels.state import tile_shapes
from ..kernels.state.bodies import ASLEEP, Detail, Row, RowRecord, Start
from ..kernels.state.grid import GRID_LAYERS, LEVELS, GridLevel, Proxy
from ..kernels.state.shapes import NO_TILE
from ..kernels.state.traits import Traits
from ..kernels.state.world import World
from ..packing import release_tables
from .layouts import TABLE_SLOTS, install_attributes, set_hit_layout

_RECORD = np.dtype(RowRecord)
_SPARE_ROWS = 64
_FIXED_FOR_MAPS = {
    FIELDS.index(name): value
    for name, value in {"angle": 0, "spin": 0, "kinematic": True, "rotates": False}.items()
}


def _grown(array: NDArray[Any], room: int) -> NDArray[Any]:
    """A longer copy, padded with zeros, that starts on a cache line."""
    memory = np.zeros(room * array.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    memory[start : start + array.nbytes] = array.view(np.uint8)
    return memory[start : start + room * array.itemsize].view(array.dtype)


@functools.cache
def _describe_layouts() -> None:
    install_attributes(Tables)
    set_hit_layout()


class Tables:
    """Owns the memory of one world, and tells the kernels which rows Python has written."""

    __slots__ = (*TABLE_SLOTS, "__dict__", "__weakref__")

    def __init__(self) -> None:
        _describe_layouts()
        self.world = world = World()
        self.address = ctypes.addressof(world)
        self.inputs, self.output, self.fault = world.inputs, world.output, world.fault
        levels = (GridLevel * (GRID_LAYERS * LEVELS))()
        # The garbage collector doesn't track arrays, so the finalizer is tied to this one. If tied
        # to `self`, it could run while a `__del__` in the same garbage still uses the world.
        self._life = np.empty(0)
        weakref.finalize(self._life, release_tables, native.free, [world, levels]).atexit = False
        world.grid.levels.address, world.grid.levels.count = ctypes.addressof(levels), len(levels)
        self._point_at_tiles(False)
        kinds = Row, Start, Detail, Traits, Proxy, np.int32
        self._arrays = tuple(np.zeros(0, kind) for kind in kinds)
        self.excluded: NDArray[np.int64] | None = None
        """The array that `inputs.excluded` may point at, or None while that is empty."""
        self.in_progress = self.sleeps = False
        self.used = 0
        self.free_rows: list[int] = []
        self.staged: list[bytes] = []
        """`RowRecord`s that `write_staged` has yet to write."""
        self.changes: dict[int, int] = {}
        """Rows written since the last `flush`: 1 for a teleport, else 0."""
        self.maps: dict[int, int] = {}
        """The entity of each row that is a map."""
        self.owner: Any = None
        self.reserve(1)

    def _point_at_tiles(self, y_down: bool) -> None:
        shapes, vertices, edge_states = tile_shapes.tile_set(y_down)
        tiles = self.world.tile_set
        tiles.shapes.address, tiles.shapes.count = ctypes.addressof(shapes), len(shapes)
        tiles.vertices.address, tiles.vertices.count = ctypes.addressof(vertices), len(vertices)
        tiles.edge_states.point_at(edge_states.reshape(-1))

    def turn_y_down(self) -> None:
        """Switch the world to y-down coordinates. Call this before the world has any rows."""
        self.world.probe.y_down = True
        self._point_at_tiles(True)

    def reserve(self, more: int) -> None:
        """Make room for `more` new rows."""
        needed = self.used + more - len(self.free_rows)
        if needed > (room := len(self._arrays[0])):
            room = max(needed + _SPARE_ROWS, room * 5 // 4)
            self._arrays = tuple(_grown(array, room) for array in self._arrays)
            self.point_at_arrays()

    def point_at_arrays(self) -> None:
        """Point the kernels and the views at the arrays. The old ones live until that is done."""
        rows, starts, self.details, self.traits, proxies, places = self._arrays
        self.rows, bodies = rows, self.world.bodies
        bodies.rows.point_at(rows)
        bodies.starts.point_at(starts)
        bodies.details.point_at(self.details)
        bodies.traits.point_at(self.traits)
        bodies.places.point_at(places)
        self.world.grid.proxies.point_at(proxies)
        self.positions, self.velocities = (
            as_pairs(rows[name]) for name in ("position", "velocity")
        )
        self.entities, self.masses = rows["entity"], rows["mass"]
        self.columns: list[Any] = [self._column(name).data for name in FIELDS]
        self.flags: Any = rows["flags"].data
        self._pointed_at = self._arrays

    def recover(self) -> None:
        self.owner.recover()

    def _column(self, name: str) -> NDArray[Any]:
        if name not in IN_ROW:
            return self.details[path_of(name)]
        vector, _, axis = IN_ROW[name].partition(".")
        return self.rows[vector][axis] if axis else self.rows[vector]

    def write_staged(self) -> None:
        """Have the kernels write the staged records to their rows. It is safe to repeat."""
        if self.staged:
            records = np.frombuffer(b"".join(self.staged), _RECORD)
            self.inputs.records.point_at(records)
            native.write_rows(self.address)
            self.staged.clear()

    def read(self, rows: list[int]) -> bytes:
        """A `RowRecord` for each of some rows, with the values of its `Transform` and `Body`."""
        wanted = np.array(rows, np.int64)
        self.inputs.wanted_rows.point_at(wanted)
        native.read_rows(self.address)
        return self.output.records.raw(_RECORD.itemsize)

    def write(self, row: int, column: int, value: Any) -> None:
        """Set one of a view's fields, and note the change."""
        if row in self.maps and value != _FIXED_FOR_MAPS.get(column, value):
            raise self.map_error(row, column, value)
        if column in TELEPORTING:
            self.changes[row] = 1
        else:
            self.changes.setdefault(row, 0)
        self.columns[column][row] = value

    def map_error(self, row: int, column: int, value: Any) -> ValueError:
        kind = self.owner.shapes[row]._builtin.__name__
        return map_error(self.maps[row], kind, FIELDS[column], value)

    def wake(self, row: int) -> None:
        """Mark a row as changed, which wakes its body at the next flush."""
        self.changes.setdefault(row, 0)

    def asleep(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self.rows["flags"][rows] & ASLEEP != 0
        return found

    def rewrite(self, row: int, first: int, values: tuple[Any, ...]) -> None:
        """Set all of a view's fields at once. If any value is refused, none is set."""
        for column, value in enumerate(values, first) if row in self.maps else ():
            if value != _FIXED_FOR_MAPS.get(column, value):
                raise self.map_error(row, column, value)

        def write_all() -> None:
            for column, value in enumerate(values, first):
                self.write(row, column, value)

        self.owner.run_atomically(write_all)

    def flush(self, *, regrid: bool = False) -> None:
        """Pass the changed rows to the kernels. With `regrid`, also rebuild the whole grid."""
        self.write_staged()
        coded = [2 * row + teleported for row, teleported in self.changes.items()]
        self.take(np.array(coded, np.int64))
        self.changes = {}
        if regrid:
            self.take(2 * np.arange(self.used, dtype=np.int64), True)

    def take(self, coded: NDArray[np.int64], regrid: bool = False) -> None:
        """Tell the kernels which rows have been written, each coded as 2 × row + teleported."""
        self.inputs.changes.point_at(coded)
        native.take_changes(self.address, regrid, False)

    def forget_contacts(self) -> None:
        self.inputs.saved.count = self.inputs.restored.count = 0
        native.order_rows(self.address, 0)
        native.restore_history(self.address, True, -1, False)
        native.resume_after(self.address, 0.0, False)


def as_pairs(vectors: NDArray[Any]) -> NDArray[np.float64]:
    """A view of a column of `Vec`s, with the shape (n, 2)."""
    return vectors[:, None].view(np.float64)


def tiles_of(hits: NDArray[Any]) -> NDArray[np.int64]:
    """The (column, row) of each of some contacts or casts, or (-1, -1)."""
    cells = np.column_stack([hits["column"], hits["tile_row"]]).astype(np.int64)
    cells[cells == NO_TILE] = -1
    return cells


def map_error(entity: int, kind: str, field: str, value: Any) -> ValueError:
    if field in ("kinematic", "rotates"):
        return ValueError(
            f"entity {entity} is a {kind}, which can't be pushed; "
            "give it a plain Body(kinematic=True) or no Body"
        )
    return ValueError(
        f"entity {entity} is a {kind}, which can't be turned, but its {field} is {value:g}; "
        "keep that at 0, or build the turned part from Shapes"
    )
