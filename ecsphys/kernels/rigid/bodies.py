"""Takes bodies into the rigid solver: each that needs it, and each on an island with one."""

from ..base.decorators import inline, kernel
from ..base.elementary import decay
from ..base.limits import FAR
from ..base.memory import Table, Vec, prefetch_later
from ..base.sets import find_root, join
from ..base.vectors import ZERO, is_zero
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    FALLS,
    IMMERSED,
    JOINTED,
    MOVES,
    RIGID,
    ROTATES,
    VOID,
    WALKS,
)
from ..state.contacts import ADRIFT, IGNORED, SOLID, ContactRecord
from ..state.parts import body_row, part_row, still_exists
from ..state.rigid import Rigid, RigidBody, Track
from ..state.rows import (
    centroid_of,
    detail_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    move_of,
    plan_number,
    row_of,
    traits_of,
    walker_plan,
)
from ..state.world import World


@inline
def slot_of(rigid: Rigid, index: int) -> int:
    """A row's place among the bodies, or 0."""
    slot = rigid.slots[index]
    return slot if 0 < slot < len(rigid.bodies) and rigid.bodies[slot].row == index else 0


@inline
def is_rigid(world: World, index: int) -> bool:
    return len(world.rigid.bodies) > 1 and slot_of(world.rigid, index) != 0


@inline
def is_solved(world: World, contact: ContactRecord) -> bool:
    """Whether one solver or the other acts on a contact."""
    flags = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    return contact.flags & (SOLID | IGNORED) == SOLID and flags & (DYNAMIC | VOID) == DYNAMIC


@inline
def note_ratio(rigid: Rigid, a: RigidBody, b: RigidBody) -> None:
    if a.inverse_mass != b.inverse_mass and min(a.inverse_mass, b.inverse_mass) > 0.0:
        ratio = a.inverse_mass / b.inverse_mass
        rigid.worst_ratio = max(rigid.worst_ratio, ratio, 1.0 / ratio)


@inline
def _add_body(world: World, index: int) -> RigidBody:
    world.rigid.slots[index] = len(world.rigid.bodies)
    body = world.rigid.bodies.push()
    body.row, body.centroid = index, row_of(world, index).position
    body.velocity = body.shift = body.kick = ZERO
    body.island, body.lively, body.borne, body.calm = 0, False, False, FAR
    track = world.rigid.tracks.push()
    track.encounter, track.group, track.node, track.swing = -1, -1, 0, 0.0
    track.last_load, track.braced = -1, 0.0
    track.on_terrain = track.guarded = track.loaded = track.planned = track.joined = False
    body.spin = body.turn = body.spin_kick = body.inverse_mass = body.inverse_inertia = 0.0
    return body


@inline
def _pushes(world: World, index: int, dt: float) -> Vec:
    """What gravity and forces have added to a body's velocity in this step's motion."""
    detail, pull = detail_of(world, index), gravity_of(world, index)
    pull += detail.used_force / row_of(world, index).mass
    return pull * (dt * decay(detail.drag, dt)) if world.step.moved else ZERO


@kernel
def _add_dynamic(world: World, index: int) -> None:
    """Put a body back where its step began, and take the step's gravity back out of it."""
    row, detail, dt = row_of(world, index), detail_of(world, index), world.step.dt
    body = _add_body(world, index)
    track = world.rigid.tracks[len(world.rigid.tracks) - 1]
    body.borne = track.planned = has_slid(world, index)
    body.inverse_mass, body.kick = 1.0 / row.mass, _pushes(world, index, dt)
    body.velocity = world.solver.starts[row.slot].velocity if row.slot else row.velocity
    if row.flags & WALKS and row.slot:
        body.inverse_mass = world.solver.bodies[row.slot].inverse_mass
    body.shift, number = -move_of(world, index), plan_number(world, index)
    if number >= 0 and not has_slid(world, index):
        plan, track.on_terrain = world.plans.items[number], True
        body.velocity = (
            plan.given_velocity if is_zero(body.velocity - plan.velocity) else body.velocity
        )
    if row.flags & ROTATES:
        body.centroid, body.spin = centroid_of(world, index), detail.spin
        body.inverse_inertia, track.swing = inverse_inertia_of(world, index), row.shape.swing
        if world.step.moved:
            body.turn = -detail.turned
            twist = detail.used_torque * body.inverse_inertia
            twist += world.media.immersions[index].twist if row.flags & IMMERSED else 0.0
            body.spin_kick = twist * dt * decay(detail.spin_drag, dt)
    if not world.step.moved or has_slid(world, index):
        # Its move is not its velocity's. It starts where that would take it to where it is.
        body.shift, body.turn = body.velocity * -dt, body.spin * -dt
        floor = traits_of(world, index).character.state.floor_row if row.flags & WALKS else -1
        floor = body_row(world, floor)
        hangs = floor < 0 and row.flags & (WALKS | JOINTED) == WALKS | JOINTED
        if not hangs and (floor < 0 or not flags_of(world, floor) & DYNAMIC):
            body.kick = ZERO
        if walker_plan(world, index) >= 0:
            # Its legs take a knock back all through the step, and not at its start.
            body.kick -= world.plans.items[number].undone
    body.velocity -= body.kick
    body.spin -= body.spin_kick


@inline
def has_slid(world: World, index: int) -> bool:
    """Whether a row's plan stands, having dealt with terrain for the whole step.

    That of an ordinary dynamic body only says where its contacts are found.
    """
    return plan_number(world, index) >= 0 and flags_of(world, index) & (DYNAMIC | WALKS) != DYNAMIC


@inline
def body_of(world: World, index: int) -> int:
    """A row's place among the bodies. It is given one when it first needs it."""
    flags = flags_of(world, index)
    if flags & MOVES and slot_of(world.rigid, index) == 0:
        if flags & FALLS:
            _add_dynamic(world, index)
        else:
            body, left = _add_body(world, index), world.step.dt * (1.0 - world.rigid.time)
            body.velocity, body.spin = row_of(world, index).velocity, detail_of(world, index).spin
            body.shift, body.turn = body.velocity * -left, body.spin * -left
    return slot_of(world.rigid, index)


@inline
def _joins(world: World, contact: ContactRecord) -> bool:
    both = flags_of(world, contact.row) & flags_of(world, contact.other_row)
    return both & DYNAMIC != 0 and is_solved(world, contact)


@inline
def _rewinds(world: World, index: int) -> bool:
    number = plan_number(world, index)
    return number >= 0 and world.plans.items[number].rewinds


@kernel
def _add_islands(world: World) -> None:
    """Add the plain bodies that touch a rigid one, however many others lie between."""
    parents, wanted, contacts = world.rigid.parents, world.rigid.wanted, world.contacts.current
    parents.resize(len(world.bodies.rows))
    wanted.resize(len(world.bodies.rows))
    for contact in contacts:
        parents[contact.row], parents[contact.other_row] = contact.row, contact.other_row
        wanted[contact.row] = wanted[contact.other_row] = 0
    for contact in contacts:
        if _joins(world, contact):
            join(parents, contact.row, contact.other_row)
    for contact in contacts:
        if _joins(world, contact):
            for index in (contact.row, contact.other_row):
                if is_rigid(world, index) or _rewinds(world, index):
                    wanted[find_root(parents, index)] = 1
    for contact in contacts:
        if _joins(world, contact) and wanted[find_root(parents, contact.row)]:
            body_of(world, contact.row)
            body_of(world, contact.other_row)


@inline
def _is_always_rigid(flags: int) -> bool:
    return flags & RIGID != 0 and flags & (DYNAMIC | VOID) == DYNAMIC


@kernel
def start_rigid_bodies(world: World) -> bool:
    """Empty the solver. False if this step has no use for it."""
    rigid = world.rigid
    rigid.bodies.clear()
    rigid.tracks.clear()
    rigid.manifolds.clear()
    rigid.pushes.clear()
    rigid.impulses.clear()
    rigid.takes_all, rigid.time = False, 0.0
    if not (world.grid.rigid or world.grid.spinning or len(world.inputs.joints)):
        return False
    rigid.slots.resize(len(world.bodies.rows))
    _add_body(world, 0).row, rigid.worst_ratio = -1, 1.0
    return True


@inline
def _is_on_terrain(world: World, old: ContactRecord) -> bool:
    is_pair = flags_of(world, old.row) & flags_of(world, old.other_row) & DYNAMIC
    return not is_pair and still_exists(world, old)


@inline
def _note_load(track: Track, previous: Table[ContactRecord], number: int) -> None:
    """Its joints or its load may keep a body on terrain that it has set out from."""
    track.on_terrain = True
    if (
        track.last_load < 0
        or previous[number].normal_impulse > previous[track.last_load].normal_impulse
    ):
        track.last_load = number


@kernel
def _note_borne(world: World) -> bool:
    """A body that was held up is taken even if it is leaving, so that it leaves with true speed.

    So is a plain body that a rigid one held. It gives whether there are any such.
    """
    previous, mixed = world.contacts.previous, False
    for number in range(len(previous)):
        contact = previous[number]
        prefetch_later(contact)
        if contact.normal_impulse > 0.0 and contact.flags & (SOLID | ADRIFT) == SOLID:
            on_terrain, a, b = _is_on_terrain(world, contact), contact.row, contact.other_row
            for index, entity, other in ((a, contact.entity, b), (b, contact.other, a)):
                flags = flags_of(world, index)
                if flags & (DYNAMIC | ASLEEP) == DYNAMIC and part_row(world, index, entity) >= 0:
                    plain = not flags & (RIGID | WALKS | VOID)
                    follows = (
                        plain
                        and _is_always_rigid(flags_of(world, other))
                        and still_exists(world, contact)
                    )
                    taken, mixed = _is_always_rigid(flags) or follows, mixed | follows
                    slot = body_of(world, index) if taken else slot_of(world.rigid, index)
                    world.rigid.bodies[slot].borne = True
                    if slot > 0 and on_terrain:
                        _note_load(world.rigid.tracks[slot], previous, number)
    return mixed


@kernel
def choose_rigid_bodies(world: World) -> None:
    """Add to the joints' ends. A body that touches nothing keeps the motion that it has had.

    Bodies that touch others come in the order of their contacts, which no grid or row affects.
    """
    rigid = world.rigid
    mixed, takes_all = False, world.grid.rigid
    for number in range(len(world.contacts.current) if world.grid.rigid else 0):
        contact = world.contacts.current[number]
        prefetch_later(contact)
        if is_solved(world, contact):
            a, b = flags_of(world, contact.row), flags_of(world, contact.other_row)
            mixed |= a & b & DYNAMIC != 0 and _is_always_rigid(a) != _is_always_rigid(b)
            takes_all &= (_is_always_rigid(a) | _is_always_rigid(b)) & ((a | b) & WALKS == 0)
            if _is_always_rigid(a):
                body_of(world, contact.row)
            if _is_always_rigid(b):
                body_of(world, contact.other_row)
    for plan in world.plans.items:
        mixed |= plan.rewinds and not flags_of(world, plan.row) & RIGID
    rigid.takes_all = takes_all
    mixed |= _note_borne(world)
    if mixed:
        _add_islands(world)
    for plan in world.plans.items:
        if plan.rewinds and flags_of(world, plan.row) & (DYNAMIC | VOID) == DYNAMIC:
            body_of(world, plan.row)
    for each in world.contacts.depenetrations:
        if _is_always_rigid(flags_of(world, each.row)) or is_rigid(world, each.row):
            slot = body_of(world, each.row)
            rigid.tracks[slot].on_terrain |= not is_zero(each.shift)
    if mixed:
        _note_borne(world)  # some plain bodies have joined since
