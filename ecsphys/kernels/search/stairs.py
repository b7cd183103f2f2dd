"""Tells a flight of stairs from a wall, for a character too round to touch one stair at a time."""

from ..base.decorators import kernel
from ..base.limits import FAR, MAX_PIECE_PAIRS, MAX_SLIDES
from ..base.memory import Vec
from ..base.vectors import ZERO, dot, length, perpendicular
from ..geometry.cast import Cast, cast
from ..geometry.placement import place_point
from ..state.world import World
from .filter import Filter
from .neighbourhood import gather


@kernel
def _cast_point(world: World, start: Vec, delta: Vec) -> Cast:
    """The first of the gathered pieces on a line."""
    probe, first = world.probe, Cast(FAR, FAR, 0.0, ZERO, 0.0, False)
    point = place_point(probe, start)
    for piece in probe.others:
        found = cast(probe, point, piece, ZERO, delta, 1.0, True)
        first = found if found.order < first.order else first
    return first


@kernel
def is_atop_stairs(world: World, filter: Filter, at: Vec, edge: Vec, height: float) -> bool:
    """Whether stairs of at most `height` lead down from an edge to the feet of the probe at `at`.

    It looks down past the edge for a tread, then from under the probe for that tread's own edge.
    """
    probe, up = world.probe, world.probe.up
    if not gather(world, filter, at, length(probe.high - probe.low), MAX_PIECE_PAIRS):
        return False
    middle, level = at + (probe.low + probe.high) * 0.5, perpendicular(up)
    back = level if dot(middle - edge, level) > 0.0 else -level
    for _ in range(MAX_SLIDES):
        if dot(edge - at, up) - probe.feet <= height + probe.flat:
            return True
        beside, drop = edge + back * probe.press, up * -(height + 2.0 * probe.press)
        tread = _cast_point(world, beside, drop)
        if tread.order > 1.0 or tread.inside or dot(tread.normal, up) < probe.floor_cosine:
            return False
        edge = beside + drop * tread.fraction
        reach = back * dot(middle - edge, back)
        riser = _cast_point(world, edge + reach - up * probe.press, -reach)
        if riser.order <= 1.0 and not riser.inside:
            edge += reach * (1.0 - riser.fraction)
    return False
