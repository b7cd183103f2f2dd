"""Gives entities their rows, and takes them away.

An exception may land between any two lines here. `row_of` is then the truth about who has which
row: `repair` works the counts and free lists out from it, and every other step can be done again.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..components import Body, Character, Damage, Health, Projectile, Shape, TileMap, Transform
from ..components.motion import Leverage
from .index import RowIndex
from .plain import set_up_plain_rows
from .refusals import shared_error
from .tables import Tables


class Traits(NamedTuple):
    """An entity's rarer components, in the order of the kernels' `Traits`."""

    health: Health | None = None
    damage: Damage | None = None
    projectile: Projectile | None = None
    character: Character | None = None


_NO_TRAITS = Traits()


class Rows:
    """An entity has a row while it has a `Transform`, and a shape, a `Body` or a joint to it."""

    def __init__(self) -> None:
        self.tables = Tables()
        set_up_plain_rows()
        self.row_of = RowIndex()
        # By row. The kernels hold bare addresses, so these also keep the records alive.
        self.transforms: list[Any] = []
        self.bodies: list[Any] = []
        self.shapes: list[Any] = []
        self.traits: dict[int, tuple[int, Traits]] = {}
        """The slot and the components of each row that has any of the rarer ones."""
        self.shape_count = 0
        self._characters: dict[int, int] = {}

    def books(self) -> tuple[Any, ...]:
        """What the native module's short path keeps up, in its order."""
        tables, lists = self.tables, (self.transforms, self.bodies, self.shapes)
        return tables, *lists, self.row_of.pages, self.traits, tables._free_rows, tables.address

    def unbind(self, row: int) -> None:
        """Give a row's views their values back. It then waits for `bind` or `drop`."""
        tables, transform, body = self.tables, self.transforms[row], self.bodies[row]
        place, motion = tables.read(row)
        if transform is not None and transform._table is tables and transform._row == row:
            transform._table, transform._row = None, place
        if body is not None and body._table is tables and body._row == row:
            body._table, body._row = None, motion
        if row in self.traits:
            self._characters.pop(id(self.traits[row][1].character), None)

    def drop(self, entity: int) -> None:
        row = self.row_of.get(entity)
        if row >= 0:
            self.row_of.remove(entity)
            self._empty(row)

    def _empty(self, row: int) -> None:
        self.tables.free_row(row)
        if row in self.traits:
            self._set_traits(row, _NO_TRAITS)
        self.tables.maps.pop(row, None)
        self.shape_count -= self.shapes[row] is not None
        self.transforms[row] = self.bodies[row] = self.shapes[row] = None

    def empty_row(self) -> int:
        """A row that no entity has, such as a deleted one leaves for its contacts to point at."""
        row = self.tables.new_row()
        self.tables.free_row(row)
        for column in (self.transforms, self.bodies, self.shapes):
            column += [None] * (self.tables.used - len(column))
        self.tables.flush()
        return row

    def bind(self, entity: int, components: Mapping[type, Any]) -> None:
        """Write an entity's row from checked components, whose views are unbound."""
        get, tables = components.get, self.tables
        transform, body, character = components[Transform], get(Body), get(Character)
        shape = get(Shape, tilemap := get(TileMap))
        address = 0 if shape is None else shape._address
        if character is not None and id(character) in self._characters:
            raise shared_error(entity, "Character", tables, self._characters[id(character)])
        row = self.row_of.get(entity)
        if row < 0:
            row = tables.new_row()
            if row == len(self.shapes):
                for column in (self.transforms, self.bodies, self.shapes):
                    column.append(None)
            self.row_of.add(entity, row)
        found, slot = (get(Health), get(Damage), get(Projectile), character), 0
        if found != _NO_TRAITS or row in self.traits:
            slot = self._set_traits(row, found)
        if tilemap is None:
            tables.maps.pop(row, None)
        else:
            tilemap._holders.add(self)
            tables.maps[row] = entity
        tables.changes[row] = tables.changes.get(row, 0) | (transform is not self.transforms[row])
        self.shape_count += (shape is not None) - (self.shapes[row] is not None)
        motion = None if body is None else body._row
        tables.fill(row, entity, transform._row, motion, address, slot)
        self.transforms[row], self.bodies[row], self.shapes[row] = transform, body, shape
        transform._table, transform._row = tables, row
        if body is not None:
            body._table, body._row = tables, row

    def _set_traits(self, row: int, found: tuple[Any, ...]) -> int:
        """Point a row at its rarer components, and give their slot."""
        tables, traits = self.tables, Traits(*found)
        slot, before = self.traits.get(row, (0, _NO_TRAITS))
        same_projectile = bool(slot) and traits.projectile is before.projectile
        flight = tables.traits[slot].item()[-3:] if same_projectile else (False, 0, 0.0)
        slot = slot or tables.new_traits()
        addresses = [0 if each is None else each._address for each in traits]
        tables.traits[slot] = (*addresses, *map(bool, addresses), *flight)
        if not any(addresses):
            self.traits.pop(row, None)
            tables.free_traits(slot)
            return 0
        self.traits[row] = slot, traits
        if (character := traits.character) is not None:
            self._characters[id(character)] = row
            self.find_floor(character)
        return slot

    def find_floor(self, character: Character) -> None:
        """A character knows its floor by entity. Kernels need the row."""
        state = character._record.state
        state.floor_row = self.row_of.get(state.floor_entity)

    def leverage(self, row: int) -> Leverage:
        at, body, shape = self.transforms[row], self.bodies[row], self.shapes[row]
        if shape is None:
            return Leverage(at.position, body.inertia)
        centroid = at.position + shape.centroid.rotated(at.angle)
        return Leverage(centroid, body.inertia or body.mass * shape.moment)

    def entities(self) -> list[int]:
        """Those whose rows have been written, in no order."""
        listed = self.tables.entities[: self.tables.used]
        found: list[int] = listed[listed >= 0].tolist()
        return found

    def repair(self, unfinished: Iterable[int]) -> None:
        """Make the books agree again. The `unfinished` entities must then be bound or dropped."""
        tables = self.tables
        tables.lend_arrays()
        self.row_of.recount()
        for column in (self.transforms, self.bodies, self.shapes):
            column += [None] * (tables.used - len(column))
        held = set(map(self.row_of.get, {*self.entities(), *unfinished}))
        for row in range(tables.used):
            if row not in held:
                self._empty(row)
        tables.list_free(held, {slot for slot, _ in self.traits.values()})
        self.shape_count = sum(shape is not None for shape in self.shapes)
