"""Contacts, bounces and sensors see a whole mechanism."""

import math

import pytest
from pytest import approx

from ecsphys import (
    Body,
    Damage,
    DistanceJoint,
    GearJoint,
    Health,
    PulleyJoint,
    RevoluteJoint,
    Shape,
    WeldJoint,
)
from tests.helpers import (
    block,
    box,
    circle,
    floor,
    get,
    join,
    place,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.joints.rigs import DOWN, any_rate, frames, ghost, play, weight

DOOR = (100**2 + 6**2) / 12 + 50**2
"""The inertia about its end of a 100 × 6 door of mass 1."""


@any_rate
@pytest.mark.parametrize("mass", [1, 50])
def test_a_welded_pair_rebounds_as_one_body(rate, mass):
    start(gravity=DOWN)
    floor()
    ball = tumbler(circle(10, bounce=0.9), 0, 210)
    join(WeldJoint(ball, tumbler(circle(5), 0, 225, mass=mass), (0, 220)))
    play(0.8, rate)
    assert max(place(ball).y for _ in frames(0.8, rate)) - 10 == approx(200 * 0.9**2, rel=0.04)


@any_rate
@pytest.mark.parametrize("bounce", [0.5, 1])
def test_a_door_rebounds_from_a_post_by_its_bounce(rate, bounce):
    start()
    door = tumbler(box(100, 6, bounce=bounce), 50, 0, 0, -150, spin=-3)
    join(RevoluteJoint(None, door, (0, 0)))
    spawn(circle(5), 80, -40)
    play(0.5, rate)
    assert spin(door) == approx(3 * bounce, rel=0.02)


@any_rate
@pytest.mark.parametrize("reach", [30, 90])
@pytest.mark.parametrize("geared", [0, 1])
def test_a_ball_rebounds_from_a_door_by_the_inertia_about_its_hinge(rate, reach, geared):
    start()
    door = tumbler(box(100, 6), 50, 0)
    join(RevoluteJoint(None, door, (0, 0)))
    if geared:
        flywheel = tumbler(ghost(Shape.circle, 20), -50, 0, mass=2)
        join(RevoluteJoint(None, flywheel, (-50, 0)))
        join(GearJoint(door, flywheel, -3))
    ball = tumbler(circle(5, bounce=1), reach, 25, 0, -200, mass=0.25)
    play(0.2, rate)
    inertia = DOOR + geared * 3**2 * 2 * 20**2 / 2
    impulse = 2 * 200 / (1 / 0.25 + reach**2 / inertia)
    assert spin(door) == approx(-impulse * reach / inertia, rel=0.02)
    assert velocity(ball).y == approx(impulse / 0.25 - 200, abs=4)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize(("way", "moved"), [(1, 1), (-1, 4)], ids=["slack", "taut"])
@pytest.mark.parametrize("kind", ["rope", "pulley"])
def test_a_hit_feels_the_far_end_of_a_rope_only_if_it_pulls(kind, way, moved, rotates):
    start()
    near = spawn(circle(5), 0, -100, Body(rotates=rotates))
    if kind == "rope":
        join(DistanceJoint(near, weight(0, 0, 3), (0, -100), (0, 0), limits=(0, 100)))
    else:
        join(PulleyJoint(near, weight(50, -99, 3), (0, -100), (50, -99), (0, 0), (50, 0)))
    ball = spawn(circle(5, bounce=1), 0, -100 - 25 * way, Body(0, 200 * way, rotates=rotates))
    play(0.2)
    after = 200 * way * (1 - moved) / (1 + moved), 400 * way / (1 + moved)
    assert (velocity(ball).y, velocity(near).y) == approx(after, abs=2)


def test_newtons_cradle_hands_its_swing_on():
    start(gravity=DOWN)
    places = [(-100 * math.sin(0.5), -100 * math.cos(0.5)), (20.5, -100), (41, -100)]
    balls = [tumbler(circle(10, bounce=1), *at) for at in places]
    for number, ball in enumerate(balls):
        join(DistanceJoint(None, ball, (20.5 * number, 0), place(ball)))
    assert max(place(balls[2]).x for _ in frames(1.2)) - 41 == approx(-places[0][0], rel=0.05)
    assert place(balls[0]).x == approx(0, abs=3)


@pytest.mark.parametrize("speed", [600, 3000])
@pytest.mark.parametrize("kind", [WeldJoint, RevoluteJoint])
def test_a_jointed_sensor_never_hits_through_the_wall_that_stops_its_carrier(kind, speed):
    start()
    block(98, 102, -100, 2100)
    targets = []
    for lane in range(20):
        x, y = lane * speed / 600, 100 * lane
        targets.append(spawn(circle(4), 107, y, Body(), Health(100)))
        ship = tumbler(circle(10), x - 50, y, speed)
        body = Body(speed, mass=0.01, rotates=True)
        zone = spawn(circle(10, sensor=True), x - 50, y, body, Damage(base=10))
        join(kind(ship, zone, (x - 50, y)))
    play(0.4)
    assert [get(target, Health).points for target in targets] == [100] * 20


def test_a_jointed_sensor_still_hits_what_it_passes_within_a_step():
    start()
    target = spawn(circle(2), 125, 30, Body(), Health(100))
    ship = tumbler(circle(10), 0, 0, 3000)
    body = Body(3000, mass=0.01, rotates=True)
    join(WeldJoint(ship, spawn(circle(5, sensor=True), 0, 30, body, Damage(base=10)), (0, 30)))
    play(0.1)
    assert get(target, Health).points == 90


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_box_flies_on_past_the_pendulum_that_it_has_sent_round(rate):
    start()
    thrown = tumbler(box(15, 13, bounce=0.5), -61, 0, 1450, mass=9)
    bob = spawn(box(27, 25), 0, 0, Body())
    join(DistanceJoint(None, bob, (0, 21.5), (0, 0), collide=True))
    step(rate // 10, 1 / rate)
    flown = 40 / 1450  # the seconds before the hit, which leaves it (9 - 0.5) / 10 of its speed
    assert place(thrown).x == approx(-21 + 0.85 * 1450 * (0.1 - flown), abs=1)
