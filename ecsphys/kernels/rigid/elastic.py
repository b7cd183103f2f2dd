"""Keeps the energy of islands that have a bounce of 1 and no friction.

Their hits keep it exactly. But slow touches don't bounce, and a body that rocks or slides round a
curve drifts by a little in each substep. So the velocities are scaled to make up the difference.
A mechanism that nothing drives gives back whatever it gains, as it whirls or in a furious hit.
"""

import math

from ..base.decorators import inline, kernel
from ..base.lanes import Lanes
from ..base.memory import Vec
from ..base.tolerances import BRUSHING, SAME_SHARE
from ..base.vectors import ZERO, dot, length
from ..contacts.materials import resting_speed
from ..state.rigid import Rigid, RigidBody, RigidIsland
from ..state.rows import detail_of, row_of
from ..state.world import World
from .exact.blocks import dot3
from .islands import is_loaded
from .joints.trails import footprint_of

LEAST_SCALE, MOST_SCALE = 0.5, 16.0
"""An island that would need more than the second has been stopped dead."""

WHIRLING_SCALE = 0.99
"""The least for one that touches nothing. A greater gain comes of a pivot that is moved."""
SLIGHT_GAIN = 0.01
"""The share of its energy that one which touches things may seem to gain in a step."""
DEAD_STOP = 0.25
"""A jolt Δ that has taken this share of Σ m Δ² was a hit with no bounce, which takes half."""


@inline
def _is_kept(island: RigidIsland) -> bool:
    return island.elastic and island.bouncy


@inline
def _is_undriven(island: RigidIsland) -> bool:
    return island.whole and island.passive


@inline
def _true_velocity(rigid: Rigid, body: RigidBody) -> Vec:
    return body.velocity + body.kick * (0.5 / rigid.substeps)


@inline
def _kinetic(rigid: Rigid, body: RigidBody, frame: Vec) -> float:
    velocity = _true_velocity(rigid, body) - frame
    spin = body.spin + body.spin_kick * (0.5 / rigid.substeps)
    turning = spin * spin / body.inverse_inertia if body.inverse_inertia else 0.0
    return 0.5 * (dot(velocity, velocity) / body.inverse_mass + turning)


@kernel
def _energy(world: World, island: RigidIsland) -> float:
    """Gravity and forces are steady through the step, so they have a potential."""
    rigid, number, energy = world.rigid, island.first_body, 0.0
    while number >= 0:
        body = rigid.bodies[number]
        work = dot(body.kick, body.shift) / body.inverse_mass
        work += body.spin_kick * body.turn / body.inverse_inertia if body.inverse_inertia else 0.0
        energy += _kinetic(rigid, body, ZERO) - work / world.step.dt
        number = rigid.tracks[number].next
    return energy


@kernel
def note_energies(world: World) -> None:
    """Before the first substep. An island may find its first manifold only later."""
    for number in range(1, len(world.rigid.islands)):
        island = world.rigid.islands[number]
        island.kept = _energy(world, island) if island.elastic or _is_undriven(island) else 0.0


@inline
def _least_square(world: World, island: RigidIsland) -> float:
    """That of the fastest speed which is rest."""
    gravity = length(world.rigid.bodies[island.first_body].kick) / world.step.dt
    slow = max(resting_speed(gravity, world.step.dt, 1.0), island.margin)
    return slow * slow


@inline
def _jolt(world: World, number: int) -> Lanes:
    """What the latest substep has changed a group's body's velocity and spin by, but for forces."""
    rigid, body = world.rigid, world.rigid.bodies[number]
    before = footprint_of(world, number, int(rigid.time * rigid.substeps + 0.5) - 1)
    change = body.velocity - before.velocity - body.kick / rigid.substeps
    spin = body.spin - before.spin - body.spin_kick / rigid.substeps
    return Lanes(change.x, change.y, spin if body.inverse_inertia else 0.0, 0.0)


@inline
def _rebound(world: World, island: RigidIsland) -> None:
    """A linkage that locks at a dead point leaves no speed to scale. So its jolt is given again."""
    rigid, number, work, square = world.rigid, island.first_body, 0.0, 0.0
    while number >= 0:
        body, jolt = rigid.bodies[number], _jolt(world, number)
        velocity, mass = _true_velocity(rigid, body), 1.0 / body.inverse_mass
        inertia = 1.0 / body.inverse_inertia if body.inverse_inertia else 0.0
        impulse = jolt * Lanes(mass, mass, inertia, 0.0)
        work += dot3(impulse, Lanes(velocity.x, velocity.y, body.spin, 0.0))
        square, number = square + dot3(impulse, jolt), rigid.tracks[number].next
    lost = island.kept - _energy(world, island)
    if lost <= DEAD_STOP * square or square * island.lightest <= _least_square(world, island):
        return
    share, number = (
        min((math.sqrt(work * work + 2.0 * square * lost) - work) / square, 1.0),
        island.first_body,
    )
    while number >= 0:
        body, jolt = rigid.bodies[number], _jolt(world, number) * share
        body.velocity, body.spin = body.velocity + Vec(jolt[0], jolt[1]), body.spin + jolt[2]
        number = rigid.tracks[number].next


@inline
def _turn_back(world: World, island: RigidIsland) -> None:
    """Bodies that rattle in a wedge may run out of bounces. They leave the way that they came."""
    rigid, number, kinetic = world.rigid, island.first_body, 0.0
    while number >= 0:
        kinetic += _kinetic(rigid, rigid.bodies[number], ZERO)
        number = rigid.tracks[number].next
    least = _least_square(world, island)
    most = MOST_SCALE * MOST_SCALE * kinetic * (kinetic * island.lightest > least)  # by scaling
    if island.kept - _energy(world, island) > max(most, BRUSHING * BRUSHING * least * island.mass):
        number = island.first_body
        while number >= 0:
            body, number = rigid.bodies[number], rigid.tracks[number].next
            body.velocity = -row_of(world, body.row).velocity
            body.spin = -detail_of(world, body.row).spin if body.inverse_inertia else body.spin


@kernel
def _restore(world: World, island: RigidIsland, least: float, most: float) -> None:
    """Off the ground, it scales about the centre of mass, which keeps the momentum."""
    rigid, number, frame, kinetic = world.rigid, island.first_body, ZERO, 0.0
    while number >= 0 and not (island.grounded or island.anchored):
        body, number = rigid.bodies[number], rigid.tracks[number].next
        frame += _true_velocity(rigid, body) / (body.inverse_mass * island.mass)
    number = island.first_body
    while number >= 0:
        kinetic += _kinetic(rigid, rigid.bodies[number], frame)
        number = rigid.tracks[number].next
    if kinetic * island.lightest <= _least_square(world, island):
        return
    scale = math.sqrt(max(1.0 + (island.kept - _energy(world, island)) / kinetic, 0.0))
    gain, number = min(max(scale, least), most) - 1.0, island.first_body
    while number >= 0 and abs(gain) > SAME_SHARE:
        body, number = rigid.bodies[number], rigid.tracks[number].next
        body.velocity += (_true_velocity(rigid, body) - frame) * gain
        body.spin += body.spin * gain if body.inverse_inertia else 0.0


@inline
def _has_gained(world: World, island: RigidIsland) -> bool:
    """By more than comes of a step's gravity, or of the parting of a resting overlap."""
    is_moved = island.overlapped or island.pinched or island.drive > 0.0
    if is_moved or world.joints.groups[island.group].began_open:
        return False
    gravity = length(world.rigid.bodies[island.first_body].kick) / world.step.dt
    slight = BRUSHING * BRUSHING * _least_square(world, island) + gravity * island.margin
    return _energy(world, island) - island.kept > SLIGHT_GAIN * island.kept + slight * island.mass


@kernel
def restore_energies(world: World, only_jointed: bool) -> None:
    """After the last substep. A jointed island may be held at any other, so it has this in each."""
    for number in world.rigid.watched:
        island = world.rigid.islands[number]
        if _is_kept(island) and island.jointed >= only_jointed:
            if only_jointed and island.whole:
                _rebound(world, island)
            elif island.grounded and not island.jointed:
                _turn_back(world, island)
            _restore(world, island, LEAST_SCALE, MOST_SCALE)
        elif _is_undriven(island):
            if island.first_manifold >= 0 and _has_gained(world, island):
                _restore(world, island, LEAST_SCALE, 1.0)
            elif not (only_jointed or island.pairs or is_loaded(world.rigid, island)):
                _restore(world, island, WHIRLING_SCALE, 1.0)
