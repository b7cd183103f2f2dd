"""Gravity, drag, velocity and spin, by semi-implicit Euler.

v = (v + g dt) exp(-drag dt),  then  x = x + v dt
"""

from ..base.decorators import inline, kernel
from ..base.elementary import exp, heading
from ..base.limits import MAX_COORDINATE, MAX_EXPONENT, MAX_SPEED
from ..base.memory import upper
from ..state.bodies import FALLS, TUNED, Detail
from ..state.fault import TOO_FAR, TOO_FAST, report_fault
from ..state.rows import detail_of, entity_of, row_of
from ..state.world import World


@inline
def _turn(detail: Detail, dt: float) -> None:
    if detail.spin != 0.0:
        detail.angle += detail.spin * dt
        detail.turn = heading(detail.angle)


@kernel
def integrate(world: World) -> None:
    """Advance every body. One that passes a limit is reported as a fault."""
    dt = world.step.dt
    kick = world.settings.gravity * dt
    for index in world.bodies.movers:
        row = row_of(world, index)
        velocity = row.velocity
        if row.flags & TUNED:
            detail = detail_of(world, index)
            _turn(detail, dt)
            if row.flags & FALLS:
                velocity = (velocity + kick * detail.gravity_scale) * exp(-detail.drag * dt)
        elif row.flags & FALLS:
            velocity += kick
        position = row.position + velocity * dt
        row.start, row.position, row.velocity = row.position, position, velocity
        place, speed = upper(position, -position), upper(velocity, -velocity)
        if max(place.x, place.y) > MAX_COORDINATE or max(speed.x, speed.y) > MAX_SPEED:
            kind = TOO_FAR if max(place.x, place.y) > MAX_COORDINATE else TOO_FAST
            report_fault(world.fault, kind, entity_of(world, index))


@kernel
def take_back_motion(world: World) -> None:
    """Undo `integrate`, for a step that can't be finished."""
    dt = world.step.dt
    for index in world.bodies.movers:
        row, detail = row_of(world, index), detail_of(world, index)
        if row.start.x == row.position.x and row.start.y == row.position.y and detail.spin == 0.0:
            continue
        row.position = row.start
        _turn(detail, -dt)
        if row.flags & FALLS:
            undragged = row.velocity * exp(min(detail.drag * dt, MAX_EXPONENT))
            row.velocity = undragged - world.settings.gravity * (dt * detail.gravity_scale)
