"""`Camera` converts between a world's coordinates and the pixels of a pygame surface."""

import pygame

from .. import Physics, Vec2, checks
from ..drawing.camera import BaseCamera
from ..vector import Point


class Camera(BaseCamera):
    """Chooses the part of a world that a surface shows, upright whichever way the world's y points.

    `offset` is the world point at the surface's top left, or at its bottom left if y points up.
    `zoom` is the number of surface pixels for each world pixel.
    """

    def __init__(
        self, physics: Physics, surface: pygame.Surface, offset: Point = (0, 0), zoom: float = 1
    ) -> None:
        super().__init__(physics, offset, zoom)
        self.surface = surface

    @property
    def surface(self) -> pygame.Surface:
        """The surface that the camera draws on."""
        return self._surface

    @surface.setter
    def surface(self, value: pygame.Surface) -> None:
        self._surface = checks.instance("surface", value, pygame.Surface)

    @property
    def _size(self) -> Vec2:
        return Vec2(*self._surface.size)
