"""Takes back the hits that detection foresaw and the response has kept from happening.

Detection follows the paths that the bodies set out on. Terrain or a joint may turn one aside first,
and with it the sensors that it carries.
"""

from ..base.decorators import inline, kernel
from ..base.tolerances import REST_GAP
from ..base.vectors import ZERO
from ..geometry.placement import probe_body
from ..search.filter import TWO_WAY, pair_filter
from ..search.meeting import first_touch
from ..search.neighbourhood import deepest_pair, gather_near
from ..state.bodies import DYNAMIC, FALLS, FOLLOWS, JOINTED, PROJECTILE, RIGID, SENSOR, VOID, WALKS
from ..state.contacts import (
    BEGAN,
    DEEPEST,
    HELD,
    IGNORED,
    PASSING,
    REPORTED,
    SOLID,
    STRUCK,
    SWEPT,
    UNTIMED,
    ContactRecord,
)
from ..state.parts import root_of
from ..state.rows import flags_of, margin_between, row_of
from ..state.world import World
from .persistence import seek
from .records import earlier_time

SAME_TIME = 1e-4


@inline
def _is_carried(world: World, index: int) -> bool:
    flags = flags_of(world, index)
    if flags & (SENSOR | FOLLOWS) == SENSOR | FOLLOWS:
        return world.families.kin[index].strayed
    return flags & (SENSOR | JOINTED | FALLS) == SENSOR | JOINTED | FALLS


@inline
def _has_touched(world: World, sensor: int, other: int) -> bool:
    probe_body(world, sensor, row_of(world, sensor).position)
    gather_near(world, pair_filter(other, TWO_WAY), ZERO)
    resting = REST_GAP * min(row_of(world, sensor).shape.scale, row_of(world, other).shape.scale)
    return deepest_pair(world)[0] > -resting or first_touch(world, sensor, other).fraction <= 1.0


@inline
def _note_stops(world: World) -> None:
    stops = world.contacts.stops
    stops.resize(len(world.bodies.rows))
    for listed in (world.bodies.jointed, world.families.carried):
        for index in listed:
            stops[root_of(world, index)] = UNTIMED
    for contact in world.contacts.current:
        roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
        if contact.flags & (SWEPT | PASSING | IGNORED) == SWEPT and not roles & SENSOR:
            for index in (contact.row, contact.other_row):
                stops[index] = earlier_time(stops[index], contact.time)


@kernel
def retract_carried_hits(world: World) -> None:
    """Once the bodies are placed, take back each hit that a carried sensor's true path misses."""
    contacts, carried = world.contacts, False
    for listed in (world.bodies.jointed, world.families.carried):
        for index in listed:
            carried |= _is_carried(world, index)
    if carried:
        _note_stops(world)
    for number in range(len(contacts.current) if carried and world.step.moved else 0):
        contact = contacts.current[number]
        a, b = contact.row, contact.other_row
        a, b = (a, b) if _is_carried(world, a) else (b, a)
        told = contact.flags & (REPORTED | IGNORED) == REPORTED
        stopped_shot = (
            flags_of(world, b) & PROJECTILE and contact.flags & (SWEPT | PASSING) == SWEPT
        )
        if stopped_shot or not (told and _is_carried(world, a)):
            continue
        # A root that has bounced kept to its path until then, which a straight line doesn't show.
        in_time = UNTIMED < contact.time <= contacts.stops[root_of(world, a)] + SAME_TIME
        if not (in_time or _has_touched(world, a, b)):
            contacts.pair_count -= contact.flags & DEEPEST != 0
            contact.flags &= ~(REPORTED | DEEPEST)


@inline
def _was_turned_aside(world: World, contact: ContactRecord, is_swept: bool) -> bool:
    """For a jointed body, or a swept pair that the rigid solver has followed through the step."""
    a, b = contact.row, contact.other_row
    a, b = (a, b) if flags_of(world, a) & DYNAMIC else (b, a)
    roles, shared = flags_of(world, a) | flags_of(world, b), flags_of(world, a) & flags_of(world, b)
    is_followed = roles & JOINTED != 0 or (
        is_swept and roles & RIGID != 0 and shared & DYNAMIC != 0
    )
    if not is_followed or roles & (DYNAMIC | WALKS | VOID | SENSOR) != DYNAMIC:
        return False
    probe_body(world, a, row_of(world, a).position)
    gather_near(world, pair_filter(b, TWO_WAY), ZERO)
    return deepest_pair(world)[0] < -margin_between(row_of(world, a), row_of(world, b))


@kernel
def retract_missed_hits(world: World) -> None:
    """Once the bodies are placed: each new hit that has given no impulse, and has ended apart."""
    contacts, start = world.contacts.current, 0
    may_miss = len(world.bodies.jointed) > 0 or (world.grid.rigid and len(world.plans.meetings) > 0)
    while start < len(contacts) and may_miss and world.step.moved:
        first, stop, flags = contacts[start], seek(contacts, start, contacts[start])[1], 0
        for number in range(start, stop):
            flags |= contacts[number].flags
        is_untried = flags & (BEGAN | DEEPEST | SOLID | STRUCK | IGNORED) == BEGAN | DEEPEST | SOLID
        if is_untried and _was_turned_aside(world, first, flags & (SWEPT | HELD) == SWEPT):
            world.contacts.pair_count -= 1
            for number in range(start, stop):
                contacts[number].flags &= ~(REPORTED | DEEPEST)
        start = stop
