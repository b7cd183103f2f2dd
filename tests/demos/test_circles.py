import numpy as np
import pytest

from demos.circles.scene import BOTTOM, LEFT, RIGHT, TOP, CirclesScene
from ecsphys import Vec2


def circles(scene):
    bodies = scene.physics.bodies()
    chosen = np.isin(bodies.entity, scene.circles)
    return bodies.position[chosen], np.hypot(*bodies.velocity[chosen].T)


def assert_none_escaped(scene):
    places, _ = circles(scene)
    assert len(places) == len(scene.circles)
    assert (places > (LEFT, BOTTOM)).all() and (places < (RIGHT, TOP)).all()
    assert not any(set(scene.physics.at_point(at)) & set(scene.obstacles) for at in places)


def test_two_thousand_circles_keep_bouncing_inside_the_arena(start):
    scene = start(CirclesScene)
    assert len(scene.circles) == 2000
    scene.play(240)
    assert_none_escaped(scene)
    assert circles(scene)[1].mean() == pytest.approx(100, rel=0.2)


def test_gravity_piles_them_up_and_its_end_frees_them(start):
    scene = start(CirclesScene, count=400)
    scene.toggle_gravity()
    scene.play(360)
    assert_none_escaped(scene)
    assert np.median(circles(scene)[0][:, 1]) < BOTTOM + 30
    scene.toggle_gravity()
    scene.play(180)
    assert np.median(circles(scene)[0][:, 1]) > BOTTOM + 80


def test_a_click_adds_circles_only_where_there_is_room(start):
    scene = start(CirclesScene, count=0)
    scene.burst(Vec2(-500, 300))
    assert not scene.circles
    scene.burst(Vec2(LEFT + 20, BOTTOM + 20))
    scene.burst(Vec2(970, 230))
    assert len(scene.circles) > 5
    assert_none_escaped(scene)
