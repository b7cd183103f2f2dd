"""Faults with fast bodies and queries that users of collision libraries report."""

import pytest
from pytest import approx

from ecsphys import Body, Vec2
from tests.helpers import (
    Log,
    block,
    circle,
    place,
    room,
    spawn,
    start,
    step,
    velocity,
)


def test_tunnelling(grid):
    start(grid)
    room(400)
    ball = spawn(circle(4, bounce=1), 200, 200, Body(800, 1000))
    for _ in range(3600):
        step()
        assert all(4 - 1e-6 <= coordinate <= 396 + 1e-6 for coordinate in place(ball))
        assert velocity(ball).length == approx(1280.62, abs=0.01)


def test_skipped_sensor(grid):
    start(grid)
    log = Log()
    spawn(circle(2), 0, 0, Body(3000, 0))
    block(120, 122, -50, 50, sensor=True)
    step(10)
    assert (len(log.begins), len(log.ends)) == (1, 1)


def test_parallel_ray(grid):
    physics = start(grid)
    block(-0.875, 0.875, -11.5, 11.5)
    above, level = Vec2(-3.869416, 13.06934), Vec2(-3.869416, 0)
    assert physics.raycast(above, above + Vec2(4, 0)) is None
    assert physics.raycast(above, above + Vec2(0, -4)) is None
    hit = physics.raycast(level, level + Vec2(4, 0))
    assert hit.distance == approx(2.994416, abs=1e-9)
    assert hit.normal == (-1, 0)


@pytest.mark.parametrize("shift", [0, 1e6, -1e6])
def test_far_point(grid, shift):
    physics = start(grid)
    crate = block(9984 + shift, 10048 + shift, 2048 + shift, 2112 + shift)
    assert physics.at_point((10016 + shift, 2080 + shift)) == [crate]
    assert physics.at_point((10048.001 + shift, 2080 + shift)) == []
