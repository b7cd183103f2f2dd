"""`jump`, and `corner_correction`."""

import pytest
from pytest import approx

from ecsphys import Body, Shape
from tests.helpers import block, floor, place, spawn, step


def test_on_level_ground_it_is_the_jump_that_setting_vy_gives(game):
    floor()
    game.add(0, 12)
    game.body.drag, game.body.vy = 0.5, 400
    expected = game.land()
    game.character.jump(400)
    assert [at.y for at in game.land()] == approx([at.y for at in expected], abs=1e-6)
    assert len(expected) * game.dt > 0.6


@pytest.mark.parametrize("way", [1, -1])
def test_running_uphill_does_not_swallow_it(game, way):
    spawn(Shape.polygon([(0, 0), (2000 * way, 0), (2000 * way, 2000)]), 0, 0)
    game.add(100 * way, 122)
    game.play(0.2, 400 * way)
    standing = game.place.y - game.place.x * way
    game.character.jump(300)
    height = max(at.y - at.x * way for at in game.land()) - standing
    assert height == approx(300**2 / 2000 - 150 * game.dt, abs=0.2)


def test_running_downhill_takes_nothing_from_it(game):
    spawn(Shape.polygon([(0, 0), (2000, 0), (0, 2000)]), 0, 0)
    game.add(100, 1922)
    game.play(0.2, 400)
    game.character.jump(300)
    game.step()
    assert game.body.vy == approx(300 - 1000 * game.dt)


@pytest.mark.parametrize("motion", [(150, 0), (-150, 80), (100, -80)])
def test_it_lands_on_the_spot_of_a_platform_that_it_left(game, motion):
    platform = block(-300, 300, -20, 0, Body(*motion, kinematic=True))
    game.add(0, 12)
    game.play(0.3)
    spot = game.place - place(platform)
    game.character.jump(400)
    game.play(0.3)
    assert game.character.floor_velocity == approx((motion[0], 0)) and game.body.vx == 0
    assert 0.3 + len(game.land()) * game.dt == approx(0.8, abs=2.1 * game.dt)
    assert game.place - place(platform) == approx(spot, abs=150 * game.dt)
    assert game.character.floor_velocity == approx(motion)


def test_one_from_a_resting_crate_is_as_fast_as_from_the_ground(game):
    floor()
    block(-30, 30, 0, 20, Body(mass=5))
    game.add(0, 32)
    game.character.jump(400)
    game.step()
    assert game.body.vy == approx(400 - 1000 * game.dt)


@pytest.mark.parametrize("end", ["wall", "ladder", "ground"])
def test_the_sideways_part_ends(game, end):
    block(-100, 10, -20, 0, surface_speed=100)
    block(10, 500, -20, 0)
    if end == "wall":
        block(30, 40, 0, 300)
    game.add(-20, 12).jump(400)
    game.play(0.1)
    assert game.character.floor_velocity == (100, 0)
    game.body.gravity_scale = 0 if end == "ladder" else 1
    game.play(0.8 if end == "ground" else 0.3)
    x = game.place.x
    assert game.character.floor_velocity == (0, 0) and game.play(0.1)[-1].x == approx(x)


def test_in_the_air_it_replaces_the_fall_and_acts_once(game):
    game.add(0, 0).jump(300)
    step(1, 0)
    game.play(0.1)
    assert game.body.vy == approx(200)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("allowed", "passes"), [(0, False), (5.9, False), (6, True), (20, True)])
def test_it_slips_round_a_corner_by_the_least_that_clears_it(game, side, allowed, passes):
    floor()
    edge = game.half_width - 6
    block(*sorted((edge * side, 200 * side)), 50, 70)
    game.add(0, 12, corner_correction=allowed).jump(500)
    ceilings = 0
    for _ in range(round(0.4 / game.dt)):
        game.step()
        ceilings += game.character.on_ceiling
    if passes:
        assert game.body.vy == approx(100) and not ceilings
        assert game.place == approx((-6 * side, 132 - 200 * game.dt), abs=1e-4)
    else:
        assert game.body.vy < 90 and ceilings


@pytest.mark.parametrize("ceiling", ["slope", "narrow gap"])
def test_it_does_not_slip_along_a_slope_or_into_a_wall(game, ceiling):
    floor()
    if ceiling == "slope":
        spawn(Shape.polygon([(-100, 90), (100, 10), (100, 90)]), 0, 0)
    else:
        block(game.half_width - 6, 100, 50, 70)
        block(-100, -game.half_width - 1, 0, 200)
    game.add(0, 12, corner_correction=10).jump(500)
    path = game.land()
    assert max(at.y for at in path) < 45 and all(abs(at.x) < 1e-6 for at in path)
