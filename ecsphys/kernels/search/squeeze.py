"""Frees a body from terrain, and tells when kinematic bodies leave it no way out."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import GATHER_MARGIN, SQUEEZE_DEPTHS, SQUEEZE_SHARE
from ..base.vectors import ZERO, dot, length
from ..state.bodies import KINEMATIC, STATIC
from ..state.rows import flags_of, row_of
from ..state.world import World
from .depenetration import find_way_out
from .filter import Filter, after_crush, with_roles
from .neighbourhood import deepest_pair, gather_near
from .sweep import sweep


@inline
def _squeezes_out(world: World, filter: Filter, deepest: float) -> tuple[bool, Vec]:
    """The way out from among kinematic bodies, if one is near and leads through no wall."""
    found, shift = find_way_out(world, filter, SQUEEZE_DEPTHS * deepest + GATHER_MARGIN)
    allowed = SQUEEZE_SHARE * row_of(world, world.probe.row).shape.slow_move
    if not found or length(shift) <= allowed:
        return found, shift
    stop = sweep(world, with_roles(filter, STATIC, STATIC), ZERO, shift, 0.0)
    if stop < 0:
        return True, shift
    wall = world.sweep.hits[stop]
    return -dot(wall.normal, shift) * (1.0 - wall.fraction) <= allowed, shift


@kernel
def depenetrate(world: World, filter: Filter) -> tuple[Vec, bool]:
    """The move that frees the probe from what is gathered, and whether it is being crushed.

    A crushed body is freed from the static shapes alone.
    """
    deepest, driven = deepest_pair(world)[0], False
    if deepest <= world.probe.tolerance:
        return ZERO, False
    for piece in world.probe.others:
        driven |= flags_of(world, piece.row) & filter.roles & KINEMATIC != 0
    if driven:
        found, shift = _squeezes_out(world, filter, deepest)
        if found:
            return shift, False
        gather_near(world, after_crush(filter, True), ZERO)
    found, shift = find_way_out(world, after_crush(filter, driven), FAR)
    return shift if found else ZERO, driven
