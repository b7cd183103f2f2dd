"""A value of every kind that a game's components may hold. Stored saves name these classes."""

import collections
import dataclasses
import datetime
import enum
import fractions
import math
import pathlib
import random
import types
import typing

import esper
import numpy as np

import ecsphys
from ecsphys.drawing.colors import Tint


class Mood(enum.Enum):
    CALM, CROSS = (1, 2), (3, 4)


class Can(enum.IntFlag):
    RUN, JUMP, SWIM = 1, 2, 4


class Cell(typing.NamedTuple):
    column: int
    row: int = 0


@dataclasses.dataclass(frozen=True, slots=True)
class Key:
    name: str
    teeth: tuple = ()


@dataclasses.dataclass(slots=True)
class Purse:
    gold: int = 0


@dataclasses.dataclass
class Bag:
    items: dict


class Room:
    def __init__(self, name):
        self.name, self.doors = name, set()

    def __hash__(self):
        return hash(self.name)

    def __eq__(self, other):
        return self.name == other.name


class Slotted:
    __slots__ = ("__hidden", "unset")

    def __init__(self):
        self.__hidden = [1]


class Guarded:
    def __init__(self):
        self.level = 3

    @property
    def level(self):
        return self._level

    @level.setter
    def level(self, value):
        self._level = value + 1


class Inventory(list):
    class Pocket(dict):
        pass


class Gold(int):
    pass


class Packed:
    def __init__(self):
        self.text = "abc"

    def __getstate__(self):
        return self.text.upper()

    def __setstate__(self, state):
        self.text = state.lower()


class Hero(ecsphys.Health):
    pass


LISTED = (Packed, datetime.date, fractions.Fraction)


def values():
    hall, cellar, loop, inventory = Room("hall"), Room("cellar"), [], Inventory([1])
    hall.doors.add(cellar), cellar.doors.add(hall)
    loop.append((loop,))
    inventory.owner, hero, shared = Inventory.Pocket(a=1), Hero(5), [0]
    hero.friends = [hero]
    return {
        "atoms": [None, True, -7, 10**5000, -0.0, math.inf, "é\0\ud800", b"\0\xff", 1j, Gold(3)],
        "containers": [(1, (2,)), {3, "x"}, frozenset({Key("a")}), bytearray(b"ab"), range(2, 9)],
        "keys": {(1, 2): 1, Key("b", (1,)): 2, Mood.CALM: 3, None: 4, Cell(1): 5, Purse: 6},
        "collections": [
            collections.deque([1, [2]], maxlen=5),
            collections.OrderedDict(b=1, a=2),
            collections.defaultdict(list, a=[1]),
            collections.Counter("aab"),
            types.SimpleNamespace(a=[1]),
        ],
        "arrays": [
            np.arange(6, dtype=np.float32).reshape(2, 3),
            np.asfortranarray(np.arange(6, dtype=np.int16).reshape(2, 3)),
            np.arange(9, dtype=np.uint8)[::2],
            np.array(["a", "bc"]),
            np.array([(1, (2, 3))], [("a", "u1"), ("b", "f8", 2)]),
            np.array([None, [1]], object),
            np.zeros((0, 2), bool),
            np.array([5], "m8[s]"),
            np.float64(2.5),
            np.int8(3),
        ],
        "dice": [random.Random(1), np.random.default_rng(2)],
        "enums": [Mood.CROSS, Can.JUMP, Can.RUN | Can.SWIM, Can(0), ecsphys.Tile.FULL],
        "objects": [Purse(7), Slotted(), Guarded(), inventory, hall, hero, pathlib.Path("a/b.png")],
        "shared": [shared, shared, loop],
        "ours": [
            *(ecsphys.Vec2(1, 2), ecsphys.Motor(1, 2), ecsphys.Spring(3), Tint(1, 2, 3)),
            *(ecsphys.Config(gravity=(0, 1)), ecsphys.Body(3), ecsphys.Contact()),
            ecsphys.Shape.compound(ecsphys.Shape.box(1, 2), ecsphys.Shape.capsule(1, 5)),
        ],
        "listed": [Packed(), datetime.date(2020, 1, 2), fractions.Fraction(1, 3)],
    }


def populate():
    return esper.create_entity(Bag(values()), 5, "name", Mood.CALM)


def described(value, seen=None):
    """A plain, obvious account of a value, which shows what it shares."""
    seen = {} if seen is None else seen
    if isinstance(value, np.ndarray | np.generic):
        return str(value.dtype), value.shape, repr(value.tolist())
    if isinstance(value, random.Random | np.random.Generator):
        return value.getstate() if isinstance(value, random.Random) else value.bit_generator.state
    if isinstance(value, int) and not isinstance(value, enum.Enum):
        return type(value), hex(value)
    if isinstance(value, list | dict | Room | Hero):
        if id(value) in seen:
            return "again", seen[id(value)]
        seen[id(value)] = len(seen)
    parts = [type(value), getattr(value, "maxlen", 0), getattr(value, "default_factory", 0)]
    if isinstance(value, set | frozenset):
        return parts + sorted((described(each, seen) for each in value), key=repr)
    if isinstance(value, list | tuple | dict | collections.deque):
        parts += [described(v, seen) for v in (value.items() if isinstance(value, dict) else value)]
    elif isinstance(value, Slotted):
        parts += [value._Slotted__hidden[:], hasattr(value, "unset")]
    elif type(value).__repr__ is not object.__repr__ and not isinstance(value, Bag):
        parts.append(repr(value))
    if hasattr(value, "__dict__") and not isinstance(value, type | enum.Enum):
        parts += [(name, described(each, seen)) for name, each in sorted(vars(value).items())]
    return parts
