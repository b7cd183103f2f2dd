"""The base of each camera, which converts between a world's coordinates and a picture's pixels."""

import abc
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import Physics, Vec2, checks
from .extent import extent_of
from .marks import Marks, moved
from .view import View

Point = Sequence[float] | NDArray[Any]

_MOST_ZOOM = 1e6
_ROOM = 0.05
"""The share of the picture that `fit` leaves free on each side."""


class BaseCamera(abc.ABC):
    def __init__(self, physics: Physics, offset: Point, zoom: float) -> None:
        self._physics = checks.instance("physics", physics, Physics)
        self._y_down, self.offset, self.zoom = physics.config.y_down, offset, zoom

    @property
    @abc.abstractmethod
    def _size(self) -> Vec2: ...

    @property
    def offset(self) -> Vec2:
        """The world point at the picture's top left, or at its bottom left if y points up."""
        return self._offset

    @offset.setter
    def offset(self, value: Point) -> None:
        self._offset = checks.point("offset", value, checks.LARGEST)

    @property
    def zoom(self) -> float:
        """The number of screen pixels for each world pixel. A value over 1 magnifies."""
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        self._zoom = checks.positive("zoom", value, 1 / _MOST_ZOOM, _MOST_ZOOM)

    def look_at(self, point: Point) -> None:
        """Set `offset` so that a point of the world is in the middle of the picture."""
        self.offset = checks.point("point", point) - self._size / (2 * self._zoom)

    def fit(self) -> None:
        """Set `zoom` and `offset` so that the whole world is in view, with some room round it."""
        self.fit_box(*extent_of(self._physics), self._size * (1 - 2 * _ROOM))

    def fit_box(self, low: complex, high: complex, room: Vec2) -> None:
        """Centre a box, given by its corners as x + yj, and zoom until it fills `room` pixels."""
        size, middle = high - low, (low + high) / 2
        taken = max(size.real / max(room.x, 1), size.imag / max(room.y, 1))
        self.zoom = 1 / min(max(taken, 1 / _MOST_ZOOM), _MOST_ZOOM)
        self.offset = Vec2(middle.real, middle.imag) - self._size / (2 * self._zoom)

    def to_screen(self, point: Point) -> Vec2:
        """Convert a point in the world to pixels from the picture's top left."""
        return Vec2(*self._on_screen(*checks.pair("point", point)))

    def to_world(self, pixel: Point) -> Vec2:
        """Convert a pixel of the picture, such as the mouse's position, to a point in the world."""
        x, y = checks.pair("pixel", pixel)
        return self._offset + Vec2(x, y if self._y_down else self._size.y - y) / self._zoom

    def __repr__(self) -> str:
        return f"<Camera at {tuple(self._offset)}, zoom {self._zoom:g}>"

    def _on_screen(self, x: float, y: float) -> tuple[float, float]:
        x, y = (x - self._offset.x) * self._zoom, (y - self._offset.y) * self._zoom
        return x, y if self._y_down else self._size.y - y

    def project(self, marks: Marks) -> Marks:
        """Return a copy of some marks, in the picture's pixels."""
        marks = moved(marks, -complex(*self._offset))
        points = marks["points"] * self._zoom
        marks["points"] = points if self._y_down else points.conjugate() + 1j * self._size.y
        marks["radius"] *= np.where(marks["radius"] < 0, 1, self._zoom)
        return marks

    def view(self) -> View:
        """Return the part of the world that is shown, for a renderer's `marks`."""
        width, height = (max(round(side), 1) for side in self._size)
        matrix = np.diag([2 * self._zoom / width, 2 * self._zoom / height, 1, 1])
        matrix[:2, 3] = -1 - matrix.diagonal()[:2] * self._offset
        if self._y_down:
            matrix[1] *= -1
        return View.through(matrix, width, height)


class AreaCamera(BaseCamera):
    """Shows a world in an area of a window, upright whichever way the world's y points.

    `size` is the area's width and height, and `corner` is its top left, in the window's pixels.
    """

    def __init__(self, physics: Physics, size: Point, corner: Point = (0, 0)) -> None:
        self.size, self.corner = checks.point("size", size), checks.point("corner", corner)
        super().__init__(physics, (0, 0), 1)

    @property
    def _size(self) -> Vec2:
        return self.size

    @property
    def center(self) -> Vec2:
        """The point of the world that is in the middle of the area."""
        return self.offset + self.size / (2 * self.zoom)
