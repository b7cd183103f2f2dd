import subprocess
import sys
from pathlib import Path

import esper
import numpy as np
import pytest

from demos.catalog import DEMOS
from demos.scene import Options


def outcome(name, steps, **options):
    scene = DEMOS[name].load_scene()(Options(**options))
    scene.play(steps)
    bodies = scene.physics.bodies()
    scene.close()
    return np.hstack([bodies.position, bodies.velocity]).tobytes()


@pytest.mark.parametrize("name", DEMOS)
def test_both_grids_play_the_same_game(name):
    regular, loose = (outcome(name, 120, settings={"grid": each}) for each in ("regular", "loose"))
    assert regular == loose != outcome(name, 0)


@pytest.mark.parametrize("name", ["circles", "tiles", "missiles"])
def test_the_seed_changes_the_game(name):
    assert outcome(name, 5, count=20, seed=1) != outcome(name, 5, count=20, seed=2)


@pytest.mark.parametrize("name", DEMOS)
def test_a_closed_scene_leaves_no_world_behind(name):
    before = esper.current_world, esper.list_worlds()
    outcome(name, 1, count=5)
    assert (esper.current_world, esper.list_worlds()) == before


PLAY_EVERY_DEMO = """
import sys
import ecsphys
from demos.catalog import DEMOS

ecsphys.install()
called = set()
sys.setprofile(lambda frame, *_: called.add(frame.f_globals.get("__name__", "")))
for demo in DEMOS.values():
    scene = demo.load_scene()()
    scene.play(20)
    scene.physics.configure(grid="loose")
    scene.play(20)
    scene.close()
print(*called)
"""


def test_nothing_compiles_after_install():
    """No function of a compiler is even called, in a process that has done nothing else."""
    command, root = [sys.executable, "-c", PLAY_EVERY_DEMO], Path(__file__).parents[2]
    called = subprocess.check_output(command, cwd=root, text=True).split()
    assert "ecsphys.step.pipeline" in called
    assert [n for n in called if n.startswith(("numba", "llvmlite", "ecsphys.compiler"))] == []
