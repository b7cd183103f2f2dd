"""Angles, spins, forces and motors in bulk, held to the same calls made one by one."""

import math
import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    AngleJoint,
    Body,
    ChildOf,
    DistanceJoint,
    GearJoint,
    LimitError,
    Motor,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    Spring,
    Transform,
    WheelJoint,
)
from tests.helpers import box, circle, floor, get, picture, spawn, start, step, tumbler


def heap(physics):
    """Bodies of every sort, of which some are asleep."""
    rng, _ = random.Random(0), floor()
    sorts = [{"rotates": True}, {}, {"kinematic": True}, {"rotates": True, "mass": 3}]
    made = [spawn(box(10, 10), 30 * n, 5, Body(**sorts[n % 4])) for n in range(24)]
    esper.create_entity(ChildOf(made[0], (0, 10)), circle(4))
    step(45)
    assert len(physics.sleepers()) > 10
    return rng, made


def set_angle(entity, value):
    get(entity, Transform).angle = value


def set_spin(entity, value):
    get(entity, Body).spin = value


CALLS = {
    "set_angles": set_angle,
    "set_spins": set_spin,
    "apply_forces": lambda entity, value: get(entity, Body).apply_force(value),
    "apply_torques": lambda entity, value: get(entity, Body).apply_torque(value),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_bulk_call_does_what_one_call_for_each_does(name):
    def play(in_bulk):
        esper.clear_database()
        physics = start(gravity=(0, -900), sleep=True)
        rng, made = heap(physics)
        before = physics.checksum()
        for _ in range(5):
            ids = rng.choices(made, k=16) if "apply" in name else rng.sample(made, 12)
            scale = 4096 if "apply" in name else 0.25
            values = [rng.randint(1, 8) * scale for _ in ids]
            values = [(each, 2 * each) for each in values] if name == "apply_forces" else values
            if in_bulk:
                getattr(physics, name)(ids, values)
            else:
                for entity, value in zip(ids, values, strict=True):
                    CALLS[name](entity, value)
            step(2)
        assert physics.checksum() != before
        return [column.tolist() for column in physics.bodies()]

    assert play(True) == play(False)


@pytest.mark.parametrize("name", CALLS)
def test_a_write_that_changes_nothing_wakes_nothing(name):
    physics = start(gravity=(0, -900), sleep=True)
    floor()
    crate = tumbler(box(10, 10), 0, 5)
    step(60)
    same = {"set_angles": get(crate, Transform).angle, "apply_forces": (0, 0)}.get(name, 0)
    getattr(physics, name)([crate], [same])
    assert physics.bodies().asleep.tolist() == [True]


@pytest.mark.parametrize(
    ("name", "ids", "values", "error", "words"),
    [
        ("set_angles", [1, 9], [1, 1], ValueError, "entity 9 is deleted"),
        ("set_angles", [1, 2], [1, 1], ValueError, "entity 2 is a TileMap"),
        ("set_angles", [1], [math.nan], ValueError, r"angles\[0\] must be a finite"),
        ("set_angles", [1], [[1, 2]], ValueError, r"shape \(n,\)"),
        ("set_spins", [1, 1], [1, 1], ValueError, "more than once"),
        ("set_spins", [1], [1e6], LimitError, "entity 1's spin"),
        ("set_spins", [1], ["1"], TypeError, "list of numbers"),
        ("apply_forces", [1, 1], [(1e12, 0)] * 2, LimitError, "entity 1's total force"),
        ("apply_forces", [1, 2], [(1, 0)] * 2, ValueError, "entity 2 .* a Body"),
        ("apply_torques", [1], [1, 2], ValueError, "1 entities but 2 values"),
        ("set_motor_speeds", [3, 1], [1, 2], ValueError, "entity 1 holds no joint with a motor"),
        ("set_motor_speeds", [3, 4], [1, 2], ValueError, "entity 4 holds no joint with a motor"),
        ("set_motor_speeds", [3, 3], [1, 2], ValueError, "more than once"),
        ("set_motor_speeds", [3], [math.inf], ValueError, r"speeds\[0\]"),
    ],
)
def test_bad_input_changes_nothing(name, ids, values, error, words):
    physics = start()
    wheel, _ = tumbler(circle(5), 0, 100), picture("#")
    esper.create_entity(RevoluteJoint(None, wheel, (0, 100), motor=Motor(0, 1)))
    esper.create_entity(DistanceJoint(None, wheel, (0, 200), (0, 100)))
    before = physics.checksum()
    with pytest.raises(error, match=words):
        getattr(physics, name)(ids, values)
    assert physics.checksum() == before


@pytest.mark.parametrize("order", [1, -1])
def test_motors_take_their_speeds_keep_their_forces_and_wake(order):
    physics = start(sleep=True)
    wheels = [tumbler(circle(5), 30 * n, 0) for n in range(6)]
    hinges = [
        RevoluteJoint(None, w, (30 * n, 0), motor=Motor(0, 1e6 + n)) for n, w in enumerate(wheels)
    ]
    holders = [esper.create_entity(hinge) for hinge in hinges]
    step(45)
    physics.set_motor_speeds(holders[::order], np.arange(6)[::order])
    step(3)
    assert [hinge.motor for hinge in hinges] == [Motor(n, 1e6 + n) for n in range(6)]
    assert physics.joints().speed == approx(range(6), abs=1e-4)
    assert physics.bodies().asleep.tolist() == [True] + [False] * 5
    hinges[0].motor = Motor(-2, 1e6)
    step(3)
    assert physics.bodies().spin[0] == approx(-2, abs=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b: RevoluteJoint(a, b, (20, 5)),
        lambda a, b: PrismaticJoint(a, b, (20, 5), (1, 1)),
        lambda a, b: WheelJoint(a, b, (40, 0), (1, 1), spring=Spring(2)),
        lambda a, b: DistanceJoint(a, b, (2, 3), (44, 1), limits=(0, 99)),
        lambda a, b: AngleJoint(a, b),
        lambda a, b: PulleyJoint(a, b, (0, -90), (40, -90), (0, 0), (40, 0), ratio=2),
        lambda a, b: GearJoint(a, b, 2),
    ],
)
def test_a_joints_speed_is_the_rate_of_its_value(make):
    physics = start()
    a, b = tumbler(circle(5), 0, 0, 5, -30, spin=1), tumbler(circle(5), 40, 0, 20, -7, spin=-2)
    esper.create_entity(make(a, b))
    step(3)
    before = physics.joints()
    step(dt=1e-4)
    rate = (physics.joints().value - before.value) / 1e-4
    assert physics.joints().speed == approx(rate, abs=0.02)


def test_contacts_give_their_impulses_and_tiles_and_so_do_rays():
    physics = start(gravity=(0, -900))
    picture("..#\n###")
    low = spawn(box(10, 10), 45, 37, Body(mass=2, rotates=True))
    spawn(box(10, 10), 45, 47, Body(mass=3))
    step(30)
    contacts = physics.contacts()
    assert contacts.impulse.tolist() == [list(physics.impulse(hit)) for hit in physics.hits]
    assert contacts.impulse[:, 1] == approx([-5 * 15, -3 * 15], rel=0.01)
    assert contacts.tile.tolist() == [[1, 0], [-1, -1]]
    rays = physics.raycast_many([(80, 99), (0, 37), (0, 99)], [(80, 0), (60, 37), (9, 99)])
    assert rays.entity[1] == low and rays.tile.tolist() == [[2, 1], [-1, -1], [-1, -1]]


def test_a_body_reads_the_mass_of_its_whole_family():
    physics = start()
    root = spawn(circle(3), 0, 0, Body(mass=2))
    esper.create_entity(ChildOf(root, (9, 0), mass=5), circle(3))
    assert physics.bodies().mass.tolist() == [7]
