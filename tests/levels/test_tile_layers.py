import tracemalloc

import esper
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ecsphys.components import Shape, Tile, TileMap
from ecsphys.levels import load_tiled
from ecsphys.levels.patches import rectangles
from tests.levels.geometry import components, same, solid
from tests.levels.maps import (
    COMPRESSORS,
    DIAGONAL,
    HORIZONTAL,
    VERTICAL,
    outline,
    packed,
    tile,
    tile_layer,
    write_map,
    write_xml_map,
)

SOLID_TILES = [kind for kind in Tile if kind not in (Tile.EMPTY, Tile.ONE_WAY)]
RAMP = outline([(0, 0), (0, 32), (32, 32)])
POST = {"x": 12, "y": 0, "width": 8, "height": 32}


def tiles_of(level):
    (tile_map,) = components(level, TileMap)
    return tile_map.tiles.tolist()


@pytest.mark.parametrize("kind", SOLID_TILES, ids=lambda kind: kind.name)
@pytest.mark.parametrize("winding", [1, -1])
def test_an_untidy_outline_becomes_its_tile(tmp_path, kind, winding):
    exact = [(32 * x, 32 - 32 * y) for x, y in kind.outline(segments=8)]
    # An arc of eight chords is off by that much already.
    slip = 0.18 if len(exact) <= 4 else 0.02
    drawn = np.array(exact) + np.random.default_rng(1).uniform(-slip, slip, (len(exact), 2))
    tiles = [tile(0, outline(drawn[::winding].tolist()))]
    level = load_tiled(write_map(tmp_path, tile_layer([[1]]), tiles=tiles))
    assert tiles_of(level) == [[kind]]
    assert len(level.entities) == 1


def test_flips_choose_the_mirrored_tile(tmp_path):
    flips = [0, HORIZONTAL, VERTICAL, HORIZONTAL | VERTICAL, DIAGONAL, DIAGONAL | HORIZONTAL]
    thin = outline([(0, 16), (0, 32), (32, 32)])
    path = write_map(tmp_path, tile_layer([[1 | it for it in flips]]), tiles=[tile(0, thin)])
    assert [Tile(it).name for it in tiles_of(load_tiled(path))[0]] == [
        "SHALLOW_THIN_BL",
        "SHALLOW_THIN_BR",
        "SHALLOW_THIN_TL",
        "SHALLOW_THIN_TR",
        "STEEP_THIN_TR",
        "STEEP_THIN_TL",
    ]


def test_flip_bits_alone_are_an_empty_cell(tmp_path):
    level = load_tiled(write_map(tmp_path, tile_layer([[HORIZONTAL, 1]])))
    assert tiles_of(level) == [[Tile.EMPTY, Tile.FULL]]


def test_a_pixel_of_inset_is_kept(tmp_path):
    inset = {"x": 0, "y": 1, "width": 32, "height": 31}
    level = load_tiled(write_map(tmp_path, tile_layer([[1]]), tiles=[tile(0, inset)]))
    assert same(solid(level.entities), shapely.box(0, 0, 32, 31))


def test_other_tiles_are_shapes_flush_with_the_tile_map(tmp_path):
    slab = {"x": 0.18, "y": -0.2, "width": 31.9, "height": 11.2}
    path = write_map(tmp_path, tile_layer([[2, 1, 1, 2]]), tiles=[tile(0, slab)])
    level = load_tiled(path, scale=0.3, offset=(0.1, 0))
    assert tiles_of(level) == [[Tile.FULL, Tile.EMPTY, Tile.EMPTY, Tile.FULL]]
    first, second = components(level, Shape)
    assert first is second
    assert solid(level.entities[1:]).bounds == pytest.approx((9.7, 6.3, 28.9, 9.6), abs=1e-12)


def test_one_way_tiles(tmp_path):
    tiles = [
        tile(0, one_way=True),
        tile(1, {"width": 32, "height": 6}, one_way=True),
        tile(2, outline([(0, 0), (32, 0)], "polyline"), one_way=True),
        tile(3, RAMP, one_way=True),
        tile(4, {"y": 8, "width": 32, "height": 6}, one_way=True),
    ]
    level = load_tiled(write_map(tmp_path, tile_layer([[1, 2, 3, 4, 5, 6]]), tiles=tiles))
    assert tiles_of(level) == [[Tile.ONE_WAY] * 3 + [Tile.EMPTY] * 2 + [Tile.FULL]]
    assert [shape.one_way for shape in components(level, Shape)] == [True, True]


def test_offset_tiles_still_go_into_a_tile_map(tmp_path):
    path = write_map(tmp_path, tile_layer([[1, 1]]), tileset={"tileoffset": {"x": 3, "y": 4}})
    level = load_tiled(path)
    assert tiles_of(level) == [[Tile.FULL] * 2]
    assert same(solid(level.entities), shapely.box(3, -4, 67, 28))


def test_a_collection_tile_has_the_size_of_its_part_of_its_image(tmp_path):
    image = {"image": "a.png", "imagewidth": 64, "imageheight": 48}
    tiles = [{"id": 0, **image}, {"id": 7, **image, "x": 8, "y": 8, "width": 10, "height": 20}]
    path = write_map(tmp_path, tile_layer([[1, 0, 8]]), tiles=tiles, tileset={"image": None})
    wanted = shapely.box(0, 0, 64, 48) | shapely.box(64, 0, 74, 20)
    assert same(solid(load_tiled(path).entities), wanted)


def test_oblong_cells_merge_into_boxes(tmp_path):
    tiles = [tile(1, one_way=True), tile(2, outline([(0, 0), (0, 16), (32, 16)]))]
    layer = tile_layer([[2, 2, 0], [1, 1, 0], [1, 1, 3]])
    level = load_tiled(write_map(tmp_path, layer, tiles=tiles, cell=(32, 16)))
    block, ledge, ramp = level.entities
    assert same(solid([block]), shapely.box(0, 0, 64, 32))
    assert solid([ledge]).bounds == (0, 48, 64, 48)
    assert esper.component_for_entity(ledge, Shape).one_way
    assert same(solid([ramp]), shapely.Polygon([(64, 0), (96, 0), (64, 16)]))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(arrays(bool, (5, 6)), st.booleans())
def test_rectangles_cover_each_filled_cell_once(filled, stack):
    covered = np.zeros(filled.shape, int)
    for column, row, columns, rows in rectangles(filled, stack=stack):
        covered[row : row + rows, column : column + columns] += 1
    assert (covered == filled).all()


@pytest.mark.parametrize("compression", COMPRESSORS)
def test_base64_in_both_formats(tmp_path, compression):
    rows = [[1, 0], [2, 1 | HORIZONTAL]]
    data = packed(rows, compression)
    as_json = write_map(tmp_path, tile_layer(rows, **data))
    text = f"\n  {data['data'][:8]}\n{data['data'][8:]}\n"
    layer = f'<layer><data encoding="base64" compression="{compression}">{text}</data></layer>'
    for path in (as_json, write_xml_map(tmp_path, layer, size=(2, 2))):
        assert tiles_of(load_tiled(path)) == [[Tile.FULL, Tile.FULL], [Tile.FULL, Tile.EMPTY]]


def infinite_map(folder, corners, compression="zlib"):
    chunk = {"width": 16, "height": 16, "data": packed(np.ones(256), compression)["data"]}
    chunks = [{"x": x, "y": y, **chunk} for x, y in corners]
    layer = {"type": "tilelayer", "encoding": "base64", "compression": compression}
    return write_map(folder, {**layer, "chunks": chunks}, infinite=True)


def test_neighbouring_chunks_are_one_tile_map(tmp_path):
    level = load_tiled(infinite_map(tmp_path, [(-16, -16), (0, -16), (0, 0)]))
    assert np.count_nonzero(tiles_of(level)) == 3 * 256
    assert level.bounds == (-512, -192, 512, 832)


def test_distant_chunks_do_not_fill_the_space_between(tmp_path):
    corners = [(0, 0), (16, 0), (-1_000_000, 48), (4_000_000, -2_000_000)]
    level = load_tiled(infinite_map(tmp_path, corners))
    assert sorted(it.tiles.size for it in components(level, TileMap)) == [256, 256, 512]
    boxes = [shapely.box(32 * x, -192 - 32 * y, 32 * x + 512, 320 - 32 * y) for x, y in corners]
    assert same(solid(level.entities), shapely.union_all(boxes))


@pytest.mark.parametrize("encoding", ["csv", "zlib"])
def test_plain_cells_cost_a_few_bytes_each(tmp_path, encoding):
    side = 500
    # Ids above 256 would each be a new Python int, if any were made.
    gids = np.random.default_rng(0).choice([0, 300, 301, 301 | HORIZONTAL], side * side)
    if encoding == "csv":
        data = f'<data encoding="csv">{",".join(map(str, gids.tolist()))}</data>'
    else:
        data = f'<data encoding="base64" compression="zlib">{packed(gids, "zlib")["data"]}</data>'
    path = write_xml_map(tmp_path, f"<layer>{data}</layer>", size=(side, side))
    tracemalloc.start()
    try:
        level = load_tiled(path)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert np.array_equal(np.flipud(tiles_of(level)).ravel() == Tile.FULL, gids != 0)
    assert kept < 10 * side * side
    assert peak < 40 * side * side


def test_separate_tiles_are_objects(tmp_path):
    tiles = [{**tile(1, POST, separate=True, worth=5), "type": "key"}]
    level = load_tiled(write_map(tmp_path, tile_layer([[0, 2], [1, 1]]), tiles=tiles), scale=2)
    (key,) = level.objects
    assert (key.class_name, key.properties["worth"], key.tile, key.cell) == ("key", 5, 1, (1, 0))
    assert (key.center, key.size) == ((96, 96), (64, 64))
    assert same(solid([key.entity]), shapely.box(88, 64, 104, 128))
    assert tiles_of(level) == [[Tile.FULL] * 2, [Tile.EMPTY] * 2]
