"""Frees a body from terrain, and tells when kinematic bodies leave it no way out."""

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MAX_COORDINATE, MAX_PIECE_PAIRS
from ..base.memory import Vec
from ..base.tolerances import GATHER_MARGINS, SQUEEZE_SHARE
from ..base.vectors import ZERO, boxes_meet, dot, length, unit
from ..geometry.cast import cast
from ..geometry.pieces import faces_inward, holds
from ..geometry.placement import set_tolerance
from ..geometry.separation import INEXACT
from ..state.bodies import KINEMATIC, RIGID, STATIC, WALKS
from ..state.rows import flags_of, row_of, slop_of
from ..state.world import World
from .depenetration import find_way_out, march
from .filter import Filter, without_kinematic
from .neighbourhood import deepest_pair, gather, gather_near, list_nearby

SQUEEZE_DEPTHS = 4.0
"""The longest way out from under a kinematic body, as a multiple of the overlap."""

SQUEEZE_ASIDE = 1.25
"""A body that is only clipped may also go this many slow moves aside: half its thickness."""

SNUG_GAIN = 4.0
"""A body is left within its slop of terrain only if that shortens its way out by so many slops."""


@inline
def _meets_several(world: World) -> bool:
    """It takes two to pinch a body."""
    others = world.probe.others
    return len(others) > 0 and others[0].row != others[len(others) - 1].row


@kernel
def _crosses_solid(world: World, filter: Filter, start: Vec, end: Vec, allowed: float) -> bool:
    """Whether a move goes more than `allowed` into any face, even one that it starts behind."""
    probe, delta = world.probe, end - start
    if not gather(world, filter, start, length(delta), MAX_PIECE_PAIRS):
        return True
    for number in range(len(world.neighbourhood.pairs) if _meets_several(world) else 0):
        pair = world.neighbourhood.pairs[number]
        other = probe.others[pair.other]
        found = cast(probe, probe.own[pair.own], other, start, delta, 1.0, False)
        if found.order > 1.0 or found.arc_radius == INEXACT:
            continue
        inward = -dot(found.normal, delta) * (1.0 - found.fraction)
        if inward > allowed and not faces_inward(probe, other, found.normal):
            return True
    return False


@inline
def _leave_statics(world: World, filter: Filter) -> Vec:
    """No unswept move takes a body half way into a static shape, so the near side is its own."""
    gather_near(world, without_kinematic(filter), ZERO)
    found, shift = find_way_out(world, without_kinematic(filter), FAR)
    return shift if found else ZERO


@inline
def _is_wedged(world: World, filter: Filter, shift: Vec, deepest: float) -> bool:
    """Whether the probe is a character that has no room where it is, though its middle is free."""
    probe, shape = world.probe, row_of(world, world.probe.row).shape
    most = max(
        SQUEEZE_DEPTHS * deepest + GATHER_MARGINS * shape.margin, SQUEEZE_ASIDE * shape.slow_move
    )
    most = min(most, deepest + 2.0 * SQUEEZE_ASIDE * shape.slow_move)
    if not flags_of(world, probe.row) & WALKS or length(shift) <= most:
        return False
    gather_near(world, filter, ZERO)
    for piece in probe.others:
        if holds(probe, piece, (probe.low + probe.high) * 0.5, probe.flat):
            return False
    return True


@inline
def _drops_off_map(world: World, filter: Filter, shift: Vec) -> bool:
    """Whether a long way out leads down through the border of a pixel map that buries the probe."""
    probe, size = world.probe, world.probe.high - world.probe.low
    if length(shift) <= min(size.x, size.y) or dot(shift, world.settings.gravity) <= 0.0:
        return False
    list_nearby(world, filter, ZERO, 0.0)
    for item in world.neighbourhood.rows.items:
        row = row_of(world, item.index)
        at = probe.origin + (probe.low + probe.high) * 0.5 + shift - row.position
        if row.shape.pixel_size and not boxes_meet(at, at, ZERO, row.shape.half * 2.0):
            return True
    return False


@kernel
def _snug_way_out(world: World, filter: Filter, shift: Vec, deepest: float) -> Vec:
    """A far shorter one that leaves a soft body within its slop, if there is one. Else the same.

    A box that just fits a shaft is free nowhere in it, once it has turned by a hair.
    """
    probe, slop = world.probe, slop_of(row_of(world, world.probe.row).shape)
    limit, tolerance = length(shift) - SNUG_GAIN * slop, probe.tolerance
    if limit <= deepest or not flags_of(world, probe.row) & RIGID:
        return shift
    gather_near(world, filter, ZERO)
    set_tolerance(probe, slop)
    found, snug = find_way_out(world, filter, limit)
    set_tolerance(probe, tolerance)
    return snug if found else shift


@kernel
def depenetrate(world: World, filter: Filter) -> tuple[Vec, bool]:
    """The move that frees the probe from what is gathered, and whether it is being crushed.

    Among kinematic bodies, the way out must be short and lead through nothing. A body that has
    none is crushed, and is freed from the static shapes alone. A character that has outgrown its
    room is crushed too, and stays.
    """
    deepest, driven = deepest_pair(world)[0], False
    if deepest <= world.probe.tolerance:
        return ZERO, False
    for piece in world.probe.others:
        driven |= flags_of(world, piece.row) & filter.roles & KINEMATIC != 0
    if not driven:
        found, shift = find_way_out(world, filter, FAR)
        if found and _drops_off_map(world, filter, shift):
            return march(world, filter, MAX_COORDINATE, unit(-world.settings.gravity))[1], False
        if found and filter.roles & STATIC and _is_wedged(world, filter, shift, deepest):
            return ZERO, True
        shift = _snug_way_out(world, filter, shift, deepest) if found else shift
        allowed = SQUEEZE_SHARE * row_of(world, world.probe.row).shape.slow_move
        if not found or not filter.roles & KINEMATIC or length(shift) <= deepest + allowed:
            return shift if found else ZERO, False
    shape = row_of(world, world.probe.row).shape
    allowed, aside = SQUEEZE_SHARE * shape.slow_move, SQUEEZE_ASIDE * shape.slow_move
    limit = max(SQUEEZE_DEPTHS * deepest + GATHER_MARGINS * shape.margin, aside) if driven else FAR
    if not driven:
        gather_near(world, filter, ZERO)
    found, shift = find_way_out(world, filter, limit)
    if found and length(shift) <= allowed:
        return shift, False
    outside = _leave_statics(world, filter)
    if found and (
        length(shift - outside) <= allowed
        or not _crosses_solid(world, filter, outside, shift, allowed)
    ):
        return shift, False
    return outside, True
