"""Bodies that skid along a floor into others. Few of the laws' scenes start on the ground."""

import random
from dataclasses import replace

import numpy as np
import pytest

from ecsphys import Vec2
from tests.laws.crossing import Watcher
from tests.laws.generator import FLOOR, random_body, some, with_material
from tests.laws.scenes import Scene, Thing, playing

FLOORS = (
    FLOOR,
    Thing(("segment", (-4000, 0), (4000, 0), 0)),
    Thing(("tiles", (("FULL",) * 200,), 32), -3200, -32),
)


def skid(rng):
    roles, things = rng.choice([("plain",), ("rotating",), ("plain", "rotating")]), []
    for number in range(rng.randint(2, 3)):
        body = with_material(rng, random_body(rng, roles), (0, 0, 0.5), (0, 0.5))
        pieces = body.shape().pieces
        low = min(
            Vec2(*at).rotated(body.angle).y - grown for points, grown in pieces for at in points
        )
        x = 110 * number + some(rng, 0, 10)
        things.append(replace(body, x=x, y=-low, vx=0 if number else rng.choice([300, 900, 2000])))
    return Scene((replace(rng.choice(FLOORS), friction=rng.choice([0, 0.1])), *things))


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_none_crosses_or_stands_still_for_a_step_with_its_speed_unspent(first):
    for seed in range(first, first + 50):
        with playing(skid(random.Random(seed))) as game:
            watcher = Watcher(game)
            for step in range(45):
                places, velocities = watcher.poses[:, :2], game.velocities()
                game.step()
                assert watcher.crossed_pair() is None, (seed, step)
                speeds = np.hypot(*velocities.T)
                kept = np.hypot(*(game.velocities() - velocities).T) < 0.1 * speeds
                stood = np.hypot(*(watcher.poses[:, :2] - places).T) * 60 < 0.1 * speeds
                assert not (kept & stood & (speeds > 200)).any(), (seed, step)
