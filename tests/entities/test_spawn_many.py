"""`spawn_many`, held to making the same entities one by one."""

import copy
import dataclasses
import enum
import gc
import itertools
import threading

import esper
import numpy as np
import pytest

from ecsphys import (
    Body,
    Character,
    ChildOf,
    Contact,
    Damage,
    Disabled,
    Fluid,
    GridCell,
    Health,
    Projectile,
    Shape,
    TileMap,
    Transform,
)
from tests.helpers import box, circle, floor, get, spawn, start, step
from tests.interrupts import interrupt

PLACES = np.random.default_rng(0).uniform(5, 120, (12, 2))
SORTS = [
    lambda: (circle(6), Body()),
    lambda: (circle(6),),
    lambda: (Body(1, 2, mass=3),),
    lambda: (box(9, 9), Body(rotates=True, density=2), Health(9), Damage(base=1)),
    lambda: (circle(2), Body(), Projectile(lifetime=0.1), Damage(base=2)),
    lambda: (box(9, 9), Body(), Character(), Contact()),
    lambda: (box(40, 40, sensor=True), Fluid(density=1)),
    lambda: (circle(6), Body(), Disabled()),
]


@pytest.mark.both_grids
@pytest.mark.parametrize("sort", SORTS)
def test_it_makes_the_world_that_a_loop_makes(grid, sort):
    moves = any(isinstance(each, Body) for each in sort())

    def play(in_bulk):
        esper.clear_database()
        physics = start(grid, gravity=(0, -900))
        floor()
        gone = [spawn(circle(3), 9 * n, 9, Body(), Health(1)) for n in range(8)]
        step()
        for entity in gone[:5]:
            esper.delete_entity(entity)
        if in_bulk:
            speeds = PLACES[::-1] if moves else None
            made = physics.spawn_many(PLACES, *sort(), velocities=speeds, angles=range(12)).tolist()
        else:
            made = [spawn(sort()[0], x, y, *sort()[1:], angle=n) for n, (x, y) in enumerate(PLACES)]
            for entity, speed in zip(made if moves else (), PLACES[::-1], strict=False):
                get(entity, Body).velocity = speed
        kinds = [set(map(type, esper.components_for_entity(each))) for each in made]
        sums = [physics.checksum(), physics.stats[:3]]
        step(20)
        hits = [contact.hits for _, contact in sorted(esper.get_component(Contact))]
        return made, [each - {GridCell} for each in kinds], sums, hits, physics.checksum()

    assert play(True) == play(False)


@dataclasses.dataclass
class Bag:
    items: list
    texture: object = None
    shape: object = None


@dataclasses.dataclass
class Score:
    points: int


@dataclasses.dataclass(frozen=True)
class Breed:
    name: str


class Team(enum.Enum):
    RED = 1


def test_each_gets_its_own_copy_of_what_can_change_and_shares_the_rest():
    physics, shape, texture = start(), circle(1), threading.Lock()
    given = Body(), Health(5), Score(3), Bag([[1]], texture, shape), Breed("bat"), Team.RED, shape
    first, second = physics.spawn_many([(0, 0), (9, 0)], *given).tolist()
    for each in given:
        a, b = get(first, type(each)), get(second, type(each))
        assert a == b == each
        assert len({id(a), id(b), id(each)}) == (1 if type(each) in (Breed, Team, Shape) else 3)
    get(first, Bag).items[0].append(2)
    get(first, Health).points = 1
    assert (get(second, Bag).items, get(second, Health).points) == ([[1]], 5)
    assert get(first, Bag).texture is texture and get(first, Bag).shape is shape


def test_a_body_in_use_is_only_copied():
    physics, body = start(), Body(3, 4, mass=2)
    owner = spawn(circle(1), 0, 0, body)
    step()
    (made,) = physics.spawn_many([(9, 9)], circle(1), body).tolist()
    assert get(owner, Body) is body and get(made, Body) == copy.copy(body)
    assert physics.spawn_many([], circle(1), body).tolist() == []


@pytest.mark.parametrize(
    ("positions", "components", "options", "error", "words"),
    [
        ([(0, np.nan)], (), {}, ValueError, r"positions\[0\]"),
        ([(0, 0)], (Body,), {}, TypeError, r"give it a Body\("),
        ([(0, 0)], (Transform(),), {}, TypeError, "takes no Transform"),
        ([(0, 0)], (ChildOf(1),), {}, TypeError, "takes no ChildOf"),
        ([(0, 0)], (), {"velocities": [(1, 1)]}, ValueError, "no Body"),
        ([(0, 0)], (Body(),), {"velocities": [(1, 1)] * 2}, ValueError, "1 positions but 2"),
        ([(0, 0)], (), {"angles": []}, ValueError, "1 positions but 0 angles"),
        ([(0, 0)] * 2, (TileMap.from_text("#", 8),), {"angles": [0, 1]}, ValueError, "turned"),
        ([(0, 0)], (circle(1), Body(rotates=True), Character()), {}, ValueError, "Character"),
    ],
)
def test_bad_input_makes_nothing(positions, components, options, error, words):
    physics = start()
    floor()
    before = physics.checksum()
    with pytest.raises(error, match=words):
        physics.spawn_many(positions, *components, **options)
    assert physics.checksum() == before and gc.isenabled()


def test_an_interrupt_on_any_line_leaves_all_or_none():
    physics = start()
    for line in itertools.count():
        esper.clear_database()
        floor()
        step()
        parts = circle(6), Body(), Health(1)
        was_stopped = interrupt(lambda p=parts: physics.spawn_many(PLACES[:3], *p), line)
        made = physics.bodies().entity.tolist()
        assert len(made) in (0, 3) and made == sorted(dict(esper.get_component(Health)))
        assert [get(each, Transform).position for each in made] == [
            *map(tuple, PLACES[: len(made)])
        ]
        if not was_stopped:
            break
    assert line > 100 and len(made) == 3
