"""Makes a `Shape` and a `Transform` from an arcade sprite."""

import math
from typing import Unpack

import arcade

from .. import checks
from ..components import Shape, Transform
from ..components.options import ShapeOptions, checked_options
from ..components.shape import shape_within


def shape_from_sprite(sprite: arcade.BasicSprite, **options: Unpack[ShapeOptions]) -> Shape:
    """Return a sprite's hit box as a `Shape`, scaled and flipped as the sprite is now.

    The shape is in pixels from the sprite's centre, and is not rotated. Pair it with
    `transform_from_sprite`, which has the angle. `options` are those of `Shape`.
    """
    hit_box = checks.instance("sprite", sprite, arcade.BasicSprite).hit_box
    checked_options(options)
    across, up = hit_box.scale
    points = [(x * across, y * up) for x, y in hit_box.points]
    try:
        return shape_within(points, options)
    except ValueError as error:
        raise type(error)(
            f"the sprite's hit box {checks.shown(points)} is no use as a shape ({error}); "
            "set sprite.hit_box, or give the entity a Shape.box"
        ) from None


def transform_from_sprite(sprite: arcade.BasicSprite) -> Transform:
    """Return a `Transform` with a sprite's position and angle.

    arcade's clockwise degrees are converted to counter-clockwise radians.
    """
    x, y = checks.instance("sprite", sprite, arcade.BasicSprite).position
    degrees = sprite.angle if isinstance(sprite, arcade.Sprite) else 0.0
    return Transform(x, y, 0.0 - math.radians(degrees))
