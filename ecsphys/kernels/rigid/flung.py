"""Keeps a bullet that the solver has sent a new way from passing through other bodies.

It waits at the first one with all its speed, and hits it in the next step.
"""

from ..base.decorators import inline, kernel
from ..base.limits import MAX_HOLDING_PASSES
from ..base.vectors import ZERO, dot
from ..broad.fitting import is_fast
from ..geometry.placement import probe_body
from ..search.filter import body_filter
from ..search.sweep import sweep
from ..state.bodies import BULLET, DYNAMIC
from ..state.contacts import find_pair
from ..state.rigid import RigidBody
from ..state.rows import entity_of, flags_of, row_of
from ..state.world import World


@inline
def _is_flung(world: World, body: RigidBody) -> bool:
    return body.inverse_mass > 0.0 and is_fast(world, body.row, body.shift)


@kernel
def _free_share(world: World, body: RigidBody) -> float:
    """Of its shift. The solver has seen to the bodies that it has contacts with."""
    index, share = body.row, 1.0
    probe_body(world, index, row_of(world, index).position)
    sweep(world, body_filter(world, index, DYNAMIC, 0, 0), ZERO, body.shift, 0.0)
    for hit in world.sweep.hits:
        entity, other = entity_of(world, index), entity_of(world, hit.row)
        start, stop = find_pair(world.contacts.current, entity, other)
        if start == stop and dot(hit.normal, body.shift) < 0.0:
            share = min(share, hit.fraction)
    return share


@kernel
def hold_flung_bullets(world: World) -> None:
    """A flung body that touches a held one is held with it, or it would run into that."""
    bodies, reached, held = world.rigid.bodies, world.rigid.reached, False
    reached.resize(len(bodies))
    for number in range(len(bodies)):
        body, reached[number] = bodies[number], 1.0
        if _is_flung(world, body) and flags_of(world, body.row) & BULLET:
            reached[number] = _free_share(world, body)
            held |= reached[number] < 1.0
    for _ in range(MAX_HOLDING_PASSES if held else 0):
        for each in world.rigid.manifolds:
            for own, other, normal in (
                (each.a, each.b, each.normal),
                (each.b, each.a, -each.normal),
            ):
                if _is_flung(world, bodies[own]) and dot(bodies[own].shift, normal) < 0.0:
                    reached[own] = min(reached[own], reached[other])
    for number in range(len(bodies) if held else 0):
        bodies[number].shift *= reached[number]
