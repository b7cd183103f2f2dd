"""Sees that no island gains more energy than it can have come by.

Where a heavy body jams light ones, the warm start can feed on itself, and grow severalfold in each
substep. An island that passes its budget is slowed to it, and starts again from no impulses.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.tolerances import CRUSH_SINE, MARGIN, PUSH_OUT_SPEED
from ..base.vectors import dot, length
from ..state.rigid import Manifold, Rigid, RigidBody, RigidIsland
from ..state.world import World
from .batches import close_batches, open_manifold
from .islands import island_of


@inline
def _twice_energy(body: RigidBody, share: float) -> float:
    """Once it has had that share of the step's gravity and forces."""
    velocity, spin = body.velocity + body.kick * share, body.spin + body.spin_kick * share
    turning = spin * spin / body.inverse_inertia if body.inverse_inertia > 0.0 else 0.0
    return dot(velocity, velocity) / body.inverse_mass + turning


@inline
def _surface_speed(each: Manifold, other: RigidBody) -> float:
    return length(other.velocity) + abs(other.spin) * (
        abs(each.first.arm_b) + abs(each.tangent_arm_b)
    )


@inline
def _drive_of(world: World, island: RigidIsland) -> float:
    """The speed that overlaps and moving surfaces may add."""
    rigid, drive, number = (
        world.rigid,
        PUSH_OUT_SPEED * island.margin / MARGIN,
        island.first_manifold,
    )
    while number >= 0:
        each = rigid.manifolds[number]
        other, number = rigid.bodies[each.b], each.next
        surface = _surface_speed(each, other) if other.inverse_mass == 0.0 else 0.0
        drive = max(drive, surface / CRUSH_SINE, abs(each.tangent_speed) / CRUSH_SINE)
        drive = FAR if each.bounce > 1.0 else drive
    return drive


@inline
def _twice_energy_of(rigid: Rigid, island: RigidIsland, share: float) -> float:
    number, energy = island.first_body, 0.0
    while number >= 0:
        body, number = rigid.bodies[number], rigid.tracks[number].next
        energy += max(_twice_energy(body, 0.0), _twice_energy(body, share))
    return energy


@kernel
def set_budgets(world: World) -> None:
    """For islands of unlike masses, and small ones near terrain that moves.

    In the norm that masses weigh, speeds may grow by what drives them. A joint may have a motor or
    a spring, so a jointed island has no budget.
    """
    rigid = world.rigid
    for island in rigid.islands:
        island.drive = 0.0
    for encounter in rigid.encounters:
        island = island_of(rigid, encounter.a)
        island.drive = max(island.drive, encounter.drift / (world.step.dt * CRUSH_SINE))
    rigid.budgeted.clear()
    for number in range(1, len(rigid.islands)):
        island = rigid.islands[number]
        if (island.uneven or (island.small and island.drive > 0.0)) and not island.jointed:
            rigid.budgeted.append(number)
    for push in rigid.pushes:
        island = island_of(rigid, push.a)
        island.drive = max(island.drive, abs(push.speed) + length(rigid.bodies[push.b].velocity))
    for number in rigid.budgeted:
        island = rigid.islands[number]
        drive = max(island.drive, _drive_of(world, island)) * math.sqrt(island.mass)
        island.most = math.sqrt(2.0 * _twice_energy_of(rigid, island, 1.0)) + drive


@inline
def _slow(rigid: Rigid, island: RigidIsland, share: float) -> None:
    number = island.first_body
    while number >= 0:
        body, number = rigid.bodies[number], rigid.tracks[number].next
        body.velocity, body.spin = body.velocity * share, body.spin * share
    number = island.first_manifold
    while number >= 0:
        open_manifold(rigid, number)
        each = rigid.manifolds[number]
        each.first.impulse = each.second.impulse = each.tangent_impulse = each.rolling_impulse = 0.0
        number = each.next


@kernel
def keep_to_budgets(rigid: Rigid) -> None:
    for number in rigid.budgeted:
        island = rigid.islands[number]
        size = math.sqrt(_twice_energy_of(rigid, island, 0.0))
        if size > island.most:
            _slow(rigid, island, island.most / size)
    close_batches(rigid)
