"""A save outlives updates of the game."""

import io
import pickle
import sys
import textwrap
import types

import esper
import pytest

from ecsphys.saving import container
from tests.helpers import start
from tests.saving import sample
from tests.saving.files import saved

PRELUDE = "import enum\nfrom dataclasses import *\nfrom typing import NamedTuple\n"
KINDS = {
    "dataclass": "@dataclass\nclass Purse:",
    "slots": "@dataclass(frozen=True, slots=True)\nclass Purse:",
    "named tuple": "class Purse(NamedTuple):",
}


@pytest.fixture
def release(monkeypatch):
    """Replaces the module `game`, and gives it."""

    def replace(source):
        monkeypatch.setitem(sys.modules, "game", game := types.ModuleType("game"))
        exec(PRELUDE + textwrap.dedent(source), vars(game))
        return game

    return replace


def purse(kind, *fields):
    return "\n    ".join([KINDS[kind], *fields])


def stored(value, version=2):
    if version == 2:
        physics = start()
        esper.create_entity([value])
        return saved(physics)
    fields = container.read(sample.path_of(1, "_values")).fields
    return container.packed(container.Contents(1, fields, pickle.dumps({1: {list: [value]}}, 5)))


def loaded(data, **options):
    start().load(io.BytesIO(data), **options)
    return esper.component_for_entity(1, list)[0]


@pytest.mark.parametrize("kind", KINDS)
def test_fields_go_by_name_and_a_new_one_takes_its_default(release, kind):
    data = stored(release(purse(kind, "keys: int", "gold: int")).Purse(1, 700))
    game = release(purse(kind, "gold: int", "gems: int = 5", "keys: int = 0"))
    assert loaded(data) == game.Purse(gold=700, gems=5, keys=1)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (["gems: int", "gold: int"], "gained the field 'gems'"),
        (["gems: int = 0"], "lost .* 'gold'"),
    ],
)
def test_a_field_with_no_default_or_no_place_is_named(release, kind, fields, words):
    data = stored(release(purse(kind, "gold: int")).Purse(700))
    release(purse(kind, *fields))
    with pytest.raises(ValueError, match=rf"game\.Purse has {words}"):
        loaded(data)


@pytest.mark.parametrize("version", [1, 2])
def test_each_instance_gets_its_own_default_and_keeps_what_it_added(release, version):
    game = release(purse("dataclass", "gold: int"))
    (first := game.Purse(1)).note = "mine"
    data = stored((first, game.Purse(2)), version)
    release(purse("dataclass", "gold: int", "items: list = field(default_factory=list)"))
    first, second = loaded(data)
    assert (first.note, first.items, first.items is second.items) == ("mine", [], False)


@pytest.mark.parametrize("kind", ["slots", "named tuple"])
def test_format_1_never_guesses_at_fields_that_it_does_not_name(release, kind):
    old = release(purse(kind, "keys: int", "gold: int")).Purse
    data = stored(old(1, 700), 1)
    release(purse(kind, "keys: int", "gems: int = 0", "gold: int = 0"))
    with pytest.raises(ValueError, match=r"had 2 fields and now has 3.*types="):
        loaded(data)
    assert loaded(data, types={"game.Purse": old}) == old(1, 700)


PLAIN = "class Purse:\n    def __init__(self, gold, gems=3):\n        "


def test_a_plain_class_takes_its_defaults_from_its_constructor(release):
    data = stored(release(PLAIN + "self.gold = gold").Purse(700))
    release(PLAIN + "self.gold = gold; self.gems = gems; self.keys = []; self.rank = 'low'")
    assert vars(loaded(data)) == {"gold": 700, "gems": 3, "keys": [], "rank": "low"}
    release(PLAIN + "self.gold = gold; self.worth = gold * gems")
    with pytest.raises(ValueError, match="gained the field 'worth'"):
        loaded(data)
    release(PLAIN + "self.gems = gems")
    with pytest.raises(ValueError, match="lost its field 'gold'"):
        loaded(data)


def test_a_field_that_was_never_set_stays_unset(release):
    game = release(PLAIN + "if gold: self.gold = gold + 1")
    assert vars(loaded(stored(game.Purse(0)))) == {}


@pytest.mark.parametrize("version", [1, 2])
def test_a_renamed_class_is_found_through_types(release, version):
    data = stored(release(purse("dataclass", "gold: int")).Purse(700), version)
    game = release("@dataclass\nclass Wallet:\n    gold: int")
    with pytest.raises(
        ValueError, match=r'game\.Purse is not in any module.*types=\{"game\.Purse"'
    ):
        loaded(data)
    assert loaded(data, types={"game.Purse": game.Wallet}) == game.Wallet(700)


def test_a_listed_setstate_can_convert_the_old_fields(release):
    data = stored(release(purse("dataclass", "gold: int")).Purse(700))
    convert = "def __setstate__(self, state): self.coins = state['gold'] * 10"
    game = release(purse("dataclass", "coins: int", convert))
    assert loaded(data, types=[game.Purse]) == game.Purse(7000)


@pytest.mark.parametrize("base", ["Enum", "Flag"])
def test_an_enum_goes_by_name(release, base):
    def loot(names):
        return release(f"Loot = enum.{base}('Loot', '{names}', module='game')").Loot

    data = stored(loot("KEY GOLD").GOLD)
    new = loot("KEY GEM GOLD")
    assert loaded(data) is new.GOLD
    loot("KEY GEM")
    with pytest.raises(ValueError, match="lost its member 'GOLD'"):
        loaded(data)


def test_a_subclass_of_a_component_gains_a_field_too(release):
    hero = "import ecsphys\nclass Hero(ecsphys.Health):\n    def __init__(self):\n        "
    data = stored(release(hero + "super().__init__(5); self.lives = 3").Hero())
    release(hero + "super().__init__(9); self.lives = 1; self.keys = []")
    found = loaded(data)
    assert (found.points, vars(found)) == (5, {"lives": 3, "keys": []})


@pytest.mark.parametrize(
    "source",
    [
        "self.gold = gold\n        if gems is None: gems = []\n        self.new = gems",
        "self.gold = gold; self.new = []; self.new.append(1)",
        "self.gold = gold\n        if gold: self.new = 1",
        "self.gold = gold; self.new = 1; self.reset()\n    def reset(self): self.new = 2",
        "self.gold = gold; self.new = gems\n"
        "class Purse(Purse):\n    def __init__(self): super().__init__(0, 9)",
    ],
)
def test_a_new_field_whose_value_is_in_doubt_is_named_and_not_guessed(release, source):
    data = stored(release(PLAIN + "self.gold = gold").Purse(700))
    release(PLAIN + source)
    with pytest.raises(ValueError, match="gained the field 'new'"):
        loaded(data)


def test_a_field_that_a_constructor_sets_through_another_method_has_its_default(release):
    data = stored(release(purse("dataclass", "gold: int")).Purse(700))
    release(purse("dataclass", "gold: int", "def __post_init__(self): self.visited = []"))
    assert vars(loaded(data)) == {"gold": 700, "visited": []}


@pytest.mark.parametrize("version", [1, 2])
def test_classes_that_have_not_changed_load_as_they_were(release, version):
    game = release("""
        from typing import Generic, TypeVar
        class Enemy:
            def __init__(self, boss):
                if boss:
                    self.phase = 2
                    self.enrage()
            def enrage(self):
                self.rage = 1
        @dataclass(frozen=True)
        class Stats:
            power: int
        class Weapon(enum.Enum):
            BOW, AXE = Stats(1), Stats(2)
        @dataclass
        class Slot(Generic[TypeVar("T")]):
            item: object
            later: int = field(init=False)
    """)
    enemy, slot = loaded(stored((game.Enemy(False), game.Slot[int](game.Weapon.AXE)), version))
    assert (vars(enemy), vars(slot)) == ({}, {"item": game.Weapon.AXE})
