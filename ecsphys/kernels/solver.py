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
from .tolerances import CAST_DEPTH, CROWD_MEMORY, CROWD_RELIEF, EPSILON, MASS_RATIO, STRAIN_BUDGET
from .vectors import dot, perpendicular
from .world import Link, Mover, World

_CALM_PASSES = 2  # the last ones, which don't overshoot
_POSITION_PASSES = 3


@kernel
def _warm_start(links: Table[Link], movers: Table[Mover]) -> None:
    for link in links:
        a, b = movers[link.a], movers[link.b]
        if link.contact < 0:
            # It has no last step. It comes after the others, so it starts from what they ask of it.
            link.impulse = max(link.mass * (link.target - dot(a.velocity, link.normal)), 0.0)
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
def _find_strain(world: World) -> int:
    """List the links of bodies far lighter than a neighbour, and give the extra passes they need.

    Between a heavy body and a wall, a light one passes on only its share of the mass in each pass.
    """
    movers, worst = world.solving, 0.0
    world.strained.clear()
    for link in world.links:
        a, b = movers[link.a].inverse_mass, movers[link.b].inverse_mass
        if link.b != 0 and max(a, b) > MASS_RATIO * min(a, b):
            world.origins[link.a if a > b else link.b].light = True
            worst = max(worst, max(a, b) / min(a, b))
    for number in range(len(world.links) if worst else 0):
        if world.origins[world.links[number].a].light or world.origins[world.links[number].b].light:
            world.strained.append(number)
    return int(min(2.0 * worst, STRAIN_BUDGET / max(len(world.strained), 1)))


@inline
def _pass_over(world: World, links: Table[Link], positions: bool, passes: int) -> None:
    if positions:
        _solve_positions(links, world.solving, passes)
    else:
        _solve_velocities(links, world.solving, passes)


@kernel
def _solve_all(world: World, positions: bool, extra_passes: int) -> None:
    """One round: the lone links once, the strained ones many times, then all the others."""
    strained = world.strained_links
    strained.clear()
    for number in world.strained:
        strained.append(world.links[number])
    _pass_over(world, world.lone_links, positions, 1)
    _pass_over(world, strained, positions, extra_passes)
    for number in range(len(strained)):
        world.links[world.strained[number]] = strained[number]
    _pass_over(world, world.links, positions, _POSITION_PASSES if positions else world.iterations)


@kernel
def _remember(world: World, links: Table[Link]) -> None:
    for link in links:
        if link.contact < 0:
            continue
        contact = world.contacts[link.contact]
        contact.impulse, contact.rub = (0.0, 0.0) if link.bounces else (link.impulse, link.rub)
        contact.nudge = link.nudge


@kernel
def solve(world: World) -> None:
    """Give each mover its shift and final velocity, and each contact its impulses."""
    extra_passes = _find_strain(world)
    _warm_start(world.lone_links, world.solving)
    _warm_start(world.links, world.solving)
    _solve_all(world, False, extra_passes)
    _shift_movers(world)
    _aim_for_rest(world, world.lone_links)
    _aim_for_rest(world, world.links)
    _solve_all(world, False, extra_passes)
    _ease_crowds(world.links, world.solving)
    _solve_all(world, True, extra_passes)
    _remember(world, world.lone_links)
    _remember(world, world.links)
