"""Work follows what changes or touches, and the short cuts that see to that change no result."""

import math
import random

import esper
import pytest
import shapely
from pytest import approx

from ecsphys import Body, GridCell, Shape, Transform, Vec2, collide
from tests.helpers import GRAVITY, block, circle, get, place, spawn, start, step
from tests.reference import solid

pytestmark = pytest.mark.both_grids


def pairs_in_contact(physics):
    return {(hit.entity, hit.other) for hit in physics.hits}


def test_static_sensors_follow_each_change_to_a_static_shape(grid):
    physics, rng, things = start(grid), random.Random(1), {}
    for number in range(150):
        for _ in range(60 if number % 50 == 0 else rng.randint(0, 3)):
            shape = circle(rng.uniform(5, 20), sensor=rng.random() < (0.1 if number < 75 else 0.8))
            things[spawn(shape, rng.uniform(0, 300), rng.uniform(0, 300))] = shape
        moved, swapped, deleted = rng.sample(sorted(things), 3)
        get(moved, Transform).x = rng.uniform(0, 300)
        things[swapped] = things[swapped].replace(sensor=not things[swapped].sensor)
        esper.add_component(swapped, things[swapped])
        esper.delete_entity(deleted)
        del things[deleted]
        step()
        if number % 10 == 0:
            assert pairs_in_contact(physics) == {
                (a, b)
                for a in things
                for b in things
                if a < b
                and things[a].sensor != things[b].sensor
                and collide(things[a], get(a, Transform), things[b], get(b, Transform))
            }


def test_collecting_a_coin_searches_for_no_other(grid):
    physics = start(grid)
    coins = [spawn(circle(4, sensor=True), 10 * n, 0) for n in range(1000)]
    step()
    esper.delete_entity(coins[500])
    physics.at_point((0, 0))
    assert physics._store.tables.world.pairs.changed.count == 1


def ground():
    rng = random.Random(2)
    top = [(10 * n, 100 + 50 * math.sin(n / 9) + rng.uniform(0, 9)) for n in range(1022)]
    return Shape.polygon([*top, (top[-1][0], 0), (0, 0)])


@pytest.mark.parametrize("angle", [0, 2])
def test_a_search_places_only_the_near_pieces_of_a_large_polygon(grid, angle):
    physics, rng, shape = start(grid), random.Random(3), ground()
    hill = spawn(shape, 5, 7, angle=angle)
    region = solid(shape, get(hill, Transform))
    for _ in range(200):
        at = Vec2(rng.uniform(0, 10_000), rng.uniform(30, 190)).rotated(angle)
        distance = region.distance(shapely.Point(at))
        assert physics.overlapping(Shape.circle(6), Transform(*at)) == [hill] * (distance < 6)
        assert physics._store.tables.world.probe.others.count < 40
        end = at + Vec2(rng.uniform(-300, 300), rng.uniform(-300, 300))
        hit, crossed = physics.raycast(at, end), region & shapely.LineString([at, end])
        assert (hit is None) == crossed.is_empty
        if hit:
            assert hit.distance == approx(crossed.distance(shapely.Point(at)), abs=1e-4)


@pytest.mark.parametrize("one_way", [False, True])
def test_bodies_rest_on_a_large_polygon(grid, one_way):
    physics, shape = start(grid, gravity=GRAVITY), ground().replace(one_way=one_way)
    region = solid(shape, get(spawn(shape, 0, 0), Transform))
    balls = [spawn(Shape.circle(4), 20 + 330 * n, 170, Body()) for n in range(30)]
    step(300)
    assert [region.distance(shapely.Point(place(ball))) for ball in balls] == approx(
        [4] * 30, abs=0.5
    )
    assert physics._store.tables.world.probe.others.capacity < 60


def test_reading_a_grid_cell_after_a_move_does_not_rebuild_the_grid(grid):
    physics = start(grid)
    crates = [block(20 * n, 20 * n + 8, 0, 8, Body()) for n in range(100)]
    step()
    get(crates[0], GridCell).cells  # noqa: B018
    get(crates[0], Transform).position = (-500, 300)
    cell = get(crates[0], GridCell)
    assert (-500 // cell.size, 300 // cell.size) in cell.cells
    assert physics._store.tables.world.grid.stale


def diagonals(count, **options):
    return [
        spawn(Shape.segment((0, 0), (20_000, 20_000), **options), 30 * n, 0) for n in range(count)
    ]


def test_long_diagonals_pair_only_with_what_is_near_them(grid):
    physics = start(grid)
    diagonals(2000)
    for n in range(2000):
        spawn(circle(4), 10 * n + n * 7 % 2000 * 30 + 15, 10 * n, Body())
    step()
    assert physics.stats.contacts == 0
    assert physics.stats.pairs < 2000 * 40  # by whole bounds there are over a million


@pytest.mark.parametrize("sensor", [False, True])
def test_each_diagonal_is_found_once_wherever_it_goes(grid, sensor):
    physics, rng = start(grid), random.Random(4)
    lines = diagonals(30, sensor=sensor)
    probe = spawn(circle(200, sensor=not sensor), 0, 0, Body(kinematic=True))
    for number in range(60):
        esper.delete_entity(lines.pop(rng.randrange(len(lines))))
        lines += diagonals(1, sensor=sensor)
        for line in (lines[-1], rng.choice(lines)):
            get(line, Transform).x, get(line, Transform).angle = (
                rng.uniform(0, 900),
                rng.uniform(0, 0.05),
            )
        along = rng.uniform(0, 20_000)
        at = get(probe, Transform).position = Vec2(along + rng.uniform(-300, 900), along)
        if number == 30:
            physics.configure(cell_size=50)
        step()
        regions = {line: solid(get(line, Shape), get(line, Transform)) for line in lines}
        near = sorted(line for line in lines if regions[line].distance(shapely.Point(at)) < 200)
        assert sorted(hit.seen_from(probe).other for hit in physics.hits) == near
        assert physics.stats.pairs <= len(lines)
        assert (
            physics.overlapping(Shape.circle(200), Transform(*at), sensors=True, exclude=[probe])
            == near
        )
        path = at, at + Vec2(1000, 0)
        crossed = {line for line in lines if regions[line].intersects(shapely.LineString(path))}
        found = physics.raycast_all(*path, sensors=True, exclude=[probe])
        assert sorted(hit.entity for hit in found) == sorted(crossed)
    middle, cell = regions[lines[-1]].centroid, get(lines[-1], GridCell)
    column, row = middle.x // cell.size, middle.y // cell.size
    assert any(abs(x - column) <= 1 and abs(y - row) <= 1 for x, y in cell.cells)
