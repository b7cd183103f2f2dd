"""A player made of code. Like a person, it sees only its own peer's world, guesses and all."""

import random

import esper

from ecsphys import Character, Disabled, Transform

from .arena import SIZE
from .game import Game
from .parts import Buttons, Fighter

EDGE = 130
"""It turns back when it is this near to a side of the arena."""


class Bot:
    """It is no part of the game's state, and isn't rolled back: only its buttons are."""

    def __init__(self, game: Game, side: int, dice: random.Random) -> None:
        self._physics, self._dice = game.physics, dice
        self._own, self._enemy = game.fighters[side], game.fighters[1 - side]
        self._held, self._patience = Buttons.NONE, 0

    def buttons(self) -> Buttons:
        """What it holds in this step. It keeps to each choice for a moment."""
        self._patience -= 1
        if self._patience <= 0:
            self._patience = self._dice.randint(6, 16)
            with self._physics.visit():
                self._held = self._choose()
        return self._held

    def _choose(self) -> Buttons:
        if any(esper.has_component(each, Disabled) for each in (self._own, self._enemy)):
            return Buttons.NONE
        here = esper.component_for_entity(self._own, Transform).position
        apart = esper.component_for_entity(self._enemy, Transform).position - here
        facing = esper.component_for_entity(self._own, Fighter).facing
        way = self._way(here.x, apart.x, facing)
        held = {-1: Buttons.LEFT, 0: Buttons.NONE, 1: Buttons.RIGHT}[way]
        if (way or facing) * apart.x > 0 and abs(apart.y) < 90:
            is_near = apart.length < 70
            held |= Buttons.SLASH & ~self._held if is_near else Buttons.FIRE
        is_blocked = esper.component_for_entity(self._own, Character).on_wall
        if is_blocked or self._dice.random() < (0.6 if apart.y > 40 else 0.15):
            held |= Buttons.JUMP & ~self._held
        elif apart.y < -40 and self._dice.random() < 0.4:
            held |= Buttons.DROP
        return held

    def _way(self, x: float, apart: float, facing: int) -> int:
        towards = 1 if apart > 0 else -1
        if not EDGE < x < SIZE.x - EDGE:
            return 1 if x < SIZE.x / 2 else -1
        if abs(apart) > 260 or abs(apart) < 130 or facing != towards:
            return towards
        return self._dice.choice((-towards, 0, 0, towards))
