"""Joints sleep and wake with their islands."""

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    DistanceJoint,
    Motor,
    RevoluteJoint,
    TargetJoint,
    Transform,
)
from tests.helpers import (
    asleep,
    get,
    join,
    spawn,
    start,
    step,
    tumbler,
)
from tests.joints.tangles import DISC


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900))


@pytest.fixture
def sleeping(physics):
    """A rod from a kinematic body to a disc, which is hinged to another. And a bystander."""
    physics.configure(sleep=True)
    hook = spawn(DISC, 0, 0, Body(kinematic=True))
    bodies = tumbler(DISC, 0, -50), tumbler(DISC, 0, -80), tumbler(DISC, 200, 0)
    joints = [
        DistanceJoint(hook, bodies[0], (0, 0), (0, -50)),
        RevoluteJoint(*bodies[:2], (0, -50)),
        RevoluteJoint(None, bodies[2], (200, 10)),
    ]
    holders = [esper.create_entity(joint) for joint in joints]
    step(40)
    assert all(map(asleep, bodies)) and joints[0].force == approx(1800, rel=1e-3)
    return hook, bodies, joints, holders


WAKERS = {
    "push": lambda hook, bodies, joints, holders: get(bodies[1], Body).apply_impulse((9, 0)),
    "length": lambda hook, bodies, joints, holders: setattr(joints[0], "length", 40),
    "motor": lambda hook, bodies, joints, holders: setattr(joints[1], "motor", Motor(1, 1e5)),
    "weaken": lambda hook, bodies, joints, holders: setattr(joints[0], "break_force", 1),
    "remove": lambda hook, bodies, joints, holders: esper.delete_entity(holders[0]),
    "add": lambda hook, bodies, joints, holders: join(TargetJoint(bodies[0], (0, -50))),
    "drive": lambda hook, bodies, joints, holders: setattr(get(hook, Body), "vx", 5),
    "teleport": lambda hook, bodies, joints, holders: setattr(get(hook, Transform), "x", 5),
    "delete": lambda hook, bodies, joints, holders: esper.delete_entity(hook),
}


@pytest.mark.parametrize("waker", WAKERS)
def test_joints_wake_with_their_island(physics, sleeping, waker):
    WAKERS[waker](*sleeping)
    step()
    assert physics.sleepers().tolist() == [sleeping[1][2]]


def test_a_setting_that_stays_the_same_wakes_nothing_and_a_slow_motor_never_sleeps(sleeping):
    _, bodies, joints, _ = sleeping
    joints[2].motor = Motor(0.001, 1e5)
    for _ in range(90):
        joints[0].length, joints[1].motor = 50, None
        step()
        assert list(map(asleep, bodies)) == [True, True, False]


def test_a_restore_brings_a_joint_back_with_its_ends_asleep(physics, sleeping):
    snapshot, sleepers = physics.snapshot(), physics.sleepers().tolist()
    esper.delete_entity(sleeping[3][0])
    assert physics.sleepers().tolist() != sleepers
    physics.restore(snapshot)
    step()
    assert physics.sleepers().tolist() == sleepers
