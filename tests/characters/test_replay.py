"""Jumps, loops, pushes and conveyors, through saves and rollbacks and with y down."""

import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Character, Shape, TileMap, Transform
from tests.helpers import get, spawn, start, step
from tests.saving.test_same_bits import reload, wreck_and_restore

ROOM = "P..#..Q\n.......\nL....-J"


def play(grid, seed, sign=1, disturb=None):
    """The hero's place and readings in each step, with y turned up again."""
    esper.switch_world(f"{seed} {sign} {disturb}")
    rng, physics = random.Random(seed), start(grid, gravity=(0, -900 * sign), y_down=sign < 0)
    spawn(TileMap.from_text(ROOM, 64, outside="solid"), 0, 0 if sign > 0 else -192)
    spawn(Shape.box(90, 4, surface_speed=70), 160, sign * 1)
    spawn(Shape.box(60, 6), 100, sign * 70, Body(9, sign * 4, kinematic=True))
    spawn(Shape.box(20, 20), 270, sign * 10, Body(mass=2))
    character = Character(cling_speed=200, corner_correction=5, push_force=4000, step_height=4)
    hero = spawn(Shape.capsule(7, 22), 230 + rng.random(), sign * 12, Body(), character)
    seen, speed = [], 0
    for number in range(240):
        if number % 40 == 0:
            speed = rng.choice([-420, -130, 130, 420])
        get(hero, Body).vx, character = speed, get(hero, Character)
        if rng.random() < 0.03 and character.on_floor:
            character.jump(450)
        if disturb and number % 3 == 0:
            disturb(physics)
        step()
        character = get(hero, Character)
        vectors = get(hero, Transform).position, character.floor_velocity, character.wall_normal
        seen.append([np.multiply(each or (0, 0), (1, sign)) for each in vectors])
    return np.array(seen)


@pytest.mark.parametrize("disturb", [reload, wreck_and_restore])
@pytest.mark.parametrize("seed", range(8))
def test_it_goes_on_to_the_same_bits(grid, seed, disturb):
    assert play(grid, seed, disturb=disturb).tobytes() == play(grid, seed).tobytes()


@pytest.mark.parametrize("seed", range(20))
def test_with_y_down_it_is_its_twin_mirrored(grid, seed):
    assert play(grid, seed, -1) == approx(play(grid, seed), abs=0.05)
