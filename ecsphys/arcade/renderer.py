"""`ShapeRenderer` draws a world's shapes, filled, with arcade."""

from ..drawing import FillMarks
from .canvas import Drawer


class ShapeRenderer(FillMarks, Drawer):
    """Fills every shape and tile map of a world, in one draw call.

    An entity with no `Tint` takes `sensor_color` if it is a sensor, or else `tile_color` if it is a
    tile map, `color` if it has a `Body`, and `static_color` if not. A colour is (r, g, b) or (r, g,
    b, a), each from 0 to 255.

    `spokes=True` draws a spoke on each round body, to show it turning. `dim_sleepers=True` darkens
    sleeping bodies.
    """
