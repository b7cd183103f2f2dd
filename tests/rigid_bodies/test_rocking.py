"""Bodies that rock or roll to and fro on a curve keep their swing, and never gain any."""

import esper
import pytest
from pytest import approx

from ecsphys import Body, Shape, Tile, TileMap, Vec2
from tests.helpers import angle, floor, place, spawn, start, tumbler

RATES = [30, 60, 240]


def kept_swing(measure, rate=60):
    """The greatest value in the last 2.5 seconds of twenty."""
    values = []
    for _ in range(20 * rate):
        esper.process(1 / rate)
        values.append(measure())
    return max(values[-round(2.5 * rate) :])


def half_pipe(size, friction):
    tiles = [[Tile.FULL] * 2, [Tile.CONCAVE_BL, Tile.CONCAVE_BR]]
    spawn(TileMap(tiles, size, friction=friction), -size, -size)


def weeble(radius, lean, ground=0):
    shape = Shape.circle(radius, friction=1)
    return tumbler(shape, 0, ground + radius, angle=lean, center_of_mass=(0, -radius / 2))


def plank_on(radius, lean, centre=0):
    at = Vec2(radius * lean, radius + 3).rotated(lean)
    return tumbler(Shape.box(60, 6, friction=1), at.x, centre + at.y, angle=lean)


@pytest.mark.parametrize(("size", "least"), [(20, 0.85), (32, 0.97), (64, 0.99), (128, 0.99)])
@pytest.mark.parametrize("radius", [5, 10])
def test_a_ball_in_a_half_pipe_keeps_its_height(size, least, radius):
    start(gravity=(0, -900))
    half_pipe(size, 1)
    path = size - radius
    ball = tumbler(Shape.circle(radius, friction=1), -0.8 * path, size - 0.6 * path)
    assert least < kept_swing(lambda: place(ball).y - radius) / (0.4 * path) < 1.005


@pytest.mark.parametrize("rate", RATES)
def test_a_box_that_slides_in_a_half_pipe_keeps_its_swing(rate):
    start(gravity=(0, -900))
    half_pipe(32, 0)
    at = Vec2(0, 4 - (32**2 - 8**2) ** 0.5).rotated(0.1)
    box = tumbler(Shape.box(16, 8, friction=0), at.x, 32 + at.y, angle=0.1)
    assert kept_swing(lambda: angle(box), rate) == approx(0.1, rel=0.02)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize(("radius", "lean"), [(10, 0.05), (10, 0.3), (40, 0.05)])
def test_a_ball_that_is_heavy_below_keeps_rocking_as_far(radius, lean, rate):
    start(gravity=(0, -900))
    floor(friction=1)
    ball = weeble(radius, lean)
    assert kept_swing(lambda: angle(ball), rate) == approx(lean, rel=0.02)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("radius", [10, 40])
def test_a_plank_on_a_peg_keeps_rocking_as_far(radius, rate):
    start(gravity=(0, -900))
    spawn(Shape.circle(radius, friction=1), 0, 0)
    plank = plank_on(radius, 0.03)
    assert kept_swing(lambda: angle(plank), rate) == approx(0.03, rel=0.02)


@pytest.mark.parametrize("rate", RATES)
def test_rocking_on_another_body_gains_nothing(rate):
    start(gravity=(0, -900))
    floor(friction=1)
    spawn(Shape.circle(30, friction=1), 0, 30, Body(mass=5))
    plank = plank_on(30, 0.3, centre=30)
    assert kept_swing(lambda: abs(angle(plank)), rate) < 0.3


@pytest.mark.parametrize("rate", RATES)
def test_rocking_on_a_crate_gains_nothing(rate):
    start(gravity=(0, -900))
    floor(friction=1)
    tumbler(Shape.box(300, 20, friction=1), 0, 10, mass=5)
    ball = weeble(20, 0.5, ground=20)
    assert kept_swing(lambda: abs(angle(ball)), rate) < 0.5


def test_a_plain_ball_that_friction_holds_in_a_half_pipe_stays_where_it_is():
    start(gravity=(0, -900), sleep=False)
    half_pipe(20, 1)
    at = Vec2(0, -14).rotated(0.5)
    ball = spawn(Shape.circle(6, friction=1), at.x, 20 + at.y, Body())
    assert kept_swing(lambda: place(ball).x) == approx(at.x, abs=0.01)
