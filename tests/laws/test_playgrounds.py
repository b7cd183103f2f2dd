"""Generated games, in which a heavy hero runs and jumps among loose bodies of any mass."""

import random

import pytest

from ecsphys import Body, Character, Shape
from tests.helpers import block, place, spawn, start, step

RUN, JUMP = 250, 500


def _scatter(rng):
    for number in range(rng.randint(2, 9)):
        size = rng.choice([4, 8, 16, 30])
        shape = rng.choice([Shape.circle(size), Shape.box(2 * size, 2 * size), Shape.box(100, 6)])
        body = Body(mass=rng.choice([0.3, 1, 5, 20, 70]), rotates=rng.random() < 0.8)
        spawn(shape, rng.uniform(-230, 230), 40 + 65 * number, body)


def _fastest(rng, hertz):
    """Of the hero, sideways or upwards."""
    body, character = Body(mass=70), Character(step_height=rng.choice([0, 12]))
    hero = spawn(rng.choice([Shape.capsule(15, 60), Shape.box(24, 50)]), 0, 260, body, character)
    fastest = 0
    for _ in range(12):
        vx = rng.choice([0, RUN, -RUN, RUN, -RUN])
        if rng.random() < 0.3 and character.on_floor:
            character.jump(JUMP)
        for _ in range(hertz // 2):
            body.vx, before = vx, place(hero).x
            step(1, 1 / hertz)
            fastest = max(fastest, abs(place(hero).x - before) * hertz, body.vy)
    return fastest


@pytest.mark.parametrize("seed", range(60))
def test_no_loose_body_flings_a_hero(grid, seed):
    rng, hertz = random.Random(f"playground {seed}"), (30, 60, 240)[seed % 3]
    start(grid, gravity=(0, -1000))
    for sides in ((-450, 450, -100, 0), (-400, -300, 0, 900), (300, 400, 0, 900)):
        block(*sides, friction=0.5)
    _scatter(rng)
    step(2 * hertz, 1 / hertz)
    assert _fastest(rng, hertz) < 2 * JUMP
