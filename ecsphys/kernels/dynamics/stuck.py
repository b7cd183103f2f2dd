"""Slows the pairs that `holding.py` has held in two steps running."""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..contacts.materials import contact_material
from ..state.bodies import ASLEEP, ROTATES, WALKS
from ..state.contacts import HELD, SUNK, ContactRecord, find_pair
from ..state.rows import (
    detail_of,
    row_of,
)
from ..state.world import World
from .undo import note_held, set_spin

STUCK_LOSS = 0.25
"""The share of their relative motion that two bodies with no bounce lose if they are held again."""

STUCK_PAIRS = 4.0
"""A body in more such pairs shares this many losses among them. Their sum would fling it back."""


@inline
def _was_held(world: World, entity: int, other: int) -> bool:
    start, stop = find_pair(world.contacts.previous, entity, other)
    held = False
    for number in range(start, stop):
        held |= world.contacts.previous[number].flags & HELD != 0
    return held


@inline
def _stuck_loss(world: World, contact: ContactRecord) -> float:
    if not (contact.flags & HELD and _was_held(world, contact.entity, contact.other)):
        return 0.0
    bounce = contact_material(world, contact).bounce
    if contact.flags & SUNK and bounce < 1.0:
        return 1.0  # only a pair that is slow is parted
    return STUCK_LOSS * max(1.0 - bounce, 0.0)


@inline
def _count_stuck(world: World) -> None:
    strays = world.solver.strays
    for contact in world.contacts.current:
        if contact.flags & HELD:
            strays[contact.row].stuck = strays[contact.other_row].stuck = 0
    for contact in world.contacts.current:
        if _stuck_loss(world, contact) > 0.0:
            strays[contact.row].stuck += 1
            strays[contact.other_row].stuck += 1


@inline
def _slow(world: World, index: int, impulse: Vec, loss: float) -> None:
    row = row_of(world, index)
    if not row.flags & (WALKS | ASLEEP):
        note_held(world, index)
        row.velocity += impulse / row.mass
        if row.flags & ROTATES:
            set_spin(world, index, detail_of(world, index).spin * (1.0 - loss))


@kernel
def slow_stuck_pairs(world: World) -> None:
    """A pair that is held again has the same speeds and poses, so it could be held for ever."""
    impulses, strays, place = world.solver.responses, world.solver.strays, 0
    if not world.contacts.held:
        return
    impulses.clear()
    _count_stuck(world)
    for contact in world.contacts.current:
        if _stuck_loss(world, contact) > 0.0:
            a, b = row_of(world, contact.row), row_of(world, contact.other_row)
            mass = a.mass * b.mass / (a.mass + b.mass)
            stuck = max(strays[contact.row].stuck, strays[contact.other_row].stuck)
            mass *= min(STUCK_PAIRS / stuck, 1.0)
            impulses.append((b.velocity - a.velocity) * (mass * _stuck_loss(world, contact)))
    for contact in world.contacts.current:
        loss = _stuck_loss(world, contact)
        if loss > 0.0:
            _slow(world, contact.row, impulses[place], loss)
            _slow(world, contact.other_row, -impulses[place], loss)
            place += 1
