"""One hero against a horde that never thins, and grows tougher."""

from collections import deque

import esper
import numpy as np

from ecsphys import Body, Config, Health, Transform, Vec2

from ..scene import Scene
from . import parts
from .parts import BREEDS, ENEMY, FULL_HEALTH, GEM, MEDKIT, PICKUP, SIZE, WALL, Breed
from .systems import Hero, HeroSystem, HordeSystem, MagnetSystem, towards

BLAST_REACH, BLAST_IMPULSE, BLAST_DAMAGE, BLAST_RELOAD = 300, 1000, 16, 3.0
"""The impulse and the damage are those at its middle, and fall to nothing at its edge."""
FIRST_GAP, OUT_OF_SIGHT = 260, 780
"""How far from the hero the first enemies start, and the later ones."""
TOUGHENING = 30
"""The seconds in which new enemies gain as much health again as the first had."""
DENSEST = 20_000
"""The most enemies that the arena has room for."""
MEDKIT_CHANCE, GEM_CHANCE, MOST_PICKUPS = 0.012, 0.5, 400


class SurvivorsScene(Scene):
    """It sends the esper events "slain"(place, breed) and "blast"(place) for the view."""

    config = Config(y_down=True, iterations=3)
    default_count = 3000

    def build(self) -> None:
        self.arena = parts.spawn_arena(parts.arena())
        self.hero = hero = Hero(Transform(*SIZE / 2), Body(mass=40), Health(FULL_HEALTH))
        self.entity = parts.spawn_hero(hero.transform, hero.body, hero.health)
        esper.add_component(self.entity, hero)
        self.slain = 0
        self.fell_at: int | None = None
        """The step in which the hero fell."""
        self._pickups: deque[int] = deque()
        count = min(self.count, DENSEST)
        breeds = self.random.choices(BREEDS, [breed.share for breed in BREEDS], k=count)
        # Every place is found first, since a query takes in all that has been spawned before it.
        for breed, place in zip(breeds, [self._place(FIRST_GAP) for _ in breeds], strict=True):
            parts.spawn_enemy(breed, place, self.random.getrandbits(8))
        for system in (HeroSystem, HordeSystem, MagnetSystem):
            esper.add_processor(system(self.physics, self.entity))
        esper.set_handler("death", self._on_death)

    def _place(self, gap: float) -> Vec2:
        """Somewhere on the floor, at least that far from the hero."""
        while True:
            place = Vec2(*(self.random.uniform(20, side - 20) for side in SIZE))
            far = (place - self.hero.transform.position).length > gap
            if far and not self.physics.at_point(place, mask=WALL):
                return place

    def _on_death(self, entity: int) -> None:
        if entity == self.entity:
            self.fell_at = self.frame
            return
        breed = esper.component_for_entity(entity, Breed)
        place = esper.component_for_entity(entity, Transform).position
        esper.delete_entity(entity)
        self.slain += 1
        self._drop(place)
        toughness = 1 + self.frame * self.dt / TOUGHENING
        parts.spawn_enemy(breed, self._place(OUT_OF_SIGHT), self.random.getrandbits(8), toughness)
        esper.dispatch_event("slain", place, breed)

    def _drop(self, place: Vec2) -> None:
        if (luck := self.random.random()) < GEM_CHANCE:
            self._pickups.append(parts.spawn_pickup(MEDKIT if luck < MEDKIT_CHANCE else GEM, place))
        if len(self._pickups) > MOST_PICKUPS and esper.entity_exists(
            old := self._pickups.popleft()
        ):
            esper.delete_entity(old)

    def blast(self) -> None:
        """Hurt the enemies round the hero and throw them back, if the blast is ready."""
        hero, place = self.hero, self.hero.transform.position
        if hero.blast_reload or not hero.alive:
            return
        hero.blast_reload = BLAST_RELOAD
        horde = self.physics.bodies(ENEMY)
        ways, distances = towards(place, horde.position)
        near = distances < BLAST_REACH
        entities, power = horde.entity[near], 1 - distances[near] / BLAST_REACH
        self.physics.apply_impulses(entities, ways[near] * -BLAST_IMPULSE * np.sqrt(power)[:, None])
        for entity, share in zip(entities.tolist(), power.tolist(), strict=True):
            health = esper.component_for_entity(entity, Health)
            health.points = max(health.points - BLAST_DAMAGE * share, 0)
            if not health.points and esper.entity_exists(entity):
                self._on_death(entity)  # points that a game sets send no event
        esper.dispatch_event("blast", place)

    def autoplay(self) -> None:
        """Keep away from enemies, make for pickups and the middle, and blast when hemmed in."""
        place = self.hero.transform.position
        ways, distances = towards(place, self.physics.bodies(ENEMY).position)
        fear = (ways * np.square(np.maximum(1 - distances / 130, 0))[:, None]).sum(axis=0)
        heading = Vec2(*fear.tolist()) * 3 + (SIZE / 2 - place) / 900
        for loot in self.physics.nearest(place, 400, mask=PICKUP):
            heading += (loot.point - place).normalized() * 0.6
        self.hero.heading = self.hero.heading * 0.9 + heading * 0.1
        if np.count_nonzero(distances < 150) > 25:
            self.blast()

    def status(self) -> str:
        hero, seconds = self.hero, (self.frame if self.fell_at is None else self.fell_at) * self.dt
        return (
            f"{'survived' if hero.alive else 'fell after'} {seconds:.0f} s   "
            f"health {hero.health.points:.0f}   slain {self.slain:,}   level {hero.level}   "
            f"{hero.shots} shots that pierce {hero.pierce}"
        )
