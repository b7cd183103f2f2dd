"""Move and slide: carries a swept body through its step, from one hit to the next."""

import math
from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.elementary import atan2, exp, heading
from ..base.limits import MAX_SLIDES, MAX_SPEED
from ..base.memory import Vec
from ..base.tolerances import (
    CRUSH_SINE,
    GRAZING,
    NO_TIME,
    SAME_ANGLE,
    SAME_NORMAL,
    SAME_SHARE,
    WEDGE_COSINE,
)
from ..base.vectors import ZERO, cross, dot, is_zero, length, perpendicular, rotate, unit
from ..contacts.materials import (
    STILL,
    deflecting_speed,
    gentle_speed,
    material_of,
    resting_speed,
    restitution_speed,
    velocity_once_moved,
)
from ..contacts.records import flag_contact, store_impulses
from ..search.filter import STRICT, Filter, with_rewind, with_roles
from ..search.sweep import free_fraction, sweep
from ..state.bodies import DYNAMIC, PROJECTILE, ROTATES, WALKS
from ..state.contacts import SHOVES
from ..state.rows import (
    along_surface,
    centroid_of,
    entity_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    move_of,
    row_of,
    surface_velocity,
)
from ..state.search import SweepHit
from ..state.world import World
from .hits import report_hit, report_passed, report_ties

ARC_STEP = 0.2
"""The widest angle of a concave arc that a swept body follows in one chord."""

AT_ONCE = 0.01
"""Two surfaces are hit at once if the second is within this share of a margin."""

WEDGED_PRESS = 0.1
"""A body that gets nowhere is wedged, if it heads this many epsilons into the surface before."""


# The effects of a move
REPORTS = 1 << 0  # its hits become contacts
MATERIALS = 1 << 1  # it bounces, and has friction
TO_IMPACT = 1 << 2  # a real hit is left to the rigid solver: from there on it is only carried
TO_HIT = 1 << 3  # the same, for any hit that isn't gentle


class Slide(NamedTuple):
    at: Vec
    velocity: Vec
    stopped: bool  # something was in the way
    pinch: float  # how far two surfaces closed on it after it had no more room


@kernel
def _surface(world: World, hit: SweepHit, dt: float) -> Vec:
    """The velocity of what was hit. Sweeps don't turn shapes, so spin can't draw one away."""
    sliding = move_of(world, hit.row) / dt
    spin = surface_velocity(world, hit.row, world.probe.origin + hit.point)
    spin -= row_of(world, hit.row).velocity
    return sliding + spin - hit.normal * min(dot(spin, hit.normal), 0.0)


@kernel
def _deflect(world: World, hit: SweepHit, relative: Vec, seconds: float) -> tuple[Vec, Vec]:
    """The change of velocity for the rest of the step, and what gravity adds to it by the end.

    A bounce leaves at the mean speed over those `seconds`: the restitution speed - g × seconds / 2.
    Otherwise it loses its closing speed v, and friction takes up to μ v from its sliding.
    """
    friction, bounce, _, belt = material_of(world, hit.own_part, hit.part)
    normal, speed, dt = hit.normal, -dot(relative, hit.normal), world.step.dt
    gravity = gravity_of(world, world.probe.row)
    grazing = GRAZING * length(relative) if hit.arc_radius > 0.0 else 0.0
    if speed > max(resting_speed(length(gravity), dt, bounce), grazing):
        pull = -dot(gravity - gravity_of(world, hit.row), normal)
        parting = restitution_speed(bounce, speed, pull, speed * seconds, dt)
        if parting > max(0.5 * pull * seconds, 0.0):
            change = normal * (speed + parting - 0.5 * pull * seconds)
            return change, normal * (0.5 * pull * (dt - seconds))
    tangent = perpendicular(normal)
    grip = friction * speed
    slip = dot(relative, tangent) - (0.0 - belt)
    return normal * speed - tangent * min(max(slip, -grip), grip), ZERO


@inline
def arc_chord(normal: Vec, arc_radius: float, travel: Vec) -> tuple[float, Vec]:
    """The angle that a body turns through along a tile's arc, and the chord of that turn.

    It stops at the arc's end, where the normal lies along an axis, so that it leaves straight.
    """
    sense = math.copysign(1.0, cross(travel, normal))
    across, along = abs(normal.x), abs(normal.y)
    towards_y = sense * normal.x * normal.y > 0.0
    to_end = atan2(across, along) if towards_y else atan2(along, across)
    to_end = to_end if across * along > SAME_ANGLE else 0.0
    angle = sense * min(length(travel) / arc_radius, ARC_STEP, to_end)
    return angle, (normal - rotate(normal, heading(angle))) * arc_radius


@inline
def _unwedge(
    world: World, normal: Vec, surface: Vec, before: Vec, before_speed: float, dt: float
) -> tuple[Vec, float]:
    """The one velocity that keeps pace with two surfaces, or how fast they close to crush it.

    It solves v · normal = surface · normal and v · before = before_speed.
    """
    sine, speed = cross(normal, before), dot(normal, surface)
    if abs(sine) >= CRUSH_SINE:
        return _along_both(normal, before, speed, before_speed), 0.0
    if (speed + before_speed) * dt <= world.probe.tolerance:
        return surface, 0.0
    return ZERO, speed + before_speed


@kernel
def _report_stop(world: World, hit: SweepHit, velocity: Vec, change: Vec, seconds: float) -> Vec:
    """Report what stopped the body, and give its own share of the change of velocity.

    Only a projectile is stopped by a dynamic body. Those two share the change by mass.
    """
    contact, index = report_hit(world, hit, velocity, seconds), world.probe.row
    mass, solved = row_of(world, index).mass, flags_of(world, index) & ROTATES
    if flags_of(world, hit.row) & DYNAMIC:
        other_mass = row_of(world, hit.row).mass
        if flags_of(world, hit.row) & ROTATES:
            arm = cross(contact.point - centroid_of(world, hit.row), hit.normal)
            other_mass = 1.0 / (1.0 / other_mass + arm * arm * inverse_inertia_of(world, hit.row))
        change *= other_mass / (mass + other_mass)
        if not row_of(world, index).shape.sensor:
            flag_contact(contact, SHOVES)
            store_impulses(contact, dot(change, hit.normal) * mass, 0.0, 0.0)
    if flags_of(world, index) & PROJECTILE or not solved:
        given = world.plans.impulses.push()
        given.entity, given.other = entity_of(world, hit.own_part), entity_of(world, hit.part)
        given.impulse = change * mass
        given.row = index if flags_of(world, index) & (DYNAMIC | WALKS) == DYNAMIC else -1
    return change


@inline
def _along_both(first: Vec, second: Vec, one: float, two: float) -> Vec:
    """The vector that has these parts along two normals."""
    return (perpendicular(first) * two - perpendicular(second) * one) / cross(first, second)


@kernel
def _hit_both(
    world: World, filter: Filter, at: Vec, velocity: Vec, change: Vec, extra: Vec, seconds: float
) -> tuple[Vec, Vec]:
    """Amend what `_deflect` gave for `plans.obstacle`, if a second surface is hit at the same time.

    Taken in turn, the two would send a ball that falls squarely into a notch out to one side.
    """
    first, dt = world.plans.obstacle, world.step.dt
    relative = velocity - _surface(world, first, dt)
    along = relative - first.normal * dot(relative, first.normal)
    stop = sweep(world, filter, at, unit(along) * (AT_ONCE * world.probe.margin), 0.0)
    if stop < 0 or is_zero(along) or flags_of(world, world.sweep.hits[stop].row) & DYNAMIC:
        return change, extra
    second = world.sweep.hits[stop]
    relative, cosine = velocity - _surface(world, second, dt), dot(first.normal, second.normal)
    is_closing = dot(relative, second.normal) < -SAME_SHARE * length(relative)
    if not is_closing or not SAME_ANGLE < abs(cosine) <= SAME_NORMAL:
        return change, extra
    other_change, other_extra = _deflect(world, second, relative, seconds)
    one, two = dot(change, first.normal), dot(other_change, second.normal)
    if min(one - cosine * two, two - cosine * one) <= 0.0:
        return change, extra
    push = (two - cosine * one) / (1.0 - cosine * cosine)
    _report_stop(world, second, velocity, second.normal * push, seconds)
    later = dot(extra, first.normal), dot(other_extra, second.normal)
    return (
        _along_both(first.normal, second.normal, one, two),
        _along_both(first.normal, second.normal, later[0], later[1]),
    )


@inline
def _clear_share(world: World, filter: Filter, at: Vec, delta: Vec, span: float) -> float:
    """How much of a leg after a bounce is free of other dynamic bodies. No pair sweep covers it.

    It goes a hair further, so that terrain which is hit at the same time comes first.
    """
    stop = sweep(world, with_roles(filter, DYNAMIC, DYNAMIC), at, delta, span)
    hair = AT_ONCE * world.probe.margin
    return min(free_fraction(world, stop) + hair / max(length(delta), hair), 1.0)


@inline
def _twice_energy(world: World, velocity: Vec, at: Vec) -> tuple[float, float]:
    """For each unit of mass: the kinetic part, with the true velocity, and the potential part."""
    gravity = gravity_of(world, world.probe.row)
    true = velocity + gravity * (0.5 * world.step.dt)
    return dot(true, true), -2.0 * dot(gravity, at)


@kernel
def _balanced(world: World, given: Vec, end: Vec, velocity: Vec, at: Vec, elastic: bool) -> Vec:
    """Each bounce allows for gravity as if it were the step's only one. Several may add energy."""
    before, (kinetic, potential) = (
        _twice_energy(world, given, end),
        _twice_energy(world, velocity, at),
    )
    wanted = before[0] + before[1] - potential
    kick = gravity_of(world, world.probe.row) * world.step.dt
    # One that has come to rest on a floor has no half step of gravity to pay for.
    rests = abs(dot(velocity, kick)) < STILL * dot(kick, kick)
    if kinetic == 0.0 or rests or (wanted >= kinetic and not elastic):
        return velocity
    true = velocity + kick * 0.5
    return velocity + true * (math.sqrt(max(wanted, 0.0) / kinetic) - 1.0)


@kernel
def move_and_slide(
    world: World, filter: Filter, at: Vec, velocity: Vec, dt: float, effects: int
) -> Slide:
    """Move the probe from the shift `at` for `dt`.

    Others move meanwhile if the filter's `rewind` is 1, and stand at their ends if it is 0. They
    do that too once they crush it, so that they still block it but can't push it.
    """
    left, late, rewind, pinch = 1.0, ZERO, filter.rewind, 0.0
    normal, surface, arc_radius, friction, belt = ZERO, ZERO, 0.0, 0.0, 0.0  # of the last hit
    stopped = shoved = rebounds = driven = False
    given, end, hits, elastic = velocity, at + velocity * dt, 0, True
    fastest = 0.5 * MAX_SPEED
    for _ in range(MAX_SLIDES):
        delta, share, angle = velocity * (dt * left), 1.0, 0.0
        if arc_radius > 0.0:
            travel = (velocity - surface) * (dt * left)
            angle, chord = arc_chord(normal, arc_radius, travel)
            if abs(angle) > SAME_ANGLE:
                share = min(abs(angle) * arc_radius / length(travel), 1.0)
                delta = chord + surface * (dt * left * share)
            else:
                angle = arc_radius = 0.0
        now = with_rewind(filter, rewind * left)
        clear = _clear_share(world, now, at, delta, now.rewind * share) if rebounds else 1.0
        if clear < 1.0:
            delta, share, angle = delta * clear, share * clear, angle * clear
        stop = sweep(world, now, at, delta, now.rewind * share)
        if effects & REPORTS:
            report_passed(world, velocity, dt * left, dt * left * share)
        done = free_fraction(world, stop)
        at, left = at + delta * done, left * (1.0 - share * done)
        if arc_radius > 0.0:
            # Round an arc, friction leaves exp(-μ θ) of the speed: the capstan equation.
            turn = heading(angle * done)
            kept = exp(-friction * abs(angle * done)) if effects & MATERIALS else 1.0
            velocity = surface + rotate(velocity - surface, turn) * kept
            normal = rotate(normal, turn)
            if belt != 0.0:
                velocity += along_surface(normal) * (belt * (1.0 - kept))
            arc_radius = arc_radius if abs(angle) == ARC_STEP else 0.0
        if stop < 0 and clear < 1.0:
            # It waits at that body, and hits it in the next step.
            late = (
                velocity_once_moved(
                    world, world.probe.row, velocity + late, velocity * (-dt * left)
                )
                - velocity
            )
            break
        if stop < 0:
            if left < NO_TIME:
                break
            continue
        hit, stopped = world.sweep.hits[stop], True
        target = flags_of(world, hit.row) & DYNAMIC != 0
        if target and shoved:
            # The first target's new velocity isn't known yet, so a second hit waits a step.
            break
        shoved |= target
        before, before_speed = normal, dot(normal, surface)
        normal, surface = hit.normal, _surface(world, hit, dt / rewind) if rewind else ZERO
        friction, bounce, _, belt = material_of(world, hit.own_part, hit.part)
        driven |= bounce > 1.0 or belt != 0.0 or not is_zero(surface)
        hits, elastic = hits + 1, elastic and bounce == 1.0 and friction == 0.0
        speed = max(0.0, dot(surface - velocity, normal))
        change, extra = normal * speed, ZERO
        if effects & MATERIALS and speed > 0.0:
            change, extra = _deflect(world, hit, velocity - surface, dt * left)
        if effects & REPORTS:
            if not filter.options & STRICT:
                report_ties(world, hit, velocity, dt * left)
            change = _report_stop(world, hit, velocity, change, dt * left)
        bounced = (
            effects & MATERIALS != 0
            and dot(velocity + change - surface, normal) > SAME_SHARE * speed
        )
        hard = speed > gentle_speed(world, world.probe.row)
        struck = (bounced and speed > 0.0) or (hard and effects & MATERIALS != 0)
        if struck and flags_of(world, world.probe.row) & DYNAMIC:
            world.plans.obstacle, hit, rebounds = hit, world.plans.obstacle, rebounds or bounced
            now = with_rewind(filter, rewind * left)
            change, extra = _hit_both(world, now, at, velocity, change, extra, dt * left)
        is_impact = effects & TO_IMPACT != 0 and speed > deflecting_speed(world, world.probe.row)
        if is_impact or (effects & TO_HIT and hard):
            if len(world.grid.driven) == 0:
                break
            change = move_of(world, hit.row) * (rewind / dt) - velocity
            change += normal * max(dot(surface - velocity - change, normal), 0.0)
        velocity, late = velocity + change, late + extra
        leaving = dot(velocity - surface, normal)
        if filter.options & STRICT or (leaving < 0.0 and target):
            break
        if effects == 0 and not driven and dot(velocity, given) < 0.0:
            break  # a shift has no momentum to carry it up the far side of a notch
        sliding = leaving <= SAME_SHARE * (speed + length(velocity))
        arc_radius = hit.arc_radius if sliding else 0.0
        stuck = length(delta) * done <= world.probe.flat
        wedged = (
            stuck
            and (dot(velocity, before) - before_speed) * dt < -WEDGED_PRESS * world.probe.tolerance
        )
        if sliding and wedged and dot(normal, before) < WEDGE_COSINE:
            velocity, closing = _unwedge(world, normal, surface, before, before_speed, dt)
            arc_radius = 0.0
            if closing > 0.0:
                rewind, pinch, surface = 0.0, closing * dt * left, ZERO
        if not sliding and not is_zero(velocity):
            # A ball pinched by a moving wall would gain speed at each of dozens of bounces.
            velocity *= min(fastest / length(velocity), 1.0)
        if not sliding and not is_zero(surface):
            fastest = min(fastest, max(length(velocity), 2.0 * length(surface)))
    keeps = (
        elastic
        and stopped
        and effects & MATERIALS != 0
        and flags_of(world, world.probe.row) & DYNAMIC != 0
    )
    if (keeps or (rebounds and hits > 1)) and not driven:
        return Slide(at, _balanced(world, given, end, velocity + late, at, elastic), stopped, pinch)
    return Slide(at, velocity + late, stopped, pinch)
