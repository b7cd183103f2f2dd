"""Keeps the last step's contacts with their entities, when those change their rows between steps.

An entity that is disabled and enabled gets any free row, and a part may change its body. A restore
finds each contact's rows by its entities, so the game that never rolls back must do the same.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Table
from ..base.sorting import add_key, first_at_least, sort_keys
from ..state.contacts import ContactRecord, Contacts
from ..state.parts import body_row
from ..state.rows import entity_of
from ..state.world import World


@kernel
def note_new_home(world: World, index: int) -> None:
    """A row has been given an entity, or another body."""
    add_key(world.contacts.rehomed, entity_of(world, index), index)


@inline
def _highest_id(contacts: Contacts) -> int:
    if contacts.highest < 0:
        contacts.highest = 0
        for contact in contacts.current:
            contacts.highest = max(contacts.highest, contact.other)
    return max(contacts.highest, contacts.highest_dormant)


@kernel
def new_home(world: World, entity: int) -> int:
    """The row that an entity has moved to, or -1."""
    moved = world.contacts.rehomed.items
    place = first_at_least(moved, entity)
    return moved[place].index if place < len(moved) and moved[place].key == entity else -1


@kernel
def _body_of(world: World, entity: int, otherwise: int) -> int:
    home = new_home(world, entity)
    return body_row(world, home) if home >= 0 else otherwise


@kernel
def _rehome(world: World, contacts: Table[ContactRecord]) -> None:
    for contact in contacts:
        contact.row = _body_of(world, contact.entity, contact.row)
        contact.other_row = _body_of(world, contact.other, contact.other_row)


@inline
def rehome_contacts(world: World) -> bool:
    """True if any may have moved. `new_home` then answers, until `forget_homes`.

    New entities, which have the highest ids, cost nothing. The contacts of an open step keep their
    rows until it is over.
    """
    contacts, moved, kept = world.contacts, world.contacts.rehomed, 0
    if world.step.detected or len(moved.items) == 0:
        return False
    highest = _highest_id(contacts)
    for item in moved.items:
        moved.items[kept] = item
        kept += 0 <= item.key <= highest and item.key == entity_of(world, item.index)
    moved.items.resize(kept)
    if kept:
        sort_keys(moved)
        _rehome(world, contacts.current)
        if contacts.unsorted:  # or else none of these has woken a sleeper
            _rehome(world, contacts.dormant)
    return kept > 0


@inline
def forget_homes(world: World) -> None:
    world.contacts.rehomed.items.clear()
