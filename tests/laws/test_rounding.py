"""No tolerance is a fixed length, and rounding decides no tie."""

from dataclasses import replace

import numpy as np
import pytest

from tests.laws.scenes import playing
from tests.laws.trials import scene_for


def _usual(seed):
    scene = replace(scene_for("TheScaleDoesntMatter", seed), ties=())
    return replace(scene.scaled(1 / scene.unit), unit=1)


def _states(scene, steps):
    """Each step's poses and velocities, in pixels."""
    with playing(scene, sleep=True) as game:
        found = []
        for _ in range(steps):
            game.step()
            moving = zip(game.places, game.bodies, strict=True)
            found.append([(at.x, at.y, body.vx, body.vy, at.angle) for at, body in moving])
    return np.array(found) / (*[scene.unit] * 4, 1)


@pytest.mark.parametrize("factor", [1 / 64, 64])
@pytest.mark.parametrize("first", [0, 20, 40])
def test_a_scale_that_rounds_nothing_changes_nothing(first, factor):
    """A power of four scales a float and its root exactly, unless they underflow."""
    for seed in range(first, first + 20):
        scene = _usual(seed)
        apart = _states(scene, 120) - _states(scene.scaled(factor), 120)
        assert abs(apart).max(initial=0) < 1e-100, seed


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(116, id="a resting rod is beside a body that bounces"),
        pytest.param(2665, id="a resting box is in a corner, beside a body that bounces"),
        pytest.param(2039, id="a ball rolls into a wall"),
        pytest.param(2864, id="a ball rolls from under a character"),
        pytest.param(2271, id="a triangle has been put back out of the floor"),
        pytest.param(602, id="bodies of unlike masses land on each other"),
    ],
)
def test_a_scale_that_rounds_everything_changes_little(seed):
    scene = _usual(seed)
    apart = _states(scene, 90) - _states(scene.scaled(1.1), 90)
    assert abs(apart).max() < 0.01


@pytest.mark.parametrize("seed", [620203, 623665, 623891, 625637])
def test_a_wedge_that_friction_holds_does_not_slip_for_a_gap_of_rounding(seed):
    scene = scene_for("TheScaleDoesntMatter", seed, bare=True)
    apart = _states(scene, 90) - _states(scene.scaled(1 / scene.unit), 90)
    assert abs(apart).max() < 0.01
