"""What a snapshot and its restore cost, with and without `entities=True`."""

import time
from typing import NamedTuple

import numpy as np

from . import scenes
from .ours import World, fresh_world


class Costs(NamedTuple):
    """Median seconds."""

    plain: float
    whole: float


def _time(world, entities, replaced):
    """The plain one's world is left as it is, so that it has no spawns to cope with."""
    physics, listed = world.physics, world.entities[:]
    started = time.perf_counter()
    snapshot = physics.snapshot(entities=entities)
    seconds = time.perf_counter() - started
    for slot in replaced if entities else ():
        world.replace(slot, slot)
    world.step()
    world.step()
    started = time.perf_counter()
    physics.restore(snapshot)
    seconds += time.perf_counter() - started
    world.entities = listed
    world.step()
    return seconds


def time_both(count, replaced, grid, repeats=100):
    rng = np.random.default_rng(6)
    with fresh_world():
        world = World(scenes.circles(count), grid)
        seconds = [
            [
                _time(world, entities, rng.choice(count, replaced, replace=False).tolist())
                for entities in (False, True)
            ]
            for _ in range(repeats)
        ]
    return Costs(*np.median(seconds, axis=0).tolist())
