"""What attached `Contact` and `GridCell` components read."""

from typing import Protocol

from .. import native
from ..components.contact import Cells, Readout
from ..kernels.state.output import Cell
from ..results import Hit
from .contacts import hits_of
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


class Readouts:
    """It is closed when ids restart, so that an old component can't read a new entity."""

    def __init__(self, store: Rows) -> None:
        self.store: Rows | None = store

    def is_in_use(self, readout: Readout) -> bool:
        """Whether the entity that a component reads still has it."""
        if self.store is None:
            return False
        with self.store.watch.visit() as exists:
            return (
                exists and self.store.watch.components(readout._value).get(type(readout)) is readout
            )

    def hits_of(self, entity: int) -> list[Hit]:
        return [] if self.store is None else hits_of(self.store.tables, entity)

    def count_hits_of(self, entity: int) -> int:
        if self.store is None:
            return 0
        return native.pick_for_entity(self.store.tables.address, entity)

    def cells_of(self, entity: int) -> tuple[Cells, float]:
        if self.store is not None:
            self.store.sync()
        if self.store is None or (row := self.store.row_of.get(entity)) < 0:
            return (), 0.0
        native.list_cells_of(self.store.tables.address, row)
        listed = list(_CELL.iter_unpack(self.store.tables.output.cells.raw(_CELL.size)))
        return tuple(sorted({cell[:2] for cell in listed})), listed[0][2] if listed else 0.0
