"""Keeps the tables in step with one esper world."""

import warnings
import weakref
from collections.abc import Mapping
from typing import Any, NamedTuple

import esper
import numpy as np

from ..components import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from .contacts import CONTACT
from .index import RowIndex
from .readouts import Readouts
from .tables import Tables, map_error
from .watch import WATCHED, Watch, watch_current_world


class Traits(NamedTuple):
    """An entity's rarer components, in the order of the kernels' `Traits`."""

    health: Health | None = None
    damage: Damage | None = None
    projectile: Projectile | None = None
    character: Character | None = None


_NO_TRAITS = Traits()
_NO_TRANSFORM = "a Shape or TileMap but no Transform, so it can't collide; add one"
_NO_BODY = "a Character or Projectile but no Body, so it stays static; add a Body()"

_stores: "weakref.WeakValueDictionary[int, Store]" = weakref.WeakValueDictionary()


class Store:
    """An entity has a row while it has a `Transform`, and a `Shape`, a `TileMap` or a `Body`."""

    def __init__(self) -> None:
        self.tables = Tables()
        self.tables.owner = self
        self.watch: Watch = Watch()
        self.attached = self.retired = False
        self.row_of = RowIndex()
        self._readouts = Readouts(self)
        # By row. The kernels hold bare addresses, so these also keep the records alive.
        self.transforms: list[Any] = []
        self.bodies: list[Any] = []
        self.shapes: list[Any] = []
        self.traits: dict[int, tuple[int, Traits]] = {}
        """The slot and the components of each row that has any of the rarer ones."""
        self.revision = 0
        """Changes whenever an entity gains or loses a row or a component."""
        self.clearings = 0
        self.shape_count = 0
        self._incomplete: dict[int, str] = {}  # the warning that each is still due
        self._characters: dict[int, int] = {}

    # The link to esper

    def attach(self) -> None:
        """Start to follow the current world, in place of any other store that does."""
        if older := _stores.get(id(esper.event_registry)):
            older._retire()
        self.watch, self.attached = watch_current_world(), True
        _stores[id(esper.event_registry)] = self

    def _retire(self) -> None:
        self._forget_all()
        self.retired = True
        self.watch = Watch()

    def sync(self) -> None:
        """Take in all that the game has done since the last call."""
        if self.watch.changed:
            if self.attached and not self.retired and esper.event_registry is self.watch.registry:
                self._take_entities()
            else:
                self._visit()
        if self.tables.changes:
            self.tables.flush()

    def _visit(self) -> None:
        if self.retired:
            raise RuntimeError(
                "a newer Physics has taken over this one's esper world; use the newer one, "
                "and change settings with physics.configure"
            )
        with self.watch.visit() as exists:
            if not exists:
                raise RuntimeError(
                    f"this Physics belongs to the esper world {self.watch.name!r}, which has been "
                    "deleted; call ecsphys.install() in the new world"
                )
            if not self.attached:
                self.attach()
            self._take_entities()

    def warn_of_incomplete(self) -> None:
        """Warn, once each, of entities with a component that does nothing without another."""
        for entity, lack in self._incomplete.items():
            if lack:
                self._incomplete[entity] = ""
                warnings.warn(f"entity {entity} has {lack} with esper.add_component", stacklevel=5)

    def _take_entities(self) -> None:
        if self.watch.was_cleared():
            self._forget_all()
        changed = [(entity, self.watch.components(entity)) for entity in self.watch.take()]
        if not changed:
            return
        self.revision += 1
        # All let go before any takes hold, so a component may move from one entity to another.
        for entity, _ in changed:
            self._unbind(entity)
        if len(changed) > 64:
            self.tables.reserve(sum(self.row_of.get(entity) < 0 for entity, _ in changed))
        refused: dict[int, Exception] = {}
        for entity, components in changed:
            try:
                self._bind(entity, components)
            except (TypeError, ValueError) as error:
                refused[entity] = error
                self._drop(entity)
        self.watch.changed.update(refused)
        self.tables.flush()
        for refusal in refused.values():
            raise refusal

    def _forget_all(self) -> None:
        self._readouts.store = None
        self._readouts = Readouts(self)
        for entity in self.tables.details["entity"][: self.tables.used].tolist():
            self._unbind(entity)
            self._drop(entity)
        self._incomplete.clear()
        self.tables.flush(regrid=True)
        self.tables.replace_contacts(np.empty(0, CONTACT), 0.0)
        self.revision += 1
        self.clearings += 1

    # Rows

    def _unbind(self, entity: int) -> None:
        """Give an entity's views their values back. Its row waits for `_bind` or `_drop`."""
        row = self.row_of.get(entity)
        if row < 0:
            return
        transform, body = self.transforms[row], self.bodies[row]
        place, motion = self.tables.read(row)
        transform._table, transform._row = None, place
        if body is not None:
            body._table, body._row = None, motion
        if self.shapes[row] is not None:
            self.shape_count -= 1
            self.tables.maps.pop(row, None)
        if row in self.traits:
            self._characters.pop(id(self.traits[row][1].character), None)

    def _drop(self, entity: int) -> None:
        row = self.row_of.get(entity)
        if row >= 0:
            self.row_of.remove(entity)
            self._set_traits(row, _NO_TRAITS)
            self.tables.free_row(row)
            self.transforms[row] = self.bodies[row] = self.shapes[row] = None

    def _bind(self, entity: int, components: Mapping[type, Any]) -> None:
        get, tables = components.get, self.tables
        transform, body, shape = get(Transform), get(Body), get(Shape, get(TileMap))
        if transform is None and shape is not None:
            self._incomplete.setdefault(entity, _NO_TRANSFORM)
        elif body is None and (Character in components or Projectile in components):
            self._incomplete.setdefault(entity, _NO_BODY)
        elif self._incomplete:
            self._incomplete.pop(entity, None)
        if transform is None or (shape is None and body is None):
            self._drop(entity)
            return
        self._check(entity, components)
        row = self.row_of.get(entity)
        if row < 0:
            row = tables.new_row()
            self.row_of.add(entity, row)
            if row == len(self.shapes):
                for column in (self.transforms, self.bodies, self.shapes):
                    column.append(None)
        traits = self._set_traits(row, (get(Health), get(Damage), get(Projectile), get(Character)))
        motion = None if body is None else body._row
        tables.fill(
            row, entity, transform._row, motion, 0 if shape is None else shape._address, traits
        )
        tables.changes[row] = tables.changes.get(row, 0) | (transform is not self.transforms[row])
        self.transforms[row], self.bodies[row], self.shapes[row] = transform, body, shape
        transform._table, transform._row = tables, row
        if body is not None:
            body._table, body._row = tables, row
        if shape is not None:
            self.shape_count += 1
            if TileMap in components:
                tables.maps[row] = entity
            self._lend_readout(entity, Contact, get(Contact))
            self._lend_readout(entity, GridCell, get(GridCell))

    def _lend_readout(self, entity: int, kind: type[Contact] | type[GridCell], given: Any) -> None:
        """See that an entity has a `Contact` or `GridCell`. One that another has is replaced."""
        if isinstance(given, kind) and given._source is self._readouts and given._value == entity:
            return
        if not isinstance(given, kind) or (
            given._source is not None and given._source.is_in_use(given)
        ):
            given = kind()
            self.watch.give(entity, given)
        given._source, given._value = self._readouts, entity

    def _set_traits(self, row: int, found: tuple[Any, ...]) -> int:
        """Point a row at its rarer components, and give their slot."""
        slot, before = self.traits.pop(row, (0, _NO_TRAITS))
        if found == _NO_TRAITS:
            if slot:
                self.tables.free_traits(slot)
            return 0
        traits = Traits(*found)
        same_projectile = bool(slot) and traits.projectile is before.projectile
        spent = same_projectile and self.tables.traits["spent"][slot]
        slot = slot or self.tables.new_traits()
        addresses = [0 if each is None else each._address for each in traits]
        self.tables.traits[slot] = (*addresses, *map(bool, addresses), spent)
        self.traits[row] = slot, traits
        if (character := traits.character) is not None:
            self._characters[id(character)] = row
            self.find_floor(character)
        return slot

    def find_floor(self, character: Character) -> None:
        """A character knows its floor by entity. Kernels need the row."""
        state = character._record.state
        state.floor_row = self.row_of.get(state.floor_entity)

    # What can't be given a row

    def _check(self, entity: int, components: Mapping[type, Any]) -> None:
        for kind, component in components.items():
            if type(component) is not kind and kind in WATCHED and not isinstance(component, kind):
                raise TypeError(
                    f"entity {entity}'s {kind.__name__} is {component!r}; remove that type_alias"
                )
        transform, body = components[Transform], components.get(Body)
        for view in (transform, body):
            if view is not None and view._table is not None:
                self._claim(entity, view)
        if Character in components and id(components[Character]) in self._characters:
            raise _shared(entity, "Character", self, self._characters[id(components[Character])])
        if TileMap in components:
            if Shape in components:
                raise ValueError(
                    f"entity {entity} has both a Shape and a TileMap; give each its own entity"
                )
            if Projectile in components:
                raise ValueError(
                    f"entity {entity} is a TileMap; a Projectile needs a Shape instead"
                )
            if transform.angle:
                raise map_error(entity, "angle", transform.angle)
            if body is not None and (body.spin or not body.kinematic):
                raise map_error(entity, "spin" if body.spin else "kinematic", body.spin)

    def _claim(self, entity: int, view: Any) -> None:
        """Free a view from a world that has let go of it without noticing yet, or refuse it."""
        holder: Store = view._table.owner
        if holder is not self:
            with holder.watch.visit() as exists:
                holder.sync() if exists else holder._retire()
        if view._table is not None:
            raise _shared(entity, type(view).__name__, holder, view._row)


def _shared(entity: int, kind: str, holder: Store, row: int) -> ValueError:
    other = int(holder.tables.details["entity"][row])
    return ValueError(
        f"entity {entity} shares its {kind} with entity {other} of world {holder.watch.name!r}; "
        f"give each its own, for example with copy.copy({kind.lower()})"
    )
