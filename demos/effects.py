"""Health bars and damage numbers, for the views that show damage."""

import dataclasses
from collections.abc import Iterable

import arcade
from pyglet.graphics import Batch

from ecsphys import Vec2

from .view import FONT, GREEN, RED, Color

LIFETIME, GATHERING = 0.9, 0.4
"""Seconds for which a number shows, and for which it takes in further hits."""
RISE, CROWDING = 44, 36


def draw_health_bars(bars: Iterable[tuple[Vec2, float]], width: float = 32) -> None:
    """Draw a bar for each (centre, share of health left), all in two calls."""
    whole, left = [], []
    for centre, share in bars:
        start = centre - (width / 2, 0)
        whole += [start, start + Vec2(width, 0)]
        left += [start, start + Vec2(width * share, 0)]
    if whole:
        arcade.draw_lines(whole, RED, 4)
        arcade.draw_lines(left, GREEN, 4)


@dataclasses.dataclass
class _Number:
    label: arcade.Text
    entity: int = -1
    amount: float = 0
    place: Vec2 = Vec2(0, 0)  # noqa: RUF009
    color: Color = RED
    age: float = LIFETIME


class DamageNumbers:
    """Numbers that float up from a hit. A few labels are reused, as making one is slow."""

    def __init__(self, most: int = 16) -> None:
        self._batch = Batch()
        self._numbers = [
            _Number(arcade.Text("", 0, 0, font_name=FONT, bold=True, batch=self._batch))
            for _ in range(most)
        ]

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

    def draw(self) -> None:
        for number in self._numbers:
            label = number.label
            label.text = f"{max(number.amount, 1):.0f}" if number.age < LIFETIME else ""
            if label.text:
                label.position = number.place + Vec2(0, 10 + RISE * number.age)
                if label.color[:3] != number.color:
                    label.color = number.color
        self._batch.draw()
