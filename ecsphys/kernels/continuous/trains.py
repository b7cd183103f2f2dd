"""Gives the solvers the contacts of the bodies that characters may drive together.

Contacts are found before a push has moved anything. So a crate that sets off would be driven into
whatever stands just ahead of it, and a walker that is stopped would be put back into the next.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import MIN_STEP
from ..base.vectors import dot, is_zero, length, unit
from ..contacts.records import add_cell_contact, set_depth
from ..geometry.placement import probe_body
from ..search.filter import body_filter
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC, SOLIDS, WALKS
from ..state.contacts import LEANING, NEAR, SOLID
from ..state.plans import Plan
from ..state.rows import (
    entity_of,
    flags_of,
    move_of,
    parted_by,
    row_of,
    swung_by,
    walker_plan,
)
from ..state.search import SweepHit
from ..state.world import World
from .character import up_of

LONGEST_TRAIN = 8

AHEAD = 0.3
"""A surface is ahead of a body if its normal has this much of the way back."""


@kernel
def _is_stray(world: World, hit: SweepHit, gap: float) -> bool:
    """A body that has flown at the probe, or past it, may have come through a thin wall."""
    most = row_of(world, hit.row).shape.slow_move
    coming = dot(move_of(world, hit.row), hit.normal) + swung_by(world, hit.row)
    has_passed = parted_by(world, world.probe.row, hit.row, hit.normal) > gap + most
    return flags_of(world, hit.row) & (DYNAMIC | WALKS) == DYNAMIC and (coming > most or has_passed)


@kernel
def _couple(world: World, index: int, way: Vec, move: float, up: Vec) -> int:
    """Give a body a contact with what it may be driven into. It gives that row, or -1.

    It looks a whole move further than it may go, since the next body may be put back by as much.
    """
    row, short = row_of(world, index), max(move - dot(move_of(world, index), way), 0.0)
    reach = way * (short + max(move, short) + row.shape.margin)
    # Gravity has taken it into its floor, whose seams aren't in its way.
    lift = up * (max(-dot(move_of(world, index), up), 0.0) + MIN_STEP * row.shape.scale)
    probe_body(world, index, row.position)
    stop = sweep(world, body_filter(world, index, SOLIDS, SOLIDS, 0), lift, reach, 0.0)
    if stop < 0 or dot(world.sweep.hits[stop].normal, way) > -AHEAD:
        return -1
    for hit in world.sweep.hits:
        gap = -dot(lift + reach * hit.fraction, hit.normal)
        is_first = hit.order <= world.sweep.limit and dot(hit.normal, way) <= -AHEAD
        if is_first and gap > 0.5 * row.shape.margin and not _is_stray(world, hit, gap):
            leans = LEANING if flags_of(world, hit.row) & DYNAMIC else 0
            own, at = hit.own_part, world.probe.origin + hit.point
            contact = add_cell_contact(
                world, own, hit.part, hit.column, hit.tile_row, hit.normal, at
            )
            set_depth(contact, -gap, SOLID | NEAR | leans)
    first = world.sweep.hits[stop]
    return -1 if _is_stray(world, first, length(reach) * first.fraction) else first.row


@inline
def _move_back(world: World, plan: Plan) -> float:
    """That of a character which has walked into a body, in the whole step, once it is put back."""
    return dot(move_of(world, plan.row), plan.way_back) + plan.sunk


@inline
def _has_own_train(world: World, index: int, way: Vec, move: float) -> bool:
    """Whether a row is a character that couples what is ahead, as far and much the same way."""
    number = walker_plan(world, index)
    if number < 0:
        return False
    plan = world.plans.items[number]
    pushes = plan.push_row >= 0 and dot(plan.push_way, way) > AHEAD
    goes_back = plan.sunk > 0.0 and dot(plan.way_back, way) > AHEAD
    own = max(plan.push_speed * world.step.dt * pushes, _move_back(world, plan) * goes_back)
    return (pushes or goes_back) and own >= move - row_of(world, index).shape.margin


@kernel
def _couple_train(world: World, index: int, way: Vec, move: float, up: Vec) -> None:
    """Each of its bodies may be made to `move` so far along a way, in the whole step."""
    for number in range(LONGEST_TRAIN):
        if index < 0 or not flags_of(world, index) & DYNAMIC:
            return
        ahead = _couple(world, index, way, move, up)
        index = -1 if number and _has_own_train(world, index, way, move) else ahead


@inline
def _note_overlap(world: World, index: int, other: int, normal: Vec, overlap: float) -> None:
    """A character follows a body to where that would end the step, and it may never get there."""
    number = walker_plan(world, index) if flags_of(world, index) & WALKS else -1
    if number >= 0 and overlap > row_of(world, index).shape.margin:
        plan, up, entity = world.plans.items[number], up_of(world, index), entity_of(world, other)
        way = normal - up * dot(normal, up)
        is_deepest = overlap > plan.sunk or (overlap == plan.sunk and entity < plan.sunk_in)
        if length(way) > AHEAD and is_deepest:
            plan.sunk, plan.sunk_in, plan.way_back = overlap, entity, unit(way)


@kernel
def report_trains(world: World) -> None:
    """Once all bodies are at their planned places, and have their contacts with each other.

    Two trains may couple one pair, so they come in the order of the plans and not of the grid.
    """
    for contact in world.contacts.fresh:
        a, b = contact.row, contact.other_row
        if contact.flags & SOLID and flags_of(world, a) & flags_of(world, b) & DYNAMIC:
            _note_overlap(world, a, b, contact.normal, contact.overlap)
            _note_overlap(world, b, a, -contact.normal, contact.overlap)
    for plan in world.plans.items:
        if plan.sunk > 0.0:
            move = _move_back(world, plan)
            _couple_train(world, plan.row, plan.way_back, move, up_of(world, plan.row))
        if plan.walks and plan.push_row >= 0:
            move = plan.push_speed * world.step.dt
            _couple_train(world, plan.push_row, plan.push_way, move, up_of(world, plan.row))
        elif plan.walks and not is_zero(plan.following):
            way, move = unit(plan.following), length(plan.following)
            _couple(world, plan.row, way, move, up_of(world, plan.row))
