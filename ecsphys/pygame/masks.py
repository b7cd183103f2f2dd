"""`shape_from_mask` traces a pygame mask or image to make a `Shape`."""

from typing import Unpack

import pygame

from .. import Shape, checks
from ..components.options import ShapeOptions


def shape_from_mask(
    pixels: pygame.Mask | pygame.Surface,
    *,
    tolerance: float = 1.0,
    y_down: bool | None = None,
    **options: Unpack[ShapeOptions],
) -> Shape:
    """Return a `Shape` that covers the set pixels of a mask, or the opaque pixels of an image.

    The shape is measured from the image's centre, and keeps its holes and islands. To save corners,
    its outline may stray by up to `tolerance` pixels. It is upright in the current world, unless
    `y_down` says which way y points. `options` are those of `Shape`.
    """
    mask = pygame.mask.from_surface(pixels) if isinstance(pixels, pygame.Surface) else pixels
    if not isinstance(mask, pygame.Mask):
        raise TypeError(
            f"pixels must be a pygame.Mask or a Surface, not {checks.shown(mask)}; "
            "for a sprite, pass sprite.image"
        )
    solid = pygame.surfarray.array_red(mask.to_surface()).T > 0
    return Shape.from_pixels(solid, tolerance=tolerance, y_down=y_down, **options)
