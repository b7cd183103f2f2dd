"""Reads a pickle into inert nodes, which only describe the objects that it would make.

`pickle` itself would call what the bytes name, hash keys that are nested without limit, and
allocate as much as a damaged count asks for.
"""

import pickletools
from typing import Any

from .container import MAX_VALUES

_MOST_PENDING = 1 << 20
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_EMPTY = {"EMPTY_LIST": "list", "EMPTY_DICT": "dict", "EMPTY_SET": "set", "EMPTY_TUPLE": "tuple"}
_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_LITERALS = (
    *("BININT", "BININT1", "BININT2", "LONG1", "LONG4", "BINFLOAT"),
    *("SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8", "SHORT_BINBYTES", "BINBYTES", "BINBYTES8"),
)


class Node:
    """A container, a "global" with its name, or a "call" or "new" of a `maker`."""

    __slots__ = ("arguments", "form", "items", "maker", "pairs", "state")

    def __init__(self, form: str, items: Any = None, maker: Any = None, arguments: Any = None):
        self.form, self.maker, self.arguments = form, maker, arguments
        self.items: list[Any] = [] if items is None else items
        self.pairs: list[Any] = []
        """A key, then its value, and so on."""
        self.state: Any = None


def read(pickled: bytes) -> Any:
    """Follow the opcodes that protocol 5 writes, and return the result."""
    stack: list[Any] = []
    memo: list[Any] = []
    marks: list[int] = []

    def top(count: int) -> list[Any]:
        taken = stack[len(stack) - count :]
        del stack[len(stack) - count :]
        return taken

    for number, (opcode, argument, _) in enumerate(pickletools.genops(pickled)):
        name, given = opcode.name, argument
        if number > MAX_VALUES or len(stack) + len(marks) > _MOST_PENDING:
            raise ValueError("it is past the limits on size")
        if name in _LITERALS:
            stack.append(given)
        elif name == "MEMOIZE":
            memo.append(stack[-1])
        elif name in ("BINGET", "LONG_BINGET"):
            stack.append(memo[int(given or 0)])
        elif name in _CONSTANTS:
            stack.append(_CONSTANTS[name])
        elif name in _EMPTY:
            stack.append(Node(_EMPTY[name]))
        elif name == "BYTEARRAY8":
            stack.append(Node("bytearray", [bytes(given or b"")]))
        elif name == "MARK":
            marks.append(len(stack))
        elif name in _TUPLES:
            stack.append(Node("tuple", top(_TUPLES[name])))
        elif name in ("TUPLE", "FROZENSET"):
            stack.append(Node(name.lower(), top(len(stack) - marks.pop())))
        elif name in ("APPEND", "APPENDS", "ADDITEMS"):
            items = top(1 if name == "APPEND" else len(stack) - marks.pop())
            stack[-1].items += items
        elif name in ("SETITEM", "SETITEMS"):
            pairs = top(2 if name == "SETITEM" else len(stack) - marks.pop())
            stack[-1].pairs += pairs
        elif name == "STACK_GLOBAL":
            stack.append(Node("global", maker=":".join(top(2))))
        elif name in ("REDUCE", "NEWOBJ"):
            stack.append(Node("call" if name == "REDUCE" else "new", None, *top(2)))
        elif name == "BUILD":
            state = stack.pop()
            stack[-1].state = state
        elif name in ("POP", "POP_MARK"):
            top(1 if name == "POP" else len(stack) - marks.pop())
        elif name == "STOP":
            return stack.pop()
        elif name not in ("PROTO", "FRAME", "READONLY_BUFFER"):
            raise ValueError(f"it has the instruction {name}, which physics.save never wrote")
    raise ValueError("it is cut short")
