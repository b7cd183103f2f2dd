"""Works out, from a kernel's source and annotations, which structs it writes."""

import ast
import functools
import inspect
import textwrap
from typing import Annotated, NamedTuple, get_args, get_origin

from ecsphys.kernels.base.bounds import write_bounds
from ecsphys.kernels.base.columns import write_eight
from ecsphys.kernels.base.decorators import Kernel
from ecsphys.kernels.base.memory import Array, Struct, Table
from ecsphys.kernels.base.octets import write_octets

_WRITERS = (write_bounds, write_eight, write_octets)
_CHANGING_METHODS = {"push", "append", "resize", "swap", "clear"}


class Place(NamedTuple):
    kind: object  # its annotation
    owner: object  # the struct of `state` that holds it, or the parameter that it came in by


def _bare(kind):
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _is_table(kind):
    return get_origin(kind) in (Array, Table)


def _is_struct(kind):
    return inspect.isclass(kind) and issubclass(kind, Struct)


def _is_state(kind):
    return _is_struct(kind) and ".state." in kind.__module__


def _handed(kind, owner):
    """A struct that a function is given answers for itself. Its caller answers for a table."""
    kind = _bare(kind)
    return Place(kind, kind if _is_state(kind) else owner)


class _Writes(ast.NodeVisitor):
    def __init__(self, function):
        self.scope, self.found = function.__globals__, set()
        self.places = {name: _handed(kind, name) for name, kind in function.__annotations__.items()}
        self.visit(ast.parse(textwrap.dedent(inspect.getsource(function))).body[0])

    def place(self, node):
        """What an expression refers to, or None if it is a plain value."""
        if isinstance(node, ast.Name):
            return self.places.get(node.id)
        if isinstance(node, ast.IfExp):
            return self.place(node.body)
        if isinstance(node, ast.Attribute) and (whole := self.place(node.value)):
            if _is_struct(whole.kind) and node.attr in whole.kind.__annotations__:
                kind = _bare(whole.kind.__annotations__[node.attr])
                # A struct that is only pointed at answers for itself.
                is_own = whole.kind.__name__ == "World" or (
                    _is_struct(kind) and kind is not whole.kind.__annotations__[node.attr]
                )
                return Place(kind, kind if is_own else whole.owner)
        elif isinstance(node, ast.Subscript):
            return self.item(node.value)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return self.item(node.func.value)
        elif isinstance(node, ast.Call) and (callee := self.callee(node)):
            return _handed(callee.__annotations__["return"], None)
        return None

    def item(self, node):
        table = self.place(node)
        return (
            Place(_bare(get_args(table.kind)[0]), table.owner)
            if table and _is_table(table.kind)
            else None
        )

    def callee(self, call):
        found = self.scope.get(getattr(call.func, "id", None))
        return found.function if isinstance(found, Kernel) else None

    def write(self, node):
        place = self.place(node)
        assert place is not None and place.owner is not None, ast.unparse(node)
        self.found.add(place.owner)

    def assign(self, target, value):
        self.bind(target, self.places_of(value))

    def places_of(self, node):
        """As `place` gives, or a list of those for a tuple."""
        if isinstance(node, ast.Tuple):
            return list(map(self.places_of, node.elts))
        place = self.place(node)
        if place and get_origin(place.kind) is tuple:
            return [_handed(kind, None) for kind in get_args(place.kind)]
        return place

    def bind(self, target, place):
        if isinstance(target, ast.Tuple):
            places = place if isinstance(place, list) else [None] * len(target.elts)
            for each, its in zip(target.elts, places, strict=True):
                self.bind(each, its)
        elif isinstance(target, ast.Name):
            self.places[target.id] = None if isinstance(place, list) else place
        elif isinstance(target, ast.Attribute | ast.Subscript):
            self.write(target.value)

    def visit_Assign(self, node):
        for target in node.targets:
            self.assign(target, node.value)
        self.generic_visit(node)

    def visit_AugAssign(self, node):
        self.bind(node.target, None)
        self.generic_visit(node)

    def visit_For(self, node):
        is_listed = isinstance(node.iter, ast.Tuple)
        for place in map(self.place, node.iter.elts) if is_listed else [self.item(node.iter)]:
            self.bind(node.target, place)
            self.generic_visit(node)

    def visit_Call(self, node):
        if isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGING_METHODS:
            self.write(node.func.value)
        elif self.scope.get(getattr(node.func, "id", None)) in _WRITERS:
            self.write(node.args[0])
        elif callee := self.callee(node):
            for name, argument in zip(callee.__annotations__, node.args, strict=False):
                if name in writes_of(callee):
                    self.write(argument)
        self.generic_visit(node)


@functools.cache
def writes_of(function):
    """The structs that a function writes itself, and the names of the parameters that it fills."""
    return _Writes(function).found
