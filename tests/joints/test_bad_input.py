"""A bad joint is named, and changes nothing."""

import copy
import math
import warnings

import esper
import pytest

from ecsphys import (
    AngleJoint,
    Body,
    DistanceJoint,
    GearJoint,
    Joint,
    Motor,
    MotorJoint,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    Shape,
    Spring,
    TargetJoint,
    WeldJoint,
    WheelJoint,
)
from tests.helpers import join, place, spawn, start, step, tumbler

DISC, HERE = Shape.circle(5), (0, 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: RevoluteJoint(3, 3, HERE), "joins entity 3 to itself"),
        (lambda: WeldJoint(None, None, HERE), "joins the world to itself"),
        (lambda: TargetJoint(None, HERE), "joins the world to itself"),
        (lambda: WeldJoint(Body(), 1, HERE), "WeldJoint.a must be an entity's id"),
        (lambda: WeldJoint(1, 0, HERE), "WeldJoint.b must be from 1"),
        (lambda: WeldJoint(1, 2, (math.nan, 0)), "anchor's x must be a finite"),
        (lambda: PrismaticJoint(1, 2, HERE, HERE), r"axis is \(0, 0\), which has no direction"),
        (lambda: WheelJoint(1, 2, HERE, (1e-200, 0), spring=None), "no direction"),
        (lambda: RevoluteJoint(1, 2, HERE, limits=(1, 0)), "put the lower limit first"),
        (lambda: RevoluteJoint(1, 2, HERE, limits=1), r"must be \(lower, upper\)"),
        (lambda: RevoluteJoint(1, 2, HERE, limits=(math.inf, math.inf)), "lower must be a finite"),
        (lambda: RevoluteJoint(1, 2, HERE, motor=5), "motor must be a Motor"),
        (lambda: RevoluteJoint(1, 2, HERE, break_force=-1), "break_force must be 0 or more"),
        (lambda: DistanceJoint(1, 2, HERE, HERE, length=-1), "length must be 0 or more"),
        (lambda: DistanceJoint(1, 2, HERE, HERE, limits=(-2, -1)), "must be 0 or more"),
        (lambda: GearJoint(1, 2, math.inf), "ratio must be a finite"),
        (lambda: TargetJoint(1, HERE, spring=None), "spring must be a Spring"),
        (lambda: TargetJoint(1, HERE, max_force=-1), "max_force must be 0 or more"),
        (lambda: DistanceJoint(1, 2, HERE, HERE, motor=5), "motor must be a Motor.*5"),
        (lambda: PulleyJoint(1, 1, *[HERE] * 4), "PulleyJoint joins entity 1 to itself"),
        (lambda: PulleyJoint(1, 2, *[HERE] * 4, ratio=0), "PulleyJoint.ratio must be .*0"),
        (lambda: PulleyJoint(1, 2, *[HERE] * 4, ratio=-2), "PulleyJoint.ratio must be .*-2"),
        (lambda: PulleyJoint(1, 2, *[HERE] * 4, ratio=math.nan), "ratio must be .*nan"),
        (lambda: PulleyJoint(1, 2, HERE, 7, HERE, HERE), "PulleyJoint.anchor.* must be .*7"),
        (lambda: PulleyJoint(1, 2, HERE, HERE, None, HERE), "ground_a must be .*None"),
        (lambda: PulleyJoint(1, 2, *[HERE] * 3, (0, math.inf)), "ground_b's y must be .*inf"),
        (lambda: MotorJoint(1, 2, velocity=5), "MotorJoint.velocity must be .*5"),
        (lambda: MotorJoint(1, 2, velocity=(math.nan, 0)), "velocity's x must be a finite"),
        (lambda: MotorJoint(1, 2, spin=math.inf), "MotorJoint.spin must be a finite"),
        (lambda: MotorJoint(1, 2, max_force=-1), "max_force must be 0 or more.*-1"),
        (lambda: MotorJoint(1, 2, max_force=None), "max_force must be .*None"),
        (lambda: MotorJoint(1, 2, max_torque=math.nan), "max_torque must be .*nan"),
        (lambda: AngleJoint(1, 2, limits=(1, 0)), r"AngleJoint.limits is \(1, 0\)"),
        (lambda: AngleJoint(1, 2, motor=Spring(1)), "AngleJoint.motor must be a Motor"),
        (lambda: AngleJoint(1, 2, spring=3), "AngleJoint.spring must be a Spring"),
        (lambda: Spring(-1), "Spring.hertz must be 0 or more"),
        (lambda: Spring(1, -1), "Spring.damping must be 0 or more"),
        (lambda: Spring(1, max_force=-1), "Spring.max_force must be 0 or more"),
        (lambda: Motor(1, -1), "Motor.max_force must be 0 or more"),
        (lambda: Motor(math.nan, 1), "Motor.speed must be a finite"),
        (lambda: setattr(Motor(1, 1), "speed", 2), r"joint.motor = Motor\("),
        (Joint, "only a base class"),
    ],
)
def test_bad_values_are_named(make, message):
    with pytest.raises((AttributeError, TypeError, ValueError), match=message):
        make()


@pytest.mark.parametrize(
    "change",
    [
        lambda joint: setattr(joint, "limits", (2, 1)),
        lambda joint: setattr(joint, "spring", 3),
        lambda joint: setattr(joint, "break_force", math.nan),
        lambda joint: joint.__init__(1, 1, HERE),
    ],
)
def test_a_bad_change_names_the_entity(change):
    start()
    hinge = join(RevoluteJoint(None, tumbler(DISC, 0, 0), HERE, limits=(0, 1)))
    step()
    before = copy.copy(hinge)
    with pytest.raises((TypeError, ValueError), match="entity 2's RevoluteJoint"):
        change(hinge)
    assert hinge == before


MAKERS = {
    PulleyJoint: lambda b: PulleyJoint(None, b, (50, 0), HERE, (50, 50), (0, 50)),
    DistanceJoint: lambda b: DistanceJoint(None, b, (0, 9), HERE, motor=Motor(1, 1)),
    MotorJoint: lambda b: MotorJoint(None, b, max_force=5),
    AngleJoint: lambda b: AngleJoint(None, b, limits=(0, 1)),
    GearJoint: lambda b: GearJoint(None, b, 2),
    TargetJoint: lambda b: TargetJoint(b, HERE),
}


@pytest.mark.parametrize(
    ("kind", "name", "value", "message"),
    [
        (PulleyJoint, "length", -1, "must be 0 or more.*-1"),
        (PulleyJoint, "length", math.inf, "must be a finite.*inf"),
        (PulleyJoint, "anchors", None, "must be two points, not None"),
        (PulleyJoint, "anchors", ((1, 1), (math.nan, 0)), "x must be a finite.*nan"),
        (DistanceJoint, "anchors", (3, 4), "must be .*3"),
        (DistanceJoint, "anchors", [HERE] * 3, "must be two points"),
        (DistanceJoint, "motor", -5, "must be a Motor.*-5"),
        (TargetJoint, "anchors", ((1, 1), "here"), "must be .*here"),
        (MotorJoint, "velocity", (1, math.inf), "y must be a finite.*inf"),
        (MotorJoint, "spin", "fast", "must be .*fast"),
        (MotorJoint, "max_force", -math.inf, "must be .*-inf"),
        (MotorJoint, "max_torque", -3, "must be 0 or more.*-3"),
        (MotorJoint, "anchors", (HERE, HERE), "can't be set"),
        (AngleJoint, "anchors", (HERE, HERE), "can't be set"),
        (GearJoint, "anchors", (HERE, HERE), "can't be set"),
        (AngleJoint, "limits", (2, 1), r"is \(2, 1\)"),
    ],
)
def test_a_bad_setting_is_named_and_leaves_the_joint_as_it_was(kind, name, value, message):
    start()
    joint = join(MAKERS[kind](tumbler(DISC, 0, 0)))
    step()
    before = copy.copy(joint)
    named = f"entity 2's {kind.__name__}.{name}.*{message}"
    with pytest.raises((AttributeError, TypeError, ValueError), match=named):
        setattr(joint, name, value)
    assert joint == before


@pytest.mark.parametrize("end", [lambda: 99, lambda: esper.create_entity("no place")])
def test_a_missing_end_stops_the_step_until_it_is_mended(end):
    start(gravity=(0, -900))
    bob, missing = tumbler(DISC, 0, 0), end()
    holder = esper.create_entity(RevoluteJoint(missing, bob, HERE))
    for _ in range(2):
        with pytest.raises(
            ValueError, match=f"entity {holder}'s RevoluteJoint .* {missing}, which"
        ):
            step()
    assert place(bob) == HERE
    esper.delete_entity(holder)
    step()
    assert place(bob).y < 0


@pytest.mark.parametrize("steps", [0, 1])
def test_two_entities_cannot_share_a_joint(steps):
    start()
    hinge = join(RevoluteJoint(None, tumbler(DISC, 0, 0), HERE))
    step(steps)
    join(hinge)
    with pytest.raises(ValueError, match="entity 3 shares"):
        step()
    esper.delete_entity(2)
    step()


def test_a_motor_that_can_turn_nothing_gets_one_warning():
    start()
    plain, turning = spawn(DISC, 0, 0, Body()), tumbler(DISC, 50, 0)
    idle = join(RevoluteJoint(None, plain, HERE, motor=Motor(1, 1)))
    later = join(RevoluteJoint(None, plain, HERE))
    join(RevoluteJoint(plain, turning, HERE, motor=Motor(1, 1)))
    join(PrismaticJoint(None, plain, HERE, (1, 0), motor=Motor(1, 1)))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for speed in range(3):
            step()
            idle.motor = later.motor = None
            idle.motor = later.motor = Motor(speed, 1)
    assert [str(each.message)[:59] for each in caught] == [
        f"entity {entity}'s RevoluteJoint has a motor that can turn nothing;" for entity in (3, 4)
    ]


@pytest.mark.parametrize(
    ("make", "warns"),
    [
        (lambda b: AngleJoint(None, b, motor=Motor(1, 1)), True),
        (lambda b: DistanceJoint(None, b, (0, 9), HERE, motor=Motor(1, 1)), False),
        (lambda b: MotorJoint(None, b, max_force=1, max_torque=1), False),
    ],
)
def test_only_a_motor_that_turns_needs_a_body_that_rotates(make, warns):
    start()
    join(make(spawn(DISC, 0, 0, Body())))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        step(2)
    assert ["can turn nothing" in str(each.message) for each in caught] == [True] * warns
