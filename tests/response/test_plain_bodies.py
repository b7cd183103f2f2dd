"""The response between bodies: stacks, wedges, bounces, kinematic bodies and alignment."""

import math

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Shape,
    Transform,
    Vec2,
)
from tests.helpers import (
    GRAVITY,
    Log,
    block,
    box,
    circle,
    floor,
    get,
    picture,
    place,
    room,
    spawn,
    start,
    step,
    velocity,
)


def assert_at_rest(physics, steps=60):
    before, log = physics.bodies().position, Log()
    step(steps)
    assert physics.bodies().position == approx(before, abs=0.05)
    assert np.abs(physics.bodies().velocity).max() < 0.5
    assert log.begins == log.ends == []


@pytest.mark.parametrize("gap", [0, 5, 40])
@pytest.mark.parametrize("shape", [box(32, 32, friction=0.5), circle(16)])
def test_a_tall_stack_comes_to_rest(grid, shape, gap):
    physics = start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    stack = [spawn(shape, 0, 16 + (32 + gap) * level, Body()) for level in range(12)]
    step(400)
    assert [place(body).y for body in stack] == approx([16 + 32 * n for n in range(12)], abs=0.5)
    assert len(physics.hits) == 12
    assert_at_rest(physics)


@pytest.mark.parametrize("mass", [10, 100, 1000])
def test_a_light_box_holds_up_a_heavy_one(grid, mass):
    physics = start(grid, gravity=GRAVITY)
    floor()
    light, heavy = spawn(box(32, 32), 0, 16, Body()), spawn(box(32, 32), 0, 100, Body(mass=mass))
    step(400)
    assert (place(light).y, place(heavy).y) == approx((16, 48), abs=0.5)
    assert_at_rest(physics)


def test_a_pyramid_of_crates_stands(grid):
    physics = start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    for level in range(8):
        for number in range(8 - level):
            spawn(Shape.box(20, 20), 20 * number + 10 * level, 10 + 20 * level, Body())
    before = physics.bodies().position
    step(300)
    assert physics.bodies().position == approx(before, abs=0.5)
    assert_at_rest(physics)


@pytest.mark.parametrize("half_angle", [5, 15, 45, 80])
@pytest.mark.parametrize("count", [1, 3])
def test_balls_rest_in_a_wedge(grid, half_angle, count):
    physics, angle = start(grid, gravity=GRAVITY), math.radians(half_angle)
    for side in (-1, 1):
        spawn(Shape.segment((0, 0), (side * 900 * math.sin(angle), 900 * math.cos(angle))), 0, 0)
    rest = 10 / math.sin(angle)
    balls = [spawn(Shape.circle(10), 0, rest + 30 + 30 * n, Body()) for n in range(count)]
    step(400)
    assert place(balls[0]) == approx((0, rest), abs=0.1)
    assert_at_rest(physics)


def test_a_box_rests_on_two_corners_in_a_bowl(grid):
    physics = start(grid, gravity=GRAVITY)
    picture("LJ", size=64)
    crate = spawn(box(40, 10), 64, 40, Body())
    step(120)
    assert place(crate) == approx((64, 64 - math.sqrt(64**2 - 20**2) + 5), abs=0.1)
    assert_at_rest(physics)


@pytest.mark.parametrize("bounce", [0, 0.5, 1])
def test_a_head_on_hit_keeps_momentum(grid, bounce):
    start(grid)
    a = spawn(circle(10, bounce=bounce), 0, 0, Body(100, 0, mass=1))
    b = spawn(circle(10), 50, 0, Body(-20, 0, mass=3))
    step(60)
    assert velocity(a).x + 3 * velocity(b).x == approx(40)
    assert velocity(b).x - velocity(a).x == approx(120 * bounce)


def test_an_elastic_gas_keeps_its_energy(grid):
    physics, rng = start(grid), np.random.default_rng(3)
    room(300)
    for cell in range(400):
        spawn(
            circle(5, bounce=1),
            15 * (cell % 20) + 7.5,
            15 * (cell // 20) + 7.5,
            Body(*rng.normal(0, 80, 2)),
        )
    before = (physics.bodies().velocity ** 2).sum()
    step(1000)
    assert (physics.bodies().velocity ** 2).sum() == approx(before, rel=0.02)


def test_a_hit_that_bounces_does_not_rub(grid):
    start(grid)
    floor(friction=1)
    ball, crate = (
        spawn(circle(8, friction=1, bounce=e), 100 * e, 20, Body(100, -60)) for e in (0.5, 0)
    )
    step(30)
    assert velocity(ball) == approx((100, 30))
    assert velocity(crate) == approx((40, 0))


@pytest.mark.parametrize("speed", [100, 1000])
def test_friction_is_the_geometric_mean(grid, speed):
    start(grid, gravity=GRAVITY)
    floor(friction=0.1)
    crate = spawn(box(16, 16, friction=0.4), 0, 8, Body(speed, 0))
    step(15)
    assert velocity(crate).x == approx(speed - 0.2 * 1000 / 4)


def test_motion(grid):
    start(grid, gravity=(0, -100))
    plain, dragged = (
        esper.create_entity(Transform(), Body(6, 0, spin=2, gravity_scale=0.5)),
        spawn(circle(1), 0, 50, Body(10, 0, drag=3)),
    )
    driven = spawn(circle(1), 0, 500, Body(10, 0, drag=3, kinematic=True))
    step(60)
    assert (*velocity(plain), place(plain).x, get(plain, Transform).angle) == approx((6, -50, 6, 2))
    assert velocity(dragged).x == approx(10 * math.exp(-3))
    assert (*velocity(driven), *place(driven)) == approx((10, 0, 10, 500))


def test_a_kinematic_body_pushes_and_is_never_stopped(grid):
    start(grid)
    wall = block(-60, -50, -50, 50)
    pusher = spawn(box(20, 20), -100, 0, Body(60, 0, kinematic=True))
    ball, log = spawn(circle(5), 0, 0, Body(mass=1000)), Log()
    step(120)
    assert (place(pusher).x, place(ball).x, velocity(ball).x) == approx((20, 35, 60))
    assert [(hit.entity, hit.other) for hit in log.begins] == [(wall, pusher), (pusher, ball)]


def test_a_spinning_paddle_throws_a_ball(grid):
    start(grid)
    spawn(box(200, 10), 0, 0, Body(spin=2, kinematic=True))
    ball = spawn(circle(5), 80, 20, Body())
    step(10)
    assert velocity(ball).length == approx(160, rel=0.1)


def test_a_crowd_on_one_point_spreads_out_calmly(grid):
    physics = start(grid)
    for _ in range(500):
        spawn(Shape.circle(4), 0, 0, Body())
    step(400)
    bodies = physics.bodies()
    assert physics.contacts().depth.max(initial=0) < 0.5
    assert np.hypot(*bodies.position.T).max() < 250
    assert np.abs(bodies.velocity).max() == 0


@pytest.mark.parametrize("shape", [box(16, 16, friction=1), circle(8, friction=1)])
@pytest.mark.parametrize("one_way", [False, True])
def test_align_turns_a_body_to_its_slope(grid, shape, one_way):
    physics = start(grid, gravity=GRAVITY)
    spawn(box(400, 20, friction=1, one_way=one_way), 0, 0, angle=0.4)
    body = spawn(shape, 0, 50, Body(align=True))
    step(90)
    assert get(body, Transform).angle == approx(0.4)
    assert place(body).dot(Vec2(0, 1).rotated(0.4)) == approx(18)
    assert_at_rest(physics)


def test_align_takes_no_notice_of_walls(grid):
    start(grid, gravity=GRAVITY)
    floor()
    block(50, 60, 0, 500)
    crate = spawn(box(16, 16), 0, 100, Body(200, 0, align=True))
    step(90)
    assert (*place(crate), get(crate, Transform).angle) == approx((42, 8, 0))


@pytest.mark.parametrize("shape", [box(16, 16), circle(8)])
def test_an_aligned_body_goes_round_a_loop(grid, shape):
    start(grid, gravity=GRAVITY)
    picture("PQ\nLJ", size=100, outside="solid")
    body = spawn(shape, 100, 8.5, Body(900, 0, align=True))
    step(45)
    assert get(body, Transform).angle > math.tau
    inwards = (Vec2(100, 100) - place(body)).normalized()
    assert Vec2(0, 1).rotated(get(body, Transform).angle) == approx(inwards, abs=0.05)


def test_a_crowd_that_is_driven_into_a_corner_does_not_merge(grid):
    physics = start(grid)
    room(600, 20)
    for number in range(26):
        spawn(circle(11), 30 + number % 5 * 30, 30 + number // 5 * 31, Body())
    for _ in range(600):
        bodies = physics.bodies()
        towards = bodies.position[0] - bodies.position
        distance = np.maximum(np.hypot(*towards.T), 1)[:, None]
        physics.set_velocities(bodies.entity, 130 * towards / distance)
        step()
        position = physics.bodies().position
        apart = np.hypot(*(position[:, None] - position).T) + 22 * np.eye(26)
        assert apart.min() > 22 - 4.4  # the most that two of them can close in one step


def test_a_body_pushed_back_to_the_wall_that_it_is_leaving_is_not_sunk_into(grid):
    start(grid)
    room(600, 20)
    places = [(30, 30), (30, 55), (55, 105), (180, 55), (155, 105), (130, 105)]
    crowd = [spawn(circle(11), *at, Body()) for at in places]
    for _ in range(240):
        for entity in crowd:
            get(entity, Body).velocity = (place(crowd[0]) - place(entity)).normalized() * 130
        step()
    assert min(math.dist(place(a), place(b)) for a in crowd for b in crowd if a < b) > 21.5


@pytest.mark.parametrize("speed", [5, 20])
def test_an_elastic_puck_on_a_floor_bounces_off_a_wall_however_slowly(speed):
    start(gravity=(0, -900))
    block(-100, 100, -20, 0)
    block(10.4, 30, 0, 50)
    puck = spawn(box(20, 20, bounce=1, friction=0), 0, 10, Body(speed))
    step(30)
    assert tuple(velocity(puck)) == approx((-speed, 0))
