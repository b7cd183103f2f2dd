"""Characters on turning floors, on stairs, and in other units than pixels."""

import math
import random

import esper
import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, Tile, TileMap
from tests.helpers import DT, block, floor, get, picture, place, spawn, start, step

GRAVITY = (0, -900)
SHAPES = {
    "box": Shape.box(14, 26),
    "wide box": Shape.box(40, 26),
    "circle": Shape.circle(13),
    "capsule": Shape.capsule(7, 26),
    "wedge": Shape.polygon([(0, -13), (9, 13), (-9, 13)]),
    "aside": Shape.box(14, 26, offset=(5, 0)),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("x", "dt"), [(40, DT), (-75, 1 / 30), (0, 1 / 144), (98, DT)])
@pytest.mark.parametrize("one_way", [False, True])
def test_an_idle_character_keeps_its_spot_on_a_rocking_plank(grid, shape, x, dt, one_way):
    start(grid, gravity=GRAVITY)
    plank = spawn(Shape.box(200, 10, one_way=one_way), 0, 0, Body(kinematic=True))
    hero = spawn(SHAPES[shape], x - 5 * (shape == "aside"), 18, Body(), Character())
    step(5)
    before = place(hero)
    for number in range(round(20 / dt)):
        get(plank, Body).spin = math.cos((number + 0.5) * math.pi * dt)
        step(dt=dt)
        assert get(hero, Character).on_floor
    assert place(hero) == approx(before, abs=0.5)


def test_the_wall_of_a_turning_drum_still_pushes_a_character(grid):
    start(grid, gravity=GRAVITY)
    sides = [
        ((-60, -60), (60, -60)),
        ((60, -60), (60, 60)),
        ((60, 60), (-60, 60)),
        ((-60, 60), (-60, -60)),
    ]
    spawn(
        Shape.compound(*(Shape.segment(*side, 3) for side in sides)),
        0,
        0,
        Body(spin=1, kinematic=True),
    )
    hero = spawn(Shape.box(14, 26), 20, -40, Body(), Character())
    for number in range(900):
        get(hero, Body).vx = 100 if number % 200 < 100 else -100
        step()
        assert place(hero).length < 75


def climb(shape, rise, depth, count, speed):
    floor()
    for number in range(count):
        block(40 + number * depth, 400, number * rise, (number + 1) * rise)
    hero = spawn(shape, 0, 30, Body(), Character(step_height=6))
    step(30)
    low = place(hero).y
    for _ in range(round(200 / speed / DT)):
        get(hero, Body).vx = speed
        step()
        assert get(hero, Character).on_floor
    return place(hero) - (0, low)


@pytest.mark.parametrize("shape", [Shape.capsule(15, 60), Shape.circle(25), Shape.box(30, 60)])
@pytest.mark.parametrize(
    ("rise", "depth", "count"), [(4, 4, 2), (4, 4, 9), (6, 2, 8), (6, 1, 3), (5, 12, 4)]
)
@pytest.mark.parametrize("speed", [30, 120, 600])
def test_a_character_climbs_any_flight_whose_stairs_it_can_climb(
    grid, shape, rise, depth, count, speed
):
    start(grid, gravity=GRAVITY)
    assert climb(shape, rise, depth, count, speed) == approx((200, rise * count), abs=0.01)


@pytest.mark.parametrize("shape", [Shape.capsule(15, 60), Shape.box(30, 60)])
@pytest.mark.parametrize(("rise", "depth", "count"), [(7, 4, 3), (4, 0, 2), (4, -2, 3)])
def test_it_climbs_no_other(grid, shape, rise, depth, count):
    start(grid, gravity=GRAVITY)
    at = climb(shape, rise, depth, count, 120)
    assert at.x < 40 and at.y < 6


def play_in_units(grid, unit, seed):
    """A character's places, in pixels, as it runs and jumps about a level."""
    rng = random.Random(seed)
    start(grid, gravity=(0, -900 * unit))

    def put(left, right, bottom, top, *others, **options):
        return block(left * unit, right * unit, bottom * unit, top * unit, *others, **options)

    tiles = [[Tile.FULL] * 20, [rng.choice([0, 0, 0, 0, 3, 7, 8, 12]) for _ in range(20)], [0] * 20]
    tiles.append([rng.choice([0, Tile.ONE_WAY]) for _ in range(20)])
    spawn(TileMap(tiles + [[0] * 20] * 4, 32 * unit, outside="solid"), 0, 0)
    for x in range(60, 600, 130):
        put(x, x + 20, 32, 32 + rng.choice([0.1, 2, 5, 7]))
    put(200, 280, 90, 96, Body(0, 8 * unit, kinematic=True), one_way=True)
    put(400, 440, 130, 170, Body(0, -12 * unit, kinematic=True))
    put(340, 356, 70, 86, Body())
    character = Character(step_height=rng.choice([0, 4]) * unit, snap=4 * unit)
    hero = spawn(Shape.box(16 * unit, 32 * unit), 320 * unit, 90 * unit, body := Body(), character)
    run, path = 0, []
    for _ in range(400):
        run = rng.choice([-130, 0, 130]) if rng.random() < 0.05 else run
        body.vx, choice, jump = run * unit, rng.random(), rng.uniform(200, 430)
        if choice < 0.03 and character.on_floor:
            body.vy = jump * unit
        elif choice > 0.97:
            character.drop_through()
        step()
        path.append((*place(hero) / unit, character.on_floor, character.on_wall, character.crushed))
    esper.clear_database()
    return path


@pytest.mark.parametrize("unit", [1 / 32, 1 / 100])
@pytest.mark.parametrize("seed", range(8))
def test_a_character_plays_the_same_in_metres(grid, unit, seed):
    expected = play_in_units(grid, 1, seed)
    assert play_in_units(grid, unit, seed) == [approx(each, abs=0.5) for each in expected]


@pytest.mark.parametrize("shape", [Shape.capsule(12, 40), Shape.circle(20)])
def test_a_round_character_drops_through_the_seams_of_one_way_tiles(shape):
    start(gravity=(0, -1500))
    picture("------", size=20)
    walkers = [
        spawn(shape.replace(layer=2, mask=1), x, 40, Body(), Character()) for x in range(40, 60)
    ]
    step(10)
    for each in walkers:
        assert get(each, Character).on_floor
        get(each, Character).drop_through()
    step(30)
    assert max(place(each).y for each in walkers) < 0
