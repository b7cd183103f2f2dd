"""Takes a value apart, and writes its parts back into it.

A value has *items*, such as a list's, and named *fields*, such as an object's. Its *form* says what
its items are. Anything with no form is not data.
"""

import array
import contextlib
import enum
import json
import random
from collections import OrderedDict, deque
from collections.abc import Callable, Sequence
from pathlib import PosixPath, WindowsPath
from types import BuiltinFunctionType, MemberDescriptorType
from typing import Any, NamedTuple

import numpy as np

from ..components.base import Component
from .classes import STANDARD, is_ours, is_the_games, per_class

ATOMS = frozenset({type(None), bool, int, float, str})
"""The types whose values have no parts, and never change."""

_IS_HEAP_TYPE = 1 << 9
_MIXINS = ("abc", "collections.abc", "typing")
_PYGAME_NUMBERS = ("Vector2", "Vector3", "Rect", "FRect")


class Form(NamedTuple):
    name: str
    items: Callable[[Any], Sequence[Any]]
    put: Callable[[Any, Any], Any] | None = None
    """Writes items back into a value. It is None if they can't change."""
    holds_values: bool = False
    """Whether the items may be values with parts of their own."""


def _put_list(value: Any, items: Any) -> None:
    list.__setitem__(value, slice(None), items)


def _refill(base: Any, method: str) -> Callable[[Any, Any], None]:
    def put(value: Any, items: Any) -> None:
        base.clear(value)
        getattr(base, method)(value, items)

    return put


def _put_set(value: Any, items: Any) -> None:
    if {*map(id, set.__iter__(value))} != {*map(id, items)}:  # or else its order might change
        _refill(set, "update")(value, items)


def _mapping(base: Any) -> Form:
    def put(value: Any, items: Any) -> None:
        base.clear(value)
        for key, each in zip(items[: len(items) // 2], items[len(items) // 2 :], strict=True):
            base.__setitem__(value, key, each)

    return Form("dict", lambda value: [*base.keys(value), *base.values(value)], put, True)


def _numbers(value: Any) -> tuple[str, Any, bytes]:
    described = json.dumps(np.lib.format.dtype_to_descr(value.dtype))
    return described, value.shape, np.asarray(value).tobytes()


def _put_numbers(value: Any, items: Any) -> None:
    if value.flags.writeable and value.size and value.nbytes == len(items[2]):
        value[...] = np.frombuffer(items[2], value.dtype).reshape(value.shape)


def _put_objects(value: Any, items: Any) -> None:
    for place, each in enumerate(items[1 + items[0] :] if value.flags.writeable else ()):
        value.flat[place] = each


def _put_slice(value: Any, items: Any) -> None:
    value[:] = items[0]


def _put_generator(value: Any, items: Any) -> None:
    value.bit_generator.state = items[0]


def _enum_items(member: Any) -> tuple[Any, ...]:
    """A member's name. A flag has the bits that have no name, and then the names of the others."""
    if not isinstance(member, enum.Flag):
        return (member._name_,)
    named = list(member)
    return member._value_ - sum(each._value_ for each in named), *(each._name_ for each in named)


def _nothing(value: Any) -> tuple[()]:
    return ()


OBJECT = Form("object", _nothing)
NAMED_TUPLE = Form("named tuple", _nothing)
COMPONENT = Form("component", lambda v: (v._capture(),), lambda v, items: v._put_back(items[0]))
ENUM = Form("enum", _enum_items)
OBJECTS = Form("objects", lambda v: (v.ndim, *v.shape, *v.flat), _put_objects, True)
ARRAY = Form("array", _numbers, _put_numbers)
_SCALAR = Form("scalar", _numbers)
_VECTOR = Form("vector", lambda value: (tuple(value),), _put_slice)
_PATH = Form("path", lambda value: (value.as_posix(),))

FORMS: dict[type, Form] = {
    object: OBJECT,
    tuple: Form("tuple", lambda value: [*tuple.__iter__(value)], None, True),
    frozenset: Form("frozenset", lambda value: [*frozenset.__iter__(value)], None, True),
    list: Form("list", list.copy, _put_list, True),
    set: Form("set", lambda value: [*set.__iter__(value)], _put_set, True),
    dict: _mapping(dict),
    OrderedDict: _mapping(OrderedDict),
    deque: Form(
        "deque",
        lambda value: [value.maxlen, *deque.__iter__(value)],
        lambda value, items: _refill(deque, "extend")(value, items[1:]),
        True,
    ),
    int: Form("int", lambda value: (hex(int.__index__(value)),)),
    float: Form("float", lambda value: (float.__float__(value),)),
    str: Form("str", lambda value: (str.__str__(value),)),
    bytes: Form("bytes", lambda value: (bytes.__bytes__(value),)),
    bytearray: Form("bytearray", lambda value: (bytes(value),), _put_slice),
    complex: Form("complex", lambda value: (value.real, value.imag)),
    range: Form("range", lambda value: (value.start, value.stop, value.step)),
    random.Random: Form(
        "random",
        lambda value: (random.Random.getstate(value),),
        lambda value, items: random.Random.setstate(value, items[0]),
    ),
}
"""The form of each base that a class of data may have."""

_EXACT: dict[type, Form] = {
    np.ndarray: ARRAY,
    array.array: Form("vector", lambda value: (value[:],), _put_slice),
    PosixPath: _PATH,
    WindowsPath: _PATH,
}
_GENERATOR = Form("generator", lambda value: (value.bit_generator.state,), _put_generator)
_OLD_GENERATOR = Form(
    "vector",
    lambda value: (value.get_state(legacy=False),),
    lambda value, items: value.set_state(items[0]),
)

GENERIC_ARGUMENTS = "__orig_class__"
"""The field in which `Slot[int](1)` notes its type's arguments. It is not data."""


class Kind(NamedTuple):
    """How the instances of one class are taken apart."""

    form: Form
    has_dict: bool = False
    slots: tuple[tuple[str, Any], ...] = ()
    """The name and the descriptor of each slot."""
    names: tuple[str, ...] = ()
    """The fields of a named tuple."""
    cls: type | None = None
    """The class, if an instance's `__class__` may be assigned."""

    def fields(self, value: Any) -> dict[str, Any]:
        """Read a value's fields, running none of its class's code."""
        found = object.__getattribute__(value, "__dict__").copy() if self.has_dict else {}
        for name, slot in self.slots:
            try:  # noqa: SIM105
                found[name] = slot.__get__(value)
            except AttributeError:
                pass
        if self.names:
            found.update(zip(self.names, tuple.__iter__(value), strict=True))
        return found

    def put_fields(self, value: Any, fields: dict[str, Any]) -> None:
        """Give a value just those fields, running none of its class's code."""
        if self.cls is not None and type(value) is not self.cls:
            object.__setattr__(value, "__class__", self.cls)
        for name, slot in self.slots:
            if name in fields:
                slot.__set__(value, fields[name])
            else:
                with contextlib.suppress(AttributeError):
                    slot.__delete__(value)
        if self.has_dict:
            own = object.__getattribute__(value, "__dict__")
            own.clear()
            own.update(fields)
            for name in (*self.names, *dict(self.slots)) if self.slots or self.names else ():
                own.pop(name, None)


def base_of(cls: type) -> type:
    """The class in `FORMS` that a class extends."""
    return next(base for base in cls.__mro__ if base in FORMS)


def _is_written_in_python(cls: type) -> bool:
    is_made_in_c = isinstance(vars(cls).get("__new__"), BuiltinFunctionType)
    return bool(cls.__flags__ & _IS_HEAP_TYPE) and not is_made_in_c


def _layout(cls: type, form: Form, known: Sequence[type]) -> Kind:
    slots = {
        name: member
        for base in reversed(cls.__mro__)
        if base not in known
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType) and name not in ("__dict__", "__weakref__")
    }
    return Kind(form, cls.__dictoffset__ != 0, tuple(slots.items()))


def by_fields(cls: type) -> Kind:
    """The kind of a class that is no more than its fields, and the items of its base."""
    base = base_of(cls)
    names = getattr(cls, "_fields", None) if base is tuple else None
    kind = _layout(cls, NAMED_TUPLE if names else FORMS[base], base.__mro__)
    return kind._replace(names=tuple(names or ()), cls=cls)


@per_class
def kind_of(cls: type) -> Kind | None:
    """How to take a class's instances apart, or None if they aren't data."""
    package = str(cls.__module__).partition(".")[0]
    if cls in _EXACT:
        return Kind(_EXACT[cls])
    if issubclass(cls, enum.Enum):
        return Kind(ENUM)
    if issubclass(cls, Component):
        return _layout(cls, COMPONENT, cls._builtin.__mro__)
    if package == "numpy" and issubclass(cls, np.number | np.bool_ | np.character | np.datetime64):
        return Kind(_SCALAR)
    if package == "numpy" and cls.__name__ == "Generator":
        return Kind(_GENERATOR)
    if package == "numpy" and cls.__name__ == "RandomState":
        return Kind(_OLD_GENERATOR)
    if package == "pygame" and cls.__name__ == "Color":
        return Kind(_VECTOR._replace(put=lambda value, items: value.update(items[0])))
    if package == "pygame" and cls.__name__ in _PYGAME_NUMBERS:
        return Kind(_VECTOR)
    if issubclass(cls, type) or (is_ours(cls) and hasattr(cls, "_restore")):  # a `Level`
        return None
    for base in cls.__mro__:
        is_known = base in STANDARD or base in base_of(cls).__mro__ or base.__module__ in _MIXINS
        is_plain = is_the_games(base) or is_ours(base) or issubclass(cls, tuple)
        if not is_known and not (is_plain and _is_written_in_python(base)):
            return None
    return by_fields(cls)


def kind_for(value: Any) -> Kind | None:
    """The kind of a value. That of an array depends on what it holds."""
    if type(value) is np.ndarray and value.dtype.hasobject:
        return Kind(OBJECTS) if value.dtype == object else None
    return kind_of(type(value))
