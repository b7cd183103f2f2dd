"""`Transform` and `Body`. A field is declared here and in the kernels' `Detail`, by one name."""

from .. import checks
from ..kernels.base.limits import MAX_SPEED
from ..vector import Point, Vec2
from .view import View, field, view


@view
class Transform(View):
    """Where an entity is. Writing to it teleports, with no sweep, also for a static shape."""

    __slots__ = ()

    x: float = field(checks.coordinate, "Pixels to the right.", default=0.0, teleports=True)
    y: float = field(checks.coordinate, "Pixels up.", default=0.0, teleports=True)
    angle: float = field(checks.number, "Radians counter-clockwise.", default=0.0)

    @property
    def position(self) -> Vec2:
        """`x` and `y` together."""
        return Vec2(self.x, self.y)

    @position.setter
    def position(self, value: Point) -> None:
        self.x, self.y = checks.pair("Transform.position", value)


@view
class Body(View):
    """Makes an entity move. Without one it is static. Contacts don't spin a body."""

    __slots__ = ()

    vx: float = field(checks.speed, "Pixels a second to the right.", default=0.0, plain=True)
    vy: float = field(checks.speed, "Pixels a second up.", default=0.0, plain=True)
    mass: float = field(
        checks.positive, "In any unit; only ratios count.", default=1.0, kw_only=True, plain=True
    )
    spin: float = field(
        checks.speed, "Radians a second counter-clockwise.", default=0.0, kw_only=True
    )
    gravity_scale: float = field(checks.speed, "Multiplies gravity.", default=1.0, kw_only=True)
    drag: float = field(
        checks.at_least_zero, "Scales velocity by exp(-drag * dt).", default=0.0, kw_only=True
    )
    kinematic: bool = field(
        checks.flag, "Pushes, and nothing affects it.", default=False, kw_only=True
    )
    align: bool = field(
        checks.flag, "Turns its up to the surface it stands on.", default=False, kw_only=True
    )

    @property
    def velocity(self) -> Vec2:
        """`vx` and `vy` together."""
        return Vec2(self.vx, self.vy)

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self.vx, self.vy = checks.pair("Body.velocity", value, MAX_SPEED)
