"""The joints that hold a length: rods, springs, ropes, winches and pulleys."""

import math
from typing import Any

from ... import checks
from ...kernels.base.limits import MAX_COORDINATE, MAX_GEAR_RATIO
from ...kernels.base.memory import Vec
from ...kernels.state.joints import (
    DISTANCE,
    PULLEY,
)
from ...vector import Point, Vec2
from ..drives import Motor, Spring
from ..joint import (
    LIMITS,
    MOTOR,
    SPRING,
    Joint,
    Limits,
    Setting,
    assignable,
)
from .shared import ANCHOR, SHARED, given, shared

_ANCHOR_A = given(
    "anchor_a",
    "The point at which the joint is fixed to `a`, in world coordinates, as it was last given. "
    "For its current position, read `anchors`.",
)


def _length(label: str, value: Any) -> float:
    return checks.at_least_zero(label, value, 4 * MAX_COORDINATE)


def _lengths(label: str, value: Any) -> dict[str, Any]:
    fields = LIMITS.fields(label, value)
    if fields["upper"] < 0:
        raise ValueError(f"{label} ends at {fields['upper']:g}; a length must be 0 or more")
    return fields


class DistanceJoint(Joint):
    """A rigid rod between a point on `a` and a point on `b`, both given in world coordinates.

    With a `spring` it is a spring. With `limits` and no spring it is a rope. With a `motor` a
    rope is a winch, and a rod is a ram.
    """

    __slots__ = ()
    _kind = DISTANCE
    _names = ("a", "b", "anchor_a", "anchor_b", "length", "limits", "motor", "spring", *SHARED)

    anchor_a: Vec2 = _ANCHOR_A
    anchor_b: Vec2 = ANCHOR
    limits: Limits | None = assignable(
        Setting(LIMITS.read, _lengths),
        "The (lower, upper) limits on the joint's `distance` in pixels, or None for no limits. "
        "With limits and no spring, the joint is a rope.",
    )
    motor: Motor | None = assignable(
        MOTOR,
        "The `Motor` that changes the joint's `distance`, or None. A negative speed shortens it. "
        "On a rope with a lower limit of 0 it is a winch, and only pulls.",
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
        motor: Motor | None = None,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        start, end = (checks.point(self._label("anchor"), each) for each in (anchor_a, anchor_b))
        apart = (end - start).length if length is None else _length(self._label("length"), length)
        own = {"length": apart, "limits": limits, "motor": motor, "spring": spring}
        self._build(a, b, (start, end), **own, **shared(collide, break_force, break_torque))
        if length is not None:
            DistanceJoint.length.fset(self, length)  # type: ignore[attr-defined]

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
        length = _length(self._label("length"), value)
        rope = {"upper": max(self._record.lower, length)}
        self._assign({"length": length} | (rope if self._is_rope() else {}))

    @property
    def distance(self) -> float:
        """The current distance between the joint's two anchors, in pixels."""
        start, end = self.anchors
        return (end - start).length


class PulleyJoint(Joint):
    """A rope from a point on `a`, over two fixed points, to a point on `b`. It can go slack.

    The strand from `ground_a` to `anchor_a`, plus `ratio` times the strand from `ground_b` to
    `anchor_b`, is never more than `length`. Give all four points in world coordinates.
    """

    __slots__ = ()
    _kind = PULLEY
    _names = ("a", "b", "anchor_a", "anchor_b", "ground_a", "ground_b", "ratio", *SHARED)

    anchor_a: Vec2 = _ANCHOR_A
    anchor_b: Vec2 = ANCHOR
    ground_a: Vec2 = given("ground_a", "The fixed point that `a` hangs from, in world coordinates.")
    ground_b: Vec2 = given("ground_b", "The fixed point that `b` hangs from, in world coordinates.")
    length: float = assignable(
        Setting(lambda r: float(r.length), lambda label, value: {"length": _length(label, value)}),
        "The length of the rope in pixels, which starts as that of the taut rope. Assign it to let "
        "the rope out or to reel it in.",
    )

    def __init__(
        self,
        a: int | None,
        b: int | None,
        anchor_a: Point,
        anchor_b: Point,
        ground_a: Point,
        ground_b: Point,
        *,
        ratio: float = 1,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        ratio = checks.positive(self._label("ratio"), ratio, 1 / MAX_GEAR_RATIO, MAX_GEAR_RATIO)
        start, end = (checks.point(self._label("anchor"), each) for each in (anchor_a, anchor_b))
        over_a = checks.point(self._label("ground_a"), ground_a)
        over_b = checks.point(self._label("ground_b"), ground_b)
        length = (start - over_a).length + ratio * (end - over_b).length
        own = {"ground_a": Vec(*over_a), "ground_b": Vec(*over_b), "ratio": ratio, "length": length}
        self._build(a, b, (start, end), **own, **shared(collide, break_force, break_torque))

    @property
    def ratio(self) -> float:
        """How many strands hold `b`, as in a block and tackle.

        `b` is pulled that many times as hard as `a`, and `a` moves that many times as far.
        """
        return float(self._record.ratio)

    @property
    def distance(self) -> float:
        """How much of the rope's `length` is in use, in pixels. It is less while the rope is slack.

        It is the strand of `a` plus `ratio` times the strand of `b`.
        """
        start, end = self.anchors
        return (start - self.ground_a).length + self.ratio * (end - self.ground_b).length
