"""Remembers each group's state after every substep, so that it can be held part of the way.

A body that is held on the straight line from its start to its end would leave its joints behind.
"""

from ...base.decorators import inline, kernel
from ...state.joints import Footprint
from ...state.world import World


@kernel
def start_trails(world: World) -> None:
    """Before the encounters, where terrain may move a body alone, off its joints."""
    joints, rigid = world.joints, world.rigid
    joints.trail.resize((rigid.substeps + 1) * len(joints.trailed))
    for place in range(len(joints.trailed)):
        body, mark = rigid.bodies[joints.trailed[place]], joints.trail[place]
        mark.shift, mark.turn = body.shift, body.turn


@kernel
def leave_footprints(world: World, done: int) -> None:
    """At the start, after each substep, and once more for the end that the game is to see."""
    joints, first = world.joints, done * len(world.joints.trailed)
    for place in range(len(joints.trailed)):
        body, mark = world.rigid.bodies[joints.trailed[place]], joints.trail[first + place]
        mark.velocity, mark.spin = body.velocity, body.spin
        mark.is_open = (
            done > 0 and joints.groups[world.rigid.tracks[joints.trailed[place]].group].is_open
        )
        if done:
            mark.shift, mark.turn = body.shift, body.turn


@inline
def footprint_of(world: World, body: int, done: int) -> Footprint:
    joints = world.joints
    return joints.trail[done * len(joints.trailed) + joints.members[body].place]
