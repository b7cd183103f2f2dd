"""`Motor` and `Spring`: immutable settings for joints."""

import dataclasses
from typing import Any

from .. import checks
from ..kernels.base.limits import MAX_HERTZ


def force(name: str, value: Any) -> float:
    """A cap on a force or a torque. `math.inf` is none."""
    limit = checks.LARGEST**2
    if isinstance(value, float) and value == float("inf"):
        return value
    return checks.at_least_zero(name, value, limit)


def cap(name: str, value: Any) -> float | None:
    return None if value is None else force(name, value)


def _store(settings: Any, **checked: Any) -> None:
    for name, value in checked.items():
        object.__setattr__(settings, name, value)


@dataclasses.dataclass(frozen=True)
class Motor:
    """Drives a joint at a speed. With a speed of 0 it is a brake."""

    speed: float
    """Radians a second on a hinge or a wheel, and pixels a second on a slider."""
    max_force: float
    """On a hinge or a wheel it is a torque."""

    def __post_init__(self) -> None:
        speed = checks.speed("Motor.speed", self.speed)
        _store(self, speed=speed, max_force=force("Motor.max_force", self.max_force))


@dataclasses.dataclass(frozen=True)
class Spring:
    """Pulls a joint to its rest. It is tuned by frequency, so it suits any mass."""

    hertz: float
    damping: float = 1.0
    """0 swings for ever, and 1 just doesn't overshoot."""
    _: dataclasses.KW_ONLY
    rest: float = 0.0
    """An angle or a translation. On a `DistanceJoint` it is added to the length."""
    max_force: float | None = None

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
