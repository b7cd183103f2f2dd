"""Each query against shapely, over shapes and tiles."""

import math
import random

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import (
    Body,
    TileMap,
    Transform,
    Vec2,
)
from tests.helpers import (
    block,
    box,
    circle,
    floor,
    get,
    picture,
    spawn,
    start,
    step,
)
from tests.reference import (
    ARC_ERROR,
    SOLID_TILES,
    core,
    overlap_or_gap,
    placed_points,
    random_shape,
    solid,
    solid_tiles,
    sunk,
)

pytestmark = pytest.mark.both_grids

worlds = st.tuples(
    st.integers(0, 2**32), st.sampled_from(["regular", "loose"]), st.sampled_from([None, 4, 50])
)


def random_world(seed, grid, cell_size):
    """The physics, a source of chance, and each entity's region."""
    esper.clear_database()
    physics, rng, regions = start(grid, cell_size=cell_size), random.Random(seed), {}
    tiles = np.array([[rng.choice([0] * 60 + SOLID_TILES) for _ in range(6)] for _ in range(5)])
    regions[spawn(TileMap(tiles, 24), -40, -90)] = solid_tiles(tiles, 24, -40, -90)
    for number in range(30):
        shape = random_shape(rng, rng.choice([3, 12, 30]))
        at = Transform(*somewhere(rng), rng.choice([0, rng.uniform(0, 7)]))
        regions[esper.create_entity(shape, at, *([Body()] if number % 2 else []))] = solid(
            shape, at
        )
        if number == 20:
            step(dt=0)
            physics.at_point((0, 0))
    return physics, rng, regions


def somewhere(rng):
    return Vec2(rng.uniform(-150, 150), rng.uniform(-150, 150))


def first_distance(region, start_, end):
    crossing = region & shapely.LineString([start_, end])
    return math.inf if crossing.is_empty else crossing.distance(shapely.Point(start_))


@settings(max_examples=40)
@given(worlds)
def test_rays(world):
    physics, rng, regions = random_world(*world)
    starts = [somewhere(rng) for _ in range(20)]
    ends = [rng.choice([somewhere(rng), a + Vec2(0, -200), a + Vec2(1e5, 0)]) for a in starts]
    many = physics.raycast_many(starts, ends)
    for number, (a, b) in enumerate(zip(starts, ends, strict=True)):
        found, first = physics.raycast_all(a, b), physics.raycast(a, b)
        expected = {entity: first_distance(region, a, b) for entity, region in regions.items()}
        expected = {
            entity: distance for entity, distance in expected.items() if distance < math.inf
        }
        assert {hit.entity: hit.distance for hit in found} == approx(expected, abs=0.05)
        assert [hit.distance for hit in found] == sorted(hit.distance for hit in found)
        assert first == (found[0] if found else None)
        assert many.entity[number] == (first.entity if first else -1)
        assert tuple(many.point[number]) == (first.point if first else b)
        for hit in found:
            assert hit.point == approx(a + (b - a).normalized() * hit.distance)
            assert (hit.tile is not None) == (hit.entity == 1)
            if hit.distance > 0:
                outside = shapely.Point(hit.point + hit.normal * 0.02)
                assert regions[hit.entity].distance(outside) == approx(0.02, abs=0.005)


@settings(max_examples=25)
@given(worlds)
def test_points_and_overlaps(world):
    physics, rng, regions = random_world(*world)
    for _ in range(15):
        point, shape = somewhere(rng), random_shape(rng, rng.choice([3, 40]))
        at = Transform(*point, rng.random())
        for found, probe in (
            (physics.at_point(point), shapely.Point(point)),
            (physics.overlapping(shape, at), solid(shape, at)),
        ):
            assert found == sorted(set(found))
            for entity, region in regions.items():
                assert overlap_or_gap(probe, region) in (None, entity in found)


def swept_region(shape, at, move):
    parts = []
    for points, radius in shape.pieces:
        placed = placed_points(points, at)
        hull = core(np.vstack([placed, placed + move]))
        parts.append(hull.buffer(radius, quad_segs=128) if radius else hull)
    return shapely.union_all(parts)


@settings(max_examples=40)
@given(worlds)
def test_shape_casts(world):
    physics, rng, regions = random_world(*world)
    for _ in range(8):
        shape, at, end = (
            random_shape(rng, rng.choice([1, 10])),
            Transform(*somewhere(rng), rng.random()),
            somewhere(rng),
        )
        hit, path = physics.shapecast(shape, at, end), end - at.position
        travelled = path.normalized() * (hit.distance if hit else path.length)
        covered = swept_region(shape, at, travelled)
        if hit is None or hit.distance > 0:
            assert not any(sunk(covered, region) for region in regions.values())
        if hit:
            stopped = solid(shape, Transform(*at.position + travelled, at.angle))
            assert stopped.distance(regions[hit.entity]) < 4 * ARC_ERROR
        if hit and hit.distance > 0:
            for region in (stopped, regions[hit.entity]):
                assert region.distance(shapely.Point(hit.point)) < 4 * ARC_ERROR


@pytest.mark.parametrize("direction", [(0, -1), (1, -1), (-1, -1), (3, -1), (-1, -3)])
@pytest.mark.parametrize("tiled", [False, True])
def test_casts_at_a_seam_find_the_floor(grid, direction, tiled):
    physics = start(grid)
    picture("##\n##") if tiled else [block(x, x + 32, 0, 64) for x in (0, 32)]
    seam, away = Vec2(32, 64), Vec2(*direction) * 16
    hit = physics.raycast(seam - away, seam + away)
    assert (*hit.point, *hit.normal) == approx((32, 64, 0, 1))
    for corner in ((-4, 4), (4, 4)):
        assert physics.shapecast(
            box(8, 8), Transform(*seam - away + corner), seam + away + corner
        ).normal == (0, 1)
    assert physics.at_point((32, 32))


def test_a_ray_of_no_length_is_a_point_test(grid):
    physics = start(grid)
    crate = block(0, 10, 0, 10)
    assert physics.raycast((5, 5), (5, 5))[:2] == (crate, (5, 5))
    assert physics.raycast((11, 5), (11, 5)) is None


def test_a_ray_may_leave_the_surface_that_it_starts_on(grid):
    physics = start(grid)
    floor()
    assert physics.raycast((0, 0), (5, 5)) is None
    assert physics.raycast((0, 0), (5, -5)).distance == 0


def test_very_long_rays(grid):
    physics = start(grid, cell_size=8)
    for number in range(100):
        spawn(circle(4), 20 * number, 0, Body())
    far = spawn(circle(4), 9e8, 9e8)
    picture("#.\n..\n..", outside="wrap", layer=2)
    assert physics.raycast((-1e12, 50), (1e12, 50)) is None
    assert physics.raycast((0, 50), (1e12, 50.0000001)) is None
    assert physics.raycast((-1e9, 0), (1e9, 0), mask=1).distance == approx(1e9 - 4, abs=1e-3)
    assert physics.raycast((10, 10), (1e9, 1e9), mask=1).entity == far


def test_filters(grid):
    physics = start(grid)
    sensor, first, second = (
        block(0, 1, -1, 1, sensor=True),
        block(2, 3, -1, 1),
        block(4, 5, -1, 1, layer=1 << 63, mask=0),
    )
    for options, expected in [
        ({}, [first, second]),
        ({"sensors": True}, [sensor, first, second]),
        ({"mask": 1 << 63}, [second]),
        ({"mask": ~1}, [second]),
        ({"exclude": {first}}, [second]),
        ({"exclude": np.array([second])}, [first]),
        ({"exclude": first}, [second]),
        ({}, [first, second]),
    ]:
        assert [hit.entity for hit in physics.raycast_all((-5, 0), (9, 0), **options)] == expected
        assert physics.overlapping(circle(50), Transform(), **options) == expected
        assert physics.raycast((-5, 0), (9, 0), **options).entity == expected[0]
        assert physics.raycast_many([(-5, 0)], [(9, 0)], **options).entity == expected[0]
        assert (
            physics.shapecast(circle(1), Transform(-5, 0), (9, 0), **options).entity == expected[0]
        )


@pytest.mark.parametrize("tiled", [False, True])
def test_one_way_shapes_block_casts_only_from_above(grid, tiled):
    physics = start(grid)
    picture("-") if tiled else block(0, 32, 20, 32, one_way=True)
    for cast in (physics.raycast, lambda a, b: physics.shapecast(circle(1), Transform(*a), b)):
        assert cast((16, 50), (16, 0)).point == approx((16, 32))
        assert cast((16, 0), (16, 50)) is None
        assert cast((-9, 25), (50, 25)) is None
        assert cast((16, 25), (16, 0)) is None


@pytest.mark.parametrize("moves", [False, True])
def test_queries_see_spawns_moves_and_deletions_at_once(grid, moves):
    physics, made = start(grid), {}
    for number in range(1500):
        assert physics.at_point((10 * number, 0)) == []
        made[number] = spawn(circle(2), 10 * number, 0, *([Body()] if moves else []))
    get(made[3], Transform).y = 50
    esper.delete_entity(made[4])
    esper.delete_entity(made[5], immediate=True)
    for _ in range(2):
        assert physics.at_point((30, 50)) == [made[3]]
        assert [hit.entity for hit in physics.raycast_all((0, 0), (1e5, 0))] == [
            entity for number, entity in made.items() if number not in (3, 4, 5)
        ]
        step()


def test_bad_queries():
    physics = start()
    with pytest.raises(ValueError, match="start's x must be a finite number"):
        physics.raycast((math.nan, 0), (1, 1))
    with pytest.raises(ValueError, match=r"ends\[1\]'s y must be a finite number"):
        physics.raycast_many([(0, 0), (0, 0)], [(1, 1), (1, math.inf)])
    with pytest.raises(ValueError, match="2 starts but 1 ends"):
        physics.raycast_many([(0, 0), (0, 0)], [(1, 1)])
    with pytest.raises(TypeError, match="shape must be a Shape"):
        physics.overlapping(Transform(), circle(1))
    assert len(physics.raycast_many([], []).entity) == 0


def test_parallel_ray(grid):
    physics = start(grid)
    block(-0.875, 0.875, -11.5, 11.5)
    above, level = Vec2(-3.869416, 13.06934), Vec2(-3.869416, 0)
    assert physics.raycast(above, above + Vec2(4, 0)) is None
    assert physics.raycast(above, above + Vec2(0, -4)) is None
    hit = physics.raycast(level, level + Vec2(4, 0))
    assert hit.distance == approx(2.994416, abs=1e-9)
    assert hit.normal == (-1, 0)


@pytest.mark.parametrize("shift", [0, 1e6, -1e6])
def test_far_point(grid, shift):
    physics = start(grid)
    crate = block(9984 + shift, 10048 + shift, 2048 + shift, 2112 + shift)
    assert physics.at_point((10016 + shift, 2080 + shift)) == [crate]
    assert physics.at_point((10048.001 + shift, 2080 + shift)) == []
