"""Both grids against all pairs, and against each other."""

import itertools
import math
import random
import tracemalloc

import esper
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys import Body, GridCell, Shape, Transform, Vec2, collide
from ecsphys.kernels.base.tolerances import FLAT, FLOAT32_ERROR, MARGIN, TYPICAL_SIZE
from ecsphys.kernels.base.tuning import CACHED_ENTRIES, FLAT_ROWS
from tests.helpers import (
    Between,
    block,
    circle,
    get,
    hits,
    spawn,
    start,
    step,
)
from tests.reference import (
    random_shape,
)

pytestmark = pytest.mark.both_grids


def should_meet(a, b):
    """The rules of the reference page, for (shape, transform, body or None)."""
    if not (a[0].layer & b[0].mask and b[0].layer & a[0].mask):
        return False
    return a[2] is not None or b[2] is not None or a[0].sensor != b[0].sensor


@settings(max_examples=60)
@given(
    st.integers(0, 2**32),
    st.sampled_from([None, None, 1, 8, 64, 1000]),
    st.sampled_from(["regular", "loose"]),
)
def test_contacts_are_those_of_all_pairs(seed, cell_size, grid):
    esper.clear_database()
    physics, rng, things = start(grid, cell_size=cell_size), random.Random(seed), {}
    clusters = [(rng.choice([0, -1e3, 1e6]), rng.choice([0, 4096, -1e6])) for _ in range(2)]
    for batch in (60, 1, 40):
        for _ in range(batch):
            options = {
                "sensor": rng.random() < 0.15,
                "layer": rng.choice([1, 1, 2]),
                "mask": rng.choice([3, 3, 1]),
            }
            shape = random_shape(rng, rng.choice([2, 8, 8, 8, 30, 200]), **options)
            x, y = (centre + rng.uniform(-120, 120) for centre in rng.choice(clusters))
            body = rng.choice([None, Body(), Body(), Body(kinematic=True)])
            thing = (shape, Transform(x, y, rng.choice([0, rng.uniform(0, 7)])), body)
            things[esper.create_entity(*(part for part in thing if part is not None))] = thing
        for entity in rng.sample(sorted(things), 5):
            things[entity][1].x += rng.uniform(-50, 50)
        step(dt=0)
        expected = [
            (a, b)
            for a, b in itertools.combinations(things, 2)
            if should_meet(things[a], things[b]) and collide(*things[a][:2], *things[b][:2])
        ]
        assert [(hit.entity, hit.other) for hit in physics.hits if hit.depth > 0] == expected


def overlaps_found(physics, centres, radii):
    """Spawn some circles, and hold their contacts to those of all pairs. It gives their number."""
    for centre, radius in zip(centres, radii, strict=True):
        spawn(circle(radius), *centre, Body())
    step(dt=0)
    offsets, reach = centres[:, None] - centres, radii[:, None] + radii
    expected = np.argwhere(np.triu(np.hypot(*offsets.T) < reach, 1)) + 1
    found = physics.contacts()
    assert np.column_stack([found.entity, found.other]).tolist() == expected.tolist()
    return len(expected)


@pytest.mark.parametrize("cell_size", [None, 3, 10, 300])
@pytest.mark.parametrize("spread", [(400, 400), (20_000, 12), (12, 20_000)])
def test_a_crowd_pairs_once_each(grid, cell_size, spread):
    physics, rng = start(grid, cell_size=cell_size), np.random.default_rng(1)
    centres = rng.uniform(-0.5, 0.5, (1500, 2)) * spread + rng.integers(0, 3, (1500, 1)) * 65536
    radii = rng.choice([2, 3, 20], 1500, p=[0.6, 0.39, 0.01])
    overlaps = overlaps_found(physics, centres, radii)
    gaps = np.abs(centres[:, None] - centres).max(axis=2) - radii[:, None] - radii
    assert overlaps <= physics.stats.pairs <= np.triu(gaps < 0.4, 1).sum()


def test_a_world_past_the_cache_pairs_across_a_long_run_of_empty_buckets(grid):
    """Couples stand in two bands, with more buckets between them than a tag can count."""
    physics, rng, shape = start(grid, cell_size=10), np.random.default_rng(5), circle(2)
    sites = np.mgrid[:290, :70].reshape(2, -1).T * 13.0
    sites[sites[:, 1] > 450, 1] += 2500
    centres = np.repeat(rng.permutation(sites), 2, axis=0)
    assert len(centres) > CACHED_ENTRIES
    for centre in (centres + rng.uniform(-1.4, 1.4, centres.shape)).tolist():
        spawn(shape, *centre, Body())
    step(dt=0)
    found = physics.contacts()
    assert found.entity.tolist() == list(range(1, len(centres), 2))
    assert (found.other == found.entity + 1).all()


@pytest.mark.parametrize("count", [3, 8, 9, 24, 25, 31, 32, 33, 34, 63, 64, 65, 66, 130])
@pytest.mark.parametrize("cell_size", [9, 1000])
def test_a_clump_pairs_once_each_however_it_fills_the_lanes(grid, count, cell_size):
    physics, rng = start(grid, cell_size=cell_size), np.random.default_rng(count)
    assert overlaps_found(physics, rng.uniform(-5, 5, (count, 2)), np.full(count, 4.0)) >= count - 1


@pytest.mark.parametrize("cell_size", [None, 0.01, 30])
def test_crowds_pair_at_the_corners_of_the_world(grid, cell_size):
    physics, rng = start(grid, cell_size=cell_size), np.random.default_rng(2)
    corners = rng.choice([-9.9e8, 0, 9.9e8], (900, 2))
    centres = corners + rng.uniform(-40, 40, (900, 2))
    assert overlaps_found(physics, centres, np.full(900, 4.0)) > 900


@pytest.mark.parametrize("size", [(280, 4), (4, 280), (55, 55), (25, 120), (9, 9)])
@pytest.mark.parametrize("count", [3, FLAT_ROWS + 1])
def test_long_shapes_pair_once_each(grid, size, count):
    physics = start(grid, cell_size=10)
    for number in range(count):
        spawn(Shape.box(*size), number / 8, -number / 8, Body())
    step(dt=0)
    assert physics.stats.pairs == len(physics.hits) == math.comb(count, 2)


@pytest.mark.parametrize("origin", [0, -3e4, 4e6, 5.2e6, -1e7, 1.1e7])
@pytest.mark.parametrize("widest", [4, 9.9, 22])
def test_the_pairs_are_those_whose_bounds_meet(grid, origin, widest):
    """The origins lie on both sides of where cells stop being worked out in float32."""
    rng = np.random.default_rng(3)
    centres, sizes = origin + rng.uniform(-90, 90, (500, 2)), rng.uniform(1, widest, (500, 2))
    physics = start(grid, cell_size=10)
    for centre, size in zip(centres, sizes, strict=True):
        spawn(Shape.box(*size), *centre, Body())
    step(dt=0)
    low, high = centres - sizes / 2, centres + sizes / 2
    short, long = np.sort(sizes).T[:, :, None]
    margin = MARGIN * np.sqrt(long * np.maximum(short, long / 16)) / TYPICAL_SIZE
    pad = (np.maximum(-low, high) + margin) * FLOAT32_ERROR + (margin + FLAT)
    low, high = (low - pad).astype(np.float32), (high + pad).astype(np.float32)
    before = (low[:, None] <= high).all(axis=2)
    assert physics.stats.pairs == np.triu(before & before.T, 1).sum() > 50


def test_movers_are_found_alike_before_and_after_their_level_gets_its_columns(grid):
    physics, rng = start(grid), np.random.default_rng(4)
    centres = rng.uniform(-200, 200, (600, 2))
    entities = np.array([spawn(circle(4, sensor=True), *at, Body()) for at in centres])
    step(dt=0)
    for at in rng.uniform(-200, 200, (150, 2)):
        found = physics.overlapping(circle(12), Transform(*at), sensors=True)
        near = np.hypot(*(centres - at).T) < 16
        assert found == entities[near].tolist()


def test_a_body_moved_into_a_near_miss_after_the_broad_phase_hits(grid):
    physics = start(grid)
    first, second = spawn(circle(4), 0, 0, Body()), spawn(circle(4), 7, 7, Body())
    step()
    assert (physics.stats.pairs, physics.hits) == (1, [])
    Between(lambda: setattr(get(second, Transform), "y", 0.0), -35)
    step()
    assert [(hit.entity, hit.other, hit.depth) for hit in physics.hits] == [(first, second, 1)]


def test_the_regular_grid_files_a_shape_in_every_cell_it_covers():
    start("regular", cell_size=32)
    crate, wall = block(10, 70, -20, 20, Body()), block(-60, -40, 5, 10)
    step()
    assert sorted(get(crate, GridCell).cells) == [(x, y) for x in (0, 1, 2) for y in (-1, 0)]
    assert (get(wall, GridCell).cells, get(wall, GridCell).size) == (((-2, 0),), 32)


def test_the_loose_grid_files_a_shape_in_the_cell_of_its_centre():
    physics = start("regular", cell_size=32)
    ball = spawn(circle(10), 63, -1, Body())
    step()
    assert len(get(ball, GridCell).cells) == len(physics.cells()) == physics.stats.grid_entries == 4
    physics.configure(grid="loose")
    assert get(ball, GridCell).cells == ((1, -1),)
    assert physics.cells().tolist() == [[32, -32, 32]]


@pytest.mark.parametrize("angle", [0, math.pi / 4])
def test_a_huge_wall_among_small_cells_is_cheap(grid, angle):
    physics = start(grid, cell_size=8)
    tracemalloc.start()
    wall = spawn(Shape.box(2_000_000, 20), 0, 0, angle=angle)
    ball = spawn(circle(4), *Vec2(900_000, 13).rotated(angle), Body())
    step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [hit.other for hit in hits(ball)] == [wall]
    assert physics.stats.grid_entries < 70
    assert peak < 200_000
