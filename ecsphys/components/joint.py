"""`Joint`, and the settings that several kinds of joint have."""

import ctypes
import math
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol

import esper

from .. import checks
from ..kernels.base.limits import MAX_COORDINATE, MAX_LOAD
from ..kernels.base.memory import Vec
from ..kernels.state.joints import JointRecord
from ..vector import Point, Vec2
from .base import Recorded, plain, write_stored
from .drives import Motor, Spring, cap
from .lock import LOCK
from .motion import Body, Transform

Limits = tuple[float, float]

_RUNNING: dict[str, float] = {
    **dict.fromkeys(("framed", "broken", "stirred", "local_axis"), 1.001),
    **dict.fromkeys(("local_a", "local_b", "anchor_a"), 4 * MAX_COORDINATE),
    **dict.fromkeys(("length", "last_length", "last_change", "motor_lag"), checks.LARGEST**2),
    **dict.fromkeys(("rest_angle", "unchanged"), checks.LARGEST**2),
    **dict.fromkeys(("point_force", "first_lock", "second_lock", "spring_force"), MAX_LOAD),
    **dict.fromkeys(("motor_force", "lower_force", "upper_force", "reaction", "torque"), MAX_LOAD),
    **dict.fromkeys(("point_swerve", "axis_swerves"), MAX_LOAD),
}
"""The record's fields that steps write, with the largest magnitude of each.

They are stored as well as the joint's arguments.
"""
_ENDS = slice(*(getattr(JointRecord, name).offset for name in ("a", "collide")))


class Pose(NamedTuple):
    anchor_a: Vec2
    anchor_b: Vec2
    value: float


class Home(Protocol):
    """What a joint needs from the world that holds it, or once held it."""

    def holds(self, entity: int, joint: "Joint") -> bool: ...
    def reload(self, entity: int) -> None: ...
    def check_motor(self, entity: int) -> None: ...
    def locate(self, entity: int, joint: "Joint") -> Pose | None: ...
    def move_anchors(self, entity: int, joint: "Joint") -> None: ...


class Setting(NamedTuple):
    """How one of a joint's attributes is read from its record and written to it."""

    read: Callable[[JointRecord], Any]
    fields: Callable[[str, Any], dict[str, Any]]
    """Turns a label for errors and a value into the record's fields. It raises for a bad value."""


def vec2(vector: Vec) -> Vec2:
    return Vec2(vector.x + 0.0, vector.y + 0.0)


def _as_read(field: Any) -> Any:
    """A point is read back with no negative zero. Storing it so makes a copy exact."""
    return Vec(*vec2(field)) if isinstance(field, Vec) else field


def _unless_infinite(value: float) -> float | None:
    return None if value == math.inf else value


def _or_infinite(value: float | None) -> float:
    return math.inf if value is None else value


def _limits(label: str, value: Any) -> dict[str, Any]:
    if value is None:
        return {"limited": False, "lower": -math.inf, "upper": math.inf}
    try:
        lower, upper = value
    except (TypeError, ValueError):
        shown = checks.shown(value)
        raise TypeError(f"{label} must be (lower, upper) or None, not {shown}") from None
    lower = lower if _is(lower, -math.inf) else checks.coordinate(f"{label}'s lower", lower)
    upper = upper if _is(upper, math.inf) else checks.coordinate(f"{label}'s upper", upper)
    if lower > upper:
        raise ValueError(f"{label} is ({lower:g}, {upper:g}); put the lower limit first")
    return {"limited": True, "lower": lower, "upper": upper}


def _is(value: Any, infinity: float) -> bool:
    return isinstance(value, float) and value == infinity


def _motor(label: str, value: Any) -> dict[str, Any]:
    motor = Motor(0, 0) if value is None else checks.instance(label, value, Motor)
    return {
        "has_motor": value is not None,
        "motor_speed": motor.speed,
        "motor_cap": motor.max_force,
    }


def _spring(label: str, value: Any) -> dict[str, Any]:
    spring = Spring(0) if value is None else checks.instance(label, value, Spring)
    return {
        "has_spring": value is not None,
        "hertz": spring.hertz,
        "damping": spring.damping,
        "rest": spring.rest,
        "spring_cap": _or_infinite(spring.max_force),
    }


def _read_spring(record: JointRecord) -> Spring | None:
    most = _unless_infinite(record.spring_cap)
    found = Spring(record.hertz, record.damping, rest=record.rest, max_force=most)
    return found if record.has_spring else None


def capped(field: str) -> Setting:
    return Setting(
        lambda record: _unless_infinite(getattr(record, field)),
        lambda label, value: {field: _or_infinite(cap(label, value))},
    )


LIMITS = Setting(lambda r: (r.lower, r.upper) if r.limited else None, _limits)
MOTOR = Setting(lambda r: Motor(r.motor_speed, r.motor_cap) if r.has_motor else None, _motor)
SPRING = Setting(_read_spring, _spring)
_COLLIDE = Setting(lambda r: r.collide, lambda label, value: {"collide": checks.flag(label, value)})


class setting(property):
    """An attribute that can be assigned during play. A new value wakes the joint's ends."""

    def __init__(self, kept: Setting, doc: str) -> None:
        def write(joint: "Joint", value: Any) -> None:
            joint._assign(kept.fields(joint._label(self.name), value))

        def write_motor(joint: "Joint", value: Any) -> None:
            """A controller changes the speeds of all its motors in every step."""
            record = joint._record
            if (
                type(value) is not Motor
                or not record.has_motor
                or value.max_force != record.motor_cap
            ):
                write(joint, value)
            elif value.speed != record.motor_speed:
                record.stirred, record.motor_speed = True, value.speed

        writer = write_motor if kept is MOTOR else write
        super().__init__(lambda joint: kept.read(joint._record), writer)
        self.kept, self.__doc__ = kept, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name


def assignable(kept: Setting, doc: str) -> Any:
    return setting(kept, doc)


def _end(label: str, value: Any) -> int:
    if value is None:
        return -1
    try:
        return checks.count(label, value, (1 << 63) - 1)
    except TypeError:
        raise TypeError(
            f"{label} must be an entity's id, or None for the world, not {checks.shown(value)}"
        ) from None


class Joint(Recorded):
    """The base class of the joints, each of which ties two ends, `a` and `b`, together.

    An end is an entity, or None for the world. A joint's angles, speeds and limits describe `b`
    relative to `a`, measured from their starting pose.
    """

    __slots__ = ("_had_ends", "_home", "_warned")
    _record_type = JointRecord
    _kind: ClassVar[int]
    _has_anchors: ClassVar[bool] = True
    _had_ends: bool
    """Whether both ends have existed. If so, a missing end breaks the joint and is no error."""
    _home: "tuple[weakref.ref[Home], int]"
    _warned: bool

    collide: bool = assignable(
        _COLLIDE, "Whether the joint's two ends collide with each other. By default they don't."
    )
    break_force: float | None = assignable(
        capped("break_force"),
        "The joint breaks if its `force` exceeds this value. None, the default, means no limit. "
        "On a `GearJoint` or an `AngleJoint` it is a torque.",
    )

    break_torque: float | None = assignable(
        capped("break_torque"),
        "The joint breaks if the magnitude of its `torque` exceeds this value. None, the default, "
        "means no limit.",
    )

    def __init__(self) -> None:
        raise TypeError("Joint is only a base class; make a RevoluteJoint or another of its kinds")

    def _build(self, a: Any, b: Any, anchors: tuple[Any, Any], **settings: Any) -> None:
        """Check the arguments and make the record.

        Each key in `settings` names an assignable attribute, or else a field of the record.
        """
        record = JointRecord(self._kind, _end(self._label("a"), a), _end(self._label("b"), b))
        if record.a == record.b:
            same = "the world" if a is None else f"entity {a}"
            raise ValueError(f"{self._label()} joins {same} to itself; give it two different ends")
        record.anchor_a, record.anchor_b = (
            _as_read(Vec(*checks.pair(self._label("anchor"), each))) for each in anchors
        )
        record.ratio, record.lower, record.upper, record.stirred = 1.0, -math.inf, math.inf, True
        for name, value in settings.items():
            found = getattr(self._builtin, name, None)
            fields = {name: value}
            if isinstance(found, setting):
                fields = found.kept.fields(self._label(name), value)
            for field, stored in fields.items():
                setattr(record, field, _as_read(stored))
        ends = [end for end in (record.a, record.b) if end > 0]
        had_ends = all(esper.entity_exists(e) and esper.has_component(e, Transform) for e in ends)
        with LOCK:
            self._had_ends, self._warned = had_ends, False
            if home := self._held_by():
                home[0].reload(home[1])
            self._set_record(record)

    def _held_by(self) -> tuple[Home, int] | None:
        reference, entity = getattr(self, "_home", (lambda: None, 0))
        home = reference()
        return (home, entity) if home is not None and home.holds(entity, self) else None

    def _label(self, name: str = "") -> str:
        home, kind = self._held_by(), type(self).__name__
        return (f"entity {home[1]}'s {kind}" if home else kind) + (f".{name}" if name else "")

    def _assign(self, fields: dict[str, Any]) -> None:
        with LOCK:
            record = JointRecord.from_buffer_copy(self._record)
            for name, value in fields.items():
                setattr(record, name, _as_read(value))
            if bytes(record) != bytes(self._record):
                record.stirred = True
                if record.has_motor and not self._record.has_motor and (home := self._held_by()):
                    home[0].check_motor(home[1])
                ctypes.memmove(self._address, ctypes.byref(record), ctypes.sizeof(record))

    def _pose(self) -> Pose:
        with LOCK:
            if self._held_by() is None and (store := Body._current_store()) is not None:
                store.sync()
            home = self._held_by()
            found = home[0].locate(home[1], self) if home else None
        return found or Pose(vec2(self._record.anchor_a), vec2(self._record.anchor_b), 0.0)

    @property
    def a(self) -> int | None:
        """The id of the joint's first entity, or None for the world."""
        return None if self._record.a < 0 else int(self._record.a)

    @property
    def b(self) -> int | None:
        """The id of the joint's second entity, or None for the world."""
        return None if self._record.b < 0 else int(self._record.b)

    @property
    def anchors(self) -> tuple[Vec2, Vec2]:
        """The points at which the joint is fixed to `a` and `b`, in current world coordinates.

        Assign two points to fix it there instead. Its length, axis and rest angle stay as they are.
        """
        return self._pose()[:2]

    @anchors.setter
    def anchors(self, value: tuple[Point, Point]) -> None:
        label = self._label("anchors")
        if not self._has_anchors:
            raise AttributeError(f"{label} can't be set: this kind of joint acts on whole bodies")
        try:
            first, second = value
        except (TypeError, ValueError):
            raise TypeError(f"{label} must be two points, not {checks.shown(value)}") from None
        start, end = (Vec(*checks.pair(label, each)) for each in (first, second))
        with LOCK:
            # Reading them syncs the world, which may refuse before anything has changed.
            if self.anchors == (vec2(start), vec2(end)):
                return
            self._assign(self._anchored(start, end))
            if self._record.framed and (home := self._held_by()):
                home[0].move_anchors(home[1], self)

    def _anchored(self, start: Vec, end: Vec) -> dict[str, Any]:
        """The fields for new anchors. A length that changes with them isn't being reeled."""
        return {"anchor_a": start, "anchor_b": end, "stirred": True, "last_length": 0.0}

    @property
    def reaction(self) -> Vec2:
        """The force that the joint applied to `b`, averaged over the latest step."""
        return vec2(self._record.reaction)

    @property
    def force(self) -> float:
        """The magnitude of the joint's `reaction`, its mean force on `b` over the latest step."""
        return self.reaction.length

    @property
    def torque(self) -> float:
        """The torque that the joint applied to `b` about the anchor, averaged over the latest step.

        A positive torque is counter-clockwise.
        """
        return float(self._record.torque) + 0.0

    @property
    def broken(self) -> bool:
        """Whether the joint has broken, because it was overloaded or lost one of its ends.

        A broken joint never acts again.
        """
        return bool(self._record.broken)

    def _state(self) -> dict[str, Any]:
        running = {name: getattr(self._record, name) for name in _RUNNING}
        state = super()._state() | {"running": {name: plain(v) for name, v in running.items()}}
        return {name: tuple(v) if isinstance(v, Vec2) else v for name, v in state.items()}

    def _restore(self, state: dict[str, Any]) -> None:
        running = state.pop("running")
        super()._restore(state)
        write_stored(self._record, self._label(), running, _RUNNING)
        if self._record.length < 0:
            raise ValueError(f"{self._label('length')} must be 0 or more")

    def _put_back(self, captured: Any) -> None:
        has_other_ends = captured and captured[_ENDS] != bytes(self._record)[_ENDS]
        if has_other_ends and (home := self._held_by()):
            home[0].reload(home[1])
        super()._put_back(captured)


def direction(label: str, value: Point) -> Vec:
    x, y = checks.pair(label, value)
    if x * x + y * y == 0.0:
        raise ValueError(f"{label} is ({x:g}, {y:g}), which has no direction; try (1, 0) or (0, 1)")
    return Vec(x, y)
