"""The arrays stay in step with esper."""

import gc
import sys
import warnings

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Character,
    Contact,
    Damage,
    GridCell,
    Health,
    Shape,
    Transform,
)
from tests.helpers import (
    GRAVITY,
    Log,
    block,
    circle,
    floor,
    get,
    hits,
    place,
    spawn,
    start,
    step,
)


class TestChanges:
    def test_entities_made_before_install_count(self):
        floor()
        ball = spawn(circle(10), 0, 7, Body())
        start()
        step()
        assert place(ball).y == approx(10)
        assert [entity for entity, _ in esper.get_components(Contact, Body)] == [ball]
        assert len(esper.get_component(GridCell)) == 2

    def test_a_replaced_component_takes_over_and_the_old_keeps_its_values(self):
        physics = start()
        old_place, old_body = Transform(), Body(60, 0)
        ball = esper.create_entity(old_place, old_body, circle(1))
        step()
        for component in (Transform(100, 0), Body(0, 60), circle(30)):
            esper.add_component(ball, component)
        step()
        old_place.y = 999
        assert (old_place, old_body, place(ball)) == (Transform(1, 999), Body(60, 0), (100, 1))
        assert physics.at_point((125, 0)) == [ball]

    def test_removing_parts(self):
        physics, log = start(), Log()
        block(-9, 9, -9, 9, sensor=True)
        ball = spawn(circle(1), 0, 0, Body(6, 0))
        step()
        shape = esper.remove_component(ball, Shape)
        step()
        assert (len(log.ends), hits(ball), get(ball, GridCell).cells) == (1, [], ())
        esper.remove_component(ball, Body)
        esper.remove_component(ball, Contact)
        esper.add_component(ball, shape)
        step()
        assert (place(ball).x, len(hits(ball)), physics.stats.bodies) == approx((0.2, 1, 0))

    def test_a_contact_that_the_game_attached_is_used(self):
        start()
        floor()
        contact = Contact()
        spawn(circle(1), 0, 0, Body(), contact)
        assert not contact
        step()
        assert len(contact) == 1

    @pytest.mark.parametrize("kind", [Transform, Body, Character])
    def test_sharing_is_an_error_until_it_is_mended(self, kind):
        start()
        first, second = (spawn(circle(1), x, 0, Body(60, 0), Character()) for x in (0, 50))
        own = get(second, kind)
        esper.add_component(second, get(first, kind))
        for _ in range(2):
            with pytest.raises(
                ValueError, match=f"entity {second} shares its {kind.__name__} with entity {first}"
            ):
                step()
        esper.add_component(second, own)
        step()
        assert (place(first).x, place(second).x) == approx((1, 51))

    def test_components_may_move_to_another_entity_or_world(self):
        start()
        ball = spawn(circle(1), 0, 0, Body(60, 0))
        for world in (esper.current_world, "next"):
            step()
            parts = esper.components_for_entity(ball)
            esper.delete_entity(ball)
            if world == "next":
                esper.switch_world(world)
                start()
            ball = esper.create_entity(*parts)
        step()
        assert (place(ball).x, len(get(ball, GridCell).cells) > 0) == (3, True)

    def test_a_shape_with_no_transform_gets_one_warning(self):
        start()
        lost = esper.create_entity(circle(1))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            step(2)
            esper.add_component(lost, Body())
            step()
        assert [str(warning.message)[:20] for warning in caught] == [f"entity {lost} has a Shape"]

    def test_a_character_with_no_body_gets_a_warning(self):
        start()
        idle = spawn(circle(1), 0, 0, Character())
        with pytest.warns(UserWarning, match=f"entity {idle} has a Character .* no Body"):
            step()

    def test_an_id_after_clear_database_is_a_new_entity(self):
        start()
        log = Log()
        for _ in range(2):
            esper.clear_database()
            floor(sensor=True)
            spawn(circle(1), 0, 0, Body())
            step()
        assert (len(log.begins), log.ends) == (2, [])

    def test_views_survive_the_arrays_growing(self):
        start()
        first = get(spawn(circle(1), 0, 0, Body(60, 0)), Transform)
        for number in range(1, 400):
            spawn(circle(1), 0, 10 * number, Body())
            step(number % 50 == 0)
        first.y = -5
        step()
        assert first.position == (8, -5)


def test_a_step_leaves_espers_query_caches_alone():
    start(gravity=GRAVITY)
    floor()
    spawn(circle(5, bounce=1), 0, 20, Body())
    step()
    cached = esper.get_components(Transform, Body)
    step(100)
    assert esper.get_components(Transform, Body) is cached


def test_a_step_runs_no_python_for_each_body():
    def calls(count):
        esper.clear_database()
        for number in range(count):
            spawn(circle(4), 7 * number, 0, Body(), Health(9), Damage(base=1, repeat=True))
        step()
        seen = []
        sys.setprofile(lambda *event: seen.append(None))
        step()
        sys.setprofile(None)
        return len(seen)

    start()
    assert calls(500) == calls(5)


@pytest.mark.slow
def test_memory_is_flat_over_a_million_spawns_and_deletions():
    physics, shape = start(), circle(4)
    floor(sensor=True)

    def churn(rounds):
        for _ in range(rounds):
            made = [
                spawn(shape, 7 * n, 0, *([Body(), Health(1)] if n % 2 else [])) for n in range(500)
            ]
            step()
            for entity in made:
                esper.delete_entity(entity)
        step()
        gc.collect()
        sys._clear_type_cache()  # it keeps up to 4,096 names alive
        return (
            sys.getallocatedblocks(),
            len(physics._store.tables.rows),
            physics._store.tables.world.contacts.fresh.capacity,
        )

    (blocks, *room), (later_blocks, *later_room) = churn(10), churn(2000)
    assert later_room == room
    assert later_blocks - blocks < 100


def test_a_subclass_of_contact_iterates_over_its_own_hits():
    class Footing(Contact):
        @property
        def hits(self):
            return [hit for hit in super().hits if hit.normal.y > 0.5]

    start()
    ground, _ = floor(), block(3, 9, 0, 50)
    ball = spawn(circle(4), 0, 3, Body())
    esper.add_component(ball, footing := Footing(), type_alias=Contact)
    step()
    assert len(footing) == 2
    assert [(hit.entity, hit.other) for hit in footing] == [(ball, ground)]
