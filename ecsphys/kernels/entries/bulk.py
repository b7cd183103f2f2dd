"""What bulk reads need of every row."""

from ..base.decorators import entry
from ..base.elementary import heading
from ..base.memory import same_bits
from ..base.vectors import rotate
from ..state.bodies import ASLEEP, MOVES, ROTATES
from ..state.rows import detail_of, row_of, start_of
from ..state.world import World


@entry
def list_layers(world: World) -> None:
    """A row with no shape is on no layer."""
    layers = world.output.layers
    layers.resize(len(world.bodies.rows))
    for index in range(len(layers)):
        layers[index] = row_of(world, index).shape.layer if detail_of(world, index).has_shape else 0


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
