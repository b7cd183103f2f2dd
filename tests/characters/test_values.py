"""The settings and the stance are checked, printed, copied, pickled and rolled back."""

import copy
import math
import pickle
from pathlib import Path

import esper
import pytest

from ecsphys import Body, Character, LimitError, Shape, Tile, TileMap
from tests.helpers import block, floor, picture, place

SAMPLE = Path(__file__).parents[1] / "components" / "format_2_characters.pickle"
SETTINGS = {"corner_correction": 4.0, "push_force": 0.0, "cling_speed": 300.0, "up": (3.0, 4.0)}


def samples():
    jumping = Character()
    jumping.jump(250)
    belts = Shape.box(8, 2, surface_speed=-5), TileMap([[Tile.FULL]], 16, surface_speed=7)
    return [*(Character(**{name: value}) for name, value in SETTINGS.items()), jumping, *belts]


def test_the_stored_sample_opens():
    made = samples()
    assert pickle.loads(SAMPLE.read_bytes()) == copy.deepcopy(made) == made
    assert Character() not in made


def test_they_print_and_can_be_set_and_unset():
    character = Character(**SETTINGS)
    assert repr(character).endswith(f"push_force=0.0, cling_speed=300.0, up={character.up!r})")
    assert {name: getattr(character, name) for name in SETTINGS} == SETTINGS
    for name in SETTINGS:
        setattr(character, name, getattr(Character(), name))
    assert character == Character() and repr(character).endswith("cling_speed=None, up=None)")
    assert repr(Shape.circle(1, surface_speed=2)) == "Shape.circle(1.0, surface_speed=2.0)"


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("corner_correction", -1, ValueError),
        ("corner_correction", None, TypeError),
        ("push_force", -1, ValueError),
        ("push_force", math.inf, ValueError),
        ("cling_speed", "fast", TypeError),
        ("cling_speed", 1e8, LimitError),
        ("up", (0, 0), ValueError),
        ("up", (math.nan, 1), ValueError),
        ("up", 1, TypeError),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(name, value, error):
    character = Character(**SETTINGS)
    with pytest.raises(error, match=f"Character.{name}"):
        setattr(character, name, value)
    with pytest.raises(error, match=f"Character.{name}"):
        character.__init__(**{name: value})
    assert character == Character(**SETTINGS)


@pytest.mark.parametrize("speed", [math.nan, 1e8, "9", None])
def test_bad_speeds_are_named(speed):
    with pytest.raises((TypeError, ValueError, LimitError), match="a jump's speed"):
        Character().jump(speed)
    with pytest.raises((TypeError, ValueError, LimitError), match="surface_speed"):
        Shape.circle(1, surface_speed=speed)


def test_a_jump_must_go_up():
    with pytest.raises(ValueError, match="a jump's speed must be more than 0, not -300"):
        Character().jump(-300)


def test_the_readings_of_a_plain_character_are_pickled(game):
    picture("..#\n###", surface_speed=100)
    character = game.add(45, 44)
    twin = pickle.loads(pickle.dumps(character))
    assert (twin.floor_tile, twin.floor_velocity, twin.wall_normal) == ((1, 0), (100, 0), (-1, 0))


def clinging(game):
    picture("PQ\nLJ", size=100, x=-100, y=-100)
    game.add(0, -86, cling_speed=200)
    game.play(0.6, 400)


def pushing(game):
    floor(friction=0.5)
    block(15, 45, 0, 30, Body(), friction=0.5)
    game.add(0, 12, push_force=5000)
    game.play(0.3, 100)


def about_to_jump(game):
    floor(surface_speed=80)
    game.add(0, 12).jump(400)


def drifting(game):
    about_to_jump(game)
    game.play(0.1)


@pytest.mark.parametrize("begin", [clinging, pushing, about_to_jump, drifting])
def test_it_goes_on_to_the_same_bits_from_a_snapshot_or_a_pickle(game, begin):
    begin(game)
    saved, pickled = game.physics.snapshot(), pickle.dumps(game.character)
    expected = game.play(1)
    game.physics.restore(saved)
    assert game.play(1) == expected
    game.physics.restore(saved)
    esper.add_component(game.entity, pickle.loads(pickled))
    assert game.play(1) == expected and place(game.entity) != expected[0]
