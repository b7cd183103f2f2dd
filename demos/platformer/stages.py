"""The two stages that need no file from the user."""

import esper

from ecsphys import Shape, Tile, TileMap, Vec2

from .playground import add_playground
from .things import HAZARD, HERO, LADDER, PICKUP, TILE, Coin, Patrol, Role, Stage
from .tiled import load_stage

ARCADE_MAP = ":resources:tiled_maps/map_with_ladders.json"

_PICTURE = r"""
    ..........................o.o.
    ........................H-----
    ........................H.....
    ...........o.o..........H.....
    ........../###\.........H..o..
    ...o.o.../#####\..o.....H.---.
    ......../#######\.......H.....
    ####################~~########
"""


def arcade_stage() -> Stage:
    """arcade's map, with what its file doesn't say and a few things more to play with."""
    stage = load_stage(ARCADE_MAP)
    assert stage.level is not None
    stage.start = Vec2(2.2, 1) * TILE
    (ground,) = stage.level.entities_in("Platforms")
    tiles = esper.component_for_entity(ground, TileMap)
    # These tiles have no collision shapes in their tilesets, so they load as full.
    for column in range(14, 18):
        tiles[column, 14] = Tile.ONE_WAY
    for column in range(16, 19):
        tiles[column, 0] = Tile.EMPTY
    for left_end, right_end, row in ((2, 4, 6), (9, 15, 9)):
        tiles[left_end, row], tiles[right_end, row] = Tile.SHALLOW_THICK_TR, Tile.SHALLOW_THICK_TL
    (lift,) = stage.level.entities_in("Moving Platforms")
    esper.add_component(lift, Shape.box(TILE, 36, offset=(0, 14), one_way=True))
    esper.component_for_entity(lift, Patrol).speed = 110

    stage.add_planks(Vec2(1, 3.6) * TILE, 2)
    stage.add_planks(Vec2(0.5, 5.4) * TILE, 1)
    left, right = Vec2(6.2, 7) * TILE, Vec2(9.6, 7) * TILE
    stage.set_moving(stage.add_planks(left, 2), Patrol(left, right, 80))
    for foot in ((1.3, 1), (1.4, 1.82), (11.6, 10)):
        stage.add_crate(Vec2(*foot) * TILE)
    stage.caves.append((10 * TILE, TILE, 15 * TILE, 3 * TILE))
    add_playground(stage)
    return stage


def built_in_stage() -> Stage:
    """Something of everything, for when arcade and its map are missing."""
    ground = TileMap.from_text(_PICTURE, TILE, dict.fromkeys("oH~", Tile.EMPTY))
    stage = Stage("built-in", (0, 0, ground.columns * TILE, ground.rows * TILE))
    stage.start = Vec2(2, 1) * TILE
    stage.add(Role.SOLID, Vec2(0, 0), ground)
    for row, line in enumerate(reversed(_PICTURE.split())):
        for column, letter in enumerate(line):
            place = Vec2(column + 0.5, row + 0.5) * TILE
            if letter == "o":
                shape = Shape.circle(16, sensor=True, layer=PICKUP, mask=HERO)
                stage.add(Role.COIN, place, shape, Coin())
            elif letter == "H":
                shape = Shape.box(TILE, TILE, sensor=True, layer=LADDER, mask=HERO)
                stage.add(Role.LADDER, place, shape)
            elif letter == "~":
                shape = Shape.box(TILE, TILE / 2, sensor=True, layer=HAZARD, mask=HERO)
                stage.add(Role.HAZARD, place - Vec2(0, TILE / 4), shape)
    left, right = Vec2(17, 5) * TILE, Vec2(22, 5) * TILE
    stage.set_moving(stage.add_planks(left, 2), Patrol(left, right, 80))
    stage.add_crate(Vec2(0.6, 1) * TILE)
    add_playground(stage)
    return stage
