"""Prepares the rigid solver's constraint for each contact.

With n the normal, r each body's arm to a point, and x and θ its shift and turn, that point has

    separation  s = s_found + n · (xa - xb) + θa (ra × n) - θb (rb × n)
    speed       u = n · (va - vb) + ωa (ra × n) - ωb (rb × n)
    mass        m = 1 / (1/ma + 1/mb + (ra × n)² / Ia + (rb × n)² / Ib)
"""

import math

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Vec, prefetch_later
from ..base.tolerances import SAME_SPEED
from ..base.vectors import ZERO, cross, dot, length, perpendicular
from ..contacts.materials import bounce_of, friction_of, resting_speed
from ..continuous.character import character_normal
from ..geometry.clipping import ClipPoint
from ..state.bodies import DYNAMIC, ROTATES, WALKS
from ..state.contacts import IMPACT, PINCHED, ContactRecord
from ..state.rigid import Manifold, ManifoldPoint, ManifoldSeed, RigidBody
from ..state.rows import belt_slip, flags_of, gravity_of, plan_number, row_of
from ..state.shapes import CIRCLE
from ..state.world import World
from .bodies import body_of, has_slid, note_ratio
from .colouring import colour_next, start_colouring
from .contact import separation_of, speed_of
from .points import Points, find_points
from .seeds import list_seeds

LINEAR_TURN = 0.1
"""Over a greater turn, a separation can't be worked back from its rate of change."""


@inline
def effective_mass(a: RigidBody, b: RigidBody, arm_a: float, arm_b: float) -> float:
    turning = a.inverse_inertia * arm_a * arm_a + b.inverse_inertia * arm_b * arm_b
    return 1.0 / (a.inverse_mass + b.inverse_mass + turning)


@inline
def _arms(
    world: World, each: Manifold, index: int, points: Points, at: ClipPoint
) -> tuple[Vec, Vec]:
    """From each body's centroid to its own surface at a point. `index` is a's row."""
    a, b, normal = world.rigid.bodies[each.a], world.rigid.bodies[each.b], points.normal
    origin, point = (
        row_of(world, index).position,
        perpendicular(normal) * at.across + normal * at.height,
    )
    return point - points.shift - (a.centroid - origin), point - normal * at.separation - (
        b.centroid - origin
    )


@inline
def _set_point(
    world: World, each: Manifold, point: ManifoldPoint, index: int, points: Points, at: ClipPoint
) -> None:
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    arm_a, arm_b = _arms(world, each, index, points, at)
    point.separation = at.separation - dot(points.normal, points.shift)
    point.arm_a, point.arm_b = cross(arm_a, each.normal), cross(arm_b, each.normal)
    point.effective_mass, point.impulse = effective_mass(a, b, point.arm_a, point.arm_b), 0.0


@inline
def _warm_start(each: Manifold, contact: ContactRecord, substeps: int) -> None:
    """Pieces have no lasting names, so last step's push is shared between the points by its arm."""
    push, share = contact.normal_impulse / substeps, 0.0
    if each.second.arm_a != each.first.arm_a:
        share = (contact.pressure_arm - each.first.arm_a) / (each.second.arm_a - each.first.arm_a)
        share = min(max(share, 0.0), 1.0)
    each.first.impulse, each.second.impulse = push * (1.0 - share), push * share
    each.tangent_impulse = contact.tangent_impulse / substeps if each.friction > 0.0 else 0.0
    each.rolling_impulse = contact.rolling_impulse / substeps if each.rolling_limit > 0.0 else 0.0


@inline
def _rolling_limit(world: World, each: Manifold, a: int, b: int) -> float:
    """The radius is that of the smaller rotating body: the distance to its centroid."""
    rolling = max(row_of(world, a).shape.rolling_friction, row_of(world, b).shape.rolling_friction)
    radius = abs(each.tangent_arm_a) if flags_of(world, a) & ROTATES else FAR
    if flags_of(world, b) & ROTATES:
        radius = min(radius, abs(each.tangent_arm_b))
    return rolling * radius if radius < FAR else 0.0


@inline
def _add_arc(
    world: World, each: Manifold, contact: ContactRecord, a: int, b: int, points: Points
) -> None:
    arc, shape, normal = world.rigid.arcs.push(), row_of(world, a).shape, points.normal
    size = row_of(world, b).shape.tile_size
    arc.manifold = len(world.rigid.manifolds) - 1
    arc.radius = shape.half.x if shape.kind == CIRCLE else size - contact.arc_radius
    arc.path_radius = size - arc.radius
    arc.core = _arms(world, each, a, points, points.first)[0] + normal * arc.radius
    arc.to_centre = normal * (arc.path_radius - points.first.separation) + points.shift
    arc.quadrant = Vec(math.copysign(1.0, normal.x), math.copysign(1.0, normal.y))


@inline
def _add_bouncy(world: World, each: Manifold, a: int, b: int) -> None:
    bounce = bounce_of(row_of(world, a).shape, row_of(world, b).shape)
    if bounce > 0.0:
        own, other, dt = gravity_of(world, a), gravity_of(world, b), world.step.dt
        bouncy = world.rigid.bouncy.push()
        bouncy.manifold, bouncy.bounce = len(world.rigid.manifolds) - 1, bounce
        bouncy.resting_speed = max(resting_speed(own, dt), resting_speed(other, dt), SAME_SPEED)
        bouncy.sudden = world.contacts.current[each.contact].flags & IMPACT != 0
        bouncy.pull = dot(other - own, each.normal)


@inline
def _start_clear(
    each: Manifold, point: ManifoldPoint, a: RigidBody, b: RigidBody, exactly: bool, allowed: float
) -> None:
    """Take a point to start the step no nearer than `allowed` or, if `exactly`, just touching."""
    then = (
        point.separation
        + dot(each.normal, a.shift - b.shift)
        + a.turn * point.arm_a
        - b.turn * point.arm_b
    )
    point.separation -= then if exactly else min(then - allowed, 0.0)


@inline
def _add_manifold(world: World, seed: ManifoldSeed, substeps: int) -> None:
    number, a, b, normal = seed.contact, seed.a, seed.b, seed.normal
    rigid, contact = world.rigid, world.contacts.current[number]
    pinched, on_terrain = contact.flags & PINCHED != 0, not flags_of(world, b) & DYNAMIC
    slot_a, slot_b = body_of(world, a), 0 if pinched else body_of(world, b)
    own, other, first, second = (
        rigid.bodies[slot_a],
        rigid.bodies[slot_b],
        row_of(world, a),
        row_of(world, b),
    )
    moved, free = other.shift - own.shift, own.free if on_terrain else ZERO
    reach = abs(dot(moved, normal)) + abs(own.turn) * length(first.shape.half)
    reach += abs(other.turn) * length(second.shape.half) if other.turn else 0.0
    points = find_points(world, seed, contact, free, ZERO if on_terrain else moved, reach)
    each = rigid.manifolds.push()
    each.a, each.b, each.contact, each.normal = slot_a, slot_b, number, points.normal
    each.count, each.friction = (
        1 + (points.second.separation < FAR),
        friction_of(first.shape, second.shape),
    )
    walking = (first.flags | second.flags) & WALKS != 0
    if walking:
        each.normal, each.friction = character_normal(world, a, b, points.normal), 0.0
    _set_point(world, each, each.first, a, points, points.first)
    _set_point(
        world, each, each.second, a, points, points.second if each.count == 2 else points.first
    )
    if pinched or (on_terrain and has_slid(world, a)):
        _start_clear(each, each.first, own, other, pinched, 0.0)
        _start_clear(each, each.second, own, other, pinched, 0.0)
    elif abs(own.turn) + abs(other.turn) > LINEAR_TURN:
        _start_clear(each, each.first, own, other, False, min(each.first.separation, 0.0))
        _start_clear(each, each.second, own, other, False, min(each.second.separation, 0.0))
    nearer = each.count == 2 and points.second.separation < points.first.separation
    arm_a, arm_b = _arms(world, each, a, points, points.second if nearer else points.first)
    each.tangent_arm_a, each.tangent_arm_b = dot(arm_a, each.normal), dot(arm_b, each.normal)
    each.tangent_mass = effective_mass(own, other, each.tangent_arm_a, each.tangent_arm_b)
    each.tangent_speed = 0.0 - belt_slip(world, a, b)
    each.rolling_limit = _rolling_limit(world, each, a, b)
    _warm_start(each, contact, substeps)
    if contact.arc_radius > 0.0 and on_terrain and not walking:
        _add_arc(world, each, contact, a, b, points)
    if not walking and not pinched:
        _add_bouncy(world, each, a, b)
    note_ratio(rigid, own, other)


@inline
def _has_impact(world: World, a: int, b: int) -> bool:
    number = plan_number(world, a)
    return number >= 0 and world.plans.items[number].impact.other == b


@kernel
def _add_impact(world: World, number: int, a: int, b: int) -> None:
    """One point, where a's plan met b, with the gap that makes the two meet at that time."""
    rigid, impact = world.rigid, world.plans.items[plan_number(world, a)].impact
    slot_a, slot_b = body_of(world, a), body_of(world, b)
    own, other, each = rigid.bodies[slot_a], rigid.bodies[slot_b], rigid.manifolds.push()
    each.a, each.b, each.contact, each.count = slot_a, slot_b, number, 1
    walking = flags_of(world, b) & WALKS != 0
    each.normal = character_normal(world, a, b, impact.normal) if walking else impact.normal
    each.friction = 0.0 if walking else friction_of(row_of(world, a).shape, row_of(world, b).shape)
    point, normal = each.first, each.normal
    point.arm_a, point.arm_b = cross(impact.arm, normal), cross(impact.other_arm, normal)
    point.effective_mass = effective_mass(own, other, point.arm_a, point.arm_b)
    point.separation = each.rolling_limit = 0.0
    gap = -speed_of(each, point, own, other) * impact.fraction * world.step.dt
    point.separation = max(gap, 0.0) - separation_of(each, point, own, other)
    each.second = point
    each.tangent_arm_a, each.tangent_arm_b = dot(impact.arm, normal), dot(impact.other_arm, normal)
    each.tangent_mass = effective_mass(own, other, each.tangent_arm_a, each.tangent_arm_b)
    each.tangent_speed = 0.0 - belt_slip(world, a, b)
    _warm_start(each, world.contacts.current[number], 1)
    if not walking:
        _add_bouncy(world, each, a, b)
    note_ratio(rigid, own, other)


@wide
def prepare_manifolds(world: World, substeps: int) -> None:
    rigid = world.rigid
    rigid.arcs.clear()
    rigid.bouncy.clear()
    list_seeds(world)
    start_colouring(rigid.colouring)
    for seed in rigid.seeds:
        prefetch_later(seed)
        prefetch_later(world.contacts.current[seed.contact])
        if not world.contacts.current[seed.contact].flags & IMPACT:
            _add_manifold(world, seed, substeps)
        elif _has_impact(world, seed.a, seed.b):
            _add_impact(world, seed.contact, seed.a, seed.b)
        else:
            _add_impact(world, seed.contact, seed.b, seed.a)
        each = rigid.manifolds[len(rigid.manifolds) - 1]
        prefetch_later(each)
        colour_next(rigid.colouring, rigid, each.a, each.b)
