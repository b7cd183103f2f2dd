"""The native module's binding and dropping, against the plain Python that defines them."""

import gc
import random
import sys

import esper
import pytest

from ecsphys import Body, Character, Health, Shape, TileMap, Transform, native
from ecsphys.store.watch import HookedWatch
from tests.helpers import circle, get, spawn, start, step
from tests.store.test_interrupted import assert_sound

SHAPE = circle(3)


class Mine(Body):
    pass


def any_body(rng, rare):
    if rng.random() < 0.3:
        return Body(rng.random(), -0.0)
    names = "mass", "spin", "gravity_scale", "drag", *["spin_drag"] * rare
    given = {name: rng.uniform(0.1, 3) for name in names if rng.random() < 0.5}
    return Body(1, 2, kinematic=rng.random() < 0.5, align=rng.random() < 0.5, **given)


def change(rng, living, views, rare):
    choice = rng.randrange(12) if living else 0
    if choice < 6:
        body = any_body(rng, rare)
        others = rng.choice([[body]] * 4 + [[], [body, Health(1)], [body, Character(), object()]])
        living.append(spawn(SHAPE, rng.uniform(0, 500), rng.uniform(0, 500), *others, angle=0.5))
        views += [get(living[-1], Transform), body]
    elif choice < 9:
        esper.delete_entity(living.pop(rng.randrange(len(living))), immediate=choice == 6)
    elif choice == 9:
        esper.add_component(rng.choice(living), rng.choice([Mine(3, 4), Body()]), Body)
    elif choice == 10:
        esper.add_component(rng.choice(living), Transform(rng.uniform(0, 500), 0))
    else:
        esper.delete_entity(spawn(TileMap([[1]], 8), 900, 0))


def play(seed, rare):
    """All the books and all the views, after each round of changes."""
    physics, rng, living, views, seen = start(), random.Random(seed), [], [], []
    store, tables = physics._store, physics._store.tables
    for _ in range(12):
        for _ in range(rng.choice([3, 40, 200])):
            change(rng, living, views, rare)
        assert physics.stats.shapes == len(living)
        assert_sound(physics)
        extras = tables.extras._array.tobytes()
        books = tables._free_rows[:], {n: page.tolist() for n, page in store.row_of.pages.items()}
        held = [(view._table is None, repr(view._row)) for view in views]
        seen.append((tables.rows.tobytes(), tables.details.tobytes(), extras, books, held))
        step()
    return seen


def unbind_in_python(books, entities, unbind):
    known = [row for row in map(unbind.__self__.row_of.get, entities) if row >= 0]
    for row in known:
        unbind(row)
    return len(known)


@pytest.mark.parametrize("rare", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_books_are_what_python_would_keep(monkeypatch, seed, rare):
    short = play(seed, rare)
    esper.switch_world("in python")
    monkeypatch.setattr(HookedWatch, "intake", lambda self: None)
    monkeypatch.setattr(native, "unbind_entities", unbind_in_python)
    assert short == play(seed, rare)


def calls_in_a_step():
    calls = []
    gc.collect()
    sys.setprofile(lambda frame, event, _: calls.append(1) if event == "call" else None)
    step()
    sys.setprofile(None)
    return len(calls)


def test_a_plain_entity_runs_no_python():
    start()
    spawn(SHAPE, 0, -50)
    step()
    counts = []
    for count in (2, 50):
        balls = [spawn(SHAPE, 9 * n, 0, *[Body()] * (n % 2), object()) for n in range(count)]
        counts.append(calls_in_a_step())
        for ball in balls:
            esper.delete_entity(ball)
        counts.append(calls_in_a_step())
    assert counts[:2] == counts[2:]


def test_a_view_that_is_shared_is_refused():
    physics, body = start(), Body()
    spawn(SHAPE, 0, -50)
    step()
    first, second = spawn(SHAPE, 0, 0, body), spawn(SHAPE, 9, 0, body)
    with pytest.raises(ValueError, match=f"entity {second} shares its Body with entity {first}"):
        step()
    esper.remove_component(second, Body)
    step()
    assert_sound(physics)


@pytest.mark.parametrize("kind", [Transform, Body, Shape])
def test_a_component_that_was_never_initialised_is_refused(kind):
    start()
    spawn(SHAPE, 0, -50)
    step()
    entity = spawn(SHAPE, 0, 0, Body(), kind.__new__(kind))
    with pytest.raises(TypeError, match=f"entity {entity}'s {kind.__name__} was never initialised"):
        step()


def test_a_finaliser_may_change_the_entities_of_a_sync():
    physics = start()
    living, rng = [spawn(SHAPE, 9 * n, 0, Body()) for n in range(400)], random.Random(1)

    def meddle(phase, _):
        if phase == "start" and physics._store._syncing and len(living) > 100:
            esper.delete_entity(living.pop(rng.randrange(len(living))), immediate=True)

    thresholds = gc.get_threshold()
    gc.set_threshold(5)
    gc.callbacks.append(meddle)
    try:
        physics.at_point((0, 0))
    finally:
        gc.callbacks.remove(meddle)
        gc.set_threshold(*thresholds)
    step()
    assert physics.bodies().entity.tolist() == living
    assert_sound(physics)
