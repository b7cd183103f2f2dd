"""A pair's friction and restitution."""

import math

from ..base.decorators import inline
from ..base.memory import Vec
from ..base.tolerances import EPSILON
from ..base.vectors import dot, length, unit
from ..state.rows import gravity_of, row_of
from ..state.shapes import ShapeRecord
from ..state.world import World

RESTING_FALL, ELASTIC_RESTING_FALL = 0.05, 0.025
"""A hit that is slower than a fall of this many seconds doesn't bounce."""

RESTING_STEPS = 1.5
"""Nor does one that is slower than a fall of this many steps, as that of a resting body is."""

STILL = 0.01
"""The share of that speed which is none."""


@inline
def friction_of(a: ShapeRecord, b: ShapeRecord) -> float:
    return math.sqrt(a.friction * b.friction)


@inline
def bounce_of(a: ShapeRecord, b: ShapeRecord) -> float:
    return max(a.bounce, b.bounce)


@inline
def resting_speed(gravity: float, dt: float, bounce: float) -> float:
    """The fastest hit that is too slow to bounce. `gravity` is the size of that acceleration."""
    fall = ELASTIC_RESTING_FALL if bounce >= 1.0 else RESTING_FALL
    return gravity * max(fall, RESTING_STEPS * dt)


@inline
def gentle_speed(world: World, index: int) -> float:
    """The fastest that a row can meet something without any chance of a bounce."""
    return resting_speed(length(gravity_of(world, index)), world.step.dt, 1.0)


@inline
def velocity_once_moved(world: World, index: int, velocity: Vec, moved: Vec) -> Vec:
    """For a body in flight that is put somewhere else: its speed along gravity keeps its energy."""
    gravity = gravity_of(world, index)
    down = unit(gravity)
    falling = dot(velocity + gravity * (0.5 * world.step.dt), down)
    gentle, elastic = gentle_speed(world, index), row_of(world, index).shape.bounce >= 1.0
    # An elastic body that is slow may be at the top of its flight. At rest it has no speed at all.
    flies = abs(falling) > gentle or (elastic and abs(dot(velocity, down)) > STILL * gentle)
    if gentle == 0.0 or not flies:
        return velocity
    speed = math.sqrt(max(falling * falling + 2.0 * dot(gravity, moved), 0.0))
    return velocity + down * (math.copysign(speed, falling) - falling)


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
