"""Passes over the meshes' joints, whose errors are stiff springs.

With a warm start, a pass in one direction feeds some motions, and can shake a mesh apart. A pass
there and back is symmetric, so each motion is one damped oscillator. The slowest of those is stable
if the warm start fades at over half of the rate at which errors are corrected, as it does here.
"""

import math

from ....base.decorators import inline, kernel, wide
from ....base.memory import Table
from ....state.joints import DRIVEN, LIMITED, LOCKED, SPRUNG, AxisConstraint
from ....state.rigid import RigidBody
from ....state.world import World
from ...contact import Softness, softness
from ..axis import (
    count_impulse,
    impulse_of,
    motor_bounds,
    push_axis,
    rate_of,
    spring_cap,
    spring_rates,
)
from .point import count_points, relax_points, solve_points, warm_start_points

CYCLES, DAMPING = 0.25, 2.0
"""A joint's error is a spring with this many cycles in a substep, and this damping ratio."""

USUAL_SUBSTEPS, SHORTEST_USUAL_STEP = 8, 1.0 / 120.0
"""In a shorter step the spring is no stiffer, or that step would jolt the mesh."""


@inline
def mesh_softness(world: World) -> Softness:
    usual = SHORTEST_USUAL_STEP / (world.settings.substeps or USUAL_SUBSTEPS)
    return softness(math.tau * CYCLES / max(world.rigid.h, usual), DAMPING, world.rigid.h)


@inline
def _spring(axis: AxisConstraint, speed: float, h: float) -> float:
    (stiffness, drag), most = spring_rates(axis, h), spring_cap(axis, h)
    pull = axis.effective_mass * (stiffness * (axis.value - axis.rest) + drag * speed)
    return max(-most, min(most, axis.spring - (axis.spring + pull) / (1.0 + drag)))


@inline
def _held(
    axis: AxisConstraint, impulse: float, error: float, speed: float, soft: Softness
) -> float:
    bias = max(-axis.reach, min(axis.reach, error)) * soft.rate
    kept = impulse * (1.0 - soft.impulse_scale)
    return kept - axis.effective_mass * soft.mass_scale * (speed + bias)


@inline
def _stop(
    axis: AxisConstraint, impulse: float, room: float, speed: float, soft: Softness, h: float
) -> float:
    """A limit is a contact: the room that is left may close, at room / h."""
    if room > 0.0:
        return max(impulse - axis.effective_mass * (speed + room / h), 0.0)
    return max(_held(axis, impulse, room, speed, soft), 0.0)


@inline
def _solve_axis(axis: AxisConstraint, bodies: Table[RigidBody], soft: Softness, h: float) -> None:
    """With no rate, the bodies have moved, and a spring has had its say."""
    before, mass, speed = impulse_of(axis), axis.effective_mass, rate_of(axis, bodies)
    if mass == 0.0:
        return
    if axis.roles & LOCKED:
        axis.lock = _held(axis, axis.lock, axis.value - axis.rest, speed - axis.reel, soft)
    if axis.roles & SPRUNG and soft.rate > 0.0:
        axis.spring = _spring(axis, speed, h)
    if axis.roles & DRIVEN:
        aim, low, high = motor_bounds(axis, h)
        wanted = axis.motor + mass * (aim - speed) - (impulse_of(axis) - before)
        axis.motor = max(low, min(high, wanted))
    if axis.roles & LIMITED:
        now = speed + (impulse_of(axis) - before) / mass
        axis.lower = _stop(axis, axis.lower, axis.value - axis.least, now, soft, h)
        now = speed + (impulse_of(axis) - before) / mass
        axis.upper = _stop(axis, axis.upper, axis.most - axis.value, axis.reel - now, soft, h)
    push_axis(axis, bodies, impulse_of(axis) - before)


@wide
def _solve_axes(world: World, soft: Softness, back: bool) -> None:
    listed, bodies = world.joints.mesh_axes, world.rigid.bodies
    for place in range(len(listed)):
        axis = world.joints.axes[listed[len(listed) - 1 - place if back else place]]
        _solve_axis(axis, bodies, soft, world.rigid.h)


@kernel
def warm_start_meshes(world: World) -> None:
    warm_start_points(world.joints, world.rigid.bodies)
    for number in world.joints.mesh_axes:
        push_axis(
            world.joints.axes[number], world.rigid.bodies, impulse_of(world.joints.axes[number])
        )


@kernel
def solve_meshes(world: World, soft: Softness) -> None:
    _solve_axes(world, soft, False)
    solve_points(world.joints, world.rigid.bodies, soft)
    _solve_axes(world, soft, True)


@kernel
def relax_meshes(world: World, last: bool) -> None:
    joints = world.joints
    _solve_axes(world, Softness(0.0, 1.0, 0.0), False)
    relax_points(joints, world.rigid.bodies)
    _solve_axes(world, Softness(0.0, 1.0, 0.0), True)
    if last:
        count_points(joints)
        for number in joints.mesh_axes:
            count_impulse(joints.axes[number], impulse_of(joints.axes[number]))
