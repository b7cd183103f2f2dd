"""A simulated network, which delays, reorders and loses packets."""

import random
from typing import NamedTuple

from .parts import Buttons

MOST_LAG = 24


class Packet(NamedTuple):
    first: int
    """The frame of the first of `buttons`."""
    buttons: tuple[Buttons, ...]
    """All of the sender's that haven't been acknowledged, so any packet makes up for lost ones."""
    received: int
    """How many frames of the other side's buttons the sender has."""
    confirmed: int
    checksum: int
    """Of the sender's world, after `confirmed` frames."""


class Link:
    """Carries packets both ways between side 0 and side 1."""

    def __init__(self, dice: random.Random) -> None:
        self.lag = 6
        """The steps that a packet takes, one way. At random, it takes up to a quarter longer."""
        self.loss = 10
        """The percentage of packets that never arrive."""
        self._dice, self._now = dice, 0
        self._bound_for: list[list[tuple[int, Packet]]] = [[], []]

    def change_lag(self, steps: int) -> None:
        self.lag = min(max(self.lag + steps, 0), MOST_LAG)

    def change_loss(self, percent: int) -> None:
        self.loss = min(max(self.loss + percent, 0), 100)

    def tick(self) -> None:
        self._now += 1

    def send(self, to: int, packet: Packet) -> None:
        if self._dice.randrange(100) >= self.loss:
            due = self._now + self.lag + self._dice.randint(0, self.lag // 4)
            self._bound_for[to].append((due, packet))

    def receive(self, side: int) -> list[Packet]:
        """Take the packets that have reached a side."""
        flying = self._bound_for[side]
        self._bound_for[side] = [(due, packet) for due, packet in flying if due > self._now]
        return [packet for due, packet in flying if due <= self._now]
