"""Eases apart the bodies that holding keeps deep in each other.

Holding takes back a body's whole move, and with it what the solvers did to part an overlap. A crowd
that a game steers into a wall is held in every step, so it would stay as deep as it ever got.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.tolerances import LODGED
from ..base.vectors import ZERO, is_zero
from ..contacts.twins import last_flags
from ..search.meeting import overlap_at_end
from ..state.bodies import FIRM
from ..state.contacts import HELD, ContactRecord
from ..state.rows import row_of, slow_move_between
from ..state.world import World
from .strays import move_stray

EASING = 0.25
"""The share of their overlap by which each of two gives way in a step, whatever their masses."""


@inline
def _easing(world: World, contact: ContactRecord) -> Vec:
    """Of its first body."""
    a, b = row_of(world, contact.row), row_of(world, contact.other_row)
    if (a.flags | b.flags) & FIRM or not last_flags(world, contact) & HELD:
        return ZERO
    depth, normal = overlap_at_end(world, contact.row, contact.other_row)
    slow = slow_move_between(a, b)
    return normal * (EASING * min(depth, slow)) if depth > LODGED * slow else ZERO


@kernel
def ease_lodged_pairs(world: World) -> None:
    """Once the pairs that were held are listed. All moves are worked out before any is made."""
    moves, listed = world.solver.responses, world.solver.stopped
    moves.clear()
    for number in listed:
        moves.append(_easing(world, world.contacts.current[number]))
    for place in range(len(listed)):
        if not is_zero(moves[place]):
            contact = world.contacts.current[listed[place]]
            move_stray(world, contact.row, moves[place], 0.0)
            move_stray(world, contact.other_row, -moves[place], 0.0)
