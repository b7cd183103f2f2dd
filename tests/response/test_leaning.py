"""A body that leans on one which sets out faster, and is then stopped."""

import pytest
from pytest import approx

from ecsphys import Body, Fluid
from tests.helpers import asleep, block, box, circle, floor, get, hits, place, spawn, start, step


def touches(entity, other):
    return any(hit.other == other and not hit.began for hit in hits(entity))


@pytest.mark.parametrize("size", [6, 20])
@pytest.mark.parametrize("lower_rotates", [False, True])
@pytest.mark.parametrize("upper_rotates", [False, True])
def test_a_slow_faller_lies_still_on_a_crate_and_touches_it(size, lower_rotates, upper_rotates):
    start(gravity=(0, -900), sleep=False)
    floor()
    crate = spawn(box(32, 32), 0, 16, Body(rotates=lower_rotates))
    light = spawn(box(size, size), 0, 33 + size / 2, Body(gravity_scale=0.2, rotates=upper_rotates))
    step(60)
    for _ in range(20):
        step()
        assert place(light) == approx((0, 32 + size / 2), abs=0.01)
        assert touches(light, crate)


def walk(body, speed):
    body.vx = speed


def thrust(body, speed):
    body.apply_force((20 * speed, 0))


@pytest.mark.parametrize("drive", [walk, thrust])
@pytest.mark.parametrize("shape", [box(20, 20), circle(10)])
@pytest.mark.parametrize("rotates", [False, True])
def test_a_queue_at_a_wall_stands_still_though_its_first_is_the_fastest(drive, shape, rotates):
    start(sleep=False)
    block(0, 20, -200, 200)
    queue = [spawn(shape, -10 - 21 * number, 0, Body(rotates=rotates)) for number in range(3)]
    for frame in range(60):
        for entity, speed in zip(queue, (200, 120, 40), strict=True):
            drive(get(entity, Body), speed)
        step()
        if frame >= 30:
            assert [place(entity)[0] for entity in queue] == approx([-10, -30, -50], abs=0.05)
            assert touches(queue[1], queue[0]) and touches(queue[2], queue[1])


@pytest.mark.parametrize("rotates", [False, True])
def test_one_that_truly_leaves_is_neither_held_nor_reported(rotates):
    start(gravity=(0, -900), sleep=False)
    floor()
    spawn(box(32, 32), 0, 16, Body(rotates=rotates))
    top = spawn(box(20, 20), 0, 42, Body(rotates=rotates))
    step(30)
    get(top, Body).vy = 300
    step()
    assert not hits(top)
    assert get(top, Body).vy == approx(300 - 15, abs=8)


@pytest.mark.parametrize("rotates", [False, True])
def test_a_float_that_a_crate_holds_on_the_sea_bed_touches_it_and_sleeps(rotates):
    start(gravity=(0, -900), sleep=True)
    bed = floor()
    spawn(box(400, 200, sensor=True), 0, 100, Fluid(0.01))
    cork = spawn(box(30, 20), 0, 10, Body(mass=1, rotates=rotates))
    crate = spawn(box(20, 20), 0, 30, Body(mass=300))
    step(120)
    assert asleep(cork) and asleep(crate)
    assert touches(cork, bed)
    assert place(cork) == approx((0, 10), abs=0.01)
