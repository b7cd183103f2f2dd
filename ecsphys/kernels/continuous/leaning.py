"""Keeps the contact of a body that leans on one which sets out faster, and is then stopped.

Contacts are found where the bodies would end the step. There a crate is in the floor, and has left
behind the feather that lies on it. So is the first of a queue that walks at a wall. So a pair that
pressed in the last step, and has been parted by this one's motion, is tested where it began.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Table
from ..base.vectors import both, dot, length
from ..broad.crowding import is_left_out
from ..broad.lookup import find_in_bounds
from ..broad.proxies import motion_corners
from ..broad.static_pairs import layers_meet
from ..contacts.records import add_contact, has_pressed
from ..search.meeting import Touch, touch_again, touch_at_start
from ..state.bodies import ASLEEP, DYNAMIC, IMMERSED, RIGID, VOID, WALKS
from ..state.contacts import LEANING, NEAR, SOLID, SPARE, ContactRecord
from ..state.grid import DYNAMIC_LAYERS
from ..state.parts import still_exists
from ..state.rows import (
    are_kept_apart,
    entity_of,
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
BUOYED = 2.0
"""A fluid pulls a body that floats freely with under this many times its weight."""


@kernel
def _may_collide(world: World, first: int, second: int) -> bool:
    a, b = row_of(world, first), row_of(world, second)
    if not a.flags & b.flags & DYNAMIC or (a.flags | b.flags) & VOID or not layers_meet(a, b):
        return False
    return not (is_ignored(world, a.entity, b.entity) or are_kept_apart(world, first, second))


@inline
def still_meet(world: World, old: ContactRecord) -> bool:
    """Whether the two sides of an old contact are still dynamic bodies that may collide."""
    return still_exists(world, old) and _may_collide(world, old.row, old.other_row)


@inline
def may_lean(world: World, old: ContactRecord) -> bool:
    roles = flags_of(world, old.row) | flags_of(world, old.other_row)
    return not roles & (ASLEEP | WALKS) and still_meet(world, old)


@kernel
def _add_touch(world: World, a: int, b: int, touch: Touch) -> None:
    if touch.fraction == 0.0:
        overlap = touch.depth - parted_by(world, a, b, touch.normal)
        part, other, flags = touch.part_a, touch.part_b, SOLID | NEAR | LEANING
        add_contact(world, part, other, touch.normal, touch.point, overlap, flags)


@kernel
def add_leaning(world: World, old: ContactRecord) -> bool:
    """False if the two didn't touch when the step began. The merge drops it if it is needless."""
    touch = touch_again(world, old)
    _add_touch(world, old.row, old.other_row, touch)
    return touch.fraction == 0.0


@kernel
def _lean(world: World, old: ContactRecord, margin: float) -> None:
    a, b = old.row, old.other_row
    parting = surface_velocity(world, a, old.point) - surface_velocity(world, b, old.point)
    if dot(parting, old.normal) * world.step.dt > PARTED * margin and may_lean(world, old):
        add_leaning(world, old)


@kernel
def _keep_notch(world: World, old: ContactRecord) -> None:
    """A pair that is swept is given only its first touch, and a notch has two sides."""
    a, b = old.row, old.other_row
    is_plain = not (flags_of(world, a) | flags_of(world, b)) & RIGID
    if is_plain and is_fast_pair(world, a, b) and may_lean(world, old):
        add_leaning(world, old)


@inline
def _is_wet(world: World, old: ContactRecord) -> bool:
    """A float may lean too lightly to press in each step, and the other body falls away from it."""
    roles = flags_of(world, old.row) | flags_of(world, old.other_row)
    return old.flags & SOLID != 0 and roles & IMMERSED != 0


@kernel
def _try_all(world: World, contacts: Table[ContactRecord]) -> None:
    for old in contacts:
        is_kept = has_pressed(old) or (len(world.media.immersed) > 0 and _is_wet(world, old))
        if is_kept and not old.flags & SPARE:
            a, b = row_of(world, old.row), row_of(world, old.other_row)
            parted = dot(a.velocity - b.velocity, old.normal) * world.step.dt
            if a.flags & b.flags & DYNAMIC and parted > PARTED * margin_between(a, b):
                _lean(world, old, margin_between(a, b))
            elif len(world.plans.meetings) and len(a.shape.pieces) + len(b.shape.pieces) > 2:
                _keep_notch(world, old)


@inline
def _is_buoyed(world: World, index: int) -> bool:
    """Whether a fluid lifts a body so hard that its end pose misleads, if it is kept under."""
    if flags_of(world, index) & (DYNAMIC | IMMERSED | ASLEEP | WALKS | VOID) != DYNAMIC | IMMERSED:
        return False
    pull, dt = length(world.media.immersions[index].pull), world.step.dt
    is_strong = pull > BUOYED * length(world.settings.gravity)
    return is_strong and pull * dt * dt > row_of(world, index).shape.margin


@kernel
def _keep_touches(world: World, index: int) -> None:
    """All that a body began the step with, whether or not they have had a contact."""
    found, (low, high) = world.plans.found, motion_corners(world, index, 0.0)
    slack = both(world.grid.calm + row_of(world, index).shape.margin)
    find_in_bounds(world, DYNAMIC_LAYERS, low - slack, high + slack, found)
    for other in found:
        a, b = (
            (index, other) if entity_of(world, index) < entity_of(world, other) else (other, index)
        )
        is_loose = not flags_of(world, other) & WALKS and not is_left_out(world, a, b)
        if a != b and is_loose and _may_collide(world, a, b):
            _add_touch(world, a, b, touch_at_start(world, a, b))


@kernel
def report_leaning(world: World, again: bool) -> None:
    if not (world.step.moved and world.step.responding):
        return
    _try_all(world, world.contacts.previous if again else world.contacts.current)
    if world.contacts.unsorted:  # some may have woken
        _try_all(world, world.contacts.dormant)
    for index in world.media.immersed:
        if _is_buoyed(world, index):
            _keep_touches(world, index)
