"""Bodies that sleep behave as if they were awake."""

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Damage, Health, Shape, Tile, TileMap, Transform
from tests.helpers import (
    Log,
    asleep,
    block,
    floor,
    get,
    hits,
    place,
    spawn,
    start,
    step,
    velocity,
)

pytestmark = [pytest.mark.both_grids, pytest.mark.parametrize("rotates", [False, True])]
CRATE = Shape.box(24, 24)

CHANGES = {
    "delete": lambda ground, top: esper.delete_entity(ground),
    "teleport": lambda ground, top: setattr(get(ground, Transform), "y", -60),
    "swap": lambda ground, top: esper.add_component(ground, Shape.box(200, 8)),
    "tile": lambda ground, top: get(ground, TileMap).__setitem__((0, 0), Tile.EMPTY),
    "mask": lambda ground, top: esper.add_component(ground, get(ground, Shape).replace(mask=0)),
    "body": lambda ground, top: esper.add_component(ground, Body(50, -80, kinematic=True)),
    "velocity": lambda ground, top: setattr(get(ground, Body), "velocity", (50, -80)),
    "vx": lambda ground, top: setattr(get(top, Body), "vx", 60),
}


def play_change(grid, rotates, change, sleep):
    esper.switch_world(f"sleep {sleep}")
    start(grid, gravity=(0, -900), sleep=sleep)
    if change == "tile":
        ground = spawn(TileMap([[Tile.FULL]], 64), -32, -64)
    else:
        driven = [Body(kinematic=True)] * (change == "velocity")
        ground = block(-100, 100, -20, 0, *driven, friction=0.5)
    stack = [spawn(CRATE, 0, 12 + 24 * level, Body(rotates=rotates)) for level in range(3)]
    step(90)
    assert [asleep(each) for each in stack] == [sleep] * 3
    CHANGES[change](ground, stack[-1])
    history = []
    for _ in range(20):
        step()
        history.append([(*place(each), *velocity(each)) for each in stack])
    assert not any(map(asleep, stack))
    return np.array(history)


@pytest.mark.parametrize("change", CHANGES)
def test_after_a_change_all_goes_as_with_sleep_off(grid, rotates, change):
    slept, awake = (play_change(grid, rotates, change, sleep) for sleep in (True, False))
    assert slept[:5] == approx(awake[:5], abs=0.02)
    # A landing magnifies the rounding by which a sleeper differs.
    assert slept[..., :2] == approx(awake[..., :2], abs=0.25)
    assert slept[-1] != approx(slept[0], abs=1)


def test_events_contacts_and_damage_go_on(grid, rotates):
    physics, log = start(grid, gravity=(0, -900), sleep=True), Log()
    ground = floor(friction=0.5)
    zone = block(-50, 50, 5, 50, Damage(base=1, repeat=True), sensor=True)
    crate = spawn(CRATE, 0, 12, Body(rotates=rotates), Health(1000))
    step(200)
    assert asleep(crate)
    assert (len(log.begins), log.ends, len(log.damages)) == (2, [], 200)
    assert get(crate, Health).points == 800
    assert [(hit.other, hit.began) for hit in hits(crate)] == [(ground, False), (zone, False)]
    assert len(physics.hits) == physics.stats.contacts == 2
    get(zone, Transform).x = 1000
    step(100)
    assert [(hit.entity, hit.other) for hit in log.ends] == [(zone, crate)]
    assert (len(log.begins), len(log.damages)) == (2, 200)


def test_rollback_repeats_bits_and_events_from_any_time(grid, rotates):
    physics, log = start(grid, gravity=(0, -900), sleep=True), Log()
    floor(friction=0.5)
    pyramid = [
        spawn(CRATE, 25 * n + 12.5 * level, 12 + 24 * level, Body(rotates=rotates))
        for level in range(4)
        for n in range(4 - level)
    ]
    spawn(Shape.circle(8), -150, 60, Body(100, 0, mass=5, gravity_scale=0, rotates=rotates))

    def advance():
        log.begins.clear()
        log.ends.clear()
        step()
        arrays = [array.tobytes() for array in (*physics.bodies(), physics.sleepers())]
        return arrays, physics.hits, log.begins[:], log.ends[:]

    snapshots, history, slept = [], [], []
    for _ in range(240):
        snapshots.append(physics.snapshot())
        history.append(advance())
        slept.append(asleep(pyramid[0]))
    fell = slept.index(True)
    woke = slept.index(False, fell)
    for frame in (fell - 10, fell, fell + 1, fell + 20, woke, woke + 1):
        physics.restore(snapshots[frame])
        assert [advance() for _ in history[frame:]] == history[frame:]
