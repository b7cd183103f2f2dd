"""Finds the contacts that a tracked manifold stands for, and takes their loads to start from."""

from typing import NamedTuple

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, Vec
from ..base.tolerances import SAME_NORMAL, SAME_SURFACE
from ..base.vectors import dot
from ..contacts.history import has_union
from ..contacts.records import clear_load, stops_body
from ..contacts.twins import twin_on_surface
from ..state.contacts import SOLID, ContactRecord, find_pair
from ..state.parts import body_row
from ..state.rigid import Manifold, Origin, Patch, PatchPoint, Source
from ..state.rows import entity_of, row_of
from ..state.world import World
from .manifolds import give_load


class Load(NamedTuple):
    """The impulses of one substep."""

    normal: float
    arm: float
    tangent: float
    rolling: float


@kernel
def _contact_for(
    world: World, contacts: Table[ContactRecord], index: int, other: int, normal: Vec
) -> int:
    """The number of the pair's contact on the same surface, or -1."""
    found, alike = -1, SAME_SURFACE
    start, stop = find_pair(contacts, entity_of(world, index), entity_of(world, other))
    for number in range(start, stop):
        contact = contacts[number]
        cosine = dot(
            contact.normal, normal if contact.entity == entity_of(world, index) else -normal
        )
        if cosine > alike and stops_body(contact):
            found, alike = number, cosine
    return found


@inline
def is_unannounced(world: World, index: int, other: int) -> bool:
    """Whether a game that ignores hits has had no chance to ignore that of two rows."""
    if not world.step.has_ignored:
        return False
    entity, theirs = entity_of(world, index), entity_of(world, other)
    start, stop = find_pair(world.contacts.current, entity, theirs)
    before, after = find_pair(world.contacts.previous, entity, theirs)
    return start == stop and before == after


@inline
def _note_origin(world: World, origin: Origin, point: PatchPoint, normal: Vec) -> None:
    own, other = origin.own_part, origin.other_part = point.own_part, point.other_part
    origin.point = world.probe.origin + point.other
    origin.column, origin.tile_row = point.column, point.tile_row
    origin.contact = _contact_for(world, world.contacts.current, own, other, normal)


@inline
def note_origins(world: World, source: Source, patch: Patch, normal: Vec) -> None:
    first, second = patch.first, patch.second
    differ = (first.own_part != second.own_part) | (first.other_part != second.other_part)
    source.split = differ and second.separation < FAR
    _note_origin(world, source.first, first, normal)
    source.second.point = world.probe.origin + second.other
    if source.split:
        _note_origin(world, source.second, second, normal)
        further = second.separation - first.separation
        source.lean = 0.5 if abs(further) <= world.probe.margin else 1.0 * (further < 0.0)


@inline
def _load_in(contact: ContactRecord, share: float) -> Load:
    normal, tangent = contact.normal_impulse * share, contact.tangent_impulse * share
    return Load(normal, contact.pressure_arm, tangent, contact.rolling_impulse * share)


@inline
def _last_load(world: World, number: int) -> Load:
    """That of one of the last step's contacts, if the number is one."""
    if number < 0 or world.step.dt > 2.0 * world.step.last_dt:
        return Load(0.0, 0.0, 0.0, 0.0)
    return _load_in(world.contacts.previous[number], world.rigid.h / world.step.last_dt)


@kernel
def bearer_of(world: World, origin: Origin, normal: Vec) -> int:
    """The number of the contact that stands for an origin's two bodies on a surface, or -1."""
    a, b = body_row(world, origin.own_part), body_row(world, origin.other_part)
    return twin_on_surface(world, a, b, normal) if has_union(world, a, b) else origin.contact


@kernel
def _stored_load(world: World, origin: Origin, normal: Vec) -> Load:
    """A body that slides off a shape in this step has no contact with it, but had one before."""
    contacts, own, other = world.contacts, origin.own_part, origin.other_part
    number = origin.contact if origin.contact >= 0 else bearer_of(world, origin, normal)
    if number < 0:
        return _last_load(world, _contact_for(world, contacts.previous, own, other, normal))
    load = _load_in(contacts.current[number], 1.0 / world.rigid.substeps)
    clear_load(contacts.current[number])
    return load


@kernel
def _load_before_seam(world: World, each: Manifold, origin: Origin) -> Load:
    """A body that has slid on to another entity has its last load, if that was on the same spot."""
    body, number = world.rigid.bodies[each.a], world.rigid.tracks[each.a].last_load
    if number >= 0:
        old, near = world.contacts.previous[number], row_of(world, body.row).shape.slow_move
        one, two = each.first.arm_a - old.pressure_arm, each.second.arm_a - old.pressure_arm
        alike = dot(each.normal, old.normal if old.row == body.row else -old.normal) > SAME_NORMAL
        if origin.contact >= 0:  # if it carries that one on, another manifold has taken the load
            new = world.contacts.current[origin.contact]
            alike &= (new.entity != old.entity) | (new.other != old.other) | (not new.flags & SOLID)
        number = number if alike and min(one, two) < near and max(one, two) > -near else -1
    return _last_load(world, number)


@inline
def take_loads(world: World, each: Manifold, source: Source) -> None:
    load, arm, tangent, rolling = _stored_load(world, source.first, each.normal)
    if source.split:
        more, other_arm, other_tangent, other_rolling = _stored_load(
            world, source.second, each.normal
        )
        arm += (other_arm - arm) * (more / (load + more)) if more > 0.0 else 0.0
        load, tangent, rolling = load + more, tangent + other_tangent, rolling + other_rolling
    if load == 0.0 and each.b == 0:
        load, arm, tangent, rolling = _load_before_seam(world, each, source.first)
    give_load(each, load, arm, tangent, rolling)
