"""Bullets and swept turns, with the other features."""

import math
import random

import pytest
from pytest import approx

from ecsphys import Body, Character, Damage, Health, Shape, Transform, Vec2
from tests.helpers import (
    Between,
    Log,
    angle,
    block,
    box,
    circle,
    drum,
    floor,
    get,
    hits,
    place,
    room,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)

pytestmark = pytest.mark.both_grids


def bullet(x, y, vx, vy=0, shape=None, **settings):
    return spawn(shape or circle(2, bounce=1), x, y, Body(vx, vy, bullet=True, **settings))


def flipper(turning=40, **options):
    return spawn(box(100, 4, offset=(50, 0), **options), 0, 0, Body(spin=turning, kinematic=True))


@pytest.mark.parametrize("speed", [500, 5000, 500_000])
def test_two_bullets_that_meet_head_on_swap_speeds(grid, speed):
    start(grid)
    left, right = bullet(-5, 0, speed), bullet(5, 0, -speed / 2)
    step()
    assert (velocity(left).x, velocity(right).x) == approx((-speed / 2, speed))
    assert place(left).x == approx(-speed / 120 + 1, abs=1.5 * speed / 480)


def test_a_resting_bullet_stops_a_fast_ordinary_body(grid):
    start(grid)
    still, fast = bullet(0, 0, 0), spawn(circle(2), -30, 0, Body(6000))
    step()
    assert (velocity(still).x, velocity(fast).x) == approx((6000, 0))


@pytest.mark.parametrize("shot_first", [False, True])
def test_it_spins_what_it_hits_and_reports_the_hit(grid, shot_first):
    physics = start(grid)
    shot = bullet(-50, 30, 9000, shape=circle(1)) if shot_first else None
    plank = tumbler(box(2, 100), 0, 0, mass=10)
    shot = shot or bullet(-50, 30, 9000, shape=circle(1))
    step()
    impulse = 9000 / (1 + 1 / 10 + 900 / (10 * get(plank, Shape).moment))
    assert velocity(plank).x == approx(impulse / 10, rel=1e-3) and spin(plank) < 0
    (hit,) = hits(shot)
    assert (*hit.normal, *hit.point, hit.speed) == approx((-1, 0, -1, 30, 9000))
    assert physics.impulse(hit).x == approx(-impulse, rel=1e-3)


def test_it_hits_nothing_behind_a_wall_or_behind_what_it_hits(grid):
    start(grid)
    log = Log()
    wall, near = block(0, 1, -20, 20), spawn(circle(5), 0, 100, Body())
    gate = block(-20, -19, 80, 120, sensor=True)
    spawn(circle(5), 10, 0, Body())
    block(20, 21, 80, 120, sensor=True)
    first, second = bullet(-40, 0, 6000), bullet(-40, 100, 6000)
    step()
    found = [(hit.entity, hit.other) for hit in log.begins]
    assert found == [(gate, second), (near, second), (wall, first)]


def test_an_ignored_hit_lets_it_fly_on_to_the_next(grid):
    physics = start(grid)
    ghost, solid = (spawn(circle(5), x, 0, Body(), Health(9)) for x in (0, 30))
    shot = spawn(circle(2, bounce=1), -40, 0, Body(6000, bullet=True), Damage(base=1))
    Between(lambda: [physics.ignore(hit) for hit in hits(shot) if hit.other == ghost])
    step()
    assert (velocity(ghost).x, velocity(solid).x) == approx((0, 6000))
    assert (get(ghost, Health).points, get(solid, Health).points) == (9, 8)


def test_it_rolls_over_a_dynamic_floor_as_over_any(grid):
    start(grid, gravity=(0, -900))
    floor(friction=1)
    block(-50, 3000, 0, 20, Body(mass=5), friction=1)
    ball = bullet(0, 28, 900, shape=Shape.circle(8), rotates=True, spin=-112.5)
    step(60)
    assert place(ball) == approx((900, 28), abs=0.5)


@pytest.mark.parametrize("seed", range(5))
def test_balls_on_a_table_never_pass_through_each_other(grid, seed):
    rng = random.Random(seed)
    start(grid)
    room(300, 20)
    balls = [
        bullet(30 + 60 * (n % 4), 30 + 60 * (n // 4), 0, shape=circle(10, bounce=0.95))
        for n in range(16)
    ]
    get(balls[0], Body).velocity = Vec2(3000, 0).rotated(rng.uniform(0, 1.5))
    for _ in range(200):
        step()
        spots = [place(each) for each in balls]
        assert min(abs(a - b) for n, a in enumerate(spots) for b in spots[:n]) > 10
        assert math.hypot(*(abs(velocity(each)) for each in balls)) < 3001


def test_a_row_of_bullets_passes_a_hit_along(grid):
    start(grid)
    row = [bullet(4 * n, 0, 0) for n in range(5)]
    cue = bullet(-30, 0, 3000)
    step()
    assert velocity(row[-1]).x == approx(3000, rel=0.02) and abs(velocity(cue).x) < 250


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("phase", [0.15, 0.33, 0.6])
def test_a_bouncy_ball_leaves_a_flipper_along_the_normal_of_the_hit(grid, rotates, phase):
    start(grid)
    flipper()
    ball = spawn(circle(4, bounce=1), *Vec2(80, 0).rotated(phase), Body(rotates=rotates))
    step()
    assert abs(velocity(ball)) == approx(2 * 3191, rel=0.01)
    assert velocity(ball).angle == approx(phase - math.asin(6 / 80) + math.pi / 2, abs=0.025)


def test_a_flipper_leaves_alone_what_it_does_not_reach(grid):
    start(grid)
    flipper()
    spots = [Vec2(80, -7), Vec2(60, 0).rotated(0.8), Vec2(106, 0).rotated(0.3)]
    balls = [spawn(circle(4), *spot, Body()) for spot in spots]
    # This one crosses where the flipper will be, before it is there.
    early = spawn(circle(4), *Vec2(80, 0).rotated(0.55), Body(*Vec2(0, 3000).rotated(0.55)))
    step()
    assert [place(each) for each in balls] == spots and not any(map(hits, [*balls, early]))
    assert abs(velocity(early)) == approx(3000)


def test_a_flipper_pushes_nothing_through_a_wall(grid):
    start(grid)
    flipper()
    block(0, 200, 40, 42)
    ball = spawn(circle(4), *Vec2(80, 0).rotated(0.33), Body())
    for _ in range(3):
        step()
        assert place(ball).y < 36.6


def test_a_flipper_sweeps_a_character_along(grid):
    start(grid)
    blade = flipper()
    hero = spawn(circle(4), *Vec2(60, 0).rotated(0.33), Body(), Character())
    step()
    assert place(hero).rotated(-angle(blade)).y > 5.9 and hits(hero)


def test_a_sensor_blade_hits_what_it_turns_through_and_moves_nothing(grid):
    start(grid)
    log, blade = Log(), flipper(sensor=True)
    spot = Vec2(80, 0).rotated(0.33)
    ball = spawn(circle(4), *spot, Body())
    spawn(circle(4), *Vec2(80, 0).rotated(-0.33), Body())
    step(2)
    assert [(hit.entity, hit.other) for hit in log.begins] == [(blade, ball)]
    assert (len(log.ends), place(ball)) == (1, spot)


@pytest.mark.parametrize("turning", [-6, 15, 60])
@pytest.mark.parametrize("rate", [30, 240])
def test_a_thin_drum_keeps_its_load_at_any_rate(grid, turning, rate):
    start(grid, gravity=(0, -900))
    walls = drum(80, 2, turning, bounce=0.3)
    shapes = Shape.circle(4), Shape.box(14, 6), Shape.capsule(3, 14)
    load = [
        spawn(shapes[n % 3], n % 5 * 20 - 40, n // 5 * 20 - 40, Body(rotates=n % 2))
        for n in range(25)
    ]
    for _ in range(2 * rate):
        step(1, 1 / rate)
        assert max(abs(side) for each in load for side in place(each).rotated(-angle(walls))) < 80


def test_a_plank_that_topples_on_its_end_does_not_hit_the_floor_there():
    start(gravity=(0, -900))
    floor()
    tilt = 1.2
    plank = tumbler(box(160, 10), 0, 80 * math.sin(tilt) + 5 * math.cos(tilt), angle=tilt)
    while angle(plank) > 0.25:
        step()
        assert max(hit.speed for hit in hits(plank)) < 30  # a step's gravity is 15
        assert max(hit.depth for hit in hits(plank)) < 0.5
    assert velocity(plank).y < -200


@pytest.mark.parametrize("length", [60, 160, 300])
@pytest.mark.parametrize("tilt", [0.8, 1.0, 1.2])
@pytest.mark.parametrize("loose", [False, True], ids=["floor", "slab"])
def test_a_plank_that_topples_hits_once_with_the_speed_of_its_far_end(length, tilt, loose):
    start(gravity=(0, -900))
    block(-900, 900, -60, -40 * loose, friction=1)
    if loose:
        tumbler(box(900, 40, friction=1), 0, -20, mass=50)
    height = length / 2 * math.sin(tilt) + 2 * math.cos(tilt)
    plank, hard = tumbler(box(length, 4, friction=1), 0, height, angle=tilt), []
    for _ in range(90):
        tip = get(plank, Body).velocity_at(get(plank, Transform).to_world((length / 2, 0)))
        step()
        hard += [(hit, -tip.y) for hit in hits(plank) if hit.speed > 150]
    ((hit, before),) = hard
    assert hit.speed == approx(before + 15, abs=20)  # the tip gains about 25 in a step
    assert hit.point.x == approx(place(plank).x + length / 2, abs=0.1 * length)


@pytest.mark.parametrize("turning", [-3, 3])
def test_a_swept_hit_has_the_speed_of_the_point_that_hits(turning):
    start()
    floor()
    plank = tumbler(box(100, 10), 0, 40, 0, -1200, angle=0.5, spin=turning)
    step()
    (hit,) = hits(plank)
    assert hit.speed == approx(1200 - turning * hit.point.x, rel=0.01)
    assert abs(hit.speed - 1200) > 100
