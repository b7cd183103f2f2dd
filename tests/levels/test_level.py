import pickle

import esper
import pytest

from ecsphys.components import Transform
from ecsphys.levels import LevelError, load_tiled
from tests.levels.maps import SAMPLES, group, object_layer, write_map

CAVE = SAMPLES / "cave.tmx"


def test_size_bounds_and_properties():
    level = load_tiled(CAVE, scale=2, offset=(-10, 5))
    assert (level.name, level.size, level.bounds) == ("cave", (640, 320), (-10, 5, 630, 325))
    assert level.properties == {"music": "drips"}
    assert sorted(esper.get_entities()) == level.entities


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        (None, ["top", "in a", "in b", "other"]),
        ("walls", ["top", "in a", "in b"]),
        ("/walls", ["top"]),
        ("a/walls", ["in a"]),
        ("a", ["in a", "in b", "other"]),
        (["b/walls", "misc", "a/b"], ["in b", "other"]),
        ([], []),
    ],
)
def test_choosing_layers(tmp_path, choice, names):
    def layer(name, holds):
        return object_layer({"name": holds}, name=name, visible=False)

    inner = group("b", layer("walls", "in b"), layer("misc", "other"))
    path = write_map(tmp_path, layer("walls", "top"), group("a", layer("walls", "in a"), inner))
    assert [item.name for item in load_tiled(path, choice).objects] == names


def test_looking_things_up():
    level = load_tiled(
        CAVE, {"Ground": {}, "Things": {}, "Coins": {"separate": True}, "Objects": {}}
    )
    coins = level.find(class_name="coin")
    assert [coin.center for coin in coins] == [(48, 144), (80, 144), (304, 80)]
    assert level.find(layer="Things") == coins
    assert level.entities_in("Coins") == [coin.entity for coin in coins]
    assert len(level.entities_in("Things")) == 4
    (lift,) = level.find("lift", class_name="platform", layer="Objects")
    assert level.object_of(lift.entity) is lift
    assert level.object_of(level.entities_in("Ground")[0]) is None
    with pytest.raises(LevelError, match=r"cave\.tmx.*no layer 'coins'.*'Things/Coins'"):
        level.entities_in("coins")


def test_tile_at():
    level = load_tiled(CAVE, scale=2, offset=(100, 0))
    ice = level.tile_at((100 + 64 * 4.5, 63))
    assert (ice.class_name, ice.cell, ice.properties) == ("ice", (4, 4), {"friction": 0.02})
    assert level.tile_at((101, 65)).class_name == "ladder"
    assert level.tile_at((101, 65), "Ground") is None
    assert level.tile_at((99, 1)) is None


def test_unload_is_deferred_and_skips_what_is_gone():
    bystander = esper.create_entity(Transform())
    level, other = load_tiled(CAVE), load_tiled(CAVE)
    esper.delete_entity(level.entities[0], immediate=True)
    esper.delete_entity(level.entities[1])
    esper.add_component(level.entities[2], Transform(1, 2))
    level.unload()
    assert esper.has_component(level.entities[2], Transform)
    esper.process()
    level.unload()
    esper.process()
    assert sorted(esper.get_entities()) == [bystander, *other.entities]


def test_unload_spares_ids_given_out_again():
    old = load_tiled(CAVE)
    esper.clear_database()
    new = load_tiled(CAVE)
    assert new.entities == old.entities
    old.unload()
    esper.process()
    assert sorted(esper.get_entities()) == new.entities


def test_unload_from_another_world():
    home = esper.current_world
    esper.switch_world("level's own")
    level = load_tiled(CAVE)
    esper.switch_world(home)
    here = load_tiled(CAVE)
    level.unload()
    assert esper.current_world == home
    assert all(map(esper.entity_exists, here.entities))
    esper.switch_world("level's own")
    left = list(filter(esper.entity_exists, level.entities))
    esper.switch_world(home)
    esper.delete_world("level's own")
    assert left == []
    level.unload()
    assert "level's own" not in esper.list_worlds()


def test_a_deleted_entity_still_has_its_object():
    level = load_tiled(CAVE)
    (lift,) = level.find("lift")
    esper.delete_entity(lift.entity, immediate=True)
    esper.switch_world("menu")
    assert level.object_of(lift.entity) is lift
    assert lift.entity in level.entities_in("Objects")


def test_an_id_given_out_again_is_not_the_levels():
    old = load_tiled(CAVE)
    esper.clear_database()
    new = load_tiled(CAVE)
    (lift,) = new.find("lift")
    assert (old.object_of(lift.entity), new.object_of(lift.entity)) == (None, lift)
    assert old.entities_in("Objects") == []


def test_nor_is_it_once_its_new_entity_has_gone_too():
    old = load_tiled(CAVE)
    esper.clear_database()
    (lift,) = load_tiled(CAVE).find("lift")
    esper.delete_entity(lift.entity, immediate=True)
    assert old.object_of(lift.entity) is None


def test_a_new_world_of_the_same_name_is_not_the_levels():
    esper.switch_world("stage")
    old = load_tiled(CAVE)
    esper.switch_world("default")
    esper.delete_world("stage")
    esper.switch_world("stage")
    assert old.object_of(load_tiled(CAVE).find("lift")[0].entity) is None


def test_a_pickled_level_knows_its_objects():
    level = load_tiled(CAVE)
    (lift,) = level.find("lift")
    esper.set_handler("hit", print)
    assert pickle.loads(pickle.dumps(level)).object_of(lift.entity) == lift
