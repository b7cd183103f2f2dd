"""Sparks, shock waves and glows. They are only drawn, and are no part of the world."""

import functools
import random
from collections import deque
from typing import NamedTuple

import numpy as np

from ecsphys import Vec2
from ecsphys.viewer import Pen, Picture

from ..style import BLUE, WHITE, Color
from .scene import BLAST_REACH

SPARK_LIFE, WAVE_LIFE, MOST_SPARKS = 0.35, 0.45, 600


@functools.lru_cache(maxsize=16)
def _glow(color: Color, strength: int) -> Picture:
    span, pixels = np.linspace(-1, 1, 96), np.empty((96, 96, 4), np.uint8)
    pixels[..., :3] = color
    pixels[..., 3] = np.maximum(1 - np.hypot(span[:, None], span), 0) ** 2 * strength
    return Picture(pixels)


def draw_glow(pen: Pen, place: Vec2, radius: float, color: Color, strength: int) -> None:
    """Add light round a point of the world."""
    pen.image(_glow(color, strength), place - (radius, radius), (2 * radius, 2 * radius))


class _Spark(NamedTuple):
    born: float
    place: Vec2
    reach: Vec2
    color: Color


class Effects:
    """Each is a function of the time, so they pause and slow down with the game."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._sparks: deque[_Spark] = deque(maxlen=MOST_SPARKS)
        self._waves: deque[tuple[float, Vec2]] = deque(maxlen=2)

    def burst(self, now: float, place: Vec2, radius: float, color: Color) -> None:
        for _ in range(round(radius / 2)):
            reach = Vec2(radius * self._random.uniform(2, 6), 0).rotated(self._random.uniform(0, 7))
            self._sparks.append(_Spark(now, place, reach, color))

    def wave(self, now: float, place: Vec2) -> None:
        self._waves.append((now, place))

    def draw(self, pen: Pen, now: float) -> None:
        while self._sparks and now - self._sparks[0].born > SPARK_LIFE:
            self._sparks.popleft()
        for born, place, reach, color in self._sparks:
            age = max(now - born, 0) / SPARK_LIFE
            head = place + reach * (1 - (1 - age) ** 2)
            pen.line(head, head - reach * (0.3 * (1 - age)), color, 2)
        for born, place in self._waves:
            if (left := 1 - max(now - born, 0) / WAVE_LIFE) > 0:
                draw_glow(pen, place, BLAST_REACH, BLUE, int(left * 4) * 50)
                pen.ring(place, BLAST_REACH * (1 - left**3), BLUE, 1 + 14 * left)
                pen.ring(place, BLAST_REACH * (1 - left**3), WHITE, 1 + 4 * left)
