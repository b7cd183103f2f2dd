"""Nothing leaves through a solid, whatever pinches it and for however long."""

import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, Transform
from tests.helpers import DT, block, box, get, picture, place, room, spawn, start, step, velocity

GRAVITY = (0, -900)
FLOORS = {
    "box": lambda: block(-320, 320, -16, 0),
    "segment": lambda: spawn(Shape.segment((-320, 0), (320, 0)), 0, 0),
    "tiles": lambda: picture("#" * 40, size=16, x=-320, y=-16),
    "kinematic box": lambda: block(-320, 320, -16, 0, Body(kinematic=True)),
    "kinematic tiles": lambda: picture("#" * 40, Body(kinematic=True), size=16, x=-320, y=-16),
}


def lower(press, bottom, speed, dt=DT):
    """One step of a press that is 30 high, and stops with its underside at `bottom`."""
    get(press, Body).vy = max(-speed, (bottom + 15 - place(press).y) / dt)
    step(dt=dt)


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize(("count", "bottom"), [(1, 13), (1, 3), (2, 12), (3, 20)])
@pytest.mark.parametrize("speed", [30, 120, 900])
def test_crates_stay_between_a_press_and_the_floor(grid, floor, count, bottom, speed):
    start(grid, gravity=GRAVITY)
    FLOORS[floor]()
    crates = [spawn(Shape.box(14, 14), 0, 7 + 14 * n, Body()) for n in range(count)]
    press = block(-200, 200, 50, 80, Body(kinematic=True))
    for number in range(240):
        lower(press, bottom, speed, 1 / 20 if number % 7 == 0 else DT)
        assert all(0 < place(crate).y < place(press).y - 8 for crate in crates)
    assert max(abs(velocity(crate).y) for crate in crates) < 60
    esper.delete_entity(press)
    step(120)
    assert min(place(crate).y for crate in crates) == approx(7)
    assert max(place(crate).y for crate in crates) < 14 * count


@pytest.mark.parametrize("extra", [[], [Character]])
def test_a_lift_that_stops_short_of_a_ceiling_keeps_its_load(grid, extra):
    start(grid, gravity=GRAVITY)
    block(-200, 200, 50, 60)
    lift = block(-100, 100, -8, 0, Body(0, 60, kinematic=True))
    load = spawn(box(14, 14), 0, 7, Body(), *(kind() for kind in extra))
    step(39)
    get(lift, Body).vy = 0
    step(300)
    assert place(load) == approx((0, 43), abs=0.01)
    get(lift, Body).vy = -30
    step(60)
    assert place(load) == approx((0, 16), abs=0.01)


WALLS = {
    "boxes": lambda: room(320, 4),
    "segments": lambda: [
        spawn(Shape.segment(a, b), 0, 0)
        for a, b in [
            ((0, 0), (320, 0)),
            ((0, 320), (320, 320)),
            ((0, 0), (0, 320)),
            ((320, 0), (320, 320)),
        ]
    ],
    "tiles": lambda: picture(
        "\n".join(["#" * 22, *["#" + "." * 20 + "#"] * 19, "#L../\\" + "." * 14 + "J#", "#" * 22]),
        size=16,
        x=-16,
        y=-16,
    ),
}


def soak(grid, walls, seed, steps, rotating=False):
    physics, rng = start(grid, gravity=GRAVITY), random.Random(seed)
    WALLS[walls]()
    machines = []
    for number in range(5):
        shape = Shape.box(rng.uniform(40, 200), rng.uniform(6, 60))
        body = Body(spin=rng.choice([0, 0, 0, 2]), kinematic=True)
        machines.append(spawn(shape, 60 * number + 40, 160, body, angle=rng.choice([0, 0, 0.3])))
    shapes = [Shape.box(14, 14), Shape.box(30, 6), Shape.circle(6), Shape.capsule(5, 22)]
    loads = [
        spawn(
            rng.choice(shapes),
            30 + number % 8 * 36,
            40 + number // 8 * 60,
            Body(mass=rng.choice([1, 1, 50]), align=number % 7 == 0),
            *[Character(step_height=4)] * (number % 5 == 1),
        )
        for number in range(40)
    ]
    for number, load in enumerate(loads):
        get(load, Body).rotates = rotating and number % 7 != 0 and number % 5 != 1
    for number in range(steps):
        for machine in machines:
            if rng.random() < 0.04:
                goal = rng.uniform(-10, 330), rng.choice([-5, 10, 25, 310, rng.uniform(0, 320)])
                get(machine, Body).velocity = (goal - place(machine)) * rng.choice([1, 2, 5])
            if max(abs(place(machine).x - 160), abs(place(machine).y - 160)) > 175:
                get(machine, Body).velocity = ((160, 160) - place(machine)) * 0.3
        for load in loads[1::5]:
            get(load, Body).vx = rng.choice([-200, 200, get(load, Body).vx])
        step(dt=rng.choice([DT, DT, DT, 1 / 240, 1 / 20, 0.1]))
        position = physics.bodies().position[len(machines) :]
        assert np.abs(position - 160).max() < 160, f"one got out in step {number}"


@pytest.mark.parametrize("walls", WALLS)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_nothing_gets_out_of_a_room_of_presses_and_lifts(grid, walls, seed):
    soak(grid, walls, seed, 500)


@pytest.mark.parametrize("walls", WALLS)
def test_nor_does_anything_that_rotates(grid, walls):
    soak(grid, walls, 2, 150, rotating=True)


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60, 1 / 240])
@pytest.mark.parametrize(("clip", "speed"), [(0.5, 60), (3, 60), (0.5, 1200)])
def test_a_character_that_a_press_only_clips_is_nudged_aside(grid, clip, speed, dt):
    start(grid, gravity=GRAVITY)
    FLOORS["box"]()
    hero = spawn(Shape.box(8, 14), 0, 7, Body(), Character())
    press = block(4 - clip, 44 - clip, 20, 50, Body(kinematic=True))
    for _ in range(round(0.5 / dt)):
        lower(press, 0, speed, dt)
        assert not get(hero, Character).crushed
    assert place(hero) == approx((-clip, 7))


@pytest.mark.parametrize("crates", [1, 2])
def test_a_character_is_crushed_through_a_crate(grid, crates):
    start(grid, gravity=GRAVITY)
    FLOORS["box"]()
    hero = spawn(Shape.box(8, 14), 0, 7, Body(), Character())
    crate, *_ = [spawn(Shape.box(16, 16), 0, 22 + 16 * n, Body()) for n in range(crates)]
    press = block(-50, 50, 20 + 16 * crates, 50 + 16 * crates, Body(0, -30, kinematic=True))
    depths = []
    while place(press).y - 15 > 16 * crates + 8:
        step()
        depths.append(14 - (place(crate).y - 8))
        if not 0.01 < depths[-1] < 2:
            assert get(hero, Character).crushed == (depths[-1] >= 2)
    assert max(depths) > 2
    esper.delete_entity(press)
    step()
    assert not get(hero, Character).crushed


def test_a_heavy_load_on_a_lift_does_not_crush_a_character(grid):
    start(grid, gravity=GRAVITY)
    block(-100, 100, -8, 0, Body(0, 30, kinematic=True))
    hero = spawn(Shape.box(8, 14), 0, 7, Body(), Character())
    load = spawn(Shape.box(16, 16), 0, 80, Body(mass=1000))
    for number in range(90):
        step()
        get(load, Transform).y -= 4 * (number == 60)
        assert not get(hero, Character).crushed
