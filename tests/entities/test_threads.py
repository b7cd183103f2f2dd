"""One thread changes and steps a world, and others read it."""

import sys
from concurrent.futures import ThreadPoolExecutor

import esper
import pytest

from ecsphys import Body, Contact, Transform
from tests.helpers import Between, Log, block, circle, floor, get, place, spawn, start, step


@pytest.fixture
def worker():
    with ThreadPoolExecutor(1) as pool:
        yield pool


@pytest.fixture
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("eager_switching")
def test_a_reader_gets_right_answers_and_costs_no_body(grid, worker):
    physics, wall, done = start(grid), block(-11, -10, -9, 9), []
    still = spawn(circle(1), -9.5, 5, Body(kinematic=True))
    step()
    transform, contact = get(still, Transform), get(still, Contact)

    def read():
        rounds = 0
        while not done or not rounds:
            assert physics.raycast((-50, 0), (0, 0), exclude=[still]).entity == wall
            shapes = physics.shapes()
            assert shapes.position[:2].tolist() == [[-10.5, 0], [-9.5, 5]]
            assert (transform.position, [hit.other for hit in contact]) == ((-9.5, 5), [wall])
            rounds += 1

    reading, balls = worker.submit(read), []
    try:
        for number in range(1500):
            balls.append(spawn(circle(1), 0, 20 + 5 * number, Body()))
            get(balls[-1], Transform).x = 7
            if number % 3 == 0:
                esper.delete_entity(balls.pop(0), immediate=number % 2 == 0)
            step(number % 10 == 0)
    finally:
        done.append(True)
    reading.result()
    step()
    bodies = physics.bodies()
    assert bodies.entity.tolist() == [still, *balls]
    assert set(bodies.position[1:, 0]) == {7}
    assert all(esper.has_component(ball, Contact) for ball in balls)


def test_a_read_inside_a_spawn_loses_no_body(worker):
    physics = start()

    class Pausing(type):
        def __hash__(cls):
            # esper has told the hooks of the entity, and has yet to store it.
            worker.submit(physics.shapes).result()
            return type.__hash__(cls)

    ball = spawn(circle(1), 0, 0, Body(60, 0), Pausing("Tag", (), {})())
    del Pausing.__hash__
    assert worker.submit(physics.at_point, (0, 0)).result() == [ball]


def test_a_reader_does_not_take_a_live_step_back(worker):
    physics, ball, seen = start(), spawn(circle(1), 0, 0, Body(60, 0)), []
    Between(lambda: seen.append(worker.submit(physics.at_point, (1.5, 0)).result()))
    step()
    assert (seen, place(ball).x) == ([[ball]], 1)


def test_a_handler_may_wait_for_a_reader(worker):
    physics, log, seen = start(), Log(), []
    floor()
    spawn(circle(5), 0, 4, Body())

    def ask(hit):
        seen.extend(worker.submit(lambda: physics.hits).result(60))

    esper.set_handler("contact_begin", ask)
    step()
    assert seen == log.begins != []


def test_reading_another_world_never_switches_to_it(monkeypatch):
    physics, ball = start(), spawn(circle(1), 0, 0)
    esper.switch_world("menu")
    with monkeypatch.context() as patch:
        patch.delattr(esper, "switch_world")
        assert physics.at_point((0, 0)) == [ball]


def test_a_world_may_be_loaded_on_another_thread(worker):
    def load():
        physics, ball = start(), spawn(circle(1), 0, 0, Body(60, 0))
        physics.at_point((0, 0))
        return physics, [ball, spawn(circle(1), 0, 9)]

    physics, entities = worker.submit(load).result()
    assert physics.shapes().entity.tolist() == entities
    step()
    assert (place(entities[0]).x, len(esper.get_component(Contact))) == (1, 2)
