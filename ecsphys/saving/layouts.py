"""Matches one of a save's layouts with the class as it is now."""

import dataclasses
import inspect
from types import FunctionType, MethodDescriptorType
from typing import Any

from .. import checks
from ..components.base import Component
from .classes import Classes, is_the_games, name_of, needs_listing, spelled
from .declared import declared_fields, is_required, still_has
from .encoding import NAMELESS, is_stored, why_rebuilt
from .forms import FORMS, OBJECT, Kind, by_fields, kind_of

_BASES = {spelled(name_of(base)): base for base in FORMS}
_METHODS = (FunctionType, MethodDescriptorType, staticmethod, classmethod)
_HASHED_BY_PARTS = ("tuple", "named tuple", "frozenset")


def _names(given: Any) -> list[str]:
    return [checks.instance("a field's name", each, str) for each in given]


class Layout:
    """A form, a class and the names of its fields, all checked.

    `declared` is None in a save that doesn't say which fields the class had then.
    """

    def __init__(self, described: Any, classes: Classes) -> None:
        form, name, fields, declared = described
        self.form: str = checks.instance("a form", form, str)
        self.fields = _names(fields)
        self.cls: Any = None
        self._name = spelled(str(name))
        self.kind = Kind(OBJECT)
        self.is_listed, self.sets_own_state = classes.is_listed, False
        self.defaults: dict[str, Any] = {}
        """For each field that the save lacks, a function that gives its default."""
        if form == "class" and classes.given(checks.instance("a class's name", name, str)):
            self.cls = classes.given(name)
        elif form not in NAMELESS:
            checks.instance("a class's name", name, str)
            self.cls = _BASES.get(spelled(name)) or classes.find_class(name)
        if form not in (*NAMELESS, "class"):
            self._match(classes, None if declared is None else _names(declared))
        cls = self.cls if form != "class" else type
        self.has_hash = cls is not None and cls.__hash__ not in (None, object.__hash__)
        """Whether an instance's hash depends on its value."""
        is_dataclass = self.has_hash and dataclasses.is_dataclass(cls)
        self.hashes_parts = self.form in _HASHED_BY_PARTS or is_dataclass
        self.has_plain_state = form == "stored" and (
            issubclass(cls, Component) or dataclasses.is_dataclass(cls)
        )

    def _match(self, classes: Classes, declared: list[str] | None) -> None:
        cls, reason = self.cls, why_rebuilt(self.cls)
        if (reason or self.form == "rebuilt") and not classes.is_listed(cls):
            raise needs_listing(cls, reason or "was saved by its own code")
        if self.form == "rebuilt":
            return
        self.kind = kind_of(cls) or by_fields(cls)
        form = "stored" if is_stored(cls) else self.kind.form.name
        if {form, self.form} == {"object", "named tuple"}:
            self.form = form
        if form != self.form:
            raise ValueError(
                f"{self._name} was saved as {checks.shown(self.form)}, and is now {form!r}; "
                f'load it as another class, with types={{"{self._name}": TheClass}}'
            )
        self.sets_own_state = reason == "has a __setstate__" and form == "object"
        if form == "stored":
            self._find_defaults(declared)
        elif form != "enum" and not self.sets_own_state:
            self._require_room(declared)
            self._find_defaults(declared)

    def _require_room(self, declared: list[str] | None) -> None:
        cls, kind = self.cls, self.kind
        for name in self.fields:
            has_room = kind.has_dict or name in kind.names or name in dict(kind.slots)
            was_declared = declared is not None and name in declared
            if not has_room or (was_declared and not still_has(cls, name)):
                raise ValueError(
                    f"{self._name} has lost its field {checks.shown(name)}; put the field back, or "
                    f'load it as a class that has it, with types={{"{self._name}": TheClass}}'
                )
            is_method = isinstance(inspect.getattr_static(cls, name, None), _METHODS)
            if is_method and name not in declared_fields(cls):
                raise ValueError(f"{self._name} has a field that hides its method {name!r}")

    def _find_defaults(self, declared: list[str] | None) -> None:
        cls, kind, is_stored = self.cls, self.kind, self.form == "stored"
        if not is_the_games(cls) and (
            is_stored or not (kind.names or dataclasses.is_dataclass(cls))
        ):
            return
        for name, default in declared_fields(cls).items():
            if name in self.fields or (name in (declared or ()) and not kind.names):
                continue
            if default is not None:
                self.defaults[name] = default
            elif declared is not None or is_required(cls, name):
                raise ValueError(
                    f"{self._name} has gained the field {name!r}, which the save lacks; give that "
                    "field a default, which in a plain class can be a class attribute"
                )

    def default_fields(self) -> dict[str, Any]:
        found = {}
        for name, default in self.defaults.items():
            try:
                found[name] = default()
            except Exception as error:
                raise ValueError(f"the default of {self._name}.{name} raised {error!r}") from error
        return found

    def keys_among(self, items: list[Any]) -> list[Any]:
        """Pick the items that will be hashed."""
        if self.form == "dict":
            return items[: len(items) // 2]
        return items if self.form in ("set", "frozenset") else []
