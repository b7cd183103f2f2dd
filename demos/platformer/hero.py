"""How the hero moves. `Character` does the colliding; this is only the feel."""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

import esper

from ecsphys import Body, Character, Physics, Shape, Transform, Vec2

from .things import HERO, LADDER, TILE

GRAVITY = 2200.0
HEIGHT = 60.0
SHAPE = Shape.capsule(15, HEIGHT, layer=HERO)

RUN_SPEED, CLIMB_SPEED, FALL_SPEED = 320.0, 210.0, 1100.0
GRIP, AIR_GRIP = 3000.0, 1900.0
"""Sideways acceleration, in pixels a second squared."""
JUMP_SPEED = math.sqrt(2 * GRAVITY * 2.8 * TILE)
LATE_JUMP, EARLY_JUMP = 0.1, 0.12
"""Seconds after leaving a ledge, and before landing, in which a press still jumps."""
SHORT_HOP = 3.0
"""Multiplies gravity on the way up once the key is let go."""
FIRM = 0.5
"""The friction of a floor that gives her all of `GRIP`. On less, as on ice, she slides."""
WALL_SLIDE, WALL_KICK = 220.0, 0.16
"""Her speed down a wall that she leans on, and the seconds before she can steer off one."""
SWING_FORCE = 700.0


class Controls(NamedTuple):
    run: float = 0.0
    """From -1 for left to 1 for right."""
    climb: float = 0.0
    """From -1 for down to 1 for up."""
    jump: bool = False


@dataclasses.dataclass
class Hero:
    controls: Controls = dataclasses.field(default_factory=Controls)
    climbing: bool = False
    swinging: bool = False
    facing: int = 1
    jump_held: bool = False
    since_press: float = math.inf
    may_jump: bool = False
    fall_speed: float = 0.0
    kicked_to: float = 0.0
    """The way that the last wall jump went, until she lands. The next must go the other way."""
    since_kick: float = math.inf


def create_hero(feet: Vec2) -> int:
    place = Transform(feet.x, feet.y + HEIGHT / 2)
    character = Character(step_height=14, corner_correction=10, push_force=2400)
    return esper.create_entity(place, SHAPE, Body(), character, Hero())


def _towards(value: float, goal: float, most: float) -> float:
    return value + min(max(goal - value, -most), most)


def _grip(hero: Hero, character: Character) -> float:
    floor = character.floor_entity
    if floor is None or not esper.entity_exists(floor):
        return GRIP if hero.climbing else AIR_GRIP
    shape = esper.try_component(floor, Shape)
    return GRIP * (1 if shape is None else min(max(shape.friction / FIRM, 0.1), 1))


class HeroSystem(esper.Processor):
    """Turns the controls into a velocity. `tell` hears of each "jump" and "land"."""

    def __init__(self, physics: Physics, tell: Callable[[str, Vec2], None]) -> None:
        self._physics, self._tell = physics, tell

    def process(self, dt: float) -> None:
        for _, (hero, place, body, character) in esper.get_components(
            Hero, Transform, Body, Character
        ):
            controls, feet = hero.controls, place.position - Vec2(0, HEIGHT / 2)
            if character.on_floor and hero.fall_speed > 400:
                self._tell("land", feet)
            if controls.run:
                hero.facing = 1 if controls.run > 0 else -1
            if controls.climb < 0:
                character.drop_through()
            self._climb(hero, body, character, feet)
            self._jump(hero, body, character, feet, dt)
            if hero.swinging:
                body.apply_force((controls.run * SWING_FORCE, 0))
            elif hero.since_kick > WALL_KICK:
                speed = CLIMB_SPEED if hero.climbing else RUN_SPEED
                body.vx = _towards(body.vx, controls.run * speed, _grip(hero, character) * dt)
            wall = character.wall_normal
            leaning = wall is not None and wall.x * controls.run < 0
            body.vy = max(body.vy, -WALL_SLIDE if leaning else -FALL_SPEED)
            hero.fall_speed = -body.vy
            cut_short = body.vy > 0 and not (controls.jump or hero.swinging)
            body.gravity_scale = 0 if hero.climbing else SHORT_HOP if cut_short else 1

    def _ladder_at(self, feet: Vec2, *heights: float) -> bool:
        points = (feet + Vec2(0, height) for height in heights)
        return any(self._physics.at_point(point, mask=LADDER, sensors=True) for point in points)

    def _climb(self, hero: Hero, body: Body, character: Character, feet: Vec2) -> None:
        climb = hero.controls.climb
        # Reaching a little under the feet lets the hero stand on a ladder's top.
        beside, above = self._ladder_at(feet, 0, HEIGHT / 2), self._ladder_at(feet, -8)
        if not (beside or above) or (character.on_floor and climb <= 0):
            hero.climbing = False
        elif climb and body.vy <= CLIMB_SPEED:
            hero.climbing = True
        if hero.climbing:
            body.vy = (climb if beside else min(climb, 0)) * CLIMB_SPEED

    def _jump(self, hero: Hero, body: Body, character: Character, feet: Vec2, dt: float) -> None:
        pressed = hero.controls.jump and not hero.jump_held
        hero.jump_held = hero.controls.jump
        hero.since_press = 0.0 if pressed else hero.since_press + dt
        hero.since_kick += dt
        if character.on_floor or hero.climbing or hero.swinging:
            hero.may_jump, hero.kicked_to = True, 0.0
        elif character.air_time > LATE_JUMP:
            hero.may_jump = False
        if hero.since_press > EARLY_JUMP:
            return
        if not hero.may_jump:
            wall = character.wall_normal
            if wall is None or wall.x * hero.kicked_to > 0:
                return
            hero.kicked_to, hero.since_kick = math.copysign(1, wall.x), 0.0
            body.vx = hero.kicked_to * RUN_SPEED
        character.jump(JUMP_SPEED)
        hero.may_jump = hero.climbing = hero.swinging = False
        hero.since_press = math.inf
        self._tell("jump", feet)
