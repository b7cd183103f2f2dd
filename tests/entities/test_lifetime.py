"""No use of the public classes leaves a kernel with memory that has gone."""

import copy
import gc
import pickle

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    MotionSystem,
    Projectile,
    SATSystem,
    Shape,
    Tile,
    TileMap,
    Transform,
)
from tests.helpers import GRAVITY, block, circle, floor, get, place, spawn, start, step


def by_init(component, *arguments, **options):
    component.__init__(*arguments, **options)


def by_setstate(component, *arguments, **options):
    component.__setstate__(type(component)(*arguments, **options).__getstate__())


@pytest.mark.parametrize("reset", [by_init, by_setstate])
class TestResets:
    def test_transform_and_body(self, grid, reset):
        physics, ball = start(grid), spawn(circle(1), 0, 0, Body(60, 0, drag=9))
        step()
        reset(get(ball, Transform), 50, 50)
        reset(get(ball, Body), 0, 60)
        assert physics.at_point((50, 50)) == [ball]
        step()
        assert (place(ball), physics.bodies().position.tolist()) == ((50, 51), [[50, 51]])

    def test_health_and_damage(self, grid, reset):
        start(grid)
        health, damage = Health(9), Damage(base=1, repeat=True)
        spawn(circle(1), 0, 0, Body(), health)
        floor(damage, sensor=True)
        step()
        reset(health, 100)
        reset(damage, base=7, repeat=True)
        step(2)
        assert health.points == 86

    def test_projectile_and_character(self, grid, reset):
        start(grid, gravity=GRAVITY)
        floor()
        stair = block(20, 900, 0, 4)
        hero = spawn(Shape.box(8, 8), 0, 4, Body(), Character())
        bullet = spawn(circle(1), 200, 20, Body(), Projectile())
        step()
        reset(get(hero, Character), step_height=5)
        reset(get(bullet, Projectile), stair, delete_on_hit=False)
        for _ in range(40):
            get(hero, Body).vx = 60
            step()
        assert (place(hero).y, place(bullet).y) == approx((8, 1), abs=0.1)

    def test_a_map_in_two_worlds(self, grid, reset):
        tiles, worlds = TileMap(np.ones((300, 300), np.uint8), 16), []
        for name in "ab":
            esper.switch_world(name)
            worlds.append(start(grid))
            spawn(tiles, 0, 0)
            step()
        reset(tiles, [[0, 1]], 9000)
        found = [(each.at_point((8, 8)), each.at_point((9500, 8000))) for each in worlds]
        assert found == [([], [1])] * 2


@pytest.mark.parametrize(
    ("kind", "arguments", "options"),
    [
        (Transform, (5, "6"), {}),
        (Transform, (5, 6, 1), {}),
        (Body, (5, 6), {}),
        (TileMap, ([[0, 0]], -1), {"layer": 2}),
        (Damage, (), {"base": 5, "mask": "all"}),
        (Character, (), {"max_slope": 0.1, "snap": -1}),
    ],
)
def test_a_bad_reset_changes_nothing(kind, arguments, options):
    start()
    ground = spawn(TileMap([[1]], 16), 0, 0, Body(kinematic=True), Damage(base=1), Character())
    step()
    before = copy.copy(get(ground, kind))
    with pytest.raises((TypeError, ValueError)):
        get(ground, kind).__init__(*arguments, **options)
    assert get(ground, kind) == before


def test_readouts_go_on_reading_and_shapes_refuse():
    start()
    floor()
    ball = spawn(circle(5), 0, 4, Body())
    step()
    for kind, error in ((Contact, RuntimeError), (GridCell, RuntimeError), (Shape, TypeError)):
        component = get(ball, kind)
        if kind is not Shape:
            component.__init__()
        with pytest.raises(error, match="a new one"):
            component.__setstate__(component.__getstate__())
    assert len(get(ball, Contact)) == 1
    assert get(ball, GridCell).cells


@pytest.mark.parametrize(
    "kind", [Transform, Body, Shape, TileMap, Health, Damage, Projectile, Character]
)
def test_a_component_that_was_never_initialised_is_named(kind):
    start()
    entity = spawn(circle(1), 0, 0, Body(), kind.__new__(kind))
    with pytest.raises(TypeError, match=f"entity {entity}'s {kind.__name__} was never initialised"):
        step()


def test_one_object_is_not_two_components():
    class Both(Health, Damage):
        pass

    start()
    entity, both = spawn(circle(1), 0, 0, Body()), Both(3)
    with pytest.raises(TypeError, match="two kinds"):
        Damage.__init__(both)
    esper.add_component(entity, both, type_alias=Damage)
    with pytest.raises(TypeError, match=f"entity {entity}'s Damage"):
        step()


def test_a_physics_is_neither_duplicated_nor_made_again():
    physics, ball = start(), spawn(circle(1), 0, 0, Body(60, 0))
    for thing in (physics, esper.get_processor(MotionSystem)):
        for duplicate in (copy.deepcopy, pickle.dumps):
            with pytest.raises(TypeError, match=r"physics\.snapshot"):
                duplicate(thing)
    with pytest.raises(RuntimeError, match=r"physics\.configure"):
        physics.__init__()
    twin, system = copy.copy(physics), copy.copy(esper.get_processor(SATSystem))
    esper.remove_processor(SATSystem)
    esper.add_processor(system, -40)
    assert (twin.at_point((0, 0), exclude=[ball]), physics.at_point((0, 0))) == ([], [ball])
    saved = copy.deepcopy(twin.snapshot())
    step()
    assert place(ball).x == 1
    physics.restore(saved)
    assert place(ball).x == 0


def test_the_view_of_a_map_cannot_be_unlocked_or_freed():
    tiles = TileMap([[1, 1]], 16)
    view = tiles.tiles
    with pytest.raises(ValueError, match="WRITEABLE"):
        view.flags.writeable = True
    with pytest.raises(ValueError, match="resize"):
        view.resize((9, 9), refcheck=False)
    assert not isinstance(view.base, np.ndarray)
    tiles[0, 0] = Tile.EMPTY
    tiles.__init__([[7]], 16)
    assert view.tolist() == [[0, 1]]


def test_a_query_may_be_entered_again_from_its_own_arguments(grid):
    physics, near, made = start(grid), block(10, 11, -9, 9), []
    starts, ends = np.zeros((500, 2)), np.tile([99.0, 0.0], (500, 1))

    def exclude():
        made.append(block(20, 21, -9, 9))
        physics.raycast_many([(0, 0)], [(1, 1)], exclude=made)
        starts.resize((1, 2), refcheck=False)
        yield near

    assert physics.raycast_many(starts, ends, exclude=exclude()).entity.tolist() == made * 500


def test_a_number_may_change_the_world_as_it_is_read():
    physics, ball = start(), spawn(circle(1), 0, 0, Body())
    step()
    body = get(ball, Body)

    class Meddling(float):
        def __float__(self):
            esper.delete_entity(ball)
            physics.at_point((0, 0))
            return 7.0

    body.vx = Meddling()
    assert body.vx == 7


def test_a_finaliser_may_use_a_world_that_is_collected_with_it(grid):
    found = []

    class Scene:
        def __del__(self):
            found.append(len(self.physics.hits))

    esper.switch_world("doomed")
    scene = Scene()
    scene.physics, scene.cycle = start(grid), scene
    floor()
    spawn(circle(5), 0, 4, Body())
    step()
    esper.switch_world("default")
    esper.delete_world("doomed")
    del scene
    gc.collect()
    assert found == [1]
