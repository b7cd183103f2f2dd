"""Turns a world's components into the flat tables of a save.

| Table | Each entry is |
|---|---|
| `layouts` | A form, a class's name, the names of the stored fields, and those that it declared |
| `values` | The index of a layout, then a value's fields, then its items |
| `entities` | An id, then each component after the name of the class that it is filed under |

An atom stands for itself, and `[n]` stands for entry n of `values`. The item of bytes is a
length, and their contents follow the text in order.
"""

import contextlib
import copyreg
import dataclasses
import functools
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple, NewType

from ..components import Contact, GridCell
from ..components.base import Component
from ..store.entity_table import Owned
from .classes import STANDARD, Classes, is_ours, is_the_games, name_of, needs_listing, per_class
from .declared import declared_fields
from .forms import ATOMS, GENERIC_ARGUMENTS, OBJECT, Form, Kind, base_of, kind_of
from .walk import Parts, parts_of, walk

NAMELESS = ("array", "objects", "scalar", "generator", "path")
"""The forms that imply their class, which differs between platforms or versions of NumPy."""

_HOOKS = ("__reduce_ex__", "__reduce__", "__setstate__", "__getnewargs__", "__getnewargs_ex__")
_GENERATED = ("dataclasses", "attr._make", "collections", "random")
_LARGEST_ATOM = 1 << 64

_STORED, _REBUILT, _CLASS = (
    Kind(Form(name, tuple, None, True)) for name in ("stored", "rebuilt", "class")
)


class Tables(NamedTuple):
    layouts: list[Any]
    values: list[Any]
    entities: list[Any]
    blobs: bytes


class Unsavable(ValueError):
    """Raised for the value, or the entry of `values`, that can't be saved or loaded."""

    def __init__(self, culprit: Any, reason: object) -> None:
        super().__init__(reason)
        self.culprit = culprit


def _own_hooks(cls: type, names: tuple[str, ...]) -> Iterator[str]:
    for base in cls.__mro__:
        if is_the_games(base):
            for name in vars(base).keys() & names:
                if getattr(vars(base)[name], "__module__", None) not in _GENERATED:
                    yield name


@per_class
def why_rebuilt(cls: type) -> str:
    """Why a class needs its own code to be rebuilt, or "" if it doesn't."""
    kind = kind_of(cls)
    if kind is not None and kind.form.name == "enum":
        return ""
    if hooks := sorted(_own_hooks(cls, _HOOKS)):
        return f"has a {hooks[0]}"
    if is_stored(cls) or cls in STANDARD:
        return ""
    is_data = kind is not None and kind.form.name != "vector" and cls not in copyreg.dispatch_table
    return "" if is_data else "is not plain data"


@per_class
def is_stored(cls: type) -> bool:
    """Whether a class is one of ours that checks its state as it is restored."""
    if issubclass(cls, Component):
        return True
    return is_ours(cls) and (hasattr(cls, "_restore") or hasattr(cls, "__post_init__"))


def _stored_state(value: Any) -> dict[str, Any] | None:
    """The state of a value whose class `is_stored`, or else None."""
    if not is_stored(type(value)):
        return None
    if isinstance(value, Contact | GridCell) and value._source is not None:
        return {}  # once loaded, it reads the new world
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    state: dict[str, Any] = value._state()
    return state


def _reduced(value: Any) -> tuple[Any, ...]:
    """What pickle would store: whether to call the class, its arguments, a state and items."""
    cls = type(value)

    def reduce(each: Any) -> Any:
        reducer = copyreg.dispatch_table.get(cls)
        return reducer(each) if reducer else each.__reduce_ex__(2)

    reduced: list[Any] = [*reduce(value), None, None, None]
    maker, arguments, state, items, pairs = reduced[:5]
    if is_new := maker is vars(copyreg)["__newobj__"]:
        arguments = arguments[1:]
    elif maker is not cls:
        is_alike = False  # as `pygame.Rect`'s function is, which only calls the class
        with contextlib.suppress(Exception):
            is_alike = reduce(cls(*arguments))[1] == arguments
        if not is_alike:
            raise ValueError("it is rebuilt by a function, which a save can't hold")
    listed = list(items or ()), [list(each) for each in pairs or ()]
    return not is_new, arguments or None, state, *listed


class Encoder:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._allowed: set[type] = set()
        self._found: dict[int, Parts] = {}
        self._order: list[Any] = []

    def _require_loadable(self, cls: type) -> None:
        if cls not in self._allowed:
            if "<locals>" in cls.__qualname__ and not self._classes.is_listed(cls):
                raise needs_listing(cls, "is defined inside a function")
            if self._classes.find_class(name_of(cls)) is not cls:
                raise needs_listing(cls, "is no longer the class that has that name")
            self._allowed.add(cls)

    def _parts_of(self, value: Any) -> Parts:
        cls = type(value)
        if issubclass(cls, type):
            self._require_loadable(value)
            return value, _CLASS, (), {}
        if cls is FunctionType or (callable(value) and cls.__module__ == "builtins"):
            raise ValueError("a save can't hold a function; store a name or an enum in its place")
        if reason := why_rebuilt(cls):
            if not self._classes.is_listed(cls):
                raise needs_listing(cls, reason)
            return value, _REBUILT, _reduced(value), {}
        if (state := _stored_state(value)) is not None:
            self._require_loadable(cls)
            added = value._added() if isinstance(value, Component) else {}
            return value, _STORED, (added,) if added else (), state
        if (parts := parts_of(value)) is None:
            raise ValueError(f"a save can't hold an array of {value.dtype}")
        kind, fields = parts[1], parts[3]
        if kind.form.name == "generator" and parts[2][0]["bit_generator"] != "PCG64":
            raise ValueError("a save holds only the kind of Generator that default_rng makes")
        if kind.form.name not in NAMELESS and cls is not base_of(cls):
            self._require_loadable(cls)
        if kind.form is OBJECT and any(_own_hooks(cls, ("__getstate__",))):
            fields = value.__getstate__() or {}
            if not isinstance(fields, dict):
                raise ValueError("its __getstate__ must return a dict of its fields")
        fields = {name: each for name, each in fields.items() if name != GENERIC_ARGUMENTS}
        form = kind.form._replace(holds_values=True)
        return value, kind._replace(form=form), parts[2], fields

    def _take_apart(self, value: Any) -> Parts:
        try:
            parts = self._parts_of(value)
        except Exception as error:
            raise Unsavable(value, error) from error
        self._found[id(value)] = parts
        return parts

    def encode(self, entities: dict[int, Owned]) -> Tables:
        roots = [each for owned in entities.values() for each in owned.values()]
        found = list(walk(reversed(roots), (), self._take_apart).values())
        self._order = [parts[0] for parts in found]
        places = {id(value): place for place, value in enumerate(self._order)}
        layouts: dict[tuple[Any, ...], int] = {}
        values: list[Any] = [None] * len(found)
        blobs = []

        def layout_of(form: str, cls: type | None, fields: tuple[str, ...]) -> int:
            return layouts.setdefault((form, cls, fields), len(layouts))

        def reference(value: Any) -> Any:
            if type(value) not in ATOMS:
                return [places[id(value)]]
            if type(value) is not int or abs(value) <= _LARGEST_ATOM:
                return value
            values.append([layout_of("int", int, ()), hex(value)])
            return [len(values) - 1]

        for place, (value, kind, items, fields) in enumerate(found):
            form = kind.form.name
            cls = value if form == "class" else None if form in NAMELESS else type(value)
            if cls is bytes and form == "bytes":
                blobs.append(value)
                items = (len(value),)
            listed = map(reference, (*fields.values(), *items))
            values[place] = [layout_of(form, cls, tuple(fields)), *listed]
        filed = functools.cache(self._filed_under)
        rows = [
            [
                entity,
                *(each for kind, one in owned.items() for each in (filed(kind), reference(one))),
            ]
            for entity, owned in entities.items()
        ]
        return Tables([_described(*each) for each in layouts], values, rows, b"".join(blobs))

    def _filed_under(self, kind: Any) -> str:
        try:
            if not isinstance(kind, type | NewType):
                raise ValueError("it is filed under a type_alias that is not a class")
            name = name_of(kind)
            if self._classes.find(name) is not kind:
                raise needs_listing(kind, "is no longer the class that has that name")
        except ValueError as error:
            raise Unsavable(kind, error) from error
        return name

    def whereabouts(self, entities: dict[int, Owned], error: Unsavable) -> tuple[str, str]:
        """Name the entity and the field that lead to a culprit, and the type of that component."""
        culprit = error.culprit
        if type(culprit) is int:
            culprit = self._order[culprit] if culprit < len(self._order) else None
        queue, seen = [], set()
        for entity, owned in entities.items():
            for kind, each in owned.items():
                name = type(each).__name__
                queue += [(start, f"entity {entity}'s {name}", name) for start in (each, kind)]
        for value, path, name in queue:
            if value is culprit:
                return path, name
            if id(value) in self._found and id(value) not in seen:
                seen.add(id(value))
                _, _, items, fields = self._found[id(value)]
                short = len(path) < 200
                queue += [(each, path + f".{key}" * short, name) for key, each in fields.items()]
                queue += [(each, path + "[...]" * short, name) for each in items]
        return "a component", "TheClass"


def _described(form: str, cls: Any, fields: tuple[str, ...]) -> list[Any]:
    has_fields = cls is not None and form not in ("class", "rebuilt", "enum")
    declared = list(declared_fields(cls)) if has_fields and is_the_games(cls) else []
    return [form, cls and name_of(cls), list(fields), declared]
