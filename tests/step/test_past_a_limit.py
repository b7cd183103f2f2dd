"""A step that passes a limit is taken back to the bit, or run without its cause."""

import math
import random

import esper
import numpy as np
import pytest

from ecsphys import (
    Body,
    Character,
    Disabled,
    Health,
    LimitError,
    Motor,
    RevoluteJoint,
    TileMap,
    Transform,
)
from tests.digests.scenes import Digest, build_chaos
from tests.helpers import Between, block, box, circle, get, spawn, start, step

FAR = 5e8
APART = {"layer": 2, "mask": 2}


def too_far():
    return [spawn(circle(1, **APART), 1e9, 0, Body(100, 0))]


def too_many_tiles():
    tiles = spawn(TileMap([[1]], 0.001, outside="wrap", **APART), 0, 0)
    return [tiles, spawn(box(50, 50, **APART), FAR, 0, Body())]


def too_fast_by_the_solver():
    striker = spawn(circle(1e6, **APART), FAR, 0, Body(1e6, 0, mass=1000))
    return [striker, spawn(circle(1e6, bounce=100, **APART), FAR + 2e6 + 100, 0, Body())]


def too_many_tiles_in_the_response():
    """A body is pushed a long way, through the empty cells of a very fine map."""
    tiles = spawn(TileMap(np.zeros((2, 2)), 0.5, outside="wrap", layer=2, mask=4), 0, 0)
    light = spawn(box(1500, 1500, layer=4, mask=2 | 8), FAR, 0, Body())
    return [
        tiles,
        light,
        spawn(box(20_000, 20_000, layer=8, mask=4), FAR + 1, 0, Body(mass=1e6), angle=0.3),
    ]


def state(physics):
    digest = Digest(physics)
    digest.add(*physics.bodies(), *physics.contacts()._replace(impulse=0), physics.stats.contacts)
    for kind in (Character, Health):
        digest.add(
            sorted((entity, each.__getstate__()) for entity, each in esper.get_component(kind))
        )
    return str(digest)


def play_on(physics):
    digest = Digest(physics)
    digest.step(10)
    return str(digest)


def too_fast_by_a_motor():
    wheel = spawn(circle(5, **APART), FAR, 0, Body(rotates=True))
    esper.add_component(wheel, RevoluteJoint(None, wheel, (FAR, 0), motor=Motor(1e6, math.inf)))
    return [wheel]


@pytest.mark.parametrize("trouble", [too_far, too_fast_by_the_solver, too_fast_by_a_motor])
def test_a_runaway_is_disabled_and_the_rest_go_on_to_the_bit(grid, trouble):
    def chaos_after(trouble):
        esper.clear_database()
        physics = build_chaos(grid, random.Random(1))
        step(15)
        culprits = trouble()
        step()
        disabled = [entity for entity, _ in esper.get_component(Disabled)]
        for entity in culprits:
            esper.delete_entity(entity)
        return disabled == culprits[-1:], state(physics), play_on(physics)

    assert chaos_after(trouble) == chaos_after(list)


@pytest.mark.parametrize("trouble", [too_many_tiles, too_many_tiles_in_the_response])
def test_the_world_goes_on_as_if_the_step_had_never_been(grid, trouble):
    physics = build_chaos(grid, random.Random(1))
    step(15)
    expected = play_on(physics)
    esper.clear_database()
    physics = build_chaos(grid, random.Random(1))
    step(15)
    culprits = trouble()
    before = state(physics)
    for _ in range(2):
        with pytest.raises(LimitError, match="taken back") as raised:
            step()
        assert raised.value.entity in culprits
        assert state(physics) == before
    for entity in culprits:
        esper.delete_entity(entity)
    assert play_on(physics) == expected


def test_what_the_game_wrote_in_mid_step_stands(grid):
    start(grid, gravity=(0, -900))
    steered, placed, idle = (
        block(n * 50, n * 50 + 9, 0, 9, Body(60, -0.0, spin=1)) for n in range(3)
    )
    too_many_tiles_in_the_response()

    def write():
        get(steered, Body).velocity, get(steered, Transform).angle = (1, 2), 3
        get(placed, Transform).position = (7, 800)

    Between(write)
    with pytest.raises(LimitError):
        step()
    assert (get(steered, Transform), get(steered, Body).velocity) == (
        Transform(4.5, 4.5, 3),
        (1, 2),
    )
    assert (get(placed, Transform), get(placed, Body).velocity) == (Transform(7, 800), (60, 0))
    assert repr(get(idle, Body).vy) == "-0.0"
