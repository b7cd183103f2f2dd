"""Links children to their parents, and finds all the rows that a change to one concerns."""

from ..base.decorators import inline, kernel
from ..base.elementary import heading
from ..base.limits import MAX_NESTING
from ..base.memory import Vec, same_bits
from ..base.sorting import add_key, sort_keys
from ..base.vectors import ZERO, rotate
from ..contacts.rehoming import note_new_home
from ..state.bodies import CARRIED, FALLS, HAS_CENTER, KIN, SENSOR, UNITED
from ..state.families import ChildRecord, Kin
from ..state.parts import next_below
from ..state.rows import detail_of, entity_of, flags_of, row_of, traits_of
from ..state.world import World


@kernel
def fit_kin(world: World) -> None:
    table = world.families.kin
    while len(table) < len(world.bodies.rows):
        kin = table.push()
        kin.root, kin.own = len(table) - 1, row_of(world, len(table) - 1).shape
        kin.union = kin.parent = kin.first_child = kin.change = -1
        kin.walked = kin.strayed = False


@inline
def unlink(world: World, index: int) -> None:
    families = world.families
    kin = families.kin[index]
    if kin.parent >= 0:
        families.touched.append(kin.parent)
        if kin.previous >= 0:
            families.kin[kin.previous].next = kin.next
        else:
            families.kin[kin.parent].first_child = kin.next
        if kin.next >= 0:
            families.kin[kin.next].previous = kin.previous
        kin.parent, families.stale = -1, True


@kernel
def link(world: World, index: int, parent: int, record: ChildRecord) -> None:
    fit_kin(world)
    unlink(world, index)
    families = world.families
    families.touched.append(parent)
    kin, above = families.kin[index], families.kin[parent]
    kin.parent, kin.link, kin.previous, kin.next = parent, record, -1, above.first_child
    if kin.next >= 0:
        families.kin[kin.next].previous = index
    above.first_child, families.stale = index, True


@inline
def has_moved_in_parent(kin: Kin) -> bool:
    return not same_bits(kin.link.offset, kin.taken.offset) or kin.link.angle != kin.taken.angle


@inline
def has_new_link(world: World, index: int) -> bool:
    """Whether a row's `ChildOf` has been written since it was last taken."""
    if index >= len(world.families.kin) or world.families.kin[index].parent < 0:
        return False
    kin = world.families.kin[index]
    return has_moved_in_parent(kin) or kin.link.mass != kin.taken.mass


@inline
def unites(world: World, root: int) -> bool:
    """Whether the solid children of a row are parts of its shape, and not terrain of their own."""
    detail = detail_of(world, root)
    return detail.has_body and (not detail.kinematic or traits_of(world, root).has_projectile)


@kernel
def _find_frame(world: World, index: int) -> bool:
    """Work out a row's root, and its frame in that. True if either is new."""
    table, offset, turn, angle, root = world.families.kin, ZERO, Vec(1.0, 0.0), 0.0, index
    for _ in range(MAX_NESTING):
        if table[root].parent < 0:
            break
        record, root = table[root].link, table[root].parent
        own = heading(record.angle)
        offset, turn = record.offset + rotate(offset, own), rotate(turn, own)
        angle += record.angle
    kin = table[index]
    moved = root != index and not (same_bits(offset, kin.offset) and angle == kin.angle)
    if root != kin.root:
        moved = True
        note_new_home(world, index)
    kin.root, kin.offset, kin.turn, kin.angle = root, offset, turn, angle
    return moved


@kernel
def _list_change(world: World, index: int, teleported: bool) -> None:
    changes, kin = world.bodies.changes, world.families.kin[index]
    teleported |= _find_frame(world, index)
    if not (0 <= kin.change < len(changes) and changes[kin.change] >> 1 == index):
        kin.change = len(changes)
        changes.append(2 * index)
    changes[kin.change] |= teleported


@kernel
def _list_descendants(world: World, top: int, teleported: bool) -> None:
    index = top if teleported or not world.families.kin[top].walked else -1
    while index >= 0:
        _list_change(world, index, teleported)
        world.families.kin[index].walked, index = True, next_below(world, top, index)


@inline
def _is_lone_sensor(world: World, index: int) -> bool:
    """Whether it is a child that was and is a sensor, and is nothing to its root's shape."""
    kin = world.families.kin[index]
    is_leaf = kin.parent >= 0 and kin.first_child < 0 and flags_of(world, index) & SENSOR != 0
    return is_leaf and kin.own.sensor and kin.link.mass == kin.taken.mass


@inline
def _list_body(world: World, index: int) -> None:
    """That of which a row may be a part, with all the other parts."""
    root = world.families.kin[index].root
    if unites(world, root) or flags_of(world, root) & (FALLS | UNITED):
        _list_descendants(world, root, False)


@inline
def _has_kin(world: World, index: int) -> bool:
    if detail_of(world, index).given & HAS_CENTER:
        fit_kin(world)
        return True
    if index >= len(world.families.kin):
        return False
    kin = world.families.kin[index]
    return flags_of(world, index) & (KIN | UNITED) != 0 or max(kin.parent, kin.first_child) >= 0


@kernel
def list_changes(world: World, spreading: bool) -> int:
    """Fill `bodies.changes`, with each row once. It gives the place of the first that has kin."""
    changes, families = world.bodies.changes, world.families
    changes.clear()
    for change in world.inputs.changes:
        if not (spreading and _has_kin(world, change >> 1)):
            changes.append(change)
    first = len(changes)
    if first < len(world.inputs.changes):
        for change in world.inputs.changes:
            if _has_kin(world, change >> 1):
                _list_descendants(world, change >> 1, change & 1 != 0)
                if not _is_lone_sensor(world, change >> 1):
                    _list_body(world, change >> 1)
    for parent in families.touched:
        if _has_kin(world, parent):
            _list_change(world, parent, False)
            _list_body(world, parent)
    families.touched.clear()
    for number in range(first, len(changes)):
        families.kin[changes[number] >> 1].walked = False
    return first


@kernel
def list_children(world: World) -> None:
    families = world.families
    families.children.items.clear()
    families.carried.clear()
    for index in range(len(families.kin)):
        if families.kin[index].parent >= 0:
            add_key(families.children, entity_of(world, index), index)
            if flags_of(world, index) & CARRIED:
                families.carried.append(index)
    sort_keys(families.children)
    families.stale = False
