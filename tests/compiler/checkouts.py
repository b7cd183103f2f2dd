"""Copies of the checkout, and programs run in them. A build must have a process of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILDING = "ecsphys: building the kernels"

STEP = """
import esper, ecsphys
from ecsphys import Body, Config, Shape, Transform

ecsphys.install(Config(gravity=(0, -900)))
ball = Transform(0, 0)
esper.create_entity(ball, Shape.circle(8), Body())
esper.process(1 / 60)
print("fell" if ball.y < 0 else "hung")
"""

WITHOUT_TOOLS = "import sys; sys.modules.update(numba=None, llvmlite=None, ziglang=None)\n"


def copy_sources(folder):
    """A checkout with no module. It borrows the compiler's cache, which saves most of a build."""
    left_out = shutil.ignore_patterns("__pycache__", "_native*")
    for name in ("ecsphys", "demos", "build/kernels"):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=left_out)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def start(folder, *arguments, **variables):
    """Python in a folder. It writes no bytecode, which could hide an edit made within a second."""
    ours = ("ECSPHYS_", "PYTHONPATH", "PYTHONSAFEPATH")
    settings = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    settings |= {name: str(value) for name, value in variables.items()}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, *map(str, arguments)]
    settings["PYTHONDONTWRITEBYTECODE"] = "1"
    return subprocess.Popen(command, cwd=folder, env=settings, **pipes)


def finish(process):
    output, errors = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def python(folder, *arguments, **variables):
    return finish(start(folder, *arguments, **variables))


def printed(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def refusal(done):
    """What a program said as it failed. A crash has another status."""
    assert done.returncode == 1, (done.returncode, done.stdout, done.stderr)
    return done.stderr
