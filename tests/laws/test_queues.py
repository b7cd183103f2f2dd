"""Generated rows of characters and crates, in which some characters walk either way."""

import random

import numpy as np
import pytest

from tests.laws.generator import FLOOR
from tests.laws.scenes import Scene, Thing, playing

WIDTH = 28


def queue(seed):
    rng, x, things = random.Random(f"queue {seed}"), 0, []
    form = rng.choice([("box", WIDTH, 60), ("capsule", WIDTH / 2, 60)])
    for number in range(rng.randint(2, 5)):
        role = rng.choice(["character"] * 3 + ["plain", "rotating"]) if number else "character"
        mass, walk = rng.choice([1, 1, 1, 3, 20]), rng.choice([60, 180, 300])
        if role == "character":
            walk *= rng.choice([1, 0, -1, -1]) if number else 1
            things.append(Thing(form, x, 30, role=role, mass=mass, walk=walk))
        else:
            things.append(Thing(("box", WIDTH, WIDTH), x, WIDTH / 2, role=role, mass=mass))
        x += WIDTH + rng.choice([0, 0, rng.uniform(0, 30)])
    walls = [Thing(("box", 40, 400), x - WIDTH / 2 + 20, 100)] * (rng.random() < 0.3)
    return Scene((FLOOR, *walls, *things))


@pytest.mark.parametrize("hertz", [60, 240])
@pytest.mark.parametrize("first", [0, 25])
def test_no_body_of_a_queue_outruns_its_walkers_or_sinks_into_the_next(first, hertz):
    for seed in range(first, first + 25):
        scene = queue(seed)
        fastest = max(abs(thing.walk) for thing in scene.things)
        with playing(scene) as game:
            for _ in range(hertz):
                game.step(1 / hertz)
                assert abs(game.velocities()[:, 0]).max() < 1.05 * fastest, seed
                assert np.diff(game.poses()[:, 0]).min() > WIDTH - 1.5, seed
