"""Copies the state of rows and contacts out for a snapshot, and writes it back.

Rows are found through `output.order`, which must be up to date.
"""

from ..base.decorators import entry, inline, kernel
from ..base.memory import Array, same_bits
from ..base.sorting import first_at_least
from ..base.vectors import ZERO
from ..contacts.dormant import comes_before, merge_dormant
from ..contacts.persistence import restore_contacts
from ..dynamics.bodies import restore_turn, write_saved_row
from ..dynamics.damage import clear_events
from ..dynamics.kinship import has_new_link
from ..dynamics.projectiles import list_if_spent
from ..rigid.joints.forces import forget_breaks
from ..sleep.falling import restore_rests
from ..state.bodies import ASLEEP, FOLLOWS, SavedRow
from ..state.contacts import ContactRecord
from ..state.parts import body_row, still_exists
from ..state.rows import detail_of, row_of, traits_of
from ..state.world import World


@kernel
def _row_for(world: World, entity: int) -> int:
    items = world.output.order.items
    place = first_at_least(items, entity)
    return items[place].index if place < len(items) and items[place].key == entity else -1


@kernel
def _is_among(saved: Array[SavedRow], entity: int) -> bool:
    low, high = 0, len(saved)
    while low < high:
        if saved[(low + high) >> 1].record.entity < entity:
            low = ((low + high) >> 1) + 1
        else:
            high = (low + high) >> 1
    return low < len(saved) and saved[low].record.entity == entity


@inline
def _concerns(saved: Array[SavedRow], contact: ContactRecord) -> bool:
    return _is_among(saved, contact.entity) or _is_among(saved, contact.other)


@entry
def save_rows(world: World, whole: bool) -> int:
    """Fill `output.saved` with every row, or else with `inputs.wanted_rows`, by entity.

    It also fills `output.contacts`, and counts those that are with an entity that has gone.
    """
    order, wanted, output = world.output.order.items, world.inputs.wanted_rows, world.output
    output.saved.resize(len(order) if whole else len(wanted))
    for number in range(len(output.saved)):
        index = order[number].index if whole else wanted[number]
        saved, row = output.saved[number], row_of(world, index)
        record = saved.record
        record.entity, record.position, record.velocity = row.entity, row.position, row.velocity
        record.detail = detail_of(world, index)
        record.traits = traits_of(world, index)
        if row.flags & FOLLOWS:
            # These follow from its root's, which the game may have set since it was last carried.
            record.velocity, record.detail.spin = ZERO, 0.0
        saved.seconds, saved.island, saved.drift, saved.swung = 0.0, -1, ZERO, 0.0
        if index < len(world.sleep.rests):
            rest = world.sleep.rests[index]
            saved.seconds, saved.drift, saved.swung = rest.seconds, rest.drift, rest.swung
            saved.island = rest.island if row.flags & ASLEEP else -1
    merge_dormant(world.contacts, world.contacts.current, 0, output.contacts)
    strangers = 0
    for contact in output.contacts:
        strangers += not still_exists(world, contact)
    return strangers


@entry
def restore_rows(world: World) -> None:
    """Write `inputs.saved`. `take_changes` must follow, with `output.changes`."""
    output = world.output
    output.changes.clear()
    output.bodies.clear()
    for saved in world.inputs.saved:
        index, record = _row_for(world, saved.record.entity), saved.record
        output.bodies.append(index)
        if index >= 0:
            moved = not same_bits(row_of(world, index).position, record.position)
            moved |= detail_of(world, index).angle != record.detail.angle
            write_saved_row(world, index, record)
            if moved or record.detail.has_body or has_new_link(world, index):
                output.changes.append(2 * index + 1)


@kernel
def _revive(world: World, contact: ContactRecord, empty_row: int) -> None:
    row = body_row(world, _row_for(world, contact.entity))
    other_row = body_row(world, _row_for(world, contact.other))
    if min(row, other_row) >= 0 or empty_row >= 0:
        contacts = world.output.contacts
        contacts.append(contact)
        contacts[len(contacts) - 1].row = row if row >= 0 else empty_row
        contacts[len(contacts) - 1].other_row = other_row if other_row >= 0 else empty_row


@entry
def restore_history(world: World, whole: bool, empty_row: int, may_sleep: bool) -> None:
    """After `restore_rows`, put back `inputs.restored`, and who was asleep or used up.

    Unless it is `whole`, the contacts between other entities stay. A contact with an entity that
    has no row is given `empty_row`, or is dropped if that is negative.
    """
    output, saved, restored = world.output, world.inputs.saved, world.inputs.restored
    output.contacts.clear()
    place = 0
    if not whole:
        merge_dormant(world.contacts, world.contacts.current, 0, output.kept)
        for contact in output.kept:
            while place < len(restored) and comes_before(restored[place], contact):
                _revive(world, restored[place], empty_row)
                place += 1
            if not _concerns(saved, contact):
                output.contacts.append(contact)
    for number in range(place, len(restored)):
        _revive(world, restored[number], empty_row)
    restore_contacts(world, output.contacts)
    for number in range(len(saved)):
        if output.bodies[number] >= 0:
            restore_turn(world, output.bodies[number], saved[number].record)
    clear_events(world)
    forget_breaks(world)
    output.indexed = world.step.responded = False
    if may_sleep and world.settings.sleep:
        restore_rests(world, saved, output.bodies)
    for item in output.order.items:
        list_if_spent(world, item.index)


@entry
def resume_after(world: World, last_dt: float, has_ignored: bool) -> None:
    """Take the world's latest step to have been one of that length."""
    world.step.last_dt, world.step.has_ignored = last_dt, has_ignored


@entry
def pick_concerning(world: World) -> None:
    """Keep those of `output.contacts` that are with one of `inputs.saved`."""
    contacts, kept = world.output.contacts, 0
    for contact in contacts:
        if _concerns(world.inputs.saved, contact):
            contacts[kept] = contact
            kept += 1
    contacts.resize(kept)
