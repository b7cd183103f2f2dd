"""Keeps the compiled kernels between runs, in one checksummed file.

Numba's own cache misses an edit to a callee in another file, and trusts damaged files. This one
is named by a hash of every kernel source and of all else that the machine code depends on.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import warnings
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import registry

_KERNELS = Path(__file__).parent.parent / "kernels"
_FILES_KEPT = 8
_NAME_DIGITS = 24


def fingerprint(kernels: Path) -> bytes:
    """A hash of the code in a folder of kernels, wherever that folder is."""
    digest = hashlib.sha256()
    # An editor's lock on a source can be a dangling link with the same suffix.
    sources = [path for path in sorted(kernels.rglob("*.py")) if path.is_file()]
    for source in sources:
        digest.update(source.read_bytes() + b"\0")
    if not sources:
        # A bundle stands for them: its loose bytecode, and the zip or program with the rest.
        for bytecode in sorted(kernels.rglob("*.pyc")):
            digest.update(bytecode.read_bytes())
        bundle = next((path for path in kernels.parents if path.is_file()), Path(sys.executable))
        digest.update(repr((bundle.stat().st_size, bundle.stat().st_mtime_ns)).encode())
    return digest.digest()


# Taken as the kernels are imported. Any later, and an edit would give its name to the old code.
_FINGERPRINT = fingerprint(_KERNELS)


def file_name() -> str:
    """The name that this process's kernels are kept under."""
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    key = repr((_FINGERPRINT, versions, processor, bool(numba.config.BOUNDSCHECK)))
    return f"kernels-{hashlib.sha256(key.encode()).hexdigest()[:_NAME_DIGITS]}.bin"


def folders() -> list[Path]:
    """Where the cache may be, best first."""
    if chosen := os.environ.get("ECSPHYS_CACHE_DIR"):
        return [Path(os.path.expanduser(chosen))]
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    users = Path(os.path.expanduser(base), "ecsphys")
    # For a user with no home the "~" stays, and would name a folder in the working directory.
    places = [users] if users.is_absolute() else []
    # A bundled game's own folder may be unpacked anew on each start.
    return places if getattr(sys, "frozen", False) else [*places, _KERNELS / "__pycache__"]


def read() -> Any:
    """What `write` stored, or None if there is no undamaged copy."""
    name = file_name()
    for folder in folders():
        try:
            content = (folder / name).read_bytes()
        except OSError:
            continue
        checksum, payload = content[:32], content[32:]
        if hashlib.sha256(payload).digest() == checksum:
            with contextlib.suppress(OSError):
                os.utime(folder / name)
            return pickle.loads(payload)
    return None


def write(kernels: Any) -> None:
    """Store the kernels in the first folder that can take them. With none, warn."""
    payload = pickle.dumps(kernels)
    troubles = []
    for folder in folders():
        try:
            _replace(folder / file_name(), hashlib.sha256(payload).digest() + payload)
        except OSError as error:
            troubles.append(f"{folder}: {error.strerror}")
        else:
            _prune(folder)
            return
    warnings.warn(
        f"ecsphys can't keep its compiled kernels ({'; '.join(troubles) or 'no home folder'}), so "
        "every start will compile them. Set ECSPHYS_CACHE_DIR to a folder that it may write.",
        RuntimeWarning,
        stacklevel=2,
    )


def _replace(path: Path, content: bytes) -> None:
    """Write a file by an atomic rename, so that two first starts at once can't mix their bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Not by tempfile, whose files only their owner can read: one user may build and another run.
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    """Delete all but the files that were used last. Another process may be doing the same."""
    with contextlib.suppress(OSError):
        ours = folder.glob(f"kernels-{'[0-9a-f]' * _NAME_DIGITS}.*")
        for stale in sorted(ours, key=lambda path: path.stat().st_mtime)[:-_FILES_KEPT]:
            stale.unlink()
