"""Wherever Ctrl-C lands in a sync or a write, the world ends as if it had all or none of it."""

import contextlib
import dataclasses

import esper
import pytest

from ecsphys import (
    Body,
    Character,
    Contact,
    Damage,
    DistanceJoint,
    Health,
    LimitError,
    Projectile,
    RevoluteJoint,
    Shape,
    TileMap,
    Transform,
)
from tests.helpers import GRAVITY, box, circle, floor, get, picture, spawn, start, step
from tests.interrupts import at_every_line


def populate(grid):
    physics = start(grid, gravity=GRAVITY)
    spawn(TileMap([[1, 1, 1, 1]], 32), 0, -32)
    spawn(box(8, 8), 10, 4, Body(30, 0), Character(), Health(9))
    spawn(circle(4), 40, 4, Body(-30, 0), Damage(base=1))
    spawn(circle(4), 70, 30, Body())
    step()
    return physics


def assert_sound(physics):
    """The rows are esper's components: each view is bound, and each address is a live record's."""
    store, rows = physics._store, set()
    tables = store.tables
    assert tables.world.bodies.rows.address == tables.rows.ctypes.data
    assert tables.world.bodies.traits.address == tables.traits.ctypes.data
    for entity, transform in esper.get_component(Transform):
        if not esper.entity_exists(entity):
            continue
        rows.add(row := store.row_of[entity])
        for view in filter(None, (transform, esper.try_component(entity, Body))):
            assert (view._table, view._row) == (tables, row)
        shape = esper.try_component(entity, Shape) or esper.try_component(entity, TileMap)
        if shape is None:
            continue
        assert tables.rows["shape"][row] == shape._address
        traits = tables.traits[row]
        for kind in (Health, Damage, Projectile, Character):
            owned = esper.try_component(entity, kind)
            assert traits[kind.__name__.lower()] == (owned._address if owned else 0)
        assert get(entity, Contact)._value == entity
    assert sorted([*rows, *tables.free_rows]) == list(range(tables.used))
    assert physics.stats.shapes == sum(store.shapes[row] is not None for row in rows)


def ending(physics):
    seen = physics.at_point((100, 100)), physics.bodies().position.tobytes()
    assert_sound(physics)
    spawn(circle(4), 100, 4, Body(), Health(1))
    step(2)
    assert_sound(physics)
    points = sorted((entity, health.points) for entity, health in esper.get_component(Health))
    return seen, physics.bodies().position.tobytes(), physics.hits, points


def spawns(physics):
    spawn(circle(4), 100, 100, Body(), Health(3), Character())
    spawn(TileMap([[1]], 8), 200, 0)


def deletions(physics):
    esper.delete_entity(2)
    esper.delete_entity(3, immediate=True)
    spawn(circle(4), 100, 100, Body(), Projectile())


def replacements(physics):
    for component in (Transform(100, 100), circle(3), Health(4)):
        esper.add_component(2, component)
    esper.add_component(4, esper.remove_component(2, Character))
    first, second = get(3, Body), get(4, Body)
    esper.add_component(3, second)
    esper.add_component(4, first)
    esper.remove_component(3, Damage)
    get(1, TileMap).__init__([[1, 0]], 64)


def joining(physics):
    hook = esper.create_entity(Transform(70, 60), RevoluteJoint(2, 3, (20, 4)))
    holder = esper.create_entity(DistanceJoint(hook, 4, (70, 60), (70, 30)))
    physics.at_point((0, 0))
    esper.delete_entity(hook)
    esper.add_component(
        holder, DistanceJoint(esper.create_entity(Transform()), 4, (0, 0), (70, 30))
    )


def growth(physics):
    tables = physics._store.tables
    room = len(tables.rows)
    for _ in range(room - tables.used):
        spawn(circle(1, mask=0), 0, 900)
    physics.at_point((0, 0))
    assert tables.used == len(tables.rows) == room
    spawn(circle(4), 100, 100, Body(), Health(3))


def clearing(physics):
    kept = get(2, Transform), get(2, Body)
    esper.clear_database()
    esper.create_entity(*kept, circle(2))
    spawn(circle(4), 100, 100)


@pytest.mark.parametrize("change", [spawns, deletions, replacements, joining, clearing])
@pytest.mark.slow
def test_a_sync_loses_nothing(grid, change):
    def scene():
        change(physics := populate(grid))
        return lambda: physics.epoch, lambda: ending(physics)

    whole, *cut = at_every_line(scene)
    assert [line for line, each in enumerate(cut) if each != whole] == []


def test_growing_arrays_lose_no_write(grid):
    def scene():
        growth(physics := populate(grid))

        def write_and_end():
            get(4, Transform).x = 99
            return ending(physics)

        return lambda: physics.epoch, write_and_end

    whole, *cut = at_every_line(scene)
    assert [line for line, each in enumerate(cut) if each != whole] == []


WRITES = {
    "restore": lambda physics, saved: physics.restore(saved),
    "set_positions": lambda physics, _: physics.set_positions([1, 4], [(90, 90), (5, 50)]),
    "set_velocities": lambda physics, _: physics.set_velocities([3, 4], [(90, 90), (5, 50)]),
    "configure": lambda physics, _: physics.configure(gravity=(50, 0), cell_size=9),
    "teleport": lambda *_: setattr(get(1, Transform), "y", 90),
    "reset": lambda *_: get(4, Transform).__init__(100, 100, 1),
}


@pytest.mark.parametrize("name", WRITES)
@pytest.mark.slow
def test_a_write_is_whole_or_not_made(grid, name):
    def scene(write=WRITES[name]):
        physics = populate(grid)
        saved = physics.snapshot()
        step(3)
        get(1, TileMap)[0, 0], get(2, Health).points = 0, 2
        return lambda: write(physics, saved), lambda: ending(physics)

    untouched = scene()[1]()
    whole, *cut = at_every_line(scene)
    assert whole != untouched
    assert [line for line, each in enumerate(cut) if each not in (whole, untouched)] == []


def test_a_query_leaves_no_filter_and_no_fault_behind(grid):
    def scene():
        physics = start(grid)
        ball = spawn(circle(4), 0, 0, Body())
        picture("#.", size=1, outside="wrap", layer=2, mask=0)
        step()

        def ask():
            with contextlib.suppress(LimitError):
                physics.overlapping(box(1e5, 1e5), Transform(), exclude=[ball])

        return ask, lambda: step() or physics.at_point((0, 0), mask=1)

    assert {tuple(each) for each in at_every_line(scene)} == {(1,)}


def test_a_faulty_component_holds_up_no_other_entity(grid):
    @dataclasses.dataclass
    class Hearts(Health):
        most: int

    physics = start(grid)
    faulty, sound = spawn(circle(4), 0, 50, Body()), floor()
    esper.add_component(faulty, Hearts(3), type_alias=Health)
    for _ in range(2):
        with pytest.raises(TypeError, match=f"entity {faulty}'s Hearts .* Health.__init__"):
            step()
    esper.remove_component(faulty, Health)
    assert physics.shapes().entity.tolist() == [faulty, sound]
    assert_sound(physics)
