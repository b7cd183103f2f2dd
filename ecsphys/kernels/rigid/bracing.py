"""Gives more inertia to a light body that others have sunk into, in an island of many.

Passes hand on only a light body's share of a load, and part an overlap by moving only the light
body. So a heap would crush its thin bodies flat. One that is *braced* has more mass for the step,
but only its own weight, so the heap still comes to rest under its true loads.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.vectors import dot, length
from ..broad.proxies import travel_of
from ..state.bodies import JOINTED, WALKS
from ..state.contacts import ContactRecord
from ..state.rigid import RigidIsland
from ..state.rows import gravity_of, parted_by, row_of, swung_by
from ..state.world import World
from .bodies import is_solved, slot_of
from .islands import is_churning, island_of

DOUBLING = 0.025
"""A body has twice its mass once another is this share of its slow move deep in it."""


@inline
def old_depth(world: World, a: int, b: int, normal: Vec, overlap: float) -> float:
    """The part of two rows' overlap that this step's motion can't have made."""
    before = overlap + parted_by(world, a, b, normal) - swung_by(world, a) - swung_by(world, b)
    return min(overlap, before)


@kernel
def braced_mass(world: World, index: int, other: int, depth: float, load: float) -> float:
    """What one contact asks for. It is no more than the mass that may be pressing through that.

    A body that is on its way is left alone, or it would brake a boulder that ploughs it.
    """
    row, fall = row_of(world, index), length(gravity_of(world, other)) * world.step.dt
    slow = max(row.shape.slow_move, row.shape.margin)
    stillness = max(1.0 - travel_of(world, index) / slow, 0.0) * (not row.flags & (JOINTED | WALKS))
    deep, pressing = depth / (DOUBLING * slow), load / fall if fall > 0.0 else 0.0
    return min(row.mass * (1.0 + stillness * deep * deep), max(row_of(world, other).mass, pressing))


@inline
def braced_share(braced: float, heaviest: float, inverse_mass: float) -> float:
    """Of a body's inverse mass, that it keeps. It gets no heavier than its island's heaviest."""
    return max(1.0 / braced, heaviest) / inverse_mass


@inline
def approach_of(own: Vec, other: Vec, towards: Vec) -> Vec:
    """The part of a body's velocity that takes it into another. Its added mass has none of that.

    So a body that a game steers pushes no harder for being braced.
    """
    return towards * max(dot(own, towards) - max(dot(other, towards), 0.0), 0.0)


@inline
def _needs_bracing(island: RigidIsland) -> bool:
    """The exact solver needs none, and in a heap that churns the springs would feed on it."""
    return island.uneven and not (island.small or island.whole or is_churning(island))


@inline
def _note_contact(world: World, contact: ContactRecord) -> None:
    rigid = world.rigid
    a, b = slot_of(rigid, contact.row), slot_of(rigid, contact.other_row)
    if rigid.bodies[b].inverse_mass == 0.0 or not _needs_bracing(island_of(rigid, a)):
        return
    depth = old_depth(world, contact.row, contact.other_row, contact.normal, contact.overlap)
    if depth > 0.0 and is_solved(world, contact):
        for own, other, towards in ((a, b, -contact.normal), (b, a, contact.normal)):
            index, track, pressing = rigid.bodies[own].row, rigid.tracks[own], rigid.bodies[other]
            mass = braced_mass(world, index, pressing.row, depth, contact.normal_impulse)
            if mass > track.braced:
                velocity, track.braced = rigid.bodies[own].velocity, mass
                track.approach = approach_of(velocity, pressing.velocity, towards)


@kernel
def brace_rigid_bodies(world: World) -> None:
    """Once the islands are known, and before any manifold is made."""
    rigid, wanted = world.rigid, False
    for number in range(1, len(rigid.islands)):
        wanted |= _needs_bracing(rigid.islands[number])
    if not wanted:
        return
    for contact in world.contacts.current:
        _note_contact(world, contact)
    for number in range(1, len(rigid.bodies)):
        body, track = rigid.bodies[number], rigid.tracks[number]
        if body.borne and track.braced * body.inverse_mass > 1.0:
            share = braced_share(track.braced, island_of(rigid, number).heaviest, body.inverse_mass)
            body.velocity -= track.approach * (1.0 - share)
            body.inverse_mass *= share
            body.inverse_inertia *= share
            body.kick, body.spin_kick = body.kick * share, body.spin_kick * share
