"""Snapshots of some entities, which reset one episode among many."""

import random

import esper
import pytest

from ecsphys import Body, Motor, Projectile, RevoluteJoint, Shape, TargetJoint, Transform
from tests.helpers import GRAVITY, Log, block, circle, floor, get, join, place, spawn, start, step
from tests.saving.zoo import Purse

pytestmark = pytest.mark.both_grids


def episode(x, rng):
    """A heap of crates and a motored arm, on the floor that all the episodes share."""
    crates = [
        spawn(
            Shape.box(16, 16),
            x + rng.uniform(-9, 9),
            9 + 17 * level,
            Body(rotates=level != 1, mass=rng.choice([1, 30])),
            Purse(),
        )
        for level in range(4)
    ]
    arm = spawn(Shape.box(60, 6), x + 50, 40, Body(rotates=True))
    join(RevoluteJoint(None, arm, (x + 50, 40), motor=Motor(3, 1e6)))
    return [*crates, arm]


def play(physics, watched, steps=40):
    seen = []
    for _ in range(steps):
        step()
        get(watched[0], Purse).gold += 1
        seen += [repr(get(each, kind)) for each in watched for kind in (Transform, Body)]
        seen += [get(watched[0], Purse).gold, [h for h in physics.hits if h.other in watched]]
    return seen


def world(grid, sleep):
    physics, rng = start(grid, gravity=GRAVITY, sleep=sleep), random.Random(1)
    floor(friction=0.5)
    episodes = [episode(400 * number, rng) for number in range(3)]
    step(20)
    return physics, episodes


@pytest.mark.parametrize("sleep", [False, True])
def test_an_episode_replays_to_the_same_bits_whatever_the_others_do(grid, sleep):
    physics, (_, own, other) = world(grid, sleep)
    snapshot, expected = physics.snapshot(entities=own), play(physics, own)
    for kick in (0, 900):
        get(other[0], Body).vy = kick
        esper.delete_entity(own[1])
        esper.create_entity(TargetJoint(own[2], place(own[2])))
        step(100)
        physics.restore(snapshot)
        assert play(physics, own) == expected
    assert not esper.get_component(TargetJoint)


@pytest.mark.parametrize("sleep", [False, True])
def test_the_other_episodes_play_as_if_none_were_reset(grid, sleep):
    physics, (own, other, _) = world(grid, sleep)
    whole, snapshot = physics.snapshot(), physics.snapshot(entities=own)
    expected = play(physics, other, 120)
    physics.restore(whole)
    seen = []
    for _ in range(12):
        seen += play(physics, other, 10)
        physics.restore(snapshot)
    assert seen == expected


def test_another_entitys_component_is_left_alone_though_the_episode_refers_to_it(grid):
    physics, theirs, own = start(grid), Purse(10), Purse(10)
    esper.create_entity(theirs)
    snapshot = physics.snapshot(entities=[esper.create_entity([theirs, own])])
    theirs.gold = own.gold = 3
    physics.restore(snapshot)
    assert (theirs.gold, own.gold) == (3, 10)


def test_later_spawns_and_the_next_id_are_left_alone(grid):
    physics, log = start(grid), Log()
    block(15, 16, -9, 9)
    ball = spawn(circle(1), 0, 50, Body(60))
    snapshot = physics.snapshot(entities=[ball])
    shot = spawn(circle(1), 0, 0, Body(600), Projectile())
    step(2)
    physics.restore(snapshot)
    assert (place(ball).x, esper.entity_exists(shot), esper.create_entity()) == (0, True, shot + 1)
    step()
    assert (esper.entity_exists(shot), len(log.begins)) == (False, 1)


def test_it_is_refused_once_its_ids_or_its_components_may_be_anothers(grid):
    physics = start(grid)
    empty, ball = physics.snapshot(), spawn(circle(1), 0, 0, Body())
    snapshot = physics.snapshot(entities=[ball])
    thief = spawn(circle(1), 9, 9, esper.remove_component(ball, Body))
    with pytest.raises(ValueError, match=f"entity {ball} shares its Body with entity {thief}"):
        physics.restore(snapshot)
    physics.restore(empty)
    assert esper.create_entity(Purse()) == ball
    with pytest.raises(ValueError, match="may now mean other entities"):
        physics.restore(snapshot)
