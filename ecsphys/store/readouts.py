"""What attached `Contact` and `GridCell` components read."""

from typing import Protocol

from .. import native
from ..components.contact import Cells, Readout
from ..components.lock import LOCK
from ..results import Hit
from .contacts import hits_of
from .index import RowIndex
from .tables import Tables
from .watch import Watch


class Rows(Protocol):
    """What readouts need of the store."""

    tables: Tables
    watch: Watch
    row_of: RowIndex

    def sync(self) -> None: ...
    def settle(self) -> None: ...
    def note_thread(self) -> None: ...


class Readouts:
    """It is closed when ids restart, so that an old component can't read a new entity."""

    def __init__(self, store: Rows) -> None:
        self.store: Rows | None = store

    def is_in_use(self, readout: Readout) -> bool:
        """Whether the entity that a component reads still has it."""
        store = self.store
        if store is None:
            return False
        with LOCK, store.watch.reach() as exists:
            return (
                exists and store.watch.components(readout._value).get(readout._builtin) is readout
            )

    def _settled(self) -> Rows | None:
        if self.store is not None:
            self.store.note_thread()
            if self.store.tables.unsettled:
                self.store.settle()
        return self.store

    def hits_of(self, entity: int) -> list[Hit]:
        with LOCK:
            store = self._settled()
            return [] if store is None else hits_of(store.tables, entity)

    def count_hits_of(self, entity: int) -> int:
        with LOCK:
            store = self._settled()
            return 0 if store is None else native.pick_for_entity(store.tables.address, entity)

    def cells_of(self, entity: int) -> tuple[Cells, float]:
        with LOCK:
            if (store := self._settled()) is not None:
                store.sync()
            if self.store is None or (row := self.store.row_of.get(entity)) < 0:
                return (), 0.0
            size, left, right, bottom, top = native.cells_of_row(self.store.tables.address, row)
        return tuple((x, y) for x in range(left, right + 1) for y in range(bottom, top + 1)), size
