"""What a player waits for: the first import from a wheel that has just been installed."""

import subprocess
import sys
import tempfile
from pathlib import Path

from .peers import ROOT

# One process times both, since a shared machine's speed changes between two.
PROGRAM = """
import time
started = time.perf_counter()
import numpy, esper
needed = time.perf_counter() - started
import ecsphys
ecsphys.install()
print(time.perf_counter() - started, needed)
"""


def _run(*arguments, folder=ROOT):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, text=True)


def measure(installs=9):
    """The wheel's bytes and, for the install with the median ratio, the two times above."""
    with tempfile.TemporaryDirectory() as scratch:
        _run("-m", "ecsphys.compiler", "--wheels", scratch, "--target", "host")
        (wheel,) = Path(scratch).glob("*.whl")
        times = []
        for number in range(installs):
            folder = Path(scratch, str(number))
            _run("-m", "pip", "install", "-qq", "--no-deps", "--target", folder, wheel)
            times.append([float(each) for each in _run("-c", PROGRAM, folder=folder).split()])
        times.sort(key=lambda pair: pair[0] / pair[1])
        return wheel.stat().st_size, *times[installs // 2]
