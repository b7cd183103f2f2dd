"""`Transform` and `Body`.

Copying them in and out of the arrays would cost more than the whole step. So while one is attached
to an entity that the plugin knows, it is a view of that entity's row. Before and after, it holds
its values in a list.
"""

from collections.abc import Callable
from typing import Any, Protocol

from .. import checks
from ..kernels.tolerances import MAX_SPEED
from ..vector import Point, Vec2
from .base import Component

TRANSFORM_FIELDS = ("x", "y", "angle")
BODY_FIELDS = ("vx", "vy", "mass", "spin", "gravity_scale", "drag", "kinematic", "align")
FIELDS = TRANSFORM_FIELDS + BODY_FIELDS


class Columns(Protocol):
    """The arrays behind attached views."""

    columns: list[Any]
    """One for each of `FIELDS`, indexed by row."""

    def write(self, row: int, column: int, value: Any) -> None:
        """Set a field that other data depends on."""


class View(Component):
    __slots__ = ("_row", "_table")
    _table: Columns | None
    _row: Any  # the row's index, or the values themselves


def _field(label: str, check: Callable[[str, Any], Any], doc: str, *, plain: bool = False) -> Any:
    name = label.partition(".")[2]
    column = FIELDS.index(name)
    own = column if name in TRANSFORM_FIELDS else BODY_FIELDS.index(name)

    def read(self: View) -> Any:
        table = self._table
        return self._row[own] if table is None else table.columns[column][self._row]

    def write(self: View, value: Any) -> None:
        table = self._table
        if table is None:
            self._row[own] = check(label, value)
        elif plain:
            table.columns[column][self._row] = check(label, value)
        else:
            table.write(self._row, column, check(label, value))

    return property(read, write, doc=doc)


class Transform(View):
    """Where an entity is. Writing to it teleports, with no sweep, also for a static shape."""

    __slots__ = ()
    __match_args__ = ("x", "y", "angle")
    _names = TRANSFORM_FIELDS

    x: float = _field("Transform.x", checks.coordinate, "Pixels to the right.")
    y: float = _field("Transform.y", checks.coordinate, "Pixels up.")
    angle: float = _field("Transform.angle", checks.number, "Radians counter-clockwise.")

    def __init__(self, x: float = 0.0, y: float = 0.0, angle: float = 0.0) -> None:
        self._table = None
        self._row = [
            checks.coordinate("Transform.x", x),
            checks.coordinate("Transform.y", y),
            checks.number("Transform.angle", angle),
        ]

    @property
    def position(self) -> Vec2:
        """`x` and `y` together."""
        return Vec2(self.x, self.y)

    @position.setter
    def position(self, value: Point) -> None:
        self.x, self.y = checks.pair("Transform.position", value)


class Body(View):
    """Makes an entity move. Without one it is static. Contacts don't spin a body."""

    __slots__ = ()
    __match_args__ = ("vx", "vy")
    _names = BODY_FIELDS

    vx: float = _field("Body.vx", checks.speed, "Pixels a second to the right.", plain=True)
    vy: float = _field("Body.vy", checks.speed, "Pixels a second up.", plain=True)
    mass: float = _field(
        "Body.mass", checks.positive, "In any unit; only ratios count.", plain=True
    )
    spin: float = _field("Body.spin", checks.speed, "Radians a second counter-clockwise.")
    gravity_scale: float = _field("Body.gravity_scale", checks.speed, "Multiplies gravity.")
    drag: float = _field("Body.drag", checks.at_least_zero, "Scales velocity by exp(-drag * dt).")
    kinematic: bool = _field("Body.kinematic", checks.flag, "Pushes, and nothing affects it.")
    align: bool = _field("Body.align", checks.flag, "Turns its up to the surface it stands on.")

    def __init__(
        self,
        vx: float = 0.0,
        vy: float = 0.0,
        *,
        mass: float = 1.0,
        spin: float = 0.0,
        gravity_scale: float = 1.0,
        drag: float = 0.0,
        kinematic: bool = False,
        align: bool = False,
    ) -> None:
        self._table = None
        self._row = [
            checks.speed("Body.vx", vx),
            checks.speed("Body.vy", vy),
            checks.positive("Body.mass", mass),
            checks.speed("Body.spin", spin),
            checks.speed("Body.gravity_scale", gravity_scale),
            checks.at_least_zero("Body.drag", drag),
            checks.flag("Body.kinematic", kinematic),
            checks.flag("Body.align", align),
        ]

    @property
    def velocity(self) -> Vec2:
        """`vx` and `vy` together."""
        return Vec2(self.vx, self.vy)

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self.vx, self.vy = checks.pair("Body.velocity", value, MAX_SPEED)
