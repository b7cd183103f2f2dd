"""The seven kinds of joint.

Anchors and axes are given in world coordinates, for the pose that the two ends start in.
"""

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


_ANCHOR = _given(
    "anchor_b",
    "The point at which the joint is fixed to `b`, in world coordinates, as it was given to the "
    "constructor. For its current position, read `anchors`.",
)
_AXIS = _given(
    "axis",
    "The direction along which `b` slides, in world coordinates, as it was given to the "
    "constructor. The joint's real axis turns with `a`, but this value doesn't change.",
)
_TRANSLATION = _measured(
    "How far `b` has slid along the joint's axis from where it started, in pixels."
)


class RevoluteJoint(Joint):
    """A hinge: `a` and `b` turn about a shared `anchor`, which is given in world coordinates."""

    __slots__ = ()
    _kind, _names = REVOLUTE, ("a", "b", "anchor", "limits", "motor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    angle: float = _measured(
        "How far `b` has turned relative to `a` since the start, in radians counter-clockwise. It "
        "keeps counting past a full turn."
    )
    limits: Limits | None = assignable(
        LIMITS,
        "The (lower, upper) limits on the hinge's `angle` in radians, or None for no limits.",
    )
    motor: Motor | None = assignable(MOTOR, "The `Motor` that turns the hinge, or None.")
    spring: Spring | None = assignable(
        SPRING, "The `Spring` that pulls the hinge towards the spring's `rest` angle, or None."
    )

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
    """A slider: `b` moves along an axis that is fixed to `a`, and can't turn relative to `a`.

    Give `anchor` and `axis` in world coordinates.
    """

    __slots__ = ()
    _kind, _names = PRISMATIC, ("a", "b", "anchor", "axis", "limits", "motor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    axis: Vec2 = _AXIS
    translation: float = _TRANSLATION
    limits: Limits | None = assignable(
        LIMITS,
        "The (lower, upper) limits on the slider's `translation` in pixels, or None for no limits.",
    )
    motor: Motor | None = assignable(MOTOR, "The `Motor` that drives `b` along the axis, or None.")
    spring: Spring | None = assignable(
        SPRING,
        "The `Spring` that pulls the slider towards the spring's `rest` translation, or None.",
    )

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
    """A rigid rod between a point on `a` and a point on `b`, both given in world coordinates.

    With a `spring` it is a spring. With `limits` and no spring it is a rope.
    """

    __slots__ = ()
    _kind = DISTANCE
    _names = ("a", "b", "anchor_a", "anchor_b", "length", "limits", "spring", *_SHARED)

    anchor_a: Vec2 = _given(
        "anchor_a",
        "The point at which the joint is fixed to `a`, in world coordinates, as it was given to "
        "the constructor. For its current position, read `anchors`.",
    )
    anchor_b: Vec2 = _ANCHOR
    limits: Limits | None = assignable(
        Setting(LIMITS.read, _lengths),
        "The (lower, upper) limits on the joint's `distance` in pixels, or None for no limits. "
        "With limits and no spring, the joint is a rope.",
    )
    spring: Spring | None = assignable(
        SPRING, "The `Spring` that pulls the anchors towards being `length` apart, or None."
    )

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
        """The length of the rod, the unstretched spring or the rope, in pixels.

        It defaults to the distance between the anchors. A rope's length is its upper limit, so
        assigning it lets the rope out or reels it in.
        """
        return float(self._record.upper if self._is_rope() else self._record.length)

    @length.setter
    def length(self, value: float) -> None:
        length = self._checked(value)
        rope = {"upper": max(self._record.lower, length)}
        self._assign({"length": length} | (rope if self._is_rope() else {}))

    @property
    def distance(self) -> float:
        """The current distance between the joint's two anchors, in pixels."""
        start, end = self.anchors
        return (end - start).length


class WeldJoint(Joint):
    """A rigid bond between `a` and `b` at `anchor`, which is given in world coordinates.

    With a `spring` it bends at the anchor.
    """

    __slots__ = ()
    _kind, _names = WELD, ("a", "b", "anchor", "spring", *_SHARED)

    anchor: Vec2 = _ANCHOR
    spring: Spring | None = assignable(
        SPRING, "The `Spring` that lets the weld bend at its anchor, or None for a rigid weld."
    )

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
    """An axle with suspension: the wheel `b` turns freely, and slides along an axis of `a`.

    Give the wheel's hub as `anchor`, and the suspension's direction as `axis`, in world
    coordinates.
    """

    __slots__ = ()
    _kind, _names = WHEEL, ("a", "b", "anchor", "axis", "spring", "limits", "motor", *_SHARED)

    anchor: Vec2 = _ANCHOR
    axis: Vec2 = _AXIS
    translation: float = _TRANSLATION
    spring: Spring | None = assignable(
        SPRING, "The `Spring` of the suspension, which acts along the axis, or None for no spring."
    )
    limits: Limits | None = assignable(
        LIMITS,
        "The (lower, upper) limits on the suspension's `translation` in pixels, or None for no "
        "limits.",
    )
    motor: Motor | None = assignable(
        MOTOR,
        "The `Motor` that turns the wheel, or None. A negative speed is clockwise, which drives "
        "to the right.",
    )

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
    """A gear that makes `b` turn `ratio` times as far as `a`.

    Each body still needs its own hinge. A gear's `break_force` is a torque.
    """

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
        """How many turns `b` makes for each turn of `a`.

        It is negative for gears that mesh, and positive for a belt.
        """
        return float(self._record.ratio)


_TARGET = Setting(
    lambda record: vec2(record.target),
    lambda label, value: {"target": Vec(*checks.pair(label, value))},
)
_PULL = Setting(
    SPRING.read, lambda label, value: SPRING.fields(label, checks.instance(label, value, Spring))
)


class TargetJoint(Joint):
    """A mouse joint, which drags a point on `b` towards the joint's `target`.

    Give that point as `anchor`, in world coordinates.
    """

    __slots__ = ()
    _kind, _names = TARGET, ("b", "anchor", "spring", "max_force", *_SHARED)

    anchor: Vec2 = _ANCHOR
    target: Vec2 = assignable(
        _TARGET,
        "The point towards which the joint drags `b`, in world coordinates. It starts at the "
        "anchor.",
    )
    spring: Spring = assignable(
        _PULL,
        "The `Spring` that sets how quickly `b` follows the target. The default is `Spring(5)`.",
    )
    max_force: float | None = assignable(
        capped("target_cap"), "The greatest force with which the joint pulls, or None for no limit."
    )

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
"""The joint classes, indexed by the kernels' number for each kind."""
