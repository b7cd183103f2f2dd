"""The `World` struct and the arrays that Python lends it: one row for each known entity."""

import ctypes
import functools
import weakref
from collections.abc import Callable, Container
from typing import Any

import numpy as np

from .. import native
from ..components import Body, Transform
from ..components.shape import POINT
from ..components.view import FIELDS, RARE, TELEPORTING
from ..kernels.base.arrays import NDArray
from ..kernels.base.memory import tables_in
from ..kernels.geometry import tile_shapes
from ..kernels.state.bodies import ASLEEP, Detail, Row, Start
from ..kernels.state.contacts import ContactRecord
from ..kernels.state.grid import GRID_LAYERS, LEVELS, GridLevel, Proxy
from ..kernels.state.shapes import NO_TILE
from ..kernels.state.traits import Traits
from ..kernels.state.world import World
from ..results import Hit
from ..vector import Vec2
from .attributes import TABLE_SLOTS, shorten_paths
from .extras import Extras
from .packing import Packing, offset_of, picker

IN_ROW = {
    "x": "position.x",
    "y": "position.y",
    "vx": "velocity.x",
    "vy": "velocity.y",
    "mass": "mass",
}
"""The fields of views that are in `Row`. The rare ones are in `Extra`, and the rest in `Detail`."""

_COMMON = [name for name in FIELDS if name not in RARE]

if _unplaced := [name for name in _COMMON if name not in IN_ROW and not hasattr(Detail, name)]:
    raise TypeError(f"add the field {_unplaced[0]!r} to Detail, in kernels/state/bodies.py")

BODY_DETAILS = tuple(name for name in Body._names if name not in IN_ROW | RARE)

_VIEWED = [IN_ROW.get(name, name) for name in _COMMON]
_FILLED = ["entity", "traits", "has_shape", "has_body", *_VIEWED]
_ROW, _DETAIL = Packing(Row, _FILLED), Packing(Detail, _FILLED)
_for_row, _for_detail = picker(_FILLED, _ROW.names), picker(_FILLED, _DETAIL.names)
_for_views, _BODY_START = picker(_ROW.names + _DETAIL.names, _VIEWED), len(Transform._names)
_NO_BODY, NO_SHAPE = Body()._row, POINT._address
_NO_ENTITY = _for_detail([-1, 0, False, False, *Transform()._row, *_NO_BODY])
BLANK_DETAIL = _DETAIL.pack(*_NO_ENTITY)
"""The start of a free row's `Detail`."""

_RARE_START = -len(RARE)
_NO_RARE = _NO_BODY[_RARE_START:]
_FIRST_ROOM = 64
_FIXED_FOR_MAPS = {
    FIELDS.index(name): value
    for name, value in {"angle": 0, "spin": 0, "kinematic": True, "rotates": False}.items()
}

TUPLES_ARE_BARE = tuple.__basicsize__ == object.__basicsize__ + ctypes.sizeof(ctypes.c_ssize_t)
"""From Python 3.14 on, a tuple also keeps its hash."""


def _release(free: Callable[[int], None], owners: list[Any]) -> None:
    for owner in owners:
        for table in tables_in(owner):
            free(table.address)
            table.address = table.count = table.capacity = 0


def _grown(array: NDArray[Any], room: int) -> NDArray[Any]:
    """A longer copy, padded with zeros, that starts on a cache line."""
    memory = np.zeros(room * array.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64
    memory[start : start + array.nbytes] = array.view(np.uint8)
    return memory[start : start + room * array.itemsize].view(array.dtype)


def place_contacts(is_bare: bool) -> None:
    """Tell `glue/hits.c` the layout of a contact, and whether a tuple is only its items."""
    told = "entity", "other", "normal", "point", "depth", "speed", "column", "tile_row", "flags"
    picked = offset_of(World, "output.contacts"), ctypes.sizeof(ContactRecord)
    offsets = (offset_of(ContactRecord, name) for name in told)
    blanks = (((None,) * len(kind._fields),) for kind in (Hit, Vec2))
    native.place_contacts((Hit, Vec2, *blanks, is_bare, *picked, *offsets, NO_TILE))


@functools.cache
def _set_up_glue() -> None:
    shorten_paths(Tables, IN_ROW)
    place_contacts(TUPLES_ARE_BARE)


class Tables:
    """Owns the memory of one world, and tells the kernels which rows Python has written."""

    __slots__ = (*TABLE_SLOTS, "used", "__dict__", "__weakref__")

    def __init__(self) -> None:
        _set_up_glue()
        self.world = world = World()
        self.address = ctypes.addressof(world)
        self.inputs, self.output, self.fault = world.inputs, world.output, world.fault
        levels = (GridLevel * (GRID_LAYERS * LEVELS))()
        # The collector doesn't track arrays. So unlike `self`, this one can't be taken for dead
        # while a `__del__` in the same garbage may still use the world.
        self._life = np.empty(0)
        weakref.finalize(self._life, _release, native.free, [world, *levels]).atexit = False
        world.grid.levels.address, world.grid.levels.count = ctypes.addressof(levels), len(levels)
        self._lend_tiles(False)
        self._arrays = tuple(np.zeros(0, kind) for kind in (Row, Start, Detail, Proxy, np.int32))
        self.traits = _grown(np.zeros(0, Traits), _FIRST_ROOM)
        self.excluded: NDArray[np.int64] | None = None
        """What `inputs.excluded` may point at. None while that is empty."""
        self.unsettled = self.sleeps = False
        self.used, self._traits_used = 0, 1
        self._free_rows: list[int] = []
        self._free_traits: list[int] = []
        self.changes: dict[int, int] = {}
        """Rows written since the last `flush`: 1 for a teleport, else 0."""
        self.maps: dict[int, int] = {}
        """The entity of each row that is a tile map."""
        self.owner: Any = None
        self.extras = Extras(world.bodies.extras)
        self.reserve(_FIRST_ROOM)

    def _lend_tiles(self, y_down: bool) -> None:
        shapes, vertices, edge_states = tile_shapes.tile_set(y_down)
        lent = self.world.tile_set
        lent.shapes.address, lent.shapes.count = ctypes.addressof(shapes), len(shapes)
        lent.vertices.address, lent.vertices.count = ctypes.addressof(vertices), len(vertices)
        lent.edge_states.lend(edge_states.reshape(-1))

    def turn_y_down(self) -> None:
        """Before the world has any rows."""
        self.world.probe.y_down = True
        self._lend_tiles(True)

    def reserve(self, more: int) -> None:
        """Make room for `more` new rows."""
        needed = self.used + more - len(self._free_rows)
        if needed > (room := len(self._arrays[0])):
            room = max(needed + _FIRST_ROOM, room * 5 // 4)
            self._arrays = tuple(_grown(array, room) for array in self._arrays)
            self.lend_arrays()

    def lend_arrays(self) -> None:
        """Point the kernels and the views at the arrays. The old ones live until that is done."""
        rows, starts, self.details, proxies, places = self._arrays
        self.rows, bodies = rows, self.world.bodies
        bodies.traits.lend(self.traits)
        bodies.rows.lend(rows)
        bodies.starts.lend(starts)
        bodies.details.lend(self.details)
        bodies.places.lend(places)
        self.world.grid.proxies.lend(proxies)
        self.positions, self.velocities = (
            as_pairs(rows[name]) for name in ("position", "velocity")
        )
        self.entities, self.masses = rows["entity"], rows["mass"]
        self.extras.fit(len(rows))
        common: list[Any] = [self._column(name).data for name in _COMMON]
        self.columns = common + self.extras.columns
        self._shapes: Any = rows["shape"].data
        self.flags: Any = rows["flags"].data
        self._row_bytes = rows.view(np.uint8).data
        self._detail_bytes = self.details.view(np.uint8).data
        self._lent = self._arrays, self.traits

    def settle(self) -> None:
        self.owner.settle()

    def list_free(self, rows: Container[int], slots: Container[int]) -> None:
        """Work out what is free from the rows and the slots of traits that are in use."""
        self._free_rows = [row for row in range(self.used) if row not in rows]
        self._free_traits = [slot for slot in range(1, self._traits_used) if slot not in slots]

    def _column(self, name: str) -> NDArray[Any]:
        if name not in IN_ROW:
            return self.details[name]
        vector, _, axis = IN_ROW[name].partition(".")
        return self.rows[vector][axis] if axis else self.rows[vector]

    def new_row(self) -> int:
        if self._free_rows:
            return self._free_rows.pop()
        if self.used == len(self.rows):
            self.reserve(1)
        self.used += 1
        return self.used - 1

    def free_row(self, row: int) -> None:
        self.entities[row] = -1
        _DETAIL.pack_into(self._detail_bytes, row * _DETAIL.size, *_NO_ENTITY)
        self._shapes[row] = NO_SHAPE
        if self.extras.exist:
            self.extras.clear(row)
        self.changes[row] = 1
        self._free_rows.append(row)

    def new_traits(self) -> int:
        if self._free_traits:
            return self._free_traits.pop()
        if self._traits_used == len(self.traits):
            self.traits = _grown(self.traits, 2 * len(self.traits))
            self.lend_arrays()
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
        shape: int,
        traits: int,
    ) -> None:
        """Write a whole row. `shape` is an address, or 0."""
        values = [entity, traits, shape != 0, body is not None, *transform, *(body or _NO_BODY)]
        _ROW.pack_into(self._row_bytes, row * _ROW.size, *_for_row(values))
        _DETAIL.pack_into(self._detail_bytes, row * _DETAIL.size, *_for_detail(values))
        self._shapes[row] = shape or NO_SHAPE
        if self.extras.exist or values[_RARE_START:] != _NO_RARE:
            self.extras.fill(row, values[_RARE_START:])

    def read(self, row: int) -> tuple[list[Any], list[Any]]:
        """The values of a row's `Transform` and of its `Body`."""
        stored = _ROW.unpack_from(self._row_bytes, row * _ROW.size)
        stored += _DETAIL.unpack_from(self._detail_bytes, row * _DETAIL.size)
        values = [*_for_views(stored), *(self.extras.read(row) if self.extras.exist else _NO_RARE)]
        return values[:_BODY_START], values[_BODY_START:]

    def write(self, row: int, column: int, value: Any) -> None:
        """Set one of a view's fields, and note the change."""
        if row in self.maps and value != _FIXED_FOR_MAPS.get(column, value):
            raise map_error(self.maps[row], FIELDS[column], value)
        if column in TELEPORTING:
            self.changes[row] = 1
        else:
            self.changes.setdefault(row, 0)
        self.columns[column][row] = value

    def wake(self, row: int) -> None:
        """Any change to a row wakes it."""
        self.changes.setdefault(row, 0)

    def asleep(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self.rows["flags"][rows] & ASLEEP != 0
        return found

    def rewrite(self, row: int, first: int, values: list[Any]) -> None:
        """Set all of a view's fields, or none."""
        for column, value in enumerate(values, first) if row in self.maps else ():
            if value != _FIXED_FOR_MAPS.get(column, value):
                raise map_error(self.maps[row], FIELDS[column], value)

        def write_all() -> None:
            for column, value in enumerate(values, first):
                self.write(row, column, value)

        self.owner.see_through(write_all)

    def flush(self, *, regrid: bool = False) -> None:
        """Have the kernels take in the changes. `regrid` inserts everything afresh."""
        coded = [2 * row + teleported for row, teleported in self.changes.items()]
        self.take(np.array(coded, np.int64))
        self.changes = {}
        if regrid:
            self.take(2 * np.arange(self.used, dtype=np.int64), True)

    def take(self, coded: NDArray[np.int64], regrid: bool = False) -> None:
        """Have the kernels take in rows that were written in bulk, coded as `Inputs` says."""
        self.inputs.changes.lend(coded)
        native.take_changes(self.address, regrid)

    def replace_contacts(self, contacts: NDArray[Any], last_dt: float) -> None:
        self.inputs.restored.lend(contacts)
        native.replace_contacts(self.address, last_dt)


def as_pairs(vectors: NDArray[Any]) -> NDArray[np.float64]:
    """A view of a column of `Vec`s, with the shape (n, 2)."""
    return vectors[:, None].view(np.float64)


def map_error(entity: int, field: str, value: Any) -> ValueError:
    if field in ("kinematic", "rotates"):
        return ValueError(
            f"entity {entity} is a TileMap, which can't be pushed; "
            "give it a plain Body(kinematic=True) or no Body"
        )
    return ValueError(
        f"entity {entity} is a TileMap, which can't be turned, but its {field} is {value:g}; "
        "keep that at 0, or build the turned part from Shapes"
    )
