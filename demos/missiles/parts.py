"""The game's own components, and the functions that make its entities."""

import dataclasses
import enum
import math
import random

import esper

from ecsphys import Body, ChildOf, Damage, Health, Projectile, Shape, Transform, Vec2

ROCK, SHIP, ASTEROID, TURRET, MISSILE = (1 << bit for bit in range(5))
"""Layers."""

ASTEROID_RADII = (13, 24, 44)
SHIELD_HEALTH, REACTOR_HEALTH = 40, 30

_HULL = Shape.polygon([(18, 0), (-12, 12), (-6, 0), (-12, -12)], layer=SHIP, bounce=0.3, friction=0)
_ARC = [Vec2(27, 0).rotated(n * 0.26) for n in range(-4, 5)]
_SHIELD = Shape.chain(_ARC, radius=1.5, layer=SHIP, mask=MISSILE)  # it bumps into nothing
_REACTOR = Shape.circle(5, layer=SHIP, bounce=0.3, friction=0)
_DOME = Shape.circle(15, layer=TURRET)
_DART = Shape.segment((-4, 0), (4, 0), 1.5, layer=MISSILE)
_SPARK = Shape.circle(2, layer=MISSILE)
_BOLT = Shape.circle(3.5, layer=MISSILE, mask=ROCK | SHIP | ASTEROID)
# A missile's depth is how far it would have gone in, so a graze does less than a square hit.
WARHEAD = Damage(base=2, per_depth=1)
_CRUSH = Damage(per_depth=4, min_depth=1, mask=SHIP)


class Role(enum.Enum):
    """A component that says what an entity is. The view picks its colour by this."""

    CAVE = enum.auto()
    SHIP = enum.auto()
    SHIELD = enum.auto()
    REACTOR = enum.auto()
    ASTEROID = enum.auto()
    TURRET = enum.auto()
    MISSILE = enum.auto()
    SWARM = enum.auto()
    BOLT = enum.auto()


@dataclasses.dataclass(frozen=True)
class Target:
    """Something that can be destroyed."""

    radius: float
    full_health: float


@dataclasses.dataclass
class Pilot:
    """What the player asks of the ship."""

    thrust: Vec2 = Vec2(0, 0)  # noqa: RUF009
    heading: float = 0
    firing: bool = False
    reload: float = 0


@dataclasses.dataclass
class Turret:
    aim: float
    beam_end: Vec2
    """Where the ray along its barrel stops."""
    locked: bool = False
    """Whether that ray is on the ship."""
    reload: float = 3
    """Seconds to its next shot. The first gives the player time to find the keys."""


def _spawn(role: Role, *components: object) -> int:
    entity = esper.create_entity(role, *components)
    esper.dispatch_event("spawned", entity, role)
    return entity


def _destructible(radius: float, health: float) -> tuple[Target, Health]:
    return Target(radius, health), Health(health)


def spawn_ship(at: Transform, pilot: Pilot) -> int:
    return _spawn(Role.SHIP, at, pilot, _HULL, Body(mass=150, drag=1.8), *_destructible(18, 100))


def spawn_shield(ship: int) -> int:
    return _spawn(Role.SHIELD, ChildOf(ship), _SHIELD, Health(SHIELD_HEALTH))


def spawn_reactor(ship: int) -> int:
    """The ship's weak spot, in the notch of its tail."""
    return _spawn(Role.REACTOR, ChildOf(ship, (-9, 0)), _REACTOR, Health(REACTOR_HEALTH))


def spawn_turret(place: Vec2, aim: float) -> int:
    return _spawn(Role.TURRET, Transform(*place), _DOME, Turret(aim, place), *_destructible(15, 90))


def spawn_asteroid(place: Vec2, velocity: Vec2, radius: float, dice: random.Random) -> int:
    """A lumpy outline, with two or three corners dented so that it is concave."""
    dents = dice.sample(range(0, 12, 2), dice.randint(2, 3))
    reaches = [dice.uniform(0.5, 0.66) if n in dents else dice.uniform(0.85, 1) for n in range(12)]
    outline = [Vec2(radius * far, 0).rotated(n * math.tau / 12) for n, far in enumerate(reaches)]
    shape = Shape.polygon(outline, layer=ASTEROID, bounce=0.9, friction=0)
    body = Body(*velocity, mass=radius**2, spin=dice.uniform(-0.7, 0.7))
    at = Transform(*place, dice.uniform(0, math.tau))
    return _spawn(Role.ASTEROID, at, shape, body, _CRUSH, *_destructible(radius, 2 * radius))


def spawn_missile(role: Role, owner: int, place: Vec2, velocity: Vec2) -> int:
    shape = _DART if role is Role.MISSILE else _BOLT if role is Role.BOLT else _SPARK
    at = Transform(*place, velocity.angle)
    return _spawn(role, at, shape, Body(*velocity), Projectile(owner), WARHEAD)
