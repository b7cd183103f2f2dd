"""Characters on hills and one-way platforms: no creeping, no launching and no snagging."""

import pytest
from pytest import approx

from ecsphys import Body, Character, Shape
from tests.helpers import (
    GRAVITY,
    block,
    box,
    floor,
    get,
    picture,
    place,
    spawn,
    start,
    step,
)


def hill_of_tiles():
    picture("../###\\..\n./#####\\.\n/#######\\")


def hill_of_one_polygon():
    spawn(Shape.polygon([(0, 0), (96, 96), (192, 96), (288, 0)]), 0, 0)


HILLS = [hill_of_tiles, hill_of_one_polygon]


@pytest.mark.parametrize("build", HILLS)
def test_creep(grid, build):
    start(grid, gravity=GRAVITY)
    build()
    hero = spawn(box(16, 16), 40, 56, Body(), Character())
    step(600)
    assert (place(hero) - (40, 56)).length < 0.01


@pytest.mark.parametrize("build", HILLS)
def test_crest(grid, build):
    start(grid, gravity=GRAVITY)
    build()
    hero = spawn(box(16, 16), 8, 24, Body(), Character())
    step()
    for number in range(1, 56):
        get(hero, Body).vx = 300
        step()
        assert get(hero, Character).on_floor
        assert place(hero).x == approx(8 + 5 * number)


def test_one_way_from_the_side(grid):
    physics = start(grid)
    block(100, 200, 0, 16, one_way=True)
    crate = spawn(box(16, 16), 50, 8, Body(500, 0))
    for _ in range(30):
        step()
        assert physics.hits == []
    assert place(crate) == approx((300, 8))


@pytest.mark.parametrize("walks", [False, True])
@pytest.mark.parametrize(("speed", "rest"), [(340, 8), (400, 72)])
def test_one_way_short_jump(grid, speed, rest, walks):
    start(grid, gravity=GRAVITY)
    block(0, 96, 48, 64, one_way=True)
    floor()
    crate = spawn(box(16, 16), 48, 8, Body(0, speed), *([Character()] if walks else []))
    step(120)
    assert place(crate) == approx((48, rest))


def test_two_platforms(grid):
    start(grid, gravity=GRAVITY)
    block(0, 32, 0, 32, Body(60, 0, kinematic=True))
    block(32, 64, 0, 32, Body(60, 0, kinematic=True))
    hero = spawn(box(16, 16), 32, 40, Body(), Character())
    step(60)
    assert place(hero) == approx((92, 40), abs=1)
