"""Damage by depth, by speed and by time."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.sorting import add_key, first_at_least, sort_keys
from ..base.tolerances import FLAT
from ..base.vectors import cross, dot, is_zero, perpendicular, rotate, unit
from ..contacts.dormant import comes_before, contact_at
from ..contacts.records import flag_contact, tick_of
from ..state.bodies import HURTS, KIN, PROJECTILE, ROLES, UNITED
from ..state.contacts import DEEPEST, HURT_ENTITY, HURT_OTHER, IGNORED, PIERCED, ContactRecord
from ..state.events import Blow, Events
from ..state.parts import body_row, frame_of, is_child, next_below, part_row, root_of, surface_of
from ..state.rows import entity_of, flags_of, move_of, row_of, traits_of
from ..state.traits import DamageRecord
from ..state.world import World
from .projectiles import note_pierced


@inline
def _still_there(world: World, index: int, entity: int) -> int:
    """The row of one side of a contact, or -1."""
    return part_row(world, index, entity) if flags_of(world, index) & ROLES else -1


@inline
def _may_hurt(world: World, source: int, victim: int) -> bool:
    present = min(source, victim) >= 0
    return present and flags_of(world, source) & HURTS != 0 and traits_of(world, victim).has_health


@inline
def _bites(world: World, contact: ContactRecord, source: int, victim: int) -> bool:
    damage = traits_of(world, source).damage
    too_light = contact.depth < damage.min_depth or contact.speed < damage.min_speed
    return not too_light and damage.mask & surface_of(world, victim).layer != 0


@inline
def _scale_of(world: World, victim: int) -> float:
    return world.families.kin[victim].link.damage_scale if is_child(world, victim) else 1.0


@inline
def _family_key(world: World, source: int, victim: int) -> int:
    """The hit boxes of a swing are one source."""
    source = 0 if traits_of(world, source).damage.once else source + 1
    return source * len(world.bodies.rows) + root_of(world, victim)


@inline
def _start_of(world: World, index: int) -> Vec:
    return row_of(world, index).position - move_of(world, index)


@inline
def _front_of(world: World, source: int, victim: int) -> float:
    """It is 0 unless the source is a swing. Under gravity, only left and right count."""
    wielder, bearer = root_of(world, source), root_of(world, victim)
    is_wielded = wielder != source and not flags_of(world, wielder) & PROJECTILE
    if not (is_wielded and traits_of(world, source).damage.once):
        return 0.0
    position, turn, _ = frame_of(world, victim)
    centre = position + rotate(surface_of(world, victim).centre, turn)
    between, gravity = _start_of(world, wielder) - _start_of(world, bearer), world.settings.gravity
    between = between if is_zero(gravity) else perpendicular(gravity) * cross(gravity, between)
    return 0.0 if is_zero(between) else dot(centre - row_of(world, bearer).position, unit(between))


@kernel
def _add_blows(world: World, contact: ContactRecord, number: int, current: bool) -> None:
    a = _still_there(world, contact.row, contact.entity)
    b = _still_there(world, contact.other_row, contact.other)
    for source, victim, dealt in ((b, a, HURT_ENTITY), (a, b, HURT_OTHER)):
        if _may_hurt(world, source, victim) and flags_of(world, victim) & KIN:
            events = world.events
            add_key(events.by_family, _family_key(world, source, victim), len(events.blows))
            blow = events.blows.push()
            blow.contact, blow.health = number, traits_of(world, victim).health
            blow.damage = traits_of(world, source).damage
            blow.tick, blow.depth = tick_of(world, contact), contact.depth
            blow.bites = (
                current and blow.health.points > 0.0 and _bites(world, contact, source, victim)
            )
            blow.scale, blow.front = _scale_of(world, victim), _front_of(world, source, victim)
            blow.spent = contact.flags & dealt != 0


@inline
def _list_blows(world: World) -> None:
    """Those of last step count too, since a blade may pass from part to part in one step."""
    world.events.blows.clear()
    world.events.by_family.items.clear()
    if len(world.families.children.items):
        for item in world.events.order.items:
            _add_blows(world, contact_at(world.contacts, item.index), item.index, True)
        for contact in world.contacts.previous:
            if contact.flags & (HURT_ENTITY | HURT_OTHER):
                _add_blows(world, contact, 0, False)
        sort_keys(world.events.by_family)


@inline
def _is_shielded(world: World, key: int, blow: Blow, tie: float) -> bool:
    """Whether a swing has met a member in front of all those that have this one's `Health`."""
    items, own, others = world.events.by_family.items, -FAR, -FAR
    for place in range(first_at_least(items, key), first_at_least(items, key + 1)):
        each = world.events.blows[items[place].index]
        if each.bites and each.damage is blow.damage:
            own = max(own, each.front) if each.health is blow.health else own
            others = others if each.health is blow.health else max(others, each.front)
    return others > own + tie


@inline
def _among_kin(world: World, number: int, source: int, victim: int) -> tuple[bool, bool]:
    """To one source, the members that share a `Health` are one thing. To a swing, all are.

    It gives whether this is the first, deepest and worst touch of them, and whether any is spent.
    """
    items, key, spent = world.events.by_family.items, _family_key(world, source, victim), False
    chosen, tick, depth, damage = number, 0, -FAR, traits_of(world, source).damage
    scale, tie = 0.0, FLAT * surface_of(world, source).scale
    for place in range(first_at_least(items, key), first_at_least(items, key + 1)):
        blow = world.events.blows[items[place].index]
        if blow.damage is damage and (
            damage.once or blow.health is traits_of(world, victim).health
        ):
            spent |= blow.spent
            deeper = blow.depth - depth
            is_better = deeper > tie or (deeper >= -tie and blow.scale > scale)
            is_best = blow.bites and (depth == -FAR or (blow.tick == tick and is_better))
            if is_best and not (damage.once and _is_shielded(world, key, blow, tie)):
                chosen, tick, depth, scale = blow.contact, blow.tick, blow.depth, blow.scale
    return chosen == number, spent


@inline
def _latest_victim(events: Events, row: int, root: int) -> int:
    """The place of this step's last note of a root, or -1."""
    number = events.latest[row] if row < len(events.latest) else -1
    return (
        number
        if 0 <= number < len(events.victims) and events.victims[number].entity == root
        else -1
    )


@inline
def _has_hurt(world: World, damage: DamageRecord, row: int, root: int) -> bool:
    victims, low, high = damage.victims, 0, len(damage.victims)
    while low < high:
        middle = low + high >> 1
        low, high = (middle + 1, high) if victims[middle] < root else (low, middle)
    found = low < len(victims) and victims[low] == root
    number = _latest_victim(world.events, row, root)
    while number >= 0:
        each = world.events.victims[number]
        found, number = found or traits_of(world, each.source).damage is damage, each.earlier
    return found


@inline
def _note_victim(world: World, source: int, row: int, root: int) -> None:
    events, earlier = world.events, _latest_victim(world.events, row, root)
    events.latest.resize(len(world.bodies.rows))
    events.latest[row], noted = len(events.victims), events.victims.push()
    noted.source, noted.entity, noted.earlier = source, root, earlier


@inline
def _is_piercing(world: World, contact: ContactRecord, source: int, victim: int) -> bool:
    is_shot = flags_of(world, body_row(world, source)) & PROJECTILE != 0
    return is_shot and contact.flags & PIERCED != 0 and flags_of(world, victim) & KIN != 0


@kernel
def _has_pierced_before(world: World, source: int, victim: int) -> bool:
    """Whether a shot has hurt a part with the same `Health`, or one that has gone since."""
    part, root = (
        note_pierced(world, body_row(world, source), victim).last_part,
        root_of(world, victim),
    )
    member = root
    while member >= 0 and entity_of(world, member) != part:
        member = next_below(world, root, member)
    if member < 0 or not traits_of(world, member).has_health:
        return part != 0
    return traits_of(world, member).health is traits_of(world, victim).health


@inline
def _take_points(world: World, number: int, victim: int, amount: float) -> None:
    """A part that takes no damage sends no event, though it uses the blow up."""
    health = traits_of(world, victim).health
    if amount > 0.0:
        health.points = max(health.points - amount, 0.0)
        event = world.events.damage.push()
        event.contact, event.victim = number, entity_of(world, victim)
        event.amount, event.fatal = amount, health.points == 0.0


@kernel
def _hurt(world: World, number: int, source: int, victim: int, dealt: int) -> None:
    contact, damage = contact_at(world.contacts, number), traits_of(world, source).damage
    health, is_chosen, spent = traits_of(world, victim).health, True, contact.flags & dealt != 0
    if flags_of(world, victim) & KIN:
        is_chosen, spent = _among_kin(world, number, source, victim)
        if _is_piercing(world, contact, source, victim):
            spent |= _has_pierced_before(world, source, victim)
        flag_contact(contact, dealt * spent)
    if not (is_chosen and _bites(world, contact, source, victim)):
        return
    row = root_of(world, victim)
    root = entity_of(world, row)
    if damage.once and _has_hurt(world, damage, row, root):
        return
    amount = damage.base + damage.per_depth * contact.depth + damage.per_speed * contact.speed
    dealt = dealt if amount > 0.0 else 0
    fresh = damage.repeat or damage.once or not spent
    amount = (amount if fresh else 0.0) + damage.per_second * world.step.dt
    if amount > 0.0 and health.points > 0.0:
        flag_contact(contact, dealt)
        _take_points(world, number, victim, amount * _scale_of(world, victim))
        if dealt and _is_piercing(world, contact, source, victim):
            traits_of(world, body_row(world, source)).last_part = entity_of(world, victim)
        if damage.once:
            _note_victim(world, source, row, root)


@kernel
def _list_hurtful(world: World, number: int) -> None:
    contact = contact_at(world.contacts, number)
    roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    if contact.flags & (DEEPEST | IGNORED) == DEEPEST and roles & (HURTS | KIN | UNITED):
        add_key(world.events.order, tick_of(world, contact), number)


@kernel
def deal_damage(world: World) -> None:
    """Let the deepest hit of each pair hurt both ways, asleep or awake: by time, and then by id."""
    current, dormant, number = world.contacts.current, world.contacts.dormant, 0
    world.events.order.items.clear()
    for resting in world.contacts.hurtful:
        while number < len(current) and comes_before(current[number], dormant[resting]):
            _list_hurtful(world, number)
            number += 1
        _list_hurtful(world, ~resting)
    for rest in range(number, len(current)):
        _list_hurtful(world, rest)
    sort_keys(world.events.order)
    _list_blows(world)
    for item in world.events.order.items:
        contact = contact_at(world.contacts, item.index)
        a = _still_there(world, contact.row, contact.entity)
        b = _still_there(world, contact.other_row, contact.other)
        if _may_hurt(world, b, a):
            _hurt(world, item.index, b, a, HURT_ENTITY)
        if _may_hurt(world, a, b):
            _hurt(world, item.index, a, b, HURT_OTHER)


@inline
def clear_events(world: World) -> None:
    world.events.damage.clear()
    world.events.victims.clear()
    world.events.spent.clear()
