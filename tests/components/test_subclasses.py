"""A game's subclasses copy, compare and pickle whole."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

from ecsphys import Body, Character, Contact, Health, TileMap, Transform

STORED = Path(__file__).with_name("format_2.pickle")


class Hearts(Health):
    def __init__(self, points, most=100):
        super().__init__(points)
        self.extra = most


class Place(Transform):
    __slots__ = ("__secret", "extra", "unset")

    def __init__(self, label):
        super().__init__(1, 2)
        self.extra, self.__secret = label, len(label)


class Hero(Character):
    def __init__(self, *, name):
        super().__init__(snap=3)
        self.extra, self.path = name, [0.0, 1.0]


class Cave(TileMap):
    def __init__(self, width):
        super().__init__([[1] * width], 16, layer=2)
        self.extra = width


class Rocket(Body):
    __slots__ = ("__dict__", "extra")


class Touch(Contact):
    pass


def samples():
    """`format_2.pickle` holds these."""
    rocket, touch = Rocket(3, mass=2), Touch()
    rocket.extra, rocket.fuel, touch.extra = 1, [2], 3
    return [Hearts(5, 250), Place("home"), Hero(name="Ann"), Cave(3), rocket, touch]


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, *(lambda c, p=p: pickle.loads(pickle.dumps(c, p)) for p in (0, 5))],
)
def test_copies_are_whole(duplicate):
    for original in samples():
        twin = duplicate(original)
        assert (twin, twin.extra, repr(twin)) == (original, original.extra, repr(original))
        twin.extra = "other"
        assert twin != original
    assert duplicate(Place("home"))._Place__secret == 4
    assert duplicate(Hearts(1, np.arange(3))) == Hearts(1, np.arange(3)) != Hearts(1, np.ones(3))


def test_subclasses_stored_in_format_2_still_open():
    assert pickle.loads(STORED.read_bytes()) == samples()


def test_every_component_writes_the_one_format():
    made = Body(), Health(1), TileMap([[1]], 1), Character(), *samples()
    assert {each.__getstate__()[0] for each in made} == {2}


def test_a_subclass_stored_in_format_1_gets_its_constructors_defaults():
    hearts, hero = Hearts.__new__(Hearts), Hero.__new__(Hero)
    hearts.__setstate__((1, {"points": 5.0}))
    hero.__setstate__((1, {"max_slope": 0.5, "step_height": 0.0, "snap": 1.0, "stance": {}}))
    assert (hearts, hero.snap) == (Hearts(5, 100), 1)
