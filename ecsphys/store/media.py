"""Keeps the kernels' list of the entities that have a `Fluid` or a `ForceField`."""

from typing import Protocol

import numpy as np

from ..components.media import Medium
from ..kernels.state import media
from .hooks import MEDIA
from .tables import Tables
from .tracker import ChangeTracker


class Rows(Protocol):
    """What the list needs of the store."""

    tables: Tables
    tracker: ChangeTracker
    row_of: dict[int, int]


class Media:
    """Every method may be interrupted and called again."""

    def __init__(self, store: Rows) -> None:
        self._store = store
        self.held: dict[int, tuple[int, Medium | None, Medium | None]] = {}
        """The row and the two components of each such entity."""
        self._array = np.zeros(0, media.Medium)

    def take(self, entities: list[int]) -> None:
        """Once those entities have their rows, and before the kernels are told of them."""
        store, held = self._store, dict(self.held)
        for entity in entities:
            fluid, field = map(store.tracker.components(entity).get, MEDIA)
            if entity in store.row_of and (fluid is not None or field is not None):
                held[entity] = store.row_of[entity], fluid, field
                for each in filter(None, (fluid, field)):
                    each._holders.add(self)
            else:
                held.pop(entity, None)
        if not (held.keys() | self.held.keys()).isdisjoint(entities):
            self._publish(held)

    def clear(self) -> None:
        self._publish({})

    def _publish(self, held: dict[int, tuple[int, Medium | None, Medium | None]]) -> None:
        listed = [
            (entity, row, *(each._address if each else 0 for each in both), *map(bool, both))
            for entity, (row, *both) in sorted(held.items())
        ]
        array, pointer = np.array(listed, media.Medium), self._store.tables.inputs.media
        pointer.count = 0
        self._array, self.held = array, held
        pointer.point_at(array)

    def note_write(self, medium: Medium) -> None:
        tables = self._store.tables
        if tables.in_progress:
            tables.recover()
        for row, fluid, field in self.held.values() if tables.sleeps else ():
            if medium is fluid or medium is field:
                tables.wake(row)
