"""Copies contacts to `output.contacts` for the game. None of this runs unless someone asks."""

from ..base.decorators import entry, inline
from ..base.sorting import add_key, first_at_least, sort_keys
from ..contacts.persistence import seek
from ..state.contacts import DEEPEST, REPORTED
from ..state.world import World


@entry
def pick_flagged(world: World, flags: int) -> None:
    """The contacts that have all these flags."""
    world.output.contacts.clear()
    for contact in world.contacts.current:
        if contact.flags & flags == flags:
            world.output.contacts.append(contact)


@entry
def pick_ended(world: World) -> None:
    """The last hit of each pair that has parted."""
    world.output.contacts.clear()
    current, stop = world.contacts.current, 0
    for old in world.contacts.previous:
        if old.flags & DEEPEST:
            start, stop = seek(current, stop, old)
            goes_on = False
            for index in range(start, stop):
                goes_on |= current[index].flags & REPORTED != 0
            if not goes_on:
                world.output.contacts.append(old)


@entry
def pick_damaging(world: World) -> None:
    """The contact of each damage event."""
    world.output.contacts.clear()
    for event in world.events.damage:
        world.output.contacts.append(world.contacts.current[event.contact])


@inline
def _index_by_entity(world: World) -> None:
    index, current = world.output.by_entity, world.contacts.current
    index.items.clear()
    for side in range(2):
        for number in range(len(current)):
            contact = current[number]
            if contact.flags & REPORTED:
                add_key(index, contact.entity if side else contact.other, number)
    sort_keys(index)
    world.output.indexed = True


@entry
def pick_for_entity(world: World, entity: int) -> int:
    """An entity's hits, in order of the other entity. It gives their number."""
    if not world.output.indexed:
        _index_by_entity(world)
    index, picked = world.output.by_entity.items, world.output.contacts
    picked.clear()
    for place in range(first_at_least(index, entity), len(index)):
        if index[place].key != entity:
            break
        picked.append(world.contacts.current[index[place].index])
    return len(picked)
