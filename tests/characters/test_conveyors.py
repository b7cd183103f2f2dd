"""`surface_speed`."""

import math

import pytest
from pytest import approx

from ecsphys import Body, Shape, Vec2, load_tiled
from tests.helpers import (
    GRAVITY,
    asleep,
    block,
    floor,
    picture,
    place,
    spawn,
    spin,
    start,
    step,
    velocity,
)
from tests.levels.maps import properties, tile_layer, write_map


@pytest.fixture
def play(grid, hertz):
    start(grid, gravity=GRAVITY, sleep=True)
    return lambda seconds: step(round(seconds * hertz), 1 / hertz)


def belt(kind, speed):
    if kind == "map":
        return picture("#" * 100, x=-1600, y=-32, friction=0.5, surface_speed=speed)
    return floor(friction=0.5, surface_speed=speed)


@pytest.mark.parametrize("kind", ["shape", "map"])
def test_it_carries_a_character_who_may_walk_against_it(game, kind):
    belt(kind, 90)
    game.add(0, 12)
    x = game.place.x
    assert game.play(1)[-1].x - x == approx(90) and game.body.vx == 0
    assert game.play(1, -90)[-1].x - x == approx(90)
    assert game.character.floor_velocity == approx((90, 0))


def test_it_carries_a_character_up_a_slope_and_as_far_as_a_wall(game):
    spawn(Shape.box(2000, 20, surface_speed=100), 0, 0, angle=0.5)
    block(200, 220, 0, 500)
    game.add(0, 30)
    before = game.place
    assert game.play(1)[-1] - before == approx(Vec2(100, 0).rotated(0.5))
    assert game.play(2)[-1].x == approx(200 - game.half_width)


@pytest.mark.parametrize("kind", ["shape", "map"])
@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [200, -200])
def test_friction_brings_a_body_up_to_its_speed(play, kind, rotates, speed):
    belt(kind, speed)
    box = spawn(Shape.box(40, 20), 0, 10, Body(rotates=rotates))
    play(0.2)
    assert velocity(box).x == approx(speed / 2, rel=0.05)
    play(0.5)
    assert velocity(box).x == approx(speed, rel=1e-3)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_stack_of_unlike_masses_rides_it(play, rotates):
    belt("shape", 100)
    boxes = [
        spawn(Shape.box(60, 10), 0, 5 + 10 * n, Body(mass=10**n, rotates=rotates)) for n in (0, 1)
    ]
    play(0.3)
    assert [velocity(box).x for box in boxes] == approx([100, 100], rel=0.02)


def test_a_disc_rolls_back_on_it(play):
    belt("shape", 90)
    disc = spawn(Shape.circle(10), 0, 10, Body(rotates=True))
    play(1)
    assert (velocity(disc).x, spin(disc)) == approx((30, 6), rel=0.02)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_body_with_a_belt_drives_itself(play, rotates):
    floor(friction=0.5)
    tank = spawn(Shape.box(40, 10, surface_speed=50), 0, 5, Body(rotates=rotates))
    play(0.5)
    assert velocity(tank).x == approx(50, rel=1e-3)


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("bullet", [False, True])
def test_a_swept_body_is_dragged_along_any_face(grid, hertz, quarters, bullet):
    start(grid)
    normal = Vec2(0, 1).rotated(quarters * math.pi / 2)
    spawn(Shape.box(200, 200, surface_speed=70), 0, 0)
    ball = spawn(Shape.circle(2), *normal * 110, Body(*normal * -6000, bullet=bullet))
    step(1, 1 / hertz)
    assert velocity(ball) == approx(Vec2(normal.y, -normal.x) * 70, abs=0.1)


def test_a_swept_body_keeps_the_speed_of_a_curved_belt(grid, hertz):
    start(grid)
    picture("PQ\nLJ", size=100, x=-100, y=-100, friction=0.5, surface_speed=1500)
    ball = spawn(Shape.circle(2), 0, -98, Body(1500, 0))
    step(hertz, 1 / hertz)
    assert velocity(ball).length == approx(1500, rel=0.01)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [0, 1, 50])
def test_what_is_on_it_stays_awake_even_against_a_wall(play, rotates, speed):
    belt("shape", speed)
    block(20, 40, 0, 100)
    box = spawn(Shape.box(40, 20), 0, 10, Body(rotates=rotates))
    play(1.5)
    assert asleep(box) == (speed == 0) and place(box).x == approx(0, abs=0.1)


def test_a_level_file_may_give_it(play, tmp_path):
    layer = tile_layer([[1] * 20], properties=properties(surfaceSpeed=-40))
    load_tiled(write_map(tmp_path, layer, cell=(16, 16)))
    box = spawn(Shape.box(20, 20), 200, 26, Body())
    play(0.5)
    assert velocity(box).x == approx(-40)
