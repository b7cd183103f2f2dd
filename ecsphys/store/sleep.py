"""Saves and restores which bodies are asleep, and how long each has been at rest."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import native
from ..kernels.state.inputs import SavedRest
from ..kernels.state.sleep import Rest
from .store import Store

_REST, _SAVED = np.dtype(Rest), np.dtype(SavedRest)


class Rests(NamedTuple):
    """The sleep state of each entity in a snapshot, with the shapes and gravity it depends on."""

    saved: NDArray[Any]
    shapes: list[Any]
    gravity: bytes


def save_rests(store: Store, rows: NDArray[np.intp]) -> Rests | None:
    tables = store.tables
    if not tables.sleeps:
        return None
    rests, saved = tables.world.sleep.rests.copy(_REST), np.zeros(len(rows), _SAVED)
    timed, asleep = rows < len(rests), tables.asleep(rows)
    saved["seconds"][timed], saved["island"] = rests["seconds"][rows[timed]], -1
    saved["island"][asleep] = rests["island"][rows[asleep]]
    shapes = list(map(store.shapes.__getitem__, rows.tolist()))
    return Rests(saved, shapes, bytes(tables.world.settings.gravity))


def restore_rests(
    store: Store, rests: Rests | None, rows: NDArray[np.intp], exists: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Restore the sleep state of the snapshot's entities that still exist.

    Their rows have just been restored, so they start awake. Return a mask of those whose shape has
    changed since the snapshot.
    """
    tables = store.tables
    if rests is None or not tables.sleeps or rests.gravity != bytes(tables.world.settings.gravity):
        return np.zeros(len(rows), bool)
    saved = rests.saved[exists]
    saved["row"] = rows
    tables.inputs.rests.point_at(saved)
    native.replace_rests(tables.address)
    then = map(rests.shapes.__getitem__, np.flatnonzero(exists).tolist())
    now = map(store.shapes.__getitem__, rows.tolist())
    return np.array([a is not b and a != b for a, b in zip(then, now, strict=True)], bool)
