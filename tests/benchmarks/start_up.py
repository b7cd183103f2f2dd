"""What a player waits for: the first import from a wheel that has just been installed."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .peers import ROOT

OURS = "import ecsphys; ecsphys.install()"
NEEDED = "import numpy, esper"


def _seconds(statement, folder):
    """In a new interpreter, whose own start is left out."""
    clock = "time.perf_counter()"
    program = f"import time; started = {clock}; {statement}; print({clock} - started)"
    return float(subprocess.check_output([sys.executable, "-c", program], cwd=folder))


def _run(*arguments):
    subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=True, capture_output=True)


def measure(installs=15):
    """The wheel's bytes, and the least seconds for `OURS` and for `NEEDED`."""
    with tempfile.TemporaryDirectory() as scratch:
        _run("ecsphys.compiler", "--wheels", scratch, "--target", "host")
        (wheel,) = Path(scratch).glob("*.whl")
        times = []
        for number in range(installs):
            folder = Path(scratch, str(number))
            _run("pip", "install", "--no-deps", "--target", folder, wheel)
            times.append((_seconds(OURS, folder), _seconds(NEEDED, folder)))
        return wheel.stat().st_size, *map(min, zip(*times, strict=True))
