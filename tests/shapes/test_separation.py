"""Depths and normals against the Minkowski difference and shapely."""

import math
import random

import esper
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import Body, Shape, Transform, Vec2, collide
from tests.helpers import (
    box,
    circle,
    hits,
    place,
    regular_polygon,
    spawn,
    start,
    step,
)
from tests.reference import (
    ARC_ERROR,
    CONVEX_KINDS,
    minkowski_depth,
    overlap_or_gap,
    random_shape,
    solid,
    sunk,
)

seeds = st.integers(0, 2**32)


def random_place(rng, spread, centre=0):
    """Half of them are upright and on whole pixels, where faces tie."""
    if rng.random() < 0.5:
        return Transform(centre + rng.randint(-spread, spread), rng.randint(-spread, spread))
    return Transform(
        centre + rng.uniform(-spread, spread), rng.uniform(-spread, spread), rng.uniform(-7, 7)
    )


def moved(transform, by):
    return Transform(*(transform.position + by), transform.angle)


@settings(max_examples=1500)
@given(seeds, st.sampled_from([0, 0, 1e6]))
def test_depth_matches_the_minkowski_difference(seed, centre):
    rng = random.Random(seed)
    a, b = (random_shape(rng, rng.choice([3, 20, 60]), CONVEX_KINDS) for _ in range(2))
    at_a, at_b = random_place(rng, 12, centre), random_place(rng, 12, centre)
    expected, overlap = minkowski_depth(a, at_a, b, at_b), collide(a, at_a, b, at_b)
    assert (overlap.depth if overlap else 0) == approx(max(expected, 0), abs=1e-6)
    if overlap:
        assert overlap.normal.length == approx(1)
        assert minkowski_depth(a, moved(at_a, overlap.penetration), b, at_b) == approx(0, abs=1e-6)


@settings(max_examples=400)
@given(seed=seeds)
def test_hits_match_the_minkowski_difference(grid, seed):
    esper.clear_database()
    physics, rng = start(grid), random.Random(seed)
    placed = [(random_shape(rng, 20, CONVEX_KINDS), random_place(rng, 12)) for _ in range(2)]
    expected = minkowski_depth(*placed[0], *placed[1])
    esper.create_entity(*placed[0], Body())
    esper.create_entity(*placed[1], *([Body()] if seed % 2 else []))
    step(dt=0)
    assert sum(hit.depth for hit in physics.hits) == approx(max(expected, 0), abs=1e-6)
    for hit in physics.hits:
        freed = moved(placed[0][1], hit.penetration)
        assert minkowski_depth(placed[0][0], freed, *placed[1]) == approx(0, abs=1e-6)
        for shape in placed:
            assert solid(*shape).distance(shapely.Point(hit.point)) <= hit.depth + 0.01


@settings(max_examples=400)
@given(seeds)
def test_concave_shapes_part_by_the_shortest_way(seed):
    rng = random.Random(seed)
    a, b = random_shape(rng, 15), random_shape(rng, 30, ("concave", "compound"))
    at_a, at_b = random_place(rng, 15), random_place(rng, 5)
    overlap, obstacle = collide(a, at_a, b, at_b), solid(b, at_b)
    assert overlap_or_gap(solid(a, at_a), obstacle) in (None, overlap is not None)
    if overlap:
        assert not sunk(solid(a, moved(at_a, overlap.penetration)), obstacle)
        for turn in range(24):
            shorter = Vec2(0.98 * overlap.depth, 0).rotated(turn / 24 * 6.283)
            assert solid(a, moved(at_a, shorter)).distance(obstacle) < 4 * ARC_ERROR


@pytest.mark.parametrize("sensor", [False, True])
def test_the_inner_cuts_of_a_polygon_are_not_surfaces(grid, sensor):
    start(grid)
    corner = Shape.polygon(
        [(0, 0), (100, 0), (100, 40), (40, 40), (40, 100), (0, 100)], sensor=sensor
    )
    spawn(corner, 0, 0)
    ball = spawn(circle(2), 12, 13, Body())
    step()
    assert [hit.penetration for hit in hits(ball)] == [approx((-14, 0))]


@pytest.mark.parametrize(
    ("shape", "at"),
    [(box(10, 10), (10, 0)), (box(10, 10), (10, 10)), (circle(5), (0, -10)), (circle(5), (8, 9))],
)
def test_shapes_that_only_touch_do_not_overlap(shape, at):
    assert collide(shape, Transform(*at), box(10, 10), Transform()) is None
    assert collide(shape, Transform(*Vec2(*at) * 0.9999), box(10, 10), Transform()) is not None


def test_segments_in_line_do_not_overlap():
    line = Shape.segment((0, 0), (10, 0), 1)
    assert collide(line, Transform(), line, Transform(12.5, 0)) is None
    assert collide(line, Transform(), line, Transform(11.5, 0)).penetration == approx((-0.5, 0))


@pytest.mark.parametrize("sides", [63, 64, 65, 128])
def test_a_polygon_with_as_many_sides_as_a_word_has_bits_still_pushes_out(grid, sides):
    start(grid)
    for x in (-20, 20):
        spawn(Shape.polygon(regular_polygon(sides, 50)), x, 0)
    ball = spawn(Shape.circle(5), 0, 40, Body())
    step()
    assert place(ball) == pytest.approx((0, math.sqrt(55**2 - 20**2)), abs=0.1)
