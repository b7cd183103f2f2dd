"""Tile contacts against shapely, and bodies in motion over tiles."""

import math
import random

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import Body, Damage, Health, Shape, Tile, TileMap, Transform, Vec2
from tests.helpers import (
    GRAVITY,
    Log,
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
from tests.reference import (
    ARC_ERROR,
    SOLID_TILES,
    UNIT_TILES,
    overlap_or_gap,
    random_shape,
    solid,
    solid_tiles,
    sunk,
)

seeds = st.integers(0, 2**32)


def check_contact_and_escape(ground, shape, transform):
    """Contact if and only if they overlap; then free after one step, by the shortest way."""
    body, origin = esper.create_entity(shape, transform, Body()), transform.position
    before = solid(shape, transform)
    step()
    found = hits(body)
    assert overlap_or_gap(before, ground) in (None, bool(found))
    assert not sunk(solid(shape, transform), ground)
    moved = (transform.position - origin).length
    if moved > 0.1:
        for turn in range(12):
            shorter = Vec2(0.95 * moved, 0).rotated(turn / 12 * math.tau)
            assert shapely.affinity.translate(before, *shorter).distance(ground) < 4 * ARC_ERROR
    esper.delete_entity(body, immediate=True)
    return found


@pytest.mark.parametrize("tile", SOLID_TILES, ids=lambda tile: tile.name)
@settings(max_examples=40)
@given(seed=seeds)
def test_random_shapes_on_every_tile(tile, seed):
    esper.clear_database()
    rng = random.Random(seed)
    start(rng.choice(["regular", "loose"]))
    one_tile(tile)
    shape = random_shape(rng, rng.choice([1, 6, 12, 25, 70]))
    at = Transform(rng.uniform(-8, 40), rng.uniform(-8, 40), rng.choice([0, rng.uniform(0, 7)]))
    for hit in check_contact_and_escape(solid_tiles([[tile]], 32), shape, at):
        assert hit.tile == (0, 0)


def random_tiles(rng, columns, rows, empty):
    kinds = SOLID_TILES + [Tile.FULL] * 20
    return np.array(
        [
            [0 if rng.random() < empty else rng.choice(kinds) for _ in range(columns)]
            for _ in range(rows)
        ]
    )


@settings(max_examples=300)
@given(seeds)
def test_random_shapes_on_random_maps(seed):
    esper.clear_database()
    rng = random.Random(seed)
    start(rng.choice(["regular", "loose"]))
    tiles = random_tiles(rng, 5, 5, rng.choice([0.2, 0.6]))
    spawn(TileMap(tiles, 32), 0, 0)
    shape = random_shape(rng, rng.choice([1, 6, 12, 25]))
    at = Transform(rng.uniform(0, 160), rng.uniform(0, 160), rng.choice([0, rng.uniform(0, 7)]))
    for hit in check_contact_and_escape(solid_tiles(tiles, 32), shape, at):
        assert tiles[hit.tile[::-1]] != Tile.EMPTY


@settings(max_examples=150)
@given(seeds)
def test_a_shallow_hit_has_the_normal_of_the_true_surface(seed):
    esper.clear_database()
    rng = random.Random(seed)
    start()
    tiles = random_tiles(rng, 4, 4, 0.3)
    spawn(TileMap(tiles, 32), 0, 0)
    ground = solid_tiles(tiles, 32)
    # Centres at a depth of 0.3, which is where a resting ball is, favouring the seams.
    track = ground.buffer(5.7).boundary
    seams = track & shapely.MultiLineString(
        [[(32 * n + 0.5, -9), (32 * n + 0.5, 137)] for n in range(5)]
    )
    centres = [track.interpolate(rng.random(), normalized=True) for _ in range(5)]
    for centre in centres + list(shapely.get_parts(seams))[:5]:
        ball = spawn(circle(6), *centre.coords[0], Body())
        step(dt=0)
        assert hits(ball)
        for hit in hits(ball):
            surface = shapely.Point(hit.point + hit.normal * (hit.depth / 2 + 0.05))
            assert (
                ground.distance(surface) == approx(0.05, abs=0.02)
                or hit.depth > 0.4
                or len(hits(ball)) > 1
            )
        esper.delete_entity(ball, immediate=True)


@pytest.mark.slow
def test_a_thousand_shapes_stay_out_of_a_cave_through_a_long_soak():
    physics, rng = start("loose", gravity=GRAVITY), random.Random(7)
    tiles = random_tiles(rng, 40, 30, 0.7)
    tiles[[0, -1]] = tiles[:, [0, -1]] = Tile.FULL
    spawn(TileMap(tiles, 32), 0, 0)
    empty = np.argwhere(tiles == Tile.EMPTY)
    bodies = []
    for _ in range(1000):
        row, column = empty[rng.randrange(len(empty))]
        shape = random_shape(
            rng, 7, bounce=rng.choice([0, 0.5, 0.9]), friction=rng.choice([0, 0.5])
        )
        body = Body(rng.uniform(-900, 900), rng.uniform(-900, 900), mass=rng.choice([1, 10]))
        bodies.append(
            spawn(shape, 32 * column + 16, 32 * row + 16, body, angle=rng.choice([0, rng.random()]))
        )
    for round_ in range(6):
        physics.configure(gravity=Vec2(*GRAVITY).rotated(round_ * 2))
        step(500)
    ground, inside = (
        solid_tiles(tiles, 32).buffer(-4 * ARC_ERROR),
        shapely.box(31.9, 31.9, 1248.1, 928.1),
    )
    shapely.prepare(ground)
    for entity in bodies:
        region = solid(get(entity, Shape), get(entity, Transform))
        assert inside.contains(region)
        assert not ground.intersects(region)


@pytest.mark.parametrize(
    ("size", "radius", "height"),
    [(32, 8, 60), (32, 4, 100), (32, 8, 400), (128, 8, 110), (64, 20, 45)],
)
@pytest.mark.parametrize("flat", [0, 2])
def test_a_ball_climbs_back_up_a_half_pipe(grid, size, radius, height, flat):
    start(grid, gravity=GRAVITY)
    walls = ["#" + "." * (flat + 2) + "#"] * 14
    picture(
        "\n".join([*walls, "#L" + "." * flat + "J#", "#" * (flat + 4)]), size=size, x=-size, y=-size
    )
    inset = size - math.sqrt((size - radius) ** 2 - max(size - radius - height, 0) ** 2)
    ball = spawn(circle(radius), inset, radius + height, Body())
    highest = 0
    for _ in range(150):
        step()
        if place(ball).x > size * (flat + 2) / 2:
            highest = max(highest, place(ball).y - radius)
    assert highest == approx(height, rel=0.1)


@pytest.mark.parametrize("radius", [0.5, 8, 100])
@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("round_", [False, True])
def test_floors_walls_and_ceilings_are_smooth_for_any_size(radius, turn, round_):
    up, along = (
        Vec2(*map(round, Vec2(*axis).rotated(turn * math.pi / 2))) for axis in ((0, 1), (1, 0))
    )
    start(gravity=up * -1000)
    # Every tile here has a whole top, and most have half-buried sides.
    tops = [
        Tile.FULL,
        Tile.HALF_TOP,
        Tile.SLOPE_TL,
        Tile.CONCAVE_TR,
        Tile.CONVEX_TL,
        Tile.SHALLOW_THIN_TR,
    ]
    turned = [
        shapely.affinity.rotate(UNIT_TILES[top], 90 * turn, origin=(0.5, 0.5)) for top in tops
    ]
    row = [
        min(SOLID_TILES, key=lambda tile: (UNIT_TILES[tile] ^ region).area) for region in turned
    ] * 6
    spawn(TileMap([row] if turn % 2 == 0 else np.array([row]).T, 32, friction=0), 0, 0)
    middle = Vec2(576, 16) if turn % 2 == 0 else Vec2(16, 576)
    origin = middle + up * (16 + radius) - along * 150
    body = spawn(
        circle(radius) if round_ else box(2 * radius, 2 * radius), *origin, Body(*along * 100)
    )
    for _ in range(180):
        step()
        assert [hit.normal for hit in hits(body)] == [approx(up, abs=1e-6)]
    assert place(body) == approx(origin + along * 300, abs=1e-4)


@pytest.mark.parametrize(("at", "out"), [((1000, 1700), (1000, 2004)), ((30, 900), (-4, 900))])
def test_a_body_deep_in_a_map_leaves_by_the_nearest_side(grid, at, out):
    start(grid)
    spawn(TileMap(np.ones((500, 500), int), 4), 0, 0)
    ball = spawn(circle(4), *at, Body())
    step()
    assert place(ball) == approx(out, abs=1e-5)


def test_a_body_with_no_way_out_still_has_its_hit(grid):
    start(grid)
    rock = picture("#", outside="wrap")
    ball = spawn(circle(4), 5, 5, Body())
    step()
    assert [hit.other for hit in hits(ball)] == [rock]
    assert place(ball) == (5, 5)


def test_outside_solid_walls_a_map_in(grid):
    start(grid, gravity=GRAVITY)
    picture("...\n...", outside="solid")
    ball = spawn(circle(4), 48, 40, Body(5000, 0))
    step(60)
    assert place(ball) == approx((92, 4))
    assert {hit.tile for hit in hits(ball)} == {(2, -1), (3, 0)}


def test_outside_wrap_repeats_the_tiles(grid):
    start(grid, gravity=GRAVITY)
    picture("..\n..\n.#", outside="wrap")
    ball = spawn(circle(4), -64_000 + 48, -960 + 80, Body())
    step(60)
    assert place(ball).y == approx(-960 + 36)
    assert hits(ball)[0].tile == (1, 0)


def test_each_map_has_its_own_size_layer_material_and_damage(grid):
    start(grid, gravity=GRAVITY)
    picture("#" * 10, size=10, x=-50, y=200, layer=2)
    lava = picture("##\n##", Damage(base=7), size=20, x=-20, y=100, sensor=True)
    picture("##", size=50, x=-50, y=-50, bounce=1)
    ball = spawn(circle(4, mask=1), 3, 300, Body(), Health(100))
    log = Log()
    step(60)
    assert velocity(ball).y > 0
    blows = [(hit.other, hit.tile, amount) for hit, amount in log.damages]
    assert blows == [(lava, (1, 1), 7), (lava, (1, 0), 7)]


def test_a_kinematic_map_carries_a_body(grid):
    start(grid, gravity=GRAVITY)
    picture("####", Body(30, 20, kinematic=True), friction=1)
    crate = spawn(box(16, 16, friction=1), 64, 40, Body(30, 20))
    step(120)
    assert place(crate) == approx((124, 80), abs=0.01)
