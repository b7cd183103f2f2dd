"""The comparison of public names catches what breaks old code, and allows what doesn't."""

import enum
import json
from collections import namedtuple
from typing import TypedDict, Unpack

import pytest

from .breaks import breaks
from .surface import describe_class, describe_function


def compared(old, new):
    describe = describe_class if isinstance(old, type) else describe_function
    return "\n".join(breaks(json.loads(json.dumps({"it": describe(old)})), {"it": describe(new)}))


def thing(*bases, **members):
    return type("Thing", bases, {"__module__": __name__} | members)


def with_options(*names):
    options = TypedDict("options", dict.fromkeys(names, int), total=False)

    def function(**given: Unpack[options]): ...

    return function


def cast(start, end=1, *, mask=2): ...


READ_ONLY, WRITABLE = property(print), property(print, print)
PAIR = namedtuple("Pair", "x y")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (cast, lambda start, end=1: 0, "mask is gone"),
        (cast, lambda origin, end=1, *, mask=2: 0, "start is gone"),
        (lambda a, b: 0, lambda b, a: 0, "a has moved"),
        (cast, lambda start, reach=0, end=1, *, mask=2: 0, "end has moved"),
        (cast, lambda start, *, end=1, mask=2: 0, "end has moved"),
        (cast, lambda start, /, end=1, *, mask=2: 0, "start is gone"),
        (cast, lambda start, end=1, *, mask=3: 0, "default of mask was 2, and is 3"),
        (cast, lambda start, end=True, *, mask=2: 0, "default of end"),
        (cast, lambda start, end, *, mask=2: 0, "end is now required"),
        (cast, lambda start, end=1, *, mask=2, layer: 0, "layer is required"),
        (lambda **options: 0, lambda: 0, "any number of options"),
        (lambda *shapes: 0, lambda name="", *shapes: 0, "the first of shapes"),
        (with_options("layer", "mask"), with_options("layer"), "mask is gone"),
        (thing(x=WRITABLE), thing(), "x: is gone"),
        (thing(x=WRITABLE), thing(y=WRITABLE), "x: is gone"),
        (thing(x=WRITABLE), thing(x=READ_ONLY), "x: is no longer"),
        (thing(x=READ_ONLY), thing(x=lambda self: 0), "x: is no longer"),
        (thing(x=lambda self: 0), thing(x=READ_ONLY), "x: has lost"),
        (thing(x=staticmethod(lambda: 0)), thing(x=lambda self: 0), "x: has lost"),
        (thing(__len__=lambda self: 0), thing(), "__len__: is gone"),
        (thing(__init__=lambda self, x=0: None), thing(__init__=lambda self, x=1: None), "of x"),
        (thing(__match_args__=("x", "y")), thing(__match_args__=("y", "x")), "match_args"),
        (thing(LEGEND={"#": 1}), thing(LEGEND={"#": 2}), "# has changed"),
        (thing(ValueError), thing(RuntimeError), "ValueError is gone"),
        (enum.IntEnum("Tile", "A B"), enum.IntEnum("Tile", "B A"), "A: value was 1, and is 2"),
        (PAIR, namedtuple("Pair", "y x"), "fields was"),
        (PAIR, namedtuple("Pair", "x y z", defaults=[0]), "fields was"),
    ],
)
def test_a_break_is_caught(old, new, complaint):
    assert compared(old, old) == ""
    assert complaint in compared(old, new)


def test_a_removed_name_is_caught():
    assert breaks({"cast": describe_function(cast)}, {}) == ["cast: is gone"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (cast, lambda start, end=1, reach=0, *, layer=1, mask=2: 0),
        (cast, lambda start=0, end=1.0, mask=2, **options: 0),
        (lambda a, /: 0, lambda b: 0),
        (with_options("layer"), with_options("layer", "mask")),
        (thing(x=READ_ONLY), thing(x=WRITABLE, y=READ_ONLY)),
        (thing(x=READ_ONLY, _private=1), thing(thing(x=READ_ONLY))),
        (thing(__match_args__=("x",)), thing(__match_args__=("x", "y"))),
        (thing(LEGEND={"#": 1}), thing(LEGEND={"#": 1, "-": 2})),
        (thing(Exception), thing(ValueError)),
        (enum.IntEnum("Tile", "A B"), enum.IntEnum("Tile", "A B C")),
    ],
)
def test_an_addition_is_allowed(old, new):
    assert compared(old, new) == ""
