"""A quick set of seeds for each law. `python -m tests.laws` tries many fresh ones."""

from dataclasses import replace

import pytest

from tests.laws.crossing import Watcher
from tests.laws.generator import FLOOR
from tests.laws.laws import LAWS
from tests.laws.scenes import Scene, Thing, Tie, playing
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


def test_a_gap_is_seen_between_joints_that_contradict_each_other():
    ties = Tie("weld", None, 0, ((0, 40),)), Tie("slider", None, 0, ((0, 40),), limits=(5, 9))
    assert "has a gap" in verdict("JointsHold", Scene((BALL,), ties=ties))


def test_welded_parts_are_seen_to_differ_from_a_whole_that_a_spring_holds():
    """A spring is tuned by the mass of its own end, which is less for a part."""
    parts = (("box", 20, 20), (10, 0)), (("box", 20, 20), (70, 0))
    things = FLOOR, Thing(("compound", *parts), y=200, role="rotating")
    spring = Tie("hinge", None, 1, ((0, 200),), hertz=3)
    assert "from its place" in verdict("WeldedIsWhole", Scene(things, ties=(spring,)))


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


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("NothingCrosses", 20632, id="a compound is touched through a thin wall"),
        pytest.param("ElasticKeepsEnergy", 20177, id="a plain body clips the corners of tiles"),
        pytest.param("RollbackIsExact", 3437, id="a held mechanism goes back along a curve"),
        pytest.param("RollbackIsExact", 1442, id="a joint's anchor is a negative zero"),
    ],
)
def test_a_law_holds_in_a_rare_scene(name, seed):
    assert verdict(name, scene_for(name, seed)) is None
