"""Sweeps a slow plain body after all, if its move has cut a corner of the terrain.

A box that has slid further into a kerb than the kerb is high is nearest to the kerb's top. It would
climb the kerb or be stopped by it, according to where the step happened to end. A ball that has
sunk into a peg or a corner has a later normal than that of its hit.
"""

from ..base.decorators import inline, kernel
from ..base.vectors import ZERO, length
from ..contacts.materials import gentle_speed
from ..contacts.records import has_clipped
from ..contacts.terrain import collide_at_impact
from ..geometry.placement import probe_body
from ..search.neighbourhood import gather_near
from ..search.squeeze import depenetrate
from ..state.bodies import DYNAMIC, RIGID, TERRAIN, WALKS
from ..state.rows import move_of, row_of
from ..state.world import World
from .slide import TO_HIT, move_and_slide
from .starting import plan_filter


@kernel
def _retrace(world: World, index: int, first: int) -> None:
    """One that began in the terrain, or that is crushed, keeps the shortest way out."""
    filter, move = plan_filter(world, index, TERRAIN, TERRAIN, 0, -1), move_of(world, index)
    dt = world.step.dt
    probe_body(world, index, row_of(world, index).position - move)
    if gather_near(world, filter, ZERO):
        free, crushed = depenetrate(world, filter)
        if length(free) <= world.probe.margin and not crushed:
            slid = move_and_slide(world, filter, free, move / dt, dt, TO_HIT)
            if slid.stopped and slid.pinch == 0.0:
                collide_at_impact(world, index, move - slid.at, first)


@inline
def sweep_if_clipped(world: World, index: int, first: int) -> None:
    """Its contacts with terrain are the fresh ones from `first` on."""
    row, fresh, step = row_of(world, index), world.contacts.fresh, world.step
    is_plain = row.flags & (DYNAMIC | RIGID | WALKS) == DYNAMIC
    for number in range(first, len(fresh) if is_plain and step.moved and step.responding else 0):
        hits_curve = world.contacts.on_curve and fresh[number].speed > gentle_speed(world, index)
        if step.dt and (hits_curve or has_clipped(fresh[number], row.shape.margin, step.dt)):
            _retrace(world, index, first)
            return
