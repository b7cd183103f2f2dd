"""A training loop: set 800 motors, step, and read 1,000 bodies. This is its data."""

import time

import numpy as np

COUNT, SPACING, GRAVITY, TORQUE, BEND = 200, 200, 320, 4e4, 0.9
PARTS = [((0, 70), (40, 16), 4), *(((x, y), (8, 30), 1) for x in (-12, 12) for y in (47, 17))]
"""The centre, size and mass of a hull, and of each leg's thigh and shin."""
HINGES = [(0, 1, (-12, 62)), (1, 2, (-12, 32)), (0, 3, (12, 62)), (3, 4, (12, 32))]


def measure(world, steps=300):
    """The median turn of the loop. `world.turn(speeds)` gives the bodies' heights."""
    phases, seconds = np.random.default_rng(0).uniform(0, 7, COUNT * len(HINGES)), []
    for step in range(steps):
        speeds = 3 * np.sin(phases + step / 10)
        started = time.perf_counter()
        heights = world.turn(speeds)
        seconds.append(time.perf_counter() - started)
    assert 0 < min(heights) < max(heights) < 150
    return float(np.median(seconds))
