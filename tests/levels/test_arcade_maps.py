"""The maps that ship with arcade: real files, and the reference for where sprites go."""

import importlib.util
import json
import math
import sys

import pytest

from ecsphys.levels import LevelError, load_tiled
from tests.levels.geometry import solid

arcade = pytest.importorskip("arcade")

LADDERS = ":resources:tiled_maps/map_with_ladders.json"
MAPS = [
    path
    for path in sorted(arcade.resources.resolve(":resources:tiled_maps").glob("*.json"))
    if json.loads(path.read_bytes()).get("type") == "map"
]


@pytest.mark.parametrize("path", MAPS, ids=lambda path: path.name)
def test_every_map_loads(path):
    assert solid(load_tiled(path).entities).area > 0


@pytest.mark.parametrize(
    ("layer", "area", "bounds", "centroid"),
    [
        ("Platforms", 778240, (0, 0, 2560, 1920), (1387.79, 534.46)),
        ("Coins", 61720.87, (288, 128, 2304, 2048), (1448.41, 894.52)),
        ("Player Death Zones", 96069.57, (2048.38, -168.34, 2439.4, 93.54), (2243.11, -43.37)),
    ],
)
def test_geometry(layer, area, bounds, centroid):
    whole = solid(load_tiled(LADDERS, layer).entities)
    assert whole.area == pytest.approx(area, rel=0.003)
    assert whole.bounds == pytest.approx(bounds, abs=0.1)
    assert math.dist(whole.centroid.coords[0], centroid) < 1


@pytest.mark.parametrize("name", ["map_with_ladders.json", "test_objects.json", "level_1.json"])
def test_tiles_and_tile_objects_lie_on_arcades_sprites(name):
    path = f":resources:tiled_maps/{name}"
    drawn = arcade.load_tilemap(path, scaling=0.5, offset=arcade.Vec2(30, -8), lazy=True)
    level = load_tiled(path, scale=0.5, offset=(30, -8), separate=True)
    assert any(drawn.sprite_lists.values())
    for layer, sprites in drawn.sprite_lists.items():
        tiles = [item for item in level.find(layer=layer) if item.tile is not None]
        for item, sprite in zip(tiles, sprites, strict=True):
            assert item.center == pytest.approx(sprite.position, abs=0.01)
            assert item.size == pytest.approx(sprite.size)
            if item.cell is None:
                assert math.remainder(item.angle + sprite.radians, math.tau) == pytest.approx(0)


def test_resources_without_arcade(monkeypatch):
    monkeypatch.delitem(sys.modules, "arcade.resources", raising=False)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(LevelError, match="pip install arcade"):
        load_tiled(LADDERS)
