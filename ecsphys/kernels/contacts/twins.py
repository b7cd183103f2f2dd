"""Finds the contacts that are between the same two bodies, by way of different parts.

The game is told of each two parts. The solvers meet two bodies once, as they would two compounds.
"""

from ..base.decorators import inline, kernel
from ..base.sorting import add_key, gallop_to, sort_keys
from ..base.tolerances import EPSILON, SAME_NORMAL, SAME_SURFACE
from ..base.vectors import ZERO, dot
from ..state.bodies import UNITED
from ..state.contacts import (
    DEEPEST,
    ECHO,
    IMPACT,
    LEANING,
    REPEATS,
    REPORTED,
    SOLID,
    SPARE,
    ContactRecord,
)
from ..state.rows import flags_of
from ..state.world import World
from .materials import are_alike, contact_material
from .records import scale_between

MOST_TWINS = 32
"""How many earlier contacts of its two bodies a contact is compared with."""


@inline
def _sense(contact: ContactRecord) -> float:
    """Which of a pair's bodies comes first depends on the ids of its parts."""
    return 1.0 if contact.row < contact.other_row else -1.0


@inline
def _hand_over(world: World, kept: ContactRecord, spare: ContactRecord) -> bool:
    """Let the first stand for both in the projection solver, if it can."""
    if dot(kept.normal, spare.normal) * _sense(kept) * _sense(spare) < SAME_NORMAL:
        return False
    if not are_alike(contact_material(world, kept), contact_material(world, spare)):
        return False
    if (
        spare.overlap > kept.overlap + EPSILON * scale_between(world, kept)
        or spare.flags & ~kept.flags & REPORTED
    ):
        kept, spare = spare, kept
    spare.flags |= SPARE
    return True


@inline
def _mark_run(world: World, first: int, stop: int) -> None:
    items, current, seen = world.contacts.united.items, world.contacts.current, 0
    struck, way = 0, ZERO
    for place in range(first, stop):
        contact = current[items[place].index]
        if contact.flags & IMPACT:
            struck, way = IMPACT, contact.normal * _sense(contact)
    for place in range(first, stop):
        contact = current[items[place].index]
        both, is_alike = (
            contact.flags & seen,
            dot(contact.normal, way) * _sense(contact) > SAME_SURFACE,
        )
        is_across = contact.flags & LEANING != 0 and not is_alike
        if struck & ~contact.flags and contact.flags & SOLID and not is_across:
            # A hard hit stands for its pair, whichever parts it is between.
            contact.flags |= (both & DEEPEST != 0) * ECHO | REPEATS | SPARE
            seen |= contact.flags & DEEPEST
            continue
        contact.flags |= (both & DEEPEST != 0) * ECHO | (both & SOLID != 0) * REPEATS
        seen |= contact.flags
        for earlier in range(max(first, place - MOST_TWINS), place if both & SOLID else first):
            other = current[items[earlier].index]
            if other.flags & (SOLID | SPARE) == SOLID and _hand_over(world, other, contact):
                break


@kernel
def mark_twins(world: World) -> None:
    united, current, first = world.contacts.united, world.contacts.current, 0
    united.items.clear()
    for number in range(len(current)):
        a, b = current[number].row, current[number].other_row
        if (flags_of(world, a) | flags_of(world, b)) & UNITED:
            add_key(united, min(a, b) * len(world.bodies.rows) + max(a, b), number)
    sort_keys(united)
    while first < len(united.items):
        stop = gallop_to(united.items, united.items[first].key + 1, first)
        _mark_run(world, first, stop)
        first = stop
