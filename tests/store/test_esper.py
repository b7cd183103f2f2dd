"""esper answers as it does without ecsphys."""

import contextlib

import esper
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys import Body, Contact, GridCell, Health, Projectile, Transform
from ecsphys.systems import SYSTEMS
from tests.helpers import circle, spawn, start, step


class Tag:
    pass


MAKERS = {kind: kind for kind in (Transform, Projectile, Contact, GridCell, Tag)}
MAKERS[Health] = lambda: Health(1)
CALLS = {
    "create": lambda entity, kind, other: esper.create_entity(MAKERS[kind](), MAKERS[other]()),
    "add": lambda entity, kind, _: (
        entity in esper.get_entities() and esper.add_component(entity, MAKERS[kind]())
    ),
    "remove": lambda entity, kind, _: type(esper.remove_component(entity, kind)),
    "try_remove": lambda entity, kind, _: type(esper.try_remove_component(entity, kind)),
    "delete": lambda entity, *_: esper.entity_exists(entity) and esper.delete_entity(entity),
    "delete_now": lambda entity, *_: (
        esper.entity_exists(entity) and esper.delete_entity(entity, immediate=True)
    ),
    "get": lambda _, kind, other: sorted(each for each, _ in esper.get_components(kind, other)),
    "process": lambda *_: esper.process(),
    "clear": lambda *_: esper.clear_database(),
}
kinds = st.sampled_from(list(MAKERS))
calls = st.tuples(
    st.sampled_from([*CALLS, "create", "try_remove"]), st.integers(1, 4), kinds, kinds
)


def answers(script, installed):
    home, told = esper.current_world, []
    esper.switch_world("script")
    if installed:
        start()
    for name, *arguments in script:
        answer = KeyError
        with contextlib.suppress(KeyError):
            answer = CALLS[name](*arguments)
        told.append((answer, [sorted(dict(esper.get_component(kind))) for kind in MAKERS]))
    esper.switch_world(home)
    esper.delete_world("script")
    return told


@pytest.mark.filterwarnings("ignore:entity .* but no Body")
@pytest.mark.usefixtures("either_watch")
@settings(max_examples=200)
@given(st.lists(calls, min_size=5, max_size=30))
def test_any_calls_get_plain_espers_answers(script):
    assert answers(script, installed=True) == answers(script, installed=False)


@pytest.mark.parametrize("immediate", [False, True])
def test_notes_that_nobody_reads_do_not_pile_up(immediate):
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
    assert len(physics._store.watch.changed) < 500
    assert physics.at_point((0, 0)) == [lasting]
