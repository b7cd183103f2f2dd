"""Times any engine's world in the same way. It imports no engine."""

import gc
import time
from dataclasses import dataclass

import numpy as np

from .scenes import mean_overlap


@dataclass(frozen=True)
class Timing:
    median: float  # seconds a step
    slowest: float
    escaped: int
    speed: float  # the root mean square at the end, in px/s
    overlap: float  # the mean, in piles


def measure(world, scene, steps):
    """`world` has `step()`, `replace(slot, source)`, `read_positions()` and `state()`."""
    rng = np.random.default_rng(6)
    seconds = np.empty(scene.settle + steps)
    gc.collect()
    for number in range(len(seconds)):
        swaps = rng.choice(len(scene.position), (2, scene.churn), replace=False).T.tolist()
        started = time.perf_counter()
        for slot, source in swaps:
            world.replace(slot, source)
        world.step()
        if scene.read_positions:
            world.read_positions()
        seconds[number] = time.perf_counter() - started
    position, velocity = world.state()
    timed = seconds[scene.settle :]
    return Timing(
        float(np.median(timed)),
        float(timed.max()),
        scene.escaped(position),
        float(np.sqrt((velocity**2).sum(axis=1).mean())),
        mean_overlap(position, scene.radius) if scene.gravity else 0.0,
    )


@dataclass(frozen=True)
class RigidTiming:
    median: float
    slowest: float
    escaped: int
    error: float  # the scene's own, as a mean over the timed steps


def measure_rigid(world, scene, steps):
    """`world` has `step()`, and `poses()` for its bodies' positions and angles."""
    seconds, errors = [], []
    gc.collect()
    for number in range(1 - scene.settle, steps + 1):
        started = time.perf_counter()
        world.step()
        if number > 0:
            seconds.append(time.perf_counter() - started)
            if number % 20 == 0:
                errors.append(scene.error(scene, *world.poses()))
    escaped = scene.escaped(world.poses()[0])
    return RigidTiming(float(np.median(seconds)), max(seconds), escaped, float(np.mean(errors)))


def best_of(function, repeats=7):
    """The least seconds that a call takes."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - started)
    return min(seconds)


@dataclass(frozen=True)
class HordeTiming:
    median: float
    slowest: float
    slain: int


def measure_horde(game, frames, settle=300):
    """`game` has `play(frames)` and `slain`. The horde has closed in by the time it has settled."""
    game.play(settle)
    seconds = []
    gc.collect()
    for _ in range(frames):
        started = time.perf_counter()
        game.play(1)
        seconds.append(time.perf_counter() - started)
    return HordeTiming(float(np.median(seconds)), max(seconds), game.slain)
