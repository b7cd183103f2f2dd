"""Bodies that stay put keep their entries and their pairs, and no result shows it."""

import random

import esper
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ecsphys import Body, DistanceJoint, GridCell, LimitError, Projectile, Shape, Transform
from tests.helpers import block, circle, get, hits, join, spawn, start, step

pytestmark = pytest.mark.both_grids


def on_layer(physics):
    return physics._pipeline.world.grid.still_rows


def crowd(count=200):
    """Touching in twos."""
    return [
        spawn(circle(4), 40 * (n // 2 % 10) + 7 * (n % 2), 40 * (n // 20), Body())
        for n in range(count)
    ]


def touching(physics):
    return [(hit.entity, hit.other) for hit in physics.hits if hit.depth > 0]


def test_it_fills_when_most_stay_put_and_empties_when_they_go(grid):
    physics = start(grid)
    bodies = [spawn(circle(4), 20 * (n % 20), 20 * (n // 20), Body()) for n in range(400)]
    step(2)
    assert on_layer(physics) == 400
    for count, expected in ((40, 400), (400, 0)):
        for entity in bodies[:count]:
            get(entity, Body).vy = -30
        step(2)
        assert on_layer(physics) == expected
    for entity in bodies[10:]:
        get(entity, Body).vy = 0
    step(2)
    assert on_layer(physics) == 390


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from(["regular", "loose"]), st.sampled_from([None, 5, 90]))
def test_contacts_and_queries_are_those_of_all_pairs(seed, grid, cell_size):
    esper.clear_database()
    physics, rng, used = start(grid, cell_size=cell_size), random.Random(seed), 0

    def shape():
        return circle(rng.choice([3, 3, 5, 5, 40]), mask=int(rng.random() < 0.9))

    def add():
        return spawn(shape(), rng.uniform(0, 300), rng.uniform(0, 300), Body())

    bodies = [add() for _ in range(150)]
    for _ in range(14):
        for entity in rng.sample(bodies, rng.choice([0, 0, 2, 8, 70])):
            change = rng.randrange(4)
            if change == 0:
                get(entity, Transform).x += rng.choice([1e-9, 0.5, 30])
            elif change == 1:
                esper.add_component(entity, shape())
            elif change == 2:
                get(entity, Transform).position = rng.uniform(0, 300), rng.uniform(0, 300)
            else:
                esper.delete_entity(entity)
                bodies[bodies.index(entity)] = add()
        step(dt=0)
        used += on_layer(physics) > 0
        ids = np.array(sorted(bodies))
        centres = np.array([complex(*get(each, Transform).position) for each in ids.tolist()])
        shapes = [get(each, Shape) for each in ids.tolist()]
        radii, meets = np.array([(each.pieces[0].radius, each.mask) for each in shapes]).T
        overlap = np.abs(centres[:, None] - centres) < radii[:, None] + radii
        expected = ids[np.argwhere(np.triu(overlap & (meets[:, None] * meets > 0), 1))]
        assert touching(physics) == list(map(tuple, expected.tolist()))
        point = complex(rng.uniform(0, 300), rng.uniform(0, 300))
        assert (
            sorted(physics.at_point((point.real, point.imag)))
            == ids[np.abs(centres - point) < radii].tolist()
        )
    assert used


def test_a_joint_parts_and_rejoins_a_pair_on_it(grid):
    physics, (a, b, *_) = start(grid), crowd()
    step(2, dt=0)
    assert on_layer(physics) and (a, b) in touching(physics)
    joint = join(DistanceJoint(a, b, (0, 0), (7, 0)))
    for collide in (False, True, False):
        joint.collide = collide
        step(3, dt=0)
        assert ((a, b) in touching(physics)) == collide


def test_a_projectile_and_a_new_wall_meet_a_body_on_it(grid):
    physics = start(grid)
    bodies = [spawn(circle(4), 20 * n, 0, Body()) for n in range(100)]
    step(3)
    assert on_layer(physics) == 100 and get(bodies[5], GridCell).cells
    shot, wall = spawn(circle(1), 100, 50, Body(0, -9000), Projectile()), block(195, 205, 3, 9)
    step()
    assert [hit.other for hit in hits(bodies[5]) + hits(bodies[10])] == [shot, wall]


def test_its_pairs_count_towards_the_limit(grid):
    physics, _ = start(grid), crowd()
    step(3, dt=0)
    assert on_layer(physics) and physics.stats.pairs == 100
    physics.configure(max_pairs=99)
    with pytest.raises(LimitError, match="pairs"):
        step(dt=0)
    physics.configure(max_pairs=100, grid="loose" if grid == "regular" else "regular")
    step(3, dt=0)
    assert len(physics.hits) == 100


def test_a_near_miss_is_kept_for_a_move_too_small_to_change_bounds(grid):
    physics, far = start(grid), 2.0**29
    for number in range(100):
        spawn(circle(4), far + 1024 * number, far, Body())
    mover = spawn(circle(4), far + 7, far + 7, Body())
    step(4)
    assert physics._store.tables.world.grid.still_rows == 101 and physics.hits == []
    get(mover, Body).vy = -240
    step()
    assert [hit.other for hit in physics.hits] == [mover]
