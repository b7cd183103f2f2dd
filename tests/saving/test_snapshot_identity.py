"""A snapshot's values go to the right objects, and a query takes no world over."""

import pickle

import esper
import pytest

from ecsphys import Body, Character, Health, MotionSystem, Physics, TileMap, Transform
from tests.helpers import GRAVITY, circle, floor, get, place, spawn, start, step


@pytest.mark.parametrize("pickled", [False, True])
def test_each_map_gets_only_its_own_cells(grid, pickled):
    physics = start(grid)
    first, second, new = (TileMap([cells], 16) for cells in ([1, 1], [2, 2], [0, 7]))
    spawn(first, 0, 0), spawn(second, 0, 50)
    saved = physics.snapshot()
    first[0, 0] = 0
    esper.add_component(1, new)
    esper.add_component(2, first)
    physics.restore(pickle.loads(pickle.dumps(saved)) if pickled else saved)
    assert [each.tiles.tolist() for each in (first, new)] == [[[1, 1]], [[0, 7]]]


def test_another_worlds_snapshot_goes_by_entity(grid):
    saved = None
    for name, cells, points in (("server", [1, 0], 5), ("client", [1, 1], 9)):
        esper.switch_world(name)
        physics, ground = start(grid), spawn(TileMap([cells], 16), 0, 0, Health(points))
        saved = saved or physics.snapshot()
    physics.restore(saved)
    assert (get(ground, TileMap).tiles.tolist(), get(ground, Health).points) == ([[1, 0]], 5)


def test_a_health_never_gets_a_strangers_points(grid):
    physics, boss, newcomer, refill = start(grid), Health(500), Health(70), Health(99)
    owners = [spawn(circle(1), 0, 0, health) for health in (boss, *map(Health, (1, 2, 3)))]
    saved = physics.snapshot()
    boss.points = 400
    spawn(circle(1), 0, 0, newcomer)
    for owner, health in zip(owners[1:], (boss, newcomer, refill), strict=True):
        esper.add_component(owner, health)
    physics.restore(saved)
    assert (boss.points, newcomer.points, refill.points) == (500, 70, 3)


def test_motion_and_stance_are_the_entitys_whatever_holds_them(grid):
    class Hero(Character):
        def __init__(self, name):
            super().__init__()
            self.name = name

    physics, ground, hero = start(grid, gravity=GRAVITY), floor(), spawn(circle(4), 0, 4, Body())
    esper.add_component(hero, Hero("first"), type_alias=Character)
    step()
    saved, before = physics.snapshot(), place(hero)
    for component in (Transform(9, 99), Body(mass=4), Character(snap=2)):
        esper.add_component(hero, component)
    physics.restore(saved)
    assert (place(hero), get(hero, Body).mass) == (before, 1)
    assert (get(hero, Character).floor_entity, get(hero, Character).snap) == (ground, 2)


def test_a_second_physics_takes_over_only_by_stepping(grid):
    installed, ball = start(grid), spawn(circle(1), 0, 0, Body(60, 0))
    step()
    guest = Physics()
    assert (guest.at_point((1, 0)), guest.stats.bodies, guest.hits) == ([ball], 1, [])
    guest.restore(guest.snapshot())
    step()
    assert installed.at_point((2.5, 0)) == guest.bodies().entity.tolist() == [ball]
    esper.switch_world("elsewhere")
    detector = Physics()
    ball = spawn(circle(1), 0, 0, Body(60, 0))
    assert detector.at_point((0, 0)) == [ball]
    esper.add_processor(MotionSystem(Physics()))
    step()
    assert place(ball).x == 1
    with pytest.raises(RuntimeError, match="newer Physics"):
        detector.at_point((0, 0))
