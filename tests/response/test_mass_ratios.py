"""Heavy bodies on light ones rest, and no scene gains energy."""

import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Shape
from tests.helpers import DT, block, box, floor, get, picture, place, room, spawn, start, step

G = 900


def energy(physics, dt=DT):
    """A stored velocity is that of half a step earlier. With that mended, a fall keeps this."""
    bodies, gravity = physics.bodies(), np.array(physics.config.gravity)
    mass = np.array([get(entity, Body).mass for entity in bodies.entity.tolist()])
    velocity = bodies.velocity + gravity * dt / 2
    return float(mass @ ((velocity**2).sum(axis=1) / 2 - (bodies.position * gravity).sum(axis=1)))


@pytest.mark.parametrize("mass", [10, 100, 1000])
@pytest.mark.parametrize("count", [1, 2, 5, 10])
def test_a_heavy_box_that_falls_on_light_ones_rests_there(grid, mass, count):
    physics = start(grid, gravity=(0, -G))
    floor(friction=0.5)
    lights = [spawn(Shape.box(20, 20), 0, 10 + 20 * n, Body()) for n in range(count)]
    heavy = spawn(Shape.box(20, 20), 0, 110 + 20 * count, Body(mass=mass))
    step(35)
    for _ in range(120):
        step()
        assert place(heavy).y == approx(10 + 20 * count, abs=0.5)
    assert [place(light).y for light in lights] == approx(
        [10 + 20 * n for n in range(count)], abs=0.05
    )
    assert np.abs(physics.bodies().velocity).max() < 0.01


@pytest.mark.parametrize("count", [3, 12])
@pytest.mark.parametrize("gravity", [0, G])
def test_a_row_of_light_boxes_holds_a_heavy_one_that_is_pushed_into_it(grid, count, gravity):
    start(grid, gravity=(0, -gravity))
    floor(friction=0.5)
    block(-50, 0, 0, 100)
    lights = [spawn(Shape.box(20, 20), 10 + 20 * n, 10, Body()) for n in range(count)]
    heavy = spawn(Shape.box(20, 20), 30 + 20 * count, 10, Body(mass=1000))
    for _ in range(120):
        get(heavy, Body).vx = -200
        step()
    wanted = [(10 + 20 * n, 10) for n in range(count + 1)]
    assert [place(each) for each in [*lights, heavy]] == [approx(at, abs=0.1) for at in wanted]


def test_masses_that_grow_by_small_steps_are_held_too(grid):
    start(grid, gravity=(0, -G))
    floor()
    *_, top = [spawn(box(20, 20), 0, 10 + 25 * n, Body(mass=4**n)) for n in range(6)]
    step(120)
    assert place(top).y == approx(110, abs=0.05)


def worst_gain(grid, seed, steps=240):
    """The most that a random scene rises above its least energy so far, as a share of its first.

    A body that is deep in another has only borrowed height, so those steps set no new least.
    """
    rng = random.Random(seed)
    physics = start(grid, gravity=(0, -rng.choice([0, G, G])))
    if rng.random() < 0.3:
        picture("....\n....\n....\nL./J", size=40, outside="solid")
    else:
        room(160, 20)
    bounces = rng.choice([[0], [0], [0, 0.5], [0, 0.5, 1], [1]])
    masses, friction = (
        rng.choice([[1], [1, 1000], [1, 1, 1, 1000], [1, 7, 50, 1000]]),
        rng.choice([0, 0.5]),
    )
    columns, speed = rng.choice([1, 2, 5]), rng.choice([0, 100, 400])
    for number in range(rng.randint(2, 4 * columns)):
        options = {"bounce": rng.choice(bounces), "friction": friction}
        shape = rng.choice([Shape.box(20, 20, **options), Shape.circle(10, **options)])
        x = 80 + (number % columns - (columns - 1) / 2) * 25 + rng.choice([0, rng.uniform(-2, 2)])
        body = Body(rng.uniform(-speed, speed), rng.uniform(-speed, speed), mass=rng.choice(masses))
        spawn(shape, x, 55 + number // columns * 28, body)
    first = least = energy(physics)
    gain = 0
    for _ in range(steps):
        step()
        now = energy(physics)
        gain = max(gain, now - least)
        if physics.contacts().depth.max(initial=0) < 0.5:
            least = min(least, now)
    esper.clear_database()
    return gain / first if first else gain


@pytest.mark.parametrize("seed", [*range(60), 80, 272, 416, 530])
def test_no_scene_gains_energy(grid, seed):
    """But for what parting two bodies that overlap lifts them by, which no speed pays for."""
    assert worst_gain(grid, seed) < 0.02
