"""Two dynamic bodies never pass through each other, whether they move or turn."""

import math
import random

import esper
import pytest
from pytest import approx

from ecsphys import Body, RevoluteJoint, Shape
from tests.helpers import (
    DT,
    Log,
    angle,
    box,
    circle,
    join,
    place,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)


def phases(speed, count=40):
    """Starting gaps that spread the moment of a hit evenly through a step."""
    return [30 + 2 * speed * DT * number / count for number in range(count)]


@pytest.mark.both_grids
@pytest.mark.parametrize("speed", [250, 300, 500, 2500])
def test_small_balls_that_meet_head_on_stop_each_other(grid, speed):
    start(grid)
    for gap in phases(speed):
        esper.clear_database()
        left, right = spawn(circle(4), -gap, 0, Body(speed)), spawn(circle(4), 0, 0, Body(-speed))
        step(15)
        assert place(right).x - place(left).x == approx(8, abs=0.01)
        assert velocity(left).x == approx(0, abs=1e-6)


@pytest.mark.both_grids
@pytest.mark.parametrize("speed", [500, 600, 900, 2500])
def test_a_ball_does_not_pass_a_heavy_plank(grid, speed):
    start(grid)
    for gap in phases(speed):
        esper.clear_database()
        ball, plank = (
            spawn(circle(4), -gap, 0, Body(speed)),
            spawn(box(8, 400), 0, 0, Body(mass=1000)),
        )
        step(15)
        assert place(plank).x - place(ball).x == approx(8, abs=0.01)
        assert velocity(plank).x == approx(speed / 1001)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [300, 2500])
def test_a_swept_hit_keeps_all_of_its_bounce(grid, speed, rotates):
    start(grid)
    for gap in phases(speed):
        esper.clear_database()
        ball = circle(4, bounce=1)
        left = spawn(ball, -gap, 0, Body(speed, rotates=rotates))
        right = spawn(ball, 0, 0, Body(-speed, rotates=rotates))
        step(15)
        assert (velocity(left).x, velocity(right).x) == approx((-speed, speed))


@pytest.mark.parametrize("rotates", [False, True])
def test_balls_that_just_miss_are_not_slowed_or_told_of_a_hit(grid, rotates):
    start(grid)
    log = Log()
    for gap in phases(900):
        esper.clear_database()
        left = spawn(circle(4), -gap, 8.05, Body(900, rotates=rotates))
        spawn(circle(4), 0, 0, Body(-900, rotates=rotates))
        step(6)
        assert velocity(left) == (900, 0)
    assert log.begins == []


def test_a_ball_that_one_body_stops_is_not_told_of_the_one_behind(grid):
    start(grid)
    log, ball = Log(), spawn(circle(2), -15, 0, Body(2500))
    front, _ = (spawn(box(4, 100), x, 0, Body(mass=1000)) for x in (0, 12))
    step(1)
    assert [{hit.entity, hit.other} for hit in log.begins] == [{ball, front}]


@pytest.mark.parametrize("bullet", [False, True])
@pytest.mark.parametrize(("size", "tilt"), [((24, 3), math.pi), ((20, 20), 0.2)])
@pytest.mark.parametrize("speed", [900, 1500, 2500])
def test_a_thrown_knife_or_crate_does_not_pass_a_heavy_door(grid, size, tilt, speed, bullet):
    start(grid)
    rng = random.Random(speed)
    for gap in phases(speed):
        esper.clear_database()
        door = spawn(Shape.box(8, 900), 0, 0, Body(mass=1000))
        thrown = tumbler(
            Shape.box(*size), -gap, 0, speed, 0, rng.uniform(-tilt, tilt), bullet=bullet
        )
        step(12)
        assert place(thrown).x < place(door).x - 4


def test_a_nearly_flat_hit_gives_almost_no_spin(grid):
    start(grid)
    for gap in phases(900, 15):
        esper.clear_database()
        spawn(Shape.box(8, 900), 0, 0, Body(mass=1000))
        crate = tumbler(Shape.box(20, 20), -gap, 0, 900, 0, 0.001)
        step(12)
        assert abs(spin(crate)) < 0.1


@pytest.mark.both_grids
@pytest.mark.parametrize("radius", [3, 8])
def test_a_hinged_bar_is_stopped_by_a_heavy_peg(grid, radius):
    start(grid)
    for number in range(20):
        esper.clear_database()
        turned = -1 - 20 * DT * number / 20
        bar = tumbler(Shape.box(120, 8), 0, 0, angle=turned, spin=20)
        join(RevoluteJoint(bar, None, (0, 0)))
        spawn(Shape.circle(radius), 50, 4 + radius, Body(mass=10_000))
        for _ in range(20):
            step()
            assert angle(bar) < 0.02
        assert -2 < spin(bar) < 0.05  # the hinge's give returns a little
