"""Bodies that meet two surfaces at once: in a notch, on two pegs, or under an overhang."""

import math

import pytest
from pytest import approx

from ecsphys import Body, Shape
from tests.helpers import GRAVITY, box, circle, floor, hits, place, spawn, start, step, velocity


def pegs(x, **options):
    for side in (-1, 1):
        spawn(circle(5, **options), side * x, 0)


@pytest.mark.parametrize(("friction", "rotates"), [(0, False), (0.5, False), (0.5, True)])
@pytest.mark.parametrize("speed", [100, 800, 2500])
@pytest.mark.parametrize("gap", [21.5, 22.5, 24])
def test_a_plank_that_falls_on_two_pegs_stops_there(gap, speed, friction, rotates):
    """One that can turn and has no friction would only be balanced."""
    start(gravity=GRAVITY)
    pegs(gap, friction=friction)
    plank = spawn(box(40, 4, friction=friction), 0, 30, Body(0, -speed, rotates=rotates))
    for _ in range(30):
        step()
        assert (place(plank).x, velocity(plank).x) == approx((0, 0), abs=0.2)
    assert place(plank).y == approx(2 + (25 - (gap - 20) ** 2) ** 0.5, abs=0.1)


@pytest.mark.parametrize("slope", [0.2, 0.5, 2])
@pytest.mark.parametrize("bounce", [0, 0.5, 0.9])
def test_a_ball_that_falls_into_a_valley_stays_over_it(bounce, slope):
    start(gravity=GRAVITY)
    for side in (-1, 1):
        spawn(Shape.segment((0, 0), (100 * side, 100 * slope), friction=0), 0, 0)
    ball = spawn(circle(8, bounce=bounce), 0, 100, Body(0, -700))
    for _ in range(20):
        step()
        assert (place(ball).x, velocity(ball).x) == approx((0, 0), abs=0.01)


@pytest.mark.parametrize("height", range(60, 200, 20))
def test_a_crate_that_follows_a_ball_into_a_notch_does_not_squirt_it_out(height):
    start(gravity=GRAVITY)
    pegs(10, bounce=0.5)
    ball = spawn(circle(11, bounce=0.5), 0, 50, Body(0, -600))
    spawn(box(60, 20), 0, 20 + height, Body(0, -700, mass=300))
    for _ in range(20):
        step()
        assert abs(place(ball).x) < 0.5 and abs(velocity(ball).x) < 5


@pytest.mark.parametrize("start_x", [-40, -47, -55])
@pytest.mark.parametrize("speed", [900, 1500, 2500])
def test_a_ball_that_slides_under_an_overhang_hits_it_at_once(speed, start_x):
    start(gravity=GRAVITY)
    floor()
    wedge = spawn(Shape.polygon([(20, 0), (40, 0), (40, 20), (0, 20)], friction=0), 0, 0, Body())
    ball = spawn(circle(4), start_x, 4, Body(speed, 0))
    step(math.ceil((11 - start_x) * 60 / speed))
    assert wedge in [hit.other for hit in hits(ball)]
    assert velocity(ball).x + velocity(wedge).x == approx(speed) and velocity(wedge).x > speed / 4
