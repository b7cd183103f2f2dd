"""Shots that pierce or expire, and damage by the second."""

import copy
import math
import pickle
from pathlib import Path

import esper
import pytest
from pytest import approx

from ecsphys import Body, Damage, Health, Projectile, Transform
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

pytestmark = pytest.mark.both_grids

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
    assert (
        repr(stored()[0])
        == "Projectile(owner=4, delete_on_hit=True, pierce=2, lifetime=1.5, sensor_mask=0)"
    )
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
