"""Describes the public names as plain data, which is the same on every supported Python."""

import argparse
import contextlib
import dataclasses
import enum
import importlib
import inspect
import typing
from pathlib import Path
from unittest import mock

import ecsphys

MODULES = ("ecsphys", "ecsphys.levels", "ecsphys.arcade", "ecsphys.pygame")
SAMPLES = Path(__file__).parent.parent / "levels/samples"

_ARITHMETIC = "abs", "add", "mul", "neg", "radd", "rmul", "rsub", "sub", "truediv"
_CONTAINER = "bool", "contains", "getitem", "iter", "len", "setitem"
_SPECIAL = {f"__{name}__" for name in _ARITHMETIC + _CONTAINER}

# Attributes that __init__ sets can be seen only on an instance.
_INSTANCES = {
    "Level": lambda kind: ecsphys.load_tiled(SAMPLES / "cave.tmx"),
    "DebugOverlay": lambda kind: kind(ecsphys.Physics()),
} | {
    f"{stage}System": lambda kind: kind(ecsphys.Physics())
    for stage in ("Motion", "GridUpdate", "BroadPhase", "SAT", "Response", "Event")
}


def plain(value):
    """A default or a constant as JSON holds it, so that 0 equals 0.0, and a Vec2 a tuple."""
    if value is None or isinstance(value, bool | float | str):
        return value
    if isinstance(value, int):
        return int(value)
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    if isinstance(value, typing.Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    return f"<{type(value).__name__}>"


def describe_function(function, bound=False):
    parameters, options = [], []
    for each in list(inspect.signature(function).parameters.values())[bound:]:
        parameter = {"name": each.name, "kind": each.kind.name}
        if each.default is not each.empty:
            parameter["default"] = plain(each.default)
        if typing.get_origin(each.annotation) is typing.Unpack:
            (keys,) = typing.get_args(each.annotation)
            options = sorted(keys.__required_keys__ | keys.__optional_keys__)
        parameters.append(parameter)
    return {"parameters": parameters} | ({"options": options} if options else {})


def _describe_member(kind, name):
    member = inspect.getattr_static(kind, name)
    if isinstance(member, classmethod | staticmethod):
        return {"on_class": True} | describe_function(getattr(kind, name))
    if inspect.isfunction(member):
        return describe_function(member, bound=True)
    if isinstance(member, property):
        return {"writable": member.fset is not None}
    if hasattr(member, "__get__"):
        return {"writable": hasattr(member, "__set__")}
    return {"value": plain(member)}


def _is_own(base, kind):
    return base.__module__.partition(".")[0] == kind.__module__.partition(".")[0]


def describe_class(kind, instance=None):
    """Members that it inherits from Python or another library are left to its list of bases."""
    own = [base for base in kind.__mro__ if _is_own(base, kind)]
    names = {name for base in own for name in vars(base) if name[0] != "_" or name in _SPECIAL}
    foreign = [base for base in kind.__mro__[:-1] if base not in own]
    found = {"bases": sorted(base.__name__ for base in foreign)}
    data = {}
    if issubclass(kind, enum.Enum):
        data = {name: {"value": member.value} for name, member in kind.__members__.items()}
        found["bases"] = [base for base in found["bases"] if base in ("Enum", "int")]
    elif hasattr(kind, "_fields"):
        found["fields"] = list(kind._fields)
        found["constructor"] = describe_function(kind)
        names -= set(kind._fields)
    elif any("__init__" in vars(base) for base in own):
        found["constructor"] = describe_function(kind.__init__, bound=True)
    if dataclasses.is_dataclass(kind):
        writable = not kind.__dataclass_params__.frozen
        data = {field.name: {"writable": writable} for field in dataclasses.fields(kind)}
    if instance is not None:
        data |= {name: {"writable": True} for name in vars(instance)}
    members = {name: _describe_member(kind, name) for name in names - data.keys()}
    members |= {name: member for name, member in data.items() if name[0] != "_"}
    found["members"] = dict(sorted(members.items()))
    if match_args := [name for name in getattr(kind, "__match_args__", ()) if name[0] != "_"]:
        found["match_args"] = match_args
    return found


def _describe_public_class(name, kind):
    make = _INSTANCES.get(name)
    found = describe_class(kind, make and make(kind))
    if name in ("Level", "Shape", "Snapshot"):  # only ecsphys calls these constructors
        del found["constructor"]
    if name in ("Shape", "TileMap"):
        sample = kind.circle(1) if name == "Shape" else kind([[0]], 1)
        for option in found["members"]["circle" if name == "Shape" else "from_text"]["options"]:
            # Their setters exist only to explain why they refuse.
            found["members"][option] = {"default": plain(getattr(sample, option))}
    return found


def describe_module(name):
    module, found = importlib.import_module(name), {}
    for public in module.__all__:
        thing = getattr(module, public)
        if inspect.isclass(thing):
            found[public] = _describe_public_class(public, thing)
        elif callable(thing):
            found[public] = describe_function(thing)
        else:
            found[public] = {"value": plain(thing)}
    return found


def describe_command():
    """The arguments of `ecsphys-demo`, and its demos."""
    from demos.catalog import DEMOS
    from demos.cli import main

    # argparse has no public way to list a parser's arguments.
    with (
        mock.patch.object(
            argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit
        ) as parse,
        contextlib.suppress(SystemExit),
    ):
        main([])
    arguments = {}
    for action in parse.call_args.args[0]._actions:
        for flag in action.option_strings or [action.dest]:
            arguments[flag] = {
                "value": {"values": action.nargs, "required": action.required},
                "default": plain(action.default),
                "options": sorted(action.choices or ()),
            }
    return {"arguments": {"members": arguments}, "demos": {"options": sorted(DEMOS)}}
