"""Settles the energy that is left over once the response has moved bodies under gravity.

Each stage that moves a body changes its height: a sweep, a way out of terrain, the solver's shift
and holding. Each pays for that as well as it can alone. Here the bodies that have touched are taken
together, and their speeds are scaled to make up the rest. Those with a bounce of 1 and no friction
keep their energy. A few others that have been held, or lifted by a corner, give back any gain.
"""

import math

from ..base.decorators import inline, kernel
from ..base.memory import Table, Vec
from ..base.sets import find_root, join
from ..base.tolerances import BRUSHING, SAME_ANGLE
from ..base.vectors import ZERO, cross, dot, is_zero, length, unit
from ..contacts.materials import STILL, contact_material
from ..contacts.records import flag_contact, lifts_freely, stops_body
from ..rigid.bodies import is_rigid
from ..state.bodies import (
    ASLEEP,
    DYNAMIC,
    IMMERSED,
    JOINTED,
    PROJECTILE,
    ROTATES,
    SENSOR,
    STEERED,
    TUNED,
    VOID,
    WALKS,
)
from ..state.contacts import ADRIFT, HELD, IGNORED, PASSING, ContactRecord
from ..state.rows import (
    detail_of,
    flags_of,
    gravity_of,
    inverse_inertia_of,
    is_driven,
    margin_between,
    move_of,
    pivot_of,
    row_of,
)
from ..state.solver import Account
from ..state.undo import BodyUndo
from ..state.world import World
from .islands import SMALL_ISLAND
from .undo import note_held, set_spin

LEAST_SCALE, MOST_SCALE = 0.5, 2.0

SLIGHT_CHANGE = 0.05
"""A slow group keeps a change of under this share of the energy of a step's fall."""

LEAST_HOP, MOST_HOP = 0.3, 4.1
"""Of a hop's squared speed, in squares of a step's gravity. A slower one ends within a step."""


@kernel
def _true_velocity(world: World, index: int, velocity: Vec) -> Vec:
    return velocity + gravity_of(world, index) * (0.5 * world.step.dt)


@inline
def _is_elastic(world: World, index: int) -> bool:
    shape = row_of(world, index).shape
    return shape.bounce == 1.0 and shape.friction == 0.0 and flags_of(world, index) & DYNAMIC != 0


@kernel
def _open(world: World, index: int) -> None:
    account, row, detail = (
        world.solver.accounts[index],
        row_of(world, index),
        detail_of(world, index),
    )
    world.solver.parents[index], account.listed = index, False
    account.position, account.velocity = pivot_of(world, index), row.velocity
    account.spin, account.momentum = detail.spin, ZERO
    account.exempt = row.flags & (WALKS | IMMERSED | STEERED | ASLEEP | JOINTED | VOID) != 0
    if row.flags & TUNED:  # FORCED may outlast a force, but doesn't outlast a restore
        account.exempt |= max(detail.drag, detail.spin_drag, abs(detail.used_torque)) > 0.0
        account.exempt |= not is_zero(detail.used_force)
    account.grounded = account.walled = account.lossy = account.lifted = account.hops = False
    account.bodies, account.on_floor, account.slid, account.slides = 0, False, 0.0, 0.0
    account.mass = account.landed = account.gain = account.kinetic = account.before = 0.0


@inline
def _read_notes(world: World, notes: Table[BodyUndo]) -> None:
    for number in range(len(notes) - 1, -1, -1):
        note = notes[number]
        account = world.solver.accounts[note.row]
        if not flags_of(world, note.row) & ROTATES:
            account.position, account.velocity = note.position, note.velocity


@inline
def _open_accounts(world: World) -> None:
    """Give each its body's state from before the response, which the earliest note has.

    The rigid solver keeps its own bodies' energy, so theirs is the state that it left.
    """
    solver = world.solver
    solver.accounts.resize(len(world.bodies.rows))
    solver.parents.resize(len(world.bodies.rows))
    for contact in world.contacts.current:
        _open(world, contact.row)
        _open(world, contact.other_row)
    for note in world.undo.held:
        _open(world, note.row)
    _read_notes(world, world.undo.held)
    for number in range(1, len(solver.bodies)):
        account, start = solver.accounts[solver.bodies[number].row], solver.starts[number]
        account.position, account.velocity = start.position, start.velocity
    _read_notes(world, world.undo.bodies)
    for number in range(1, len(world.rigid.bodies)):
        body = world.rigid.bodies[number]
        account = solver.accounts[body.row]
        account.position, account.velocity = body.centroid + body.shift, body.velocity
        account.spin = body.spin


@inline
def _acts(world: World, contact: ContactRecord) -> bool:
    roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    stops = stops_body(contact) or contact.flags & (HELD | PASSING | IGNORED) == HELD
    return stops and roles & (DYNAMIC | SENSOR) == DYNAMIC


@inline
def _group_of(world: World, index: int) -> Account:
    return world.solver.accounts[find_root(world.solver.parents, index)]


@kernel
def _list(world: World, index: int) -> None:
    if flags_of(world, index) & DYNAMIC and not world.solver.accounts[index].listed:
        world.solver.accounts[index].listed = True
        world.solver.found.append(index)
        _group_of(world, index).bodies += 1


@inline
def _began_inside(world: World, contact: ContactRecord, a: int, b: int) -> bool:
    """Parting an overlap that no speed explains is free."""
    accounts, margin = world.solver.accounts, margin_between(row_of(world, a), row_of(world, b))
    closed = (length(accounts[a].velocity) + length(accounts[b].velocity)) * world.step.dt
    return contact.overlap > closed + margin and not is_rigid(world, a)


@inline
def _note_slope(world: World, index: int, normal: Vec) -> None:
    own, kick = world.solver.accounts[index], gravity_of(world, index) * world.step.dt
    borne, still = 0.125 * dot(kick, normal) * dot(kick, normal), STILL * length(kick)
    if abs(dot(own.velocity - kick, normal)) < still:
        own.slid = borne
    if abs(dot(row_of(world, index).velocity, normal)) < still:
        own.slides = borne


@inline
def _note_contact(world: World, contact: ContactRecord) -> None:
    a, b, material = contact.row, contact.other_row, contact_material(world, contact)
    a, b = (a, b) if flags_of(world, a) & DYNAMIC else (b, a)
    group = _group_of(world, a)
    group.lossy |= material.bounce != 1.0 or material.friction != 0.0
    group.exempt |= material.bounce > 1.0 or material.belt != 0.0
    group.exempt |= is_driven(world, b) or flags_of(world, b) & PROJECTILE != 0
    group.exempt |= _began_inside(world, contact, a, b)
    if not flags_of(world, b) & DYNAMIC:
        is_lifted = lifts_freely(contact, row_of(world, a).shape.margin, world.step.dt)
        group.grounded, group.lifted = True, group.lifted or is_lifted
        down = unit(world.settings.gravity)
        is_level = abs(cross(contact.normal, down)) <= SAME_ANGLE
        is_below = dot(contact.normal, down if a == contact.row else -down) < 0.0
        world.solver.accounts[a].on_floor |= is_level and is_below
        group.walled |= is_lifted or not is_level
        if is_below and not is_level:
            _note_slope(world, a, contact.normal)
    _list(world, a)
    _list(world, b)


@inline
def _find_groups(world: World) -> None:
    """Bodies are listed in the order of their contacts, so that no sum depends on the grid."""
    solver = world.solver
    solver.found.clear()
    for contact in world.contacts.current:
        between_bodies = flags_of(world, contact.row) & flags_of(world, contact.other_row) & DYNAMIC
        if between_bodies and _acts(world, contact):
            join(solver.parents, contact.row, contact.other_row)
    for contact in world.contacts.current:
        if _acts(world, contact):
            _note_contact(world, contact)
    for note in world.undo.held:
        if flags_of(world, note.row) & DYNAMIC:
            group = _group_of(world, note.row)
            group.grounded = group.lifted = True  # holding has changed its height
            group.lossy |= group.bodies == 0 and not _is_elastic(world, note.row)
            _list(world, note.row)


@inline
def _is_due(group: Account) -> bool:
    return not group.exempt and (not group.lossy or (group.lifted and group.bodies <= SMALL_ISLAND))


@kernel
def _is_resting(world: World, index: int, velocity: Vec, on_floor: bool) -> bool:
    """Its stored velocity is then the true one. On a floor, it may be too slow to leave that."""
    kick = gravity_of(world, index) * world.step.dt
    most = 1.0 if on_floor else STILL
    is_slow = -STILL * dot(kick, kick) < -dot(velocity, kick) < most * dot(kick, kick)
    return is_slow and _group_of(world, index).grounded


@kernel
def _final_velocity(world: World, index: int) -> Vec:
    """The true one, which is all that may be scaled."""
    velocity, on_floor = row_of(world, index).velocity, world.solver.accounts[index].on_floor
    rests = _is_resting(world, index, velocity, on_floor)
    return velocity if rests else _true_velocity(world, index, velocity)


@inline
def _add_body(world: World, index: int) -> None:
    row, own, group = row_of(world, index), world.solver.accounts[index], _group_of(world, index)
    before = _true_velocity(world, index, own.velocity)
    after, spin = _true_velocity(world, index, row.velocity), detail_of(world, index).spin
    turning = 0.5 / inverse_inertia_of(world, index) if row.flags & ROTATES else 0.0
    rise = -dot(gravity_of(world, index), pivot_of(world, index) - own.position)
    kick = gravity_of(world, index) * world.step.dt
    is_level = abs(dot(move_of(world, index), kick)) < STILL * dot(kick, kick) * world.step.dt
    rested = _is_resting(world, index, own.velocity - kick, own.on_floor and is_level)
    rests = _is_resting(world, index, row.velocity, own.on_floor)
    if not is_rigid(world, index) and (rested or rests):
        # A body at rest has none of the energy of its fall.
        was, now = dot(before - kick, kick), dot(after, kick)
        rise += 0.5 * (was * was * rested - now * now * rests) / dot(kick, kick)
        # Nor has one that sets off along a slope from rest, or stops on it.
        rise += own.slid * (not rested) - own.slides * (not rests)
    own.has_landed = rests and not (rested or own.slid > 0.0 or is_rigid(world, index))
    group.landed += row.mass * own.has_landed
    group.exempt |= own.exempt
    final = _final_velocity(world, index)
    group.mass, group.momentum = group.mass + row.mass, group.momentum + final * row.mass
    group.gain += (0.5 * dot(after - before, after + before) + rise) * row.mass
    group.gain += turning * (spin - own.spin) * (spin + own.spin)
    group.kinetic += 0.5 * dot(final, final) * row.mass + turning * spin * spin
    group.before += 0.5 * dot(before, before) * row.mass + turning * own.spin * own.spin


@inline
def _frame_of(world: World, group: Account) -> Vec:
    """The part of its mean velocity that no terrain can have changed, and so must be kept."""
    mean, down = group.momentum / group.mass, unit(world.settings.gravity)
    return ZERO if group.walled else mean - down * (dot(mean, down) * group.grounded)


@inline
def _hop_speed(world: World, group: Account) -> float:
    """That of the elastic bodies whose landing was too slow to bounce, or 0 if they may rest.

    A heavy body that light ones keep tossing would otherwise drain them.
    """
    square, kick = -2.0 * group.gain / group.landed, world.settings.gravity * world.step.dt
    hops = not group.lossy and LEAST_HOP * dot(kick, kick) < square < MOST_HOP * dot(kick, kick)
    return math.sqrt(square) if hops else 0.0


@inline
def _hop(world: World, index: int, speed: float) -> None:
    if world.solver.accounts[index].has_landed:
        gravity, world.solver.accounts[index].hops = gravity_of(world, index), True
        note_held(world, index)
        row, down = row_of(world, index), unit(gravity)
        row.velocity -= down * (speed + dot(row.velocity, down)) + gravity * (0.5 * world.step.dt)


@inline
def _set_adrift(world: World) -> None:
    """The next step must take a body that hops to be in flight."""
    for contact in world.contacts.current:
        if world.solver.accounts[contact.row].hops | world.solver.accounts[contact.other_row].hops:
            flag_contact(contact, ADRIFT)


@inline
def _settle(world: World, index: int) -> None:
    """A group that a wedge has stopped dead has no speed to scale, so it is turned back."""
    row, group, own = row_of(world, index), _group_of(world, index), world.solver.accounts[index]
    frame, rest = _frame_of(world, group), length(world.settings.gravity) * world.step.dt
    kinetic, least = (
        group.kinetic - 0.5 * group.mass * dot(frame, frame),
        0.5 * group.mass * rest * rest,
    )
    wanted = kinetic - group.gain
    is_wedged = group.walled and min(wanted, group.before) > max(
        MOST_SCALE * MOST_SCALE * kinetic, BRUSHING * BRUSHING * least
    )
    is_wedged &= not group.lossy
    is_telling = not group.lossy and SLIGHT_CHANGE * least < abs(group.gain) < kinetic
    is_slow = kinetic <= least and not is_telling
    if (group.lossy and group.gain <= 0.0) or (is_slow and not is_wedged):
        return
    note_held(world, index)
    velocity, spin = _true_velocity(world, index, row.velocity), detail_of(world, index).spin
    if is_wedged:
        scale, spin = -math.sqrt(wanted / group.before), own.spin
        row.velocity += _true_velocity(world, index, own.velocity) * scale - velocity
    else:
        scale = min(max(math.sqrt(max(wanted / kinetic, 0.0)), LEAST_SCALE), MOST_SCALE)
        row.velocity += (_final_velocity(world, index) - frame) * (scale - 1.0)
    if row.flags & ROTATES:
        set_spin(world, index, spin * scale)


@kernel
def conserve_energy(world: World) -> None:
    """Once every body is in its place."""
    wanted = world.solver.may_gain or len(world.undo.held) > 0
    if wanted and world.step.moved and not is_zero(world.settings.gravity):
        _open_accounts(world)
        _find_groups(world)
        for index in world.solver.found:
            if _is_due(_group_of(world, index)):
                _add_body(world, index)
        for index in world.solver.found:
            group = _group_of(world, index)
            speed = _hop_speed(world, group) if _is_due(group) and group.landed else 0.0
            if speed:
                _hop(world, index, speed)
            elif _is_due(group):
                _settle(world, index)
        _set_adrift(world)
