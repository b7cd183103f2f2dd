"""Casts and overlap tests for the game, and `collide`."""

from ..base.decorators import entry, inline, kernel
from ..base.elementary import heading
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.tolerances import ROUNDING
from ..base.vectors import UP, ZERO, is_zero, length, unit
from ..broad.update import refresh_grid
from ..dynamics.bodies import pose_row
from ..geometry.pieces import nearest_cores, witness
from ..geometry.placement import clear_others, move_origin, place_row, probe_shape
from ..geometry.separation import separation
from ..geometry.tiles import named_cell
from ..search.depenetration import find_way_out
from ..search.filter import DROPPING, STRICT, TWO_WAY, Filter, pair_filter, with_options, with_roles
from ..search.neighbourhood import (
    FIRST_OVERLAP,
    deepest_pair,
    gather_near,
    gather_part,
    list_nearby,
    start_gathering,
)
from ..search.sweep import sweep
from ..state.bodies import SENSOR, SOLIDS
from ..state.fault import TOO_MANY_TILES, report_fault
from ..state.grid import MOVED
from ..state.output import CastResult
from ..state.parts import end_of_part
from ..state.rows import entity_of, row_of
from ..state.search import SweepHit
from ..state.shapes import NO_TILE, ShapeRecord
from ..state.world import World

_UNTURNED = Vec(1.0, 0.0)


@inline
def start_query(
    world: World, shape: ShapeRecord, origin: Vec, angle: float, mask: int, sensors: bool
) -> Filter:
    refresh_grid(world, MOVED)
    probe_shape(world.probe, shape, origin, heading(angle) if angle else _UNTURNED)
    roles = SOLIDS | SENSOR if sensors else SOLIDS
    return Filter(roles, roles, mask, STRICT, -1, -1, 0.0, 0.0)


@inline
def _cast(world: World, filter: Filter, delta: Vec) -> int:
    """A cast of no length has no side to come from, so one-way shapes count as plain ones."""
    return sweep(world, with_options(filter, TWO_WAY if is_zero(delta) else 0), ZERO, delta, 0.0)


@kernel
def _tell(world: World, result: CastResult, hit: SweepHit, delta: Vec) -> None:
    probe = world.probe
    result.entity, result.distance = entity_of(world, hit.part), hit.fraction * length(delta)
    result.point = probe.origin + (delta * hit.fraction if probe.is_ray else hit.point)
    result.normal, result.column, result.tile_row = hit.normal, NO_TILE, NO_TILE
    if hit.column != NO_TILE:
        tilemap = row_of(world, hit.row).shape
        result.column, result.tile_row = named_cell(world, tilemap, hit.column, hit.tile_row)


@entry
def cast_first(
    world: World,
    shape: ShapeRecord,
    x: float,
    y: float,
    angle: float,
    to_x: float,
    to_y: float,
    mask: int,
    sensors: bool,
) -> tuple[int, float, float, float, float, float, int, int]:
    """The fields of the first `CastResult` on the way, with entity -1 for none."""
    delta = Vec(to_x - x, to_y - y)
    stop = _cast(world, start_query(world, shape, Vec(x, y), angle, mask, sensors), delta)
    if stop < 0 or world.fault.kind:
        return -1, 0.0, 0.0, 0.0, 0.0, 0.0, 0, 0
    world.output.casts.resize(1)
    hit = world.output.casts[0]
    _tell(world, hit, world.sweep.hits[stop], delta)
    point, normal = hit.point, hit.normal
    return hit.entity, hit.distance, point.x, point.y, normal.x, normal.y, hit.column, hit.tile_row


@entry
def cast_rays(
    world: World, shape: ShapeRecord, angle: float, mask: int, sensors: bool, every: bool
) -> None:
    """Cast along the lent rays. Each first hit goes in `output.rays`, or `every` hit in `casts`."""
    inputs, output = world.inputs, world.output
    filter = start_query(world, shape, ZERO, angle, mask, sensors)
    filter = with_roles(filter, filter.roles, 0 if every else filter.blocking)
    output.casts.clear()
    for number in range(len(inputs.ray_starts)):
        move_origin(world.probe, inputs.ray_starts[number], shape.margin)
        delta = inputs.ray_ends[number] - world.probe.origin
        stop = _cast(world, filter, delta)
        if every:
            for hit in world.sweep.hits:
                _tell(world, output.casts.push(), hit, delta)
        elif stop >= 0:
            _tell(world, output.rays[number], world.sweep.hits[stop], delta)
        else:
            miss = output.rays[number]
            miss.entity, miss.distance, miss.normal = -1, length(delta), ZERO
            miss.point, miss.column, miss.tile_row = inputs.ray_ends[number], NO_TILE, NO_TILE


@entry
def find_overlapping(
    world: World,
    shape: ShapeRecord,
    x: float,
    y: float,
    angle: float,
    mask: int,
    sensors: bool,
    one_way: bool,
) -> None:
    """List in `output.entities` what a shape overlaps or a point lies in or on."""
    probe, near = world.probe, world.neighbourhood
    filter = with_options(
        start_query(world, shape, Vec(x, y), angle, mask, sensors), TWO_WAY if one_way else DROPPING
    )
    margin = ROUNDING * probe.tolerance if probe.is_ray else 0.0
    list_nearby(world, filter, ZERO, world.probe.flat)
    world.output.entities.clear()
    for item in near.rows.items:
        other, first = row_of(world, item.index).shape, 0
        while first == 0 or first < len(other.pieces):
            start_gathering(world, ZERO, margin)
            complete = gather_part(world, filter, item.index, first, FIRST_OVERLAP)
            if not complete and len(near.pairs) == 0:
                report_fault(world.fault, TOO_MANY_TILES, item.key)
            elif not complete or (probe.is_ray and deepest_pair(world)[0] >= -margin):
                part = other.pieces[first].part if other.has_parts else item.index
                world.output.entities.append(entity_of(world, part))
            first = max(end_of_part(other, first), 1)


@entry
def collide_shapes(
    world: World,
    a: ShapeRecord,
    x: float,
    y: float,
    angle: float,
    b: ShapeRecord,
    b_x: float,
    b_y: float,
    b_angle: float,
) -> tuple[float, float, float, float, float]:
    """The depth, normal and point of the shortest move that frees a from b. Depth 0 if it is free.

    The world must have one row, which becomes b.
    """
    probe, filter = world.probe, pair_filter(0, TWO_WAY)
    pose_row(world, 0, b, Vec(b_x, b_y), b_angle)
    probe_shape(probe, a, Vec(x, y), heading(angle))
    gather_near(world, filter, ZERO)
    depth, which = deepest_pair(world)
    if depth <= probe.tolerance:
        return 0.0, 0.0, 0.0, 0.0, 0.0
    pair = world.neighbourhood.pairs[which]
    own, other, normal = probe.own[pair.own], probe.others[pair.other], pair.normal
    point = witness(probe, own, other, ZERO, normal, 0.0) - normal * (0.5 * depth)
    if len(a.pieces) > 1 or len(b.pieces) > 1:
        shift = find_way_out(world, filter, FAR)[1]
        depth, normal = length(shift), unit(shift)
    return depth, normal.x, normal.y, x + point.x, y + point.y


@entry
def measure_gap(
    world: World,
    a: ShapeRecord,
    x: float,
    y: float,
    angle: float,
    b: ShapeRecord,
    b_x: float,
    b_y: float,
    b_angle: float,
) -> tuple[float, float, float, float, float]:
    """For two shapes that don't overlap: the gap, its normal from b to a, and b's nearest point.

    The world must have one row, which becomes b.
    """
    probe, turn, at = world.probe, heading(b_angle), Vec(b_x - x, b_y - y)
    pose_row(world, 0, b, Vec(b_x, b_y), b_angle)
    probe_shape(probe, a, Vec(x, y), heading(angle))
    clear_others(probe)
    place_row(
        world,
        0,
        0,
        at,
        turn,
        ZERO,
        ZERO,
        2.0 * (length(at) + length(b.centre) + length(b.half) + length(a.centre)),
    )
    least, normal, point = FAR, UP, ZERO
    for other in probe.others:
        for own in probe.own:
            on_own, on_other = nearest_cores(probe, own, other)
            gap = length(on_own - on_other) - own.radius - other.radius
            if gap < least:
                least, normal = gap, unit(on_own - on_other)
                if length(on_own - on_other) <= probe.flat:
                    normal = separation(probe, own, other, 0, ZERO, FAR).normal
                point = on_other + normal * other.radius
    return max(least, 0.0), normal.x, normal.y, x + point.x, y + point.y
