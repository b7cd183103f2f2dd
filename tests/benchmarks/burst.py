"""A burst of particles from one point, which is judged by its slowest step."""

import tracemalloc

import numpy as np

from . import ours
from .peers import Peer
from .scenes import Scene

STEPS, PEER_STEPS = 120, 3
"""pymunk takes seconds over each step, and its first is its slowest."""


def scene(count=3000):
    """Circles of radius 2, at 20 to 59 px/s, with no walls."""
    number = np.arange(count)
    velocity = (20 + number % 40)[:, None] * np.column_stack([np.cos(number), np.sin(number)])
    position, radius, angle = np.zeros((count, 2)), np.full(count, 2.0), np.zeros(count)
    return Scene(position, velocity, radius, angle, [], bounce=0.0, settle=0)


def play(burst, grid):
    """The most bytes that it holds, and the bodies' mean distance from the point at the end."""
    with ours.fresh_world():
        tracemalloc.start()
        world = ours.World(burst, grid)
        for _ in range(STEPS):
            world.step()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, float(np.hypot(*world.state()[0].T).mean())


def compare(pymunk):
    """Yields its lines of the report."""
    from .comparisons import GRIDS, Line, ms

    burst = scene()
    own = [ours.time_steps(burst, STEPS, grid).slowest for grid in GRIDS]
    peer = Peer("burst", pymunk.python)("time_steps", burst, PEER_STEPS).slowest
    peaks, spreads = zip(*(play(burst, grid) for grid in GRIDS), strict=True)
    faults = ("it has not spread out",) * (min(spreads) < 70)
    name, ratios = "a burst of 3,000, its slowest step", tuple(peer / each for each in own)
    yield Line(name, *map(ms, own), f"pymunk {ms(peer)}", ratios, 1, faults=faults)
    yield Line("its memory", "", "", "", tuple(peak / 1e6 for peak in peaks), 1000, True, " MB")
