"""Health bars, banners and damage numbers, which several views show."""

import dataclasses
from collections.abc import Iterable

from ecsphys import Vec2
from ecsphys.viewer import Pen

from .scene import BAR, HEIGHT, WIDTH
from .style import GREEN, NIGHT, RED, WHITE, Color

LIFETIME, GATHERING = 0.9, 0.4
"""Seconds for which a number shows, and for which it takes in further hits."""
RISE, CROWDING = 44, 36


def draw_health_bars(pen: Pen, bars: Iterable[tuple[Vec2, float]], width: float = 32) -> None:
    """Draw a bar for each (centre, share of health left)."""
    for centre, share in bars:
        for part, color in ((1, RED), (share, GREEN)):
            pen.box(centre - (width / 2, 2), (width * part, 4), color)


def draw_banner(pen: Pen, words: str) -> None:
    """In the window's own pixels, in a world whose y points up."""
    x, y = WIDTH / 2, HEIGHT - BAR - 90
    width = pen.text(words, (x, y), WHITE, 30, align="center", bold=True) + 48
    pen.box((x - width / 2, y - 18), (width, 58), (*NIGHT, 200))


@dataclasses.dataclass
class _Number:
    entity: int = -1
    amount: float = 0
    place: Vec2 = Vec2(0, 0)  # noqa: RUF009
    color: Color = RED
    age: float = LIFETIME


class DamageNumbers:
    """Numbers that float up from a hit. A new one takes the place of the oldest."""

    def __init__(self, most: int = 16) -> None:
        self._numbers = [_Number() for _ in range(most)]

    def add(self, entity: int, place: Vec2, amount: float, color: Color) -> None:
        """Show some damage. Quick hits on one entity, or on one spot, add up in one number."""
        for number in self._numbers:
            if number.age >= GATHERING or number.color != color:
                continue
            if number.entity == entity or (number.place - place).length < CROWDING:
                number.amount += amount
                return
        number = max(self._numbers, key=lambda number: number.age)
        number.entity, number.amount, number.place = entity, amount, place
        number.color, number.age = color, 0

    def update(self, dt: float) -> None:
        for number in self._numbers:
            number.age += dt

    def draw(self, pen: Pen) -> None:
        for number in self._numbers:
            if number.age < LIFETIME:
                place = number.place + Vec2(0, 10 + RISE * number.age)
                pen.text(f"{max(number.amount, 1):.0f}", place, number.color, 16, bold=True)
