"""Runs the recipes in docs/platformer.md, and holds the new ways of moving to the terrain."""

import random
import re
from pathlib import Path
from types import SimpleNamespace

import esper
import pytest
from pytest import approx

from ecsphys import Body, Shape, Tile, TileMap, Transform, Vec2
from tests.helpers import block, floor, get, spawn

PAGE = (Path(__file__).parents[2] / "docs" / "platformer.md").read_text("utf-8")
ICE, SPRING, WALL_JUMP, PLANET = re.findall(r"```py\n(.*?)```", PAGE, re.S)[0].split("\n\n")


def steer(recipe, game, **names):
    view = SimpleNamespace(**vars(game), place=get(game.entity, Transform))
    names |= {"esper": esper, "Shape": Shape, "GRIP": 2600, "RUN": 100, "JUMP": 400, "self": view}
    exec(recipe, names)
    return names


@pytest.mark.parametrize(("friction", "grip"), [(0.02, 260), (0.5, 2600)])
def test_ice(game, friction, grip):
    floor(friction=friction)
    game.add(0, 12)
    assert steer(ICE, game)["grip"] == grip


def test_a_spring(game):
    springs = {floor()}
    game.add(0, 12)
    steer(SPRING, game, SPRINGS=springs)
    assert max(at.y for at in game.land()) == approx(12 + 980, rel=0.03)


def test_a_wall_jump(game):
    block(game.half_width, 50, -500, 500)
    game.add(0, 0)
    game.jump_wish = 0.1
    steer(WALL_JUMP, game)
    game.play(0.1)
    assert game.body.velocity == approx((-100, 300))


def test_a_planet(game):
    spawn(Shape.circle(100), 0, 0)
    game.add(0, 150)
    for _ in range(round(2.5 / game.dt)):
        steer(PLANET, game, CENTRE=Vec2(0, 0), way=1)
        game.step()
    assert game.character.on_floor and game.place.x > 50 and game.place.y < -50


@pytest.mark.parametrize("seed", range(4))
def test_random_play_with_every_setting_never_ends_in_a_tile(game, seed):
    rng = random.Random(seed)
    kinds = [tile for tile in Tile if tile != Tile.ONE_WAY] + [Tile.EMPTY] * 40
    cells = [[rng.choice(kinds) for _ in range(8)] for _ in range(6)]
    cells[3][3] = cells[3][4] = Tile.EMPTY
    spawn(TileMap(cells, 64, outside="solid", layer=2, surface_speed=40 * (seed % 2)), 0, 0)
    spawn(Shape.box(20, 20), 290, 224, Body(rotates=seed > 1))
    game.add(224, 224, cling_speed=150, corner_correction=6, push_force=3000, step_height=5)
    for _ in range(25):
        if rng.random() < 0.4:
            game.character.jump(rng.uniform(100, 700))
        speed = rng.uniform(-900, 900)
        for _ in range(round(0.2 / game.dt)):
            game.play(game.dt, speed)
            inside = game.physics.overlapping(game.shape, get(game.entity, Transform), mask=2)
            assert all(hit.depth < 1e-3 for hit in inside) and game.body.velocity.length < 2500
