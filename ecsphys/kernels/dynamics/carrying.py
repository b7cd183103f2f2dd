"""Puts children where their roots are."""

from ..base.decorators import kernel
from ..base.vectors import length, perpendicular
from ..state.bodies import ASLEEP, FOLLOWS, PART
from ..state.parts import frame_of
from ..state.rows import detail_of, flags_of, pivot_of, row_of, swing_radius
from ..state.world import World


@kernel
def carry(world: World, index: int) -> None:
    """One that is a mover of its own also gets the velocity of its point of the root."""
    row, detail, kin = row_of(world, index), detail_of(world, index), world.families.kin[index]
    position, turn, angle = frame_of(world, index)
    if row.flags & FOLLOWS:
        away = length(position - row.position) + length(turn - detail.turn) * swing_radius(
            row.shape
        )
        kin.strayed |= away > row.shape.margin
        detail.spin = detail_of(world, kin.root).spin
        arm = position - pivot_of(world, kin.root)
        row.velocity = row_of(world, kin.root).velocity + perpendicular(arm) * detail.spin
    row.position, detail.turn, detail.angle = position, turn, angle


@kernel
def carry_children(world: World, moving: bool) -> None:
    """If they are `moving`, this is the step's motion, from which they have yet to stray."""
    for index in world.families.carried:
        root = world.families.kin[index].root
        if not (flags_of(world, index) & PART and flags_of(world, root) & ASLEEP):
            carry(world, index)
            world.families.kin[index].strayed &= not moving
