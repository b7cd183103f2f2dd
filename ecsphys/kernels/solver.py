"""The contact solver: sequential impulses, warm-started from last step.

Bodies have moved before their contacts are known, so it works in three rounds.

1. Find the velocities that would have kept this step's motion from making any overlap, and shift
   each body by the difference. Friction takes part, so nothing creeps down a slope.
2. Push apart what still overlaps, such as bodies that spawned in each other. This adds no speed.
3. Go on from the first round's impulses to the velocities that the bodies leave with: at rest
   against each other, or bouncing.
"""

import math

from .runtime import Table, kernel
from .tolerances import CAST_DEPTH, EPSILON
from .vectors import dot, perpendicular
from .world import Link, Mover, World


@kernel
def _warm_start(links: Table[Link], movers: Table[Mover]) -> None:
    for link in links:
        a, b = movers[link.a], movers[link.b]
        push = link.normal * link.impulse + perpendicular(link.normal) * link.rub
        a.velocity += push * a.inverse_mass
        b.velocity -= push * b.inverse_mass


@kernel
def _solve_velocities(links: Table[Link], movers: Table[Mover], passes: int) -> None:
    for _ in range(passes):
        for link in links:
            a, b = movers[link.a], movers[link.b]
            relative = a.velocity - b.velocity
            impulse = link.impulse + link.mass * (link.target - dot(relative, link.normal))
            impulse = impulse if impulse > 0.0 else 0.0
            push = link.normal * (impulse - link.impulse)
            link.impulse = impulse
            if link.friction > 0.0:
                tangent, grip = perpendicular(link.normal), link.friction * impulse
                rub = link.rub + link.mass * (link.conveyor - dot(relative, tangent))
                rub = rub if rub < grip else grip
                rub = rub if rub > -grip else -grip
                push += tangent * (rub - link.rub)
                link.rub = rub
            a.velocity += push * a.inverse_mass
            b.velocity -= push * b.inverse_mass


@kernel
def _solve_positions(links: Table[Link], movers: Table[Mover], passes: int) -> None:
    for _ in range(passes):
        for link in links:
            a, b = movers[link.a], movers[link.b]
            overlap = link.overlap - dot(a.shift - b.shift, link.normal)
            push = link.normal * (link.mass * (overlap if overlap > 0.0 else 0.0))
            a.shift += push * a.inverse_mass
            b.shift -= push * b.inverse_mass


@kernel
def _aim_for_rest(world: World, links: Table[Link]) -> None:
    """Keep the first round's impulses for next step, and set the third round's targets."""
    for link in links:
        contact = world.contacts[link.contact]
        contact.impulse, contact.rub = (0.0, 0.0) if link.bounces else (link.impulse, link.rub)
        pushed = link.impulse * world.dt > link.mass * CAST_DEPTH * EPSILON
        # Bodies that haven't met yet keep their speed, so next step reports the true impact.
        link.target = link.rebound if link.touching or pushed else -math.inf


@kernel
def solve(world: World) -> None:
    """Leave each mover with its shift and its final velocity."""
    movers, passes = world.solving, world.iterations
    _warm_start(world.lone_links, movers)
    _warm_start(world.links, movers)
    _solve_velocities(world.lone_links, movers, 1)
    _solve_velocities(world.links, movers, passes)
    if world.moved:
        for number in range(1, len(movers)):
            movers[number].shift = (
                movers[number].velocity - world.origins[number].velocity
            ) * world.dt
    _solve_positions(world.lone_links, movers, 1)
    _solve_positions(world.links, movers, (passes + 1) // 2)
    _aim_for_rest(world, world.lone_links)
    _aim_for_rest(world, world.links)
    _solve_velocities(world.lone_links, movers, 1)
    _solve_velocities(world.links, movers, (passes + 1) // 2)
