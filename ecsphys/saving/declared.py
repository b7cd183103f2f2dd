"""Finds the fields that a class gives its instances, and their defaults."""

import dataclasses
import dis
import inspect
import math
from collections.abc import Callable, Iterator
from types import FunctionType, MemberDescriptorType
from typing import Any

from .classes import is_the_games, per_class

Default = Callable[[], Any] | None

_EMPTY: dict[str, Default] = {"BUILD_LIST": list, "BUILD_MAP": dict}


def _constant(value: Any) -> Default:
    return lambda: value


def _instructions(method: FunctionType) -> Iterator[tuple[dis.Instruction, bool]]:
    """Each instruction, and whether no jump or return before it can skip it."""
    skipped_until = -1.0
    for each in dis.get_instructions(method):
        yield each, each.offset >= skipped_until
        if each.opcode in (*dis.hasjrel, *dis.hasjabs):
            skipped_until = max(skipped_until, each.argval)
        elif each.opname.startswith("RETURN"):
            skipped_until = math.inf


def _is_a_call(instruction: dis.Instruction) -> bool:
    """Whether it loads a method to call it. From Python 3.12 on, that is a kind of `LOAD_ATTR`."""
    return instruction.opname == "LOAD_METHOD" or "NULL|self" in instruction.argrepr


def _assigned_by(method: FunctionType, is_outermost: bool) -> dict[str, Default]:
    """The attributes that a constructor, or a method that it calls, sets on `self`.

    One has a default only if that is sure to be its value: it is always set, just once, to a
    constant, to `[]` or `{}`, or to a parameter that has a default. Only the class's own
    constructor `is_outermost`, since the others may be given any arguments.
    """
    parameters, code = inspect.signature(method).parameters, list(dis.get_instructions(method))
    me, found = next(iter(parameters), None), dict[str, Default]()
    changed = {_names(e)[0] for e in code if e.opname.startswith(("STORE_FAST", "STORE_DEREF"))}
    read = {each.argval for each in code if each.opname == "LOAD_ATTR"}
    loads: list[tuple[str, Any]] = [("", None)] * 2
    for each, always_runs in _instructions(method):
        if each.is_jump_target:
            loads.append(("", None))
        if each.opname == "STORE_ATTR" and loads[-1] == ("LOAD_FAST", me):
            (how, what), name, default = loads[-2], each.argval, None
            if how in ("LOAD_CONST", "LOAD_SMALL_INT"):
                default = _constant(what)
            elif how == "LOAD_FAST" and is_outermost and what in parameters.keys() - changed:
                given = parameters[what].default
                default = None if given is inspect.Parameter.empty else _constant(given)
            elif what == 0 and name not in read:
                default = _EMPTY.get(how)
            found[name] = default if always_runs and name not in found else None
        if each.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            loads += [("LOAD_FAST", name) for name in _names(each)]
        elif each.opname != "EXTENDED_ARG":
            loads.append((each.opname, each.argval))
    return found


def _names(instruction: dis.Instruction) -> tuple[Any, ...]:
    """From Python 3.13 on, one instruction may name two variables."""
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


def _constructors(cls: type) -> list[FunctionType]:
    """A class's `__init__`, those of its bases, and the methods that those always call."""
    members = [vars(base) for base in cls.__mro__ if is_the_games(base)]
    names = ["__init__"]
    found: list[FunctionType] = []
    for name in names:
        for method in (each.get(name) for each in members):
            if isinstance(method, FunctionType):
                found.append(method)
                calls = (e for e, always in _instructions(method) if always and _is_a_call(e))
                names += dict.fromkeys(each.argval for each in calls if each.argval not in names)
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
    for place, method in enumerate(_constructors(cls)):
        for name, default in _assigned_by(method, place == 0).items():
            found[name] = None if name in found else default
    found = {name: each or _class_default(cls, name) for name, each in found.items()}
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.default_factory is not dataclasses.MISSING:
            found[field.name] = field.default_factory
        else:
            has_default = field.default is not dataclasses.MISSING
            found[field.name] = _constant(field.default) if has_default else None
    return {name: each for name, each in found.items() if not is_property(cls, name)}


def is_required(cls: type, name: str) -> bool:
    """Whether every instance of a class has a field, whatever its constructor's arguments."""
    field = getattr(cls, "__dataclass_fields__", {}).get(name)
    return name in getattr(cls, "_fields", ()) or (field is not None and field.init)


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
