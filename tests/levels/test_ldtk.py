import json

import esper
import pytest
import shapely

from ecsphys.components import Shape, Tile, TileMap
from ecsphys.levels import LevelError, load_ldtk, load_tiled
from tests.levels.geometry import components, same, solid
from tests.levels.maps import SAMPLES

CASTLE = SAMPLES / "castle.ldtk"
STONE = shapely.box(0, 0, 96, 16) | shapely.box(80, 16, 96, 32)


@pytest.fixture
def project():
    return json.loads(CASTLE.read_text())


def saved(folder, document, name="project.ldtk"):
    (folder / name).write_text(json.dumps(document))
    return folder / name


def test_by_default_the_first_level_and_every_value():
    level = load_ldtk(CASTLE, layer="Collisions")
    assert (level.name, level.size, level.properties) == ("Hall", (96, 64), {"music": "drums"})
    assert len(level.entities) == 1
    assert solid(level.entities).area == 11 * 256
    assert level.tile_at((8, 40)).class_name == "ladder"


@pytest.mark.parametrize("values", [{1: Tile.FULL}, {"stone": Tile.FULL}, [1], "stone"])
def test_values_left_out_are_empty(values):
    assert same(solid(load_ldtk(CASTLE, layer="Collisions", values=values).entities), STONE)


def test_every_tile_can_be_asked_for():
    for tile in Tile:
        level = load_ldtk(CASTLE, layer="Collisions", values={1: Tile.FULL, 3: tile})
        assert [it[4, 1] for it in components(level, TileMap)] == [tile]


def test_options():
    level = load_ldtk(CASTLE, layer="Collisions", values=[2], sensor=True, collision_layer=4)
    assert [(it.sensor, it.layer) for it in components(level, TileMap)] == [(True, 4)]
    level = load_ldtk(CASTLE, layer="Collisions", values=[2], separate=True)
    rungs = level.find(layer="Collisions")
    assert [solid([rung.entity]).bounds[1] for rung in rungs] == [48, 32, 16]


def test_offsets_and_a_grid_that_overhangs(tmp_path, project):
    hall = project["levels"][0]
    hall["pxHei"] = 60
    for layer in hall["layerInstances"]:
        layer.update(__pxTotalOffsetX=3, __pxTotalOffsetY=5)
    path = saved(tmp_path, project)
    level = load_ldtk(path, layer="Collisions", values=[1], scale=2, offset=(100, 0))
    assert solid(level.entities).bounds == (106, -18, 298, 46)
    assert level.find("Player")[0].position == (154, 14)


def test_entities():
    level = load_ldtk(CASTLE, layer=None, entities={"Gem": {"sensor": True}})
    player, gem, guard = level.objects
    assert (player.position, player.center, player.size) == ((24, 16), (24, 28), (12, 24))
    assert (player.id, player.entities) == ("player-iid", ())
    assert (guard.name, guard.class_name) == ("Otto", "Guard")
    assert guard.properties["route"] == [(88, 40), (56, 40)]
    assert same(solid(level.entities), shapely.box(48, 56, 56, 64))
    shape = esper.component_for_entity(gem.entity, Shape)
    assert (shape.sensor, shape.bounce, gem.properties["worth"]) == (True, 0.25, 50)


@pytest.mark.parametrize("which", ["Cellar", "cellar-iid", 1, -1])
def test_choosing_a_level(which):
    assert load_ldtk(CASTLE, which, layer="Collisions").name == "Cellar"


def test_levels_join_up_in_their_world():
    hall, cellar = (
        load_ldtk(CASTLE, n, layer="Collisions", in_world=True, scale=2) for n in (0, 1)
    )
    assert hall.bounds == (0, -128, 192, 0)
    assert solid(cellar.entities).bounds == (192, -128, 256, -96)


def test_external_levels(tmp_path, project):
    (tmp_path / "levels").mkdir()
    file = saved(tmp_path, project["levels"][0], "levels/Hall.ldtkl")
    project["levels"][0].update(layerInstances=None, externalRelPath="levels/Hall.ldtkl")
    path = saved(tmp_path, project)
    for either in (path, file):
        assert same(solid(load_ldtk(either, layer="Collisions", values=[1]).entities), STONE)
    file.unlink()
    with pytest.raises(LevelError, match=r"project\.ldtk.*Hall\.ldtkl: no such file"):
        load_ldtk(path, layer="Collisions")


def test_several_worlds(tmp_path, project):
    hall, cellar = project["levels"]
    project["levels"] = []
    project["worlds"] = [
        {"identifier": "Day", "levels": [hall], "worldLayout": "LinearHorizontal"},
        {"identifier": "Night", "levels": [{**cellar, "identifier": "Hall"}]},
    ]
    path = saved(tmp_path, project)
    assert load_ldtk(path, "Night/Hall", layer="Collisions").size == (32, 32)
    with pytest.raises(LevelError, match=r"several levels.*'Day/Hall', 'Night/Hall'"):
        load_ldtk(path, "Hall", layer="Collisions")
    with pytest.raises(LevelError, match="linear layout"):
        load_ldtk(path, layer="Collisions", in_world=True)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"level": "Attic"}, "no level 'Attic'; choose from 'Hall', 'Cellar'"),
        ({"level": "CELLAR"}, "no level 'CELLAR'; did you mean 'Cellar'"),
        ({"level": "0123abcd-" * 4}, f"no level '{'0123abcd-' * 4}'; choose from"),
        ({"level": 2}, "no level 2"),
        ({"layer": "Entities"}, "no IntGrid layer 'Entities'; choose from 'Collisions'"),
        ({"values": ["lava"]}, "no IntGrid value 'lava'; choose from 'stone'"),
        ({"values": {1: "full"}}, "must be a Tile"),
        ({"values": [0]}, "0 is always empty"),
        (
            {"entities": {"Jem": {}}},
            r"no entity 'Jem'; did you mean 'Gem'\? Choose from 'Player', 'Gem'",
        ),
    ],
)
def test_unknown_names(keywords, message):
    with pytest.raises(LevelError, match=rf"castle\.ldtk.*{message}"):
        load_ldtk(CASTLE, **{"layer": "Collisions", "entities": {"Gem": {}}, **keywords})
    assert not list(esper.get_entities())


def test_a_project_in_a_code_page_is_refused(tmp_path):
    path = tmp_path / "castle.ldtk"
    path.write_text(CASTLE.read_text().replace("Hall", "Höhle"), encoding="cp1252")
    with pytest.raises(LevelError, match=r"castle\.ldtk: .*0xf6 on line \d+\); save it as UTF-8"):
        load_ldtk(path, layer="Collisions")


def test_cut_grid(tmp_path, project):
    project["levels"][0]["layerInstances"][1]["intGridCsv"].pop()
    with pytest.raises(LevelError, match="layer 'Collisions': there are 23 cells"):
        load_ldtk(saved(tmp_path, project), layer="Collisions")


def test_the_other_editors_file():
    with pytest.raises(LevelError, match="call load_ldtk"):
        load_tiled(CASTLE)
    with pytest.raises(LevelError, match="call load_tiled"):
        load_ldtk(SAMPLES / "cave.tmx", layer="Ground")
