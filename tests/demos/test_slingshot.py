import esper
import numpy as np

from demos.slingshot.scene import PLANK, POST, Part, SlingshotScene
from ecsphys import Body, Shape, TargetJoint, Transform, Vec2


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


def wait(scene, steps):
    for _ in range(steps):
        scene.step()


def test_the_towers_fall_asleep(start):
    scene = start(SlingshotScene)
    assert len(scene.physics.sleepers()) == 0
    wait(scene, 180)
    assert scene.physics.sleepers().tolist() == scene.physics.bodies().entity.tolist()


def test_a_shot_wakes_only_the_tower_that_it_hits_and_the_rubble_sleeps_again(start):
    scene = start(SlingshotScene)
    wait(scene, 180)
    found = esper.get_components(Part, Transform, Body)
    pieces = [(at.x, body) for _, (part, at, body) in found if part in (POST, PLANK)]
    scene.shoot(Vec2(-90, 0).rotated(0.25))
    for _ in range(60):
        scene.step()
        if not all(body.asleep for _, body in pieces):
            break
    assert not any(body.asleep for x, body in pieces if x < 840)
    assert all(body.asleep for x, body in pieces if x > 1000)
    wait(scene, 1800)
    assert all(body.asleep for _, (_, body) in esper.get_components(Part, Body))


def test_a_sleeping_tower_falls_when_its_posts_break(start):
    scene = start(SlingshotScene)
    wait(scene, 180)
    pieces = esper.get_components(Part, Transform)
    planks = [(at, at.y) for _, (part, at) in pieces if part is PLANK and at.x < 840]
    for entity, (part, at) in pieces:
        if part is POST and at.x < 840 and at.y < planks[0][1]:
            esper.delete_entity(entity)
    wait(scene, 60)
    assert [at.y < y - 20 for at, y in planks] == [True] * 3


def test_a_dragged_piece_wakes_follows_and_falls_when_let_go(start):
    scene = start(SlingshotScene)
    wait(scene, 180)
    (ball,) = scene.physics.at_point((790, 410))
    at = esper.component_for_entity(ball, Transform)
    assert scene.dragger.grab(at.position)
    scene.dragger.move(Vec2(600, 550))
    wait(scene, 120)
    assert (at.position - (600, 550)).length < 3
    scene.dragger.release()
    wait(scene, 30)
    assert at.y < 500


def test_air_terrain_and_kinematic_bodies_are_not_grabbed(start):
    scene = start(SlingshotScene)
    esper.create_entity(Transform(400, 500), Shape.circle(20), Body(kinematic=True))
    for point in (Vec2(300, 400), Vec2(300, 60), Vec2(400, 500)):
        assert not scene.dragger.grab(point)
    assert esper.get_component(TargetJoint) == []


def test_a_second_grab_lets_go_of_the_first(start):
    scene = start(SlingshotScene)
    assert scene.dragger.grab(Vec2(790, 410)) and scene.dragger.grab(Vec2(868, 184))
    held = [joint.b for _, joint in esper.get_component(TargetJoint)]
    assert held == scene.physics.at_point((868, 184))


def test_a_piece_may_break_while_it_is_held(start):
    scene = start(SlingshotScene)
    assert scene.dragger.grab(Vec2(790, 410))
    scene.dragger.move(Vec2(500, 500))
    wait(scene, 60)
    assert scene.breaking.broken == []
    scene.dragger.move(Vec2(500, 0))
    wait(scene, 60)
    assert len(scene.breaking.broken) == 1 and scene.dragger.joint is None
    scene.dragger.release()
    assert esper.get_component(TargetJoint) == []
