"""Finds the files of a level, and reads them."""

import importlib.util
import json
import os
import re
import stat
import sys
from pathlib import Path

from ..checks import not_utf8, shown
from .errors import ArgumentError, LevelError
from .fields import Fields
from .limits import MAX_FILE_BYTES

_HANDLE = re.compile(r"\s*:([^:]+):[/\\]*(.*?)\s*", re.DOTALL)
_ARCADES_OWN = {"resources": ("system", "assets"), "assets": ("assets",), "system": ("system",)}
_BEFORE_FIRST_SYMBOL = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"
"""White space, the zeros of UTF-16, and the bytes of byte-order marks."""


def locate(path: object) -> Path:
    """Return the file that a caller's path names. It may start with an arcade resource handle."""
    name = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(name, str):
        raise ArgumentError(f"path must be a str or a Path that names a file, not {shown(path)}")
    match = _HANDLE.fullmatch(name)
    if match is None or os.path.exists(name):
        return Path(name)
    folders = _folders_of(match[1], name)
    # The folder that was added last wins, as in arcade.
    files = [folder / match[2] for folder in reversed(folders)]
    return next(filter(os.path.exists, files), files[0])


def _folders_of(handle: str, name: str) -> list[Path]:
    # Don't import arcade: that needs OpenGL, which a server lacks. A game that has added its own
    # handle has already imported it.
    if (resources := sys.modules.get("arcade.resources")) is not None:
        if folders := resources.handles.get(handle):
            return list(folders)
    elif handle in _ARCADES_OWN:
        spec = importlib.util.find_spec("arcade")
        if spec is None or spec.origin is None:
            raise LevelError(f"{name}: this is one of arcade's files; run `pip install arcade`")
        return [Path(spec.origin).parent / "resources" / each for each in _ARCADES_OWN[handle]]
    raise LevelError(
        f"{name}: there is no resource handle {handle!r}; "
        "add it first with arcade.resources.add_resource_handle"
    )


def beside(file: Path, reference: str) -> Path:
    """The file that `reference`, found inside `file`, points to."""
    path = file.parent / reference.replace("\\", "/")
    # Editors resolve ".." as text, while the system follows symbolic links first. Try both.
    plain = Path(os.path.normpath(path))
    return plain if not os.path.exists(path) and os.path.exists(plain) else path


def read_bytes(path: Path) -> bytes:
    """Read a regular file that is neither blank nor over the size limit."""
    try:
        status = path.stat()
        # Opening a pipe would block, and a device has no end.
        if not stat.S_ISREG(status.st_mode):
            problem = "this is not a file; give the path of the file itself"
        elif status.st_size > MAX_FILE_BYTES:
            problem = (
                f"the file is over the limit of {MAX_FILE_BYTES // 2**20} MiB; "
                "compress its layers or split it into several levels"
            )
        elif first_symbol(content := path.read_bytes()):
            return content
        else:
            problem = "the file is empty; save it again"
    except FileNotFoundError:
        problem = f"no such file (looked for {os.path.abspath(path)})"
    except (OSError, ValueError) as error:
        problem = f"the file can't be read: {error}"
    raise LevelError(problem)


def first_symbol(content: bytes) -> bytes:
    """Return the byte that tells XML ("<") from JSON ("{"), or no byte for a blank file."""
    return content.lstrip(_BEFORE_FIRST_SYMBOL)[:1]


def png_size(path: Path) -> tuple[int, int] | None:
    """The width and height in a PNG's header, or None for anything else."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            header = file.read(24)
    except OSError:
        return None
    if len(header) < 24 or not header.startswith(b"\x89PNG"):
        return None
    return int.from_bytes(header[16:20]), int.from_bytes(header[20:])


def parse_json(content: bytes) -> Fields:
    """Parse a JSON file, which must hold an object."""
    try:
        document = json.loads(content)
    except UnicodeDecodeError as error:
        raise LevelError(not_utf8(error.object, error.start)) from None
    except json.JSONDecodeError as error:
        near = error.doc[max(0, error.pos - 20) : error.pos + 20]
        raise LevelError(
            f"the JSON is cut short or corrupt near {near!r} ({error}); save it again"
        ) from None
    except RecursionError:
        raise LevelError("the JSON is nested too deeply to be a level") from None
    except ValueError as error:  # a whole number with thousands of digits
        raise LevelError(f"the JSON is corrupt ({error}); save it again") from None
    if not isinstance(document, dict):
        raise LevelError("the JSON holds no object, so it is not a level; save it from the editor")
    return Fields(document)
