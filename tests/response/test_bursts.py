"""Very many bodies on one spot keep only some of their pairs with each other, and spread out."""

import math
import random
import tracemalloc

import esper
import numpy as np
import pytest

from ecsphys import Body, LimitError, ResponseSystem, Shape, Vec2
from tests.helpers import block, box, circle, floor, hits, regular_polygon, spawn, start, step

SHAPES = {
    "circle": lambda **options: Shape.circle(2, **options),
    "box": lambda **options: Shape.box(4, 4, **options),
    "hexagon": lambda **options: Shape.polygon(regular_polygon(6, 2), **options),
    "capsule": lambda **options: Shape.capsule(3, 6, **options),
    "corner": lambda **options: Shape.polygon(
        [(0, 0), (5, 0), (5, 1), (1, 1), (1, 5), (0, 5)], **options
    ),
    "many pieces": lambda **options: Shape.polygon(
        [Vec2(2 + k % 2, 0).rotated(k * math.tau / 40) for k in range(40)], **options
    ),
}


def burst(count, shape=None, speed=0, y=0, **settings):
    rng, shape = random.Random(1), shape or SHAPES["circle"]()
    speeds = [Vec2(speed * rng.uniform(0.3, 1), 0).rotated(rng.uniform(0, 7)) for _ in range(count)]
    return [spawn(shape, 0, y, Body(*each, **settings)) for each in speeds]


def state(physics):
    bodies = physics.bodies()
    return bodies.position.tobytes(), bodies.velocity.tobytes(), len(physics.hits)


def spread(physics):
    position = physics.bodies().position
    return np.hypot(*(position - position.mean(axis=0)).T).mean()


def test_a_burst_with_more_pairs_than_the_limit_steps_in_little_memory(grid):
    physics, _ = start(grid), burst(1500, speed=60)
    tracemalloc.start()
    step()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert physics.stats.pairs > physics.config.max_pairs and peak < 50e6
    assert 1500 < physics.stats.contacts < 30 * 1500


@pytest.mark.parametrize("sensor", [False, True])
@pytest.mark.parametrize("speed", [0, 3000])
@pytest.mark.parametrize("kind", SHAPES)
def test_any_shape_keeps_few_pairs(kind, speed, sensor, grid):
    physics, _ = start(grid), burst(160, SHAPES[kind](sensor=sensor), speed)
    step()
    assert physics.stats.contacts < 10 * 160


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("kind", ["circle", "box", "hexagon"])
def test_it_spreads_out_and_gains_no_speed(kind, rotates, grid):
    physics, _ = start(grid), burst(200, SHAPES[kind](), rotates=rotates)
    step(120)
    assert spread(physics) > 17 and max(hit.depth for hit in physics.hits) < 1
    assert abs(physics.bodies().velocity).max() < 1


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("speed", [0, 100, 2000])
def test_results_depend_on_no_grid_no_limit_and_no_past(speed, rotates):
    """With the low limit the pairs are listed again, and without it they are thinned in place."""
    states = set()
    for number, settings in enumerate(
        [
            {"grid": "regular"},
            {"grid": "loose", "max_pairs": 40_000},
            {"grid": "regular", "cell_size": 1.5, "max_pairs": 40_000},
            {"grid": "loose", "cell_size": 100},
        ]
    ):
        esper.switch_world(f"burst {number}")
        physics, _ = start(gravity=(0, -500), **settings), floor()
        burst(150, speed=speed, y=5, rotates=rotates)
        burst(100, SHAPES["box"](), speed, y=5, rotates=rotates)
        burst(50, SHAPES["circle"](sensor=True), speed, y=5)
        step()
        snapshot = physics.snapshot()
        for _ in range(2):
            step(4)
            states.add(state(physics))
            physics.restore(snapshot)
    assert len(states) == 1


def test_a_crowd_that_has_stood_still_is_thinned_alike(grid):
    """With no response it never moves, so it goes on the still layer."""
    states = set()
    for max_pairs in (19_000, 1_000_000):
        esper.switch_world(f"burst {max_pairs}")
        physics, _ = start(grid, max_pairs=max_pairs), burst(200)
        esper.remove_processor(ResponseSystem)
        step(4)
        assert len(physics.hits) < 2000
        states.add(state(physics))
    assert len(states) == 1


def test_terrain_a_large_body_and_any_lone_sensor_keep_every_contact(grid):
    start(grid)
    ground, zone = block(-50, 50, -50, -1.5), spawn(circle(2, sensor=True), 0, 0, Body())
    large = spawn(circle(10), 0, 9, Body(mass=1000))
    crowd = set(burst(300))
    step()
    for entity in (ground, zone, large):
        assert {hit.other for hit in hits(entity)} >= crowd


def test_a_small_crowd_keeps_every_contact(grid):
    physics, _ = start(grid), burst(141)
    step()
    assert physics.stats.contacts == math.comb(141, 2)


def test_a_stack_of_planks_beside_a_burst_is_no_crowd(grid):
    start(grid)
    burst(200)
    planks = [spawn(box(200, 1), 1000, number * 0.95, Body()) for number in range(100)]
    step()
    assert [len(hits(plank)) for plank in planks[1:-1]] == [2] * 98


def test_bodies_that_pass_through_each_other_are_no_crowd(grid):
    start(grid)
    for _ in range(200):
        spawn(circle(2), 1000, 0, Body())
    sparks, target = burst(300, circle(2, layer=2, mask=1)), spawn(circle(2, layer=1), 1, 0, Body())
    step()
    assert {hit.other for hit in hits(target)} == set(sparks)


def test_pairs_that_cant_be_thinned_still_meet_the_limit(grid):
    start(grid, max_pairs=5000)
    burst(100, circle(2, layer=2, mask=1))
    for _ in range(100):
        spawn(circle(2, sensor=True, layer=1), 0, 0)
    with pytest.raises(LimitError, match="5,000 candidate pairs"):
        step()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "kind", "speed", "rotates"),
    [
        (3000, "circle", 0, False),
        (3000, "circle", 6000, True),
        (3000, "box", 60, True),
        (5000, "hexagon", 20_000, False),
    ],
)
def test_thousands_spread_over_a_floor_and_gain_no_speed(count, kind, speed, rotates, grid):
    physics, _ = start(grid, gravity=(0, -500)), block(-1e5, 1e5, -50, 0)
    burst(count, SHAPES[kind](), speed, y=5, rotates=rotates)
    step(40)
    bodies = physics.bodies()
    assert spread(physics) > 25 and bodies.position[:, 1].min() > 1
    assert np.hypot(*bodies.velocity.T).max() < 1.2 * speed + 600


@pytest.mark.parametrize("kind", ["circle", "hexagon"])
def test_one_that_flies_as_a_whole_gains_no_speed_either(kind, grid):
    physics, _ = start(grid), burst(200, SHAPES[kind](), rotates=True)
    for _, body in esper.get_component(Body):
        body.vx = 400
    step(120)
    assert abs(physics.bodies().velocity - (400, 0)).max() < 1
    assert max((hit.depth for hit in physics.hits), default=0) < 1
