"""`wall_normal`, `floor_velocity` and `floor_tile`."""

import esper
import pytest
from pytest import approx

from ecsphys import Body, Shape, Vec2
from tests.helpers import block, floor, picture, spawn


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("kind", ["static", "crate"])
def test_a_wall_is_read_for_as_long_as_it_is_touched(game, side, kind):
    floor(friction=1)
    others = [Body(mass=1e5)] * (kind == "crate")
    wall = block(*sorted((30 * side, 90 * side)), 0, 400, *others, friction=1)
    character = game.add(0, 12)
    assert character.wall_normal is None
    game.play(0.4, 100 * side)
    game.play(0.1, 0)
    assert character.wall_normal == approx((-side, 0))
    assert kind == "crate" or not character.on_wall
    character.jump(300)
    game.play(0.4)
    assert character.wall_normal == approx((-side, 0)) and not character.on_floor
    esper.delete_entity(wall)
    game.step()
    assert character.wall_normal is None


def test_seams_slopes_ceilings_and_sensors_are_not_walls(game):
    picture("######..\n......./\n########", size=24)
    block(40, 60, 24, 48, sensor=True)
    character = game.add(20, 36)
    for _ in range(round(1.55 / game.dt)):
        game.play(game.dt, 100)
        assert character.wall_normal is None
    assert game.place.y > 40


def test_between_two_walls_it_is_the_one_in_the_way(game):
    block(game.half_width, 50, -500, 500)
    block(-50, -game.half_width, -500, 500)
    character = game.add(0, 0)
    for way in (1, -1):
        game.play(0.1, 50 * way)
        assert character.wall_normal == approx((-way, 0))


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_with_no_gravity_any_side_is_a_wall(unstarted, way):
    game, way = unstarted, Vec2(*way)
    game.start(gravity=(0, 0))
    spawn(Shape.box(40, 40), *way * 50)
    character = game.add(0, 0)
    for speed, normal in ((0, None), (200, approx(-way)), (0, approx(-way)), (-20, None)):
        game.body.velocity = way * speed
        game.play(0.2)
        assert character.wall_normal == normal


def test_the_floors_velocity_has_its_motion_its_turn_and_its_belt(game):
    spawn(Shape.box(400, 20, surface_speed=7), 0, -10, Body(20, 5, spin=0.01, kinematic=True))
    character = game.add(100, 12)
    # The spot under it is 10 above the pivot, and about 100 along.
    assert character.floor_velocity == approx((20 + 7 - 0.1, 5 + 1), abs=0.15)


def test_a_resting_crate_has_no_velocity(game):
    floor()
    block(-30, 30, 0, 20, Body())
    assert game.add(0, 32).floor_velocity == approx((0, 0), abs=1e-3)
    assert game.character.on_floor and game.character.floor_tile is None


@pytest.mark.parametrize(("outside", "x"), [("empty", 80), ("wrap", 80 - 128)])
def test_the_tile_under_it(game, outside, x):
    picture("....\n....\n....\n....\n####\n....", outside=outside)
    character = game.add(x, 76)
    assert character.floor_tile == (2, 1)
    game.play(0.4, -80)
    assert character.floor_tile == (1, 1)
    character.jump(200)
    game.step()
    assert character.floor_tile is None
