"""Joints pickle, and work as subclasses."""

import copy
import math
import pickle
from pathlib import Path

import esper
import pytest
from pytest import approx

import ecsphys
from ecsphys import (
    AngleJoint,
    Body,
    DistanceJoint,
    GearJoint,
    Motor,
    MotorJoint,
    PrismaticJoint,
    PulleyJoint,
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


def stored_drives():
    """Pulleys, drives, a winch with slack and a hinge that has moved, in the same way."""
    start(gravity=(0, -900))
    ends = [tumbler(PLANK, 100 * n, 0, angle=0.25, mass=1 + n % 2) for n in range(7)]
    get(ends[4], Body).vy = 250
    joints = [
        PulleyJoint(ends[0], ends[1], (0, 0), (100, 0), (0, 300), (100, 300), ratio=1.5),
        MotorJoint(None, ends[2], velocity=(5, 20), spin=1, max_force=950, max_torque=100),
        AngleJoint(ends[2], ends[3], limits=(-0.1, 2), motor=Motor(-1, 20), spring=Spring(0.2)),
        DistanceJoint(None, ends[4], (400, 200), (400, 0), limits=(0, 250), motor=Motor(-30, 1e5)),
        DistanceJoint(None, ends[5], (500, -90), (500, 0), motor=Motor(25, math.inf)),
        RevoluteJoint(None, ends[6], (600, 0), break_torque=1e6),
    ]
    for joint in joints:
        join(joint)
    step(10)
    joints[5].anchors = (600, 9), (600, 9)
    step(10)
    return [(get(end, Transform), get(end, Body)) for end in ends], joints


SAMPLES = {"format_2_joints.pickle": stored, "format_2_drives.pickle": stored_drives}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("source", ["sample", "pickle", "copy"])
def test_joints_pickle_with_their_rest_frames(source, name):
    saved = SAMPLES[name]()
    sample = Path(__file__).parents[1] / "components" / name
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


RAM = {"anchor_a": (1, 2), "anchor_b": (4, 6), "motor": Motor(-3, 70), "limits": (1, 9)}
TACKLE = {"anchor_a": (0, 1), "anchor_b": (9, 2), "ground_a": (3, 5), "ground_b": (9, 12)}
ARGUMENTS = [
    (DistanceJoint, RAM),
    (PulleyJoint, TACKLE | {"ratio": 2, "collide": True}),
    (MotorJoint, {"velocity": (3, -4), "spin": 2, "max_force": 50, "max_torque": 60}),
    (AngleJoint, {"limits": (-1, 2), "motor": Motor(1, 5), "spring": Spring(2), "break_force": 9}),
]


@pytest.mark.parametrize(("kind", "arguments"), ARGUMENTS)
def test_a_joint_reads_shows_and_copies_its_arguments(kind, arguments):
    joint = kind(None, 2, **arguments)
    assert {name: getattr(joint, name) for name in arguments} == arguments
    shown = eval(repr(joint), vars(ecsphys).copy())
    assert {name: getattr(shown, name) for name in arguments} == arguments
    assert joint == kind(None, 2, **arguments) != kind(1, 2, **arguments)
    for twin in (copy.copy(joint), copy.deepcopy(joint), pickle.loads(pickle.dumps(joint))):
        assert twin == joint and type(twin) is kind
        twin.break_torque = 1
        assert twin != joint and joint.break_torque is None


def test_a_pulley_starts_taut_and_its_copies_keep_an_assigned_length():
    pulley = PulleyJoint(1, 2, **TACKLE, ratio=2)
    assert pulley.length == pulley.distance == 5 + 2 * 10
    pulley.length = 40
    assert copy.copy(pulley).length == pickle.loads(pickle.dumps(pulley)).length == 40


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
