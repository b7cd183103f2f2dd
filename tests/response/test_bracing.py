"""A heap bears heavy bodies on its thin ones, and weighs no more for that."""

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Contact, Shape
from tests.helpers import block, get, place, spawn, start, step

PLANKS, THICKNESS, LOAD = 40, 3, 300


def _loaded_wall(rotates):
    """Four courses of planks in a bond, with two heavy crates on them."""
    physics = start(gravity=(0, -900))
    floor = block(-1000, 1000, -20, 0, friction=0.5)
    for number in range(PLANKS):
        course, x = divmod(number, 10)
        at = 31 * x + 15 * (course % 2) - 4 * course, THICKNESS * (course + 0.5)
        spawn(Shape.box(30, THICKNESS), *at, Body(rotates=rotates))
    crates = [
        spawn(Shape.box(20, 20), x, 4 * THICKNESS + 10, Body(mass=LOAD, rotates=rotates))
        for x in (80, 200)
    ]
    step(120)
    return physics, floor, crates


@pytest.mark.parametrize("rotates", [False, True])
def test_heavy_crates_sink_little_into_thin_planks(rotates):
    physics, _, crates = _loaded_wall(rotates)
    assert min(place(crate)[1] for crate in crates) > 4 * THICKNESS + 10 - 0.5
    assert np.abs(physics.bodies().velocity).max() < 1


@pytest.mark.parametrize("rotates", [False, True])
def test_the_floor_bears_only_the_true_weight(rotates):
    physics, floor, _ = _loaded_wall(rotates)
    planks = map(int, physics.bodies().entity[:10])
    hits = (next(hit for hit in get(plank, Contact) if hit.other == floor) for plank in planks)
    borne = sum(physics.impulse(hit).y for hit in hits)
    assert borne == approx((PLANKS + 2 * LOAD) * 900 / 60, rel=0.02)
