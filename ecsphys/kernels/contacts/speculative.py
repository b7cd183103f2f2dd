"""The surfaces that a body could turn into, though no straight move would bring it there.

A plank that leans from a floor to a ledge is freed by one of the two and hovers over the other.
Without both as contacts, it would rock from one to the other in every step.
"""

from ..base.decorators import inline, kernel
from ..base.limits import MAX_PIECES_MET
from ..base.memory import Table, Vec
from ..base.tolerances import MANIFOLD_MARGIN
from ..base.vectors import dot, perpendicular
from ..geometry.pieces import faces_inward, holds, witness
from ..geometry.separation import INEXACT
from ..search.filter import Filter
from ..search.neighbourhood import gather
from ..state.bodies import ROTATES
from ..state.contacts import NEAR, SOLID
from ..state.probe import PlacedPiece, Probe
from ..state.rows import flags_of, row_of
from ..state.world import World
from .records import add_probe_contact

CONE_REACH, CONE_LIFT = 0.05, 5e-5
"""How far beside a point, and above its tangent, to look for a neighbour that buries a normal."""


@inline
def turns_into_things(world: World, index: int) -> bool:
    return (
        index >= 0
        and flags_of(world, index) & ROTATES != 0
        and row_of(world, index).shape.swing > 0.0
    )


@kernel
def _is_union_normal(
    probe: Probe, pieces: Table[PlacedPiece], own: int, point: Vec, normal: Vec
) -> bool:
    """Whether no other piece rises over the tangent beside a point, as one does at a seam."""
    above, along = point + normal * CONE_LIFT, perpendicular(normal) * CONE_REACH
    for number in range(len(pieces)):
        piece = pieces[number]
        if number != own and (
            holds(probe, piece, above + along, 0.0) or holds(probe, piece, above - along, 0.0)
        ):
            return False
    return True


@kernel
def add_speculative(world: World, filter: Filter, shift: Vec) -> None:
    """`shift` frees the probe."""
    probe, margin = world.probe, MANIFOLD_MARGIN * row_of(world, world.probe.row).shape.scale
    if not gather(world, filter, shift, margin, MAX_PIECES_MET):
        return
    for pair in world.neighbourhood.pairs:
        a, b, normal = probe.own[pair.own], probe.others[pair.other], pair.normal
        if not -margin <= pair.depth < -probe.tolerance or pair.arc_radius == INEXACT:
            continue
        theirs = witness(probe, a, b, shift, normal, pair.arc_radius)
        ours = theirs - shift - normal * pair.depth
        if faces_inward(probe, b, normal) or not (
            _is_union_normal(probe, probe.others, pair.other, theirs, normal)
            and _is_union_normal(probe, probe.own, pair.own, ours, -normal)
        ):
            continue
        overlap = dot(normal, shift) + pair.depth
        middle = theirs - normal * (0.5 * overlap)
        contact = add_probe_contact(
            world, b.row, b.column, b.tile_row, normal, middle, overlap, SOLID | NEAR
        )
        contact.arc_radius = pair.arc_radius
