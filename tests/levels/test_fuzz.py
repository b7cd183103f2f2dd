"""Whatever is done to a file, it loads or raises `LevelError` and leaves nothing behind."""

import json
import os
import re
import shutil

import esper
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys.levels import LevelError, load_ldtk, load_tiled
from tests.levels.maps import PROBES, SAMPLES

pytestmark = pytest.mark.filterwarnings("error")
FUZZ = settings(
    derandomize=True, deadline=None, max_examples=int(os.environ.get("FUZZ_EXAMPLES", "300"))
)

# A file to damage, and the map that reads it.
TARGETS = [
    *((path.name, path.name) for path in sorted(PROBES.glob("*.tm[xj]"))),
    *[("cave.tmx", "cave.tmx"), ("cave.tsx", "cave.tmx"), ("castle.ldtk", "castle.ldtk")] * 8,
    *[("L.tsj", "template_flipped.tmj"), ("off.tsx", "tile_object_offset.tmx")] * 3,
    ("tile.tj", "template_in_group.tmj"),
    ("tile.tx", "template_in_group.tmx"),
    ("poly.tx", "template_polygon.tmx"),
    ("grid.tsx", "rendersize_grid.tmx"),
]
IN_JSON = [target for target in TARGETS if target[0].endswith(("j", "ldtk"))]
IN_XML = [target for target in TARGETS if target not in IN_JSON]
NUMBERS = [0, 1, -1, 7, 0.5, -32, 1e-7, 1e-320, 10**9, -(10**9), 2**32 - 1, 10**400, float("nan")]
WORDS = ["", "x", ".", "\ud800", "true", "class", "list", "base64", "group", "Point", "tile.tx"]
ODD = [*NUMBERS, *WORDS, None, True, [], {}, [1], [[]], [{}], {"x": 1}, [None, None]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    for source in (PROBES, SAMPLES):
        shutil.copytree(source, folder, dirs_exist_ok=True)
    return folder


def check(folder, target, damaged):
    file, path = folder / target[0], folder / target[1]
    original = file.read_bytes()
    file.write_bytes(damaged)
    try:
        if path.suffix == ".ldtk":
            level = load_ldtk(path, layer="Collisions", entities={"Gem": {}}, in_world=True)
        else:
            level = load_tiled(path)
    except LevelError as error:
        assert str(error).startswith(str(path))
        assert not list(esper.get_entities())
    else:
        assert sorted(esper.get_entities()) == level.entities
    finally:
        file.write_bytes(original)
        esper.clear_database()


def places(node):
    """Every (container, key) in a JSON document, with only the first few of a list of cells."""
    if isinstance(node, (dict, list)):
        for key in node if isinstance(node, dict) else range(min(len(node), 4)):
            yield node, key
            yield from places(node[key])


@FUZZ
@given(st.sampled_from(IN_JSON), st.randoms(use_true_random=True))
def test_odd_json_values(folder, target, random):
    document = json.loads((folder / target[0]).read_bytes())
    for container, key in random.sample(list(places(document)), random.randint(1, 3)):
        container[key] = random.choice(random.choice([NUMBERS, ODD]))
    check(folder, target, json.dumps(document).encode())


@FUZZ
@given(st.sampled_from(IN_XML), st.randoms(use_true_random=True))
def test_odd_xml_values_and_tags(folder, target, random):
    text = (folder / target[0]).read_text(encoding="utf-8")
    for _ in range(random.randint(1, 3)):
        value = random.choice(list(re.finditer(r'="([^"]*)"', text)))
        odd = random.choice(random.choice([NUMBERS, WORDS]))
        text = f"{text[: value.start(1)]}{odd}{text[value.end(1) :]}"
    if random.random() < 0.4:
        names = [*re.findall(r"(?<=[< ])\w+", text), "chunk", "item", "text", "property", "tiles"]
        text = re.sub(rf"\b{random.choice(names)}\b", random.choice(names), text)
    check(folder, target, text.encode(errors="surrogatepass"))


@FUZZ
@given(st.sampled_from(TARGETS), st.randoms(use_true_random=True), st.binary(max_size=3))
def test_damaged_bytes(folder, target, random, noise):
    data = (folder / target[0]).read_bytes()
    start = random.randrange(len(data))
    end = start + random.choice([0, 1, 4, 40, len(data)])
    check(folder, target, data[:start] + noise + data[end:])
