"""Takes in the rows that Python has written, and answers simple questions about a row."""

from .records import (
    ALIGNS,
    DYNAMIC,
    FALLS,
    HURTS,
    KINEMATIC,
    MOVES,
    NEAR_TERRAIN,
    PROJECTILE,
    ROLES,
    SENSOR,
    STATIC,
    TUNED,
    VOID,
    WALKS,
    Traits,
)
from .runtime import Vec, entry, inline
from .shelves import empty_shelf, measure, refile
from .vectors import ZERO, heading, perpendicular
from .world import MOVER_TIER, NO_SHELF, SHELVES, STATIC_TIER, World

_UNLISTED, _MOVER, _STATIC_SENSOR = range(3)


@inline
def traits_of(world: World, index: int) -> Traits:
    return world.traits[world.details[index].traits]


@inline
def move_of(world: World, index: int) -> Vec:
    """How far this step's motion took a row."""
    row = world.rows[index]
    return row.position - row.start if world.moved else ZERO


@inline
def surface_velocity(world: World, index: int, point: Vec) -> Vec:
    """The velocity of a row's surface. Only a kinematic body's spin carries things along."""
    row = world.rows[index]
    if row.flags & KINEMATIC and row.flags & TUNED:
        return row.velocity + perpendicular(point - row.position) * world.details[index].spin
    return row.velocity


@inline
def gravity_of(world: World, index: int) -> Vec:
    flags = world.rows[index].flags
    if not flags & FALLS:
        return ZERO
    return world.gravity * world.details[index].gravity_scale if flags & TUNED else world.gravity


@inline
def _role(world: World, index: int) -> int:
    detail, traits = world.details[index], traits_of(world, index)
    if not detail.has_form or traits.spent:
        return 0
    if detail.has_body and traits.has_missile:
        return PROJECTILE
    if world.rows[index].form.sensor:
        return SENSOR
    if not detail.has_body:
        return STATIC
    return KINEMATIC if detail.kinematic else DYNAMIC


@inline
def _flags(world: World, index: int) -> int:
    detail, traits = world.details[index], traits_of(world, index)
    flags = _role(world, index) | traits.has_harm * HURTS
    if detail.has_body:
        flags |= MOVES if detail.kinematic else MOVES | FALLS
        flags |= (detail.spin != 0.0 or detail.drag != 0.0 or detail.gravity_scale != 1.0) * TUNED
    if flags & DYNAMIC:
        flags |= traits.has_walker * WALKS | detail.align * ALIGNS
    return flags


@inline
def _relist(world: World, index: int) -> None:
    """Keep a row in the list of movers, of static sensors, or in neither."""
    flags, filing = world.rows[index].flags, world.filings[index]
    wanted = _MOVER if flags & MOVES else _STATIC_SENSOR if flags & SENSOR else _UNLISTED
    if wanted == filing.listed:
        return
    if filing.listed != _UNLISTED:
        old = world.movers if filing.listed == _MOVER else world.static_sensors
        last = old[len(old) - 1]
        old[filing.place] = last
        world.filings[last].place = filing.place
        old.resize(len(old) - 1)
    if wanted != _UNLISTED:
        new = world.movers if wanted == _MOVER else world.static_sensors
        filing.place = len(new)
        new.append(index)
    filing.listed = wanted


@entry
def take_changes(world: World, regrid: bool) -> None:
    """Bring flags, lists and grids up to date with `world.changes`.

    Each change is twice a row's index, plus one if the row was teleported, made or emptied.
    With `regrid`, the grid's settings are new and the changes are all the rows.
    """
    for change in world.changes:
        index = change >> 1
        row, detail = world.rows[index], world.details[index]
        old = row.flags
        was_static = old & ROLES != 0 and old & MOVES == 0
        row.flags = _flags(world, index) | old & (NEAR_TERRAIN | VOID)
        if change & 1 or not row.flags & MOVES:
            row.start = row.position
        if world.detected and (change & 1 or (old ^ row.flags) & ROLES) and not old & VOID:
            row.flags |= VOID
            world.voided.append(index)
        detail.turn = heading(detail.angle)
        world.filings[index].shelf = NO_SHELF
        world.statics_changed |= was_static or (row.flags & ROLES != 0 and row.flags & MOVES == 0)
        _relist(world, index)
    if regrid:
        for shelf in range(SHELVES):
            empty_shelf(world, shelf)
        world.filed = False
    for first_tier, moves in ((STATIC_TIER, 0), (MOVER_TIER, MOVES)):
        world.batch.clear()
        for change in world.changes:
            flags = world.rows[change >> 1].flags
            wanted = world.filed or not moves
            if wanted and flags & MOVES == moves and flags & ROLES & ~PROJECTILE:
                measure(world, change >> 1, False)
                world.batch.append(change >> 1)
        refile(world, first_tier)
    world.changed_since_filed, world.paired = True, False
