"""Gravity, forces, drag, velocity and spin, by semi-implicit Euler.

v = (v + (g + F / m) dt) exp(-drag dt),  then  x = x + v dt
ω = (ω + τ dt / I) exp(-spin_drag dt),   then  θ = θ + ω dt
"""

from ..base.decorators import inline, kernel, wide
from ..base.elementary import atan2, decay, heading
from ..base.limits import MAX_SPEED
from ..base.memory import Vec, prefetch_later, same_bits
from ..base.tuning import RUN_ROWS
from ..base.vectors import ZERO, is_zero, length, rotate
from ..state.bodies import (
    DYNAMIC,
    FALLS,
    FOLLOWS,
    FORCED,
    GOALS,
    HAS_GOAL,
    HAS_GOAL_ANGLE,
    IMMERSED,
    ROTATES,
    STEERED,
    TUNED,
    USED,
    WALKS,
)
from ..state.rows import (
    check_limits,
    check_spin,
    detail_of,
    inverse_inertia_of,
    is_within_limits,
    row_of,
    start_of,
    traits_of,
    turned_gravity,
)
from ..state.world import World
from .footing import lose_footing
from .undo import (
    note_held,
    note_velocity,
    set_angle,
    set_bare_angle,
    set_spin,
    set_start,
    update_turns,
)

_SPECIAL = TUNED | WALKS | IMMERSED


@inline
def _capped(velocity: Vec, most: float) -> Vec:
    return velocity * (most / length(velocity)) if length(velocity) > most else velocity


@kernel
def _apply_forces(world: World, index: int, dt: float) -> Vec:
    """Change a body's spin, and give what its force adds to its velocity."""
    detail = detail_of(world, index)
    spin = detail.spin + detail.torque * inverse_inertia_of(world, index) * dt
    set_spin(world, index, spin * decay(detail.spin_drag, dt))
    world.bodies.forced.append(index)
    detail.used_force, detail.used_torque = Vec(detail.force_x, detail.force_y), detail.torque
    detail.force_x = detail.force_y = detail.torque = 0.0
    return detail.used_force * (dt / row_of(world, index).mass)


@kernel
def turn_about_centroid(world: World, index: int, angle: float) -> None:
    """Its start orbits the centroid, so its move stays the centroid's. The caller places it."""
    row, detail = row_of(world, index), detail_of(world, index)
    arm = rotate(row.shape.centroid, detail.turn)
    detail.turned += angle - detail.angle
    set_angle(world, index, angle)
    if not is_zero(arm):
        orbit = arm - rotate(row.shape.centroid, detail.turn)
        set_start(world, index, start_of(world, index).position + orbit)


@kernel
def _steer(world: World, index: int, velocity: Vec, dt: float) -> Vec:
    """The velocity of a body that has a cap, or of a kinematic one that has a goal."""
    row, detail = row_of(world, index), detail_of(world, index)
    if row.flags & FALLS:
        world.bodies.capped.append(index)
        return _capped(velocity, detail.max_speed)
    if detail.given & HAS_GOAL_ANGLE:
        turn = heading(detail.goal_angle - detail.angle)
        set_spin(world, index, min(max(atan2(turn.y, turn.x) / dt, -MAX_SPEED), MAX_SPEED))
    if detail.given & HAS_GOAL:
        velocity = (Vec(detail.goal_x, detail.goal_y) - row.position) / dt
        world.bodies.forced.append(index)
        detail.given += (detail.given & GOALS) * ((1 << USED) - 1)
    return velocity


@kernel
def cap_speeds(world: World) -> None:
    """Once the solvers have had their say."""
    for index in world.bodies.capped:
        row, most = row_of(world, index), detail_of(world, index).max_speed
        if row.flags & FALLS and 0.0 < most < length(row.velocity):
            note_held(world, index)
            row.velocity = _capped(row.velocity, most)


@inline
def forget_forces(world: World) -> None:
    """Once the step can't be taken back any more."""
    for index in world.bodies.forced:
        detail = detail_of(world, index)
        detail.used_force, detail.used_torque = ZERO, 0.0
        detail.given &= ~(GOALS << USED)
    world.bodies.forced.clear()
    world.bodies.capped.clear()


@inline
def _integrate_body(world: World, index: int, kick: Vec, dt: float) -> None:
    """`kick` is g dt. A body that passes a limit is reported as a fault."""
    row = row_of(world, index)
    velocity, start = row.velocity, start_of(world, index)
    start.position = row.position
    if row.flags & FOLLOWS:
        return
    if row.flags & _SPECIAL:
        detail, kick = detail_of(world, index), turned_gravity(world, index, kick)
        if row.flags & IMMERSED:
            velocity += world.media.immersions[index].pull * dt
            if row.flags & ROTATES:
                set_spin(world, index, detail.spin + world.media.immersions[index].twist * dt)
        if row.flags & (FALLS | DYNAMIC) == FALLS and traits_of(world, index).has_character:
            lose_footing(world, index)
        if row.flags & FORCED:
            velocity += _apply_forces(world, index, dt)
        if row.flags & (STEERED | FALLS) == STEERED:
            velocity = _steer(world, index, velocity, dt)
        if row.flags & ROTATES:
            angle = detail.angle + detail.spin * dt
            if is_zero(row.shape.centroid):
                detail.turned = angle - detail.angle
                set_bare_angle(world, index, angle)
            else:
                detail.turned = 0.0
                turn_about_centroid(world, index, angle)
            check_spin(world, index)
        elif detail.spin != 0.0:
            set_bare_angle(world, index, detail.angle + detail.spin * dt)
        if row.flags & FALLS:
            velocity = (velocity + kick * detail.gravity_scale) * decay(detail.drag, dt)
            velocity = _steer(world, index, velocity, dt) if row.flags & STEERED else velocity
    elif row.flags & FALLS:
        velocity += kick
    note_velocity(world, index, row.velocity, velocity)
    position = start.position + velocity * dt
    row.position, row.velocity = position, velocity
    check_limits(world, index, position, velocity)


@kernel
def integrate_body(world: World, index: int, kick: Vec, dt: float) -> None:
    turned = len(world.undo.angles)
    _integrate_body(world, index, kick, dt)
    update_turns(world, turned)


@inline
def _drift(world: World, first: int, kick: Vec, dt: float) -> int:
    """`_integrate_body` for a run of plain bodies, with no call in the loop. It gives its end."""
    movers, notes = world.bodies.movers, world.undo.velocities
    stop, noted = min(first + RUN_ROWS, len(movers)), len(notes)
    notes.resize(noted + stop - first)
    for number in range(first, stop):
        row, began = row_of(world, movers[number]), start_of(world, movers[number])
        prefetch_later(row)
        prefetch_later(began)
        start, before, velocity = row.position, row.velocity, row.velocity + kick
        position = start + velocity * dt
        if row.flags & (FALLS | _SPECIAL) != FALLS or not is_within_limits(position, velocity):
            stop = number
            break
        began.position, row.position = start, position
        if not same_bits(before, velocity):
            note, noted, row.velocity = notes[noted], noted + 1, velocity
            note.row, note.before, note.after = movers[number], before, velocity
    notes.resize(noted)
    return stop


@wide
def integrate(world: World) -> None:
    dt, movers, number = world.step.dt, world.bodies.movers, 0
    kick, turned = world.settings.gravity * dt, len(world.undo.angles)
    while number < len(movers):
        if not row_of(world, movers[number]).flags & TUNED:
            number = _drift(world, number, kick, dt)
        if number < len(movers):
            _integrate_body(world, movers[number], kick, dt)
            number += 1
    update_turns(world, turned)
