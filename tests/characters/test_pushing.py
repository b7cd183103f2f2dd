"""`push_force`."""

import pytest
from pytest import approx

from ecsphys import Body, Shape
from tests.helpers import asleep, block, floor, place, spawn, velocity


def crate(game, way=1, mass=4, rotates=False, behind=0, friction=0.5):
    """It touches a character at 0. On a like floor, friction holds it with 500 × its mass."""
    x = (game.half_width + 30 + behind) * way
    return spawn(Shape.box(60, 30, friction=friction), x, 15, Body(mass=mass, rotates=rotates))


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("way", [1, -1])
def test_a_crate_gathers_speed_by_newtons_law(game, way, rotates):
    floor(friction=0.5)
    box = crate(game, way, rotates=rotates)
    game.add(0, 12, push_force=2400)
    game.play(1, 200 * way)
    assert velocity(box).x == approx(100 * way, rel=0.04)
    assert (place(box).x - game.place.x) * way == approx(game.half_width + 30, abs=0.3)


@pytest.mark.parametrize("rotates", [False, True])
def test_too_little_force_moves_nothing_even_from_a_run(game, rotates):
    floor(friction=0.5)
    box = crate(game, rotates=rotates)
    game.add(-50, 12, push_force=1900)
    before = place(box).x
    game.play(1, 400)
    assert place(box).x == approx(before, abs=0.1) and game.place.x == approx(0, abs=0.1)
    assert game.character.on_wall and game.character.wall_normal == approx((-1, 0), abs=0.01)


@pytest.mark.parametrize("count", [1, 3])
def test_a_strong_push_moves_crates_at_the_walking_speed(game, count):
    floor(friction=0.5)
    box, *_ = [crate(game, behind=60 * number) for number in range(count)]
    game.add(0, 12, push_force=1e5)
    game.play(1, 80)
    before = place(box).x
    game.play(1, 80)
    assert place(box).x - before == approx(80, abs=1)
    game.play(0.5, 0)
    assert velocity(box).x == approx(0, abs=1e-6)


def test_no_force_presses_a_crate_into_a_wall(game):
    floor(friction=0.5)
    box = crate(game)
    block(game.half_width + 70, 200, 0, 100)
    game.add(0, 12, push_force=1e6)
    game.play(2, 200)
    assert (game.place.x, place(box).x) == approx((10, game.half_width + 40), abs=0.1)


def test_it_does_not_push_through_a_thin_wall(game):
    floor()
    box = crate(game, behind=1, friction=0)
    block(game.half_width, game.half_width + 0.5, 0, 100)
    game.add(0, 12, push_force=1e4)
    game.play(0.5, 300)
    assert velocity(box).x == 0


def test_two_push_what_one_cannot_and_wake_it(unstarted):
    game = unstarted
    game.start(sleep=True, gravity=(0, -1000))
    floor(friction=0.5)
    box = crate(game)
    game.shape = game.shape.replace(layer=2, mask=1)
    game.add(-5, 12, push_force=1200)
    game.play(1)
    assert asleep(box)
    game.play(0.5, 200)
    assert velocity(box).x == approx(0, abs=1e-6)
    game.add(0, 12, push_force=1200)
    game.play(1, 200)
    assert velocity(box).x == approx(100, rel=0.04)


def test_with_no_gravity_it_pushes_any_way(unstarted):
    game = unstarted
    game.start(gravity=(0, 0))
    box = spawn(Shape.box(40, 40), 0, -32, Body(mass=4))
    game.add(0, 0, push_force=400)
    game.body.vy = -200
    game.play(1)
    assert velocity(box) == approx((0, -100), abs=1e-3) and game.body.vy == approx(-200)


@pytest.mark.parametrize("speed", [120, 387])
def test_a_character_keeps_up_with_a_light_crate_that_rotates(game, speed):
    floor(friction=0.5)
    box = crate(game, mass=0.5, rotates=True, behind=14)
    game.add(0, 12)
    game.play(1, speed)
    for _ in range(60):
        game.play(game.dt, speed)
        assert place(box).x - game.place.x == approx(game.half_width + 30, abs=0.05)
