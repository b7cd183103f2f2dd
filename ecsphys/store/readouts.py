"""What attached `Contact` and `GridCell` components read."""

from _thread import get_ident
from typing import Protocol

from .. import native
from ..components.contact import Cells, Readout
from ..components.lock import LOCK
from ..kernels.state.contacts import BEGAN
from ..kernels.state.output import Cell
from ..results import Hit
from .index import RowIndex
from .packing import layout
from .tables import Tables
from .watch import Watch

_CELL = layout(Cell, ["column", "row", "size"])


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
        if (store := self.store) is not None:
            store.note_thread()
            if store.tables.unsettled:
                store.settle()
        return self.store

    def hits_of(self, entity: int) -> list[Hit]:
        with LOCK:
            store = self.store
            if store is not None and (store.tables.unsettled or store.watch.stepper != get_ident()):
                store = self._settled()
            if store is None or not native.pick_for_entity(store.tables.address, entity):
                return []
            return native.picked_hits(store.tables.address, entity, BEGAN)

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
            native.list_cells_of(self.store.tables.address, row)
            listed = list(_CELL.iter_unpack(self.store.tables.output.cells.raw(_CELL.size)))
        return tuple(sorted({cell[:2] for cell in listed})), listed[0][2] if listed else 0.0
