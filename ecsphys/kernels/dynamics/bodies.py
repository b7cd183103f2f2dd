"""Writes rows for Python, and brings their flags and lists up to date."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.memory import Vec, prefetch
from ..base.tuning import LOOK_AHEAD
from ..base.vectors import ZERO, is_zero, perpendicular, rotate
from ..contacts.rehoming import note_new_home
from ..state.bodies import (
    ALIGNS,
    ASLEEP,
    BULLET,
    CARRIED,
    DYNAMIC,
    FALLS,
    FOLLOWS,
    FORCED,
    GOALS,
    HURTS,
    IMMERSED,
    JOINTED,
    KIN,
    KINEMATIC,
    MOVES,
    PART,
    PROJECTILE,
    ROLES,
    ROTATES,
    SENSOR,
    STATIC,
    STEERED,
    TUNED,
    UNITED,
    USED,
    VOID,
    WALKS,
    RowRecord,
)
from ..state.rows import detail_of, is_within_limits, joint_acts, row_of, start_of, traits_of
from ..state.shapes import ShapeRecord
from ..state.traits import Traits
from ..state.world import World
from .carrying import carry
from .kinship import unites, unlink
from .unions import mass_by_density, reshape


@inline
def _role(world: World, index: int) -> int:
    detail, traits = detail_of(world, index), traits_of(world, index)
    if not (detail.has_shape or row_of(world, index).shape.has_parts) or traits.spent:
        return 0
    if detail.has_body and traits.has_projectile:
        return PROJECTILE
    if row_of(world, index).shape.sensor:
        return SENSOR
    if not detail.has_body:
        return STATIC
    return KINEMATIC if detail.kinematic else DYNAMIC


@inline
def _child_flags(world: World, index: int, role: int) -> int:
    """`role` is the one that it would have with no parent."""
    root = world.families.kin[index].root
    if not detail_of(world, root).has_body:
        return role
    if role == STATIC and unites(world, root):
        return CARRIED | PART
    moving = KINEMATIC if role == STATIC else role
    return CARRIED | (moving | FOLLOWS | MOVES | TUNED if role else 0)


@inline
def _flags(world: World, index: int) -> int:
    detail, traits, flags = detail_of(world, index), traits_of(world, index), _role(world, index)
    if index < len(world.families.kin):
        kin = world.families.kin[index]
        flags = _child_flags(world, index, flags) if kin.parent >= 0 else flags
        flags |= (max(kin.parent, kin.first_child) >= 0) * KIN | (kin.union >= 0) * UNITED
    flags |= traits.has_damage * HURTS
    if detail.has_body:
        flags |= MOVES if detail.kinematic else MOVES | FALLS
        flags |= (detail.spin != 0.0 or detail.drag != 0.0 or detail.gravity_scale != 1.0) * TUNED
        steered = detail.given & GOALS != 0 if detail.kinematic else detail.max_speed > 0.0
        flags |= steered * (STEERED | TUNED)
    if flags & FALLS:
        forced = detail.force_x != 0.0 or detail.force_y != 0.0 or detail.torque != 0.0
        flags |= (forced or detail.spin_drag != 0.0) * (FORCED | TUNED)
        has_inertia = detail.inertia > 0.0 or row_of(world, index).shape.moment > 0.0
        flags |= (detail.rotates and has_inertia and not traits.has_character) * (ROTATES | TUNED)
        flags |= (detail.bullet and flags & DYNAMIC != 0 and not traits.has_character) * BULLET
    if flags & DYNAMIC:
        flags |= traits.has_character * WALKS | detail.align * ALIGNS
    elif flags & FALLS:
        flags |= traits.has_character * TUNED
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


@inline
def _copy_flight(traits: Traits, source: Traits) -> None:
    traits.spent, traits.pierced, traits.age = source.spent, source.pierced, source.age
    traits.last_root, traits.last_part = source.last_root, source.last_part
    traits.earlier_root, traits.earlier_part = source.earlier_root, source.earlier_part


@inline
def write_row(world: World, record: RowRecord) -> None:
    """What the open step has noted in a row stays, unless the row is freed."""
    row, detail, traits = (
        row_of(world, record.row),
        detail_of(world, record.row),
        traits_of(world, record.row),
    )
    turned, used_force, used_torque = detail.turned, detail.used_force, detail.used_torque
    used_goals = detail.given & GOALS << USED
    if record.keeps_flight:
        _copy_flight(record.traits, traits)
    world.bodies.details[record.row], world.bodies.traits[record.row] = record.detail, record.traits
    is_new = record.entity != row.entity and record.entity >= 0
    row.entity, row.shape = record.entity, record.shape
    if is_new:
        note_new_home(world, record.row)
    if record.row < len(world.families.kin):
        world.families.kin[record.row].own = record.shape
        unlink(world, record.row)
    detail.has_shape, detail.has_body = record.has_shape, record.has_body
    if record.entity >= 0:  # a freed row keeps its place, since contacts may still point at it
        row.position, row.velocity, row.mass = record.position, record.velocity, detail.mass
        detail.given |= used_goals
        detail.turned, detail.used_force, detail.used_torque = turned, used_force, used_torque


@inline
def write_saved_row(world: World, index: int, record: RowRecord) -> None:
    """The row's entity has the components that it had when the record was saved."""
    row, traits, saved = row_of(world, index), traits_of(world, index), record.traits
    row.position, row.velocity = record.position, record.velocity
    world.bodies.details[index] = record.detail
    _copy_flight(traits, saved)


@inline
def restore_turn(world: World, index: int, record: RowRecord) -> None:
    """A restore teleports its rows, which makes them forget that they were turning."""
    detail_of(world, index).turned = record.detail.turned


@kernel
def refresh_row(world: World, index: int, teleported: bool) -> None:
    """The lists grow before the flags change, so it can be repeated if memory runs out."""
    row, detail = row_of(world, index), detail_of(world, index)
    old = row.flags
    flags = _flags(world, index) | old & (VOID | ASLEEP | JOINTED | IMMERSED)
    if world.step.detected and (teleported or (old ^ flags) & ROLES) and not old & VOID:
        flags |= VOID
        world.bodies.voided.append(index)
    if _listing(old) != _listing(flags):
        _relist(world, index, _listing(old), _listing(flags))
    row.flags, detail.turn = flags, heading(detail.angle)
    world.families.followers += (flags & FOLLOWS != 0) - (old & FOLLOWS != 0)
    world.families.stale |= (old ^ flags) & CARRIED != 0
    if not flags & UNITED:
        row.mass = mass_by_density(world, index, row.shape.area)
    if teleported or not flags & MOVES:
        start_of(world, index).position = row.position
    if teleported and old & flags & WALKS:
        state = traits_of(world, index).character.state
        state.floor_row, state.floor_velocity, state.paid_velocity = -1, ZERO, ZERO
        state.teleported = True
    if teleported or not old & ROTATES:
        detail.turned = 0.0


@kernel
def refresh_member(world: World, index: int, teleported: bool, exact: bool) -> None:
    """`refresh_row` for one that has kin, or has had. A root must come before its children.

    A turning body whose centroid moves keeps the velocities of its points, unless its own is
    `exact`. One that has yet to take a step is still being built, and keeps its centroid's.
    """
    row, detail, kin = row_of(world, index), detail_of(world, index), world.families.kin[index]
    old, before = row.flags, kin.own.centroid
    before = world.families.unions[kin.union].shape.centroid if kin.union >= 0 else before
    reshape(world, index)
    if kin.parent < 0 and not detail.has_body:
        row.velocity, detail.spin = ZERO, 0.0
    refresh_row(world, index, teleported)
    if (old ^ row.flags) & PART:
        note_new_home(world, index)
    shift = rotate(row.shape.centroid - before, detail.turn)
    has_turned = old & row.flags & ROTATES != 0 and detail.turned != 0.0
    if has_turned and not (teleported or exact or is_zero(shift)):
        velocity = row.velocity + perpendicular(shift) * detail.spin
        row.velocity = velocity if is_within_limits(ZERO, velocity) else row.velocity
    if kin.parent >= 0:
        kin.taken, row.velocity, detail.spin = kin.link, ZERO, 0.0
        carry(world, index)
        if teleported or not row.flags & MOVES:
            start_of(world, index).position = row.position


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
        detail_of(world, index).turned = 0.0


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
    links = world.inputs.joints
    for number in range(len(links)):
        prefetch(links[min(number + LOOK_AHEAD, len(links) - 1)].record)
        link = links[number]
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
