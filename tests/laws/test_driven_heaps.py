"""Generated heaps whose bodies are steered at one point of a wall, as a game steers a horde."""

import itertools
import random

import numpy as np
import pytest

from ecsphys import Vec2, collide
from tests.laws.crossing import thickness_of
from tests.laws.generator import inside, random_body, random_room, scatter, with_material
from tests.laws.scenes import Scene, playing

HALF = 80


def lasting_overlap(seed, steered):
    """The deepest that any pair stays for five steps, as a share of the thinner body."""
    rng = random.Random(seed)
    roles = rng.choice([("plain",), ("rotating",), ("plain", "rotating")])
    bodies = [
        with_material(rng, random_body(rng, roles, 0, (8, 20)), (0, 0, 0.5, 0.8), (0, 0.5))
        for _ in range(rng.randint(3, 7))
    ]
    things = *random_room(rng, HALF), *scatter(rng, bodies, *inside(HALF))
    scene = Scene(things, rng.choice([0, 0, 900]))
    shares = []
    with playing(scene) as game:
        pairs = list(itertools.combinations(zip(game.shapes, game.places, strict=True), 2))
        thinner = [min(thickness_of(a[0]), thickness_of(b[0])) for a, b in pairs]
        for _ in range(120):
            steered(game)
            game.step()
            overlaps = (collide(*a, *b) for a, b in pairs)
            shares.append(np.divide([each.depth if each else 0 for each in overlaps], thinner))
    return np.lib.stride_tricks.sliding_window_view(shares, 5, axis=0).min(axis=-1).max()


@pytest.mark.parametrize(
    ("seed", "speed", "goal", "first"),
    [
        pytest.param(570, 500, (90, -10), -1, id="a body walks into one that is held"),
        pytest.param(909, 250, (90, 80), 0, id="thin bodies slide along a wall into each other"),
        pytest.param(178, 250, (-90, -10), 0, id="so do some with no bounce"),
        pytest.param(213, 250, (90, -10), 0, id="a thin body is wedged among heavy ones"),
        pytest.param(761, 500, (90, -10), 0, id="the paths of two that overlap part"),
        pytest.param(576, 500, (90, 80), 0, id="a light rod is held among heavy bodies"),
        pytest.param(812, 100, (90, 80), 0, id="a light body is pushed at a bouncy one"),
    ],
)
def test_no_two_bodies_stay_deep_in_each_other(seed, speed, goal, first):
    def steered(game):
        for body, place in list(zip(game.bodies, game.places, strict=True))[first:]:
            body.velocity = (Vec2(*goal) - place.position).normalized() * speed

    assert lasting_overlap(seed, steered) < 0.3
