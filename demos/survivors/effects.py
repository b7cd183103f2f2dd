"""Sparks, shock waves and glows. They are only drawn, and are no part of the world."""

import functools
import random
from collections import deque
from typing import NamedTuple

import numpy as np
import pygame

from ecsphys import Vec2
from ecsphys.pygame import Camera

from ..style import BLUE, WHITE, Color
from .scene import BLAST_REACH

SPARK_LIFE, WAVE_LIFE, MOST_SPARKS = 0.35, 0.45, 600


@functools.lru_cache(maxsize=64)
def _glow(radius: int, color: Color) -> pygame.Surface:
    span = np.linspace(-1, 1, 2 * radius)
    light = np.maximum(1 - np.hypot(span[:, None], span), 0) ** 2
    image = pygame.Surface((2 * radius, 2 * radius))
    pygame.surfarray.blit_array(image, (light[..., None] * color).astype(np.uint8))
    return image


def draw_glow(camera: Camera, place: Vec2, radius: float, color: Color) -> None:
    """Add light round a point of the world."""
    half = max(round(radius * camera.zoom), 1)
    corner = camera.to_screen(place) - (half, half)
    camera.surface.blit(_glow(half, color), corner, special_flags=pygame.BLEND_RGB_ADD)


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

    def draw(self, camera: Camera, now: float) -> None:
        screen = camera.surface
        while self._sparks and now - self._sparks[0].born > SPARK_LIFE:
            self._sparks.popleft()
        for born, place, reach, color in self._sparks:
            age = max(now - born, 0) / SPARK_LIFE
            head = camera.to_screen(place + reach * (1 - (1 - age) ** 2))
            pygame.draw.line(screen, color, head, head - reach * (0.3 * (1 - age) * camera.zoom), 2)
        for born, place in self._waves:
            if (left := 1 - max(now - born, 0) / WAVE_LIFE) > 0:
                light = int(left * 4) * 30
                draw_glow(camera, place, BLAST_REACH, (light // 2, light, 2 * light))
                centre, radius = camera.to_screen(place), BLAST_REACH * (1 - left**3) * camera.zoom
                pygame.draw.circle(screen, BLUE, centre, radius, 1 + int(14 * left))
                pygame.draw.circle(screen, WHITE, centre, radius, 1 + int(4 * left))
