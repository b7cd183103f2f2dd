"""What `TileMap` and `PixelMap` have in common."""

import ctypes
import itertools
import math
import weakref
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .. import checks
from ..kernels.base.limits import MAX_COORDINATE
from ..kernels.base.memory import Vec
from ..kernels.base.tolerances import MARGIN
from ..kernels.state.shapes import TILES, ShapeRecord
from ..vector import Vec2
from .base import Recorded
from .options import SURFACE, Surface, checked_options
from .shape_record import scale_of

_revisions = itertools.count()  # shared by all maps, so that no two have the same revision


class Holder(Protocol):
    """What a map needs from a world that holds the address of its record, or once held it."""

    def reload(self, changed: "Map") -> None:
        """Keep the map's current record alive until the next sync picks up its new one."""

    def note_edit(self, changed: "Map", cells: tuple[int, int, int, int]) -> None:
        """Wake what sleeps next to some cells, from a first column and row to a last."""


class _ReadOnly:
    def __init__(self, cells: NDArray[np.uint8]) -> None:
        self._cells = cells

    @property
    def __array_interface__(self) -> dict[str, Any]:
        interface = self._cells.__array_interface__
        return interface | {"data": (interface["data"][0], True)}


def read_only(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A view of a map's cells that can't be made writable or resized."""
    return np.asarray(_ReadOnly(cells))


class Map(Surface, Recorded):
    """A grid that collides as one entity, and can be edited while worlds hold it."""

    __slots__ = ("_holders", "_options", "_revision")
    _holders: "weakref.WeakSet[Holder]"
    _revision: int

    @property
    def revision(self) -> int:
        """A number that changes with each edit of the map, so a renderer knows when to rebuild."""
        return self._revision

    @staticmethod
    def _make_record(size: Vec2, given: Any) -> tuple[ShapeRecord, dict[str, Any]]:
        """It touches no map, so a bad argument leaves one that is in use unchanged."""
        made = Map.__new__(Map)
        made._options = checked_options(given, SURFACE)
        checks.number("the map's size in pixels", max(size), 2 * MAX_COORDINATE)
        record = made._new_record(TILES)
        record.slow_move, record.scale = math.inf, scale_of(size)
        record.centre = record.half = Vec(*size / 2)
        record.margin = MARGIN * record.scale
        return record, made._options

    def _adopt(self, record: ShapeRecord, options: dict[str, Any], revision: int | None) -> None:
        """Take on a record, and have the map's worlds load it again."""
        if not hasattr(self, "_holders"):
            self._holders = weakref.WeakSet()
        for holder in self._holders:
            holder.reload(self)
        self._revision = next(_revisions)
        self._record, self._address, self._options = record, ctypes.addressof(record), options
        self._revision = self._revision if revision is None else revision

    def _note_edit(self, cells: tuple[int, int, int, int]) -> None:
        """Call this before the cells change, and `_revise` afterwards."""
        for holder in self._holders:
            holder.note_edit(self, cells)

    def _revise(self) -> None:
        self._revision = next(_revisions)

    def _require_resettable(self) -> None:
        """Never raise: unlike a shape, a map can be reinitialised, and its worlds reload it."""

    def _value_of(self, captured: Any) -> Any:
        """What a checksum hashes, given what `_capture` returned."""
        raise NotImplementedError
