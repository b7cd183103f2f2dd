"""A character stands on dynamic bodies, walks inside them and pushes them, on its defaults."""

import esper
import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, Transform
from tests.helpers import block, floor, get, place, spawn, start, step, velocity

GRAVITY = (0, -900)


def walk(hero, speed, steps, dt=1 / 60):
    for _ in range(steps):
        get(hero, Body).vx = speed
        step(1, dt)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("mass", [1, 5, 20])
def test_it_cannot_drive_a_boat_from_inside(grid, rotates, mass):
    start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    hull = [(-50, 0), (50, 0), (50, 40), (44, 40), (44, 8), (-44, 8), (-44, 40), (-50, 40)]
    boat = spawn(Shape.polygon(hull), 0, 0, Body(mass=mass, rotates=rotates))
    hero = spawn(Shape.box(12, 24), -20, 40, Body(), Character())
    step(30)
    walk(hero, 200, 300)
    assert velocity(boat) == approx((0, 0), abs=1)
    assert place(hero).x - place(boat).x == approx(38, abs=0.5)


@pytest.mark.parametrize(
    ("mass", "crate"), [(1, {}), (1, {"rotates": True}), (1, {"mass": 50}), (10, {})]
)
def test_it_stands_on_a_crate_however_it_lands(grid, mass, crate):
    start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    heroes = []
    for number in range(100):
        x = 80 * number - 4000
        spawn(Shape.box(32, 32), x, 16, Body(**crate))
        heroes.append(spawn(Shape.box(12, 24), x, 44 + 0.59 * number, Body(mass=mass), Character()))
    step(120)
    assert all(get(hero, Character).on_floor for hero in heroes)
    assert [place(hero).y for hero in heroes] == approx([44] * 100, abs=0.3)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize(("count", "mass"), [(1, 1), (1, 5), (2, 1), (3, 5), (1, 50)])
def test_crates_that_it_pushes_into_a_wall_stay_on_the_floor(grid, count, mass, rotates):
    start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    block(290, 310, 0, 200, friction=0.5)
    crates = [
        spawn(Shape.box(32, 32), 100 + 40 * n, 16, Body(rotates=rotates)) for n in range(count)
    ]
    hero = spawn(Shape.capsule(15, 60), 0, 30, Body(mass=mass), Character())
    for number in range(400):
        walk(hero, 320, 1)
        assert max(place(crate).y for crate in crates) < 17
        if number > 200:
            assert place(hero).x == approx(290 - 32 * count - 15, abs=0.3 * (count + 1))


@pytest.mark.parametrize("rotates", [False, True])
def test_it_pushes_a_crate_as_far_at_any_rate(grid, rotates):
    start(grid, gravity=GRAVITY)
    ways = []
    for hertz in (30, 60, 240):
        esper.clear_database()
        floor(friction=0.5)
        crate = spawn(Shape.box(32, 32), 0, 16, Body(mass=20, rotates=rotates))
        hero = spawn(Shape.box(20, 48), -26, 24, Body(), Character())
        walk(hero, 200, 2 * hertz, 1 / hertz)
        ways.append(place(crate).x)
    # A force of 200 × 60 against a friction of 20 × 450 gives 150 px/s², up to 200 px/s.
    assert ways == approx([200 * 2 - 200**2 / 300] * 3, rel=0.03)


def test_a_teleport_ends_the_speed_that_a_platform_gave_it(grid):
    start(grid, gravity=(0, -2200))
    spawn(Shape.box(200, 10), 0, -5, Body(200, kinematic=True))
    hero = spawn(Shape.box(10, 24), 0, 12, Body(), Character())
    step(10)
    get(hero, Character).jump(500)
    step(5)
    assert place(hero).x == approx(50, abs=4)
    get(hero, Transform).position, get(hero, Body).velocity = (-1000, 500), (0, 0)
    step(30)
    assert place(hero).x == -1000
