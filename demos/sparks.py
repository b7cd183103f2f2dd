"""Sparks. They are only for show, so they are rows of an array and not entities."""

import numpy as np

from ecsphys import Vec2
from ecsphys.viewer import Pen

from .style import ORANGE, YELLOW

MOST = 600


class Sparks:
    def __init__(self) -> None:
        self._dice = np.random.default_rng(0)
        self._places, self._velocities = np.zeros((MOST, 2)), np.zeros((MOST, 2))
        self._lives = np.zeros(MOST)
        self._next = 0

    def add(self, place: Vec2, count: int, speed: float, drift: Vec2 | None = None) -> None:
        """Scatter some sparks, in place of the oldest."""
        rows = (self._next + np.arange(count)) % MOST
        self._next += count
        self._places[rows] = place
        self._velocities[rows] = self._dice.normal(drift or 0, speed, (count, 2))
        self._lives[rows] = self._dice.uniform(0.15, 0.55, count)

    def update(self, dt: float) -> None:
        self._places += self._velocities * dt
        self._lives -= dt

    def draw(self, pen: Pen) -> None:
        hot = self._lives > 0.2
        for rows, color, size in ((hot, YELLOW, 3), (~hot & (self._lives > 0), ORANGE, 2)):
            if rows.any():
                pen.discs(self._places[rows], size / 2, color)
