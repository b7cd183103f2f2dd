"""The native module's stages, against `Pipeline.run`, which defines them."""

import gc
import inspect
import sys
import warnings
from types import MethodType

import esper
import pytest

from ecsphys import (
    Body,
    Damage,
    EventSystem,
    Health,
    LimitError,
    MotionSystem,
    Projectile,
    ResponseSystem,
    SATSystem,
    Transform,
)
from ecsphys.step import plain
from ecsphys.step.pipeline import Pipeline
from ecsphys.systems import SYSTEMS
from tests.helpers import DT, GRAVITY, Between, Log, block, circle, floor, get, spawn, start, step


def state_of(physics):
    """All that the short path reads or writes, as plain values."""
    found = {}
    for path in (*plain._STATE, *plain._ALWAYS, *plain._TO_BEGIN, *plain._TO_END):
        value = physics._pipeline
        for name in path.split("."):
            value = getattr(value, name)
        if path == "_seconds_address":
            value = [each > 0 for each in physics._pipeline.seconds]
        elif isinstance(value, list | dict | set):
            value = len(value)
        elif path == "_address" or not isinstance(value, int | float):
            value = value is None
        found[path] = value
    return found


def ignoring(physics):
    Between(lambda: [physics.ignore(hit) for hit in physics.hits[:1]])


def raising(physics):
    type("Raising", (Between,), {})(lambda: {}["own"] if get(3, Transform).x < 20 else 0, -35)


def speeding(physics):
    physics.set_velocities([3], [(9e6, 0)])
    physics.set_positions([3], [(1e9 - 4e5, 0)])
    step(1, 0.0)


UPSETS = {
    "nothing": lambda physics: None,
    "handlers": lambda physics: Log(),
    "a spawn": lambda physics: spawn(circle(2), 50, 1, Body()),
    "a teleport": lambda physics: setattr(get(3, Transform), "y", 9),
    "a write between": lambda physics: Between(lambda: setattr(get(3, Transform), "y", 3), -25),
    "a shot": lambda physics: spawn(circle(1), 0, 70, Body(900, 0), Projectile()),
    "a warning": lambda physics: esper.create_entity(circle(1)),
    "ignoring": ignoring,
    "raising": raising,
    "a limit": speeding,
    "a new dt": lambda physics: physics.configure(dt=0.01, max_dt=0.012),
    "a switch": lambda physics: Between(lambda: esper.switch_world("menu"), -25),
    **{kind.__name__: lambda _, kind=kind: esper.remove_processor(kind) for kind in SYSTEMS},
}
DTS = [(DT,), (), (None,), (0.0,), (1e-30,), (9.0,), (1,), (DT, "more"), (-1.0,), (DT,), (DT,)]


def play(upset, run):
    physics, home, seen = start(gravity=GRAVITY), esper.current_world, []
    floor()
    block(30, 31, 1, 99, Health(9))
    spawn(circle(4), 0, 4, Body(300, 0), Damage(base=1))
    for priority in range(-15, -70, -10):
        type("Look", (Between,), {})(lambda: seen.append(state_of(physics)), priority)
    step(2)
    kept = UPSETS[upset](physics)
    for arguments in DTS * 2:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                run(*arguments)
            except (KeyError, ValueError) as error:
                seen.append(repr(error))
        esper.switch_world(home)
        seen += [state_of(physics), [(each.filename, str(each.message)) for each in caught]]
        seen += [[each.tobytes() for each in physics.bodies()], physics.hits, get(2, Health).points]
    logged = isinstance(kept, Log) and (kept.begins, kept.ends, kept.damages)
    esper.event_registry.clear()
    return seen, logged


@pytest.mark.parametrize("upset", UPSETS)
def test_each_stage_leaves_what_python_would(upset):
    short = play(upset, esper.process)
    esper.switch_world("in python")
    assert short == play(upset, esper.timed_process)


def test_an_everyday_step_runs_no_python():
    physics, calls = start(gravity=GRAVITY), []
    floor()
    spawn(circle(4), 0, 4, Body(30, 0))
    step()
    gc.collect()
    sys.setprofile(lambda frame, event, _: calls.append(frame) if event == "call" else None)
    esper.process(DT)
    esper.process()
    sys.setprofile(None)
    assert {frame.f_globals["__name__"] for frame in calls} == {"esper"}
    assert min(physics.stats.stage_seconds.values()) >= 0


def test_a_stage_is_not_charged_for_a_system_before_it():
    physics, clock = start(), []
    Between(lambda: clock.extend([plain.perf_counter(), sum(range(9999)), plain.perf_counter()]))
    step()
    started = plain.perf_counter()
    step()
    outside = plain.perf_counter() - started - (clock[-1] - clock[-3])
    assert sum(physics.stats.stage_seconds.values()) <= outside


def test_a_limit_takes_the_step_back():
    physics = start()
    ball = spawn(circle(1), 1e9 - 1, 0, Body(45, 0))
    step()
    with pytest.raises(LimitError, match=f"entity {ball} is leaving"):
        step()
    assert physics.bodies().position.tolist() == [[1e9 - 0.25, 0]]


def test_process_is_still_a_method_to_build_on(monkeypatch):
    physics, ball, calls = start(), spawn(circle(1), 0, 0, Body(60, 0)), []
    system = esper.get_processor(SATSystem)
    assert system.process == MethodType(SATSystem.process, system)
    static = inspect.getattr_static(SATSystem, "process")
    assert inspect.signature(static) == inspect.signature(SATSystem.process)
    assert (static.__name__, static.__doc__) == ("process", SATSystem.process.__doc__)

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
        shared = physics._pipeline, esper.get_processor(ResponseSystem), DT, Pipeline
        return sys.getallocatedblocks(), *map(sys.getrefcount, (*shared, None, True, False, 4))

    counts()
    assert max(abs(before - after) for before, after in zip(counts(), counts(), strict=True)) < 100
