"""Damage by depth, by speed and by time."""

from ..base.decorators import inline, kernel
from ..base.sorting import add_key, sort_keys
from ..contacts.dormant import comes_before, contact_at
from ..contacts.records import flag_contact, tick_of
from ..state.bodies import HURTS, KIN, ROLES, UNITED
from ..state.contacts import DEEPEST, HURT_ENTITY, HURT_OTHER, IGNORED
from ..state.parts import part_row, root_of, surface_of
from ..state.rows import entity_of, flags_of, traits_of
from ..state.world import World


@inline
def _still_there(world: World, index: int, entity: int) -> int:
    """The row of one side of a contact, or -1."""
    return part_row(world, index, entity) if flags_of(world, index) & ROLES else -1


@inline
def _latest_event(world: World, root: int) -> int:
    events = world.events
    number = events.latest[root]
    return number if 0 <= number < len(events.damage) and events.damage[number].root == root else -1


@inline
def _has_felt(world: World, source: int, victim: int) -> bool:
    """Whether a source has hurt a family's `Health` in this step, by way of another member."""
    number = _latest_event(world, root_of(world, victim)) if flags_of(world, victim) & KIN else -1
    while number >= 0:
        event = world.events.damage[number]
        if event.source == source and event.health is traits_of(world, victim).health:
            return True
        number = event.earlier
    return False


@inline
def _hurt(world: World, number: int, source: int, victim: int, dealt: int) -> None:
    contact, traits = contact_at(world.contacts, number), traits_of(world, victim)
    if not flags_of(world, source) & HURTS or not traits.has_health:
        return
    damage, health = traits_of(world, source).damage, traits.health
    once = damage.repeat or not contact.flags & dealt
    if not once and damage.per_second == 0.0:
        return
    too_light = contact.depth < damage.min_depth or contact.speed < damage.min_speed
    if too_light or not damage.mask & surface_of(world, victim).layer:
        return
    amount = damage.base + damage.per_depth * contact.depth + damage.per_speed * contact.speed
    dealt = dealt if amount > 0.0 else 0
    amount = (amount if once else 0.0) + damage.per_second * world.step.dt
    if amount > 0.0 and health.points > 0.0:
        flag_contact(contact, dealt)
        if not _has_felt(world, source, victim):
            health.points = max(health.points - amount, 0.0)
            root, events = root_of(world, victim), world.events
            earlier, event = _latest_event(world, root), events.damage.push()
            event.contact, event.victim = number, entity_of(world, victim)
            event.amount, event.fatal = amount, health.points == 0.0
            event.root, event.health, event.source, event.earlier = root, health, source, earlier
            events.latest[root] = len(events.damage) - 1


@inline
def _list_hurtful(world: World, number: int) -> None:
    contact = contact_at(world.contacts, number)
    flags = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    if contact.flags & (DEEPEST | IGNORED) == DEEPEST and flags & (HURTS | UNITED):
        add_key(world.events.order, tick_of(world, contact), number)


@kernel
def deal_damage(world: World) -> None:
    """Let the deepest hit of each pair hurt both ways, asleep or awake: by time, and then by id."""
    current, dormant, number = world.contacts.current, world.contacts.dormant, 0
    world.events.order.items.clear()
    world.events.latest.resize(len(world.bodies.rows))
    for resting in world.contacts.hurtful:
        while number < len(current) and comes_before(current[number], dormant[resting]):
            _list_hurtful(world, number)
            number += 1
        _list_hurtful(world, ~resting)
    for rest in range(number, len(current)):
        _list_hurtful(world, rest)
    sort_keys(world.events.order)
    for item in world.events.order.items:
        contact = contact_at(world.contacts, item.index)
        a = _still_there(world, contact.row, contact.entity)
        b = _still_there(world, contact.other_row, contact.other)
        if min(a, b) >= 0:
            _hurt(world, item.index, b, a, HURT_ENTITY)
            _hurt(world, item.index, a, b, HURT_OTHER)


@inline
def clear_events(world: World) -> None:
    world.events.damage.clear()
    world.events.spent.clear()
