"""Sorts the contacts by entity and joins them to last step's: begins, ends and warm starts."""

from ..base.decorators import inline, kernel, wide
from ..base.limits import FAR
from ..base.memory import Table, prefetch, prefetch_later
from ..base.tolerances import EPSILON, SAME_NORMAL, SAME_SURFACE
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import dot, length
from ..state.bodies import DYNAMIC, TERRAIN, UNITED, VOID
from ..state.contacts import (
    BEGAN,
    DEEPEST,
    HURT_ENTITY,
    HURT_OTHER,
    IGNORED,
    LEANING,
    NEAR,
    PASSING,
    REPORTED,
    SOLID,
    STARTED_INSIDE,
    SWEPT,
    UNTIMED,
    ContactRecord,
    Contacts,
    find_pair,
)
from ..state.rows import flags_of, is_ignored, is_past_cache, row_of
from ..state.shapes import TILES
from ..state.world import World
from .dormant import forget_dormant, sort_out_dormant
from .history import carry_on, is_united, stands_for, warm_scale
from .ordering import sort_fresh
from .records import earlier_time, scale_between

SPARSE_CONTACTS = 0.4
"""With no more contacts than this for each mover, most are new, and their bodies have no other."""


@inline
def _same_pair(a: ContactRecord, b: ContactRecord) -> bool:
    return (a.entity == b.entity) & (a.other == b.other)


@inline
def seek(contacts: Table[ContactRecord], start: int, wanted: ContactRecord) -> tuple[int, int]:
    """The run of a sorted table, from `start` on, that has the same pair as `wanted`."""
    while start < len(contacts):
        here = contacts[start]
        prefetch_later(here)
        if here.entity > wanted.entity or (
            here.entity == wanted.entity and here.other >= wanted.other
        ):
            break
        start += 1
    stop = start
    while stop < len(contacts) and _same_pair(contacts[stop], wanted):
        stop += 1
    return start, stop


@kernel
def start_contacts(world: World, again: bool) -> None:
    """Get ready to find contacts. A second search can't find what was ignored or teleported."""
    contacts = world.contacts
    contacts.fresh.clear()
    contacts.depenetrations.clear()
    contacts.highest = -1
    for table in (contacts.current, contacts.dormant):
        for number in range(len(table) if again else 0):
            contact = table[number]
            void = (flags_of(world, contact.row) | flags_of(world, contact.other_row)) & VOID
            if contact.flags & REPORTED and (void or contact.flags & IGNORED):
                contacts.fresh.append(contact)
                contacts.fresh[len(contacts.fresh) - 1].flags = REPORTED | IGNORED


@kernel
def flag_ignored(world: World) -> bool:
    """Flag the ignored pairs. True if one has shaped other contacts, which must be found again."""
    again, dormant = False, world.contacts.dormant
    for pair in world.inputs.ignored:
        start, stop = find_pair(dormant, pair.entity, pair.other)
        for number in range(start, stop):
            dormant[number].flags |= IGNORED
            again = True
    for number in range(len(dormant) if len(world.families.children.items) else 0):
        if is_ignored(world, dormant[number].entity, dormant[number].other):
            dormant[number].flags |= IGNORED
            again = True
    for contact in world.contacts.current:
        if is_ignored(world, contact.entity, contact.other):
            contact.flags |= IGNORED
            roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
            again |= (
                contact.flags & SWEPT != 0
                or roles & UNITED != 0
                or (roles & TERRAIN != 0 and roles & DYNAMIC != 0)
            )
    return again


@inline
def _tells_more(world: World, new: ContactRecord, old: ContactRecord) -> bool:
    """Of two reports of one surface, the deeper wins, or else the one nearer to the body."""
    if new.flags & REPORTED != old.flags & REPORTED:
        return new.flags & REPORTED != 0
    if abs(new.depth - old.depth) > EPSILON * scale_between(world, new):
        return new.depth > old.depth
    row = new.other_row if row_of(world, new.row).shape.kind == TILES else new.row
    centre = row_of(world, row).position
    return length(new.point - centre) < length(old.point - centre)


@kernel
def _replaces(world: World, one: ContactRecord, other: ContactRecord) -> bool:
    """One across a gap must then be solved as surely as the other would have been."""
    stands = stands_for(world, one, other)
    if stands and one.flags & NEAR:
        one.flags |= other.flags & LEANING
    return stands


@kernel
def _absorb(world: World, first: int, new: ContactRecord) -> None:
    """Add a contact to its pair's run, which starts at `first`, keeping one for each normal."""
    current = world.contacts.current
    kept = first
    for index in range(first, len(current)):
        if _replaces(world, current[index], new):
            return
    for index in range(first, len(current)):
        current[kept] = current[index]
        kept += not _replaces(world, new, current[index])
    current.resize(kept)
    for index in range(first, len(current)):
        old = current[index]
        if (old.flags ^ new.flags) & PASSING and (old.flags | new.flags) & NEAR == 0:
            # A body that ends its step in what it was passing through needs no swept hit as well.
            other = new if old.flags & PASSING else old
            if not other.flags & SWEPT:
                time = earlier_time(old.time, new.time)
                current[index] = other
                old.time = time
                return
        if dot(old.normal, new.normal) < SAME_NORMAL:
            continue
        alike = (new.flags ^ old.flags) & SOLID == 0
        if new.overlap > old.overlap if alike else new.flags & SOLID != 0:
            old.overlap, old.arc_radius, old.normal = new.overlap, new.arc_radius, new.normal
        if _tells_more(world, new, old):
            old.depth, old.point = new.depth, new.point
            old.column, old.tile_row = new.column, new.tile_row
        old.speed, old.time = max(old.speed, new.speed), earlier_time(old.time, new.time)
        old.normal_impulse += new.normal_impulse
        both_inside = old.flags & new.flags & STARTED_INSIDE
        old.flags = (old.flags | new.flags) & ~STARTED_INSIDE | both_inside
        return
    current.append(new)


@inline
def _continue_pair(world: World, first: int, start: int, stop: int, scale: float) -> None:
    """Finish a pair's run, given its run of last step."""
    contacts, before = world.contacts, 0
    for index in range(start, stop):
        before |= contacts.previous[index].flags
    deepest, deepest_depth, time = -1, -FAR, UNTIMED
    for number in range(first, len(contacts.current)):
        contact = contacts.current[number]
        if not (world.families.union_count and is_united(world, contact)):  # as `twins.py` has it
            alike = SAME_SURFACE
            for index in range(start, stop):
                old = contacts.previous[index]
                alike = carry_on(world, contact, old, dot(old.normal, contact.normal), alike, scale)
            contact.depth = max(contact.depth, 0.0)
        flags = contact.flags
        if before & REPORTED:
            flags |= before & (HURT_ENTITY | HURT_OTHER)
            flags &= ~REPORTED if flags & STARTED_INSIDE else -1
        else:
            flags |= BEGAN
        contact.flags = flags
        time = earlier_time(time, contact.time) if flags & REPORTED else time
        if flags & REPORTED and contact.depth > deepest_depth:
            deepest, deepest_depth = number, contact.depth
    if deepest >= 0:
        contacts.current[deepest].flags |= DEEPEST
        contacts.current[deepest].time = time
        contacts.pair_count += 1


@inline
def _mark_previous(contacts: Contacts) -> None:
    """Set a bit for each of last step's pairs, so that most new ones needn't be sought there."""
    marks, count = contacts.marks, 16
    while count < 4 * len(contacts.previous):
        count *= 2
    marks.resize(count)
    for index in range(count):
        marks[index] = 0
    for contact in contacts.previous:
        marks[contact.entity & count - 1] |= 1 << (contact.other & 7)


@inline
def _may_continue(contacts: Contacts, contact: ContactRecord) -> bool:
    return contacts.marks[contact.entity & len(contacts.marks) - 1] >> (contact.other & 7) & 1 != 0


@inline
def _begin_alone(contacts: Contacts, contact: ContactRecord) -> None:
    """`_continue_pair` for a new pair's only contact."""
    reported = contact.flags & REPORTED != 0
    contact.flags, contact.depth = (
        contact.flags | BEGAN | reported * DEEPEST,
        max(contact.depth, 0.0),
    )
    contacts.pair_count += reported


@wide
def merge_contacts(world: World, again: bool) -> None:
    """Turn the fresh contacts into the current ones. Those become the previous."""
    contacts = world.contacts
    fresh, order = contacts.fresh, contacts.order.items
    if not again:
        contacts.previous.swap(contacts.current)
    if contacts.unsorted:
        sort_out_dormant(world)
    contacts.current.clear()
    contacts.pair_count = 0
    sparse = len(fresh) <= SPARSE_CONTACTS * len(world.bodies.movers)
    sort_fresh(contacts, sparse)
    if sparse:
        _mark_previous(contacts)
    scale = warm_scale(world)
    place = stop = 0
    while place < len(order):
        if is_past_cache(world):
            prefetch(fresh[order[min(place + LOOK_AHEAD, len(order) - 1)].index])
        leader, first = fresh[order[place].index], len(contacts.current)
        contacts.current.append(leader)
        prefetch_later(contacts.current[first])
        place += 1
        alone = sparse and (place == len(order) or order[place].key != leader.entity)
        if alone and not (_may_continue(contacts, leader) or world.families.union_count):
            _begin_alone(contacts, contacts.current[first])
            continue
        while place < len(order) and _same_pair(fresh[order[place].index], leader):
            _absorb(world, first, fresh[order[place].index])
            place += 1
        start, stop = seek(contacts.previous, stop, leader)
        _continue_pair(world, first, start, stop, scale)


@kernel
def restore_contacts(world: World, restored: Table[ContactRecord]) -> None:
    """Make some contacts this step's, with no begins or ends to tell."""
    contacts = world.contacts
    contacts.current.clear()
    contacts.previous.clear()
    forget_dormant(contacts)
    contacts.held, contacts.highest = True, -1
    contacts.pair_count, contacts.unsorted = 0, len(world.bodies.sleepers) > 0
    for contact in restored:
        contacts.current.append(contact)
        contacts.pair_count += contact.flags & DEEPEST != 0


@kernel
def unmerge_contacts(world: World) -> None:
    """Make last step's contacts the current ones again. Those of the step before are lost."""
    contacts = world.contacts
    contacts.current.swap(contacts.previous)
    contacts.previous.clear()
    contacts.pair_count, contacts.held, contacts.highest = 0, True, -1
    for contact in contacts.current:
        contacts.pair_count += contact.flags & DEEPEST != 0
