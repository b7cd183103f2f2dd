"""The `World` struct and the arrays that Python lends it: one row for each known entity."""

import ctypes
import struct
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import kernels
from ..components.motion import FIELDS
from ..components.shape import POINT
from ..kernels import tile_shapes
from ..kernels.records import Detail, Filing, Row, Traits
from ..kernels.runtime.memory import release_tables
from ..kernels.world import LEVELS, SHELVES, Level, World

_ROW_MOTION = struct.Struct("4d")  # position and velocity
_DETAIL = struct.Struct("q5di4?")  # everything before `turn`
_ROW_SIZE, _DETAIL_SIZE = ctypes.sizeof(Row), ctypes.sizeof(Detail)
_NO_BODY = (0.0, 0.0, 1.0, 0.0, 1.0, 0.0, False, False)
_NO_FORM = POINT._address
_FIRST_ROOM = 64
_ANGLE = FIELDS.index("angle")
_FIXED_FOR_MAPS = {_ANGLE: 0.0, FIELDS.index("spin"): 0.0, FIELDS.index("kinematic"): True}


def _release(world: World, levels: "ctypes.Array[Level]") -> None:
    release_tables(world)
    for level in levels:
        release_tables(level)


def _grown(array: NDArray[Any], room: int) -> NDArray[Any]:
    """A longer copy, padded with zeros, that starts on a cache line."""
    memory = np.zeros(room * array.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    memory[start : start + array.nbytes] = array.view(np.uint8)
    return memory[start : start + room * array.itemsize].view(array.dtype)


class Tables:
    """Owns the memory of one world, and tells the kernels which rows Python has written."""

    def __init__(self) -> None:
        kernels.load_kernels()
        self.world = world = World()
        self.address = ctypes.addressof(world)
        levels = (Level * (SHELVES * LEVELS))()
        weakref.finalize(self, _release, world, levels).atexit = False
        for array, items in (
            (world.levels, levels),
            (world.tile_shapes, tile_shapes.SHAPES),
            (world.tile_vertices, tile_shapes.VERTICES),
        ):
            array.address, array.count = ctypes.addressof(items), len(items)
        world.edge_states.lend(tile_shapes.EDGE_STATES.reshape(-1))
        self.rows, self.details, self.filings = (
            np.zeros(0, kind) for kind in (Row, Detail, Filing)
        )
        self.traits = _grown(np.zeros(0, Traits), _FIRST_ROOM)
        world.traits.lend(self.traits)
        self.used, self._traits_used = 0, 1
        self._free_rows: list[int] = []
        self._free_traits: list[int] = []
        self.changes: dict[int, int] = {}
        """Rows written since the last `flush`: 1 for a teleport, else 0."""
        self.maps: dict[int, int] = {}
        """The entity of each row that is a tile map."""
        self.owner: Any = None
        self.reserve(_FIRST_ROOM)

    def reserve(self, more: int) -> None:
        """Make room for `more` new rows."""
        needed = self.used + more - len(self._free_rows)
        if needed <= len(self.rows):
            return
        room = max(needed + _FIRST_ROOM, len(self.rows) * 5 // 4)
        rows, details = self.rows, self.details = (
            _grown(self.rows, room),
            _grown(self.details, room),
        )
        self.filings = _grown(self.filings, room)
        self.world.rows.lend(rows)
        self.world.details.lend(details)
        self.world.filings.lend(self.filings)
        self.positions, self.velocities = (
            rows.view(np.float64).reshape(room, -1)[:, start : start + 2] for start in (0, 2)
        )
        named = {"x": rows["position"]["x"], "y": rows["position"]["y"]}
        named |= {"vx": rows["velocity"]["x"], "vy": rows["velocity"]["y"]}
        self.columns: list[Any] = [
            (named[name] if name in named else details[name]).data for name in FIELDS
        ]
        self._forms: Any = rows["form"].data
        self._row_bytes, self._detail_bytes = rows.view(np.uint8).data, details.view(np.uint8).data

    def new_row(self) -> int:
        if self._free_rows:
            return self._free_rows.pop()
        if self.used == len(self.rows):
            self.reserve(1)
        self.used += 1
        return self.used - 1

    def free_row(self, row: int) -> None:
        self.fill(row, -1, [0.0, 0.0, 0.0], None, 0, 0)
        self.changes[row] = 1
        self._free_rows.append(row)

    def new_traits(self) -> int:
        if self._free_traits:
            return self._free_traits.pop()
        if self._traits_used == len(self.traits):
            self.traits = _grown(self.traits, 2 * len(self.traits))
            self.world.traits.lend(self.traits)
        self._traits_used += 1
        return self._traits_used - 1

    def free_traits(self, slot: int) -> None:
        self._free_traits.append(slot)

    def fill(
        self,
        row: int,
        entity: int,
        transform: list[Any],
        body: list[Any] | None,
        form: int,
        traits: int,
    ) -> None:
        """Write a whole row. `form` is an address, or 0."""
        x, y, angle = transform
        vx, vy, mass, spin, gravity_scale, drag, kinematic, align = body or _NO_BODY
        _ROW_MOTION.pack_into(self._row_bytes, row * _ROW_SIZE, x, y, vx, vy)
        self._forms[row] = form or _NO_FORM
        _DETAIL.pack_into(
            self._detail_bytes,
            row * _DETAIL_SIZE,
            *(entity, angle, mass, spin, gravity_scale, drag, traits),
            *(form != 0, body is not None, kinematic, align),
        )

    def read_transform(self, row: int) -> list[Any]:
        columns = self.columns
        return [columns[0][row], columns[1][row], columns[2][row]]

    def read_body(self, row: int) -> list[Any]:
        _, _, vx, vy = _ROW_MOTION.unpack_from(self._row_bytes, row * _ROW_SIZE)
        fields = _DETAIL.unpack_from(self._detail_bytes, row * _DETAIL_SIZE)
        return [vx, vy, *fields[2:6], *fields[9:]]

    def write(self, row: int, column: int, value: Any) -> None:
        """Set one of a view's fields, and note the change."""
        if row in self.maps and value != _FIXED_FOR_MAPS.get(column, value):
            raise map_error(self.maps[row], FIELDS[column], value)
        self.columns[column][row] = value
        if column < _ANGLE:
            self.changes[row] = 1
        else:
            self.changes.setdefault(row, 0)

    def flush(self, *, regrid: bool = False) -> None:
        """Have the kernels take in the changes. `regrid` files everything afresh."""
        if regrid:
            self.changes = dict.fromkeys(range(self.used), 0) | self.changes
        coded = [2 * row + teleported for row, teleported in self.changes.items()]
        self.changes = {}
        self.take(np.array(coded, np.int64), regrid)

    def take(self, coded: NDArray[np.int64], regrid: bool = False) -> None:
        """Have the kernels take in rows that were written in bulk, coded as `take_changes` says."""
        self.world.changes.lend(coded)
        kernels.rows.take_changes.run(self.address, regrid)


def map_error(entity: int, field: str, value: Any) -> ValueError:
    if field == "kinematic":
        return ValueError(
            f"entity {entity} is a TileMap, which can't be pushed; "
            "give it Body(kinematic=True) or no Body"
        )
    return ValueError(
        f"entity {entity} is a TileMap, which can't be turned, but its {field} is {value:g}; "
        "keep that at 0, or build the turned part from Shapes"
    )
