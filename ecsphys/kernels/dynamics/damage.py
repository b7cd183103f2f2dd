"""Damage by depth, by speed and by time."""

from ..base.decorators import inline, kernel
from ..contacts.dormant import comes_before, contact_at
from ..contacts.records import flag_contact
from ..state.bodies import HURTS, ROLES
from ..state.contacts import DEEPEST, HURT_ENTITY, HURT_OTHER, IGNORED
from ..state.rows import entity_of, flags_of, row_of, traits_of
from ..state.world import World


@inline
def _still_there(world: World, index: int, entity: int) -> bool:
    return entity_of(world, index) == entity and flags_of(world, index) & ROLES != 0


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
    if too_light or not damage.mask & row_of(world, victim).shape.layer:
        return
    amount = damage.base + damage.per_depth * contact.depth + damage.per_speed * contact.speed
    dealt = dealt if amount > 0.0 else 0
    amount = (amount if once else 0.0) + damage.per_second * world.step.dt
    if amount > 0.0 and health.points > 0.0:
        flag_contact(contact, dealt)
        health.points = max(health.points - amount, 0.0)
        event = world.events.damage.push()
        event.contact, event.victim = number, entity_of(world, victim)
        event.amount, event.fatal = amount, health.points == 0.0


@inline
def _hurt_both(world: World, number: int) -> None:
    contact = contact_at(world.contacts, number)
    if (
        contact.flags & (DEEPEST | IGNORED) == DEEPEST
        and (flags_of(world, contact.row) | flags_of(world, contact.other_row)) & HURTS
        and _still_there(world, contact.row, contact.entity)
        and _still_there(world, contact.other_row, contact.other)
    ):
        _hurt(world, number, contact.other_row, contact.row, HURT_ENTITY)
        _hurt(world, number, contact.row, contact.other_row, HURT_OTHER)


@kernel
def deal_damage(world: World) -> None:
    """Let the deepest hit of each pair hurt both ways, in id order, asleep or awake."""
    current, dormant, number = world.contacts.current, world.contacts.dormant, 0
    for resting in world.contacts.hurtful:
        while number < len(current) and comes_before(current[number], dormant[resting]):
            _hurt_both(world, number)
            number += 1
        _hurt_both(world, ~resting)
    for rest in range(number, len(current)):
        _hurt_both(world, rest)


@inline
def clear_events(world: World) -> None:
    world.events.damage.clear()
    world.events.spent.clear()
