"""What a stage is made of, wherever it comes from."""

import dataclasses
import enum
from pathlib import Path
from typing import NamedTuple

import esper

from ecsphys import Body, Level, Shape, Transform, Vec2

TILE = 64
"""Every map is scaled to cells of this size, so that one set of speeds suits them all."""

SOLID, HERO, LADDER, PICKUP, HAZARD, LOOP_LEFT, LOOP_RIGHT = 1, 2, 4, 8, 16, 32, 64
"""Collision layers."""


class Role(enum.Enum):
    SOLID = enum.auto()
    ONE_WAY = enum.auto()
    MOVER = enum.auto()
    CRATE = enum.auto()
    LADDER = enum.auto()
    COIN = enum.auto()
    HAZARD = enum.auto()
    SCENERY = enum.auto()
    BELT = enum.auto()
    ICE = enum.auto()
    LOOP = enum.auto()
    ROPE = enum.auto()


@dataclasses.dataclass
class Coin:
    points: int = 1


@dataclasses.dataclass
class Patrol:
    """Goes to and fro between two places."""

    behind: Vec2
    ahead: Vec2
    speed: float


@dataclasses.dataclass
class Crate:
    home: Vec2
    """Where it comes back to if it falls out of the stage."""


class Picture(NamedTuple):
    """For an entity that the map has no sprite for: one of arcade's tile images, side by side."""

    name: str
    width: float = TILE
    """Of one copy."""
    copies: int = 1
    rise: float = 0.0
    """From the `Transform` up to the image's centre."""
    rows: int = 1


@dataclasses.dataclass
class Stage:
    name: str
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top."""
    roles: dict[int, Role] = dataclasses.field(default_factory=dict)
    """Of every entity in it."""
    start: Vec2 | None = None
    """Where the hero's feet go, if the stage says."""
    level: Level | None = None
    path: Path | None = None
    scale: float = 1.0
    caves: list[tuple[float, float, float, float]] = dataclasses.field(default_factory=list)
    """Boxes, given like `bounds`, that have rock behind them instead of sky."""
    playground: Vec2 | None = None
    """Its bottom left corner, if the stage has one."""

    def add(self, role: Role, place: Vec2, *components: object) -> int:
        entity = esper.create_entity(Transform(*place), *components)
        self.roles[entity] = role
        return entity

    def add_crate(self, foot: Vec2, size: float = 52) -> int:
        home = foot + Vec2(0, size / 2)
        parts = Shape.box(size, size), Body(mass=0.6), Crate(home), Picture("boxCrate_double", size)
        return self.add(Role.CRATE, home, *parts)

    def add_planks(self, top: Vec2, copies: int) -> int:
        """A one-way floor, by the middle of its top."""
        shape = Shape.box(copies * TILE, 18, offset=(0, -9), one_way=True)
        return self.add(Role.ONE_WAY, top, shape, Picture("bridgeB", TILE, copies, -TILE / 2))

    def set_moving(self, entity: int, patrol: Patrol) -> None:
        self.roles[entity] = Role.MOVER
        esper.add_component(entity, Body(kinematic=True))
        esper.add_component(entity, patrol)
