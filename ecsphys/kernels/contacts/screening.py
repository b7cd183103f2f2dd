"""Checks the contacts that were found at the end poses against the motion that led there.

Two bodies that overlap at the end of a step may have a thin wall between them, or may have sunk so
far that the shortest way apart isn't the way that they came. And a body whose flight another has
ended never gets to its end pose.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec, prefetch_later
from ..base.vectors import ZERO, cross, dot, is_zero, length, unit
from ..broad.proxies import marks_of
from ..geometry.placement import probe_body, probe_ray
from ..search.filter import TWO_WAY, body_filter, pair_filter
from ..search.meeting import first_touch, touch_at_start
from ..search.neighbourhood import deepest_pair, gather_near
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC, ROTATES, SENSOR, TERRAIN
from ..state.contacts import (
    IGNORED,
    LEANING,
    NEAR,
    REPORTED,
    SOLID,
    SWEPT,
    ContactRecord,
)
from ..state.grid import HALTED, NEAR_TERRAIN, REDIRECTED
from ..state.parts import parts_meet, parts_of
from ..state.rows import (
    flags_of,
    is_fast_pair,
    margin_between,
    move_of,
    parted_by,
    pivot_of,
    rest_of_move,
    row_of,
    slow_move_between,
)
from ..state.world import World

DOUBTFUL_SHARE = 0.25
"""A normal is doubted if the pair began the step this many slow moves deep along it."""

TURNED = 0.05
"""So is one that has turned by this angle since the two touched."""

BACKED = 0.3
"""Terrain may stand between two bodies if one's terrain normals have this much of their normal."""

SHARED = 0.8
"""Two bodies rest on one floor if the terrain normals of each have this much of its normal."""


@inline
def _note_backings(world: World, first: int, weight: float) -> None:
    """From the contacts with terrain, which start at `first`. A weight of 0 clears them."""
    contacts, backings = world.contacts, world.contacts.backings
    while len(backings) < len(world.bodies.rows):
        backing = backings.push()
        backing.normal = backing.shift = backing.rest = ZERO
    for number in range(first, len(contacts.fresh)):
        contact = contacts.fresh[number]
        own = flags_of(world, contact.row) & DYNAMIC != 0
        backing = backings[contact.row if own else contact.other_row]
        normal = contact.normal * (contact.flags & SOLID != 0)  # a report may repeat a surface
        backing.normal = (backing.normal + (normal if own else -normal)) * weight
    for each in contacts.depenetrations:
        halted = marks_of(world, each.row) & HALTED
        backings[each.row].shift = (each.safe if halted else each.shift) * weight
        backings[each.row].rest = each.rest * weight


@inline
def _doubtful_depth(world: World, a: int, b: int) -> float:
    return DOUBTFUL_SHARE * slow_move_between(row_of(world, a), row_of(world, b))


@inline
def _start_overlap(world: World, contact: ContactRecord) -> float:
    return contact.overlap + parted_by(world, contact.row, contact.other_row, contact.normal)


@inline
def _freeing_shift(world: World, contact: ContactRecord, index: int) -> Vec:
    """That of a halted body takes it back to its hit too. A swept contact is there already."""
    backing = world.contacts.backings[index]
    return backing.shift + backing.rest * (contact.flags & SWEPT != 0)


@inline
def _off_shared_floor(world: World, contact: ContactRecord, height: float) -> Vec:
    """A shift that lifts a ray clear of terrain that both bodies rest on. That is no wall."""
    a, b = contact.row, contact.other_row
    own, other = world.contacts.backings[a].normal, world.contacts.backings[b].normal
    up = unit(own + other)
    if min(dot(up, own), dot(up, other)) <= SHARED:
        return ZERO
    return up * height


@kernel
def _has_wall(world: World, contact: ContactRecord, start: Vec, move: Vec) -> bool:
    """Whether a ray meets terrain that stops both bodies."""
    probe_ray(world, contact.row, start)
    stop = sweep(world, body_filter(world, contact.row, TERRAIN, TERRAIN, 0), ZERO, move, 0.0)
    if stop < 0:
        return False
    wall, (own, other) = world.sweep.hits[stop].row, parts_of(world, contact)
    stops_both = parts_meet(world, wall, own) and parts_meet(world, wall, other)
    return stops_both and not row_of(world, wall).shape.one_way


@inline
def _slack(world: World, a: int, b: int) -> float:
    return margin_between(row_of(world, a), row_of(world, b)) + _doubtful_depth(world, a, b)


@kernel
def _is_walled_off(world: World, contact: ContactRecord) -> bool:
    """Whether terrain lies between the two surfaces, once each body is freed from it."""
    a, b, normal = contact.row, contact.other_row, contact.normal
    half = normal * (
        _slack(world, a, b) - (0.0 if contact.flags & SWEPT else 0.5 * contact.overlap)
    )
    start = contact.point + half + _freeing_shift(world, contact, a)
    end = contact.point - half + _freeing_shift(world, contact, b)
    if dot(start - end, normal) <= 0.0:
        return False
    lift = _off_shared_floor(world, contact, 0.5 * length(start - end))
    return _has_wall(world, contact, start + lift, end - start)


@kernel
def _is_across_wall(world: World, contact: ContactRecord, across: Vec) -> bool:
    """Whether terrain pushes two bodies away from each other, and lies at their point of contact.

    Their own normal may be any, since a corner that is through a wall can be met from the side.
    """
    a, b, backings = contact.row, contact.other_row, world.contacts.backings
    own, other = backings[a].normal, backings[b].normal
    apart = pivot_of(world, a) - move_of(world, a) - pivot_of(world, b) + move_of(world, b)
    if min(dot(own, across), -dot(other, across)) <= BACKED or dot(apart, across) <= 0.0:
        return False
    near = max(dot(backings[a].shift, across), 0.0) + _slack(world, a, b)
    far = min(dot(backings[b].shift, across), 0.0) - _slack(world, a, b)
    return _has_wall(world, contact, contact.point + across * near, across * (far - near))


@kernel
def _is_beyond_terrain(world: World, contact: ContactRecord) -> bool:
    own, other = world.contacts.backings[contact.row], world.contacts.backings[contact.other_row]
    is_backed = max(dot(own.normal, contact.normal), -dot(other.normal, contact.normal)) > BACKED
    # Terrain has had no say in the end pose of a halted body.
    is_backed |= not (contact.flags & SWEPT or is_zero(abs(own.rest) + abs(other.rest)))
    if is_backed and _is_walled_off(world, contact):
        return True
    if is_zero(own.normal) or is_zero(other.normal):
        return False
    # Either may have a floor in the sum of its normals, or both may.
    found = False
    for across in (own.normal - other.normal, own.normal, -other.normal):
        found = found or _is_across_wall(world, contact, unit(across))
    return found


@kernel
def _take_swept_normal(world: World, contact: ContactRecord, moved: Vec) -> None:
    a, b = contact.row, contact.other_row
    touch = first_touch(world, a, b)
    if touch.fraction <= 1.0:
        contact.normal, contact.point = touch.normal, touch.point
        contact.overlap = touch.depth - dot(moved, touch.normal) * (1.0 - touch.fraction)
        contact.depth, contact.speed = contact.overlap, max(touch.closing / world.step.dt, 0.0)
        contact.flags, contact.time = contact.flags & ~NEAR | REPORTED | SWEPT, touch.fraction


@inline
def _is_between_bodies(world: World, contact: ContactRecord) -> bool:
    """Such a contact may be only a report, as when a compound is solved by another surface."""
    roles = flags_of(world, contact.row) & flags_of(world, contact.other_row)
    return roles & DYNAMIC != 0 and not contact.flags & IGNORED


@inline
def _is_in_sensor(world: World, contact: ContactRecord) -> bool:
    roles = flags_of(world, contact.row) | flags_of(world, contact.other_row)
    return roles & SENSOR != 0 and not contact.flags & (IGNORED | SWEPT)


@kernel
def _is_never_reached(world: World, contact: ContactRecord) -> bool:
    """Whether only the end pose of a halted body has a contact, and not its start."""
    a, b = contact.row, contact.other_row
    halted = (marks_of(world, a) | marks_of(world, b)) & HALTED
    if not halted or contact.flags & (SWEPT | LEANING) or not is_fast_pair(world, a, b):
        return False
    near = _doubtful_depth(world, a, b) + margin_between(row_of(world, a), row_of(world, b))
    return abs(_start_overlap(world, contact)) > near or touch_at_start(world, a, b).fraction > 0.0


@inline
def _has_rolled_round(world: World, contact: ContactRecord, moved: Vec) -> bool:
    """Whether a hit on a round side has changed its normal. A notch must keep both of its own."""
    a, b = row_of(world, contact.row).shape, row_of(world, contact.other_row).shape
    if len(a.pieces) + len(b.pieces) != 2:
        return False
    since = contact.overlap / max(-dot(moved, contact.normal), contact.overlap)
    radius = a.pieces[0].radius + b.pieces[0].radius
    return 0.0 < TURNED * radius < abs(cross(moved, contact.normal)) * since


@inline
def _doubt_normal(world: World, contact: ContactRecord) -> None:
    """One along which the two began deep in each other is of the far side."""
    a, b = contact.row, contact.other_row
    least, moved = _doubtful_depth(world, a, b), move_of(world, a) - move_of(world, b)
    margin = margin_between(row_of(world, a), row_of(world, b))
    deep = _start_overlap(world, contact) > least + margin
    is_far_side = deep and dot(moved, moved) > least * least and contact.overlap > 0.0
    if is_far_side or (contact.overlap > margin and _has_rolled_round(world, contact, moved)):
        _take_swept_normal(world, contact, moved)


@inline
def _screen_pair(world: World, contact: ContactRecord) -> bool:
    """False if the contact of two dynamic bodies is to be dropped."""
    a, b = contact.row, contact.other_row
    marks, first, second = (
        marks_of(world, a) | marks_of(world, b),
        row_of(world, a),
        row_of(world, b),
    )
    if marks & HALTED and _is_never_reached(world, contact):
        return False
    if marks & NEAR_TERRAIN and _is_beyond_terrain(world, contact):
        return False
    # The solvers find their own normals for bodies that rotate, and for two circles.
    circles = first.shape.is_disc & second.shape.is_disc & (marks & REDIRECTED == 0)
    own_normal = circles | ((first.flags | second.flags) & ROTATES != 0)
    if not (contact.flags & SWEPT or own_normal):
        _doubt_normal(world, contact)
    return True


@kernel
def _reaches_sensor(world: World, contact: ContactRecord) -> bool:
    """Whether a halted body is in a sensor where its flight ends."""
    own = marks_of(world, contact.row) & HALTED != 0
    index, sensor = (contact.row, contact.other_row) if own else (contact.other_row, contact.row)
    probe_body(world, index, row_of(world, index).position - rest_of_move(world, index))
    gather_near(world, pair_filter(sensor, TWO_WAY), ZERO)
    return deepest_pair(world)[0] > 0.0


@kernel
def screen_contacts(world: World, stop: int) -> None:
    """Those of the plans and the pairs come before `stop`, and those with terrain after it."""
    fresh, kept = world.contacts.fresh, 0
    _note_backings(world, stop, 1.0)
    for number in range(len(fresh)):
        contact, keep = fresh[number], True
        prefetch_later(contact)
        if number < stop and (contact.flags & SOLID or _is_between_bodies(world, contact)):
            keep = _screen_pair(world, contact)
        elif number < stop and len(world.plans.halted) and _is_in_sensor(world, contact):
            halted = (marks_of(world, contact.row) | marks_of(world, contact.other_row)) & HALTED
            keep = not halted or _reaches_sensor(world, contact)
        if keep and kept < number:
            fresh[kept] = contact
        kept += keep
    dropped = len(fresh) - kept
    fresh.resize(kept)
    _note_backings(world, stop - dropped, 0.0)
