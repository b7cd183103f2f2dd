"""A dynamic body meets all the static and kinematic shapes near it as one solid."""

from ..base.decorators import inline, kernel
from ..base.limits import MAX_PIECES_MET
from ..base.memory import Vec
from ..base.tolerances import GATHER_MARGINS
from ..base.vectors import ZERO, dot, is_zero, length, unit
from ..geometry.placement import probe_body
from ..search.filter import LOOK_BACK, body_filter, without_kinematic
from ..search.neighbourhood import FIRST_OVERLAP, gather, gather_listed, list_nearby
from ..state.bodies import TERRAIN
from ..state.contacts import NEAR, REPORTED, Depenetration
from ..state.rows import move_of, rest_of_move, row_of
from ..state.shapes import TILES
from ..state.world import World
from .borders import push_straight
from .unions import collide_gathered

TOUCHING = 0.1
"""A halted body hits terrain that is within this share of its margin, if it is heading into it."""


@kernel
def _collide(world: World, index: int, at: Vec, pressed: Vec, options: int) -> tuple[Vec, bool]:
    """Record a body's contacts. It gives the way out, and whether the body is crushed."""
    filter, nearby = body_filter(world, index, TERRAIN, 0, options), world.neighbourhood.rows.items
    probe_body(world, index, at)
    world.contacts.on_curve = False
    margin = GATHER_MARGINS * world.probe.margin
    list_nearby(world, filter, ZERO, margin)
    on_map = len(nearby) == 1 and row_of(world, nearby[0].index).shape.kind == TILES
    if on_map and not (world.probe.has_parts or row_of(world, nearby[0].index).shape.pixel_size):
        settled, shift = push_straight(world, nearby[0].index, margin, pressed)
        if not settled and not is_zero(shift):
            settled, shift = push_straight(world, nearby[0].index, length(shift) + margin, pressed)
        if settled:
            return shift, False
    complete = gather_listed(world, filter, ZERO, margin, MAX_PIECES_MET)
    return collide_gathered(world, filter, complete, True, pressed)


@inline
def add_depenetration(world: World, index: int, shift: Vec, safe: Vec) -> Depenetration:
    each = world.contacts.depenetrations.push()
    each.row, each.shift, each.safe, each.crushed = index, shift, safe, False
    each.rest = ZERO
    return each


@kernel
def collide_terrain(world: World, index: int, pressed: Vec, options: int) -> None:
    """Record a body's contacts and its depenetration. `pressed` is its plan's, if it has one."""
    shift, crushed = _collide(world, index, row_of(world, index).position, pressed, options)
    if crushed or not is_zero(shift):
        depenetration = add_depenetration(world, index, shift, shift)
        depenetration.crushed = crushed
        if crushed and options & LOOK_BACK:
            back, filter = -move_of(world, index), body_filter(world, index, TERRAIN, 0, options)
            if gather(world, without_kinematic(filter), back, 0.0, FIRST_OVERLAP):
                depenetration.safe = back


@kernel
def _collide_short(world: World, index: int, at: Vec, rest: Vec) -> Vec:
    """The same for a body at a place that is `rest` short of its move's end. It gives the way out.

    The solvers take it from that end, so its overlaps are carried on to there.
    """
    first, fresh = len(world.contacts.fresh), world.contacts.fresh
    shift = _collide(world, index, at, ZERO, 0)[0]
    for number in range(first, len(fresh)):
        contact = fresh[number]
        touching = contact.overlap >= -TOUCHING * world.probe.margin
        contact.overlap -= dot(contact.normal, rest if contact.row == index else -rest)
        if touching and contact.overlap > world.probe.margin and contact.flags & NEAR:
            contact.flags, contact.depth = contact.flags & ~NEAR | REPORTED, contact.overlap
    return shift - rest


@inline
def collide_halted(world: World, index: int, rest: Vec) -> None:
    """For a body that stands where its flight ends."""
    safe = _collide_short(world, index, row_of(world, index).position, rest)
    add_depenetration(world, index, ZERO, safe).rest = rest


@inline
def halt_in_the_open(world: World, index: int) -> None:
    rest = rest_of_move(world, index)
    add_depenetration(world, index, ZERO, -rest).rest = rest


@inline
def collide_lifted(world: World, index: int, lift: Vec, first: int) -> None:
    """Replace the latest body's contacts, from `first` on, by those of a free place above it."""
    contacts, found = world.contacts, world.contacts.depenetrations
    contacts.fresh.resize(first)
    found.resize(len(found) - (len(found) > 0 and found[len(found) - 1].row == index))
    safe = _collide_short(world, index, row_of(world, index).position + lift, -lift)
    add_depenetration(world, index, ZERO, safe)


@inline
def collide_at_impact(world: World, index: int, rest: Vec, first: int) -> None:
    """Replace the latest body's contacts, from `first` on, by those where it has hit terrain.

    If it touches nothing there, the old ones stand.
    """
    fresh, old, out = world.contacts.fresh, len(world.contacts.fresh), ZERO
    safe = _collide_short(world, index, row_of(world, index).position - rest, rest)
    for number in range(old, len(fresh)):
        contact = fresh[number]
        if contact.flags & REPORTED:
            normal = contact.normal if contact.row == index else -contact.normal
            out += normal * max(contact.overlap, 0.0)
    if is_zero(out):
        fresh.resize(old)
        return
    for number in range(old, len(fresh)):
        fresh[first + number - old] = fresh[number]
    fresh.resize(first + len(fresh) - old)
    way_out = world.contacts.depenetrations[len(world.contacts.depenetrations) - 1]
    way_out.shift, way_out.safe, way_out.crushed = unit(out) * dot(unit(out), safe), safe, False
