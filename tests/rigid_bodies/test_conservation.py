"""The rigid solver against numerical integration and the laws of conservation."""

import math
import random

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ecsphys import Body, ResponseSystem, Shape, Tile, TileMap, Transform, Vec2
from tests.helpers import (
    DT,
    Between,
    angle,
    centroid,
    energy,
    floor,
    get,
    hits,
    place,
    room,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.reference import KINDS, SOLID_TILES, random_shape, solid, solid_tiles

seeds = st.integers(0, 2**32)


def with_area(rng, size, **options):
    while (shape := random_shape(rng, size, **options)).area < size * size / 16:
        pass
    return shape


@given(seeds)
@settings(max_examples=60)
def test_mass_properties_are_those_of_a_fine_grid_of_points(seed):
    shape = with_area(random.Random(seed), 30, kinds=[k for k in KINDS if k != "compound"])
    region = solid(shape, Transform())
    left, bottom, right, top = region.bounds
    cells = np.linspace(0, 1, 400, endpoint=False) + 1 / 800
    x, y = np.meshgrid(left + cells * (right - left), bottom + cells * (top - bottom))
    inside = shapely.contains_xy(region, x, y)
    x, y = x[inside], y[inside]
    assert shape.area == approx(region.area, rel=1e-3)
    assert shape.centroid == approx((x.mean(), y.mean()), abs=0.1)
    assert shape.moment == approx(x.var() + y.var(), rel=0.01)


def test_a_bare_segment_is_a_thin_rod():
    rod = Shape.segment((0, 0), (60, 0))
    assert (rod.area, *rod.centroid, rod.moment) == approx((0, 30, 0, 300))


def momenta(entities):
    linear, angular = Vec2(0, 0), 0
    for entity in entities:
        body = get(entity, Body)
        linear += body.velocity * body.mass
        turning = get(entity, Shape).moment * body.spin
        angular += body.mass * (centroid(entity).perpendicular().dot(body.velocity) + turning)
    return linear, angular


@given(seeds)
@settings(max_examples=150)
def test_a_free_collision_keeps_both_momenta_and_gains_no_energy(seed):
    rng = random.Random(seed)
    esper.clear_database()
    start()
    pair = []
    for side in (-1, 1):
        shape = with_area(rng, 30, friction=rng.choice([0, 0.5]), bounce=rng.choice([0, 0.5, 1]))
        turn = rng.uniform(0, 6)
        at = Vec2(side * 70, rng.uniform(-5, 5)) - shape.centroid.rotated(turn)
        motion = {"spin": rng.uniform(-3, 3), "mass": rng.uniform(1, 5)}
        pair.append(tumbler(shape, *at, side * -100, 0, turn, **motion))
    (linear, angular), before = momenta(pair), sum(map(energy, pair))
    step(70)
    assert momenta(pair)[0] == approx(linear, abs=1e-6)
    # Arms are fixed through a step, so the error is that of an impulse moved by one step's travel.
    given_impulse = abs(velocity(pair[0]) - (100, 0)) * get(pair[0], Body).mass
    assert momenta(pair)[1] == approx(angular, abs=given_impulse * 200 * DT + 1e-6)
    assert sum(map(energy, pair)) <= before * 1.001


def test_forces_and_torques_act_through_one_step():
    start()
    crate = tumbler(Shape.box(12, 12), 10, 0, mass=2)
    body = get(crate, Body)
    body.apply_force((0, 120), (16, 0))
    body.apply_force((240, 0))
    body.apply_torque(720)
    for _ in range(2):
        step()
        assert (*body.velocity, body.spin) == approx((2, 1, 1440 / 48 * DT))


@pytest.mark.parametrize("responding", [True, False])
@pytest.mark.parametrize("priority", [0, -45])
def test_a_force_counts_once_whenever_it_is_applied(responding, priority):
    start()
    if not responding:
        esper.remove_processor(ResponseSystem)
    body = get(tumbler(Shape.circle(2), 0, 0), Body)
    Between(lambda: body.apply_force((60, 0)), priority)
    step(10)
    assert body.vx == approx(10 if priority == 0 else 9)


def test_a_plain_body_is_pushed_but_not_turned():
    start()
    body = get(spawn(Shape.box(12, 12), 0, 0, Body(mass=2)), Body)
    body.apply_impulse((10, 0), (0, 6))
    body.apply_force((0, 120), (6, 0))
    body.apply_torque(500)
    step()
    assert (*body.velocity, body.spin) == approx((5, 1, 0))


def test_inertia_follows_the_shape_and_the_mass_unless_it_is_given():
    start()
    disc = tumbler(Shape.circle(2), 0, 0)
    body = get(disc, Body)

    def inertia():
        body.spin = 0
        body.apply_torque(60)
        step()
        return 1 / body.spin

    assert inertia() == approx(2)
    body.mass = 3
    assert inertia() == approx(6)
    esper.add_component(disc, Shape.circle(4))
    assert (inertia(), body.inertia) == (approx(24), None)
    body.inertia = 5
    assert inertia() == approx(5)


def test_spin_drag():
    start()
    disc = tumbler(Shape.circle(2), 0, 0, spin=10, spin_drag=2)
    step(60)
    assert spin(disc) == approx(10 * math.exp(-2))


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [100, 3000])
def test_the_impulse_of_a_pair_is_the_momentum_that_it_gave(rotates, speed):
    physics = start()
    ground = floor()
    crate = spawn(Shape.box(16, 16), 0, 9, Body(0, -speed, mass=3, rotates=rotates))
    step()
    assert velocity(crate) == approx((0, 0), abs=0.01 * speed)
    assert physics.impulse(hits(crate)[0]) == approx(
        (velocity(crate) - Vec2(0, -speed)) * 3, abs=1e-6
    )
    assert physics.impulse(hits(ground)[0]) == -physics.impulse(hits(crate)[0])


@pytest.mark.parametrize("rotates", [False, True])
def test_the_floor_bears_the_weight_of_a_stack(rotates):
    physics = start(gravity=(0, -900))
    ground = floor(friction=0.5)
    for level in range(3):
        spawn(Shape.box(16, 16), 0, 8 + 16 * level, Body(rotates=rotates))
    step(60)
    assert physics.impulse(hits(ground)[0]) == approx((0, -3 * 900 * DT), abs=0.05)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 240])
@pytest.mark.parametrize(("degrees", "acceleration"), [(20, 0), (35, 147.6)])
def test_a_box_holds_or_slides_on_a_slope(dt, degrees, acceleration):
    tilt = math.radians(degrees)
    start(gravity=(0, -900))
    spawn(Shape.box(4000, 20), 0, 0, angle=tilt)
    crate = tumbler(Shape.box(30, 10), *Vec2(0, 15).rotated(tilt), angle=tilt)
    step(round(1 / dt), dt)
    assert abs(velocity(crate)) == approx(acceleration, rel=0.02, abs=0.01)
    assert angle(crate) == approx(tilt, abs=1e-3)


@pytest.mark.parametrize("speed", [2_000, 100_000])
def test_no_fast_spinning_body_leaves_a_thin_room(grid, speed):
    rng = random.Random(speed)
    start(grid, gravity=(0, -900))
    room(400, 1)
    bodies = []
    for number in range(25):
        shape = with_area(rng, 16, bounce=rng.choice([0, 0.9]))
        at, motion = (
            Vec2(60 + 70 * (number % 5), 60 + 70 * (number // 5)),
            Vec2(speed, 0).rotated(number),
        )
        bodies.append(tumbler(shape, *at, *motion, spin=rng.uniform(-50, 50)))
    for _ in range(200):
        step(dt=rng.choice([1 / 30, 1 / 60, 1 / 240]))
        assert all(0 < axis < 400 for body in bodies for axis in centroid(body))


@pytest.mark.parametrize("seed", [4, 5])
@pytest.mark.slow
def test_a_thousand_tumbling_shapes_fall_asleep_in_a_random_cave(seed):
    """A seed must leave none creeping down a slope of 1 in 2, where friction cancels gravity."""
    rng = random.Random(seed)
    physics = start(gravity=(0, -900), sleep=True)
    cells = np.array(
        [[rng.choice(SOLID_TILES) * (rng.random() < 0.2) for _ in range(60)] for _ in range(30)]
    )
    cells[[0, -1]] = cells[:, [0, -1]] = Tile.FULL
    tiles = TileMap(cells, 32)
    spawn(tiles, 0, 0)
    free = [(x, y) for x in range(60) for y in range(30) if not tiles[x, y]]
    bodies = []
    for x, y in rng.sample(free, 1000):
        shape = with_area(rng, 12, rolling_friction=0.1)
        motion = rng.uniform(-200, 200), rng.uniform(-200, 200)
        at = Vec2(32 * x + 16, 32 * y + 16) - shape.centroid
        bodies.append(tumbler(shape, *at, *motion, spin=rng.uniform(-10, 10)))
    step(900)
    inner_rock = solid_tiles(cells, 32).buffer(-0.6)
    shapely.prepare(inner_rock)
    for body in bodies:
        assert 32 < centroid(body).x < 59 * 32 and 32 < centroid(body).y < 29 * 32
        assert not inner_rock.intersects(solid(get(body, Shape), get(body, Transform))), place(body)
    assert physics.sleepers().tolist() == bodies


def test_a_body_stands_still_on_a_foot_beside_one_that_nearly_touches():
    start(gravity=(0, -900))
    spawn(TileMap([[Tile.FULL] * 4], 16), -32, -16)
    body = tumbler(Shape.compound(Shape.box(12, 12), Shape.circle(2, offset=(9, -3))), 0, 6)
    step(60)
    for _ in range(60):
        step()
        assert abs(velocity(body)) < 0.01 and abs(spin(body)) < 0.001
