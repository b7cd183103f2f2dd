"""What a checkout knows of its kernels' sources, and of the tools that build them."""

import hashlib
import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).absolute().parent.parent
IS_CHECKOUT = (PACKAGE / "compiler" / "module.c").is_file() and not hasattr(sys, "frozen")
"""Wheels have no compiler. Their module was built with them, so it can't be stale."""

CHECKED_VARIABLE = "ECSPHYS_BOUNDSCHECK"
INSTALL_TOOLS = 'pip install -e ".[build]"'
FILE_NAME = "_native.pyd" if sys.platform == "win32" else "_native.abi3.so"

# Such a Python crashes on a module for the stable ABI.
IS_FREE_THREADED = "free-threading" in sys.version
NEEDS_THE_GIL = (
    "ecsphys needs the GIL and Python's stable ABI, which this free-threaded build lacks; "
    "use the ordinary build of the same Python"
)


def fingerprint() -> str:
    """A hash of all that the module is built from, as it is on disk now."""
    digest = hashlib.sha256()
    for folder in ("kernels", "compiler"):
        for source in sorted((PACKAGE / folder).rglob("*"), key=Path.as_posix):
            # An editor's lock on a source can be a dangling link with the same suffix.
            if source.suffix in (".py", ".c", ".h") and source.is_file():
                digest.update(source.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()


# Taken as the structs are imported. Any later, and new code could be run on their old layout.
FINGERPRINT = fingerprint() if IS_CHECKOUT else ""


def stamp(checked: bool) -> str:
    """The text that a module holds if it was built from these sources."""
    return f"ecsphys {'checked' if checked else 'plain'} kernels {FINGERPRINT}"


def place_for(checked: bool) -> Path:
    """Where a checkout keeps its module."""
    return (PACKAGE.parent / "build" / "checked" if checked else PACKAGE) / FILE_NAME


def missing_tools() -> str:
    """The names of the build tools that aren't installed, for a message."""
    return ", ".join(tool for tool in ("numba", "llvmlite", "ziglang") if find_spec(tool) is None)
