"""Parts bodies that overlap by moving them, which gives them no speed.

Each step removes a share of what is left. Where there is no room for that, the overlaps settle at
the least sum of their squares, so a crowd that can't fit comes to rest evenly squeezed.
"""

import math

from ..base.decorators import inline, kernel
from ..base.elementary import decay
from ..base.lanes import Lanes
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import length
from ..state.bodies import TERRAIN
from ..state.rigid import Manifold, Rigid, RigidIsland
from ..state.rows import row_of
from ..state.world import World
from .contact import point_of, separation_of
from .exact.newton import solve_system
from .exact.system import add_condition
from .finishing import PRECISION, add_island_nodes
from .guards import guard_body, mark_pose
from .islands import island_of
from .manifolds import SECOND_POINT

PARTING_RATE = 24.0
"""An overlap shrinks by a factor of e in 1 / this many seconds."""

PASSES, EASING = 6, 0.6
"""Over a large island: how many passes are made, and how much of each push is given."""

LONGEST_PARTING = 0.5
"""The share of a slow move by which a step may move a body of a small island."""

DAMPED_EXCESS, DAMPING_ROUNDS = 2.0, 6
"""A light body that would pass that by this factor would hold up the rest, so it is damped.
Between heavy ones, it takes several rounds before they give way instead."""

CURVING = 0.2
"""A turn by θ gives back about r θ² of the room that it seems to make. That may be this share."""

HEAVIEST_DAMPED = 2.0
"""In masses of its island. One that still moves has no choice, and more would only squash it."""
BODY_STIFFNESS = 1e-3
"""Of a pair of bodies in the exact solver, beside terrain."""


@inline
def _aim(world: World, each: Manifold, usual: float) -> None:
    """Make each separation the one that must not be negative once the bodies have been moved.

    In a large island a deep overlap sheds more, so that no pair in a jam gives way for the rest.
    """
    a, b = world.rigid.bodies[each.a], world.rigid.bodies[each.b]
    shape = row_of(world, a.row).shape
    deep = FAR if island_of(world.rigid, each.a).small else max(shape.slow_move, shape.margin)
    for which in range(each.count):
        point = point_of(each, which)
        seen = separation_of(each, point, a, b)
        gap = seen - point.excess
        share = min(usual * (1.0 + 2.0 * (gap / deep) * (gap / deep)), 1.0)
        point.separation += (share * gap if gap < 0.0 < point.excess else max(gap, 0.0)) - seen


@inline
def _push_apart(rigid: Rigid, each: Manifold) -> None:
    """A body of a mechanism stays where its joints have put it."""
    frees_a, frees_b = not rigid.tracks[each.a].joined, not rigid.tracks[each.b].joined
    a, b = rigid.bodies[each.a], rigid.bodies[each.b]
    for which in range(each.count):
        point = point_of(each, which)
        push = -min(separation_of(each, point, a, b), 0.0) * point.effective_mass
        push *= EASING if b.inverse_mass else 1.0
        own, other = push * frees_a, push * frees_b
        a.shift += each.normal * (own * a.inverse_mass)
        b.shift -= each.normal * (other * b.inverse_mass)
        a.turn += own * point.arm_a * a.inverse_inertia
        b.turn -= other * point.arm_b * b.inverse_inertia


@kernel
def _damp_far_moves(world: World, island: RigidIsland, asked: float, deepest: float) -> float:
    """Make each body that would pass its cap heavier by that factor, and give the greatest.

    A turn has a cap of its own, since a manifold leaves out a second point that is far off.
    """
    rigid, greatest = world.rigid, 1.0
    for place in range(1, len(rigid.system.nodes)):
        node = rigid.system.nodes[place]
        value, shape = node.value, row_of(world, rigid.bodies[node.body].row).shape
        most = min(asked, max(LONGEST_PARTING * shape.slow_move, 2.0 * shape.margin))
        swing, heaviest = rigid.tracks[node.body].swing, HEAVIEST_DAMPED * rigid.system.mass
        swung = abs(value[2]) * swing
        moving = max((length(Vec(value[0], value[1])) + swung) / most, 1.0)
        turning = max(swung / (SECOND_POINT * island.margin), moving)
        turning = max(turning, abs(value[2]) * math.sqrt(length(shape.half) / (CURVING * deepest)))
        mass, inertia = min(node.mass[0] * moving, heaviest), node.mass[2]
        inertia = max(min(inertia * turning, heaviest * swing * swing), inertia)
        node.mass, greatest = Lanes(mass, mass, inertia, mass), max(greatest, turning)
    return greatest


@kernel
def _part_exactly(world: World, island: RigidIsland) -> None:
    """Moves are capped, since manifolds hold only so far, and may nearly line up."""
    rigid, number, asked, deepest = world.rigid, island.first_manifold, 0.0, 0.0
    add_island_nodes(world, island, False)
    while number >= 0:
        each = rigid.manifolds[number]
        a, b = rigid.bodies[each.a], rigid.bodies[each.b]
        for which in range(each.count):
            point = point_of(each, which)
            condition = add_condition(rigid, each.a, each.b, each.normal, point.arm_a, point.arm_b)
            condition.target = -separation_of(each, point, a, b)
            condition.stiffness *= BODY_STIFFNESS if b.inverse_mass else 1.0
            asked, deepest = asked + max(condition.target, 0.0), max(deepest, condition.target)
        number = each.next
    if asked == 0.0 or not solve_system(rigid.system, PRECISION * island.margin, 1):
        return
    nodes, excess = rigid.system.nodes, _damp_far_moves(world, island, asked, deepest)
    for _ in range(DAMPING_ROUNDS):
        if excess <= DAMPED_EXCESS or not solve_system(rigid.system, PRECISION * island.margin, 1):
            break
        excess = _damp_far_moves(world, island, asked, deepest)
    for place in range(1, len(nodes)):
        body, value = rigid.bodies[nodes[place].body], nodes[place].value * (1.0 / excess)
        body.shift, body.turn = body.shift + Vec(value[0], value[1]), body.turn + value[2]


@kernel
def part_overlaps(world: World) -> None:
    """After the last substep."""
    rigid, overlapped, large = world.rigid, False, False
    for island in rigid.islands:
        overlapped |= island.parts
        large |= island.parts and not island.small
    if not overlapped:
        return
    share = 1.0 - decay(PARTING_RATE, world.step.dt)
    for each in rigid.manifolds:
        if island_of(rigid, each.a).parts and not each.owned:
            _aim(world, each, share)
    for number in range(1, len(rigid.bodies)):
        mark_pose(world, number)
    for island in rigid.islands:
        if island.parts and island.small:
            _part_exactly(world, island)
    for _ in range(PASSES if large else 0):
        for each in rigid.manifolds:
            if island_of(rigid, each.a).parts and not island_of(rigid, each.a).small:
                _push_apart(rigid, each)
    for number in range(1, len(rigid.bodies)):
        body, track = rigid.bodies[number], rigid.tracks[number]
        if (
            island_of(rigid, number).parts
            and length(body.shift - track.last_shift) > island_of(rigid, number).margin
        ):
            guard_body(world, number, TERRAIN)
