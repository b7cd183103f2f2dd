"""Keeps the contact of a pair that has just bounced apart, if one of the two may be turned back.

A ball between a crate and the floor would otherwise meet them by turns, one in each step. The crate
would hardly be slowed, and would sink into it. With both contacts, the three are solved together.
"""

from ..base.decorators import inline, kernel
from ..base.memory import prefetch_later
from ..contacts.materials import gentle_speed
from ..contacts.records import add_contact, has_pressed
from ..state.bodies import DYNAMIC, RIGID
from ..state.contacts import (
    CHASED,
    IGNORED,
    LEANING,
    NEAR,
    PASSING,
    SOLID,
    SPARE,
    SWEPT,
    ContactRecord,
)
from ..state.parts import still_exists
from ..state.plans import ENGAGED, OFF_TERRAIN
from ..state.rows import flags_of, margin_between, parted_by, row_of
from ..state.world import World
from .leaning import PARTED, add_leaning, may_lean

MAX_SPREADS = 16
"""How many times the rebounds are gone through, each of which may reach one more of a chain."""


@kernel
def _keep_rebound(world: World, old: ContactRecord) -> bool:
    """Whether the two now have a contact."""
    a, b = old.row, old.other_row
    margin = margin_between(row_of(world, a), row_of(world, b))
    if not may_lean(world, old):
        return False
    if not (flags_of(world, a) | flags_of(world, b)) & RIGID:
        parted = parted_by(world, a, b, old.normal) > PARTED * margin
        return parted and add_leaning(world, old)
    if not add_leaning(world, old):
        # They have flown apart since their bounce, and the rigid solver can follow a gap.
        add_contact(world, a, b, old.normal, old.point, -margin, SOLID | NEAR | SWEPT | LEANING)
    return True


@inline
def _is_planned_hit(contact: ContactRecord) -> bool:
    """A plan has dealt with it, so its body may have left the terrain again."""
    return contact.flags & (SOLID | SWEPT | PASSING | IGNORED | SPARE) == SWEPT


@inline
def _note_off_terrain(world: World, old: ContactRecord) -> bool:
    """For a contact with terrain. False if its body isn't engaged yet."""
    if not still_exists(world, old):
        return True
    index = old.row if flags_of(world, old.row) & DYNAMIC else old.other_row
    engagements = world.plans.engagements
    engagements[index] |= OFF_TERRAIN * (engagements[index] != 0)
    return engagements[index] != 0


@inline
def _engage(world: World, first_terrain: int) -> None:
    """Terrain turns back only a body that hits it."""
    fresh, engagements = world.contacts.fresh, world.plans.engagements
    for number in range(len(fresh)):
        contact, planned = fresh[number], _is_planned_hit(fresh[number])
        marks = ENGAGED | OFF_TERRAIN if planned else ENGAGED * (contact.flags & SOLID != 0)
        if planned or number >= first_terrain:
            index = contact.row if flags_of(world, contact.row) & DYNAMIC else contact.other_row
            marks *= contact.speed > gentle_speed(world, index)
        engagements[contact.row] |= marks
        engagements[contact.other_row] |= marks


@kernel
def report_rebounds(world: World, again: bool, first_terrain: int) -> None:
    """Once the step's other contacts are known, of which those with terrain come last."""
    contacts, engagements = world.contacts, world.plans.engagements
    engagements.resize(len(world.bodies.rows))
    for index in range(len(engagements)):
        engagements[index] = 0
    if not (world.step.moved and world.step.responding):
        return
    touched, rebounds = contacts.previous if again else contacts.current, world.plans.rebounds
    rebounds.clear()
    for number in range(len(touched)):
        old = touched[number]
        prefetch_later(old)
        if (old.flags & CHASED and not has_pressed(old)) or _is_planned_hit(old):
            rebounds.append(number)
    _engage(world, first_terrain)
    for _ in range(MAX_SPREADS):
        left, spread = 0, False
        for place in range(len(rebounds)):
            old = touched[rebounds[place]]
            a, b = old.row, old.other_row
            if not engagements[a] | engagements[b]:
                rebounds[left], left = rebounds[place], left + 1
            elif not flags_of(world, a) & flags_of(world, b) & DYNAMIC:
                rebounds[left], left = rebounds[place], left + (not _note_off_terrain(world, old))
            elif _keep_rebound(world, old):
                spread |= not engagements[a] & engagements[b]
                engagements[a], engagements[b] = engagements[a] | ENGAGED, engagements[b] | ENGAGED
        rebounds.resize(left)
        if not spread:
            return
