"""The picture behind the fight: a city at dusk, and the roof's bricks and girders."""

import random

import numpy as np

from ecsphys import Tile, Vec2
from ecsphys.viewer import Sketch

from ..backdrop import sky
from .arena import CELL, SIZE, roof

ZENITH, HORIZON = (24, 26, 66), (170, 92, 124)
BRICK, MORTAR, COPING, GIRDER = (112, 70, 76), (82, 52, 64), (176, 170, 190), (140, 151, 176)
_ROWS = (((84, 58, 106), 150, 270), ((50, 42, 84), 70, 190))
"""The colour of each row of towers, and their least and greatest heights."""


def scenery() -> Sketch:
    chance, sketch = random.Random(2), sky(SIZE, HORIZON, ZENITH)
    for _ in range(70):
        star = chance.uniform(0, SIZE.x), chance.uniform(SIZE.y / 2, SIZE.y)
        sketch.box(star, (1, 1), (255, 255, 255, chance.randint(90, 230)))
    sketch.disc((524, SIZE.y - 114), 24, (244, 228, 204))
    for color, least, most in _ROWS:
        left = -10
        while left < SIZE.x:
            width, height = chance.randint(3, 6) * 12 + 6, chance.randint(least, most)
            sketch.box((left, 0), (width, height), color)
            for x in range(left + 7, left + width - 8, 12):
                for y in range(height - 16, 0, -16):
                    if chance.random() < 0.16:
                        sketch.box((x, y), (4, 6), (255, 200, 130, 60))
            left += width + chance.randint(2, 14)
    _paint_roof(sketch)
    return sketch


def _paint_roof(sketch: Sketch) -> None:
    tilemap, half = roof(), CELL // 2
    for column, row in np.ndindex(tilemap.columns, tilemap.rows):
        top = Vec2(column, row + 1) * CELL
        if tilemap[column, row] == Tile.ONE_WAY:
            sketch.box(top - (0, 3), (CELL, 3), COPING)
            sketch.path([top - (0, 3), top - (-half, 9), top - (-CELL, 3)], GIRDER, 2)
            sketch.box(top - (0, 11), (CELL, 2), GIRDER)
        elif tilemap[column, row] == Tile.FULL:
            sketch.box(top - (0, CELL), (CELL, CELL), BRICK)
            for down, joint in ((0, 4), (half, 4 + half)):
                sketch.box(top - (0, down + 1), (CELL, 1), MORTAR)
                sketch.box(top - (-joint, down + half), (1, half), MORTAR)
            if tilemap[column, row + 1] == Tile.EMPTY:
                sketch.box(top - (0, 5), (CELL, 5), COPING)
