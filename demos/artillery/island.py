"""A random island, with caves and a floating rock to swing from."""

import math
import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecsphys import PixelMap, Shape, Transform, Vec2

from ..scene import HEIGHT, WIDTH

SEA_LEVEL = 150


def _waves(x: NDArray[Any], dice: random.Random, *sizes: tuple[float, float]) -> NDArray[Any]:
    waves = [
        height * np.sin(x * math.tau / length + dice.uniform(0, 7)) for length, height in sizes
    ]
    return np.asarray(np.sum(waves, axis=0))


def island(dice: random.Random, layer: int) -> PixelMap:
    x, y = np.linspace(0.5, WIDTH - 0.5, WIDTH), np.arange(HEIGHT)[::-1, None] + 0.5
    shore = np.clip((WIDTH / 2 - 70 - abs(x - WIDTH / 2)) / 170, 0, 1)
    shore = shore * shore * (3 - 2 * shore)
    surface = 60 + shore * (225 + _waves(x, dice, (520, 34), (230, 15), (90, 3)))
    surface -= 205 * np.exp(-np.square((x - WIDTH / 2) / 125))  # a lagoon
    depth = (surface - y) / np.hypot(1, np.gradient(surface))
    ground = PixelMap(np.uint8(255 * np.clip(0.5 + depth, 0, 1)), layer=layer, friction=0.9)
    for side in (-1, 1):
        at = Vec2(WIDTH / 2 + side * dice.uniform(240, 330), dice.uniform(170, 190))
        for _ in range(5):
            ground.carve(Shape.circle(dice.uniform(16, 26)), Transform(*at))
            at += Vec2(dice.uniform(8, 26) * side, dice.uniform(-8, 6))
    top = [(x, 522 + dice.uniform(-4, 4) - x * x / 700) for x in range(-110, 111, 44)]
    keel = [(x + dice.uniform(-9, 9), 452 + abs(x) * 0.45) for x in (80, 35, 0, -40, -85)]
    ground.fill(Shape.polygon(top + keel, 9), Transform(WIDTH / 2, 0))
    return ground
