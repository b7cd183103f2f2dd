"""Replaces a file atomically, for save files and for build products."""

import contextlib
import functools
import os
import stat
import time

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
"""The seconds between tries at a rename. Windows refuses one while a scanner has the file open."""


def replace_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Whatever stops this, the path has all of its old contents or all of the new.

    The new file keeps the old one's mode, and is never open to anyone to whom that wasn't.
    """
    temporary = os.path.join(os.path.dirname(path), f".ecsphys-{os.urandom(8).hex()}.tmp")
    old = os.stat(path) if os.path.exists(path) else None
    opener = functools.partial(os.open, mode=0o666 if old is None else 0o600)
    try:
        with open(temporary, "xb", opener=opener) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old is not None:
            with contextlib.suppress(OSError):  # its file system may have no modes
                os.chmod(temporary, stat.S_IMODE(old.st_mode))
        for pause in _PAUSES:
            with contextlib.suppress(PermissionError):
                return os.replace(temporary, path)
            time.sleep(pause)
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.remove(temporary)
        raise
