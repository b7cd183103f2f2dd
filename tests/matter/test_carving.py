"""Digging and building, in pixel maps and in blocks of tiles."""

import io
import math
import random
import tracemalloc

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Body, Character, PixelMap, Shape, Tile, TileMap, Transform
from tests import reference
from tests.helpers import asleep, place, spawn, start, step, tumbler, velocity
from tests.matter.helpers import flat, ground, region


@pytest.mark.parametrize("seed", range(10))
def test_edits_match_shapely(seed):
    rng, size = random.Random(seed), [1, 0.5][seed % 2]
    made = PixelMap(flat(100 / size, width=int(300 / size), height=int(200 / size)), size)
    exact, frame = shapely.box(0, 0, 300, 100), shapely.box(0, 0, 300, 200)
    for _ in range(8):
        shape, filling = reference.random_shape(rng, 40), rng.random() < 0.4
        at = Transform(rng.uniform(0, 300), rng.uniform(50, 130), rng.uniform(0, 6))
        tool = reference.solid(shape, at) & frame
        if shape.area > 200:
            wanted = (tool - exact if filling else tool & exact).area
            area = (made.fill if filling else made.carve)(shape, at)
            assert area == approx(wanted, abs=0.03 * tool.length * size + 1)
            exact = exact | tool if filling else exact - tool
    assert region(made).symmetric_difference(exact).area < 0.1 * exact.length * size


def test_a_crater_has_the_area_of_its_circle_and_is_dug_only_once():
    made = PixelMap(flat())
    assert made.carve(Shape.circle(40), Transform(200.3, 50)) == approx(math.pi * 1600, rel=1e-3)
    revision = made.revision
    for at in ((200.3, 50), (200, 200), (-1e9, 1e9)):
        assert made.carve(Shape.circle(40), Transform(*at)) == 0
    assert made.revision == revision


@pytest.mark.parametrize("seam", [100, 100.3, 100.5])
def test_flush_edits_leave_no_sliver_and_no_crack(seam):
    dug, built = PixelMap(flat()), PixelMap(flat(0))
    for x in (seam - 20, seam + 20):
        dug.carve(Shape.box(40, 40), Transform(x, 100))
        built.fill(Shape.box(40, 40), Transform(x, 60))
    for made in (dug, built):
        near = region(made) & shapely.box(seam - 10, 45, seam + 10, 200)
        assert near.symmetric_difference(shapely.box(seam - 10, 45, seam + 10, 80)).area < 1e-3


def test_a_concave_tool_leaves_no_trace_of_its_pieces():
    made = PixelMap(flat(256))
    star = [
        (
            (60 - 35 * (n % 2)) * math.cos(n * math.pi / 5),
            (60 - 35 * (n % 2)) * math.sin(n * math.pi / 5),
        )
        for n in range(10)
    ]
    made.carve(Shape.polygon(star), Transform(100.2, 128.4))
    assert made.pixels[112:142, 86:114].max() == 0


def test_an_edit_counts_at_once_and_wakes_only_what_is_near(grid):
    physics = start(grid, gravity=(0, -900), sleep=True)
    _, made = ground(flat(), 1000, 1000)
    near, far = (tumbler(Shape.box(20, 20), 1000 + x, 1110) for x in (100, 400))
    step(60)
    assert asleep(near) and asleep(far)
    made.carve(Shape.box(60, 60), Transform(100, 100))
    assert physics.at_point((1100, 1090)) == [] and not asleep(near) and asleep(far)
    step(90)
    assert place(near) == approx((1100, 1080), abs=0.1) and asleep(near)


@pytest.mark.parametrize("kind", ["plain", "rotating", "character"])
@pytest.mark.parametrize("radius", [15, 60, 120])
def test_a_buried_body_comes_out_with_no_speed(grid, kind, radius):
    physics = start(grid, gravity=(0, -900), sleep=True)
    _, made = ground(flat())
    extra = [Character()] * (kind == "character")
    crate = spawn(Shape.box(16, 16), 300, 108, Body(rotates=kind == "rotating"), *extra)
    step(60)
    made.fill(Shape.circle(radius), Transform(303, 100))
    step(2)
    at = esper.component_for_entity(crate, Transform)
    assert physics.overlapping(Shape.box(15, 15), at, exclude=[crate]) == []
    assert velocity(crate).length < 40 and at.y > 100


def _dig(physics, made, seed, steps=30):
    rng, found = random.Random(seed), []
    for _ in range(steps):
        edit = rng.choice([made.carve, made.carve, made.fill])
        edit(Shape.circle(rng.uniform(3, 25)), Transform(rng.uniform(0, 640), rng.uniform(70, 110)))
        step()
        found.append(physics.checksum())
    return found, physics.bodies().position.tolist()


@pytest.mark.parametrize("sleep", [False, True])
def test_restores_and_loads_undo_digging_to_the_bit(sleep):
    physics = start(gravity=(0, -900), sleep=sleep)
    entity, made = ground(flat())
    for x in range(20, 640, 40):
        tumbler(Shape.box(14, 14), x, 107)
    step(40)
    _dig(physics, made, 0, 3)
    early, file = physics.snapshot(), io.BytesIO()
    physics.save(file)
    first = _dig(physics, made, 1)
    late, second = physics.snapshot(), _dig(physics, made, 2)
    for snapshot, seed, wanted in ((early, 1, first), (late, 2, second), (early, 1, first)):
        physics.restore(snapshot)
        assert _dig(physics, made, seed) == wanted
    physics.load(io.BytesIO(file.getvalue()))
    assert _dig(physics, esper.component_for_entity(entity, PixelMap), 1) == first


def test_a_snapshot_copies_only_what_has_been_edited():
    physics = start()
    _, made = ground(np.random.default_rng(0).integers(130, 256, (1024, 4096), np.uint8))
    made.quads()
    kept = [physics.snapshot()]
    tracemalloc.start()
    for x in range(100, 2100, 100):
        made.carve(Shape.circle(20), Transform(x, 500))
        kept.append(physics.snapshot())
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < made.pixels.size / 4 and len({each.checksum() for each in kept}) == 21


def test_digging_for_ever_takes_no_more_memory_and_gives_a_new_maps_pieces():
    made, rng = PixelMap(flat()), random.Random(0)
    for _ in range(1500):
        edit = rng.choice([made.carve, made.fill])
        edit(Shape.circle(20), Transform(rng.uniform(0, 640), rng.uniform(60, 140)))
    assert made._raster.record.trapezoids.count < 3 * len(made.quads()) + 5000
    assert np.array_equal(made.quads(), PixelMap(made.pixels).quads())


def test_a_block_of_tiles_is_edited_in_one_call_and_wakes_what_it_held(grid):
    start(grid, gravity=(0, -900), sleep=True)
    spawn(tiles := TileMap(np.ones((4, 20), int), 10), 0, 0)
    near, far = (spawn(Shape.box(8, 8), x, 44, Body()) for x in (35, 150))
    step(60)
    tiles[2:5, 2:] = Tile.EMPTY
    assert not asleep(near) and asleep(far)
    tiles[:3, 0:2] = [[1, 2, 3], [4, 5, 6]]
    tiles[19, 1:] = [7, 8, 9]
    assert (tiles[2, 0], tiles[0, 1], tiles[19, 3]) == (3, 4, 9)
    assert tiles[1:3, :].tolist() == [[2, 3], [5, 6], [1, 0], [1, 0]]
    step(60)
    assert place(near).y == approx(24)


def test_a_block_may_wrap_round():
    tiles = TileMap(np.zeros((2, 4), int), 10, outside="wrap")
    tiles[-1:1, 1:3] = [[1, 2], [3, 4]]
    assert tiles.tiles.tolist() == [[4, 0, 0, 3], [2, 0, 0, 1]]


@pytest.mark.parametrize(
    ("block", "tiles", "words"),
    [
        (np.s_[0:9, 0:1], 1, "4 columns"),
        (np.s_[::2, :], 1, "start:stop"),
        (np.s_[0:3, 0:2], np.ones((3, 2), int), r"\[row, column\]"),
        (np.s_[0:2, 0:1], [[1, 99]], "99"),
        (np.s_[0:1.5, :], 1, "whole number"),
    ],
)
def test_a_bad_block_changes_nothing(block, tiles, words):
    made = TileMap(np.zeros((2, 4), int), 10)
    with pytest.raises((IndexError, TypeError, ValueError), match=words):
        made[block] = tiles
    assert not made.tiles.any()
