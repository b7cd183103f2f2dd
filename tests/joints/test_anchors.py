"""A joint's anchors can be moved during play."""

import math

import pytest
from pytest import approx

from ecsphys import (
    DistanceJoint,
    Motor,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    Shape,
    TargetJoint,
    Transform,
    Vec2,
    WeldJoint,
)
from tests.helpers import angle, asleep, get, join, period, place, start, step, tumbler, velocity
from tests.joints.rigs import DOWN, G, any_rate, frames, play, weight

BAR = Shape.box(100, 10)


@any_rate
@pytest.mark.parametrize("up", [1, -1], ids=["y up", "y down"])
def test_a_rope_that_wraps_round_a_peg_swings_as_high_as_it_began(rate, up):
    start(gravity=(0, -G * up), y_down=up < 0)
    bob = weight(-120, -160 * up)
    rope = join(DistanceJoint(None, bob, (0, 0), place(bob), limits=(0, 200)))
    while place(bob).x < 0:
        step(1, 1 / rate)
    peg = Vec2(0, -120 * up)
    rope.anchors, rope.length = (peg, place(bob)), (place(bob) - peg).length
    path = [place(bob) for _ in frames(0.8, rate)]
    assert max(at.y * up for at in path) == approx(-160, abs=1.5)
    assert all((at - peg).length == approx(rope.length, abs=0.05) for at in path)


@any_rate
@pytest.mark.parametrize("steps", [0, 5])
def test_a_bar_swings_about_its_new_hinge(rate, steps):
    start(gravity=DOWN)
    bar = tumbler(BAR, 0, 0, angle=math.pi / 2 + 0.05)
    hinge = join(RevoluteJoint(None, bar, (0, 0)))
    step(steps)
    pin = get(bar, Transform).to_world((30, 0))
    hinge.anchors = pin, pin
    assert [*hinge.anchors[0], *hinge.anchors[1]] == approx([*pin, *pin])
    swings = [place(bar).x - pin.x for _ in frames(3, rate)]
    cycle = math.tau * math.sqrt((BAR.moment + 30**2) / (G * 30))
    assert period(swings, 1 / rate) == approx(cycle, rel=0.005)


def test_new_anchors_keep_the_angle_the_axis_and_the_length():
    start()
    bar, slide, bob = tumbler(BAR, 0, 0), tumbler(BAR, 0, 200), weight(0, -300)
    hinge = join(RevoluteJoint(None, bar, (0, 0), motor=Motor(1, math.inf), limits=(0, 0.5)))
    slider = join(PrismaticJoint(None, slide, (0, 200), (1, 0), motor=Motor(10, math.inf)))
    rod = join(DistanceJoint(None, bob, (0, -200), (0, -300)))
    play(1)
    hinge.anchors, slider.anchors = [(9, 9)] * 2, [(30, 205)] * 2
    rod.anchors = (0, -180), (0, -300)
    play(1)
    assert (hinge.angle, angle(bar), *place(bar)) == approx((0.5, 0.5, 0, 0), abs=1e-3)
    assert (slider.translation, *place(slide)) == approx((10, 20, 200), abs=0.01)
    assert (rod.length, *place(bob), *velocity(bob)) == approx((100, 0, -280, 0, 0), abs=0.01)


def test_a_weld_with_anchors_apart_draws_them_together_without_speed():
    start()
    a, b = tumbler(BAR, 0, 0, mass=3), tumbler(BAR, 100, 0)
    weld = join(WeldJoint(a, b, (50, 0)))
    step()
    weld.anchors = (50, 0), (90, 0)
    assert max(velocity(b).length for _ in frames(1)) < 0.01
    assert (place(a).x, place(b).x) == approx((10, 70), abs=0.01)


def test_a_pulley_holds_a_bar_by_its_new_anchor():
    start(gravity=DOWN)
    bar, counterweight = tumbler(BAR, 0, -100), weight(200, -100)
    ends = (0, -100), (200, -100)
    pulley = join(PulleyJoint(bar, counterweight, (40, -100), ends[1], (0, 0), (200, 0)))
    pulley.anchors, pulley.length = ends, 200
    play(1)
    assert (*place(bar), angle(bar), pulley.force) == approx((0, -100, 0, G), abs=0.01)


def test_a_target_joint_takes_a_new_grip_and_a_new_target():
    start()
    bar = tumbler(BAR, 0, 0)
    drag = join(TargetJoint(bar, (0, 0)))
    step()
    drag.anchors = (140, 0), (40, 0)
    play(2)
    assert drag.target == (140, 0) and place(bar) == approx((100, 0), abs=0.01)


def test_new_anchors_wake_a_sleeper_and_are_rolled_back():
    physics = start(gravity=DOWN, sleep=True)
    bob = weight(0, -100)
    rod = join(DistanceJoint(None, bob, (0, 0), (0, -100)))
    play(1)
    assert asleep(bob)
    snapshot = physics.snapshot()
    rod.anchors = (0, 20), (0, -100)
    play(0.3)
    assert place(bob) == approx((0, -80), abs=0.01)
    physics.restore(snapshot)
    play(0.3)
    assert rod.anchors[0] == (0, 0) and place(bob) == approx((0, -100), abs=0.01)


def test_a_winch_whose_anchor_moves_away_and_back_flings_nothing():
    start(gravity=DOWN)
    load = weight(0, -100)
    winch = join(DistanceJoint(None, load, (0, 0), (0, -100), limits=(0, 500), motor=Motor(0, 1e6)))
    for y in (0, 50, 0):
        winch.anchors = (0, y), place(load)
        assert max(velocity(load).y for _ in frames(0.5)) < 1
