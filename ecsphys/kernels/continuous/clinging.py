"""How a fast character follows a smooth curve, in short strides, however steep it gets.

While it clings, its velocity is the one that it would have if that curve were unrolled flat.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import MAX_CLING_STRIDES
from ..base.memory import Vec
from ..base.tolerances import (
    CEILING,
    GRAZING,
    SAME_ANGLE,
    SAME_NORMAL,
    SMOOTH_COSINE,
    SMOOTH_SINE,
    WEDGE_COSINE,
)
from ..base.vectors import dot, length, rotate
from ..search.filter import Filter
from ..search.sweep import sweep
from ..state.character import CharacterState
from ..state.plans import Plan
from ..state.rows import along_surface, row_of
from ..state.search import SweepHit
from ..state.world import World
from .hits import report_hit
from .slide import arc_chord
from .walking import advance, cling_to, right_of, walk


@inline
def unrolled(world: World, velocity: Vec, normal: Vec) -> Vec:
    """The true velocity of a character that clings to a surface."""
    along, away = dot(velocity, right_of(world.probe)), dot(velocity, world.probe.up)
    return along_surface(normal) * along + normal * away


@inline
def _goes_on(world: World, hit: SweepHit, normal: Vec) -> bool:
    """Whether what it has run into is more floor. A long shape meets arcs with each end in turn."""
    upness, cosine = dot(hit.normal, world.probe.up), dot(hit.normal, normal)
    if hit.arc_radius > 0.0:
        return cosine >= WEDGE_COSINE
    if upness >= world.probe.floor_cosine:
        is_step = world.probe.own[0].radius > 0.0 and hit.ledge > upness + SAME_ANGLE
        return cosine > 0.0 and not is_step
    return cosine >= SMOOTH_COSINE


@kernel
def _is_corner(world: World, filter: Filter, at: Vec, hit: SweepHit, bend: float) -> bool:
    """A round shape would roll smoothly round any corner, but stays on one point of it.

    It has turned by the sine `bend`, and looks as far ahead as a smooth floor may turn.
    """
    radius = world.probe.own[0].radius
    ahead = at + along_surface(hit.normal) * (radius * (math.copysign(SMOOTH_SINE, bend) - bend))
    stop = sweep(world, filter, ahead, hit.normal * -radius, 0.0)
    if stop < 0:
        return True
    there = world.sweep.hits[stop]
    turned = dot(there.normal, hit.normal) < SAME_NORMAL
    return turned and length(there.point - hit.point) < world.probe.press


@inline
def _settle(world: World, filter: Filter, plan: Plan, normal: Vec, stride: float) -> bool:
    """Set it down on the curve after a stride, and keep that hit. False if the curve has ended."""
    down, floor = normal * -(abs(stride) * SMOOTH_SINE + world.probe.press), world.plans.obstacle
    stop = sweep(world, filter, plan.position, down, 0.0)
    if stop < 0 or dot(world.sweep.hits[stop].normal, normal) < SMOOTH_COSINE:
        return False
    world.plans.obstacle = world.sweep.hits[stop]
    landed, sense = plan.position + down * floor.fraction, math.copysign(1.0, stride)
    bend = dot(floor.normal, along_surface(normal))
    may_roll = (
        bend * sense > SAME_ANGLE and floor.arc_radius <= 0.0 and world.probe.own[0].radius > 0.0
    )
    if may_roll and _is_corner(world, filter, landed, floor, bend):
        return False
    plan.position = landed
    return True


@kernel
def cling(world: World, filter: Filter, plan: Plan, was: CharacterState, speed: float) -> float:
    """Run along the floor. It gives the seconds that are left of the step if that throws it off."""
    probe, floor, sense = world.probe, world.plans.obstacle, math.copysign(1.0, speed)
    left, radius, blocked, held = abs(speed) * world.step.dt, 0.0, False, True
    normal, on_face = was.floor_normal, was.on_face
    longest = max(row_of(world, plan.row).shape.slow_move, 4.0 * left / MAX_CLING_STRIDES)
    for _ in range(MAX_CLING_STRIDES):
        stride, angle = min(left, longest), 0.0
        delta = along_surface(normal) * (sense * stride)
        if radius > 0.0 and stride > 0.0:
            angle, chord = arc_chord(normal, radius, delta)
            if abs(angle) > GRAZING or abs(angle) * radius > 0.5 * stride:
                delta, stride = chord, abs(angle) * radius
            else:
                normal, angle = rotate(normal, heading(angle)), 0.0
                delta = along_surface(normal) * (sense * stride)
        stop = advance(world, filter, plan, delta)
        if stop >= 0:
            hit = world.sweep.hits[stop]
            left, normal = (
                left - stride * hit.fraction,
                rotate(normal, heading(angle * hit.fraction)),
            )
            blocked = not _goes_on(world, hit, normal)
            world.plans.obstacle = hit
            if blocked:
                break
        else:
            left, normal = left - stride, rotate(normal, heading(angle))
            held = _settle(world, filter, plan, normal, sense * stride)
            if not held:
                break
        normal, radius = floor.normal, floor.arc_radius
        on_face = abs(floor.ledge - dot(normal, probe.up)) < SAME_ANGLE
        if left <= world.probe.press:
            break
    plan.velocity -= probe.up * dot(plan.velocity, probe.up)
    if held and not blocked:
        cling_to(world, plan, floor)
        report_hit(world, floor, plan.floor_velocity, 0.0)
        return 0.0
    # The edge of a step, which a round shape rises over, is no ramp.
    rising = dot(along_surface(normal), probe.up) * sense > GRAZING
    rising &= on_face or probe.own[0].radius == 0.0
    if dot(normal, probe.up) >= probe.floor_cosine and (blocked or not rising):
        # Steps, walls and drops on ordinary ground are met as at any speed.
        plan.state.floor_normal = normal
        walk(world, filter, plan, sense * left * dot(normal, probe.up), 0.0)
        return 0.0
    plan.velocity = unrolled(world, plan.velocity, normal)
    if blocked:
        report_hit(world, floor, plan.velocity, left / abs(speed))
        plan.state.on_ceiling = dot(floor.normal, probe.up) <= CEILING
        plan.state.on_wall = not plan.state.on_ceiling
        plan.velocity -= floor.normal * min(dot(plan.velocity, floor.normal), 0.0)
    return left / abs(speed)
