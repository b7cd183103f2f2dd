"""Nothing tunnels: fast bodies and projectiles."""

import math
import random

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import (
    Body,
    Damage,
    GridCell,
    Health,
    Projectile,
    Shape,
    Tile,
    TileMap,
    Transform,
    Vec2,
)
from tests.helpers import (
    GRAVITY,
    Between,
    Log,
    block,
    box,
    circle,
    floor,
    get,
    hits,
    picture,
    place,
    room,
    spawn,
    start,
    step,
    velocity,
)
from tests.reference import (
    SOLID_TILES,
    UNIT_TILES,
    random_shape,
    solid,
)

pytestmark = pytest.mark.both_grids


def thin_room(wall):
    room(200, 1)


def room_of_segments(wall):
    corners = [(0, 0), (200, 0), (200, 200), (0, 200)]
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        spawn(Shape.segment(a, b), 0, 0)


def room_of_tiles(tile):
    """Its walls are one cell thick. Each side has this tile, turned so that the wall is closed."""
    tiles = np.zeros((10, 10), int)
    tiles[[0, -1]] = tiles[:, [0, -1]] = Tile.FULL
    region = UNIT_TILES[tile]
    if region.bounds[0::2] == (0, 1):
        tiles[[0, -1], 1:-1] = tile
    if region.bounds[1::2] == (0, 1):
        tiles[1:-1, [0, -1]] = tile
    spawn(TileMap(tiles, 20), 0, 0)


@pytest.mark.parametrize(
    ("build", "wall", "count"),
    [
        (thin_room, None, 2500),
        (room_of_segments, None, 900),
        *((room_of_tiles, tile, 200) for tile in SOLID_TILES),
    ],
)
def test_ten_thousand_shots_stay_in_their_rooms(build, wall, count):
    rng = random.Random(f"{build.__name__} {wall}")
    physics = start(rng.choice(["regular", "loose"]), gravity=rng.choice([(0, 0), GRAVITY]))
    build(wall)
    for _ in range(count):
        shape = random_shape(
            rng, rng.choice([0.3, 3, 12]), bounce=rng.choice([0, 0.5, 1]), layer=2, mask=1
        )
        heading = rng.choice([rng.uniform(0, math.tau), rng.randrange(8) * math.tau / 8])
        speed = rng.choice([100_000, 10 ** rng.uniform(2, 5)])
        others = [Projectile(delete_on_hit=False)] if rng.random() < 0.3 else []
        x, y = rng.choice([(100, 100), (rng.uniform(50, 150), rng.uniform(50, 150))])
        spawn(
            shape,
            x,
            y,
            Body(*Vec2(speed, 0).rotated(heading)),
            *others,
            angle=rng.choice([0, heading, 1]),
        )
    for _ in range(10):
        step()
        # A shape's offset and size may put its Transform this far past a wall.
        assert np.abs(physics.bodies().position - 100).max() < 106
    inside = shapely.box(-0.01, -0.01, 200.01, 200.01)
    for entity in physics.bodies().entity.tolist()[::7]:
        assert inside.contains(solid(get(entity, Shape), get(entity, Transform)))


def test_a_fast_body_uses_the_rest_of_its_step(grid):
    start(grid)
    room(100)
    bouncing = spawn(circle(5, bounce=1, layer=2, mask=1), 50, 50, Body(200 * 60, 0))
    sliding = spawn(circle(5, layer=2, mask=1), 50, 50, Body(20 * 60, -90 * 60))
    cornered = spawn(box(10, 10, layer=2, mask=1), 50, 50, Body(-500 * 60, -90 * 60))
    step()
    assert (*place(bouncing), *place(sliding), *place(cornered)) == approx((70, 50, 70, 5, 5, 5))
    assert velocity(cornered) == approx((0, 0))
    assert len(hits(bouncing)) == len(hits(cornered)) == 2


def test_a_swept_hit_is_as_deep_as_the_body_would_have_gone(grid):
    start(grid)
    wall = block(30, 31, -50, 50)
    ball = spawn(circle(5), 0, 0, Body(6000, 0))
    step()
    [hit] = hits(ball)
    assert (hit.other, hit.depth, hit.speed, *hit.normal, *hit.point) == approx(
        (wall, 75, 6000, -1, 0, 30, 0)
    )


def test_a_fast_paddle_hits_a_ball_at_rest(grid):
    start(grid)
    spawn(box(1, 50), 0, 0, Body(6000, 0, kinematic=True))
    ball = spawn(circle(2, bounce=1), 250, 0, Body())
    step(5)
    assert velocity(ball) == approx((12_000, 0))
    assert place(ball).x == approx(250 + 2 * (500 - 247.5))


def test_a_shoved_body_never_ends_up_beyond_a_wall(grid):
    start(grid)
    block(100, 101, -500, 500)
    pebbles = [spawn(circle(1), 99 - 2 * n, 0, Body(mass=0.01)) for n in range(3)]
    spawn(box(80, 80), 0, 0, Body(1800, 0, mass=1000))
    for _ in range(30):
        step()
        assert all(place(pebble).x <= 99 + 1e-6 for pebble in pebbles)


def test_a_kinematic_press_squeezes_nothing_through_a_thin_floor(grid):
    start(grid, gravity=GRAVITY)
    block(-500, 500, -1, 0)
    crate = spawn(box(6, 6), 0, 3, Body())
    block(-400, 400, 20, 300, Body(0, -200, kinematic=True))
    for _ in range(40):
        step()
        assert place(crate).y >= 3 - 1e-6


def test_every_sensor_on_the_way_is_triggered_once(grid):
    start(grid)
    sensors = [block(x, x + 1, -9, 9, sensor=True) for x in (100, 200, 300)]
    sensors.append(picture("#", size=8, x=350, y=-4, sensor=True))
    block(400, 401, -9, 9)
    block(500, 501, -9, 9, sensor=True)
    log = Log()
    spawn(circle(2), 0, 0, Body(100_000, 0))
    step(3)
    assert [hit.entity for hit in log.ends] == sensors
    assert len(log.begins) == 5


def test_a_fast_sensor_meets_what_it_passes(grid):
    start(grid)
    passed, log = [block(100, 101, -9, 9), spawn(circle(1), 200, 0, Body())], Log()
    probe = spawn(circle(2, sensor=True), 0, 0, Body(30_000, 0))
    step(2)
    assert [hit.entity for hit in log.begins] == [hit.entity for hit in log.ends] == passed
    assert place(probe).x == 1000


def test_a_fast_slider_still_meets_other_bodies(grid):
    start(grid, gravity=GRAVITY)
    floor()
    lower, upper = (spawn(box(16, 16), 0, y, Body(900, 0)) for y in (8, 24))
    step(60)
    assert (*place(lower), *place(upper)) == approx((900, 8, 900, 24), abs=0.1)


def test_teleports_are_not_swept(grid):
    physics = start(grid)
    block(100, 101, -9, 9)
    ball = spawn(circle(2), 0, 0, Body())
    step()
    get(ball, Transform).x = 200
    step()
    assert (place(ball).x, physics.hits) == (200, [])


def fire(x, speed, *others, shape=None, **options):
    return spawn(shape or circle(1), x, 0, Body(speed, 0), Projectile(**options), *others)


def test_a_projectile_hits_the_first_thing_once_and_is_deleted_a_step_later(grid):
    physics, log = start(grid), Log()
    owner = spawn(circle(10), 0, 0, Body(), Health(9))
    near, far = (spawn(circle(10), x, 0, Body(mass=3), Health(9)) for x in (300, 400))
    shot = fire(0, 60_000, Damage(base=4, repeat=True), owner=owner)
    fire(100, 0)
    step()
    assert place(shot) == approx((289, 0))
    assert [hit.other for hit in hits(shot)] == [near]
    assert get(shot, GridCell).cells == ()
    assert physics.at_point(place(shot) - (0.5, 0)) == []
    assert velocity(near) == approx((15_000, 0))
    step()
    assert not esper.entity_exists(shot)
    step(2)
    assert [get(entity, Health).points for entity in (owner, near, far)] == [9, 5, 9]
    assert [hit.other for hit in log.ends] == [shot]


def test_projectiles_add_no_grid_entries(grid):
    physics = start(grid, cell_size=32)
    spawn(circle(10), 16, 16, Body())
    for number in range(500):
        fire(100 + number, 1)
    step()
    assert (physics.stats.grid_entries, physics.stats.projectiles, physics.stats.pairs) == (
        1,
        500,
        0,
    )


@pytest.mark.parametrize(("start_y", "hit"), [(-50, True), (-20, False), (-100, False)])
def test_a_projectile_hits_a_target_only_where_they_cross_in_time(grid, start_y, hit):
    start(grid)
    spawn(circle(3), 500, start_y, Body(0, 6000))
    shot = fire(0, 60_000)
    step()
    assert bool(hits(shot)) == hit


def test_a_projectile_made_inside_a_target_hits_it(grid):
    start(grid)
    target = spawn(circle(10), 0, 0, Health(9))
    fire(8, 600, Damage(base=4))
    step(3)
    assert get(target, Health).points == 5


def test_a_sensor_projectile_stops_without_pushing(grid):
    start(grid)
    zone = block(40, 60, -9, 9, sensor=True)
    target = spawn(circle(10), 100, 0, Body())
    shot = fire(0, 12_000, shape=circle(1, sensor=True))
    step()
    assert [hit.other for hit in hits(shot)] == [zone, target]
    assert (*velocity(target), place(shot).x) == approx((0, 0, 89))


def test_a_kept_projectile_ricochets(grid):
    start(grid)
    block(100, 101, -9, 9)
    shot = fire(0, 12_000, shape=circle(1, bounce=1), delete_on_hit=False)
    step(2)
    assert (place(shot).x, velocity(shot).x) == approx((-202, -12_000))


def test_a_spent_projectile_that_the_game_deletes_too_is_no_trouble(grid):
    start(grid)
    block(5, 6, -9, 9)
    shots = [fire(0, 600), fire(0, 600)]
    step()
    esper.delete_entity(shots[0])
    esper.delete_entity(shots[1], immediate=True)
    step(3)
    assert list(esper.get_entities()) == [1]


@pytest.mark.parametrize("projectile", [False, True])
def test_an_ignored_swept_body_goes_on_to_its_next_obstacle(grid, projectile):
    physics, log = start(grid), Log()
    glass, wall = block(100, 110, -9, 9, Health(9)), block(200, 201, -9, 9, Health(9))
    block(-30, -29, -9, 9)
    shot = spawn(
        circle(1, bounce=0.1),
        0,
        0,
        Body(30_000, 0),
        Damage(base=1),
        *([Projectile()] if projectile else []),
    )
    Between(lambda: [physics.ignore(hit) for hit in physics.hits if hit.entity == glass])
    step()
    assert [hit.entity for hit in log.begins] == [glass, wall]
    assert (get(glass, Health).points, get(wall, Health).points) == (9, 8)
    assert place(shot).x == approx(199 if projectile else 199 - 30.1)


@pytest.mark.parametrize("speed", [100, 3000])
def test_a_hit_across_a_seam_is_on_both_shapes(grid, speed):
    start(grid)
    log, bricks = Log(), [block(x, x + 40, 0, 20) for x in (-40, 0)]
    spawn(box(10, 10, bounce=1), 2, 41.3, Body(0, -speed))
    step(30)
    assert [(hit.entity, hit.normal) for hit in log.begins] == [
        (brick, (0, -1)) for brick in bricks
    ]


def test_a_pinched_ball_gains_speed_only_once_a_step(grid):
    start(grid)
    block(100, 110, -50, 50)
    block(0, 50, -50, 50, Body(300, 0, kinematic=True))
    ball, speed = spawn(circle(6, bounce=1), 70, 0, Body(20, 0)), 20
    for _ in range(9):
        step()
        assert velocity(ball).length <= speed + 600 + 1e-6
        speed = velocity(ball).length


def test_ricochets_between_bodies_add_no_energy(grid):
    physics = start(grid)
    for x in (-12, 12):
        spawn(circle(10), x, 0, Body(-x, 0))
    fire(0, 3000, shape=circle(1, bounce=1), delete_on_hit=False)
    before = (physics.bodies().velocity ** 2).sum()
    step(20)
    assert (physics.bodies().velocity ** 2).sum() == approx(before, rel=1e-3)


@pytest.mark.parametrize("bullet_first", [False, True])
def test_a_projectile_shares_its_momentum_with_its_target(grid, bullet_first):
    start(grid)
    first, second = esper.create_entity(Transform()), esper.create_entity(Transform())
    bullet, target = (first, second) if bullet_first else (second, first)
    for part in (Transform(-50, 0), circle(1), Body(6000, 0), Projectile()):
        esper.add_component(bullet, part)
    for part in (circle(10), Body(mass=9)):
        esper.add_component(target, part)
    step()
    assert velocity(target) == approx((6000 / (1 + 9), 0))


def test_a_velocity_set_after_detection_outlasts_the_sweep(grid):
    start(grid)
    block(50, 60, -50, 50)
    ball = spawn(circle(4), 0, 0, Body(6000, 0))
    Between(lambda: setattr(get(ball, Body), "velocity", (-30, 20)))
    step()
    assert (*place(ball), *velocity(ball)) == approx((46, 0, -30, 20))


def test_tunnelling(grid):
    start(grid)
    room(400)
    ball = spawn(circle(4, bounce=1), 200, 200, Body(800, 1000))
    for _ in range(3600):
        step()
        assert all(4 - 1e-6 <= coordinate <= 396 + 1e-6 for coordinate in place(ball))
        assert velocity(ball).length == approx(1280.62, abs=0.01)


def test_skipped_sensor(grid):
    start(grid)
    log = Log()
    spawn(circle(2), 0, 0, Body(3000, 0))
    block(120, 122, -50, 50, sensor=True)
    step(10)
    assert (len(log.begins), len(log.ends)) == (1, 1)
