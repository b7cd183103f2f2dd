"""`Transform` and `Body`.

Each field that is declared here is also in the kernels' `Row` or `Detail`. In `Detail` it has the
same name.
"""

import ctypes
import math
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from .. import checks
from ..errors import LimitError
from ..kernels.base.limits import MAX_SPEED, MAX_SPIN
from ..kernels.state.bodies import ASLEEP, GOALS, HAS_CENTER, HAS_GOAL, USED, RowRecord
from ..packing import offset_of
from ..vector import Point, Vec2
from .lock import LOCK
from .view import View, composite, field, view

_BODY_START = offset_of(RowRecord, "detail.turn")


class Leverage(NamedTuple):
    """Where a body and its centroid are in the world, and its mass and inertia with its parts'."""

    position: Vec2
    centroid: Vec2
    mass: float
    inertia: float


def _inertia(name: str, value: Any) -> float:
    return 0.0 if value is None else checks.positive(name, value, limit=checks.LARGEST**2)


def _optional(name: str, value: Any) -> float:
    return 0.0 if value is None else checks.positive(name, value)


def _mass(name: str, value: Any) -> float:
    """It is a function of its own so that the attribute stays the one that `Body` defines."""
    return checks.positive(name, value)


def _torque(name: str, value: Any) -> float:
    return checks.number(name, value, checks.LARGEST**2)


@view
class Transform(View):
    """An entity's position and angle in the world.

    Assigning a position teleports the entity, with no sweep along the way. Static shapes can be
    moved like this too.
    """

    __slots__ = ()
    _span: ClassVar[slice] = slice(offset_of(RowRecord, "position"), _BODY_START)

    x: float = field(
        checks.coordinate,
        "The entity's position along the x axis, in pixels to the right.",
        default=0.0,
        teleports=True,
    )
    y: float = field(
        checks.coordinate,
        "The entity's position along the y axis, in pixels up, or down with `Config.y_down`.",
        default=0.0,
        teleports=True,
    )
    angle: float = field(
        checks.number,
        "The entity's angle, in radians counter-clockwise. With `Config.y_down`, a positive angle "
        "is clockwise on the screen.",
        default=0.0,
    )

    @property
    def position(self) -> Vec2:
        """The entity's position `(x, y)` in pixels, as a `Vec2`. Assigning it teleports."""
        return Vec2(self.x, self.y)

    @position.setter
    def position(self, value: Point) -> None:
        self.x, self.y = checks.pair("Transform.position", value)

    def to_world(self, point: Point) -> Vec2:
        """Convert a point from the entity's local coordinates to world coordinates."""
        return self.position + checks.point("point", point).rotated(self.angle)

    def to_local(self, point: Point) -> Vec2:
        """Convert a point from world coordinates to the entity's local coordinates."""
        return (checks.point("point", point) - self.position).rotated(-self.angle)


@view
class Body(View):
    """Gives an entity a velocity and a mass, so that it moves. An entity without one is static."""

    __slots__ = ()
    _span: ClassVar[slice] = slice(_BODY_START, ctypes.sizeof(RowRecord))
    _current_store: ClassVar[Callable[[], Any]]
    """Gives the current world's store, so that a body can be pushed before its first step.

    The store sets it.
    """

    vx: float = field(
        checks.speed,
        "The body's velocity along the x axis, in pixels a second to the right.",
        default=0.0,
        plain=True,
    )
    vy: float = field(
        checks.speed,
        "The body's velocity along the y axis, in pixels a second up, or down with "
        "`Config.y_down`.",
        default=0.0,
        plain=True,
    )
    mass: float = field(
        _mass,
        "The body's own mass, in any unit. It must be more than 0, and the default is 1. In a "
        "collision, only the ratio of the masses matters. Assigning it ends a `density`.",
        default=1.0,
        kw_only=True,
    )
    spin: float = field(
        checks.speed,
        "The body's angular velocity, in radians a second counter-clockwise. With "
        "`Config.y_down`, a positive spin is clockwise on the screen.",
        default=0.0,
        kw_only=True,
        vetted=True,
    )
    gravity_scale: float = field(
        checks.speed,
        "The factor by which the world's gravity is multiplied for this body. The default is 1.",
        default=1.0,
        kw_only=True,
    )
    drag: float = field(
        checks.at_least_zero,
        "How quickly the body slows: each step multiplies its velocity by `exp(-drag × dt)`. The "
        "default is 0.",
        default=0.0,
        kw_only=True,
    )
    kinematic: bool = field(
        checks.flag,
        "If true, the body pushes dynamic bodies, and is unaffected by gravity, drag, forces and "
        "contacts. The default is False.",
        default=False,
        kw_only=True,
    )
    align: bool = field(
        checks.flag,
        "If true, the body is turned so that its up matches the normal of the surface that it "
        "stands on. It can't be combined with `rotates`. The default is False.",
        default=False,
        kw_only=True,
        vetted=True,
    )
    rotates: bool = field(
        checks.flag,
        "If true, contacts, joints and torques turn the body. The default is False.",
        default=False,
        kw_only=True,
        vetted=True,
    )
    inertia: float | None = field(
        _inertia,
        "The body's moment of inertia about its centroid. With None, the default, it is worked "
        "out from the shape and the mass.",
        default=None,
        kw_only=True,
        vetted=True,
    )
    spin_drag: float = field(
        checks.at_least_zero,
        "How quickly the body's spin slows: each step multiplies `spin` by "
        "`exp(-spin_drag × dt)`. The default is 0.",
        default=0.0,
        kw_only=True,
    )
    bullet: bool = field(
        checks.flag,
        "If true, the body's bounces are timed within the step, as those of a body that rotates "
        "are. Every body is swept, with or without this. The default is False.",
        default=False,
        kw_only=True,
    )
    can_sleep: bool = field(
        checks.flag,
        "If false, the body and all the bodies that it touches stay awake. It matters only with "
        "`Config.sleep`. The default is True.",
        default=True,
        kw_only=True,
    )
    density: float | None = field(
        _optional,
        "The mass of each square pixel. If it is set, `mass` follows the area of the body's shape "
        "and of its solid parts. The default is None.",
        default=None,
        kw_only=True,
    )
    max_speed: float | None = field(
        _optional,
        "The speed, in pixels a second, that the body is held to in each step. A kinematic body "
        "ignores it. The default is None.",
        default=None,
        kw_only=True,
    )
    center_of_mass: Point | None = composite(default=None, kw_only=True)
    _force_x: float = field(
        checks.number, "The next step's force along x.", default=0.0, init=False
    )
    _force_y: float = field(
        checks.number, "The next step's force along y.", default=0.0, init=False
    )
    _torque: float = field(_torque, "The next step's torque.", default=0.0, init=False)
    _given: int = field(
        lambda name, value: checks.whole(name, value) & ~(GOALS << USED) & 255,
        "Which of the fields below are set.",
        default=0,
        init=False,
    )
    _center_x: float = field(checks.coordinate, "Of the centre of mass.", default=0.0, init=False)
    _center_y: float = field(checks.coordinate, "Of the centre of mass.", default=0.0, init=False)
    _goal_x: float = field(checks.coordinate, "Where it is to be.", default=0.0, init=False)
    _goal_y: float = field(checks.coordinate, "Where it is to be.", default=0.0, init=False)
    _goal_angle: float = field(checks.number, "How it is to stand.", default=0.0, init=False)

    def _own(self, name: str) -> Any:
        return _read_mass(self) if name == "mass" else super()._own(name)

    def _store(self) -> Any:
        """The store that has this body or may be about to, or None. The caller holds the lock."""
        return Body._current_store() if self._table is None else self._table.owner

    def _settled_mass(self) -> float:
        if self.density:
            with LOCK:
                if (store := self._store()) is not None:
                    store.settle()
        return float(_read_mass(self))

    def _set_mass(self, value: float) -> None:
        value = _mass("Body.mass", value)
        with LOCK:
            if self.density or value != _read_mass(self):
                self.density = None
                _write_mass(self, value)

    def _center(self) -> Vec2 | None:
        return Vec2(self._center_x, self._center_y) if self._given & HAS_CENTER else None

    def _set_center(self, value: Point | None) -> None:
        x, y = (0.0, 0.0) if value is None else checks.pair("Body.center_of_mass", value)
        with LOCK:
            self._center_x, self._center_y = x, y
            self._given = self._given & ~HAS_CENTER | HAS_CENTER * (value is not None)

    @property
    def total_mass(self) -> float:
        """The body's `mass` with that of its children, which is what contacts and forces act on."""
        with LOCK:
            store = self._store()
            if store is not None and store.has_children():
                store.settle()
                if self._table is not None:
                    return float(store.tables.masses[self._row])
            return self.mass

    @property
    def velocity(self) -> Vec2:
        """The body's velocity `(vx, vy)` in pixels a second, as a `Vec2`. It can be assigned."""
        return Vec2(self.vx, self.vy)

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self.vx, self.vy = checks.pair("Body.velocity", value, MAX_SPEED)

    @property
    def asleep(self) -> bool:
        """Whether the body is asleep: it has come to rest, and nothing has disturbed it since.

        Bodies sleep only with `Config(sleep=True)`.
        """
        with LOCK:
            if self._table is not None:
                self._table.owner.sync()
            return self._table is not None and bool(self._table.flags[self._row] & ASLEEP)

    def wake(self) -> None:
        """Wake the body and those that sleep with it. If it is awake, delay its sleep."""
        with LOCK:
            if (table := self._recovered_table()) is not None:
                table.wake(self._row)

    def velocity_at(self, point: Point) -> Vec2:
        """Return the velocity of the body at `point`, in world coordinates, with its spin."""
        at = checks.point("point", point)
        with LOCK:
            position, centroid, _, _ = self._leverage("so it has no points")
            pivot = centroid if self.rotates and not self.kinematic else position
            return self.velocity + (at - pivot).perpendicular() * self.spin

    def move_to(self, position: Point, angle: float | None = None) -> None:
        """Give a kinematic body the velocity and spin that take it there in the next step.

        It turns the shorter way round. Unlike a teleport, the move pushes and carries other bodies.
        The body keeps that velocity and spin afterwards, until they are set again.
        """
        goal = checks.point("position", position)
        angle = None if angle is None else checks.number("angle", angle)
        with LOCK:
            if not self.kinematic:
                raise ValueError(
                    "move_to is for a Body with kinematic=True; pull any other with a TargetJoint, "
                    "or teleport it by its Transform"
                )
            self._leverage("so it can't be moved")
            store = self._store()
            here, dt = store.transforms[self._row], store.parts.pipeline.likely_dt()
            velocity = checks.pair(
                "the velocity of that move", (goal - here.position) / dt, MAX_SPEED
            )
            if angle is not None:
                self.spin = math.remainder(angle - here.angle, math.tau) / dt
            self.velocity, self._goal_x, self._goal_y = velocity, goal.x, goal.y
            self._goal_angle = angle or 0.0
            self._given = self._given & ~GOALS | (HAS_GOAL if angle is None else GOALS)

    def apply_impulse(self, impulse: Point, point: Point | None = None) -> None:
        """Change the body's momentum by `impulse` at once.

        The impulse acts at `point`, in world coordinates, or else at the centroid. Off centre, it
        also spins a body that rotates. A kinematic body ignores it.
        """
        push = checks.point("impulse", impulse, checks.LARGEST)
        with LOCK:
            torque, inertia = self._torque_of(push, point)
            if not self.kinematic:
                velocity = checks.pair(
                    "the velocity after that impulse",
                    self.velocity + push / self.total_mass,
                    MAX_SPEED,
                )
                if torque:
                    self.spin += torque / inertia
                self.velocity = velocity

    def apply_force(self, force: Point, point: Point | None = None) -> None:
        """Apply a force to the body throughout the next step, on top of any other forces.

        The force acts at `point`, in world coordinates, or else at the centroid. Off centre, it
        also turns a body that rotates. A kinematic body ignores it.
        """
        x, y = checks.pair("force", force, checks.LARGEST)
        with LOCK:
            torque = 0.0 if point is None else self._torque_of(Vec2(x, y), point)[0]
            if not self.kinematic:
                total = self._force_x + x, self._force_y + y
                total = checks.pair("the total force", total, checks.LARGEST)
                if torque:
                    self.apply_torque(torque)
                self._force_x, self._force_y = total

    def apply_torque(self, torque: float) -> None:
        """Apply a torque to the body throughout the next step, counter-clockwise if positive.

        It does nothing unless the body has `rotates=True` and isn't kinematic.
        """
        torque = _torque("torque", torque)
        with LOCK:
            if self.rotates and not self.kinematic:
                self._torque = _torque("the total torque", self._torque + torque)

    def _torque_of(self, push: Vec2, point: Point | None) -> tuple[float, float]:
        """The torque r × push of a push at `point`, and the moment of inertia that it acts on."""
        at = None if point is None else checks.point("point", point)
        if at is None or not self.rotates:
            return 0.0, 1.0
        _, centroid, _, inertia = self._leverage(
            "so it has no place to be pushed at", ", or leave out the point"
        )
        return ((at - centroid).perpendicular().dot(push), inertia) if inertia else (0.0, 1.0)

    def _leverage(self, lack: str, or_else: str = "") -> Leverage:
        if (store := self._store()) is not None:
            store.sync()
        if self._table is None:
            raise ValueError(
                "this Body is on no entity with a Transform in a world with ecsphys's systems, "
                f"{lack}; add it to one first{or_else}"
            )
        found: Leverage = self._table.owner.leverage(self._row)
        return found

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
"""The indices of these four fields among a body's stored values."""

_stored_mass = vars(Body)["mass"]
_read_mass, _write_mass = _stored_mass.fget, _stored_mass.fset
for _name, _attribute in {
    "mass": property(Body._settled_mass, Body._set_mass, doc=_stored_mass.__doc__),
    "center_of_mass": property(
        Body._center,
        Body._set_center,
        doc="The point that the body turns about, in its own frame. With None, the default, it is "
        "worked out from the shape and the children.",
    ),
}.items():
    setattr(Body, _name, _attribute)
