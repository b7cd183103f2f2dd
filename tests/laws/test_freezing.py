"""A mechanism that holding has stopped gets moving again."""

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
