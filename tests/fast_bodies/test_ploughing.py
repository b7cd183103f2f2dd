"""A heavy body that runs into many light ones."""

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body
from tests.helpers import block, box, circle, get, place, spawn, start, step


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize(("spacing", "seed"), [(60, 0), *[(25, n) for n in (0, 7, 9, 11, 42, 48)]])
def test_it_goes_as_far_as_its_speed_says_and_runs_over_none(rotates, spacing, seed):
    physics, rng = start(), np.random.default_rng(seed)
    plough = spawn(box(40, 200), 0, 0, Body(1200, 0, mass=30_000, rotates=rotates))
    places = np.array([(x, y) for x in range(40, 500, spacing) for y in range(-20, 20, spacing)])
    physics.spawn_many(places + rng.uniform(0, 14, places.shape), circle(5), Body(rotates=rotates))
    for _ in range(20):
        step()
        x, y = physics.bodies().position[1:].T
        assert not ((abs(x - place(plough)[0]) < 15) & (abs(y) < 100)).any()
    assert place(plough)[0] == approx(400, rel=0.02)
    assert physics.bodies().mass @ physics.bodies().velocity[:, 0] == approx(30_000 * 1200)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_wall_behind_what_it_shoves_stops_it(rotates):
    start()
    block(200, 201, -100, 100)
    plough = spawn(box(40, 40), 0, 0, Body(2400, 0, mass=300, rotates=rotates))
    crates = [spawn(box(10, 40), x, 0, Body(rotates=rotates)) for x in range(100, 190, 13)]
    for _ in range(30):
        step()
        xs = [place(each)[0] for each in (plough, *crates)]
        assert np.diff(xs).min() > 5 and xs[-1] < 196
    assert xs[0] == approx(200 - 10 * len(crates) - 20, abs=1)
    assert get(plough, Body).vx == approx(0, abs=1)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [300, 1500])
@pytest.mark.parametrize("count", [6, 40])
def test_a_kinematic_ram_keeps_a_row_in_its_order(count, speed, rotates):
    physics = start()
    ram = spawn(box(20, 100), -20, 0, Body(speed, 0, kinematic=True))
    places = [(10.5 * number, 0) for number in range(count)]
    physics.spawn_many(places, circle(5), Body(rotates=rotates))
    least = 3 if (count, speed, rotates) == (40, 300, False) else 5
    for _ in range(40):
        step()
        xs = physics.bodies().position[-count:, 0]
        assert xs[0] > place(ram)[0] + 14 and np.diff(xs).min() > least
    assert physics.bodies().velocity[-count:, 0].min() > 0.99 * speed
