"""Follows the true path of a body that whirls on a joint, which holding takes to be straight.

That line may cut through a body that the whirling one has gone round.
"""

from ..base.decorators import kernel
from ..base.memory import Vec
from ..base.tolerances import SLOW_SHARE
from ..base.vectors import ZERO, length
from ..rigid.joints.trails import footprint_of
from ..search.meeting import gather_back
from ..search.neighbourhood import deepest_pair
from ..state.bodies import JOINTED, WALKS
from ..state.rows import flags_of, move_of, row_of, turned_by
from ..state.world import World
from .rewinding import group_of
from .strays import stray_of

THICKNESS = 2.0 / SLOW_SHARE
"""Of a body, in slow moves."""


@kernel
def _left_after(world: World, index: int, done: int) -> tuple[Vec, float]:
    """The move and the turn that a body made after some substeps."""
    rigid = world.rigid
    if group_of(world, index) < 0:
        left = 1.0 - done / rigid.substeps
        return move_of(world, index) * left, turned_by(world, index) * left
    kept, body = stray_of(world, index).substeps, rigid.slots[index]
    then, now = footprint_of(world, body, min(done, kept)), footprint_of(world, body, kept)
    return now.shift - then.shift, now.turn - then.turn


@kernel
def _whirls(world: World, index: int) -> bool:
    """Whether its trail is ever more than a slow move from the straight line."""
    if not flags_of(world, index) & JOINTED or group_of(world, index) < 0:
        return False
    substeps, aside = world.rigid.substeps, 0.0
    for done in range(1, substeps):
        straight = move_of(world, index) * (1.0 - done / substeps)
        aside = max(aside, length(_left_after(world, index, done)[0] - straight))
    return aside > row_of(world, index).shape.slow_move


@kernel
def whirls_clear(world: World, a: int, b: int, allowed: float) -> bool:
    """Whether one of two bodies whirls, and no substep took them deeper than that, or through."""
    walks = (flags_of(world, a) | flags_of(world, b)) & WALKS  # a character leaves no true trail
    if walks or not (_whirls(world, a) or _whirls(world, b)):
        return False
    first, second, before = row_of(world, a).shape, row_of(world, b).shape, ZERO
    for done in range(world.rigid.substeps + 1):
        (own, own_turn), (other, other_turn) = (
            _left_after(world, a, done),
            _left_after(world, b, done),
        )
        gather_back(world, a, b, own - other, Vec(own_turn, other_turn), 0.0)
        stride, before = length(own - other - before) * (done > 0), own - other
        if deepest_pair(world)[0] > allowed or stride > 0.5 * THICKNESS * (
            first.slow_move + second.slow_move
        ):
            return False
    return True
