"""Landings, seams, overlaps and heavy loads, on the default settings."""

import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, Contact, Shape, Tile, TileMap
from tests.helpers import (
    DT,
    angle,
    asleep,
    circle,
    floor,
    get,
    place,
    room,
    spawn,
    start,
    step,
    tumbler,
    velocity,
)

G = 900
GRAVITY = (0, -G)


@pytest.mark.parametrize("height", [100, 300, 600, 2000])
@pytest.mark.parametrize("bounce", [0, 0.5])
def test_a_level_crate_stays_where_it_lands(grid, height, bounce):
    start(grid, gravity=GRAVITY)
    floor(friction=0.5)
    shape = Shape.box(20, 20, bounce=bounce)
    crates = [tumbler(shape, 100 * n, height + 1.7 * n) for n in range(20)]
    step(500)
    for number, crate in enumerate(crates):
        assert place(crate) == approx((100 * number, 10), abs=0.05)
        assert angle(crate) == approx(0, abs=1e-3)


def test_a_box_slides_over_the_join_of_two_segments(grid):
    start(grid, gravity=GRAVITY)
    for number in range(100):
        esper.clear_database()
        for end in (-400, 400):
            spawn(Shape.segment((end, 0), (0, 0), friction=0), 0, 0)
        crate = tumbler(Shape.box(20, 20), -25 - number / 20, 10, 300)
        step(20)
        assert velocity(crate) == approx((300, 0), abs=0.1)


def test_a_box_slides_down_slope_tiles_with_nothing_under_them(grid):
    start(grid, gravity=GRAVITY)
    stairs = TileMap.from_text("\n".join(" " * n + "\\" for n in range(60)), 16, friction=0)
    clear = 10 * math.sqrt(0.5)
    for number in range(30):
        esper.clear_database()
        spawn(stairs, 0, 0)
        x = 30 + 0.37 * number
        crate = tumbler(Shape.box(20, 20), x + clear, 960 - x + clear, angle=math.pi / 4)
        step(80)
        assert velocity(crate).length == approx(G * math.sqrt(0.5) * 80 * DT, rel=0.005)


def test_a_column_that_starts_in_itself_is_not_thrown(grid):
    start(grid, gravity=(0, -320))
    floor(friction=0.5)
    top = [tumbler(Shape.box(32, 32), 0, 16 + 24 * n) for n in range(4)][-1]
    heights = []
    for _ in range(180):
        step()
        heights.append(place(top).y)
    assert heights[-1] == approx(112, abs=0.3)
    assert max(heights) < heights[-1] + 0.3


def test_an_elastic_ball_keeps_its_height_for_five_minutes(grid):
    start(grid, gravity=GRAVITY)
    floor()
    ball, heights = tumbler(circle(10, bounce=1), 0, 110), []
    step(298 * 60)
    for _ in range(2 * 60):
        step()
        heights.append(place(ball).y - 10)
    assert max(heights) == approx(100, rel=0.01)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_column_of_bouncy_boxes_falls_asleep(grid, rotates):
    start(grid, gravity=GRAVITY, sleep=True)
    floor(friction=0.5)
    shape = Shape.box(20, 20, bounce=0.6)
    boxes = [spawn(shape, 0, 20 + 30 * n, Body(rotates=rotates)) for n in range(6)]
    step(8 * 60)
    assert all(map(asleep, boxes))
    assert [place(each).y for each in boxes] == approx(list(range(10, 130, 20)), abs=0.3)


@pytest.mark.parametrize("aside", [0, 3])
def test_a_column_stands_when_300_times_a_box_s_mass_lands_on_it(grid, aside):
    start(grid, gravity=GRAVITY, sleep=True)
    floor(friction=0.5)
    shape = Shape.box(32, 32)
    column = [tumbler(shape, 0, 16 + 32 * n) for n in range(4)]
    load = tumbler(shape, aside, 164, mass=300)
    step(5 * 60)
    for number, each in enumerate(column):
        assert place(each) == approx((0, 16 + 32 * number), abs=0.3)
    assert place(load) == approx((aside, 144), abs=0.3)
    assert asleep(load)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_crowd_that_cannot_fit_comes_to_rest_evenly_squeezed(grid, rotates):
    start(grid)
    room(640, 20, friction=0.5)
    spawn(Shape.box(640, 16), 320, 632)
    shape = Shape.circle(16)
    crowd = [
        spawn(shape, 16 + 608 * (n % 25) / 24, 16 + 592 * (n // 25) / 24, Body(rotates=rotates))
        for n in range(625)
    ]
    step(15 * 60)
    before = [place(each) for each in crowd]
    step(60)
    assert max((place(each) - at).length for each, at in zip(crowd, before, strict=True)) < 0.5
    assert max(velocity(each).length for each in crowd) < 1
    # A square lattice would be 7.3 px deep, and the densest packing 4.9.
    assert max(hit.depth for each in crowd for hit in get(each, Contact)) < 10


@pytest.mark.parametrize("spin", [-20, 0, 20])
def test_friction_in_a_narrow_wedge_stops_a_body(grid, spin):
    start(grid, gravity=GRAVITY)
    spawn(TileMap([[Tile.FULL, Tile.STEEP_THICK_BR]], 32), 0, 0)
    rod = tumbler(Shape.capsule(3.22, 12.6), 35.72, 16.8, -53, -199, -0.16, spin=spin)
    step(30)
    assert velocity(rod).length < 0.1


@pytest.mark.parametrize("tile", [Tile.SLOPE_BL, Tile.CONVEX_BL])
def test_a_box_that_slides_down_a_wall_is_stopped_where_a_slope_meets_it(grid, tile):
    start(grid, gravity=GRAVITY)
    spawn(TileMap([[Tile.FULL, tile], *[[Tile.FULL, Tile.EMPTY]] * 5], 20, friction=0), -20, 0)
    crate = tumbler(Shape.box(26, 20), 13, 80)
    for _ in range(40):
        before = place(crate)
        step()
        assert velocity(crate).length * DT < (place(crate) - before).length + 1


def test_every_plain_circle_in_a_pile_with_friction_comes_to_rest(grid):
    physics = start(grid, gravity=(0, -500))
    room(400, 20, friction=0.5)
    shape = Shape.circle(4)
    for number in range(1000):
        spawn(
            shape, 10 + 9.5 * (number % 40) + 0.3 * (number % 7), 10 + 14 * (number // 40), Body()
        )
    step(600)
    assert abs(physics.bodies().velocity).max() < 2
