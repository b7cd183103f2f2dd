"""What a contact takes over from the last step's, and which contacts of a pair are needless."""

from ..base.decorators import inline
from ..base.tolerances import REST_GAP, SAME_SURFACE
from ..base.vectors import dot
from ..state.bodies import UNITED
from ..state.contacts import (
    CHASED,
    HELD,
    IMPACT,
    LEANING,
    NEAR,
    REPORTED,
    SHOVES,
    SOLID,
    SWEPT,
    UNTIMED,
    ContactRecord,
)
from ..state.rows import flags_of, row_of
from ..state.world import World
from .records import has_pressed

MAX_WARM_SCALE = 32.0
"""The most that a longer step scales last step's impulses by: impacts don't grow with it."""


@inline
def has_union(world: World, a: int, b: int) -> bool:
    return (flags_of(world, a) | flags_of(world, b)) & UNITED != 0


@inline
def is_united(world: World, contact: ContactRecord) -> bool:
    return has_union(world, contact.row, contact.other_row)


@inline
def cosine_between(one: ContactRecord, other: ContactRecord) -> float:
    """For two of the same bodies. Which body comes first depends on the ids of their parts."""
    return dot(one.normal, other.normal) * (1.0 if one.row == other.row else -1.0)


@inline
def stands_for(world: World, one: ContactRecord, other: ContactRecord) -> bool:
    """A contact that is only kept from the last step is needless, unless it is across a notch."""
    is_hard, was_held = one.flags & IMPACT != 0, other.flags & SWEPT != 0 and other.time == UNTIMED
    if not (other.flags & LEANING or (is_hard and was_held)):
        return is_hard
    if one.flags & (SWEPT | SOLID) == SWEPT:
        return False  # it only tells the game of a character's push
    a, b = row_of(world, one.row).shape, row_of(world, one.other_row).shape
    return len(a.pieces) + len(b.pieces) == 2 or cosine_between(one, other) > SAME_SURFACE


@inline
def warm_scale(world: World) -> float:
    dt, last = world.step.dt, world.step.last_dt
    return min(dt / last, MAX_WARM_SCALE) if dt > 0.0 and last > 0.0 else 1.0


@inline
def _rests(world: World, contact: ContactRecord) -> bool:
    a, b = row_of(world, contact.row).shape, row_of(world, contact.other_row).shape
    return contact.depth >= -REST_GAP * min(a.scale, b.scale)


@inline
def carry_on(
    world: World, contact: ContactRecord, old: ContactRecord, rank: float, best: float, scale: float
) -> float:
    """Take an old contact's flags if it is on the same surface, and its loads if it is the best.

    Its `rank` is at least the cosine of the two normals. It gives the best rank so far.
    """
    flags = contact.flags
    if flags & NEAR and rank > SAME_SURFACE:
        pushed = old.flags & SOLID != 0 and old.normal_impulse > 0.0
        if (pushed or old.flags & REPORTED) and _rests(world, contact):
            contact.flags |= REPORTED
        if has_pressed(old) or old.flags & (HELD | CHASED):
            contact.flags |= LEANING
    if rank <= best or not old.flags & flags & SOLID:
        return best
    if not (flags & SHOVES or (flags | old.flags) & IMPACT):
        contact.normal_impulse = old.normal_impulse * scale
        contact.tangent_impulse = old.tangent_impulse * scale
        contact.position_impulse = old.position_impulse
        contact.pressure_arm = old.pressure_arm
        contact.rolling_impulse = old.rolling_impulse * scale
    return rank
