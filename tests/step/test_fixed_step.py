"""`FixedStep`, and places between two steps."""

import math

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, FixedStep, ResponseSystem, Shape, Transform
from tests.helpers import Between, centroid, circle, floor, get, place, spawn, start, step, tumbler


@pytest.mark.parametrize("screen", [24, 60, 144, 240])
@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("scale", [0.25, 1, 2])
def test_any_screen_gets_the_same_steps_and_an_even_motion(screen, rate, scale):
    physics, clock = start(dt=1 / rate), FixedStep()
    spawn(circle(1), 0, 0, Body(120))
    clock.time_scale, steps, drawn = scale, 0, []
    for _ in range(2 * screen):
        steps += clock.advance(1 / screen)
        drawn += [physics.shapes(clock.fraction).position[0, 0]] * (steps > 0)
    assert steps == 2 * rate * scale
    assert np.diff(drawn) == approx(120 * scale / screen)


def test_a_pause_holds_everything_still_and_owes_nothing():
    physics, clock = start(), FixedStep(0.01)
    spawn(circle(1), 0, 0, Body(100))
    assert clock.advance(0.025) == 2
    clock.paused = True
    assert clock.advance(5) == 0
    assert physics.bodies(fraction=clock.fraction).position[0, 0] == approx(1.5)
    clock.paused = False
    assert clock.advance(0.006) == 1


def test_a_stall_is_not_made_up_for():
    start()
    assert FixedStep().advance(60) == 6 and FixedStep(max_frame_time=0.5).advance(60) == 30


def test_a_system_that_pauses_ends_the_frame_with_that_step_drawn_whole():
    start()
    clock = FixedStep()
    Between(lambda: setattr(clock, "paused", True))
    assert (clock.advance(0.1), clock.fraction) == approx((1, 1))


def test_further_arguments_reach_the_systems():
    class Game(esper.Processor):
        def process(self, *args, **kwargs):
            seen.append((args, kwargs))

    seen = []
    esper.add_processor(Game())
    FixedStep(0.05).advance(0.05, "keys", wind=2)
    assert seen == [((0.05, "keys"), {"wind": 2})]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: FixedStep(0), "dt must be more than 0"),
        (lambda: FixedStep(1).advance(1), "within Config.max_dt"),
        (lambda: FixedStep().advance(-1), "frame_time must be 0 or more"),
        (lambda: FixedStep().advance(math.nan), "frame_time must be a finite"),
        (lambda: setattr(FixedStep(), "time_scale", -1), "time_scale must be 0 or more"),
        (lambda: setattr(FixedStep(), "paused", "yes"), "paused must be True or False"),
    ],
)
def test_bad_values_are_named(act, message):
    start()
    with pytest.raises((TypeError, ValueError), match=message):
        act()


@pytest.mark.parametrize("responding", [False, True])
def test_the_ends_of_a_step_are_the_places_before_and_after_it(responding):
    physics = start(gravity=(0, -900))
    if not responding:
        esper.remove_processor(ResponseSystem)
    floor(friction=0.5)
    spawn(Shape.box(9, 9), -50, 9, Body(90, spin=3))
    tumbler(Shape.box(30, 6, offset=(20, 0)), 0, 30, 40, spin=9)
    for _ in range(40):
        before = physics.bodies()
        step()
        for fraction, wanted in ((0, before), (1, physics.bodies())):
            found = physics.bodies(fraction=fraction)
            assert found.position == approx(wanted.position) and found.angle == approx(wanted.angle)


def test_it_is_the_centroid_that_goes_straight():
    physics = start()
    body = tumbler(Shape.box(4, 4, offset=(100, 0)), 0, 0, 60, spin=60)
    step()
    half = physics.bodies(fraction=0.5)
    assert Transform(*half.position[0], half.angle[0]).to_world((100, 0)) == approx((100.5, 0))
    assert (half.angle[0], *centroid(body)) == approx((0.5, 101, 0))


def test_what_is_teleported_spawned_or_restored_is_drawn_where_it_is():
    physics = start()
    body = spawn(circle(1), 0, 0, Body(600, spin=6))
    snapshot = physics.snapshot()
    step()
    get(body, Transform).position, get(body, Transform).angle = (500, 0), 2
    spawn(circle(1), 70, 0, Body(600))
    found = physics.bodies(fraction=0.25)
    assert (found.position.tolist(), found.angle.tolist()) == ([[500, 0], [70, 0]], [2, 0])
    physics.restore(snapshot)
    assert tuple(physics.bodies(fraction=0.25).position[0]) == place(body) == (0, 0)
