"""Characters that push each other, and stand on each other."""

import pytest
from pytest import approx

from ecsphys import Body, Character, RevoluteJoint, Shape
from tests.helpers import angle, block, floor, get, join, place, spawn, start, step, velocity

FIGHTER = Shape.box(28, 60)


@pytest.fixture(autouse=True)
def physics(grid):
    return start(grid, gravity=(0, -900))


def fighter(x, y=30, mass=1):
    return spawn(FIGHTER, x, y, Body(mass=mass), Character())


def play(hertz, seconds, speeds):
    """It sets some characters' `vx` before each step, and yields after it."""
    for _ in range(round(hertz * seconds)):
        for entity, vx in speeds.items():
            get(entity, Body).vx = vx
        step(1, 1 / hertz)
        yield


def way_of(entity, hertz, seconds, speeds):
    before = place(entity).x
    list(play(hertz, seconds, speeds))
    return place(entity).x - before


def test_one_that_is_pinched_between_two_walkers_goes_no_faster_than_they_do(hertz):
    floor()
    left, middle, right = fighter(0), fighter(28), fighter(72)
    for _ in play(hertz, 1, {left: 180, right: -180}):
        assert abs(velocity(middle).x) <= 180 + 1e-6


@pytest.mark.parametrize("on_raft", [False, True])
@pytest.mark.parametrize(("mass", "speed"), [(1, 180), (2, 90), (6, 30)])
def test_one_that_the_game_holds_still_gives_way_by_its_mass(hertz, mass, speed, on_raft):
    block(-2000, 2000, -40, -20 * on_raft, friction=0.5)
    if on_raft:
        spawn(Shape.box(3000, 20), 0, -10, Body(mass=200))
    pusher, held = fighter(0), fighter(28, mass=mass)
    speeds = {pusher: 180, held: 0}
    way_of(held, hertz, 0.3, speeds)
    assert way_of(held, hertz, 1, speeds) == approx(speed, rel=0.02)


def test_one_that_is_being_shoved_still_weighs_on_a_seesaw(hertz):
    """The two weigh as much as the load on the other side, and a wall holds the load there."""
    plank = spawn(Shape.box(800, 10), 0, -5, Body(mass=1, rotates=True))
    join(RevoluteJoint(None, plank, (0, -5)))
    pusher, held = fighter(100, mass=0.01), fighter(128, mass=10)
    fighter(-128.1, mass=10)
    list(play(hertz, 0.5, {pusher: 20, held: 0}))
    assert angle(plank) == approx(0, abs=0.01)


def test_the_stronger_of_two_drives_the_other_back_alike_at_any_rate(hertz):
    floor()
    weak, strong = fighter(0), fighter(28)
    speeds = {weak: 60, strong: -300}
    way_of(weak, hertz, 0.3, speeds)
    assert way_of(weak, hertz, 1, speeds) == approx(-240, rel=0.02)


@pytest.mark.parametrize("rotates", [False, True])
def test_the_stronger_of_two_drives_a_crate_and_the_other_ahead_of_it(hertz, rotates):
    floor()
    strong, weak = fighter(0), fighter(80)
    crate = spawn(Shape.box(28, 28), 34, 14, Body(rotates=rotates))
    for _ in play(hertz, 1, {strong: 300, weak: -180}):
        assert place(crate).y < 15
    # The weak one resists with 60 × (180 + v), and the strong one pushes with 60 × 300.
    assert way_of(crate, hertz, 0.5, {strong: 300, weak: -180}) == approx(60, rel=0.02)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_crate_stops_between_equal_pushers(hertz, rotates):
    floor()
    first, second = fighter(0, mass=20), fighter(100, mass=20)
    crate = spawn(Shape.box(28, 28), 28, 14, Body(rotates=rotates))
    way_of(crate, hertz, 0.4, {first: 180, second: -180})
    assert place(crate).x == approx(50, abs=8)
    assert way_of(crate, hertz, 0.5, {first: 180, second: -180}) == approx(0, abs=0.5)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_push_drives_no_crate_into_the_next(hertz, rotates):
    floor()
    pusher = fighter(0, mass=20)
    crates = [spawn(Shape.box(28, 28), x, 14, Body(rotates=rotates)) for x in (28, 57, 86)]
    for _ in play(hertz, 0.2, {pusher: 300}):
        one, two, three = (place(each).x for each in crates)
        assert min(two - one, three - two) > 27.5


@pytest.mark.parametrize("order", [1, -1], ids=["made upwards", "made downwards"])
def test_the_lowest_of_a_stack_carries_them_all(hertz, order):
    floor()
    stack = [fighter(0, 30 + 60 * level) for level in range(4)[::order]][::order]
    step(hertz // 5, 1 / hertz)
    list(play(hertz, 1, {stack[0]: 150}))
    for level, each in enumerate(stack):
        assert place(each) == approx((150, 30 + 60 * level), abs=0.1)


def test_a_rider_stops_with_its_carrier_at_a_low_wall(hertz):
    floor()
    block(50, 90, 0, 20)
    carrier, rider = fighter(0), fighter(0, 90)
    step(hertz // 5, 1 / hertz)
    list(play(hertz, 1, {carrier: 150}))
    assert place(rider) == approx((36, 90), abs=0.1)


def test_a_stack_rides_a_platform(hertz):
    platform = spawn(Shape.box(200, 20), 0, -10, Body(kinematic=True))
    fighter(0), (rider := fighter(0, 90))
    step(hertz // 5, 1 / hertz)
    get(platform, Body).velocity = 100, -40
    step(hertz, 1 / hertz)
    assert place(rider) == approx((100, 50), abs=0.1)


def test_a_jump_from_a_head_is_as_high_as_one_from_the_ground(hertz):
    floor()
    fighter(0)
    jumpers, tops = (fighter(0, 90), fighter(200)), []
    step(hertz // 5, 1 / hertz)
    for each in jumpers:
        get(each, Character).jump(300)
    for _ in play(hertz, 0.5, {}):
        tops.append([place(each).y for each in jumpers])
    high, low = map(max, zip(*tops, strict=True))
    assert high - low == approx(60, abs=0.1)


def test_a_wall_that_moves_keeps_a_row_of_them_apart(hertz):
    floor()
    block(-70, -30, 1, 79, Body(100, 0, kinematic=True))
    row = [fighter(34 * number) for number in range(3)]
    for _ in play(hertz, 2, dict.fromkeys(row, 0)):
        one, two, three = (place(each).x for each in row)
        assert min(two - one, three - two) > 27.5
    assert one == approx(184, abs=0.1)


def test_one_that_is_pushed_takes_its_rider_along(hertz):
    floor()
    pusher, carrier, rider = fighter(0), fighter(28), fighter(38, 90)
    speeds = {pusher: 0, carrier: 0, rider: 0}
    way_of(rider, hertz, 0.2, speeds)
    assert way_of(rider, hertz, 1, speeds | {pusher: 150}) == approx(150, abs=5)
    assert place(rider).x - place(carrier).x == approx(10, abs=0.1)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_rider_stays_put_on_a_crate_that_is_pushed_in_bursts(hertz, rotates):
    floor(friction=0.5)
    crate = spawn(Shape.box(80, 70), 54, 35, Body(rotates=rotates))
    pusher, rider = fighter(0), fighter(54, 100)
    for vx in (0, 200) * 4:
        list(play(hertz, 0.3, {pusher: vx, rider: 0}))
    assert place(crate).x > 200 and place(rider).x == approx(place(crate).x, abs=0.2)
