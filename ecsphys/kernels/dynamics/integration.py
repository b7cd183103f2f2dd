"""Gravity, drag, velocity and spin, by semi-implicit Euler.

v = (v + g dt) exp(-drag dt),  then  x = x + v dt
"""

from ..base.decorators import kernel
from ..base.elementary import exp
from ..state.bodies import FALLS, TUNED
from ..state.rows import check_limits, detail_of, row_of
from ..state.world import World
from .undo import note_velocity, set_angle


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
            if detail.spin != 0.0:
                set_angle(world, index, detail.angle + detail.spin * dt)
            if row.flags & FALLS:
                velocity = (velocity + kick * detail.gravity_scale) * exp(-detail.drag * dt)
        elif row.flags & FALLS:
            velocity += kick
        note_velocity(world, index, row.velocity, velocity)
        position = row.position + velocity * dt
        row.start, row.position, row.velocity = row.position, position, velocity
        check_limits(world, index, position, velocity)
