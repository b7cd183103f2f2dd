"""What all components share: they print, compare, copy and pickle by value."""

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

STATE_VERSION = 1
"""Raise it when a component's state changes, and teach `_restore` the old one."""


class Component:
    """A component's value is `_state()`: plain data, with nothing of the arrays' layout."""

    # mypy would take the checked attributes of subclasses for ones missing from their slots.
    if not TYPE_CHECKING:
        __slots__ = ()
    _names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        # Pickles name the public path, so the files behind it are free to move.
        if cls.__module__.startswith("ecsphys.components.") and cls._names:
            cls.__module__ = "ecsphys"

    def _state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._names}

    def _restore(self, state: dict[str, Any]) -> None:
        type(self).__init__(self, **state)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._names)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Component) or type(other) is not type(self):
            return NotImplemented
        return self._state() == other._state()

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return STATE_VERSION, self._state()

    def __setstate__(self, stored: tuple[int, dict[str, Any]]) -> None:
        version, state = stored
        if version != STATE_VERSION:
            raise ValueError(
                f"this {type(self).__name__} was saved in format {version!r}, and this ecsphys "
                f"reads format {STATE_VERSION}; upgrade ecsphys"
            )
        self._restore(dict(state))


class Recorded(Component):
    """A component that keeps its values in a record of its own, which kernels use in place."""

    __slots__ = ("_record",)
    _record: Any

    @property
    def _address(self) -> int:
        return ctypes.addressof(self._record)


def recorded(label: str, check: Callable[[str, Any], Any], doc: str) -> Any:
    """A checked attribute of a `Recorded`. `label` is "Class.field"."""
    name = label.partition(".")[2]

    def read(self: Recorded) -> Any:
        return getattr(self._record, name)

    def write(self: Recorded, value: Any) -> None:
        setattr(self._record, name, check(label, value))

    return property(read, write, doc=doc)
