"""Frees bodies that rattle on each other so fast that holding leaves them no motion at all.

They get one hit in a step, where they would have dozens. Those would take all of their relative
motion, so such a *knot* of bodies is made to move as one. If it is elastic, that motion is turned
round instead, and its bodies leave the way that they came. Both keep its momentum.
"""

from ..base.decorators import inline, kernel
from ..base.sets import find_root, join
from ..base.tolerances import DULL
from ..base.vectors import ZERO, cross, dot, perpendicular
from ..contacts.materials import contact_material
from ..contacts.records import flag_contact
from ..contacts.twins import last_flags
from ..state.bodies import FIRM, ROTATES
from ..state.contacts import HELD, STALLED, ContactRecord
from ..state.rows import (
    detail_of,
    flags_of,
    inverse_inertia_of,
    margin_between,
    pivot_of,
    row_of,
    travel_between,
)
from ..state.solver import Knot
from ..state.world import World
from .undo import note_held, set_spin


@kernel
def _is_stalled(world: World, contact: ContactRecord) -> bool:
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    is_free = not (a.flags | b.flags) & FIRM
    return is_free and travel_between(world, contact.row, contact.other_row) <= margin_between(a, b)


@inline
def _knot_of(world: World, index: int) -> Knot:
    return world.solver.knots[find_root(world.solver.parents, index)]


@kernel
def _add_body(world: World, index: int) -> None:
    """In the order of the contacts, so that no sum depends on the grid."""
    own, knot, row = world.solver.knots[index], _knot_of(world, index), row_of(world, index)
    if own.listed:
        return
    own.listed = True
    world.solver.found.append(index)
    knot.mass, knot.turns = knot.mass + row.mass, knot.turns and row.flags & ROTATES != 0
    knot.centre += (pivot_of(world, index) - knot.centre) * (row.mass / knot.mass)
    knot.velocity += (row.velocity - knot.velocity) * (row.mass / knot.mass)


@inline
def _find_knots(world: World) -> None:
    """One is due if a bouncy pair in it has been held three times, and has stalled twice."""
    solver = world.solver
    solver.found.clear()
    solver.knots.resize(len(world.bodies.rows))
    solver.parents.resize(len(world.bodies.rows))
    for number in solver.stalled:
        contact = world.contacts.current[number]
        for index in (contact.row, contact.other_row):
            knot, solver.parents[index] = solver.knots[index], index
            knot.centre = knot.velocity = ZERO
            knot.mass = knot.inertia = knot.angular_momentum = 0.0
            knot.listed, knot.is_due, knot.turns, knot.elastic = False, False, True, True
    for number in solver.stalled:
        contact = world.contacts.current[number]
        join(solver.parents, contact.row, contact.other_row)
    for number in solver.stalled:
        contact = world.contacts.current[number]
        knot, bounce = _knot_of(world, contact.row), contact_material(world, contact).bounce
        last = last_flags(world, contact) * (bounce >= DULL)
        knot.is_due, knot.elastic = (
            knot.is_due or last & STALLED != 0,
            knot.elastic and bounce >= 1.0,
        )
        if last & (HELD | STALLED) == HELD:
            flag_contact(contact, STALLED)
        _add_body(world, contact.row)
        _add_body(world, contact.other_row)


@inline
def _add_turning(world: World, index: int, knot: Knot) -> None:
    row, arm = row_of(world, index), pivot_of(world, index) - knot.centre
    inertia = 1.0 / inverse_inertia_of(world, index)
    knot.inertia += inertia + row.mass * dot(arm, arm)
    knot.angular_momentum += inertia * detail_of(world, index).spin
    knot.angular_momentum += row.mass * cross(arm, row.velocity - knot.velocity)


@inline
def _free(world: World, index: int, knot: Knot) -> None:
    row, arm, share = row_of(world, index), pivot_of(world, index) - knot.centre, 1.0 + knot.elastic
    spin, own = (
        knot.angular_momentum / knot.inertia if knot.turns else 0.0,
        detail_of(world, index).spin,
    )
    note_held(world, index)
    row.velocity += (knot.velocity + perpendicular(arm) * spin - row.velocity) * share
    if flags_of(world, index) & ROTATES:
        set_spin(world, index, own + (spin - own) * share)


@kernel
def end_rattles(world: World) -> None:
    """Once the pairs that were held are listed."""
    solver, contacts = world.solver, world.contacts.current
    solver.stalled.clear()
    for number in solver.stopped:
        if _is_stalled(world, contacts[number]):
            solver.stalled.append(number)
    if len(solver.stalled):
        _find_knots(world)
        for index in solver.found:
            if _knot_of(world, index).turns:
                _add_turning(world, index, _knot_of(world, index))
        for index in solver.found:
            if _knot_of(world, index).is_due:
                _free(world, index, _knot_of(world, index))
