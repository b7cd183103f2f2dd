"""What snapshots, checksums and saves cost."""

import copy
import dataclasses
import io
import time

import numpy as np

from . import scenes
from .ours import World, fresh_world


@dataclasses.dataclass
class _Ball:
    x: float = 0.0
    y: float = 0.0
    vx: float = 0.0
    vy: float = 0.0


def _timed(call, *arguments, **options):
    started = time.perf_counter()
    return call(*arguments, **options), time.perf_counter() - started


def time_snapshots(count, replaced, grid, repeats=100):
    """The median seconds of a snapshot with its restore, and of `deepcopy` on as many objects."""
    rng, balls, seconds = np.random.default_rng(6), [_Ball() for _ in range(count)], []
    with fresh_world():
        world = World(scenes.circles(count), grid)
        for _ in range(repeats):
            listed = world.entities[:]
            snapshot, taking = _timed(world.physics.snapshot)
            for slot in rng.choice(count, replaced, replace=False).tolist():
                world.replace(slot, slot)
            world.step()
            world.step()
            restoring = _timed(world.physics.restore, snapshot)[1]
            seconds.append((taking + restoring, _timed(copy.deepcopy, balls)[1]))
            world.entities = listed
            world.step()
    return tuple(np.median(seconds, axis=0).tolist())


def time_files(count):
    """The seconds of a save, of a load and of a checksum."""
    with fresh_world():
        world, file = World(scenes.circles(count), "regular"), io.BytesIO()
        world.step()
        saving = _timed(world.physics.save, file)[1]
        loading = _timed(world.physics.load, io.BytesIO(file.getvalue()))[1]
        return saving, loading, _timed(world.physics.checksum)[1]
