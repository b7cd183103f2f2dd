"""Colours are kept by id, and ids are used again."""

import io

import esper
import numpy as np

from ecsphys.drawing import Tint
from ecsphys.drawing.colors import OwnColors, packed
from tests.helpers import circle, spawn, start

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def drawn(physics, colors):
    entities = physics.shapes().entity
    return colors.over(entities, np.zeros(len(entities), np.uint32)).tolist()


def test_a_restore_keeps_chosen_colours_but_gives_none_to_a_new_entity_with_an_old_id():
    colors = OwnColors(physics := start())
    kept, revived = spawn(circle(1), 0, 0), spawn(circle(1), 9, 0)
    colors.set(kept, RED)
    colors.set(revived, GREEN)
    snapshot = physics.snapshot()
    esper.delete_entity(revived)
    colors.set(undone := spawn(circle(1), 20, 0), RED)
    assert drawn(physics, colors) == [packed(RED)] * 2
    physics.restore(snapshot)
    assert spawn(circle(1), 20, 0, Tint(*BLUE)) == undone
    assert drawn(physics, colors) == [packed(RED), packed(GREEN), packed(BLUE)]


def test_after_a_load_entities_have_their_saved_tints():
    colors = OwnColors(physics := start())
    entity = spawn(circle(1), 0, 0, Tint(*BLUE))
    physics.save(file := io.BytesIO())
    colors.set(entity, RED)
    assert drawn(physics, colors) == [packed(RED)]
    physics.load(io.BytesIO(file.getvalue()))
    assert drawn(physics, colors) == [packed(BLUE)]


def test_colouring_a_burst_of_entities_between_two_frames_takes_linear_work(monkeypatch):
    colors, looks, real = OwnColors(physics := start()), [], esper.try_component
    monkeypatch.setattr(esper, "try_component", lambda *asked: looks.append(1) or real(*asked))
    for number in range(3000):
        colors.set(spawn(circle(1), 9 * number, 0), RED)
    assert len(looks) < 10 * 3000
    assert drawn(physics, colors) == [packed(RED)] * 3000
