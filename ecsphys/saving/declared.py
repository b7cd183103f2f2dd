"""Finds the fields that a class gives its instances, and their defaults."""

import dataclasses
import dis
import inspect
from collections.abc import Callable
from types import FunctionType, MemberDescriptorType
from typing import Any

from .classes import is_the_games, per_class

Default = Callable[[], Any] | None

_EMPTY: dict[str, Default] = {"BUILD_LIST": list, "BUILD_MAP": dict}


def _constant(value: Any) -> Default:
    return lambda: value


def _assigned_by(constructor: FunctionType) -> dict[str, Default]:
    """The attributes that a constructor sets on `self`.

    One has a default if it is set once: to a constant, to `[]` or `{}`, or to a parameter that has
    a default.
    """
    parameters = inspect.signature(constructor).parameters
    me, found = next(iter(parameters), None), dict[str, Default]()
    loads: list[tuple[str, Any]] = [("", None)] * 2
    for each in dis.get_instructions(constructor):
        if each.is_jump_target:
            loads.append(("", None))
        if each.opname == "STORE_ATTR" and loads[-1] == ("LOAD_FAST", me):
            how, what = loads[-2]
            default = None
            if how in ("LOAD_CONST", "LOAD_SMALL_INT"):
                default = _constant(what)
            elif how == "LOAD_FAST" and what in parameters:
                given = parameters[what].default
                default = None if given is inspect.Parameter.empty else _constant(given)
            elif what == 0:
                default = _EMPTY.get(how)
            found[each.argval] = None if each.argval in found else default
        if each.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):  # which may load two at once
            names = each.argval if isinstance(each.argval, tuple) else (each.argval,)
            loads += [("LOAD_FAST", name) for name in names]
        elif each.opname != "EXTENDED_ARG":
            loads.append((each.opname, each.argval))
    return found


def _class_default(cls: type, name: str) -> Default:
    value = inspect.getattr_static(cls, name, cls)
    return None if value is cls or hasattr(type(value), "__get__") else _constant(value)


@per_class
def declared_fields(cls: type) -> dict[str, Default]:
    """Map each field to a function that gives its default, or to None if it has none."""
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        defaults = getattr(cls, "_field_defaults", {})
        return {
            name: _constant(defaults[name]) if name in defaults else None for name in cls._fields
        }
    found: dict[str, Default] = {}
    for base in reversed(cls.__mro__):
        if isinstance(constructor := vars(base).get("__init__"), FunctionType):
            found |= _assigned_by(constructor) if is_the_games(base) else {}
    found = {name: each or _class_default(cls, name) for name, each in found.items()}
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.default_factory is not dataclasses.MISSING:
            found[field.name] = field.default_factory
        else:
            has_default = field.default is not dataclasses.MISSING
            found[field.name] = _constant(field.default) if has_default else None
    return {name: each for name, each in found.items() if not is_property(cls, name)}


def is_property(cls: type, name: str) -> bool:
    """Whether assigning an attribute runs code of the class's, and so sets no field of its name."""
    member = inspect.getattr_static(cls, name, None)
    return hasattr(type(member), "__set__") and not isinstance(member, MemberDescriptorType)


def still_has(cls: type, name: str) -> bool:
    """Whether a class declares a field or, unless it is a dataclass, mentions it in a method."""
    if name in declared_fields(cls):
        return True
    methods = (each for base in cls.__mro__ for each in vars(base).values())
    codes = (each.__code__ for each in methods if isinstance(each, FunctionType))
    return not dataclasses.is_dataclass(cls) and any(name in code.co_names for code in codes)
