"""A quick set of seeds for each law. `python -m tests.laws` tries many fresh ones."""

from dataclasses import replace

import pytest

from tests.laws.crossing import Watcher
from tests.laws.generator import FLOOR
from tests.laws.laws import LAWS
from tests.laws.scenes import Scene, Thing, playing
from tests.laws.trials import CHAOTIC, report, scene_for, shrunk, verdict

RUN = 25
FIRST_SEEDS = [0, *(pytest.param(first, marks=pytest.mark.slow) for first in (25, 50, 75))]


@pytest.mark.parametrize("first", FIRST_SEEDS)
@pytest.mark.parametrize("name", LAWS)
def test_a_law_holds(name, first):
    seeds = range(first, first + RUN)
    verdicts = [verdict(name, scene_for(name, seed)) for seed in seeds]
    for seed, found in zip(seeds, verdicts, strict=True):
        assert found in (None, CHAOTIC), report(name, seed)
    assert verdicts.count(CHAOTIC) < RUN / 3


def test_a_seed_always_gives_the_same_scene():
    assert all(scene_for(name, 7) == scene_for(name, 7) != scene_for(name, 8) for name in LAWS)


BALL = Thing(("circle", 5), y=40, role="rotating")


@pytest.mark.parametrize(
    ("name", "things", "message"),
    [
        ("NothingCrosses", [replace(BALL, vx=900)], "leaves the room"),
        ("SeamsDontExist", [FLOOR, replace(FLOOR, y=-19), BALL], "the seams move"),
        ("PartingGivesNoSpeed", [replace(BALL, spin=1)], "left with"),
        ("NoFreeEnergy", [FLOOR, replace(BALL, bounce=1.1)], "has risen"),
        ("ElasticKeepsEnergy", [FLOOR, replace(BALL, bounce=0.9)], "of its start"),
        ("NoBootstraps", [FLOOR, replace(BALL, vx=100)], "the momentum changes"),
        ("ThingsComeToRest", [FLOOR, replace(BALL, bounce=1)], "awake"),
    ],
)
def test_a_check_fails_on_a_scene_that_its_law_is_not_for(name, things, message):
    assert message in verdict(name, Scene(tuple(things)))


def test_the_watcher_sees_two_bodies_swap_sides():
    with playing(Scene((BALL, replace(BALL, x=20)), gravity=0)) as game:
        watcher = Watcher(game)
        game.places[0].x = 9
        assert watcher.crossed_pair() is None
        game.places[0].x = 31
        assert watcher.crossed_pair() == (0, 1)


def test_a_failure_shrinks_to_the_body_that_causes_it():
    others = [replace(BALL, x=40 * n, spin=3, mass=7) for n in range(1, 5)]
    scene = Scene((FLOOR, *others, replace(BALL, bounce=1.5, vx=-20, mass=50)))
    small = shrunk(scene, lambda each: verdict("NoFreeEnergy", each) is not None)
    assert small.things == (FLOOR, replace(BALL, bounce=1.5))
