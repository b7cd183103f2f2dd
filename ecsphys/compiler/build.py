"""Builds the module, for this machine or for another."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from ..files import replace_file
from ..native import sources
from .bitcode import kernel_bitcode
from .cache import read_cache, write_cache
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


def _object_file(target: Target, checked: bool) -> bytes:
    stamp, bitcode = sources.stamp(checked), kernel_bitcode(CACHE, checked)
    # Otherwise the stamp of the old sources could mark some of the new.
    if sources.fingerprint() != sources.FINGERPRINT:
        raise BuildError("the kernels were edited during the build; build again")
    key = hashlib.sha256(b"".join([stamp.encode(), *bitcode])).hexdigest()
    path = CACHE / f"{target.triple}{'-checked' * checked}.zip"
    if not (found := read_cache(path).get(key)):
        found = emit_object(bitcode, entry_table(stamp), target, quick=checked)
        write_cache(path, {key: found})
    return found


def build_module(target: Target, *, checked: bool = False, stripped: bool = False) -> bytes:
    kernels = _object_file(target, checked)
    with tempfile.TemporaryDirectory() as folder:
        module = link(kernels, target, Path(folder), stripped=stripped)
        if target == host_target():
            _try(module)
        return module.read_bytes()


def build_in_place(*, checked: bool = False) -> Path:
    """Build for this machine, where a checkout looks for its module."""
    module, path = build_module(host_target(), checked=checked), sources.place_for(checked)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A running game may have the old file mapped, and two builds may end at once.
        replace_file(path, module)
    except OSError as error:
        raise BuildError(
            f"can't write {path}: {error.strerror}. Close any program that is using it, or, if the "
            "checkout is read-only, install it with `pip install .`"
        ) from None
    return path
