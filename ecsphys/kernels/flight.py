"""Carries a swept body through its step, leg by leg, bouncing and sliding as it goes."""

import math
from typing import NamedTuple

from .materials import bounce_of, friction_of, resting_speed, speed_at_touch
from .records import (
    DYNAMIC,
    KINEMATIC,
    PASSING,
    PROJECTILE,
    REPORTED,
    SHOVES,
    STARTED_INSIDE,
    SWEPT,
    Contact,
)
from .report import report
from .rows import gravity_of, move_of, surface_velocity
from .runtime import Vec, inline, kernel
from .sweep import sweep
from .tolerances import ARC_STEP, CRUSH_SINE, MAX_LEGS, MAX_SPEED, SAME_NORMAL
from .vectors import ZERO, cross, dot, heading, is_zero, length, perpendicular, rotate
from .world import Strike, World


class Flight(NamedTuple):
    at: Vec
    velocity: Vec
    stopped: bool  # something was in the way
    crushed: bool


@kernel
def report_strike(world: World, strike: Strike, velocity: Vec, seconds: float) -> Contact:
    """Record a swept hit, as deep as the body would go in the `seconds` that are left."""
    scene = world.scene
    surface = surface_velocity(world, strike.row, scene.origin + strike.point)
    speed = max(0.0, dot(surface - velocity, strike.normal))
    flags = REPORTED | SWEPT
    if strike.blocks:
        if dot(strike.normal, scene.pressed) < 0.5:
            scene.pressed += strike.normal
    else:
        lingers = strike.depth > 0.0 and not world.rows[scene.row].flags & PROJECTILE
        flags |= PASSING | STARTED_INSIDE if lingers else PASSING
    depth = strike.depth + speed * seconds
    column, row = strike.column, strike.tile_row
    contact = report(world, strike.row, column, row, strike.normal, strike.point, depth, flags)
    contact.speed = speed
    return contact


@kernel
def report_passed(world: World, velocity: Vec, seconds: float, leg_seconds: float) -> None:
    """Record what the last sweep went through before it stopped."""
    for strike in world.scene.strikes:
        if not strike.blocks and strike.order <= world.scene.limit:
            report_strike(world, strike, velocity, seconds - leg_seconds * strike.when)


@inline
def _report_ties(world: World, stop: Strike, velocity: Vec, seconds: float) -> None:
    """A body that lands across two flush shapes has hit both."""
    for strike in world.scene.strikes:
        tied = strike.blocks and strike.order <= world.scene.limit and strike.row != stop.row
        if tied and dot(strike.normal, stop.normal) > SAME_NORMAL:
            report_strike(world, strike, velocity, seconds)


@inline
def _surface(world: World, strike: Strike, dt: float) -> Vec:
    """The velocity of what was struck. Sweeps don't turn shapes, so spin can't draw one away."""
    sliding = move_of(world, strike.row) / dt
    spin = surface_velocity(world, strike.row, world.scene.origin + strike.point)
    spin -= world.rows[strike.row].velocity
    return sliding + spin - strike.normal * min(dot(spin, strike.normal), 0.0)


@inline
def _deflect(world: World, strike: Strike, relative: Vec, seconds: float) -> tuple[Vec, Vec]:
    """The change of velocity for the rest of the step, and what gravity adds to it by the end."""
    own, other = world.rows[world.scene.row].form, world.rows[strike.row].form
    normal, speed = strike.normal, -dot(relative, strike.normal)
    gravity = gravity_of(world, world.scene.row)
    grazing = 1e-3 * length(relative) if strike.bend > 0.0 else 0.0
    if speed > max(resting_speed(gravity, world.dt), grazing):
        pull = -dot(gravity - gravity_of(world, strike.row), normal)
        rebound = bounce_of(own, other) * speed_at_touch(speed, pull, speed * seconds, world.dt)
        if rebound > max(0.5 * pull * seconds, 0.0):
            change = normal * (speed + rebound - 0.5 * pull * seconds)
            return change, normal * (0.5 * pull * (world.dt - seconds))
    tangent = perpendicular(normal)
    grip = friction_of(own, other) * speed
    return normal * speed - tangent * min(max(dot(relative, tangent), -grip), grip), ZERO


@inline
def _chord(normal: Vec, bend: float, travel: Vec) -> tuple[float, Vec]:
    """The angle that a body turns through along a tile's arc, and the chord of that turn.

    It stops at the arc's end, where the normal lies along an axis, so that it leaves straight.
    """
    sense = math.copysign(1.0, cross(travel, normal))
    to_end = -sense * math.atan2(normal.y, normal.x) % (0.5 * math.pi)
    angle = sense * min(length(travel) / bend, ARC_STEP, to_end)
    return angle, (normal - rotate(normal, heading(angle))) * bend


@inline
def _unwedge(
    world: World, normal: Vec, surface: Vec, before: Vec, before_speed: float, dt: float
) -> tuple[Vec, bool]:
    """The one velocity that keeps pace with two surfaces at once, and whether they crush instead.

    A crushed body is swept against static shapes alone from then on.
    """
    sine, speed = cross(normal, before), dot(normal, surface)
    if abs(sine) >= CRUSH_SINE:
        return (perpendicular(normal) * before_speed - perpendicular(before) * speed) / sine, False
    if (speed + before_speed) * dt <= world.scene.tolerance:
        return surface, False
    world.scene.wanted &= ~KINEMATIC
    return ZERO, True


@inline
def _record_stop(world: World, strike: Strike, velocity: Vec, change: Vec, seconds: float) -> Vec:
    """Report what stopped the body, and give its own share of the change of velocity.

    Only a projectile is stopped by a dynamic body. Those two share the change by mass.
    """
    scene = world.scene
    if not scene.strict:
        _report_ties(world, strike, velocity, seconds)
    contact = report_strike(world, strike, velocity, seconds)
    if world.rows[strike.row].flags & DYNAMIC:
        mass, other_mass = world.details[scene.row].mass, world.details[strike.row].mass
        change *= other_mass / (mass + other_mass)
        if not world.rows[scene.row].form.sensor:
            contact.flags |= SHOVES
            contact.impulse = dot(change, strike.normal) * mass
    return change


@kernel
def fly(world: World, at: Vec, velocity: Vec, dt: float, material: bool) -> Flight:
    """Move the scene's body from the shift `at` for `dt`.

    Others move meanwhile if the scene's `left` is 1, and stand at their ends if it is 0. Without
    `material` the body neither bounces nor rubs.
    """
    scene = world.scene
    timed, left, late = scene.left, 1.0, ZERO
    normal, surface, bend = ZERO, ZERO, 0.0  # of the last strike
    stopped = crushed = shoved = False
    fastest = 0.5 * MAX_SPEED
    for _ in range(MAX_LEGS):
        delta, share, angle = velocity * (dt * left), 1.0, 0.0
        if bend > 0.0:
            travel = (velocity - surface) * (dt * left)
            angle, chord = _chord(normal, bend, travel)
            if abs(angle) > 1e-9:
                share = min(abs(angle) * bend / length(travel), 1.0)
                delta = chord + surface * (dt * left * share)
            else:
                angle = bend = 0.0
        scene.left = timed * left
        stop = sweep(world, at, delta, scene.left * share)
        if scene.reporting:
            report_passed(world, velocity, dt * left, dt * left * share)
        done = scene.strikes[stop].when if stop >= 0 else 1.0
        at, left = at + delta * done, left * (1.0 - share * done)
        if bend > 0.0:
            turn = heading(angle * done)
            grip = friction_of(world.rows[scene.row].form, world.rows[scene.last_struck].form)
            kept = math.exp(-grip * abs(angle * done)) if material else 1.0
            velocity = surface + rotate(velocity - surface, turn) * kept
            normal = rotate(normal, turn)
            bend = bend if abs(angle) == ARC_STEP else 0.0
        if stop < 0:
            if left < 1e-12:
                break
            continue
        strike, stopped = scene.strikes[stop], True
        target = world.rows[strike.row].flags & DYNAMIC != 0
        if target and shoved:
            # The first target's new velocity isn't known yet, so a second hit waits a step.
            break
        shoved |= target
        before, before_speed = normal, dot(normal, surface)
        normal, surface = strike.normal, _surface(world, strike, dt) if timed else ZERO
        speed, scene.last_struck = max(0.0, dot(surface - velocity, normal)), strike.row
        change, extra = normal * speed, ZERO
        if material and speed > 0.0:
            change, extra = _deflect(world, strike, velocity - surface, dt * left)
        if scene.reporting:
            change = _record_stop(world, strike, velocity, change, dt * left)
        velocity, late = velocity + change, late + extra
        leaving = dot(velocity - surface, normal)
        if scene.strict or (leaving < 0.0 and target):
            break
        sliding = leaving <= 1e-9 * (speed + length(velocity))
        bend = strike.bend if sliding else 0.0
        wedged = (
            length(delta) * done <= 1e-6 and (dot(velocity, before) - before_speed) * dt < -1e-9
        )
        if sliding and wedged and dot(normal, before) < 0.5:
            velocity, squeezed = _unwedge(world, normal, surface, before, before_speed, dt)
            crushed, bend = crushed or squeezed, 0.0
        if not sliding and not is_zero(velocity):
            # A ball pinched by a moving wall would gain speed at each of dozens of bounces.
            velocity *= min(fastest / length(velocity), 1.0)
        if not sliding and not is_zero(surface):
            fastest = min(fastest, max(length(velocity), 2.0 * length(surface)))
    scene.left = 0.0
    return Flight(at, velocity + late, stopped, crushed)
