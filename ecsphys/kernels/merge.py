"""Sorts the contacts by entity and joins them to last step's: begins, ends and warm starts."""

from .records import (
    BEGAN,
    DEEPEST,
    HURT_ENTITY,
    HURT_OTHER,
    NEAR,
    PASSING,
    REPORTED,
    SHOVES,
    SOLID,
    STARTED_INSIDE,
    SWEPT,
    Contact,
)
from .runtime import Table, inline, kernel, prefetch
from .sorting import sort_keys
from .tolerances import EPSILON, FAR, LOOK_AHEAD, REST_GAP, SAME_NORMAL, SAME_SURFACE
from .vectors import dot, length
from .world import World

_MOST_SCALE = 32.0  # of last step's impulses, whose impacts don't grow with the step


@inline
def same_pair(a: Contact, b: Contact) -> bool:
    return (a.entity == b.entity) & (a.other == b.other)


@inline
def seek(contacts: Table[Contact], start: int, wanted: Contact) -> tuple[int, int]:
    """The run of a sorted table, from `start` on, that has the same pair as `wanted`."""
    while start < len(contacts):
        here = contacts[start]
        if here.entity > wanted.entity or (
            here.entity == wanted.entity and here.other >= wanted.other
        ):
            break
        start += 1
    stop = start
    while stop < len(contacts) and same_pair(contacts[stop], wanted):
        stop += 1
    return start, stop


@inline
def _sort_fresh(world: World) -> None:
    order = world.sorted
    order.resize(len(world.fresh))
    for index in range(len(order)):
        order[index].key, order[index].index = world.fresh[index].other, index
    sort_keys(world, order)
    for item in order:
        item.key = world.fresh[item.index].entity
    sort_keys(world, order)


@inline
def _tells_more(world: World, new: Contact, old: Contact) -> bool:
    """Of two reports of one surface, the deeper wins, or else the one nearer to the body."""
    if new.flags & REPORTED != old.flags & REPORTED:
        return new.flags & REPORTED != 0
    if abs(new.depth - old.depth) > EPSILON:
        return new.depth > old.depth
    row = new.other_row if len(world.rows[new.row].form.parts) == 0 else new.row
    centre = world.rows[row].position
    return length(new.point - centre) < length(old.point - centre)


@kernel
def _absorb(world: World, first: int, new: Contact) -> None:
    """Add a contact to its pair's run, which starts at `first`, keeping one for each normal."""
    for index in range(first, len(world.contacts)):
        old = world.contacts[index]
        if (old.flags ^ new.flags) & PASSING and (old.flags | new.flags) & NEAR == 0:
            # A body that ends its step in what it was passing through needs no swept hit as well.
            other = new if old.flags & PASSING else old
            if not other.flags & SWEPT:
                world.contacts[index] = other
                return
        if dot(old.normal, new.normal) < SAME_NORMAL:
            continue
        if new.flags & SOLID and (not old.flags & SOLID or new.overlap > old.overlap):
            old.overlap, old.bend, old.normal = new.overlap, new.bend, new.normal
        if _tells_more(world, new, old):
            old.depth, old.point = new.depth, new.point
            old.column, old.tile_row = new.column, new.tile_row
        old.speed = max(old.speed, new.speed)
        old.impulse += new.impulse
        old.flags = (
            old.flags | new.flags
        ) & ~STARTED_INSIDE | old.flags & new.flags & STARTED_INSIDE
        return
    world.contacts.append(new)


@inline
def _continue_pair(world: World, first: int, start: int, stop: int, scale: float) -> None:
    """Finish a pair's run, given its run of last step."""
    before = 0
    for index in range(start, stop):
        before |= world.previous[index].flags
    deepest, deepest_depth = -1, -FAR
    for number in range(first, len(world.contacts)):
        contact = world.contacts[number]
        flags, alike = contact.flags, SAME_SURFACE
        for index in range(start, stop):
            old = world.previous[index]
            cosine = dot(old.normal, contact.normal)
            if cosine > alike:
                alike = cosine
                pushed = old.flags & SOLID != 0 and old.impulse > 0.0
                if flags & NEAR and contact.depth >= -REST_GAP and (pushed or old.flags & REPORTED):
                    flags |= REPORTED
                if old.flags & flags & SOLID and not flags & SHOVES:
                    contact.impulse, contact.rub = old.impulse * scale, old.rub * scale
                    contact.nudge = old.nudge
        if before & REPORTED:
            flags |= before & (HURT_ENTITY | HURT_OTHER)
            flags &= ~REPORTED if flags & STARTED_INSIDE else -1
        else:
            flags |= BEGAN
        contact.flags, contact.depth = flags, max(contact.depth, 0.0)
        if flags & REPORTED and contact.depth > deepest_depth:
            deepest, deepest_depth = number, contact.depth
    if deepest >= 0:
        world.contacts[deepest].flags |= DEEPEST
        world.hit_count += 1


@kernel
def merge_contacts(world: World, again: bool) -> None:
    """Turn `world.fresh` into `world.contacts`. What that held becomes `world.previous`."""
    if not again:
        world.previous.swap(world.contacts)
    world.contacts.clear()
    world.hit_count, world.indexed = 0, False
    _sort_fresh(world)
    scale = world.dt / world.last_dt if world.dt > 0.0 and world.last_dt > 0.0 else 1.0
    scale = min(scale, _MOST_SCALE)
    place = stop = 0
    while place < len(world.sorted):
        prefetch(world.fresh[world.sorted[min(place + LOOK_AHEAD, len(world.sorted) - 1)].index])
        leader, first = world.fresh[world.sorted[place].index], len(world.contacts)
        world.contacts.append(leader)
        place += 1
        while place < len(world.sorted) and same_pair(
            world.fresh[world.sorted[place].index], leader
        ):
            _absorb(world, first, world.fresh[world.sorted[place].index])
            place += 1
        start, stop = seek(world.previous, stop, leader)
        _continue_pair(world, first, start, stop, scale)
