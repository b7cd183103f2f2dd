"""Joints pickle, and work as subclasses."""

import copy
import math
import pickle
from pathlib import Path

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    DistanceJoint,
    GearJoint,
    Motor,
    PrismaticJoint,
    RevoluteJoint,
    Spring,
    TargetJoint,
    Transform,
    WeldJoint,
    WheelJoint,
)
from tests.helpers import (
    get,
    join,
    start,
    step,
    tumbler,
)
from tests.joints.tangles import PLANK


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


def stored():
    """One of each, part of the way through a scene."""
    start(gravity=(0, -900))
    ends = [tumbler(PLANK, 100 * n, 0, angle=0.25) for n in range(7)]
    drives = {"limits": (-1, 2), "motor": Motor(1, 500), "spring": Spring(2, 0.5, rest=0.25)}
    joints = [
        RevoluteJoint(None, ends[0], (5, 5), **drives, break_force=1e6),
        PrismaticJoint(None, ends[1], (100, 5), (1, 1), **drives),
        DistanceJoint(ends[1], ends[2], (100, 0), (205, 0), limits=(10, 120), collide=True),
        WeldJoint(ends[2], ends[3], (250, 0), spring=Spring(3, max_force=1e5)),
        WheelJoint(None, ends[4], (400, 0), (0, 1), **drives),
        GearJoint(ends[4], ends[5], -2),
        TargetJoint(ends[6], (610, 0), max_force=5000),
    ]
    joints[6].target = 620, 30
    for joint in joints:
        join(joint)
    step(20)
    return [(get(end, Transform), get(end, Body)) for end in ends], joints


@pytest.mark.parametrize("source", ["sample", "pickle", "copy"])
def test_joints_pickle_with_their_rest_frames(source):
    saved = stored()
    sample = Path(__file__).parents[1] / "components" / "format_2_joints.pickle"
    data = sample.read_bytes() if source == "sample" else pickle.dumps(saved)
    bodies, joints = copy.deepcopy(saved) if source == "copy" else pickle.loads(data)
    assert list(map(repr, joints)) == list(map(repr, saved[1]))
    assert source == "sample" or joints == saved[1]
    step(40)
    wanted = [value for at, _ in saved[0] for value in (at.x, at.y, at.angle)]
    esper.switch_world("loaded")
    start(gravity=(0, -900))
    for parts in bodies:
        esper.create_entity(PLANK, *parts)
    for joint in joints:
        join(joint)
    step(40)
    found = [value for at, _ in bodies for value in (at.x, at.y, at.angle)]
    assert found == (approx(wanted, abs=0.5) if source == "sample" else wanted)


def test_a_transform_takes_points_to_the_world_and_back():
    at = Transform(10, 20, math.pi / 2)
    assert at.to_world((3, 1)) == approx((9, 23)) and at.to_local((9, 23)) == approx((3, 1))


def test_a_subclass_works_through_its_alias(physics):
    class Elbow(RevoluteJoint):
        def __init__(self, arm):
            super().__init__(None, arm, (0, 0))
            self.name = "left"

    arm = tumbler(PLANK, 15, 0)
    elbow = Elbow(arm)
    esper.add_component(esper.create_entity(), elbow, RevoluteJoint)
    step(10)
    assert elbow.angle < -0.3 and copy.copy(elbow) == elbow and copy.copy(elbow).name == "left"
