"""Finds the contacts that are between the same two bodies, by way of different parts.

The game is told of each two parts. The solvers meet two bodies once, as they would two compounds.
"""

from ..base.decorators import inline, kernel
from ..base.keys import KeyList
from ..base.limits import FAR
from ..base.memory import Table, Vec
from ..base.sorting import add_key, first_at_least, gallop_to, sort_keys
from ..base.tolerances import EPSILON, SAME_NORMAL, SAME_SURFACE
from ..base.vectors import dot
from ..state.contacts import (
    CHASED,
    DEEPEST,
    ECHO,
    HELD,
    IMPACT,
    LEANING,
    REPEATS,
    REPORTED,
    SOLID,
    SPARE,
    STOPPED,
    SUNK,
    SWEPT,
    ContactRecord,
    find_pair,
)
from ..state.parts import still_exists
from ..state.rows import entity_of
from ..state.world import World
from .history import carry_on, cosine_between, has_union, is_united, stands_for, warm_scale
from .late import report_late
from .materials import are_alike, contact_material
from .records import has_pressed, scale_between, stops_body

MOST_TWINS = 32
"""How many of the contacts of its two bodies, on each side, a contact is compared with."""

OUTCOMES = HELD | SUNK | STOPPED | CHASED
"""The flags that the response leaves for the next step's."""


@inline
def _key_of(a: int, b: int) -> int:
    return min(a, b) << 31 | max(a, b)


@inline
def _list(world: World, contacts: Table[ContactRecord], keys: KeyList) -> None:
    for number in range(len(contacts)):
        if is_united(world, contacts[number]):
            add_key(keys, _key_of(contacts[number].row, contacts[number].other_row), number)
    sort_keys(keys)


@kernel
def _list_united(world: World) -> None:
    contacts = world.contacts
    contacts.united.items.clear()
    contacts.united_before.items.clear()
    _list(world, contacts.current, contacts.united)
    _list(world, contacts.previous, contacts.united_before)


@inline
def _twin(world: World, place: int) -> ContactRecord:
    return world.contacts.current[world.contacts.united.items[place].index]


@inline
def _near(place: int, first: int, stop: int) -> tuple[int, int]:
    return max(first, place - MOST_TWINS), min(stop, place + MOST_TWINS)


@inline
def _mark_needless(world: World, first: int, stop: int) -> None:
    """Those that a compound wouldn't have at all."""
    struck = -1
    for place in range(first, stop):
        struck = place if _twin(world, place).flags & IMPACT else struck
    for place in range(stop - 1, first - 1, -1):
        contact, (low, high) = _twin(world, place), _near(place, first, stop)
        is_report = not contact.flags & (SOLID | SWEPT)
        if not (contact.flags & LEANING or is_report):
            low, high = max(struck, 0), struck + 1
        for rival in range(low, high):
            other = _twin(world, rival)
            is_same = (
                is_report and stops_body(other) and cosine_between(other, contact) >= SAME_NORMAL
            )
            if (
                rival != place
                and not other.flags & SPARE
                and (is_same or stands_for(world, other, contact))
            ):
                contact.flags |= REPEATS | SPARE


@inline
def _has_same_parts(one: ContactRecord, other: ContactRecord) -> bool:
    return (one.entity == other.entity) & (one.other == other.other)


@kernel
def _run_of(listed: KeyList, a: int, b: int) -> tuple[int, int]:
    """The places of the contacts between two bodies."""
    first = first_at_least(listed.items, _key_of(a, b))
    return first, gallop_to(listed.items, _key_of(a, b) + 1, first)


@inline
def _olds_of(world: World, contact: ContactRecord) -> tuple[int, int]:
    return _run_of(world.contacts.united_before, contact.row, contact.other_row)


@inline
def have_contact(world: World, a: int, b: int) -> bool:
    """Whether any parts of two bodies have one."""
    if has_union(world, a, b):
        start, stop = _run_of(world.contacts.united, a, b)
    else:
        start, stop = find_pair(world.contacts.current, entity_of(world, a), entity_of(world, b))
    return start < stop


@kernel
def twin_on_surface(world: World, a: int, b: int, normal: Vec) -> int:
    """The number of the contact that stands for two bodies on a surface that frees a, or -1."""
    (first, stop), found, alike = _run_of(world.contacts.united, a, b), -1, SAME_SURFACE
    for place in range(first, stop):
        twin = _twin(world, place)
        cosine = dot(twin.normal, normal if twin.row == a else -normal)
        if cosine > alike and stops_body(twin) and not twin.flags & SPARE:
            found, alike = world.contacts.united.items[place].index, cosine
    return found


@inline
def _goes_on(world: World, old: ContactRecord) -> bool:
    """Whether an old contact's own two parts have one that takes its load."""
    (start, stop), found = find_pair(world.contacts.current, old.entity, old.other), False
    for number in range(start, stop):
        new = world.contacts.current[number]
        found |= new.flags & SOLID != 0 and dot(new.normal, old.normal) > SAME_SURFACE
    return found


@inline
def _carry_on(world: World, contact: ContactRecord, first: int, stop: int) -> None:
    """From any parts of its two bodies, though it prefers its own, and takes no other's load."""
    contacts, told, best = world.contacts, contact.flags & REPORTED, SAME_SURFACE
    for place in range(first, stop):
        old = contacts.previous[contacts.united_before.items[place].index]
        cosine = cosine_between(old, contact)
        if cosine > SAME_SURFACE and still_exists(world, old):
            is_own = _has_same_parts(old, contact)
            if is_own or not _goes_on(world, old):
                best = carry_on(world, contact, old, cosine + is_own, best, warm_scale(world))
            else:
                carry_on(world, contact, old, cosine, FAR, 0.0)
    contact.depth = max(contact.depth, 0.0)
    if contact.flags & REPORTED and not told:
        report_late(contacts, contact)


@inline
def _hand_over(world: World, kept: ContactRecord, spare: ContactRecord) -> bool:
    """Let one stand for both in the projection solver, if it can."""
    if cosine_between(kept, spare) < SAME_NORMAL:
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
def _mark_repeats(world: World, first: int, stop: int) -> None:
    seen = 0
    for place in range(first, stop):
        contact = _twin(world, place)
        both = contact.flags & seen & ~(SOLID * (contact.flags & SPARE != 0))
        seen |= contact.flags & ~(SOLID * (contact.flags & SPARE != 0))
        contact.flags |= (both & DEEPEST != 0) * ECHO | (both & SOLID != 0) * REPEATS
        for earlier in range(_near(place, first, stop)[0], place if both & SOLID else first):
            other = _twin(world, earlier)
            if other.flags & (SOLID | SPARE) == SOLID and _hand_over(world, other, contact):
                break


@kernel
def mark_twins(world: World) -> None:
    """Once the contacts are merged. It also gives those of unions their history."""
    contacts, first = world.contacts, 0
    _list_united(world)
    while first < len(contacts.united.items):
        stop = gallop_to(contacts.united.items, contacts.united.items[first].key + 1, first)
        _mark_needless(world, first, stop)
        oldest, newest = _olds_of(world, _twin(world, first))
        for place in range(first, stop):
            _carry_on(world, _twin(world, place), oldest, newest)
        _mark_repeats(world, first, stop)
        first = stop


@inline
def _fold(world: World, place: int, first: int, stop: int) -> None:
    spare, (low, high), found, alike = (
        _twin(world, place),
        _near(place, first, stop),
        -1,
        SAME_SURFACE,
    )
    for rival in range(low, high):
        other = _twin(world, rival)
        if not other.flags & SPARE and cosine_between(other, spare) > alike:
            found, alike = rival, cosine_between(other, spare)
    outcomes = spare.flags & OUTCOMES | has_pressed(spare) * (SOLID | STOPPED)
    if found >= 0:
        _twin(world, found).flags |= outcomes
        spare.flags &= ~OUTCOMES
    elif outcomes or not spare.flags & REPEATS:
        spare.flags &= ~SPARE


@kernel
def fold_twins(world: World) -> None:
    """After the response. The one that stands for a spare contact takes what that has come by.

    A late contact of a union is spare until this has found nothing to stand for it.
    """
    contacts, first = world.contacts, 0
    _list_united(world)
    while first < len(contacts.united.items):
        stop = gallop_to(contacts.united.items, contacts.united.items[first].key + 1, first)
        for place in range(first, stop):
            if _twin(world, place).flags & SPARE:
                _fold(world, place, first, stop)
        first = stop


@kernel
def last_flags(world: World, contact: ContactRecord) -> int:
    """All that the contacts of its two bodies had in the last step."""
    contacts, flags, by_bodies = world.contacts, 0, is_united(world, contact)
    start, stop = find_pair(contacts.previous, contact.entity, contact.other)
    if by_bodies:
        start, stop = _olds_of(world, contact)
    for place in range(start, stop):
        old = contacts.previous[contacts.united_before.items[place].index if by_bodies else place]
        flags |= old.flags * still_exists(world, old)
    return flags
