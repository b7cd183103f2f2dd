"""The systems, their order, `dt`, limits and worlds."""

import gc
import math
import sys
import time
import tracemalloc
import weakref

import esper
import numpy as np
import pytest
from pytest import approx

import ecsphys
from ecsphys import (
    Body,
    BroadPhaseSystem,
    Damage,
    EventSystem,
    GridUpdateSystem,
    Health,
    LimitError,
    MotionSystem,
    Physics,
    ResponseSystem,
    SATSystem,
    Transform,
)
from tests.helpers import (
    DT,
    GRAVITY,
    Between,
    Log,
    block,
    box,
    circle,
    floor,
    get,
    hits,
    picture,
    place,
    spawn,
    start,
    step,
    velocity,
)

ORDER = [MotionSystem, GridUpdateSystem, BroadPhaseSystem, SATSystem, ResponseSystem, EventSystem]


def add(systems):
    physics = Physics()
    for system in systems:
        esper.add_processor(system(physics))
    return physics


def test_install_orders_the_systems():
    ecsphys.install(priority=100)
    assert [esper.get_processor(system).priority for system in ORDER] == [90, 80, 70, 60, 50, 40]


def test_a_second_install_replaces_the_first():
    old, ball = start(), spawn(circle(1), 0, 0, Body(60, 0))
    step()
    start()
    step()
    assert place(ball).x == 2
    with pytest.raises(RuntimeError, match="newer Physics"):
        old.configure(dt=1)


def test_detection_alone_moves_nothing():
    physics = add(ORDER[1:4])
    ball = spawn(circle(10), 0, 7, Body(600, -600), Health(9))
    floor(Damage(base=1))
    step(2)
    assert (physics.hits[0].depth, *place(ball), get(ball, Health).points) == (3, 0, 7, 9)


def test_without_a_response_a_fast_body_reports_all_that_it_passes():
    add(ORDER[:4])
    walls = [block(x, x + 1, -9, 9) for x in (30, 60)]
    ball = spawn(circle(1, bounce=1), 0, 0, Body(6000, 0))
    step()
    assert ([hit.other for hit in hits(ball)], place(ball).x) == (walls, 100)


def test_the_middle_four_project_bodies_that_the_game_moves():
    add(ORDER[1:5])
    ball = spawn(circle(10), 0, 7, Body(5, -600))
    floor(friction=1)
    step()
    assert (*place(ball), *velocity(ball)) == approx((0, 10, 5, 0))


def test_systems_may_be_called_by_hand():
    physics = Physics()
    systems = [system(physics) for system in ORDER]
    block(30, 31, -9, 9)
    ball = spawn(circle(1), 0, 0, Body(6000, 0))
    for system in systems:
        system.process()
    assert place(ball).x == approx(29)


@pytest.mark.parametrize(
    ("arguments", "moved"),
    [((), 0.02), ((0.05, "more"), 0.05), ((9,), 0.1), ((np.float32(0.0625),), 0.0625), ((0,), 0)],
)
def test_dt(arguments, moved):
    start(dt=0.02)
    ball = spawn(circle(1), 0, 0, Body(1, 0))
    esper.process(*arguments, anything=1)
    assert place(ball).x == moved


@pytest.mark.parametrize("dt", [-1.0, math.nan, math.inf, "1"])
def test_a_bad_dt_changes_nothing(dt):
    start()
    ball = spawn(circle(1), 0, 0, Body(1, 0))
    with pytest.raises((TypeError, ValueError), match="dt must be"):
        esper.process(dt)
    assert place(ball) == (0, 0)


def test_wild_changes_of_dt_upset_nothing():
    physics = start(gravity=GRAVITY)
    floor()
    for y in (7, 20):
        spawn(circle(8), 0, y, Body())
    for dt in (DT, 1e-300, DT, 5e-324, 0.1, 1e-9, 0.1, DT):
        step(3, dt)
    assert physics.bodies().position[:, 1] == approx([8, 24], abs=0.1)


def test_with_dt_zero_it_detects_but_nothing_moves_or_hurts():
    physics = start(gravity=GRAVITY)
    ball = spawn(circle(10), 0, 7, Body(), Health(9))
    floor(Damage(base=1))
    step(dt=0)
    assert (len(physics.begun), *place(ball), get(ball, Health).points) == (1, 0, 7, 9)
    step()
    assert (physics.begun, get(ball, Health).points) == ([], 8)


@pytest.mark.parametrize("terrain", [False, True])
def test_ignore_cancels_response_and_damage_and_keeps_events(grid, terrain):
    physics, log = start(grid, gravity=GRAVITY), Log()
    floor()
    ghost = block(20, 60, 0, 40, Damage(base=1), *([] if terrain else [Body()]))
    crate = spawn(box(16, 16), 0, 8, Body(120, 0), Health(9))
    Between(lambda: [physics.ignore(hit) for hit in hits(crate) if hit.other == ghost])
    step(60)
    assert (*place(crate), get(crate, Health).points) == approx((120, 8, 9))
    for events in (log.begins, log.ends):
        assert [(hit.entity, hit.other) for hit in events].count((ghost, crate)) == 1
    with pytest.raises(RuntimeError, match="between SATSystem and ResponseSystem"):
        physics.ignore(log.begins[0])


def test_what_a_system_does_between_stages_stands(grid):
    start(grid)
    block(50, 60, -50, 50)
    teleported, slowed = (spawn(circle(1), 0, y, Body(6000, 0)) for y in (0, 20))

    def meddle():
        get(teleported, Transform).x = 500
        get(slowed, Body).velocity = (-7, 0)

    Between(meddle)
    step()
    assert (place(teleported).x, velocity(teleported).x) == (500, 6000)
    assert (place(slowed).x, velocity(slowed).x) == approx((49, -7))


@pytest.mark.parametrize("most", [100_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_too_many_pairs_is_a_quick_error_and_the_world_goes_on(grid, most):
    physics = start(grid, gravity=GRAVITY, max_pairs=most)
    crowd = [spawn(circle(4), 0, 0, Body(60, 0)) for _ in range(50_000)]
    physics.at_point((0, 0))
    tracemalloc.start()
    with pytest.raises(LimitError, match=rf"{most:,} candidate pairs.*max_pairs") as raised:
        step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6
    assert raised.value.entity in crowd
    assert (*place(crowd[0]), *velocity(crowd[0])) == approx((0, 0, 60, 0))
    for entity in crowd[2:]:
        esper.delete_entity(entity)
    step()
    assert len(physics.hits) == 1


def test_a_shape_over_too_many_tiles_is_an_error():
    physics = start()
    picture("#.", size=1, outside="wrap")
    giant = spawn(box(1e5, 1e5), 0, 0, Body())
    with pytest.raises(LimitError, match=f"entity {giant} .*larger tiles"):
        step()
    with pytest.raises(LimitError, match="smaller shape"):
        physics.overlapping(box(1e5, 1e5), Transform())


def test_each_world_has_its_own_physics():
    home, first = esper.current_world, start(gravity=(0, -60))
    ball = spawn(circle(1), 0, 0, Body())
    esper.switch_world("other")
    second = start()
    spawn(circle(1), 50, 0, Body())
    step()
    assert (first.at_point((0, 0)), second.at_point((0, 0)), esper.current_world) == (
        [ball],
        [],
        "other",
    )
    esper.add_processor(SATSystem(first))
    with pytest.raises(RuntimeError, match="give each world its own"):
        step()
    esper.switch_world(home)
    step()
    assert velocity(ball) == (0, -1)


def test_a_deleted_world_frees_its_arrays():
    start()
    tracemalloc.start()
    esper.switch_world("doomed")
    physics = weakref.ref(start())
    for number in range(5000):
        spawn(circle(4), 6 * (number % 70), 6 * (number // 70), Body())
    step(2)
    held = tracemalloc.get_traced_memory()[0]
    esper.switch_world("default")
    esper.delete_world("doomed")
    gc.collect()
    left = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert physics() is None
    assert left < held / 50


def test_a_stage_is_not_charged_for_a_system_before_it():
    physics, clock = start(), []
    Between(lambda: clock.extend([time.perf_counter(), sum(range(9999)), time.perf_counter()]))
    step()
    started = time.perf_counter()
    step()
    outside = time.perf_counter() - started - (clock[-1] - clock[-3])
    assert sum(physics.stats.stage_seconds.values()) <= outside


def test_a_system_may_be_subclassed_or_patched(monkeypatch):
    physics, ball, calls = start(), spawn(circle(1), 0, 0, Body(60, 0)), []

    class Mine(MotionSystem):
        def process(self, dt):
            super().process(2 * dt)

    esper.remove_processor(MotionSystem)
    esper.add_processor(Mine(physics))
    step()
    monkeypatch.setattr(EventSystem, "process", lambda self, dt: calls.append(dt))
    step()
    esper.process(dt=DT)
    assert (get(ball, Transform).x, calls) == (6, [DT, DT])


def test_stepping_leaks_nothing():
    physics = start()
    spawn(circle(1), 0, 0, Body(1, 0))

    def counts():
        for dt in (DT, None, 1) * 500:
            esper.process(dt)
        gc.collect()
        shared = physics._pipeline, esper.get_processor(ResponseSystem), DT
        return sys.getallocatedblocks(), *map(sys.getrefcount, (*shared, None, True, False, 4))

    counts()
    # A leak shows every time, and what the test runner's other thread allocates doesn't.
    changes = [[abs(a - b) for a, b in zip(counts(), counts(), strict=True)] for _ in range(3)]
    assert min(map(max, changes)) < 100
