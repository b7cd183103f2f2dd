"""The response in its simplest scenes: projection, mass, bounce, friction and rest."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, Contact, Damage, Health, Vec2
from tests.helpers import (
    GRAVITY,
    Log,
    block,
    box,
    circle,
    floor,
    get,
    place,
    spawn,
    start,
    step,
    velocity,
)


def test_projection_and_damage(grid):
    start(grid)
    ball = spawn(circle(10), 0, 7, Body(), Health(100))
    floor(Damage(per_depth=2))
    for steps in (1, 60):
        step(steps)
        assert place(ball).y == approx(10)
        assert get(ball, Health).points == approx(94)


def test_mass(grid):
    start(grid)
    light, heavy = spawn(circle(10), 0, 0, Body(mass=1)), spawn(circle(10), 16, 0, Body(mass=3))
    step(10)
    assert (place(light).x, place(heavy).x) == approx((-3, 17))


def peaks(entity, steps):
    heights = []
    for _ in range(steps):
        step()
        heights.append(place(entity).y - 8)
    return [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b >= c]


@pytest.mark.parametrize("height", [90, 93.3, 97, 100, 104.5, 110])
def test_energy(grid, height):
    start(grid, gravity=GRAVITY)
    floor()
    found = peaks(spawn(circle(8, bounce=1), 0, height + 8, Body()), 3600)
    assert len(found) > 60
    assert found == approx([height] * len(found), rel=0.05)
    assert sum(found[-20:]) / 20 <= sum(found[:20]) / 20 + 0.1


def test_coming_to_rest(grid):
    start(grid, gravity=GRAVITY)
    floor()
    ball = spawn(circle(8, bounce=0.5), 0, 108, Body())
    assert peaks(ball, 120)[0] == approx(25, abs=3)
    log = Log()
    for _ in range(300):
        step()
        assert (*place(ball), *velocity(ball)) == approx((0, 8, 0, 0), abs=1e-9)
    assert log.begins == log.ends == []


@pytest.mark.parametrize("order", list(itertools.permutations([None, 16, 86, 156])))
def test_stack(grid, order):
    start(grid, gravity=GRAVITY)
    made = {y: floor() if y is None else spawn(box(32, 32), 0, y, Body()) for y in order}
    step(600)
    assert [place(made[y]).y for y in (16, 86, 156)] == approx([16, 48, 80], abs=0.5)


@pytest.mark.parametrize(("friction", "slides"), [(0.5, False), (0.2, True)])
def test_friction(grid, friction, slides):
    start(grid, gravity=GRAVITY)
    angle = math.radians(20)
    spawn(box(100_000, 20, friction=friction), 0, 0, angle=angle)
    origin = Vec2(0, 18).rotated(angle)
    crate = spawn(box(16, 16, friction=friction), *origin, Body(), angle=angle)
    step(600)
    expected = 500 * (math.sin(angle) - friction * math.cos(angle)) * 100 if slides else 0
    assert (place(crate) - origin).length == approx(expected, rel=0.01, abs=0.5)


@pytest.mark.parametrize("immediate", [False, True])
def test_deletion(grid, immediate):
    start(grid)
    sensor = spawn(box(20, 20, sensor=True), 0, 0)
    ball = spawn(circle(5), 0, 0, Body())

    def delete(hit):
        esper.delete_entity(ball, immediate)

    esper.set_handler("contact_begin", delete)
    log = Log()
    step(3)
    assert (len(log.begins), len(log.ends)) == (1, 1)
    assert not get(sensor, Contact)


@pytest.mark.parametrize("rate", [30, 60, 240])
@pytest.mark.parametrize("gap", [100, 100.1, 104, 109.9])
def test_impact(grid, gap, rate):
    start(grid)
    block(gap + 8, gap + 108, -100, 100, Damage(per_speed=0.1))
    crate = spawn(box(16, 16), 0, 0, Body(600, 0), Health(100))
    step(rate, 1 / rate)
    assert get(crate, Health).points == approx(40)


def test_a_hit_hashes_as_a_tuple_does():
    physics = start()
    spawn(circle(4), 0, 0, Body())
    spawn(circle(4), 6, 1, Body())
    step()
    (hit,) = physics.hits
    assert hash(hit.normal) == hash((*hit.normal,)) and hit in {(*hit,)}
