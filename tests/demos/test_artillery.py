"""The rules of the artillery demo."""

import esper
import pytest

from demos.artillery.island import SEA_LEVEL
from demos.artillery.parts import Crate, Grenade, Rock, Trooper
from demos.artillery.scene import ArtilleryScene, Controls
from ecsphys import Body, Health, Shape, Transform
from tests.helpers import get, place


@pytest.fixture
def scene(start):
    scene = start(ArtilleryScene)
    run(scene, 60)
    return scene


def run(scene, steps):
    for _ in range(steps):
        scene.step()


def test_the_crates_float_and_sleep(scene):
    run(scene, 900)
    for _, (_, body, at) in esper.get_components(Crate, Body, Transform):
        assert body.asleep and at.y == pytest.approx(SEA_LEVEL + 0.9, abs=3)


def test_a_blast_digs_hurts_and_splits_a_rock(scene):
    def rubble():
        return [shape.area for _, (_, shape) in esper.get_components(Rock, Shape)]

    before, at = rubble(), place(min(esper.get_component(Rock))[0]) - (0, 20)
    scene.blast(at)
    assert scene.dug > 1000 and scene.physics.at_point(at - (0, 30)) == []
    assert len(rubble()) > len(before) and sum(rubble()) == pytest.approx(sum(before))
    assert min(get(each, Health).points for each in scene.teams[0]) < 100


def test_a_throw_ends_the_turn(scene):
    scene.controls = Controls(charging=True)
    run(scene, 30)
    scene.controls = Controls()
    run(scene, 1)
    assert scene.active is None and len(esper.get_component(Grenade)) == 1
    while scene.team == 0 and scene.frame < 600:
        run(scene, 1)
    assert scene.active in scene.teams[1]


def test_the_rope_hauls_a_trooper_up_to_the_floating_rock(scene):
    hero = scene.active
    get(hero, Trooper).elevation = (-place(hero) + (620, 480)).angle
    scene.toggle_rope()
    scene.controls = Controls(up=1)
    run(scene, 200)
    assert scene.rope and place(hero).y > 400


@pytest.mark.parametrize("seed", [0, 1])
def test_the_bots_play_to_the_end(start, seed):
    scene = start(ArtilleryScene, seed=seed)
    while not scene.winner and scene.frame < 20_000:
        scene.play(100)
    assert scene.winner and not all(scene.teams) and scene.dug > 0
