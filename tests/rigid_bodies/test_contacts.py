"""Rotating bodies on platforms and steps, and among characters, shots and sensors."""

import math

import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Damage,
    Health,
    Projectile,
    Shape,
    TileMap,
)
from tests.helpers import (
    Between,
    Log,
    angle,
    block,
    floor,
    get,
    hits,
    place,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.rigid_bodies.crates import CRATE


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


def test_it_passes_up_through_a_one_way_shape_and_rests_on_it(physics):
    block(-300, 300, -8, 0, one_way=True, friction=0.5)
    crate = tumbler(CRATE, 0, -40, 0, 450, spin=4)
    step(240)
    assert place(crate).y == approx(12, abs=0.1)
    assert math.sin(2 * angle(crate)) == approx(0, abs=0.01)


def test_a_platform_carries_it(physics):
    platform = block(-100, 100, -8, 0, Body(40, 20, kinematic=True), friction=0.5)
    crate = tumbler(CRATE, 0, 12, 40, 20)
    step(120)
    assert place(crate) - place(platform) == approx((0, 16), abs=0.1)


def test_a_turning_platform_tilts_it(physics):
    spawn(Shape.box(200, 8), 0, -4, Body(spin=0.2, kinematic=True))
    crate = tumbler(CRATE, 0, 12)
    step(60)
    assert angle(crate) == approx(0.2, abs=0.01)


def test_a_character_stands_on_it(physics):
    floor(friction=0.5)
    crate = tumbler(CRATE, 0, 12)
    hero = spawn(Shape.box(8, 14), 5, 60, Body(), Character())
    step(120)
    assert get(hero, Character).on_floor
    assert (*place(hero), *place(crate)) == approx((5, 31, 0, 12), abs=0.2)


@pytest.mark.parametrize("offset", [0, 500])
def test_a_character_tips_a_see_saw(physics, offset):
    floor(friction=0.5)
    block(-2, 2, 0, 12, friction=1)
    plank = tumbler(Shape.box(160, 4, friction=1, offset=(offset, 0)), -offset, 14)
    hero = spawn(Shape.box(8, 14), 60, 23, Body(), Character())
    step(120)
    assert angle(plank) == approx(-math.asin(12 / 78), abs=0.01)
    rest = place(hero)
    assert rest.x == approx(60, abs=1)
    for _ in range(120):
        step()
        assert get(hero, Character).on_floor and abs(spin(plank)) < 0.005
    assert place(hero) == approx(rest, abs=0.1)


def step_of_tiles():
    spawn(TileMap([[1, 0, 0, 0, 0], [1] * 5][::-1], 32, friction=1), -32, -32)


def step_of_boxes():
    floor(friction=1)
    block(-32, 0, 0, 32, friction=1)


def step_of_one_body():
    floor(friction=1)
    outline = [(-32, -10), (128, -10), (128, 0), (0, 0), (0, 32), (-32, 32)]
    tumbler(Shape.polygon([(x, y + 10) for x, y in outline], friction=1), 0, 0, mass=5)


@pytest.mark.parametrize("build", [step_of_tiles, step_of_boxes, step_of_one_body])
def test_a_plank_that_leans_on_a_step_lies_still(physics, build):
    build()
    plank = tumbler(Shape.box(120, 6, friction=1), 40, 50)
    step(180)
    rest = place(plank)
    for _ in range(120):
        step()
        assert abs(spin(plank)) < 0.005 and abs(velocity(plank)) < 0.1
    assert -0.6 < angle(plank) < -0.2 and place(plank) == approx(rest, abs=0.02)


def test_a_character_pushes_it(physics):
    floor(friction=0.5)
    crate = tumbler(CRATE, 30, 12)
    hero = spawn(Shape.box(8, 14), 0, 7, Body(), Character())
    for _ in range(120):
        get(hero, Body).vx = 100
        step()
        assert place(crate).x - place(hero).x > 15.5
    assert place(crate).x > 80


def test_a_projectile_spins_it(grid):
    start(grid)
    crate = tumbler(CRATE, 0, 0, mass=10)
    shot = spawn(Shape.circle(1), -30, 10, Body(3000, 0, mass=0.1), Projectile(delete_on_hit=False))
    step()
    impulse = 3000 / (1 / 0.1 + 1 / 10 + 100 / 960)
    assert (velocity(crate).x, spin(crate)) == approx((impulse / 10, -impulse * 10 / 960), rel=0.02)
    assert velocity(shot).x == approx(3000 - impulse / 0.1, rel=0.02)


def test_sensors_and_damage_see_it(physics):
    log = Log()
    zone = block(-50, 50, 40, 50, sensor=True)
    ground = floor(Damage(base=3, per_depth=0), friction=0.5)
    crate = spawn(CRATE, 0, 100, Body(rotates=True), Health(10))
    step(90)
    assert [(hit.entity, hit.other) for hit in log.begins] == [(zone, crate), (ground, crate)]
    assert (len(log.ends), get(crate, Health).points) == (1, 7)


def test_an_ignored_floor_lets_it_through(physics):
    floor()
    crate = tumbler(CRATE, 0, 30, 0, -900, spin=3)
    Between(lambda: [physics.ignore(hit) for hit in hits(crate)])
    step(20)
    assert place(crate).y < -100 and spin(crate) == 3


def test_a_pile_changes_solver_with_no_jump(physics):
    floor(friction=0.5)
    boxes = [spawn(CRATE, 0, 12 + 24 * level, Body()) for level in range(6)]
    step(60)
    for rotates in (True, False):
        get(boxes[-1], Body).rotates = rotates
        for _ in range(30):
            step()
            for level, box in enumerate(boxes):
                assert place(box) == approx((0, 12 + 24 * level), abs=0.1)
                assert abs(velocity(box)) < 2


def test_a_press_pushes_none_through_the_floor(physics):
    block(-500, 500, -16, 0, friction=0.5)
    crates = [tumbler(CRATE, 3 * level, 12 + 24 * level) for level in range(3)]
    press = block(-400, 400, 80, 120, Body(0, -60, kinematic=True))
    while place(press).y > 22:
        step()
        assert all(place(crate).y > 0 for crate in crates)
