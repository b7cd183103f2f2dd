"""A file with a good checksum may still hold anything."""

import io
import math
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import esper
import pytest

from ecsphys.saving import container
from tests.helpers import start
from tests.saving import bombs, fuzz, sample
from tests.saving.files import edited, saved
from tests.saving.game import Game, build

calls = []


def called(*arguments):
    calls.append(arguments)


class Eager:
    def __init__(self, *arguments):
        calls.append("made")

    def __iter__(self):
        calls.append("iterated")

    @property
    def level(self):
        return 0

    @level.setter
    def level(self, value):
        calls.append("set")


class Setter:
    def __setstate__(self, state):
        calls.append("set")


class Doomed:
    def __del__(self):
        calls.append("deleted")


HERE = __name__
NAMES = [
    *(f"{HERE}:{name}" for name in ("called", "Setter", "Doomed", "os.system", "Eager.__init__")),
    *("os:system", "builtins:eval", "subprocess:Popen", "builtins:type", "this:s"),
    *("ecsphys.store.store:Store", "ecsphys:Physics", "ecsphys:install", "numpy:memmap"),
]


def refused(data):
    physics = start()
    esper.create_entity("kept")
    before = physics.checksum()
    with pytest.raises(ValueError, match="can't be loaded") as raised:
        physics.load(io.BytesIO(data))
    assert (calls, physics.checksum(), "this" in sys.modules) == ([], before, False)
    return str(raised.value)


@pytest.mark.parametrize("form", ["object", "rebuilt", "class", "stored"])
@pytest.mark.parametrize("name", NAMES)
def test_format_2_runs_and_imports_nothing_that_it_names(name, form):
    if (name, form) != (f"{HERE}:Setter", "class"):
        refused(bombs.format_2([[form, name, [], []]], [[0, True, None, 1, "", ""]]))


def pickled_call(name, arguments=b")"):
    texts = (b"\x8c" + bytes([len(each)]) + each.encode() for each in name.split(":"))
    return b"".join(texts) + b"\x93" + arguments + b"R"


@pytest.mark.parametrize("name", [*NAMES, f"{HERE}:Eager", "builtins:getattr"])
def test_format_1_runs_and_imports_nothing_that_it_names(name):
    refused(bombs.format_1(pickled_call(name, b"\x8c\x04true\x85")))


def test_a_bare_pickle_of_a_call_is_refused_by_name():
    class Attack:
        def __reduce__(self):
            return called, ()

    fields = container.read(sample.path_of(1)).fields
    data = container.packed(container.Contents(1, fields, pickle.dumps(Attack(), 5)))
    assert "called is not a class" in refused(data)


def test_an_object_is_made_without_its_constructor_or_its_properties():
    start().load(io.BytesIO(bombs.format_2([["object", f"{HERE}:Eager", ["level"], []]], [[0, 5]])))
    assert (type(esper.component_for_entity(1, list)), calls) == (Eager, [])


def test_our_own_code_is_never_handed_a_games_object():
    layouts = [["stored", "ecsphys:Config", ["gravity"], []], ["object", f"{HERE}:Eager", [], []]]
    assert "only plain data" in refused(bombs.format_2(layouts, [[0, [1]], [1]]))


def test_a_field_cannot_hide_a_method():
    layouts = [["object", f"{HERE}:Eager", ["__iter__"], []]]
    assert "hides its method" in refused(bombs.format_2(layouts, [[0, 1]]))


def test_a_random_is_whole_whatever_fields_it_is_given():
    layouts = [["random", "random:Random", ["other"], []], bombs.TUPLE]
    values = [[0, 1, [1]], [1, 3, [2], None], [1, *random.Random(4).getstate()[1]]]
    start().load(io.BytesIO(bombs.format_2(layouts, values)))
    assert esper.component_for_entity(1, list).gauss() == random.Random(4).gauss()


def first(fields, name):
    """The layout and the first value of a class."""
    place = next(n for n, layout in enumerate(fields["layouts"]) if layout[1] == name)
    return fields["layouts"][place][2], next(each for each in fields["values"] if each[0] == place)


def set_field(name, field, value):
    def edit(fields):
        names, entry = first(fields, name)
        entry[1 + names.index(field)] = value

    return edit


def set_inside(name, field, place, value):
    def edit(fields):
        names, entry = first(fields, name)
        fields["values"][entry[1 + names.index(field)][0]][place] = value

    return edit


def share_a_body(fields):
    one, other = fields["entities"][:2]
    other[other.index("ecsphys:Body") + 1] = one[one.index("ecsphys:Body") + 1]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (set_field("ecsphys:Transform", "x", math.nan), "Transform.x must be a finite"),
        (set_field("ecsphys:Body", "mass", 0), "Body.mass must be more than 0"),
        (set_field("ecsphys:Body", "rotates", True), "Character, which stays upright"),
        (set_field("ecsphys:TileMap", "columns", 5), "cannot reshape"),
        (set_inside("ecsphys:Shape", "sizes", 1, -6), "radius must be more than 0"),
        (set_inside("ecsphys:Character", "stance", -1, math.inf), "jump_speed must be a finite"),
        (set_inside("ecsphys:RevoluteJoint", "running", 1, "kind"), "unknown field 'kind'"),
        (share_a_body, "entity 2 shares its Body with entity 1"),
        (lambda f: f["entities"].append(f["entities"][0]), "entity 1 twice"),
        (lambda f: f.update(next_id=3), "next id is 3"),
        (lambda f: f.update(last_dt=-1), "last_dt must be more than 0"),
        (lambda f: f["contacts"]["columns"]["other"].reverse(), "out of order"),
        (lambda f: f["contacts"]["columns"]["normal.x"].__setitem__(0, 9), "normal.x has 9"),
        (lambda f: f["contacts"]["columns"]["depth"].pop(), "depth is not a list of"),
        (lambda f: f["events"].append(["quit"]), "'quit'"),
    ],
)
def test_every_number_is_checked_as_a_games_would_be(edit, words):
    Game(physics := build()).play(0, 10)
    data = edited(saved(physics), edit)
    esper.switch_world("another")
    assert words in refused(data)


@pytest.mark.slow
@pytest.mark.parametrize("name", bombs.BOMBS)
def test_a_bomb_is_refused_within_a_cap_on_memory(name):
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.saving.bombs", name],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        text=True,
    )
    assert bombs.BOMBS[name][1] in printed


@pytest.mark.parametrize("name", fuzz.SAMPLES)
def test_a_damaged_save_is_refused_or_plays_on(name):
    outcomes = [fuzz.trial(name, seed) for seed in range(120)]
    assert {"refused", "played"} <= set(outcomes)
