"""What sleeps, what wakes it, and what the game sees meanwhile."""

import copy
import pickle
import random
from pathlib import Path

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, Config, Damage, Health, Projectile, Shape, TileMap, Transform
from ecsphys.kernels.state.grid import MOVER_TIER
from tests.helpers import (
    Between,
    Log,
    asleep,
    block,
    box,
    floor,
    get,
    hits,
    place,
    room,
    spawn,
    start,
    step,
    velocity,
)

pytestmark = pytest.mark.both_grids

CRATE = Shape.box(24, 24)


@pytest.fixture
def physics(grid):
    return start(grid, gravity=(0, -900), sleep=True)


@pytest.fixture(params=[False, True], ids=["plain", "rotating"])
def stacks(physics, request):
    """Two stacks of two, asleep."""
    floor(friction=0.5)
    made = [spawn(CRATE, x, y, Body(rotates=request.param)) for x in (0, 300) for y in (12, 36)]
    step(45)
    assert physics.sleepers().tolist() == made
    return made


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_it_takes_half_a_second(physics, rate):
    floor()
    crate = spawn(CRATE, 0, 12, Body())
    step(rate // 2 - 1, 1 / rate)
    assert not asleep(crate)
    step(1, 1 / rate)
    assert asleep(crate)


def test_nothing_sleeps_unless_asked():
    physics = start(gravity=(0, -900))
    floor()
    crate = spawn(CRATE, 0, 12, Body())
    step(90)
    assert not asleep(crate) and not Body().asleep
    physics.configure(sleep=True)
    step(30)
    assert asleep(crate)


CAUSES = {
    "wake": lambda physics, top: get(top, Body).wake(),
    "vy": lambda physics, top: setattr(get(top, Body), "vy", 50),
    "mass": lambda physics, top: setattr(get(top, Body), "mass", 50),
    "spin": lambda physics, top: setattr(get(top, Body), "spin", 1),
    "can_sleep": lambda physics, top: setattr(get(top, Body), "can_sleep", False),
    "impulse": lambda physics, top: get(top, Body).apply_impulse((1, 0)),
    "force": lambda physics, top: get(top, Body).apply_force((1, 0)),
    "velocities": lambda physics, top: physics.set_velocities([top], [(1, 0)]),
    "positions": lambda physics, top: physics.set_positions([top], [(100, 100)]),
    "delete": lambda physics, top: esper.delete_entity(top),
    "shape": lambda physics, top: esper.add_component(top, Shape.circle(3)),
    "no body": lambda physics, top: esper.remove_component(top, Body),
    "new wall": lambda physics, top: block(10, 20, 40, 60),
    "new sensor": lambda physics, top: block(10, 20, 40, 60, sensor=True),
    "new body": lambda physics, top: spawn(CRATE, 0, 62, Body(0, -200)),
    "projectile": lambda physics, top: spawn(CRATE, -99, 40, Body(9000), Projectile()),
    "bullet": lambda physics, top: spawn(CRATE, -99, 40, Body(9000, bullet=True)),
    "pusher": lambda physics, top: spawn(CRATE, -99, 40, Body(9000, kinematic=True)),
    "character": lambda physics, top: spawn(CRATE, 0, 62, Body(0, -200), Character()),
    "flipper": lambda physics, top: spawn(
        Shape.box(120, 2, offset=(60, 0)), -100, 40, Body(spin=-60, kinematic=True), angle=0.5
    ),
}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_cause_wakes_its_whole_island_and_no_other(physics, stacks, cause):
    CAUSES[cause](physics, stacks[1])
    step()
    assert physics.sleepers().tolist() == stacks[2:]


@pytest.mark.parametrize("change", [{"gravity": (0, 900)}, {"sleep": False}])
def test_some_settings_wake_all(physics, stacks, change):
    physics.configure(**change)
    assert not any(map(asleep, stacks))


def test_what_could_not_move_it_lets_it_sleep(physics, stacks):
    body = get(stacks[1], Body)
    windmill = spawn(Shape.box(4, 100), 60, 90, Body(spin=3, kinematic=True))
    aura = spawn(Shape.circle(30, sensor=True), -50, 36, Body(60, gravity_scale=0))
    block(-5, 5, 0, 50, mask=0)
    for frame in range(60):
        body.velocity, get(windmill, Body).spin = (0, 0), 3
        physics.set_velocities(stacks, np.zeros((4, 2)))
        physics.configure(grid=("regular", "loose")[frame % 2])
        step()
        assert physics.sleepers().tolist() == stacks
    assert [hit.other for hit in hits(stacks[1])] == [stacks[0], aura]


def test_what_keeps_an_island_awake(physics):
    floor(friction=0.5)
    spawn(CRATE, 0, 12, Body())
    spawn(CRATE, 0, 36, Body(can_sleep=False))
    spawn(CRATE, 100, 12, Body())
    spawn(CRATE, 100, 36, Body(), Character())
    block(180, 220, 50, 60, Body(0, 0.5, kinematic=True))
    spawn(CRATE, 200, 72, Body())
    spawn(CRATE, 300, 500, Body(gravity_scale=1e-4))
    for _ in range(120):
        step()
        assert len(physics.sleepers()) == 0


def test_a_body_that_wakes_in_a_step_takes_that_step_as_if_awake(grid):
    ends = []
    for sleep in (False, True):
        esper.switch_world(f"sleep {sleep}")
        physics = start(grid, gravity=(0, -900), sleep=sleep)
        floor(friction=0.5)
        for level in range(5):
            spawn(CRATE, 0, 12 + 24 * level, Body(rotates=True))
        spawn(Shape.circle(5), -320, 80, Body(200, 0, gravity_scale=0))
        step(96)
        ends.append(np.hstack(physics.bodies()[1:3]))
    assert ends[1] == approx(ends[0], abs=0.2) and ends[0][3, 2] > 5


def test_queries_counts_and_impulses_include_sleepers(physics, stacks):
    assert physics.raycast((0, 100), (0, 0)).entity == stacks[1]
    assert physics.at_point((300, 12)) == [stacks[2]]
    assert (physics.stats.bodies, physics.stats.contacts, physics.stats.pairs) == (4, 4, 0)
    below, above = hits(stacks[0])
    assert (physics.impulse(below).y, physics.impulse(above).y) == approx((30, -15), rel=1e-3)
    assert physics.contacts().entity.tolist() == [hit.entity for hit in physics.hits]


def test_ignoring_a_sleepers_floor_drops_it_at_once(physics, stacks):
    log = Log()
    Between(lambda: [physics.ignore(hit) for hit in hits(stacks[0]) if hit.other == 1])
    step()
    assert velocity(stacks[0]).y == approx(-15, abs=0.1) and log.ends == log.begins == []


def test_a_fast_sensor_does_not_skip_a_sleeper(physics, stacks):
    log = Log()
    ghost = spawn(Shape.circle(2, sensor=True), -90, 36, Body(9000, kinematic=True))
    step()
    assert [(hit.entity, hit.other) for hit in log.begins] == [(stacks[1], ghost)]


def test_damage_comes_in_id_order_asleep_or_awake(physics):
    log = Log()
    floor(Damage(base=1, repeat=True))
    crates = [spawn(CRATE, 50 * n, 12, Body(can_sleep=n % 2 == 0), Health(99)) for n in range(5)]
    step(40)
    assert [hit.entity for hit, _ in log.damages] == crates * 40
    assert physics.sleepers().tolist() == crates[::2]


@pytest.mark.parametrize(
    "change",
    [
        lambda physics: esper.delete_entity(1),
        lambda physics: esper.add_component(1, Shape.circle(1)),
        lambda physics: physics.configure(gravity=(9000, 0)),
        lambda physics: block(-20, 400, -5, 20),
    ],
)
def test_a_restore_undoes_a_change_that_woke_a_stack(physics, stacks, change):
    snapshot, before = physics.snapshot(), place(stacks[0])
    change(physics)
    step()
    assert not asleep(stacks[0])
    physics.restore(snapshot)
    step(10)
    assert (place(stacks[0]), asleep(stacks[0])) == (before, True)


def test_the_new_settings_pickle_and_copy():
    stored = [Body(bullet=True, can_sleep=False), Config(sleep=True)]
    sample = Path(__file__).parents[1] / "components" / "format_2_sleep.pickle"
    assert pickle.loads(sample.read_bytes()) == copy.deepcopy(stored) == stored
    assert stored[0] != Body(bullet=True) and "can_sleep=False" in repr(stored[0])


def meddle(rng, physics, entities, tiles):
    entity = rng.choice(entities)
    at, body = get(entity, Transform), esper.try_component(entity, Body)
    match rng.randrange(6):
        case 0:
            at.position = rng.uniform(20, 280), rng.uniform(20, 280)
        case 1 if body:
            body.velocity = rng.uniform(-99, 99) * rng.randrange(2), 0
        case 2:
            tiles[rng.randrange(10), rng.randrange(2)] = rng.randrange(2)
        case 3:
            at.angle += 0.5
        case 4:
            physics.raycast((0, 0), (300, 300))


def busy_room(grid, rng):
    physics = start(grid, gravity=(0, -900), sleep=True)
    room(300, 20, friction=0.5)
    tiles = TileMap([[rng.randrange(2) for _ in range(10)] for _ in range(2)], 30)
    spawn(tiles, 0, 0)
    entities = [block(40 * n, 40 * n + 30, 120, 126, sensor=n % 3 == 0) for n in range(6)]
    entities.append(block(250, 280, 120, 126, Body(kinematic=True), friction=0.5))
    for n in range(20):
        shape = Shape.box(12, 10, rolling_friction=0.2)
        entities.append(spawn(shape, 10 + 14 * n, rng.uniform(140, 280), Body(rotates=n % 2)))
    return physics, entities, tiles


@pytest.mark.parametrize("seed", range(8))
def test_no_sleeper_would_move_if_it_were_woken(grid, seed):
    rng, checked = random.Random(seed), 0
    physics, entities, tiles = busy_room(grid, rng)
    for _ in range(40):
        step(rng.randrange(40))
        meddle(rng, physics, entities, tiles)
        step()
        sleepers, snapshot = physics.sleepers().tolist(), physics.snapshot()
        step()
        before = np.array([place(each) for each in sleepers])
        physics.restore(snapshot)
        for each in sleepers:
            get(each, Body).wake()
        step()
        assert np.array([place(each) for each in sleepers]) == approx(before, abs=0.05)
        physics.restore(snapshot)
        checked += len(sleepers)
    assert checked > 100


@pytest.mark.parametrize("seed", range(4))
def test_neither_the_grid_nor_a_rollback_changes_a_bit(seed):
    histories = []
    for grid in ("regular", "loose"):
        esper.switch_world(grid)
        rng, history = random.Random(seed), []
        physics, entities, tiles = busy_room(grid, rng)
        for frame in range(900):
            if grid == "loose" and frame % 7 == 0:
                snapshot = physics.snapshot()
                meddle(random.Random(frame), physics, entities, tiles)
                step(3)
                physics.restore(snapshot)
            if frame % 20 == 0:
                meddle(rng, physics, entities, tiles)
            step()
            arrays = [array.tobytes() for array in (*physics.bodies(), physics.sleepers())]
            history.append((arrays, physics.hits, physics.ended))
        histories.append(history)
    assert histories[0] == histories[1]


def test_waking_an_island_between_queries_touches_no_other_and_rebuilds_no_grid(grid):
    physics = start(grid, gravity=(0, -900), sleep=True)
    floor()
    stacks = [[spawn(box(10, 10), 30 * n, 5 + 10 * k, Body()) for k in range(3)] for n in range(9)]
    step(60)
    assert physics.at_point((0, 99)) == []
    for count, stack in enumerate(stacks, 1):
        get(stack[count % 3], Body).vx = 1
        assert [physics.at_point((30 * count - 30, y)) for y in (5, 15, 25)] == [[e] for e in stack]
        assert physics.sleepers().tolist() == [each for rest in stacks[count:] for each in rest]
        tables = physics._store.tables
        assert tables._arrays[4]["grid_layer"][physics._store.row_of[stack[0]]] >= MOVER_TIER
