"""The bytes of a save file, and getting them to and from the disk.

| Bytes | Hold |
|---|---|
| 12 | `_SIGNATURE` |
| 4, 8 | The version, and the length of the body, little-endian |
| 32 | The SHA-256 of those two and the body |
| the rest | The body. In version 1 that is zlib of: the fields in JSON, a zero, and a pickle. |

A later version may change only the body, so that any release can tell a newer file from a damaged
one.
"""

import hashlib
import io
import json
import os
import struct
import zlib
from typing import IO, Any, NamedTuple, TypeAlias

from .. import checks
from ..files import replace_file

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

VERSION = 1
"""The version of the save format.

Raise it when a field changes its name or its meaning, and keep reading the older versions.
"""

_SIGNATURE = b"\x89ecsphys\r\n\x1a\n"
_COUNTS = struct.Struct("<IQ")
_HEADER_SIZE = len(_SIGNATURE) + _COUNTS.size + 32
_CHUNK = 1 << 24


class Contents(NamedTuple):
    fields: dict[str, Any]
    pickled: bytes


def check_file(file: Any, method: str) -> None:
    if isinstance(file, io.TextIOBase):
        mode = f"{method[0]}b"
        raise TypeError(f"{name_of(file)} is open as text; open it with the mode {mode!r}")
    if not isinstance(file, str | os.PathLike) and not hasattr(file, method):
        way = "; wrap bytes in io.BytesIO" if isinstance(file, bytes | bytearray) else ""
        raise TypeError(f"file must be a path or a binary file, not {checks.shown(file)}{way}")


def name_of(file: object) -> str:
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    return repr(os.fspath(name)) if isinstance(name, str | os.PathLike) else "this file"


def write(file: File, contents: Contents) -> None:
    text = json.dumps(contents.fields, separators=(",", ":")).encode()
    body = zlib.compress(text + b"\0" + contents.pickled, 1)
    counts = _COUNTS.pack(VERSION, len(body))
    data = _SIGNATURE + counts + hashlib.sha256(counts + body).digest() + body
    if isinstance(file, str | os.PathLike):
        path = os.path.realpath(file)
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError(
                f"{path!r} is a folder or a device; give the name of a file to save to"
            )
        try:
            replace_file(path, data)
        except OSError as error:  # which may name the temporary file
            raise OSError(error.errno, error.strerror, os.fspath(file)) from None
    else:
        while data:
            written = file.write(data)
            data = data[written:] if isinstance(file, io.RawIOBase) else b""


def read(file: File) -> Contents:
    """Read and check one save. An open file is left positioned just after it."""
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            return read(opened)
    name, header = name_of(file), _read_up_to(file, _HEADER_SIZE)
    if not header:
        raise ValueError(f"{name} is empty, or is at its end; load another save, or seek(0) first")
    if not _SIGNATURE.startswith(header[: len(_SIGNATURE)]):
        raise ValueError(
            f"{name} is not an ecsphys save, or has been copied as text; give a file just as "
            "physics.save wrote it"
        )
    if len(header) < _HEADER_SIZE:
        raise ValueError(f"{name} is cut short, at {len(header)} bytes; load another save")
    counts, checksum = header[len(_SIGNATURE) : -32], header[-32:]
    version, length = _COUNTS.unpack(counts)
    if len(body := _read_up_to(file, length)) < length:
        raise ValueError(
            f"{name} is cut short or damaged: it has {_HEADER_SIZE + len(body):,} bytes of "
            f"{_HEADER_SIZE + length:,}; load another save"
        )
    if hashlib.sha256(counts + body).digest() != checksum:
        raise ValueError(f"{name} is damaged: its checksum is wrong; load another save")
    if version > VERSION:
        raise ValueError(
            f"{name} was saved in format {version}, and this ecsphys reads formats up to "
            f"{VERSION}; upgrade ecsphys"
        )
    try:
        text, _, pickled = zlib.decompress(body).partition(b"\0")
        return Contents(json.loads(text), pickled)
    except (zlib.error, ValueError) as error:
        raise ValueError(f"{name} is damaged: {error}; load another save") from None


def _read_up_to(file: IO[bytes], count: int) -> bytes:
    """Read `count` bytes, or fewer at the end of the file.

    It reads in chunks, since a damaged count may be huge, and a stream may return less than is
    asked.
    """
    pieces = []
    while count and (piece := file.read(min(count, _CHUNK))):
        pieces.append(piece)
        count -= len(piece)
    return b"".join(pieces)
