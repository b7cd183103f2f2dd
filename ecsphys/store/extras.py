"""The side table of a body's rare fields, which a world has only once one of them is set."""

from typing import Any

import numpy as np

from ..components.view import RARE
from ..kernels.base.arrays import NDArray
from ..kernels.base.memory import Array
from ..kernels.state.bodies import Extra

_NAMES = [f"not_{name}" if value is True else name.lstrip("_") for name, value in RARE.items()]

if _unplaced := [name for name in _NAMES if not hasattr(Extra, name)]:
    raise TypeError(f"add the field {_unplaced[0]!r} to Extra, in kernels/state/bodies.py")


class _Column:
    """One field, by row. Its default is stored as zero, even if it is None."""

    def __init__(self, extras: "Extras", name: str, default: Any) -> None:
        self._extras, self._name, self._default = extras, name, default

    def __getitem__(self, row: int) -> Any:
        extras = self._extras
        return (extras.exist and extras.cells[self._name][row]) or self._default

    def __setitem__(self, row: int, value: Any) -> None:
        if value and not self._extras.exist:
            self._extras.make()
        if self._extras.exist:
            self._extras.cells[self._name][row] = value or 0


class _Negated(_Column):
    """A flag whose default is True."""

    def __getitem__(self, row: int) -> Any:
        return not (self._extras.exist and self._extras.cells[self._name][row])

    def __setitem__(self, row: int, value: Any) -> None:
        super().__setitem__(row, not value)


class Extras:
    def __init__(self, lent: Array[Extra]) -> None:
        self._lent, self._array, self._room = lent, np.zeros(0, Extra), 0
        self.exist = False
        self.cells: dict[str, Any] = {}
        self.columns = [
            (_Negated if default is True else _Column)(self, name, default)
            for name, default in zip(_NAMES, RARE.values(), strict=True)
        ]

    def fit(self, room: int) -> None:
        """Keep up with the number of rows."""
        self._room = room
        if self.exist:
            self.make()

    def make(self) -> None:
        old, array = self._array, np.zeros(self._room, Extra)
        array[: len(old)] = old
        # If this is cut short, the kernels hold one of the two, and both are alive.
        self._array, self._old = array, old
        self.cells = {name: array[name].data for name in _NAMES}
        self._lent.lend(array)
        self.exist, self._old = True, array

    def fill(self, row: int, values: list[Any]) -> None:
        for column, value in zip(self.columns, values, strict=True):
            column[row] = value

    def clear(self, row: int) -> None:
        self._array[row] = np.zeros((), Extra)

    def read(self, row: int) -> list[Any]:
        return [column[row] for column in self.columns]

    def copy_of(self, rows: NDArray[np.intp]) -> NDArray[Any] | None:
        return self._array[rows] if self.exist else None

    def put(self, rows: NDArray[np.intp], saved: NDArray[Any] | None) -> None:
        """`saved` is from `copy_of`, so None means the defaults."""
        if saved is not None and not self.exist:
            self.make()
        if self.exist:
            self._array[rows] = np.zeros((), Extra) if saved is None else saved
