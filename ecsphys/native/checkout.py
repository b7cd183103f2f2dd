"""Finds a module that was built from a checkout's sources as they are, or builds one."""

import os
import subprocess
import sys
from pathlib import Path

from . import sources


def _find(checked: bool) -> Path | None:
    """The checkout's own module, or that of an installed copy which the checkout hides."""
    stamp = sources.stamp(checked).encode()
    installed = (Path(folder, "ecsphys", sources.FILE_NAME) for folder in sys.path)
    for path in (sources.place_for(checked), *installed):
        try:
            # A library can't be unloaded, so look for the stamp before loading it.
            if stamp in path.read_bytes():
                return path.absolute()
        except OSError:
            continue
    return None


def current_module(checked: bool) -> Path:
    if found := _find(checked):
        return found
    root = sources.PACKAGE.parent
    if missing := sources.missing_tools():
        if checked:
            raise ImportError(
                f"{sources.CHECKED_VARIABLE} is set, and building the bounds-checked kernels needs "
                f"{missing}. Unset it, or run `{sources.INSTALL_TOOLS}` in {root}"
            )
        raise ImportError(
            f"the compiled kernels of the ecsphys in {root} are missing, or older than "
            f"their sources, and building them needs {missing}. In that folder, run "
            f"`pip install .`, or `{sources.INSTALL_TOOLS}` to have them rebuilt at each change"
        )
    if sys.stderr is not None:
        print("ecsphys: building the kernels", file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "ecsphys.compiler", *["--checked"] * checked]
    path = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
    settings = os.environ | {"PYTHONPATH": path}
    done = subprocess.run(command, cwd=root, env=settings, capture_output=True, text=True)
    if done.returncode:
        raise ImportError(
            f"{done.stderr.strip()}\nTo try again, run `python -m ecsphys.compiler` in {root}"
        )
    if found := _find(checked):
        return found
    raise ImportError("the kernels were edited after ecsphys was imported; start the program again")
