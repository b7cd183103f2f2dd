"""Pulleys, winches, rams and reeled ropes against closed forms."""

import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, DistanceJoint, Motor, PulleyJoint, Shape
from tests.helpers import (
    asleep,
    block,
    energy,
    floor,
    get,
    join,
    place,
    spawn,
    start,
    step,
    velocity,
)
from tests.joints.rigs import DOWN, G, any_rate, frames, play, weight


def pulley(a, b, **options):
    """Each end hangs from the point above it at y = 0."""
    ends = place(a), place(b)
    return join(PulleyJoint(a, b, *ends, *((x, 0) for x, _ in ends), **options))


def rope(load, length=None, **options):
    """From the origin."""
    limits = 0, length or place(load).length
    return join(DistanceJoint(None, load, (0, 0), place(load), limits=limits, **options))


@any_rate
@pytest.mark.parametrize(("ratio", "mass"), [(1, 3), (2, 5), (0.5, 0.1), (1, 1000)])
def test_atwoods_machine(rate, ratio, mass):
    start(gravity=DOWN)
    a, b = weight(-50, -500), weight(50, -500, mass)
    joint = pulley(a, b, ratio=ratio)
    play(0.5, rate)
    tension = G * (1 + ratio) / (1 + ratio**2 / mass)
    assert velocity(a) == approx((0, (tension - G) / 2), rel=1e-3, abs=1e-3)
    assert velocity(b) == approx((0, (ratio * tension / mass - G) / 2), rel=1e-3, abs=1e-3)
    assert joint.reaction == approx((0, ratio * tension), rel=1e-3)
    assert (joint.distance, joint.length) == approx((500 * (1 + ratio),) * 2, abs=0.01)


@pytest.mark.parametrize("sleep", [False, True])
def test_a_balanced_pulley_is_at_rest(sleep):
    start(gravity=DOWN, sleep=sleep)
    a, b = weight(-50, -500), weight(50, -500, 2)
    joint = pulley(a, b, ratio=2)
    for _ in frames(1):
        assert (*velocity(a), *velocity(b)) == approx((0, 0, 0, 0), abs=1e-3)
        assert joint.force == approx(2 * G)
    assert asleep(a) == asleep(b) == sleep


@any_rate
def test_a_slack_pulley_does_nothing_until_it_snatches(rate):
    start()
    a, b = weight(-50, -200, 1, vy=-130), weight(50, -200, 8)
    joint = pulley(a, b, ratio=2)
    joint.length += 50
    play(1 / 3, rate)
    assert (velocity(a).y, velocity(b).y, joint.force) == (-130, 0, 0)
    assert joint.distance == approx(600 + 130 / 3)
    play(0.5, rate)
    impulse = 130 / (1 + 2**2 / 8)
    assert (velocity(a).y, velocity(b).y) == approx((impulse - 130, 2 * impulse / 8), rel=1e-3)


@any_rate
def test_a_counterweight_flies_on_when_the_load_lands(rate):
    start(gravity=DOWN)
    block(0, 100, -450, -405)
    light, heavy = weight(-50, -400), spawn(Shape.box(10, 10), 50, -300, Body(mass=3))
    joint = pulley(light, heavy)
    top = max(place(light).y for _ in frames(1.2, rate))
    assert top == approx(-400 + 100 + 100 / 2, abs=2 + 300 / rate)
    play(2, rate)
    assert (place(light).y, place(heavy).y) == approx((-300, -400), abs=0.3)
    assert joint.force == approx(G, rel=0.01)


@any_rate
def test_a_swinging_atwoods_machine_gains_no_energy(rate):
    start(gravity=DOWN)
    a, b = weight(-200, -10), weight(100, -400, 2)
    joint = join(PulleyJoint(a, b, place(a), place(b), (0, 0), (100, 0)))
    before = energy(a, G) + energy(b, G)
    for _ in frames(2, rate):
        assert -0.1 < (energy(a, G) + energy(b, G) - before) / (G * 200) < 0.005
        assert joint.distance < joint.length + 0.25


def test_a_weight_that_is_hauled_up_to_its_pulley_is_never_flung():
    start(gravity=DOWN)
    a, b = weight(-50, -50), weight(50, -50, 5)
    joint = pulley(a, b)
    before = energy(a, G) + energy(b, G)
    for _ in frames(4):
        assert energy(a, G) + energy(b, G) < before + G
        assert joint.distance < joint.length + 1
    assert place(b).y == approx(-100, abs=1)


@any_rate
@pytest.mark.parametrize("speed", [-120, 120])
def test_a_winch_winds_at_its_speed(rate, speed):
    start(gravity=DOWN)
    load = weight(0, -300, 10)
    winch = rope(load, 1000, motor=Motor(speed, 1e6))
    play(0.5, rate)
    before = winch.distance
    play(1, rate)
    assert winch.distance - before == approx(speed, abs=0.05)
    assert velocity(load) == approx((0, -speed), abs=0.05)
    assert winch.force == approx(10 * G, rel=1e-3)


@any_rate
@pytest.mark.parametrize("share", [0.5, 1, 1.2])
def test_a_winch_at_its_greatest_force_accelerates_its_load_by_that(rate, share):
    start(gravity=DOWN)
    load = weight(0, -300, 10)
    winch = rope(load, 1000, motor=Motor(-500, share * 10 * G))
    play(1, rate)
    assert velocity(load).y == approx((share - 1) * G, abs=0.5)
    assert winch.force == approx(share * 10 * G, rel=1e-3)


@any_rate
def test_a_stalled_winch_stores_nothing_up(rate):
    start(gravity=DOWN)
    load = weight(0, -300, 10)
    winch = rope(load, motor=Motor(-50, 5 * G))
    play(2, rate)
    assert winch.distance == approx(300, abs=0.01)
    get(load, Body).mass = 1
    assert max(velocity(load).y for _ in frames(1, rate)) == approx(50, abs=0.5)


@any_rate
def test_a_winch_never_pushes_and_catches_its_load_where_the_rope_ends(rate):
    start(gravity=DOWN)
    load = weight(0, -300, vy=450)
    winch = rope(load, 1000, motor=Motor(-20, 1e7))
    play(0.5, rate)
    assert (velocity(load).y, winch.force) == approx((0, 0), abs=1e-6)
    play(1.5, rate)
    assert (winch.distance, velocity(load).y) == approx((300 - 2 * 20, 20), abs=0.5)


def test_a_winch_that_pays_out_over_a_floor_must_wind_in_its_slack():
    start(gravity=DOWN)
    block(-100, 100, -250, -205)
    load = spawn(Shape.box(10, 10), 0, -200, Body())
    winch = rope(load, 1000, motor=Motor(60, 1e6))
    play(1)
    winch.motor = Motor(-60, 1e6)
    play(0.9)
    assert (place(load).y, winch.force) == approx((-200, 0), abs=0.3)
    play(1.1)
    assert place(load).y == approx(-140, abs=1)


def test_a_winch_stops_at_the_end_of_its_rope_and_at_its_drum():
    start(gravity=DOWN)
    load = weight(0, -50)
    winch = rope(load, 100, motor=Motor(200, 1e5))
    play(1)
    assert (winch.distance, velocity(load).y) == approx((100, 0), abs=0.01)
    winch.motor = Motor(-200, 1e5)
    play(1)
    for _ in frames(0.5):
        assert winch.distance < 1 and velocity(load).length < 20


@any_rate
def test_a_winch_keeps_the_angular_momentum_of_what_whirls_on_it(rate):
    start()
    load = weight(200, 0, vy=100)
    winch = rope(load, motor=Motor(-50, math.inf))
    play(2, rate)
    (x, y), (vx, vy) = place(load), velocity(load)
    assert winch.distance == approx(100, abs=0.25)
    assert x * vy - y * vx == approx(200 * 100, rel=0.01)


@any_rate
def test_a_ram_pushes_and_is_a_rod_of_its_new_length_without_its_motor(rate):
    start()
    a, b = weight(0, 0, 3), weight(100, 0)
    ram = join(DistanceJoint(a, b, (0, 0), (100, 0), motor=Motor(40, math.inf)))
    play(1, rate)
    assert (velocity(a).x, velocity(b).x, ram.distance) == approx((-10, 30, 140), abs=0.01)
    ram.motor = None
    play(1, rate)
    assert (velocity(a).x, velocity(b).x, ram.distance) == approx((0, 0, 140), abs=0.01)


def test_a_ram_stops_at_both_of_its_limits():
    start(gravity=DOWN)
    ram = join(DistanceJoint(None, weight(0, 100), (0, 0), (0, 100), limits=(60, 150)))
    for speed, end in ((100, 150), (-100, 60)):
        ram.motor = Motor(speed, 1e6)
        play(1.5)
        assert (ram.distance, ram.force) == approx((end, G), abs=0.05)


def hoist(kind):
    load = weight(0, -400)
    if kind == "pulley":
        return load, join(PulleyJoint(None, load, (90, -50), (0, -400), (90, 0), (0, 0)))
    limits = (0, 400) if kind == "rope" else None
    return load, join(DistanceJoint(None, load, (0, 0), (0, -400), limits=limits))


@any_rate
@pytest.mark.parametrize("kind", ["rope", "rod", "pulley"])
def test_a_load_that_is_reeled_in_has_real_speed_and_flies_on_when_let_go(kind, rate):
    start(gravity=DOWN)
    load, joint = hoist(kind)
    for _ in range(rate // 2):
        joint.length -= 300 / rate
        step(1, 1 / rate)
    assert (place(load).y, velocity(load).y) == approx((-250, 300), abs=0.5)
    esper.delete_entity(load + 1)
    # A free body gets each step's gravity before it moves, which costs it half a step's travel.
    top = -250 + 300**2 / 2 / G - 300 / rate / 2
    assert max(place(load).y for _ in frames(0.5, rate)) == approx(top, abs=1)


@any_rate
@pytest.mark.parametrize("kind", ["rope", "rod", "pulley"])
def test_one_jump_of_a_length_flings_nothing(kind, rate):
    start(gravity=DOWN)
    load, joint = hoist(kind)
    play(0.1, rate)
    joint.length -= 100
    for _ in frames(1, rate):
        assert velocity(load).y < 1 and place(load).y < -299.5
    assert place(load).y == approx(-300, abs=0.01)


@pytest.mark.parametrize("kind", ["rope", "pulley"])
def test_a_jump_of_a_length_soon_after_another_flings_nothing(kind):
    start(gravity=DOWN)
    load, joint = hoist(kind)
    step()
    for notch in range(1, 6):
        joint.length -= 20
        assert max(place(load).y for _ in frames(0.25)) < -400 + 20 * notch + 1


def test_a_rope_that_is_let_out_and_then_shortened_flings_nothing():
    start(gravity=DOWN)
    load, joint = hoist("rope")
    for length in (400, 1000, 350):
        joint.length = length
        step()
    assert max(place(load).y for _ in frames(1)) == approx(-350, abs=1)


def test_a_ram_that_has_closed_lies_still():
    start()
    load = weight(50, 0)
    join(DistanceJoint(None, load, (0, 0), (50, 0), motor=Motor(-100, 1e6)))
    play(1)
    for _ in frames(0.1):
        assert (*place(load), *velocity(load)) == approx((0, 0, 0, 0), abs=1)


def test_a_winch_drags_a_crate_against_its_friction():
    start(gravity=DOWN)
    floor(friction=0.5)
    crate = spawn(Shape.box(20, 20, friction=0.5), 300, 10, Body(mass=4, rotates=True))
    ends = (0, 10), (290, 10)
    winch = join(DistanceJoint(None, crate, *ends, limits=(0, 300), motor=Motor(-80, 1e5)))
    play(1)
    assert (velocity(crate).x, winch.force) == approx((-80, 0.5 * 4 * G), rel=0.01)


def test_a_pulley_and_a_winch_work_with_y_down():
    start(gravity=(0, G), y_down=True)
    a, b, load = weight(-50, 500), weight(50, 500, 3), weight(0, 300)
    pulley(a, b)
    rope(load, motor=Motor(-70, 1e6))
    play(0.5)
    assert [velocity(each).y for each in (a, b, load)] == approx([-G / 4, G / 4, -70], rel=1e-3)
