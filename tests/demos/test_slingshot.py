import numpy as np

from demos.slingshot.scene import SlingshotScene


def test_the_towers_stand_until_they_are_shot(start):
    scene = start(SlingshotScene)
    before = scene.physics.bodies()
    for _ in range(600):
        scene.step()
    assert np.abs(scene.physics.bodies().position - before.position).max() < 0.5
    assert scene.breaking.broken == []


def test_shots_topple_and_break_them(start):
    scene = start(SlingshotScene)
    scene.play(600)
    assert len(scene.breaking.broken) > 3
    assert (np.abs(scene.physics.bodies().angle) > 1).sum() > len(scene.shots) + 5
