"""Kicks, points, multiball and the count of balls."""

import random

import esper

from ecsphys import Body, Hit, Physics

from .table import MULTIBALL_HOLE, SERVE, Ball, Drain, Kicker, Lamp, Rollover, Target, add_ball

BALLS_A_GAME, EXTRA_BALLS = 3, 2
TARGET_POINTS, ROLLOVER_POINTS, MULTIBALL_POINTS = 500, 250, 5000
TOP_MULTIPLIER = 5
GLOW_SECONDS, RELEASE_SECONDS = 0.3, 0.6


class Rules(esper.Processor):
    """Runs after the step, whose hits it reads."""

    def __init__(self, physics: Physics, chance: random.Random) -> None:
        self.physics, self.chance = physics, chance
        self.score = self.best = self.ball_number = 0
        self.multiplier = 1
        self.over = True
        self._waiting, self._until_release = 0, 0.0

    @property
    def balls_in_play(self) -> int:
        """With those that a multiball has yet to release."""
        return len(esper.get_component(Ball)) + self._waiting

    def start_game(self) -> None:
        self.score = self.ball_number = 0
        self.over = False
        _put_out(Target)
        self._serve()

    def process(self, dt: float) -> None:
        for _, kicker in esper.get_component(Kicker):
            kicker.glow = max(kicker.glow - dt / GLOW_SECONDS, 0)
        for hit in self.physics.begun:
            for ball in (hit.entity, hit.other):
                if esper.entity_exists(ball) and esper.has_component(ball, Ball):
                    self._touch(hit.seen_from(ball))
        self._release_balls(dt)
        if not self.balls_in_play:
            self.over = self.ball_number == BALLS_A_GAME
            if not self.over:
                self._serve()

    def _touch(self, hit: Hit) -> None:
        if not esper.entity_exists(hit.other):
            return
        if kicker := esper.try_component(hit.other, Kicker):
            body = esper.component_for_entity(hit.entity, Body)
            lacking = max(kicker.speed - body.velocity.dot(hit.normal), 0)
            body.apply_impulse(hit.normal * (lacking * body.mass))
            kicker.glow = 1
            self._award(kicker.points)
        elif target := esper.try_component(hit.other, Target):
            self._award(TARGET_POINTS)
            if self.balls_in_play == 1 and _completes_its_bank(target):
                self._award(MULTIBALL_POINTS)
                self._waiting, self._until_release = EXTRA_BALLS, RELEASE_SECONDS
        elif rollover := esper.try_component(hit.other, Rollover):
            self._award(ROLLOVER_POINTS)
            if _completes_its_bank(rollover):
                self.multiplier = min(self.multiplier + 1, TOP_MULTIPLIER)
        elif esper.has_component(hit.other, Drain):
            esper.delete_entity(hit.entity, immediate=True)

    def _award(self, points: int) -> None:
        self.score += points * self.multiplier
        self.best = max(self.best, self.score)

    def _release_balls(self, dt: float) -> None:
        self._until_release -= dt
        if self._waiting and self._until_release <= 0:
            self._waiting, self._until_release = self._waiting - 1, RELEASE_SECONDS
            add_ball(MULTIBALL_HOLE, self.chance.choice((-1, 1)) * self.chance.uniform(150, 450))

    def _serve(self) -> None:
        self.ball_number += 1
        self.multiplier = 1
        _put_out(Rollover)
        add_ball(SERVE)


def _completes_its_bank(lamp: Lamp) -> bool:
    """Light a lamp. If it is the last of its kind, they all go out."""
    lamp.lit = True
    complete = all(other.lit for _, other in esper.get_component(type(lamp)))
    if complete:
        _put_out(type(lamp))
    return complete


def _put_out(kind: type[Lamp]) -> None:
    for _, lamp in esper.get_component(kind):
        lamp.lit = False
