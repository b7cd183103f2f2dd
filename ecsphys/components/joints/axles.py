"""The joints that share one anchor: hinges, sliders, welds and wheels."""

from ...kernels.state.joints import PRISMATIC, REVOLUTE, WELD, WHEEL
from ...vector import Point, Vec2
from ..drives import Motor, Spring
from ..joint import LIMITS, MOTOR, SPRING, Joint, Limits, assignable, direction
from .shared import ANCHOR, SHARED, given, measured, shared

_AXIS = given(
    "axis",
    "The direction along which `b` slides, in world coordinates, as it was given to the "
    "constructor. The joint's real axis turns with `a`, but this value doesn't change.",
)
_TRANSLATION = measured(
    "How far `b` has slid along the joint's axis from where it started, in pixels."
)


class RevoluteJoint(Joint):
    """A hinge: `a` and `b` turn about a shared `anchor`, which is given in world coordinates."""

    __slots__ = ()
    _kind, _names = REVOLUTE, ("a", "b", "anchor", "limits", "motor", "spring", *SHARED)

    anchor: Vec2 = ANCHOR
    angle: float = measured(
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
        self._build(a, b, (anchor, anchor), **drives, **shared(collide, break_force, break_torque))


class PrismaticJoint(Joint):
    """A slider: `b` moves along an axis that is fixed to `a`, and can't turn relative to `a`.

    Give `anchor` and `axis` in world coordinates.
    """

    __slots__ = ()
    _kind, _names = PRISMATIC, ("a", "b", "anchor", "axis", "limits", "motor", "spring", *SHARED)

    anchor: Vec2 = ANCHOR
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
        self._build(a, b, (anchor, anchor), **own, **shared(collide, break_force, break_torque))


class WeldJoint(Joint):
    """A rigid bond between `a` and `b` at `anchor`, which is given in world coordinates.

    With a `spring` it bends at the anchor.
    """

    __slots__ = ()
    _kind, _names = WELD, ("a", "b", "anchor", "spring", *SHARED)

    anchor: Vec2 = ANCHOR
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
            a, b, (anchor, anchor), spring=spring, **shared(collide, break_force, break_torque)
        )


class WheelJoint(Joint):
    """An axle with suspension: the wheel `b` turns freely, and slides along an axis of `a`.

    Give the wheel's hub as `anchor`, and the suspension's direction as `axis`, in world
    coordinates.
    """

    __slots__ = ()
    _kind, _names = WHEEL, ("a", "b", "anchor", "axis", "spring", "limits", "motor", *SHARED)

    anchor: Vec2 = ANCHOR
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
        self._build(a, b, (anchor, anchor), **own, **shared(collide, break_force, break_torque))
