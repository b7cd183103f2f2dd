"""A pair's friction and restitution."""

import math

from ..base.decorators import inline
from ..base.memory import Vec
from ..base.tolerances import EPSILON
from ..base.vectors import length
from ..state.shapes import ShapeRecord

RESTING_STEPS = 3.0
"""A hit slower than this many steps of gravity doesn't bounce."""


@inline
def friction_of(a: ShapeRecord, b: ShapeRecord) -> float:
    return math.sqrt(a.friction * b.friction)


@inline
def bounce_of(a: ShapeRecord, b: ShapeRecord) -> float:
    return max(a.bounce, b.bounce)


@inline
def resting_speed(gravity: Vec, dt: float) -> float:
    """The fastest hit that is too slow to bounce."""
    return RESTING_STEPS * length(gravity) * dt


@inline
def restitution_speed(bounce: float, speed: float, pull: float, depth: float, dt: float) -> float:
    """The speed of parting at the moment of touch, for a pair that ends the step `depth` in.

    `speed` and `pull` are the closing speed v and acceleration g. A stored velocity is the true one
    of half a step earlier, so the pair parts at e √((v + g dt / 2)² - 2 g depth). Allowing for both
    terms is what keeps an elastic ball at its height for good.
    """
    true_speed = speed + 0.5 * pull * dt
    if pull == 0.0 and speed > EPSILON:
        return bounce * speed  # the root of a float's square is that float
    return bounce * math.sqrt(max(true_speed * true_speed - 2.0 * pull * depth, 0.0))
