"""Paints the island, and keeps that picture in step with its `PixelMap`."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from ecsphys import PixelMap, Vec2
from ecsphys.viewer import Pen, Picture

from .island import SEA_LEVEL

SOIL, DEEP_SOIL, GRASS, SAND = (150, 104, 68), (92, 62, 54), (104, 184, 82), (226, 200, 140)
HOLLOW, SOOT = (74, 50, 44), (40, 26, 24)


def _blend(under: NDArray[np.float64], color: tuple[int, ...], share: ArrayLike) -> None:
    under += (color - under) * np.clip(share, 0, 1)[..., None]


def _stretched(values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.float64]:
    for size in shape:
        places = np.linspace(0, len(values) - 1.001, size)
        before, share = places.astype(int), (places % 1)[:, None]
        values = (values[before] * (1 - share) + values[before + 1] * share).T
    return values


def _grown(mask: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
    for _ in range(2):
        padded = np.pad(mask, ((reach, reach), (0, 0)), "edge")
        mask = sliding_window_view(padded, 2 * reach + 1, axis=0).max(axis=2).T
    return mask


def _painted(solid: NDArray[np.bool_]) -> NDArray[np.float64]:
    rows, columns = np.indices(solid.shape)
    depth = rows - np.maximum.accumulate(np.where(solid, 0, rows), axis=0)
    height, dice = len(solid) - rows, np.random.default_rng(1)
    colors = np.zeros((*solid.shape, 3)) + SOIL
    _blend(colors, DEEP_SOIL, (330 - height) / 330)
    strata = np.sin((height + 14 * np.sin(columns / 70) + 5 * np.sin(columns / 23)) / 7)
    grain = _stretched(dice.random((len(solid) // 4, solid.shape[1] // 6)), solid.shape)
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
        solid = ground.pixels > 0
        self._colors = np.clip(_painted(solid), 0, 255)
        self._front, self._behind = np.full((2, *solid.shape, 4), 255, np.uint8)
        self._front[..., :3], self._behind[..., :3] = self._colors, HOLLOW
        inner = ~_grown(~_grown(solid[::4, ::4], 7), 14)
        self._behind[..., 3] = _stretched(inner, solid.shape) * 237

    def scorch(self, place: Vec2, radius: float) -> None:
        """Darken the rim of a crater."""
        reach, x, y = int(radius) + 10, int(place.x), self._ground.rows - int(place.y)
        near = tuple(slice(max(at - reach, 0), max(at + reach, 0)) for at in (y, x))
        rows, columns = (
            np.arange(n)[each] for n, each in zip(self._front.shape, near, strict=False)
        )
        depth = reach - np.hypot(rows[:, None] - y, columns - x)
        _blend(self._colors[near], SOOT, np.clip(depth / 10, 0, 1) * 0.67)
        self._front[near][..., :3] = self._colors[near]

    def draw(self, pen: Pen) -> None:
        ground = self._ground
        if self._revision != ground.revision:
            front, behind = self._front.view(np.uint32), self._behind.view(np.uint32)
            pixels = np.where(ground.pixels[..., None] > 127, front, behind)
            self._picture, self._revision = Picture(pixels.view(np.uint8)), ground.revision
        pen.image(self._picture, (0, 0), (ground.columns, ground.rows))
