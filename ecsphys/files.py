"""Replaces a file atomically, for save files and for build products."""

import contextlib
import os
import shutil


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Whatever stops this, the path has all of its old contents or all of the new."""
    temporary = os.path.join(os.path.dirname(path), f".ecsphys-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # the file may be new, or its file system have no modes
            shutil.copymode(path, temporary)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        raise
