"""Nothing snags on the seams, slopes and corners of a tile map."""

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Shape, Tile, TileMap
from tests.helpers import (
    GRAVITY,
    block,
    box,
    circle,
    get,
    hits,
    one_tile,
    picture,
    place,
    spawn,
    start,
    step,
    velocity,
)


def twenty_tiles():
    picture("#" * 20)


def twenty_boxes():
    for column in range(20):
        block(32 * column, 32 * column + 32, 0, 32)


def two_maps_and_boxes():
    picture("###")
    block(96, 128, 0, 32)
    picture("######\n######", size=16, x=128)
    picture("#" * 13, x=224)


def one_compound():
    spawn(
        Shape.compound(*(box(32, 32, offset=(32 * n + 16, 16)) for n in range(20)), friction=0),
        0,
        0,
    )


def one_concave_polygon():
    teeth = [(16 * n, -20 * (n % 2)) for n in range(41)]
    spawn(Shape.polygon([*teeth, (640, 32), (0, 32)], friction=0), 0, 0)


FLOORS = [twenty_tiles, twenty_boxes, two_maps_and_boxes, one_compound, one_concave_polygon]


@pytest.mark.parametrize("build", FLOORS)
@pytest.mark.parametrize("shape", [box(16, 16), circle(8), Shape.capsule(5, 16, friction=0)])
@pytest.mark.parametrize(("x", "speed", "steps"), [(22.1, 120, 120), (24, 120, 120), (24, 960, 15)])
def test_seam(grid, build, shape, x, speed, steps):
    start(grid, gravity=GRAVITY)
    build()
    body = spawn(shape, x, 40, Body(speed, 0))
    for _ in range(steps):
        step()
        assert hits(body)
        assert all(hit.normal == approx((0, 1), abs=1e-9) for hit in hits(body))
    assert place(body) == approx((x + 240, 40))
    assert velocity(body).x == approx(speed)


@pytest.mark.parametrize("build", FLOORS)
@pytest.mark.parametrize("x", [30, 32, 96, 127])
@pytest.mark.parametrize("speed", [300, 3000])
def test_false_normal(grid, build, x, speed):
    start(grid)
    build()
    ball = spawn(circle(8, bounce=1), x, 100, Body(0, -speed))
    step(30)
    assert velocity(ball) == approx((0, speed), abs=1e-6)


def test_joined_slopes(grid):
    start(grid, gravity=GRAVITY)
    picture("""
        ..../###
        ..aA####
        ########
    """)
    crate = spawn(box(16, 16), 20, 40, Body())
    for speed, arrived in ((120, lambda x: x > 200), (-30, lambda x: x < 20)):
        for _ in range(600):
            get(crate, Body).vx = speed
            step()
            assert all(hit.normal.y > 0.7 for hit in hits(crate))
            if arrived(place(crate).x):
                break
        assert arrived(place(crate).x)
        assert place(crate).y == approx(104 if speed > 0 else 40, abs=0.1)


def test_stale_edges(grid):
    start(grid, gravity=GRAVITY)
    ground = picture("###\n###")
    step(5)
    get(ground, TileMap)[1, 1] = Tile.EMPTY
    crate = spawn(box(16, 16), 48, 100, Body())
    step(60)
    assert place(crate) == approx((48, 40))
    for _ in range(30):
        get(crate, Body).vx = 120
        step()
    assert place(crate) == approx((56, 40))


def test_buried(grid):
    start(grid)
    spawn(TileMap(np.ones((3, 20), int), 16), 0, 0)
    crate = spawn(box(8, 8), 168, 28, Body())
    step()
    assert place(crate) == approx((168, 52))
    assert [hit.penetration for hit in hits(crate)] == [approx((0, 24))]


def test_which_tile(grid):
    start(grid)
    tiles = np.zeros((120, 120), int)
    tiles[109, 114] = Tile.FULL
    spawn(TileMap(tiles, 32), 0, 0)
    ball = spawn(circle(4), 3647.91, 3493.999, Body())
    step()
    [hit] = hits(ball)
    assert hit.tile == (114, 109)
    assert hit.penetration == approx((-3.91, 0))


@pytest.mark.parametrize(
    ("tile", "at", "normal"),
    [(Tile.CONVEX_BL, (22.8, 30.4), (0.6, 0.8)), (Tile.CONCAVE_BR, (15.6, 11.2), (-0.6, 0.8))],
)
def test_arcs(grid, tile, at, normal):
    start(grid)
    one_tile(tile)
    ball = spawn(circle(8), *at, Body())
    step()
    [hit] = hits(ball)
    assert (hit.depth, *hit.normal) == approx((2, *normal))


@pytest.mark.parametrize("slope", [Tile.SHALLOW_THIN_BR, Tile.SLOPE_BR, Tile.STEEP_THIN_BR])
def test_a_box_never_snags_on_the_foot_of_a_slope(grid, slope):
    """However little of the foot it has reached when a step ends."""
    foot = 32 + 32 * min(corner.x for corner in slope.outline())
    for hundredths in range(0, 200, 3):
        esper.clear_database()
        start(grid, gravity=GRAVITY)
        spawn(TileMap([[1, 1, 1], [0, slope, 0]], 32, friction=0), 0, 0)
        crate = spawn(box(16, 16), foot - 10 + hundredths / 100, 40, Body(120, 0))
        step(2)
        assert velocity(crate).x > 10, hundredths
