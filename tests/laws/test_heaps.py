"""Nothing crosses or gains energy in heaps that are dropped, poured, stirred or ploughed."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from tests.laws.crossing import Watcher
from tests.laws.heaps import bouncy_plough, random_heap
from tests.laws.scenes import playing

RARE = [
    pytest.param(1026, id="a heavy ball presses a plank on to a rod"),
    pytest.param(2242, id="heavy capsules lever a light triangle"),
    pytest.param(1107, id="plain hooks are crushed at the foot of a pile"),
    pytest.param(2162, id="a plank is held once it is round the lip of a funnel"),
    pytest.param(3707, id="a ram slides two compounds into each other"),
    pytest.param(4266, id="a ram drives a stack of slanted planks"),
    pytest.param(3271, id="a ram jams slippery balls among heavy bouncy capsules"),
    pytest.param(4250, id="rods are crushed in a jam at the foot of a pile"),
    pytest.param(6142, id="a heavy plank sinks into a light one in a jam"),
    pytest.param(6533, id="a ram packs a long row of slippery planks"),
    pytest.param(7220, id="a ball that has been stopped is moved right through another"),
    pytest.param(7255, id="a bar packs planks against its drum"),
]
SEEDS = [*range(16), *RARE, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(16, 48))]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_two_bodies_cross(seed):
    scene = random_heap(random.Random(seed))
    with playing(scene) as game:
        watcher = Watcher(game)
        for step in range(round(scene.seconds * 60)):
            game.step()
            assert watcher.crossed_pair() is None, step


def _ploughed(seed):
    rng = random.Random(seed)
    while (scene := random_heap(rng)).things[1].vx == 0:
        pass
    dull = tuple(replace(thing, bounce=0) for thing in scene.things)
    return replace(scene, things=dull)


def _greatest_in_the_blades_frame(scene):
    """The energy, as a share of the first, and the speed of a body, in blade's speeds."""
    blade, energies, speeds = np.array([scene.things[1].vx, 0]), [], []
    with playing(scene) as game:
        heights = game.poses()[:, 1]
        for _ in range(45):
            game.step()
            squares = ((game.velocities() - blade) ** 2).sum(axis=1)
            fallen = 2 * scene.gravity * (heights - game.poses()[:, 1]).clip(0)
            energies.append(game.masses @ (squares - fallen) / game.masses.sum())
            speeds.append(squares.max())
    return max(energies) / blade[0] ** 2, math.sqrt(max(speeds)) / blade[0]


@pytest.mark.parametrize("seed", [2304, 2328, *range(6)])
def test_a_plough_gives_a_heap_no_energy_in_its_own_frame(seed):
    """In that frame only the floor does any work, and no more than its friction allows."""
    assert _greatest_in_the_blades_frame(_ploughed(seed))[0] < 1.2


@pytest.mark.parametrize("seed", [8, 14, 50, 59, 67, 73, 125, 185, 199, 216, 239, 254, 277])
def test_bounces_give_a_ploughed_heap_no_energy_and_fling_nothing(seed):
    """The speed is that of a light body with all the energy of a heavy one off the blade."""
    energy, speed = _greatest_in_the_blades_frame(bouncy_plough(random.Random(seed)))
    assert energy < 1.05
    assert speed < 2 * math.sqrt(300)


@pytest.mark.parametrize("seed", [5041, 5779])
def test_friction_that_lets_go_flings_no_light_body_out_of_a_ploughed_heap(seed):
    scene = random_heap(random.Random(seed))
    scene = replace(scene, things=tuple(replace(thing, bounce=0) for thing in scene.things))
    with playing(scene) as game:
        for step in range(45):
            game.step()
            assert np.hypot(*game.velocities().T).max() < 10 * scene.things[1].vx, step
