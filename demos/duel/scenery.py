"""The picture behind the fight: a city at dusk, and the roof's bricks and girders."""

import random

import arcade
import numpy as np
from PIL import Image, ImageDraw

from ecsphys import Tile

from .arena import CELL, SIZE, roof

ZENITH, HORIZON = (24, 26, 66), (170, 92, 124)
BRICK, MORTAR, COPING, GIRDER = (112, 70, 76), (82, 52, 64), (176, 170, 190), (140, 151, 176)
_ROWS = (((84, 58, 106), 150, 270), ((50, 42, 84), 70, 190))
"""The colour of each row of towers, and their least and greatest heights."""


def scenery() -> arcade.Texture:
    chance, width, height = random.Random(2), int(SIZE.x), int(SIZE.y)
    rows = np.linspace(ZENITH, HORIZON, height).astype(np.uint8)
    image = Image.fromarray(rows[:, None]).resize((width, height))
    draw = ImageDraw.Draw(image, "RGBA")
    for _ in range(70):
        star = chance.randrange(width), chance.randrange(height // 2)
        draw.point(star, (255, 255, 255, chance.randint(90, 230)))
    draw.ellipse((500, 90, 548, 138), (244, 228, 204))
    for color, least, most in _ROWS:
        left = -10
        while left < width:
            right, top = left + chance.randint(3, 6) * 12 + 6, height - chance.randint(least, most)
            draw.rectangle((left, top, right, height), color)
            for x in range(left + 7, right - 8, 12):
                for y in range(top + 10, height, 16):
                    if chance.random() < 0.16:
                        draw.rectangle((x, y, x + 3, y + 5), (255, 200, 130, 60))
            left = right + chance.randint(2, 14)
    _paint_roof(draw, height)
    return arcade.Texture(image.convert("RGBA"), hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def _paint_roof(draw: ImageDraw.ImageDraw, height: int) -> None:
    tilemap, half = roof(), CELL // 2
    for column, row in np.ndindex(tilemap.columns, tilemap.rows):
        x, y = column * CELL, height - (row + 1) * CELL
        right = x + CELL - 1
        if tilemap[column, row] == Tile.ONE_WAY:
            draw.rectangle((x, y, right, y + 2), COPING)
            draw.line((x, y + 2, x + half, y + 9, right, y + 2), GIRDER, 2)
            draw.rectangle((x, y + 9, right, y + 10), GIRDER)
        elif tilemap[column, row] == Tile.FULL:
            draw.rectangle((x, y, right, y + CELL - 1), BRICK)
            for top, joint in ((y, x + 4), (y + half, x + 4 + half)):
                draw.line((x, top, right, top), MORTAR)
                draw.line((joint, top, joint, top + half - 1), MORTAR)
            if tilemap[column, row + 1] == Tile.EMPTY:
                draw.rectangle((x, y, right, y + 4), COPING)
