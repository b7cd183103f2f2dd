"""Picks contacts out for the game. None of this runs unless someone asks."""

from .merge import seek
from .records import BEGAN, DEEPEST, REPORTED
from .runtime import entry
from .sorting import add_key, sort_keys
from .world import World


@entry
def pick_flagged(world: World, flags: int) -> None:
    """Copy to `picked` the contacts that have all these flags."""
    world.picked.clear()
    for contact in world.contacts:
        if contact.flags & flags == flags:
            world.picked.append(contact)


@entry
def pick_ended(world: World) -> None:
    """Copy to `picked` the last hit of each pair that has parted."""
    world.picked.clear()
    stop = 0
    for old in world.previous:
        if old.flags & DEEPEST:
            start, stop = seek(world.contacts, stop, old)
            goes_on = False
            for index in range(start, stop):
                goes_on |= world.contacts[index].flags & REPORTED != 0
            if not goes_on:
                world.picked.append(old)
                world.picked[len(world.picked) - 1].flags &= ~BEGAN


@entry
def pick_blows(world: World) -> None:
    """Copy to `picked` the contact of each blow."""
    world.picked.clear()
    for blow in world.blows:
        world.picked.append(world.contacts[blow.contact])


@entry
def pick_for_entity(world: World, entity: int) -> int:
    """Copy to `picked` an entity's hits, in order of the other entity, and count them."""
    index = world.by_entity
    if not world.indexed:
        index.clear()
        for side in range(2):
            for number in range(len(world.contacts)):
                contact = world.contacts[number]
                if contact.flags & REPORTED:
                    add_key(index, contact.entity if side else contact.other, number)
        sort_keys(world, index)
        world.indexed = True
    low, high = 0, len(index)
    while low < high:
        if index[(low + high) >> 1].key < entity:
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    world.picked.clear()
    while low < len(index) and index[low].key == entity:
        world.picked.append(world.contacts[index[low].index])
        low += 1
    return len(world.picked)


@entry
def replace_contacts(world: World) -> None:
    """Make the lent contacts this step's, with no begins or ends to tell."""
    world.contacts.clear()
    world.previous.clear()
    world.blows.clear()
    world.hit_count, world.indexed = 0, False
    for contact in world.restored:
        world.contacts.append(contact)
        world.hit_count += contact.flags & DEEPEST != 0
