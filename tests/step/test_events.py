"""Contacts, events and damage."""

import functools
import random

import esper
import pytest
from pytest import approx

from ecsphys import (
    Body,
    Contact,
    Damage,
    Health,
    Hit,
    TileMap,
    Transform,
    Vec2,
)
from tests.helpers import (
    GRAVITY,
    Between,
    Log,
    box,
    circle,
    floor,
    get,
    hits,
    picture,
    place,
    spawn,
    start,
    step,
)


def pairs(found):
    return [(hit.entity, hit.other) for hit in found]


def three_touching_pairs():
    for x in (0, 100, 200):
        spawn(box(9, 9, sensor=True), x, 0)
        spawn(circle(1), x, 0, Body())
    return [(1, 2), (3, 4), (5, 6)]


def test_hits_are_values_seen_from_either_side(grid):
    physics = start(grid)
    ground, ball = floor(), spawn(circle(10), 5, 9, Body(0, -60))
    step()
    [listed], [own] = physics.hits, hits(ball)
    assert own == Hit(ball, ground, Vec2(0, 1), 2, Vec2(5, -1), 60, True, None)
    assert (listed.entity, listed.normal, listed.seen_from(ball)) == (ground, (0, -1), own)
    assert physics.begun == hits(ground) == [listed]
    get(ball, Transform).y = 50
    step()
    assert (pairs(physics.ended), own.depth, bool(get(ball, Contact))) == (
        [(ground, ball)],
        2,
        False,
    )
    with pytest.raises(ValueError, match="entity 9 is not in this hit"):
        own.seen_from(9)


def test_a_corner_is_two_hits_and_one_pair(grid):
    physics = start(grid)
    picture("#.\n##")
    crate = spawn(box(16, 16), 39.5, 38, Body())
    step()
    assert sorted((hit.normal, hit.depth, hit.tile) for hit in hits(crate)) == [
        ((0, 1), 2, (1, 0)),
        ((1, 0), 0.5, (0, 1)),
    ]
    assert [hit.depth for hit in physics.hits] == [2]


@pytest.mark.parametrize("gravity", [(0, 0), GRAVITY])
def test_a_resting_contact_does_not_flicker(grid, gravity):
    start(grid, gravity=gravity)
    log = Log()
    floor()
    spawn(circle(10), 0, 7, Body())
    step(200)
    assert (len(log.begins), log.ends) == (1, [])


@pytest.mark.parametrize(
    ("first", "second", "meet"),
    [
        ({"layer": 2}, {"mask": 2, "body": 1}, True),
        ({"layer": 2}, {"mask": 1, "body": 1}, False),
        ({"mask": 2}, {"body": 1}, False),
        ({}, {}, False),
        ({"sensor": True}, {}, True),
        ({"sensor": True}, {"sensor": True}, False),
        ({"sensor": True}, {"sensor": True, "body": 1}, True),
        ({"sensor": True}, {"tiles": 1}, False),
        ({"sensor": True, "body": 1}, {"tiles": 1}, True),
    ],
)
def test_which_shapes_meet(grid, first, second, meet):
    physics = start(grid)
    for options in (dict(first), dict(second)):
        others = [Body()] * options.pop("body", 0)
        spawn(TileMap([[1]], 9) if options.pop("tiles", 0) else circle(5, **options), 0, 0, *others)
    step()
    assert bool(physics.hits) == meet


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (Damage(base=1, per_depth=10, per_speed=0.5), [1 + 10 + 30]),
        (Damage(per_depth=1, min_depth=2.5), [3]),
        (Damage(per_depth=1, min_depth=2.5, repeat=True), [3, 4]),
        (Damage(base=1, min_speed=61), []),
        (Damage(base=1, mask=2), []),
    ],
)
def test_damage(grid, damage, expected):
    start(grid)
    log = Log()
    ball, spikes = spawn(circle(10), 0, 10, Body(0, -60), Health(100)), floor(damage, sensor=True)
    step(4)
    assert [amount for _, amount in log.damages] == approx(expected)
    assert pairs(hit for hit, _ in log.damages) == [(ball, spikes)] * len(expected)
    assert get(ball, Health).points == approx(100 - sum(expected))


def test_death_fires_once_and_deletes_nothing(grid):
    start(grid)
    log = Log()
    ball = spawn(circle(10), 0, 0, Body(), Health(5))
    for _ in range(2):
        floor(Damage(base=2, repeat=True), sensor=True)
    step(9)
    assert (log.deaths, len(log.damages), get(ball, Health).points) == ([ball], 3, 0)


def test_a_new_touch_hurts_again_with_the_values_of_the_moment(grid):
    start(grid)
    ball, spikes = spawn(circle(10), 0, 0, Body(), Health(100)), floor(Damage(base=2), sensor=True)
    for y in (0, 0, 50, 0):
        get(ball, Transform).y = y
        step()
        get(spikes, Damage).base = 30
    assert get(ball, Health).points == 68


def test_a_handler_that_raises_loses_no_other_event():
    start()
    expected, seen = three_touching_pairs(), []

    def fragile(hit):
        seen.append(hit)
        if len(seen) == 1:
            raise KeyError("the game's own")

    esper.set_handler("contact_begin", fragile)
    with pytest.raises(KeyError, match="game's own"):
        step()
    step(2)
    assert pairs(seen) == expected


@pytest.mark.parametrize("from_handler", [False, True])
def test_events_reach_only_their_own_world(from_handler):
    home = esper.current_world
    esper.switch_world("menu")
    start()
    menu_log, menu_ball = Log(), spawn(circle(1), 0, 0, Body(60, 0))
    esper.switch_world(home)
    start()
    expected, log, leaving = three_touching_pairs(), Log(), [True]

    def leave(*hit):
        if leaving and leaving.pop():
            esper.switch_world("menu")

    esper.set_handler("contact_begin", leave) if from_handler else Between(leave)
    step()
    assert (menu_log.begins, place(menu_ball).x) == ([], 0)
    esper.switch_world(home)
    step()
    assert pairs(log.begins) == expected


@pytest.mark.parametrize("from_handler", [False, True])
def test_clear_database_drops_contacts_silently(from_handler):
    physics, log = start(), Log()
    expected = three_touching_pairs()

    def restart(hit=None):
        esper.remove_handler("contact_begin", restart)
        esper.clear_database()
        three_touching_pairs()

    if from_handler:
        esper.set_handler("contact_begin", restart)
    step()
    if not from_handler:
        old = get(1, Contact)
        restart()
        assert physics.hits == []
    step()
    # Handlers run in no set order, so the log may or may not have had the event that restarted.
    before = [[], expected[:1]] if from_handler else [expected]
    assert pairs(log.begins) in [heard + expected for heard in before]
    assert log.ends == []
    assert from_handler or not old


def test_handlers_run_in_the_order_in_which_they_were_set():
    class Listener:
        def __init__(self, number):
            self.number = number

        def hear(self, hit):
            told.append(self.number)

    told, numbers = [], random.Random(1).sample(range(40), 40)
    listeners = [Listener(number) for number in range(40)]
    handlers = [
        each.hear if each.number % 2 else functools.partial(each.hear) for each in listeners
    ]
    for number in numbers:
        esper.set_handler("contact_begin", handlers[number])
        if number == numbers[20]:
            start()
    spawn(circle(5), 0, 0), spawn(circle(5), 1, 0, Body())
    step()
    assert told == numbers
