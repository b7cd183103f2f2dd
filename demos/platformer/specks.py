"""The dust and sparks of what the hero does. None is an entity, so a run is the same without."""

import math
import random

from ecsphys import Vec2
from ecsphys.viewer import Pen

from ..style import BLUE, WHITE, YELLOW, Color
from .scene import Event

_BURSTS: dict[str, tuple[Color, int, float]] = {
    "jump": (WHITE, 5, 70),
    "land": (WHITE, 9, 120),
    "coin": (YELLOW, 14, 220),
    "hurt": (BLUE, 22, 330),
    "return": (WHITE, 14, 160),
}
"""The colour, number and speed of the specks that each event throws."""
_SPECK_LIFE, _LABEL_LIFE = 0.45, 0.8


class Specks:
    def __init__(self) -> None:
        self._chance = random.Random(0)
        self._bursts: list[tuple[float, Event, list[Vec2]]] = []

    def add(self, event: Event, now: float) -> None:
        (_, count, speed), uniform = _BURSTS[event.kind], self._chance.uniform
        arc = math.pi if event.kind in ("jump", "land", "hurt") else math.tau
        reaches = [
            Vec2(uniform(0.1, 0.25) * speed, 0).rotated(uniform(0, arc)) for _ in range(count)
        ]
        self._bursts = [each for each in self._bursts if now - each[0] < _LABEL_LIFE]
        self._bursts.append((now, event, reaches))

    def draw(self, pen: Pen, now: float) -> None:
        for born, event, reaches in self._bursts:
            if (age := now - born) < _SPECK_LIFE:
                places = [event.place - reach * math.expm1(-4 * age) for reach in reaches]
                pen.discs(places, 4 * (1 - age / _SPECK_LIFE), _BURSTS[event.kind][0])
            if event.points and age < _LABEL_LIFE:
                place = event.place + Vec2(0, 160 * age * (_LABEL_LIFE - age / 2))
                pen.text(f"+{event.points}", place, YELLOW, 24, align="center", bold=True)
