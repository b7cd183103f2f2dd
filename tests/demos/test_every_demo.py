import esper
import numpy as np
import pytest
from numba.core import event

import ecsphys
from demos.catalog import DEMOS
from demos.scene import Options
from ecsphys.kernels.runtime.compiler import FUNCTIONS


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


def test_nothing_compiles_after_install():
    ecsphys.install()
    before = {name: (each.result, each.signature) for name, each in FUNCTIONS.items()}
    with event.install_recorder("numba:compile") as recorder:
        for demo in DEMOS.values():
            scene = demo.load_scene()()
            scene.play(150)
            scene.physics.configure(grid="loose")
            scene.play(150)
            scene.close()
    assert not recorder.buffer
    assert before and before.keys() == FUNCTIONS.keys()
    for name, (result, signature) in before.items():
        assert FUNCTIONS[name].result is result and FUNCTIONS[name].signature is signature
