"""`Transform` and `Body`. A field is declared here and in `Detail`, by one name."""

import ctypes
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_SPEED, MAX_SPIN
from ..kernels.state.bodies import ASLEEP, RowRecord
from ..packing import offset_of
from ..vector import Point, Vec2
from .lock import LOCK
from .view import View, field, view

_BODY_START = offset_of(RowRecord, "detail.turn")


class Leverage(NamedTuple):
    """Where a rotating body's centroid is in the world, and its moment of inertia."""

    centroid: Vec2
    inertia: float


def _inertia(name: str, value: Any) -> float:
    return 0.0 if value is None else checks.positive(name, value, limit=checks.LARGEST**2)


def _torque(name: str, value: Any) -> float:
    return checks.number(name, value, checks.LARGEST**2)


@view
class Transform(View):
    """Where an entity is. Writing to it teleports, with no sweep, also for a static shape."""

    __slots__ = ()
    _span: ClassVar[slice] = slice(offset_of(RowRecord, "position"), _BODY_START)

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

    def to_world(self, point: Point) -> Vec2:
        """Where a point that is given in the entity's own frame is in the world."""
        return self.position + checks.point("point", point).rotated(self.angle)

    def to_local(self, point: Point) -> Vec2:
        """The reverse."""
        return (checks.point("point", point) - self.position).rotated(-self.angle)


@view
class Body(View):
    """Makes an entity move. Without one it is static."""

    __slots__ = ()
    _span: ClassVar[slice] = slice(_BODY_START, ctypes.sizeof(RowRecord))
    _sync_current_world: ClassVar[Callable[[], None]]
    """Set by the store, so that a body can be pushed off centre before its first step."""

    vx: float = field(checks.speed, "Pixels a second to the right.", default=0.0, plain=True)
    vy: float = field(checks.speed, "Pixels a second up.", default=0.0, plain=True)
    mass: float = field(
        checks.positive, "In any unit; only ratios count.", default=1.0, kw_only=True, plain=True
    )
    spin: float = field(
        checks.speed, "Radians a second counter-clockwise.", default=0.0, kw_only=True, vetted=True
    )
    gravity_scale: float = field(checks.speed, "Multiplies gravity.", default=1.0, kw_only=True)
    drag: float = field(
        checks.at_least_zero, "Scales velocity by exp(-drag * dt).", default=0.0, kw_only=True
    )
    kinematic: bool = field(
        checks.flag, "Pushes, and nothing affects it.", default=False, kw_only=True
    )
    align: bool = field(
        checks.flag,
        "Turns its up to the surface it stands on.",
        default=False,
        kw_only=True,
        vetted=True,
    )
    rotates: bool = field(
        checks.flag, "Contacts turn it.", default=False, kw_only=True, vetted=True
    )
    inertia: float | None = field(
        _inertia,
        "About the centroid. None follows the shape and the mass.",
        default=None,
        kw_only=True,
        vetted=True,
    )
    spin_drag: float = field(
        checks.at_least_zero, "As `drag`, for spin.", default=0.0, kw_only=True
    )
    bullet: bool = field(
        checks.flag, "Is swept against dynamic bodies too.", default=False, kw_only=True
    )
    can_sleep: bool = field(
        checks.flag, "Matters only with `Config.sleep`.", default=True, kw_only=True
    )
    _force_x: float = field(checks.number, "For the next step.", default=0.0, init=False)
    _force_y: float = field(checks.number, "For the next step.", default=0.0, init=False)
    _torque: float = field(_torque, "For the next step.", default=0.0, init=False)

    @property
    def velocity(self) -> Vec2:
        """`vx` and `vy` together."""
        return Vec2(self.vx, self.vy)

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self.vx, self.vy = checks.pair("Body.velocity", value, MAX_SPEED)

    @property
    def asleep(self) -> bool:
        """Whether it has come to rest, and nothing has disturbed it since."""
        with LOCK:
            if self._table is not None:
                self._table.owner.sync()
            return self._table is not None and bool(self._table.flags[self._row] & ASLEEP)

    def wake(self) -> None:
        """Wake it and all that sleeps with it, or else put off its sleep."""
        with LOCK:
            if (table := self._recovered_table()) is not None:
                table.wake(self._row)

    def apply_impulse(self, impulse: Point, point: Point | None = None) -> None:
        """Change its momentum at once. At a `point` in the world, it spins one that rotates."""
        push = checks.point("impulse", impulse, checks.LARGEST)
        with LOCK:
            torque, inertia = self._torque_of(push, point)
            if not self.kinematic:
                velocity = checks.pair(
                    "the velocity after that impulse", self.velocity + push / self.mass, MAX_SPEED
                )
                if torque:
                    self.spin += torque / inertia
                self.velocity = velocity

    def apply_force(self, force: Point, point: Point | None = None) -> None:
        """Push it through the next step. At a `point` in the world, it turns one that rotates."""
        push = checks.point("force", force, checks.LARGEST)
        with LOCK:
            torque = self._torque_of(push, point)[0]
            if not self.kinematic:
                total = self._force_x + push.x, self._force_y + push.y
                total = checks.pair("the total force", total, checks.LARGEST)
                if torque:
                    self.apply_torque(torque)
                self._force_x, self._force_y = total

    def apply_torque(self, torque: float) -> None:
        """Turn it counter-clockwise through the next step, if it rotates."""
        torque = _torque("torque", torque)
        with LOCK:
            if self.rotates and not self.kinematic:
                self._torque = _torque("the total torque", self._torque + torque)

    def _torque_of(self, push: Vec2, point: Point | None) -> tuple[float, float]:
        """r × push, and the inertia that it acts on."""
        at = None if point is None else checks.point("point", point)
        if at is None or not self.rotates:
            return 0.0, 1.0
        Body._sync_current_world() if self._table is None else self._table.owner.sync()
        if self._table is None:
            raise ValueError(
                "this Body is on no entity with a Transform in a world with ecsphys's systems, "
                "so it has no place to be pushed at; add it to one first, or leave out the point"
            )
        centroid, inertia = self._table.owner.leverage(self._row)
        return (at - centroid).perpendicular().dot(push), inertia

    def _vet(self, values: tuple[Any, ...]) -> None:
        if values[_ROTATES] and values[_ALIGN]:
            raise ValueError(
                "a Body can't have both rotates=True and align=True, since each sets its angle; "
                "keep one"
            )
        if values[_ROTATES] and abs(values[_SPIN]) > MAX_SPIN:
            raise LimitError(
                f"Body.spin would be {values[_SPIN]:g}, past the limit for a body that rotates; "
                f"keep it within ±{MAX_SPIN:g}"
            )

    def _vet_attached(self, values: tuple[Any, ...]) -> None:
        if values[_ROTATES] and self._table is not None:
            self._table.owner.prepare_to_rotate(self._row, values[_INERTIA])


_SPIN, _ALIGN, _ROTATES, _INERTIA = map(
    Body._declared.index, ("spin", "align", "rotates", "inertia")
)
"""Where those fields are among a body's stored values."""
