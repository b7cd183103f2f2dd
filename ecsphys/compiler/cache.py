"""Keeps the slow parts of a build for the next one, in zip files."""

import contextlib
import io
import zipfile
from pathlib import Path

from ..files import replace_file


def read_cache(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            return {key: archive.read(key) for key in archive.namelist()}
    except (OSError, zipfile.BadZipFile):
        return {}


def write_cache(path: Path, parts: dict[str, bytes]) -> None:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for key, each in parts.items():
            archive.writestr(key, each)
    with contextlib.suppress(OSError):  # a cache that can't be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, packed.getvalue())
