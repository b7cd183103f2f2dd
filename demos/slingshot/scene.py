"""Towers of bodies that rotate, and break when a contact's impulse is too great."""

import dataclasses
from typing import NamedTuple

import esper

from ecsphys import Body, Config, Physics, Shape, TileMap, Transform, Vec2
from ecsphys.viewer import Dragger

from ..scene import BAR, Scene

CELL = 40
HILL = r"""
................................
................................
................................
................................
................................
................................
................................
................................
................................
................................
................................
................................
........................aA######
####)..........aA###############
#####L.......J##################
################################
"""
SLING = Vec2(150, BAR + 3 * CELL + 110)
LONGEST_PULL, SPEED_PER_PIXEL = 100, 11
SHOT = Shape.circle(13, bounce=0.2, rolling_friction=0.05)
SHOT_MASS, MOST_SHOTS = 5, 12
DENSITY = 0.002


@dataclasses.dataclass(frozen=True)
class Part:
    """A piece of a tower. It breaks if one contact changes its speed by `strength` in a step."""

    shape: Shape
    strength: float
    points: int = 50


CRATE = Part(Shape.box(32, 32, friction=0.7), 700)
POST = Part(Shape.box(12, 64, friction=0.7), 900)
PLANK = Part(Shape.box(104, 12, friction=0.7), 900)
BALL = Part(Shape.circle(14, rolling_friction=0.05), 350, 500)
"""An imp."""


class Broken(NamedTuple):
    place: Vec2
    part: Part


class Breaking(esper.Processor):
    """Runs after the step, whose impulses it reads."""

    def __init__(self, physics: Physics) -> None:
        self.physics = physics
        self.broken: list[Broken] = []

    def process(self, dt: float) -> None:
        for hit in self.physics.begun:
            impulse = self.physics.impulse(hit).length
            for entity in (hit.entity, hit.other):
                found = esper.try_components(entity, Part, Body, Transform)
                if found and esper.entity_exists(entity):
                    part, body, at = found
                    if impulse / body.mass > part.strength:
                        self.broken.append(Broken(at.position, part))
                        esper.delete_entity(entity)


class SlingshotScene(Scene):
    config = Config(gravity=(0, -700), sleep=True)

    def build(self) -> None:
        hill = TileMap.from_text(HILL, CELL, outside="solid", friction=0.8)
        self.ground = esper.create_entity(Transform(0, BAR), hill)
        self.shots: list[int] = []
        self.fired = 0
        self.dragger = Dragger(self.physics)
        self.breaking = Breaking(self.physics)
        esper.add_processor(self.breaking, -100)
        self._build_tower(790, BAR + 3 * CELL, 3)
        self._build_tower(1160, BAR + 4 * CELL, 4)
        for level in range(3):
            for place in range(3 - level):
                self._add(CRATE, 868 + 33 * place + 16.5 * level, BAR + 3 * CELL + 16 + 32 * level)

    def _add(self, part: Part, x: float, y: float) -> None:
        body = Body(mass=DENSITY * part.shape.area, rotates=True)
        esper.create_entity(Transform(x, y), part.shape, body, part)

    def _build_tower(self, x: float, y: float, storeys: int) -> None:
        for storey in range(storeys):
            self._add(POST, x - 40, y + 32)
            self._add(POST, x + 40, y + 32)
            self._add(CRATE if storey % 2 else BALL, x, y + (16 if storey % 2 else 14))
            self._add(PLANK, x, y + 70)
            y += 76
        self._add(BALL, x, y + 14)

    @staticmethod
    def pull_to(point: Vec2) -> Vec2:
        """From the sling to as near a point as its band reaches."""
        pull = point - SLING
        return pull * (LONGEST_PULL / max(pull.length, LONGEST_PULL))

    def shoot(self, pull: Vec2) -> None:
        body = Body(mass=SHOT_MASS, rotates=True)
        body.apply_impulse(pull * -(SPEED_PER_PIXEL * SHOT_MASS))
        self.shots.append(esper.create_entity(Transform(*SLING), SHOT, body))
        self.fired += 1
        if len(self.shots) > MOST_SHOTS:
            esper.delete_entity(self.shots.pop(0))

    def autoplay(self) -> None:
        if self.frame % 100 == 20:
            self.shoot(
                Vec2(-self.random.uniform(80, 95), 0).rotated(self.random.uniform(0.25, 0.5))
            )

    @property
    def imps(self) -> int:
        return sum(part is BALL for _, part in esper.get_component(Part))

    @property
    def score(self) -> int:
        return sum(each.part.points for each in self.breaking.broken)

    def status(self) -> str:
        return f"imps left {self.imps}   shots {self.fired}   score {self.score:,}"
