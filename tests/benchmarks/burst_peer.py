"""The burst in pymunk 7, which keeps every pair. So on Linux its memory and time are capped."""

import atexit
import os
import signal
import sys

from .pymunk_peer import World
from .timing import measure

MOST_BYTES, MOST_SECONDS = 4 << 30, 120


def time_steps(scene, steps):
    """With its tree. The process ends without freeing the space, which would take minutes."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        signal.alarm(MOST_SECONDS)
    world = World(scene, None)
    timing = measure(world, scene, steps)
    atexit.register(lambda kept: os._exit(0), world)
    return timing
