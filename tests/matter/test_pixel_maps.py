"""The surface of a pixel map, and how things move on it."""

import copy
import math
import pickle
import random

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Body, Character, ChildOf, LimitError, PixelMap, Projectile, Shape, Transform
from tests import reference
from tests.helpers import angle, get, hits, place, spawn, spin, start, step, tumbler, velocity
from tests.matter.helpers import flat, ground, land, region


def hills(x):
    return 100 + 30 * np.sin(x / 60)


@pytest.mark.parametrize("size", [1, 0.25, 3])
def test_blocks_of_pixels_keep_their_sharp_corners(size):
    pixels = np.zeros((70, 100), bool)
    pixels[40:], pixels[10:40, 31:64], pixels[50:60, 10:20] = True, True, False
    exact = shapely.box(0, 0, 100, 30) - shapely.box(10, 10, 20, 20) | shapely.box(31, 30, 64, 60)
    found = shapely.transform(region(PixelMap(pixels, size)), lambda points: points / size)
    assert found.symmetric_difference(exact).area < 1e-3


@pytest.mark.parametrize(("smooth", "most"), [(True, 0.25), (False, 0.8)])
def test_the_surface_is_the_contour_at_half_coverage(grid, smooth, most):
    physics, xs = start(grid), np.linspace(1, 639, 500)
    ground(land(hills, smooth=smooth), 1000, -50)
    starts = np.column_stack([xs + 1000, xs * 0 + 300])
    rays = physics.raycast_many(starts, starts - (0, 400))
    assert abs(rays.point[:, 1] + 50 - hills(xs)).max() < most
    leaning = np.arctan(np.cos(xs / 60) / 2) - np.arctan2(-rays.normal[:, 0], rays.normal[:, 1])
    assert np.sqrt(np.mean(leaning**2)) < (0.04 if smooth else 0.08)


@pytest.mark.parametrize("seed", range(12))
def test_noise_has_no_cracks_and_misplaces_no_pixel_by_more_than_the_tolerance(seed):
    rng, physics = np.random.default_rng(seed), start()
    pixels = rng.random((45, 70)) < rng.uniform(0.2, 0.8)
    pixels = np.kron(pixels[:15, :24], np.ones((3, 3), bool)) if seed % 2 else pixels
    _, made = ground(pixels)
    quads = shapely.make_valid(shapely.polygons(made.quads()))
    assert shapely.area(quads).sum() == approx(region(made).area, abs=0.01)
    solid = region(made)
    for row, column in np.ndindex(pixels.shape):
        centre = column + 0.5, len(pixels) - row - 0.5
        if bool(physics.at_point(centre)) != pixels[row, column]:
            assert solid.boundary.distance(shapely.Point(centre)) < 0.4


def test_a_line_of_single_pixels_stops_every_ray():
    physics, columns = start(), np.arange(200)
    pixels = np.zeros((200, 200), bool)
    pixels[20 + (columns * 0.73).astype(int), columns] = True
    ground(pixels)
    starts = np.column_stack([np.linspace(1, 199, 3000), np.full(3000, 250)])
    assert (physics.raycast_many(starts, starts - (0, 300)).entity > 0).all()


@pytest.mark.parametrize("seed", range(4))
def test_overlaps_and_distances_match_shapely(grid, seed):
    rng, physics = random.Random(seed), start(grid)
    entity, made = ground(land(hills))
    made.carve(Shape.circle(40), Transform(200, 90))
    solid = region(made)
    for _ in range(60):
        shape = reference.random_shape(rng, 12)
        at = Transform(rng.uniform(100, 400), rng.uniform(40, 150), rng.uniform(0, 6))
        verdict = reference.overlap_or_gap(reference.solid(shape, at), solid)
        assert verdict in (None, physics.overlapping(shape, at) == [entity])
        (near,) = physics.nearest(at.position, 500)
        assert near.distance == approx(solid.distance(shapely.Point(at.position)), abs=1e-4)
        assert near.tile is None


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("slope", [0.1, 0.3, 0.6, 0.75, 0.8, 0.85, 0.95])
def test_a_wheel_rolls_down_a_slope_as_mechanics_says(smooth, slope):
    start(gravity=(0, -900))
    ground(land(lambda x: 600 - slope * x, 640, 640, smooth=smooth), friction=1)
    secant = math.hypot(1, slope)
    wheel = tumbler(Shape.circle(12, friction=1), 40, 600 - 40 * slope + 12 * secant)
    step(60)
    speed = 900 * slope / secant * 2 / 3
    assert velocity(wheel).length == approx(speed, rel=0.02)
    assert -12 * spin(wheel) == approx(speed, rel=0.03)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [40, 500])
def test_a_crate_slides_over_chunks_and_from_map_to_map(grid, rotates, speed):
    start(grid, gravity=(0, -900))
    for left in range(0, 700, 70):
        ground(flat(width=70), left, friction=0)
    crate = spawn(Shape.box(20, 20), 50, 110, Body(speed, rotates=rotates))
    step(60)
    assert (*place(crate), angle(crate)) == approx((50 + speed, 110, 0), abs=0.05)


@pytest.mark.parametrize("smooth", [True, False])
@pytest.mark.parametrize("shape", [Shape.box(12, 30), Shape.capsule(6, 30)], ids=repr)
@pytest.mark.parametrize("speed", [100, -280])
def test_a_character_walks_over_hills_and_never_leaves_them(smooth, shape, speed):
    start(gravity=(0, -900))
    entity, _ = ground(land(hills, smooth=smooth))
    hero = spawn(shape, 30 if speed > 0 else 610, 160, body := Body(), character := Character())
    step(40)
    first = place(hero).x
    for _ in range(120):
        body.vx = speed
        step()
        assert (character.floor_entity, character.on_wall) == (entity, False)
    assert place(hero).x - first == approx(2 * speed, rel=0.01)
    assert character.floor_tile is None


@pytest.mark.parametrize("extra", [[], [Projectile(delete_on_hit=False)]])
def test_nothing_passes_a_wall_one_pixel_thick(grid, extra):
    start(grid)
    pixels = np.zeros((100, 400), bool)
    pixels[:, 300] = True
    entity, _ = ground(pixels)
    ball = spawn(Shape.circle(2), 0, 50, Body(50_000), *extra)
    step()
    assert place(ball).x == approx(298) and hits(ball)[0].other == entity


def test_a_kinematic_map_carries_what_is_on_it():
    start(gravity=(0, -900))
    entity, _ = ground(flat())
    esper.add_component(entity, Body(0, 30, kinematic=True))
    crate = tumbler(Shape.box(20, 20), 100, 110)
    step(60)
    assert place(crate) == approx((100, 140), abs=0.1)


def test_with_y_down_it_is_the_mirror_image():
    def play(y_down):
        esper.clear_database()
        sign, physics = (
            -1 if y_down else 1,
            start(gravity=(0, 900 if y_down else -900), y_down=y_down),
        )
        _, made = ground(land(hills, 300, 250), 0, -250 * y_down)
        area = made.carve(Shape.box(50, 30), Transform(150, 250 * y_down + sign * 115, sign * 0.3))
        ball = spawn(Shape.circle(5), 150, sign * 200, Body())
        step(50)
        hit = physics.raycast((20, sign * 300), (20, 0))
        return area, place(ball).x, sign * place(ball).y, hit.distance, *made.pixels.sum(axis=0)

    assert play(True) == approx(play(False), abs=1e-6)


def test_it_prints_copies_and_pickles():
    made = PixelMap(land(hills, 40, 120), 2, friction=0.1)
    assert repr(made) == "PixelMap(<40 by 120 pixels>, 2.0, friction=0.1)"
    assert (made.pixels == land(hills, 40, 120)).all() and not made.pixels.flags.writeable
    other = copy.copy(made)
    assert pickle.loads(pickle.dumps(made)) == made == other
    other.carve(Shape.circle(9), Transform(20, 20))
    assert other != made


@pytest.mark.parametrize(
    ("pixels", "error", "words"),
    [
        (np.ones((4, 4, 4), np.uint8), ValueError, r"\(4, 4, 4\); take one channel"),
        ([True, False], ValueError, "rows"),
        (np.zeros((0, 4), bool), ValueError, "rows"),
        ([[True], [True, False]], ValueError, "ragged"),
        (np.ones((4, 4)), TypeError, "float64"),
        ("ground.png", TypeError, "ground.png"),
        ([[0, 256]], ValueError, "256"),
        ([[0, 1]], ValueError, "pixels > 0"),
        (np.broadcast_to(True, (20_000, 20_000)), LimitError, "400,000,000"),
    ],
)
def test_a_bad_array_is_refused_and_leaves_a_map_as_it_was(pixels, error, words):
    physics = start()
    entity, made = ground(flat())
    with pytest.raises(error, match=words):
        made.__init__(pixels)
    assert physics.at_point((50, 50)) == [entity]


@pytest.mark.parametrize("extra", [Shape.circle(1), Body(), ChildOf(1)], ids=repr)
def test_what_a_map_cant_have_is_refused(extra):
    start()
    esper.create_entity(Transform())
    entity, _ = ground(flat())
    esper.add_component(entity, extra)
    with pytest.raises(ValueError, match=f"entity {entity} "):
        step()
    assert get(entity, PixelMap).rows == 256
