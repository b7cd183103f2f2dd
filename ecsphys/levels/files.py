"""From a path to text, and from text to JSON."""

import codecs
import importlib.util
import json
import os
import re
import stat
from pathlib import Path

from .errors import LevelError
from .fields import Fields
from .limits import MAX_FILE_BYTES

_ARCADE_HANDLE = ":resources:"
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,80}?encoding\s*=\s*["']([\w.-]+)["']""")


def locate(path: str | os.PathLike[str]) -> Path:
    """The file that a caller means, which may be one of arcade's `:resources:`."""
    name = os.fspath(path)
    if not name.startswith(_ARCADE_HANDLE):
        return Path(name)
    # Importing arcade needs OpenGL, which a server or a test doesn't have.
    spec = importlib.util.find_spec("arcade")
    if spec is None or spec.origin is None:
        raise LevelError(f"{name}: this is one of arcade's files; run `pip install arcade`")
    assets = Path(spec.origin).parent / "resources" / "assets"
    return assets / name.removeprefix(_ARCADE_HANDLE).lstrip("/\\")


def beside(file: Path, reference: str) -> Path:
    """The file that `reference`, found inside `file`, points to."""
    return file.parent / reference.replace("\\", "/")


def read_text(path: Path) -> str:
    """A file's text, in whichever encoding an editor saved it, without surrounding space."""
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
        elif text := _decode(path.read_bytes()).strip("\ufeff\0\x1a \t\r\n"):
            return text
        else:
            problem = "the file is empty; save it again"
    except FileNotFoundError:
        problem = f"no such file (looked for {os.path.abspath(path)})"
    except (OSError, ValueError) as error:
        problem = f"the file can't be read: {error}"
    raise LevelError(problem)


def _decode(data: bytes) -> str:
    # With a byte-order mark or without: both formats open with ASCII, so the zeros give it away.
    encoding: str = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            raise
    declared = _DECLARED_ENCODING.match(data)
    try:
        encoding = codecs.lookup(declared[1].decode()).name if declared else "utf-8"
        # Not UTF-8 after all: a Windows editor's "ANSI", which leaves the declaration as it was.
        return data.decode("cp1252" if encoding == "utf-8" else encoding)
    except LookupError as error:
        raise ValueError(f"{error}; save it as UTF-8") from None


def parse_json(text: str) -> Fields:
    """The top-level object of a JSON text."""
    try:
        document = json.loads(text)
    except RecursionError:
        raise LevelError("the JSON is nested too deeply to be a level") from None
    except ValueError as error:
        raise LevelError(f"the JSON is cut short or corrupt ({error}); save it again") from None
    if not isinstance(document, dict):
        raise LevelError("the JSON holds no object, so it is not a level; save it from the editor")
    return Fields(document)
