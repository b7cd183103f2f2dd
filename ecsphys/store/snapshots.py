"""Saves the physics state of a world, and rolls it back."""

import os
import weakref
from collections.abc import Callable
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components import Health
from ..kernels.state.character import CharacterState
from ..kernels.state.contacts import BEGAN
from ..kernels.state.traits import Traits
from .bulk import Bulk
from .contacts import CONTACT, all_records
from .sleep import restore_rests, save_rests
from .snapshot import Snapshot
from .store import Store
from .tables import BODY_DETAILS

_TRAITS = np.dtype(Traits).names or ()
FLIGHT = list(_TRAITS[_TRAITS.index("spent") :])
"""The fields of `Traits` that hold a projectile's flight state."""
UNFLOWN = np.zeros((), Traits)[FLIGHT].item()


class Snapshots:
    """Takes and restores the snapshots of one store."""

    def __init__(self, store: Store, bulk: Bulk) -> None:
        self._store, self._bulk, self._id = store, bulk, os.urandom(16)
        # Snapshots share one copy of a map for as long as it isn't edited.
        self._tiles: weakref.WeakValueDictionary[int, NDArray[np.uint8]] = (
            weakref.WeakValueDictionary()
        )

    def take(self) -> Snapshot:
        entities, rows = self._bulk.ordered()
        store, tables = self._store, self._store.tables
        points, characters, shots, tiles = {}, {}, {}, {}
        for row, (health, _, projectile, character) in store.traits.items():
            entity = int(tables.entities[row])
            if health is not None:
                points[entity] = health._identity(), health._record.points
            if character is not None:
                characters[entity] = bytes(character._record.state)
            if projectile is not None:
                shots[entity] = row
        places = np.array(list(shots.values()), np.intp)
        flights = zip(*(tables.traits[name][places].tolist() for name in FLIGHT), strict=True)
        for row, entity in tables.maps.items():
            key = store.shapes[row]._revision
            if (cells := self._tiles.get(key)) is None:
                cells = self._tiles[key] = store.shapes[row]._tiles.copy()
            tiles[entity] = store.shapes[row]._identity(), cells
        return Snapshot(
            (self._id, store.clear_count),
            entities,
            tables.positions[rows],
            tables.velocities[rows],
            tables.masses[rows],
            tables.details[rows],
            points,
            characters,
            dict(zip(shots, flights, strict=True)),
            tiles,
            all_records(tables),
            tables.world.step.last_dt,
            tables.world.step.has_ignored,
            save_rests(store, rows),
            store.joints.save(),
        )

    def is_own(self, snapshot: Snapshot) -> bool:
        return snapshot._origin[0] == self._id

    def restore(self, snapshot: Snapshot, set_spent: Callable[[list[int]], None]) -> None:
        """Roll back, and tell `set_spent` which projectiles are then due to be deleted."""
        rows, exists = self._bulk.find(snapshot._entities)
        store = self._store
        if snapshot._origin[0] == self._id and snapshot._origin[1] != store.clear_count:
            raise ValueError(
                "this snapshot is from before esper.clear_database() or physics.load, and its ids "
                "now mean other entities; take a new one"
            )
        store.run_atomically(lambda: set_spent(self._write(snapshot, rows[exists], exists)))

    def write_exactly(self, snapshot: Snapshot) -> list[int]:
        """Roll back a world that has exactly the snapshot's entities, components and joints.

        Return the projectiles that are then due to be deleted.
        """
        rows, exists = self._bulk.find(snapshot._entities)
        rows = rows[exists]
        spent = self._write_rows(snapshot, rows, exists)
        # Keep the pairs with an entity that had just been deleted, since their "contact_end" events
        # are still to come.
        contacts = snapshot._contacts.copy()
        for side, row in (("entity", "row"), ("other", "other_row")):
            contacts[row], found = self._bulk.find(contacts[side])
            if not found.all():
                contacts[row][~found] = self._store.empty_row()
        self._store.tables.replace_contacts(contacts, snapshot._last_dt, snapshot._has_ignored)
        restore_rests(self._store, snapshot._rests, rows, exists)
        return spent

    def _write(
        self, snapshot: Snapshot, rows: NDArray[np.intp], exists: NDArray[np.bool_]
    ) -> list[int]:
        spent = self._write_rows(snapshot, rows, exists)
        self._restore_contacts(snapshot, snapshot._entities[exists], rows)
        rejoined = self._store.joints.restore(snapshot._joints, self.is_own(snapshot))
        if self._store.tables.sleeps:
            self._restore_sleep(snapshot, rows, exists, rejoined)
        return spent

    def _write_rows(
        self, snapshot: Snapshot, rows: NDArray[np.intp], exists: NDArray[np.bool_]
    ) -> list[int]:
        store, tables, saved = self._store, self._store.tables, snapshot._details[exists]
        tables.positions[rows] = snapshot._positions[exists]
        turns = ~np.isin(rows, list(tables.maps))
        tables.details["angle"][rows[turns]] = saved["angle"][turns]
        moves = saved["has_body"] & tables.details["has_body"][rows]
        tables.velocities[rows[moves]] = snapshot._velocities[exists][moves]
        bodies, settings = rows[moves & turns], saved[moves & turns]
        tables.masses[bodies] = snapshot._masses[exists][moves & turns]
        for name in BODY_DETAILS:
            tables.details[name][bodies] = settings[name]
        for shape in set(map(store.shapes.__getitem__, bodies[settings["rotates"]])) - {None}:
            shape._mass_properties()
        self._restore_maps(snapshot)
        self._restore_health(snapshot)
        with_traits = set(rows.tolist()) & store.traits.keys()
        spent = self._restore_flights(snapshot, with_traits)
        tables.take(2 * rows.astype(np.int64) + 1)
        self._restore_characters(snapshot, with_traits)  # after that, since it is a teleport
        return spent

    def _restore_sleep(
        self,
        snapshot: Snapshot,
        rows: NDArray[np.intp],
        exists: NDArray[np.bool_],
        rejoined: set[int],
    ) -> None:
        """Put the bodies that slept back to sleep, unless a change since would have woken them."""
        tables, restored = self._store.tables, snapshot._entities[exists]
        reshaped = restore_rests(self._store, snapshot._rests, rows, exists)
        reshaped |= snapshot._details["has_body"][exists] != tables.details["has_body"][rows]
        same, pairs = restored[~reshaped], snapshot._contacts
        pairs = pairs[~(np.isin(pairs["entity"], same) & np.isin(pairs["other"], same))]
        all_rows = np.flatnonzero(tables.entities[: tables.used] >= 0)
        entities = tables.entities[all_rows]
        bereft = np.isin(entities, (pairs["entity"], pairs["other"]))
        bereft |= np.isin(entities, list(rejoined))
        disturbed = ~np.isin(entities, same) | (bereft & tables.asleep(all_rows))
        tables.take(2 * all_rows[disturbed].astype(np.int64))

    def _restore_maps(self, snapshot: Snapshot) -> None:
        """Give each map its own saved cells back, whichever entity has the map.

        A snapshot from another world holds none of these maps, so its maps are matched by entity.
        """
        own = snapshot._origin[0] == self._id
        by_identity = dict(snapshot._tiles.values())
        for row, entity in self._store.tables.maps.items():
            tilemap = self._store.shapes[row]
            if own:
                cells = by_identity.get(tilemap._identity())
            else:
                cells = snapshot._tiles[entity][1] if entity in snapshot._tiles else None
            if cells is not None and cells.shape == tilemap._tiles.shape:
                tilemap._load(cells)

    def _restore_health(self, snapshot: Snapshot) -> None:
        """Give each `Health` its own saved points back, whichever entities have it.

        A `Health` that is newer than the snapshot gets the points of the one that it replaced,
        provided that all the entities which share it had that same one.
        """
        store = self._store
        by_identity = dict(snapshot._points.values()) if snapshot._origin[0] == self._id else {}
        replaced: dict[int, tuple[Health, set[tuple[int, float] | None]]] = {}
        for row, (health, *_) in store.traits.items():
            if health is not None:
                saved = snapshot._points.get(int(store.tables.entities[row]))
                replaced.setdefault(health._identity(), (health, set()))[1].add(saved)
        for identity, (health, before) in replaced.items():
            if identity in by_identity:
                health._record.points = by_identity[identity]
            elif len(before) == 1 and (saved := before.pop()) is not None:
                health._record.points = saved[1]

    def _restore_characters(self, snapshot: Snapshot, rows: set[int]) -> None:
        store = self._store
        for row in rows.intersection(store.character_rows.values()):
            character, entity = store.traits[row][-1], int(store.tables.entities[row])
            if character is not None and entity in snapshot._characters:
                state = CharacterState.from_buffer_copy(snapshot._characters[entity])
                character._record.state = state
                store.find_floor(character)

    def _restore_flights(self, snapshot: Snapshot, rows: set[int]) -> list[int]:
        store, tables = self._store, self._store.tables
        shots, flights = {}, {}
        for row, (_, _, projectile, _) in store.traits.items():
            if projectile is not None:
                shots[entity := int(tables.entities[row])] = row
                if row in rows:
                    flights[row] = snapshot._flights.get(entity, UNFLOWN)
        if flights:
            for name, column in zip(FLIGHT, zip(*flights.values(), strict=True), strict=True):
                tables.traits[name][list(flights)] = column
        return sorted(compress(shots, tables.traits["spent"][list(shots.values())].tolist()))

    def _restore_contacts(
        self, snapshot: Snapshot, restored: NDArray[np.int64], rows: NDArray[np.intp]
    ) -> None:
        """Restore the contacts between restored entities. Newer entities keep their contacts."""
        tables = self._store.tables

        def among(contacts: NDArray[Any], entities: NDArray[np.int64]) -> NDArray[np.bool_]:
            return np.isin(contacts["entity"], entities) & np.isin(contacts["other"], entities)

        old, now = snapshot._contacts, all_records(tables)
        # Leave out saved pairs with a deleted entity, since those contacts have already ended.
        old = old[among(old, restored)]
        for side, row in (("entity", "row"), ("other", "other_row")):
            old[row] = rows[np.searchsorted(restored, old[side])]
        kept: NDArray[Any] = np.concatenate([old, now[~among(now, restored)]], dtype=CONTACT)
        kept = kept[np.lexsort((kept["other"], kept["entity"]))]
        kept["flags"] &= ~BEGAN
        tables.replace_contacts(kept, snapshot._last_dt, snapshot._has_ignored)
