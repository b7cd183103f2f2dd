"""Simple questions about a row's family.

A *part* is the row of a shape that the game has made. Its *body* is the row that moves it as a
solid: the root, for a solid child of a dynamic body or a projectile, and otherwise itself.
"""

from ..base.decorators import inline, kernel
from ..base.memory import Vec
from ..base.sorting import first_at_least
from ..base.vectors import rotate
from .bodies import KIN, PART, UNITED
from .contacts import ContactRecord
from .shapes import CIRCLE, ShapeRecord
from .world import World


@inline
def root_of(world: World, index: int) -> int:
    return world.families.kin[index].root if world.bodies.rows[index].flags & KIN else index


@inline
def is_child(world: World, index: int) -> bool:
    return root_of(world, index) != index


@inline
def body_row(world: World, part: int) -> int:
    """It gives -1 for -1."""
    merged = part >= 0 and world.bodies.rows[part].flags & PART != 0
    return world.families.kin[part].root if merged else part


@kernel
def root_entity(world: World, entity: int) -> int:
    items = world.families.children.items
    place = first_at_least(items, entity)
    if place == len(items) or items[place].key != entity:
        return entity
    return world.bodies.rows[world.families.kin[items[place].index].root].entity


@inline
def surface_of(world: World, part: int) -> ShapeRecord:
    """The shape that has a part's material and layers."""
    row = world.bodies.rows[part]
    is_own = row.flags & UNITED != 0 and world.bodies.details[part].has_shape
    return world.families.kin[part].own if is_own else row.shape


@kernel
def _find_part(world: World, index: int, entity: int) -> int:
    for piece in world.bodies.rows[index].shape.pieces:
        if piece.part >= 0 and world.bodies.rows[piece.part].entity == entity:
            return piece.part
    return -1


@inline
def part_row(world: World, index: int, entity: int) -> int:
    """The part of a body that is an entity, or -1 if it has none."""
    row = world.bodies.rows[index]
    if row.entity == entity:
        return index
    return _find_part(world, index, entity) if row.flags & UNITED else -1


@inline
def still_exists(world: World, old: ContactRecord) -> bool:
    """Whether the rows of an earlier step's contact still hold its two parts."""
    return min(part_row(world, old.row, old.entity), part_row(world, old.other_row, old.other)) >= 0


@inline
def parts_of(world: World, contact: ContactRecord) -> tuple[int, int]:
    """A body stands in for a part that has gone since the contact was found."""
    a = part_row(world, contact.row, contact.entity)
    b = part_row(world, contact.other_row, contact.other)
    return a if a >= 0 else contact.row, b if b >= 0 else contact.other_row


@inline
def end_of_part(shape: ShapeRecord, first: int) -> int:
    """The piece after the last of the part whose first is given."""
    stop = first + 1 if shape.has_parts else len(shape.pieces)
    while stop < len(shape.pieces) and shape.pieces[stop].part == shape.pieces[first].part:
        stop += 1
    return stop


@inline
def shapes_meet(a: ShapeRecord, b: ShapeRecord) -> bool:
    """By their layers and groups."""
    apart = (a.group != 0) & (a.group == b.group)
    return (a.layer & b.mask != 0) & (b.layer & a.mask != 0) & (not apart)


@kernel
def parts_meet(world: World, a: int, b: int) -> bool:
    return shapes_meet(surface_of(world, a), surface_of(world, b))


@inline
def frame_of(world: World, index: int) -> tuple[Vec, Vec, float]:
    """A row's position, turn and angle. A child's follow from its root's as they are now."""
    root = root_of(world, index)
    position, detail = world.bodies.rows[root].position, world.bodies.details[root]
    if root == index:
        return position, detail.turn, detail.angle
    kin = world.families.kin[index]
    turn = rotate(kin.turn, detail.turn)
    return position + rotate(kin.offset, detail.turn), turn, detail.angle + kin.angle


@inline
def is_circle(shape: ShapeRecord) -> bool:
    """A union may have just one part."""
    return shape.kind == CIRCLE or (shape.has_parts and len(shape.vertices) == 1)


@inline
def next_below(world: World, top: int, index: int) -> int:
    """The next of the rows under `top`, depth first, or -1. The walk begins at `top`."""
    table = world.families.kin
    if table[index].first_child >= 0:
        return table[index].first_child
    while index != top and table[index].next < 0:
        index = table[index].parent
    return table[index].next if index != top else -1
