"""The base classes that make components print, compare, copy and pickle by value."""

import contextlib
import copy
import ctypes
from collections.abc import Callable, Iterator, Mapping
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .. import checks
from ..kernels.base.memory import Vec

STATE_VERSION = 2
"""The format that pickles are written in. Raise it when a component's state changes.

Every older format is still read. Format 1 is `_state()` alone, and format 2 also has the attributes
of a subclass. A stored state that lacks a setting gets that setting's default.
"""


class Component:
    """The base of every component.

    Its value is `_state()`, which is plain data that doesn't depend on the layout of the arrays.
    """

    # mypy would take the checked attributes of subclasses for ones missing from their slots.
    if not TYPE_CHECKING:
        __slots__ = ()
    _names: ClassVar[tuple[str, ...]] = ()
    _builtin: ClassVar[Any]
    """The ecsphys class that this class is or, for a game's subclass, extends."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith("ecsphys.components."):
            cls._builtin = cls
            if cls._names:
                # Pickles name the public path, so the files behind it are free to move.
                cls.__module__ = "ecsphys"

    def _state(self) -> dict[str, Any]:
        return {name: self._own(name) for name in self._names}

    def _own(self, name: str) -> Any:
        """Read an attribute as ecsphys defines it, bypassing any override in a subclass."""
        return getattr(self._builtin, name).__get__(self)

    def _restore(self, state: dict[str, Any]) -> None:
        self._builtin.__init__(self, **state)

    def _capture(self) -> Any:
        """Return what a snapshot needs to give this component its present value again."""

    def _put_back(self, captured: Any) -> None:
        """Go back to the value that `_capture` saw."""

    def _copies(self, count: int) -> list[Any]:
        return [copy.deepcopy(self) for _ in range(count)]

    def _require_resettable(self) -> None:
        """Raise if this component can't be given a new state with `_restore`."""

    def _added_slots(self) -> Iterator[tuple[str, MemberDescriptorType]]:
        for kind in reversed(type(self).__mro__):
            if kind not in self._builtin.__mro__:
                for name, member in vars(kind).items():
                    if isinstance(member, MemberDescriptorType):
                        yield name, member

    def _added(self) -> dict[str, Any]:
        """The attributes that a subclass has added, in its `__dict__` or its slots."""
        if type(self) is self._builtin:
            return {}
        added = dict(getattr(self, "__dict__", ()))
        for name, slot in self._added_slots():
            with contextlib.suppress(AttributeError):
                added[name] = slot.__get__(self)
        return added

    def _restore_added(self, added: dict[str, Any]) -> None:
        slots = dict(self._added_slots())
        for name, value in added.items():
            if name not in slots and name.startswith("_") and hasattr(self._builtin, name):
                raise ValueError(f"a {type(self).__name__} can't have its own {name!r}")
            if name in slots:
                slots[name].__set__(self, value)
            else:
                vars(self)[name] = value

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._names)
        return f"{type(self).__name__}({fields})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Component) or type(other) is not type(self):
            return NotImplemented
        own, others = self._added(), other._added()
        return (
            self._state() == other._state()
            and own.keys() == others.keys()
            and all(_equal(value, others[name]) for name, value in own.items())
        )

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return STATE_VERSION, {"state": self._state(), "added": self._added()}

    def __setstate__(self, stored: tuple[int, dict[str, Any]]) -> None:
        version, state = stored
        if version not in range(1, STATE_VERSION + 1):
            raise ValueError(
                f"this {type(self).__name__} was saved in format {version!r}, and this ecsphys "
                f"reads formats up to {STATE_VERSION}; upgrade ecsphys"
            )
        self._require_resettable()
        if version == 2:
            self._restore_added(state["added"])
            self._restore(dict(state["state"]))
            return
        self._restore(dict(state))
        if type(self) is not self._builtin:
            # Format 1 has none of a subclass's attributes, so only its constructor can give them.
            with contextlib.suppress(TypeError):
                type(self).__init__(self, **self._arguments())
            self._restore(dict(state))

    def _arguments(self) -> dict[str, Any]:
        """The keyword arguments with which the constructor would make this value."""
        return Component._state(self)


def _equal(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    return a is b or bool(a == b)


class Recorded(Component):
    """A component that keeps its values in a record of its own, which kernels use in place."""

    __slots__ = ("_address", "_record")
    _record_type: ClassVar[type[ctypes.Structure]]
    _record: Any
    _address: int

    def _set_record(self, record: ctypes.Structure) -> None:
        """Store a record of checked values.

        An existing record is overwritten in place, since a row may hold its address.
        """
        if type(record) is not self._record_type:
            raise TypeError(
                f"a {type(self).__name__} can't be two kinds of component; use one object for each"
            )
        if hasattr(self, "_record"):
            ctypes.memmove(self._address, ctypes.byref(record), ctypes.sizeof(record))
        else:
            self._record, self._address = record, ctypes.addressof(record)

    def _copies(self, count: int) -> list[Any]:
        kind = type(self)
        if kind.__base__ is not Recorded or vars(kind).get("__slots__", True):
            return super()._copies(count)  # it has more than its record
        return self._clones(count)

    def _clones(self, count: int) -> list[Any]:
        """New components that have only copies of the record."""
        kind, clone = type(self), self._record_type.from_buffer_copy
        made = [object.__new__(kind) for _ in range(count)]
        for each in made:
            each._record = record = clone(self._record)
            each._address = ctypes.addressof(record)
        return made

    def _capture(self) -> Any:
        return bytes(self._record) if hasattr(self, "_record") else None

    def _put_back(self, captured: Any) -> None:
        if captured is not None:
            ctypes.memmove(self._address, captured, len(captured))


def plain(field: Any) -> Any:
    """Convert a field of a record to plain data, for a pickle."""
    return (field.x, field.y) if isinstance(field, Vec) else field


def write_stored(record: Any, label: str, stored: Any, limits: Mapping[str, float]) -> None:
    """Check stored values, and write them to a record's fields of the same names.

    `limits` has the largest magnitude of each field that may be given.
    """
    for name, value in checks.instance(label, stored, dict).items():
        if name not in limits:
            raise ValueError(f"{label} has the unknown field {checks.shown(name)}; upgrade ecsphys")
        old, named = getattr(record, name), f"{label}'s {name}"
        if isinstance(old, Vec):
            setattr(record, name, Vec(*checks.pair(named, value, limits[name])))
        elif isinstance(old, bool):
            setattr(record, name, checks.flag(named, value))
        else:
            number = checks.number(named, value, limits[name])
            setattr(record, name, checks.whole(named, value) if isinstance(old, int) else number)


def recorded(label: str, check: Callable[[str, Any], Any], doc: str) -> Any:
    """Make a checked property for a field of a `Recorded`. `label` is "Class.field"."""
    name = label.partition(".")[2]

    def read(self: Recorded) -> Any:
        return getattr(self._record, name)

    def write(self: Recorded, value: Any) -> None:
        setattr(self._record, name, check(label, value))

    return property(read, write, doc=doc)
