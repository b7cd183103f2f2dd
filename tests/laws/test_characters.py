"""Fixed seeds of the characters' laws, which are held to more than those say."""

import random

import pytest

from tests.laws.laws import LAWS
from tests.laws.scenes import playing
from tests.laws.trials import scene_for


@pytest.mark.parametrize("hertz", [60, 240])
@pytest.mark.parametrize("first", [0, 25])
def test_no_body_of_a_queue_outruns_its_walkers(first, hertz):
    for seed in range(first, first + 25):
        scene = LAWS["QueuesAreAlike"].make(random.Random(f"queue {seed}"))
        fastest = max(abs(thing.walk) for thing in scene.things)
        with playing(scene) as game:
            for _ in range(hertz):
                game.step(1 / hertz)
                assert abs(game.velocities()[:, 0]).max() < 1.05 * fastest, seed


@pytest.mark.parametrize("seed", range(60))
def test_a_hero_seldom_gets_twice_as_fast_as_a_jump(seed):
    law = LAWS["NothingFlingsAHero"]
    assert law.fastest(scene_for("NothingFlingsAHero", seed, bare=True)) < 2 * law.JUMP
