"""The game's components, and the entities that are made of them.

All that changes in a fight is in a component, so a snapshot holds it and a checksum covers it.
"""

import dataclasses
import enum
import random

import esper

from ecsphys import Body, Character, ChildOf, Damage, Health, Projectile, Shape, Transform, Vec2
from ecsphys.drawing import Tint

from ..style import BLUE, RED, YELLOW
from .arena import STARTS

NAMES, COLORS = ("Blue", "Red"), (BLUE, RED)
"""By side. Side 0 is on the left."""
FULL_HEALTH = 100
TRUNK, HEAD, SHOT = Shape.capsule(11, 28, offset=(0, -6)), Shape.circle(9), Shape.circle(4)
BLADE = Shape.polygon([(6, -2), (38, -2), (45, 0), (38, 3), (6, 3)], sensor=True)
NECK, GUARD = Vec2(0, 13), 2.0
"""Where the head is, and the angle of a sword that is carried by a fighter who faces right."""
CRATE_SIDE = 28
CRATE = Shape.box(CRATE_SIDE, CRATE_SIDE, friction=0.5, bounce=0.2)
WOOD, STEEL = (206, 152, 92), (206, 212, 228)


class Buttons(enum.IntFlag):
    """What one player holds down in one frame. It is all that the peers need from each other."""

    NONE = 0
    LEFT = 1
    RIGHT = 2
    JUMP = 4
    DROP = 8
    FIRE = 16
    SLASH = 32


@dataclasses.dataclass
class Match:
    dice: random.Random
    wins: list[int] = dataclasses.field(default_factory=lambda: [0, 0])
    round: int = 0
    age: int = 0
    """Frames since the round began."""
    ended_at: int | None = None
    """The `age` at which a fighter went down."""
    winner: int | None = None
    """The side that won the round. It is None in a draw, and until the round has ended."""


@dataclasses.dataclass
class Fighter:
    side: int
    facing: int
    """1 for right, and -1 for left."""
    head: int
    sword: int
    held: Buttons = Buttons.NONE
    reload: int = 0
    """Frames until it can fire."""
    slash: int = 0
    """Frames until its sword is back on its shoulder."""
    reeling: int = 0
    """Frames for which a hit still carries it along."""


@dataclasses.dataclass
class Shot:
    heading: int


@dataclasses.dataclass
class Crate:
    """A marker."""


@dataclasses.dataclass
class Burst:
    """A ring of sparks. As an entity, it vanishes if a rollback undoes the hit that made it."""

    place: Vec2
    radius: float
    color: tuple[int, int, int]
    age: int = 0


def outfit_fighter(entity: int, side: int) -> None:
    """Give a fighter what it starts a round with, in place of what it had."""
    if old := esper.try_component(entity, Fighter):
        esper.delete_entity(old.head, immediate=True)
        esper.delete_entity(old.sword, immediate=True)
    health = Health(FULL_HEALTH)
    head = esper.create_entity(ChildOf(entity, NECK), HEAD, health, Tint(*COLORS[side]))
    sword = esper.create_entity(ChildOf(entity, angle=GUARD), BLADE, Tint(*STEEL))
    for component in (
        Transform(*STARTS[side]),
        TRUNK,
        Body(mass=3),
        Character(),
        health,
        Fighter(side, -1 if side else 1, head, sword),
        Tint(*COLORS[side]),
    ):
        esper.add_component(entity, component)


def spawn_shot(owner: int, place: Vec2, velocity: Vec2) -> None:
    esper.create_entity(
        Transform(*place),
        SHOT,
        Body(*velocity, mass=0.4, gravity_scale=0),
        Projectile(owner, lifetime=1.5),
        Damage(base=10),
        Shot(1 if velocity.x > 0 else -1),
        Tint(*YELLOW),
    )


def spawn_crate(place: Vec2, spin: float = 0) -> None:
    body = Body(rotates=True, spin=spin)
    esper.create_entity(Transform(*place), CRATE, body, Health(50), Crate(), Tint(*WOOD))
