"""Where children are, and how they come and go."""

import copy
import math
import pickle

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    ChildOf,
    Disabled,
    LimitError,
    Shape,
    TileMap,
    Transform,
)
from tests.families.helpers import child, root
from tests.helpers import Between, Log, angle, box, circle, floor, get, place, spawn, start, step

PARENTS = {
    "static": list,
    "kinematic": lambda: [Body(30, 10, spin=2, kinematic=True)],
    "plain": lambda: [Body(30, 10, spin=2)],
    "rotating": lambda: [Body(30, 10, spin=2, rotates=True)],
    "character": lambda: [Body(30), Character()],
}


@pytest.mark.parametrize("sensor", [False, True])
@pytest.mark.parametrize("kind", PARENTS)
def test_a_child_keeps_its_place_in_its_parents_frame(grid, kind, sensor):
    start(grid, gravity=(0, -500))
    parent = spawn(circle(5), 10, 20, *PARENTS[kind](), angle=0.3)
    arm = child(parent, box(8, 2, sensor=sensor), 12, 0, angle=0.5, mass=1)
    hand = child(arm, circle(1, sensor=sensor), 4, 1, angle=0.25)
    for _ in range(20):
        step()
        assert place(arm) == approx(get(parent, Transform).to_world((12, 0)), abs=1e-9)
        assert place(hand) == approx(get(arm, Transform).to_world((4, 1)), abs=1e-9)
        assert angle(hand) == approx(angle(parent) + 0.75)


def test_a_child_with_no_shape_is_carried_too():
    start()
    marker = esper.create_entity(ChildOf(root(vx=60), (0, 9)), Transform(99, 99))
    step(60)
    assert place(marker) == approx((60, 9))


@pytest.mark.parametrize("kind", PARENTS)
def test_queries_see_a_new_offset_and_a_teleport_at_once(grid, kind):
    physics = start(grid)
    parent = spawn(circle(5), 0, 0, *PARENTS[kind]())
    part = child(parent, circle(2), 20, 0)
    assert physics.at_point((20, 0)) == [part]
    get(part, ChildOf).offset = 0, 30
    assert (physics.at_point((20, 0)), physics.at_point((0, 30))) == ([], [part])
    get(parent, Transform).position = 100, 0
    assert physics.at_point((100, 30)) == [part]
    get(parent, Transform).angle = math.pi / 2
    assert physics.at_point((70, 0)) == [part]


def test_writing_a_childs_transform_changes_nothing():
    start()
    part = child(spawn(circle(5), 1, 2), circle(2), 20, 0)
    step()
    get(part, Transform).position = 500, 500
    step()
    assert place(part) == (21, 2)


@pytest.mark.parametrize("immediate", [False, True])
@pytest.mark.parametrize("synced", [False, True])
def test_children_are_deleted_with_their_parent(immediate, synced):
    physics = start()
    parent = spawn(circle(5), 0, 0, Body())
    family = [parent, arm := child(parent, circle(2), 9, 0), child(arm, circle(2), 9, 0)]
    step(synced)
    esper.delete_entity(parent, immediate)
    assert not any(map(esper.entity_exists, family))
    step()
    assert physics.stats.shapes == 0 and not esper.get_component(ChildOf)


def test_a_child_that_has_a_new_parent_outlives_its_old_one():
    physics = start()
    first, second = spawn(circle(5), 0, 0, Body()), spawn(circle(5), 100, 0, Body(0, 60))
    sword = child(first, box(2, 9), 9, 0, mass=3)
    step()
    assert (get(first, Body).total_mass, physics.root(sword)) == (4, first)
    esper.add_component(sword, ChildOf(second, (-9, 0), mass=3))
    assert (get(first, Body).total_mass, get(second, Body).total_mass) == (1, 4)
    esper.delete_entity(first)
    step(59)
    assert place(sword) == approx((91, 60)) and physics.root(sword) == second


def test_a_part_that_is_set_free_becomes_a_body_where_it_was():
    physics = start(gravity=(0, -900))
    floor()
    ship = spawn(box(20, 20), 0, 100, Body(gravity_scale=0))
    wing = child(ship, box(10, 4), 15, 0)
    step()
    esper.remove_component(wing, ChildOf)
    esper.add_component(wing, Body())
    step(60)
    assert place(wing) == approx((15, 2)) and place(ship) == (0, 100)
    assert physics.root(wing) == wing


def test_a_body_falls_when_the_leg_that_it_stands_on_is_deleted_in_a_handler(grid):
    start(grid, gravity=(0, -900), sleep=True)
    floor()
    top = spawn(box(20, 4), 0, 30, Body())
    leg = child(top, box(4, 20), 0, -12)

    def begin(hit):
        if leg in hit[:2]:
            esper.delete_entity(leg)

    esper.set_handler("contact_begin", begin)
    step(90)
    assert place(top) == approx((0, 2)) and get(top, Body).asleep


@pytest.mark.parametrize("priority", [-15, -25, -35, -45])
def test_parts_may_come_and_go_between_any_two_stages(priority):
    start(gravity=(0, -900))
    floor()
    body, parts = spawn(box(20, 20), 0, 10, Body(rotates=True)), []

    def change():
        parts.append(child(body, box(4, 20), 12 - 24 * (len(parts) % 2), 0, mass=0.01))
        if len(parts) > 2:
            esper.delete_entity(parts[-3], immediate=True)

    Between(change, priority)
    step(60)
    assert place(body) == approx((0, 10), abs=0.1)


def test_a_disabled_parent_takes_its_children_out_of_play():
    physics, log = start(), Log()
    parent = spawn(circle(5), 0, 0, Body())
    arm = child(parent, circle(2), 20, 0)
    hand = child(arm, circle(2, sensor=True), 20, 0)
    step()
    esper.add_component(parent, Disabled())
    assert physics.overlapping(box(200, 9), Transform(), sensors=True) == []
    esper.remove_component(parent, Disabled)
    assert physics.overlapping(box(200, 9), Transform(), sensors=True) == [parent, arm, hand]
    esper.add_component(arm, Disabled())
    assert physics.overlapping(box(200, 9), Transform(), sensors=True) == [parent]
    assert not log.strays


def test_only_the_root_is_out_of_bounds_and_only_it_is_a_body():
    physics, log = start(bounds=(-50, -50, 50, 50)), Log()
    parent = spawn(circle(5), 0, 0, Body(60))
    child(parent, circle(2, sensor=True), 45, 0)
    step(30)
    assert not log.strays and physics.stats.bodies == 1
    assert physics.bodies().entity.tolist() == [parent]
    step(30)
    assert log.strays == [parent]


def test_parts_are_drawn_with_their_own_shapes_part_of_the_way_through_a_step():
    physics = start()
    parent = spawn(own := circle(5), 0, 0, Body(rotates=True, spin=30 * math.pi))
    child(parent, blade := box(8, 2), 20, 0)
    step()
    shapes = physics.shapes(fraction=0.5)
    assert [shapes.palette[number] for number in shapes.shape] == [own, blade]
    assert shapes.position[1] == approx([200**0.5] * 2) and shapes.angle[1] == approx(math.pi / 4)
    assert shapes.moves.all() and shapes.root.tolist() == [parent, parent]


def _cycle():
    first = esper.create_entity(Transform())
    esper.add_component(first, ChildOf(esper.create_entity(ChildOf(first))))
    return first


def _deep():
    last = esper.create_entity(Transform())
    for _ in range(17):
        last = esper.create_entity(ChildOf(last))
    return last


def _shared():
    link = ChildOf(spawn(circle(1), 900, 0))
    esper.create_entity(link)
    return esper.create_entity(link)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: child(999, circle(1)), ValueError, "999, which doesn't exist"),
        (lambda: child(esper.create_entity(), circle(1)), ValueError, "has no Transform"),
        (lambda: child(root(900), circle(1), 0, 0, Body()), ValueError, "ChildOf and a Body"),
        (lambda: child(root(900), TileMap([[1]], 8)), ValueError, "can't be a child"),
        (_cycle, ValueError, "form a cycle"),
        (_deep, LimitError, "over 16 parents"),
        (_shared, ValueError, "shares its ChildOf"),
    ],
)
def test_a_bad_child_is_named_and_the_world_goes_on_once_it_is_gone(make, error, message):
    start()
    ball = spawn(circle(1), 0, 0, Body(60))
    step()
    entity = make()
    for _ in range(2):
        with pytest.raises(error, match=f"entity {entity}.*{message}"):
            step()
    assert place(ball) == (1, 0)
    esper.delete_entity(entity)
    step()
    assert place(ball) == (2, 0)


def test_a_moving_sensor_cant_have_solid_parts():
    start()
    part = child(spawn(circle(9, sensor=True), 0, 0, Body()), circle(1))
    with pytest.raises(ValueError, match=f"entity {part} can't be a solid part"):
        step()


@pytest.mark.parametrize(
    "arguments",
    [{"parent": 1.5}, {"offset": (math.nan, 0)}, {"angle": math.inf}, {"mass": -1}],
)
def test_a_bad_value_is_refused(arguments):
    with pytest.raises((TypeError, ValueError), match=f"ChildOf.{next(iter(arguments))}"):
        ChildOf(**{"parent": 1} | arguments)


def test_the_parent_cant_be_assigned():
    with pytest.raises(AttributeError, match="give a new ChildOf"):
        ChildOf(1).parent = 2


def test_it_prints_copies_and_pickles():
    link = ChildOf(3, (1, 2), 0.5, mass=4)
    assert (
        repr(link)
        == "ChildOf(parent=3, offset=Vec2(x=1.0, y=2.0), angle=0.5, mass=4.0, damage_scale=1.0)"
    )
    assert copy.copy(link) == pickle.loads(pickle.dumps(link)) == link != ChildOf(3)


def test_a_compound_refuses_a_part_whose_options_would_be_lost():
    with pytest.raises(ValueError, match=r"part 1 .*sensor=True.*ChildOf"):
        Shape.compound(Shape.circle(1), Shape.circle(2, sensor=True))
    assert Shape.compound(Shape.circle(2, layer=4), layer=4).layer == 4
