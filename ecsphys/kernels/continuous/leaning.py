"""Keeps the contact of a body that leans on one which sets out faster, and is then stopped.

Contacts are found where the bodies would end the step. There a crate is in the floor, and has left
behind the feather that lies on it. So is the first of a queue that walks at a wall. So a pair that
pressed in the last step, and has been parted by this one's motion, is tested where it began.
"""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Table, prefetch_later
from ..base.vectors import dot
from ..broad.static_pairs import layers_meet
from ..contacts.records import add_contact, has_pressed
from ..search.meeting import touch_again
from ..state.bodies import ASLEEP, DYNAMIC, IMMERSED, RIGID, VOID, WALKS
from ..state.contacts import LEANING, NEAR, SOLID, ContactRecord
from ..state.parts import still_exists
from ..state.rows import (
    are_kept_apart,
    flags_of,
    is_fast_pair,
    is_ignored,
    margin_between,
    parted_by,
    row_of,
    surface_velocity,
)
from ..state.world import World

PARTED = 0.5
"""The share of their margin by which two must part before detection could lose them."""


@kernel
def still_meet(world: World, old: ContactRecord) -> bool:
    """Whether the two sides of an old contact are still dynamic bodies that may collide."""
    a, b = row_of(world, old.row), row_of(world, old.other_row)
    if not still_exists(world, old):
        return False
    if not a.flags & b.flags & DYNAMIC or (a.flags | b.flags) & VOID or not layers_meet(a, b):
        return False
    ignored = is_ignored(world, a.entity, b.entity)
    return not (ignored or are_kept_apart(world, old.row, old.other_row))


@inline
def may_lean(world: World, old: ContactRecord) -> bool:
    roles = flags_of(world, old.row) | flags_of(world, old.other_row)
    return not roles & (ASLEEP | WALKS) and still_meet(world, old)


@kernel
def add_leaning(world: World, old: ContactRecord, margin: float) -> bool:
    """False if the two didn't touch when the step began."""
    touch = touch_again(world, old)
    overlap = touch.depth - parted_by(world, old.row, old.other_row, touch.normal)
    if touch.fraction == 0.0 and overlap < -margin:
        part, other, flags = touch.part_a, touch.part_b, SOLID | NEAR | LEANING
        add_contact(world, part, other, touch.normal, touch.point, overlap, flags)
    return touch.fraction == 0.0


@kernel
def _lean(world: World, old: ContactRecord, margin: float) -> None:
    a, b = old.row, old.other_row
    parting = surface_velocity(world, a, old.point) - surface_velocity(world, b, old.point)
    if dot(parting, old.normal) * world.step.dt > PARTED * margin and may_lean(world, old):
        add_leaning(world, old, margin)


@kernel
def _keep_notch(world: World, old: ContactRecord) -> None:
    """A pair that is swept is given only its first touch, and a notch has two sides."""
    a, b = old.row, old.other_row
    is_plain = not (flags_of(world, a) | flags_of(world, b)) & RIGID
    if is_plain and is_fast_pair(world, a, b) and may_lean(world, old):
        add_leaning(world, old, -FAR)


@inline
def _is_wet(world: World, old: ContactRecord) -> bool:
    """A float may lean too lightly to press in each step, and the other body falls away from it."""
    roles = flags_of(world, old.row) | flags_of(world, old.other_row)
    return old.flags & SOLID != 0 and roles & IMMERSED != 0


@kernel
def _try_all(world: World, contacts: Table[ContactRecord]) -> None:
    for old in contacts:
        prefetch_later(old)
        if has_pressed(old) or (len(world.media.immersed) and _is_wet(world, old)):
            a, b = row_of(world, old.row), row_of(world, old.other_row)
            parted = dot(a.velocity - b.velocity, old.normal) * world.step.dt
            if a.flags & b.flags & DYNAMIC and parted > PARTED * margin_between(a, b):
                _lean(world, old, margin_between(a, b))
            elif len(world.plans.meetings) and len(a.shape.pieces) + len(b.shape.pieces) > 2:
                _keep_notch(world, old)


@kernel
def report_leaning(world: World, again: bool) -> None:
    if not (world.step.moved and world.step.responding):
        return
    _try_all(world, world.contacts.previous if again else world.contacts.current)
    if world.contacts.unsorted:  # some may have woken
        _try_all(world, world.contacts.dormant)
