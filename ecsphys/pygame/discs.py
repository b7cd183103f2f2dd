"""Smooth images of small discs and rings, which are quicker to copy than to draw."""

import functools
import math

import numpy as np
import pygame

STEPS = 4
"""Sizes are counted in this many steps to a pixel."""


@functools.lru_cache(maxsize=512)
def _white(radius: int, stroke: int) -> pygame.Surface:
    half = math.ceil((radius + stroke / 2) / STEPS + 0.5)
    centres = np.arange(-half, half) + 0.5
    outside = np.hypot(centres[:, None], centres) - radius / STEPS
    cover = stroke / STEPS / 2 + 0.5 - np.abs(outside) if stroke else 0.5 - outside
    pixels = np.full((2 * half, 2 * half, 4), 255, np.uint8)
    # The four pixels round a speck's centre keep it from vanishing.
    pixels[..., 3] = np.clip(cover, 0.25 if half == 1 else 0, 1) * 255
    return pygame.image.frombytes(pixels.tobytes(), pixels.shape[:2], "BGRA")  # type: ignore[arg-type, unused-ignore]


@functools.lru_cache(maxsize=1024)
def disc(radius: int, stroke: int, color: int) -> pygame.Surface:
    """Return a square image of a disc, or of a ring if `stroke` isn't 0. Its side is even.

    `radius` and `stroke` are in `STEPS` to a pixel, and `color` is packed.
    """
    image = _white(radius, stroke).copy()
    image.fill(tuple(color.to_bytes(4, "little")), special_flags=pygame.BLEND_RGBA_MULT)
    return image
