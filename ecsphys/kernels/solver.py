"""The contact solver: sequential impulses, warm-started from last step.

Bodies have moved before their contacts are known, so it works in three rounds.

1. Find the velocities that would have kept this step's motion from making any overlap, and shift
   each body by the difference. Friction takes part, so nothing creeps down a slope.
2. Go on from those impulses to the velocities that the bodies leave with: at rest against each
   other, or bouncing.
3. Push apart what still overlaps, such as bodies that spawned in each other. This adds no speed.
"""

import math

from .runtime import Table, inline, kernel
from .tolerances import CAST_DEPTH, CROWD_MEMORY, CROWD_RELIEF, EPSILON, MASS_RATIO
from .vectors import dot, perpendicular
from .world import Link, Mover, World

_CALM_PASSES = 2  # the last ones, which don't overshoot
_POSITION_PASSES = 3


@kernel
def _warm_start(links: Table[Link], movers: Table[Mover]) -> None:
    for link in links:
        a, b = movers[link.a], movers[link.b]
        push = link.normal * link.impulse + perpendicular(link.normal) * link.rub
        a.velocity += push * a.inverse_mass
        b.velocity -= push * b.inverse_mass


@kernel
def _solve_velocities(links: Table[Link], movers: Table[Mover], passes: int) -> None:
    for left in range(passes, 0, -1):
        for link in links:
            a, b = movers[link.a], movers[link.b]
            relative = a.velocity - b.velocity
            mass = link.mass * link.haste if left > _CALM_PASSES else link.mass
            impulse = link.impulse + mass * (link.target - dot(relative, link.normal))
            impulse = impulse if impulse > 0.0 else 0.0
            push = link.normal * (impulse - link.impulse)
            link.impulse = impulse
            if link.friction > 0.0:
                tangent, grip = perpendicular(link.normal), link.friction * impulse
                rub = link.rub + link.mass * (link.slip - dot(relative, tangent))
                rub = rub if rub < grip else grip
                rub = rub if rub > -grip else -grip
                push += tangent * (rub - link.rub)
                link.rub = rub
            a.velocity += push * a.inverse_mass
            b.velocity -= push * b.inverse_mass


@inline
def _shift_movers(world: World) -> None:
    """Shift by the first round's change of velocity, and at least as far as the terrain asks."""
    for number in range(1, len(world.solving)):
        mover, origin = world.solving[number], world.origins[number]
        if world.moved:
            mover.shift = (mover.velocity - origin.velocity) * world.dt
        short = dot(origin.escape - mover.shift, origin.escape)
        if short > 0.0:
            mover.shift += origin.escape * (short / dot(origin.escape, origin.escape))


@inline
def _firm_up_light_bodies(links: Table[Link], movers: Table[Mover]) -> None:
    """A light body between a heavy one and a wall would take all of each push, and pass none on."""
    changed = False
    for link in links:
        a, b = movers[link.a], movers[link.b]
        most = MASS_RATIO * min(a.inverse_mass, b.inverse_mass)
        if link.b != 0 and max(a.inverse_mass, b.inverse_mass) > most:
            a.inverse_mass, b.inverse_mass = min(a.inverse_mass, most), min(b.inverse_mass, most)
            changed = True
    if changed:
        for link in links:
            link.mass = 1.0 / (movers[link.a].inverse_mass + movers[link.b].inverse_mass)


@inline
def _ease_crowds(links: Table[Link], movers: Table[Mover]) -> None:
    """A body pressed from three sides may have no free place, so it sheds overlap gradually."""
    for link in links:
        a, b = movers[link.a], movers[link.b]
        crowded = max(a.links, b.links) > 2
        link.nudge *= CROWD_MEMORY if crowded else 0.0
        if crowded and link.b != 0:
            left = link.overlap - dot(a.shift - b.shift, link.normal)
            link.overlap -= (1.0 - CROWD_RELIEF) * max(left, 0.0)
    for link in links:
        a, b = movers[link.a], movers[link.b]
        a.shift += link.normal * (link.nudge * a.inverse_mass)
        b.shift -= link.normal * (link.nudge * b.inverse_mass)


@kernel
def _solve_positions(links: Table[Link], movers: Table[Mover], passes: int) -> None:
    for _ in range(passes):
        for link in links:
            a, b = movers[link.a], movers[link.b]
            nudge = link.nudge + link.mass * (link.overlap - dot(a.shift - b.shift, link.normal))
            nudge = nudge if nudge > 0.0 else 0.0
            push = link.normal * (nudge - link.nudge)
            link.nudge = nudge
            a.shift += push * a.inverse_mass
            b.shift -= push * b.inverse_mass


@inline
def _aim_for_rest(world: World, links: Table[Link]) -> None:
    for link in links:
        pushed = link.impulse * world.dt > link.mass * CAST_DEPTH * EPSILON
        # Bodies that haven't met yet keep their speed, so next step reports the true impact.
        link.target = link.rebound if link.touching or pushed else -math.inf
        link.slip = link.conveyor


@kernel
def _solve_links(world: World, links: Table[Link], together: bool) -> None:
    """The second and third rounds. Their impulses are kept to start the next step from."""
    _aim_for_rest(world, links)
    _solve_velocities(links, world.solving, world.iterations if together else 1)
    if together:
        _firm_up_light_bodies(links, world.solving)
        _ease_crowds(links, world.solving)
    _solve_positions(links, world.solving, _POSITION_PASSES if together else 1)
    for link in links:
        contact = world.contacts[link.contact]
        contact.impulse, contact.rub = (0.0, 0.0) if link.bounces else (link.impulse, link.rub)
        contact.nudge = link.nudge


@kernel
def solve(world: World) -> None:
    """Leave each mover with its shift and its final velocity."""
    movers = world.solving
    _warm_start(world.lone_links, movers)
    _warm_start(world.links, movers)
    _solve_velocities(world.lone_links, movers, 1)
    _solve_velocities(world.links, movers, world.iterations)
    _shift_movers(world)
    _solve_links(world, world.lone_links, False)
    _solve_links(world, world.links, True)
