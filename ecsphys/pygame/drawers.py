"""`ShapeRenderer` and `DebugOverlay`."""

import abc

import pygame

from .. import Physics, checks
from ..drawing import DebugMarks, FillMarks, View
from ..drawing.marks import Marks
from .camera import Camera
from .canvas import paint


class Drawer(abc.ABC):
    """Gives `draw` to a class that has marks."""

    _physics: Physics

    @abc.abstractmethod
    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """What one frame shows."""

    def draw(self, target: pygame.Surface | Camera, fraction: float | None = None) -> None:
        """Draw through a `Camera`, or on a surface with no offset or zoom.

        With a `fraction`, shapes are placed that far through the latest step.
        """
        if isinstance(target, pygame.Surface):
            target = Camera(self._physics, target)
        elif not isinstance(target, Camera):
            raise TypeError(
                "target must be a pygame.Surface or an ecsphys.pygame.Camera, "
                f"not {checks.shown(target)}"
            )
        marks = self.marks(target._view(), fraction)
        paint(target.surface, marks, target._all_on_screen(marks["points"]), target.zoom)


class ShapeRenderer(FillMarks, Drawer):
    """Fills every shape and tile map of a world.

    An entity with no `Tint` takes `sensor_color` if it is a sensor, or else `tile_color` if it is
    a map, `color` if it has a `Body`, and `static_color` if not.
    """


class DebugOverlay(DebugMarks, Drawer):
    """Draws what the collision pipeline sees. Its switches may be changed at any time."""
