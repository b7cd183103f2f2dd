"""Sees that the solver gives no island more energy than it can have come by.

Gauss-Seidel loses energy at every step, but it starts from last step's impulses. Those of an old
impact or of a pinch can be far too large, and a few passes don't take them back. And Newton's
law of restitution can itself add energy where several contacts meet.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import CRUSH_SINE, HOVERING, TINY
from ..base.vectors import dot, length
from ..contacts.materials import contact_material
from ..state.bodies import KINEMATIC, WALKS
from ..state.rows import flags_of, gravity_of, is_driven, row_of, surface_velocity
from ..state.solver import ContactConstraint, Island, Solver
from ..state.world import World
from .bounces import dull_speed
from .islands import SMALL_ISLAND, island_of
from .passes import impulse_of
from .small_islands import has_moving_terrain

ENERGY_SLACK = 1.001
"""The solver may raise an island's root-mean-square speed by this factor."""

LEAST_SHARE, MOST_SHARE = 0.5, 1.25
"""How far the impulses of a bounce may be scaled to balance an island's energy."""


@inline
def _measure(solver: Solver) -> None:
    """With v the starting velocities and Δ their change: Σ m v², Σ m v · Δ and Σ m Δ²."""
    for island in solver.islands:
        island.before = island.work = island.change = 0.0
        island.drive, island.ram, island.surface_work, island.bounces = 0.0, 0.0, 0.0, False
    for number in solver.joined:
        body, start = solver.bodies[number], solver.starts[number].velocity
        island, change = island_of(solver, number), body.velocity - start
        mass = 1.0 / body.inverse_mass
        island.before += mass * dot(start, start)
        island.work += mass * dot(start, change)
        island.change += mass * dot(change, change)


@inline
def _gains(island: Island, work: float, drive: float) -> bool:
    """|v + Δ| may exceed |v| by a drive, in the norm that masses weigh."""
    most = math.sqrt(island.before) * ENERGY_SLACK + drive
    return island.before + 2.0 * work + island.change > most * most + TINY


@inline
def _share_within(island: Island, work: float, drive: float) -> float:
    """Of its impulses, that an island keeps."""
    if not _gains(island, work, drive):
        return 1.0
    return min(max(-work, drive * math.sqrt(island.change)) / island.change, 1.0)


@inline
def _allow_for(world: World, each: ContactConstraint) -> None:
    """Moving surfaces, pushes and a bounce over 1 add energy.

    So does gravity during a bounce, but not between two bodies that fall together.
    """
    island = island_of(world.solver, each.a)
    speed = world.solver.starts[each.a].pushed + world.solver.starts[each.b].pushed
    if each.contact < 0:
        island.drive = max(island.drive, speed * math.sqrt(island.mass))
        return
    contact = world.contacts.current[each.contact]
    material = contact_material(world, contact)
    speed += FAR if each.bounces and material.bounce > 1.0 else abs(material.belt)
    island.bounces |= each.bounces and each.target_speed == each.restitution_speed
    for index in (contact.row, contact.other_row):
        if flags_of(world, index) & KINEMATIC:
            # A wedge of them squirts a body out at up to 1 / CRUSH_SINE of their speed.
            surface = surface_velocity(world, index, contact.point)
            island.ram = max(island.ram, length(surface) * math.sqrt(island.mass) / CRUSH_SINE)
            island.surface_work += dot(surface, impulse_of(each))
    if each.bounces:
        pull = gravity_of(world, contact.row) - gravity_of(world, contact.other_row)
        speed += length(pull) * world.step.dt
    island.drive = max(island.drive, speed * math.sqrt(island.mass))


@inline
def _cancel_bounce(world: World, each: ContactConstraint) -> None:
    island, dull = island_of(world.solver, each.a), dull_speed(world, each)
    if each.target_speed > dull and island.bodies <= SMALL_ISLAND:
        bounce = contact_material(world, world.contacts.current[each.contact]).bounce
        island.rebound = min(island.rebound, bounce)
    each.target_speed = min(each.target_speed, dull)


@kernel
def limit_energy(world: World) -> bool:
    """Scale back the impulses of each island that gains, and cancel its bounces. False for none."""
    solver, gains = world.solver, False
    _measure(solver)
    for island in solver.islands:
        gains |= _gains(island, island.work, 0.0)
    if not gains:
        return False
    for each in solver.constraints:
        _allow_for(world, each)
    for island in solver.islands:
        island.share = _share_within(island, island.work, island.drive + island.ram)
        if island.bounces:
            # A bounce may add no more than the work of the terrain that moves.
            work = island.work - max(island.surface_work, 0.0)
            own = _share_within(island, work, island.drive + (ENERGY_SLACK - 1.0) * island.ram)
            island.share = min(island.share, own)
    for each in solver.constraints:
        share = island_of(solver, each.a).share
        each.normal_impulse *= share
        each.tangent_impulse *= share
        if share < 1.0 and each.bounces:
            _cancel_bounce(world, each)
    for number in solver.joined:
        body, start = solver.bodies[number], solver.starts[number].velocity
        if island_of(solver, number).share < 1.0:
            body.velocity = start + (body.velocity - start) * island_of(solver, number).share
    return True


@inline
def _note_bounce(world: World, each: ContactConstraint) -> None:
    """Newton's law takes ½ λ (1 - e) × the closing speed. A driven island has no balance."""
    solver, island = world.solver, island_of(world.solver, each.a)
    if each.contact < 0:
        island.drive += solver.starts[each.a].pushed + has_moving_terrain(world, each)
        return
    contact = world.contacts.current[each.contact]
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    _, bounce, _, belt = contact_material(world, contact)
    driven = is_driven(world, contact.row) or is_driven(world, contact.other_row)
    island.drive += driven or belt != 0.0 or bounce > 1.0 or (a.flags | b.flags) & WALKS != 0
    island.elastic &= bounce == 1.0 and each.tangent_impulse == 0.0
    if each.bounces:
        other = solver.starts[each.b].velocity if each.b else solver.bodies[0].velocity
        closing = max(dot(other - solver.starts[each.a].velocity, each.normal), 0.0)
        island.loss += 0.5 * each.normal_impulse * (1.0 - bounce) * closing


@inline
def _balanced_share(island: Island) -> float:
    """The s for which s × work + ½ s² × change + rise is the gain that is allowed.

    Bounces that were cancelled are made by Poisson's law instead, with s = 1 + e.
    """
    surplus, wanted = (
        island.rise + 0.5 * island.loss,
        1.0 + island.rebound if island.rebound < FAR else 1.0,
    )
    gain = wanted * (island.work + 0.5 * wanted * island.change) + surplus
    if gain <= 0.0 and not island.elastic:
        return wanted
    root = math.sqrt(max(island.work * island.work - 2.0 * island.change * surplus, 0.0))
    # Of the two answers, it takes the nearer.
    share = (
        math.copysign(root, island.work + wanted * island.change) - island.work
    ) / island.change
    return min(max(share, LEAST_SHARE), wanted * (MOST_SHARE if island.elastic else 1.0))


@inline
def _note_borne(world: World, number: int) -> None:
    """Whether a body neither rose nor fell before the step, nor does now."""
    body, start = world.solver.bodies[number], world.solver.starts[number]
    kick = gravity_of(world, body.row) * world.step.dt
    falling = max(abs(dot(start.velocity - kick, kick)), abs(dot(body.velocity, kick)))
    start.borne = island_of(world.solver, number).walls > 0 and falling < HOVERING * dot(kick, kick)


@inline
def _true_velocity(world: World, number: int, velocity: Vec) -> Vec:
    """A stored velocity is half a step old, unless its body is held up."""
    age = 0.0 if world.solver.starts[number].borne else 0.5 * world.step.dt
    return velocity + gravity_of(world, world.solver.bodies[number].row) * age


@inline
def _fall_of(world: World, number: int) -> Vec:
    """The speed that gravity has given a body which is held up. Taking it back is no bounce."""
    time = world.step.dt if world.solver.starts[number].borne else 0.0
    return gravity_of(world, world.solver.bodies[number].row) * time


@inline
def _settle_rest(world: World) -> None:
    """What scaling the impulses can't balance, an island on terrain pays with all of its speeds."""
    solver = world.solver
    for island in solver.islands:
        island.before = 0.0
    for number in solver.joined:
        velocity = _true_velocity(world, number, solver.bodies[number].velocity)
        island_of(solver, number).before += (
            dot(velocity, velocity) / solver.bodies[number].inverse_mass
        )
    for number in solver.joined:
        body, island = solver.bodies[number], island_of(solver, number)
        gain = island.share * (island.work + 0.5 * island.share * island.change) + island.rise
        owes = island.bounces and island.drive == 0.0 and (gain > 0.0 or island.elastic)
        if owes and island.walls and island.before > 0.0:
            scale = math.sqrt(max(1.0 - 2.0 * gain / island.before, 0.0))
            body.velocity += _true_velocity(world, number, body.velocity) * (
                min(max(scale, LEAST_SHARE), MOST_SHARE) - 1.0
            )


@kernel
def balance_bounces(world: World) -> None:
    """Make each island that bounces pay for the height that the solver's shifts have given it.

    A lone bounce allows for that itself. In a column, the bodies above are lifted too, and would
    shake for ever.
    """
    solver, dt, bounces = world.solver, world.step.dt, False
    for island in solver.islands:
        island.work = island.change = island.rise = island.loss = island.drive = 0.0
        island.bounces, island.elastic = False, True
    for each in solver.constraints:
        if each.bounces:
            island_of(solver, each.a).bounces = bounces = True
    if not bounces:
        return
    for each in solver.constraints:
        if island_of(solver, each.a).bounces:
            _note_bounce(world, each)
    for number in solver.joined:
        _note_borne(world, number)
        body, island, fall = (
            solver.bodies[number],
            island_of(solver, number),
            _fall_of(world, number),
        )
        mass, given = 1.0 / body.inverse_mass, solver.starts[number].velocity - fall
        change = body.velocity - given
        island.work += mass * dot(_true_velocity(world, number, given), change)
        island.change += mass * dot(change, change)
        island.rise -= mass * dot(gravity_of(world, body.row), body.shift + fall * dt)
    for island in solver.islands:
        balances = island.bounces and island.drive == 0.0 and island.change > 0.0
        island.share = _balanced_share(island) if balances else 1.0
    for number in solver.joined:
        if island_of(solver, number).share != 1.0:
            body, given = (
                solver.bodies[number],
                solver.starts[number].velocity - _fall_of(world, number),
            )
            body.velocity = given + (body.velocity - given) * island_of(solver, number).share
    _settle_rest(world)
