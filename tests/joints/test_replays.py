"""Pulleys, drives and winches replay to the same bits, and sleep and wake."""

import copy
import io

import esper
import pytest
from pytest import approx

from ecsphys import (
    AngleJoint,
    Body,
    DistanceJoint,
    Motor,
    MotorJoint,
    PulleyJoint,
    RevoluteJoint,
    Shape,
)
from tests.helpers import Log, asleep, floor, get, join, place, start, step, tumbler, velocity
from tests.joints.rigs import DOWN, G, play, weight

CRATE = Shape.box(20, 20, friction=0.5, bounce=0.3)
NAMED = DistanceJoint, PulleyJoint, MotorJoint, AngleJoint


def yard(grid):
    physics = start(grid, gravity=DOWN, sleep=True)
    floor(friction=0.5)
    crates = [tumbler(CRATE, 60 * n, 60, 20, 200 * (n == 3), mass=1 + n) for n in range(6)]
    join(DistanceJoint(None, crates[2], (110, 300), (120, 70), limits=(0, 240)))
    join(PulleyJoint(crates[0], crates[1], (3, 70), (60, 70), (0, 300), (60, 300), ratio=1.5))
    ends = (180, 300), (185, 70)
    join(DistanceJoint(None, crates[3], *ends, limits=(0, 300), motor=Motor(-20, 1e4)))
    join(MotorJoint(crates[4], crates[5], velocity=(9, 4), spin=1, max_force=900, max_torque=900))
    join(AngleJoint(crates[3], crates[4], limits=(-0.2, 0.2)))
    return physics


def run(physics, steps):
    """Reels two ropes in and moves an anchor. Returns all that can be read at the end."""
    joints = [joint for kind in NAMED for _, joint in sorted(esper.get_component(kind))]
    rope, _, pulley, *_ = joints
    for number in steps:
        if number < 40:
            rope.length -= 1
            pulley.length -= 0.5
        if number == 45:
            rope.anchors = (100, 290), rope.anchors[1]
        step()
    return [each.tobytes() for each in (*physics.bodies(), *physics.joints())], copy.deepcopy(
        joints
    )


def roll_back(physics, split, **options):
    snapshot = physics.snapshot(**options)
    run(physics, range(split, 70))
    physics.restore(snapshot)


def reload(physics, split):
    physics.save(file := io.BytesIO())
    esper.clear_database()
    physics.load(io.BytesIO(file.getvalue()))


UPSETS = {
    "rollback": roll_back,
    "rollback with entities": lambda physics, split: roll_back(physics, split, entities=True),
    "save": reload,
}


@pytest.mark.parametrize("split", [0, 15, 46])
@pytest.mark.parametrize("upset", UPSETS)
def test_the_other_grid_gives_the_same_bits_after_an_upset(upset, split):
    wanted = run(yard("regular"), range(90))
    esper.switch_world("other")
    run(physics := yard("loose"), range(split))
    UPSETS[upset](physics, split)
    assert run(physics, range(split, 90)) == wanted


def held(kind):
    """A body that one joint holds still against gravity, and that joint."""
    body = tumbler(CRATE, 0, -100)
    if kind == "pulley":
        other = tumbler(CRATE, 90, -100, mass=3)
        join(RevoluteJoint(None, other, (90, -100)))
        return body, join(PulleyJoint(other, body, (90, -100), (0, -100), (90, 0), (0, 0)))
    if kind == "winch":
        drive = {"limits": (0, 200), "motor": Motor(0, 1e5)}
        return body, join(DistanceJoint(None, body, (0, 0), (0, -100), **drive))
    if kind == "friction":
        return body, join(MotorJoint(None, body, max_force=2 * G, max_torque=1e4))
    join(RevoluteJoint(None, body, (-10, -100)))
    return body, join(AngleJoint(None, body, limits=(0, 1)))


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("pulley", "length", 220),
        ("winch", "motor", Motor(-10, 1e5)),
        ("winch", "motor", None),
        ("friction", "velocity", (10, 0)),
        ("friction", "max_force", G / 2),
        ("angle", "limits", (-1, 1)),
    ],
)
def test_a_new_setting_wakes_what_the_joint_holds(kind, name, value):
    start(gravity=DOWN, sleep=True)
    body, joint = held(kind)
    play(1)
    setattr(joint, name, getattr(joint, name))
    step()
    assert asleep(body) and place(body) == approx((0, -100), abs=0.01)
    setattr(joint, name, value)
    play(0.3)
    assert (place(body) - (0, -100)).length > 2


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [("winch", "motor", Motor(-0.01, 1e5)), ("friction", "velocity", (0, 0.01))],
)
def test_a_slow_drive_never_sleeps(kind, name, value):
    start(gravity=DOWN, sleep=True)
    body, joint = held(kind)
    setattr(joint, name, value)
    play(2)
    assert not asleep(body) and velocity(body).y == approx(0.01, rel=0.01)


@pytest.mark.parametrize("kind", ["pulley", "winch", "friction"])
@pytest.mark.parametrize(("strength", "breaks"), [(0.95, True), (1.05, False)])
def test_a_joint_bears_its_load_or_breaks_once(kind, strength, breaks):
    start(gravity=DOWN)
    log, (body, joint) = Log(), held(kind)
    joint.break_force = strength * G
    play(0.5)
    assert (joint.broken, len(log.breaks), place(body).y < -150) == (breaks, breaks, breaks)


def test_a_counterweight_wakes_and_falls_when_its_load_is_deleted():
    start(gravity=DOWN, sleep=True)
    floor()
    load, counterweight = tumbler(CRATE, 0, 10, mass=5), weight(90, 100)
    pulley = join(PulleyJoint(load, counterweight, (0, 10), (90, 100), (0, 300), (90, 300)))
    play(2)
    assert asleep(counterweight)
    esper.delete_entity(load)
    play(0.2)
    assert pulley.broken and get(counterweight, Body).vy == approx(-0.2 * G, rel=0.1)
