"""Gravity, drag, velocity and spin, by semi-implicit Euler."""

import math

from .records import FALLS, TUNED
from .runtime import entry, inline, upper
from .tolerances import MAX_COORDINATE, MAX_SPEED
from .vectors import heading
from .world import TOO_FAR, TOO_FAST, World


@inline
def _turn(world: World, index: int, dt: float) -> None:
    detail = world.details[index]
    if detail.spin != 0.0:
        detail.angle += detail.spin * dt
        detail.turn = heading(detail.angle)


@entry
def move(world: World) -> None:
    """Advance every body. One that passes a limit is noted in `world.fault`."""
    dt = world.dt
    kick = world.gravity * dt
    for index in world.movers:
        row = world.rows[index]
        velocity = row.velocity
        if row.flags & TUNED:
            _turn(world, index, dt)
            if row.flags & FALLS:
                detail = world.details[index]
                velocity = (velocity + kick * detail.gravity_scale) * math.exp(-detail.drag * dt)
        elif row.flags & FALLS:
            velocity += kick
        position = row.position + velocity * dt
        row.start, row.position, row.velocity = row.position, position, velocity
        place, speed = upper(position, -position), upper(velocity, -velocity)
        if max(place.x, place.y) > MAX_COORDINATE or max(speed.x, speed.y) > MAX_SPEED:
            world.fault = TOO_FAR if max(place.x, place.y) > MAX_COORDINATE else TOO_FAST
            world.faulty_entity = world.details[index].entity
    world.moved = True
    world.filed = False


@entry
def take_back_motion(world: World) -> None:
    """Undo `move`, for a step that can't be finished."""
    for index in world.movers:
        row, detail = world.rows[index], world.details[index]
        if row.start.x == row.position.x and row.start.y == row.position.y and detail.spin == 0.0:
            continue
        row.position = row.start
        _turn(world, index, -world.dt)
        if row.flags & FALLS:
            undragged = row.velocity * math.exp(min(detail.drag * world.dt, 700.0))
            row.velocity = undragged - world.gravity * (world.dt * detail.gravity_scale)
    world.moved = False
    world.filed = False
