"""Files as people save them load; files that are broken or too large are refused cleanly."""

import base64
import shutil
import sys
import tracemalloc

import esper
import numpy as np
import pytest

from ecsphys.levels import LevelError, load_tiled
from ecsphys.levels.limits import MAX_FILE_BYTES
from tests.levels.geometry import same, solid
from tests.levels.maps import (
    PROBES,
    SAMPLES,
    group,
    object_layer,
    outline,
    packed,
    properties,
    tile_layer,
    write_map,
    write_xml_map,
)

GOOD = tile_layer([[1, 1]], "good")


def refused(path, message, *arguments):
    with pytest.raises(LevelError, match=message) as caught:
        load_tiled(path, *arguments)
    assert str(caught.value).startswith(str(path))
    assert not list(esper.get_entities())


def saved_on_windows(folder, name, encoding, declared="UTF-8"):
    """A probe with a layer called Höhle, under a name that doesn't tell its format."""
    text = (PROBES / name).read_text().replace("solid", "Höhle").replace("UTF-8", declared)
    (folder / "map.txt").write_text(text, encoding=encoding, newline="\r\n")
    shutil.copy(PROBES / "L.tsx", folder)
    return folder / "map.txt"


@pytest.mark.parametrize(
    ("name", "encoding", "declared"),
    [
        ("flips.tmx", "utf-8-sig", "UTF-8"),
        ("flips.tmx", "utf-16", "UTF-16"),
        ("flips.tmx", "utf-16-be", "UTF-16"),
        ("flips.tmx", "cp1252", "windows-1252"),
        *(("flips.tmj", each, "") for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
    ],
)
def test_a_file_saved_on_windows(tmp_path, name, encoding, declared):
    path = saved_on_windows(tmp_path, name, encoding, declared)
    assert same(
        solid(load_tiled(path, "Höhle").entities), solid(load_tiled(PROBES / name).entities)
    )


@pytest.mark.parametrize("name", ["flips.tmx", "flips.tmj"])
def test_a_file_in_a_code_page_is_refused_at_its_first_odd_byte(tmp_path, name):
    line = (PROBES / name).read_text().partition("solid")[0].count("\n") + 1
    path = saved_on_windows(tmp_path, name, "cp1252")
    refused(path, rf"not UTF-8 \(byte 0xf6 on line {line}\); save it as UTF-8")


@pytest.mark.parametrize(
    ("encoding", "declared", "cause"),
    [
        ("utf-16", "UTF-8", "the encoding that it declares"),
        ("utf-8", "UTF-16", "the encoding that it declares"),
        ("utf-8", "Shift_JIS", "the encoding that it declares .multi-byte"),
        ("utf-32", "UTF-32", "not UTF-8"),
    ],
)
def test_xml_in_an_encoding_that_cannot_be_read(tmp_path, encoding, declared, cause):
    path = saved_on_windows(tmp_path, "flips.tmx", encoding, declared)
    refused(path, f"{cause}.*; save it as UTF-8")


def test_an_old_map_with_a_doctype_and_a_declared_encoding(tmp_path):
    head = '<?xml version="1.0" encoding="ISO-8859-2"?><!DOCTYPE map SYSTEM "map.dtd">'
    path = write_xml_map(tmp_path, '<layer name="łąka"><data encoding="csv">1, 1,</data></layer>')
    path.write_text(head + path.read_text(encoding="utf-8"), encoding="iso-8859-2")
    assert solid(load_tiled(path, "łąka").entities).area == 2048


@pytest.mark.parametrize("spell", [float, str])
def test_whole_numbers_as_scripts_write_them(tmp_path, spell):
    tiles = tile_layer([[spell(1), spell(0)]], width=spell(2))
    objects = object_layer({"id": spell(3), "gid": spell(1)})
    level = load_tiled(write_map(tmp_path, tiles, objects, cell=(spell(32), spell(32))))
    assert solid(level.entities).area == 2048
    assert level.objects[0].id == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\x81", "neither XML nor JSON"),
        (b"\xef\xbb\xbf\r\n", "empty"),
        (b'\n<?xml version="1.0"?><map/>', "declaration is on line 2, but must open the file"),
        ("<map a=\u201c1\u201d/>".encode(), r"corrupt \(.*line 1, column 7"),
        (b"return {}", "neither XML nor JSON, as it starts with b'return {}'"),
        (b'{"layers": [], // none\n}', "corrupt near .*// none.*line 1 column 16"),
        (b"<map><layer>", "XML is cut short"),
        (b'{"layers": [', "JSON is cut short"),
        (b"[]", "holds no object"),
        (b"<tileset/>", "map is needed, but this is a 'tileset'"),
        (b"<map/>", "'tilewidth' is missing"),
        (b'<map orientation="isometric"/>', "'isometric'; only orthogonal"),
        (b'<?xml version="1.0" encoding="nonsense"?><map a="\xff"/>', "save it as UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep JSON"),
        pytest.param(b"<map>" + b"<group>" * 100_000, "nested more than 64", id="deep XML"),
        (b'<!DOCTYPE map [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><map a="&b;"/>', "entities"),
        (b'<!DOCTYPE map [<!ATTLIST map a CDATA "b">]><map/>', "remove its DOCTYPE"),
    ],
)
def test_not_a_map(tmp_path, content, message):
    (tmp_path / "map").write_bytes(content)
    refused(tmp_path / "map", message)


def test_missing_files(tmp_path):
    refused(tmp_path / "gone.tmx", "no such file")
    refused(tmp_path, "not a file")
    refused(shutil.copy(SAMPLES / "cave.tmx", tmp_path), r"tileset .*cave\.tsx: no such file")
    layer = object_layer({"id": 4, "template": "gone.tx"})
    refused(write_map(tmp_path, GOOD, layer), r"object 4: template .*gone\.tx: no such file")
    refused(write_map(tmp_path, object_layer({"template": "a\0b"})), "can't be read")


def test_an_unknown_layer_lists_the_others(tmp_path):
    refused(write_map(tmp_path), "no layer 'Walls'; there are none to choose from", "Walls")
    refused(SAMPLES / "cave.tmx", "no layer 'Walls'; choose from 'Ground', .*'Objects'", ["Walls"])


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (tile_layer([[1, 1]], data=[1]), "1 cells where 2 by 1 need 2"),
        (tile_layer([[1, 1]], data=[1, -1]), "a cell holds -1"),
        (tile_layer([[1, 1]], data=[1, 1.5]), "a cell holds 1.5"),
        (tile_layer([[1, 1]], data=[1, None]), "a cell must be a number"),
        (tile_layer([[1, 1]], data="1,x"), "CSV data is corrupt"),
        (tile_layer([[1, 1]], data=f"1,{2**64 + 1}"), "not a tile"),
        (tile_layer([[1, 1]], data=" "), "0 cells"),
        (tile_layer([[1, 1]], data="AQ!A", encoding="base64"), "base64 data"),
        (tile_layer([[1, 1]], data="AQAA", encoding="base64", compression="lz4"), "'lz4'"),
        (
            tile_layer([[1, 1]], data="", encoding="hex"),
            "unknown encoding 'hex'; choose from 'csv'",
        ),
        (tile_layer([[1, 1001]]), "tile 1000 of tileset 'sheet': there is no such tile"),
        (tile_layer([[1, 1]], width=10**5, height=10**5), "limit of 67,108,864 cells"),
        (tile_layer([[1, 1]], offsetx=float("nan")), "'offsetx' must be a number"),
        (object_layer({"x": 1e300}), "'x' must be a number"),
        (object_layer({"width": 5, "properties": properties(friction="icy")}), "'friction'.*'icy'"),
        (object_layer({"width": 5, "properties": properties(bounce=-1)}), "bounce"),
        (object_layer(outline([(n, n % 2) for n in range(4097)])), "over 4096 points"),
        (object_layer(outline(np.random.default_rng(0).random((400, 2)).tolist())), "crosses"),
        ({"type": "tilelaier"}, "unknown layer type 'tilelaier'; did you mean 'tilelayer'"),
    ],
)
def test_a_bad_layer_after_a_good_one(tmp_path, layer, message):
    refused(write_map(tmp_path, GOOD, {**layer, "name": "bad"}), f"layer 'bad': .*{message}")


def test_a_tile_without_a_tileset(tmp_path):
    refused(write_map(tmp_path, GOOD, tilesets=[]), "tile 1 is in no tileset")


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_damaged_compressed_data(tmp_path, compression):
    rows = [list(range(100))]
    fields = packed(rows, compression)
    data = base64.b64decode(fields["data"])
    for damaged in (data[:-1], data[: len(data) // 2], b"junk" + data):
        layer = tile_layer(rows, **{**fields, "data": base64.b64encode(damaged).decode()})
        refused(write_map(tmp_path, layer), "cut short or corrupt")


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_bomb_is_not_inflated(tmp_path, compression):
    path = write_map(tmp_path, tile_layer([[1]], **packed(np.zeros(2**22, "<u4"), compression)))
    tracemalloc.start()
    try:
        refused(path, "larger than the layer's 1 cells")
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


def test_zstd_without_a_decoder(tmp_path, monkeypatch):
    path = write_map(tmp_path, tile_layer([[1]], **packed([1], "zstd")))
    for name in ("zstandard", "compression.zstd"):
        monkeypatch.setitem(sys.modules, name, None)
    refused(path, "pip install zstandard")


def test_a_file_over_the_size_limit(tmp_path):
    with (tmp_path / "huge.tmx").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    refused(tmp_path / "huge.tmx", "limit of 64 MiB")


def test_too_many_xml_elements(tmp_path, monkeypatch):
    monkeypatch.setattr("ecsphys.levels.tiled.documents.MAX_XML_ELEMENTS", 10)
    refused(write_xml_map(tmp_path, "<group/>" * 10), "over 10 elements")
    cells = "<layer><data>" + '<tile gid="1"/>' * 20 + "</data></layer>"
    assert load_tiled(write_xml_map(tmp_path, cells, size=(20, 1))).entities


def test_too_many_entities(tmp_path):
    fields = packed(np.ones(10**6), "zlib")
    layer = tile_layer(
        [[1]], width=1000, height=1000, properties=properties(separate=True), **fields
    )
    refused(write_map(tmp_path, layer), "limit of 500,000 entities")


def test_noise_in_place_of_tiles(tmp_path):
    layer = tile_layer([[1]], width=300, height=300, **packed(np.arange(300 * 300), ""))
    refused(write_map(tmp_path, layer, tileset={"tilecount": 0}), "65,536 different tiles")


def test_a_template_multiplies_its_points(tmp_path, monkeypatch):
    monkeypatch.setattr("ecsphys.levels.builder.MAX_OBJECT_POINTS", 30)
    instance = {"template": str(PROBES / "poly.tx")}
    refused(write_map(tmp_path, object_layer(*[instance] * 11)), "limit of 30 points")


def test_groups_nested_too_deeply(tmp_path):
    layer = GOOD
    for _ in range(65):
        layer = group("g", layer)
    refused(write_map(tmp_path, layer), "nested more than 64 deep")


@pytest.mark.parametrize(("files", "message"), [(1, "itself"), (3, "itself"), (70, "64 deep")])
def test_a_ring_of_templates(tmp_path, files, message):
    for n in range(files):
        text = f'<template><object template="./{(n + 1) % files}.tx"/></template>'
        (tmp_path / f"{n}.tx").write_text(text)
    refused(write_map(tmp_path, GOOD, object_layer({"template": "0.tx"})), message)
