"""What stands in for esper's sets and dicts, against a plain set and a plain dict."""

import abc
import copy
import gc
import pickle
import sys
import weakref

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecsphys import Body, Contact, GridCell, Health, Shape, Transform
from tests.helpers import circle, floor, get, spawn, start, step


class Tag:
    pass


class Abstract(abc.ABC):  # noqa: B024
    pass


def is_bundled(entity):
    return type(esper._entities[entity]) is not dict


IDS = st.one_of(st.integers(0, 400), st.integers(-3, 3).map(lambda each: each * 2**40))


@given(st.lists(st.tuples(st.sampled_from(["add", "discard", "discard"]), IDS), max_size=200))
def test_members_are_a_set(calls):
    esper.clear_database()
    start()
    members, plain = esper._components[Body], set()
    for name, entity in [*calls, *(("discard", entity) for _, entity in calls[::2]), *calls]:
        getattr(members, name)(entity)
        getattr(plain, name)(entity)
        assert (list(members), len(members)) == (sorted(plain), len(plain))
    assert pickle.loads(pickle.dumps(members)) == copy.copy(members) == plain


@pytest.mark.parametrize("alike", [np.int64, np.uint8, float])
def test_whatever_equals_an_id_is_that_id(alike):
    physics, ball = start(), spawn(circle(1), 0, 0)
    step()
    esper.add_component(alike(ball), Body(60, 0))
    step()
    assert physics.bodies().position.tolist() == [[1, 0]]
    esper.delete_entity(alike(ball))
    assert physics.at_point((1, 0)) == []


@pytest.mark.parametrize("stray", [None, "1", 1.5, 2**70])
def test_what_is_no_id_gets_espers_error_and_changes_nothing(stray):
    physics, ball = start(), spawn(circle(1), 0, 0, Body())
    for call, argument in ((esper.add_component, Body()), (esper.remove_component, Body)):
        with pytest.raises(KeyError):
            call(stray, argument)
    with pytest.raises(TypeError, match="unhashable"):
        esper.add_component([], Body())
    step()
    assert physics.bodies().entity.tolist() == [*dict(esper.get_component(Body))] == [ball]


@pytest.mark.parametrize("others", [(), (Tag(), Abstract()), (Health(1), Tag())])
def test_a_bundle_reads_as_its_dict(others):
    start()
    ball = spawn(circle(1), 0, 0, Body(), *others)
    plain = dict(esper._entities[ball])
    step()
    assert is_bundled(ball)
    bundle = esper._entities[ball]
    plain |= {kind: bundle[kind] for kind in (Contact, GridCell)}
    assert (list(bundle), len(bundle), repr(bundle)) == (list(plain), len(plain), repr(plain))
    assert list(map(id, bundle.values())) == list(map(id, plain.values()))
    assert bundle == plain and list(bundle.items()) == list(plain.items())
    for key in (*plain, Tag, Abstract, int, "Body", (1, 2), list[int]):
        assert (key in bundle) == (key in plain)
        assert bundle.get(key) is plain.get(key) and bundle.get(key, 1) is plain.get(key, 1)
        if key not in plain:
            with pytest.raises(KeyError) as caught:
                bundle[key]
            assert caught.value.args == (key,)
    with pytest.raises(TypeError, match="unhashable"):
        bundle.get([])
    for duplicate in (copy.deepcopy(bundle), pickle.loads(pickle.dumps(bundle))):
        assert type(duplicate) is dict and list(duplicate) == list(plain)


@pytest.mark.parametrize("alias", [list[int], "name"])
def test_a_key_that_is_only_equal_still_finds_its_component(alias):
    start()
    ball, tag = spawn(circle(1), 0, 0), Tag()
    esper.add_component(ball, tag, alias)
    step()
    assert get(ball, pickle.loads(pickle.dumps(alias))) is tag
    assert not get(ball, Contact)


def test_an_entity_may_have_more_components_than_a_bundle_holds():
    start()
    floor()
    for count in range(8, 16):
        ball = spawn(circle(5), 20 * count, 4, Body(), *(type("T", (), {})() for _ in range(count)))
        step()
        assert len(esper.components_for_entity(ball)) == count + 5
        assert len(get(ball, Contact)) == 1


def test_a_write_leaves_the_readouts_and_every_snapshot_as_they_were():
    physics, ball = start(), spawn(circle(1), 0, 0, Body())
    saved, epoch = physics.snapshot(entities=True), physics.epoch
    assert esper.try_remove_component(ball, Health) is None
    esper.add_component(ball, Tag())
    owned = esper.components_for_entity(ball)
    assert list(map(type, owned)) == [Transform, Shape, Body, Contact, GridCell, Tag]
    physics.restore(saved)
    assert list(map(id, esper.components_for_entity(ball))) == list(map(id, owned[:-1]))
    esper.add_component(ball, Tag())
    esper.remove_component(ball, Tag)
    physics.restore(saved)
    assert physics.epoch == epoch + 1


def test_a_readout_that_is_first_asked_for_late_reads_the_world():
    start()
    ground, ball = floor(), spawn(circle(5), 0, 4, Body())
    assert esper.get_component(Contact) == []
    step()
    assert [(entity, len(each)) for entity, each in esper.get_component(Contact)] == [
        (ground, 1),
        (ball, 1),
    ]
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


def test_using_them_leaks_nothing():
    physics, shape, tag = start(), circle(1, mask=0), Tag()

    def churn():
        balls = [spawn(shape, 0, 0, Body(), tag) for _ in range(300)]
        step()
        for ball in balls:
            esper.components_for_entity(ball)
            esper.try_components(ball, Contact, Health)
            with pytest.raises(KeyError):
                get(ball, Health)
            if ball % 3 == 0:
                esper.add_component(np.int64(ball), esper.remove_component(ball, Body))
            esper.delete_entity(ball, immediate=ball % 2 == 0)
        step()
        assert esper.get_components(Transform, Contact) == []
        gc.collect()
        shared = shape, tag, Transform, Contact, physics._store.tables, physics._store._readouts
        return sys.getallocatedblocks(), list(map(sys.getrefcount, (*shared, None, True, False)))

    (blocks, counts), *_, (later_blocks, later_counts) = [churn() for _ in range(12)][2:]
    assert later_blocks - blocks < 200 and later_counts[:-3] == counts[:-3]
    assert np.abs(np.subtract(later_counts, counts)).max() < 200
