"""`Motor` and `Spring`: immutable settings for joints."""

import dataclasses
import math
from typing import Any

from .. import checks
from ..kernels.base.limits import MAX_HERTZ

_MOST_FORCE = checks.LARGEST**2


def force(name: str, value: Any) -> float:
    """Check an upper limit on a force or a torque. `math.inf` means no limit."""
    if isinstance(value, float) and (0.0 <= value <= _MOST_FORCE or value == math.inf):
        return float(value)
    return checks.at_least_zero(name, value, _MOST_FORCE)


def cap(name: str, value: Any) -> float | None:
    return None if value is None else force(name, value)


def _store(settings: Any, **checked: Any) -> None:
    for name, value in checked.items():
        object.__setattr__(settings, name, value)


@dataclasses.dataclass(frozen=True)
class Motor:
    """An immutable setting that drives a joint at a given speed. With a speed of 0 it brakes."""

    speed: float
    """The speed at which the motor drives the joint's end `b` relative to `a`.

    It is in radians a second counter-clockwise on a hinge or a wheel, and in pixels a second along
    the axis on a slider. On a `DistanceJoint` it is the rate at which the distance grows.
    """
    max_force: float
    """The greatest force that the motor can apply, or on a hinge or a wheel the greatest torque.

    Use `math.inf` for no limit.
    """

    def __post_init__(self) -> None:
        fields = self.__dict__
        fields["speed"] = checks.speed("Motor.speed", self.speed)
        fields["max_force"] = force("Motor.max_force", self.max_force)


@dataclasses.dataclass(frozen=True)
class Spring:
    """An immutable setting that pulls a joint towards its rest position.

    It is tuned by its frequency, so it behaves the same for any masses.
    """

    hertz: float
    """The spring's frequency, in oscillations a second. A higher frequency is stiffer."""
    damping: float = 1.0
    """The damping ratio: 0 oscillates for ever, and 1 is the least that prevents overshoot."""
    _: dataclasses.KW_ONLY
    rest: float = 0.0
    """The angle in radians, or the translation in pixels, towards which the spring pulls.

    On a `DistanceJoint` it is added to the joint's length.
    """
    max_force: float | None = None
    """The greatest force or torque that the spring can apply, or None for no limit."""

    def __post_init__(self) -> None:
        _store(
            self,
            hertz=checks.at_least_zero("Spring.hertz", self.hertz, MAX_HERTZ),
            damping=checks.at_least_zero("Spring.damping", self.damping, MAX_HERTZ),
            rest=checks.coordinate("Spring.rest", self.rest),
            max_force=cap("Spring.max_force", self.max_force),
        )


def _refuse(settings: Any, name: str, value: Any) -> None:
    kind = type(settings).__name__
    raise dataclasses.FrozenInstanceError(
        f"a {kind}'s {name} can't change; assign a new one: joint.{kind.lower()} = {kind}(...)"
    )


for _kind in (Motor, Spring):
    setattr(_kind, "__setattr__", _refuse)  # noqa: B010

# Pickles name the public path.
Motor.__module__ = Spring.__module__ = "ecsphys"
