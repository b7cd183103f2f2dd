"""Translates the pickle in a save of format 1 into the tables of today's format.

The tables then pass the same checks as any others. The private names in this file are those that
the format has, whatever has become of those classes since.
"""

import copyreg
import dataclasses
import enum
import json
import pickle
from collections.abc import Callable
from typing import Any

from .. import checks
from ..components import Character, Joint
from ..components.base import Component
from ..store.entity_table import Owned
from . import pickles
from .classes import Classes, name_of, our_name, spelled
from .encoding import Tables, is_stored, why_rebuilt
from .forms import ATOMS, GENERIC_ARGUMENTS, base_of, by_fields, kind_of
from .pickles import Node

Entry = tuple[str, str | None, dict[str, Any], list[Any]]
"""A form, a class's name, the fields and the items."""

_STAMP = ("parts", "size", "shift", "separate", "tile", "class_name", "properties")
_LAYER = ("path", "frame", "origin", "cell", "patches", "stamps")
_FRAME = ("size", "scale", "offset")
_LEVEL = {
    **{name: name for name in ("path", "name", "size", "bounds", "properties", "layers")},
    **{name: name for name in ("entities", "objects")},
    "_member": "mark",
    "_layers": "layer_paths",
    "_tile_finders": "grids",
    "_entities": "layered_entities",
    "_objects": "layered_objects",
}
_LEVELS_OWN = ("_world", "_id_counter", "_owners")


def _dict(fields: dict[str, Any]) -> Node:
    node = Node("dict")
    node.pairs = [each for pair in fields.items() for each in pair]
    return node


def _fields(state: Any) -> dict[str, Any]:
    """An object's state as pickle has it: nothing, a dict, or a dict and a dict of slots."""
    if state is None:
        return {}
    parts = state.items if state.form == "tuple" and len(state.items) == 2 else [state]
    if any(each is not None and each.form != "dict" for each in parts):
        raise ValueError("an object's state is not a dict of its fields")
    pairs = [each for part in parts if part is not None for each in part.pairs]
    named = zip(pairs[::2], pairs[1::2], strict=True)
    return {name: each for name, each in named if name != GENERIC_ARGUMENTS}


def _in_order(cls: str, names: Any, values: list[Any]) -> dict[str, Any]:
    if len(values) != len(names):
        raise ValueError(
            f"{spelled(cls)} had {len(values)} fields and now has {len(names)}, and format 1 "
            "doesn't name them; load it as the old class, with "
            f'types={{"{spelled(cls)}": TheOldClass}}'
        )
    return dict(zip(names, values, strict=True))


def _described(dtype: Node, depth: int = 8) -> Any:
    """A pickled dtype as `numpy.lib.format` describes it."""
    order, _, names, fields, size = dtype.state.items[1:6]
    code = dtype.arguments.items[0]
    if code[0] in "Mm":
        unit, count = dtype.state.items[8].items[1].items[:2]
        return f"{order}{code}[{count}{unit.decode()}]"
    if names is None or not depth:
        return order + code
    listed, end, by_name = [], 0, _fields(fields)
    for name in names.items[:1000]:
        inner, offset = by_name[name].items[:2]
        shape, width = inner.state.items[2], inner.state.items[5]
        listed += [["", f"|V{offset - end}"]] * (offset > end)
        base, repeats = (inner, []) if shape is None else (shape.items[0], [shape.items[1].items])
        listed.append([name, _described(base, depth - 1), *repeats])
        code = inner.arguments.items[0]
        end = offset + (width if width >= 0 else int(code[1:]))
    return listed + [["", f"|V{size - end}"]] * (size > end)


def _numbers(form: str, dtype: Node, shape: Node, data: Any, is_fortran: bool) -> Entry:
    if isinstance(data, Node) and data.form == "list":
        return "objects", None, {}, [len(shape.items), *shape.items, *data.items]
    data = data.items[0] if isinstance(data, Node) else data
    return form, None, {}, [json.dumps(_described(dtype)), shape, data, "F" if is_fortran else "C"]


def _generator(node: Node) -> Entry:
    """NumPy 2 keeps the state in the bit generator, with its seed. NumPy 1 doesn't."""
    state = node.state or node.arguments.items[0].state
    return "generator", None, {}, [state.items[0] if state.form == "tuple" else state]


_OF_NUMPY: dict[str, Callable[..., Entry]] = {
    "_frombuffer": lambda _, data, dtype, shape, order, *axes: _numbers(
        "array", dtype, shape, data, order == "F"
    ),
    "_reconstruct": lambda node, *_: _numbers(
        "array", *(node.state.items[place] for place in (2, 1, 4, 3))
    ),
    "scalar": lambda _, dtype, data: _numbers("scalar", dtype, Node("tuple"), data, False),
    "__generator_ctor": lambda node, *_: _generator(node),
}


def _of_a_level(name: str, node: Node) -> Entry | None:
    """The private classes inside a `Level`, as the plain data that its state now has."""
    if name == "Patch":
        return "tuple", "builtins:tuple", {}, node.arguments.items
    if name in ("Frame", "DownFrame"):
        fields = _in_order(name, _FRAME, node.state.items) | {"y_down": name == "DownFrame"}
    elif name == "GridLayer":
        fields = _in_order(name, _LAYER, node.state.items)
    elif name == "Stamp":
        fields = _in_order(name, _STAMP, node.state.items)
        del fields["parts"], fields["separate"]
    else:
        return None
    return "dict", "builtins:dict", {}, [*fields, *fields.values()]


def _level(state: dict[str, Any]) -> dict[str, Any]:
    fields = {new: state[old] for old, new in _LEVEL.items()}
    # Each grid was stored as its `tile_at` method.
    fields["grids"] = Node(
        "list", [each.items[1].arguments.items[0] for each in fields["grids"].items]
    )
    added = {key: each for key, each in state.items() if key not in (*_LEVEL, *_LEVELS_OWN)}
    return fields | {"added": _dict(added)}


class _Translator:
    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._layouts: dict[tuple[Any, ...], int] = {}
        self._places: dict[int, int] = {}
        self._queue: list[Any] = []

    def reference(self, value: Any) -> Any:
        if type(value) in ATOMS:
            return value
        if id(value) not in self._places:
            self._places[id(value)] = len(self._queue)
            self._queue.append(value)
        return [self._places[id(value)]]

    def tables(self, entities: list[Any]) -> Tables:
        values, blobs = [], []
        for node in self._queue:  # which grows
            if isinstance(node, bytes):
                blobs.append(node)
            form, name, fields, items = self._entry(node)
            layout = self._layouts.setdefault((form, name, tuple(fields)), len(self._layouts))
            values.append([layout, *map(self.reference, (*fields.values(), *items))])
        layouts = [[form, name, fields, None] for form, name, fields in self._layouts]
        return Tables(layouts, values, entities, b"".join(blobs))

    def name(self, node: Node) -> str:
        """Today's name for a class that the pickle names."""
        if node.form != "global":
            raise ValueError("it calls something that is not a class")
        module, _, name = node.maker.partition(":")
        if ours := our_name(module, name):
            return f"ecsphys:{ours}"
        for cls in self._classes.listed:  # such as `pygame.Rect`, whose pickle names a function
            code = getattr(copyreg.dispatch_table.get(cls), "__code__", None)
            if code is not None and name in code.co_names:
                return name_of(cls)
        return str(node.maker)

    def _entry(self, node: Any) -> Entry:
        if isinstance(node, bytes):
            return "bytes", "builtins:bytes", {}, [len(node)]
        if node.form == "global":
            return "class", self.name(node), {}, []
        if node.form not in ("call", "new"):
            items = node.pairs[::2] + node.pairs[1::2] if node.form == "dict" else node.items
            return node.form, f"builtins:{node.form}", {}, items
        module, _, short = (name := self.name(node.maker)).partition(":")
        arguments = node.arguments.items
        if module.startswith("numpy.") and short in _OF_NUMPY:
            return _OF_NUMPY[short](node, *arguments)
        if module.startswith("ecsphys.levels.") and (entry := _of_a_level(short, node)):
            return entry
        if module.startswith("pathlib") and short in ("PosixPath", "WindowsPath"):
            return "path", None, {}, arguments
        if name == "builtins:getattr":
            owner = self._classes.find_class(name := self.name(arguments[0]))
            if not issubclass(owner, enum.Enum):
                raise ValueError("it holds a method, and a save can't hold or call a function")
            return "enum", name, {}, [0] * issubclass(owner, enum.Flag) + arguments[1:]
        if name == "random:Random":
            return "random", name, {"gauss_next": node.state.items[2]}, [node.state]
        return self._instance(node, name, self._classes.find_class(name))

    def _instance(self, node: Node, name: str, cls: Any) -> Entry:
        arguments, state, kind = node.arguments.items, node.state, kind_of(cls) or by_fields(cls)
        if why_rebuilt(cls):
            pairs = zip(node.pairs[::2], node.pairs[1::2], strict=True)
            listed = Node("list", node.items), Node("list", [Node("list", [*p]) for p in pairs])
            given = node.arguments if arguments else None
            return "rebuilt", name, {}, [node.form == "call", given, state, *listed]
        form = kind.form.name
        if form == "enum":
            return form, name, {}, _member(cls, arguments[0])
        if issubclass(cls, Component):
            stored = {} if state is None else _fields(state.items[1])
            if state is None or state.items[0] == 1:
                return "stored", name, stored, []
            added = [stored["added"]] if stored["added"].pairs else []
            return "stored", name, _fields(stored["state"]), added
        if form == "random":
            return form, name, {"gauss_next": state.items[2]}, [state]
        if dataclasses.is_dataclass(cls) and state is not None and state.form == "list":
            fields = _in_order(name, [each.name for each in dataclasses.fields(cls)], state.items)
        else:
            fields = _fields(state)
        if is_stored(cls):
            return "stored", name, _level(fields) if name == "ecsphys:Level" else fields, []
        if form == "named tuple":
            return form, name, _in_order(name, kind.names, arguments) | fields, []
        return form, name, *_of_a_container(node, form, cls, fields)


def _are_alike(known: Any, other: Any) -> bool:
    """Compare a node of our own making, which bounds the work, with one from a file."""
    if isinstance(known, Node) and isinstance(other, Node):
        return all(
            _are_alike(getattr(known, name), getattr(other, name)) for name in Node.__slots__
        )
    if isinstance(known, list) and isinstance(other, list):
        return len(known) == len(other) and all(map(_are_alike, known, other))
    return bool(known == other)


def _member(cls: Any, value: Any) -> list[Any]:
    """The items of the member of an enum that has a pickled value."""
    if issubclass(cls, enum.Flag):
        return [value]
    for name, member in cls._member_map_.items():
        if _are_alike(pickles.read(pickle.dumps(member._value_, 5)), value):
            return [name]
    shown = "" if isinstance(value, Node) else f" of value {checks.shown(value)}"
    raise ValueError(f"{cls.__name__} has lost a member{shown}; put it back")


def _of_a_container(
    node: Node, form: str, cls: type, fields: dict[str, Any]
) -> tuple[dict[str, Any], list[Any]]:
    arguments = node.arguments.items
    if form == "dict":
        pairs, is_mapping = node.pairs, arguments and arguments[0].form == "dict"
        if is_mapping:  # a `Counter`
            pairs = arguments[0].pairs
        elif hasattr(cls, "default_factory"):
            fields["default_factory"] = arguments[0] if arguments else None
        return fields, pairs[::2] + pairs[1::2]
    if form == "deque":
        return fields, [arguments[1] if len(arguments) > 1 else None, *node.items]
    if form in ("tuple", "set", "frozenset"):
        is_wrapped = len(arguments) == 1 and isinstance(arguments[0], Node)
        return fields, arguments[0].items if is_wrapped else arguments
    if form == "int":
        return fields, [hex(arguments[0])]
    if form == "object" and arguments:
        raise ValueError(f"it calls {cls.__name__}, and a save can't call anything")
    return fields, node.items if base_of(cls) is list else arguments


def translated(pickled: bytes, classes: Classes) -> Tables:
    root, translator, entities = pickles.read(pickled), _Translator(classes), []
    if root.form != "dict":
        if root.form in ("call", "new"):
            classes.find_class(translator.name(root.maker))
        raise ValueError("it holds no entities")
    for entity, owned in zip(root.pairs[::2], root.pairs[1::2], strict=True):
        entities.append([entity])
        for kind, each in zip(owned.pairs[::2], owned.pairs[1::2], strict=True):
            entities[-1] += translator.name(kind), translator.reference(each)
    return translator.tables(entities)


def complete(entities: dict[int, Owned], records: dict[str, Any]) -> None:
    """Give characters and joints the parts of their state that format 1 kept apart from them."""
    for entity, owned in entities.items():
        for component in owned.values():
            if not issubclass(type(component), Character | Joint):
                continue
            if (record := records.get(f"{entity} {component._builtin.__name__}")) is not None:
                state = component._state()
                running = state["stance" if isinstance(component, Character) else "running"]
                for name in running:
                    if name in record:
                        running[name] = record[name]
                    elif f"{name}.x" in record:
                        running[name] = record[f"{name}.x"], record[f"{name}.y"]
                component._restore(state)
