"""esper answers as it does without ecsphys, and ecsphys notices every change."""

import copy
import functools
import pickle
import subprocess
import sys

import esper
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ecsphys import Body, Contact, DistanceJoint, GridCell, Health, Shape, TileMap, Transform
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


def create_with_contact(*arguments):
    return with_contact(CALLS["create"](*arguments))


def add_with_contact(entity, kind, other):
    CALLS["add"](entity, kind, other)
    if kind is Shape:
        with_contact(entity)


def with_contact(entity):
    if esper.has_component(entity, Shape) and not esper.has_component(entity, Contact):
        esper.add_component(entity, Contact())
    return entity


def delete_unless_gone(entity, *_, immediate=False):
    if entity in set(esper.get_entities()):
        esper.delete_entity(entity, immediate)


def process_without_the_gone(*_):
    gone = esper._dead_entities.difference(esper._entities)
    esper._dead_entities.difference_update(gone)
    esper.process()


AS_MEANT = {
    "create": create_with_contact,
    "add": add_with_contact,
    "delete": delete_unless_gone,
    "delete_now": functools.partial(delete_unless_gone, immediate=True),
    "process": process_without_the_gone,
}
"""The calls that ecsphys is meant to change, as they would be made on plain esper."""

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
            call = CALLS[name] if installed else AS_MEANT.get(name, CALLS[name])
            told.append(outcome(call, *arguments))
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
        assert (index, dead) == ({Transform: {1}, Shape: {1}, Contact: {1}}, {1})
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


@pytest.mark.parametrize(
    "how", ["twice", "then at once", "after a step", "at once after a step", "never made"]
)
def test_deleting_an_entity_that_has_gone_is_harmless(how):
    start()
    ball, other = spawn(circle(1), 0, 0, Body()), spawn(circle(1), 9, 0, Body(60))
    esper.delete_entity(ball)
    step("after a step" in how)
    esper.delete_entity(3 if how == "never made" else ball, immediate="at once" in how)
    newcomer = esper.create_entity()
    step(2)
    assert (list(esper.get_entities()), place(other).x > 10) == ([other, newcomer], True)


@pytest.mark.parametrize("how", ["before install", "created", "added", "a tile map"])
def test_contact_can_be_read_as_soon_as_an_entity_has_a_shape(how):
    entity = spawn(circle(5), 0, 4, Body()) if how == "before install" else None
    start()
    spawn(circle(5), 0, 0)
    if how == "added":
        esper.add_component(entity := esper.create_entity(Transform(0, 4), Body()), circle(5))
    elif how == "a tile map":
        spawn(circle(5), 500, 0, Body())
        entity = spawn(TileMap([[1]], 8), 500, 0)
    entity = entity or spawn(circle(5), 0, 4, Body())
    contact = esper.component_for_entity(entity, Contact)
    assert (list(contact), dict(esper.get_component(Contact))[entity] is contact) == ([], True)
    step()
    assert len(contact) == 1


def test_older_worlds_step_on_after_ecsphys_is_imported_again():
    program = """
import sys, esper
def fall(name):
    import ecsphys
    esper.switch_world(name)
    physics = ecsphys.install(ecsphys.Config(gravity=(0, -900)))
    esper.create_entity(ecsphys.Transform(0, -50), ecsphys.Shape.box(99, 20))
    place = ecsphys.Transform()
    ball = esper.create_entity(place, ecsphys.Shape.circle(5), ecsphys.Body())
    return name, physics, place, esper.component_for_entity(ball, ecsphys.Contact), ecsphys.Hit
old = fall("old")
esper.process()
for name in [name for name in sys.modules if name.startswith("ecsphys")]:
    del sys.modules[name]
for name, physics, place, contact, Hit in (fall("new"), old):
    esper.switch_world(name)
    place.x = 3.0
    physics.restore(physics.snapshot())
    for _ in range(60):
        esper.process()
    print(place.x, round(place.y), [hit.other for hit in contact])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["3.0 -35 [1]"] * 2
