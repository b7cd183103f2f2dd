"""Finds the true normal of a hit in which a sharp tip has met a corner exactly.

The faces on both sides of either corner then tie. Beside a seam, most of them lead into the next
piece. Games place things on grids, so a tip often lands exactly on the join of two tiles.
"""

from ..base.decorators import kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import dot, perpendicular, unit
from ..geometry.pieces import leading_span
from ..state.bodies import TERRAIN
from ..state.probe import PlacedPiece, Probe
from ..state.rows import flags_of
from ..state.search import SweepHit
from ..state.world import World
from .depenetration import is_free
from .filter import TWO_WAY, Filter, with_only, with_options, with_roles
from .neighbourhood import forget_neighbourhood, gather_near


@kernel
def is_tip_to_tip(probe: Probe, a: PlacedPiece, b: PlacedPiece, shift: Vec, normal: Vec) -> bool:
    """Whether two sharp pieces that touch along a normal do so only at a corner of each."""
    if a.radius + b.radius > 0.0 or a.count < 2:
        return False
    tangent = perpendicular(normal)
    least_a, most_a = leading_span(probe, a, -normal, tangent)
    least_b, most_b = leading_span(probe, b, normal, tangent)
    offset = dot(shift, tangent)
    return min(most_a + offset - least_b, most_b - least_a - offset) <= probe.flat


@kernel
def _slides_free(world: World, at: Vec, press: Vec, normal: Vec) -> bool:
    """Whether a surface with that normal would turn a press aside, and into nothing else."""
    return is_free(world, at + press + normal * (world.probe.flat - dot(press, normal)))


@kernel
def settle_tie(world: World, filter: Filter, hit: SweepHit, at: Vec, way: Vec) -> None:
    """Unless the probe can slide along the hit's face, take the shortest way out of a press.

    It touches at the shift `at`, and was going `way`.
    """
    probe, press, least = world.probe, unit(way) * world.probe.press, FAR
    is_terrain = flags_of(world, hit.row) & TERRAIN != 0
    filter = with_roles(filter, TERRAIN, 0) if is_terrain else with_only(filter, hit.row)
    is_whole = gather_near(world, with_options(filter, TWO_WAY), at)
    if is_whole and not _slides_free(world, at, press, hit.normal):
        for pair in world.neighbourhood.pairs:
            for piece, sign in ((probe.others[pair.other], 1.0), (probe.own[pair.own], -1.0)):
                for number in range(piece.first, piece.first + piece.count):
                    normal = probe.vertices[number].normal * sign
                    depth = -dot(press, normal)
                    if 0.0 < depth < least and _slides_free(world, at, press, normal):
                        hit.normal, least = normal, depth
    forget_neighbourhood(world)
