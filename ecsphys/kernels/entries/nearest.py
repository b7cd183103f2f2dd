"""Finds what is nearest to a point, by searches of a radius that doubles."""

from ..base.decorators import entry, kernel
from ..base.limits import FAR, MAX_PIECES_MET
from ..base.memory import Vec
from ..base.tolerances import TYPICAL_SIZE
from ..base.vectors import ZERO
from ..geometry.placement import place_point
from ..geometry.separation import INEXACT, separation
from ..geometry.tiles import named_cell
from ..search.filter import TWO_WAY, Filter, with_options
from ..search.neighbourhood import gather_part, list_nearby, start_gathering
from ..state.fault import TOO_MANY_TILES, report_fault
from ..state.output import CastResult
from ..state.parts import end_of_part
from ..state.rows import entity_of, row_of
from ..state.shapes import NO_TILE, TILES, ShapeRecord
from ..state.world import World
from .queries import start_query


@kernel
def _measure(
    world: World, filter: Filter, index: int, first: int, radius: float, result: CastResult
) -> None:
    """Its distance is FAR if no part of the row is within the radius."""
    probe, result.distance = world.probe, FAR
    start_gathering(world, ZERO, radius + world.probe.flat)
    if not gather_part(world, filter, index, first, MAX_PIECES_MET):
        report_fault(world.fault, TOO_MANY_TILES, entity_of(world, index))
        return
    point, least = place_point(probe, ZERO), radius + world.probe.flat
    for piece in probe.others:
        depth, normal, arc_radius = separation(probe, point, piece, 0, ZERO, FAR)
        gap = point.radius - depth
        if gap < least and (arc_radius != INEXACT or gap <= 0.0):
            least, result.distance, result.normal = gap, max(gap, 0.0), normal
            result.point, result.column, result.tile_row = (
                probe.origin - normal * result.distance,
                NO_TILE,
                NO_TILE,
            )
            if piece.column != NO_TILE:
                tilemap = row_of(world, index).shape
                result.column, result.tile_row = named_cell(
                    world, tilemap, piece.column, piece.tile_row
                )


@kernel
def _add_if_within(world: World, filter: Filter, index: int, first: int, radius: float) -> None:
    """A map has a search of its own, so that only the tiles round its nearest are looked at."""
    casts, shape = world.output.casts, row_of(world, index).shape
    result, reach = casts.push(), min(shape.tile_size, radius) if shape.kind == TILES else radius
    result.entity = entity_of(world, shape.pieces[first].part if shape.has_parts else index)
    _measure(world, filter, index, first, reach, result)
    while result.distance == FAR and reach < radius and not world.fault.kind:
        reach = min(2.0 * reach, radius)
        _measure(world, filter, index, first, reach, result)
    if result.distance == FAR:
        casts.resize(len(casts) - 1)


@entry
def find_nearest(
    world: World,
    point: ShapeRecord,
    x: float,
    y: float,
    most: float,
    count: int,
    mask: int,
    sensors: bool,
) -> None:
    """Put at least the nearest `count` within `most` in `output.casts`, in no order."""
    filter = with_options(start_query(world, point, Vec(x, y), 0.0, mask, sensors), TWO_WAY)
    radius = TYPICAL_SIZE
    for level in world.grid.live:
        radius = min(radius, level.size)
    while True:
        radius = min(radius, most)
        world.output.casts.clear()
        list_nearby(world, filter, ZERO, radius + world.probe.flat)
        for item in world.neighbourhood.rows.items:
            shape, first = row_of(world, item.index).shape, 0
            while first == 0 or first < len(shape.pieces):
                _add_if_within(world, filter, item.index, first, radius)
                first = max(end_of_part(shape, first), 1)
        if len(world.output.casts) >= count or radius >= most or world.fault.kind:
            return
        radius *= 2.0
