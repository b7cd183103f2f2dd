"""Makes the shape of a body whose children or centre of mass set it apart from all others.

Its solid parts become the pieces of one compound, which is then swept, freed and solved as any is.
Rows point at these shapes, and shapes at their pieces, so the tables grow only by doubling, and
every pointer is set again when they do.
"""

import math

from ..base.decorators import inline, kernel
from ..base.limits import FAR, MOST_MASS
from ..base.memory import Vec, lower, point_into, upper
from ..base.sorting import add_key, sort_keys
from ..base.tolerances import MARGIN, THINNEST_ASPECT, TYPICAL_SIZE
from ..base.vectors import ZERO, both, dot, length, rotate
from ..state.bodies import HAS_CENTER
from ..state.families import Families, Union
from ..state.parts import next_below
from ..state.rows import detail_of, entity_of, row_of
from ..state.shapes import PIECES, ShapeRecord
from ..state.world import World
from .kinship import unites


@inline
def is_solid_part(world: World, index: int) -> bool:
    return detail_of(world, index).has_shape and not world.families.kin[index].own.sensor


@inline
def _point_at_room(families: Families, union: Union, pieces: int, vertices: int) -> None:
    point_into(union.shape.pieces, families.pieces, union.first_piece, pieces)
    point_into(union.shape.vertices, families.vertices, union.first_vertex, vertices)


@kernel
def _grow(world: World, pieces: int, vertices: int) -> None:
    """See that there is room for one more union, and for that many more pieces and vertices."""
    families = world.families
    pieces, vertices = families.piece_count + pieces, families.vertex_count + vertices
    full = pieces > len(families.pieces) or vertices > len(families.vertices)
    if full or families.union_count == len(families.unions):
        families.pieces.resize(max(2 * pieces, len(families.pieces)))
        _point_all(world)
        families.vertices.resize(max(2 * vertices, len(families.vertices)))
        _point_all(world)
        families.unions.resize(max(2 * families.union_count + 1, len(families.unions)))
        _point_all(world)


@kernel
def _point_all(world: World) -> None:
    families = world.families
    for number in range(families.union_count):
        union = families.unions[number]
        if union.row >= 0:
            row_of(world, union.row).shape = union.shape
            if union.shape.has_parts:
                _point_at_room(families, union, len(union.shape.pieces), len(union.shape.vertices))


@inline
def _union_for(world: World, root: int, pieces: int, vertices: int) -> Union:
    families, kin = world.families, world.families.kin[root]
    _grow(world, 2 * pieces, 2 * vertices)
    if kin.union < 0 and len(families.free_unions):
        kin.union = families.free_unions[len(families.free_unions) - 1]
        families.free_unions.resize(len(families.free_unions) - 1)
    elif kin.union < 0:
        kin.union, families.union_count = families.union_count, families.union_count + 1
        new = families.unions[kin.union]
        new.first_piece = new.piece_room = new.first_vertex = new.vertex_room = 0
    union = families.unions[kin.union]
    if pieces > union.piece_room:
        union.first_piece = families.piece_count
        union.piece_room = max(pieces, 2 * union.piece_room)
        families.piece_count += union.piece_room
    if vertices > union.vertex_room:
        union.first_vertex = families.vertex_count
        union.vertex_room = max(vertices, 2 * union.vertex_room)
        families.vertex_count += union.vertex_room
    union.row = root
    return union


@inline
def _release(world: World, root: int) -> None:
    families, kin = world.families, world.families.kin[root]
    if kin.union >= 0:
        families.free_unions.append(kin.union)
        families.unions[kin.union].row, kin.union = -1, -1
    row_of(world, root).shape = kin.own


@inline
def _take_options(union: Union, own: ShapeRecord) -> None:
    """So that a test of the whole is true whenever it is for some part."""
    shape = union.shape
    shape.layer, shape.mask = shape.layer | own.layer, shape.mask | own.mask
    shape.group = shape.group if shape.group == own.group else 0
    shape.friction, shape.bounce = max(shape.friction, own.friction), max(shape.bounce, own.bounce)
    shape.surface_speed = max(abs(shape.surface_speed), abs(own.surface_speed))
    shape.slow_move = min(shape.slow_move, own.slow_move)
    shape.one_way, shape.area = shape.one_way | own.one_way, shape.area + own.area


@inline
def _add_pieces(world: World, union: Union, part: int, piece: int, vertex: int) -> None:
    kin, shape = world.families.kin[part], union.shape
    for number in range(len(kin.own.pieces)):
        given, placed = kin.own.pieces[number], shape.pieces[piece + number]
        placed.first, placed.count, placed.radius = vertex + given.first, given.count, given.radius
        placed.part, placed.one_way = part, kin.own.one_way
    for number in range(len(kin.own.vertices)):
        own, corner = kin.own.vertices[number], shape.vertices[vertex + number]
        corner.point = kin.offset + rotate(own.point, kin.turn)
        corner.normal = rotate(own.normal, kin.turn)


@inline
def _fit_bounds(union: Union) -> None:
    """The scale is worked out as `Shape` works it out."""
    shape, low, high, reach = union.shape, both(FAR), both(-FAR), 0.0
    for piece in shape.pieces:
        for number in range(piece.first, piece.first + piece.count):
            point, radius = shape.vertices[number].point, both(piece.radius)
            low, high = lower(low, point - radius), upper(high, point + radius)
            reach = max(reach, length(point) + piece.radius)
    shape.centre, shape.half, size = (low + high) * 0.5, (high - low) * 0.5, high - low
    short, long = min(size.x, size.y), max(size.x, size.y)
    shape.scale = math.sqrt(long * max(short, long / THINNEST_ASPECT)) / TYPICAL_SIZE
    shape.margin = MARGIN * shape.scale
    shape.reach = FAR if shape.one_way else reach + 2.0 * shape.margin


@inline
def _join_parts(world: World, union: Union, pieces: int, vertices: int) -> None:
    shape, piece, vertex = union.shape, 0, 0
    for member in world.families.members.items:
        if is_solid_part(world, member.index):
            own = world.families.kin[member.index].own
            if piece == 0:
                union.shape = own
                shape.kind, shape.has_parts, shape.area = PIECES, True, 0.0
                _point_at_room(world.families, union, pieces, vertices)
                point_into(shape.tree, own.tree, 0, 0)
            _take_options(union, own)
            _add_pieces(world, union, member.index, piece, vertex)
            piece, vertex = piece + len(own.pieces), vertex + len(own.vertices)
    _fit_bounds(union)


@inline
def _added_mass(world: World, index: int) -> float:
    kin = world.families.kin[index]
    return kin.link.mass if kin.parent >= 0 else 0.0


@inline
def _bearing(world: World, index: int, rule: int) -> bool:
    """Whether a member has a share of `Body.mass`. The first rule that any member meets decides."""
    root = world.families.kin[index].root
    if rule == 0 and detail_of(world, root).density == 0.0:
        return index == root and detail_of(world, root).has_shape
    if rule <= 1:
        return is_solid_part(world, index) and _added_mass(world, index) == 0.0
    if rule == 2:
        return index == root and detail_of(world, root).has_shape
    return is_solid_part(world, index) if rule == 3 else index == root


@kernel
def _find_bearers(world: World) -> tuple[int, int, float]:
    """The rule, how many members meet it, and their area."""
    for rule in range(5):
        count, area = 0, 0.0
        for member in world.families.members.items:
            if _bearing(world, member.index, rule):
                count, area = count + 1, area + world.families.kin[member.index].own.area
        if count:
            return rule, count, area
    return 4, 1, 0.0


@inline
def mass_by_density(world: World, index: int, area: float) -> float:
    """With no density or no area, `Body.mass` stays as it is."""
    detail = detail_of(world, index)
    if detail.density * area > 0.0:
        detail.mass = min(max(detail.density * area, 1.0 / MOST_MASS), MOST_MASS)
    return detail.mass


@inline
def _weigh(world: World, root: int, union: Union) -> None:
    """Each member is a mass at its shape's centroid, with its shape's moment."""
    (rule, count, area), detail = _find_bearers(world), detail_of(world, root)
    own, total, weighted, inertia = mass_by_density(world, root, area), 0.0, ZERO, 0.0
    for about_centroid in (False, True):
        for member in world.families.members.items:
            kin, mass = world.families.kin[member.index], _added_mass(world, member.index)
            if _bearing(world, member.index, rule):
                mass += own * (kin.own.area / area if area > 0.0 else 1.0 / count)
            at = kin.offset + rotate(kin.own.centroid, kin.turn)
            if about_centroid:
                arm = at - weighted / total
                inertia += mass * (kin.own.moment + dot(arm, arm))
            else:
                total, weighted = total + mass, weighted + at * mass
    shape, centre = union.shape, Vec(detail.center_x, detail.center_y)
    shape.centroid = centre if detail.given & HAS_CENTER else weighted / total
    shape.moment, shape.swing, row_of(world, root).mass = inertia / total, 0.0, total
    for vertex in shape.vertices:
        shape.swing = max(shape.swing, length(vertex.point - shape.centroid))


@inline
def _list_members(world: World, root: int) -> tuple[int, int, bool]:
    """It gives their solid pieces and vertices if a child is solid, and whether one has mass."""
    members, index, pieces, vertices = world.families.members, root, 0, 0
    members.items.clear()
    solid = heavy = False
    while index >= 0:
        add_key(members, entity_of(world, index), index)
        if is_solid_part(world, index):
            own = world.families.kin[index].own
            pieces, vertices = pieces + len(own.pieces), vertices + len(own.vertices)
            solid |= index != root
        heavy |= _added_mass(world, index) > 0.0
        index = next_below(world, root, index)
    sort_keys(members)
    return pieces * solid, vertices * solid, heavy


@kernel
def reshape(world: World, index: int) -> bool:
    """Give a row the shape that it should have. If that is a union, also its mass, and say so."""
    kin = world.families.kin[index]
    if kin.parent < 0 and unites(world, index):
        pieces, vertices, heavy = _list_members(world, index)
        if pieces or heavy or detail_of(world, index).given & HAS_CENTER:
            union = _union_for(world, index, pieces, vertices)
            if pieces:
                _join_parts(world, union, pieces, vertices)
            else:
                union.shape = kin.own
            union.shape.is_disc = union.shape.is_round = False
            row_of(world, index).shape = union.shape
            _weigh(world, index, union)
            return True
    _release(world, index)
    return False
