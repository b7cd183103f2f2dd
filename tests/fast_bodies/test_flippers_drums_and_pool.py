"""Nothing tunnels through what turns, and a bullet through nothing at all."""

import math

import pytest
from pytest import approx

from ecsphys import Body, Shape, Vec2
from tests.helpers import angle, box, circle, drum, hits, place, spawn, start, step, velocity

pytestmark = pytest.mark.both_grids

both_kinds = pytest.mark.parametrize("rotates", [False, True])


@both_kinds
def test_a_flipper_hits_the_ball(grid, rotates):
    start(grid)
    flipper = spawn(box(100, 4, offset=(50, 0)), 0, 0, Body(spin=40, kinematic=True))
    ball = spawn(circle(4), *Vec2(80, 0).rotated(0.33), Body(rotates=rotates))
    step()
    assert [hit.other for hit in hits(ball)] == [flipper]
    # The flipper goes on pushing it. It slides out by r'' = ω² r, from r' = ω × its distance aside.
    pushed, along = 40 / 60 - 0.33 + math.asin(6 / 80), math.sqrt(80**2 - 6**2)
    out = along * math.cosh(pushed) + 6 * math.sinh(pushed)
    sliding = along * math.sinh(pushed) + 6 * math.cosh(pushed) - 6
    assert abs(velocity(ball)) == approx(40 * math.hypot(out, sliding), rel=0.06)
    assert place(ball).rotated(-angle(flipper)).y > 5


@both_kinds
@pytest.mark.parametrize("sides", [4, 12])
@pytest.mark.slow
def test_a_drum_keeps_its_load(grid, rotates, sides):
    start(grid, gravity=(0, -900))
    walls = drum(150, 10, 6, sides)
    shapes = Shape.circle(5), Shape.box(10, 10)
    load = [
        spawn(shapes[n % 2], n % 10 * 16 - 72, n // 10 * 16 - 72, Body(rotates=rotates))
        for n in range(100)
    ]
    for _ in range(20):
        step(12)
        normals = [Vec2(1, 0).rotated(angle(walls) + math.tau * n / sides) for n in range(sides)]
        assert max(at.dot(normal) for at in map(place, load) for normal in normals) < 147


def ball(x, y, vx=0, **settings):
    return spawn(circle(10, bounce=1), x, y, Body(vx, 0, **settings))


@both_kinds
@pytest.mark.parametrize("speed", [1000, 2500])
@pytest.mark.parametrize("both", [False, True])
def test_a_bullet_cuts_a_ball_from_any_distance(grid, rotates, speed, both):
    start(grid)
    pairs = [
        (
            ball(-20 - 3.7 * n, 2000 * n, speed, bullet=True, rotates=rotates),
            ball(0, 2000 * n + 10, bullet=both, rotates=rotates),
        )
        for n in range(25)
    ]
    step(12)
    for cue, struck in pairs:
        assert math.degrees(velocity(struck).angle) == approx(30, abs=1)
        assert abs(velocity(struck)) == approx(speed * math.cos(math.pi / 6), rel=0.02)
        assert velocity(cue) + velocity(struck) == approx((speed, 0), abs=1e-6)


@both_kinds
@pytest.mark.parametrize("gap", [0, 0.1])
@pytest.mark.parametrize("all_bullets", [False, True])
def test_a_break_scatters_the_whole_rack(grid, rotates, gap, all_bullets):
    start(grid)
    pitch = 20 + gap
    spots = [
        Vec2(row * math.sqrt(0.75), n - row / 2) * pitch for row in range(5) for n in range(row + 1)
    ]
    rack = [ball(*spot, bullet=all_bullets, rotates=rotates) for spot in spots]
    cue = ball(-300, 1.5, 2500, bullet=True, rotates=rotates)
    step(120)
    assert min(abs(place(each) - spot) for each, spot in zip(rack, spots, strict=True)) > 1
    speeds = [abs(velocity(each)) for each in (cue, *rack)]
    assert math.hypot(*speeds) == approx(2500, rel=0.02)
