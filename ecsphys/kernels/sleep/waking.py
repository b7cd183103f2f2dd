"""Wakes islands. Each cause first rouses the sleepers that it concerns, and then all wake at once.

A body that wakes after the step's motion makes up for it before contacts are found, so that the
step goes as if it had been awake.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.sorting import add_key, sort_keys
from ..base.vectors import ZERO, length
from ..broad.fitting import is_fast
from ..broad.lookup import find_in_bounds
from ..broad.proxies import high_of, low_of, update_bounds
from ..broad.static_pairs import layers_meet
from ..broad.update import insert_sleepers, insert_woken, refresh_grid
from ..contacts.dormant import lies_still, note_unsorted
from ..dynamics.bodies import wake_body
from ..dynamics.immersion import immerse, list_extents
from ..dynamics.integration import integrate_body
from ..geometry.tiles import cell_origin, flipped_row
from ..rigid.joints.frames import take_stir
from ..search.neighbourhood import is_within
from ..state.bodies import ASLEEP, FALLS, KINEMATIC, MOVES, SENSOR
from ..state.contacts import IGNORED, find_pair
from ..state.grid import EDITED, MOVED, SLEEP_TIERS
from ..state.inputs import JointLink
from ..state.rows import (
    detail_of,
    entity_of,
    flags_of,
    is_driven,
    joint_acts,
    move_of,
    row_of,
    spun_by,
    swing_radius,
)
from ..state.shapes import OUTSIDE_WRAP
from ..state.sleep import Rest
from ..state.world import World


@inline
def restart_rest(rest: Rest) -> None:
    rest.seconds, rest.drift, rest.swung = 0.0, ZERO, 0.0


@inline
def rouse(world: World, index: int) -> None:
    """Start a body's timer again. If it sleeps, its island is due to wake."""
    if index < len(world.sleep.rests):
        restart_rest(world.sleep.rests[index])
        if flags_of(world, index) & ASLEEP:
            add_key(world.sleep.roused, 0, index)


@inline
def _rouse_gently(world: World, index: int) -> None:
    """Its island keeps its timers, unless something else rouses it too."""
    add_key(world.sleep.roused, 1, index)


@kernel
def wake_roused(world: World) -> bool:
    """False if there were none."""
    sleep, movers, roused = world.sleep, world.bodies.movers, world.sleep.roused.items
    if len(roused) == 0:
        return False
    sort_keys(sleep.roused)
    note_unsorted(world)
    first = len(movers)
    for item in roused:
        index = item.index
        while flags_of(world, index) & ASLEEP:
            rest = sleep.rests[index]
            rest.seconds *= item.key
            if world.step.moved:
                add_key(sleep.late, entity_of(world, index), index)
            wake_body(world, index)
            rest.island, index = -1, rest.next
    roused.clear()
    insert_woken(world, first)
    return True


@kernel
def catch_up(world: World) -> bool:
    """Give the bodies that woke late this step's motion. False if there were none."""
    late, dt, any_woke = world.sleep.late.items, world.step.dt, len(world.sleep.late.items) > 0
    has_media = any_woke and len(world.inputs.media) > 0 and dt > 0.0
    if has_media:
        list_extents(world)
    for each in late:
        if entity_of(world, each.index) == each.key and flags_of(world, each.index) & FALLS:
            if has_media:
                immerse(world, each.index)
            integrate_body(world, each.index, world.settings.gravity * dt, dt)
    late.clear()
    if world.grid.woken > len(world.bodies.sleepers):
        insert_sleepers(world, 0)
    return any_woke


@inline
def forget_late(world: World) -> None:
    world.sleep.late.items.clear()


@inline
def _find_sleepers(world: World, index: int) -> None:
    proxy = world.grid.proxies[index]
    find_in_bounds(world, SLEEP_TIERS, low_of(proxy), high_of(proxy), world.sleep.found)


@kernel
def _rouse_within(world: World, sleeper: int, index: int, reach: float) -> None:
    meet = layers_meet(row_of(world, sleeper), row_of(world, index))
    if meet and is_within(world, sleeper, index, reach + row_of(world, sleeper).shape.margin):
        rouse(world, sleeper)


@kernel
def wake_in_the_way(world: World) -> None:
    """Wake what a kinematic body may touch in this step, and what a fast sensor may skip."""
    refresh_grid(world, MOVED | EDITED)
    for index in world.grid.driven:
        solid, move = flags_of(world, index) & KINEMATIC != 0, move_of(world, index)
        reach = length(move) + abs(spun_by(world, index)) * swing_radius(row_of(world, index).shape)
        if reach > 0.0 or (solid and is_driven(world, index)):
            _find_sleepers(world, index)
            for sleeper in world.sleep.found:
                if solid or is_fast(world, sleeper, Vec(reach, 0.0)):
                    _rouse_within(world, sleeper, index, reach)
    wake_roused(world)


@inline
def _is_medium(world: World, index: int) -> bool:
    for medium in world.inputs.media:
        if medium.row == index:
            return True
    return False


@kernel
def wake_in_moving_media(world: World) -> None:
    """Before the motion. Other sensors leave sleepers as they are."""
    if len(world.bodies.sleepers):
        list_extents(world)
        for item in world.media.order.items:
            index, extent = world.inputs.media[item.index].row, world.media.extents[item.index]
            reach = length(row_of(world, index).velocity) * world.step.dt
            if reach > 0.0 or detail_of(world, index).spin != 0.0:
                find_in_bounds(world, SLEEP_TIERS, extent.low, extent.high, world.sleep.found)
                for sleeper in world.sleep.found:
                    _rouse_within(world, sleeper, index, reach)
        wake_roused(world)


@inline
def _is_resting(world: World, index: int) -> bool:
    return index < len(world.sleep.rests) and world.sleep.rests[index].seconds > 0.0


@kernel
def wake_touched(world: World) -> bool:
    """Wake what any but a sensor has touched. If that is any, contacts must be found again."""
    for contact in world.contacts.fresh:
        for index, other in ((contact.row, contact.other_row), (contact.other_row, contact.row)):
            if flags_of(world, index) & ASLEEP and not row_of(world, other).shape.sensor:
                if _is_resting(world, other):
                    # Only gravity has brought it there. With new timers, two could take turns.
                    _rouse_gently(world, index)
                else:
                    rouse(world, index)
    return wake_roused(world)


@kernel
def wake_ignored(world: World) -> None:
    for contact in world.contacts.dormant:
        if contact.flags & IGNORED:
            rouse(world, contact.row)
            rouse(world, contact.other_row)
    wake_roused(world)


@kernel
def wake_adjusted(world: World) -> bool:
    """A sleeper that is still at rest with its new material sleeps again as the step ends."""
    dormant = world.contacts.dormant
    for pair in world.inputs.adjusted:
        start, stop = find_pair(dormant, pair.entity, pair.other)
        for number in range(start, stop):
            for index in (dormant[number].row, dormant[number].other_row):
                if flags_of(world, index) & ASLEEP:
                    _rouse_gently(world, index)
    return wake_roused(world)


@inline
def _rouse_ends(world: World, link: JointLink) -> None:
    for end in (link.row_a, link.row_b):
        if end >= 0:
            rouse(world, end)


@inline
def _pulls_sleeper(world: World, end: int, other: int) -> bool:
    if min(end, other) < 0 or not flags_of(world, other) & ASLEEP:
        return False
    return flags_of(world, end) & (FALLS | ASLEEP) == FALLS or is_driven(world, end)


@kernel
def wake_joined(world: World) -> None:
    """Wake the ends of each joint that has changed, or whose other end moves."""
    for number in range(len(world.inputs.joints) if world.settings.sleep else 0):
        link = world.inputs.joints[number]
        a, b = link.row_a, link.row_b
        pulls = _pulls_sleeper(world, a, b) or _pulls_sleeper(world, b, a)
        if take_stir(link) or (pulls and joint_acts(link)):
            _rouse_ends(world, link)
    wake_roused(world)


@inline
def _is_disturbed(world: World, index: int) -> bool:
    return 0 <= index < len(world.sleep.rests) and world.sleep.rests[index].disturbed


@inline
def _rouse_borne(world: World) -> None:
    """Rouse the sleepers that touch a disturbed row, or are joined to one."""
    for table in (world.contacts.current, world.contacts.dormant):
        for contact in table:
            a, b = contact.row, contact.other_row
            for index, other in ((a, b), (b, a)):
                if flags_of(world, index) & ASLEEP and _is_disturbed(world, other):
                    rouse(world, index)
    for link in world.inputs.joints:
        for index, other in ((link.row_a, link.row_b), (link.row_b, link.row_a)):
            asleep = index >= 0 and flags_of(world, index) & ASLEEP != 0
            if asleep and _is_disturbed(world, other) and joint_acts(link):
                rouse(world, index)


@kernel
def wake_before_changes(world: World) -> None:
    """Wake each row that Python has changed, and all that touched it."""
    rests, bearing = world.sleep.rests, False
    for change in world.bodies.changes:
        index = change >> 1
        rouse(world, index)
        if index < len(rests) and rests[index].bears:
            rests[index].bears, rests[index].disturbed, bearing = False, True, True
    if bearing:
        _rouse_borne(world)
        for change in world.bodies.changes:
            if change >> 1 < len(rests):
                rests[change >> 1].disturbed = False
    wake_roused(world)


@kernel
def wake_after_changes(world: World) -> None:
    """Wake what touches the terrain and the static sensors among those rows, as they now are."""
    for change in world.bodies.changes:
        index = change >> 1
        flags = flags_of(world, index)
        if lies_still(flags) or (flags & SENSOR and _is_medium(world, index)):
            if flags & MOVES and not flags & ASLEEP:
                update_bounds(world, index, False)
            _find_sleepers(world, index)
            for sleeper in world.sleep.found:
                _rouse_within(world, sleeper, index, 0.0)
    wake_roused(world)


@kernel
def wake_everything(world: World) -> None:
    for table in (world.bodies.movers, world.bodies.sleepers):
        for index in table:
            rouse(world, index)
    wake_roused(world)


@kernel
def wake_beside_cells(
    world: World, index: int, left: int, bottom: int, right: int, top: int
) -> None:
    """From the first to the last column and row of a block of a map's cells."""
    row, found = row_of(world, index), world.sleep.found
    if row.shape.outside == OUTSIDE_WRAP:
        wake_everything(world)
        return
    first, last = flipped_row(world, row.shape, bottom), flipped_row(world, row.shape, top)
    origin, size = row.position + cell_origin(world, row.shape), row.shape.tile_size
    low, high = Vec(left, min(first, last)), Vec(right + 1, max(first, last) + 1)
    find_in_bounds(world, SLEEP_TIERS, origin + low * size, origin + high * size, found)
    for sleeper in found:
        rouse(world, sleeper)
    wake_roused(world)
