"""Buoyancy against Archimedes, and drag."""

import copy
import io
import math
import pickle
import random

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import (
    Body,
    Character,
    ChildOf,
    DistanceJoint,
    Fluid,
    ForceField,
    Shape,
    Tile,
    TileMap,
    Transform,
)
from tests import reference
from tests.helpers import (
    Between,
    angle,
    asleep,
    block,
    box,
    get,
    join,
    period,
    place,
    regular_polygon,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.matter.helpers import flat, ground, pool

G = (0, -900)
SEA = shapely.box(-3000, -2000, 3000, 0)


def _settle(entity, dt=1 / 60, seconds=30):
    for _ in range(round(seconds / dt)):
        step(dt=dt)
        if asleep(entity):
            return
    pytest.fail(f"still awake at {place(entity)}, {velocity(entity)}, {spin(entity)}")


@pytest.mark.parametrize("dt", [1 / 20, 1 / 60, 1 / 240])
@pytest.mark.parametrize("density", [0.001, 0.1, 0.5, 0.9])
@pytest.mark.parametrize("rotates", [False, True])
def test_a_plank_sleeps_level_at_its_depth(dt, density, rotates):
    start(gravity=G, sleep=True)
    pool(2)
    body = Body(density=2 * density, rotates=rotates)
    plank = spawn(Shape.box(80, 20), 0, 60, body, angle=0.4 * rotates)
    _settle(plank, dt)
    assert place(plank).y == approx(10 - 20 * density, abs=0.07)
    assert math.sin(angle(plank)) == approx(0, abs=0.005)


def test_a_square_of_half_the_density_floats_on_its_corner():
    start(gravity=G, sleep=True)
    pool()
    crate = tumbler(Shape.box(32, 32), 0, 0, angle=0.1, density=0.5)
    _settle(crate)
    assert (place(crate).y, angle(crate)) == approx((0, math.pi / 4), abs=0.03)


@pytest.mark.parametrize("seed", range(16))
def test_any_shape_displaces_its_mass_right_under_its_centroid(seed):
    rng = random.Random(seed)
    start(gravity=G, sleep=True)
    pool()
    shape = reference.random_shape(rng, 30)
    while not 200 < shape.area == approx(reference.solid(shape, Transform()).area, rel=0.002):
        shape = reference.random_shape(rng, 30)
    thing = tumbler(shape, 0, 20, angle=rng.uniform(0, 6), density=rng.uniform(0.15, 0.85))
    _settle(thing, seconds=60)
    under = reference.solid(shape, get(thing, Transform)) & SEA
    assert under.area == approx(get(thing, Body).mass, rel=0.01)
    assert under.centroid.x == approx(get(thing, Transform).to_world(shape.centroid).x, abs=0.15)


def _tiled():
    spawn(TileMap(np.ones((20, 40), int), 7, sensor=True), -140, -140, Fluid(1))


def _pixelled():
    esper.add_component(ground(flat(), -320, -100, sensor=True)[0], Fluid(1))


def _halved():
    for left in (-200, 0):
        block(left, left + 200, -200, 0, Fluid(1), sensor=True)


def _overlapping():
    for left, right in ((-200, 15), (-10, 200), (0, 9)):
        block(left, right, -200, 0, Fluid(1), sensor=True)


def _overlapping_pieces():
    pieces = (Shape.box(200, 200, offset=(x, -100)) for x in (-90, 95))
    spawn(Shape.compound(*pieces, sensor=True), 0, 0, Fluid(1))


def _tiled_twice():
    _tiled()
    spawn(TileMap(np.ones((5, 5), int), 9, sensor=True), -12, -45, Fluid(1))


@pytest.mark.parametrize(
    "fill", [_tiled, _pixelled, _halved, _overlapping, _overlapping_pieces, _tiled_twice]
)
def test_water_in_pieces_is_as_water_that_is_whole(fill):
    def path(make):
        esper.clear_database()
        start(gravity=G)
        make()
        plank = tumbler(Shape.box(50, 12), 3, 20, 20, angle=0.5, density=0.4)
        step(90)
        return *place(plank), angle(plank)

    assert path(fill) == approx(path(pool), abs=1e-3)


@pytest.mark.parametrize("tile", [Tile.SLOPE_BL, Tile.CONVEX_BL, Tile.CONCAVE_BL])
def test_a_shaped_tile_buoys_by_its_area(tile):
    start(gravity=G)
    spawn(TileMap([[tile]], 20, sensor=True), 0, 0, Fluid(1, drag=0))
    crate = spawn(Shape.box(40, 40), 10, 10, Body(mass=1000))
    step()
    area = shapely.Polygon(tile.outline(256)).area * 400
    assert (velocity(crate).y / 15 + 1) * 1000 == approx(area, rel=0.015)


def _random_water(rng):
    """It spawns a fluid near the origin, and gives its density and region."""
    at, density = (rng.uniform(-25, 25), rng.uniform(-25, 25)), rng.choice([1, 1, 2, 3])
    if rng.random() < 0.3:
        tile = rng.choice([Tile.FULL, Tile.SLOPE_BL, Tile.CONVEX_BL, Tile.CONCAVE_BL])
        spawn(TileMap([[tile]], 30, sensor=True), *at, Fluid(density, drag=0))
        return density, shapely.Polygon(np.array(tile.outline(256)) * 30 + at)
    shape = Shape.compound(reference.random_shape(rng, 30), sensor=True)
    water = spawn(shape, *at, Fluid(density, drag=0), angle=rng.uniform(0, 6))
    return density, reference.solid(shape, get(water, Transform))


@pytest.mark.parametrize("seed", range(40))
def test_where_fluids_overlap_only_the_densest_buoys(seed):
    rng = random.Random(seed)
    start(gravity=G)
    waters = [_random_water(rng) for _ in range(rng.randint(2, 5))]
    shape = rng.choice([Shape.box(50, 40), Shape.circle(25), Shape.capsule(15, 70)])
    thing = tumbler(shape, 0, 0, angle=rng.uniform(0, 6), mass=1e5, inertia=1e7)
    dry, mass, moment = reference.solid(shape, get(thing, Transform)), 0, 0
    for density, water in sorted(waters, key=lambda each: -each[0]):
        wet, dry = dry & water, dry - water
        mass += density * wet.area
        moment += density * wet.area * wet.centroid.x if wet.area else 0
    step()
    assert (velocity(thing).y / 15 + 1) * 1e5 == approx(mass, rel=0.01, abs=3)
    assert spin(thing) / 15 * 1e7 == approx(moment, rel=0.01, abs=120)


def test_a_current_that_is_laid_over_a_lake_carries_what_floats_in_it():
    start(gravity=G)
    pool(drag=4)
    block(-100, 1000, -50, 0, Fluid(1, drag=4, flow=(70, 0)), sensor=True)
    plank = tumbler(Shape.box(80, 20), 0, 0, density=0.25)
    step(300)
    assert (velocity(plank).x, place(plank).y) == approx((70, 5), abs=0.05)


def test_a_plank_sleeps_between_water_and_the_oil_that_overlaps_it():
    start(gravity=G, sleep=True)
    pool(1)
    pool(0.5, 100)
    plank = tumbler(Shape.box(80, 20), 0, 40, angle=0.3, density=0.625)
    _settle(plank)
    assert place(plank).y == approx(5, abs=0.1)


@pytest.mark.parametrize("height", [-11, -7, 0, 4])
def test_a_circle_is_buoyed_and_dragged_as_a_polygon_of_many_sides_is(height):
    def pushed(shape):
        esper.clear_database()
        start(gravity=G)
        spawn(Shape.box(400, 400, sensor=True), 0, -205, Fluid(1), angle=0.2)
        ball = tumbler(shape, 0, height, 30, 20, spin=2, mass=300, center_of_mass=(1, 2))
        step()
        return *velocity(ball), spin(ball)

    exact = pushed(Shape.polygon(regular_polygon(400, 10), offset=(0, 1)))
    assert pushed(Shape.circle(10, offset=(0, 1))) == approx(exact, rel=1e-3)


def test_with_no_drag_a_body_bobs_with_the_period_of_mechanics_for_ever():
    start(gravity=G)
    pool(drag=0)
    plank, heights = tumbler(Shape.box(100, 40), 0, 5, density=0.5), []
    for _ in range(600):
        step()
        heights.append(place(plank).y)
    assert period(heights) == approx(math.tau * math.sqrt(20 / 900), rel=0.01)
    assert max(heights[-60:]) == approx(5, rel=0.02)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 240])
@pytest.mark.parametrize("drag", [4, 500])
def test_a_stone_sinks_at_its_terminal_speed_and_drifts_with_the_flow(dt, drag):
    start(gravity=G)
    pool(drag=drag, flow=(70, 0))
    stone = tumbler(Shape.circle(10), 0, -50, density=2, spin=5)
    step(round(4 / dt), dt)
    assert velocity(stone) == approx((70, -900 / drag), rel=0.002)
    assert spin(stone) == approx(0, abs=0.01)


@pytest.mark.parametrize("raft_mass", [1, 500])
@pytest.mark.parametrize("extra", [[], [Character()]], ids=["crate", "character"])
def test_a_raft_bears_its_load(raft_mass, extra):
    start(gravity=G)
    pool()
    raft = tumbler(Shape.box(100, 20), 0, 10, mass=raft_mass)
    rider = spawn(
        Shape.box(20, 20), 0, 30, Body(mass=400, rotates=not extra), *map(copy.copy, extra)
    )
    step(480)
    assert place(raft).y == approx(10 - (400 + raft_mass) / 100, abs=0.15)
    assert place(rider).y - place(raft).y == approx(20, abs=0.3)


def test_a_tethered_float_pulls_with_its_buoyancy():
    start(gravity=G)
    pool(drag=3)
    buoy = tumbler(Shape.circle(10), 0, -100)
    rope = join(DistanceJoint(None, buoy, (0, -200), (0, -100)))
    step(60)
    assert rope.force == approx(900 * (math.pi * 100 - 1), rel=0.002)
    assert get(buoy, Body).total_mass == 1


def test_a_character_floats_up_from_the_bottom_and_swims_down_again():
    start(gravity=G)
    pool(drag=3)
    block(-500, 500, -150, -100)
    hero = spawn(Shape.box(16, 30), 0, -85, body := Body(density=2), character := Character())
    step(10)
    assert character.on_floor
    body.density = 0.8
    step(360)
    assert place(hero).y == approx(-9, abs=0.1) and not character.on_floor
    for _ in range(90):
        body.velocity = 60, -100
        step()
    assert place(hero).x > 80 and place(hero).y == approx(-85, abs=0.3)


def test_only_the_parts_that_meet_the_water_float():
    start(gravity=G, sleep=True)
    pool()
    boat = esper.create_entity(Transform(), Body(mass=400, rotates=True))
    esper.create_entity(ChildOf(boat), Shape.box(80, 20))
    esper.create_entity(ChildOf(boat, (0, -20)), Shape.box(10, 20, mask=2))
    _settle(boat)
    assert place(boat).y == approx(5, abs=0.07)


@pytest.mark.parametrize("change", ["density", "level", "tide", "drain", "flow"])
@pytest.mark.parametrize("moving", [False, True])
def test_a_change_in_the_water_wakes_what_floats_in_it(grid, change, moving):
    start(grid, gravity=G, sleep=True)
    water, plank = pool(), tumbler(Shape.box(80, 20), 0, 0, density=0.5)
    if moving:
        esper.add_component(water, Body(kinematic=True))
    _settle(plank)
    if change == "density":
        get(water, Fluid).density = 2
    elif change == "level":
        get(water, Transform).y += 5
    elif change == "tide":
        esper.add_component(water, Body(0, 1, kinematic=True))
    elif change == "flow":
        get(water, Fluid).flow = 1.25, 0
    else:
        esper.remove_component(water, Fluid)
    step(300)
    moved = place(plank).x if change == "flow" else place(plank).y
    assert moved < -5000 if change == "drain" else moved == approx(5, abs=0.1)


def test_a_body_that_sinks_slowly_sleeps_only_on_the_bottom():
    start(gravity=G, sleep=True)
    pool(drag=50)
    block(-100, 100, -100, -45)
    stone = tumbler(Shape.box(20, 20), 0, -33, density=1.02)
    _settle(stone)
    assert place(stone).y == approx(-35, abs=0.1)


def test_a_planets_sea_floats_a_ball_at_its_surface():
    start(sleep=True)
    spawn(Shape.circle(2000, sensor=True), 0, 0, ForceField(pull=500))
    spawn(Shape.circle(800, sensor=True), 0, 0, Fluid(1))
    ball = tumbler(Shape.circle(12), 500, 700, density=0.5)
    _settle(ball)
    assert place(ball).length == approx(800, abs=0.1)


def test_a_step_that_is_undone_leaves_a_light_body_as_it_was():
    physics = start(gravity=G)
    pool()
    tumbler(Shape.box(30, 30), 0, 5, angle=0.3)
    before = physics.checksum()
    Between(lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        step()
    assert physics.checksum() == before


def test_water_rolls_back_and_is_saved():
    physics = start(gravity=G, sleep=True)
    water = pool()
    for x in range(5):
        tumbler(Shape.box(30, 12), 25 * x, 20 * x, angle=x, density=0.1 * x or None)

    def play():
        step(200)
        get(water, Fluid).density = 0.7
        step(50)
        return physics.checksum()

    step(20)
    snapshot, file = physics.snapshot(), io.BytesIO()
    physics.save(file)
    first = play()
    physics.restore(snapshot)
    assert play() == first
    physics.load(io.BytesIO(file.getvalue()))
    assert play() == first


def test_they_print_and_pickle_and_refuse_bad_values():
    for each in (Fluid(2, drag=3, flow=(4, 5)), ForceField((1, 2), pull=-3)):
        assert pickle.loads(pickle.dumps(each)) == each
    assert repr(Fluid(2)) == "Fluid(density=2.0, drag=1.0, flow=Vec2(x=0.0, y=0.0))"
    for make in (lambda: Fluid(-1), lambda: Fluid(1, drag=-1), lambda: ForceField(pull=math.nan)):
        with pytest.raises(ValueError, match=r"density|drag|pull"):
            make()


def test_a_fluid_that_is_no_sensor_is_refused():
    start()
    entity = block(0, 9, 0, 9, Fluid(1))
    with pytest.raises(ValueError, match=f"entity {entity} has a Fluid.*sensor=True"):
        step()


@pytest.mark.parametrize(("speed", "height"), [(600, 28), (900, 24), (1500, 20)])
def test_a_character_on_a_raft_that_dives_stays_above_a_thin_bed(speed, height):
    start(gravity=(0, -900))
    spawn(Shape.segment((-500, 0), (500, 0)), 0, 0)
    raft = spawn(box(40, 4), 0, height, Body())
    hero = spawn(box(4, 4), 0, height + 4, Body(mass=300), Character())
    step(2)
    get(raft, Body).vy = -speed
    spawn(box(900, 400, sensor=True), 0, 0, Fluid(0.03, drag=4))
    step(6)
    assert place(hero)[1] == approx(6, abs=0.1)
