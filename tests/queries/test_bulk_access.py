"""Reads and writes of many entities at once."""

import random

import esper
import numpy as np
import pytest
from pytest import approx

from ecsphys import ALL, Body, Hit, LimitError, Shape, TileMap, Transform
from tests.helpers import (
    block,
    circle,
    floor,
    get,
    place,
    spawn,
    start,
    step,
    velocity,
)

pytestmark = pytest.mark.both_grids

LAYERS = 1, 2, 3, 1 << 63


def test_bulk_reading_and_writing(grid):
    physics = start(grid)
    wall = block(100, 110, -9, 9)
    balls = [spawn(circle(2), 10 * n, 50, Body(n, 0), angle=n) for n in range(4)]
    step(dt=0)
    esper.delete_entity(balls.pop(0))
    balls.append(spawn(circle(3), 40, 50, Body(4, 0), angle=4))
    bodies, shapes = physics.bodies(), physics.shapes()
    assert (bodies.entity.tolist(), bodies.angle.tolist()) == (balls, [1, 2, 3, 4])
    assert bodies.position.tolist() == [list(place(ball)) for ball in balls]
    assert [shapes.palette[index] for index in shapes.shape] == [
        get(e, Shape) for e in [wall, *balls]
    ]
    physics.set_positions([wall, balls[0]], [(0, 0), (6, 0)])
    physics.set_velocities(bodies.entity, -bodies.velocity)
    assert (physics.at_point((0, 0)), velocity(balls[1])) == ([wall], (-2, 0))
    step(dt=0)
    assert (
        [
            Hit(*row, None, time)
            for *row, time, _, _ in zip(
                *(column.tolist() for column in physics.contacts()), strict=True
            )
        ]
        == [hit._replace(normal=list(hit.normal), point=list(hit.point)) for hit in physics.hits]
        != []
    )


@pytest.mark.parametrize(
    ("entities", "vectors", "words"),
    [
        ([2, 9], [(1, 1), (1, 1)], "entity 9 is deleted"),
        ([2, 1], [(1, 1), (1, 1)], "entity 1 .* a Body"),
        ([2, 2], [(1, 1), (1, 1)], "more than once"),
        ([2], [(1, 1), (1, 1)], "1 entities but 2"),
        ([2], [(1, np.nan)], "finite"),
        ([2.0], [(1, 1)], "ids"),
    ],
)
def test_a_bad_bulk_write_changes_nothing(entities, vectors, words):
    physics = start()
    floor()
    ball = spawn(circle(2), 0, 50, Body())
    with pytest.raises((TypeError, ValueError), match=words):
        physics.set_velocities(entities, vectors)
    assert velocity(ball) == (0, 0)


def test_bodies_by_layer_follow_a_change_of_shape():
    physics = start()
    ball = spawn(circle(1, layer=2), 0, 0, Body())
    raft = spawn(TileMap([[1]], 8, layer=4), 50, 0, Body(kinematic=True))
    assert [physics.bodies(mask).entity.tolist() for mask in (2, 4)] == [[ball], [raft]]
    esper.add_component(ball, circle(1, layer=4))
    assert [physics.bodies(mask).entity.tolist() for mask in (2, 4)] == [[], [ball, raft]]
    get(raft, TileMap).__init__([[1]], 8, layer=2)
    assert [physics.bodies(mask).entity.tolist() for mask in (2, 4)] == [[raft], [ball]]


def churn(rng):
    """Delete a third of the entities and make others, so that rows are in no order of id."""
    for entity, _ in esper.get_component(Transform):
        if rng.random() < 1 / 3:
            esper.delete_entity(entity, immediate=True)
    for _ in range(rng.choice([0, 3, 150])):
        for _ in range(rng.choice([0, 0, 0, 200])):
            esper.delete_entity(esper.create_entity(), immediate=True)
        x, y, angle, vx, vy = (rng.uniform(-999, 999) for _ in range(5))
        shape, body = circle(1, layer=rng.choice(LAYERS)), Body(vx, vy, spin=x, mass=abs(y))
        parts = rng.choice([(shape, body), (shape, body), (shape,), (body,)])
        esper.create_entity(Transform(x, y, angle), *parts)


def bodies_one_by_one(mask=ALL):
    return [
        (entity, list(at.position), list(body.velocity), at.angle, body.spin, body.mass, False)
        for entity, (at, body) in sorted(esper.get_components(Transform, Body))
        if mask == ALL or ((shape := esper.try_component(entity, Shape)) and shape.layer & mask)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_bulk_read_gives_what_the_components_hold(seed):
    physics, rng = start(), random.Random(seed)
    for _ in range(8):
        churn(rng)
        for mask in (ALL, 0, ~1, *LAYERS):
            columns = (column.tolist() for column in physics.bodies(mask))
            assert list(zip(*columns, strict=True)) == bodies_one_by_one(mask)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("arrange", [sorted, list, lambda ids: sorted(ids, reverse=True)])
def test_a_bulk_write_reaches_just_the_listed_bodies(seed, arrange):
    physics, rng = start(), random.Random(seed)
    for _ in range(8):
        churn(rng)
        expected = {entity: motion for entity, _, motion, *_ in bodies_one_by_one()}
        ids = arrange(rng.sample(list(expected), len(expected) // rng.choice([1, 2, 20])))
        written = {entity: [rng.random(), rng.random()] for entity in ids}
        physics.set_velocities(ids, list(written.values()))
        assert {entity: list(velocity(entity)) for entity in expected} == expected | written


@pytest.mark.parametrize("index", range(6))
def test_one_bad_id_among_ascending_ones_is_refused(index):
    physics = start()
    trios = [[spawn(circle(1), 0, 0, Body()), floor(), floor()] for _ in range(6)]
    balls, (ball, wall, gone) = [trio[0] for trio in trios], trios[index]
    esper.delete_entity(gone, immediate=True)
    for bad in (ball, wall, gone, -1, 0, 1 << 62):
        words = "listed more than once" if bad == ball else "deleted, or lacks"
        with pytest.raises(ValueError, match=f"entity {bad} is {words}"):
            physics.set_velocities(np.insert(np.int64(balls), index + 1, bad), np.ones((7, 2)))
    assert not physics.bodies().velocity.any()


def test_each_bulk_read_gives_arrays_of_its_own():
    physics = start()
    ball = spawn(circle(1), 1, 2, Body(3, 4), angle=5)
    first, second = physics.bodies(), physics.bodies()
    for column in first:
        column[:] = 0
    for bodies in (second, physics.bodies()):
        listed = [column.tolist() for column in bodies]
        assert listed == [[ball], [[1, 2]], [[3, 4]], [5], [0], [1], [False]]


def test_bodies_can_be_read_by_layer():
    physics = start()
    made = [spawn(circle(1, layer=layer), 0, 0, Body()) for layer in (1, 2, 3, 1 << 63)]
    bare = esper.create_entity(Transform(), Body())
    spawn(circle(1, layer=2), 0, 0)
    assert physics.bodies(mask=2).entity.tolist() == made[1:3]
    assert physics.bodies(~3).entity.tolist() == made[3:]
    assert physics.bodies().entity.tolist() == [*made, bare]


def test_impulses_in_bulk_add_up_or_change_nothing():
    physics = start(sleep=True)
    a, b, wall = (spawn(circle(1), 9 * n, 0, Body(mass=n + 1, kinematic=n == 2)) for n in range(3))
    step(40)
    physics.apply_impulses([b, a, b, wall], [(2, 0), (0, 3), (4, 2), (9, 9)])
    with pytest.raises(LimitError, match=f"entity {b}'s velocity"):
        physics.apply_impulses([a, b], [(1, 1), (1e9, 0)])
    with pytest.raises(ValueError, match="entity 99"):
        physics.apply_impulses([a, 99], [(1, 1), (1, 1)])
    physics.apply_impulses([], [])
    step(60)
    assert physics.bodies().position == approx(np.array([(0, 3), (12, 1), (18, 0)]))
