"""Reads and writes several fields of a struct in one call, by their names."""

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from .kernels.base.memory import Table

_CODES: dict[Any, str] = {
    ctypes.c_bool: "?",
    ctypes.c_uint8: "B",
    ctypes.c_int32: "i",
    ctypes.c_int64: "q",
    ctypes.c_uint64: "Q",
    ctypes.c_float: "f",
    ctypes.c_double: "d",
}


def scalars(kind: Any, prefix: str = "", start: int = 0) -> Iterator[tuple[str, int, Any]]:
    """The dotted name, offset and type of each number in a struct, in order."""
    for name, field in kind._fields_:
        offset = start + getattr(kind, name).offset
        if field in _CODES:
            yield prefix + name, offset, field
        else:
            yield from scalars(field, f"{prefix}{name}.", offset)


def offset_of(kind: Any, path: str) -> int:
    """The byte offset of a field in a struct. A dotted path leads into nested structs."""
    offset = 0
    for name in path.split("."):
        offset, kind = offset + getattr(kind, name).offset, dict(kind._fields_)[name]
    return offset


def slot_offset(kind: type[Any], name: str) -> int:
    """The byte offset of a slot within an instance.

    The stable ABI doesn't expose it, so this fills the slot of a sample and searches its memory.
    """
    sample, mark = object.__new__(kind), object()
    setattr(sample, name, mark)
    words = memoryview(ctypes.string_at(id(sample), kind.__basicsize__)).cast("P")
    return words.tolist().index(id(mark)) * words.itemsize


def layout(
    kind: type[ctypes.Structure], names: Sequence[str], start: int = 0, stop: int | None = None
) -> struct.Struct:
    """The format of a struct's bytes from `start` to `stop`, by default all of them.

    All but the named fields are padding. The names must be in the struct's own order.
    """
    found = [each for each in scalars(kind) if each[0] in names]
    if [name for name, _, _ in found] != list(names):
        raise TypeError(f"{kind.__name__} doesn't have the fields {list(names)}, in that order")
    codes, end = "=", start
    for _, offset, field in found:
        codes += f"{offset - end}x{_CODES[field]}"
        end = offset + ctypes.sizeof(field)
    return struct.Struct(f"{codes}{(stop or ctypes.sizeof(kind)) - end}x")


@cache
def _table_offsets(kind: Any) -> tuple[int, ...]:
    """Of every table in a struct, or in an array of structs."""
    if issubclass(kind, Table):
        return (0,)
    if issubclass(kind, ctypes.Array):
        size = ctypes.sizeof(kind._type_)
        parts = [(number * size, kind._type_) for number in range(kind._length_)]
    else:
        fields = getattr(kind, "_fields_", ())
        parts = [(getattr(kind, name).offset, field) for name, field in fields]
    return tuple(start + offset for start, part in parts for offset in _table_offsets(part))


def release_tables(free: Callable[[int], None], owners: list[Any]) -> None:
    """Give back the memory of every table in some structs. A world has thousands, mostly empty."""
    for owner in owners:
        words = memoryview(owner).cast("B").cast("Q")
        for offset in _table_offsets(owner.__class__):
            if words[offset // 8]:
                table = Table.from_buffer(owner, offset)
                free(table.address)
                table.address = table.count = table.capacity = 0
