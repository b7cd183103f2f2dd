"""`Disabled`, and the bodies that leave `Config.bounds` or the world."""

import io
import math

import esper
import pytest
from pytest import approx

from ecsphys import Body, Config, Disabled, DistanceJoint, Transform
from tests.helpers import GRAVITY, Log, asleep, circle, floor, get, place, spawn, start, step

pytestmark = pytest.mark.both_grids


def test_a_disabled_body_takes_no_part_and_comes_back_as_it_was(grid):
    physics, log = start(grid, gravity=GRAVITY), Log()
    ground, ball = floor(), spawn(circle(5), 0, 5, Body(60, 0))
    step()
    esper.add_component(ball, Disabled())
    step(5)
    assert (place(ball).x, get(ball, Body).vx, len(log.ends)) == (1, 60, 1)
    assert (physics.at_point((1, 5)), physics.shapes().entity.tolist()) == ([], [ground])
    physics.save(file := io.BytesIO())
    physics.load(io.BytesIO(file.getvalue()))
    esper.remove_component(ball, Disabled)
    step()
    assert (place(ball).x, len(log.begins)) == (2, 2)


@pytest.mark.parametrize("which", ["the joint", "its hook"])
def test_a_joint_waits_unbroken_while_it_or_an_end_is_disabled(grid, which):
    physics, log = start(grid, gravity=GRAVITY, sleep=True), Log()
    hook, bob = esper.create_entity(Transform(0, 50)), spawn(circle(5), 0, 0, Body())
    holder = esper.create_entity(rod := DistanceJoint(hook, bob, (0, 50), (0, 0)))
    step(60)
    assert asleep(bob)
    esper.add_component(disabled := holder if which == "the joint" else hook, Disabled())
    step(10)
    assert (place(bob).y < -10, len(physics.joints().entity), rod.force) == (True, 0, 0)
    esper.remove_component(disabled, Disabled)
    step(30)
    assert (place(bob).y, rod.broken, log.breaks) == (approx(0, abs=0.1), False, [])


def test_a_joint_breaks_if_its_disabled_end_is_deleted(grid):
    start(grid)
    log, bob = Log(), spawn(circle(5), 0, 0, Body(), Disabled())
    holder = esper.create_entity(DistanceJoint(None, bob, (0, 50), (0, 0)))
    step()
    esper.delete_entity(bob)
    step()
    assert log.breaks == [holder]


def test_a_body_that_leaves_the_bounds_is_disabled_and_told_of_once(grid):
    start(grid, bounds=(-math.inf, -10, 10.5, 10))
    log, wall = Log(), spawn(circle(1), 99, 99)
    right, left, down = (
        spawn(circle(1, mask=0), 0, 0, Body(*v)) for v in ((60, 0), (-600, 0), (0, -600))
    )
    step(30)
    assert (log.strays, place(right).x, place(down).y) == ([down, right], approx(11), approx(-20))
    assert [esper.has_component(each, Disabled) for each in (wall, left, right)] == [0, 0, 1]


def test_a_handler_can_bring_a_body_back(grid):
    def respawn(entity):
        get(entity, Transform).y = get(entity, Body).vy = 0
        esper.remove_component(entity, Disabled)

    start(grid, gravity=GRAVITY, bounds=(-9, -50, 9, 9))
    esper.set_handler("out_of_bounds", respawn)
    log, ball = Log(), spawn(circle(1), 0, 0, Body())
    step(60)
    assert log.strays == [ball] * 3


@pytest.mark.parametrize(("y", "speed"), [(-1e9 + 1, -600), (0, -1e7)])
def test_with_no_bounds_the_worlds_limits_disable_a_body_where_it_was(grid, y, speed):
    start(grid, gravity=GRAVITY)
    log, bystander = Log(), spawn(circle(1), 50, 0, Body(60, 0))
    runaways = [spawn(circle(1), -9 * n, y, Body(0, speed)) for n in range(300)]
    step(2)
    assert (log.strays, place(runaways[0]).y, place(bystander).x) == (runaways, y, 52)


@pytest.mark.parametrize(
    ("bounds", "words"),
    [((1, 2), "must be .min_x"), ((0, 0, 0, 9), "holds nothing"), ((0, math.nan, 1, 1), "min_y")],
)
def test_bad_bounds_are_named(bounds, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Config(bounds=bounds)


def test_bounds_can_come_from_a_config_file(tmp_path):
    (path := tmp_path / "game.toml").write_text("bounds = [-inf, -100, inf, 900]")
    assert Config.from_toml(path).bounds == (-math.inf, -100, math.inf, 900)
