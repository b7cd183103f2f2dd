"""What other bodies, and terrain that squeezes, do to a character."""

import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, Transform
from tests.helpers import (
    DT,
    GRAVITY,
    block,
    box,
    circle,
    floor,
    get,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.response.rows import G, vxs


def character(x=0, y=10, vx=0, **options):
    return spawn(box(20, 20, **options), x, y, Body(vx), Character())


def steep_wedge(x, vx=0):
    """It has no gravity. Its right face rises at 63 degrees, through (x, 0)."""
    points = [(-60, -5), (2.5, -5), (-20, 40), (-60, 40)]
    return spawn(Shape.polygon(points, friction=0), x, 0, Body(vx, gravity_scale=0))


def character_and_wedge(character_first, x, vx=0):
    """The wedge is on the character's left, and passes through the floor."""
    block(-500, 500, -50, 0, layer=2, mask=4)
    makers = [lambda: character(layer=4), lambda: steep_wedge(x, vx)]
    if character_first:
        return [make() for make in makers]
    return [make() for make in reversed(makers)][::-1]


def test_a_load_does_not_push_a_character_down_a_slope(grid):
    start(grid, gravity=GRAVITY)
    spawn(Shape.polygon([(-210, -100), (190, -100), (190, 100)]), 20, 0)
    hero = character()
    spawn(box(200, 20), 0, 30, Body(mass=5))
    step(30)
    assert place(hero) == approx((0, 10), abs=0.01)


@pytest.mark.parametrize("character_first", [False, True])
def test_a_steep_face_pushes_a_standing_character_level(grid, character_first):
    start(grid, gravity=GRAVITY)
    hero, wedge = character_and_wedge(character_first, -15, vx=60)
    step(20)
    assert (*velocity(hero), *velocity(wedge)) == approx((30, 0, 30, 0), abs=1e-6)
    assert get(hero, Character).on_wall


def test_that_level_push_clears_the_whole_overlap(grid):
    start(grid, gravity=GRAVITY)
    hero, wedge = character_and_wedge(True, -30)
    step()
    get(wedge, Transform).x = -10 + 2
    step()
    assert (place(hero).x, place(wedge).x) == approx((1, -9))


def test_a_body_on_a_characters_head_is_a_ceiling_with_no_friction(grid):
    start(grid, gravity=GRAVITY)
    floor(friction=1)
    hero = character(vx=60, friction=1)
    plank = spawn(box(200, 20, friction=1), 0, 30, Body())
    step(30)
    assert vxs([hero, plank]) == approx([60, 0])
    assert get(hero, Character).on_ceiling


def test_nothing_bounces_off_a_character(grid):
    start(grid)
    pair = [spawn(circle(10, bounce=1), -21, 10, Body(120, 0)), character()]
    step(5)
    assert vxs(pair) == approx([60, 60])


def test_a_character_falls_freely_down_a_face_too_steep_to_stand_on(grid):
    start(grid, gravity=GRAVITY)
    spawn(Shape.polygon([(-100, 300), (-100, -300), (100, -300)]), -10, 0)
    hero, steps = character(), 20
    step(steps)
    drop = G * DT**2 * steps * (steps + 1) / 2
    assert place(hero) == approx((drop / 3, 10 - drop))
    assert velocity(hero) == approx((0, -G * DT * steps))


def test_terrain_that_squeezes_a_character_moves_it_but_gives_it_no_speed(grid):
    start(grid, gravity=GRAVITY)
    block(10, 90, 10, 30, Body(0, -120, kinematic=True))
    spawn(circle(20), -30, 5, Body(60, 0, kinematic=True))
    hero = spawn(circle(10), 0, 10, Body(), Character())
    step(2)
    assert place(hero).y > 10
    assert velocity(hero).x == 0 and -2 * G * DT <= velocity(hero).y <= 0


def test_a_character_and_a_crate_ride_one_platform_without_pushing_each_other(grid):
    start(grid, gravity=GRAVITY)
    floor(Body(60, 0, kinematic=True))
    hero = character()
    step()
    crate = spawn(box(20, 20), place(hero).x - 19.99, 10, Body(60, 0))
    step(10)
    assert vxs([hero, crate]) == approx([0, 60])  # a character's is relative to its floor


def test_a_character_on_a_sinking_raft_gains_no_vertical_speed_of_its_own(grid):
    start(grid, gravity=GRAVITY)
    block(-50, 50, -20, 0, Body(0, 30, gravity_scale=0))
    hero = character()
    step()
    assert get(hero, Character).on_floor
    assert velocity(hero).y == approx(0)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_character_keeps_its_footing_on_a_crate_however_fast_that_falls(rotates, grid):
    start(grid, gravity=GRAVITY)
    crate = block(-50, 50, -20, 0, Body(rotates=rotates))
    hero = character()
    for _ in range(120):
        step()
        assert get(hero, Character).on_floor
    assert velocity(crate).y < -1000
