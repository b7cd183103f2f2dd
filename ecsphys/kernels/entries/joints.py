"""Tells the game where its joints are."""

from ..base.decorators import entry
from ..rigid.joints.frames import locate_joint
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
