"""The short paths that a large or a sparse world takes give what the long ones do."""

import esper
import numpy as np
import pytest

from ecsphys import Body, Shape, Transform
from ecsphys.kernels.contacts.persistence import SPARSE_CONTACTS
from ecsphys.kernels.dynamics.projection import SOLVED_RUN
from ecsphys.kernels.dynamics.solver_bodies import CLEARING_BODIES
from tests.helpers import circle, get, spawn, start, step

pytestmark = pytest.mark.both_grids


def story_of_a_crowd(grid, bystanders, hub):
    """Every hit of a jostling crowd. Bystanders touch nothing, and make the contacts sparse."""
    esper.clear_database()
    physics, rng, story = start(grid), np.random.default_rng(5), []
    if hub:
        spawn(circle(70), 0, 0, Body(mass=1000))
    for at, velocity in rng.uniform(-80, 80, (80, 2, 2)):
        spawn(circle(4, bounce=0.5), *at, Body(*velocity))
    for number in range(bystanders):
        spawn(circle(4), 1000 + 20 * number, 0, Body())
    for _ in range(30):
        step()
        story.append(list(physics.hits))
    return story


@pytest.mark.parametrize("hub", [False, True])
def test_sparse_contacts_are_ordered_and_continued_as_dense_ones_are(grid, hub):
    crowded, sparse = (story_of_a_crowd(grid, count, hub) for count in (0, 1000))
    assert sparse == crowded
    assert any(len(hits) > SPARSE_CONTACTS * 81 for hits in crowded) or not hub
    pairs = [[(hit.entity, hit.other) for hit in hits] for hits in sparse]
    assert pairs == [sorted(each) for each in pairs]
    for before, now, hits in zip([[], *pairs], pairs, sparse, strict=False):
        assert [hit.began for hit in hits] == [pair not in before for pair in now]
    assert not all(hit.began for hits in sparse for hit in hits)


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_body_shoved_out_of_the_clearing_is_stopped_by_the_wall(grid, way):
    start(grid)
    way = np.array(way, float)
    for number in range(CLEARING_BODIES):
        for nudge in (0, 7):
            spawn(circle(4), *(-way * (100 + 30 * number + nudge)), Body())
    spawn(Shape.box(*(np.abs(way) * 2 + np.abs(way[::-1]) * 400)), *(way * 21))
    light = spawn(circle(4), *(way * 13), Body())
    spawn(circle(12), *(way * 7), Body(mass=1000))
    step()
    at = get(light, Transform)
    assert way @ (at.x, at.y) == pytest.approx(16)


@pytest.mark.parametrize("count", [1, SOLVED_RUN, SOLVED_RUN + 1, 3 * SOLVED_RUN - 1])
def test_every_run_of_isolated_pairs_swaps_speeds_and_parts(grid, count):
    start(grid)
    ball = circle(4, bounce=1)
    couples = [
        (spawn(ball, 0, 20 * number, Body(60 + number)), spawn(ball, 8.5, 20 * number, Body(-30)))
        for number in range(count)
    ]
    step()
    for number, (left, right) in enumerate(couples):
        assert (get(left, Body).vx, get(right, Body).vx) == pytest.approx((-30, 60 + number))
        assert get(right, Transform).x - get(left, Transform).x == pytest.approx(8)


def test_a_swept_body_is_paired_again_and_every_other_pair_stays(grid):
    """Some of the others' rows are the same as its own modulo 64."""
    physics = start(grid)
    wall, fast = spawn(Shape.box(2, 50), 50, -100), spawn(circle(4), 0, -100, Body(6000))
    beyond = spawn(circle(4), 103, -100, Body())
    couples = [tuple(spawn(circle(4), x, 20 * y, Body()) for x in (0, 7)) for y in range(100)]
    step()
    assert [(hit.entity, hit.other) for hit in physics.hits] == [(wall, fast), *couples]
    assert get(beyond, Transform).x == 103
