"""`physics.nearest`, against shapely."""

import math
import random

import numpy as np
import pytest
import shapely
from pytest import approx

from ecsphys import Body, TileMap, Transform
from tests.helpers import (
    circle,
    get,
    spawn,
    start,
)
from tests.reference import SOLID_TILES, random_shape, solid, solid_tiles

pytestmark = pytest.mark.both_grids


@pytest.mark.parametrize("seed", range(10))
def test_nearest_agrees_with_shapely(grid, seed):
    physics, rng = start(grid), random.Random(seed)
    cells = np.array(
        [[rng.choice(SOLID_TILES) * (rng.random() < 0.2) for _ in range(8)] for _ in range(8)]
    )
    solids = {spawn(TileMap(cells, 32), 0, 0): solid_tiles(cells, 32)}
    for _ in range(30):
        shape, at = random_shape(rng, 12), (rng.uniform(-200, 400), rng.uniform(-200, 400))
        entity = spawn(shape, *at, *[Body()] * rng.randrange(2), angle=rng.random())
        solids[entity] = solid(shape, get(entity, Transform))
    for _ in range(40):
        point, reach = (
            (rng.uniform(-50, 300), rng.uniform(-50, 300)),
            rng.choice([30, 150, math.inf]),
        )
        count = rng.choice([1, 4, 99])
        distances = {each: solids[each].distance(shapely.Point(point)) for each in solids}
        found = physics.nearest(point, reach, count=count)
        wanted = sorted(each for each in distances.values() if each <= reach)[:count]
        assert [hit.distance for hit in found] == approx(wanted, abs=0.02)
        for hit in found:
            assert hit.distance == approx(distances[hit.entity], abs=0.02)
            assert solids[hit.entity].distance(shapely.Point(hit.point)) < 0.02
            assert hit.point + hit.normal * hit.distance == approx(point)


def test_nearest_takes_the_usual_filters(grid):
    physics = start(grid)
    me, zone = spawn(circle(5), 0, 0), spawn(circle(5, sensor=True), 20, 0)
    friend, foe = spawn(circle(5), 30, 0), spawn(circle(5, layer=2), 40, 0)

    def first(**filters):
        return [hit.entity for hit in physics.nearest((0, 0), 100, **filters)]

    assert (first(), first(exclude=[me]), first(mask=2)) == ([me], [friend], [foe])
    assert first(exclude=[me], sensors=True) == [zone] and first(mask=4) == []
