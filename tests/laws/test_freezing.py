"""Bodies that holding has stopped get moving again."""

from dataclasses import replace

import numpy as np
import pytest

from tests.laws.scenes import playing
from tests.laws.trials import scene_for


def longest_wait(scene):
    """The most steps in a row for which any body has stood still although it had speed."""
    longest = waited = 0
    with playing(scene) as game:
        before = game.poses()
        for _ in range(round(scene.seconds * 60)):
            game.step()
            poses = game.poses()
            is_still = abs(poses - before).max(axis=1, initial=0) < 1e-6
            is_waiting = is_still & (np.hypot(*game.velocities().T) > 100)
            waited, before = (waited + 1) * is_waiting, poses
            longest = max(longest, waited.max(initial=0))
    return longest


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("ElasticKeepsEnergy", 582191, id="a linkage's part spins too fast to sweep"),
        pytest.param("ThingsComeToRest", 580505, id="two pairs take turns to hold a mechanism"),
    ],
)
def test_a_mechanism_that_is_held_moves_again(name, seed):
    assert longest_wait(replace(scene_for(name, seed), seconds=10)) < 30


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("ElasticKeepsEnergy", 591070, id="a hook spins too fast for its hit to tell"),
        pytest.param("ElasticKeepsEnergy", 591756, id="two light rods whirl round each other"),
        pytest.param("NoFreeEnergy", 590264, id="a plank rattles under a heavy capsule"),
        pytest.param("NoFreeEnergy", 590273, id="a hook rattles between a capsule and a wall"),
    ],
)
def test_bodies_that_rattle_on_each_other_move_again(name, seed):
    assert longest_wait(replace(scene_for(name, seed, bare=True), seconds=4)) < 20
