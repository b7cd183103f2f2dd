"""The one conversion between a file's pixels, y down, and the world's."""

import math
from dataclasses import dataclass
from typing import ClassVar

from ..vector import Vec2
from .errors import LevelError
from .figures import Point
from .limits import MAX_NUMBER


@dataclass(frozen=True, slots=True)
class Frame:
    """Converts a file's pixels to those of a world whose y points up."""

    y_down: ClassVar[bool] = False

    size: Point
    """The map's size in the file's pixels."""
    scale: float
    offset: Point
    """Where the map's corner of least x and y is in the world."""

    def to_world(self, point: Point) -> Vec2:
        x = point[0] * self.scale + self.offset[0]
        y = self._flipped(point[1]) * self.scale + self.offset[1]
        if not (abs(x) <= MAX_NUMBER and abs(y) <= MAX_NUMBER):
            raise LevelError(
                f"({x:g}, {y:g}) is past the world's limit of ±{MAX_NUMBER:g}; "
                "move it, or lower the scale or the offset"
            )
        return Vec2(x, y)

    def to_file(self, point: Point) -> Point:
        x, y = point[0] - self.offset[0], point[1] - self.offset[1]
        return x / self.scale, self._flipped(y / self.scale)

    def _flipped(self, y: float) -> float:
        return y if self.y_down else self.size[1] - y

    def angle(self, degrees: float) -> float:
        """The world's angle for an editor's, which is clockwise on the screen."""
        radians = math.radians(math.remainder(degrees, 360))
        return (radians if self.y_down else -radians) or 0.0

    def scaled(self, size: Point) -> Vec2:
        return Vec2(abs(size[0]) * self.scale, abs(size[1]) * self.scale)


class DownFrame(Frame):
    """Converts a file's pixels to those of a world whose y points down, as the file's does."""

    __slots__ = ()
    y_down = True


def frame_for(size: Point, scale: float, offset: Point, y_down: bool) -> Frame:
    return (DownFrame if y_down else Frame)(size, scale, offset)
