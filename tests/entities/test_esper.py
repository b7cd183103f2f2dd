"""esper answers as it does without ecsphys, and ecsphys notices every change."""

import copy
import functools
import pickle

import esper
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ecsphys import Body, Contact, DistanceJoint, GridCell, Health, Shape, Transform
from ecsphys.store import store, tracker
from ecsphys.systems import SYSTEMS
from tests.helpers import circle, place, spawn, start, step


class Tag:
    pass


MAKERS = {kind: kind for kind in (Transform, Body, Contact, GridCell, Tag)}
MAKERS |= {Health: lambda: Health(1), Shape: lambda: circle(1, mask=0)}
READOUTS = (Contact, GridCell)
CALLS = {
    "create": lambda _, kind, other: esper.create_entity(MAKERS[kind](), MAKERS[other]()),
    "spawn": lambda *_: spawn(circle(1, mask=0), 0, 0, Body(), Contact(), GridCell()),
    "add": lambda entity, kind, _: esper.add_component(entity, MAKERS[kind]()),
    "remove": lambda entity, kind, _: type(esper.remove_component(entity, kind)),
    "try_remove": lambda entity, kind, _: type(esper.try_remove_component(entity, kind)),
    "delete": lambda entity, *_: esper.delete_entity(entity),
    "delete_now": lambda entity, *_: esper.delete_entity(entity, immediate=True),
    "get": lambda _, kind, other: [each for each, _ in esper.get_components(kind, other)],
    "has": lambda entity, kind, _: esper.has_component(entity, kind),
    "exists": lambda entity, *_: esper.entity_exists(entity),
    "process": lambda *_: esper.process(),
    "clear": lambda *_: esper.clear_database(),
}
STRAYS = [None, "1", 1.5, -1, 2**70, [], 2.0, True, np.int64(3)]
calls = st.tuples(
    st.sampled_from([*CALLS, "spawn", "remove", "add"]),
    st.one_of(st.integers(1, 4), st.integers(1, 4), st.sampled_from(STRAYS)),
    *[st.sampled_from(list(MAKERS))] * 2,
)


def outcome(call, *arguments):
    try:
        return call(*arguments)
    except (KeyError, TypeError) as error:
        return repr(error)


def living_with(*kinds):
    entities = filter(esper.entity_exists, esper.get_entities())
    return sorted(each for each in entities if esper.has_components(each, *kinds))


def answers(script, installed):
    """What each call gives or raises, and what every type's query gives after it, in order."""
    home, told = esper.current_world, []
    esper.switch_world("script")
    physics = start() if installed else None
    try:
        for name, *arguments in script:
            told.append(outcome(CALLS[name], *arguments))
            if installed:
                assert physics.bodies().entity.tolist() == living_with(Transform, Body)
                assert physics.shapes().entity.tolist() == living_with(Transform, Shape)
            else:
                attach_readouts()
            told += [outcome(lambda k=kind: [*dict(esper.get_component(k))]) for kind in MAKERS]
    finally:
        esper.switch_world(home)
        esper.delete_world("script")
    return told


def attach_readouts():
    """The one thing that ecsphys is meant to change."""
    for entity in living_with(Transform, Shape):
        for kind in READOUTS:
            if not esper.has_component(entity, kind):
                esper.add_component(entity, kind())


@pytest.mark.filterwarnings("ignore:entity .* but no Transform")
@settings(max_examples=400)
@given(st.lists(calls, min_size=5, max_size=30))
@example([("spawn", 1, Tag, Tag), *[(name, 1, Body, Tag) for name in ("remove", "remove", "add")]])
def test_any_calls_get_plain_espers_answers_and_errors(script):
    assert answers(script, installed=True) == answers(script, installed=False)


@pytest.mark.parametrize("stray", [None, "1", 1.5, 99, 2**70])
def test_a_failed_removal_does_not_hide_later_changes(stray):
    start(gravity=(0, -900))
    crate, hero = spawn(circle(8), 50, 0), spawn(circle(8), 0, 0)
    step()
    for kind in (Body, DistanceJoint):
        with pytest.raises(KeyError):
            esper.remove_component(stray, kind)
    for entity in (crate, hero):
        esper.add_component(entity, Body())
    esper.create_entity(DistanceJoint(None, hero, (0, 100), (0, 0)))
    step(60)
    assert (place(crate).y, place(hero).y) == pytest.approx((-457.5, 0), abs=0.1)


@pytest.mark.parametrize("alike", [np.int64, np.uint8, float])
def test_whatever_equals_an_id_is_that_id(alike):
    physics, ball = start(), spawn(circle(1), 0, 0)
    step()
    esper.add_component(alike(ball), Body(60, 0))
    step()
    assert physics.bodies().position.tolist() == [[1, 0]]
    esper.delete_entity(alike(ball))
    assert physics.at_point((1, 0)) == []


def test_espers_hooked_containers_copy_and_pickle_as_plain_ones():
    start()
    spawn(circle(1), 0, 0)
    esper.delete_entity(1)
    for duplicate in (copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))):
        index, dead = duplicate((esper._components, esper._dead_entities))
        assert (index, dead) == ({Transform: {1}, Shape: {1}}, {1})
        assert list(map(type, (index, index[Shape], dead))) == [dict, set, set]


@pytest.mark.parametrize("trouble", ["bypassed", "missing"])
def test_an_esper_that_cannot_be_hooked_is_refused(monkeypatch, trouble):
    def add_quietly(entity, new):
        esper._entities[entity][type(new)] = new

    if trouble == "bypassed":
        monkeypatch.setattr(esper, "add_component", add_quietly)
    else:
        monkeypatch.delattr(esper, "try_remove_component")
    untried = functools.cache(tracker.require_working_hooks.__wrapped__)
    monkeypatch.setattr(store, "require_working_hooks", untried)
    worlds = esper.current_world, esper.list_worlds()
    for _ in range(2):
        with pytest.raises(RuntimeError, match=r"can't hook esper .*esper==3\.9"):
            start()
    assert (esper.current_world, esper.list_worlds()) == worlds
    assert not any(map(esper.get_processor, SYSTEMS))


@pytest.mark.parametrize("immediate", [False, True])
def test_changes_that_nobody_reads_do_not_pile_up(immediate):
    physics, known = start(), spawn(circle(1), 0, 0, Body())
    step()
    for system in SYSTEMS:
        esper.remove_processor(system)
    esper.delete_entity(known)
    lasting = spawn(circle(1), 0, 0)
    for _ in range(5000):
        esper.delete_entity(spawn(circle(1), 0, 0, Body()), immediate)
        esper.delete_entity(esper.create_entity(Tag()))
        step()
    assert len(physics._store.tracker.changed) < 500
    assert physics.at_point((0, 0)) == [lasting]
