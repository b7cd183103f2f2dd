"""`ShapeRenderer` and `DebugOverlay` draw a world with pygame."""

import abc

import pygame

from .. import Physics, checks
from ..drawing import DebugMarks, FillMarks, View
from ..drawing.marks import Marks
from .camera import Camera
from .canvas import paint


class Drawer(abc.ABC):
    """Adds `draw` to a class that has a `marks` method."""

    _physics: Physics

    @abc.abstractmethod
    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """Return the marks to draw in one frame, for the part of the world in `view`."""

    def draw(self, target: pygame.Surface | Camera, fraction: float | None = None) -> None:
        """Draw the world's shapes through a `Camera`, or on a surface with no offset or zoom.

        With a `fraction` from 0 to 1, such as `FixedStep.fraction`, shapes are drawn that far
        through the latest step. By default they are drawn where they are now.
        """
        if isinstance(target, pygame.Surface):
            target = Camera(self._physics, target)
        elif not isinstance(target, Camera):
            raise TypeError(
                "target must be a pygame.Surface or an ecsphys.pygame.Camera, "
                f"not {checks.shown(target)}"
            )
        paint(target.surface, target.project(self.marks(target.view(), fraction)))


class ShapeRenderer(FillMarks, Drawer):
    """Fills every shape and tile map of a world.

    An entity with no `Tint` takes `sensor_color` if it is a sensor, or else `tile_color` if it is a
    tile map, `color` if it has a `Body`, and `static_color` if not. A colour is (r, g, b) or (r, g,
    b, a), each from 0 to 255.

    `spokes=True` draws a spoke on each round body, to show it turning. `dim_sleepers=True` darkens
    sleeping bodies.
    """


class DebugOverlay(DebugMarks, Drawer):
    """Draws the grid's cells, outlines, contacts, tile borders and joints of a world.

    The switches `cells`, `shapes`, `contacts`, `borders` and `joints` choose what is drawn. They
    are also attributes, and may be changed at any time.
    """
