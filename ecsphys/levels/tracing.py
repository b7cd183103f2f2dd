"""From the outline of an image to a `Shape`, for the back ends' sprites."""

from ..components import Shape, region
from ..components.options import ShapeOptions, checked_options
from ..components.outline import CrossingError, as_box, even_odd_pieces
from ..vector import Vec2


def shape_within(points: list[tuple[float, float]], options: ShapeOptions) -> Shape:
    """A box, a polygon, or for an outline that crosses itself a compound, filled even-odd."""
    try:
        polygon = Shape.polygon(points, **options)
    except CrossingError:
        # Simplifying a traced image can twist it. arcade's own test of a point is even-odd too.
        pieces = even_odd_pieces(_split([Vec2(float(x), float(y)) for x, y in points]))
        if not pieces:
            raise
        return Shape.compound(*map(Shape.polygon, pieces), **options)
    if box := as_box(points):
        centre, size = box
        moved = options.copy()
        moved["offset"] = checked_options(options)["offset"] + centre
        return Shape.box(*size, **moved)
    return polygon


def _split(ring: list[Vec2]) -> list[Vec2]:
    """Add a corner wherever the ring crosses itself.

    Each new x is snapped to an upright edge, or rounded, because the even-odd fill goes wrong on
    corners whose x differs only by a rounding error.
    """
    corners = [
        Vec2(next((a.x for a, b in edges if a.x == b.x), round(place.x, 12)), place.y)
        for *edges, place in region.crossings(ring)
    ]
    return region.split(ring, corners)
