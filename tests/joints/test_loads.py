"""A mechanism's joints hold together, whatever its masses, its loops and its loads."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import (
    AngleJoint,
    Body,
    DistanceJoint,
    Motor,
    MotorJoint,
    PrismaticJoint,
    PulleyJoint,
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
    block,
    box,
    circle,
    energy,
    floor,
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
from tests.joints.rigs import DOWN, G, any_rate, chain, frames, gap, ghost, play, weight


@any_rate
def test_a_windmill_that_nothing_touches_stays_still(rate):
    start(gravity=DOWN)
    hub = tumbler(ghost(Shape.circle, 20), 0, 0)
    join(RevoluteJoint(None, hub, (0, 0)))
    for turn in (math.tau * n / 5 for n in range(5)):
        blade = tumbler(ghost(Shape.box, 120, 10), *Vec2(80, 0).rotated(turn), angle=turn)
        join(WeldJoint(hub, blade, Vec2(20, 0).rotated(turn)))
    assert max(abs(spin(hub)) for _ in frames(4, rate)) < 1e-3


@any_rate
def test_beads_on_rods_round_a_free_hub_gain_no_energy(rate):
    start()
    hub = weight(0, 0)
    beads = [weight(*Vec2(50, 0).rotated(math.tau * n / 12)) for n in range(12)]
    for bead in beads:
        join(DistanceJoint(hub, bead, (0, 0), place(bead)))
    get(beads[0], Body).velocity = 60, 80
    for _ in frames(2, rate):
        assert sum(map(energy, [hub, *beads])) <= 100**2 / 2
    assert sum(map(velocity, beads), velocity(hub)) == approx((60, 80))


@any_rate
def test_a_beam_of_welded_pieces_does_not_droop(rate):
    start(gravity=DOWN)
    pieces = [tumbler(Shape.box(30, 8), 15 + 30 * n, 0) for n in range(10)]
    pairs = enumerate(itertools.pairwise([None, *pieces]))
    welds = [join(WeldJoint(a, b, (30 * n, 0))) for n, (a, b) in pairs]
    assert max(abs(place(pieces[-1]).y) for _ in frames(2, rate)) < 0.25
    assert (welds[0].force, welds[0].torque) == approx((10 * G, 10 * G * 150), rel=1e-3)


def test_a_light_chain_runs_over_a_peg_without_stretching():
    start(gravity=DOWN)
    spawn(circle(37), 0, 0)
    arc = [Vec2(-40, 0).rotated(-math.pi * n / 12) for n in range(13)]
    points = [Vec2(-40, -10 * n) for n in range(20, 0, -1)] + arc
    points += [Vec2(40, -10 * n) for n in range(1, 21)]
    bodies = [weight(*points[0], 10, rotates=True)]
    for a, b in itertools.pairwise(points):
        shape = Shape.box((b - a).length, 6, friction=0, layer=2, mask=1)
        turn = math.atan2(b.y - a.y, b.x - a.x)
        bodies.append(tumbler(shape, *((a + b) / 2), angle=turn, mass=0.2))
    bodies.append(weight(*points[-1], 20, rotates=True))
    pairs = zip(itertools.pairwise(bodies), points, strict=True)
    hinges = [join(RevoluteJoint(a, b, at)) for (a, b), at in pairs]
    assert max(sum(map(gap, hinges)) for _ in frames(1)) < 2
    # The chain that has run over adds to the heavy side, so the drop grows as a cosh.
    growth = math.sqrt(2 * 0.02 * G / (30 + 52 * 0.2))
    assert -200 - place(bodies[-1]).y == approx(10 / 0.04 * (math.cosh(growth) - 1), rel=0.1)


@any_rate
@pytest.mark.parametrize("speed", [0, 300])
def test_a_chain_bears_a_thousand_times_a_links_mass(rate, speed):
    start(gravity=DOWN)
    links, hinges = chain(10)
    load = weight(0, -200, 1000, vx=speed, rotates=True)
    hinges.append(join(RevoluteJoint(links[-1], load, (0, -200))))
    before, swings = sum(energy(each, G) for each in [*links, load]), []
    for _ in frames(3.3 if speed else 0.5, rate):
        swings.append(place(load).x)
        assert place(load).length < 200.5
    gained = sum(energy(each, G) for each in [*links, load]) - before
    if speed:
        reach = math.acos(1 - speed**2 / (2 * G * 200))
        cycle = math.tau * math.sqrt(200 / G) * (1 + reach**2 / 16 + 11 * reach**4 / 3072)
        assert period([-1e-9, *swings], 1 / rate) == approx(cycle, rel=0.01)
        assert -0.05 < gained / (1000 * speed**2 / 2) < 0.001
    else:
        assert hinges[0].force == approx(1010 * G, rel=1e-3)


def bar(start_at, end_at):
    a, b = Vec2(*start_at), Vec2(*end_at)
    turn = math.atan2(b.y - a.y, b.x - a.x)
    return tumbler(ghost(Shape.box, (b - a).length, 4), *((a + b) / 2), angle=turn)


@any_rate
def test_a_four_bar_linkage_follows_its_geometry(rate):
    def elbow(turn):
        """Where a coupler of 100 from the crank's pin meets a rocker of 80 from (100, 0)."""
        pin = Vec2(30, 0).rotated(turn)
        span = Vec2(100, 0) - pin
        opening = math.acos((100**2 + span.length**2 - 80**2) / (200 * span.length))
        return pin + span.rotated(opening) * (100 / span.length)

    start(gravity=DOWN)
    points = [(0, 0), (30, 0), elbow(0), (100, 0)]
    bars = [bar(*ends) for ends in itertools.pairwise(points)]
    pairs = zip(itertools.pairwise([None, *bars, None]), points, strict=True)
    hinges = [join(RevoluteJoint(a, b, at)) for (a, b), at in pairs]
    hinges[0].motor = Motor(5, math.inf)
    for _ in frames(2, rate):
        assert hinges[2].anchors[0] == approx(tuple(elbow(hinges[0].angle)), abs=0.1)
    assert hinges[0].angle == approx(10, abs=0.02)


@any_rate
def test_a_plank_on_three_parallel_bars_swings_as_a_pendulum(rate):
    start(gravity=DOWN)
    low = Vec2(0, -100).rotated(0.1)
    plank = tumbler(ghost(Shape.box, 120, 4), *low, mass=5)
    for x in (-50, 0, 50):
        hanger = bar((x, 0), low + Vec2(x, 0))
        join(RevoluteJoint(None, hanger, (x, 0)))
        join(RevoluteJoint(hanger, plank, low + Vec2(x, 0)))
    swings = [place(plank).x for _ in frames(4, rate)]
    inertia, moment = 5 * 100**2 + 3 * (100**2 / 3 + 4**2 / 12), G * (5 * 100 + 3 * 50)
    assert period(swings, 1 / rate) == approx(math.tau * math.sqrt(inertia / moment), rel=0.003)
    assert abs(angle(plank)) < 1e-4 and max(swings[2 * rate :]) == approx(low.x, rel=0.02)


@pytest.mark.parametrize("kind", [RevoluteJoint, WeldJoint])
def test_redundant_joints_bear_the_load_between_them_and_no_more(kind):
    start(gravity=DOWN)
    shelf = tumbler(Shape.box(100, 10), 0, 0, mass=6)
    joints = [join(kind(None, shelf, (x, 0))) for x in (-40, 0, 0, 40)]
    play(2)
    assert (*place(shelf), angle(shelf)) == approx((0, 0, 0), abs=1e-3)
    assert sum(joint.reaction.y for joint in joints) == approx(6 * G, rel=1e-3)
    assert max(joint.force for joint in joints) < 6 * G * 1.001


def test_a_heavy_load_that_lands_on_a_light_car_forces_neither_its_limits_nor_the_ground():
    start(gravity=DOWN)
    floor(friction=1)
    chassis = tumbler(Shape.box(90, 10), 0, 32)
    wheels = [tumbler(Shape.circle(12), x, 12, mass=0.5) for x in (-35, 35)]
    drive = {"spring": Spring(4), "limits": (-5, 5)}
    axles = [join(WheelJoint(chassis, each, place(each), (0, 1), **drive)) for each in wheels]
    load = tumbler(Shape.box(40, 40), 0, 160, mass=100)
    for _ in frames(2):
        assert max(axle.translation for axle in axles) < 5.25
        assert min(place(wheel).y for wheel in wheels) > 11
        assert place(load).y - place(chassis).y > 24
    assert place(load).y == approx(32 - 5 + 25, abs=0.75)


@pytest.mark.parametrize("force", [1e5, 1e7])
def test_a_strong_motor_stalls_on_a_light_block(force):
    start()
    block(100, 200, -100, 100)
    crate, ram = tumbler(Shape.box(20, 20), 90, 0, mass=0.1), tumbler(Shape.box(40, 30), 30, 0)
    slider = join(PrismaticJoint(None, ram, (30, 0), (1, 0), motor=Motor(100, force)))
    assert max(place(ram).x for _ in frames(2)) < 61
    assert place(crate) == approx((90, 0), abs=0.5)
    assert abs(velocity(ram).x) < 0.5 and slider.force == approx(force, rel=0.02)


@any_rate
def test_a_strong_motor_stalls_at_its_limit(rate):
    start()
    arm = tumbler(Shape.box(40, 4), 20, 0, mass=0.1)
    hinge = join(RevoluteJoint(None, arm, (0, 0), limits=(0, 1), motor=Motor(20, 1e9)))
    assert max(hinge.angle for _ in frames(0.5, rate)) == approx(1, abs=1e-3)
    assert spin(arm) == approx(0, abs=1e-3)


@any_rate
@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("thickness", [4, 200])
def test_a_box_that_is_dragged_at_a_wall_rests_against_it(rate, rotates, thickness):
    start()
    block(100, 100 + thickness, -500, 500, friction=0.5)
    crate = spawn(Shape.box(20, 20), 50, 0, Body(rotates=rotates))
    join(TargetJoint(crate, (50, 0))).target = 2100, 0
    assert max(place(crate).x for _ in frames(1, rate)) < 90.5
    for _ in frames(0.5, rate):
        assert (*place(crate), *velocity(crate), angle(crate)) == approx((90, 0, 0, 0, 0), abs=0.5)


def test_dragging_one_part_of_a_mechanism_forces_no_other_into_a_wall():
    start()
    block(100, 300, -500, 500, friction=0.5)
    handle, head = (tumbler(Shape.box(20, 20), x, 0) for x in (0, 40))
    join(WeldJoint(handle, head, (20, 0)))
    join(TargetJoint(handle, (0, 0))).target = 2100, 0
    assert max(place(head).x for _ in frames(1.5)) < 90.5
    assert (*place(handle), *velocity(handle)) == approx((50, 0, 0, 0), abs=0.5)


@pytest.mark.parametrize("dt", [1e-3, 1e-4, 1e-7])
def test_a_very_short_step_jolts_nothing_and_breaks_nothing(dt):
    physics = start(gravity=DOWN)
    _, hinges = chain(10)
    a, b, load, puck = (weight(x, -100) for x in (100, 200, 300, 400))
    arm = bar((500, 0), (600, 0))
    others = [
        PulleyJoint(a, b, place(a), place(b), (100, 0), (200, 0)),
        DistanceJoint(None, load, (300, 0), place(load), limits=(0, 200), motor=Motor(0, 1e6)),
        MotorJoint(None, puck, max_force=1e6),
        RevoluteJoint(None, arm, (500, 0)),
        AngleJoint(None, arm, limits=(-0.1, 0)),
    ]
    joints = [*hinges, *map(join, others)]
    play(2)
    for joint in joints:
        joint.break_force = 2 * (joint.torque if isinstance(joint, AngleJoint) else joint.force)
    for each in (dt, 1 / 60, dt, dt, 1 / 60):
        step(1, each)
        assert abs(physics.bodies().velocity).max() < 0.1
    assert not any(joint.broken for joint in joints)


@pytest.mark.parametrize("gap", [10, 20, 30, 45])
def test_a_body_that_its_rope_stops_short_of_a_wall_reports_no_hit(gap):
    physics = start()
    ball = spawn(circle(5), 0, 0, Body(3000, 0))
    spawn(box(10, 100), 10 + gap, 0)
    esper.create_entity(DistanceJoint(None, ball, (-100, 0), (0, 0), limits=(0, 100 + gap / 2)))
    for _ in range(5):
        step()
        assert physics.hits == physics.ended == [] and physics.stats.contacts == 0
