"""Makes components from a sprite."""

import math
from typing import Unpack

import arcade

from .. import checks
from ..components import Shape, Transform
from ..components.options import ShapeOptions, checked_options
from ..components.outline import CrossingError, as_box, even_odd_pieces
from ..vector import Vec2


def shape_from_sprite(sprite: arcade.BasicSprite, **options: Unpack[ShapeOptions]) -> Shape:
    """A sprite's hit box, scaled and flipped as it is now, about its centre and before turning.

    It takes `Shape`'s options. Pair it with `transform_from_sprite`, which has the angle.
    """
    hit_box = checks.instance("sprite", sprite, arcade.BasicSprite).hit_box
    offset = checked_options(options)["offset"]
    across, up = hit_box.scale
    points = [(x * across, y * up) for x, y in hit_box.points]
    try:
        outline = _filled(points, options)
    except ValueError as error:
        raise type(error)(
            f"the sprite's hit box {checks.shown(points)} is no use as a shape ({error}); "
            "set sprite.hit_box, or give the entity a Shape.box"
        ) from None
    if box := as_box(points):
        centre, size = box
        options["offset"] = offset + centre
        return Shape.box(*size, **options)
    return outline


def _filled(points: list[tuple[float, float]], options: ShapeOptions) -> Shape:
    try:
        return Shape.polygon(points, **options)
    except CrossingError:
        # Simplifying a traced image can twist it. arcade's own test of a point is even-odd too.
        pieces = even_odd_pieces([Vec2(float(x), float(y)) for x, y in points])
        if not pieces:
            raise
        return Shape.compound(*map(Shape.polygon, pieces), **options)


def transform_from_sprite(sprite: arcade.BasicSprite) -> Transform:
    """A sprite's place, with its clockwise degrees as counter-clockwise radians."""
    x, y = checks.instance("sprite", sprite, arcade.BasicSprite).position
    degrees = sprite.angle if isinstance(sprite, arcade.Sprite) else 0.0
    return Transform(x, y, 0.0 - math.radians(degrees))
