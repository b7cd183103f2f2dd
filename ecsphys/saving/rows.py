"""Copies the kernels' part of a world's state out of them, and writes it back."""

import ctypes
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import native
from ..kernels.base.memory import Array
from ..kernels.state.bodies import SavedRow
from ..store.bulk import Bulk
from ..store.contacts import CONTACT
from ..store.store import Store

SAVED_ROW = np.dtype(SavedRow)


class Rows(NamedTuple):
    """The motion, sleep and contacts of some entities, or of all."""

    saved_bytes: bytes
    contact_bytes: bytes
    has_strangers: bool
    """Whether a contact may be with an entity that has gone, whose "contact_end" is to come."""
    last_dt: float
    has_ignored: bool

    @property
    def saved(self) -> NDArray[Any]:
        """A `SavedRow` for each entity that has a row, by ascending id."""
        return np.frombuffer(self.saved_bytes, SAVED_ROW)

    @property
    def contacts(self) -> NDArray[Any]:
        return np.frombuffer(self.contact_bytes, CONTACT)


def _point(array: Array[Any], data: bytes, item_size: int) -> None:
    """Making a NumPy array of the bytes would be a good part of a small world's restore."""
    ctypes.c_char_p.from_buffer(array).value, array.count = data, len(data) // item_size


def read(store: Store, bulk: Bulk, entities: list[int] | None = None) -> Rows:
    """Read a synced store. `entities` is ascending, or None for all."""
    tables = store.tables
    if entities is None:
        bulk.sort_rows()
    else:
        wanted = np.array([store.row_of[e] for e in entities if e in store.row_of], np.int64)
        tables.inputs.wanted_rows.point_at(wanted)
    has_strangers = native.save_rows(tables.address, entities is None) > 0
    saved = tables.output.saved.raw(SAVED_ROW.itemsize)
    if entities is not None:
        _point(tables.inputs.saved, saved, SAVED_ROW.itemsize)
        native.pick_concerning(tables.address)
    step = tables.world.step
    contacts = tables.output.contacts.raw(CONTACT.itemsize)
    return Rows(saved, contacts, has_strangers, step.last_dt, step.has_ignored)


def write(store: Store, bulk: Bulk, rows: Rows, whole: bool, may_sleep: bool = True) -> None:
    """Write to a synced store, whose entities have the components that they had when read."""
    empty_row = store.empty_row() if whole and rows.has_strangers else -1
    tables = bulk.sort_rows()
    inputs, changes = tables.inputs, tables.output.changes
    _point(inputs.saved, rows.saved_bytes, SAVED_ROW.itemsize)
    _point(inputs.restored, rows.contact_bytes, CONTACT.itemsize)
    native.restore_rows(tables.address)
    inputs.changes.address, inputs.changes.count = changes.address, changes.count
    native.take_changes(tables.address, False, True)
    native.restore_history(tables.address, whole, empty_row, may_sleep)
    if whole:
        native.resume_after(tables.address, rows.last_dt, rows.has_ignored)
