import pytest

from ecsphys.components import Shape, TileMap
from ecsphys.levels import LevelError, load_tiled
from tests.levels.geometry import components
from tests.levels.maps import group, object_layer, properties, tile, tile_layer, write_map

BOX = {"width": 8, "height": 8}


def test_keywords_reach_tile_maps_and_shapes(tmp_path):
    options = {"layer": 4, "mask": 3, "sensor": True, "friction": 0.1, "bounce": 0.7}
    options["rolling_friction"] = 0.2
    level = load_tiled(write_map(tmp_path, tile_layer([[1]]), object_layer(BOX)), **options)
    (tile_map,), (shape,) = components(level, TileMap), components(level, Shape)
    for collider in (tile_map, shape):
        assert {name: getattr(collider, name) for name in options} == options


SOURCES = ["call", "choice", "group", "layer", "tileset", "tile", "shape", "object"]


@pytest.mark.parametrize("winner", SOURCES)
def test_the_most_specific_source_wins(tmp_path, winner):
    rank = SOURCES.index(winner)
    given = {name: {"friction": 1.0 + n} if n <= rank else {} for n, name in enumerate(SOURCES)}
    own = {name: {"properties": properties(**values)} for name, values in given.items()}
    layers = group("g", object_layer({"gid": 1, **own["object"]}, **own["layer"]), **own["group"])
    tiles = [tile(0, {**BOX, **own["shape"]}, **given["tile"])]
    path = write_map(tmp_path, layers, tiles=tiles, tileset=own["tileset"])
    level = load_tiled(path, {"objects": given["choice"]}, **given["call"])
    assert [shape.friction for shape in components(level, Shape)] == [1.0 + rank]


def test_each_material_gets_a_tile_map(tmp_path):
    tiles = [tile(1, friction=0.0), tile(2, friction=0.5)]
    level = load_tiled(write_map(tmp_path, tile_layer([[1, 2, 3]]), tiles=tiles))
    filled = {it.friction: (it.tiles != 0).tolist() for it in components(level, TileMap)}
    assert filled == {0.5: [[True, False, True]], 0: [[False, True, False]]}


def test_a_tiles_shapes_with_different_options_are_different_entities(tmp_path):
    tiles = [
        tile(0, BOX, {**BOX, "x": 20}, {**BOX, "y": 20, "properties": properties(sensor=True)})
    ]
    level = load_tiled(write_map(tmp_path, object_layer({"gid": 1}), tiles=tiles))
    assert [(len(it.pieces), it.sensor) for it in components(level, Shape)] == [
        (2, False),
        (1, True),
    ]
    with pytest.raises(LevelError, match="has 2 entities"):
        _ = level.objects[0].entity


@pytest.mark.parametrize("name", ["one_way", "oneWay", "One way", "one-way"])
@pytest.mark.parametrize("value", [True, "true", " True ", 1])
def test_properties_as_people_type_them(tmp_path, name, value):
    layer = object_layer({**BOX, "properties": properties(**{name: value})})
    assert components(load_tiled(write_map(tmp_path, layer)), Shape)[0].one_way


def test_only_marked_tiles_collide(tmp_path):
    path = write_map(tmp_path, tile_layer([[1, 2]]), tiles=[tile(1, collide=True)])
    (tile_map,) = components(load_tiled(path, collide=False), TileMap)
    assert (tile_map.tiles != 0).tolist() == [[False, True]]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"frictoin": 1}, TypeError, "unknown option 'frictoin'; did you mean 'friction'"),
        ({"layer": "Ground"}, LevelError, "layers='Ground'"),
        ({"friction": -1}, LevelError, "friction"),
        ({"scale": 0}, LevelError, "scale must be"),
        ({"scale": float("nan")}, LevelError, "scale must be"),
        ({"scale": 1e8}, LevelError, "past the world's limit"),
        ({"offset": 5}, LevelError, "offset must be"),
        ({"offset": (float("inf"), 0)}, LevelError, "offset's x must be a finite number, not inf"),
    ],
)
def test_bad_keywords_are_refused_even_for_an_empty_map(tmp_path, keywords, error, message):
    with pytest.raises(error, match=message):
        load_tiled(write_map(tmp_path), **keywords)
