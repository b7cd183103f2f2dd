"""Each public entry point works as the first call of a new process.

Within one process, an earlier test has always loaded the kernels.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ecsphys

from .first_calls import PRELUDE, PROGRAMS, with_samples


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    ecsphys.Physics()  # so that the kernels are compiled once, and not against a timeout
    return with_samples(tmp_path_factory.mktemp("first"))


def run(program, folder):
    """It imports the ecsphys under test, whichever is installed."""
    paths = [str(Path(ecsphys.__file__).parent.parent), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    environment.pop("PYTHONOPTIMIZE", None)
    command = [sys.executable, "-c", PRELUDE + program]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )


@pytest.mark.parametrize("names", PROGRAMS)
@pytest.mark.slow
def test_a_first_call_works(names, folder):
    done = run(PROGRAMS[names], folder)
    assert done.returncode == 0, done.stderr


def test_a_failing_program_is_noticed_and_is_run_on_this_ecsphys(folder):
    done = run("assert False, ecsphys.__file__", folder)
    assert done.returncode != 0 and ecsphys.__file__ in done.stderr


def test_every_public_name_has_a_program_that_uses_it():
    tried = set()
    for names, program in PROGRAMS.items():
        tried |= set(re.findall(r"\w+", names)) & set(re.findall(r"\w+", program))
    assert set(ecsphys.__all__) - tried == set()
