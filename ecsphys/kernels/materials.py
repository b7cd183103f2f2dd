"""How a pair bounces and rubs."""

import math

from .records import Form
from .runtime import Vec, inline
from .tolerances import RESTING_STEPS
from .vectors import length


@inline
def friction_of(a: Form, b: Form) -> float:
    return math.sqrt(a.friction * b.friction)


@inline
def bounce_of(a: Form, b: Form) -> float:
    return max(a.bounce, b.bounce)


@inline
def resting_speed(gravity: Vec, dt: float) -> float:
    """The fastest hit that is too slow to bounce."""
    return RESTING_STEPS * length(gravity) * dt


@inline
def speed_at_touch(speed: float, pull: float, depth: float, dt: float) -> float:
    """The closing speed at the moment of touch, from that at the end of the step, `depth` in.

    `pull` is the closing acceleration. A stored velocity is the true one of half a step earlier.
    Allowing for both is what keeps an elastic ball at its height for good.
    """
    true_speed = speed + 0.5 * pull * dt
    return math.sqrt(max(true_speed * true_speed - 2.0 * pull * depth, 0.0))
