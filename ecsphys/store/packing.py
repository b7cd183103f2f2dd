"""Reads and writes several fields of a struct in one call, by their names."""

import ctypes
import struct
from collections.abc import Callable, Iterator, Sequence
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


def packer(
    kind: type[ctypes.Structure], names: Sequence[str]
) -> Callable[[Any, int, Sequence[Any]], None]:
    """A function that writes an item of an array, given values in the order of `names`.

    Names that the struct lacks are passed over. Fields that lie between named ones become zero.
    """
    wanted = [name for name, _, _ in _scalars(kind) if name in names]
    whole = layout(kind, wanted)
    pack = struct.Struct(whole.format[:-1].rstrip("0123456789")).pack_into
    pick, size = itemgetter(*map(names.index, wanted)), whole.size

    def write(memory: Any, index: int, values: Sequence[Any]) -> None:
        pack(memory, index * size, *pick(values))

    return write
