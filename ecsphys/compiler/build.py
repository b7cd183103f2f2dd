"""Builds the module, for this machine or for another."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ..native import sources
from .bitcode import ENTRIES, kernel_bitcode
from .codegen import emit_object
from .errors import BuildError
from .link import link
from .targets import Target, host_target
from .wrappers import entry_table

CACHE = sources.PACKAGE.parent / "build" / "kernels"

_TRY_MODULE = """
import sys
import esper, ecsphys
from ecsphys import native
from pathlib import Path

native.adopt(Path(sys.argv[1]))
ecsphys.install()
esper.process()
"""


def _try(module: Path) -> None:
    """Import what was made, and run a step, in a process whose crash would do no harm."""
    command = [sys.executable, "-c", _TRY_MODULE, str(module)]
    done = subprocess.run(command, cwd=sources.PACKAGE.parent, capture_output=True, text=True)
    if done.returncode:
        raise BuildError(
            f"the module was built, but doesn't run here (exit status {done.returncode}):\n"
            f"{done.stderr.strip()}\nIf the kernels were edited, try them with "
            f"{sources.CHECKED_VARIABLE}=1. If not, install a wheel that was built elsewhere."
        )


def build_module(target: Target, *, checked: bool = False) -> bytes:
    stamp, for_host = sources.stamp(checked), target == host_target()
    bitcode = kernel_bitcode(CACHE, checked)
    # Otherwise the stamp of the old sources could mark some of the new.
    if sources.fingerprint() != sources.FINGERPRINT:
        raise BuildError("the kernels were edited during the build; build again")
    kernels = emit_object(bitcode, entry_table(ENTRIES, stamp), target, quick=checked)
    with tempfile.TemporaryDirectory() as folder:
        module = link(kernels, target, Path(folder), for_host=for_host)
        if for_host:
            _try(module)
        return module.read_bytes()


def _replace(path: Path, content: bytes) -> None:
    """A running game has the old file mapped, and two builds may end at once. So rename it in."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise BuildError(
            f"can't write {path}: {error.strerror}. Close any program that is using it, or, if the "
            "checkout is read-only, install it with `pip install .`"
        ) from None


def build_in_place(*, checked: bool = False) -> Path:
    """Build for this machine, where a checkout looks for its module."""
    module, path = build_module(host_target(), checked=checked), sources.place_for(checked)
    _replace(path, module)
    _replace(sources.seal_path(path), sources.seal_of(module))
    return path
