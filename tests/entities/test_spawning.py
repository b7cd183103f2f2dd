"""Entities of every kind come and go by one path, and their rows hold what their components do."""

import copy
import gc
import random
import sys
import weakref

import esper
import pytest

from ecsphys import (
    Body,
    Character,
    Contact,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
    native,
)
from tests.entities.test_interrupted import assert_sound
from tests.helpers import Between, circle, floor, get, spawn, start, step

SHAPE = circle(3, mask=0)


class Mine(Body):
    pass


class Tag:
    pass


def any_body(rng):
    numbers = "mass", "spin", "gravity_scale", "drag", "spin_drag", "inertia"
    given = {name: rng.uniform(0.1, 3) for name in numbers if rng.random() < 0.5}
    given |= {name: rng.random() < 0.5 for name in ("kinematic", "bullet", "can_sleep")}
    body = Body(rng.random(), -0.0, **given, **{rng.choice(["align", "rotates"]): True})
    body.apply_force((rng.random(), 2))
    return body


def change(rng, living, views):
    choice = rng.randrange(12) if living else 0
    place, body = Transform(rng.uniform(0, 500), rng.uniform(0, 500), 0.5), any_body(rng)
    if choice < 6:
        others = [[body], [], [body, Health(1)], [body, Projectile()], [Body(), Character(), Tag()]]
        living.append(esper.create_entity(place, SHAPE, *rng.choice(others)))
    elif choice < 9:
        esper.delete_entity(living.pop(rng.randrange(len(living))), immediate=choice == 6)
    elif choice == 9:
        esper.add_component(rng.choice(living), body := Mine(3, 4), Body)
    elif choice == 10:
        esper.add_component(rng.choice(living), place)
    else:
        esper.delete_entity(spawn(TileMap([[1]], 8), 900, 0))
    views += [(view, copy.copy(view)) for view in (place, body)]


@pytest.mark.parametrize("seed", range(4))
def test_a_component_keeps_its_values_into_a_row_and_out_again(seed):
    physics, rng, living, views = start(), random.Random(seed), [], []
    for _ in range(8):
        for _ in range(rng.choice([3, 40, 200])):
            change(rng, living, views)
        assert physics.stats.shapes == len(living)
        assert_sound(physics)
        assert [view for view, twin in views if view != twin] == []
    assert {view._table is None for view, _ in views} == {False, True}


def test_a_sync_between_two_stages_does_not_change_the_step():
    def play(touch):
        esper.clear_database()
        floor()
        crate = spawn(Shape.box(20, 10), 0, 9, Body(rotates=True, spin=9))
        get(crate, Body).apply_force((500, -500))
        Between(lambda: touch and esper.add_component(crate, Health(1)))
        step(5)
        esper.remove_processor(Between)
        return copy.copy(get(crate, Transform)), copy.copy(get(crate, Body))

    start()
    assert play(touch=True) == play(touch=False)


@pytest.mark.parametrize("others", [list, lambda: [Health(1)], lambda: [Projectile()]])
def test_a_batch_calls_the_kernels_as_often_as_one_entity_does(others):
    def native_calls(count):
        made, calls = [spawn(SHAPE, 0, 0, Body(rotates=True), *others()) for _ in range(count)], []
        gc.collect()  # an earlier test's world calls the module as it is freed
        sys.setprofile(lambda frame, event, called: event == "c_call" and calls.append(called))
        step()
        for entity in made:
            esper.delete_entity(entity)
        step()
        sys.setprofile(None)
        return sum(each is getattr(native, each.__name__, None) for each in calls)

    start()
    step()
    assert native_calls(50) == native_calls(1) > 0


def test_a_view_that_is_shared_within_one_batch_is_refused():
    physics, body = start(), Body()
    first, second = spawn(SHAPE, 0, 0, body), spawn(SHAPE, 9, 0, body)
    with pytest.raises(ValueError, match=f"entity {second} shares its Body with entity {first}"):
        step()
    esper.remove_component(second, Body)
    step()
    assert_sound(physics)


def test_a_finaliser_may_read_and_change_the_entities_of_a_sync():
    physics = start()
    living, rng = [spawn(SHAPE, 9 * n, 0, Body()) for n in range(400)], random.Random(1)
    misread = []

    def meddle(phase, _):
        if phase == "start" and physics._store._syncing and len(living) > 100:
            esper.delete_entity(living.pop(rng.randrange(len(living))), immediate=True)
            misread.extend(each for each in living[:9] if get(each, Transform).x != 9 * each - 9)

    thresholds = gc.get_threshold()
    gc.set_threshold(5)
    gc.callbacks.append(meddle)
    try:
        physics.at_point((0, 0))
    finally:
        gc.callbacks.remove(meddle)
        gc.set_threshold(*thresholds)
    step()
    assert physics.bodies().entity.tolist() == living and len(living) < 400 and misread == []
    assert_sound(physics)


def test_a_query_that_esper_has_cached_learns_of_new_readouts():
    start()
    ground, ball = floor(), spawn(circle(5), 0, 4, Body())
    assert esper.get_component(GridCell) == []
    step()
    assert len(esper.get_component(GridCell)) == 2
    counts = {entity: len(each) for entity, each in esper.get_component(Contact)}
    assert counts == {ground: 1, ball: 1}
    assert esper.remove_component(ball, GridCell).cells


def test_nothing_outlives_its_entity_or_its_world():
    esper.switch_world("doomed")
    store, tags = weakref.ref(start()._store), [Tag(), Tag()]
    first, _ = [spawn(circle(1), 0, 0, Body(), tag) for tag in tags]
    step()
    tags[1].cycle = esper._entities[2]
    tags = list(map(weakref.ref, tags))
    esper.delete_entity(first, immediate=True)
    assert tags[0]() is None
    esper.switch_world("default")
    esper.delete_world("doomed")
    gc.collect()
    assert (store(), tags[1]()) == (None, None)
