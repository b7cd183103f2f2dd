"""Reads and writes several fields of a struct in one call, by their names."""

import ctypes
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import itemgetter
from typing import Any

_CODES: dict[Any, str] = {
    ctypes.c_bool: "?",
    ctypes.c_uint8: "B",
    ctypes.c_int32: "i",
    ctypes.c_int64: "q",
    ctypes.c_uint64: "Q",
    ctypes.c_float: "f",
    ctypes.c_double: "d",
}


def _scalars(kind: Any, prefix: str = "", start: int = 0) -> Iterator[tuple[str, int, Any]]:
    """The dotted name, offset and type of each number in a struct, in order."""
    for name, field in kind._fields_:
        offset = start + getattr(kind, name).offset
        if field in _CODES:
            yield prefix + name, offset, field
        else:
            yield from _scalars(field, f"{prefix}{name}.", offset)


def offset_of(kind: Any, path: str) -> int:
    """Where a field is in a struct. A dot leads into a struct within it."""
    offset = 0
    for name in path.split("."):
        offset, kind = offset + getattr(kind, name).offset, dict(kind._fields_)[name]
    return offset


def slot_offset(kind: type[Any], name: str) -> int:
    """Where an instance keeps a slot. The stable ABI doesn't say, so this fills one and looks."""
    sample, mark = object.__new__(kind), object()
    setattr(sample, name, mark)
    words = memoryview(ctypes.string_at(id(sample), kind.__basicsize__)).cast("P")
    return words.tolist().index(id(mark)) * words.itemsize


def layout(kind: type[ctypes.Structure], names: Sequence[str]) -> struct.Struct:
    """The format of a whole struct, with all but the named fields as padding.

    The names must be in the struct's own order.
    """
    found = [each for each in _scalars(kind) if each[0] in names]
    if [name for name, _, _ in found] != list(names):
        raise TypeError(f"{kind.__name__} doesn't have the fields {list(names)}, in that order")
    codes, end = "=", 0
    for _, offset, field in found:
        codes += f"{offset - end}x{_CODES[field]}"
        end = offset + ctypes.sizeof(field)
    return struct.Struct(f"{codes}{ctypes.sizeof(kind) - end}x")


class Packing:
    """The named fields that a struct has, in its own order, for each item of an array of it."""

    def __init__(self, kind: type[ctypes.Structure], names: Collection[str]) -> None:
        self.names = [name for name, _, _ in _scalars(kind) if name in names]
        self.size = ctypes.sizeof(kind)
        # Packing zeroes the padding, so the format must end with the last named field.
        fields = struct.Struct(layout(kind, self.names).format[:-1].rstrip("0123456789"))
        self.pack, self.pack_into = fields.pack, fields.pack_into
        self.unpack_from = fields.unpack_from


def picker(given: Sequence[str], wanted: Sequence[str]) -> Callable[[Sequence[Any]], Any]:
    """A function from values in the order of `given` to those of `wanted`, as a tuple."""
    return itemgetter(*map(given.index, wanted))
