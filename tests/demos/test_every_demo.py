import subprocess
import sys
from pathlib import Path

import esper
import numpy as np
import pytest

from demos.catalog import DEMOS
from demos.scene import Options


def outcome(name, steps, **options):
    scene = DEMOS[name].scene(Options(**options))
    scene.play(steps)
    bodies = scene.physics.bodies()
    scene.close()
    return np.hstack([bodies.position, bodies.velocity]).tobytes()


@pytest.mark.parametrize("name", DEMOS)
def test_both_grids_play_the_same_game(name):
    regular, loose = (outcome(name, 120, settings={"grid": each}) for each in ("regular", "loose"))
    assert regular == loose != outcome(name, 0)


@pytest.mark.parametrize("name", ["circles", "tiles", "missiles", "survivors"])
def test_the_seed_changes_the_game(name):
    assert outcome(name, 5, count=20, seed=1) != outcome(name, 5, count=20, seed=2)


@pytest.mark.parametrize("name", DEMOS)
def test_a_closed_scene_leaves_no_world_behind(name):
    before = esper.current_world, esper.list_worlds()
    outcome(name, 1, count=5)
    assert (esper.current_world, esper.list_worlds()) == before


PLAY_EVERY_DEMO = """
import sys
from demos.catalog import DEMOS

for demo in DEMOS.values():
    scene = demo.scene()
    scene.play(20)
    scene.physics.configure(grid="loose")
    scene.play(20)
    scene.close()
print(*sys.modules)
"""


def test_playing_imports_no_compiler_and_no_kernel():
    command, root = [sys.executable, "-c", PLAY_EVERY_DEMO], Path(__file__).parents[2]
    imported = subprocess.check_output(command, cwd=root, text=True).split()
    unwanted = ("numba", "llvmlite", "ecsphys.compiler", "ecsphys.kernels.entries")
    assert "ecsphys.step.pipeline" in imported
    assert [name for name in imported if name.startswith(unwanted)] == []
