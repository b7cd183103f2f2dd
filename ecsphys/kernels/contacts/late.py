"""Contacts that the rigid solver comes upon, such as the wall that a ball meets after a bounce.

They are written to `fresh`, which detection has finished with, and join the rest after the solver.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import SAME_SURFACE
from ..base.vectors import dot
from ..state.contacts import (
    BEGAN,
    DEEPEST,
    HURT_ENTITY,
    HURT_OTHER,
    REPORTED,
    SPARE,
    ContactRecord,
    Contacts,
    find_pair,
)
from ..state.world import World
from .history import is_united
from .ordering import sort_fresh


@inline
def start_late_contacts(world: World) -> None:
    world.contacts.fresh.clear()
    world.contacts.as_solved.clear()


@kernel
def report_late(contacts: Contacts, contact: ContactRecord) -> None:
    """Tell the game of a current contact after all, since the solver has found that the two hit."""
    start, stop = find_pair(contacts.current, contact.entity, contact.other)
    told = False
    for index in range(start, stop):
        told |= contacts.current[index].flags & DEEPEST != 0
    contact.flags |= REPORTED if told else REPORTED | DEEPEST
    contacts.pair_count += not told


@kernel
def report_harder(
    contacts: Contacts, contact: ContactRecord, speed: float, depth: float, point: Vec
) -> None:
    """Tell the game of a harder hit on a reported contact. It may now stand for its pair."""
    contact.speed, contact.depth, contact.point = speed, max(contact.depth, depth), point
    start, stop = find_pair(contacts.current, contact.entity, contact.other)
    for index in range(start, stop):
        other = contacts.current[index]
        if other.flags & DEEPEST and other.depth < contact.depth:
            other.flags, contact.flags = other.flags & ~DEEPEST, contact.flags | DEEPEST
            contact.time = other.time


@inline
def _history(contacts: Contacts, contact: ContactRecord) -> int:
    """The flags that a contact takes over from its pair's of the last step."""
    start, stop = find_pair(contacts.previous, contact.entity, contact.other)
    before = 0
    for index in range(start, stop):
        before |= contacts.previous[index].flags
    return before & (HURT_ENTITY | HURT_OTHER) if before & REPORTED else BEGAN


@inline
def _add(contacts: Contacts, late: ContactRecord, flags: int) -> None:
    """To `current`, which so far ends with its pair. A later report of a surface has its load."""
    current = contacts.current
    start, stop = find_pair(current, late.entity, late.other)
    found = -1
    for index in range(start, stop):
        found = index if dot(current[index].normal, late.normal) > SAME_SURFACE else found
    if found < 0:
        found = len(current)
        current.append(late)
        current[found].flags = late.flags & ~REPORTED | _history(contacts, late) | flags
    else:
        known = current[found]
        known.flags |= late.flags & ~REPORTED
        known.normal_impulse += late.normal_impulse
        known.tangent_impulse += late.tangent_impulse
    if late.flags & REPORTED:
        report_late(contacts, current[found])


@kernel
def merge_late_contacts(world: World) -> None:
    """The solvers' constraints number their contacts by the old table, so that is kept."""
    contacts = world.contacts
    contacts.held = len(contacts.fresh) > 0
    if len(contacts.fresh) == 0:
        return
    sort_fresh(contacts, False)
    contacts.as_solved.swap(contacts.current)
    old, taken = contacts.as_solved, 0
    for item in contacts.order.items:
        late = contacts.fresh[item.index]
        for _ in range(find_pair(old, late.entity, late.other)[1] - taken):
            contacts.current.append(old[taken])
            taken += 1
        _add(contacts, late, SPARE * is_united(world, late))
    for number in range(taken, len(old)):
        contacts.current.append(old[number])
