"""Each argument of the loaders is checked, and its error names it."""

import subprocess
import sys

import esper
import numpy as np
import pytest

from ecsphys import LevelError, Tile, load_ldtk, load_tiled
from tests.levels.geometry import solid
from tests.levels.maps import SAMPLES

CAVE, CASTLE = SAMPLES / "cave.tmx", SAMPLES / "castle.ldtk"


def tiled(**keywords):
    return load_tiled(**{"path": CAVE, **keywords})


def ldtk(**keywords):
    return load_ldtk(**{"path": CASTLE, "layer": "Collisions", **keywords})


def refused(load, keywords, message):
    with pytest.raises(LevelError, match=message):
        load(**keywords)
    assert not list(esper.get_entities())


@pytest.mark.parametrize("load", [tiled, ldtk])
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"path": None}, "path must be a str or a Path.*not None"),
        ({"path": b"cave.tmx"}, "path must be"),
        ({"collide": "false"}, "collide must be True or False, not 'false'"),
        ({"separate": None}, "separate must be True or False"),
        ({"sensor": "no"}, "sensor must be True or False"),
        ({"mask": "Walls"}, "mask must be a whole number"),
        ({"scale": True}, "scale must be a number, not True"),
        ({"scale": "2"}, "scale must be"),
        ({"scale": 10**400}, "scale must be"),
        ({"offset": "12"}, r"offset must be two numbers, \(x, y\), not '12'"),
        ({"offset": ("1", "2")}, "offset's x must be a number, not '1'"),
        ({"offset": {1, 2}}, "offset must be"),
        ({"offset": (True, 0)}, "offset's x must be a number, not True"),
        ({"offset": (0, float("nan"))}, "offset's y must be a finite number, not nan"),
        ({"offset": (2e9, 0)}, r"offset's x is 2e\+09, past the limit"),
    ],
)
def test_what_both_take(load, keywords, message):
    refused(load, keywords, message)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"layers": 2}, "layers must be a name, a list of names, or a dict"),
        ({"layers": ["Ground", None]}, "layers must be"),
        ({"layers": {1: {}}}, "each key of layers must be a name, not 1"),
        ({"layers": {"Ground": True}}, r"layers\['Ground'\] must be a dict of options"),
        ({"layers": {"Coins": {"separate": "no"}}}, r"layers\['Coins'\]: separate must be"),
        ({"layers": {"Coins": {"scale": 2}}}, r"layers\['Coins'\]: unknown option 'scale'"),
        ({"layer": ["Ground"]}, r"collision bits.* layers=\['Ground'\]"),
    ],
)
def test_tiled(keywords, message):
    refused(tiled, keywords, message)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"level": 1.5}, "level must be an identifier, an iid or a whole index, not 1.5"),
        ({"level": True}, "level must be"),
        ({"layer": 4}, "layer must be the name.*pass collision_layer=4"),
        ({"layer": ["Collisions"]}, "layer must be the name.*one at a time"),
        ({"collision_layer": "Walls"}, "option collision_layer takes.* layer='Walls'"),
        ({"collision_layer": 1.5}, "collision_layer must be a whole number"),
        ({"collision_layer": 1 << 64}, "collision_layer is .*only 64 layers"),
        ({"in_world": "false"}, "in_world must be True or False"),
        ({"values": 1.5}, "each of values must be an IntGrid value or its name, not 1.5"),
        ({"values": [[1]]}, "each of values must be"),
        ({"values": [-1]}, "each of values must be"),
        ({"values": {1: None}, "layer": None}, r"values\[1\] must be a Tile"),
        ({"values": {1: 99}}, r"values\[1\] must be a Tile, not 99"),
        ({"entities": ["Gem"]}, "entities must be a dict from identifier to options"),
        ({"entities": {"Gem": True}}, r"entities\['Gem'\] must be a dict of options"),
        ({"entities": {"Gem": {"layer": "Gems"}}}, r"entities\['Gem'\]: layer must be a whole"),
    ],
)
def test_ldtk(keywords, message):
    refused(ldtk, keywords, message)


@pytest.mark.parametrize("load", [tiled, ldtk])
@pytest.mark.parametrize(
    ("keywords", "is_wrong_kind"),
    [
        ({"scale": "2"}, True),
        ({"offset": 5}, True),
        ({"offset": (None, 0)}, True),
        ({"y_down": "yes"}, True),
        ({"scale": 0}, False),
        ({"scale": 2e9}, False),
        ({"offset": (2e9, 0)}, False),
    ],
)
def test_only_a_wrong_kind_of_value_is_also_a_type_error(load, keywords, is_wrong_kind):
    with pytest.raises(LevelError) as caught:
        load(**keywords)
    assert isinstance(caught.value, TypeError) == is_wrong_kind


def test_each_loader_lists_its_own_options():
    with pytest.raises(TypeError, match="unknown option 'layers'; choose from 'collision_layer', "):
        ldtk(layers="Collisions")
    with pytest.raises(
        TypeError, match=r"option 'collision_layer'; did you mean 'layer'\? Choose from 'layer', "
    ):
        tiled(collision_layer=2)


def test_numpy_values_and_iterators_are_arguments_too():
    level = ldtk(level=np.int64(0), values=np.array([1]), scale=np.float32(2), offset=np.ones(2))
    assert solid(level.entities).bounds == (1, 1, 193, 65)
    assert solid(ldtk(values={np.uint8(2): int(Tile.FULL)}).entities).area == 3 * 256
    assert tiled(layers=iter(["Ground"])).layers == tiled(layers={"Ground": None}).layers


def test_an_import_brings_no_optional_library():
    code = "import sys, ecsphys; print(*sorted(sys.modules))"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"arcade", "pyglet", "pygame", "zstandard", "numba"} & set(modules)
