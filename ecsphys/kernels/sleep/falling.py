"""Times how long each body has been slow, and puts the islands that have rested to sleep."""

from ..base.decorators import inline, kernel
from ..base.memory import Array, Table
from ..base.sets import find_root, join
from ..base.sorting import add_key, sort_keys
from ..base.tolerances import NO_TIME
from ..base.vectors import ZERO, is_zero, length
from ..broad.update import insert_sleepers
from ..contacts.dormant import is_dormant, note_unsorted
from ..contacts.materials import contact_material
from ..dynamics.bodies import halt_body, put_to_sleep
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    FALLS,
    IMMERSED,
    PROJECTILE,
    ROTATES,
    SENSOR,
    VOID,
    WALKS,
    SavedRow,
)
from ..state.contacts import IGNORED, SOLID
from ..state.inputs import JointLink
from ..state.joints import MOTORISED, PULLEY, JointRecord
from ..state.rows import (
    detail_of,
    entity_of,
    flags_of,
    gravity_of,
    is_driven,
    joint_acts,
    move_of,
    row_of,
    turned_by,
)
from ..state.sleep import Rest, RestingIsland
from ..state.world import World
from .waking import restart_rest

SLEEP_SECONDS = 0.5
"""An island sleeps once every point of it has been slow for this long."""

SLOW_FALL = 1.0 / 450.0
"""A body is slow if it has less speed than gravity gives in this many seconds."""

TREMBLING = 0.25
"""While a body is ahead of that speed, a step back counts for this much, and one on for nothing."""

BALANCE = 0.003
"""A fluid holds an island up if the forces on it cancel to within this share of its weight."""

SLOWEST_SLOW, FASTEST_SLOW = 0.5, 16.0
"""But that speed is kept within these, times the body's scale."""


@inline
def _fit_rests(world: World) -> None:
    rests = world.sleep.rests
    while len(rests) < len(world.bodies.rows):
        rest = rests.push()
        rest.island, rest.bears, rest.disturbed = -1, False, False
        restart_rest(rest)


@inline
def _may_sleep(world: World, index: int) -> bool:
    if flags_of(world, index) & (FALLS | WALKS | SENSOR | PROJECTILE | VOID) != FALLS:
        return False
    return detail_of(world, index).can_sleep


@inline
def _time_rest(world: World, index: int, rest: Rest) -> None:
    """By its moves too, since overlap is parted with no speed.

    A body may tremble on a corner, whose two faces take turns to hold it, since contacts are found
    where its fall would take it. So its moves are summed, and may get ahead by one step's fall.
    """
    row, spin, dt = row_of(world, index), detail_of(world, index).spin, world.step.dt
    size = length(row.shape.half) if row.flags & DYNAMIC else 1.0
    scale, falling = row.shape.scale, length(gravity_of(world, index)) * SLOW_FALL
    slow = min(max(falling, SLOWEST_SLOW * scale), FASTEST_SLOW * scale)
    kick = length(world.settings.gravity) * dt
    drift, swung = rest.drift + move_of(world, index), rest.swung + turned_by(world, index) * size
    far = length(drift) + abs(swung)
    ahead = far - slow * dt
    is_back = ahead < length(rest.drift) + abs(rest.swung)
    rested = rest.seconds + dt * (1.0 if ahead < 0.0 else TREMBLING * is_back)
    kept = min(ahead, kick * dt) / far if ahead > 0.0 else 0.0
    rest.drift, rest.swung = drift * kept, swung * kept
    is_slow = length(row.velocity) + abs(spin) * size - kick < slow and ahead < kick * dt
    rest.seconds = rested if is_slow and (spin == 0.0 or row.flags & ROTATES) else 0.0


@inline
def _has_rested(world: World, index: int) -> bool:
    return world.sleep.rests[index].seconds > SLEEP_SECONDS - NO_TIME


@inline
def _island_of(world: World, index: int) -> RestingIsland:
    return world.sleep.islands[find_root(world.sleep.parents, index)]


@inline
def _is_awake_body(world: World, index: int) -> bool:
    return index >= 0 and flags_of(world, index) & (FALLS | ASLEEP) == FALLS


@inline
def _lean_on(world: World, index: int, other: int) -> None:
    """Note that something which no force moves holds a body."""
    island = _island_of(world, index)
    island.held = True
    island.restless |= other >= 0 and is_driven(world, other)


@inline
def _join_ends(world: World, link: JointLink) -> None:
    if joint_acts(link) and _is_awake_body(world, link.row_a) and _is_awake_body(world, link.row_b):
        join(world.sleep.parents, link.row_a, link.row_b)


@inline
def _is_driving(record: JointRecord) -> bool:
    if record.kind == MOTORISED:
        moves = record.target_cap > 0.0 and not is_zero(record.target)
        return moves or (record.motor_cap > 0.0 and record.motor_speed != 0.0)
    return record.has_motor and record.motor_speed != 0.0


@inline
def _hang_from(world: World, link: JointLink) -> None:
    """A motor that is to turn keeps its island awake, however slowly it turns."""
    for index, other in ((link.row_a, link.row_b), (link.row_b, link.row_a)):
        if joint_acts(link) and _is_awake_body(world, index):
            _island_of(world, index).restless |= _is_driving(link.record)
            _island_of(world, index).held |= link.record.kind == PULLEY
            if not _is_awake_body(world, other):
                _lean_on(world, index, other)


@inline
def _add_load(world: World, index: int, island: RestingIsland) -> None:
    load = gravity_of(world, index) * row_of(world, index).mass
    weight = length(load)
    if flags_of(world, index) & IMMERSED:
        each = world.media.immersions[index]
        load, weight, island.floats = each.load, each.weight, island.floats or each.floats
        island.drifts |= each.drifts
    island.load, island.weight = island.load + load, island.weight + weight
    island.falls |= not is_zero(load)


@kernel
def _find_islands(world: World) -> None:
    sleep, contacts = world.sleep, world.contacts.current
    sleep.parents.resize(len(world.bodies.rows))
    sleep.islands.resize(len(world.bodies.rows))
    for index in world.bodies.movers:
        island, sleep.parents[index] = sleep.islands[index], index
        island.entity, island.restless, island.falls, island.held = -1, False, False, False
        island.floats, island.drifts, island.load, island.weight = False, False, ZERO, 0.0
    for contact in contacts:
        a, b = flags_of(world, contact.row), flags_of(world, contact.other_row)
        if a & b & DYNAMIC and not (a | b) & (ASLEEP | VOID):
            join(sleep.parents, contact.row, contact.other_row)
    for link in world.inputs.joints:
        _join_ends(world, link)
    for link in world.inputs.joints:
        _hang_from(world, link)
    for contact in contacts:
        for index, other in ((contact.row, contact.other_row), (contact.other_row, contact.row)):
            if contact.flags & (SOLID | IGNORED) and _is_awake_body(world, index):
                # The game may stop ignoring it in any step.
                _island_of(world, index).restless |= contact.flags & IGNORED != 0
                _island_of(world, index).restless |= contact_material(world, contact).belt != 0.0
                if not flags_of(world, other) & DYNAMIC:
                    _lean_on(world, index, other)
    for index in world.bodies.movers:
        island, entity = _island_of(world, index), entity_of(world, index)
        island.entity = entity if island.entity < 0 else min(island.entity, entity)
        island.restless |= not _has_rested(world, index)
        _add_load(world, index, island)


@kernel
def _link_islands(world: World, first: int) -> None:
    """Those of the sleepers from a place in the list on."""
    rests, order, head = world.sleep.rests, world.sleep.order, -1
    order.items.clear()
    for number in range(first, len(world.bodies.sleepers)):
        index = world.bodies.sleepers[number]
        add_key(order, rests[index].island, index)
    sort_keys(order)
    for item in order.items:
        if head < 0 or rests[head].island != item.key:
            head = rests[item.index].next = item.index
        else:
            rests[item.index].next, rests[head].next = rests[head].next, item.index


@kernel
def _settle_sleepers(world: World, first: int) -> None:
    """Finish with those from a place in the list on."""
    if first < len(world.bodies.sleepers):
        insert_sleepers(world, first)
        note_unsorted(world)
        for contact in world.contacts.current:
            if is_dormant(world, contact):
                for index in (contact.row, contact.other_row):
                    world.sleep.rests[index].bears = not flags_of(world, index) & ASLEEP
        for medium in world.inputs.media:
            world.sleep.rests[medium.row].bears = True
        for link in world.inputs.joints:
            for end in (link.row_a, link.row_b):
                if end >= 0 and not flags_of(world, end) & FALLS:
                    world.sleep.rests[end].bears = True


@kernel
def fall_asleep(world: World) -> None:
    """At the end of a step. An island that only gravity has hold of is falling, however slowly."""
    _fit_rests(world)
    movers, rests, rested = world.bodies.movers, world.sleep.rests, False
    for index in movers:
        if _may_sleep(world, index):
            _time_rest(world, index, rests[index])
        else:
            restart_rest(rests[index])
        rested |= _has_rested(world, index)
    if not rested or len(world.joints.broken):
        return
    _find_islands(world)
    first = len(world.bodies.sleepers)
    for number in range(len(movers) - 1, -1, -1):
        index = movers[number]
        island = _island_of(world, index)
        borne = island.floats and not island.drifts
        borne &= length(island.load) <= BALANCE * island.weight
        if not island.restless and (island.held or borne or not island.falls):
            rests[index].island = island.entity
            halt_body(world, index)
            put_to_sleep(world, index)
    _link_islands(world, first)
    _settle_sleepers(world, first)


@kernel
def restore_rests(world: World, saved: Array[SavedRow], rows: Table[int]) -> None:
    """Give bodies that are awake their saved timers and islands. A row of -1 is skipped."""
    _fit_rests(world)
    first = len(world.bodies.sleepers)
    for number in range(len(rows)):
        index = rows[number]
        if _is_awake_body(world, index) and _may_sleep(world, index):
            rest = world.sleep.rests[index]
            rest.seconds, rest.island = saved[number].seconds, saved[number].island
            rest.drift, rest.swung = saved[number].drift, saved[number].swung
            if rest.island >= 0:
                put_to_sleep(world, index)
    if first < len(world.bodies.sleepers):
        _link_islands(world, 0)  # one that is restored may join others that have slept on
    _settle_sleepers(world, first)
