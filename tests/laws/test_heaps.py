"""Nothing crosses in generated heaps that are dropped, poured, stirred or ploughed."""

import random

import pytest

from tests.laws.crossing import Watcher
from tests.laws.heaps import random_heap
from tests.laws.scenes import playing

SEEDS = [*range(16), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(16, 48))]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_two_bodies_cross(seed):
    scene = random_heap(random.Random(seed))
    with playing(scene) as game:
        watcher = Watcher(game)
        for step in range(round(scene.seconds * 60)):
            game.step()
            assert watcher.crossed_pair() is None, step
