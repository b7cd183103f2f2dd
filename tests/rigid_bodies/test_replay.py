"""Rotating bodies replay to the same bits, on either grid."""

import random

import esper
import pytest

from ecsphys import (
    Body,
)
from tests.helpers import (
    get,
    room,
    spawn,
    start,
    step,
)
from tests.reference import random_shape
from tests.rigid_bodies.crates import CRATE


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


def heap(physics):
    rng = random.Random(5)
    room(200, 20, friction=0.5)
    for number in range(30):
        body = Body(rng.uniform(-300, 300), rotates=number % 5 > 0)
        spawn(
            random_shape(rng, 14, rolling_friction=0.05),
            25 + 30 * (number % 6),
            30 + 30 * (number // 6),
            body,
        )
    step(40)
    get(10, Body).apply_force((5000, 0), (0, 0))


def state(physics):
    return [array.tobytes() for array in physics.bodies()], physics.hits


def test_rollback_repeats_the_bits(physics):
    heap(physics)
    snapshot = physics.snapshot()
    step(60)
    first = state(physics)
    get(11, Body).rotates = False
    physics.restore(snapshot)
    step(60)
    assert state(physics) == first


def test_both_grids_give_the_same_bits():
    states = []
    for grid in ("regular", "loose"):
        esper.switch_world(grid)
        heap(physics := start(grid, gravity=(0, -900)))
        step(100)
        states.append(state(physics))
    assert states[0] == states[1]


def test_restoring_takes_back_the_first_body_that_rotates(physics):
    body = get(spawn(CRATE, 0, 0, Body()), Body)
    snapshot = physics.snapshot()
    body.rotates = True
    physics.restore(snapshot)
    assert body == Body()
