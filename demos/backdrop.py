"""The sky, with clouds and hills that slide by more slowly than the stage."""

import math
import random

import numpy as np

from ecsphys import Vec2
from ecsphys.viewer import Pen, Sketch

from .scene import HEIGHT, WIDTH
from .style import WHITE, Color, mix

ZENITH: Color = (38, 92, 176)
HORIZON: Color = (138, 196, 226)
_RANGES: tuple[tuple[Color, float, float], ...] = (
    ((104, 160, 206), 0.12, 240),
    ((78, 140, 178), 0.25, 170),
    ((58, 122, 146), 0.42, 100),
)
"""The colour of each range of hills, its share of the camera's motion, and its lowest height."""
_RELIEF, _BANDS = 150, 60
_CLOUD_SHARE, _CLOUD_DRIFT = 0.08, 7.0


def sky(size: Vec2, horizon: Color, zenith: Color) -> Sketch:
    sketch, height = Sketch(), math.ceil(size.y / _BANDS)
    for band in range(_BANDS):
        sketch.box((0, band * height), (size.x, height + 1), mix(horizon, zenith, band / _BANDS))
    return sketch


def _hills(color: Color, chance: random.Random) -> Sketch:
    """A skyline of whole waves, twice over, so that it can slide without end."""
    sketch, x = Sketch(), np.arange(-WIDTH, WIDTH + 1, 16)
    waves = sum(
        np.sin(n * x * math.tau / WIDTH + chance.uniform(0, math.tau)) / n for n in (2, 3, 5)
    )
    top = np.column_stack([x, (0.5 - waves / 2.2) * _RELIEF])
    sketch.band(top, top * (1, 0) - (0, 260), color)
    return sketch


def _cloud(height: float, chance: random.Random) -> Sketch:
    sketch, size = Sketch(), chance.uniform(0.5, 1.0)
    color = mix(mix(HORIZON, ZENITH, height / HEIGHT), WHITE, chance.uniform(0.25, 0.45))
    sketch.line((-92 * size, height), (92 * size, height), color, 33 * size)
    for x, y, radius in ((-48, 12, 28), (0, 22, 38), (48, 9, 25)):
        sketch.disc((x * size, height + y * size), radius * size, color)
    return sketch


class Backdrop:
    def __init__(self) -> None:
        chance, self._sky = random.Random(4), sky(Vec2(WIDTH, HEIGHT), HORIZON, ZENITH)
        self._clouds = [
            (_cloud(chance.uniform(440, 650), chance), n * 270 + chance.uniform(0, 120))
            for n in range(6)
        ]
        self._ranges = [_hills(color, chance) for color, _, _ in _RANGES]

    def draw(self, pen: Pen, scrolled: Vec2, seconds: float) -> None:
        """`scrolled` is how far the camera is from the stage's bottom left corner."""
        with pen.through(pen.screen):
            pen.add(self._sky)
            x, y = scrolled * -_CLOUD_SHARE - (_CLOUD_DRIFT * seconds, 0)
            for cloud, home in self._clouds:
                pen.add(cloud, ((home + x) % (WIDTH + 340) - 170, y))
            for hills, (_, share, height) in zip(self._ranges, _RANGES, strict=True):
                pen.add(hills, (-scrolled.x * share % WIDTH, min(height - scrolled.y * share, 250)))
