"""Slows the pairs that `holding.py` has held: for the height that they owe, or if held again."""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import TINY
from ..base.vectors import dot
from ..contacts.materials import contact_material
from ..contacts.twins import last_flags
from ..state.bodies import ASLEEP, ROTATES, WALKS
from ..state.contacts import HELD, SUNK, ContactRecord
from ..state.rows import detail_of, row_of
from ..state.world import World
from .undo import note_held, set_spin

STUCK_LOSS = 0.25
"""The share of their relative motion that two bodies with no bounce lose if they are held again."""

STUCK_PAIRS = 4.0
"""A body in more such pairs shares this many losses among them. Their sum would fling it back."""


@kernel
def _stuck_loss(world: World, contact: ContactRecord) -> float:
    """A pair that is held again has the same speeds and poses, so it could be held for ever."""
    if not last_flags(world, contact) & HELD:
        return 0.0
    bounce = contact_material(world, contact).bounce
    if contact.flags & SUNK and bounce < 1.0:
        return 1.0  # only a pair that is slow is parted
    return STUCK_LOSS * max(1.0 - bounce, 0.0)


@inline
def _list_held(world: World) -> None:
    strays, contacts, listed = world.solver.strays, world.contacts.current, world.solver.stopped
    listed.clear()
    for number in range(len(contacts) if world.contacts.held else 0):
        if contacts[number].flags & HELD:
            listed.append(number)
            for index in (contacts[number].row, contacts[number].other_row):
                strays[index].pairs = strays[index].stuck = 0
    for number in listed:
        is_stuck = _stuck_loss(world, contacts[number]) > 0.0
        for index in (contacts[number].row, contacts[number].other_row):
            strays[index].pairs += 1
            strays[index].stuck += is_stuck


@inline
def _impulse(world: World, contact: ContactRecord) -> Vec:
    """On its first body. Their relative speed pays their debts, which keeps their momentum."""
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    first, second = world.solver.strays[contact.row], world.solver.strays[contact.other_row]
    mass, relative = a.mass * b.mass / (a.mass + b.mass), b.velocity - a.velocity
    owed = max(first.debt / first.pairs + second.debt / second.pairs, 0.0)
    material = contact_material(world, contact)
    owed *= material.bounce != 1.0 or material.friction != 0.0  # or `conserving.py` sees to it
    kept = math.sqrt(max(1.0 - owed / max(0.5 * mass * dot(relative, relative), TINY), 0.0))
    paid = min(1.0 - kept, 1.0 / max(first.pairs, second.pairs))
    share = min(STUCK_PAIRS / max(first.stuck, second.stuck, 1), 1.0)
    return relative * (mass * max(_stuck_loss(world, contact) * share, paid))


@inline
def _slow(world: World, index: int, impulse: Vec, loss: float) -> None:
    row = row_of(world, index)
    if not row.flags & (WALKS | ASLEEP):
        note_held(world, index)
        row.velocity += impulse / row.mass
        if row.flags & ROTATES:
            set_spin(world, index, detail_of(world, index).spin * (1.0 - loss))


@kernel
def slow_held_pairs(world: World) -> None:
    """Once they have their contacts. It lists those in `solver.stopped`."""
    impulses, listed = world.solver.responses, world.solver.stopped
    _list_held(world)
    impulses.clear()
    for number in listed:
        impulses.append(_impulse(world, world.contacts.current[number]))
    for place in range(len(listed)):
        contact = world.contacts.current[listed[place]]
        loss = _stuck_loss(world, contact)
        _slow(world, contact.row, impulses[place], loss)
        _slow(world, contact.other_row, -impulses[place], loss)
