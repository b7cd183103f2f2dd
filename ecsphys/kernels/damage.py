"""Damage by depth and by speed."""

from .records import DEEPEST, HURT_ENTITY, HURT_OTHER, HURTS, IGNORED, ROLES
from .rows import traits_of
from .runtime import inline, kernel
from .world import World


@inline
def _still_there(world: World, index: int, entity: int) -> bool:
    return world.details[index].entity == entity and world.rows[index].flags & ROLES != 0


@inline
def _strike(world: World, number: int, source: int, victim: int, dealt: int) -> None:
    contact, traits = world.contacts[number], traits_of(world, victim)
    if not world.rows[source].flags & HURTS or not traits.has_vitals:
        return
    harm, vitals = traits_of(world, source).harm, traits.vitals
    if (contact.flags & dealt and not harm.repeat) or not harm.mask & world.rows[victim].form.layer:
        return
    if contact.depth < harm.min_depth or contact.speed < harm.min_speed:
        return
    amount = harm.base + harm.per_depth * contact.depth + harm.per_speed * contact.speed
    if amount > 0.0 and vitals.points > 0.0:
        contact.flags |= dealt
        vitals.points = max(vitals.points - amount, 0.0)
        blow = world.blows.push()
        blow.contact, blow.victim = number, world.details[victim].entity
        blow.amount, blow.fatal = amount, vitals.points == 0.0


@kernel
def deal_damage(world: World) -> None:
    """Let the deepest hit of each pair hurt both ways."""
    for number in range(len(world.contacts)):
        contact = world.contacts[number]
        if (
            contact.flags & (DEEPEST | IGNORED) == DEEPEST
            and (world.rows[contact.row].flags | world.rows[contact.other_row].flags) & HURTS
            and _still_there(world, contact.row, contact.entity)
            and _still_there(world, contact.other_row, contact.other)
        ):
            _strike(world, number, contact.other_row, contact.row, HURT_ENTITY)
            _strike(world, number, contact.row, contact.other_row, HURT_OTHER)
