"""Paints the island, and keeps that picture in step with its `PixelMap`."""

import arcade
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageFilter

from ecsphys import PixelMap, Vec2

from .island import SEA_LEVEL

SOIL, DEEP_SOIL, GRASS, SAND = (150, 104, 68), (92, 62, 54), (104, 184, 82), (226, 200, 140)
HOLLOW = (74, 50, 44, 255)


def _blend(under: NDArray[np.float64], color: tuple[int, ...], share: ArrayLike) -> None:
    under += (color - under) * np.clip(share, 0, 1)[..., None]


def _painted(solid: NDArray[np.bool_]) -> NDArray[np.float64]:
    rows, columns = np.indices(solid.shape)
    depth = rows - np.maximum.accumulate(np.where(solid, 0, rows), axis=0)
    height, dice = len(solid) - rows, np.random.default_rng(1)
    colors = np.zeros((*solid.shape, 3)) + SOIL
    _blend(colors, DEEP_SOIL, (330 - height) / 330)
    strata = np.sin((height + 14 * np.sin(columns / 70) + 5 * np.sin(columns / 23)) / 7)
    specks = Image.fromarray(
        dice.integers(0, 256, (len(solid) // 4, solid.shape[1] // 6), np.uint8)
    )
    grain = np.asarray(specks.resize(solid.shape[::-1], Image.Resampling.BICUBIC)) / 255
    colors *= (0.93 + 0.07 * (strata > 0.4) + 0.1 * grain + 0.18 * (grain > 0.93))[..., None]
    air = rows - np.maximum.accumulate(np.where(solid, rows, 0), axis=0)
    lit = np.take_along_axis(air, rows - depth, axis=0) > 80  # and so not in a cave
    _blend(colors, SAND, np.clip(12 - depth, 0, 1) * lit * (height < SEA_LEVEL + 40))
    _blend(
        colors,
        GRASS,
        np.clip(8 + 5 * grain - depth, 0, 1) * lit * np.clip((height - SEA_LEVEL - 15) / 20, 0, 1),
    )
    return colors


class Scenery:
    """What has been dug away shows as sky, or deep down as a dark hollow."""

    def __init__(self, ground: PixelMap) -> None:
        self._ground, self._revision = ground, -1
        self._colors = _painted(ground.pixels > 0)
        closed = Image.fromarray(ground.pixels).reduce(4).filter(ImageFilter.MaxFilter(15))
        closed = closed.filter(ImageFilter.MinFilter(29)).resize(
            ground.pixels.shape[::-1], Image.Resampling.BICUBIC
        )
        self._behind = Image.new("RGBA", closed.size, HOLLOW)
        self._behind.putalpha(Image.fromarray(np.uint8(np.asarray(closed) * 0.93)))
        self._picture = Image.fromarray(np.uint8(np.clip(self._colors, 0, 255))).convert("RGBA")
        self._texture = arcade.Texture(
            self._behind.copy(),
            hit_box_algorithm=arcade.hitbox.algo_bounding_box,
            hash=f"island {ground.revision}",
        )
        atlas = arcade.DefaultTextureAtlas((ground.columns + 8, ground.rows + 8))
        self._sprites: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(atlas=atlas)
        self._sprites.append(arcade.Sprite(self._texture, 1, ground.columns / 2, ground.rows / 2))

    def scorch(self, place: Vec2, radius: float) -> None:
        """Darken the rim of a crater."""
        reach = int(radius) + 10
        left, top = int(place.x) - reach, self._ground.rows - int(place.y) - reach
        y, x = np.ogrid[-reach:reach, -reach:reach]
        soot = np.uint8(np.clip((reach - np.hypot(x, y)) / 10, 0, 1) * 170)
        self._picture.paste((40, 26, 24, 255), (left, top), Image.fromarray(soot))

    def draw(self) -> None:
        if self._revision != self._ground.revision:
            self._revision = self._ground.revision
            mask = Image.fromarray(self._ground.pixels)
            self._texture.image.paste(Image.composite(self._picture, self._behind, mask))
            assert self._sprites.atlas is not None
            self._sprites.atlas.update_texture_image(self._texture)
        self._sprites.draw()
