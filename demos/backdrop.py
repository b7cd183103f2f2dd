"""The sky, with clouds and hills that slide by more slowly than the stage."""

import math
import random

import arcade
import numpy as np
from PIL import Image, ImageDraw

from ecsphys import Vec2

from .scene import HEIGHT, WIDTH
from .view import Color

ZENITH: Color = (38, 92, 176)
HORIZON: Color = (138, 196, 226)
_RANGES: tuple[tuple[Color, float, float], ...] = (
    ((104, 160, 206), 0.12, 240),
    ((78, 140, 178), 0.25, 170),
    ((58, 122, 146), 0.42, 100),
)
"""The colour of each range of hills, its share of the camera's motion, and its lowest height."""
_RELIEF = 150
_CLOUD_SHARE, _CLOUD_DRIFT = 0.08, 7.0


def _sky() -> arcade.Texture:
    rows = np.linspace(ZENITH, HORIZON, 256).astype(np.uint8)
    return arcade.Texture(Image.fromarray(rows[:, None]).convert("RGBA"))


def _hills(color: Color, chance: random.Random) -> arcade.Texture:
    """A skyline of whole waves, so that its two ends join."""
    x = np.arange(WIDTH) * math.tau / WIDTH
    waves = sum(np.sin(n * x + chance.uniform(0, math.tau)) / n for n in (2, 3, 5))
    depths = np.arange(_RELIEF)[:, None] - (0.5 + waves / 2.2) * _RELIEF
    pixels = np.empty((_RELIEF, WIDTH, 4), np.uint8)
    pixels[..., :3], pixels[..., 3] = color, np.clip(depths, 0, 1) * 255
    return arcade.Texture(
        Image.fromarray(pixels), hit_box_algorithm=arcade.hitbox.algo_bounding_box
    )


def _cloud() -> arcade.Texture:
    image = Image.new("RGBA", (880, 320), (255, 255, 255, 0))
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((8, 180, 872, 312), 66, "white")
    for box in ((130, 90, 370, 310), (280, 8, 600, 310), (520, 110, 740, 310)):
        draw.ellipse(box, "white")
    return arcade.Texture(image.reduce(4), hit_box_algorithm=arcade.hitbox.algo_bounding_box)


class Backdrop:
    def __init__(self) -> None:
        chance = random.Random(4)
        self._camera = arcade.Camera2D()
        self._sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        sky = self._add(_sky())
        # Its edge texels blend with their neighbours in the atlas, so those stay off the screen.
        sky.size, sky.position = (3 * WIDTH, HEIGHT + 8), (WIDTH / 2, HEIGHT / 2)
        cloud = _cloud()
        self._clouds = [
            (self._add(cloud), Vec2(n * 270 + chance.uniform(0, 120), chance.uniform(440, 690)))
            for n in range(6)
        ]
        for sprite, _ in self._clouds:
            sprite.scale, sprite.alpha = chance.uniform(0.5, 1.0), chance.randint(50, 110)
        self._ranges = []
        for color, _, _ in _RANGES:
            texture, foot = (
                _hills(color, chance),
                arcade.SpriteSolidColor(WIDTH, 260, color=(*color, 255)),
            )
            self._sprites.append(foot)
            self._ranges.append((foot, self._add(texture), self._add(texture)))

    def _add(self, texture: arcade.Texture) -> arcade.Sprite:
        self._sprites.append(arcade.Sprite(texture))
        return self._sprites[-1]

    def draw(self, scrolled: Vec2, seconds: float) -> None:
        """`scrolled` is how far the camera is from the stage's bottom left corner."""
        for sprite, home in self._clouds:
            x, y = home - scrolled * _CLOUD_SHARE
            sprite.position = (x - _CLOUD_DRIFT * seconds) % (WIDTH + 340) - 170, y
        for (foot, first, second), (_, share, height) in zip(self._ranges, _RANGES, strict=True):
            x, y = round(-scrolled.x * share % WIDTH), round(min(height - scrolled.y * share, 250))
            foot.position = WIDTH / 2, y + 1 - foot.height / 2
            first.position = x - WIDTH / 2, y + _RELIEF / 2
            second.position = x + WIDTH / 2, y + _RELIEF / 2
        with self._camera.activate():
            self._sprites.draw()
