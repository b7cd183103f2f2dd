"""A plain body meets a kerb or a peg where it first touches it, wherever its step ends."""

import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, Shape, Tile, TileMap, Vec2
from tests.helpers import block, box, get, hits, place, spawn, start, step, velocity

PHASES = [phase / 8 for phase in range(8)]


def _crate(speed, phase, dt, y=16, **material):
    return spawn(
        box(32, 32, friction=0, **material), -16 - speed * dt * (2 + phase), y, Body(speed)
    )


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 240])
@pytest.mark.parametrize("speed", [100, 300, 600])
@pytest.mark.parametrize("height", [1, 4])
def test_a_kerb_always_stops_a_sliding_crate(dt, speed, height):
    for phase in PHASES:
        esper.clear_database()
        start(gravity=(0, -300))
        block(-500, 500, -20, 0)
        block(0, 500, 0, height)
        crate = _crate(speed, phase, dt)
        step(6, dt)
        assert (*place(crate), *velocity(crate)) == approx((-16, 16, 0, 0), abs=1e-6)


@pytest.mark.parametrize("phase", PHASES[1:])
def test_a_crate_bounces_straight_back_from_a_corner_that_it_barely_meets(phase):
    start()
    wall = spawn(TileMap([[Tile.FULL] * 4], 32), 0, -32)
    crate = _crate(480, phase, 1 / 60, 14, bounce=0.5)
    step(3)
    (hit,) = hits(crate)
    assert (hit.other, *hit.normal, hit.speed) == approx((wall, -1, 0, 480))
    assert (place(crate).y, *velocity(crate)) == approx((14, -240, 0))


@pytest.mark.parametrize("phase", PHASES)
def test_a_low_blade_pushes_a_crate_and_does_not_slip_under_it(phase):
    start(gravity=(0, -900))
    block(-500, 500, -20, 0)
    crate = spawn(box(32, 32, friction=0), 16, 16, Body())
    blade = spawn(Shape.box(100, 2), -60 - 5 * phase, 1, Body(kinematic=True))
    step()
    get(blade, Body).vx = 300
    step(10)
    assert (place(crate).y, velocity(crate).x) == approx((16, 300))


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("peg", [Shape.circle(5), Shape.box(50, 50, offset=(25, -25))])
def test_a_slow_ball_bounces_off_a_peg_or_a_corner_along_the_normal_of_its_hit(phase, peg):
    start()
    spawn(peg, 0, 0)
    reach = 16 + peg.pieces[0][1]
    ball = spawn(Shape.circle(16, bounce=1), -40 - 10 * phase, reach / 2, Body(600))
    step(6)
    assert (velocity(ball) - Vec2(600, 0).rotated(math.radians(120))).length < 15


@pytest.mark.parametrize("phase", PHASES)
def test_a_slow_ball_sends_a_loose_crate_along_the_normal_of_its_hit(phase):
    start()
    crate = spawn(box(32, 32, friction=0), 16, -16, Body())
    spawn(Shape.circle(16, bounce=1), -40 - 10 * phase, 8, Body(600))
    step(6)
    assert math.degrees(math.atan2(*velocity(crate)[::-1])) == approx(-30, abs=3)
