"""Saves the physics state of a world, and rolls it back."""

import copy
import dataclasses
import uuid
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..components import Character
from ..kernels.state.contacts import BEGAN
from .bulk import Bulk
from .contacts import CONTACT
from .store import Store
from .tables import BODY_DETAILS


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """The physics state at one moment, for `Physics.restore`. It is not a save-file format."""

    _origin: tuple[uuid.UUID, int]
    _entities: NDArray[np.int64]
    _positions: NDArray[np.float64]
    _velocities: NDArray[np.float64]
    _details: NDArray[Any]
    _points: dict[int, float]
    _characters: dict[int, Character]
    _spent: frozenset[int]
    _tiles: dict[int, NDArray[np.uint8]]
    _contacts: NDArray[Any]
    _last_dt: float

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._entities)} entities>"


class Snapshots:
    """Takes and restores the snapshots of one store."""

    def __init__(self, store: Store, bulk: Bulk) -> None:
        self._store, self._bulk, self._id = store, bulk, uuid.uuid4()
        # Snapshots share one copy of a map for as long as it isn't edited.
        self._tiles: weakref.WeakValueDictionary[int, NDArray[np.uint8]] = (
            weakref.WeakValueDictionary()
        )

    def take(self) -> Snapshot:
        entities, rows = self._bulk.ordered()
        store, tables = self._store, self._store.tables
        points, characters, spent, tiles = {}, {}, set(), {}
        for row, (slot, (health, _, _, character)) in store.traits.items():
            entity = int(tables.details["entity"][row])
            if health is not None:
                points[entity] = health.points
            if character is not None:
                characters[entity] = copy.copy(character)
            if tables.traits["spent"][slot]:
                spent.add(entity)
        for row, entity in tables.maps.items():
            key = store.shapes[row].revision
            if (cells := self._tiles.get(key)) is None:
                cells = self._tiles[key] = store.shapes[row].tiles.copy()
            tiles[entity] = cells
        return Snapshot(
            (self._id, store.clearings),
            entities,
            tables.positions[rows],
            tables.velocities[rows],
            tables.details[rows],
            points,
            characters,
            frozenset(spent),
            tiles,
            tables.world.contacts.current.copy(CONTACT),
            tables.world.step.last_dt,
        )

    def restore(self, snapshot: Snapshot) -> list[int]:
        """Roll back, and give the projectiles that are then due to be deleted."""
        rows, exists = self._bulk.find(snapshot._entities)
        store, tables = self._store, self._store.tables
        if snapshot._origin[0] == self._id and snapshot._origin[1] != store.clearings:
            raise ValueError(
                "this snapshot is from before esper.clear_database(), and its ids now mean other "
                "entities; take a new one"
            )
        rows, saved = rows[exists], snapshot._details[exists]
        tables.positions[rows] = snapshot._positions[exists]
        turns = ~np.isin(rows, list(tables.maps))
        tables.details["angle"][rows[turns]] = saved["angle"][turns]
        moves = saved["has_body"] & tables.details["has_body"][rows]
        tables.velocities[rows[moves]] = snapshot._velocities[exists][moves]
        for name in BODY_DETAILS:
            tables.details[name][rows[moves & turns]] = saved[name][moves & turns]
        for row, entity in tables.maps.items():
            cells = snapshot._tiles.get(entity)
            if cells is not None and cells.shape == store.shapes[row].tiles.shape:
                store.shapes[row]._load(cells)
        spent = self._restore_traits(snapshot, set(rows.tolist()) & store.traits.keys())
        tables.take(2 * rows.astype(np.int64) + 1)
        self._restore_contacts(snapshot, snapshot._entities[exists])
        return spent

    def _restore_traits(self, snapshot: Snapshot, rows: set[int]) -> list[int]:
        store, tables = self._store, self._store.tables
        spent = []
        for row, (slot, (health, _, projectile, character)) in store.traits.items():
            entity = int(tables.details["entity"][row])
            if row in rows:
                tables.traits["spent"][slot] = projectile is not None and entity in snapshot._spent
                if health is not None and entity in snapshot._points:
                    health.points = snapshot._points[entity]
                if character is not None and entity in snapshot._characters:
                    character._record.state = snapshot._characters[entity]._record.state
                    store.find_floor(character)
            if tables.traits["spent"][slot]:
                spent.append(entity)
        return sorted(spent)

    def _restore_contacts(self, snapshot: Snapshot, restored: NDArray[np.int64]) -> None:
        """Pairs of restored entities get their old contacts. Newer entities keep their own."""
        tables = self._store.tables

        def among(contacts: NDArray[Any], entities: NDArray[np.int64]) -> NDArray[np.bool_]:
            return np.isin(contacts["entity"], entities) & np.isin(contacts["other"], entities)

        old, now = snapshot._contacts, tables.world.contacts.current.copy(CONTACT)
        # Saved pairs with a deleted entity are left out: they have had their ends.
        kept: NDArray[Any] = np.concatenate(
            [old[among(old, restored)], now[~among(now, restored)]], dtype=CONTACT
        )
        kept = kept[np.lexsort((kept["other"], kept["entity"]))]
        kept["flags"] &= ~BEGAN
        tables.replace_contacts(kept, snapshot._last_dt)
