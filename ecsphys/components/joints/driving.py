"""The joints that drive or steer a body, and don't fix it at any point."""

from collections.abc import Callable
from typing import Any

from ... import checks
from ...kernels.base.limits import MAX_GEAR_RATIO, MAX_SPEED
from ...kernels.base.memory import Vec
from ...kernels.state.joints import (
    ANGLE,
    GEAR,
    MOTORISED,
    TARGET,
)
from ...vector import Point, Vec2
from ..drives import Motor, Spring, force
from ..joint import (
    LIMITS,
    MOTOR,
    SPRING,
    Joint,
    Limits,
    Setting,
    assignable,
    vec2,
)
from .shared import ANCHOR, SHARED, measured, shared


class GearJoint(Joint):
    """A gear that makes `b` turn `ratio` times as far as `a`.

    Each body still needs its own hinge. A gear's `break_force` is a torque.
    """

    __slots__ = ()
    _kind, _names = GEAR, ("a", "b", "ratio", *SHARED)
    _has_anchors = False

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
            a, b, ((0, 0), (0, 0)), ratio=ratio, **shared(collide, break_force, break_torque)
        )

    @property
    def ratio(self) -> float:
        """How many turns `b` makes for each turn of `a`.

        It is negative for gears that mesh, and positive for a belt.
        """
        return float(self._record.ratio)


class AngleJoint(Joint):
    """Limits, a motor or a spring on the angle between two bodies that no hinge joins.

    It leaves them free to move apart. Its `break_force` is a torque.
    """

    __slots__ = ()
    _kind, _names = ANGLE, ("a", "b", "limits", "motor", "spring", *SHARED)
    _has_anchors = False

    angle: float = measured(
        "How far `b` has turned relative to `a` since the start, in radians counter-clockwise. It "
        "keeps counting past a full turn."
    )
    limits: Limits | None = assignable(
        LIMITS,
        "The (lower, upper) limits on the joint's `angle` in radians, or None for no limits.",
    )
    motor: Motor | None = assignable(MOTOR, "The `Motor` that turns `b` relative to `a`, or None.")
    spring: Spring | None = assignable(
        SPRING, "The `Spring` that pulls the joint's `angle` towards the spring's `rest`, or None."
    )

    def __init__(
        self,
        a: int | None,
        b: int | None,
        *,
        limits: Limits | None = None,
        motor: Motor | None = None,
        spring: Spring | None = None,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        drives = {"limits": limits, "motor": motor, "spring": spring}
        self._build(a, b, ((0, 0), (0, 0)), **drives, **shared(collide, break_force, break_torque))


def _number(field: str, check: Callable[[str, Any], float]) -> Setting:
    return Setting(
        lambda record: float(getattr(record, field)),
        lambda label, value: {field: check(label, value)},
    )


_VELOCITY = Setting(
    lambda record: vec2(record.target),
    lambda label, value: {"target": Vec(*checks.pair(label, value, MAX_SPEED))},
)


class MotorJoint(Joint):
    """Drives `b` at a velocity and a spin relative to `a`, with a limited force and torque.

    With both speeds at 0 it is friction, such as a floor's in a game that is seen from above.
    """

    __slots__ = ()
    _kind, _names = MOTORISED, ("a", "b", "velocity", "spin", "max_force", "max_torque", *SHARED)
    _has_anchors = False

    velocity: Vec2 = assignable(
        _VELOCITY,
        "The velocity at which the joint drives the centre of mass of `b` over `a`, in pixels a "
        "second. Its axes are the world's when the joint starts, and then turn with `a`.",
    )
    spin: float = assignable(
        _number("motor_speed", checks.speed),
        "The spin at which the joint drives `b` relative to `a`, in radians a second "
        "counter-clockwise.",
    )
    max_force: float = assignable(
        _number("target_cap", force),
        "The greatest force that the joint can apply, in any direction. It may be `math.inf`.",
    )
    max_torque: float = assignable(
        _number("motor_cap", force),
        "The greatest torque that the joint can apply. Use `math.inf` for no limit.",
    )

    def __init__(
        self,
        a: int | None,
        b: int | None,
        *,
        velocity: Point = (0, 0),
        spin: float = 0,
        max_force: float = 0,
        max_torque: float = 0,
        collide: bool = False,
        break_force: float | None = None,
        break_torque: float | None = None,
    ) -> None:
        own = {"velocity": velocity, "spin": spin, "max_force": max_force, "max_torque": max_torque}
        self._build(a, b, ((0, 0), (0, 0)), **own, **shared(collide, break_force, break_torque))


_TARGET = Setting(
    lambda record: vec2(record.target),
    lambda label, value: {"target": Vec(*checks.pair(label, value))},
)
_PULL_CAP = Setting(
    lambda record: None if record.target_cap < 0 else float(record.target_cap),
    lambda label, value: {"target_cap": -1.0 if value is None else force(label, value)},
)
_PULL = Setting(
    SPRING.read, lambda label, value: SPRING.fields(label, checks.instance(label, value, Spring))
)


class TargetJoint(Joint):
    """A mouse joint, which drags a point on `b` towards the joint's `target`.

    Give that point as `anchor`, in world coordinates.
    """

    __slots__ = ()
    _kind, _names = TARGET, ("b", "anchor", "spring", "max_force", *SHARED)

    anchor: Vec2 = ANCHOR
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
        _PULL_CAP,
        "The greatest force with which the joint pulls. With None, the default, it is in "
        "proportion to the mass of `b`, and at least 100 times its weight. `math.inf` lifts it.",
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
        self._build(None, b, (at, at), **own, **shared(collide, break_force, break_torque))

    def _anchored(self, start: Vec, end: Vec) -> dict[str, Any]:
        return super()._anchored(start, end) | {"target": start}

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"target": (self._record.target.x, self._record.target.y)}

    def _restore(self, state: dict[str, Any]) -> None:
        target = state.pop("target")
        super()._restore(state)
        self._record.target = Vec(*checks.pair("TargetJoint.target", target))
