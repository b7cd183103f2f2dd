"""The digests' scenes end with their stored bits, however often they are saved or rolled back."""

import io
import itertools

import esper
import pytest

from ecsphys import Body, Shape, Transform
from tests.digests import scenes
from tests.digests.test_digests import STORED


def reload(physics):
    physics.save(file := io.BytesIO())
    esper.clear_database()
    physics.load(io.BytesIO(file.getvalue()))


def wreck_and_restore(physics):
    snapshot = physics.snapshot()
    for entity in list(esper.get_entities())[::2]:
        esper.delete_entity(entity)
    for _, transform in esper.get_component(Transform):
        transform.x += 3
    esper.create_entity(Transform(), Shape.circle(30), Body())
    physics.bodies()
    esper.clear_dead_entities()
    physics.restore(snapshot)


def disturbed_digest(name, disturb, monkeypatch):
    """It disturbs before a step, when the scene's own changes are pending."""
    plain, count = scenes.Digest.step, itertools.count()

    def step(digest, steps=1, dt=1 / 60):
        for _ in range(steps):
            if next(count) % 13 == 5:
                disturb(digest.physics)
            plain(digest, 1, dt)

    monkeypatch.setattr(scenes.Digest, "step", step)
    found = scenes.digest_of(name)
    assert next(count) > 13
    return found


NAMES = ["chaos", "tiles", "characters", "projectiles", "interference", "tumbling", "machines"]


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_goes_on_the_same_from_a_save(name, monkeypatch):
    assert disturbed_digest(name, reload, monkeypatch) == STORED[name]


@pytest.mark.parametrize("name", NAMES)
def test_a_scene_goes_on_the_same_from_a_restore(name, monkeypatch):
    assert disturbed_digest(name, wreck_and_restore, monkeypatch) == STORED[name]
