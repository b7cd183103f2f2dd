"""Piercing, lifetimes, damage by the second, `nearest`, and bulk access."""

import copy
import math
import pickle
import random
from pathlib import Path

import esper
import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Body, Damage, Health, LimitError, Projectile, TileMap, Transform
from tests.helpers import (
    Between,
    Log,
    block,
    circle,
    get,
    hits,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.reference import SOLID_TILES, random_shape, solid, solid_tiles

any_rate = pytest.mark.parametrize("rate", [30, 60, 240])


def enemies(*xs):
    return [spawn(circle(8), x, 0, Body(mass=1e6), Health(10)) for x in xs]


def shoot(speed, bounce=0, **settings):
    return spawn(
        circle(1, bounce=bounce), 0, 0, Body(speed), Projectile(**settings), Damage(base=1)
    )


def wounds(entities):
    return [10 - get(each, Health).points for each in entities]


@any_rate
@pytest.mark.parametrize("speed", [200, 3000, 100_000])
@pytest.mark.parametrize("pierce", [0, 1, 3])
def test_a_shot_hurts_exactly_one_more_than_it_pierces(grid, rate, speed, pierce):
    start(grid)
    row = enemies(100, 20, 80, 40, 60, 140)
    shot = shoot(speed, pierce=pierce)
    step(rate, 1 / rate)
    order = [4, 0, 3, 1, 2, 5]
    assert wounds(row) == [place <= pierce for place in order]
    assert not esper.entity_exists(shot)
    assert [velocity(each).x > 0 for each in row] == [place == pierce for place in order]


def test_enemies_on_one_spot_count_one_by_one(grid):
    start(grid)
    stack = [spawn(circle(8, layer=2, mask=1), 50, 0, Body(), Health(10)) for _ in range(5)]
    shoot(6000, pierce=2)
    step(3)
    assert wounds(stack) == [1, 1, 1, 0, 0]


def test_terrain_always_stops_it(grid):
    start(grid)
    row = enemies(20, 80)
    block(50, 52, -9, 9)
    shot = shoot(9000, pierce=9)
    step(2)
    assert wounds(row) == [1, 0] and not esper.entity_exists(shot)


def test_a_ricochet_goes_on_counting(grid):
    start(grid)
    row = enemies(20, -20, -50, -80)
    block(50, 52, -9, 9)
    shot = shoot(12_000, bounce=1, pierce=2, delete_on_hit=False)
    step()
    assert wounds(row) == [1, 1, 1, 0] and velocity(shot).x > 0


def test_an_ignored_body_does_not_count(grid):
    physics = start(grid)
    row = enemies(20, 40, 60, 80)
    shot = shoot(9000, pierce=1)
    Between(lambda: [physics.ignore(hit) for hit in hits(shot) if hit.other == row[0]])
    step()
    assert wounds(row) == [0, 1, 1, 0]


def test_shots_that_share_a_projectile_count_for_themselves(grid):
    start(grid)
    row, shared = enemies(20, 40, 60), Projectile(pierce=1, lifetime=1)
    for _ in range(2):
        spawn(circle(1), 0, 0, Body(600), shared, Damage(base=1))
        step(50)
    assert wounds(row) == [2, 2, 0]


@any_rate
@pytest.mark.parametrize("delete_on_hit", [False, True])
def test_a_shot_is_deleted_after_its_lifetime(rate, delete_on_hit):
    start()
    shot = shoot(100, lifetime=0.5, delete_on_hit=delete_on_hit)
    at = get(shot, Transform)
    step(rate // 2, 1 / rate)
    assert esper.entity_exists(shot) and at.x == approx(50)
    step(1, 1 / rate)
    assert not esper.entity_exists(shot)


def test_a_rollback_gives_back_age_and_piercing(grid):
    physics = start(grid)
    row = enemies(20, 50, 80, 110)
    shot = shoot(300, pierce=2, lifetime=0.3)
    step(4)
    snapshot = physics.snapshot()
    for _ in range(3):
        step(11)
        assert wounds(row) == [1, 1, 1, 0] and place(shot).x == approx(71, abs=0.01)
        physics.restore(snapshot)


@any_rate
@pytest.mark.parametrize("sleep", [False, True])
def test_damage_by_the_second_is_the_same_at_any_rate(grid, rate, sleep):
    start(grid, sleep=sleep)
    log, (victim,) = Log(), enemies(0)
    block(-50, 50, -50, 50, Damage(base=1, per_second=3), sensor=True)
    step(2 * rate, 1 / rate)
    assert wounds([victim]) == approx([7])
    step(2 * rate, 1 / rate)
    assert log.deaths == [victim]


def stored():
    return [Projectile(4, pierce=2, lifetime=1.5), Damage(base=1, per_second=3)]


def test_the_new_values_print_copy_and_pickle():
    sample = Path(__file__).parents[1] / "components" / "format_2_shots.pickle"
    assert pickle.loads(sample.read_bytes()) == copy.deepcopy(stored()) == stored()
    assert repr(stored()[0]) == "Projectile(owner=4, delete_on_hit=True, pierce=2, lifetime=1.5)"
    assert stored()[1] != Damage(base=1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Projectile(pierce=-1), "pierce must be 0 or more"),
        (lambda: Projectile(pierce=1.5), "pierce must be a whole number"),
        (lambda: setattr(Projectile(), "lifetime", -1), "lifetime must be 0 or more"),
        (lambda: Damage(per_second=math.nan), "per_second must be a finite"),
        (lambda: start().nearest((0, 0), -1), "max_distance must be 0 or more"),
        (lambda: start().nearest((0, 0), 1, count=0), "count must be from 1"),
        (lambda: start().bodies("all"), "mask must be a whole number"),
        (lambda: start().bodies(fraction=2), "fraction is 2"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize("seed", range(10))
def test_nearest_agrees_with_shapely(grid, seed):
    physics, rng = start(grid), random.Random(seed)
    cells = np.array(
        [[rng.choice(SOLID_TILES) * (rng.random() < 0.2) for _ in range(8)] for _ in range(8)]
    )
    solids = {spawn(TileMap(cells, 32), 0, 0): solid_tiles(cells, 32)}
    for _ in range(30):
        shape, at = random_shape(rng, 12), (rng.uniform(-200, 400), rng.uniform(-200, 400))
        entity = spawn(shape, *at, *[Body()] * rng.randrange(2), angle=rng.random())
        solids[entity] = solid(shape, get(entity, Transform))
    for _ in range(40):
        point, reach = (
            (rng.uniform(-50, 300), rng.uniform(-50, 300)),
            rng.choice([30, 150, math.inf]),
        )
        count = rng.choice([1, 4, 99])
        distances = {each: solids[each].distance(shapely.Point(point)) for each in solids}
        found = physics.nearest(point, reach, count=count)
        wanted = sorted(each for each in distances.values() if each <= reach)[:count]
        assert [hit.distance for hit in found] == approx(wanted, abs=0.02)
        for hit in found:
            assert hit.distance == approx(distances[hit.entity], abs=0.02)
            assert solids[hit.entity].distance(shapely.Point(hit.point)) < 0.02
            assert hit.point + hit.normal * hit.distance == approx(point)


def test_nearest_takes_the_usual_filters(grid):
    physics = start(grid)
    me, zone = spawn(circle(5), 0, 0), spawn(circle(5, sensor=True), 20, 0)
    friend, foe = spawn(circle(5), 30, 0), spawn(circle(5, layer=2), 40, 0)

    def first(**filters):
        return [hit.entity for hit in physics.nearest((0, 0), 100, **filters)]

    assert (first(), first(exclude=[me]), first(mask=2)) == ([me], [friend], [foe])
    assert first(exclude=[me], sensors=True) == [zone] and first(mask=4) == []


def test_bodies_can_be_read_by_layer():
    physics = start()
    made = [spawn(circle(1, layer=layer), 0, 0, Body()) for layer in (1, 2, 3, 1 << 63)]
    bare = esper.create_entity(Transform(), Body())
    spawn(circle(1, layer=2), 0, 0)
    assert physics.bodies(mask=2).entity.tolist() == made[1:3]
    assert physics.bodies(~3).entity.tolist() == made[3:]
    assert physics.bodies().entity.tolist() == [*made, bare]


def test_impulses_in_bulk_add_up_or_change_nothing():
    physics = start(sleep=True)
    a, b, wall = (spawn(circle(1), 9 * n, 0, Body(mass=n + 1, kinematic=n == 2)) for n in range(3))
    step(40)
    physics.apply_impulses([b, a, b, wall], [(2, 0), (0, 3), (4, 2), (9, 9)])
    with pytest.raises(LimitError, match=f"entity {b}'s velocity"):
        physics.apply_impulses([a, b], [(1, 1), (1e9, 0)])
    with pytest.raises(ValueError, match="entity 99"):
        physics.apply_impulses([a, 99], [(1, 1), (1, 1)])
    physics.apply_impulses([], [])
    step(60)
    assert physics.bodies().position == approx(np.array([(0, 3), (12, 1), (18, 0)]))
