"""The rigid solver's step. Each substep of length h runs these stages.

1. Gravity and forces change the velocities.
2. Arcs turn their normals, and hits bounce.
3. Last substep's impulses are applied again: the warm start.
4. The joints and then the contacts are solved, with a bias that pushes overlaps out.
5. The velocities move the bodies, and the joints follow.
6. Stage 2 is repeated, or the next would brake a hit before it could bounce.
7. All are solved again with friction and no bias, so that the push leaves no speed.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import MASS_RATIO_BUDGET, MAX_SUBSTEPS, SUBSTEPS_A_SECOND
from ..base.memory import Vec, prefetch_later
from ..base.tolerances import HIGH_MASS_RATIO, PUSH_OUT_SPEED, SAME_ANGLE, SAME_SPEED
from ..base.vectors import cross, dot, perpendicular, unit
from ..contacts.materials import resting_speed
from ..contacts.persistence import report_late
from ..contacts.records import store_impulses, store_torques
from ..state.contacts import REPORTED
from ..state.rigid import Rigid
from ..state.world import World
from .batches import batch_manifolds, read_impulses, update_batch
from .bodies import choose_rigid_bodies, start_rigid_bodies
from .bounce import bounce_manifolds
from .contact import separation_of, softness
from .contact_lanes import relax_manifolds, solve_manifolds, warm_start_manifolds
from .energy import keep_to_budgets, set_budgets
from .joints.batches import batch_points, read_point_impulses
from .joints.constraints import clear_joints, prepare_joints
from .joints.solver import advance_joints, aim_joints, relax_joints, solve_joints, warm_start_joints
from .manifolds import effective_mass, prepare_manifolds

CONTACT_CYCLES, CONTACT_DAMPING = 0.25, 10.0
"""An overlap is a spring with this many cycles in a substep, and this damping ratio."""

JOINT_CYCLES, JOINT_DAMPING = 0.25, 2.0
"""A joint's error is a spring with this many cycles in a substep, and this damping ratio."""


@inline
def _accelerate(rigid: Rigid, share: float) -> None:
    for body in rigid.bodies:
        body.velocity += body.kick * share
        body.spin += body.spin_kick * share


@kernel
def _turn_arcs(rigid: Rigid) -> None:
    """A plane would cut the corner in every step, and drain a wheel in a half-pipe."""
    for arc in rigid.arcs:
        each = rigid.manifolds[arc.manifold]
        a, b, point = rigid.bodies[each.a], rigid.bodies[each.b], each.first
        inward = arc.to_centre - (a.shift + perpendicular(arc.core) * a.turn - b.shift)
        # Past its end an arc goes on straight.
        within = Vec(
            inward.x * (inward.x * arc.quadrant.x > 0.0),
            inward.y * (inward.y * arc.quadrant.y > 0.0),
        )
        if within.x == 0.0 and within.y == 0.0:
            continue
        each.normal = normal = unit(within)
        point.arm_a, each.tangent_arm_a = (
            cross(arc.core, normal),
            dot(arc.core, normal) - arc.radius,
        )
        point.effective_mass = effective_mass(a, b, point.arm_a, point.arm_b)
        each.tangent_mass = effective_mass(a, b, each.tangent_arm_a, each.tangent_arm_b)
        point.separation += arc.path_radius - dot(inward, normal) - separation_of(each, point, a, b)
        update_batch(rigid, arc.manifold)


@inline
def _advance(rigid: Rigid, h: float) -> None:
    for body in rigid.bodies:
        body.shift += body.velocity * h
        body.turn += body.spin * h


@inline
def _store_impulses(world: World, substeps: int) -> None:
    least = max(resting_speed(world.settings.gravity, world.step.dt), SAME_SPEED)
    for number in range(len(world.rigid.manifolds)):
        read_impulses(world.rigid, number)
        each = world.rigid.manifolds[number]
        first, second, contact = each.first, each.second, world.contacts.current[each.contact]
        prefetch_later(each)
        prefetch_later(contact)
        load = first.impulse + second.impulse
        arm = (first.impulse * first.arm_a + second.impulse * second.arm_a) / load if load else 0.0
        store_impulses(contact, load * substeps, each.tangent_impulse * substeps, 0.0)
        store_torques(contact, arm, each.rolling_impulse * substeps)
        if not contact.flags & REPORTED and each.total.x > least * first.effective_mass:
            report_late(world, each.contact)


@inline
def count_substeps(world: World) -> int:
    picked = min(max(math.ceil(SUBSTEPS_A_SECOND * world.step.dt - SAME_ANGLE), 1), MAX_SUBSTEPS)
    return world.settings.substeps or picked


@kernel
def gather_rigid(world: World) -> None:
    """Decide which bodies and joints are this solver's."""
    clear_joints(world)
    if start_rigid_bodies(world):
        if len(world.inputs.joints):
            prepare_joints(world, world.step.dt / count_substeps(world))
        choose_rigid_bodies(world)


@kernel
def solve_rigid(world: World) -> None:
    """Give each rigid body its shift, turn and velocities, and each contact its impulses."""
    rigid, dt, substeps = world.rigid, world.step.dt, count_substeps(world)
    prepare_manifolds(world, substeps)
    batch_manifolds(rigid)
    batch_points(world)
    h = dt / substeps
    soft = softness(math.tau * CONTACT_CYCLES / h, CONTACT_DAMPING, h, PUSH_OUT_SPEED)
    stiff = softness(math.tau * JOINT_CYCLES / h, JOINT_DAMPING, h, 0.0)
    # A light body passes on only its share of a heavy one's load in each pass.
    constraints = len(rigid.manifolds) + len(world.joints.constraints)
    passes = 1 + int(
        min(rigid.worst_ratio / HIGH_MASS_RATIO, MASS_RATIO_BUDGET / (constraints + 1))
    )
    uneven = rigid.worst_ratio > HIGH_MASS_RATIO
    if uneven:
        set_budgets(world)
    aim_joints(world)
    for _ in range(substeps):
        _accelerate(rigid, 1.0 / substeps)
        _turn_arcs(rigid)
        bounce_manifolds(rigid, h, dt)
        warm_start_joints(world)
        warm_start_manifolds(rigid)
        for _ in range(passes):
            solve_joints(world, stiff, h)
            solve_manifolds(rigid, soft, 1.0 / h)
        _advance(rigid, h)
        advance_joints(world, h)
        _turn_arcs(rigid)
        bounce_manifolds(rigid, h, dt)
        for left in range(passes, 0, -1):
            relax_joints(world, h, left == 1)
            relax_manifolds(rigid, 1.0 / h, left == 1)
        if uneven:
            keep_to_budgets(rigid)
    _store_impulses(world, substeps)
    read_point_impulses(world.joints)
