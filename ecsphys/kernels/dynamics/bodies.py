"""Brings a row's flags and lists up to date with what Python has written."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec
from ..base.vectors import ZERO
from ..state.bodies import (
    ALIGNS,
    ASLEEP,
    BULLET,
    DYNAMIC,
    FALLS,
    FORCED,
    HURTS,
    JOINTED,
    KINEMATIC,
    MOVES,
    PROJECTILE,
    ROLES,
    ROTATES,
    SENSOR,
    STATIC,
    TUNED,
    VOID,
    WALKS,
)
from ..state.rows import detail_of, extra_of, joint_acts, row_of, start_of, traits_of
from ..state.shapes import ShapeRecord
from ..state.world import World


@inline
def _role(world: World, index: int) -> int:
    detail, traits = detail_of(world, index), traits_of(world, index)
    if not detail.has_shape or traits.spent:
        return 0
    if detail.has_body and traits.has_projectile:
        return PROJECTILE
    if row_of(world, index).shape.sensor:
        return SENSOR
    if not detail.has_body:
        return STATIC
    return KINEMATIC if detail.kinematic else DYNAMIC


@inline
def _flags(world: World, index: int) -> int:
    detail, traits = detail_of(world, index), traits_of(world, index)
    flags = _role(world, index) | traits.has_damage * HURTS
    if detail.has_body:
        flags |= MOVES if detail.kinematic else MOVES | FALLS
        flags |= (detail.spin != 0.0 or detail.drag != 0.0 or detail.gravity_scale != 1.0) * TUNED
    if flags & FALLS and len(world.bodies.extras):
        extra = extra_of(world, index)
        forced = extra.force_x != 0.0 or extra.force_y != 0.0 or extra.torque != 0.0
        flags |= (forced or extra.spin_drag != 0.0) * (FORCED | TUNED)
        # Python refuses the rest, but `restore` may put an old body on an entity that has changed.
        has_inertia = extra.inertia > 0.0 or row_of(world, index).shape.moment > 0.0
        flags |= (extra.rotates and has_inertia and not traits.has_character) * (ROTATES | TUNED)
        flags |= (extra.bullet and flags & DYNAMIC != 0 and not traits.has_character) * BULLET
    if flags & DYNAMIC:
        flags |= traits.has_character * WALKS | detail.align * ALIGNS
    return flags


@inline
def _listing(flags: int) -> int:
    """The flag that names a row's list, or 0 for none."""
    return flags & ASLEEP or flags & MOVES or flags & SENSOR


@inline
def _relist(world: World, index: int, was: int, wanted: int) -> None:
    bodies = world.bodies
    movers, sleepers, sensors = bodies.movers, bodies.sleepers, bodies.static_sensors
    new = movers if wanted == MOVES else sleepers if wanted == ASLEEP else sensors
    if wanted:
        new.append(index)
    if was:
        old = movers if was == MOVES else sleepers if was == ASLEEP else sensors
        last, place = old[len(old) - 1], bodies.places[index]
        old[place], bodies.places[last] = last, place
        old.resize(len(old) - 1)
    if wanted:
        bodies.places[index] = len(new) - 1


@kernel
def refresh_row(world: World, index: int, teleported: bool) -> None:
    """The lists grow before the flags change, so it can be repeated if memory runs out."""
    row, detail = row_of(world, index), detail_of(world, index)
    old = row.flags
    flags = _flags(world, index) | old & (VOID | ASLEEP | JOINTED)
    if world.step.detected and (teleported or (old ^ flags) & ROLES) and not old & VOID:
        flags |= VOID
        world.bodies.voided.append(index)
    if _listing(old) != _listing(flags):
        _relist(world, index, _listing(old), _listing(flags))
    row.flags, detail.turn = flags, heading(detail.angle)
    if teleported or not flags & MOVES:
        start_of(world, index).position = row.position
    if len(world.bodies.extras) and (teleported or not old & ROTATES):
        extra_of(world, index).turned = 0.0


@inline
def halt_body(world: World, index: int) -> None:
    row_of(world, index).velocity, detail_of(world, index).spin = ZERO, 0.0


@kernel
def put_to_sleep(world: World, index: int) -> None:
    row = row_of(world, index)
    _relist(world, index, MOVES, ASLEEP)
    row.flags |= ASLEEP
    start_of(world, index).position = row.position
    if row.flags & ROTATES:
        extra_of(world, index).turned = 0.0


@inline
def wake_body(world: World, index: int) -> None:
    _relist(world, index, ASLEEP, MOVES)
    row_of(world, index).flags &= ~ASLEEP


@kernel
def flag_jointed(world: World) -> None:
    jointed = world.bodies.jointed
    for index in jointed:
        row_of(world, index).flags &= ~JOINTED
    jointed.clear()
    for link in world.inputs.joints:
        for index in (link.row_a, link.row_b):
            if index >= 0 and not row_of(world, index).flags & JOINTED and joint_acts(link):
                jointed.append(index)
                row_of(world, index).flags |= JOINTED


@inline
def clear_voided(world: World) -> None:
    for index in world.bodies.voided:
        row_of(world, index).flags &= ~VOID
    world.bodies.voided.clear()


@inline
def pose_row(world: World, index: int, shape: ShapeRecord, position: Vec, angle: float) -> None:
    """Make a row a bare shape, which is in no grid and no list."""
    row = row_of(world, index)
    row.shape, row.position, detail_of(world, index).turn = shape, position, heading(angle)
