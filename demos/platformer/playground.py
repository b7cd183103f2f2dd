"""What lies to the right of both stages: a conveyor, ice, a loop, a shaft and a rope."""

from ecsphys import Shape, Vec2

from .loop import add_loop
from .rope import add_rope
from .things import HERO, LADDER, TILE, Picture, Role, Stage

COLUMNS, ROWS = 43, 13
BELT_SPEED = 140.0


def add_playground(stage: Stage) -> None:
    """Places here are in cells, from the stage's bottom right corner."""
    left, bottom, right, top = stage.bounds
    stage.bounds = left, bottom, right + COLUMNS * TILE, max(top, bottom + ROWS * TILE)
    corner = stage.playground = Vec2(right, bottom)

    def block(role: Role, image: str, columns: range, rows: range, speed: float = 0) -> None:
        size = Vec2(len(columns), len(rows)) * TILE
        shape = Shape.box(*size, friction=0.02 if role is Role.ICE else 0.5, surface_speed=speed)
        if role is Role.LADDER:
            shape = shape.replace(sensor=True, layer=LADDER, mask=HERO)
        middle = corner + Vec2(columns.start, rows.start) * TILE + size / 2
        stage.add(role, middle, shape, Picture(image, TILE, len(columns), rows=len(rows)))

    block(Role.SOLID, "grassMid", range(2), range(1))
    block(Role.BELT, "stoneCenter", range(2, 7), range(1), BELT_SPEED)
    block(Role.SOLID, "grassMid", range(7, 8), range(1))
    block(Role.ICE, "snowMid", range(8, 14), range(1))
    block(Role.SOLID, "grassMid", range(14, COLUMNS), range(1))
    add_loop(stage, corner + Vec2(19, 1) * TILE, 2.25 * TILE)
    block(Role.SOLID, "brickGrey", range(25, 26), range(3, 9))
    block(Role.SOLID, "brickGrey", range(28, 31), range(1, 7))
    block(Role.LADDER, "ladderMid", range(31, 32), range(1, 7))
    add_rope(stage, corner + Vec2(34.5, 12) * TILE, 4 * TILE)
    block(Role.SOLID, "brickGrey", range(33, 36), range(12, 13))
    block(Role.SOLID, "brickGrey", range(39, COLUMNS), range(1, 7))
