"""Gives entities their rows, and takes them away.

Every entity takes the same path, whatever its components. Python stages one record for each, and a
kernel then writes the whole batch.

An exception such as `KeyboardInterrupt` may be raised between any two lines here. `row_of` still
says which entity has which row: `repair` rebuilds the rest from it, and every other method is safe
to call again.
"""

import ctypes
import struct
from typing import Any

import numpy as np

from ..components import Body, Character, Damage, Health, Projectile, Transform
from ..components.maps import Map
from ..components.motion import Leverage
from ..components.shape import POINT
from ..kernels.state import traits
from ..kernels.state.bodies import RowRecord
from ..kernels.state.shapes import ShapeRecord
from ..packing import layout, offset_of
from ..vector import Vec2
from .tables import Tables

Traits = tuple[Health | None, Damage | None, Projectile | None, Character | None]
"""An entity's gameplay components, in the order of the kernels' `Traits`."""

NO_TRAITS: Traits = (None, None, None, None)

_PROJECTILE, _CHARACTER = 2, 3
_TRAIT_NAMES = ["health", "damage", "projectile", "character"]
_pack_traits = layout(traits.Traits, _TRAIT_NAMES + [f"has_{name}" for name in _TRAIT_NAMES]).pack
_NO_ADDRESSES, _NO_SHAPE = bytes(ctypes.sizeof(traits.Traits)), POINT._address
_NO_TRANSFORM, _NO_BODY = Transform()._row, Body()._row
_HEADER = layout(
    RowRecord,
    ["row", "entity", "shape", "has_shape", "has_body", "keeps_flight"],
    stop=offset_of(RowRecord, "traits"),
)
_RECORD = struct.Struct(
    _HEADER.format + "".join(f"{len(part)}s" for part in (_NO_ADDRESSES, _NO_TRANSFORM, _NO_BODY))
)
VIEWS = struct.Struct(f"{Transform._span.start}x{len(_NO_TRANSFORM)}s{len(_NO_BODY)}s")
"""Cuts the bytes of a `Transform` and of a `Body` out of a `RowRecord`."""


def _blank(row: int) -> bytes:
    return _RECORD.pack(row, -1, _NO_SHAPE, 0, 0, 0, _NO_ADDRESSES, _NO_TRANSFORM, _NO_BODY)


class Rows:
    """The rows of one world's entities, and the components that are bound to each row.

    An entity has a row while it has a `Transform`, and also a shape, a `Body` or a joint to it.
    """

    def __init__(self) -> None:
        self.tables = Tables()
        self.row_of: dict[int, int] = {}
        # These are indexed by row. The kernels hold bare addresses, so they also keep the
        # components' records alive.
        self.transforms: list[Any] = []
        self.bodies: list[Any] = []
        self.shapes: list[Any] = []
        self.traits: dict[int, Traits] = {}
        """The gameplay components of each row that has any."""
        self.shape_count = 0
        self.character_rows: dict[int, int] = {}
        """The row of each `Character`, by its `id`."""

    def reserve(self, more: int) -> None:
        """Make room for `more` new rows."""
        self.tables.reserve(more)
        for column in (self.transforms, self.bodies, self.shapes):
            if missing := len(self.tables.rows) - len(column):
                column += [None] * missing

    def unbind(self, rows: list[int]) -> None:
        """Detach the `Transform` and `Body` of some rows, copying their values back into them.

        Each row then needs `bind` or `drop`.
        """
        tables, transforms, bodies = self.tables, self.transforms, self.bodies
        for row, (place, motion) in zip(rows, VIEWS.iter_unpack(tables.read(rows)), strict=True):
            transform, body = transforms[row], bodies[row]
            if transform is not None and transform._table is tables and transform._row == row:
                transform._table, transform._row = None, place
            if body is not None and body._table is tables and body._row == row:
                body._table, body._row = None, motion
        if self.character_rows:
            for row in self.traits.keys() & rows:
                self.character_rows.pop(id(self.traits[row][_CHARACTER]), None)

    def drop(self, entity: int) -> None:
        """Free an entity's row, if it has one. Its views must be unbound."""
        if (row := self.row_of.pop(entity, -1)) >= 0:
            self._free(row)

    def _free(self, row: int) -> None:
        tables = self.tables
        tables.staged.append(_blank(row))
        tables.changes[row] = 1
        tables.free_rows.append(row)
        if row in tables.maps:
            del tables.maps[row]
        if row in self.traits:
            del self.traits[row]
        self.shape_count -= self.shapes[row] is not None
        self.transforms[row] = self.bodies[row] = self.shapes[row] = None

    def _new_row(self) -> int:
        tables = self.tables
        if tables.free_rows:
            return tables.free_rows.pop()
        tables.used += 1
        return tables.used - 1

    def empty_row(self) -> int:
        """Return a row with no entity, for the contacts of a deleted entity to point at."""
        self.reserve(1)
        # No sync is open, so no `repair` would fill a row that was counted before it was written.
        if not self.tables.free_rows:
            self.tables.staged.append(_blank(self.tables.used))
        self._free(row := self._new_row())
        self.tables.flush()
        return row

    def bind(self, entity: int, transform: Any, body: Any, shape: Any, found: Traits) -> None:
        """Stage an entity's row from checked components, whose views are unbound.

        The caller has reserved room for it, and flushes the tables afterwards.
        """
        tables, addresses, keeps_flight = self.tables, _NO_ADDRESSES, False
        if (row := self.row_of.get(entity, -1)) < 0:
            row = self.row_of[entity] = self._new_row()
        if found is not NO_TRAITS:
            keeps_flight = self.traits.get(row, NO_TRAITS)[_PROJECTILE] is found[_PROJECTILE]
            health, damage, projectile, character = found
            a = 0 if health is None else health._address
            b = 0 if damage is None else damage._address
            c = 0 if projectile is None else projectile._address
            d = 0 if character is None else character._address
            addresses = _pack_traits(a, b, c, d, a, b, c, d)
        address = _NO_SHAPE if shape is None else shape._address
        has_shape, has_body = shape is not None, body is not None
        place, motion = transform._row, body._row if has_body else _NO_BODY
        tables.staged.append(
            _RECORD.pack(
                row, entity, address, has_shape, has_body, keeps_flight, addresses, place, motion
            )
        )
        if found is not NO_TRAITS:
            self.traits[row] = found
            if character is not None:
                self.character_rows[id(character)] = row
                self.find_floor(character)
        elif row in self.traits:
            del self.traits[row]
        if isinstance(shape, Map):
            tables.maps[row] = entity
        elif row in tables.maps:
            del tables.maps[row]
        tables.changes[row] = transform is not self.transforms[row] or tables.changes.get(row, 0)
        self.shape_count += has_shape - (self.shapes[row] is not None)
        self.transforms[row], self.bodies[row], self.shapes[row] = transform, body, shape
        transform._table, transform._row = tables, row
        if has_body:
            body._table, body._row = tables, row

    def bind_like(self, first: int, entities: list[int], columns: dict[type, list[Any]]) -> None:
        """`bind` for new entities that differ from the one just staged only in their values.

        None is a map or a character.
        """
        tables, count, model = self.tables, len(entities), self.row_of[first]
        transforms, bodies = columns[Transform], columns.get(Body)
        records = np.tile(np.frombuffer(tables.staged[-1], np.uint8), (count, 1))
        for kind in (Transform, Body) if bodies else (Transform,):
            values = b"".join([each._row for each in columns[kind]])
            records[:, kind._span] = np.frombuffer(values, np.uint8).reshape(count, -1)
        fields = records.view(np.dtype(RowRecord))[:, 0]
        found = [columns.get(kind) for kind in (Health, Damage, Projectile, Character)]
        for name, column in zip(_TRAIT_NAMES, found, strict=True):
            if column:
                fields["traits"][name] = [each._address for each in column]
        rows = [tables.free_rows.pop() for _ in tables.free_rows[:count]]
        tables.used += (fresh := count - len(rows))
        rows += range(tables.used - fresh, tables.used)
        fields["row"], fields["entity"] = rows, entities
        self.row_of.update(zip(entities, rows, strict=True))
        tables.staged.append(records.tobytes())
        if any(found):
            traits: Any = zip(*(column or [None] * count for column in found), strict=True)
            self.traits.update(zip(rows, traits, strict=True))
        tables.changes.update(dict.fromkeys(rows, 1))
        self.shape_count += count * ((shape := self.shapes[model]) is not None)
        for row, transform in zip(rows, transforms, strict=True):
            self.transforms[row], self.shapes[row] = transform, shape
            transform._table, transform._row = tables, row
        for row, body in zip(rows, bodies or (), strict=False):
            self.bodies[row] = body
            body._table, body._row = tables, row

    def find_floor(self, character: Character) -> None:
        """Look up the row of a character's floor, which the character knows only as an entity."""
        state = character._record.state
        state.floor_row = -1 if state.teleported else self.row_of.get(state.floor_entity, -1)

    def leverage(self, row: int) -> Leverage:
        at, body, mass = self.transforms[row], self.bodies[row], float(self.tables.masses[row])
        shape = ShapeRecord.from_address(int(self.tables.rows["shape"][row]))
        centroid = at.position + Vec2(shape.centroid.x, shape.centroid.y).rotated(at.angle)
        return Leverage(at.position, centroid, mass, body.inertia or mass * shape.moment)

    def repair(self) -> None:
        """Free each row that an interrupted sync left with no entity, and count the shapes."""
        tables, in_use = self.tables, set(self.row_of.values())
        tables.point_at_arrays()
        self.reserve(0)
        tables.free_rows.clear()
        for row in range(tables.used):
            if row not in in_use:
                self._free(row)
        tables.write_staged()
        self.shape_count = sum(shape is not None for shape in self.shapes)
