"""A pair's friction and restitution."""

import math
from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import dot, length, unit
from ..state.bodies import UNITED
from ..state.contacts import ContactRecord
from ..state.parts import parts_of, surface_of
from ..state.probe import up_sign
from ..state.rows import adjustment_of, along_surface, entity_of, gravity_of, row_of, slice_length
from ..state.shapes import ShapeRecord
from ..state.world import World

RESTING_FALL, ELASTIC_RESTING_FALL = 0.05, 0.025
"""A hit that is slower than a fall of this many seconds doesn't bounce."""

RESTING_STEPS = 1.5
"""Nor does one that is slower than a fall of this many steps, as that of a resting body is."""

PAST_A_TIE = 1.000001
"""A fall from rest often lasts exactly that long, and rounding must not decide if it bounces."""

SIDEWAYS = 0.1
"""For an elastic pair, at least this share of gravity is taken to lie along any normal."""

STILL = 0.01
"""The share of that speed which is none."""


class Material(NamedTuple):
    friction: float
    bounce: float
    rolling: float
    belt: float  # what the belts add to (va - vb) · perpendicular(n), with n from b to a


@kernel
def _adjusted(world: World, a: int, b: int, usual: Material) -> Material:
    place = adjustment_of(world, entity_of(world, a), entity_of(world, b))
    if place < 0:
        return usual
    given = world.inputs.adjustments[place]
    return Material(
        given.friction if given.friction < FAR else usual.friction,
        given.bounce if given.bounce < FAR else usual.bounce,
        usual.rolling,
        given.surface_speed * up_sign(world.probe) if given.surface_speed < FAR else usual.belt,
    )


@inline
def usual_material(world: World, a: ShapeRecord, b: ShapeRecord) -> Material:
    """Only this file gives `surface_speed` its sense."""
    return Material(
        math.sqrt(a.friction * b.friction),
        max(a.bounce, b.bounce),
        max(a.rolling_friction, b.rolling_friction),
        (a.surface_speed + b.surface_speed) * up_sign(world.probe),
    )


@inline
def material_of(world: World, a: int, b: int) -> Material:
    """Between two parts."""
    usual = usual_material(world, surface_of(world, a), surface_of(world, b))
    return _adjusted(world, a, b, usual) if len(world.inputs.adjusted) else usual


@kernel
def _special_material(world: World, contact: ContactRecord) -> Material:
    a, b = parts_of(world, contact)
    return material_of(world, a, b)


@inline
def contact_material(world: World, contact: ContactRecord) -> Material:
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    if ((a.flags | b.flags) & UNITED) | len(world.inputs.adjusted):
        return _special_material(world, contact)
    return usual_material(world, a.shape, b.shape)


@inline
def are_alike(one: Material, two: Material) -> bool:
    alike = (one.friction == two.friction) & (one.bounce == two.bounce)
    return alike & (one.rolling == two.rolling) & (one.belt == two.belt)


@kernel
def belt_velocity(world: World, index: int, floor: int, normal: Vec) -> Vec:
    """That of the part that a character stands on."""
    own = Material(0.0, 0.0, 0.0, surface_of(world, floor).surface_speed * up_sign(world.probe))
    for piece in row_of(world, index).shape.pieces:
        if len(world.inputs.adjusted):
            own = _adjusted(world, piece.part if piece.part >= 0 else index, floor, own)
    return along_surface(normal) * own.belt


@inline
def resting_speed(gravity: float, dt: float, bounce: float) -> float:
    """The fastest hit that is too slow to bounce. `gravity` is the size of that acceleration."""
    fall = ELASTIC_RESTING_FALL if bounce >= 1.0 else RESTING_FALL
    return gravity * max(fall, RESTING_STEPS * dt) * PAST_A_TIE


@inline
def gentle_speed(world: World, index: int) -> float:
    """The fastest that a row can meet something without any chance of a bounce."""
    return resting_speed(length(gravity_of(world, index)), world.step.dt, 1.0)


@inline
def deflecting_speed(world: World, index: int) -> float:
    """After a slower hit, a row stays so near the path of a slide that it meets the same bodies."""
    return max(gentle_speed(world, index), slice_length(row_of(world, index).shape) / world.step.dt)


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
    if pull == 0.0 and speed > 0.0:
        return bounce * speed  # the root of a float's square is that float
    return bounce * math.sqrt(max(true_speed * true_speed - 2.0 * pull * depth, 0.0))
