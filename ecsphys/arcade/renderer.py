"""`ShapeRenderer`."""

from ..drawing import FillMarks
from .canvas import Drawer


class ShapeRenderer(FillMarks, Drawer):
    """Fills every shape and tile map of a world, in one draw call.

    An entity with no `Tint` takes `sensor_color` if it is a sensor, or else `tile_color` if it is
    a map, `color` if it has a `Body`, and `static_color` if not.
    """
