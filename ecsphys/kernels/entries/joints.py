"""Tells the game where its joints are, and moves their anchors."""

from ..base.decorators import entry
from ..rigid.joints.frames import fix_anchors, locate_joint
from ..state.inputs import LOST
from ..state.world import World


@entry
def locate_joints(world: World, start: int, stop: int) -> None:
    """Put some of `inputs.joints` in `output.joints`."""
    world.output.joints.clear()
    for number in range(start, stop):
        link, pose = world.inputs.joints[number], world.output.joints.push()
        pose.anchor_a, pose.anchor_b, pose.axis, pose.value = locate_joint(world, link)
        pose.lower, pose.upper = link.record.lower, link.record.upper
        pose.acts = not link.record.broken and min(link.row_a, link.row_b) != LOST


@entry
def move_anchors(world: World, number: int) -> None:
    """Fix one of `inputs.joints` to its ends at the anchors that its record now has."""
    link = world.inputs.joints[number]
    if min(link.row_a, link.row_b) != LOST:
        fix_anchors(world, link)
