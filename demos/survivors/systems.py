"""The rules that run in each step. Those for crowds run no Python for each body."""

import dataclasses
import math

import esper
import numpy as np
from numpy.typing import NDArray

from ecsphys import Body, Health, Physics, Transform, Vec2

from .parts import (
    BREEDS,
    ENEMY,
    FULL_HEALTH,
    HERO_RADIUS,
    PICKUP,
    SHOT_LIFETIME,
    SHOT_SPEED,
    Pickup,
    spawn_shot,
)

RUN_SPEED, RELOAD = 190, 0.16
STEERING = 3.0
"""How quickly an enemy takes up its heading: slowly enough that a blast can throw it."""
MAGNET_REACH, MAGNET_SPEED = 190, 520
MOST_SHOTS, MOST_PIERCE = 8, 7


@dataclasses.dataclass
class Hero:
    """The player's state, and what the player asks for."""

    transform: Transform
    body: Body
    health: Health
    heading: Vec2 = Vec2(0, 0)  # noqa: RUF009
    gems: int = 0
    reload: float = 0
    blast_reload: float = 0

    @property
    def alive(self) -> bool:
        return self.health.points > 0

    @property
    def progress(self) -> float:
        """The level, and how far it is to the next. Each takes more gems than the last."""
        return math.sqrt(1 + self.gems / 12)

    @property
    def level(self) -> int:
        return int(self.progress)

    @property
    def shots(self) -> int:
        return min(2 + self.level // 2, MOST_SHOTS)

    @property
    def pierce(self) -> int:
        return min(2 + (self.level - 1) // 2, MOST_PIERCE)


def towards(
    point: Vec2, places: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The unit vector from each place to a point, and the distance."""
    apart = np.array(point) - places
    distances = np.sqrt(np.square(apart[:, 0]) + np.square(apart[:, 1]))
    return apart / np.maximum(distances, 1e-9)[:, None], distances


class _HeroRule(esper.Processor):
    def __init__(self, physics: Physics, entity: int) -> None:
        self.physics, self.entity = physics, entity
        self.hero = esper.component_for_entity(entity, Hero)


class HeroSystem(_HeroRule):
    """Runs, and fires at the nearest enemies."""

    def process(self, dt: float) -> None:
        hero, place = self.hero, self.hero.transform.position
        hero.body.velocity = hero.heading.normalized() * (RUN_SPEED if hero.alive else 0)
        hero.reload, hero.blast_reload = max(hero.reload - dt, 0), max(hero.blast_reload - dt, 0)
        if hero.reload or not hero.alive:
            return
        reach = SHOT_SPEED * SHOT_LIFETIME
        for target in self.physics.nearest(place, reach, count=hero.shots, mask=ENEMY):
            aim = esper.component_for_entity(target.entity, Transform).position - place
            spawn_shot(self.entity, place, aim.normalized(), hero.pierce)
            hero.reload = RELOAD


class HordeSystem(_HeroRule):
    """Steers every enemy at the hero, or away once the hero has fallen."""

    def process(self, dt: float) -> None:
        share = min(STEERING * dt, 1)
        for breed in BREEDS:
            horde = self.physics.bodies(breed.layer)
            ways, _ = towards(self.hero.transform.position, horde.position)
            wanted = ways * (breed.speed if self.hero.alive else -breed.speed / 2)
            steered = horde.velocity + (wanted - horde.velocity) * share
            self.physics.set_velocities(horde.entity, steered)


class MagnetSystem(_HeroRule):
    """Draws pickups to the hero, and collects those that arrive."""

    def process(self, dt: float) -> None:
        hero, loot = self.hero, self.physics.bodies(PICKUP)
        ways, distances = towards(hero.transform.position, loot.position)
        pull = np.sqrt(np.maximum(1 - distances / MAGNET_REACH, 0)) * hero.alive
        self.physics.set_velocities(loot.entity, ways * (pull * MAGNET_SPEED)[:, None])
        for entity in loot.entity[(distances < HERO_RADIUS + 6) & hero.alive].tolist():
            pickup = esper.component_for_entity(entity, Pickup)
            hero.gems += pickup.gems
            hero.health.points = min(hero.health.points + pickup.health, FULL_HEALTH)
            esper.delete_entity(entity)
