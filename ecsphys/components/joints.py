"""The seven kinds of joint. Points and directions are in the world, as the ends stand at first."""

import math
from typing import Any

from .. import checks
from ..kernels.base.limits import MAX_COORDINATE, MAX_GEAR_RATIO
from ..kernels.base.memory import Vec
from ..kernels.state.joints import DISTANCE, GEAR, PRISMATIC, REVOLUTE, TARGET, WELD, WHEEL
from ..vector import Point, Vec2
from .drives import Motor, Spring
from .joint import (
    LIMITS,
    MOTOR,
    SPRING,
    Joint,
    Limits,
    Setting,
    assignable,
    capped,
    direction,
    vec2,
)

_SHARED = ("collide", "break_force", "break_torque")


def _shared(*values: Any) -> dict[str, Any]:
    return dict(zip(_SHARED, values, strict=True))


def _given(field: str, doc: str) -> Any:
    return property(lambda joint: vec2(getattr(joint._record, field)), doc=doc)


def _measured(doc: str) -> Any:
    return property(lambda joint: joint._pose().value, doc=doc)


_ANCHOR = _given("anchor_b", "As it was given. `anchors` says where it is now.")
_AXIS = _given("axis", "As it was given. It turns with `a`.")
_TRANSLATION = _measured("How far `b` has slid along the axis.")


class RevoluteJoint(Joint):
    """A hinge."""

    __slots__ = ()
    _kind, _names = REVOLUTE, ("a", "b", "anchor", "limits", "motor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    angle: float = _measured("How far `b` has turned on it. It counts whole turns too.")
    limits: Limits | None = assignable(LIMITS, "The least and the greatest angle.")
    motor: Motor | None = assignable(MOTOR, "Turns it.")
    spring: Spring | None = assignable(SPRING, "Pulls it to an angle.")

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor: Point,
        *,
        limits: Limits | None = None,
        motor: Motor | None = None,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        drives = {"limits": limits, "motor": motor, "spring": spring}
        self._build(a, b, (anchor, anchor), **drives, **_shared(collide, break_force, break_torque))


class PrismaticJoint(Joint):
    """A slider: `b` moves along an axis of `a`, and doesn't turn on it."""

    __slots__ = ()
    _kind, _names = PRISMATIC, ("a", "b", "anchor", "axis", "limits", "motor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    axis: Vec2 = _AXIS
    translation: float = _TRANSLATION
    limits: Limits | None = assignable(LIMITS, "The least and the greatest translation.")
    motor: Motor | None = assignable(MOTOR, "Slides it.")
    spring: Spring | None = assignable(SPRING, "Pulls it to a translation.")

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor: Point,
        axis: Point,
        *,
        limits: Limits | None = None,
        motor: Motor | None = None,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        along = direction(self._label("axis"), axis)
        own = {"axis": along, "limits": limits, "motor": motor, "spring": spring}
        self._build(a, b, (anchor, anchor), **own, **_shared(collide, break_force, break_torque))


def _lengths(label: str, value: Any) -> dict[str, Any]:
    fields = LIMITS.fields(label, value)
    if fields["upper"] < 0:
        raise ValueError(f"{label} ends at {fields['upper']:g}; a length must be 0 or more")
    return fields


class DistanceJoint(Joint):
    """A rod. With a `spring` it is a spring, and with `limits` alone a rope."""

    __slots__ = ()
    _kind = DISTANCE
    _names = ("a", "b", "anchor_a", "anchor_b", "length", "limits", "spring", *_SHARED)

    anchor_a: Vec2 = _given("anchor_a", "As it was given. `anchors` says where it is now.")
    anchor_b: Vec2 = _ANCHOR
    limits: Limits | None = assignable(Setting(LIMITS.read, _lengths), "On the `distance`.")
    spring: Spring | None = assignable(SPRING, "Pulls it to its `length`.")

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor_a: Point,
        anchor_b: Point,
        *,
        length: float | None = None,
        limits: Limits | None = None,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        start, end = (checks.point(self._label("anchor"), each) for each in (anchor_a, anchor_b))
        apart = (end - start).length if length is None else self._checked(length)
        own = {"length": apart, "limits": limits, "spring": spring}
        self._build(a, b, (start, end), **own, **_shared(collide, break_force, break_torque))
        if length is not None:
            DistanceJoint.length.fset(self, length)  # type: ignore[attr-defined]

    def _checked(self, length: Any) -> float:
        return checks.at_least_zero(self._label("length"), length, 4 * MAX_COORDINATE)

    def _is_rope(self) -> bool:
        record = self._record
        return bool(record.limited and not record.has_spring and record.upper < math.inf)

    @property
    def length(self) -> float:
        """Of the rod, the unstretched spring, or the rope, for which it is the upper limit."""
        return float(self._record.upper if self._is_rope() else self._record.length)

    @length.setter
    def length(self, value: float) -> None:
        length = self._checked(value)
        rope = {"upper": max(self._record.lower, length)}
        self._assign({"length": length} | (rope if self._is_rope() else {}))

    @property
    def distance(self) -> float:
        """Between the anchors, now."""
        start, end = self.anchors
        return (end - start).length


class WeldJoint(Joint):
    """Glue."""

    __slots__ = ()
    _kind, _names = WELD, ("a", "b", "anchor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    spring: Spring | None = assignable(SPRING, "Lets it bend at the anchor.")

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor: Point,
        *,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        self._build(
            a, b, (anchor, anchor), spring=spring, **_shared(collide, break_force, break_torque)
        )


class WheelJoint(Joint):
    """`b` is a wheel, whose hub at the anchor slides along an axis of `a`."""

    __slots__ = ()
    _kind, _names = WHEEL, ("a", "b", "anchor", "axis", "spring", "limits", "motor", *_SHARED)

    anchor: Vec2 = _ANCHOR
    axis: Vec2 = _AXIS
    translation: float = _TRANSLATION
    spring: Spring | None = assignable(SPRING, "The suspension.")
    limits: Limits | None = assignable(LIMITS, "The least and the greatest translation.")
    motor: Motor | None = assignable(MOTOR, "Turns the wheel.")

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor: Point,
        axis: Point,
        *,
        spring: Spring | None,
        limits: Limits | None = None,
        motor: Motor | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        along = direction(self._label("axis"), axis)
        own = {"axis": along, "limits": limits, "motor": motor, "spring": spring}
        self._build(a, b, (anchor, anchor), **own, **_shared(collide, break_force, break_torque))


class GearJoint(Joint):
    """`b` turns `ratio` times as far as `a`. Its `break_force` is a torque."""

    __slots__ = ()
    _kind, _names = GEAR, ("a", "b", "ratio", *_SHARED)

    def __init__(
        self,
        a: int | None,
        b: int | None,
        ratio: float,
        *,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        ratio = checks.number(self._label("ratio"), ratio, MAX_GEAR_RATIO)
        self._build(
            a, b, ((0, 0), (0, 0)), ratio=ratio, **_shared(collide, break_force, break_torque)
        )

    @property
    def ratio(self) -> float:
        """Negative for gears that mesh, and positive for a belt."""
        return float(self._record.ratio)


_TARGET = Setting(
    lambda record: vec2(record.target),
    lambda label, value: {"target": Vec(*checks.pair(label, value))},
)
_PULL = Setting(
    SPRING.read, lambda label, value: SPRING.fields(label, checks.instance(label, value, Spring))
)


class TargetJoint(Joint):
    """Drags a point of `b` to `target`, as a mouse does."""

    __slots__ = ()
    _kind, _names = TARGET, ("b", "anchor", "spring", "max_force", *_SHARED)

    anchor: Vec2 = _ANCHOR
    target: Vec2 = assignable(_TARGET, "In the world. At first it is the anchor.")
    spring: Spring = assignable(_PULL, "How briskly it follows.")
    max_force: float | None = assignable(capped("target_cap"), "The hardest that it pulls.")

    def __init__(
        self,
        b: int,
        anchor: Point,
        *,
        spring: Spring = Spring(5),  # noqa: B008
        max_force: float | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        at = checks.pair(self._label("anchor"), anchor)
        own = {"target": at, "spring": spring, "max_force": max_force}
        self._build(None, b, (at, at), **own, **_shared(collide, break_force, break_torque))

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"target": (self._record.target.x, self._record.target.y)}

    def _restore(self, state: dict[str, Any]) -> None:
        target = state.pop("target")
        super()._restore(state)
        self._record.target = target


JOINTS = (
    RevoluteJoint,
    PrismaticJoint,
    DistanceJoint,
    WeldJoint,
    WheelJoint,
    GearJoint,
    TargetJoint,
)
"""In the order of their kinds."""
