"""Joints, in scenes whose results mechanics gives."""

import itertools
import math

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    DistanceJoint,
    Motor,
    RevoluteJoint,
    Shape,
    Spring,
    Tile,
    TileMap,
    WheelJoint,
)
from tests.helpers import (
    DT,
    Log,
    angle,
    asleep,
    energy,
    floor,
    get,
    hits,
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

G = 900
BAR = Shape.box(100, 10)


def chain(load):
    bodies = [tumbler(Shape.box(20, 4), 10 + 20 * n, 0) for n in range(20)]
    bodies.append(tumbler(Shape.box(16, 16), 400, 0, mass=load))
    ends = itertools.pairwise([None, *bodies])
    return bodies, [join(RevoluteJoint(a, b, (20 * n, 0))) for n, (a, b) in enumerate(ends)]


def test_a_chain_holds_its_length_and_gains_no_energy(grid):
    start(grid, gravity=(0, -G))
    bodies, _ = chain(20)
    lowest = 0
    for _ in range(600):
        step()
        assert abs(place(bodies[-1])) < 400.1
        # A velocity is that of half a substep before the pose, which is 1/960 s.
        rising = sum(get(each, Body).mass * velocity(each).y for each in bodies)
        assert sum(energy(each, G) for each in bodies) - G * rising / 960 <= 1
        lowest = min(lowest, place(bodies[-1]).y)
    assert lowest < -390


def test_a_chain_stays_whole_under_a_load_of_100(grid):
    start(grid, gravity=(0, -G))
    bodies, hinges = chain(100)
    for _ in range(60):
        step(10)
        assert abs(place(bodies[-1])) < 400.1
        assert max(math.dist(*hinge.anchors) for hinge in hinges) < 0.05


@pytest.mark.parametrize("mass", [0.01, 1, 1000])
def test_a_pendulum_keeps_its_period_and_its_swing_never_grows(grid, mass):
    start(grid, gravity=(0, -G))
    tilt = math.radians(5)
    bar = tumbler(
        BAR, 50 * math.sin(tilt), -50 * math.cos(tilt), angle=tilt - math.pi / 2, mass=mass
    )
    join(RevoluteJoint(None, bar, (0, 0)))
    swing = []
    for _ in range(600):
        step()
        swing.append(angle(bar) + math.pi / 2)
    assert period(swing) == approx(1.712, rel=0.002)
    assert 0.99 * tilt < max(swing[-110:]) <= max(swing) <= tilt * 1.0001


def test_a_character_swings_on_a_rope_that_can_go_slack(grid):
    start(grid, gravity=(0, -G))
    hero = spawn(Shape.box(10, 20), 200, 0, Body(), Character())
    rope = join(DistanceJoint(None, hero, (0, 0), (200, 0), limits=(0, 200)))
    heights = []
    for _ in range(140):
        step()
        assert rope.distance < 200.5
        heights += [place(hero).y] * (place(hero).x < 0)
    assert -20 < max(heights) <= 0
    get(hero, Body).velocity = place(hero) * -2
    step(10)
    assert rope.distance < 160 and rope.force == 0


def test_a_motor_stops_at_a_limit_and_leaves_it_at_once(grid):
    start(grid)
    bar = tumbler(BAR, 0, 0)
    most = math.radians(270)
    hinge = join(RevoluteJoint(None, bar, (0, 0), limits=(0, most), motor=Motor(10, 1e9)))
    step(30)
    for _ in range(60):
        step()
        assert (hinge.angle, spin(bar)) == approx((most, 0), abs=1e-6)
    hinge.motor = Motor(-10, 1e9)
    step()
    assert (hinge.angle, spin(bar)) == approx((most - 10 * DT, -10))


HOLDERS = {
    "motor": lambda cap: {"motor": Motor(0, cap)},
    "spring": lambda cap: {"spring": Spring(60, max_force=cap)},
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_cap_holds_a_bar_or_lets_it_down(grid, holder, rate):
    start(grid, gravity=(0, -G))
    held, sinking = tumbler(BAR, 50, 0), tumbler(BAR, 50, 500)
    hinge = join(RevoluteJoint(None, held, (0, 0), **HOLDERS[holder](50_000)))
    join(RevoluteJoint(None, sinking, (0, 500), **HOLDERS[holder](30_000)))
    step(rate // 10, 1 / rate)
    before = spin(sinking)
    step(rate // 10, 1 / rate)
    assert (before - spin(sinking)) * 10 == approx(4.49, rel=0.02)
    step(rate, 1 / rate)
    assert angle(held) == approx(0, abs=0.002)
    assert (hinge.torque, hinge.force) == approx((45_000, G), rel=0.002)


@pytest.mark.parametrize("when", ["between steps", "in a handler", "asleep"])
def test_deleting_an_end_breaks_each_of_its_joints_once(grid, when):
    start(grid, gravity=(0, -G), sleep=when == "asleep")
    log = Log()
    a, b = tumbler(Shape.circle(5), 0, -50), tumbler(Shape.circle(5), 0, -100)
    upper = esper.create_entity(DistanceJoint(None, a, (0, 0), (0, -50)))
    lower = esper.create_entity(DistanceJoint(a, b, (0, -50), (0, -100)))
    step(60)
    assert asleep(b) == (when == "asleep")

    def delete(hit):
        esper.delete_entity(a)

    if when == "in a handler":
        esper.set_handler("contact_begin", delete)
        spawn(Shape.circle(2, sensor=True), 0, -100)
        step()
    else:
        delete(None)
    step()
    assert velocity(b).y == approx(-G * DT, abs=0.01)
    step(10)
    assert log.breaks == [upper, lower]
    assert get(upper, DistanceJoint).broken and get(lower, DistanceJoint).broken


@pytest.mark.parametrize(("strength", "breaks"), [(8000, True), (12_000, False)])
def test_a_rod_bears_its_load_or_breaks(grid, strength, breaks):
    start(grid, gravity=(0, -G))
    log, bob = Log(), tumbler(Shape.circle(5), 0, -100, mass=10)
    rod = join(DistanceJoint(None, bob, (0, 0), (0, -100), break_force=strength))
    step(60)
    assert (rod.broken, len(log.breaks), place(bob).y < -400) == (breaks, breaks, breaks)
    assert rod.force == approx(0 if breaks else 9000, rel=1e-6)


def car(x, y, turning):
    chassis = tumbler(Shape.box(60, 12), x, y + 28, mass=4)
    wheels = []
    for hub in (x - 25, x + 25):
        wheels.append(tumbler(Shape.circle(12, friction=1), hub, y + 12))
        drive = {"spring": Spring(6, 0.7), "limits": (-6, 6), "motor": Motor(turning, 20_000)}
        join(WheelJoint(chassis, wheels[-1], (hub, y + 12), (0, 1), **drive))
    return chassis, wheels


def test_a_car_on_level_tiles_goes_as_on_one_long_box(grid):
    start(grid, gravity=(0, -G))
    floor(friction=1)
    spawn(TileMap([[1] * 120], 16, friction=1), -64, 484)
    (smooth, _), (tiled, wheels) = car(0, 0, -20), car(0, 500, -20)
    for _ in range(300):
        step()
        assert place(tiled) - place(smooth) == approx((0, 500), abs=0.05)
    assert velocity(tiled).x == approx(-spin(wheels[0]) * 12, rel=0.005) == approx(240, rel=0.005)


def test_a_car_never_catches_on_slopes_and_curves(grid):
    """It starts on a dome, crosses a hill and a valley, and runs up a ramp."""
    start(grid, gravity=(0, -G))
    spawn(TileMap([[Tile.CONVEX_BR]], 1000, friction=1), -1000, -1000)
    hills = "...aA##Bb.......\n##########Bb.aA#\n################"
    spawn(TileMap.from_text(hills, 64, friction=1), 0, -128)
    spawn(TileMap([[Tile.CONCAVE_BR]], 1000, friction=1), 1024, 0)
    chassis, wheels = car(-200, -15, -15)
    step(60)
    while place(chassis).x < 1250:
        step()
        assert velocity(chassis).x > 60
        assert all(hit.normal.y > 0.89 for wheel in wheels for hit in hits(wheel))
