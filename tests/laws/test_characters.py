"""Fixed seeds of the characters' laws, which are held to more than those say."""

import random

import esper
import pytest

from ecsphys import Character
from tests.laws.generator import FLOOR, some
from tests.laws.laws import LAWS
from tests.laws.scenes import Scene, Thing, playing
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


def _brawl(rng):
    """Characters of any mass among planks, balls and crates. It gives how many they are, too."""
    things = [FLOOR, *(Thing(("box", 100, 3000), x, 1400) for x in (-200, 200))]
    for number in range(rng.randint(0, 3)):
        size = rng.choice([8, 16, 30])
        form = rng.choice([("circle", size), ("box", 2 * size, 2 * size), ("box", 100, 6)])
        x, role = some(rng, -90, 90), rng.choice(["rotating", "plain"])
        things.append(Thing(form, x, 35 + 65 * number, role=role, mass=rng.choice([1, 5, 20])))
    for number in range(count := rng.randint(2, 4)):
        form, mass = rng.choice([("capsule", 15, 60), ("box", 24, 50)]), rng.choice([1, 1, 5, 70])
        things.append(Thing(form, 70 * number - 110, 260, role="character", mass=mass))
    return Scene(tuple(things), 1000), count


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(271, id="a heavy one pushes another along a light plank"),
        pytest.param(38, id="two heavy ones push each other on a light plank"),
        pytest.param(2325, id="a plank comes loose under one that has long been pushed"),
        pytest.param(2538, id="a plank under two comes off a wall"),
        pytest.param(581, id="a light one is squeezed between a wall and a tilted crate"),
        pytest.param(1498, id="one stands on a ball that whirls"),
        *range(20),
    ],
)
def test_no_brawler_gets_five_times_as_fast_as_it_runs(seed):
    rng = random.Random(seed)
    hertz = rng.choice([30, 60, 60, 240])
    scene, count = _brawl(rng)
    with playing(scene) as game:
        bodies, characters = game.bodies[-count:], game.entities[-count:]
        for _ in range(8):
            game.walkers = [(rng.choice([0, 250, -250]), body) for body in bodies]
            for character in (esper.component_for_entity(each, Character) for each in characters):
                if rng.random() < 0.3 and character.on_floor:
                    character.jump(500)
            for _ in range(hertz // 2):
                before = game.poses()[-count:, 0]
                game.step(1 / hertz)
                assert abs(game.poses()[-count:, 0] - before).max() * hertz < 1250
                assert max(max(abs(body.vx), body.vy) for body in bodies) < 1250
