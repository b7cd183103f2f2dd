"""Puts the fresh contacts in order: by entity, then by other."""

from ..base.decorators import inline
from ..base.memory import prefetch_later
from ..base.sorting import sort_keys
from ..state.contacts import Contacts


@inline
def _sort_runs(contacts: Contacts) -> bool:
    """Put each entity's contacts in order, by insertion. False if that is taking too long."""
    order, fresh, budget = contacts.order.items, contacts.fresh, len(contacts.fresh)
    for done in range(1, len(order)):
        entity, index, place = order[done].key, order[done].index, done
        while place > 0 and order[place - 1].key == entity:
            if fresh[order[place - 1].index].other <= fresh[index].other:
                break
            order[place].index, order[place - 1].index = order[place - 1].index, index
            place -= 1
        budget -= done - place
        if budget < 0:
            return False
    return True


@inline
def _sort_by(contacts: Contacts, by_other: bool) -> None:
    order, fresh = contacts.order.items, contacts.fresh
    for index in range(len(order)):
        prefetch_later(fresh[index])
        contact = fresh[index]
        order[index].key, order[index].index = contact.other if by_other else contact.entity, index
    sort_keys(contacts.order)


@inline
def sort_fresh(contacts: Contacts, sparse: bool) -> None:
    """Fill `order`, whose keys end as the entities. If few have two contacts, one sort may do."""
    contacts.order.items.resize(len(contacts.fresh))
    if sparse:
        _sort_by(contacts, False)
        if _sort_runs(contacts):
            return
    _sort_by(contacts, True)
    for item in contacts.order.items:
        item.key = contacts.fresh[item.index].entity
    sort_keys(contacts.order)
