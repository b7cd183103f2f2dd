"""The bytes of a save file, and getting them to and from the disk.

| Bytes | Hold |
|---|---|
| 12 | `_SIGNATURE` |
| 4, 8 | The version, and the length of the body, little-endian |
| 32 | The SHA-256 of those two and the body |
| the rest | The body, which is zlib of: the fields in JSON, a zero, and the *blobs* |

The blobs are the contents of arrays and bytes. In version 1 they are a pickle of the components.
A later version may change only the body, so that any release can tell a newer file from a damaged
one.
"""

import contextlib
import errno
import gc
import hashlib
import io
import json
import os
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, TypeAlias

from .. import checks
from ..errors import LimitError
from ..files import replace_file

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

VERSION = 2
"""The version of the save format.

Raise it when a field changes its name or its meaning, and keep reading the older versions.
"""

MAX_BYTES = 1 << 29
"""The most that a save's body may hold, once it is inflated."""

MAX_VALUES = 20_000_000
"""The most numbers, texts and containers that a save may hold."""

_SIGNATURE = b"\x89ecsphys\r\n\x1a\n"
_COUNTS = struct.Struct("<IQ")
_HEADER_SIZE = len(_SIGNATURE) + _COUNTS.size + 32
_CHUNK = 1 << 24


class Contents(NamedTuple):
    version: int
    fields: dict[str, Any]
    blobs: bytes


@contextlib.contextmanager
def refusing(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in making sense of a file into a `ValueError` that names it."""
    try:
        yield
    except MemoryError:
        raise ValueError(f"{name} can't be loaded: there isn't enough memory for it") from None
    except RecursionError:
        raise ValueError(f"{name} can't be loaded: it is nested too deeply") from None
    except Exception as error:
        cause = str(error)
        if not isinstance(error, ValueError):
            cause = f"it is damaged ({type(error).__name__}: {error}); load another save"
        raise ValueError(f"{name} can't be loaded: {cause}") from error


@contextlib.contextmanager
def without_collections() -> Iterator[None]:
    """Pause the garbage collector, whose passes over all the new containers would find nothing."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            gc.enable()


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


def _require_within_limits(size: int, text: bytes = b"") -> None:
    if size > MAX_BYTES:
        raise LimitError(f"it holds over {MAX_BYTES >> 20} MiB, which is the limit for a save")
    if len(text) > MAX_VALUES and sum(map(text.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise LimitError(f"it holds over {MAX_VALUES:,} values, which is the limit for a save")


def packed(contents: Contents) -> bytes:
    text = json.dumps(contents.fields, separators=(",", ":")).encode()
    try:
        _require_within_limits(len(text) + 1 + len(contents.blobs), text)
    except LimitError as error:
        raise LimitError(f"the world can't be saved: {error}; leave some of it out") from None
    body = zlib.compress(b"\0".join((text, contents.blobs)), 1)
    counts = _COUNTS.pack(contents.version, len(body))
    return _SIGNATURE + counts + hashlib.sha256(counts + body).digest() + body


def _replace(file: str | os.PathLike[str], data: bytes) -> None:
    path = os.path.realpath(file)
    names_a_folder = os.path.basename(os.fsdecode(file)) in ("", os.curdir, os.pardir)
    if names_a_folder or (os.path.exists(path) and not os.path.isfile(path)):
        raise ValueError(
            f"{name_of(file)} is a folder or a device; give the name of a file to save to"
        )
    try:
        # A rename would replace a file that can't be written.
        if os.path.exists(path) and not (
            os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222
        ):
            raise PermissionError(errno.EACCES, "The file is read-only")
        replace_file(path, data)
    except OSError as error:  # which may name the temporary file
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None


def write(file: File, data: bytes) -> None:
    if isinstance(file, str | os.PathLike):
        _replace(file, data)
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
    if length > MAX_BYTES + _CHUNK:
        raise ValueError(f"{name} is damaged, or too large: it claims {length:,} bytes")
    if len(body := _read_up_to(file, length)) < length:
        raise ValueError(
            f"{name} is cut short or damaged: it has {_HEADER_SIZE + len(body):,} bytes of "
            f"{_HEADER_SIZE + length:,}; load another save"
        )
    if hashlib.sha256(counts + body).digest() != checksum:
        raise ValueError(f"{name} is damaged: its checksum is wrong; load another save")
    if not 1 <= version <= VERSION:
        raise ValueError(
            f"{name} was saved in format {version}, and this ecsphys reads formats up to "
            f"{VERSION}; upgrade ecsphys"
        )
    with refusing(name), without_collections():
        inflated = zlib.decompress(body, bufsize=_inflated_size(body) + 1)
        text = inflated[: (end := inflated.index(0))]
        _require_within_limits(0, text)
        return Contents(version, json.loads(text), inflated[end + 1 :])


def _inflated_size(body: bytes) -> int:
    """Measure a body a chunk at a time, so that one which is too large takes no memory."""
    inflater, size = zlib.decompressobj(), 0
    for start in range(0, len(body), _CHUNK >> 10):  # zlib inflates about 1,000 times at most
        size += len(inflater.decompress(body[start : start + (_CHUNK >> 10)]))
        _require_within_limits(size)
        if inflater.eof:
            break
    return size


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
