"""The table's layout. The origin is at the bottom, midway between the flippers."""

import dataclasses
import math

import esper

from ecsphys import Body, Shape, Tile, TileMap, Transform, Vec2

from .controls import Flipper, Plunger

LEFT, RIGHT, TOP = -240, 276, 602
WALL = 12
ARCH = (RIGHT - LEFT) / 3
SHOOTER_WALL, SHOOTER = 243, 261
"""The x of the wall beside the plunger's lane, and of the middle of that lane."""
PIVOT, FLIPPER_LENGTH, FLIPPER_TILT = Vec2(82, 72), 66, 0.5
FRICTION, BOUNCE = 0.1, 0.3
BUMPER_POINTS, SLINGSHOT_POINTS = 100, 10

BALL = Shape.circle(9, friction=FRICTION)
PLUNGER = Shape.box(26, 36, offset=(0, -12))
SERVE, MULTIBALL_HOLE = Vec2(SHOOTER, 84), Vec2(0, 580)
STEEP = {
    "s": Tile.STEEP_THIN_BL,
    "S": Tile.STEEP_THICK_BL,
    "z": Tile.STEEP_THIN_BR,
    "Z": Tile.STEEP_THICK_BR,
}


@dataclasses.dataclass
class Kicker:
    """A bumper or a slingshot's band. A ball leaves it at `speed` or more."""

    speed: float
    points: int
    glow: float = 0


@dataclasses.dataclass
class Lamp:
    """A switch that a ball lights, and that stays lit."""

    lit: bool = False


class Target(Lamp):
    pass


class Rollover(Lamp):
    pass


class Drain:
    pass


class Ball:
    pass


def add_ball(place: Vec2, vx: float = 0, vy: float = 0) -> int:
    body = Body(vx, vy, rotates=True, drag=0.08, spin_drag=0.5)
    return esper.create_entity(Transform(*place), BALL, body, Ball())


def add_flipper(side: int) -> Flipper:
    """`side` is -1 for the left and 1 for the right."""
    tip = -side * FLIPPER_LENGTH
    shape = Shape.compound(
        Shape.circle(9),
        Shape.polygon([(0, 9), (0, -9), (tip, -5), (tip, 5)]),
        Shape.circle(5, offset=(tip, 0)),
        friction=0.6,
        bounce=0.15,
    )
    flipper = Flipper(down=side * FLIPPER_TILT, up=-side * FLIPPER_TILT)
    at = Transform(side * PIVOT.x, PIVOT.y, flipper.down)
    esper.create_entity(at, shape, Body(kinematic=True), flipper)
    return flipper


def add_plunger() -> Plunger:
    plunger = Plunger(rest=SERVE.y - 16)
    at = Transform(SHOOTER, plunger.rest)
    esper.create_entity(at, PLUNGER, Body(kinematic=True), plunger)
    return plunger


def add_playfield() -> None:
    _add_cabinet()
    for side in (-1, 1):
        _add_inlane(side)
        _add_slingshot(side)
        for y in (431, 469):
            target = Shape.capsule(5, 32, friction=FRICTION, bounce=0.5)
            esper.create_entity(Transform(side * 159, y), target, Target())
    _add_tiles(-200, 410, 40, "( {")
    _add_tiles(160, 410, 40, ") }")
    _add_tiles(-240, 260, 36, "s S }")
    _add_tiles(204, 260, 36, "z Z {")
    for x in (-66, -22, 22, 66):
        _add_tiles(x - 6, 518, 6, "() ## ## ## ## {}")
    for x in (-44, 0, 44):
        esper.create_entity(Transform(x, 536), Shape.circle(6, sensor=True), Rollover())
    for x, y in ((-58, 452), (58, 452), (0, 378)):
        bumper = Shape.circle(25, friction=FRICTION)
        esper.create_entity(Transform(x, y), bumper, Kicker(speed=520, points=BUMPER_POINTS))


def _add_cabinet() -> None:
    width, middle = RIGHT - LEFT, (LEFT + RIGHT) / 2
    _add_tiles(LEFT, TOP - ARCH, ARCH, "P.Q")
    _add_solid(Shape.box(width, WALL, offset=(middle, TOP + WALL / 2)))
    for x in (LEFT - WALL / 2, RIGHT + WALL / 2):
        _add_solid(Shape.box(WALL, TOP + WALL, offset=(x, (TOP + WALL) / 2)))
    _add_solid(Shape.segment((SHOOTER_WALL, 3), (SHOOTER_WALL, 420), 3))
    gate = Shape.segment((0, 0), (44, 0), 2, one_way=True, friction=FRICTION)
    esper.create_entity(Transform(SHOOTER_WALL, 420, 0.75), gate)
    for side in (-1, 1):
        _add_solid(Shape.polygon([(side * 240, 0), (side * 240, 84), (side * 70, 0)]))
    esper.create_entity(Transform(0, -30), Shape.box(2 * PIVOT.x, 20, sensor=True), Drain())


def _add_inlane(side: int) -> None:
    """A rail that runs flush into the lowered flipper."""
    end = PIVOT + Vec2(4, 5).rotated(FLIPPER_TILT)
    bend = Vec2(206, end.y + (206 - end.x) * math.tan(FLIPPER_TILT))
    top, bend, end = _on_side(side, (206, 232), bend, end)
    _add_solid(Shape.compound(Shape.segment(top, bend, 4), Shape.segment(bend, end, 4)))


def _add_slingshot(side: int) -> None:
    _add_solid(Shape.polygon(_on_side(side, (172, 236), (172, 164), (120, 135))))
    top, bottom = _on_side(side, (169, 234), (120, 139))
    band = Shape.segment(top, bottom, 4, friction=FRICTION)
    esper.create_entity(Transform(), band, Kicker(speed=430, points=SLINGSHOT_POINTS))


def _on_side(side: int, *points: tuple[float, float]) -> list[Vec2]:
    return [Vec2(side * x, y) for x, y in points]


def _add_solid(shape: Shape) -> None:
    esper.create_entity(Transform(), shape.replace(friction=FRICTION, bounce=BOUNCE))


def _add_tiles(x: float, y: float, size: float, rows: str) -> None:
    """`rows` has a word for each row, from the top."""
    text = rows.replace(" ", "\n")
    tiles = TileMap.from_text(text, size, STEEP, friction=FRICTION, bounce=BOUNCE)
    esper.create_entity(Transform(x, y), tiles)
