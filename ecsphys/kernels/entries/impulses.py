"""Tells the game what the response gave each body of a pair."""

from ..base.decorators import entry, inline, kernel
from ..base.memory import Table, Vec
from ..base.sorting import add_key, first_at_least, sort_keys
from ..base.vectors import ZERO, perpendicular
from ..rigid.bodies import is_rigid
from ..state.contacts import find_pair
from ..state.solver import ContactConstraint
from ..state.world import World


@inline
def _key_of(entity: int, other: int) -> int:
    return (min(entity, other) & 0x7FFFFFFF) << 31 | max(entity, other) & 0x7FFFFFFF


@inline
def _add(world: World, entity: int, other: int, impulse: Vec) -> None:
    add_key(world.output.impulse_index, _key_of(entity, other), len(world.output.impulses))
    given = world.output.impulses.push()
    given.entity, given.other, given.impulse = entity, other, impulse


@inline
def _add_contact(world: World, number: int, row: int, impulse: Vec) -> None:
    """`row` is the one of the contact's two that was given it."""
    contacts = world.contacts
    contact = (contacts.as_solved if len(contacts.as_solved) else contacts.current)[number]
    _add(world, contact.entity, contact.other, impulse if row == contact.row else -impulse)


@inline
def _add_constraints(world: World, constraints: Table[ContactConstraint]) -> None:
    for each in constraints:
        if each.contact >= 0:
            impulse = (
                each.normal * each.normal_impulse
                + perpendicular(each.normal) * each.tangent_impulse
            )
            _add_contact(world, each.contact, world.solver.bodies[each.a].row, impulse)


@kernel
def _impulse_between(world: World, entity: int, other: int) -> Vec:
    """What the latest step gave `entity`. All of them are listed when the first is asked for."""
    output, total = world.output, ZERO
    if not world.step.responded:
        return ZERO
    if not output.impulses_listed:
        output.impulses.clear()
        output.impulse_index.items.clear()
        _add_constraints(world, world.solver.isolated)
        _add_constraints(world, world.solver.constraints)
        for each in world.rigid.manifolds:
            if not each.tracked:
                impulse = each.normal * each.total.x + perpendicular(each.normal) * each.total.y
                _add_contact(world, each.contact, world.rigid.bodies[each.a].row, impulse)
        for tracked in world.rigid.impulses:
            _add(world, tracked.entity, tracked.other, tracked.impulse)
        for swept in world.plans.impulses:
            if swept.row < 0 or not is_rigid(world, swept.row):
                _add(world, swept.entity, swept.other, swept.impulse)
        sort_keys(output.impulse_index)
        output.impulses_listed = True
    index, key = output.impulse_index.items, _key_of(entity, other)
    for place in range(first_at_least(index, key), len(index)):
        given = output.impulses[index[place].index]
        if index[place].key != key:
            break
        if (given.entity, given.other) == (entity, other) or (given.other, given.entity) == (
            entity,
            other,
        ):
            total += given.impulse if given.entity == entity else -given.impulse
    start, stop = find_pair(world.contacts.dormant, entity, other)
    for number in range(start, stop):
        resting = world.contacts.dormant[number]
        normal = resting.normal if resting.entity == entity else -resting.normal
        total += normal * resting.normal_impulse + perpendicular(normal) * resting.tangent_impulse
    return total


@entry
def impulse_between(world: World, entity: int, other: int) -> tuple[float, float]:
    total = _impulse_between(world, entity, other)
    return total.x, total.y


@entry
def list_picked_impulses(world: World) -> None:
    world.output.picked_impulses.clear()
    for contact in world.output.contacts:
        world.output.picked_impulses.append(_impulse_between(world, contact.entity, contact.other))
