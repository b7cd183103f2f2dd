"""Large heaps that are stirred, or whose masses differ."""

import dataclasses

import numpy as np
import pytest
from pytest import approx

from ecsphys import Body, Motor, RevoluteJoint, Transform
from tests.benchmarks import ours, scenes
from tests.helpers import angle, box, circle, drum, get, join, spawn, start, step, tumbler


def test_a_bar_that_stirs_a_heap_keeps_turning_and_nothing_hangs_in_the_air():
    physics = start(gravity=(0, -320))
    drum(330, 20, 0, sides=24)
    bar = tumbler(box(16, 440), 0, 0, mass=400)
    join(RevoluteJoint(None, bar, (0, 0), motor=Motor(6, 1e14)))
    places = [(x, y) for x in range(-200, 201, 11) for y in range(-200, 1, 11) if abs(x) > 14]
    physics.spawn_many(places, circle(5, bounce=0.1, friction=0.1), Body(rotates=True))
    step(90)
    before = physics.bodies()
    step()
    after = physics.bodies()
    moved, speed = (
        np.hypot(*each.T) for each in (after.position - before.position, after.velocity)
    )
    assert angle(bar) > 0.85 * 6 * 1.5  # it is held while it jams some against the drum
    assert np.mean(moved[speed > 200] < 0.25 * speed[speed > 200] / 60) < 0.02


def test_an_overlapping_heap_that_touches_a_mechanism_is_parted_without_speed():
    physics = start()
    door = tumbler(box(10, 100), -8, 50, mass=20)
    join(RevoluteJoint(None, door, (-8, 0)))
    places = [(7 * column, 7 * row) for column in range(12) for row in range(12)]
    physics.spawn_many(places, circle(5), Body(rotates=True))
    step(120)
    assert np.median(np.hypot(*physics.bodies().velocity.T)) < 15
    assert physics.contacts().depth.max(initial=0) < 0.5


def test_a_pile_of_even_density_needs_only_the_passes_and_is_firm():
    scene = scenes.mixed_pile(600)
    world = ours.World(scene, "regular")
    step(150)
    assert world.physics._store.tables.world.solver.unsolved.items.count < 100
    assert scenes.mean_overlap(world.physics.bodies().position, scene.radius) < 0.1


@pytest.mark.parametrize("mass", [300, 3000])
def test_a_pile_still_bears_one_body_that_is_far_heavier(mass):
    scene = dataclasses.replace(scenes.mixed_pile(400), by_area=False)
    world = ours.World(scene, "regular")
    step(90)
    slab = spawn(box(600, 20), 600, 100, Body(mass=mass))
    step(180)
    largest = world.physics.bodies().entity[:-1][scene.radius == 10]
    for _ in range(60):  # it has squeezed the small circles out, and lies on the largest
        step()
        assert get(slab, Body).vy == approx(0, abs=1)
        assert get(slab, Transform).y == approx(30, abs=0.3)
        assert min(get(int(entity), Transform).y for entity in largest) > 9.7
