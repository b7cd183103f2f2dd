"""The one conversion between a file's pixels, y down, and the world's, y up."""

from dataclasses import dataclass

from ..vector import Vec2
from .errors import LevelError
from .figures import Point
from .limits import MAX_NUMBER


@dataclass(frozen=True, slots=True)
class Frame:
    size: Point
    """The map's size in the file's pixels."""
    scale: float
    offset: Point
    """Where the map's bottom left corner is in the world."""

    def to_world(self, point: Point) -> Vec2:
        x = point[0] * self.scale + self.offset[0]
        y = (self.size[1] - point[1]) * self.scale + self.offset[1]
        if not (abs(x) <= MAX_NUMBER and abs(y) <= MAX_NUMBER):
            raise LevelError(
                f"({x:g}, {y:g}) is past the world's limit of ±{MAX_NUMBER:g}; "
                "move it, or lower the scale or the offset"
            )
        return Vec2(x, y)

    def to_file(self, point: Point) -> Point:
        x, y = point[0] - self.offset[0], point[1] - self.offset[1]
        return x / self.scale, self.size[1] - y / self.scale

    def scaled(self, size: Point) -> Vec2:
        return Vec2(abs(size[0]) * self.scale, abs(size[1]) * self.scale)
