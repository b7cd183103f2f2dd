"""The arena, the game's own components, and the functions that make its entities."""

import dataclasses
import math

import esper
import numpy as np

from ecsphys import Body, Damage, Health, Projectile, Shape, Tile, TileMap, Transform, Vec2
from ecsphys.drawing import Tint

from ..style import GREEN, ORANGE, RED, STONE, TEAL, VIOLET, WHITE, YELLOW, Color

WALL, HERO, WALKER, RUNNER, BRUTE, SHOT, PICKUP = (1 << bit for bit in range(7))
"""Layers. Each breed has its own, so that `physics.bodies(mask)` can pick it out."""
ENEMY = WALKER | RUNNER | BRUTE

CELL, COLUMNS, ROWS = 40, 84, 60
SIZE = Vec2(COLUMNS * CELL, ROWS * CELL)
HERO_RADIUS, FULL_HEALTH = 13, 100
SHOT_SPEED, SHOT_LIFETIME = 820, 0.6

_PILLAR = TileMap.from_text("(#)\n###\n{#}", CELL).tiles
_BOLT = Shape.segment((-9, 0), (9, 0), 2, layer=SHOT, mask=WALL | ENEMY)
_STING, _BOLT_TINT = Damage(base=10, mask=ENEMY), Tint(*YELLOW)


@dataclasses.dataclass(frozen=True)
class Breed:
    """A component that says what kind of enemy an entity is."""

    layer: int
    share: float
    """Of the horde."""
    radius: float
    speed: float
    mass: float
    health: float
    bite: float
    """Points a second."""
    color: Color


BREEDS = (
    Breed(WALKER, 0.82, radius=7, speed=52, mass=1, health=10, bite=4, color=VIOLET),
    Breed(RUNNER, 0.15, radius=5, speed=96, mass=0.7, health=5, bite=3, color=ORANGE),
    Breed(BRUTE, 0.03, radius=15, speed=38, mass=3, health=90, bite=16, color=RED),
)
_BODIES = {it: Shape.circle(it.radius, layer=it.layer, friction=0) for it in BREEDS}
_BITES = {it: Damage(per_second=it.bite, mask=HERO) for it in BREEDS}
_SHADES = {
    it: [Tint(*(round(level * light) for level in it.color)) for light in (0.62, 0.74, 0.86)]
    for it in BREEDS
}


@dataclasses.dataclass(frozen=True)
class Pickup:
    """A component for what an enemy drops."""

    gems: int = 0
    health: float = 0


GEM, MEDKIT = Pickup(gems=1), Pickup(health=20)
_LOOT = {
    GEM: (Shape.polygon([(0, -6), (4, 0), (0, 6), (-4, 0)], layer=PICKUP, mask=0), Tint(*TEAL)),
    MEDKIT: (
        Shape.compound(Shape.box(16, 6), Shape.box(6, 16), layer=PICKUP, mask=0),
        Tint(*GREEN),
    ),
}


def arena() -> TileMap:
    """An open floor with rounded pillars, and solid beyond its edges."""
    tiles = np.full((ROWS, COLUMNS), Tile.EMPTY, np.uint8)
    for number, row in enumerate(range(6, ROWS - 6, 9)):
        for column in range(7 + 7 * (number % 2), COLUMNS - 6, 14):
            if math.hypot(column + 1.5 - COLUMNS / 2, row + 1.5 - ROWS / 2) > 6:
                tiles[row : row + 3, column : column + 3] = _PILLAR
    return TileMap(tiles, CELL, outside="solid", layer=WALL, friction=0)


def spawn_arena(tilemap: TileMap) -> int:
    return esper.create_entity(Transform(), tilemap, Tint(*STONE))


def spawn_hero(at: Transform, body: Body, health: Health) -> int:
    shape = Shape.circle(HERO_RADIUS, layer=HERO, friction=0)
    return esper.create_entity(at, shape, body, health, Tint(*WHITE))


def spawn_enemy(breed: Breed, place: Vec2, shade: int, toughness: float = 1) -> int:
    vitals = Body(mass=breed.mass), Health(breed.health * toughness), _BITES[breed]
    tint = _SHADES[breed][shade % len(_SHADES[breed])]
    return esper.create_entity(Transform(*place), _BODIES[breed], *vitals, breed, tint)


def spawn_shot(hero: int, place: Vec2, way: Vec2, pierce: int) -> int:
    flight = Body(*way * SHOT_SPEED), Projectile(hero, pierce=pierce, lifetime=SHOT_LIFETIME)
    return esper.create_entity(Transform(*place, way.angle), _BOLT, *flight, _STING, _BOLT_TINT)


def spawn_pickup(pickup: Pickup, place: Vec2) -> int:
    return esper.create_entity(Transform(*place), *_LOOT[pickup], Body(), pickup)
