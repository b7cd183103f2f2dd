"""The physics state of a world at one moment. `snapshots.py` takes and restores it."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np

from ..kernels.base.arrays import NDArray
from .joints import Saved

if TYPE_CHECKING:
    from .population import Population
    from .rests import Rests

Flights = dict[int, tuple[Any, ...]]
"""How far each projectile has got, by entity."""


@dataclasses.dataclass(eq=False, repr=False)
class Snapshot:
    """The physics state at one moment, for `Physics.restore`. It is not a save-file format."""

    _origin: tuple[bytes, int]
    _entities: NDArray[np.int64]
    _positions: NDArray[np.float64]
    _velocities: NDArray[np.float64]
    _masses: NDArray[np.float64]
    _details: NDArray[Any]
    _extras: NDArray[Any] | None
    _points: dict[int, tuple[int, float]]  # by entity, with the identity of its Health
    _characters: dict[int, bytes]
    _flights: Flights
    _tiles: dict[int, tuple[int, NDArray[np.uint8]]]  # with the identity of its TileMap
    _contacts: NDArray[Any]
    _last_dt: float
    _rests: "Rests | None"
    _joints: Saved
    _population: "Population | None" = None

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self._entities)} entities>"
