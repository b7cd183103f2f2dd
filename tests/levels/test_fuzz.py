"""Whatever is done to a file, it loads or raises `LevelError` and leaves nothing behind."""

import json
import os
import re
import shutil
from random import Random

import esper
import pytest

from ecsphys.levels import LevelError, load_ldtk, load_tiled
from tests.levels.maps import PROBES, SAMPLES

pytestmark = pytest.mark.filterwarnings("error")
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "300"))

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


def odd_json_values(data, random):
    document = json.loads(data)
    for container, key in random.sample(list(places(document)), random.randint(1, 3)):
        container[key] = random.choice(random.choice([NUMBERS, ODD]))
    return json.dumps(document).encode()


def odd_xml_values_and_tags(data, random):
    text = data.decode()
    for _ in range(random.randint(1, 3)):
        value = random.choice(list(re.finditer(r'="([^"]*)"', text)))
        odd = random.choice(random.choice([NUMBERS, WORDS]))
        text = f"{text[: value.start(1)]}{odd}{text[value.end(1) :]}"
    if random.random() < 0.4:
        names = [*re.findall(r"(?<=[< ])\w+", text), "chunk", "item", "text", "property", "tiles"]
        text = re.sub(rf"\b{random.choice(names)}\b", random.choice(names), text)
    return text.encode(errors="surrogatepass")


def damaged_bytes(data, random):
    start = random.randrange(len(data))
    end = start + random.choice([0, 1, 4, 40, len(data)])
    return data[:start] + random.randbytes(random.randint(0, 3)) + data[end:]


@pytest.mark.parametrize(
    ("damage", "targets"),
    [(odd_json_values, IN_JSON), (odd_xml_values_and_tags, IN_XML), (damaged_bytes, TARGETS)],
    ids=["json", "xml", "bytes"],
)
def test_damaged_files(folder, damage, targets):
    """Each seed is one case, the same on every run, and the targets take turns."""
    for seed in range(EXAMPLES):
        target = targets[seed % len(targets)]
        try:
            check(folder, target, damage((folder / target[0]).read_bytes(), Random(seed)))
        except Exception as error:
            error.add_note(f"seed {seed}, which damages {target[0]}")
            raise
