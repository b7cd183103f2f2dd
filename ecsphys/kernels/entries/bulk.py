"""What bulk reads and writes need of every row."""

from ..base.decorators import entry
from ..base.elementary import heading
from ..base.memory import same_bits
from ..base.sorting import add_key, first_at_least, gallop_to, sort_keys
from ..base.vectors import rotate
from ..state.bodies import ASLEEP, MOVES, ROTATES
from ..state.output import BodyColumns, Lookup
from ..state.rows import detail_of, entity_of, row_of, start_of
from ..state.world import World


@entry
def order_rows(world: World, used: int) -> None:
    """Sort the first so many rows by entity, leaving out the free ones."""
    order = world.output.order
    order.items.clear()
    for index in range(used):
        if entity_of(world, index) >= 0:
            add_key(order, entity_of(world, index), index)
    sort_keys(order)


@entry
def find_rows(world: World, lookup: Lookup, only_bodies: bool) -> int:
    """It gives how many it finds with a higher id than the one before, which is the quick case."""
    items, start, previous, ascending = world.output.order.items, 0, -1, 0
    for number in range(len(lookup.entities)):
        entity, row = lookup.entities[number], -1
        if entity > previous:
            start = gallop_to(items, entity, start)
        else:
            start = first_at_least(items, entity)
        if start < len(items) and items[start].key == entity:
            row, start = items[start].index, start + 1
            if only_bodies and not detail_of(world, row).has_body:
                row = -1
        ascending += row >= 0 and entity > previous
        lookup.rows[number], previous = row, entity
    return ascending


@entry
def pick_bodies(world: World, mask: int) -> int:
    """It gives their number. A body with no shape is on no layer, but the full mask takes it."""
    items, picked, count = world.output.order.items, world.output.bodies, 0
    picked.resize(len(items))
    for item in items:
        detail, shape = detail_of(world, item.index), row_of(world, item.index).shape
        # With no branch, since the layers of a crowd come in no order.
        picked[count] = item.index
        count += detail.has_body & (
            (mask == -1) | (detail.has_shape | shape.has_parts) & (shape.layer & mask != 0)
        )
    picked.resize(count)
    return count


@entry
def read_bodies(world: World, columns: BodyColumns) -> None:
    picked = world.output.bodies
    for number in range(min(len(picked), len(columns.entities))):
        row = row_of(world, picked[number])
        columns.entities[number] = row.entity
        columns.positions[number], columns.velocities[number] = row.position, row.velocity
        detail = detail_of(world, picked[number])
        columns.angles[number], columns.spins[number] = detail.angle, detail.spin
        columns.masses[number], columns.asleep[number] = row.mass, 1 * (row.flags & ASLEEP != 0)


@entry
def pose_between(world: World, fraction: float) -> None:
    """Place each row that far through the latest step. What has been teleported since stays put."""
    poses, undo = world.output.poses, world.undo
    poses.resize(len(world.bodies.rows))
    # First where each began. In a world with no response, the step's notes are still open.
    for index in range(len(poses)):
        poses[index].position = start_of(world, index).position
        poses[index].angle = detail_of(world, index).angle
    for angles in (undo.angles, undo.last_angles):
        for number in range(len(angles) - 1, -1, -1):
            note = angles[number]
            if poses[note.row].angle == note.after:
                poses[note.row].angle = note.before
    for starts in (undo.starts, undo.last_starts):
        for number in range(len(starts) - 1, -1, -1):
            moved = starts[number]
            if same_bits(poses[moved.row].position, moved.after):
                poses[moved.row].position = moved.before
    for index in range(len(poses)):
        pose, row, detail = poses[index], row_of(world, index), detail_of(world, index)
        left = 1.0 - fraction if row.flags & (MOVES | ASLEEP) == MOVES else 0.0
        move, began = row.position - pose.position, pose.angle
        pose.position, pose.angle = (
            row.position - move * left,
            detail.angle - (detail.angle - began) * left,
        )
        if row.flags & ROTATES and began != detail.angle:
            # It is the centroid that goes straight.
            first, last = (
                rotate(row.shape.centroid, heading(began)),
                rotate(row.shape.centroid, detail.turn),
            )
            pose.position += (
                last - (last - first) * left - rotate(row.shape.centroid, heading(pose.angle))
            )
    for index in world.families.carried:
        kin = world.families.kin[index]
        root = poses[kin.root]
        poses[index].position = root.position + rotate(kin.offset, heading(root.angle))
        poses[index].angle = root.angle + kin.angle
