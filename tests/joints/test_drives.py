"""`MotorJoint`, `AngleJoint` and geared motors against closed forms."""

import math

import pytest
from pytest import approx

from ecsphys import (
    AngleJoint,
    Body,
    GearJoint,
    Motor,
    MotorJoint,
    RevoluteJoint,
    Shape,
    Spring,
    Vec2,
)
from tests.helpers import angle, get, join, period, place, spawn, spin, start, tumbler, velocity
from tests.joints.rigs import DOWN, G, any_rate, frames, ghost, play, weight

DISC, INERTIA = ghost(Shape.circle, 10), 50


@any_rate
@pytest.mark.parametrize("heading", [0, 0.4, math.pi / 4, 4])
def test_friction_from_above_stops_a_puck_as_soon_in_every_direction(rate, heading):
    start()
    way = Vec2(1, 0).rotated(heading)
    puck = tumbler(DISC, 0, 0, *(way * 300), mass=2)
    friction = join(MotorJoint(None, puck, max_force=600))
    play(0.5, rate)
    assert velocity(puck) == approx(tuple(way * 150), abs=0.01)
    assert friction.reaction == approx(tuple(way * -600), abs=0.1)
    play(1, rate)
    assert place(puck) == approx(tuple(way * (300**2 / 2 / 300)), abs=0.5)
    assert velocity(puck) == approx((0, 0), abs=1e-6)


@any_rate
def test_friction_from_above_stops_a_spin_by_its_own_cap(rate):
    start()
    puck = tumbler(DISC, 0, 0, 40, spin=10)
    friction = join(MotorJoint(None, puck, max_torque=10 * INERTIA))
    play(0.5, rate)
    assert (spin(puck), friction.torque) == approx((5, -10 * INERTIA), rel=1e-3)
    play(1, rate)
    assert (angle(puck), spin(puck), velocity(puck).x) == approx((5, 0, 40), abs=0.02)


@pytest.mark.parametrize("heading", [0, math.pi / 4, 2])
@pytest.mark.parametrize("push", [990, 1100])
def test_friction_from_above_holds_without_creeping_up_to_its_cap(heading, push):
    way = Vec2(1, 0).rotated(heading)
    start(gravity=way * push)
    crate = weight(0, 0)
    join(MotorJoint(None, crate, max_force=1000))
    play(2)
    assert velocity(crate) == approx(tuple(way * max(push - 1000, 0) * 2), abs=0.01)
    assert push > 1000 or place(crate).length < 0.01


@any_rate
def test_a_motor_joint_between_free_bodies_keeps_their_momenta(rate):
    start()
    a, b = tumbler(DISC, 0, 0, mass=3), tumbler(DISC, 50, 0)
    drive = join(MotorJoint(a, b, velocity=(40, 0), max_force=math.inf))
    play(0.5, rate)
    assert (*velocity(a), *velocity(b)) == approx((-10, 0, 30, 0), abs=1e-3)
    drive.max_force, drive.spin, drive.max_torque = 0, 4, math.inf
    play(0.5, rate)
    assert (spin(a), spin(b), velocity(b).x) == approx((-1, 3, 30), abs=1e-3)


@any_rate
def test_friction_carries_a_crate_round_on_a_turntable(rate):
    start()
    table = spawn(DISC, 0, 0, Body(spin=1, kinematic=True))
    crate = tumbler(DISC, 100, 0, 0, 100, spin=1)
    friction = join(MotorJoint(table, crate, max_force=500, max_torque=500))
    play(3, rate)
    assert place(crate) == approx(tuple(Vec2(100, 0).rotated(3)), abs=2)
    assert (angle(crate), friction.force) == approx((3, 100), rel=0.02)


def test_a_motor_joints_velocity_turns_with_its_first_end():
    start()
    table = spawn(DISC, 0, 0, Body(spin=math.pi / 2, kinematic=True), angle=0.7)
    crate = tumbler(DISC, 0, 0)
    drive = join(MotorJoint(table, crate, max_force=math.inf))
    play(1)
    get(table, Body).spin, drive.velocity = 0, (30, 0)
    play(0.1)
    assert velocity(crate) == approx((0, 30), abs=0.01)


def test_a_motor_joint_that_drives_a_body_at_a_wall_pushes_with_its_cap():
    start()
    spawn(Shape.box(20, 200), 60, 0)
    crate = tumbler(Shape.box(20, 20), 0, 0)
    drive = join(MotorJoint(None, crate, velocity=(200, 0), max_force=1e5, max_torque=1e5))
    play(1)
    assert (*place(crate), *velocity(crate)) == approx((40, 0, 0, 0), abs=0.5)
    assert drive.force == approx(1e5, rel=0.01)


@any_rate
@pytest.mark.parametrize("way", [-1, 1])
def test_an_angle_joints_limit_shares_a_spin_and_leaves_the_bodies_free(rate, way):
    start()
    a, b = tumbler(DISC, 0, 0, -20, mass=3, angle=1), tumbler(DISC, 50, 0, 0, 70, spin=8 * way)
    joint = join(AngleJoint(a, b, limits=(-0.5, 7)))
    assert all(-0.501 < joint.angle < 7.001 for _ in frames(1.5, rate))
    assert (joint.angle, spin(a), spin(b)) == approx(
        (7 if way > 0 else -0.5, 2 * way, 2 * way), abs=1e-3
    )
    assert (*velocity(a), *velocity(b)) == (-20, 0, 0, 70)


@any_rate
def test_an_angle_joints_motor_gives_its_torque_until_it_has_its_speed(rate):
    start()
    a, b = tumbler(DISC, 0, 0, mass=3), tumbler(DISC, 50, 0)
    joint = join(AngleJoint(a, b, motor=Motor(8, 6 * INERTIA)))
    play(0.5, rate)
    assert (spin(a), spin(b), joint.torque) == approx((-1, 3, 6 * INERTIA), rel=1e-3)
    play(1, rate)
    assert (spin(a), spin(b), joint.torque) == approx((-2, 6, 0), abs=1e-3)


@any_rate
@pytest.mark.parametrize("damping", [0, 0.1])
def test_an_angle_joints_spring_has_its_frequency_and_its_damping(rate, damping):
    start()
    a, b = tumbler(DISC, 0, 0, mass=3), tumbler(DISC, 50, 0)
    joint = join(AngleJoint(a, b, spring=Spring(1.5, damping, rest=0.5)))
    swings = [joint.angle - 0.5 for _ in frames(3, rate)]
    cycle = 1 / (1.5 * math.sqrt(1 - damping**2))
    assert period(swings, 1 / rate) == approx(cycle, rel=0.005)
    kept = math.exp(-math.tau * 1.5 * damping * 3 * cycle)
    assert max(swings[2 * rate :]) / max(swings) == approx(kept, rel=0.03)


@pytest.mark.parametrize(("strength", "breaks"), [(0.95, True), (1.05, False)])
def test_an_angle_joint_holds_a_bar_level_or_breaks_by_its_torque(strength, breaks):
    start(gravity=DOWN)
    bar = tumbler(Shape.box(100, 10), 50, 0)
    join(RevoluteJoint(None, bar, (0, 0)))
    joint = join(AngleJoint(None, bar, limits=(0, 0), break_force=strength * 50 * G))
    play(0.5)
    assert joint.broken == breaks
    assert breaks or (angle(bar), joint.torque) == approx((0, 50 * G), rel=1e-3, abs=1e-4)


def test_a_joint_that_keeps_a_body_upright_leaves_its_flight_alone():
    start(gravity=DOWN)
    free, upright = tumbler(DISC, 0, 0, 0, 400), tumbler(DISC, 50, 0, 0, 400)
    join(AngleJoint(None, upright, spring=Spring(2)))
    play(1)
    assert place(upright).y == approx(place(free).y, abs=0.01)


@any_rate
def test_a_motor_drives_a_train_of_gears_steadily(rate):
    start()
    discs = [tumbler(DISC, 30 * n, 0) for n in range(3)]
    hinges = [join(RevoluteJoint(None, disc, place(disc))) for disc in discs]
    hinges[0].motor = Motor(0.5, math.inf)
    join(GearJoint(discs[0], discs[1], -4))
    join(GearJoint(discs[1], discs[2], -4))
    for _ in frames(1, rate):
        assert list(map(spin, discs)) == approx([0.5, -2, 8], rel=1e-3)


def test_drives_work_with_y_down():
    start(y_down=True)
    puck, wheel = tumbler(DISC, 0, 0), tumbler(DISC, 50, 0)
    join(MotorJoint(None, puck, velocity=(30, 40), spin=2, max_force=50, max_torque=1e4))
    joint = join(AngleJoint(None, wheel, limits=(-1, 0.25), motor=Motor(2, 1e4)))
    play(0.5)
    assert (*velocity(puck), spin(puck)) == approx((15, 20, 2), rel=1e-3)
    assert (joint.angle, angle(wheel)) == approx((0.25, 0.25), abs=1e-3)
