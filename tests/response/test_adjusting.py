"""`physics.adjust`, which gives one pair another material for a step."""

import pytest
from pytest import approx

from ecsphys import Body, Character
from tests.helpers import Between, box, circle, floor, get, place, spawn, start, step, velocity

both_solvers = pytest.mark.parametrize("rotates", [False, True])


def adjusting(physics, entity, **values):
    Between(lambda: [physics.adjust(h, **values) for h in physics.hits if entity in h[:2]])


@both_solvers
def test_only_the_adjusted_pair_has_the_new_friction(grid, rotates):
    physics = start(grid, gravity=(0, -900))
    floor(friction=0.5)
    icy, usual = (
        spawn(box(30, 10, friction=0.5), x, 5, Body(300, rotates=rotates)) for x in (0, -99)
    )
    adjusting(physics, icy, friction=0.1)
    step(30)
    assert (velocity(icy).x, velocity(usual).x) == approx((255, 75), abs=1)


@both_solvers
@pytest.mark.parametrize("speed", [100, 2000])
def test_a_hit_has_the_new_bounce_even_if_it_was_swept(grid, rotates, speed):
    physics = start(grid)
    floor()
    ball = spawn(circle(5), 0, 20, Body(0, -speed, rotates=rotates))
    adjusting(physics, ball, bounce=0.5)
    step(20)
    assert velocity(ball) == approx((0, speed / 2))


@pytest.mark.parametrize("kind", ["plain", "rotating", "character", "sleeper"])
def test_a_floor_becomes_a_belt_for_one_body(kind):
    physics = start(gravity=(0, -900), sleep=True)
    floor(friction=1)
    extra = [Character()] * (kind == "character")
    crate = spawn(box(30, 10, friction=1), 0, 5, Body(rotates=kind == "rotating"), *extra)
    step(60 if kind == "sleeper" else 1)
    assert get(crate, Body).asleep == (kind == "sleeper")
    adjusting(physics, crate, surface_speed=30)
    step(60)
    assert place(crate).x == approx(30, abs=1)


def test_it_is_refused_outside_its_stage_and_for_a_bad_value():
    physics = start(gravity=(0, -900))
    floor(), spawn(circle(5), 0, 5, Body())
    step()
    with pytest.raises(RuntimeError, match="adjust works only between"):
        physics.adjust(physics.hits[0], friction=0)
    with pytest.raises(ValueError, match="friction"):
        physics.adjust(physics.hits[0], friction=-1)
