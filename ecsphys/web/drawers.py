"""`ShapeRenderer`, `DebugOverlay` and `Camera`, for an HTML canvas."""

import abc
from typing import Any

from .. import Physics, Vec2, checks
from ..drawing import DebugMarks, FillMarks, View
from ..drawing.camera import BaseCamera
from ..drawing.marks import Marks
from ..vector import Point
from .canvas import paint


class Camera(BaseCamera):
    """Chooses the part of a world that a canvas shows, upright whichever way the world's y points.

    `offset` is the world point at the canvas's top left, or at its bottom left if y points up.
    `zoom` is the number of canvas pixels for each world pixel.
    """

    def __init__(
        self, physics: Physics, canvas: Any, offset: Point = (0, 0), zoom: float = 1
    ) -> None:
        if not hasattr(canvas, "getContext"):
            raise TypeError(f"canvas must be an HTML canvas element, not {checks.shown(canvas)}")
        super().__init__(physics, offset, zoom)
        self.canvas = canvas

    @property
    def _size(self) -> Vec2:
        return Vec2(self.canvas.width, self.canvas.height)


class Drawer(abc.ABC):
    """Adds `draw` to a class that has a `marks` method."""

    _physics: Physics

    @abc.abstractmethod
    def marks(self, view: View, fraction: float | None = None) -> Marks:
        """Return the marks to draw in one frame, for the part of the world in `view`."""

    def draw(self, target: Any, fraction: float | None = None) -> None:
        """Draw the world's shapes through a `Camera`, or on a canvas with no offset or zoom.

        With a `fraction` from 0 to 1, shapes are drawn that far through the latest step.
        """
        camera = target if isinstance(target, Camera) else Camera(self._physics, target)
        marks = camera.project(self.marks(camera.view(), fraction))
        paint(camera.canvas.getContext("2d"), marks)


class ShapeRenderer(FillMarks, Drawer):
    """Fills every shape and map of a world, with the options of arcade's and pygame's renderers."""


class DebugOverlay(DebugMarks, Drawer):
    """Draws the grid's cells, outlines, contacts, tile borders and joints of a world."""
