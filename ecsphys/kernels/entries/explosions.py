"""Works out what an explosion does to each body near it."""

from ..base.decorators import entry, inline, kernel
from ..base.limits import FAR
from ..base.memory import Vec
from ..base.vectors import ZERO, cross, is_zero, length, perpendicular, unit
from ..geometry.pieces import holds, nearest_on_outline
from ..geometry.placement import clear_others, place_row
from ..search.depenetration import find_way_out
from ..search.filter import STRICT, TWO_WAY, Filter, with_options, with_roles
from ..search.neighbourhood import gather_near, list_nearby
from ..search.sweep import sweep
from ..state.bodies import DYNAMIC, TERRAIN
from ..state.parts import end_of_part, surface_of
from ..state.probe import PlacedPiece, from_y_up, part_of
from ..state.rows import centroid_of, detail_of, inverse_inertia_of, row_of
from ..state.shapes import ShapeRecord
from ..state.world import World
from .queries import start_query

ESCAPE = 0.25
"""A blast that is under this share of its radius deep in terrain goes off at the surface."""

INWARD = 0.1
"""A line of sight ends this share of the way into a piece, clear of the floor that it stands on."""


@kernel
def _add_target(world: World, point: Vec, middle: Vec) -> None:
    """Its `normal` is the point that must be in sight."""
    target = world.output.casts.push()
    target.point, target.distance = point, length(point)
    target.normal = point + (middle - point) * INWARD


@inline
def _add_targets(world: World, piece: PlacedPiece) -> None:
    """Its nearest point, and then those that might show over a wall."""
    probe, middle = world.probe, ZERO
    for number in range(piece.first, piece.first + piece.count):
        middle += probe.vertices[number].point / piece.count
    core = nearest_on_outline(probe, piece, ZERO)
    inside = holds(probe, piece, ZERO, 0.0)
    _add_target(world, ZERO if inside else core - unit(core) * piece.radius, middle)
    for number in range(piece.first, piece.first + piece.count):
        corner = probe.vertices[number].point
        for side in (-1.0, 1.0):
            _add_target(world, corner + perpendicular(unit(corner)) * (side * piece.radius), middle)


@inline
def _nearest_in_sight(world: World, index: int, eye: Vec, radius: float, shielded: bool) -> int:
    targets = world.output.casts
    walls = Filter(TERRAIN, TERRAIN, row_of(world, index).shape.mask, STRICT, -1, -1, 0.0, 0.0)
    while True:
        nearest, least = -1, radius
        for number in range(len(targets)):
            if targets[number].distance < least:
                nearest, least = number, targets[number].distance
        if nearest < 0 or not shielded:
            return nearest
        if sweep(world, walls, eye, targets[nearest].normal - eye, 0.0) < 0 or world.fault.kind:
            return nearest
        targets[nearest].distance = FAR


@entry
def find_blasted(
    world: World,
    point: ShapeRecord,
    bead: ShapeRecord,
    x: float,
    y: float,
    radius: float,
    impulse: float,
    mask: int,
    shielded: bool,
) -> None:
    """Fill `output.blasted`, by entity. `bead` is a small circle, to free from terrain."""
    probe, output, origin, eye = world.probe, world.output, Vec(x, y), ZERO
    filter = with_options(start_query(world, bead, origin, 0.0, -1, False), TWO_WAY)
    if shielded and gather_near(world, with_roles(filter, TERRAIN, 0), ZERO):
        eye = find_way_out(world, with_roles(filter, TERRAIN, 0), ESCAPE * radius)[1]
    filter = start_query(world, point, origin, 0.0, mask, False)
    list_nearby(world, with_roles(filter, DYNAMIC, 0), ZERO, radius)
    output.blasted.clear()
    for item in world.neighbourhood.rows.items:
        index, row, first = item.index, row_of(world, item.index), 0
        clear_others(probe)
        while first < len(row.shape.pieces):
            turn = detail_of(world, index).turn
            place_row(world, index, first, row.position - origin, turn, ZERO, ZERO, radius)
            first = end_of_part(row.shape, first)
        output.casts.clear()
        for piece in probe.others:
            if surface_of(world, part_of(piece)).layer & mask:
                _add_targets(world, piece)
        nearest = _nearest_in_sight(world, index, eye, radius, shielded)
        if nearest >= 0:
            target, centroid = output.casts[nearest], centroid_of(world, index) - origin
            way = centroid if target.distance <= probe.tolerance else target.point
            way = from_y_up(probe, unit(way)) if is_zero(way) else unit(way)
            push, each = way * (impulse * (1.0 - target.distance / radius)), output.blasted.push()
            each.row, each.velocity = index, row.velocity + push / row.mass
            twist = cross(target.point - centroid, push) * inverse_inertia_of(world, index)
            each.spin = detail_of(world, index).spin + twist
