import math

import esper
import pytest

from demos.car.course import BANKS, FLAGS, JIB_TIP, PLAIN, PLATEAU, SHAFT, WATER
from demos.car.crane import LINK_LENGTH, LINKS, RADIUS
from demos.car.lift import MIDDLE, RISE
from demos.car.scene import CRANE_FLAG, LIFT_FLAG, MOST_WEIGHTS, CarScene
from demos.car.vehicle import TRAVEL
from ecsphys import Body, Transform, Vec2

MIDSPAN = (BANKS[0] + BANKS[1]) / 2


@pytest.fixture
def scene(start):
    return start(CarScene)


def wait(scene, steps):
    for _ in range(steps):
        scene.step()


def carry(scene, place, angle=0.0):
    """Teleports the car and its passenger as one."""
    origin = scene.car.at.position
    for entity in scene.car.entities + scene.passenger.entities:
        if at := esper.try_component(entity, Transform):
            at.position = place + (at.position - origin).rotated(angle)
            at.angle += angle


def place_of(entity):
    return esper.component_for_entity(entity, Transform).position


def start_at(scene, flag):
    scene.flag = flag
    scene.recover()


def test_autoplay_finishes_with_one_car_and_every_joint_holding(scene):
    car, hinges = scene.car, scene.passenger.hinges + scene.bridge.hinges
    tilts, bends = [], []
    for _ in range(500):
        scene.play(5)
        tilts.append(scene.see_saw.angle)
        bends.append(scene.passenger.hinges[0].angle)
        assert max((a - b).length for a, b in (hinge.anchors for hinge in hinges)) < 4
        assert all(TRAVEL[0] - 4 < axle.translation < TRAVEL[1] + 4 for axle in car.axles)
        for hinge in scene.passenger.hinges:
            assert hinge.limits[0] - 0.3 < hinge.angle < hinge.limits[1] + 0.3
        if scene.finished:
            break
    assert scene.finished and scene.car is car
    assert not scene.bridge.broken and not scene.passenger.belt.broken
    assert min(tilts) < -0.3 and abs(tilts[-1]) < 0.05
    assert max(bends) - min(bends) > 0.2
    seconds = scene.seconds
    scene.play(30)
    assert scene.seconds == seconds > 10


def test_it_rests_on_its_springs_and_the_clock_waits(scene):
    wait(scene, 180)
    assert scene.car.body.velocity.length < 1 and scene.seconds == 0
    assert all(1 < axle.translation < TRAVEL[1] - 2 for axle in scene.car.axles)


@pytest.mark.parametrize("throttle", [-1, 1])
def test_it_drives_both_ways_coasts_and_brakes(scene, throttle):
    car = scene.car
    wait(scene, 30)
    car.throttle = throttle
    wait(scene, 25)
    car.throttle = 0
    wait(scene, 15)
    assert car.body.vx * throttle > 100
    car.braking = True
    wait(scene, 30)
    assert abs(car.body.vx) < 30


def test_a_dropped_weight_breaks_the_bridge_and_recovering_mends_it(scene):
    wait(scene, 60)
    assert not scene.bridge.broken
    scene.drop_weight(MIDSPAN + Vec2(0, 150))
    wait(scene, 180)
    assert len(scene.snaps) == sum(hinge.broken for hinge in scene.bridge.hinges) > 0
    assert esper.component_for_entity(scene.weights[0], Transform).y < WATER
    assert "bridge broken" in scene.status()
    scene.recover()
    wait(scene, 60)
    assert not scene.bridge.broken and scene.weights == []


@pytest.mark.parametrize(("height", "breaks"), [(10, False), (450, True)])
def test_only_a_hard_landing_breaks_the_bridge(scene, height, breaks):
    wait(scene, 30)
    car = scene.car
    carry(scene, MIDSPAN + Vec2(0, height))
    wait(scene, 300)
    assert bool(scene.snaps) == breaks
    assert (scene.car is not car) == breaks
    assert scene.car.at.x == pytest.approx(FLAGS[2].x if breaks else MIDSPAN.x, abs=100)


def test_a_crash_on_the_roof_snaps_the_belt_and_recovering_rights_the_car(scene):
    wait(scene, 1)
    count = len(list(esper.get_entities()))
    carry(scene, FLAGS[0] + (0, 500), math.pi)
    wait(scene, 30)
    assert "flipped" in scene.status()
    wait(scene, 90)
    assert scene.passenger.belt.broken and scene.snaps == []
    scene.recover()
    wait(scene, 60)
    assert abs(scene.car.at.angle) < 0.1 and not scene.passenger.belt.broken
    assert len(list(esper.get_entities())) == count


def test_weights_need_room_and_are_few(scene):
    scene.drop_weight(Vec2(400, 100))
    assert scene.weights == []
    before = len(scene.physics.bodies().entity)
    for place in range(MOST_WEIGHTS + 2):
        scene.drop_weight(Vec2(400 + 100 * place, 900))
    assert len(scene.physics.bodies().entity) == before + MOST_WEIGHTS


def test_recovering_takes_the_car_out_of_the_hand(scene):
    assert scene.dragger.grab(scene.car.at.position)
    scene.dragger.move(FLAGS[0] + (0, 300))
    wait(scene, 60)
    assert scene.car.at.y > FLAGS[0].y + 250
    scene.recover()
    wait(scene, 30)
    assert scene.dragger.joint is None and scene.car.at.y < FLAGS[0].y + 60


def test_the_fine_chain_holds_the_heavy_ball_through_a_swing(scene):
    crane = scene.crane
    ball, link = (esper.component_for_entity(each, Body) for each in (crane.ball, crane.links[0]))
    assert ball.mass > 500 * link.mass
    crane.release()
    reaches, loads = [], []
    for _ in range(400):
        scene.step()
        assert max((a - b).length for a, b in (hinge.anchors for hinge in crane.hinges)) < 0.1
        reaches.append((place_of(crane.ball) - JIB_TIP).length)
        loads.append(crane.hinges[0].force)
    assert max(reaches) == pytest.approx(LINKS * LINK_LENGTH + RADIUS, abs=0.5)
    assert max(loads) > 2 * ball.mass * 900


def test_passing_the_flag_wrecks_the_tower_and_the_ball_is_hauled_back(scene):
    held, standing = place_of(scene.crane.ball), [place_of(block) for block in scene.tower]

    def moved():
        return [(place_of(b) - at).length for b, at in zip(scene.tower, standing, strict=True)]

    start_at(scene, LIFT_FLAG)
    wait(scene, 120)
    assert max(moved()) < 1 and scene.crane.ready
    carry(scene, FLAGS[CRANE_FLAG] + (10, 42))
    wait(scene, 120)
    assert not scene.crane.ready
    wait(scene, 360)
    assert sum(distance > 100 for distance in moved()) >= 8
    assert max(place_of(block).y for block in scene.tower) < PLATEAU + 100
    assert scene.crane.ready and (place_of(scene.crane.ball) - held).length < 10


def test_the_lift_raises_a_parked_car_and_comes_down_when_it_has_left(scene):
    lift, high = scene.lift, place_of(scene.lift.counterweight).y
    wait(scene, 60)
    assert lift.rails.translation == pytest.approx(0, abs=0.5)
    carry(scene, Vec2(MIDDLE, PLAIN + 42))
    wait(scene, 150)
    assert scene.car.at.y > PLATEAU + 25
    assert place_of(lift.counterweight).y == pytest.approx(high - RISE, abs=0.5)
    scene.car.throttle = 0.3
    wait(scene, 240)
    assert scene.car.at.x > SHAFT[1] + 200 and scene.car.at.y > PLATEAU
    assert lift.rails.translation == pytest.approx(0, abs=4)


def test_the_lift_hangs_on_its_pulley(scene):
    carry(scene, Vec2(MIDDLE, PLAIN + 42))
    wait(scene, 150)
    assert scene.lift.at_top
    scene.lift.rope.break_force = 1
    wait(scene, 90)
    assert scene.car.at.y < PLAIN + 60


def test_driving_against_the_cliff_does_not_wedge_the_lift(scene):
    start_at(scene, LIFT_FLAG)
    scene.car.throttle = 1
    wait(scene, 360)
    assert scene.flag >= CRANE_FLAG
