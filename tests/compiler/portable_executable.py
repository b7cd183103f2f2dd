"""Reads just enough of a Windows library to check its unwind data."""

import re
import struct

CALL = re.compile(rb"(?=\xe8(.{4}))", re.DOTALL)


def sections_of(library):
    """The address and the bytes of each section, by name."""
    (header,) = struct.unpack_from("<I", library, 0x3C)
    count, optional_size = struct.unpack_from("<H12xH", library, header + 6)
    sections = {}
    for number in range(count):
        place = header + 24 + optional_size + 40 * number
        name, size, address, _, start = struct.unpack_from("<8s4I", library, place)
        sections[name.rstrip(b"\0").decode()] = address, library[start : start + size]
    return sections


def calls_without_unwind_data(library):
    """How many direct calls there are, and the addresses of those that no unwind entry covers.

    A call is taken to be a byte 0xE8 whose operand leads to an aligned place in the code.
    """
    sections = sections_of(library)
    start, code = sections[".text"]
    covered = [range(*each[:2]) for each in struct.iter_unpack("<3I", sections[".pdata"][1])]
    calls = []
    for call in CALL.finditer(code):
        target = call.start() + 5 + int.from_bytes(call[1], "little", signed=True)
        if 0 <= target < len(code) and target % 16 == 0:
            calls.append(start + call.start())
    return len(calls), [call for call in calls if not any(call in each for each in covered)]
