"""`Camera` converts between a world's coordinates and the pixels of a pygame surface."""

import numpy as np
import pygame

from .. import Physics, Vec2, checks
from ..drawing import View
from ..drawing.marks import Points
from ..vector import Point

_MOST_ZOOM = 1e6


class Camera:
    """Chooses the part of a world that a surface shows, upright whichever way the world's y points.

    `offset` is the world point at the surface's top left, or at its bottom left if y points up.
    `zoom` is the number of surface pixels for each world pixel.
    """

    def __init__(
        self, physics: Physics, surface: pygame.Surface, offset: Point = (0, 0), zoom: float = 1
    ) -> None:
        self._y_down = checks.instance("physics", physics, Physics).config.y_down
        self.surface, self.offset, self.zoom = surface, offset, zoom

    @property
    def surface(self) -> pygame.Surface:
        """The surface that the camera draws on."""
        return self._surface

    @surface.setter
    def surface(self, value: pygame.Surface) -> None:
        self._surface = checks.instance("surface", value, pygame.Surface)

    @property
    def offset(self) -> Vec2:
        """The world point at the surface's top left, or at its bottom left if y points up."""
        return self._offset

    @offset.setter
    def offset(self, value: Point) -> None:
        self._offset = checks.point("offset", value, checks.LARGEST)

    @property
    def zoom(self) -> float:
        """The number of surface pixels for each world pixel. A value over 1 magnifies."""
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        self._zoom = checks.positive("zoom", value, 1 / _MOST_ZOOM, _MOST_ZOOM)

    def look_at(self, point: Point) -> None:
        """Set `offset` so that a point of the world is in the middle of the surface."""
        self.offset = checks.point("point", point) - Vec2(*self._surface.size) / (2 * self._zoom)

    def to_screen(self, point: Point) -> Vec2:
        """Convert a point in the world to pixels from the surface's top left."""
        return Vec2(*self._on_screen(*checks.pair("point", point)))

    def to_world(self, pixel: Point) -> Vec2:
        """Convert a pixel of the surface, such as the mouse's position, to a point in the world."""
        x, y = checks.pair("pixel", pixel)
        return self._offset + Vec2(x, y if self._y_down else self._surface.height - y) / self._zoom

    def __repr__(self) -> str:
        return f"<Camera at {tuple(self._offset)}, zoom {self._zoom:g}>"

    def _on_screen(self, x: float, y: float) -> tuple[float, float]:
        x, y = (x - self._offset.x) * self._zoom, (y - self._offset.y) * self._zoom
        return x, y if self._y_down else self._surface.height - y

    def _all_on_screen(self, points: Points) -> Points:
        points = (points - complex(*self._offset)) * self._zoom
        return points if self._y_down else points.conjugate() + 1j * self._surface.height

    def _view(self) -> View:
        width, height = (max(side, 1) for side in self._surface.size)
        matrix = np.diag([2 * self._zoom / width, 2 * self._zoom / height, 1, 1])
        matrix[:2, 3] = -1 - matrix.diagonal()[:2] * self._offset
        if self._y_down:
            matrix[1] *= -1
        return View.through(matrix, width, height)
