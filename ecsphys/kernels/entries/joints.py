"""Tells the game where its joints are, and moves their anchors."""

from ..base.decorators import entry, inline
from ..rigid.joints.frames import fix_anchors, locate_joint, set_motor_speed, speed_of_joint
from ..state.inputs import LOST
from ..state.output import MotorSpeeds
from ..state.world import World


@entry
def locate_joints(world: World, start: int, stop: int) -> None:
    """Put some of `inputs.joints` in `output.joints`."""
    world.output.joints.clear()
    for number in range(start, stop):
        link, pose = world.inputs.joints[number], world.output.joints.push()
        pose.anchor_a, pose.anchor_b, pose.axis, pose.value = locate_joint(world, link)
        pose.speed = speed_of_joint(world, link, pose.anchor_a, pose.anchor_b, pose.axis)
        pose.lower, pose.upper = link.record.lower, link.record.upper
        pose.acts = not link.record.broken and min(link.row_a, link.row_b) != LOST


@entry
def move_anchors(world: World, number: int) -> None:
    """Fix one of `inputs.joints` to its ends at the anchors that its record now has."""
    link = world.inputs.joints[number]
    if min(link.row_a, link.row_b) != LOST:
        fix_anchors(world, link)


@inline
def _first_joint_of(world: World, entity: int) -> int:
    low, high = 0, len(world.inputs.joints)
    while low < high:
        middle = (low + high) >> 1
        is_before = world.inputs.joints[middle].entity < entity
        low, high = (middle + 1, high) if is_before else (low, middle)
    return low


@entry
def set_motor_speeds(world: World, given: MotorSpeeds, writing: bool) -> int:
    """It gives the place of the first entity that holds no motor, or -1."""
    joints, number = world.inputs.joints, 0
    for place in range(len(given.entities)):
        entity, found = given.entities[place], False
        follows = place > 0 and entity > given.entities[place - 1]
        if not (follows and number < len(joints) and joints[number].entity == entity):
            number = _first_joint_of(world, entity)
        while number < len(joints) and joints[number].entity == entity:
            record, number = joints[number].record, number + 1
            found |= record.has_motor
            if record.has_motor and writing:
                set_motor_speed(record, given.speeds[place])
        if not found:
            return place
    return -1
