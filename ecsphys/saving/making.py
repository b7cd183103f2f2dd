"""Makes a value of each form from its parts."""

import enum
import functools
import json
import math
import operator
import random
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..components import Contact, GridCell
from ..components.base import Component
from .classes import STANDARD
from .forms import OBJECTS, base_of, by_fields
from .layouts import Layout

_CHANGEABLE = ("object", "list", "set", "dict", "bytearray", "random", "stored")
_MOST_AXES = 32


def _dtype(text: str) -> np.dtype[Any]:
    def with_tuples(described: Any) -> Any:
        if isinstance(described, str):
            return described
        return [(name, with_tuples(kind), *map(tuple, shape)) for name, kind, *shape in described]

    dtype = np.lib.format.descr_to_dtype(with_tuples(json.loads(text)))
    if dtype.hasobject:
        raise ValueError("an array of numbers can't hold objects")
    return dtype


def _array(described: str, shape: Any, data: bytes, order: Any = "C") -> Any:
    dtype = _dtype(described)
    if not dtype.itemsize and math.prod(shape) <= 1:
        return np.zeros(shape, dtype)
    return np.frombuffer(data, dtype).reshape(shape, order=order).copy()


def _generator(state: Any) -> Any:
    generator = np.random.default_rng(0)
    generator.bit_generator.state = state
    return generator


def _member(cls: Any, items: list[Any]) -> Any:
    bits, names = (items[0], items[1:]) if issubclass(cls, enum.Flag) else (None, items)
    for name in names:
        if name not in cls._member_map_:
            raise ValueError(
                f"{cls.__name__} has lost its member {checks.shown(name)}; put it back"
            )
    members = [cls._member_map_[name] for name in names]
    if bits is None:
        return members[0]
    return cls(functools.reduce(operator.or_, (each._value_ for each in members), bits))


_FROM_ITEMS: dict[str, Callable[..., Any]] = {
    "array": _array,
    "scalar": lambda *items: _array(*items)[()],
    "generator": _generator,
    "path": Path,
    "range": range,
}
FROM_PLAIN_ITEMS = (
    *(*_FROM_ITEMS, "int", "float", "str", "bytes", "complex"),
    *("bytearray", "random", "enum"),
)
"""The forms whose items are only built-in data."""


def empty(layout: Layout, items: list[Any], unmade: Any, trial: bool) -> Any:
    """Make a value that has no parts yet, or return `unmade` if it needs them to exist.

    Only the atoms among `items` have their values.
    """
    cls, form = layout.cls, layout.form
    if form == "rebuilt" and trial:
        return object()
    if form == "rebuilt":
        return cls.__new__(cls) if items[0] is False and items[1] is None else unmade
    if form == "objects":
        shape = items[1 : 1 + checks.count("an array's axes", items[0] + 1, _MOST_AXES) - 1]
        if math.prod(checks.whole("a length", each) for each in shape) != len(items) - 1 - items[0]:
            raise ValueError("an array has the wrong number of items")
        return np.empty(shape, object)
    if form == "deque":
        made: Any = deque.__new__(cls)
        deque.__init__(made, (), None if items[0] is None else checks.whole("maxlen", items[0]))
        return made
    if form not in _CHANGEABLE:
        return unmade
    if trial and hasattr(cls, "__del__") and form == "object":
        return object()
    made_in_c: Any = next(base for base in cls.__mro__ if base in (*STANDARD, random.Random))
    return made_in_c.__new__(cls)


def _set_state(value: Any, state: Any) -> None:
    if hasattr(type(value), "__setstate__"):
        value.__setstate__(state)
    else:
        both = state if isinstance(state, tuple) else (state, None)
        by_fields(type(value)).put_fields(value, {**(both[0] or {}), **(both[1] or {})})


def _rebuild(cls: Any, value: Any, items: list[Any]) -> Any:
    is_called, arguments, state, listed, pairs = items
    if is_called or arguments is not None:
        value = cls(*arguments or ()) if is_called else cls.__new__(cls, *arguments)
    if state is not None:
        _set_state(value, state)
    for each in listed:
        value.append(each)
    for key, each in pairs:
        value[key] = each
    return value


def _restore(layout: Layout, value: Any, items: list[Any], state: dict[str, Any]) -> None:
    """Give one of our own objects its state, through the checks that a game's values pass."""
    if isinstance(value, Component):
        if items and type(items[0]) is not dict:
            raise ValueError("a component's own attributes are damaged")
        value._restore_added(layout.default_fields() | (items[0] if items else {}))
        if isinstance(value, Contact | GridCell) and not state:
            value._builtin.__init__(value)
            return
    value._restore(state) if hasattr(value, "_restore") else value.__init__(**state)


def finish(
    layout: Layout, value: Any, items: list[Any], fields: dict[str, Any], trial: bool
) -> Any:
    """Give parts to a value from `empty`, or make the value. Return it."""
    cls, form, kind = layout.cls, layout.form, layout.kind
    if (
        trial
        and type(value) is object
        and cls is not object
        and layout.form in ("rebuilt", "object")
    ):
        return value
    if form in _FROM_ITEMS:
        return _FROM_ITEMS[form](*items)
    if form in ("class", "enum"):
        return cls if form == "class" else _member(cls, items)
    if form == "rebuilt":
        return _rebuild(cls, value, items)
    if form == "stored":
        _restore(layout, value, items, fields)
        return value
    fields |= layout.default_fields()
    base: Any = base_of(cls or object)
    if form == "named tuple":
        value = tuple.__new__(cls, map(fields.__getitem__, kind.names))
    elif form in ("tuple", "frozenset"):
        value = base.__new__(cls, items)
    elif form == "int":
        value = base.__new__(cls, items[0], 16)
    elif form in ("float", "str", "bytes", "complex"):
        wanted = float if form == "complex" else base
        value = base.__new__(cls, *(checks.instance(f"a {form}", each, wanted) for each in items))
    if issubclass(type(value), defaultdict) and not _is_harmless(
        fields.get("default_factory"), layout
    ):
        raise ValueError("a defaultdict's factory must be a built-in class, or be in types")
    if layout.sets_own_state:
        value.__setstate__(fields)
    elif fields:
        kind.put_fields(value, fields)
    # The items come last, since those of a `Random` include one of its fields.
    if (put := (OBJECTS if form == "objects" else kind.form).put) is not None:
        put(value, items)
    return value


def _is_harmless(factory: Any, layout: Layout) -> bool:
    return factory is None or any(factory is each for each in STANDARD) or layout.is_listed(factory)
