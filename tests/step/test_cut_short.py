"""A step that is cut short is taken back, or else it is final."""

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Damage,
    Health,
    MotionSystem,
    Physics,
    Projectile,
    ResponseSystem,
    SATSystem,
    Transform,
    native,
)
from ecsphys.systems import SYSTEMS
from tests.helpers import (
    GRAVITY,
    Between,
    Log,
    block,
    box,
    circle,
    floor,
    get,
    hits,
    place,
    spawn,
    start,
    step,
)
from tests.interrupts import at_every_line

GAPS = [-15, -25, -35, -45]


def shoot():
    block(30, 31, -99, 99)
    return spawn(circle(1), 0, 0, Body(6000, 0))


def cut_short(how, priority):
    home = esper.current_world
    Between(
        {"raise": lambda: {}["own"], "switch": lambda: esper.switch_world("menu")}[how], priority
    )
    if how == "raise":
        with pytest.raises(KeyError, match="own"):
            step()
    else:
        step()
    esper.switch_world(home)
    esper.remove_processor(Between)


def busy_world(grid):
    physics, log = start(grid, gravity=GRAVITY), Log()
    floor()
    block(30, 31, 1, 99, Health(9))
    spawn(circle(1), -90, 50, Body(6000, 0, drag=0.3, spin=2), Damage(base=1))
    spawn(circle(1), -90, 70, Body(6000, 0), Projectile(), Damage(base=2))
    spawn(box(8, 8), -200, 4, Body(30, 0), Character())
    spawn(circle(4), -300, 4, Body())
    step()
    get(6, Body).vy = 300
    return physics, log


def state(physics, log):
    bodies = [column.tobytes() for column in physics.bodies()]
    return bodies, physics.hits, get(2, Health).points, log.begins, log.ends, log.damages


FIRST_USES = {
    "read": lambda physics, ball: place(ball).x,
    "query": lambda physics, ball: physics.at_point((0, 0)) != [ball],
    "arrays": lambda physics, ball: physics.bodies().position[0, 0],
    "snapshot": lambda physics, ball: physics.restore(physics.snapshot()),
    "write": lambda physics, ball: setattr(get(ball, Transform), "y", 5),
    "install": lambda physics, ball: start() is None,
    "step": lambda physics, ball: None,
}


@pytest.mark.parametrize("use", FIRST_USES)
@pytest.mark.parametrize("priority", GAPS)
@pytest.mark.parametrize("how", ["raise", "switch"])
def test_no_ball_gets_through_a_wall(grid, how, priority, use):
    physics, ball = start(grid), shoot()
    cut_short(how, priority)
    assert not FIRST_USES[use](physics, ball)
    step()
    assert place(ball).x == approx(29)


@pytest.mark.parametrize("priority", [*GAPS, -55])
@pytest.mark.parametrize("how", ["raise", "switch"])
def test_play_goes_on_to_the_same_bits_and_events(grid, how, priority):
    world = busy_world(grid)
    step(4)
    expected = state(*world)
    esper.event_registry.clear()
    esper.switch_world("again")
    world = busy_world(grid)
    cut_short(how, priority)
    step(3 if priority == -55 else 4)
    assert state(*world) == expected


def test_ctrl_c_anywhere_in_a_step_changes_no_bit_and_no_event(grid):
    def scene():
        physics, log = busy_world(grid)
        clock = spawn(circle(1), 0, 900, Body(60, 0, kinematic=True))

        def play_on():
            while place(clock).x < 2.5:
                step()
            return state(physics, log)

        return step, play_on

    whole, *cut = at_every_line(scene)
    assert all(whole)
    assert [line for line, each in enumerate(cut) if each != whole] == []


def test_a_step_that_is_taken_back_leaves_no_contact(grid):
    start(grid)
    ball = shoot()
    cut_short("raise", -45)
    assert hits(ball) == []


@pytest.mark.parametrize("entry", ["move_bodies", "find_contacts", "respond"])
@pytest.mark.parametrize("by_hand", [False, True])
def test_an_entry_that_raises_takes_the_step_back(monkeypatch, entry, by_hand):
    def fail(*arguments):
        raise MemoryError

    physics, ball = Physics() if by_hand else start(), shoot()
    systems = [system(physics) for system in SYSTEMS if by_hand]
    monkeypatch.setattr(native, entry, fail)
    with pytest.raises(MemoryError):
        [system.process() for system in systems] if by_hand else step()
    assert place(ball).x == 0
    physics.snapshot()


@pytest.mark.parametrize("priority", GAPS)
def test_a_system_that_removes_itself_lets_nothing_through(grid, priority):
    """esper then skips the next one in its list."""
    start(grid)
    ball = shoot()
    Between(lambda: esper.remove_processor(Between), priority)
    step()
    assert place(ball).x == approx(29)


@pytest.mark.parametrize("run", [esper.process, esper.timed_process])
@pytest.mark.parametrize("priority", GAPS)
def test_a_live_step_is_not_taken_for_an_abandoned_one(run, priority):
    physics, ball, seen, home = start(), shoot(), [], esper.current_world

    def look():
        esper.switch_world("menu")
        esper.process()
        esper.switch_world(home)
        with pytest.raises(RuntimeError, match="between the stages"):
            physics.snapshot()
        seen.append(place(ball).x)

    Between(look, priority)
    run()
    assert (*seen, place(ball).x) == approx((100, 29))


def test_a_step_by_hand_may_pause_between_stages():
    physics, ball = start(), shoot()
    first, *rest = map(esper.get_processor, SYSTEMS)
    first.process()
    assert place(ball).x == 100
    with pytest.raises(RuntimeError, match="between the stages"):
        physics.snapshot()
    for system in rest:
        system.process()
    assert place(ball).x == approx(29)


@pytest.mark.parametrize(
    ("systems", "x"),
    [
        ([MotionSystem], 3),
        ([MotionSystem, SATSystem], 3),
        ([SATSystem, ResponseSystem, MotionSystem], 3),
    ],
)
def test_a_world_with_some_of_the_systems_keeps_its_motion(systems, x):
    physics, ball = Physics(), spawn(circle(1), 0, 0, Body(60, 0))
    for system in systems:
        esper.add_processor(system(physics))
    for _ in range(3):
        step()
        physics.at_point((0, 0))
    assert place(ball).x == x
