"""The rigid solver's step. Each substep of length h runs these stages.

1. The manifolds of bodies that have moved far are found again, and hard hits are solved.
2. Gravity and forces change the velocities.
3. Last substep's impulses are applied again: the warm start.
4. Passes solve the meshes' joints and the contacts, with a bias that holds up their loads.
5. The exact solver solves each group of joints, with the contacts that it owns.
6. The velocities move the bodies, and the joints follow.
7. The passes run again with no bias, so that the bias leaves no speed.

Where the passes of stage 4 or 7 fall short on a small island, the exact solver finishes it.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import MASS_RATIO_BUDGET, MAX_SUBSTEPS, SUBSTEPS_A_SECOND
from ..base.tolerances import HIGH_MASS_RATIO, SAME_ANGLE
from ..state.rigid import Rigid
from ..state.world import World
from .batches import batch_manifolds
from .bodies import choose_rigid_bodies, start_rigid_bodies
from .bounce import bounce_islands
from .bracing import brace_rigid_bodies
from .colouring import start_colouring
from .contact import contact_softness
from .contact_lanes import relax_manifolds, solve_manifolds, warm_start_manifolds
from .elastic import note_energies, restore_energies
from .encounters import leave_curves, refresh_encounters, start_encounters
from .energy import keep_to_budgets, set_budgets
from .finishing import finish_islands, note_strains
from .flight import enter_flights, leave_flights
from .guards import guard_substep, mark_pose
from .islands import classify_islands, find_rigid_islands
from .joints.aiming import aim_joints
from .joints.constraints import clear_joints, prepare_joints
from .joints.groups import find_groups
from .joints.mesh.batches import prepare_meshes, read_point_impulses
from .joints.mesh.solver import mesh_softness, relax_meshes, solve_meshes, warm_start_meshes
from .joints.placing import note_errors, place_groups, settle_groups
from .joints.solving import relax_groups, solve_groups, start_groups, warm_start_groups
from .joints.trails import leave_footprints, start_trails
from .lively import note_lively, set_calm_speeds
from .loads import store_loads
from .manifolds import add_simple_manifolds
from .parting import part_overlaps
from .pushes import solve_pushes, warm_start_pushes
from .seeds import list_seeds


@inline
def _accelerate(rigid: Rigid, share: float) -> None:
    for body in rigid.bodies:
        body.velocity += body.kick * share
        body.spin += body.spin_kick * share


@inline
def _advance(world: World, done: int) -> None:
    rigid = world.rigid
    for body in rigid.bodies:
        body.shift += body.velocity * rigid.h
        body.turn += body.spin * rigid.h
    rigid.time = done / rigid.substeps
    for number in rigid.lively:
        guard_substep(world, number)


@inline
def _count_substeps(world: World) -> int:
    """An even number, since every second substep leaves a swinging body on its joint's curve."""
    pairs = max(math.ceil(0.5 * SUBSTEPS_A_SECOND * world.step.dt - SAME_ANGLE), 1)
    return world.settings.substeps or min(2 * pairs, MAX_SUBSTEPS)


@kernel
def gather_rigid(world: World) -> None:
    """Decide which bodies and joints are this solver's."""
    clear_joints(world)
    if start_rigid_bodies(world):
        world.rigid.substeps = _count_substeps(world)
        world.rigid.h = world.step.dt / world.rigid.substeps
        if len(world.inputs.joints):
            prepare_joints(world)
        choose_rigid_bodies(world)


@inline
def _prepare(world: World) -> None:
    rigid = world.rigid
    rigid.batched = False
    list_seeds(world)
    find_rigid_islands(world)
    find_groups(world)
    classify_islands(rigid)
    brace_rigid_bodies(world)
    prepare_meshes(world)
    start_colouring(rigid.colouring, len(rigid.bodies))
    add_simple_manifolds(world)
    start_trails(world)
    start_encounters(world)
    enter_flights(world)
    note_strains(world)
    batch_manifolds(rigid)
    set_calm_speeds(world)
    note_energies(world)
    note_lively(world, 0)


@kernel
def solve_rigid(world: World) -> None:
    """Give each rigid body its shift, turn and velocities, and each contact its impulses."""
    rigid, h = world.rigid, world.rigid.h
    _prepare(world)
    soft, stiff = contact_softness(h), mesh_softness(world)
    # A light body passes on only its share of a heavy one's load in each pass.
    constraints = len(rigid.manifolds) + len(world.joints.points) + len(world.joints.aimed)
    passes = 1 + int(
        min(rigid.worst_ratio / HIGH_MASS_RATIO, MASS_RATIO_BUDGET / (constraints + 1))
    )
    set_budgets(world)
    aim_joints(world, False)
    start_groups(world)
    note_errors(world)
    leave_footprints(world, 0)
    for done in range(1, rigid.substeps + 1):
        refresh_encounters(world)
        lively = len(rigid.lively)
        for number in rigid.lively:
            mark_pose(world, number)
        bounce_islands(world)
        _accelerate(rigid, 1.0 / rigid.substeps)
        warm_start_meshes(world)
        warm_start_groups(world)
        warm_start_pushes(rigid)
        warm_start_manifolds(rigid)
        for _ in range(passes):
            solve_meshes(world, stiff)
            solve_pushes(rigid)
            solve_manifolds(rigid, soft, 1.0 / h)
        solve_groups(world)
        finish_islands(world, False)
        note_lively(world, lively)
        _advance(world, done)
        aim_joints(world, True)
        place_groups(world, done == rigid.substeps)
        for left in range(passes, 0, -1):
            relax_meshes(world, left == 1)
            solve_pushes(rigid)
            relax_manifolds(rigid, 1.0 / h, left == 1)
        relax_groups(world, done == rigid.substeps)
        finish_islands(world, True)
        keep_to_budgets(rigid)
        if len(world.joints.solved):
            restore_energies(world, True)
            leave_footprints(world, done)
    leave_curves(world)
    store_loads(world)
    settle_groups(world)
    part_overlaps(world)
    restore_energies(world, False)
    leave_footprints(world, rigid.substeps)
    leave_flights(world)
    read_point_impulses(world.joints)
