"""Shapes of one group never meet."""

import random

import pytest

from ecsphys import Body, Projectile
from tests.helpers import block, circle, hits, place, spawn, start, step


@pytest.mark.parametrize("speed", [60, 2000])
@pytest.mark.parametrize("extra", [[], [Projectile]])
def test_a_body_passes_through_its_own_group_and_no_other(grid, speed, extra):
    start(grid)
    block(20, 22, -9, 9, group=-4), block(60, 62, -9, 9, group=5)
    mate = spawn(circle(3, group=-4), 40, 0, Body())
    ball = spawn(circle(3, group=-4), 0, 0, Body(speed), *(k(delete_on_hit=False) for k in extra))
    step(70)
    assert (place(ball).x, place(mate).x) == pytest.approx((57, 40))


def test_heaps_meet_every_shape_but_those_of_their_own_group(grid):
    """They are large enough for grid layers of their own, and more than there are such layers."""
    rng, physics = random.Random(1), start(grid)
    groups = {}
    for number in range(11 * 70):
        group, at = number % 11, (rng.uniform(0, 3) + 9 * (number % 11), rng.uniform(0, 3))
        if group or number < 30:
            groups[spawn(circle(3.5, group=group), *at, Body())] = group, complex(*at)
    step(dt=0)
    wanted = {
        (a, b)
        for a, (one, here) in groups.items()
        for b, (two, there) in groups.items()
        if a < b and (one != two or not one) and abs(here - there) < 7
    }
    assert physics._store.tables.world.grid.heaps.count == 8
    assert {hit[:2] for hit in physics.hits} == wanted and len(wanted) > 100


def test_a_heap_is_never_paired_with_itself(grid):
    physics = start(grid, gravity=(0, -900))
    ground = block(-99, 99, -9, 0)
    heap = [spawn(circle(3, group=1), 0, 9, Body()) for _ in range(5000)]
    step(20)
    assert physics.stats.pairs == 5000 and [hit.other for hit in hits(heap[-1])] == [ground]
