"""Tells whether one part of a family stands between a hit box's wielder and another part."""

from ..base.decorators import kernel
from ..base.memory import Vec
from ..base.vectors import ZERO, is_zero
from ..geometry.pieces import holds
from ..geometry.placement import drop_line, place_line, probe_shape
from ..geometry.separation import separation
from ..state.parts import frame_of, root_of, surface_of
from ..state.rows import row_of
from ..state.world import World


@kernel
def shields(world: World, part: int, source: int, point: Vec) -> bool:
    """Whether the way back from a hit's point leads through a part that doesn't hold that point.

    That way is the one from the part's root to the source's, so a head never shields a chest from
    a blow that comes from the side.
    """
    probe, (position, turn, _) = world.probe, frame_of(world, part)
    wielder, bearer = root_of(world, source), root_of(world, part)
    back = row_of(world, wielder).position - row_of(world, bearer).position
    if wielder == source or is_zero(back):
        return False
    probe_shape(probe, surface_of(world, part), position, turn)
    start, is_crossed, is_held = point - position, False, False
    line = place_line(probe, start, start + back)
    for piece in probe.own:
        is_crossed |= separation(probe, line, piece, 0, ZERO, 0.0).depth > probe.flat
        is_held |= holds(probe, piece, start, probe.flat)
    drop_line(probe)
    return is_crossed and not is_held
