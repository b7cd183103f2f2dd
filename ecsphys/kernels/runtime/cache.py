"""Keeps the compiled kernels between runs, in one checksummed file.

Numba's own cache misses an edit to a callee in another file, and trusts damaged files. This one
is named by a hash of every kernel source and of all else that the machine code depends on.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import registry

_KERNELS = Path(__file__).parent.parent
_FILES_KEPT = 8


def folders() -> list[Path]:
    """Where the cache may be, best first."""
    if chosen := os.environ.get("ECSPHYS_CACHE_DIR"):
        return [Path(chosen)]
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    places = [Path(os.path.expanduser(base), "ecsphys")]
    # A bundled game's own folder may be unpacked anew on each start.
    return places if getattr(sys, "frozen", False) else [*places, _KERNELS / "__pycache__"]


def file_name(kernels: Path = _KERNELS) -> str:
    """The name that code compiled from these sources, on this machine, is kept under."""
    digest = hashlib.sha256()
    sources = sorted(kernels.rglob("*.py"))
    for source in sources:
        digest.update(source.read_bytes())
    if not sources:
        # A bundle has no sources. It stands for them itself.
        for built in (Path(sys.executable), *sorted(kernels.rglob("*.pyc"))):
            digest.update(repr((built.stat().st_size, built.stat().st_mtime_ns)).encode())
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__)
    digest.update(repr((versions, processor, bool(numba.config.BOUNDSCHECK))).encode())
    return f"kernels-{digest.hexdigest()[:24]}.bin"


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
                (folder / name).touch()
            return pickle.loads(payload)
    return None


def write(kernels: Any) -> None:
    """Store the kernels in the first folder that can take them. With none, nothing is kept."""
    payload = pickle.dumps(kernels)
    for folder in folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            # A rename is atomic, so two first starts at once can't mix their bytes.
            with tempfile.NamedTemporaryFile(dir=folder, prefix="kernels-", delete=False) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            os.replace(file.name, folder / file_name())
            by_age = sorted(folder.glob("kernels-*"), key=lambda path: path.stat().st_mtime)
            for stale in by_age[:-_FILES_KEPT]:
                stale.unlink()
            return
