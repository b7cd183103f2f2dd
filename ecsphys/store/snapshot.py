"""The physics state of a world at one moment. `snapshots.py` takes and restores it."""

import dataclasses
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .entity_snapshot import EntitySnapshot
from .joints import Saved
from .sleep import Rests

Flights = dict[int, tuple[Any, ...]]
"""The flight state of each projectile, by entity: whether it is spent, its pierces and its age."""


@dataclasses.dataclass(eq=False, repr=False)
class Snapshot:
    """A world's physics state at one moment, from `Physics.snapshot`.

    Pass it to `Physics.restore` to roll back. It is opaque, and is not a format for save files; use
    `Physics.save` for those.
    """

    _origin: tuple[bytes, int]
    _entities: NDArray[np.int64]
    _positions: NDArray[np.float64]
    _velocities: NDArray[np.float64]
    _masses: NDArray[np.float64]
    _details: NDArray[Any]
    _points: dict[int, tuple[int, float]]  # by entity, with the identity of its Health
    _characters: dict[int, bytes]
    _flights: Flights
    _tiles: dict[int, tuple[int, NDArray[np.uint8]]]  # with the identity of its TileMap
    _contacts: NDArray[Any]
    _last_dt: float
    _has_ignored: bool
    _rests: Rests | None
    _joints: Saved
    _entity_snapshot: EntitySnapshot | None = None

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._entities)} entities>"
