"""What Tiled and LDtk write, and open again, loads as they read it."""

import json
import math
import struct

import pytest
import shapely

from ecsphys import LevelError, load_ldtk, load_tiled
from tests.levels.geometry import solid
from tests.levels.maps import SAMPLES, object_layer, tile_layer, write_map, write_xml_map

SIZE = {"tilewidth": 32, "tileheight": 32}


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def typed(kind, value, **fields):
    return {"type": kind, "value": value, **fields}


def filled(level):
    """The columns of a map's one row that are solid."""
    whole = solid(level.entities)
    return [n for n in range(8) if shapely.contains_xy(whole, 32 * n + 16, 16)]


# Tilesets


@pytest.mark.parametrize("source", [":/automap-tiles.tsx", "qrc:/automap-tiles.tsx", "gone.tsx"])
def test_a_tileset_that_no_cell_uses_need_not_be_on_the_disk(tmp_path, source):
    tilesets = [{"firstgid": 1, "source": source}, {"firstgid": 6, **SIZE}]
    assert filled(load_tiled(write_map(tmp_path, tile_layer([[0, 6]]), tilesets=tilesets))) == [1]


def test_automapping_markers_are_not_solid(tmp_path):
    tilesets = [{"firstgid": 1, "source": ":/automap-tiles.tsx"}, {"firstgid": 6, **SIZE}]
    assert filled(load_tiled(write_map(tmp_path, tile_layer([[2, 6]]), tilesets=tilesets))) == [1]


@pytest.mark.parametrize(
    ("image", "columns"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 34, 105), [0, 1, 2]),
        (b"GIF89a", [0, 1, 2, 3]),
        (None, [0, 1, 2, 3]),
    ],
    ids=["measured", "another format", "missing"],
)
def test_a_sheet_that_has_grown_since_its_tileset_was_saved(tmp_path, image, columns):
    sheet = {"image": "sheet.png", "tilecount": 1, "margin": 1, "spacing": 2, **SIZE}
    save(tmp_path / "art/sheet.tsj", sheet)
    if image:
        (tmp_path / "art/sheet.png").write_bytes(image)
    tilesets = [{"firstgid": 1, "source": "art/sheet.tsj"}]
    level = load_tiled(write_map(tmp_path, tile_layer([[1, 2, 3, 4]]), tilesets=tilesets))
    assert filled(level) == columns


def test_a_tile_removed_from_its_collection_is_not_solid(tmp_path):
    tiles = [{"id": number, "image": "a.png"} for number in (0, 2)]
    layers = tile_layer([[1, 2, 3]]), object_layer({"gid": 2, "name": "ghost"})
    level = load_tiled(write_map(tmp_path, *layers, tilesets=[{"tiles": tiles, **SIZE}]))
    assert filled(level) == [0, 2]
    assert level.find("ghost")[0].entities == ()


def test_a_tile_takes_the_properties_of_its_group_of_shapes(tmp_path):
    shapes = {"properties": [typed("int", 1, name="a"), typed("int", 1, name="b")]}
    tiles = [{"id": 0, "objectgroup": shapes, "properties": [typed("int", 2, name="b")]}]
    level = load_tiled(write_map(tmp_path, tile_layer([[1]]), tiles=tiles))
    assert level.tile_at((1, 1)).properties == {"a": 1, "b": 2}


def test_a_tile_layer_may_start_some_cells_in(tmp_path):
    assert filled(load_tiled(write_map(tmp_path, tile_layer([[1, 0, 0]], x=2)))) == [2]


def test_a_reference_out_of_a_linked_folder(tmp_path):
    save(tmp_path / "game/sheet.tsj", SIZE)
    (tmp_path / "elsewhere").mkdir()
    try:
        (tmp_path / "game/maps").symlink_to(tmp_path / "elsewhere", target_is_directory=True)
    except OSError:
        pytest.skip("this user may not make links")
    tilesets = [{"firstgid": 1, "source": "../sheet.tsj"}]
    path = write_map(tmp_path / "game/maps", tile_layer([[1]]), tilesets=tilesets)
    assert filled(load_tiled(path)) == [0]


# Templates


def test_an_instance_with_no_name_or_area_keeps_its_templates(tmp_path):
    save(tmp_path / "t.tj", {"object": {"name": "door", "width": 8, "height": 6}})
    as_json = object_layer({"template": "t.tj", "name": "", "width": 20, "height": 0})
    as_xml = '<objectgroup><object template="t.tj" width="20"/></objectgroup>'
    for path in (write_map(tmp_path, as_json), write_xml_map(tmp_path, as_xml)):
        assert [(it.name, it.size) for it in load_tiled(path).objects] == [("door", (8, 6))]


# Properties


def test_lists_and_classes_nest_alike_in_both_formats(tmp_path):
    xml = """<properties><property name="boss" type="class" propertytype="Boss"><properties>
        <property name="none" type="list"/>
        <property name="waves" type="list">
          <item type="list"><item type="float" value="0.5"/><item value="rest"/></item>
          <item type="class" propertytype="Wave"><properties>
            <property name="at" type="list"><item type="object" value="7"/></property>
            <property name="type" value="bat"/><property name="value" type="int" value="3"/>
          </properties></item>
          <item type="class" propertytype="Wave"/>
        </property></properties></property></properties>"""
    wave = {"at": [typed("object", 7)], "type": "bat", "value": 3}
    waves = [
        typed("list", [typed("float", 0.5), typed("string", "rest")]),
        typed("class", wave, propertytype="Wave"),
        typed("class", {}, propertytype="Wave"),
    ]
    boss = typed("class", {"none": [], "waves": waves}, name="boss")
    wanted = {"none": [], "waves": [[0.5, "rest"], {"at": [7], "type": "bat", "value": 3}, {}]}
    for path in (write_map(tmp_path, properties=[boss]), write_xml_map(tmp_path, xml)):
        assert load_tiled(path).properties == {"boss": wanted}


def test_values_that_are_unset_or_not_finite(tmp_path):
    pairs = [(kind, "null") for kind in ("int", "float", "bool", "string")]
    pairs += [("float", "inf"), ("float", "nan")]
    xml = "".join(f'<property name="{k} {v}" type="{k}" value="{v}"/>' for k, v in pairs)
    level = load_tiled(write_xml_map(tmp_path, f"<properties>{xml}</properties>"))
    *values, nan = level.properties.values()
    assert values == [None, None, None, "null", math.inf]
    assert math.isnan(nan)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("a.wav", "../kit/a.wav"),
        ("../sounds/a.wav", "../sounds/a.wav"),
        ("", ""),
        ("/sounds/a.wav", "/sounds/a.wav"),
        ("C:/a.wav", "C:/a.wav"),
        ("ext:a.wav", "ext:a.wav"),
    ],
)
def test_every_file_property_is_relative_to_the_map(tmp_path, written, read):
    def holding(name):
        item = typed("file", written)
        return [{**item, "name": name}, typed("list", [item], name=name + "s")]

    tile = {"id": 0, "properties": holding("tile")}
    save(tmp_path / "kit/sheet.tsj", {"tiles": [tile], **SIZE})
    template = {"gid": 1, "properties": holding("template")}
    save(tmp_path / "kit/t.tj", {"object": template, "tileset": {"source": "sheet.tsj"}})
    (tmp_path / "maps").mkdir()
    layer = object_layer({"template": "../kit/t.tj", "properties": holding("own")})
    (item,) = load_tiled(write_map(tmp_path / "maps", layer)).objects
    wanted = {"tile": read, "template": read, "own": written}
    assert item.properties == wanted | {name + "s": [it] for name, it in wanted.items()}


def test_old_json_keeps_the_types_of_properties_apart(tmp_path):
    types = {"tileproperties": {"0": {"f": "a.wav"}}, "tilepropertytypes": {"0": {"f": "file"}}}
    save(tmp_path / "kit/sheet.json", {**types, **SIZE})
    tilesets = [{"firstgid": 1, "source": "kit/sheet.json"}]
    level = load_tiled(write_map(tmp_path, tile_layer([[1]]), tilesets=tilesets))
    assert level.tile_at((1, 1)).properties == {"f": "kit/a.wav"}


# LDtk


@pytest.fixture
def castle():
    return json.loads((SAMPLES / "castle.ldtk").read_text())


def separated(folder, project, suffix=".ldtk"):
    """Save a project as LDtk does with separate level files, and give the first of those."""
    hall = project["levels"][0]
    file = save(folder / "keep/Hall.ldtkl", hall)
    hall.update(layerInstances=None, externalRelPath="keep/Hall.ldtkl")
    save(folder / f"keep{suffix}", project)
    return file


@pytest.mark.parametrize("suffix", [".ldtk", ".json"])
def test_a_separate_level_has_its_projects_definitions(tmp_path, castle, suffix):
    castle["defaultGridSize"] = 8
    point = {"__identifier": "exit", "__type": "Point", "__value": {"cx": 1, "cy": 0}}
    castle["levels"][0]["fieldInstances"] = [point]
    file = separated(tmp_path, castle, suffix)
    level = load_ldtk(file, layer="Collisions", values=["ladder"])
    assert solid(level.entities).area == 3 * 256
    assert (level.tile_at((8, 40)).class_name, level.properties) == ("ladder", {"exit": (12, 60)})
    with pytest.raises(LevelError, match="no entity 'Jem'"):
        load_ldtk(file, layer=None, entities={"Jem": {}})


@pytest.mark.parametrize("project", [None, "{", '{"defs": {}, "levels": []}'])
def test_a_separate_level_without_its_project_has_only_numbers(tmp_path, castle, project):
    file = save(tmp_path / "keep/Hall.ldtkl", castle["levels"][0])
    if project:
        save(tmp_path / "keep.ldtk", project)
    assert solid(load_ldtk(file, layer="Collisions", values=[2]).entities).area == 3 * 256
    with pytest.raises(LevelError, match=r"name 'ladder'.*load the project, or give numbers"):
        load_ldtk(file, layer="Collisions", values=["ladder"])


def test_a_free_layout_may_put_a_level_at_minus_one(tmp_path, castle):
    castle["worldLayout"] = "Free"
    castle["levels"][0].update(worldX=-1, worldY=-1)
    level = load_ldtk(save(tmp_path / "a.ldtk", castle), layer=None, in_world=True)
    assert level.bounds == (-1, -63, 95, 1)
