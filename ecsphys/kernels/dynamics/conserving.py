"""Keeps the energy of plain bodies that have a bounce of 1 and no friction.

Under gravity, each stage that moves a body changes its height: a sweep, a way out of terrain, the
solver's shift and holding. Each pays for that as well as it can alone. Here the bodies that have
touched are taken together, and their speeds are scaled to make up whatever the step has left over.
"""

import math

from ecsphys.kernels.base.decorators import inline, kernel
from ecsphys.kernels.base.memory import Table, Vec
from ecsphys.kernels.base.sets import find_root, join
from ecsphys.kernels.base.vectors import ZERO, dot, is_zero, length
from ecsphys.kernels.contacts.materials import contact_material
from ecsphys.kernels.dynamics.undo import note_held
from ecsphys.kernels.rigid.bodies import is_rigid
from ecsphys.kernels.state.bodies import (
    ASLEEP,
    DYNAMIC,
    FORCED,
    IMMERSED,
    PROJECTILE,
    RIGID,
    SENSOR,
    STEERED,
    TUNED,
    VOID,
    WALKS,
)
from ecsphys.kernels.state.contacts import HELD, IGNORED, PASSING, SOLID, SWEPT, ContactRecord
from ecsphys.kernels.state.rows import detail_of, flags_of, gravity_of, is_driven, row_of
from ecsphys.kernels.state.solver import Account
from ecsphys.kernels.state.undo import BodyUndo
from ecsphys.kernels.state.world import World

LEAST_SCALE, MOST_SCALE = 0.5, 2.0


@inline
def _true_velocity(world: World, index: int, velocity: Vec) -> Vec:
    return velocity + gravity_of(world, index) * (0.5 * world.step.dt)


@inline
def _open(world: World, index: int) -> None:
    account, flags = world.solver.accounts[index], flags_of(world, index)
    world.solver.parents[index], account.listed = index, False
    account.position, account.velocity = (
        row_of(world, index).position,
        row_of(world, index).velocity,
    )
    account.exempt = flags & (WALKS | IMMERSED | FORCED | STEERED | ASLEEP | RIGID | VOID) != 0
    account.exempt |= is_rigid(world, index) or (
        flags & TUNED != 0 and detail_of(world, index).drag > 0.0
    )
    account.grounded, account.momentum = False, ZERO
    account.mass = account.gain = account.kinetic = account.longest = account.furthest = 0.0


@inline
def _acts(world: World, contact: ContactRecord) -> bool:
    roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    stops = contact.flags & (SOLID | SWEPT | HELD) != 0 and not contact.flags & (PASSING | IGNORED)
    return stops and roles & (DYNAMIC | SENSOR) == DYNAMIC


@inline
def _is_elastic_body(world: World, index: int) -> bool:
    shape = row_of(world, index).shape
    return shape.bounce == 1.0 and shape.friction == 0.0 and flags_of(world, index) & DYNAMIC != 0


@inline
def _group_of(world: World, index: int) -> Account:
    return world.solver.accounts[find_root(world.solver.parents, index)]


@inline
def _list(world: World, index: int) -> None:
    if flags_of(world, index) & DYNAMIC and not world.solver.accounts[index].listed:
        world.solver.accounts[index].listed = True
        world.solver.found.append(index)


@inline
def _note_contact(world: World, contact: ContactRecord) -> None:
    a, b, material = contact.row, contact.other_row, contact_material(world, contact)
    a, b = (a, b) if flags_of(world, a) & DYNAMIC else (b, a)
    group = _group_of(world, a)
    group.exempt |= material.bounce != 1.0 or material.friction != 0.0
    group.exempt |= is_driven(world, b) or flags_of(world, b) & PROJECTILE != 0
    group.grounded |= not flags_of(world, b) & DYNAMIC
    _list(world, a)
    _list(world, b)


@inline
def _find_groups(world: World) -> None:
    """Bodies are listed in the order of their contacts, so that no sum depends on the grid."""
    solver, contacts = world.solver, world.contacts.current
    solver.accounts.resize(len(world.bodies.rows))
    solver.parents.resize(len(world.bodies.rows))
    solver.found.clear()
    for contact in contacts:
        _open(world, contact.row)
        _open(world, contact.other_row)
    for note in world.undo.held:
        _open(world, note.row)
    for contact in contacts:
        if (
            _acts(world, contact)
            and flags_of(world, contact.row) & flags_of(world, contact.other_row) & DYNAMIC
        ):
            join(solver.parents, contact.row, contact.other_row)
    for contact in contacts:
        if _acts(world, contact):
            _note_contact(world, contact)
    for note in world.undo.held:
        if _is_elastic_body(world, note.row) and not solver.accounts[note.row].listed:
            solver.accounts[note.row].grounded = True  # it has given nothing to another body
            _list(world, note.row)


@inline
def _read_notes(world: World, notes: Table[BodyUndo]) -> None:
    for number in range(len(notes) - 1, -1, -1):
        note = notes[number]
        account = world.solver.accounts[note.row]
        account.position, account.velocity = note.position, note.velocity


@inline
def _recall_motion(world: World) -> None:
    """Give each account its body's state from before the response. The earliest note has that."""
    solver = world.solver
    _read_notes(world, world.undo.held)
    for number in range(1, len(solver.bodies)):
        account, start = solver.accounts[solver.bodies[number].row], solver.starts[number]
        account.position, account.velocity = start.position, start.velocity
    _read_notes(world, world.undo.bodies)


@inline
def _add_body(world: World, index: int) -> None:
    row, own, group = row_of(world, index), world.solver.accounts[index], _group_of(world, index)
    before, after = (
        _true_velocity(world, index, own.velocity),
        _true_velocity(world, index, row.velocity),
    )
    moved = row.position - own.position
    gain = 0.5 * dot(after - before, after + before) - dot(gravity_of(world, index), moved)
    group.exempt |= own.exempt
    group.mass, group.momentum = group.mass + row.mass, group.momentum + after * row.mass
    group.gain += gain * row.mass
    group.kinetic += 0.5 * dot(after, after) * row.mass
    group.longest = max(group.longest, length(own.velocity) * world.step.dt + row.shape.margin)
    group.furthest = max(group.furthest, length(moved))


@inline
def _settle(world: World, index: int) -> None:
    """Off the ground, it scales about the centre of mass, which keeps the momentum."""
    row, group = row_of(world, index), _group_of(world, index)
    frame = ZERO if group.grounded else group.momentum / group.mass
    kinetic = group.kinetic - 0.5 * group.mass * dot(frame, frame)
    rest = 0.5 * length(world.settings.gravity) * world.step.dt
    # A move that no speed explains has parted an overlap, which is free.
    if group.exempt or group.furthest > 4.0 * group.longest or kinetic <= group.mass * rest * rest:
        return
    scale = min(max(math.sqrt(max(1.0 - group.gain / kinetic, 0.0)), LEAST_SCALE), MOST_SCALE)
    note_held(world, index)
    row.velocity += (_true_velocity(world, index, row.velocity) - frame) * (scale - 1.0)


@kernel
def conserve_energy(world: World) -> None:
    """Once every body is in its place."""
    wanted = world.solver.elastic
    for note in world.undo.held:
        wanted |= _is_elastic_body(world, note.row)
    if wanted and world.step.moved and not is_zero(world.settings.gravity):
        _find_groups(world)
        _recall_motion(world)
        for index in world.solver.found:
            _add_body(world, index)
        for index in world.solver.found:
            _settle(world, index)
