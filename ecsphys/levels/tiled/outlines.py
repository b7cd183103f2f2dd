"""The figure that a Tiled object draws, from its own (x, y) and before it is turned."""

from ..errors import LevelError
from ..fields import Fields
from ..figures import Figure, Kind, Point, capsule, ellipse, polyline, rectangle
from ..limits import MAX_OUTLINE_POINTS

SHAPE_FIELDS = ("polygon", "polyline", "ellipse", "capsule", "point", "text")
"""An object has at most one of these. With none it is a rectangle or a tile."""


def points_of(item: Fields) -> tuple[Point, ...]:
    """A polygon's or polyline's points. Other objects have none."""
    points = item.children("polygon") or item.children("polyline")
    if len(points) > MAX_OUTLINE_POINTS:
        raise LevelError(f"an outline has over {MAX_OUTLINE_POINTS} points; cut it into several")
    return tuple((point.number("x"), point.number("y")) for point in points)


def figure_of(item: Fields) -> Figure | None:
    """Return an object's figure, or None for a point, a text or anything else with no extent."""
    if item.flag("point") or "text" in item:
        return None
    if "polygon" in item or "polyline" in item:
        points = points_of(item)
        if len(set(points)) < 2:
            return None
        return Figure(Kind.POLYGON, points) if "polygon" in item else polyline(points)
    width, height = item.number("width", 0), item.number("height", 0)
    if width == height == 0:
        return None
    if item.flag("ellipse"):
        return ellipse(width, height)
    return capsule(width, height) if item.flag("capsule") else rectangle(width, height)
