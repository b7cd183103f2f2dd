"""Copies contacts to `output.contacts` for the game. None of this runs unless someone asks."""

from ..base.decorators import entry, inline, kernel
from ..base.keys import KeyList
from ..base.memory import Table
from ..base.sorting import add_key, first_at_least, sort_keys
from ..contacts.dormant import comes_before, contact_at, merge_dormant
from ..contacts.persistence import seek
from ..contacts.records import TICKS, tick_of
from ..state.contacts import BEGAN, DEEPEST, REPORTED, ContactRecord
from ..state.world import World


@kernel
def _tell_times(world: World) -> None:
    for contact in world.output.contacts:
        contact.time = tick_of(world, contact) / TICKS


@inline
def _sort_by_time(world: World) -> None:
    output = world.output
    output.by_time.items.clear()
    output.kept.swap(output.contacts)
    output.contacts.clear()
    for number in range(len(output.kept)):
        add_key(output.by_time, tick_of(world, output.kept[number]), number)
    sort_keys(output.by_time)
    for item in output.by_time.items:
        output.contacts.append(output.kept[item.index])


@entry
def pick_flagged(world: World, flags: int) -> None:
    """The contacts that have all these flags. Those that have just begun are in order of time."""
    merge_dormant(world.contacts, world.contacts.current, flags, world.output.contacts)
    if flags & BEGAN:
        _sort_by_time(world)
    _tell_times(world)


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
                world.output.contacts[len(world.output.contacts) - 1].time = 0.0


@entry
def pick_damaging(world: World) -> None:
    """The contact of each damage event."""
    world.output.contacts.clear()
    for event in world.events.damage:
        world.output.contacts.append(contact_at(world.contacts, event.contact))
    _tell_times(world)


@kernel
def _index_by_entity(index: KeyList, contacts: Table[ContactRecord]) -> None:
    index.items.clear()
    for side in range(2):
        for number in range(len(contacts)):
            contact = contacts[number]
            if contact.flags & REPORTED:
                add_key(index, contact.entity if side else contact.other, number)
    sort_keys(index)


@inline
def _next_of(index: KeyList, place: int, entity: int) -> int:
    """The contact at a place in an index, or -1 if it isn't that entity's."""
    found = place < len(index.items) and index.items[place].key == entity
    return index.items[place].index if found else -1


@entry
def pick_for_entity(world: World, entity: int) -> int:
    """An entity's hits, in order of the other entity. It gives their number."""
    output, contacts, picked = world.output, world.contacts, world.output.contacts
    if not output.indexed:
        _index_by_entity(output.by_entity, contacts.current)
        output.indexed = True
    if output.indexed_sorting != contacts.sortings:
        _index_by_entity(output.dormant_by_entity, contacts.dormant)
        output.indexed_sorting = contacts.sortings
    place = first_at_least(output.by_entity.items, entity)
    dormant_place = first_at_least(output.dormant_by_entity.items, entity)
    picked.clear()
    while True:
        live = _next_of(output.by_entity, place, entity)
        dormant = _next_of(output.dormant_by_entity, dormant_place, entity)
        if dormant >= 0 and (
            live < 0 or comes_before(contacts.dormant[dormant], contacts.current[live])
        ):
            picked.append(contacts.dormant[dormant])
            dormant_place += 1
        elif live >= 0:
            picked.append(contacts.current[live])
            place += 1
        else:
            _tell_times(world)
            return len(picked)
