"""The game's own components, and the functions that make its entities."""

import dataclasses
import math
import random

import esper

from ecsphys import Body, Character, Damage, Fluid, ForceField, Health, Shape, Transform, Vec2
from ecsphys.drawing import Tint

from ..scene import HEIGHT, WIDTH
from ..style import RED, YELLOW
from .island import SEA_LEVEL

GROUND, TROOPER, RUBBLE, GRENADE = (1 << bit for bit in range(4))
"""Layers."""
NAMES, COLORS = ("Gold", "Red"), (YELLOW, RED)
FULL_HEALTH, WATER = 100, 0.01
CRATE = Shape.box(30, 18, layer=RUBBLE)
_TROOPER = Shape.capsule(9, 26, layer=TROOPER)
_GRENADE = Shape.circle(4.5, layer=GRENADE, bounce=0.25, rolling_friction=0.4)


@dataclasses.dataclass
class Trooper:
    team: int
    facing: int
    """1 for right, and -1 for left."""
    elevation: float = 0.7

    @property
    def aim(self) -> Vec2:
        x, y = Vec2(1, 0).rotated(self.elevation)
        return Vec2(x * self.facing, y)


@dataclasses.dataclass
class Grenade:
    fuse: float = 4.0


@dataclasses.dataclass
class Rock:
    """A marker. The pieces of a split rock have it too."""


@dataclasses.dataclass
class Crate:
    """A marker."""


def spawn_sea() -> int:
    """Troopers can swim in it, but not for long."""
    return esper.create_entity(
        Transform(WIDTH / 2, SEA_LEVEL - 500),
        Shape.box(3 * WIDTH, 1000, sensor=True),
        Fluid(WATER, drag=2),
        Damage(per_second=6, mask=TROOPER),
        Tint(0, 0, 0, 0),
    )


def spawn_wind() -> ForceField:
    sky = Shape.box(3 * WIDTH, 3 * HEIGHT, sensor=True, mask=GRENADE)
    place = Transform(WIDTH / 2, SEA_LEVEL + 1.5 * HEIGHT)
    esper.create_entity(place, sky, wind := ForceField(), Tint(0, 0, 0, 0))
    return wind


def spawn_trooper(place: Vec2, team: int) -> int:
    return esper.create_entity(
        Transform(*place),
        _TROOPER,
        Body(density=0.8 * WATER),
        Character(max_slope=math.radians(62), step_height=5),
        Health(FULL_HEALTH),
        Trooper(team, facing=-1 if team else 1),
        Tint(*COLORS[team]),
    )


def spawn_grenade(place: Vec2, velocity: Vec2) -> int:
    body = Body(*velocity, density=3 * WATER, rotates=True, spin=-velocity.x / 40)
    return esper.create_entity(Transform(*place), _GRENADE, body, Grenade(), Tint(34, 52, 40))


def spawn_rock(place: Vec2, radius: float, dice: random.Random) -> int:
    corners = (Vec2(radius * dice.uniform(0.8, 1.1), 0).rotated(n * math.tau / 8) for n in range(8))
    shape = Shape.hull([(x, 0.75 * y) for x, y in corners], layer=RUBBLE, friction=0.9)
    body, grey = Body(density=2 * WATER, rotates=True), dice.randint(128, 156)
    return esper.create_entity(Transform(*place), shape, body, Rock(), Tint(grey, grey, grey + 14))


def spawn_crate(place: Vec2, angle: float = 0) -> int:
    body = Body(density=0.45 * WATER, rotates=True)
    return esper.create_entity(Transform(*place, angle), CRATE, body, Crate(), Tint(214, 160, 96))
