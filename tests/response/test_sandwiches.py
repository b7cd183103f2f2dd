"""Bouncy bodies that are caught between a wall and something that keeps coming."""

import random

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character
from tests.helpers import GRAVITY, block, box, circle, floor, get, place, spawn, start, step

DRIVES = ("gravity", "throw", "velocity", "force", "character")


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("on_a_crate", [False, True])
@pytest.mark.parametrize("bounce", [0.5, 0.9])
def test_a_heavy_crate_that_follows_a_ball_down_is_stopped_by_it(rotates, on_a_crate, bounce):
    start(gravity=GRAVITY)
    floor()
    base = 20 * on_a_crate
    if on_a_crate:
        spawn(box(80, 20), 0, 10, Body(mass=300, rotates=rotates))
    ball = spawn(circle(10, bounce=bounce), 0, base + 40, Body(rotates=rotates))
    crate = spawn(box(60, 20), 0, base + 65.5, Body(mass=300, rotates=rotates))
    heights, speeds = [], []
    for _ in range(30):
        step()
        heights.append(place(crate).y - base)
        speeds.append(get(crate, Body).vy)
    assert place(ball).x == approx(0, abs=0.01)
    assert min(heights) > 30 - 2
    arrival = np.argmax(np.array(heights) < 30.5)
    assert speeds[arrival - 1] < -150 and speeds[arrival + 2] > -30


def column(rng, drive, rotates):
    """From the bottom up, with the heights of its bodies. The last is the one that is driven."""
    floor()
    block(-23, -21, 0, 1000, friction=0)
    block(21, 23, 0, 1000, friction=0)
    heights, bodies, top = rng.choices([8, 20, 20, 40], k=rng.randint(2, 5)), [], 0
    for number, height in enumerate(heights):
        driven, bounce = number == len(heights) - 1, rng.choice([0, 0, 0.5, 0.8, 0.9])
        walks = driven and drive == "character"
        body = Body(mass=rng.choice([1, 1, 1, 3, 10, 50, 300]), rotates=rotates and not walks)
        top += rng.choice([0, rng.uniform(0, 10), rng.uniform(0, 100)]) + height
        shape = box(40, height, bounce=bounce)
        bodies.append(spawn(shape, 0, top - height / 2, body, *[Character()] * walks))
    return bodies, np.array(heights)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("seed", range(12))
def test_no_body_of_a_column_in_a_shaft_stays_sunk_in_the_next(seed, drive, rotates):
    rng = random.Random(f"{seed} {drive}")
    start(gravity=GRAVITY if drive == "gravity" else (0, 0))
    bodies, heights = column(rng, drive, rotates)
    driven, speed, shares = get(bodies[-1], Body), rng.choice([100, 300, 600]), []
    for number in range(150):
        if drive in ("velocity", "character") or (drive == "throw" and number == 0):
            driven.vy = -speed
        if drive == "force":
            driven.apply_force((0, -2 * speed * driven.mass))
        step()
        depths = (heights[1:] + heights[:-1]) / 2 - np.diff([place(each).y for each in bodies])
        shares.append(max(depths / np.minimum(heights[1:], heights[:-1])))
    assert max(shares) < 0.5
    assert np.lib.stride_tricks.sliding_window_view(shares, 4).min(axis=1).max() < 0.25
