"""`cling_speed`, and `up`."""

import itertools
import math

import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, Vec2
from tests.helpers import block, floor, picture, spawn


def turn_of(normals):
    pairs = itertools.pairwise(normals)
    return sum(math.atan2(a.x * b.y - a.y * b.x, a.dot(b)) for a, b in pairs)


def run(game, seconds, speed):
    """It gives the floor's normal after each step, which must all be on the floor."""
    normals = [game.character.floor_normal]
    for _ in range(round(seconds / game.dt)):
        game.play(game.dt, speed)
        assert game.character.on_floor and game.character.wall_normal is None
        normals.append(game.character.floor_normal)
    return normals


def loop(game, kind="tiles", **settings):
    """A closed one of radius 100 about the origin, with the character at the bottom."""
    if kind == "tiles":
        picture("PQ\nLJ", size=100, x=-100, y=-100)
    else:
        corners = [Vec2(0, -100).rotated(math.tau * (n + 0.5) / 32) for n in range(33)]
        for a, b in itertools.pairwise(corners):
            spawn(Shape.polygon([a, b, b * 1.2, a * 1.2]), 0, 0)
    return game.add(0, -86, **settings)


@pytest.mark.parametrize("kind", ["tiles", "polygons"])
@pytest.mark.parametrize("speed", [300, -300, 1500])
def test_it_runs_round_a_loop_at_its_speed(game, speed, kind):
    loop(game, kind, cling_speed=200)
    game.play(0.1, speed)
    normals = run(game, 4, speed)
    # The path of its centre is shorter than the wall, by how much depending on its shape.
    assert 4 * abs(speed) / 92 < turn_of(normals) * math.copysign(1, speed) < 4 * abs(speed) / 78
    assert game.body.velocity == approx((speed, 0))


@pytest.mark.parametrize("cling_speed", [None, 300])
def test_no_faster_than_that_a_steep_curve_is_a_wall(game, cling_speed):
    loop(game, cling_speed=cling_speed)
    assert max(at.y for at in game.play(1, 300)) < -40


def to_the_top(game):
    character = loop(game, cling_speed=200)
    while character.floor_normal.y > -0.9:
        game.play(game.dt, 300)
    return character.floor_normal


def test_slowing_down_drops_it_with_its_true_velocity(game):
    normal = to_the_top(game)
    game.play(game.dt, 100)
    assert not game.character.on_floor
    assert game.body.vx == approx(100 * normal.y)


def test_a_jump_leaves_along_the_normal(game):
    normal = to_the_top(game)
    game.character.jump(250)
    game.step()
    expected = normal * 250 + Vec2(normal.y, -normal.x) * 300 - Vec2(0, 1000 * game.dt)
    assert game.body.velocity == approx(expected)


@pytest.mark.parametrize("way", [1, -1])
def test_a_quarter_pipe_throws_it_straight_up_and_takes_it_back(game, way):
    floor()
    picture("J" if way > 0 else "L", size=100, x=min(100 * way, 200 * way))
    game.add(0, 12, cling_speed=200)
    game.body.vx = 500 * way
    while game.character.on_floor:
        game.step()
    assert game.body.velocity == approx((0, 500), abs=0.5)
    game.land()
    game.play(0.5)
    assert game.body.vx == approx(-500 * way, rel=0.15) and game.place.y == approx(12)


@pytest.mark.parametrize("plateau", [0, 500])
def test_a_ramp_launches_it_along_its_slope(game, plateau):
    floor()
    spawn(
        Shape.polygon(
            [(50, 0), (150 + plateau, 0), (150 + plateau, 100), (150, 100)][: 4 if plateau else 3]
        ),
        0,
        0,
    )
    game.add(0, 12, cling_speed=200)
    game.body.vx = 400
    while game.character.on_floor and game.place.x < 300:
        game.step()
    assert game.body.velocity == approx((400 / math.sqrt(2),) * 2)


def test_it_runs_round_the_outside_of_a_ball(game):
    spawn(Shape.circle(80), 0, 0)
    game.add(0, 92, cling_speed=200)
    assert turn_of(run(game, 2, 400)) < -math.tau


def test_steps_drops_walls_and_ledges_are_as_at_any_speed(game):
    block(-100, 400, -20, 0)
    block(100, 200, 0, 5)
    block(300, 320, 0, 100)
    character = game.add(0, 12, cling_speed=100, step_height=6)
    for _ in range(round(1.2 / game.dt)):
        game.play(game.dt, 300)
        assert character.on_floor
    assert character.on_wall and game.place == approx((300 - game.half_width, 12))
    game.play(1.6, -300)
    assert not character.on_floor and game.place.x < -150


@pytest.mark.parametrize("up", [(0, -1), (3, 0), (-1, 1)])
def test_with_its_own_up_it_plays_as_in_a_turned_world(game, up):
    unit = Vec2(*up).normalized()
    angle, right = math.atan2(-unit.x, unit.y), Vec2(unit.y, -unit.x)
    spawn(Shape.box(1000, 20), *unit * -10, angle=angle)
    game.body, game.character = Body(), Character(up=up)
    game.entity = spawn(game.shape, *unit * 100, game.body, game.character, angle=angle)
    game.play(0.2)
    assert game.body.velocity == approx(unit * -200)
    game.land()
    assert game.character.floor_normal == approx(unit)
    game.body.velocity = right * 100
    game.character.jump(300)
    assert len(game.land()) * game.dt == approx(0.6, abs=2.1 * game.dt)
    assert game.place.dot(unit) == approx(12) and game.place.dot(right) == approx(60, abs=4)


def test_it_walks_round_a_planet_and_gets_its_old_up_back(game):
    spawn(Shape.circle(100), 0, 0)
    character, normals = game.add(0, 112), []
    for _ in range(round(4 / game.dt)):
        character.up = up = game.place.normalized()
        game.body.velocity = Vec2(up.y, -up.x) * 100
        game.step()
        normals.append(character.floor_normal)
    assert turn_of(normals) == approx(-400 / 112, rel=0.05)
    character.up = None
    game.play(0.5)
    assert not character.on_floor and game.body.vy < -400
