"""Each joint against a closed form."""

import math
import random

import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    Body,
    DistanceJoint,
    GearJoint,
    Motor,
    PrismaticJoint,
    RevoluteJoint,
    Shape,
    Spring,
    TargetJoint,
    Vec2,
    WeldJoint,
    WheelJoint,
)
from tests.helpers import (
    angle,
    centroid,
    energy,
    get,
    join,
    period,
    place,
    spawn,
    spin,
    start,
    step,
    tumbler,
    velocity,
)
from tests.joints.kinds import KINDS, random_joint

G = 900
BAR, DISC = Shape.box(100, 10), Shape.circle(10)
any_rate = pytest.mark.parametrize("rate", [30, 60, 240])


def record(read, seconds, rate):
    values = []
    for _ in range(round(seconds * rate)):
        step(1, 1 / rate)
        values.append(read())
    return values


SPRUNG = {
    "revolute": lambda b, spring: RevoluteJoint(None, b, (-50, 0), spring=spring),
    "weld": lambda b, spring: WeldJoint(None, b, (-50, 0), spring=spring),
    "prismatic": lambda b, spring: PrismaticJoint(None, b, (-50, 20), (0, 1), spring=spring),
    "wheel": lambda b, spring: WheelJoint(None, b, (0, 0), (0, 1), spring=spring),
    "distance": lambda b, spring: DistanceJoint(None, b, (0, 99), (0, 0), spring=spring),
    "target": lambda b, spring: TargetJoint(b, (0, 0), spring=spring),
}


@any_rate
@pytest.mark.parametrize("kind", SPRUNG)
@pytest.mark.parametrize("damping", [0, 0.1])
def test_a_spring_has_its_frequency_and_its_damping(kind, rate, damping):
    start()
    bar = tumbler(BAR, 0, 0, 0, 20, mass=7)
    join(SPRUNG[kind](bar, Spring(1.5, damping)))
    heights = record(lambda: place(bar).y, 3, rate)
    cycle = 1 / (1.5 * math.sqrt(1 - damping**2))
    assert period(heights, 1 / rate) == approx(cycle, rel=0.005)
    kept = math.exp(-math.tau * 1.5 * damping * 3 * cycle)
    assert max(heights[2 * rate :]) / max(heights) == approx(kept, rel=0.03)


@pytest.mark.parametrize("kind", ["revolute", "weld", "prismatic", "wheel", "distance"])
def test_a_spring_settles_at_its_rest(kind):
    start()
    bar = tumbler(BAR, 0, 0)
    join(SPRUNG[kind](bar, Spring(3, rest=0.5)))
    step(120)
    moved = angle(bar) if kind in ("revolute", "weld") else place(bar).y
    assert moved == approx(-0.5 if kind == "distance" else 0.5)


@any_rate
def test_a_hinges_motor_spins_two_free_bodies_apart(rate):
    start()
    a, b = tumbler(DISC, 0, 0, mass=3), tumbler(DISC, 0, 0)
    hinge = join(RevoluteJoint(a, b, (0, 0), motor=Motor(100, 600)))
    step(rate, 1 / rate)
    assert (spin(a), spin(b), hinge.torque) == approx((-600 / 150, 600 / 50, 600))
    step(7 * rate, 1 / rate)
    assert (spin(a), spin(b)) == approx((-25, 75)) and hinge.angle > 70 * math.tau


def test_a_hinge_bears_a_whirling_bar():
    start()
    bar = tumbler(BAR, 50, 0, 0, 100, spin=2, mass=3)
    hinge = join(RevoluteJoint(None, bar, (0, 0)))
    step(60)
    assert (hinge.force, hinge.angle, hinge.torque) == approx((3 * 4 * 50, 2, 0), rel=0.01)
    assert hinge.reaction.normalized() == approx(-place(bar) / 50, abs=0.03)


@any_rate
def test_a_slider_runs_down_its_slope_and_stops_at_its_limit(rate):
    start(gravity=(0, -G))
    bar, down = tumbler(BAR, 0, 0, mass=2), Vec2(1, 0).rotated(-math.pi / 6)
    slider = join(PrismaticJoint(None, bar, (-50, 0), down * 3, limits=(0, 100)))
    step(rate // 2, 1 / rate)
    assert velocity(bar) == approx(down * (G / 4), rel=1e-3)
    assert slider.translation == approx(G / 16, rel=0.005)
    assert slider.force == approx(2 * G * math.cos(math.pi / 6), rel=1e-3)
    step(rate, 1 / rate)
    assert (slider.translation, angle(bar)) == approx((100, 0), abs=0.005)
    assert (slider.force, slider.torque) == approx((2 * G, 2 * G * 50), rel=1e-3)


def test_a_sliders_motor_lifts_what_it_can():
    start(gravity=(0, -G))
    lift = spawn(BAR, 0, 0, Body(mass=2))
    slider = join(PrismaticJoint(None, lift, (0, 0), (0, 1), motor=Motor(50, 2 * G + 100)))
    step(30)
    assert velocity(lift).y == approx(25)
    step(60)
    assert (velocity(lift).y, slider.force) == approx((50, 2 * G))


def test_a_bead_on_a_turning_rod_runs_out_as_cosh():
    start()
    rod, bead = spawn(BAR, 0, 0, Body(spin=2, kinematic=True)), tumbler(DISC, 20, 0, 0, 40, spin=2)
    slider = join(PrismaticJoint(rod, bead, (20, 0), (1, 0)))
    step(60)
    assert 20 + slider.translation == approx(20 * math.cosh(2), rel=0.01)
    assert (place(bead).angle, angle(bead)) == approx((2, 2), abs=1e-3)


@any_rate
@pytest.mark.parametrize("rotates", [False, True])
def test_a_rod_swings_as_a_simple_pendulum(rate, rotates):
    start(gravity=(0, -G))
    at = Vec2(0, -200).rotated(0.05)
    bob = spawn(DISC, *at, Body(rotates=rotates))
    rod = join(DistanceJoint(None, bob, (0, 0), at))
    swing = record(lambda: place(bob).x, 10, rate)
    assert period(swing, 1 / rate) == approx(math.tau * math.sqrt(200 / G), rel=0.002)
    assert (rod.length, rod.distance) == approx((200, 200), abs=0.005)


@pytest.mark.parametrize("limits", [None, (0, 200)])
def test_reeling_in_keeps_angular_momentum(limits):
    start()
    bob = spawn(DISC, 200, 0, Body(0, 100))
    rope = join(DistanceJoint(None, bob, (0, 0), (200, 0), limits=limits))
    step()
    for _ in range(100):
        rope.length -= 1
        step()
    outward = place(bob).normalized()
    speeds = velocity(bob).dot(outward), velocity(bob).dot(outward.perpendicular())
    assert (rope.length, rope.distance, *speeds) == approx((100, 100, -60, 200), rel=0.01)


@pytest.mark.parametrize("limits", [None, (0, 1)])
def test_reeling_a_heavy_load_in_does_not_slip_a_brake(limits):
    start(gravity=(0, -G))
    jib, ball = tumbler(Shape.box(300, 10), 150, 0, mass=20), tumbler(DISC, 300, -200, mass=60)
    hinge = join(RevoluteJoint(None, jib, (0, 0), motor=Motor(0, math.inf), limits=limits))
    rope = join(DistanceJoint(jib, ball, (300, 0), (300, -200), limits=(120, 200)))
    for _ in range(100):
        rope.length -= 1
        step()
    step(60)
    assert (hinge.angle, rope.limits) == (approx(0, abs=0.002), (120, 120))
    assert place(ball).y == approx(-120, abs=1)


@pytest.mark.parametrize(("strength", "breaks"), [(44_000, True), (60_000, False)])
def test_a_weld_breaks_by_bending(strength, breaks):
    start(gravity=(0, -G))
    weld = join(WeldJoint(None, tumbler(BAR, 50, 0), (0, 0), break_torque=strength))
    step(30)
    assert weld.broken == breaks


def test_welded_bodies_move_as_one_compound():
    start()
    a, b = tumbler(BAR, 0, 0), tumbler(BAR, 100, 0)
    whole = tumbler(Shape.box(200, 10), 50, 500, mass=2)
    join(WeldJoint(a, b, (50, 0)))
    get(b, Body).apply_impulse((0, 100), (150, 0))
    get(whole, Body).apply_impulse((0, 100), (150, 500))
    step(60)
    assert (angle(a), angle(b), spin(a)) == approx((angle(whole),) * 2 + (spin(whole),), rel=0.01)
    assert (place(a) + place(b)) / 2 == approx(place(whole) - (0, 500))


def test_a_weld_bears_a_cantilever():
    start(gravity=(0, -G))
    bar = tumbler(BAR, 50, 0, mass=2)
    weld = join(WeldJoint(None, bar, (0, 0)))
    step(30)
    assert (*weld.reaction, weld.torque) == approx((0, 2 * G, 2 * G * 50), abs=0.1)
    assert place(bar) == approx((50, 0), abs=0.005)


def test_a_suspension_sags_by_its_frequency_as_far_as_its_limit():
    start(gravity=(0, -G))
    wheel = tumbler(DISC, 0, 0)
    axle = join(WheelJoint(None, wheel, (0, 0), (0, 1), spring=Spring(2), motor=Motor(-30, 500)))
    step(120)
    assert (axle.translation, spin(wheel)) == approx((-G / (2 * math.tau) ** 2, -20), rel=1e-3)
    axle.limits = -2, 2
    step(30)
    assert place(wheel) == approx((0, -2), abs=0.005)


@pytest.mark.parametrize("ratio", [-3, 0.5])
def test_gears_share_a_torque_by_their_ratio(ratio):
    start()
    a, b = tumbler(DISC, 0, 0, angle=1), tumbler(DISC, 100, 0, mass=2, angle=2)
    gear = join(GearJoint(a, b, ratio))
    for _ in range(60):
        get(a, Body).apply_torque(1000)
        step()
    rate = 1000 / (50 + 100 * ratio**2)
    assert (spin(a), spin(b), gear.torque) == approx((rate, rate * ratio, 100 * rate * ratio))
    assert angle(b) - 2 == approx((angle(a) - 1) * ratio, abs=1e-3)


def test_a_target_pulls_no_harder_than_it_may():
    start()
    crate = tumbler(DISC, 0, 0, mass=4)
    drag = join(TargetJoint(crate, (0, 0), max_force=2000))
    drag.target = 3000, 4000
    step(30)
    assert (*velocity(crate), drag.force) == approx((150, 200, 2000))
    drag.max_force = math.inf
    step(60)
    assert place(crate) == approx((3000, 4000))


@pytest.mark.parametrize(("mass", "gravity"), [(1, 0), (300, 0), (2, 9000)])
def test_by_default_a_target_pulls_in_proportion_to_the_mass(mass, gravity):
    start(gravity=(0, -gravity))
    crate = tumbler(Shape.box(32, 32), 0, 0, mass=mass)
    drag = join(TargetJoint(crate, (0, 0)))
    drag.target = 1e6, 0
    step()
    assert (drag.max_force, drag.force) == (None, approx(mass * max(200_000, 100 * gravity)))


def momenta(bodies):
    total = np.zeros(3)
    for each in bodies:
        body, arm = get(each, Body), centroid(each).perpendicular()
        turning = arm.dot(body.velocity) + get(each, Shape).moment * body.spin
        total += body.mass * np.array([*body.velocity, turning])
    return total


@pytest.mark.parametrize("kind", KINDS[:5], ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("seed", range(8))
def test_two_joined_bodies_keep_their_momenta_and_gain_no_energy(kind, seed):
    rng = random.Random(seed)
    start()
    shape = Shape.box(30, 12, offset=(5, -8))
    ends = [
        tumbler(shape, x, 0, *(rng.uniform(-60, 60) for _ in "xy"), x, spin=rng.uniform(-2, 2))
        for x in (-20, 20)
    ]
    get(ends[0], Body).mass = rng.choice([0.2, 1, 30])
    join(random_joint(rng, kind, *ends, 30, driven=False))
    before, most = momenta(ends), sum(map(energy, ends))
    scale = sum(np.abs(momenta([each])) for each in ends)
    for _ in range(120):
        step()
        assert sum(map(energy, ends)) <= most * 1.001
    assert momenta(ends)[:2] == approx(before[:2])
    assert momenta(ends)[2] == approx(before[2], abs=0.01 * scale[2])
