"""`Contact` and `GridCell`, which the plugin attaches once and which read the world on demand."""

from collections.abc import Iterator
from typing import Any, Protocol

from ..results import Hit
from ..vector import Vec2
from .base import Component

Cells = tuple[tuple[int, int], ...]


class Source(Protocol):
    """The world from which an attached `Contact` or `GridCell` reads its values."""

    def is_in_use(self, readout: "Readout") -> bool: ...
    def hits_of(self, entity: int) -> list[Hit]: ...
    def count_hits_of(self, entity: int) -> int: ...
    def cells_of(self, entity: int) -> tuple[Cells, float]: ...


class Readout(Component):
    """The base of `Contact` and `GridCell`, which show the world's state and are read-only."""

    __slots__ = ("_source", "_value")
    _source: Source | None
    _value: Any  # the entity's id while attached, or else the values that a copy holds

    def _arguments(self) -> dict[str, Any]:
        return {}

    def _is_attached(self) -> bool:
        source = getattr(self, "_source", None)
        return source is not None and source.is_in_use(self)

    def _require_resettable(self) -> None:
        if self._is_attached():
            raise RuntimeError(
                f"entity {self._value}'s {type(self).__name__} reads the world, and can't be given "
                "a state; load that into a new one"
            )


class Contact(Readout):
    """A read-only sequence of an entity's hits in the latest step, which is false when empty.

    ecsphys attaches one to each entity that collides. It has one `Hit` for each other entity and
    distinct normal.
    """

    __slots__ = ()
    _names = ("hits",)

    def __init__(self) -> None:
        if not self._is_attached():
            self._source, self._value = None, ()

    @property
    def hits(self) -> list[Hit]:
        """The entity's hits as a list, ordered by `other`. Each has this entity as its `entity`."""
        return list(self._value) if self._source is None else self._source.hits_of(self._value)

    def __iter__(self) -> Iterator[Hit]:
        if self._source is None or type(self) is not Contact:  # a subclass may override `hits`
            return iter(self.hits)
        return iter(self._source.hits_of(self._value))

    def __len__(self) -> int:
        return len(self._value) if self._source is None else self._source.count_hits_of(self._value)

    def __getitem__(self, index: int) -> Hit:
        return self.hits[index]

    def _state(self) -> dict[str, Any]:
        return {
            "hits": [
                hit._asdict() | {"normal": tuple(hit.normal), "point": tuple(hit.point)}
                for hit in self.hits
            ]
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self._source = None
        self._value = tuple(
            Hit(**hit | {"normal": Vec2(*hit["normal"]), "point": Vec2(*hit["point"])})
            for hit in state["hits"]
        )


class GridCell(Readout):
    """A read-only view of an entity's place in the broad phase's grid.

    ecsphys attaches one to each entity that collides. A projectile is in no cell.
    """

    __slots__ = ()
    _names = ("cells", "size")

    def __init__(self) -> None:
        if not self._is_attached():
            self._source, self._value = None, ((), 0.0)

    def _read(self) -> tuple[Cells, float]:
        return self._value if self._source is None else self._source.cells_of(self._value)

    @property
    def cells(self) -> Cells:
        """The (column, row) of each grid cell that holds the entity.

        Cell (0, 0) has its bottom left corner at the origin.
        """
        return self._read()[0]

    @property
    def size(self) -> float:
        """The side of the entity's grid cells in pixels, or 0 if it is in no cell.

        Larger shapes go in larger cells.
        """
        return self._read()[1]

    def _restore(self, state: dict[str, Any]) -> None:
        self._source, self._value = None, (state["cells"], state["size"])
