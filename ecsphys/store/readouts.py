"""Serves the *readouts*: the `Contact` and `GridCell` components, which read the world."""

from threading import get_ident
from typing import Protocol

from .. import native
from ..components.contact import Cells, Readout
from ..components.lock import LOCK
from ..kernels.state.contacts import BEGAN
from ..kernels.state.output import Cell
from ..packing import layout
from ..results import Hit
from .hooks import READOUTS
from .tables import Tables
from .tracker import ChangeTracker

_CELL = layout(Cell, ["column", "row", "size"])
_new = object.__new__


class Rows(Protocol):
    """What readouts need of the store."""

    tables: Tables
    tracker: ChangeTracker
    row_of: dict[int, int]

    def sync(self) -> None: ...
    def recover(self) -> None: ...
    def note_thread(self) -> None: ...


class Readouts:
    """Answers the `Contact` and `GridCell` components of one world.

    It is disconnected from the store when entity ids restart, so that an old component can't read a
    new entity with the same id.
    """

    def __init__(self, store: Rows) -> None:
        self.store: Rows | None = store

    def attach(self, tracker: ChangeTracker, entities: list[int]) -> None:
        """Give some entities a `Contact` and a `GridCell`, or adopt those that the game gave them.

        A component that is already in use on another entity is replaced with a new one.
        """
        for kind in READOUTS:
            tracker.attach(kind, entities, self._readout_for)

    def new(self, kind: type[Readout], entities: list[int]) -> list[Readout]:
        made = [_new(kind) for _ in entities]
        for readout, entity in zip(made, entities, strict=True):
            readout._source, readout._value = self, entity
        return made

    def _readout_for(self, kind: type[Readout], entity: int, given: Readout | None) -> Readout:
        if given is None or not self._can_serve(given, entity):
            given = _new(kind)
        given._source, given._value = self, entity
        return given

    def _can_serve(self, readout: Readout, entity: int) -> bool:
        is_own = getattr(readout, "_source", None) is self and readout._value == entity
        return is_own or not readout._is_attached()

    def is_in_use(self, readout: Readout) -> bool:
        """Whether the entity that a component reads still has it."""
        store = self.store
        if store is None:
            return False
        with LOCK, store.tracker.reach() as exists:
            return (
                exists and store.tracker.components(readout._value).get(readout._builtin) is readout
            )

    def _recovered(self) -> Rows | None:
        if (store := self.store) is not None:
            store.note_thread()
            if store.tables.in_progress:
                store.recover()
        return self.store

    def hits_of(self, entity: int) -> list[Hit]:
        with LOCK:
            store = self.store
            if store is not None and (
                store.tables.in_progress or store.tracker.stepping_thread != get_ident()
            ):
                store = self._recovered()
            if store is None or not native.pick_for_entity(store.tables.address, entity):
                return []
            return native.picked_hits(store.tables.address, entity, BEGAN)

    def count_hits_of(self, entity: int) -> int:
        with LOCK:
            store = self._recovered()
            return 0 if store is None else native.pick_for_entity(store.tables.address, entity)

    def cells_of(self, entity: int) -> tuple[Cells, float]:
        with LOCK:
            if (store := self._recovered()) is not None:
                store.sync()
            if self.store is None or (row := self.store.row_of.get(entity, -1)) < 0:
                return (), 0.0
            native.list_cells_of(self.store.tables.address, row)
            listed = list(_CELL.iter_unpack(self.store.tables.output.cells.raw(_CELL.size)))
        return tuple(sorted({cell[:2] for cell in listed})), listed[0][2] if listed else 0.0
