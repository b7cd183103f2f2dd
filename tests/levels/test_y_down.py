"""A y-down load gives the editor's own coordinates: the mirror image of a y-up one."""

import copy
import math

import esper
import pytest
from shapely import affinity

import ecsphys
from ecsphys import Body, Config, LevelError, Shape, TileMap, Transform, load_ldtk, load_tiled
from tests.levels.geometry import solid
from tests.levels.maps import PROBES, SAMPLES

CAVE, CASTLE = SAMPLES / "cave.tmx", SAMPLES / "castle.ldtk"


def mirrored(geometry, height):
    return affinity.scale(geometry, 1, -1, origin=(0, height / 2))


@pytest.mark.parametrize("path", [CAVE, *sorted(PROBES.glob("*.tmx"))], ids=lambda path: path.name)
def test_a_tiled_map_is_the_mirror_image_of_its_twin(path):
    up, down = (load_tiled(path, scale=2, offset=(7, 100), y_down=each) for each in (False, True))
    height = up.size.y + 200

    def flipped(point):
        return pytest.approx((point[0], height - point[1]))

    left, bottom, right, top = up.bounds
    assert down.bounds == pytest.approx((left, height - top, right, height - bottom))
    for a, b in zip(up.objects, down.objects, strict=True):
        assert [b.position, b.center, *b.points] == list(
            map(flipped, [a.position, a.center, *a.points])
        )
        assert (b.angle, b.size, b.cell) == (-a.angle, a.size, a.cell)
    for a, b in zip(up.entities, down.entities, strict=True):
        if tilemap := esper.try_component(a, TileMap):
            x, y = esper.component_for_entity(a, Transform).position
            corner = esper.component_for_entity(b, Transform).position
            assert corner == flipped((x, y + tilemap.rows * tilemap.tile_size))
            assert (esper.component_for_entity(b, TileMap).tiles == tilemap.tiles).all()
        else:
            assert mirrored(solid([a]), height).hausdorff_distance(solid([b])) < 0.01


def test_the_loaders_follow_the_current_world_unless_told():
    def first_stop(**keywords):
        (guard,) = load_ldtk(CASTLE, layer=None, **keywords).find(class_name="Guard")
        return guard.properties["route"][0]

    assert (first_stop(), first_stop(y_down=True)) == ((88, 40), (88, 24))
    up = load_tiled(CAVE).find("start")[0].position
    ecsphys.install(Config(y_down=True))
    assert (first_stop(), first_stop(y_down=False)) == ((88, 24), (88, 40))
    level = load_tiled(CAVE)
    assert level.find("start")[0].position == (up.x, level.size.y - up.y) != up


def test_ldtk_levels_take_their_own_place_in_the_world():
    ecsphys.install(Config(y_down=True))
    hall = load_ldtk(CASTLE, layer="Collisions", in_world=True, scale=2)
    cellar = load_ldtk(CASTLE, 1, layer="Collisions", in_world=True, scale=2)
    assert hall.bounds == (0, 0, 192, 128)
    assert (cellar.bounds[0], cellar.bounds[3]) == (192, 128)
    assert hall.tile_at((16, 48)).class_name == "ladder"
    assert copy.deepcopy(hall).tile_at((100, 120)).class_name == "stone"


def test_bodies_land_where_their_twins_do():
    def heights(y_down):
        esper.switch_world(f"y_down={y_down}")
        physics = ecsphys.install(Config(gravity=(0, 900 if y_down else -900), y_down=y_down))
        size = load_tiled(CAVE, ["Ground", "Objects"], scale=2).size
        for x in range(40, int(size.x) - 40, 24):
            y = 40 if y_down else size.y - 40
            esper.create_entity(Transform(x, y), Shape.box(8, 8, layer=2, mask=1), Body())
        for _ in range(90):
            esper.process(1 / 60)
        ys = physics.bodies().position[:, 1]
        return size.y - ys if y_down else ys

    up = heights(False)
    assert up.min() > 0 and len(set(map(math.floor, up))) > 1
    assert heights(True) == pytest.approx(up, abs=0.01)


def test_bad_input():
    with pytest.raises(LevelError, match="y_down must be True or False, not 'yes'"):
        load_tiled(CAVE, y_down="yes")
