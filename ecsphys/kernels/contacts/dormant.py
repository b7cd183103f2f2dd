"""Sets the contacts of sleepers apart, where a step costs them nothing and the game sees them."""

from ..base.decorators import inline, kernel
from ..base.memory import Table
from ..state.bodies import ASLEEP, HURTS, MOVES, SENSOR, TERRAIN
from ..state.contacts import BEGAN, DEEPEST, IGNORED, ContactRecord, Contacts
from ..state.parts import parts_of, still_exists
from ..state.rows import flags_of
from ..state.world import World


@inline
def contact_at(contacts: Contacts, number: int) -> ContactRecord:
    """A current contact or, by the complement of its place, a dormant one."""
    return contacts.current[number] if number >= 0 else contacts.dormant[~number]


@inline
def comes_before(a: ContactRecord, b: ContactRecord) -> bool:
    return a.entity < b.entity or (a.entity == b.entity and a.other < b.other)


@inline
def lies_still(flags: int) -> bool:
    """A kinematic body counts, since it wakes all that it touches before it moves."""
    return flags & (ASLEEP | TERRAIN) != 0 or flags & (SENSOR | MOVES) == SENSOR


@inline
def is_dormant(world: World, contact: ContactRecord) -> bool:
    a, b = flags_of(world, contact.row), flags_of(world, contact.other_row)
    return (
        (a | b) & ASLEEP != 0 and lies_still(a) and lies_still(b) and still_exists(world, contact)
    )


@inline
def note_unsorted(world: World) -> None:
    world.contacts.unsorted = True


@inline
def _keep(world: World, contact: ContactRecord) -> None:
    contacts, dormant = world.contacts, world.contacts.dormant
    if contact.flags & DEEPEST:
        contacts.dormant_pairs += 1
        a, b = parts_of(world, contact)
        if (flags_of(world, a) | flags_of(world, b)) & HURTS:
            contacts.hurtful.append(len(dormant))
    contacts.highest_dormant = max(contacts.highest_dormant, contact.other)
    dormant.append(contact)
    dormant[len(dormant) - 1].flags &= ~(BEGAN | IGNORED)


@inline
def forget_dormant(contacts: Contacts) -> None:
    contacts.dormant.clear()
    contacts.hurtful.clear()
    contacts.highest_dormant = 0
    contacts.dormant_pairs, contacts.sortings = 0, contacts.sortings + 1


@kernel
def merge_dormant(
    contacts: Contacts, live: Table[ContactRecord], flags: int, merged: Table[ContactRecord]
) -> None:
    """Make `merged` those of some live contacts and of the dormant ones that have all the flags."""
    dormant, place = contacts.dormant, len(contacts.dormant) if flags & BEGAN else 0
    merged.clear()
    for contact in live:
        while place < len(dormant) and comes_before(dormant[place], contact):
            if dormant[place].flags & flags == flags:
                merged.append(dormant[place])
            place += 1
        if contact.flags & flags == flags:
            merged.append(contact)
    for rest in range(place, len(dormant)):
        if dormant[rest].flags & flags == flags:
            merged.append(dormant[rest])


@kernel
def sort_out_dormant(world: World) -> None:
    """Share last step's contacts and the dormant ones out afresh, by who is asleep now."""
    contacts = world.contacts
    merge_dormant(contacts, contacts.previous, 0, contacts.spare)
    contacts.previous.clear()
    forget_dormant(contacts)
    for contact in contacts.spare:
        if is_dormant(world, contact):
            _keep(world, contact)
        else:
            contacts.previous.append(contact)
    contacts.unsorted = False
