"""Chooses a throw, by tracing the flights of many with one call."""

import random

import numpy as np

from ecsphys import Physics, Vec2

from .parts import GROUND, RUBBLE

SLICES, SLICE_SECONDS = 40, 0.08


def choose_throw(
    physics: Physics, start: Vec2, target: Vec2, pull: Vec2, fastest: float, dice: random.Random
) -> Vec2:
    """The velocity, of some random ones, that lands nearest to `target` under a steady `pull`."""
    way = 1 if target.x > start.x else -1
    throws = [
        Vec2(fastest * dice.uniform(0.3, 1), 0).rotated(dice.uniform(0, 1.4)) for _ in range(80)
    ]
    velocities = np.array(throws) * (way, 1)
    seconds = np.arange(SLICES + 1)[:, None] * SLICE_SECONDS
    paths = np.array(start) + velocities[:, None] * seconds + np.array(pull) * seconds**2 / 2
    starts, ends = paths[:, :-1].reshape(-1, 2), paths[:, 1:].reshape(-1, 2)
    rays = physics.raycast_many(starts, ends, mask=GROUND | RUBBLE)
    stopped = (rays.entity >= 0).reshape(-1, SLICES)
    stopped[:, -1] = True
    landings = rays.point.reshape(-1, SLICES, 2)[np.arange(len(throws)), stopped.argmax(axis=1)]
    return Vec2(*velocities[np.square(landings - target).sum(axis=1).argmin()].tolist())
