"""A heavy hero among debris, planks and boulders."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, Character, RevoluteJoint, Shape
from tests.helpers import block, floor, join, place, spawn, start, step, velocity


@pytest.fixture(autouse=True)
def physics(grid):
    return start(grid, gravity=(0, -1000))


def loose(shape, x, y, mass, angle=0, **settings):
    return spawn(shape, x, y, Body(mass=mass, rotates=True, **settings), angle=angle)


def run(hertz, seconds, speed, x=-100, grip=math.inf):
    """It gives the hero's place after each step. Its `vx` changes by no more than `grip` allows."""
    body, path = Body(mass=70), []
    hero = spawn(Shape.capsule(15, 60), x, 30, body, Character(step_height=12))
    for _ in range(round(seconds * hertz)):
        body.vx += max(-grip / hertz, min(grip / hertz, speed - body.vx))
        step(1, 1 / hertz)
        path.append(place(hero))
    return path


@pytest.mark.parametrize("mass", [0.1, 1])
@pytest.mark.parametrize("count", [1, 3, 15])
def test_debris_neither_launches_nor_stops_it(hertz, mass, count):
    floor(friction=0.5)
    for number in range(count):
        shape = Shape.box(16, 8) if number % 3 == 1 else Shape.circle(4)
        loose(shape, 22 * number, 4, mass)
    path = run(hertz, 2, 250, grip=2600)
    assert max(at.y for at in path) < 30 + 17
    assert path[-1].x == approx(390, abs=80)


@pytest.mark.parametrize("mass", [1, 30])
def test_it_crosses_a_plank_that_lies_over_a_pit(hertz, mass):
    block(-500, 0, -100, 0, friction=0.5)
    block(160, 900, -100, 0, friction=0.5)
    plank = loose(Shape.box(220, 6), 80, 3, mass)
    assert run(hertz, 2, 250, grip=2600)[-1] == approx((390, 30), abs=30)
    assert place(plank).x == approx(80, abs=2)


def test_it_walks_on_to_a_seesaw(hertz):
    floor(friction=0.5)
    join(RevoluteJoint(None, loose(Shape.box(300, 8), 0, 40, 20, 0.24), (0, 40)))
    last = run(hertz, 1.3, 150, -220)[-1]
    assert last.x == approx(-25, abs=5) and last.y > 60


@pytest.mark.parametrize("radius", [40, 100])
def test_it_pushes_a_boulder_at_its_own_speed(hertz, radius):
    floor(friction=0.5)
    boulder = loose(Shape.circle(radius), 20, radius, 500)
    run(hertz, 3, 150)
    assert velocity(boulder).x == approx(150, rel=0.01)


@pytest.mark.parametrize("x", [-100, -101.3, -103.1])
def test_it_keeps_its_pace_as_it_starts_to_push_a_light_crate(hertz, x):
    floor(friction=0.5)
    loose(Shape.box(40, 40), 0, 20, 5)
    path = run(hertz, 0.6, 250, x)
    assert [(b.x - a.x) * hertz for a, b in itertools.pairwise(path)] == approx(
        [250] * (len(path) - 1), rel=0.02
    )


@pytest.mark.parametrize("grip", [2600, math.inf])
def test_a_boulder_shoves_it_as_far_at_any_rate(grip):
    ways = []
    for hertz in (30, 60, 240):
        esper.clear_database()
        floor(friction=0.5)
        loose(Shape.circle(40), -200, 40, 500, vx=400, spin=-10)
        ways.append(run(hertz, 4, 0, 0, grip)[-1].x)
    assert min(ways) > 50 and max(ways) < 1.1 * min(ways)


def test_it_pushes_a_block_along_a_wall_that_it_leans_on(hertz, physics):
    physics.configure(gravity=(0, 0))
    floor()
    box = spawn(Shape.box(30, 30), 32, 16, Body(mass=5, drag=5))
    spawn(Shape.box(24, 24), 0, 12, body := Body(), Character())
    places = []
    for _ in range(2 * hertz):
        body.velocity = 85, -85
        step(1, 1 / hertz)
        places.append(place(box).x)
    assert places[-1] - places[hertz - 1] == approx(85, rel=0.02)
