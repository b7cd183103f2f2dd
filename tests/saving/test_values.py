"""A game's own values, through snapshots, saves and checksums."""

import collections
import dataclasses
import fractions
import functools
import io
import os
import subprocess
import sys
from pathlib import Path

import esper
import numpy as np
import pytest

from ecsphys import Body, Disabled, Health, Shape, Transform, load_tiled
from ecsphys.saving import container
from tests.helpers import get, spawn, start, step
from tests.saving import sample, zoo
from tests.saving.files import saved
from tests.saving.game import SAMPLES, Game, build
from tests.saving.zoo import Bag, described

CHANGES = {
    "a list": lambda v: v["atoms"].append(1),
    "a set": lambda v: v["containers"][1].discard("x"),
    "a bytearray": lambda v: v["containers"][3].extend(b"c"),
    "a dict": lambda v: v["keys"].pop(None),
    "a deque": lambda v: v["collections"][0].rotate(),
    "a list in a deque": lambda v: v["collections"][0][1].clear(),
    "an order": lambda v: v["collections"][1].move_to_end("b"),
    "a defaultdict": lambda v: v["collections"][2]["new"],
    "a counter": lambda v: v["collections"][3].update("z"),
    "a namespace": lambda v: delattr(v["collections"][4], "a"),
    "an array": lambda v: v["arrays"][1].fill(9),
    "a strided array": lambda v: v["arrays"][2].fill(9),
    "an array's object": lambda v: v["arrays"][5][1].append(2),
    "a Random": lambda v: v["dice"][0].random(),
    "a Generator": lambda v: v["dice"][1].random(),
    "a slot": lambda v: setattr(v["objects"][0], "gold", 8),
    "an unset slot": lambda v: setattr(v["objects"][1], "unset", 1),
    "a property": lambda v: setattr(v["objects"][2], "level", 9),
    "a new attribute": lambda v: setattr(v["objects"][3], "new", 1),
    "a cycle": lambda v: setattr(next(iter(v["objects"][4].doors)), "name", "attic"),
    "a subclass of ours": lambda v: v["objects"][5].friends.clear(),
    "a Health": lambda v: setattr(v["objects"][5], "points", 1),
    "a loose Body": lambda v: setattr(v["ours"][5], "vx", 1),
    "a class with its own pickling": lambda v: setattr(v["listed"][0], "text", "x"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_shows_in_the_checksum_and_a_restore_undoes_it_in_place(change):
    physics, bag = start(), get(zoo.populate(), Bag)
    held = [each for name, listed in bag.items.items() if name != "keys" for each in listed]
    snapshot, before, checksum = physics.snapshot(), described(bag), physics.checksum()
    for _ in range(2):
        CHANGES[change](bag.items)
        assert described(bag) != before and physics.checksum() != checksum
        assert snapshot.checksum() == checksum
        physics.restore(snapshot)
        assert (described(bag), physics.checksum()) == (before, checksum)
    now = [each for name, listed in bag.items.items() if name != "keys" for each in listed]
    assert list(map(id, now)) == list(map(id, held))


@pytest.mark.parametrize("version", [None, *range(1, container.VERSION + 1)])
def test_every_kind_of_value_comes_back_from_a_save(version):
    physics, entity = start(), zoo.populate()
    before, checksum = described(esper.components_for_entity(entity)), physics.checksum()
    file = io.BytesIO(saved(physics, types=zoo.LISTED))
    physics.load(file if version is None else sample.path_of(version, "_values"), types=zoo.LISTED)
    assert described(esper.components_for_entity(entity)) == before
    assert physics.checksum() == checksum


def test_a_save_names_no_private_class_and_none_of_numpys():
    physics = start()
    zoo.populate()
    esper.create_entity(load_tiled(SAMPLES / "cave.tmx"))
    fields = container.read(io.BytesIO(saved(physics, types=zoo.LISTED))).fields
    names = {name for _, name, *_ in fields["layouts"] if name}
    assert {"ecsphys:Level", "ecsphys:Tint"} <= names
    assert not [name for name in names if name.startswith(("numpy", "ecsphys.")) or ":_" in name]


def test_a_linked_list_of_any_length_rolls_back_hashes_and_saves():
    physics, head = start(), None
    for _ in range(5000):
        head = Bag(head)
    esper.create_entity(head)
    snapshot, checksum = physics.snapshot(), physics.checksum()
    head.items.items = None
    physics.restore(snapshot)
    physics.load(io.BytesIO(saved(physics)))
    assert physics.checksum() == checksum


class Noisy:
    def __del__(self):
        pass


def local():
    class Local:
        pass

    return Local()


def nested(depth):
    return functools.reduce(lambda inner, _: (inner,), range(depth), ())


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (lambda: local, "can't hold a function"),
        (lambda: [].append, "can't hold a function"),
        (lambda: zoo.Room("a").__eq__, "can't hold a function"),
        (lambda: subprocess.Popen, "not one of the game's classes"),
        (Noisy, "has a __del__"),
        (local, "defined inside a function"),
        (zoo.Packed, "has a __setstate__"),
        (lambda: {nested(200)}, "nested over 100 deep"),
        (lambda: np.random.Generator(np.random.MT19937()), "default_rng"),
        (lambda: collections.defaultdict(zoo.Purse), "factory"),
    ],
)
def test_save_refuses_by_entity_and_field_what_load_would(value, words):
    physics = start()
    esper.create_entity(), esper.create_entity(Bag(zoo.Purse(value())))
    with pytest.raises(TypeError, match=rf"entity 2's Bag\.items\.gold .*{words}.*without=\[Bag\]"):
        saved(physics)


def test_the_checksum_is_the_same_in_every_process():
    program = (
        "from tests.saving import zoo; from tests.saving.game import *; import sys;"
        "game = Game(build(sys.argv[1])); game.play(0, 40); zoo.populate();"
        "print(game.physics.checksum())"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program, "loose"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1"},
    )
    game = Game(build())
    game.play(0, 40)
    zoo.populate()
    assert int(printed) == game.physics.checksum()


@pytest.mark.parametrize(
    "change",
    [
        lambda physics: setattr(get(5, Transform), "x", np.nextafter(get(5, Transform).x, 0)),
        lambda physics: get(5, Body).apply_torque(1),
        lambda physics: setattr(get(1, Health), "points", 0.5),
        lambda physics: esper.add_component(5, get(5, Shape).replace(bounce=0.1)),
        lambda physics: esper.add_component(5, Disabled()),
        lambda physics: esper.delete_entity(esper.create_entity(), immediate=True),
        lambda physics: physics.configure(iterations=9),
    ],
)
def test_any_change_to_the_engines_state_changes_the_checksum(change):
    Game(physics := build()).play(0, 20)
    before = physics.checksum()
    change(physics)
    assert physics.checksum() != before


@dataclasses.dataclass
class Route:
    stops: tuple

    @functools.cached_property
    def length(self):
        return len(self.stops)


def test_the_checksum_ignores_what_is_shared_or_cached():
    checksums = set()
    for shares in (False, True):
        esper.switch_world(f"shares {shares}")
        physics, stop = start(), (1, 2)
        route = Route((stop, stop if shares else (*stop,)))
        spawn(Shape.circle(1), 0, 0, route)
        assert not shares or route.length == 2
        step()
        checksums.add(physics.checksum())
    assert len(checksums) == 1


class Walking:
    pass


class Jumping:
    pass


class Shelf(collections.UserDict):
    pass


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (Walking, lambda bag: setattr(bag.items, "__class__", Jumping)),
        (Shelf, lambda bag: bag.items.update(a=1)),
        (lambda: np.random.RandomState(1), lambda bag: bag.items.rand()),
        (lambda: fractions.Fraction(1, 3), lambda bag: setattr(bag, "items", bag.items * 2)),
    ],
)
def test_rarer_values_are_hashed_and_rolled_back_too(make, change):
    physics = start()
    esper.create_entity(bag := Bag(make()))
    snapshot, before = physics.snapshot(), physics.checksum()
    change(bag)
    assert physics.checksum() != before == snapshot.checksum()
    physics.restore(snapshot)
    assert physics.checksum() == before
