"""What a checkout knows of its kernels' sources, and of the tools that build them."""

import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).absolute().parent.parent
IS_CHECKOUT = (PACKAGE / "compiler" / "module.c").is_file() and not hasattr(sys, "frozen")
"""Wheels have no compiler. Their module was built with them, so it can't be stale."""

CHECKED_VARIABLE = "ECSPHYS_BOUNDSCHECK"
INSTALL_TOOLS = 'pip install -e ".[build]"'
FILE_NAME = "_native.pyd" if sys.platform == "win32" else "_native.abi3.so"


def _fingerprint() -> str:
    import hashlib

    digest = hashlib.sha256()
    for folder in ("kernels", "compiler"):
        for source in sorted((PACKAGE / folder).rglob("*"), key=Path.as_posix):
            # An editor's lock on a source can be a dangling link with the same suffix.
            if source.suffix in (".py", ".c") and source.is_file():
                digest.update(source.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()


# Taken as the structs are imported. Any later, and new code could be run on their old layout.
_FINGERPRINT = _fingerprint() if IS_CHECKOUT else ""


def stamp(checked: bool) -> str:
    """The text that a module holds if it was built from these sources."""
    return f"ecsphys {'checked' if checked else 'plain'} kernels {_FINGERPRINT}"


def place_for(checked: bool) -> Path:
    """Where a checkout keeps its module."""
    return (PACKAGE.parent / "build" / "checked" if checked else PACKAGE) / FILE_NAME


def missing_tools() -> str:
    """The build tools that aren't installed. zig isn't among them: a C compiler will do."""
    return " and ".join(tool for tool in ("numba", "llvmlite") if find_spec(tool) is None)
